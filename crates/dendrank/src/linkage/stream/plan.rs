//! Choosing the next window and its buckets from a sample of the entries.
//!
//! A poor plan costs time, never correctness: windows tile the entry order whatever the sample.

use super::cells::{Grid, MAX_SPLIT_VALUES, SLICES, Sieve};

/// Bucket numbers are bytes, and each split value forces two edges.
const MAX_CHOSEN_EDGES: usize = 255 - 2 * MAX_SPLIT_VALUES;

/// A place in the entry order: the start of one slice of one value.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Position {
    pub value: f64,
    pub slice: u32,
}

impl Position {
    pub const START: Self = Self { value: f64::MIN, slice: 0 };
}

/// Sizes, in sampled entries.
pub(super) struct Sizes {
    pub window: usize,
    pub bucket: usize,
    /// Buckets start this small and grow, because early entries cause the most merges.
    pub first_bucket: usize,
    /// Entries before this window.
    pub passed: usize,
    /// More than this in one cell would take too much memory to replay.
    pub overfull: usize,
}

pub(super) struct Plan {
    pub sieve: Sieve,
    pub bucket_of_cell: Box<[u8; 1 << 16]>,
    /// For each bucket, the split value of which it holds a part, if any.
    pub split_value: Vec<Option<f64>>,
    /// Where the next window starts, if this is not the last.
    pub end: Option<Position>,
}

impl Plan {
    /// Plans a window from `start`. `sample` is sorted, and holds nothing before `start`.
    pub fn new(start: Position, sample: &[Position], sizes: &Sizes) -> Self {
        let grid = grid_for(start, sample, sizes);
        let splits = |value: f64| grid.split_values().contains(&value);
        // The earliest place at which a window can end that leaves `position` out.
        let edge_before = |position: Position| {
            if splits(position.value) { position } else { Position { slice: 0, ..position } }
        };

        let cells: Vec<u32> = sample
            .iter()
            .take(sizes.window)
            .map(|position| grid.cell(position.value, position.slice))
            .collect();
        // Stop before an overfull cell: the next window, starting there, will resolve it.
        let mut runs = cells.chunk_by(|a, b| a == b).map(<[u32]>::len);
        let taken =
            runs.next().unwrap_or(0) + runs.take_while(|&run| run <= sizes.overfull).sum::<usize>();
        let end = sample[taken..]
            .iter()
            .map(|&position| edge_before(position))
            .find(|&edge| edge > edge_before(sample[0]));

        let last = match end {
            Some(Position { value, slice: 0 }) => {
                Position { value: value.next_down(), slice: SLICES - 1 }
            }
            Some(Position { value, slice }) => Position { value, slice: slice - 1 },
            None => Position { value: f64::MAX, slice: SLICES - 1 },
        };
        let bounds = [grid.cell(start.value, start.slice), grid.cell(last.value, last.slice)];

        let mut edges = chosen_edges(&cells[..taken], sizes);
        let mut split_cells = Vec::new();
        for &value in grid.split_values() {
            let first = grid.cell(value, 0);
            split_cells.push((first..first + SLICES, value));
            edges.extend([first, first + SLICES]);
        }
        edges.retain(|&cell| bounds[0] < cell && cell <= bounds[1]);
        edges.extend([bounds[0], bounds[1] + 1]);
        edges.sort_unstable();
        edges.dedup();

        let mut bucket_of_cell = Box::new([0; 1 << 16]);
        let mut split_value = Vec::with_capacity(edges.len());
        for (bucket, &[start, end]) in edges.array_windows().enumerate() {
            bucket_of_cell[start as usize..end as usize].fill(bucket as u8);
            split_value.push(
                split_cells
                    .iter()
                    .find(|(cells, _)| cells.contains(&start))
                    .map(|&(_, value)| value),
            );
        }
        let sieve = Sieve { grid, values: [start.value, last.value], cells: bounds };
        Self { sieve, bucket_of_cell, split_value, end }
    }
}

fn grid_for(start: Position, sample: &[Position], sizes: &Sizes) -> Grid {
    let inside = &sample[..sizes.window.min(sample.len())];
    let runs = || inside.chunk_by(|a, b| a.value == b.value);
    let mut split_values = Vec::from_iter((start.slice > 0).then_some(start.value));
    let heavy = runs()
        .filter(|run| run.len() > (2 * sizes.bucket).min(sizes.overfull))
        .map(|run| run[0].value);
    split_values.extend(heavy);
    split_values.dedup();
    split_values.truncate(MAX_SPLIT_VALUES);

    let first = inside.first().map_or(0.0, |position| position.value);
    let second = runs().nth(1).map_or(first, |run| run[0].value);
    Grid::new(first, second, inside.last().map_or(first, |position| position.value), &split_values)
}

/// The cells at which buckets start, given the cells of the sampled entries.
fn chosen_edges(cells: &[u32], sizes: &Sizes) -> Vec<u32> {
    // A quarter of the bucket numbers is kept for the small early buckets.
    let full = sizes.bucket.max(cells.len().div_ceil(MAX_CHOSEN_EDGES * 3 / 4));
    let next = |&at: &usize| match sizes.passed + at {
        0 => Some(sizes.first_bucket.max(1)),
        passed => Some(at + (passed / 6).clamp(1, full)),
    };
    let starts = std::iter::successors(Some(0), next).skip(1);
    starts.map_while(|at| cells.get(at).copied()).take(MAX_CHOSEN_EDGES).collect()
}
