//! Which nodes of a tree are drawn, and where its rows lie.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::shape::{Node, Shape};

/// A subtree narrower than this is a smear of ink, which one wedge draws as well.
const FINEST: f64 = 1.2;

/// A leaf, or a wedge that stands for a subtree.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub node: usize,
    /// Its stretch of the line along the tips.
    pub span: [f64; 2],
    /// The share of that which a wedge's base covers.
    pub fill: f64,
}

impl Row {
    pub fn middle(&self) -> f64 {
        self.span[0].midpoint(self.span[1])
    }
}

pub struct Outline {
    /// In leaf order.
    pub rows: Vec<Row>,
    /// The nodes above them, children first.
    pub forks: Vec<usize>,
}

impl Outline {
    /// At most `most` rows of one width, so that each can be named.
    ///
    /// The tree is opened down to its clusters, the largest first, and then wherever it has the most objects.
    pub fn abridged(shape: &Shape<'_>, most: usize, length: f64) -> Self {
        let size = |node: usize| shape.nodes[node].places.len();
        // If the clusters cannot all have rows, those of lone objects come last of all.
        let least_sought = if shape.palette.0.len() > most { 2 } else { 1 };
        let entry = |node: usize| {
            let Node { cluster, largest, ref places, .. } = shape.nodes[node];
            let urgency = match cluster {
                _ if places.len() == 1 => 0,
                0 if largest >= least_sought => 1 + largest,
                0 => 0,
                _ => 1,
            };
            (urgency, places.len(), Reverse(places.start), node)
        };
        let (mut tips, mut forks) = (BinaryHeap::from([entry(shape.root())]), Vec::new());
        while let Some(&(.., node)) = tips.peek().filter(|_| tips.len() < most) {
            let Some(children) = shape.nodes[node].children else { break };
            tips.pop();
            tips.extend(children.map(entry));
            forks.push(node);
        }
        let mut tips: Vec<usize> = tips.into_iter().map(|(.., node)| node).collect();
        tips.sort_unstable_by_key(|&node| shape.nodes[node].places.start);
        forks.sort_unstable();

        let pitch = length / tips.len() as f64;
        let largest = tips.iter().map(|&node| size(node)).max().unwrap_or(1) as f64;
        let row = |(index, &node): (usize, &usize)| Row {
            node,
            span: [index, index + 1].map(|edge| edge as f64 * pitch),
            fill: 0.25 + 0.63 * (size(node) as f64 / largest).sqrt(),
        };
        Self { rows: tips.iter().enumerate().map(row).collect(), forks }
    }

    /// Every object gets the same width, and only what is too fine to see is collapsed.
    pub fn whole(shape: &Shape<'_>, length: f64) -> Self {
        let pitch = length / shape.order.len() as f64;
        let (mut rows, mut forks, mut pending) = (Vec::new(), Vec::new(), vec![shape.root()]);
        while let Some(node) = pending.pop() {
            let places = &shape.nodes[node].places;
            match shape.nodes[node].children {
                Some([first, second]) if places.len() as f64 * pitch > FINEST => {
                    forks.push(node);
                    pending.extend([second, first]);
                }
                _ => {
                    let span = [places.start, places.end].map(|edge| edge as f64 * pitch);
                    rows.push(Row { node, span, fill: 1.0 });
                }
            }
        }
        forks.sort_unstable();
        Self { rows, forks }
    }

    pub fn length(&self) -> f64 {
        self.rows.last().map_or(0.0, |row| row.span[1])
    }

    /// The mean width of a row.
    pub fn pitch(&self) -> f64 {
        self.length() / self.rows.len() as f64
    }
}
