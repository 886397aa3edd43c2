//! Finding room for labels among what is already drawn.

use crate::geometry::{Point, Rect};

/// What labels should keep clear of.
#[derive(Default)]
pub struct Placer {
    /// Never covered.
    pub solid: Vec<Rect>,
    /// Centres and radii, never covered either.
    pub discs: Vec<(Point, f64)>,
    /// Crossed only where nothing better is near.
    pub lines: Vec<[Point; 2]>,
}

impl Placer {
    /// Takes the cheapest free one of the `candidates`, which come with their own costs, ascending.
    ///
    /// Each line that crosses a candidate costs 1 more.
    pub fn take(&mut self, candidates: impl IntoIterator<Item = (Rect, f64)>) -> Option<Rect> {
        let mut best: Option<(Rect, f64)> = None;
        for (rect, cost) in candidates {
            if best.is_some_and(|(_, least)| least <= cost) {
                break;
            }
            let covers = |&(center, radius): &(Point, f64)| {
                (rect.nearest(center) - center).length() < radius
            };
            if self.solid.iter().any(|solid| solid.overlaps(rect)) || self.discs.iter().any(covers)
            {
                continue;
            }
            let cost =
                cost + self.lines.iter().filter(|&&line| rect.is_crossed_by(line)).count() as f64;
            best = best.filter(|&(_, least)| least <= cost).or(Some((rect, cost)));
        }
        let (rect, _) = best?;
        self.solid.push(rect);
        Some(rect)
    }
}
