//! Dendrograms and trees with branch lengths, in the one form that is drawn.

use std::borrow::Cow;
use std::ops::Range;

use dendrank::{Clusters, Cut, Dendrogram, Objects, Reruns, Scale, Tree};

use crate::color::Color;
use crate::geometry::extent;
use crate::parts::Palette;

/// Tips whose depths differ by less than this share are level, to the eye.
const LEVEL: f64 = 1e-3;

#[derive(Clone, Debug, Default)]
pub struct Node<'a> {
    pub children: Option<[usize; 2]>,
    /// How far it is towards the root. Only a reversal is below one of its children.
    pub level: f64,
    /// The lowest level of a tip under it.
    pub floor: f64,
    /// Its objects' places in leaf order.
    pub places: Range<usize>,
    /// The cluster of its objects, or 0 if they have none or several.
    pub cluster: usize,
    /// The size of the largest cluster that has objects under it.
    pub largest: usize,
    pub support: Option<f64>,
    pub name: Option<Cow<'a, str>>,
}

/// A binary tree whose first n nodes are the objects, with children before parents.
///
/// A multifurcation is several nodes at one level.
pub struct Shape<'a> {
    pub objects: &'a Objects,
    pub nodes: Vec<Node<'a>>,
    /// The objects in leaf order.
    pub order: Vec<usize>,
    pub palette: Palette,
    /// How a level reads on the axis.
    pub scale: Scale,
    /// The level of a line that gives the clusters, if any does.
    pub cut: Option<f64>,
    /// What gave the nodes' support. A tree file does not say.
    pub reruns: Option<Reruns>,
}

impl<'a> Shape<'a> {
    pub fn of_dendrogram(dendrogram: &'a Dendrogram, clusters: Option<&Clusters>) -> Self {
        let (n, merges, scale) =
            (dendrogram.objects().count(), dendrogram.merges(), dendrogram.scale());
        // Without a top to the scale, the tips hang a little below the first merge.
        let floor = match extent(merges.iter().map(|merge| merge.height)) {
            Some([low, high]) if scale.require_distances().is_err() => {
                let reach =
                    if low < high { high / 12.0 - low / 12.0 } else { low.abs().max(1.0) / 12.0 };
                (low - reach).max(f64::MIN)
            }
            _ => 0.0,
        };
        let mut nodes = vec![Node { level: floor, ..Node::default() }; n];
        nodes.extend(merges.iter().enumerate().map(|(index, merge)| Node {
            children: Some(dendrogram.drawn_children(merge)),
            level: merge.height,
            support: dendrogram.support_of(n + index),
            ..Node::default()
        }));
        let shape = Self::new(dendrogram.objects(), nodes, scale, clusters);
        let cut = clusters.and_then(|clusters| match clusters.cut {
            Cut::Height(value) => Some(scale.height(value)),
            Cut::Count(k) => shape.cut_levels()[k - 1],
        });
        Self { cut, reruns: dendrogram.support().map(|support| support.reruns), ..shape }
    }

