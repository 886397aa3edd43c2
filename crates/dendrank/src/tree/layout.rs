//! How a dendrogram is drawn: which merges are nodes of their own, and the order of their parts.

use std::fmt;
use std::str::FromStr;

use crate::{Dendrogram, Error, Merge, Result};

/// What decided the order of a dendrogram's leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LeafOrder {
    /// `merges`: as SciPy draws them, except that two objects go by label, so that the order of the rows has no effect.
    #[default]
    Merges,
    /// `rows`: the order of the input, which a chronological clustering keeps.
    Rows,
    /// `optimal`: the least sum of dissimilarities between neighbouring leaves.
    Optimal,
    /// `given`: one that the caller chose.
    Given,
}

impl FromStr for LeafOrder {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut orders = [Self::Merges, Self::Rows, Self::Optimal, Self::Given].into_iter();
        orders.find(|order| order.to_string() == text).ok_or_else(|| {
            Error::data(
                format!("{text:?} is not an order of leaves"),
                "Use merges, rows, optimal or given.",
            )
        })
    }
}

impl fmt::Display for LeafOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Merges => "merges",
            Self::Rows => "rows",
            Self::Optimal => "optimal",
            Self::Given => "given",
        })
    }
}

impl Dendrogram {
    /// Makes one node of the merges that follow each other at one height.
    #[must_use]
    pub fn with_multifurcations(mut self) -> Self {
        let mut fused = vec![false; self.merges.len()];
        for merge in &self.merges {
            for child in
                [merge.left, merge.right].iter().filter_map(|node| node.checked_sub(self.n()))
            {
                fused[child] = self.merges[child].height == merge.height;
            }
        }
        self.fused = if fused.contains(&true) { fused } else { Vec::new() };
        self
    }

    /// Says what ordered the leaves. Under any order but the default, each merge's `left` is drawn first.
    #[must_use]
    pub fn with_order(mut self, order: LeafOrder) -> Self {
        self.order = order;
        self
    }

    /// What ordered the leaves.
    pub fn order(&self) -> LeafOrder {
        self.order
    }

    /// Whether any node has more than two children.
    pub fn is_multifurcating(&self) -> bool {
        !self.fused.is_empty()
    }

    /// Whether `node` is an object or a cluster of its own, and not a step towards a multifurcation.
    pub fn is_node(&self, node: usize) -> bool {
        node.checked_sub(self.n()).and_then(|merge| self.fused.get(merge)) != Some(&true)
    }

    /// The nodes directly under `node`, in drawing order: none for an object, and more than two for a multifurcation.
    pub fn children(&self, node: usize) -> Vec<usize> {
        let (mut children, mut pending) = (Vec::new(), vec![node]);
        while let Some(next) = pending.pop() {
            match self.merge_of(next) {
                Some(merge) if next == node || !self.is_node(next) => {
                    pending.extend(self.drawn_children(merge).into_iter().rev());
                }
                _ => children.extend((next != node).then_some(next)),
            }
        }
        children
    }

    /// A merge's two nodes as they are drawn.
    pub fn drawn_children(&self, merge: &Merge) -> [usize; 2] {
        let by_label =
            self.order == LeafOrder::Merges && merge.size == 2 && self.objects.labels().is_some();
        let swap = by_label && self.objects.cmp_by_label(merge.left, merge.right).is_gt();
        if swap { [merge.right, merge.left] } else { [merge.left, merge.right] }
    }

    /// For each node, the place in drawing order of its first object.
    pub fn first_places(&self) -> Vec<usize> {
        let mut places = vec![0; 2 * self.n() - 1];
        for (index, merge) in self.merges.iter().enumerate().rev() {
            let [first, second] = self.drawn_children(merge);
            places[first] = places[self.n() + index];
            places[second] = places[first] + self.size_of(first);
        }
        places
    }

    /// The objects in drawing order.
    pub fn leaf_order(&self) -> Vec<usize> {
        let mut order = vec![0; self.n()];
        for (object, &place) in self.first_places()[..self.n()].iter().enumerate() {
            order[place] = object;
        }
        order
    }

    /// The same tree, with the two parts of each merge turned so that the objects' `places` ascend.
    ///
    /// # Panics
    /// Unless there is one place for each object.
    #[must_use]
    pub fn turned(mut self, mut places: Vec<usize>, order: LeafOrder) -> Self {
        assert_eq!(places.len(), self.n(), "each object must have a place");
        for merge in &mut self.merges {
            if places[merge.right] < places[merge.left] {
                std::mem::swap(&mut merge.left, &mut merge.right);
            }
            places.push(places[merge.left]);
        }
        self.with_order(order)
    }

    /// The same tree before any optimal order.
    pub(crate) fn in_default_order(&self) -> Self {
        let mut tree = self.clone();
        if tree.order == LeafOrder::Optimal {
            for Merge { left, right, .. } in &mut tree.merges {
                (*left, *right) = (*left.min(right), *left.max(right));
            }
            tree.order = LeafOrder::Merges;
        }
        tree
    }
}
