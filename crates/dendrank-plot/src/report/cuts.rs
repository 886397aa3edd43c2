//! Every cut of a dendrogram, in a form that the page can look up.
//!
//! In leaf order a cluster is a run, and undoing a merge starts a new run at one place.
//! So a cut is the first few of a list of such places.

use dendrank::{Context, Cut, Dendrogram, Result};
use serde_json::{Value, json};

use crate::tree::Shape;

/// The most clusters for which the page says whether a tie decided them. Each costs a cut.
const MOST_CHECKED: usize = 100;

pub fn all(dendrogram: &Dendrogram, context: &Context) -> Result<Value> {
    let (shape, scale) = (Shape::of_dendrogram(dendrogram, None), dendrogram.scale());
    let (n, raised) = (shape.order.len(), dendrogram.raised_heights());
    let split = |&merge: &usize| {
        shape.nodes[n + merge].children.map(|[_, second]| shape.nodes[second].places.start)
    };
    let by_count: Vec<usize> = (0..n - 1).rev().collect();
    let mut by_height = by_count.clone();
    by_height.sort_by(|&a, &b| raised[b].total_cmp(&raised[a]));

    let mut tied = Vec::new();
    for k in 2..n.min(MOST_CHECKED + 1) {
        context.check()?;
        tied.extend(dendrogram.cut(Cut::Count(k))?.tied.then_some(k));
    }
    let numbers = dendrogram.cut(Cut::Count(n))?.membership;
    Ok(json!({
        "byCount": by_count.iter().map(split).collect::<Vec<_>>(),
        // For 1, 2, … clusters, the value on the axis at which a line gives them.
        "lines": shape.cut_levels().iter().map(|level| level.map(|level| scale.value(level))).collect::<Vec<_>>(),
        "byHeight": by_height.iter().map(split).collect::<Vec<_>>(),
        "heights": by_height.iter().map(|&merge| raised[merge]).collect::<Vec<_>>(),
        // A value on the axis has the height `zero + sign × value`.
        "zero": scale.height(0.0),
        "sign": if scale == dendrank::Scale::Dissimilarity { 1 } else { -1 },
        // The values at the tips and at the root.
        "axis": shape.levels().map(|level| scale.value(level)),
        // Clusters are numbered in the order of their objects' ranks, which an optimal leaf order does not change.
        "ranks": shape.order.iter().map(|&object| numbers[object]).collect::<Vec<_>>(),
        "tied": tied,
    }))
}
