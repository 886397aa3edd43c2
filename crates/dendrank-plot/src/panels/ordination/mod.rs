//! Objects on two principal axes, at equal scale.

mod labels;
mod markers;
mod spots;

use dendrank::{Error, Ordination, Result};

use self::markers::Marker;
use super::{Panel, Room};
use crate::color;
use crate::geometry::{Path, Point, Rect, extent, hull, point};
use crate::options::{Names, Plane};
use crate::parts::{Axis, Coloring, Legend, Linear, Placer, Side};
use crate::scene::{Mark, Scene, Style};
use crate::subject::{Material, lacking};
use crate::tree::{Outline, Shape};

/// The longer side of a frame whose size is not given, and of one that has many names to hold.
const SIDES: [f64; 2] = [260.0, 380.0];
/// Long names make it grow to this, which still fits a page.
const LONGEST_SIDE: f64 = 420.0;
/// The least ratio of the frame's sides, however flat the points lie.
const FLATTEST: f64 = 0.6;
/// The most tips of the tree that is drawn over the points.
const OVERLAID_TIPS: usize = 150;
/// The width that the report's key takes.
const KEY_REGION: f64 = 44.0;

pub struct Scatter<'a> {
    material: &'a Material<'a>,
    fit: &'a Ordination,
    axes: [usize; 2],
    by_cluster: Option<Coloring>,
    /// Whether markers are labelled with their members.
    is_named: bool,
    /// The tree, if it is drawn or the report needs its order.
    shape: Option<Shape<'a>>,
}

impl<'a> Scatter<'a> {
    pub fn new(material: &'a Material<'a>, plane: Option<Plane>) -> Result<Self> {
        let (subject, options) = (material.subject, material.options);
        let fit = subject.ordination.ok_or_else(|| lacking("an ordination, a tree or a matrix"))?;
        let chosen = match plane {
            None => None,
            Some(Plane::Axes(axes)) => Some(axes),
            Some(Plane::Best) => fit.views(material.context)?.map(|[_, best]| best.axes),
        };
        // One or two objects lie flat on a second axis that does not exist.
        let has_plane = fit.eigenvalues.len() >= 2.min(fit.objects.count() - 1);
        let axes = if chosen.is_none() && has_plane {
            [0, 1]
        } else {
            checked(chosen.unwrap_or([0, 1]), fit)?
        };
        let shape = match (subject.dendrogram, subject.tree) {
            _ if !options.overlay && !material.is_linked => None,
            (Some(_), _) => Some(material.shape()?),
            (None, Some(tree)) => Some(Shape::of_tree(tree, false, None)),
            (None, None) => return Err(lacking("a dendrogram to lay over the points")),
        };
        let clusters =
            material.clusters.as_ref().filter(|_| options.color.as_deref() != Some("none"));
        let by_cluster = clusters
            .zip(subject.dendrogram)
            .map(|(clusters, tree)| Coloring::of_clusters(clusters, &tree.leaf_order()));
        let mut this = Self { material, fit, axes, by_cluster, is_named: false, shape };
        this.is_named = match options.names {
            Names::Auto => this.has_few_spots()?,
            names => names == Names::All,
        };
        if options.hulls
            && !material.is_linked
            && this.coloring().and_then(Coloring::groups).is_none()
        {
            return Err(Error::argument(
                "there are no groups to draw hulls round",
                "Cut with `--k` or `--height`, or give `--color` a column of categories.",
            ));
        }
        Ok(this)
    }

    fn coloring(&self) -> Option<&Coloring> {
        self.material.column.as_ref().or(self.by_cluster.as_ref())
    }

    /// The objects' values on one of the two axes. With under three objects there may be no such axis.
    fn values(&self, which: usize) -> impl Iterator<Item = f64> {
        let axis = Some(self.axes[which]).filter(|&axis| axis < self.fit.eigenvalues.len());
        (0..self.fit.objects.count())
            .map(move |object| axis.map_or(0.0, |axis| self.fit.axis(axis)[object]))
    }

    fn points(&self, [across, up]: [Linear; 2]) -> Vec<Point> {
        self.values(0)
            .zip(self.values(1))
            .map(|(x, y)| point(across.place(x), up.place(y)))
            .collect()
    }

    /// This is judged at one size, lest a larger figure, which parts more points, lose its names.
    fn has_few_spots(&self) -> Result<bool> {
        if self.fit.objects.count() > markers::MOST_LISTED {
            return Ok(false);
        }
        let points = self.points(self.frame(Room::default()).1);
        Ok(Marker::gather(&points, None, self.material.context)?.0.len() <= labels::MOST_NAMED)
    }

