//! Genie (Gagolewski, Bartoszuk and Cena 2016): single linkage, except that while the
//! Gini index of the clusters' sizes is above a threshold, a smallest cluster merges next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Job;
use super::components::Components;
use super::entry::Entry;
use super::history::History;
use crate::Result;

/// The sizes of the clusters, and the sum of the differences between every two.
struct Sizes {
    /// Each size and how many clusters have it, ascending.
    counts: Vec<(f64, f64)>,
    differences: f64,
}

impl Sizes {
    fn new(sizes: &[f64]) -> Self {
        let mut sorted = sizes.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let last = (sorted.len() - 1) as f64;
        Self {
            counts: sorted.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f64)).collect(),
            differences: sorted
                .iter()
                .enumerate()
                .map(|(rank, size)| size * (2.0 * rank as f64 - last))
                .sum(),
        }
    }

    /// Adds a cluster, or with a `change` of −1 takes one away.
    fn change(&mut self, size: f64, change: f64) {
        self.differences += change
            * self.counts.iter().map(|(other, count)| count * (size - other).abs()).sum::<f64>();
        match self.counts.binary_search_by(|(other, _)| other.total_cmp(&size)) {
            Ok(at) if self.counts[at].1 + change == 0.0 => drop(self.counts.remove(at)),
            Ok(at) => self.counts[at].1 += change,
            Err(at) => self.counts.insert(at, (size, change)),
        }
    }
}

/// Merges along the `edges` of the minimum spanning tree, which ascend.
pub(super) fn cluster(job: &Job<'_>, edges: &[Entry], threshold: f64) -> Result<History> {
    let n = job.matrix.n();
    let mut weights = job.matrix.copies();
    let mut sizes = Sizes::new(&weights);
    let total: f64 = sizes.counts.iter().map(|(size, count)| size * count).sum();
    let mut incident = vec![BinaryHeap::new(); n];
    for (edge, number) in edges.iter().zip(0u32..) {
        [edge.i, edge.j].into_iter().for_each(|end| incident[end as usize].push(Reverse(number)));
    }
    let candidate = |weight: f64, edges: &BinaryHeap<Reverse<u32>>, cluster: u32| {
        edges.peek().map(|&Reverse(edge)| Reverse((weight.to_bits(), edge, cluster)))
    };
    let mut by_size: BinaryHeap<_> =
        (0..n).filter_map(|at| candidate(weights[at], &incident[at], at as u32)).collect();
    let (clusters, mut used, mut lightest) = (Components::new(n), vec![false; edges.len()], 0);
    let mut merges = Vec::with_capacity(n - 1);
    for left in (2..=n).rev() {
        job.context.check()?;
        let edge = if sizes.differences / ((left - 1) as f64 * total) > threshold {
            let is_current = |entry: &Reverse<(u64, u32, u32)>| {
                let cluster = entry.0.2;
                candidate(weights[cluster as usize], &incident[cluster as usize], cluster)
                    == Some(*entry)
            };
            std::iter::from_fn(|| by_size.pop())
                .find(is_current)
                .expect("every cluster has an edge")
                .0
                .1 as usize
        } else {
            lightest += used[lightest..].iter().take_while(|&&used| used).count();
            lightest
        };
        used[edge] = true;
        let join = edges[edge];
        let [a, b] = [join.i, join.j].map(|end| clusters.root(end) as usize);
        clusters.join(join.i, join.j);
        let (kept, gone) = (a.min(b), a.max(b));
        sizes.change(weights[a], -1.0);
        sizes.change(weights[b], -1.0);
        weights[kept] += std::mem::take(&mut weights[gone]);
        sizes.change(weights[kept], 1.0);

        let mut more = std::mem::take(&mut incident[gone]);
        incident[kept].append(&mut more);
        while incident[kept].peek().is_some_and(|&Reverse(edge)| used[edge as usize]) {
            incident[kept].pop();
        }
        by_size.extend(candidate(weights[kept], &incident[kept], kept as u32));
        let rival = incident[kept]
            .peek()
            .map(|&Reverse(edge)| edges[edge as usize])
            .filter(|next| next.level == join.level);
        merges.push((
            join,
            rival.map(|Entry { i, j, .. }| if clusters.root(i) as usize == kept { j } else { i }),
        ));
    }
    Ok(History::with_rivals(merges))
}
