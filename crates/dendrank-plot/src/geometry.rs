//! Points, boxes and paths. Lengths are in points, and y runs down the page.

use std::f64::consts::{FRAC_PI_4, TAU};
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    /// The point `radius` from the origin, `angle` radians clockwise from the right.
    pub fn polar(radius: f64, angle: f64) -> Self {
        point(radius * angle.cos(), radius * angle.sin())
    }

    pub fn rotated(self, angle: f64) -> Self {
        if angle == 0.0 {
            return self;
        }
        let (sin, cos) = angle.sin_cos();
        point(self.x * cos - self.y * sin, self.x * sin + self.y * cos)
    }

    pub fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// Positive if `other` is clockwise from this.
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn new(corner: Point, width: f64, height: f64) -> Self {
        Self { left: corner.x, top: corner.y, right: corner.x + width, bottom: corner.y + height }
    }

    pub fn centered(center: Point, width: f64, height: f64) -> Self {
        Self::new(center - point(width, height) * 0.5, width, height)
    }

    /// The least box that holds the points; an empty one at the origin if there are none.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().map(|at| Self::new(at, 0.0, 0.0)).reduce(Self::union).unwrap_or_default()
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn grown(self, by: f64) -> Self {
        Self::centered(self.center(), self.width() + 2.0 * by, self.height() + 2.0 * by)
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn center(self) -> Point {
        point(self.left + self.right, self.top + self.bottom) * 0.5
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Point; 4] {
        let Self { left, top, right, bottom } = self;
        [point(left, top), point(right, top), point(right, bottom), point(left, bottom)]
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn nearest(self, to: Point) -> Point {
        point(to.x.max(self.left).min(self.right), to.y.max(self.top).min(self.bottom))
    }

    pub fn is_crossed_by(self, [from, to]: [Point; 2]) -> bool {
        let sides = || self.corners().into_iter().map(|corner| (to - from).cross(corner - from));
        self.overlaps(Self::around([from, to]))
            && sides().any(|side| side > 0.0)
            && sides().any(|side| side < 0.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Segment {
    Move(Point),
    Line(Point),
    /// Two control points and the end.
    Curve(Point, Point, Point),
    Close,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(pub Vec<Segment>);

impl Path {
    pub fn through(points: impl IntoIterator<Item = Point>) -> Self {
        let segment = |(index, at)| if index == 0 { Segment::Move(at) } else { Segment::Line(at) };
        Self(points.into_iter().enumerate().map(segment).collect())
    }

    pub fn polygon(points: impl IntoIterator<Item = Point>) -> Self {
        Self::through(points).closed()
    }

    pub fn rect(rect: Rect) -> Self {
        Self::polygon(rect.corners())
    }

    pub fn circle(center: Point, radius: f64) -> Self {
        Self::through([center + point(radius, 0.0)]).arc(center, radius, 0.0, TAU).closed()
    }

    pub fn then(mut self, segment: Segment) -> Self {
        self.0.push(segment);
        self
    }

    pub fn closed(self) -> Self {
        self.then(Segment::Close)
    }

    /// Continues round `center` from the angle `from`, where the path must be, to the angle `to`.
    pub fn arc(mut self, center: Point, radius: f64, from: f64, to: f64) -> Self {
        let pieces = ((to - from).abs() / FRAC_PI_4).ceil().max(1.0);
        let step = (to - from) / pieces;
        let handle = 4.0 / 3.0 * (step / 4.0).tan() * radius;
        for piece in 0..pieces as usize {
            let (start, end) = (from + step * piece as f64, from + step * (piece + 1) as f64);
            self.0.push(Segment::Curve(
                center + point(radius, handle).rotated(start),
                center + point(radius, -handle).rotated(end),
                center + Point::polar(radius, end),
            ));
        }
        self
    }

    /// Its ends and control points, whose box holds it.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let points = |segment: &Segment| match *segment {
            Segment::Move(at) | Segment::Line(at) => [Some(at), None, None],
            Segment::Curve(first, second, end) => [first, second, end].map(Some),
            Segment::Close => [None; 3],
        };
        self.0.iter().flat_map(points).flatten()
    }
}

/// The corners of the convex hull, by Andrew's monotone chain.
pub fn hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    let chain = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for &next in points {
            while chain.last_chunk().is_some_and(|&[a, b]| (b - a).cross(next - a) <= 0.0) {
                chain.pop();
            }
            chain.push(next);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}

/// The least and the greatest of the values that are not NaN, if there are any.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let known = values.into_iter().filter(|value| !value.is_nan()).map(|value| [value; 2]);
    known.reduce(|[least, most], [value, _]| [least.min(value), most.max(value)])
}
