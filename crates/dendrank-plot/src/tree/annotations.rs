//! What is marked on a tree's nodes: reversals and support.

use std::f64::consts::FRAC_PI_2;

use dendrank::{Perturbation, Reruns, counted};

use super::Branches;
use crate::color;
use crate::geometry::{Point, Rect};
use crate::parts::{Key, Placer, Symbol};
use crate::scene::{Anchor, Mark, Scene, Style, Text};

const REVERSAL: Style = Style::fill(color::PAPER).outlined(color::INK, 0.6);
const SUPPORT_SIZE: f64 = 6.0;
/// The least width of a row at which nodes are marked.
const MARKED_PITCH: f64 = 4.0;
/// The most support values, since each is compared with every line.
const MOST_SUPPORTS: usize = 2000;

impl Branches<'_> {
    /// Marks reversals and writes support values, where there is room. Returns their keys.
    pub fn annotate(&self, scene: &mut Scene) -> Vec<(Key, String)> {
        let (mut placer, mut keys) = (Placer::default(), Vec::new());
        let (forks, is_roomy) = (&self.outline.forks, self.outline.pitch() >= MARKED_PITCH);
        for &fork in forks.iter().filter(|&&fork| is_roomy && self.shape.is_reversal(fork)) {
            let mark =
                Mark::Circle(self.projection.at(self.along(fork), self.depth(fork)), 1.7, REVERSAL);
            placer.solid.push(mark.bounds());
            scene.add(mark);
        }
        if !placer.solid.is_empty() {
            keys.push((Key::Marker(Symbol::Circle, REVERSAL), "Reversal".into()));
        }

        // The root has no support, since it holds every object. The nodes nearest it choose their spots first.
        let supported = |&fork: &usize| Some((fork, self.shape.nodes[fork].support?));
        let supports: Vec<_> = forks.iter().rev().skip(1).filter_map(supported).collect();
        let mut written = 0;
        if is_roomy && (1..=MOST_SUPPORTS).contains(&supports.len()) {
            placer.lines = self.lines();
            for text in
                supports.iter().filter_map(|&(fork, share)| self.support(fork, share, &mut placer))
            {
                scene.backed_text(text);
                written += 1;
            }
            keys.push((Key::Text("95"), support_title(self.shape.reruns)));
        }
        if written < supports.len() {
            scene.notes.push(format!(
                "Support values with no room ({}) are left out.",
                supports.len() - written
            ));
        }
        keys
    }

    /// The stems, the bars and the cut, with arcs taken as chords.
    fn lines(&self) -> Vec<[Point; 2]> {
        let (at, mut lines) = (|along, depth| self.projection.at(along, depth), Vec::new());
        for (node, parent) in self.stems() {
            let ([from, to], along, depth) = (self.bars[&node], self.along(node), self.depth(node));
            let end =
                if from < to { depth } else { self.depths.place(self.shape.nodes[node].floor) };
            lines.push([at(along, end), at(along, self.depth(parent))]);
            lines.extend([from, to].map(|end| [at(end, depth), at(along, depth)]));
        }
        if let Some(depth) = self.cut_depth() {
            lines
                .extend(self.outline.rows.iter().map(|row| row.span.map(|along| at(along, depth))));
        }
        lines
    }

    /// A node's support in the clearest free spot: beside its stem, between its children, or on its stem.
    fn support(&self, fork: usize, share: f64, placer: &mut Placer) -> Option<Text> {
        let (along, depth) = (self.along(fork), self.depth(fork));
        let text = Text::new(
            &format!("{:.0}", 100.0 * share),
            self.projection.at(along, depth),
            Anchor::Middle,
            SUPPORT_SIZE,
        );
        let (width, height) = (text.bounds().width(), 0.85 * SUPPORT_SIZE);
        let inwards = self.projection.at(along, depth + 1.0) - text.at;
        let [back, aside] = [inwards, inwards.rotated(FRAC_PI_2)]
            .map(|to| to * ((width * to.x.abs() + height * to.y.abs()) / 2.0 + 1.0));
        // The spot between the children must not reach the names.
        let between = (depth > 2.0 * back.length()).then_some(back * -1.0);
        let spots =
            [Some(back + aside), Some(back - aside), between, Some(back)].into_iter().flatten();
        let candidate =
            |(spot, rank)| (Rect::centered(text.at + spot, width, height), 0.1 * f64::from(rank));
        let at = placer.take(spots.zip(0..).map(candidate))?.center();
        Some(Text { at, ..text })
    }
}

fn support_title(reruns: Option<Reruns>) -> String {
    let Some(Reruns { kind, runs, .. }) = reruns else { return "Support (%)".into() };
    let runs = counted(runs, "run");
    match kind {
        Perturbation::Bootstrap => format!("Bootstrap support (% of {runs})"),
        Perturbation::Ties => format!("Tie check (% of {runs} with ties broken in other ways)"),
    }
}
