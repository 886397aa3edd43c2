//! The lines and wedges of a tree, and the strips that run along its tips.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Outline, Projection, Row, Shape};
use crate::font;
use crate::geometry::{Path, Rect, Segment};
use crate::parts::{Coloring, Linear, Paint, Placer};
use crate::scene::{Mark, Scene, Style, Text};

/// The width of the strip that shows the clusters.
const CLUSTER_STRIP: f64 = 4.0;
/// The least length in it of a cluster that has no row of its own.
const LEAST_BURIED: f64 = 1.5;

pub struct Branches<'a> {
    pub shape: &'a Shape<'a>,
    pub outline: Outline,
    pub projection: Projection,
    /// From levels to depths.
    pub depths: Linear,
    /// For each node that is drawn, the ends of its crossbar. Its stem leaves from the middle.
    pub(super) bars: FxHashMap<usize, [f64; 2]>,
}

impl<'a> Branches<'a> {
    pub fn new(shape: &'a Shape<'a>, outline: Outline, projection: Projection, depth: f64) -> Self {
        let mut bars: FxHashMap<_, _> =
            outline.rows.iter().map(|row| (row.node, [row.middle(); 2])).collect();
        for &fork in &outline.forks {
            // A child at its parent's level is part of one multifurcation, under one bar.
            let ends = shape.nodes[fork].children.unwrap_or_default().map(|child| {
                let [from, to] = bars[&child];
                let is_level = shape.nodes[child].level == shape.nodes[fork].level;
                if is_level { [from, to] } else { [from.midpoint(to); 2] }
            });
            bars.insert(fork, [ends[0][0], ends[1][1]]);
        }
        Self { shape, outline, projection, depths: Linear::new(shape.levels(), [0.0, depth]), bars }
    }

    pub(super) fn along(&self, node: usize) -> f64 {
        self.bars[&node][0].midpoint(self.bars[&node][1])
    }

    pub fn depth(&self, node: usize) -> f64 {
        self.depths.place(self.shape.nodes[node].level)
    }

    /// Each node that is drawn, with its parent. The root is its own.
    pub(super) fn stems(&self) -> impl Iterator<Item = (usize, usize)> {
        let children = |&fork: &usize| {
            self.shape.nodes[fork].children.unwrap_or_default().map(|to| (to, fork))
        };
        self.outline.forks.iter().flat_map(children).chain([(self.shape.root(), self.shape.root())])
    }

    /// Draws the tree in the colours of its clusters.
    pub fn draw(&self, scene: &mut Scene) {
        let (nodes, projection) = (&self.shape.nodes, self.projection);
        let width = (self.outline.pitch() / 5.0).clamp(0.4, 0.9);
        let mut stems: Vec<_> = self.stems().collect();
        stems.sort_unstable_by_key(|&(node, _)| (nodes[node].cluster, node));
        for (node, parent) in stems {
            let (along, depth) = (self.along(node), self.depth(node));
            let mut path = match self.bars[&node] {
                [from, to] if from < to => projection.line_across([from, to], depth),
                _ => Path::default(),
            };
            if self.depth(parent) != depth {
                path.0.push(Segment::Move(projection.at(along, depth)));
                path.0.push(Segment::Line(projection.at(along, self.depth(parent))));
            }
            if !path.0.is_empty() {
                let style = Style::line(self.shape.color(node), width);
                scene.link(Mark::Path(path, style), [nodes[node].places.clone()]);
            }
        }
        for row in self.outline.rows.iter().filter(|row| nodes[row.node].children.is_some()) {
            let (node, half) = (&nodes[row.node], row.fill * (row.span[1] - row.span[0]) / 2.0);
            let base = projection.line_across(
                [row.middle() - half, row.middle() + half],
                self.depths.place(node.floor),
            );
            let wedge = base
                .then(Segment::Line(projection.at(row.middle(), self.depth(row.node))))
                .closed();
            let color = self.shape.color(row.node);
            let style = Style::fill(color)
                .faded(if half > 1.0 { 0.35 } else { 1.0 })
                .outlined(color, width.min(0.6));
            scene.link(Mark::Path(wedge, style), [node.places.clone()]);
        }
    }

    /// Draws the line of the cut, if there is one and it crosses the tree.
    pub fn draw_cut(&self, scene: &mut Scene) {
        if let Some(depth) = self.cut_depth() {
            scene
                .path(self.projection.line_across([0.0, self.outline.length()], depth), Style::CUT);
        }
    }

    pub fn cut_depth(&self) -> Option<f64> {
        let [low, high] = self.depths.range();
        self.shape
            .cut
            .filter(|level| (low..=high).contains(level))
            .map(|level| self.depths.place(level))
    }

