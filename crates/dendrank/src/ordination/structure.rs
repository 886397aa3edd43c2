//! What Cuadras and Oller read off an ultrametric: its classes, their ladder and their additive tree.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::tree::{Mode, Skeleton};
use crate::{Objects, Result, Tree, TreeBuilder};

/// The most members that the label of a class spells out.
const NAMED_MEMBERS: usize = 3;

/// Objects that are equally far from each other and from every other object: the leaves of one node.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Class {
    /// The objects, by label.
    pub members: Vec<usize>,
    /// The distance between any two of them; 0 for a class of one.
    pub height: f64,
}

/// Where an eigenvalue comes from. Classes are given by their index in [`Structure::classes`].
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    /// λ = h²/2, whose axes separate the members of one class.
    Within(usize),
    /// μ̃ of formula (10), whose axes separate sibling classes of equal size and height.
    Between(Vec<usize>),
    /// Any other μ.
    Other,
}

impl Kind {
    /// `lambda`, `mu_tilde` or `mu`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Within(_) => "lambda",
            Self::Between(_) => "mu_tilde",
            Self::Other => "mu",
        }
    }

    /// The classes whose objects its axes separate, if it has a closed form.
    pub fn classes(&self) -> &[usize] {
        match self {
            Self::Within(class) => std::slice::from_ref(class),
            Self::Between(classes) => classes,
            Self::Other => &[],
        }
    }
}

/// One term of the sequence (15): clusters of one rung of the ladder that the next gathers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gathering {
    /// The rung whose clusters are gathered, from 0.
    pub rung: usize,
    /// Half their squared distance: an eigenvalue of that rung's own matrix, and of B only on rung 0.
    pub value: f64,
    /// One fewer than the number gathered.
    pub multiplicity: usize,
}

/// The classes of an ultrametric, and the clusterings C₀ … Cₖ that repeating them gives.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Structure {
    objects: Arc<Objects>,
    pub(super) skeleton: Arc<Skeleton>,
    classes: Vec<Class>,
    /// The class of each node that has leaves as children.
    class_at: FxHashMap<usize, usize>,
    /// For each node: its height, and the first rung on which it is one cluster.
    levels: Vec<(f64, usize)>,
}

impl Structure {
    /// `heights` are by node of the tree that `skeleton` was made from.
    pub(super) fn new(objects: Arc<Objects>, skeleton: Arc<Skeleton>, heights: &[f64]) -> Self {
        let mut levels: Vec<(f64, usize)> =
            skeleton.bones.iter().map(|bone| (heights[bone.source as usize], 0)).collect();
        let mut classes = Vec::new();
        for (node, bone) in skeleton.bones.iter().enumerate().rev() {
            let parent = bone.parent as usize;
            if node > 0 {
                levels[parent].1 = levels[parent].1.max(levels[node].1 + 1);
            }
            if bone.is_leaf() && bone.twins > 0 {
                let leaves = &skeleton.leaves[bone.first as usize..][..bone.twins as usize];
                let mut members: Vec<usize> =
                    leaves.iter().map(|&object| object as usize).collect();
                members.sort_unstable_by(|&a, &b| objects.cmp_by_label(a, b));
                classes.push((
                    parent,
                    Class { members, height: if bone.twins > 1 { levels[parent].0 } else { 0.0 } },
                ));
            }
        }
        classes.sort_unstable_by(|(_, a), (_, b)| {
            let lone = |class: &Class| class.members.len() == 1;
            let by_key = || objects.cmp_by_label(a.members[0], b.members[0]);
            lone(a).cmp(&lone(b)).then(a.height.total_cmp(&b.height)).then_with(by_key)
        });
        let class_at =
            classes.iter().enumerate().map(|(class, &(node, _))| (node, class)).collect();
        Self {
            objects,
            skeleton,
            classes: classes.into_iter().map(|(_, class)| class).collect(),
            class_at,
            levels,
        }
    }

