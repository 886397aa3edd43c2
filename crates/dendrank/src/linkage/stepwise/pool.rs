//! The memory for the unions' rows. It is cut into regions, each of which is narrowed in place.

use crate::linkage::tuning::Tuning;
use crate::memory::{STREAM_AHEAD, prefetch};
use crate::parallel;

pub(super) struct Pool<'a> {
    values: &'a mut [f64],
    region: usize,
    width: usize,
}

impl<'a> Pool<'a> {
    /// The values that the rows of `n` objects' unions can take up. Those never used are never touched.
    ///
    /// Rows are narrowed whenever a third is vacant, so the most is n/3 rows of n, and then n/2 of 2n/3.
    /// A batch frees its rows only at its end, and a region wastes less than a row.
    pub fn len(n: usize, tuning: &Tuning) -> usize {
        let rows = (n / 3 + 2).max(n.min(tuning.narrowest) / 2) + tuning.batch(n);
        rows.div_ceil(tuning.region_rows - 1) * tuning.region_rows * n
    }

    /// `values` are as many as [`Self::len`] says.
    pub fn new(values: &'a mut [f64], n: usize, tuning: &Tuning) -> Self {
        Self { values, region: tuning.region_rows * n, width: n }
    }
    pub fn rows(&mut self) -> Vec<&mut [f64]> {
        self.values
            .chunks_mut(self.region)
            .flat_map(|region| region.chunks_exact_mut(self.width))
            .collect()
    }

    /// Keeps only the `kept` columns of the rows that `owners` have.
    ///
    /// Returns each owner with its row's new number, and what `inspect` made of that row while it was in the cache.
    pub fn narrow<T: Copy + Send + Sync, R: Send>(
        &mut self,
        kept: &[u32],
        mut owners: Vec<T>,
        row_of: impl Fn(&T) -> usize + Sync,
        inspect: impl Fn(&T, &[f64]) -> R + Sync,
    ) -> Vec<(T, usize, R)> {
        let (old_width, width) = (std::mem::replace(&mut self.width, kept.len()), kept.len());
        let (old_rows, rows) = (self.region / old_width, self.region / width);
        owners.sort_unstable_by_key(&row_of);
        let regions =
            parallel::map(self.values.chunks_mut(self.region).enumerate(), |(index, region)| {
                let before =
                    |index: usize| owners.partition_point(|owner| row_of(owner) < index * old_rows);
                let mut moved = Vec::new();
                for (row, owner) in owners[before(index)..before(index + 1)].iter().enumerate() {
                    // Every value moves towards the front, so none is overwritten before it is read.
                    let from = row_of(owner) % old_rows * old_width;
                    for (to, &column) in (row * width..).zip(kept) {
                        prefetch(
                            region.as_ptr().wrapping_add(from + column as usize + STREAM_AHEAD),
                        );
                        region[to] = region[from + column as usize];
                    }
                    moved.push((
                        *owner,
                        index * rows + row,
                        inspect(owner, &region[row * width..][..width]),
                    ));
                }
                moved
            });
        regions.into_iter().flatten().collect()
    }
}
