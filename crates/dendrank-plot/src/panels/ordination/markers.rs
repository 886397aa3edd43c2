//! One marker for all the objects that lie on one spot.

use std::cmp::Reverse;
use std::f64::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use dendrank::{Context, Result};

use super::spots::Spots;
use crate::color;
use crate::geometry::{Path, Point};
use crate::parts::{Coloring, Symbol, count};
use crate::scene::{Mark, Scene, Style};

/// The radius of a lone object's marker, in a sparse plot and in a crowded one.
const RADII: [f64; 2] = [2.8, 0.9];
/// What holding every object would add to a marker's radius.
const GROWTH: f64 = 11.0;
/// The most objects for which markers list their members, and not only count them.
pub const MOST_LISTED: usize = 300;
/// The least radius at which a marker shows all its colours, and not only the commonest.
const LEAST_PIE: f64 = 2.5;

pub struct Marker {
    pub at: Point,
    pub radius: f64,
    pub objects: Vec<usize>,
    /// The runs of their places in the order in which they were gathered.
    places: Vec<Range<usize>>,
}

impl Marker {
    /// Gathers the objects, in `order` if there is one, into markers from the largest down.
    pub fn gather(
        points: &[Point],
        order: Option<&[usize]>,
        context: &Context,
    ) -> Result<(Vec<Self>, Sizes)> {
        let mut markers: Vec<Self> = Vec::new();
        let mut spots = Spots::new(points, context)?;
        for place in 0..points.len() {
            context.check()?;
            let object = order.map_or(place, |order| order[place]);
            let at = points[object];
            let index = spots.index(object, at, &markers);
            if index == markers.len() {
                markers.push(Self { at, radius: 0.0, objects: Vec::new(), places: Vec::new() });
            }
            markers[index].objects.push(object);
            match markers[index].places.last_mut() {
                Some(run) if run.end == place => run.end += 1,
                _ => markers[index].places.push(place..place + 1),
            }
        }
        markers.sort_by_key(|marker| Reverse(marker.objects.len()));
        let mut sizes = Sizes::new(markers.len(), points.len());
        if points.len() > MOST_LISTED {
            absorb(&mut markers, sizes);
            sizes = Sizes::new(markers.len(), points.len());
        }
        markers.iter_mut().for_each(|marker| marker.radius = sizes.radius(marker.objects.len()));
        Ok((markers, sizes))
    }
}

/// Lets each large marker take in those that it would hide, so that its count is of all that is there.
fn absorb(markers: &mut Vec<Marker>, sizes: Sizes) {
    let mut index = 0;
    while markers.get(index).is_some_and(|marker| sizes.is_large(marker.objects.len())) {
        let (at, radius) = (markers[index].at, sizes.radius(markers[index].objects.len()));
        let is_hidden = |other: &mut Marker| (other.at - at).length() < 1.5 * radius;
        for hidden in markers.extract_if(index + 1.., is_hidden).collect::<Vec<_>>() {
            let marker = &mut markers[index];
            let share =
                hidden.objects.len() as f64 / (hidden.objects.len() + marker.objects.len()) as f64;
            marker.at = marker.at + (hidden.at - marker.at) * share;
            marker.objects.extend(hidden.objects);
            marker.places.extend(hidden.places);
        }
        markers[index].places.sort_unstable_by_key(|run| run.start);
        index += 1;
    }
    markers.sort_by_key(|marker| Reverse(marker.objects.len()));
}

/// How a marker grows with its objects: in area at first, and never so far as to hide the plot.
#[derive(Clone, Copy)]
pub struct Sizes {
    least: f64,
    objects: usize,
}

impl Sizes {
    fn new(markers: usize, objects: usize) -> Self {
        let crowd = markers.max(objects.min(1000)) as f64;
        Self { least: (9.0 / crowd.powf(0.25)).clamp(RADII[1], RADII[0]), objects }
    }

    pub fn radius(self, count: usize) -> f64 {
        let share = (count - 1) as f64 / self.objects as f64;
        (self.least * (count as f64).sqrt()).min(self.least + GROWTH * share.sqrt())
    }

    /// Whether a marker holds enough of the objects for its count to be of interest.
    pub fn is_large(self, count: usize) -> bool {
        count >= (self.objects / 100).max(10)
    }

    /// Round counts up to `most`, with their radii, leaving out those that look like the one before.
    pub fn samples(self, most: usize) -> Vec<(f64, String)> {
        let between = [2, 5].into_iter().filter(|&objects| objects <= most && most < 100);
        let tens = (1..=most.ilog10()).map(|power| 10usize.pow(power));
        let counts = [1].into_iter().chain(between).chain(tens);
        let mut samples: Vec<_> =
            counts.map(|objects| (self.radius(objects), count(objects))).collect();
        samples.dedup_by(|next, kept| next.0 < 1.25 * kept.0);
        samples
    }
}

pub fn draw(markers: &[Marker], coloring: Option<&Coloring>, is_linked: bool, scene: &mut Scene) {
    let plain = || vec![(color::NEUTRAL, Symbol::Circle, 1.0)];
    let mixture =
        |marker: &Marker| coloring.map_or_else(plain, |coloring| coloring.mixture(&marker.objects));
    let mut painted: Vec<_> = markers.iter().map(|marker| (marker, mixture(marker))).collect();
    let is_crowded = markers.last().is_some_and(|smallest| smallest.radius < 1.3);
    if is_crowded {
        // Runs of one colour halve the size of an SVG. Short ones keep any colour from always lying on top.
        painted.chunks_mut(256).for_each(|batch| batch.sort_by_key(|(_, parts)| parts[0].0.0));
    }
    // Singletons must not hide the clusters that they surround.
    painted.sort_by_key(|(_, parts)| parts.iter().any(|part| part.0 != color::ALONE));
    // A white rim keeps overlapping markers apart, until they are so small that it would hide them.
    let style = |color| {
        if is_crowded {
            Style::fill(color).faded(0.75)
        } else {
            Style::fill(color).outlined(color::PAPER, 0.35)
        }
    };
    for (Marker { at, radius, places, .. }, parts) in painted {
        if parts.len() > 1 && *radius >= LEAST_PIE && !is_linked {
            let mut from = -FRAC_PI_2;
            for (color, _, share) in parts {
                let edge = Path::through([*at, *at + Point::polar(*radius, from)]);
                let slice = edge.arc(*at, *radius, from, from + TAU * share).closed();
                scene.path(slice, Style::fill(color));
                from += TAU * share;
            }
            scene.add(Mark::Circle(*at, *radius, Style::line(color::PAPER, 0.35)));
        } else if let Some((color, symbol, _)) =
            parts.into_iter().max_by(|a, b| a.2.total_cmp(&b.2))
        {
            scene.link(symbol.mark(*at, *radius, style(color)), places.iter().cloned());
        }
    }
}
