//! A k-d tree in which each node is a panel of sixteen boxes, tested as fast as sixteen points.

use fearless_simd::{f64x8, prelude::*};

use super::{Marks, Neighbours, Query, eight};
use crate::metric::{Lanes, Panels, WIDTH};
use crate::parallel;

/// Enough for 16⁸ points.
const MAX_LAYERS: usize = 8;
/// Fewer points than this are not worth a task of their own.
const TASK_POINTS: usize = 4096;

/// Layers from the bottom. Box k of each encloses panel k of the one below, and the top is one panel.
pub(super) struct Boxes(Vec<Layer>);

struct Layer {
    count: usize,
    low: Panels,
    high: Panels,
    marks: Vec<Marks>,
}

impl Boxes {
    pub fn new(points: &Panels, marks: &[Marks], count: usize, dims: usize) -> Self {
        let mut layers: Vec<Layer> = Vec::new();
        loop {
            let (count, low, high, marks) =
                layers.last().map_or((count, points, points, marks), |below| {
                    (below.count, &below.low, &below.high, &below.marks)
                });
            if count <= WIDTH {
                return Self(layers);
            }
            let mut layer = Layer {
                count: marks.len(),
                low: Panels::filled(marks.len(), dims, f64::INFINITY),
                high: Panels::filled(marks.len(), dims, f64::NEG_INFINITY),
                marks: vec![Marks::BLANK; marks.len().div_ceil(WIDTH)],
            };
            for (index, below) in marks.iter().enumerate() {
                let used = (count - index * WIDTH).min(WIDTH);
                let fold = |lanes: &Lanes, pick: fn(f64, f64) -> f64| {
                    lanes[..used].iter().copied().fold(lanes[0], pick)
                };
                layer
                    .low
                    .point_mut(index)
                    .zip(low.panel(index))
                    .for_each(|(edge, lanes)| *edge = fold(lanes, f64::min));
                layer
                    .high
                    .point_mut(index)
                    .zip(high.panel(index))
                    .for_each(|(edge, lanes)| *edge = fold(lanes, f64::max));
                layer.marks[index / WIDTH].gives[index % WIDTH] = fold(&below.gives, f64::max);
            }
            layers.push(layer);
        }
    }

    /// Renews the boxes' tags from those of the `count` points.
    pub fn retag(&mut self, points: &[Marks], mut count: usize) {
        let mut below = points;
        for layer in &mut self.0 {
            for (index, Marks { tags, .. }) in below.iter().enumerate() {
                let is_uniform = tags.iter().take(count - index * WIDTH).all(|&tag| tag == tags[0]);
                layer.marks[index / WIDTH].tags[index % WIDTH] =
                    if is_uniform { tags[0] } else { f64::NAN };
            }
            (count, below) = (layer.count, &layer.marks);
        }
    }

    /// Widens the boxes above `slot` to hold `position`.
    pub fn enclose(&mut self, mut slot: usize, position: &[f64]) {
        for layer in &mut self.0 {
            slot /= WIDTH;
            for ((low, high), &value) in
                layer.low.point_mut(slot).zip(layer.high.point_mut(slot)).zip(position)
            {
                (*low, *high) = (low.min(value), high.max(value));
            }
        }
    }

    /// Offers the points within reach, always opening the nearest box of a panel first.
    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        points: &Neighbours<'_>,
        query: &mut Query,
        tag: f64,
        mut offer: impl FnMut(&mut Query, usize, f64),
    ) {
        let (position, top) = (points.position(query.slot), self.0.len());
        let layer = |height: usize| match height.checked_sub(1).map(|index| &self.0[index]) {
            Some(layer) => (&layer.low, &layer.high, &layer.marks),
            None => (&points.panels, &points.panels, &points.marks),
        };
        // For the open panel of each layer, the squared gap to each lane that is yet to be visited.
        let far = f64x8::splat(simd, f64::INFINITY);
        let mut open = [[far; 2]; MAX_LAYERS];
        let (mut height, mut panel) = (top, 0);
        open[top] = squared_gaps(simd, position, layer(top).0.panel(0), layer(top).1.panel(0));
        while height <= top {
            let (marks, [low, high]) = (&layer(height).2[panel], open[height]);
            let low = query.rules_out(simd, tag, low, marks, 0).select(far, low);
            let high = query.rules_out(simd, tag, high, marks, 8).select(far, high);
            let nearest = low.min(high).reduce_min();
            if nearest == f64::INFINITY {
                (height, panel) = (height + 1, panel / WIDTH);
                continue;
            }
            let lane = (low.simd_eq(nearest).to_bitmask()
                | high.simd_eq(nearest).to_bitmask() << 8)
                .trailing_zeros();
            let visited =
                |start: u32| fearless_simd::mask64x8::from_bitmask(simd, 1 << lane >> start & 0xff);
            open[height] = [visited(0).select(far, low), visited(8).select(far, high)];
            let child = panel * WIDTH + lane as usize;
            if height == 0 {
                offer(query, child, nearest);
            } else {
                (height, panel) = (height - 1, child);
                open[height] = squared_gaps(
                    simd,
                    position,
                    layer(height).0.panel(panel),
                    layer(height).1.panel(panel),
                );
            }
        }
    }
}

