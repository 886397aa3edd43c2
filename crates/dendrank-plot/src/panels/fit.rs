//! How well each linkage fits its matrix.

use std::f64::consts::FRAC_PI_4;

use dendrank::{Assessment, Method, Result};

use super::{Panel, Room};
use crate::color::{self, Color};
use crate::font;
use crate::geometry::{Path, Point, Rect, point};
use crate::parts::{Axis, Key, Legend, Linear, Side, Symbol};
use crate::scene::{Anchor, Scene, Style, Text};
use crate::subject::{Material, lacking};

type Measure = (&'static str, fn(&Assessment) -> Option<f64>, Symbol, Color);

const MEASURES: [Measure; 3] = [
    ("Pearson’s r", |row| row.pearson, Symbol::Circle, color::INDIGO),
    ("Spearman’s ρ", |row| row.spearman, Symbol::Triangle, color::ROSE),
    ("Goodman–Kruskal γ", |row| row.gamma, Symbol::Square, color::OLIVE),
];
/// The width that a method without a U takes, as a share of the axis of U.
const COLUMN: f64 = 0.12;
const RADIUS: f64 = 2.2;

/// The cophenetic fit of the rank linkages as curves over U, and of the other methods beside them.
pub struct Fit<'a> {
    /// By ascending U.
    ranked: Vec<(f64, &'a Assessment)>,
    others: Vec<&'a Assessment>,
}

impl<'a> Fit<'a> {
    pub fn new(material: &Material<'a>) -> Result<Self> {
        let comparison =
            material.subject.comparison.ok_or_else(|| lacking("a comparison of methods"))?;
        let (mut ranked, mut others) = (Vec::new(), Vec::new());
        for row in &comparison.methods {
            // It shares its U with the minimedian, and would hide it.
            match row.method.quantile().filter(|_| row.method != Method::Maximedian) {
                Some(share) => ranked.push((share, row)),
                None => others.push(row),
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Self { ranked, others })
    }
}

impl Panel for Fit<'_> {
    fn draw(&self, room: Room) -> Result<Scene> {
        let start = if self.ranked.is_empty() { -0.04 } else { 1.1 };
        let end = start + COLUMN * self.others.len() as f64;
        let width = room.width.unwrap_or((165.0 * end).max(120.0));
        let (mut scene, frame) =
            (Scene::default(), Rect::new(Point::default(), width, room.height.unwrap_or(150.0)));
        let across = Linear::new(
            [-0.04, if self.others.is_empty() { 1.04 } else { end }],
            [frame.left, frame.right],
        );
        let column = |index: usize| across.place(start + COLUMN * (index as f64 + 0.5));
        let rows = || self.ranked.iter().map(|&(_, row)| row).chain(self.others.iter().copied());
        let values = rows().flat_map(|row| MEASURES.map(|(_, value, ..)| value(row))).flatten();
        let up = Linear::around(values, [frame.bottom, frame.top]);
        let axis = Axis::new(Side::Left, frame.left, up);
        axis.draw_guides(frame.right, &mut scene);
        axis.draw("Cophenetic correlation", &mut scene);

        if !self.ranked.is_empty() {
            let shares = Linear::new([0.0, 1.0], [0.0, 1.0].map(|share| across.place(share)));
            Axis::new(Side::Bottom, frame.bottom, shares)
                .draw("U, from single to complete linkage", &mut scene);
        }
        if !self.others.is_empty() {
            scene.line(
                point(across.place(start), frame.bottom),
                point(frame.right, frame.bottom),
                Style::RULE,
            );
        }
        for (index, row) in self.others.iter().enumerate() {
            let foot = point(column(index), frame.bottom);
            scene.line(foot, point(foot.x, frame.top), Style::GUIDE);
            scene.line(foot, foot + point(0.0, 3.0), Style::RULE);
            let name = Text::new(
                &row.method.to_string(),
                foot + point(1.0, 7.0),
                Anchor::End,
                font::SMALL,
            );
            scene.text(name.turned(-1.2 * FRAC_PI_4));
        }
        for (order, (_, value, symbol, color)) in MEASURES.into_iter().enumerate() {
            let at = |x: f64, row| Some(point(x, up.place(value(row)?)));
            let curve: Vec<Point> = self
                .ranked
                .iter()
                .filter_map(|&(share, row)| at(across.place(share), row))
                .collect();
            if curve.len() > 1 {
                scene.path(Path::through(curve.iter().copied()), Style::line(color, 0.9));
            }
            let aside = (order as f64 - 1.0) * ((column(1) - column(0)) / 5.0).min(2.0 * RADIUS);
            let lone = self
                .others
                .iter()
                .enumerate()
                .filter_map(|(index, row)| at(column(index) + aside, row));
            for at in curve.into_iter().chain(lone) {
                scene.add(symbol.mark(at, RADIUS, Style::fill(color).outlined(color::PAPER, 0.3)));
            }
        }
        let keys = MEASURES
            .map(|(name, _, symbol, color)| (Key::Marker(symbol, Style::fill(color)), name.into()));
        Legend::row(point(frame.left, frame.top - 13.0), frame.width(), &keys, &mut scene);
        Ok(scene)
    }
}
