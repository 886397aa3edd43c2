//! A line with ticks and a title.

use std::f64::consts::FRAC_PI_2;

use super::{Linear, Tick};
use crate::font;
use crate::geometry::{Point, point};
use crate::scene::{Anchor, Scene, Style, Text};

const TICK: f64 = 3.0;

/// The side of a plot that an axis is on. Its ticks and text point away from the plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

pub struct Axis {
    pub side: Side,
    /// The y of a horizontal axis, or the x of a vertical one.
    pub offset: f64,
    pub ends: [f64; 2],
    pub ticks: Vec<Tick>,
}

impl Axis {
    pub fn new(side: Side, offset: f64, scale: Linear) -> Self {
        let ticks = scale.ticks(matches!(side, Side::Top | Side::Bottom), 0.0);
        Self { side, offset, ends: scale.places, ticks }
    }

    /// An axis under a plot, of whole numbers.
    pub fn counting(offset: f64, scale: Linear) -> Self {
        Self { side: Side::Bottom, offset, ends: scale.places, ticks: scale.whole_ticks() }
    }

    fn at(&self, along: f64, away: f64) -> Point {
        match self.side {
            Side::Left => point(self.offset - away, along),
            Side::Right => point(self.offset + away, along),
            Side::Top => point(along, self.offset - away),
            Side::Bottom => point(along, self.offset + away),
        }
    }

    /// Draws a faint line from each tick of an axis on the left, as far as `right`.
    pub fn draw_guides(&self, right: f64, scene: &mut Scene) {
        for tick in &self.ticks {
            scene.line(self.at(tick.place, 0.0), point(right, tick.place), Style::GUIDE);
        }
    }

    pub fn draw(&self, title: &str, scene: &mut Scene) {
        scene.line(self.at(self.ends[0], 0.0), self.at(self.ends[1], 0.0), Style::RULE);
        for tick in &self.ticks {
            scene.line(self.at(tick.place, 0.0), self.at(tick.place, TICK), Style::RULE);
        }
        let widest = self.ticks.iter().map(Tick::width).fold(0.0, f64::max);
        let (anchor, gap, extent, angle) = match self.side {
            Side::Left => (Anchor::End, 2.0, widest, -FRAC_PI_2),
            Side::Right => (Anchor::Start, 2.0, widest, -FRAC_PI_2),
            Side::Top | Side::Bottom => (Anchor::Middle, 5.5, font::SMALL / 2.0, 0.0),
        };
        for tick in &self.ticks {
            let (at, (base, exponent)) = (self.at(tick.place, TICK + gap), tick.parts());
            if exponent.is_empty() {
                scene.text(Text::new(&base, at, anchor, font::SMALL));
                continue;
            }
            let joint =
                at + point(font::width(&base, font::SMALL) - anchor.share() * tick.width(), 0.0);
            scene.text(Text::new(&base, joint, Anchor::End, font::SMALL));
            scene.text(Text::new(exponent, joint + point(0.0, -2.2), Anchor::Start, font::LEAST));
        }
        let longest = ((self.ends[1] - self.ends[0]).abs() / font::SIZE + 4.0).max(12.0);
        let mut lines = font::wrapped(title.split_whitespace(), longest);
        if matches!(self.side, Side::Left | Side::Top) {
            lines.reverse();
        }
        for (index, line) in lines.iter().enumerate() {
            let away = TICK + gap + extent + font::SIZE * (1.0 + font::LEADING * index as f64);
            let at = self.at(self.ends[0].midpoint(self.ends[1]), away);
            scene.text(Text::new(line, at, Anchor::Middle, font::SIZE).turned(angle));
        }
    }
}