    /// Whether there are more clusters than rows, so that only those of several objects are shown.
    fn is_selective(&self) -> bool {
        self.shape.palette.0.len() > self.outline.rows.len()
    }

    /// The clusters that have rows of their own, each with its stretch of the tips.
    fn runs(&self) -> Vec<(usize, [f64; 2])> {
        let cluster = |row: &Row| self.shape.nodes[row.node].cluster;
        let least = if self.is_selective() { 2 } else { 1 };
        let run = |rows: &[Row]| {
            let (from, to) = (rows[0].span[0], rows[rows.len() - 1].span[1]);
            let inset = ((to - from) / 10.0).min(0.75);
            (cluster(&rows[0]), [from + inset, to - inset])
        };
        let runs = self.outline.rows.chunk_by(|a, b| cluster(a) == cluster(b)).map(run);
        runs.filter(|&(cluster, _)| self.shape.palette.of(cluster).size >= least).collect()
    }

    /// Tints the names of the clusters, as far as `depth`, where lone objects would drown them.
    pub fn highlight_clusters(&self, depth: f64, scene: &mut Scene) {
        let mut behind = Scene::default();
        for (cluster, span) in self.runs().into_iter().filter(|_| self.is_selective()) {
            let tint = Style::fill(self.shape.palette.of(cluster).color).faded(0.25);
            behind.path(self.projection.band(span, [0.0, depth]), tint);
        }
        scene.items.splice(..0, behind.items);
    }

    /// Draws the clusters' colours from `depth` outwards, with the numbers that have room beyond them.
    pub fn draw_clusters(&self, depth: f64, scene: &mut Scene) {
        let mut runs = self.runs();
        runs.extend(self.outline.rows.iter().flat_map(|row| self.buried(row)));
        for &(cluster, span) in &runs {
            let band = self.projection.band(span, [depth, depth - CLUSTER_STRIP]);
            scene.path(band, Style::fill(self.shape.palette.of(cluster).color));
        }
        runs.sort_by_key(|&(cluster, _)| Reverse(self.shape.palette.of(cluster).size));
        let mut placer = Placer::default();
        for (cluster, [from, to]) in runs {
            let (number, beyond) = (cluster.to_string(), depth - CLUSTER_STRIP - 2.5);
            let text = |aside: f64| {
                self.projection.upright(&number, from.midpoint(to) + aside, beyond, font::SIZE)
            };
            let room = |aside: f64| {
                Rect::centered(text(aside).at, text(aside).bounds().width() + 1.5, 0.9 * font::SIZE)
            };
            if let Some(room) =
                placer.take([0.0, -1.5, 1.5, -3.0, 3.0].map(|aside| (room(aside), aside.abs())))
            {
                scene.text(Text { at: room.center(), ..text(0.0) });
            }
        }
    }

    /// The leading clusters that share a wedge with others, each with its stretch of the wedge's row.
    fn buried(&self, row: &Row) -> Vec<(usize, [f64; 2])> {
        let (shape, cluster) = (self.shape, |object: usize| self.shape.nodes[object].cluster);
        let members = if cluster(row.node) == 0 { shape.members(row.node) } else { &[] };
        let places = Linear::new([0.0, members.len() as f64], row.span);
        let (mut found, mut start) = (Vec::new(), 0.0);
        for run in members.chunk_by(|&a, &b| cluster(a) == cluster(b)) {
            let Paint { size, repeat, .. } = shape.palette.of(cluster(run[0]));
            let [from, to] = [start, start + run.len() as f64].map(|place| places.place(place));
            if size > 1 && repeat == 0 {
                let half = (to - from).max(LEAST_BURIED) / 2.0;
                found.push((cluster(run[0]), [-half, half].map(|side| from.midpoint(to) + side)));
            }
            start += run.len() as f64;
        }
        found
    }

    /// Draws each row's colours between two depths. A wedge's are stacked by their shares.
    pub fn draw_strip(&self, coloring: &Coloring, [near, far]: [f64; 2], scene: &mut Scene) {
        let mixture = |row: &Row| (row.span, coloring.mixture(self.shape.members(row.node)));
        let rows: Vec<_> = self.outline.rows.iter().map(mixture).collect();
        for run in rows.chunk_by(|a, b| a.1 == b.1) {
            let (span, mut from) = ([run[0].0[0], run[run.len() - 1].0[1]], near);
            for &(color, _, share) in &run[0].1 {
                let to = from + share * (far - near);
                scene.path(self.projection.band(span, [from, to]), Style::fill(color));
                from = to;
            }
        }
    }
}
