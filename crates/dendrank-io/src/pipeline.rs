//! Work on a stream of pieces, shared among threads but finished in order.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

/// Reading and storing are serial, so more threads than this would only wait.
const MAX_THREADS: usize = 8;

/// The end of the pipeline that the threads take turns at.
struct Outlet<D, E> {
    drain: D,
    next_piece: u64,
    failure: Option<E>,
    is_closed: bool,
}

/// Lets the other threads go if this one panics during its turn or before it.
struct Closer<'a, D, E>(&'a Mutex<Outlet<D, E>>, &'a Condvar);

impl<D, E> Drop for Closer<'_, D, E> {
    fn drop(&mut self) {
        if thread::panicking() {
            lock(self.0).is_closed = true;
            self.1.notify_all();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls `fill`, `work` and `drain` on each piece, until `fill` gives `false`.
///
/// Only `work` runs in parallel. Each thread keeps one piece and takes it
/// through all three steps, so that it stays in that core's cache and memory
/// is bounded. The first failure in the stream's order is returned.
pub(crate) fn run<P: Default, E: Send>(
    threads: impl FnOnce() -> usize,
    fill: impl FnMut(&mut P) -> Result<bool, E> + Send,
    work: impl Fn(&mut P) -> Result<(), E> + Sync,
    drain: impl FnMut(&P) -> Result<(), E> + Send,
) -> Result<(), E> {
    let inlet = Mutex::new((fill, 0..));
    let outlet = Mutex::new(Outlet { drain, next_piece: 0, failure: None, is_closed: false });
    let turn = Condvar::new();
    let step = |piece: &mut P| {
        let _closer = Closer(&outlet, &turn);
        let (filled, number) = {
            let (fill, numbers) = &mut *lock(&inlet);
            (fill(piece), numbers.next())
        };
        let worked =
            filled.and_then(|more| if more { work(piece).map(|()| true) } else { Ok(false) });
        let mut outlet = turn
            .wait_while(lock(&outlet), |outlet| {
                !outlet.is_closed && Some(outlet.next_piece) != number
            })
            .unwrap_or_else(PoisonError::into_inner);
        if !outlet.is_closed {
            let drained = match worked {
                Ok(true) => (outlet.drain)(piece).map(|()| true),
                end => end,
            };
            outlet.is_closed = !matches!(drained, Ok(true));
            outlet.failure = drained.err();
            outlet.next_piece += 1;
            turn.notify_all();
        }
        !outlet.is_closed
    };
    let finish = |mut piece: P| while step(&mut piece) {};

    // A small file is done before a thread would have started.
    let mut piece = P::default();
    if step(&mut piece) && step(&mut piece) {
        thread::scope(|scope| {
            for _ in 1..threads().min(MAX_THREADS) {
                // If a thread cannot start, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(scope, || finish(P::default()));
            }
            finish(piece);
        });
    }
    lock(&outlet).failure.take().map_or(Ok(()), Err)
}
