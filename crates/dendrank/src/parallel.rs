//! Threads that survive `fork`, and loops that use them only inside [`Context::run`](crate::Context).

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, ErrorKind, Result};

/// More threads than this are a typing mistake.
pub(crate) const MAX_THREADS: usize = 1024;

struct CachedPool {
    process: u32,
    threads: usize,
    pool: Arc<ThreadPool>,
}

/// A pool of `threads` threads (0: one for each core), kept for the next call.
///
/// Rayon's global pool would hang in a forked child, which inherits it without its threads.
pub(crate) fn pool(threads: usize) -> Result<Arc<ThreadPool>> {
    static CACHE: Mutex<Option<CachedPool>> = Mutex::new(None);

    let build = || new_pool(threads).map(Arc::new);
    // Never wait for the lock: after a fork its holder may not exist.
    let Ok(mut cache) = CACHE.try_lock() else { return build() };
    let process = std::process::id();
    // Dropping an inherited pool would signal threads that are not there.
    std::mem::forget(cache.take_if(|cached| cached.process != process));
    if let Some(cached) = cache.as_ref().filter(|cached| cached.threads == threads) {
        return Ok(Arc::clone(&cached.pool));
    }
    let pool = build()?;
    *cache = Some(CachedPool { process, threads, pool: Arc::clone(&pool) });
    Ok(pool)
}

pub(crate) fn new_pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads.min(MAX_THREADS)).build().map_err(no_threads)
}

pub(crate) fn no_threads(error: impl std::fmt::Display) -> Error {
    let cause = format!("cannot start threads: {error}");
    Error::new(ErrorKind::Resources, cause, "Use fewer, with `--threads 1`.")
}

fn in_pool() -> bool {
    rayon::current_thread_index().is_some()
}

/// The number of threads that [`map`] would use here.
pub(crate) fn threads() -> usize {
    if in_pool() { rayon::current_num_threads() } else { 1 }
}

/// Applies `work` to each task, and returns the results in order.
pub(crate) fn map<T: Send, R: Send>(
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    map_with(tasks, || (), |(), task| work(task))
}

/// Like [`map`], with scratch space that consecutive tasks share.
pub(crate) fn map_with<T: Send, S, R: Send>(
    tasks: impl IntoIterator<Item = T>,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> R + Sync,
) -> Vec<R> {
    if !in_pool() {
        let mut scratch = scratch();
        return tasks.into_iter().map(|task| work(&mut scratch, task)).collect();
    }
    let tasks: Vec<T> = tasks.into_iter().collect();
    // Tasks are uneven, and rayon's own splitting leaves one thread with a long tail.
    let longest_run = tasks.len().div_ceil(32 * threads()).max(1);
    tasks.into_par_iter().with_max_len(longest_run).map_init(&scratch, &work).collect()
}

/// Like [`map_with`], for work that can fail. The first failure in task order is returned.
pub(crate) fn try_map_with<T: Send, S, R: Send>(
    tasks: impl IntoIterator<Item = T>,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    map_with(tasks, scratch, work).into_iter().collect()
}

/// Like [`map`], for work that can fail.
pub(crate) fn try_map<T: Send, R: Send>(
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    map(tasks, work).into_iter().collect()
}

pub(crate) fn sort_by<T: Send>(
    items: &mut [T],
    order: impl Fn(&T, &T) -> std::cmp::Ordering + Sync,
) {
    if in_pool() { items.par_sort_unstable_by(order) } else { items.sort_unstable_by(order) }
}

/// Scratch space for each thread, which lasts from one parallel loop to the next.
pub(crate) struct Scratch<T>(Vec<Mutex<T>>);

impl<T: Default> Scratch<T> {
    pub fn new() -> Self {
        Self((0..threads()).map(|_| Mutex::default()).collect())
    }

    pub fn into_values(self) -> impl Iterator<Item = T> {
        self.0.into_iter().map(|own| own.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// `work` must not start a parallel loop, in which this thread could come back for the same space.
    #[inline(always)]
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let own = &self.0[rayon::current_thread_index().unwrap_or(0)];
        work(&mut own.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// `0..len` in pieces of `step`.
pub(crate) fn ranges(len: usize, step: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    (0..len).step_by(step).map(move |start| start..len.min(start + step))
}
