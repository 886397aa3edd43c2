//! Eigenvalues by rank, with negative ones, and with the kinds that an ultrametric's have.

use dendrank::{Kind, Ordination, Result, Spectrum};

use super::{Panel, Room};
use crate::color::{self, Color};
use crate::font;
use crate::geometry::{Path, Rect, extent, point};
use crate::parts::{Axis, Key, Legend, Linear, Side, Symbol, Tick, count, number};
use crate::scene::{Anchor, Mark, Scene, Style, Text};
use crate::subject::{Material, lacking};

/// The most bars, and of more eigenvalues than that, how many are shown from each end.
const MOST_BARS: usize = 60;
const ENDS: [usize; 2] = [30, 10];
/// The bars' widths that the break between the ends takes.
const BREAK: usize = 3;

/// Why an eigenvalue has its colour, in the order of the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    Plain,
    Mu,
    MuTilde,
    Lambda,
    Negative,
    /// A bound on the lowest.
    Bound,
}

impl Sort {
    /// These are not the clusters' colours, which a panel alongside may show.
    fn color(self) -> Color {
        match self {
            Self::Plain | Self::Mu => color::NEUTRAL,
            Self::MuTilde => color::PURPLE,
            Self::Lambda => color::TEAL,
            Self::Negative | Self::Bound => color::ROSE,
        }
    }

    fn style(self) -> Style {
        let solid = Style::fill(self.color());
        if self == Self::Bound { solid.faded(0.3).outlined(self.color(), 0.5) } else { solid }
    }

    fn meaning(self) -> &'static str {
        match self {
            Self::Plain => "Positive",
            Self::Mu => "μ: places the classes",
            Self::MuTilde => "μ: between equal classes",
            Self::Lambda => "λ: within a class",
            Self::Negative => "Negative",
            Self::Bound => "Lowest, at most this",
        }
    }
}

#[derive(Clone, Copy)]
struct Eigenvalue {
    /// From 1.
    axis: usize,
    value: f64,
    sort: Sort,
}

#[derive(Clone)]
pub struct Scree {
    eigenvalues: Vec<Eigenvalue>,
    trace: f64,
}

impl Scree {
    pub fn new(material: &Material<'_>) -> Result<Self> {
        match (material.subject.spectrum, material.subject.ordination) {
            (Some(spectrum), _) => Ok(Self::of_spectrum(spectrum)),
            (None, Some(fit)) => Ok(Self::of_ordination(fit)),
            (None, None) => Err(lacking("eigenvalues, a tree or a matrix")),
        }
    }

    fn of_spectrum(spectrum: &Spectrum) -> Self {
        let sorts = spectrum.origins.iter().flat_map(|origin| {
            let sort = match origin.kind {
                Kind::Within(_) => Sort::Lambda,
                Kind::Between(_) => Sort::MuTilde,
                Kind::Other => Sort::Mu,
            };
            std::iter::repeat_n(sort, origin.multiplicity)
        });
        Self::of_values(&spectrum.eigenvalues, sorts, spectrum.trace)
    }

    pub fn of_ordination(fit: &Ordination) -> Self {
        let blocks = fit.blocks().map_or(Vec::new(), |(_, blocks)| blocks);
        let sorts = blocks.iter().map(|&block| if block == 0 { Sort::Mu } else { Sort::Lambda });
        let (mut this, axis) =
            (Self::of_values(&fit.eigenvalues, sorts, fit.trace), fit.objects.count() - 1);
        if let Some(lowest) =
            fit.lowest.filter(|_| fit.correction.is_none() && fit.eigenvalues.len() < axis)
        {
            let sort = if lowest.converged { Sort::Negative } else { Sort::Bound };
            this.eigenvalues.push(Eigenvalue { axis, value: lowest.value, sort });
        }
        this
    }

    fn of_values(values: &[f64], mut sorts: impl Iterator<Item = Sort>, trace: f64) -> Self {
        let eigenvalue = |(axis, &value): (usize, &f64)| {
            let by_sign = if value < 0.0 { Sort::Negative } else { Sort::Plain };
            Eigenvalue { axis, value, sort: sorts.next().unwrap_or(by_sign) }
        };
        Self { eigenvalues: (1..).zip(values).map(eigenvalue).collect(), trace }
    }

