//! The vector kernel: which entries of a row lie in a window, and in which cell of it.
//!
//! Cells are a fine grid over the entry order. They are logarithmic in the
//! distance from the window's first value, so that any scale and skew is
//! resolved. A value that many pairs share has cells of its own, by tie key.

use fearless_simd::prelude::*;

use crate::memory::prefetch;

/// Entries sifted at a time: few enough to stay in the nearest cache between the two loops.
pub(super) const STEP: usize = 256;
/// The lanes of the widest vector of 32-bit numbers.
const MAX_LANES: usize = 16;
const VALUE_CELLS: u64 = 1 << 14;
/// The number of slices into which a split value is cut.
pub(super) const SLICES: u32 = 1 << 11;
const SLICE_SHIFT: u32 = 32 - SLICES.ilog2();
/// Each split value costs every entry one more comparison.
pub(super) const MAX_SPLIT_VALUES: usize = 6;

/// Marks a cell to which the entry's slice has yet to be added.
const ON_SPLIT: u32 = 1 << 31;
/// A cell beyond every window.
const OUTSIDE: u32 = 1 << 30;

pub(super) fn slice_of(tie: u32) -> u32 {
    tie >> SLICE_SHIFT
}

/// A map from entries to cells that never decreases along the entry order.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    origin: f64,
    nearest: f64,
    farthest: f64,
    shift: u32,
    /// Ascending, then NaN, which matches nothing.
    split_values: [f64; MAX_SPLIT_VALUES],
    split_count: usize,
}

impl Grid {
    /// A grid that tells `first` from `second`, and spreads its cells up to `last`.
    pub fn new(first: f64, second: f64, last: f64, split_values: &[f64]) -> Self {
        let nearest = ((second - first) / 2.0).max(f64::from_bits(1));
        let farthest = (last - first).max(nearest);
        let steps = (farthest.to_bits() - nearest.to_bits()) / VALUE_CELLS;
        Self {
            origin: first,
            nearest,
            farthest,
            shift: u64::BITS - steps.leading_zeros(),
            split_values: padded(split_values, f64::NAN),
            split_count: split_values.len(),
        }
    }

    pub fn split_values(&self) -> &[f64] {
        &self.split_values[..self.split_count]
    }

    /// The cell of one slice of one value.
    pub fn cell(&self, value: f64, slice: u32) -> u32 {
        let cell = self.first_cell::<MAX_SPLIT_VALUES>(value) as u32;
        if cell >= ON_SPLIT { cell - ON_SPLIT + slice } else { cell }
    }

    /// A value's first cell, marked if the value is split. `SPLITS` is at least their number.
    ///
    /// It is free of branches and all 64 bits wide, so that a loop over it is vectorised.
    #[inline(always)]
    fn first_cell<const SPLITS: usize>(&self, value: f64) -> u64 {
        let offset = value - self.origin;
        let offset = if offset > self.nearest { offset } else { self.nearest };
        let offset = if offset < self.farthest { offset } else { self.farthest };
        // A split value takes the next `SLICES` cells, and what is above it comes after.
        let (mut skipped, mut nearest_split) = (0, self.split_values[0]);
        for index in 0..SPLITS {
            let is_above = value > self.split_values[index];
            skipped += u64::from(is_above) * u64::from(SLICES + 1);
            if is_above && index + 1 < SPLITS {
                nearest_split = self.split_values[index + 1];
            }
        }
        let mark = u64::from(SPLITS > 0 && value == nearest_split) * u64::from(ON_SPLIT + 1);
        ((offset.to_bits() - self.nearest.to_bits()) >> self.shift) + skipped + mark
    }
}

/// A stretch of the entry order: inclusive bounds on the value and, for split ends, on the cell.
#[derive(Clone, Copy)]
pub(super) struct Sieve {
    pub grid: Grid,
    pub values: [f64; 2],
    pub cells: [u32; 2],
}

/// Part of a row of the matrix, with the cluster and tie key of each column.
pub(super) struct Strip<'a> {
    pub values: &'a [f64],
    pub clusters: &'a [u32],
    pub tie_keys: &'a [u32],
    pub first_column: u32,
    pub row_cluster: u32,
    pub row_tie_key: u32,
}

impl Sieve {
    /// Writes `cell << 16 | column` for each entry in the window that lies between two
    /// clusters, and returns their number. `kept` needs [`STEP`] more room than the strip.
    #[inline(always)]
    pub fn sift<S: Simd>(self, simd: S, strip: &Strip<'_>, kept: &mut [u32]) -> usize {
        let (mut cells, mut count) = ([0; STEP], 0);
        let mut columns = S::u32s::from_fn(simd, |lane| lane as u32) + strip.first_column;
        for (values, start) in strip.values.chunks(STEP).zip((0..).step_by(STEP)) {
            match self.grid.split_count {
                0 => self.write_first_cells::<0>(values, &mut cells),
                1 => self.write_first_cells::<1>(values, &mut cells),
                2 => self.write_first_cells::<2>(values, &mut cells),
                3..=4 => self.write_first_cells::<4>(values, &mut cells),
                _ => self.write_first_cells::<MAX_SPLIT_VALUES>(values, &mut cells),
            }
            let lanes = S::u32s::LEN;
            cells[values.len()..values.len().next_multiple_of(lanes)].fill(OUTSIDE);
            for at in (0..values.len()).step_by(lanes) {
                for line in (0..lanes).step_by(8) {
                    prefetch(values.as_ptr().wrapping_add(2 * STEP + at + line));
                }
                let mut cells = S::u32s::from_slice(simd, &cells[at..at + lanes]);
                if self.grid.split_count > 0 {
                    let slices = (load(simd, &strip.tie_keys[start + at..]) * strip.row_tie_key)
                        >> SLICE_SHIFT;
                    cells = cells.simd_ge(ON_SPLIT).select(cells - ON_SPLIT + slices, cells);
                }
                let keep = (cells - self.cells[0]).simd_le(self.cells[1] - self.cells[0])
                    & load(simd, &strip.clusters[start + at..]).simd_ne(strip.row_cluster);
                ((cells << 16) | columns)
                    .compress(keep)
                    .store_slice(&mut kept[count..count + lanes]);
                count += keep.to_bitmask().count_ones() as usize;
                columns += lanes as u32;
            }
        }
        count
    }

    #[inline(always)]
    fn write_first_cells<const SPLITS: usize>(&self, values: &[f64], cells: &mut [u32]) {
        let [least, most] = self.values;
        for (cell, &value) in cells.iter_mut().zip(values) {
            let first = self.grid.first_cell::<SPLITS>(value);
            *cell = if (value >= least) & (value <= most) { first } else { OUTSIDE.into() } as u32;
        }
    }
}

/// One vector from the front of `items`, which may be too short.
#[inline(always)]
fn load<S: Simd>(simd: S, items: &[u32]) -> S::u32s {
    match items.get(..S::u32s::LEN) {
        Some(items) => S::u32s::from_slice(simd, items),
        None => S::u32s::from_slice(simd, &padded::<_, MAX_LANES>(items, 0)[..S::u32s::LEN]),
    }
}

#[inline(always)]
fn padded<T: Copy, const LEN: usize>(items: &[T], padding: T) -> [T; LEN] {
    std::array::from_fn(|index| items.get(index).copied().unwrap_or(padding))
}
