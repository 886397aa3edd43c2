//! A tree in a canonical form that shows its symmetries.
//!
//! Nodes that change no path are removed, and siblings are ordered by size,
//! shape and key. All later arithmetic is then the same however the tree was
//! written, and equal sibling subtrees, or *twins*, stand side by side.

use std::cmp::Reverse;
use std::ops::Range;

use crate::random::mix;
use crate::{Error, Result, Tree};

/// Weights this far below the largest count as zero, which keeps their products in range.
const NEGLIGIBLE: f64 = 1e-100;

/// A node. Its subtree is the `span` nodes from it on.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Bone {
    /// The root is its own parent.
    pub parent: u32,
    pub span: u32,
    /// The number of leaves, and the place of the first in [`Skeleton::leaves`].
    pub size: u32,
    pub first: u32,
    /// How many twins stand here, itself included; 0 for each but the first of them.
    pub twins: u32,
    /// The same node in the tree that this was made from.
    pub source: u32,
    /// The branch's weight in [`Skeleton::unit`]s.
    pub weight: f64,
    /// A hash of the subtree with its weights. At 128 bits, equal hashes mean equal subtrees.
    pub shape: [u64; 2],
    /// The least key of its leaves.
    pub key: u64,
}

impl Bone {
    pub fn places(&self) -> Range<usize> {
        self.first as usize..(self.first + self.size) as usize
    }