/// From `position` to sixteen boxes. For a box that is a point, it has the bits of the metric's own sum.
#[inline(always)]
fn squared_gaps<S: Simd>(
    simd: S,
    position: &[f64],
    low: &[Lanes],
    high: &[Lanes],
) -> [f64x8<S>; 2] {
    let mut sums = [f64x8::splat(simd, 0.0); 2];
    for ((&x, low), high) in position.iter().zip(low).zip(high) {
        for (sum, start) in sums.iter_mut().zip([0, 8]) {
            let gap = (eight(simd, low, start) - x)
                .max(f64x8::splat(simd, x) - eight(simd, high, start))
                .max(0.0);
            *sum = gap.mul_add_precise(gap, *sum);
        }
    }
    sums
}

/// Orders points so that each aligned run of 16, 32, 64, … of them is a cell of a k-d tree.
pub(super) fn sort_spatially(objects: &mut [u32], positions: &mut [f64], dims: usize) {
    let mut cells = vec![(objects, positions)];
    while cells.iter().any(|(objects, _)| objects.len() > TASK_POINTS) {
        let halves =
            parallel::map_with(cells, Scratch::default, |scratch, cell| scratch.split(cell, dims));
        cells = halves.into_iter().flatten().collect();
    }
    parallel::map_with(cells, Scratch::default, |scratch, cell| {
        let mut cells = vec![cell];
        while let Some(cell) = cells.pop() {
            cells.extend(
                scratch.split(cell, dims).into_iter().filter(|(objects, _)| objects.len() > WIDTH),
            );
        }
    });
}

type Cell<'a> = (&'a mut [u32], &'a mut [f64]);

#[derive(Default)]
struct Scratch {
    /// A coordinate in its top half, and a point's place in its bottom half.
    order: Vec<u64>,
    objects: Vec<u32>,
    positions: Vec<f64>,
}

impl Scratch {
    /// Splits a cell across its widest side, after a power of two of its points.
    fn split<'a>(&mut self, (objects, positions): Cell<'a>, dims: usize) -> [Cell<'a>; 2] {
        let first = objects.len().next_power_of_two() / 2;
        if objects.len() > WIDTH {
            let side = |dim: usize| {
                let values = positions[dim..].iter().step_by(dims);
                let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), &x| {
                    (if x < low { x } else { low }, if x > high { x } else { high })
                });
                (high - low, low, dim)
            };
            let (_, low, dim) =
                (0..dims).map(side).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            // Any split gives a correct tree, so the top half of a coordinate's bits will do.
            let key = |(x, place): (&f64, u64)| (x - low).to_bits() >> 31 << 32 | place;
            self.order.clear();
            self.order.extend(positions[dim..].iter().step_by(dims).zip(0..).map(key));
            self.order.select_nth_unstable(first);
            objects.clone_into(&mut self.objects);
            positions.clone_into(&mut self.positions);
            for ((object, position), &key) in
                objects.iter_mut().zip(positions.chunks_exact_mut(dims)).zip(&self.order)
            {
                let place = key as u32 as usize;
                *object = self.objects[place];
                (0..dims).for_each(|dim| position[dim] = self.positions[place * dims + dim]);
            }
        }
        let ((a, b), (at_a, at_b)) =
            (objects.split_at_mut(first), positions.split_at_mut(first * dims));
        [(a, at_a), (b, at_b)]
    }
}
