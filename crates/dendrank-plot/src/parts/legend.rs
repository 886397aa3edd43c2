//! Keys and colour bars, stacked beside a plot.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};
use std::sync::Arc;

use super::{Axis, Linear, Side};
use crate::color::Ramp;
use crate::font;
use crate::geometry::{Path, Point, Rect, point};
use crate::scene::{Anchor, Image, Mark, Scene, Style, Text};

const LINE: f64 = 10.0;
const KEY_WIDTH: f64 = 12.0;
/// The most entries in one column.
const COLUMN: usize = 20;
/// In ems.
const LONGEST_NAME: f64 = 16.0;
const BAR: Point = point(7.0, 90.0);

/// The shape of a marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Circle,
    Triangle,
    Square,
    Diamond,
}

impl Symbol {
    pub const ALL: [Self; 4] = [Self::Circle, Self::Triangle, Self::Square, Self::Diamond];

    /// A marker with about the area of a circle of this radius.
    pub fn mark(self, center: Point, radius: f64, style: Style) -> Mark {
        let (corners, first, reach) = match self {
            Self::Circle => return Mark::Circle(center, radius, style),
            Self::Triangle => (3, -FRAC_PI_2, 1.45),
            Self::Square => (4, FRAC_PI_4, 1.25),
            Self::Diamond => (4, 0.0, 1.25),
        };
        let angles =
            (0..corners).map(|corner| first + TAU * f64::from(corner) / f64::from(corners));
        Mark::Path(Path::polygon(angles.map(|to| center + Point::polar(reach * radius, to))), style)
    }
}

#[derive(Clone, Copy)]
pub enum Key {
    Marker(Symbol, Style),
    Line(Style),
    Text(&'static str),
}

/// The top left corner of the next block.
pub struct Legend(pub Point);

impl Legend {
    pub fn keys(&mut self, title: &str, entries: &[(Key, String)], scene: &mut Scene) {
        if entries.is_empty() {
            return;
        }
        self.title(title, scene);
        let rows = entries.len().div_ceil(entries.len().div_ceil(COLUMN));
        let mut left = self.0.x;
        for column in entries.chunks(rows) {
            let mut right = left;
            for (row, (key, name)) in column.iter().enumerate() {
                let name = font::shortened(name.clone(), LONGEST_NAME);
                right =
                    right.max(entry(point(left, self.0.y + LINE * row as f64), key, &name, scene));
            }
            left = right + 8.0;
        }
        self.0.y += LINE * (rows as f64 + 1.0);
    }

    /// Keys side by side above a plot, from `corner` on. Further lines go upwards.
    pub fn row(corner: Point, width: f64, entries: &[(Key, String)], scene: &mut Scene) {
        let mut at = corner;
        for (key, name) in entries {
            if at.x > corner.x
                && at.x + KEY_WIDTH + font::width(name, font::SMALL) > corner.x + width
            {
                at = point(corner.x, at.y - LINE);
            }
            at.x = entry(at, key, name, scene) + 8.0;
        }
    }

    /// A title and its keys in one line from `corner` on.
    pub fn line(corner: Point, title: &str, entries: &[(Key, String)]) -> Scene {
        let mut scene = Scene::default();
        scene.text(Text::new(title, corner + point(0.0, LINE / 2.0), Anchor::Start, font::SIZE));
        Self::row(point(scene.bounds().right + 6.0, corner.y), f64::MAX, entries, &mut scene);
        scene
    }

    /// A key to the sizes of markers, from their radii and meanings.
    pub fn discs(&mut self, title: &str, samples: &[(f64, String)], scene: &mut Scene) {
        self.title(title, scene);
        let largest = samples.iter().map(|&(radius, _)| radius).fold(4.0, f64::max);
        for (radius, meaning) in samples {
            let half = (radius + 1.0).max(LINE / 2.0);
            let center = self.0 + point(largest, half);
            scene.add(Mark::Circle(center, *radius, Style::RULE));
            scene.text(Text::new(
                meaning,
                center + point(largest + 4.0, 0.0),
                Anchor::Start,
                font::SMALL,
            ));
            self.0.y += 2.0 * half;
        }
        self.0.y += LINE;
    }

    pub fn bar(&mut self, title: &str, ramp: &Ramp, scene: &mut Scene) {
        self.title(title, scene);
        let bar = Rect::new(self.0 + point(0.0, 5.0), BAR.x, BAR.y);
        let (scale, height) =
            (Linear::new(ramp.range(), [bar.bottom, bar.top]), Ramp::SHADES.into());
        let value_at = Linear::new([height as f64 - 1.0, 0.0], ramp.range().map(|end| end / 2.0));
        let shades = (0..height).map(|row| ramp.shade(2.0 * value_at.place(row as f64))).collect();
        scene.add(Mark::Image(
            bar,
            Arc::new(Image { width: 1, height, shades, palette: ramp.palette() }),
        ));
        scene.path(Path::rect(bar), Style::RULE);
        // A pointed end says that values go on beyond it.
        for (end, outwards) in
            [(0, 5.0), (1, -5.0)].into_iter().filter(|&(end, _)| ramp.clipped[end])
        {
            let y = scale.places[end];
            let corners =
                [point(bar.left, y), point(bar.center().x, y + outwards), point(bar.right, y)];
            let style = Style { fill: Some(ramp.color(ramp.range()[end])), ..Style::RULE };
            scene.path(Path::polygon(corners), style);
        }
        Axis::new(Side::Right, bar.right, scale).draw("", scene);
        self.0.y = bar.bottom + 1.4 * LINE;
    }

    fn title(&mut self, title: &str, scene: &mut Scene) {
        for line in font::wrapped(title.split_whitespace(), 8.0) {
            let (line, at) = (font::shortened(line, LONGEST_NAME), self.0 + point(0.0, 4.0));
            scene.text(Text::new(&line, at, Anchor::Start, font::SIZE));
            self.0.y += LINE;
        }
    }
}

/// Draws a key and its name from `corner`, and returns where they end on the right.
fn entry(corner: Point, key: &Key, name: &str, scene: &mut Scene) -> f64 {
    let at = |x: f64| corner + point(x, LINE / 2.0);
    match *key {
        Key::Marker(symbol, style) => scene.add(symbol.mark(at(4.0), 3.0, style)),
        Key::Line(style) => scene.line(at(0.0), at(8.0), style),
        Key::Text(sample) => {
            scene.text(Text::new(sample, at(4.0), Anchor::Middle, font::SMALL - 1.0))
        }
    }
    let text = Text::new(name, at(KEY_WIDTH), Anchor::Start, font::SMALL);
    let right = text.bounds().right;
    scene.text(text);
    right
}