    fn title(&self, which: usize) -> String {
        let axis = self.axes[which];
        let share = self.fit.shares().get(axis).map_or(0.0, |share| 100.0 * share);
        let digits = if share != 0.0 && share.abs() < 0.1 { 2 } else { 1 };
        let tree = self.material.ordinated_tree.as_ref();
        let of = tree.map(|name| format!(" of {name}")).unwrap_or_default();
        format!("PCo {}{of} ({share:.digits$}% of the trace)", axis + 1).replace('-', "−")
    }

    /// The frame, and the map from each axis onto it.
    fn frame(&self, room: Room) -> (Rect, [Linear; 2]) {
        let ranges = [0, 1].map(|which| extent(self.values(which)).unwrap_or_default());
        let longest = ranges.iter().map(|[least, most]| most - least).fold(0.0, f64::max);
        let longest = if longest > 0.0 { longest } else { 1.0 };
        let [across, up] = ranges.map(|[least, most]| ((most - least) / longest).max(1e-6));
        let aspect = (up / across).clamp(FLATTEST, 1.0 / FLATTEST);
        let n = self.fit.objects.count();
        let is_full_of_names =
            self.is_named && n >= 25 || self.material.options.names == Names::All;
        let width = room.width.unwrap_or_else(|| {
            let area = if self.is_named { labels::area_wanted(&self.fit.objects) } else { 0.0 };
            let longer = (area * aspect.max(1.0 / aspect)).sqrt();
            longer.clamp(SIDES[usize::from(is_full_of_names)], LONGEST_SIDE) / aspect.max(1.0)
        });
        let height = room
            .height
            .unwrap_or(width * aspect.min(if room.width.is_some() { 1.15 } else { f64::MAX }));
        // Names need room outside the outermost points.
        let padding = if n <= labels::MOST_NAMED { 0.085 } else { 0.05 };
        let padding = (padding * width.min(height)).max(12.0);
        let points_per_longest =
            ((width - 2.0 * padding) / across).min((height - 2.0 * padding) / up).min(1e4);
        let scale = |[least, most]: [f64; 2], places: [f64; 2]| {
            let half = (places[1] - places[0]).abs() / 2.0 / points_per_longest * longest;
            Linear::new([-half, half].map(|offset| least.midpoint(most) + offset), places)
        };
        (
            Rect::new(Point::default(), width, height),
            [scale(ranges[0], [0.0, width]), scale(ranges[1], [height, 0.0])],
        )
    }

    /// Among other panels width is scarce, so a short key goes under the frame.
    fn key_beneath(&self, corner: Point, width: f64) -> Option<Scene> {
        let has_company = self.material.options.figures.len() > 1 && !self.material.is_linked;
        let coloring = self.coloring().filter(|_| has_company)?;
        let line = Legend::line(corner, &coloring.title, &coloring.entries()?);
        (line.bounds().width() <= width).then_some(line)
    }

    fn draw_hulls(&self, points: &[Point], placer: &mut Placer, scene: &mut Scene) {
        for (group, members) in self.coloring().and_then(Coloring::groups).unwrap_or_default() {
            let corners = hull(members.iter().map(|&object| points[object]).collect());
            if corners.len() > 1 {
                placer.lines.extend(
                    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]),
                );
                scene.path(
                    Path::polygon(corners),
                    Style::fill(group.color).faded(0.13).outlined(group.color, 0.6),
                );
            }
        }
    }

    /// Joins the centre of each cluster to those of its two parts.
    fn draw_tree(
        &self,
        shape: &Shape<'_>,
        points: &[Point],
        placer: &mut Placer,
        scene: &mut Scene,
    ) {
        let mut sums = vec![Point::default()];
        shape.order.iter().for_each(|&object| sums.push(sums[sums.len() - 1] + points[object]));
        let center = |node: usize| {
            let places = &shape.nodes[node].places;
            (sums[places.end] - sums[places.start]) * (1.0 / places.len() as f64)
        };
        let outline =
            Outline::abridged(shape, self.material.options.leaves.unwrap_or(OVERLAID_TIPS), 1.0);
        // The parts of a multifurcation all start from the centre of the whole.
        let mut starts = rustc_hash::FxHashMap::default();
        for &fork in outline.forks.iter().rev() {
            let start = starts.remove(&fork).unwrap_or(fork);
            for child in shape.nodes[fork].children.unwrap_or_default() {
                if shape.nodes[child].level == shape.nodes[fork].level
                    && outline.forks.binary_search(&child).is_ok()
                {
                    starts.insert(child, start);
                    continue;
                }
                let (line, node) = ([center(start), center(child)], &shape.nodes[start]);
                let is_plain = self.material.column.is_some();
                let style =
                    Style::line(if is_plain { color::NEUTRAL } else { shape.color(start) }, 0.6);
                scene.link(Mark::Path(Path::through(line), style), [node.places.clone()]);
                placer.lines.push(line);
            }
        }
    }
}