    /// For 1, 2, … n clusters, the level midway between the merges that are made and those that are not.
    ///
    /// There is none for one cluster, nor where a reversal puts a merge on the wrong side.
    pub fn cut_levels(&self) -> Vec<Option<f64>> {
        let running = |pick: fn(f64, f64) -> f64| {
            move |so_far: &mut f64, node: &Node<'_>| {
                *so_far = pick(*so_far, node.level);
                Some(*so_far)
            }
        };
        let made: Vec<f64> = self.nodes.iter().scan(f64::MIN, running(f64::max)).collect();
        let undone = self.nodes[self.order.len()..].iter().rev().scan(f64::MAX, running(f64::min));
        let between =
            |(above, &below): (f64, &f64)| (below <= above).then(|| below.midpoint(above));
        std::iter::once(None).chain(undone.zip(made.iter().rev().skip(1)).map(between)).collect()
    }

    /// The axis gives ages if the tips are level and `dated` allows it, and otherwise distances from the root.
    pub fn of_tree(tree: &'a Tree, dated: bool, clusters: Option<&Clusters>) -> Self {
        let mut depths = vec![0.0; tree.nodes().len()];
        for (index, node) in tree.nodes().iter().enumerate().rev() {
            depths[index] = f64::min(depths[node.parent as usize] + node.length, f64::MAX);
        }
        let tips = tree.nodes().iter().zip(&depths).filter(|(node, _)| node.object.is_some());
        let [shallowest, deepest] = extent(tips.map(|(_, &depth)| depth)).unwrap_or_default();

        let mut nodes = vec![Node::default(); tree.objects().count()];
        // For each node, the tops of its children, each with the least cluster under it.
        let mut waiting: Vec<Vec<(usize, usize)>> = vec![Vec::new(); depths.len()];
        for (index, node) in tree.nodes().iter().enumerate() {
            let (mut tops, level) = (std::mem::take(&mut waiting[index]), deepest - depths[index]);
            if let Some(object) = node.object.map(|object| object as usize) {
                nodes[object].level = level;
                tops.push((clusters.map_or(0, |clusters| clusters.membership[object]), object));
            }
            // The file's order yields only so far that the clusters' numbers ascend.
            tops.sort_by_key(|&(cluster, _)| cluster);
            let least = tops[0].0;
            let mut tops: Vec<usize> = tops.into_iter().map(|(_, top)| top).collect();
            let is_fork = tops.len() > 1;
            // Joined in rounds, the children of a huge polytomy collapse into even wedges.
            while tops.len() > 1 {
                let join = |pair: &[usize]| match *pair {
                    [a, b] => {
                        nodes.push(Node { children: Some([a, b]), level, ..Node::default() });
                        nodes.len() - 1
                    }
                    _ => pair[0],
                };
                tops = tops.chunks(2).map(join).collect();
            }
            if let Some(name) = tree.name(index as u32).filter(|&name| is_fork && name != "NA") {
                // A number on a node is its support, not its name.
                match name.parse::<f64>() {
                    Ok(support @ 0.0..=1.0) => nodes[tops[0]].support = Some(support),
                    Ok(percent @ 0.0..=100.0) => nodes[tops[0]].support = Some(percent / 100.0),
                    Ok(_) => {}
                    Err(_) => nodes[tops[0]].name = Some(name.into()),
                }
            }
            waiting[node.parent as usize].push((least, tops[0]));
        }
        // Depths fall as levels rise, just as similarities do.
        let is_dated = dated && deepest - shallowest <= LEVEL * deepest;
        let scale =
            if is_dated { Scale::Dissimilarity } else { Scale::Similarity { top: Some(deepest) } };
        let cut = clusters.filter(|_| is_dated).and_then(|clusters| match clusters.cut {
            Cut::Height(path) => Some(path / 2.0),
            Cut::Count(_) => None,
        });
        Self { cut, ..Self::new(tree.objects(), nodes, scale, clusters) }
    }

    /// Derives all that the nodes' children and levels imply.
    fn new(
        objects: &'a Objects,
        mut nodes: Vec<Node<'a>>,
        scale: Scale,
        clusters: Option<&Clusters>,
    ) -> Self {
        for index in 0..nodes.len() {
            let (size, floor, cluster) = match nodes[index]
                .children
                .map(|pair| pair.map(|at| &nodes[at]))
            {
                None => (1, nodes[index].level, clusters.map_or(0, |cut| cut.membership[index])),
                Some([a, b]) => (
                    a.places.len() + b.places.len(),
                    a.floor.min(b.floor),
                    if a.cluster == b.cluster { a.cluster } else { 0 },
                ),
            };
            let node = &mut nodes[index];
            (node.places, node.floor, node.cluster) = (0..size, floor, cluster);
        }
        let mut order = vec![0; objects.count()];
        for index in (0..nodes.len()).rev() {
            let Range { start, end } = nodes[index].places;
            match nodes[index].children {
                None => order[start] = index,
                Some([a, b]) => {
                    let split = start + nodes[a].places.len();
                    (nodes[a].places, nodes[b].places) = (start..split, split..end);
                }
            }
        }
        let palette = clusters.map(|clusters| Palette::new(clusters, &order)).unwrap_or_default();
        for index in 0..nodes.len() {
            nodes[index].largest = match nodes[index].children {
                None => palette.of(nodes[index].cluster).size,
                Some([a, b]) => nodes[a].largest.max(nodes[b].largest),
            };
        }
        Self { objects, nodes, order, palette, scale, cut: None, reruns: None }
    }

    pub fn root(&self) -> usize {
        self.nodes.len() - 1
    }

    /// The objects under `node`, in leaf order.
    pub fn members(&self, node: usize) -> &[usize] {
        &self.order[self.nodes[node].places.clone()]
    }

    pub fn color(&self, node: usize) -> Color {
        self.palette.of(self.nodes[node].cluster).color
    }

    /// The lowest and the highest level.
    pub fn levels(&self) -> [f64; 2] {
        extent(self.nodes.iter().map(|node| node.level)).unwrap_or_default()
    }

    pub fn is_reversal(&self, node: usize) -> bool {
        let Node { children, level, .. } = self.nodes[node];
        children.into_iter().flatten().any(|child| self.nodes[child].level > level)
    }
}
