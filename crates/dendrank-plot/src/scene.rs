//! What every figure is made of, and all that a renderer knows.

use std::ops::Range;
use std::sync::Arc;

use crate::color::{self, Color};
use crate::font;
use crate::geometry::{Path, Point, Rect, point};

/// The lengths of a dash and of the gap after it.
pub const DASHES: [f64; 2] = [3.0, 2.0];

/// How a shape is painted. Solid lines have square ends and round corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub fill: Option<Color>,
    /// Of the fill alone.
    pub opacity: f64,
    pub stroke: Option<Color>,
    pub width: f64,
    pub dashed: bool,
}

impl Style {
    /// Axes and frames.
    pub const RULE: Self = Self::line(color::INK, 0.5);
    pub const CUT: Self = Self::line(color::INK, 0.6).dashed();
    pub const GUIDE: Self = Self::line(color::GUIDE, 0.4);

    pub const fn line(color: Color, width: f64) -> Self {
        Self { fill: None, opacity: 1.0, stroke: Some(color), width, dashed: false }
    }

    pub const fn fill(color: Color) -> Self {
        Self { fill: Some(color), opacity: 1.0, stroke: None, width: 0.0, dashed: false }
    }

    pub const fn outlined(self, color: Color, width: f64) -> Self {
        Self { stroke: Some(color), width, ..self }
    }

    pub const fn faded(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }

    pub const fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }
}

/// Which part of a text lies at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl Anchor {
    /// The share of the text that comes before its position.
    pub fn share(self) -> f64 {
        match self {
            Self::Start => 0.0,
            Self::Middle => 0.5,
            Self::End => 1.0,
        }
    }
}

/// One line of black text.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub content: String,
    /// A point halfway up its capitals.
    pub at: Point,
    pub anchor: Anchor,
    pub size: f64,
    /// Radians clockwise.
    pub angle: f64,
    pub italic: bool,
}

impl Text {
    pub fn new(content: &str, at: Point, anchor: Anchor, size: f64) -> Self {
        Self { content: font::printable(content), at, anchor, size, angle: 0.0, italic: false }
    }

    pub fn turned(self, angle: f64) -> Self {
        Self { angle, ..self }
    }

    /// A number among names stays upright.
    pub fn italic(self, italic: bool) -> Self {
        Self { italic: italic && self.content.contains(char::is_alphabetic), ..self }
    }

    /// The size at which its glyphs are drawn.
    pub fn glyph_size(&self) -> f64 {
        self.size * font::magnification(&self.content)
    }

    /// Its anchor on the baseline.
    pub fn origin(&self) -> Point {
        self.at + point(0.0, 0.34 * self.size).rotated(self.angle)
    }

    pub fn corners(&self) -> [Point; 4] {
        let width = font::width(&self.content, self.size);
        let upright = point(-self.anchor.share() * width, -0.45 * self.size);
        Rect::new(upright, width, self.size).corners().map(|to| self.at + to.rotated(self.angle))
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.corners())
    }
}

/// Pixels, row by row, as indices into a palette.
#[derive(Debug, PartialEq)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    pub shades: Vec<u8>,
    pub palette: Vec<Color>,
}

impl Image {
    pub fn colors(&self) -> impl Iterator<Item = Color> {
        self.shades.iter().map(|&shade| self.palette[usize::from(shade)])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Path(Path, Style),
    /// A centre and a radius. It is a mark of its own because SVG says it in far fewer bytes.
    Circle(Point, f64, Style),
    Text(Text),
    Image(Rect, Arc<Image>),
    /// An area that shows nothing, named so that the report can find it.
    Region(&'static str, Rect),
}

impl Mark {
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Path(path, style) => Rect::around(path.points()).grown(style.width / 2.0),
            Self::Circle(center, radius, _) => Rect::new(*center, 0.0, 0.0).grown(*radius),
            Self::Text(text) => text.bounds(),
            Self::Image(rect, _) | Self::Region(_, rect) => *rect,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub mark: Mark,
    /// The objects that it stands for, by place in leaf order, if the report is to colour it.
    pub places: Vec<Range<usize>>,
}

/// Marks from back to front. They may lie anywhere: the page is fitted round them, so none is clipped.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub items: Vec<Item>,
    /// What the reader should know was left out or changed.
    pub notes: Vec<String>,
}

impl Scene {
    pub fn add(&mut self, mark: Mark) {
        self.link(mark, []);
    }

    pub fn link(&mut self, mark: Mark, places: impl IntoIterator<Item = Range<usize>>) {
        self.items.push(Item { mark, places: places.into_iter().collect() });
    }

    pub fn path(&mut self, path: Path, style: Style) {
        self.add(Mark::Path(path, style));
    }

    pub fn line(&mut self, from: Point, to: Point, style: Style) {
        self.path(Path::through([from, to]), style);
    }

    pub fn text(&mut self, text: Text) {
        self.add(Mark::Text(text));
    }

    /// Adds text that lines may pass behind.
    pub fn backed_text(&mut self, text: Text) {
        self.path(Path::polygon(text.corners()), Style::fill(color::PAPER).faded(0.85));
        self.text(text);
    }

    pub fn bounds(&self) -> Rect {
        self.items.iter().map(|item| item.mark.bounds()).reduce(Rect::union).unwrap_or_default()
    }

    /// Removes the texts, so that they can be put on top.
    pub fn take_texts(&mut self) -> Vec<Text> {
        let texts = self.texts().cloned().collect();
        self.items.retain(|item| !matches!(item.mark, Mark::Text(_)));
        texts
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.items.iter().filter_map(|item| match &item.mark {
            Mark::Text(text) => Some(text),
            _ => None,
        })
    }
}

/// Scenes in their places on white paper.
#[derive(Debug)]
pub struct Page {
    /// Its width and height, in the scenes' units.
    pub size: Point,
    /// The points in one of those units.
    pub scale: f64,
    /// Each scene, with where its origin lies.
    pub scenes: Vec<(Point, Scene)>,
}

impl Page {
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.scenes.iter().flat_map(|(_, scene)| scene.texts())
    }
}
