//! The minimum spanning tree of a matrix that fits in the cache, by Prim's method.

use fearless_simd::dispatch;

use super::Job;
use super::entry::Entry;
use super::lanes::{LANES, least, lesser, mask, steps};
use crate::dissimilarity::PlainRows;
use crate::{Result, Values};

/// The tree's edges in the order of entries, or `None` in the rare case that the tie keys cannot settle it.
pub(super) fn edges(job: &Job<'_>, rows: PlainRows<'_>) -> Result<Option<Vec<Entry>>> {
    job.matrix.check(job.context)?;
    let mut edges = dispatch!(job.context.vectors, _ => match rows.values {
        Values::F64(values) => grow(job, rows, values),
        Values::F32(values) => grow(job, rows, values),
    });
    edges.iter_mut().for_each(|edges| edges.sort_unstable_by(|a, b| job.order.cmp(a, b)));
    Ok(edges)
}

/// The objects outside the tree, in any order, and the lightest edge from each to it. The lists are padded to whole steps.
struct Outside {
    len: usize,
    objects: Vec<u32>,
    tie_keys: Vec<u32>,
    values: Vec<f64>,
    ties: Vec<u32>,
    partners: Vec<u32>,
}

#[inline(always)]
fn grow<T: Copy + Into<f64>>(
    job: &Job<'_>,
    rows: PlainRows<'_>,
    values: &[T],
) -> Option<Vec<Entry>> {
    let (n, sign, tie_keys) = (job.matrix.n(), job.matrix.scale().sign(), &job.order.tie_keys);
    let width = n.next_multiple_of(LANES);
    let mut outside = Outside {
        len: n - 1,
        objects: (0..width as u32).collect(),
        tie_keys: tie_keys.iter().copied().chain(std::iter::repeat(0)).take(width).collect(),
        values: vec![f64::INFINITY; width],
        ties: vec![0; width],
        partners: vec![0; width],
    };
    // Where column 0 of each row would be.
    let origins = Vec::from_iter((0..n).map(|i| rows.range(i).start.wrapping_sub(i + 1)));
    let (mut fresh, mut edges) = (vec![f64::NAN; width], Vec::with_capacity(n - 1));
    let mut newest = n - 1;
    while outside.len > 0 {
        for (fresh, &object) in fresh.iter_mut().zip(&outside.objects[..outside.len]) {
            let (i, j) = (newest.min(object as usize), newest.max(object as usize));
            *fresh = sign * values[origins[i].wrapping_add(j)].into();
        }
        fresh[outside.len] = f64::NAN;
        outside.offer(&fresh, newest as u32, tie_keys[newest])?;
        let edge = outside.take_lightest()?;
        newest = edge.j as usize;
        edges.push(edge);
    }
    Some(edges)
}

impl Outside {
    /// Keeps each of the `fresh` edges to `object` that is the lightest so far. NaN is no edge.
    #[inline(always)]
    fn offer(&mut self, fresh: &[f64], object: u32, tie_key: u32) -> Option<()> {
        let (width, mut is_undecided) = (self.len.next_multiple_of(LANES), [0; LANES]);
        let given = steps(&fresh[..width]).zip(steps(&self.tie_keys));
        let kept = self
            .values
            .as_chunks_mut::<LANES>()
            .0
            .iter_mut()
            .zip(self.ties.as_chunks_mut::<LANES>().0)
            .zip(self.partners.as_chunks_mut::<LANES>().0);
        for ((&fresh, &keys), ((values, ties), partners)) in given.zip(kept) {
            let (mut new_values, mut new_ties, mut new_partners) = (*values, *ties, *partners);
            for lane in 0..LANES {
                let (value, tie) = (fresh[lane], keys[lane].wrapping_mul(tie_key));
                let is_level = value == values[lane];
                is_undecided[lane] |= mask(is_level & (tie == ties[lane]));
                let wins = mask((value < values[lane]) | (is_level & (tie < ties[lane])));
                new_values[lane] = lesser(value, values[lane]);
                new_ties[lane] = (tie & wins) | (ties[lane] & !wins);
                new_partners[lane] = (object & wins) | (partners[lane] & !wins);
            }
            (*values, *ties, *partners) = (new_values, new_ties, new_partners);
        }
        (is_undecided.into_iter().fold(0, |any, lane| any | lane) == 0).then_some(())
    }

    /// Takes out the object with the lightest edge, which is that edge's `j`.
    #[inline(always)]
    fn take_lightest(&mut self) -> Option<Entry> {
        let edges = steps(&self.values[..self.len.next_multiple_of(LANES)]).zip(steps(&self.ties));
        let (value, tie) = least(
            edges.clone(),
            #[inline(always)]
            |(values, ties), lane| (values[lane], ties[lane]),
        );
        let (mut found, mut place) = (0, 0);
        for (step, (values, ties)) in edges.enumerate() {
            let lanes = (0..LANES).fold(0u16, |lanes, lane| {
                lanes | u16::from((values[lane] == value) & (ties[lane] == tie)) << lane
            });
            found += lanes.count_ones();
            place = if lanes == 0 { place } else { step * LANES + lanes.trailing_zeros() as usize };
        }
        let edge = Entry::new(value, self.partners[place] as usize, self.objects[place] as usize);
        self.len -= 1;
        for list in [&mut self.objects, &mut self.tie_keys, &mut self.ties, &mut self.partners] {
            list[place] = list[self.len];
        }
        self.values[place] = self.values[self.len];
        self.values[self.len] = f64::INFINITY;
        (found == 1).then_some(edge)
    }
}
