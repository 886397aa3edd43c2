//! How a tree of any size gets onto the page: its layout, its rows and the size of its names.

use std::f64::consts::TAU;

use dendrank::{Error, Result};

use crate::font;
use crate::geometry::{Point, point};
use crate::options::{Layout, MOST_LEAVES, Names, Options};
use crate::panels::Room;
use crate::tree::{Outline, Projection, Shape};

/// What is left of a journal's page for a tree's tips, across and down.
pub const PAGE: Point = point(470.0, 620.0);
/// From the tips to the root, across and down.
const DEPTHS: Point = point(190.0, 150.0);
/// The width of a row: with room to spare, at which names stay easy to read, and at which they just pass.
const AMPLE_PITCH: f64 = 11.5;
const EASY_PITCH: f64 = 7.6;
const LEAST_PITCH: f64 = font::LEAST * font::LEADING + 0.2;
/// That of a tree which is abridged, or longer than a page anyway.
const PLAIN_PITCH: f64 = 10.0;
/// About the height of the panel beside a tree, which the tree should not tower over.
const SNUG: f64 = 320.0;
/// A few leaves are spread out towards this length.
const SHORTEST: f64 = 110.0;
/// The radius of the tips: the least, and the most that leaves room for names on a page.
const RADII: [f64; 2] = [105.0, 176.0];
/// The widest ring of names that leaves a circle most of a page, and the least size that they take to fit it.
const RING: f64 = 82.0;
const LEAST_IN_RING: f64 = 6.0;
const RADIUS_PER_RING: f64 = 1.8;
/// The stretch of a circle that is left to the axis, before the top and after it.
const GAPS: [f64; 2] = [34.0, 4.0];
/// The share of the radius that is left empty, so that the first forks can be told apart.
const HOLE: f64 = 0.12;

pub struct Plan {
    pub layout: Layout,
    pub projection: Projection,
    pub outline: Outline,
    /// From the tips to the root.
    pub depth: f64,
    /// None if there are no names.
    pub name_size: Option<f64>,
}

/// The length along the tips of a circular tree.
fn arc(radius: f64) -> f64 {
    TAU * radius - GAPS[0] - GAPS[1]
}

/// In ems, among as many leaves as could be named.
fn longest_name(shape: &Shape<'_>) -> f64 {
    let width = |&object: &usize| font::width(&shape.objects.label(object), 1.0);
    shape.order.iter().take(MOST_LEAVES).map(width).fold(0.0, f64::max)
}

/// The line along the tips, and how many rows go on it.
struct Line {
    /// Its length if the page's size dictates one, and otherwise the most that fits a journal's page.
    room: f64,
    is_fixed: bool,
    least_pitch: f64,
    ample_pitch: f64,
    /// The length past which rows close up, as far as they stay easy to read.
    snug: f64,
    /// The share of the room that a tree takes if it cannot name its leaves anyway.
    share: f64,
}

impl Line {
    fn new(layout: Layout, options: &Options, room: Room) -> Self {
        let diameter = room.width.into_iter().chain(room.height).reduce(f64::min);
        let has_company = layout == Layout::Horizontal && options.figures.len() > 1;
        let (given, page, ample_pitch) = match layout {
            Layout::Horizontal if has_company => (room.height, PAGE.y, PLAIN_PITCH),
            Layout::Horizontal => (room.height, PAGE.y, AMPLE_PITCH),
            // Short names can stand upright, if they have the room.
            Layout::Vertical => (room.width, PAGE.x, 1.2 * AMPLE_PITCH),
            Layout::Circular => {
                (diameter.map(|across| arc(across / 2.0)), arc(RADII[1]), AMPLE_PITCH)
            }
        };
        // With no choice of layout or size left, small names are better than missing ones.
        let least_pitch =
            if given.is_some() || options.layout.is_some() { LEAST_PITCH } else { EASY_PITCH };
        let share = match given {
            Some(_) => 1.0,
            None if has_company => 0.45,
            // The rest is for a caption.
            None => 0.8,
        };
        Self {
            room: given.unwrap_or(page),
            is_fixed: given.is_some(),
            least_pitch,
            ample_pitch,
            snug: if has_company { SNUG } else { f64::INFINITY },
            share,
        }
    }