    /// Returns the bars that were drawn.
    fn draw_bars(&self, frame: Rect, scene: &mut Scene) -> Vec<Eigenvalue> {
        let all = &self.eigenvalues;
        let is_shown = |&(index, bar): &(usize, &Eigenvalue)| {
            all.len() <= MOST_BARS
                || index < ENDS[0]
                || (index + ENDS[1] >= all.len() && bar.value < 0.0)
        };
        let bars: Vec<Eigenvalue> =
            all.iter().enumerate().filter(is_shown).map(|(_, &bar)| bar).collect();
        let leading = bars.iter().zip(1..).take_while(|&(bar, axis)| bar.axis == axis).count();
        let slot = |index: usize| (index + 1 + if index < leading { 0 } else { BREAK }) as f64;
        let across =
            Linear::new([0.3, slot(bars.len().max(1) - 1) + 0.7], [frame.left, frame.right]);
        let [least, most] =
            extent(bars.iter().map(|bar| bar.value).chain([0.0])).unwrap_or_default();
        let range = [least - if least < 0.0 { 0.03 * most } else { 0.0 }, 1.03 * most];
        let up = Linear::new(range, [frame.bottom, frame.top]);

        for (index, bar) in bars.iter().enumerate() {
            let corners = [(-0.4, 0.0), (0.4, bar.value)]
                .map(|(aside, value)| point(across.place(slot(index) + aside), up.place(value)));
            scene.path(Path::rect(Rect::around(corners)), bar.sort.style());
        }
        scene.line(
            point(frame.left, up.place(0.0)),
            point(frame.right, up.place(0.0)),
            Style::RULE,
        );
        let mut axis = Axis::counting(frame.bottom, across);
        let end = across.place(leading as f64 + 0.1);
        axis.ticks.retain(|tick| tick.place <= end);
        let first = Tick { place: across.place(1.0), label: "1".into() };
        if axis.ticks.first().is_none_or(|tick| tick.place > first.place + 12.0) {
            axis.ticks.insert(0, first);
        }
        if let Some(last) = bars.last().filter(|_| leading < bars.len()) {
            let tick = Tick { place: across.place(slot(bars.len() - 1)), label: count(last.axis) };
            let at =
                point(across.place(leading as f64 + 0.5 + BREAK as f64 / 2.0), up.place(0.0) - 6.0);
            scene.text(Text::new("…", at, Anchor::Middle, font::SIZE));
            axis.ticks.retain(|other| tick.place - other.place > tick.width() + 4.0);
            axis.ticks.push(tick);
        }
        axis.draw("Axis", scene);
        Axis::new(Side::Left, frame.left, up).draw("Eigenvalue", scene);
        if self.trace > 0.0 {
            let shares = Linear::new(range.map(|value| value / self.trace * 100.0), up.places);
            Axis::new(Side::Right, frame.right, shares).draw("Share of the trace (%)", scene);
        }
        bars
    }

