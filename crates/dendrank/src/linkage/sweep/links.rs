//! Counts of the entries passed between the clusters of one replay.

use rustc_hash::FxHashMap;

/// A counter: 32 bits where every count fits, which halves the memory traffic.
///
/// Arithmetic wraps because the unused counts within a cluster may overflow.
pub(super) trait Count: bytemuck::Pod + Into<u64> + Send + Sync {
    const ZERO: Self;
    const ONE: Self;
    fn from_len(len: usize) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn to_f32(self) -> f32;
}

macro_rules! impl_count {
    ($($int:ty),*) => {$(
        impl Count for $int {
            const ZERO: Self = 0;
            const ONE: Self = 1;

            fn from_len(len: usize) -> Self {
                len as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn to_f32(self) -> f32 {
                self as f32
            }
        }
    )*};
}
impl_count!(u32, u64);

pub(super) trait Links {
    type Count: Count;

    fn new(clusters: usize) -> Self;

    /// The counter for two clusters; a scrap one if they are the same.
    fn between(&mut self, a: u32, b: u32) -> &mut Self::Count;

    /// Gives two clusters their first count.
    fn set(&mut self, a: u32, b: u32, count: Self::Count);

    /// Adds the counts of `gone` to those of `kept`. `current` gives the
    /// cluster that each original one is part of, before this merge.
    fn merge(&mut self, kept: u32, gone: u32, current: &[u32]);
}

/// A triangle of counters, for few clusters or many entries.
pub(super) struct Dense<C> {
    counts: Vec<C>,
    /// Ascending.
    alive: Vec<u32>,
}

#[inline(always)]
fn triangle_index(a: u32, b: u32) -> usize {
    let (low, high) = (a.min(b) as usize, a.max(b) as usize);
    high * (high + 1) / 2 + low
}

impl<C: Count> Links for Dense<C> {
    type Count = C;

    fn new(clusters: usize) -> Self {
        Self {
            counts: vec![C::ZERO; triangle_index(clusters as u32, 0)],
            alive: (0..clusters as u32).collect(),
        }
    }

    #[inline(always)]
    fn between(&mut self, a: u32, b: u32) -> &mut C {
        &mut self.counts[triangle_index(a, b)]
    }

    #[inline(always)]
    fn set(&mut self, a: u32, b: u32, count: C) {
        *self.between(a, b) = count;
    }

    fn merge(&mut self, kept: u32, gone: u32, _: &[u32]) {
        self.alive.remove(self.alive.partition_point(|&cluster| cluster < gone));
        for &other in &self.alive {
            let moved = self.counts[triangle_index(gone, other)];
            let count = &mut self.counts[triangle_index(kept, other)];
            *count = count.plus(moved);
        }
    }
}

/// A counter for each pair that has one, for many clusters and few entries.
pub(super) struct Sparse<C> {
    counts: FxHashMap<(u32, u32), C>,
    /// For each cluster, an original member of every cluster with which it has a counter.
    neighbours: Vec<Vec<u32>>,
    scrap: C,
}

impl<C: Count> Links for Sparse<C> {
    type Count = C;

    fn new(clusters: usize) -> Self {
        Self {
            counts: FxHashMap::default(),
            neighbours: vec![Vec::new(); clusters],
            scrap: C::ZERO,
        }
    }

    #[inline(always)]
    fn between(&mut self, a: u32, b: u32) -> &mut C {
        if a == b {
            return &mut self.scrap;
        }
        self.counts.entry((a.min(b), a.max(b))).or_insert_with(|| {
            self.neighbours[a as usize].push(b);
            self.neighbours[b as usize].push(a);
            C::ZERO
        })
    }

    #[inline(always)]
    fn set(&mut self, a: u32, b: u32, count: C) {
        if count.into() != 0 {
            *self.between(a, b) = count;
        }
    }

    fn merge(&mut self, kept: u32, gone: u32, current: &[u32]) {
        for member in std::mem::take(&mut self.neighbours[gone as usize]) {
            let other = current[member as usize];
            let Some(moved) = self.counts.remove(&(gone.min(other), gone.max(other))) else {
                continue;
            };
            if other != kept {
                let count =
                    self.counts.entry((kept.min(other), kept.max(other))).or_insert_with(|| {
                        // `other` needs no new neighbour: its link to `gone` now leads to `kept`.
                        self.neighbours[kept as usize].push(other);
                        C::ZERO
                    });
                *count = count.plus(moved);
            }
        }
    }
}