    fn holds(&self, rows: usize) -> bool {
        rows as f64 * self.least_pitch <= self.room
    }

    /// All `n` leaves if they can be named. An abridged tree grows past its share to part its `clusters`.
    fn rows(&self, n: usize, clusters: usize) -> usize {
        let usual = (self.share * self.room / PLAIN_PITCH) as usize;
        let most = (self.room / EASY_PITCH) as usize;
        if self.holds(n) { n } else { clusters.clamp(usual, most) }
    }

    /// For `n` leaves in that many named `rows`, or drawn whole without names.
    fn length(&self, n: usize, rows: Option<usize>) -> f64 {
        let ample = (n as f64 * self.ample_pitch).min(self.snug.max(n as f64 * EASY_PITCH));
        match rows {
            _ if self.is_fixed => self.room,
            None => ample.min(self.share.min(0.7) * self.room),
            Some(rows) if !self.holds(rows) => rows as f64 * PLAIN_PITCH,
            Some(rows) if rows < n => self.room.min(rows as f64 * PLAIN_PITCH),
            Some(_) => ample.min(self.room).max(SHORTEST.min(2.0 * ample)),
        }
    }
}

impl Plan {
    pub fn new(shape: &Shape<'_>, options: &Options, room: Room) -> Result<Self> {
        let (n, is_named) = (shape.order.len(), options.names != Names::None);
        let asked =
            options.leaves.or((options.names == Names::All).then_some(n)).map(|most| most.min(n));
        let layout = options.layout.unwrap_or_else(|| {
            // A circle names nearly twice as many leaves as a column does.
            let holds = |layout| Line::new(layout, options, Room::default()).holds(n);
            let is_free =
                is_named && asked.is_none() && options.size.is_none() && options.figures.len() < 2;
            let needs_circle = is_free && !holds(Layout::Horizontal) && holds(Layout::Circular);
            if needs_circle { Layout::Circular } else { Layout::Horizontal }
        });
        let line = Line::new(layout, options, room);
        let rows = if is_named {
            asked.or(Some(line.rows(n, shape.palette.0.len())))
        } else {
            asked.filter(|&rows| rows < n)
        };
        if let Some(rows) = rows.filter(|&rows| rows > MOST_LEAVES) {
            return Err(Error::argument(
                format!("{rows} rows are past the limit of {MOST_LEAVES}"),
                "Give `--leaves` a smaller number, or draw them all with `--names none`.",
            ));
        }

        let (length, origin) = (line.length(n, rows), Point::default());
        let mut largest_name = font::SIZE;
        let (projection, length, depth) = match layout {
            Layout::Horizontal => {
                (Projection::Horizontal(origin), length, room.width.unwrap_or(DEPTHS.x))
            }
            Layout::Vertical => {
                (Projection::Vertical(origin), length, room.height.unwrap_or(DEPTHS.y))
            }
            Layout::Circular => {
                // Long names would dwarf the circle, so they shrink a little and it grows.
                let ems = if is_named { longest_name(shape) } else { 0.0 };
                largest_name = (RING / ems).clamp(LEAST_IN_RING, font::SIZE);
                let least = (RADIUS_PER_RING * RING.min(ems * font::SIZE)).max(RADII[0]);
                let length = if line.is_fixed { length } else { length.max(arc(least)) };
                let radius = (length + GAPS[0] + GAPS[1]) / TAU;
                (Projection::Circular { radius, gap: GAPS[1] }, length, (1.0 - HOLE) * radius)
            }
        };
        let outline = match rows {
            Some(rows) => Outline::abridged(shape, rows, length),
            None => Outline::whole(shape, length),
        };
        let name_size = is_named.then(|| (outline.pitch() / font::LEADING).min(largest_name));
        Ok(Self { layout, projection, outline, depth, name_size })
    }
}
