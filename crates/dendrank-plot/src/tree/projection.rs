//! From a tree's own coordinates to the page.
//!
//! `along` runs through the leaves, and `depth` from the tips towards the root. Names have negative depths.

use std::f64::consts::{FRAC_PI_2, PI};

use crate::geometry::{Path, Point, Rect, Segment, point};
use crate::scene::{Anchor, Mark, Text};

/// The width that the report's clusters take beside the names.
const CLUSTER_REGION: f64 = 24.0;

#[derive(Clone, Copy, Debug)]
pub enum Projection {
    /// The root on the left, and the first tip at this point.
    Horizontal(Point),
    /// The root at the top, and the first tip at this point.
    Vertical(Point),
    /// The root in the middle, at the origin. The tips run clockwise from `gap` after the top.
    Circular { radius: f64, gap: f64 },
}

impl Projection {
    pub fn at(self, along: f64, depth: f64) -> Point {
        match self {
            Self::Horizontal(origin) => origin + point(-depth, along),
            Self::Vertical(origin) => origin + point(along, -depth),
            Self::Circular { radius, .. } => Point::polar(radius - depth, self.angle(along)),
        }
    }

    /// The direction from the root to the tip.
    fn angle(self, along: f64) -> f64 {
        match self {
            Self::Horizontal(_) => 0.0,
            Self::Vertical(_) => FRAC_PI_2,
            Self::Circular { radius, gap } => (gap + along) / radius - FRAC_PI_2,
        }
    }

    /// Continues `path`, which is at the first of `span`, to the second at the same depth.
    pub fn across(self, path: Path, span: [f64; 2], depth: f64) -> Path {
        match self {
            Self::Circular { radius, .. } => {
                path.arc(Point::default(), radius - depth, self.angle(span[0]), self.angle(span[1]))
            }
            _ => path.then(Segment::Line(self.at(span[1], depth))),
        }
    }

    pub fn line_across(self, span: [f64; 2], depth: f64) -> Path {
        self.across(Path::through([self.at(span[0], depth)]), span, depth)
    }

    /// The area over `span` between two depths.
    pub fn band(self, [from, to]: [f64; 2], [near, far]: [f64; 2]) -> Path {
        let edge = self.line_across([from, to], near).then(Segment::Line(self.at(to, far)));
        self.across(edge, [to, from], far).closed()
    }

    /// The box of a band, which is the band itself unless the tree is circular.
    pub fn area(self, span: [f64; 2], depths: [f64; 2]) -> Rect {
        Rect::around(self.band(span, depths).points())
    }

    /// Where the report draws its clusters, from `depth` outwards.
    pub fn cluster_region(self, span: [f64; 2], depth: f64) -> Mark {
        Mark::Region("clusters", self.area(span, [depth, depth - CLUSTER_REGION]))
    }

    /// Text that runs away from the root, and is never upside down.
    pub fn name(self, content: &str, along: f64, depth: f64, size: f64) -> Text {
        let (at, angle) = (self.at(along, depth), self.angle(along));
        match angle < FRAC_PI_2 {
            true => Text::new(content, at, Anchor::Start, size).turned(angle),
            false => Text::new(content, at, Anchor::End, size).turned(angle - PI),
        }
    }

    /// Upright text that starts at `depth`, on the side away from the root.
    pub fn upright(self, content: &str, along: f64, depth: f64, size: f64) -> Text {
        let text = Text::new(content, Point::default(), Anchor::Middle, size);
        let (sin, cos) = self.angle(along).sin_cos();
        let reach = (text.bounds().width() * cos.abs() + 0.8 * size * sin.abs()) / 2.0;
        Text { at: self.at(along, depth - reach), ..text }
    }
}
