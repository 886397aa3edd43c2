//! The pairs that merge in one round.

use super::Clusters;
use crate::linkage::entry::level_of;

/// Two clusters that are each other's nearest.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// Their rows, in the order of their ranks. Rounding depends on that order.
    pub parts: [u32; 2],
    pub value: f64,
    /// The rank of a cluster that is as close to one of them.
    pub rival: Option<u32>,
}

impl Pair {
    /// The union takes over the later row, and the earlier one is then only read.
    pub fn rows(&self) -> [usize; 2] {
        let [a, b] = self.parts.map(|part| part as usize);
        [a.min(b), a.max(b)]
    }
}

/// A round's pairs by their later row, as one list for each field so that loops over them are vectorised.
pub(super) struct Pairs {
    pub parts: Vec<[u32; 2]>,
    /// The earlier and the later of the parts' rows.
    pub rows: Vec<[u32; 2]>,
    pub weights: [Vec<f64>; 2],
    pub union_weights: Vec<f64>,
    pub values: Vec<f64>,
    /// Each one's turn, were they merged one at a time.
    pub turns: Vec<u32>,
    /// Their numbers, by their earlier row.
    pub by_earlier_row: Vec<u32>,
}

impl Pairs {
    pub fn new(pairs: &[Pair], clusters: &Clusters) -> Self {
        let weight = |pair: &Pair, side: usize| clusters.weights[pair.parts[side] as usize];
        let mut order = Vec::from_iter(0..pairs.len() as u32);
        order.sort_by_cached_key(|&at| {
            let pair = &pairs[at as usize];
            (level_of(pair.value), clusters.ranks[pair.parts[0] as usize])
        });
        let mut turns = vec![0; pairs.len()];
        (0..).zip(&order).for_each(|(turn, &at)| turns[at as usize] = turn);
        let rows = Vec::from_iter(pairs.iter().map(|pair| pair.rows().map(|row| row as u32)));
        order.sort_unstable_by_key(|&at| rows[at as usize][0]);
        Self {
            parts: pairs.iter().map(|pair| pair.parts).collect(),
            rows,
            weights: [0, 1].map(|side| pairs.iter().map(|pair| weight(pair, side)).collect()),
            union_weights: pairs.iter().map(|pair| weight(pair, 0) + weight(pair, 1)).collect(),
            values: pairs.iter().map(|pair| pair.value).collect(),
            turns,
            by_earlier_row: order,
        }
    }

    /// `pair`, if its later row is `row`.
    pub fn ending_at(&self, pair: usize, row: usize) -> Option<usize> {
        self.rows.get(pair).filter(|rows| rows[1] as usize == row).map(|_| pair)
    }
}
