//! The names beside an ordination's markers, which never cover one another.

use std::cmp::Reverse;
use std::f64::consts::TAU;

use dendrank::{Error, Objects, Result};

use super::markers::{Marker, Sizes};
use crate::geometry::{Point, Rect, point};
use crate::options::Names;
use crate::parts::{Placer, count};
use crate::scene::{Anchor, Scene, Style, Text};
use crate::subject::Material;
use crate::{color, font};

/// The most markers that are all named unasked, and the most when asked.
pub const MOST_NAMED: usize = 60;
const MOST_ASKED: usize = 1000;
/// Among more markers than that, the largest few get their counts.
const MOST_COUNTED: usize = 20;
/// The most members that a marker lists, on how many lines, and of how many ems.
const MOST_MEMBERS: usize = 8;
const MOST_LINES: usize = 3;
const LINE_EMS: f64 = 9.5;
const LONGEST_NAME: f64 = 16.0;
const LINE: f64 = font::SMALL * font::LEADING;
/// How far from its marker a label may go. Beyond the first, a line leads to it.
const DISTANCES: [f64; 6] = [0.3, 5.0, 9.0, 15.0, 23.0, 34.0];
/// A name with no room so near tries again in steps of this, so many at most, as far as this share of the frame's diagonal.
const FAR_STEP: f64 = 9.0;
const MOST_STEPS: u32 = 30;
const FARTHEST: f64 = 0.25;
/// The most objects in a marker whose size its label explains well enough.
const MOST_PLAIN: usize = 4;
/// Sixteenths of a turn from the right, the best first: beside, above and below, then between.
const DIRECTIONS: [u8; 16] = [0, 8, 12, 4, 14, 2, 10, 6, 15, 1, 9, 7, 13, 11, 3, 5];
/// The share of the frame that labels may cover before they become a tangle.
const FULLEST: f64 = 0.2;
const LEADER: Style = Style::line(color::NEUTRAL, 0.35);

pub struct Label<'a> {
    marker: &'a Marker,
    lines: Vec<String>,
    /// Whether it is only the number of the marker's objects.
    is_count: bool,
}

impl<'a> Label<'a> {
    fn count(marker: &'a Marker) -> Self {
        Self { marker, lines: vec![format!("n = {}", count(marker.objects.len()))], is_count: true }
    }

    /// The marker's members if they are few, or else their count.
    fn members(marker: &'a Marker, objects: &Objects, material: &Material<'_>) -> Self {
        let name = |(index, &object): (usize, &usize)| {
            let name = font::shortened(material.name(&objects.label(object)), LONGEST_NAME);
            name + if index + 1 < marker.objects.len() { "," } else { "" }
        };
        let lines =
            font::wrapped(marker.objects.iter().take(MOST_MEMBERS).enumerate().map(name), LINE_EMS);
        match marker.objects.len() <= MOST_MEMBERS && lines.len() <= MOST_LINES {
            true => Self { marker, lines, is_count: false },
            false => Self::count(marker),
        }
    }

    fn size(&self) -> Point {
        point(font::widest(&self.lines, font::SMALL) + 2.0, LINE * self.lines.len() as f64)
    }

    fn texts(&self, rect: Rect, is_italic: bool) -> impl Iterator<Item = Text> {
        self.lines.iter().enumerate().map(move |(index, line)| {
            let at = point(rect.center().x, rect.top + LINE * (index as f64 + 0.47));
            Text::new(line, at, Anchor::Middle, font::SMALL).italic(is_italic && !self.is_count)
        })
    }

    /// The spots round its marker that lie inside `frame`, from the clearest down, with their costs.
    fn candidates(
        &self,
        distances: &[f64],
        markers: &[Marker],
        frame: Rect,
        placed: &[Rect],
    ) -> Vec<(Rect, f64)> {
        let (marker, size) = (self.marker, self.size());
        let reach = marker.radius + distances.last().unwrap_or(&0.0) + size.length();
        let is_near =
            |other: &&Marker| (other.at - marker.at).length() < reach && other.at != marker.at;
        let near: Vec<&Marker> = markers.iter().filter(is_near).collect();
        let mut candidates = Vec::new();
        for distance in distances {
            for (sixteenths, rank) in DIRECTIONS.into_iter().zip(0..) {
                let towards = Point::polar(1.0, TAU * f64::from(sixteenths) / 16.0);
                // Its nearest corner, or the middle of its nearest side, lies at the distance.
                let side = |share: f64| if share.abs() < 0.1 { 0.0 } else { share.signum() / 2.0 };
                let offset = point(side(towards.x) * size.x, side(towards.y) * size.y);
                let rect = Rect::centered(
                    marker.at + towards * (marker.radius + distance) + offset,
                    size.x,
                    size.y,
                );
                if frame.grown(-1.0).contains(rect) {
                    let confusions = confusions(marker, rect, &near, placed) as f64;
                    candidates
                        .push((rect, 0.02 * f64::from(rank) + 0.2 * distance + 1.5 * confusions));
                }
            }
        }
        candidates.sort_by(|a, b| a.1.total_cmp(&b.1));
        candidates
    }
}

/// The area of a frame in which all these names would be at ease.
pub fn area_wanted(objects: &Objects) -> f64 {
    let width = |object| font::width(&objects.label(object), 1.0).min(LONGEST_NAME) * font::SMALL;
    (0..objects.count().min(MOST_ASKED)).map(width).sum::<f64>() * LINE / (0.6 * FULLEST)
}