    /// The classes E₁ … Eₘ: those of two or more objects by ascending height, then lone objects.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    pub(super) fn kind(&self, mode: &Mode) -> Kind {
        let bone = &self.skeleton.bones[mode.node];
        match self.levels[mode.node].1 {
            _ if mode.node == 0 => Kind::Other,
            0 => Kind::Within(self.class_at[&(bone.parent as usize)]),
            1 => {
                let twins = (mode.node..).step_by(bone.span as usize).take(bone.twins as usize);
                let mut classes: Vec<usize> = twins.map(|node| self.class_at[&node]).collect();
                classes.sort_unstable();
                Kind::Between(classes)
            }
            _ => Kind::Other,
        }
    }

    /// The k of the ladder C₀ … Cₖ, in which C₀ has every object alone and Cₖ all together.
    pub fn top_rung(&self) -> usize {
        self.levels[0].1
    }

    /// Each object's cluster on one rung of the ladder, numbered from 1 in order of their first label.
    pub fn rung(&self, rung: usize) -> Vec<usize> {
        let bones = &self.skeleton.bones;
        let mut clusters = vec![0; self.objects.count()];
        let mut node = 0;
        while let Some(bone) = bones.get(node) {
            let level = self.levels[node].1;
            if level > rung {
                node += 1;
                continue;
            }
            // Siblings that were whole on the rung before have been gathered.
            let cluster = if level < rung { bone.parent as usize } else { node };
            self.skeleton.leaves[bone.places()]
                .iter()
                .for_each(|&object| clusters[object as usize] = cluster);
            node += bone.span as usize;
        }
        let mut by_label: Vec<usize> = (0..clusters.len()).collect();
        by_label.sort_unstable_by(|&a, &b| self.objects.cmp_by_label(a, b));
        let mut numbers = FxHashMap::default();
        for object in by_label {
            let next = numbers.len() + 1;
            clusters[object] = *numbers.entry(clusters[object]).or_insert(next);
        }
        clusters
    }

    /// The whole ladder in O(n) space: n − 1 rows of two objects and the first rung on which they share a cluster.
    ///
    /// Rung r is what the rows up to r connect.
    pub fn joins(&self) -> Vec<[usize; 3]> {
        let object =
            |node: usize| self.skeleton.leaves[self.skeleton.bones[node].first as usize] as usize;
        let mut joins = Vec::with_capacity(self.objects.count() - 1);
        for node in 0..self.levels.len() {
            let children = self.children_by_rung(node);
            joins.extend(
                children
                    .iter()
                    .skip(1)
                    .map(|&(rung, child)| [object(children[0].1), object(child), rung + 1]),
            );
        }
        joins.sort_by_key(|&[.., rung]| rung);
        joins
    }

    /// A node's children, each with the first rung on which it is whole, in that order.
    fn children_by_rung(&self, node: usize) -> Vec<(usize, usize)> {
        let mut children: Vec<_> =
            self.skeleton.children(node).map(|child| (self.levels[child].1, child)).collect();
        children.sort_unstable();
        children
    }

    /// The sequence (15), by rung and then value. It need not ascend from one rung to the next.
    pub fn sequence(&self) -> Vec<Gathering> {
        let mut sequence = Vec::new();
        for (node, &(height, _)) in self.levels.iter().enumerate() {
            for (index, ready) in
                self.children_by_rung(node).chunk_by(|a, b| a.0 == b.0).enumerate()
            {
                let multiplicity = ready.len() - usize::from(index == 0);
                sequence.extend((multiplicity > 0).then_some(Gathering {
                    rung: ready[0].0,
                    value: height * height / 2.0,
                    multiplicity,
                }));
            }
        }
        sequence.sort_by(|a, b| a.rung.cmp(&b.rung).then(a.value.total_cmp(&b.value)));
        sequence
    }

    /// The tree of formula (16): its tips are the classes, and its paths their squared distances on X₀.
    ///
    /// Tips are labelled like `E1_His+Tyr`.
    pub fn additive_tree(&self) -> Result<Tree> {
        let Skeleton { bones, unit, .. } = &*self.skeleton;
        let (mut tree, mut waiting) = (TreeBuilder::default(), Vec::<(u32, u32)>::new());
        for (node, bone) in
            bones.iter().enumerate().rev().filter(|(_, bone)| !bone.is_leaf() || bone.twins > 0)
        {
            let (number, length) = if bone.is_leaf() {
                let class = self.class_at[&(bone.parent as usize)] as u32;
                (tree.add(Some(class), &[], None), bone.weight / f64::from(bone.twins))
            } else {
                let count = waiting
                    .iter()
                    .rev()
                    .take_while(|&&(_, parent)| parent as usize == node)
                    .count();
                let children: Vec<u32> =
                    waiting.drain(waiting.len() - count..).map(|(child, _)| child).collect();
                (
                    if let [only] = children[..] { only } else { tree.add(None, &children, None) },
                    bone.weight,
                )
            };
            tree.nodes[number as usize].length += length * unit;
            waiting.push((number, bone.parent));
        }
        let label = |(index, class): (usize, &Class)| {
            let names: Vec<_> = class
                .members
                .iter()
                .take(NAMED_MEMBERS)
                .map(|&object| self.objects.label(object))
                .collect();
            let more = Some(class.members.len() - names.len()).filter(|&more| more > 0);
            format!(
                "E{}_{}{}",
                index + 1,
                names.join("+"),
                more.map_or(String::new(), |more| format!("+{more}_more"))
            )
        };
        Tree::new(
            Objects::labelled(self.classes.iter().enumerate().map(label).collect())?,
            tree.nodes,
            tree.names,
        )
    }
}