    /// Both axes are logarithmic, since a large tree's λ lie far out and far down. Returns the points drawn.
    fn draw_points(&self, frame: Rect, scene: &mut Scene) -> Vec<Eigenvalue> {
        let floor = 1e-13 * self.eigenvalues[0].value;
        let shown: Vec<Eigenvalue> =
            self.eigenvalues.iter().copied().filter(|point| point.value > floor).collect();
        let scale = |ends: [f64; 2], places| {
            let [least, most] = ends.map(f64::log10);
            let margin = 0.04 * (most - least).max(1.0);
            Linear::new([least - margin, most + margin], places)
        };
        let across = scale([1.0, shown.len() as f64], [frame.left, frame.right]);
        let up = scale([shown[shown.len() - 1].value, shown[0].value], [frame.bottom, frame.top]);
        // The kinds are interleaved, so the rarer are smaller and on top. Dots that coincide are drawn once.
        let mut seen = rustc_hash::FxHashSet::default();
        let mut dots: Vec<_> = shown
            .iter()
            .map(|dot| {
                (
                    dot.sort,
                    point(across.place((dot.axis as f64).log10()), up.place(dot.value.log10())),
                )
            })
            .collect();
        dots.retain(|&(sort, at)| {
            seen.insert((sort as u8, (2.0 * at.x) as i32, (2.0 * at.y) as i32))
        });
        dots.sort_by_key(|&(sort, _)| sort);
        for (sort, at) in dots {
            let radius = match sort {
                Sort::MuTilde => 0.7,
                Sort::Lambda => 1.2,
                _ => 1.9,
            };
            scene.add(Mark::Circle(at, radius, sort.style()));
        }
        for (side, offset, scale, title) in [
            (Side::Bottom, frame.bottom, across, "Axis"),
            (Side::Left, frame.left, up, "Eigenvalue"),
        ] {
            Axis { ticks: decades(scale), ..Axis::new(side, offset, scale) }
                .draw(&format!("{title} (log scale)"), scene);
        }
        let zeros = self.eigenvalues.len() - shown.len();
        scene.notes.extend(
            (zeros > 0)
                .then(|| format!("Eigenvalues of 0 ({zeros}) have no place on a log scale.")),
        );
        shown
    }
}

/// Ticks at powers of ten, for a scale of logarithms, and between them if it spans few.
fn decades(scale: Linear) -> Vec<Tick> {
    let [least, most] = scale.range();
    let factors: &[f64] = if most - least < 2.5 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let powers = (least.floor() as i32..=most.ceil() as i32)
        .filter(|power| power % ((most - least) as i32 / 7 + 1) == 0);
    let values =
        powers.flat_map(|power| factors.iter().map(move |factor| factor * 10f64.powi(power)));
    let label = |value: f64| {
        if least < -3.0 || most > 4.0 {
            format!("{value:.0e}").replace('-', "−")
        } else {
            number(value)
        }
    };
    let tick = |value: f64| Tick { place: scale.place(value.log10()), label: label(value) };
    values.filter(|value| (least..=most).contains(&value.log10())).map(tick).collect()
}

impl Panel for Scree {
    fn draw(&self, room: Room) -> Result<Scene> {
        let (mut scene, (width, height)) = (Scene::default(), room.chart());
        let (frame, all) = (Rect::new(point(0.0, 0.0), width, height), &self.eigenvalues);
        let has_kinds = all.len() > MOST_BARS && all[0].sort != Sort::Plain && all[0].value > 0.0;
        let drawn = if has_kinds {
            self.draw_points(frame, &mut scene)
        } else {
            self.draw_bars(frame, &mut scene)
        };

        let sorts: std::collections::BTreeSet<Sort> =
            drawn.iter().map(|eigenvalue| eigenvalue.sort).collect();
        let symbol = if has_kinds { Symbol::Circle } else { Symbol::Square };
        let keys: Vec<_> = sorts
            .iter()
            .map(|sort| (Key::Marker(symbol, sort.style()), sort.meaning().to_owned()))
            .collect();
        if sorts.iter().any(|&sort| sort != Sort::Plain) {
            // Eigenvalues descend, so one corner is nearly always empty.
            let key_width = font::widest(keys.iter().map(|(_, name)| name), font::SMALL) + 18.0;
            let covered =
                &drawn[((1.0 - key_width / width).max(0.0) * 0.7 * drawn.len() as f64) as usize..];
            let key_height = 10.0 * keys.len() as f64;
            let is_free = covered[0].value / drawn[0].value < 0.9 - key_height / height;
            let corner = match has_kinds {
                true => point(6.0, height - key_height - 4.0),
                false => point(width - key_width, if is_free { 0.0 } else { -key_height - 2.0 }),
            };
            Legend(corner).keys("", &keys, &mut scene);
            // Few fonts know where a combining tilde goes on a μ.
            let key = scene
                .texts()
                .find(|text| text.content == Sort::MuTilde.meaning())
                .map(|text| text.at);
            key.into_iter().for_each(|at| {
                scene.text(Text::new("˜", at + point(0.8, 0.0), Anchor::Start, font::SMALL))
            });
        }
        Ok(scene)
    }
}