fn checked(axes: [usize; 2], fit: &Ordination) -> Result<[usize; 2]> {
    let (last, computed, n) = (axes[0].max(axes[1]), fit.eigenvalues.len(), fit.objects.count());
    let (cause, remedy) = match fit.eigenvalues.get(last) {
        None if last + 1 >= n => {
            (format!("{n} objects have no axis {}", last + 1), "Give `--plane` lower axes.")
        }
        None => (
            format!("the figure needs axis {}, and the ordination has {computed}", last + 1),
            "Ask for more `--axes`.",
        ),
        Some(&value) if value < 0.0 && fit.axis(last).iter().all(|&x| x == 0.0) => (
            format!("axis {} has a negative eigenvalue, and so no real coordinates", last + 1),
            "Give `--plane` lower axes, or use a `--correction`.",
        ),
        Some(_) => return Ok(axes),
    };
    Err(Error::data(cause, remedy))
}

impl Panel for Scatter<'_> {
    // At equal scales, any more height is empty.
    fn most_stretch(&self) -> f64 {
        1.2
    }

    fn draw(&self, room: Room) -> Result<Scene> {
        let (material, mut scene, mut placer) =
            (self.material, Scene::default(), Placer::default());
        let (frame, [across, up]) = self.frame(room);
        let points = self.points([across, up]);
        let zero = point(across.place(0.0), up.place(0.0));
        scene.line(point(zero.x, frame.top), point(zero.x, frame.bottom), Style::GUIDE);
        scene.line(point(frame.left, zero.y), point(frame.right, zero.y), Style::GUIDE);
        scene.path(Path::rect(frame), Style::RULE);
        let mut axes =
            [Axis::new(Side::Bottom, frame.bottom, across), Axis::new(Side::Left, frame.left, up)];
        same_steps(&mut axes, [across, up]);
        axes.iter().enumerate().for_each(|(which, axis)| axis.draw(&self.title(which), &mut scene));

        if material.options.hulls {
            self.draw_hulls(&points, &mut placer, &mut scene);
        }
        if let Some(shape) = self.shape.as_ref().filter(|_| material.options.overlay) {
            self.draw_tree(shape, &points, &mut placer, &mut scene);
        }
        let order = self.shape.as_ref().map(|shape| &shape.order[..]);
        let (markers, sizes) = Marker::gather(&points, order, material.context)?;
        markers::draw(&markers, self.coloring(), material.is_linked, &mut scene);
        let labels = labels::choose(&markers, sizes, self.is_named, &self.fit.objects, material)?;
        let are_sizes_plain = labels::draw(labels, &markers, material, frame, placer, &mut scene)?;

        // The ordination's own notes cover its first two axes.
        if let Some(axis) = self.axes.into_iter().find(|&axis| axis > 1 && self.fit.repeated[axis])
        {
            scene.notes.push(format!(
                "PCo {} shares its eigenvalue with another axis, so this view is one of many.",
                axis + 1
            ));
        }
        let mut legend = Legend(point(frame.right + 10.0, frame.top));
        let foot = point(frame.left, scene.bounds().bottom + 4.0);
        match (self.key_beneath(foot, frame.width()), self.coloring()) {
            (Some(line), _) => scene.items.extend(line.items),
            (None, Some(coloring)) => coloring.explain(false, &mut legend, &mut scene),
            (None, None) if material.is_linked => {
                scene.add(Mark::Region("key", Rect::new(legend.0, KEY_REGION, frame.height())))
            }
            (None, None) => {}
        }
        let samples = sizes.samples(markers[0].objects.len());
        if samples.len() > 1 && !are_sizes_plain && !material.is_linked {
            legend.discs("Objects", &samples, &mut scene);
        }
        Ok(scene)
    }
}

/// Gives both axes the coarser of their two steps, so that the equal scale can be seen.
fn same_steps(axes: &mut [Axis; 2], scales: [Linear; 2]) {
    let step = |which: usize| {
        let ([least, most], [from, to]) = (scales[which].range(), scales[which].places);
        let [a, b] = axes[which].ticks.first_chunk()?;
        Some(((b.place - a.place) / (to - from)).abs() * (most - least))
    };
    let coarser = step(0).into_iter().chain(step(1)).fold(0.0, f64::max);
    for (which, axis) in axes.iter_mut().enumerate() {
        let ticks = scales[which].ticks(which == 0, coarser);
        if ticks.len() > 2 {
            axis.ticks = ticks;
        }
    }
}
