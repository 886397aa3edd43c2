//! The heights of a tree's nodes, where its tips are level or nearly so.

use std::sync::Arc;

use crate::{Dendrogram, Error, Merge, Result, Scale, Tree};

/// How far a tree's tips are from being level, as the least and greatest path from each node down to one.
pub(crate) struct Levels(Vec<[f64; 2]>);

impl Levels {
    /// A deviation that summing branch lengths in floating point can cause.
    pub const ARITHMETIC: f64 = 1e-12;
    /// A deviation above the rounding in published dated trees.
    pub const ROUNDING: f64 = 1e-4;

    pub fn of(tree: &Tree) -> Self {
        let start = |node: &super::Node| {
            if node.object.is_some() { [0.0; 2] } else { [f64::INFINITY, 0.0] }
        };
        let mut depths: Vec<[f64; 2]> = tree.nodes().iter().map(start).collect();
        for (index, node) in tree.branches() {
            let ([least, most], parent) = (depths[index], &mut depths[node.parent as usize]);
            *parent = [parent[0].min(least + node.length), parent[1].max(most + node.length)];
        }
        // A stem above the first fork is on no path between tips, and must not dilute the spread.
        let mut tips = vec![0; depths.len()];
        for (index, node) in tree.nodes().iter().enumerate() {
            tips[index] += usize::from(node.object.is_some());
            if tips[index] == tree.objects().count() {
                let fork = depths[index];
                depths[index..].fill(fork);
                break;
            }
            tips[node.parent as usize] += tips[index];
        }
        Self(depths)
    }

    /// The spread of the tips' depths, as a share of the greatest.
    pub fn deviation(&self) -> f64 {
        match self.0[self.0.len() - 1] {
            [least, most] if least < most => 1.0 - least / most,
            _ => 0.0,
        }
    }

    /// What to tell the reader of a result for which the tips were evened out.
    pub fn evening_note(what: &str, deviation: f64) -> Option<String> {
        let note = || {
            format!(
                "The {what} misses being ultrametric by {deviation:.1e} of its depth, and was evened out."
            )
        };
        (deviation > Self::ARITHMETIC).then(note)
    }

    /// The error for a tree whose `deviation` is too great.
    pub fn refuse(deviation: f64, remedy: &'static str) -> Error {
        Error::data(
            format!(
                "the tree is not ultrametric: its tips' depths differ by {deviation:.1e} of the greatest"
            ),
            remedy,
        )
    }

    /// Each node's height as a path length, twice its age, with the tips evened out.
    ///
    /// A node that only rounding separates from its parent gets the parent's height.
    pub fn heights(&self, tree: &Tree) -> Vec<f64> {
        let mut heights: Vec<f64> = self.0.iter().map(|[least, most]| least + most).collect();
        for (index, node) in tree.branches().rev().filter(|(_, node)| node.object.is_none()) {
            let ([least, most], above) =
                (self.0[node.parent as usize], heights[node.parent as usize]);
            if above - heights[index] <= 2.0 * (most - least) + 4.0 * f64::EPSILON * above {
                heights[index] = above;
            }
        }
        heights
    }
}

impl Tree {
    /// The dendrogram whose heights are this tree's path lengths, and a note if its tips had to be evened out.
    ///
    /// A node with more than two children stays a multifurcation.
    pub fn to_dendrogram(&self) -> Result<(Dendrogram, Option<String>)> {
        let levels = Levels::of(self);
        if levels.deviation() > Levels::ROUNDING {
            return Err(Levels::refuse(
                levels.deviation(),
                "Only a tree with level tips is a dendrogram, with heights to cut. Without `--k` and `--height`, this one can still be ordinated, drawn or saved as .nwk. For clusters, cluster its path lengths, which `dist` gives.",
            ));
        }
        let (n, heights) = (
            self.objects().count(),
            levels.heights(self).into_iter().map(as_written).collect::<Vec<_>>(),
        );
        if !heights[heights.len() - 1].is_finite() {
            return Err(super::paths::too_long());
        }
        // Each branch joins its node to what its parent has so far. The sort is stable, so children still come first.
        let mut branches: Vec<_> = self.branches().collect();
        branches.sort_by(|(_, a), (_, b)| {
            heights[a.parent as usize].total_cmp(&heights[b.parent as usize])
        });
        let mut tops: Vec<Option<(usize, usize)>> =
            self.nodes().iter().map(|node| Some((node.object? as usize, 1))).collect();
        let mut merges = Vec::with_capacity(n - 1);
        for (index, node) in branches {
            let parent = node.parent as usize;
            tops[parent] = match (tops[parent], tops[index]) {
                (Some((a, size_a)), Some((b, size_b))) => {
                    merges.push(Merge {
                        left: a.min(b),
                        right: a.max(b),
                        height: heights[parent],
                        size: size_a + size_b,
                    });
                    Some((n + merges.len() - 1, size_a + size_b))
                }
                (so_far, own) => so_far.or(own),
            };
        }
        let dendrogram = Dendrogram::from_valid_parts(
            Arc::clone(self.objects()),
            merges,
            Vec::new(),
            Scale::Dissimilarity,
            None,
        );
        let mut children = vec![0; self.nodes().len()];
        self.branches().for_each(|(_, node)| children[node.parent as usize] += 1);
        let is_binary = children.iter().all(|&count| count <= 2);
        let dendrogram = if is_binary { dendrogram } else { dendrogram.with_multifurcations() };
        Ok((dendrogram, Levels::evening_note("tree", levels.deviation())))
    }
}

/// The short decimal that `sum` misses only by rounding, if any, so that a cut at 0.6 joins 0.2 + 0.4.
fn as_written(sum: f64) -> f64 {
    format!("{sum:.11e}")
        .parse()
        .ok()
        .filter(|short: &f64| (short - sum).abs() <= 1e-14 * sum)
        .unwrap_or(sum)
}