/// Draws the labels that have room, and returns whether they explain the markers' sizes.
pub fn draw(
    mut labels: Vec<Label<'_>>,
    markers: &[Marker],
    material: &Material<'_>,
    frame: Rect,
    mut placer: Placer,
    scene: &mut Scene,
) -> Result<bool> {
    let (wanted, has_names) = (labels.len(), labels.iter().any(|label| !label.is_count));
    let neighbours =
        |at: Point| markers.iter().filter(|other| (other.at - at).length() < 20.0).count();
    if material.options.names == Names::Auto {
        // Where not all fit, those that stand apart are the ones worth naming.
        labels.sort_by_cached_key(|label| (!label.is_count, neighbours(label.marker.at)));
        let mut room = FULLEST * frame.width() * frame.height();
        labels.retain(|label| {
            room -= label.size().x * label.size().y;
            room >= 0.0
        });
    }
    // The largest choose first, and then those with the least room.
    labels.sort_by_cached_key(|Label { marker, .. }| {
        Reverse((marker.objects.len(), neighbours(marker.at)))
    });
    placer.discs.extend(markers.iter().map(|marker| (marker.at, marker.radius)));

    let farthest = FARTHEST * point(frame.width(), frame.height()).length();
    let far =
        (1..=MOST_STEPS).map(|step| DISTANCES[DISTANCES.len() - 1] + FAR_STEP * f64::from(step));
    let far: Vec<f64> = far.take_while(|&distance| has_names && distance <= farthest).collect();
    let (mut texts, mut leaders, mut explained) = (Vec::new(), Vec::new(), 0);
    // No label goes far, or crosses a leader, until all have had the chance to do better.
    for (distances, may_cross) in
        [(&DISTANCES[..], false), (&far, false), (&DISTANCES, true), (&far, true)]
    {
        for label in std::mem::take(&mut labels) {
            material.context.check()?;
            let mut spots = label.candidates(distances, markers, frame, &placer.solid);
            spots.retain(|&(rect, _)| {
                may_cross || is_clear(label.marker, rect, &placer.solid, &leaders)
            });
            let Some(rect) = placer.take(spots) else {
                labels.push(label);
                continue;
            };
            if let Some(line) = leader(label.marker, rect) {
                scene.line(line[0], line[1], LEADER);
                leaders.push(line);
                // A label on another's leader is far worse than one on a hull's edge.
                placer.lines.extend([line; 5]);
            }
            texts.extend(label.texts(rect, material.options.italic));
            explained += usize::from((2..=MOST_PLAIN).contains(&label.marker.objects.len()));
        }
    }
    for text in texts {
        match placer.lines.iter().any(|&line| text.bounds().is_crossed_by(line)) {
            true => scene.backed_text(text),
            false => scene.text(text),
        }
    }
    let unplaced = wanted - placer.solid.len();
    if unplaced > 0 && has_names {
        scene.notes.push(format!(
            "Labels with no room in the ordination ({unplaced}) are left out. A larger `--size` has room for more."
        ));
    }
    Ok(explained == markers.iter().filter(|marker| marker.objects.len() > 1).count())
}

/// A label for every marker if they are to be named, and otherwise the counts of the largest.
pub fn choose<'a>(
    markers: &'a [Marker],
    sizes: Sizes,
    are_named: bool,
    objects: &Objects,
    material: &Material<'_>,
) -> Result<Vec<Label<'a>>> {
    Ok(match material.options.names {
        Names::None => Vec::new(),
        Names::All if markers.len() > MOST_ASKED => {
            return Err(Error::argument(
                format!(
                    "{} points are past the limit of {MOST_ASKED} that can be named",
                    markers.len()
                ),
                "Leave out `--names all`; the report shows each name on hovering.",
            ));
        }
        Names::Auto if !are_named => {
            let large = markers.iter().filter(|marker| sizes.is_large(marker.objects.len()));
            large.take(MOST_COUNTED).map(Label::count).collect()
        }
        Names::Auto | Names::All => {
            markers.iter().map(|marker| Label::members(marker, objects, material)).collect()
        }
    })
}

/// How likely a reader is to give the label in `rect` to another marker.
fn confusions(marker: &Marker, rect: Rect, near: &[&Marker], placed: &[Rect]) -> usize {
    let rivals = |within: f64| near.iter().filter(|other| gap(other, rect) < within).count();
    let Some(line) = leader(marker, rect) else { return rivals(gap(marker, rect) + 2.5) };
    let markers = near.iter().map(|other| Rect::centered(other.at, other.radius, other.radius));
    let crossed = markers.chain(placed.iter().copied()).filter(|other| other.is_crossed_by(line));
    2 * crossed.count() + rivals(DISTANCES[1])
}

/// Whether a label in `rect` would lie on no leader, and its own would pass through no label.
fn is_clear(marker: &Marker, rect: Rect, placed: &[Rect], leaders: &[[Point; 2]]) -> bool {
    let crosses = |line| placed.iter().any(|other| other.is_crossed_by(line));
    !leader(marker, rect).is_some_and(crosses)
        && !leaders.iter().any(|&line| rect.is_crossed_by(line))
}

fn gap(marker: &Marker, label: Rect) -> f64 {
    (label.nearest(marker.at) - marker.at).length() - marker.radius
}

/// The line from a marker to its label, unless they are side by side.
fn leader(marker: &Marker, label: Rect) -> Option<[Point; 2]> {
    let (to, gap) = (label.nearest(marker.at), gap(marker, label));
    (gap > DISTANCES[0] + 1.0).then(|| [to + (marker.at - to) * (gap / (gap + marker.radius)), to])
}