    pub fn is_leaf(&self) -> bool {
        self.span == 1
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Skeleton {
    /// In preorder.
    pub bones: Vec<Bone>,
    /// The object at each place.
    pub leaves: Vec<u32>,
    /// A power of two near the largest weight.
    pub unit: f64,
}

/// The error for distances whose squares leave the range of a double.
pub fn out_of_range() -> Error {
    Error::data(
        "the distances are too large or too small for their squares to be represented",
        "Rescale them to between 1e-140 and 1e140.",
    )
}

impl Skeleton {
    /// The form of `tree` with these `weights` on its nodes' branches.
    pub fn new(tree: &Tree, weights: impl Fn(usize) -> f64) -> Result<Self> {
        let largest = tree.branches().map(|(node, _)| weights(node)).fold(0.0, f64::max);
        if largest != 0.0 && !(1e-285..1e285).contains(&largest) {
            return Err(out_of_range());
        }
        let unit = if largest == 0.0 { 1.0 } else { f64::from_bits(largest.to_bits() >> 52 << 52) };
        let weight = |node: usize| {
            Some(weights(node) / unit).filter(|&weight| weight > NEGLIGIBLE).unwrap_or(0.0)
        };
        let (mut bones, root) = contract(tree, weight);
        let children = order_children(&mut bones, root, tree);

        // Each parent tells its children their numbers in preorder.
        let mut numbers = vec![0; bones.len()];
        let mut ordered = vec![Bone::default(); bones[root].span as usize];
        let mut leaves = vec![0; tree.objects().count()];
        ordered[0] = Bone { parent: 0, twins: 1, weight: 0.0, ..bones[root] };
        for node in (0..=root).rev().filter(|&node| bones[node].span > 0) {
            let (parent, mut first) = (numbers[node], ordered[numbers[node] as usize].first);
            if let Some(object) = tree.nodes()[node].object {
                leaves[first as usize] = object;
            }
            let mut number = parent + 1;
            for twins in children
                .of(node)
                .chunk_by(|&a, &b| bones[a as usize].shape == bones[b as usize].shape)
            {
                for (rank, &child) in twins.iter().enumerate() {
                    let twins = if rank == 0 { twins.len() as u32 } else { 0 };
                    let bone = Bone { parent, first, twins, ..bones[child as usize] };
                    (numbers[child as usize], ordered[number as usize]) = (number, bone);
                    (number, first) = (number + bone.span, first + bone.size);
                }
            }
        }
        Ok(Self { bones: ordered, leaves, unit })
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let end = node + self.bones[node].span as usize;
        let inside = move |child: &usize| *child < end;
        std::iter::successors(Some(node + 1).filter(inside), move |&child| {
            Some(child + self.bones[child].span as usize).filter(inside)
        })
    }

    /// The nodes under `top`, itself included, in preorder and with one of each set of twins.
    pub fn without_twins(&self, top: usize) -> impl Iterator<Item = usize> {
        let end = top + self.bones[top].span as usize;
        std::iter::successors(Some(top), move |&node| {
            let mut next = node + 1;
            while next < end && self.bones[next].twins == 0 {
                next += self.bones[next].span as usize;
            }
            (next < end).then_some(next)
        })
    }

    /// The sum over each node of `values`, which are in the order of [`Self::leaves`].
    pub fn sums(&self, values: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut sums: Vec<f64> = self
            .bones
            .iter()
            .map(|bone| if bone.is_leaf() { values(bone.first as usize) } else { 0.0 })
            .collect();
        for (node, bone) in self.bones.iter().enumerate().skip(1).rev() {
            sums[bone.parent as usize] += sums[node];
        }
        sums
    }
}

/// Hangs each node from its nearest ancestor that forks and has a branch of its own.
/// Returns the nodes, with a span of 0 for those removed, and the root.
fn contract(tree: &Tree, weight: impl Fn(usize) -> f64) -> (Vec<Bone>, usize) {
    let mut children = vec![0u8; tree.nodes().len()];
    tree.branches().for_each(|(_, node)| {
        children[node.parent as usize] = (children[node.parent as usize] + 1).min(2)
    });
    let root = children.iter().rposition(|&count| count != 1).unwrap_or(0);
    let mut bones = vec![Bone::default(); root + 1];
    bones[root] = Bone { parent: root as u32, span: 1, source: root as u32, ..Bone::default() };
    for index in (0..root).rev() {
        let mut bone = Bone {
            parent: tree.nodes()[index].parent,
            weight: weight(index),
            source: index as u32,
            ..Bone::default()
        };
        let above = bones[bone.parent as usize];
        if above.span == 0 {
            (bone.parent, bone.weight) = (above.parent, bone.weight + above.weight);
        }
        bone.span = u32::from(children[index] == 0 || (children[index] > 1 && bone.weight > 0.0));
        bones[index] = bone;
    }
    (bones, root)
}

struct Children {
    ends: Vec<u32>,
    nodes: Vec<u32>,
}

impl Children {
    fn range(&self, node: usize) -> Range<usize> {
        node.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[node] as usize
    }

    fn of(&self, node: usize) -> &[u32] {
        &self.nodes[self.range(node)]
    }
}

/// Gives each node its size, span, key and shape, and lists its children in order.
fn order_children(bones: &mut [Bone], root: usize, tree: &Tree) -> Children {
    let kept = || bones[..root].iter().filter(|bone| bone.span > 0);
    let (mut ends, mut total) = (vec![0; bones.len()], 0);
    kept().for_each(|bone| ends[bone.parent as usize] += 1);
    for end in &mut ends {
        total += std::mem::replace(end, total);
    }
    let mut children = Children { ends, nodes: vec![0; total as usize] };
    for bone in kept() {
        let end = &mut children.ends[bone.parent as usize];
        children.nodes[*end as usize] = bone.source;
        *end += 1;
    }

    for node in 0..bones.len() {
        let mut bone = bones[node];
        if bone.span == 0 {
            continue;
        }
        (bone.size, bone.key) = tree.nodes()[node]
            .object
            .map_or((0, u64::MAX), |object| (1, tree.objects().keys()[object as usize]));
        bone.shape = [mix(bone.weight.to_bits() ^ 1), mix(!bone.weight.to_bits())];
        let range = children.range(node);
        // The largest first, so that few partial results are alive at once.
        children.nodes[range].sort_unstable_by_key(|&child| {
            let child = &bones[child as usize];
            (Reverse(child.size), child.shape, child.key)
        });
        for child in children.of(node).iter().map(|&child| &bones[child as usize]) {
            (bone.size, bone.span, bone.key) =
                (bone.size + child.size, bone.span + child.span, bone.key.min(child.key));
            bone.shape = [0, 1]
                .map(|half| mix(bone.shape[half].rotate_left(23).wrapping_add(child.shape[half])));
        }
        bones[node] = bone;
    }
    children
}
