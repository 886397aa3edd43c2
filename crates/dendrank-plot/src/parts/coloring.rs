//! A colour for each object: by its cluster, or by a column of metadata.

use dendrank::{Clusters, ColumnType, Error, Objects, Result, Table, find_by_name_or_number};
use rustc_hash::FxHashMap;

use super::{Key, Legend, Paint, Palette, Symbol, count, number};
use crate::color::{self, Color, Ramp};
use crate::geometry::extent;
use crate::scene::{Scene, Style};

/// The most columns that an error lists.
const MOST_LISTED: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub name: String,
    pub color: Color,
    pub symbol: Symbol,
}

impl Group {
    fn entry(&self, as_area: bool) -> (Key, String) {
        let symbol = if as_area { Symbol::Square } else { self.symbol };
        (Key::Marker(symbol, Style::fill(self.color)), self.name.clone())
    }
}

#[derive(Clone)]
enum Values {
    /// The groups, and each object's index among them.
    Groups(Vec<Group>, Vec<usize>),
    Quantities(Ramp, Vec<f64>),
}

#[derive(Clone)]
pub struct Coloring {
    pub title: String,
    values: Values,
    /// Whether colours and symbols tell all the groups apart.
    has_key: bool,
    pub notes: Vec<String>,
}

impl Coloring {
    /// `order` is the objects' leaf order.
    pub fn of_clusters(clusters: &Clusters, order: &[usize]) -> Self {
        let Palette(paints) = Palette::new(clusters, order);
        let alone = paints.iter().filter(|paint| paint.color == color::ALONE).count();
        let (mut groups, last) = (Vec::new(), paints.len() - alone);
        let index = |(&Paint { color, repeat, .. }, number): (_, usize)| {
            if color == color::ALONE {
                return last;
            }
            let symbol = Symbol::ALL[repeat % Symbol::ALL.len()];
            groups.push(Group { name: number.to_string(), color, symbol });
            groups.len() - 1
        };
        let indices: Vec<usize> = paints.iter().zip(1..).map(index).collect();
        let name = "singletons".into();
        groups.extend((alone > 0).then_some(Group {
            name,
            color: color::ALONE,
            symbol: Symbol::Circle,
        }));

        let has_key = paints.iter().all(|paint| paint.repeat < Symbol::ALL.len());
        let note =
            format!("The {} clusters share kinds of marker, so they have no key.", paints.len());
        let indices = clusters.membership.iter().map(|cluster| indices[cluster - 1]).collect();
        Self {
            title: "Cluster".into(),
            values: Values::Groups(groups, indices),
            has_key,
            notes: (!has_key).then_some(note).into_iter().collect(),
        }
    }

    /// By the column called `name`, which may go unsaid if there is only one.
    pub fn of_column(metadata: &Table<'_>, name: Option<&str>, objects: &Objects) -> Result<Self> {
        let (column, mut notes) = (find_column(metadata, name)?, Vec::new());
        let title = metadata.column_labels().map_or("", |labels| &labels[column]).to_owned();
        let cells: Vec<f64> = metadata.column(column).collect();
        let rows = match_rows(metadata, objects, &mut notes)?;
        let values: Vec<f64> =
            rows.iter().map(|row| row.map_or(f64::NAN, |row| cells[row])).collect();

        let mut levels: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
        levels.sort_unstable_by(f64::total_cmp);
        levels.dedup();
        let are_codes = levels.len() <= color::CATEGORIES.len().min(objects.count().div_ceil(2))
            && levels.iter().all(|level| level.fract() == 0.0);
        let names = metadata.categories(column);
        let range = extent(levels.iter().copied().filter(|level| level.is_finite()));
        if let Some(range) = range.filter(|_| names.is_none() && !are_codes) {
            return Ok(Self {
                title,
                values: Values::Quantities(Ramp::for_markers(range), values),
                has_key: true,
                notes,
            });
        }
        let name = |level: f64| match names {
            Some(names) => names[level as usize].clone(),
            None => level.to_string(),
        };
        let mut levels: Vec<(f64, String)> =
            levels.iter().map(|&level| (level, name(level))).collect();
        if names.is_some() && metadata.column_type(column) != ColumnType::Ordinal {
            levels.sort_by(|a, b| a.1.cmp(&b.1));
        }
        Ok(Self { title, values: categories(levels, &values, &mut notes), has_key: true, notes })
    }

    /// The colours of some objects, each with its symbol and its share of them. Quantities are averaged.
    pub fn mixture(&self, objects: &[usize]) -> Vec<(Color, Symbol, f64)> {
        match &self.values {
            Values::Groups(groups, indices) => {
                let mut found: Vec<usize> = objects.iter().map(|&object| indices[object]).collect();
                found.sort_unstable();
                let part = |run: &[usize]| {
                    let Group { color, symbol, .. } = groups[run[0]];
                    (color, symbol, run.len() as f64 / objects.len() as f64)
                };
                found.chunk_by(usize::eq).map(part).collect()
            }
            Values::Quantities(ramp, values) => {
                let known =
                    objects.iter().map(|&object| values[object]).filter(|value| !value.is_nan());
                let count = known.clone().count() as f64;
                let mean = known.map(|value| value / count).reduce(|sum, part| sum + part);
                vec![(ramp.color(mean.unwrap_or(f64::NAN)), Symbol::Circle, 1.0)]
            }
        }
    }

    /// An object's group or value, with what that is, as in "Soil: peat".
    pub fn describe(&self, object: usize) -> String {
        let value = match &self.values {
            Values::Groups(groups, indices) => groups[indices[object]].name.clone(),
            Values::Quantities(_, values) if values[object].is_nan() => missing().name,
            Values::Quantities(_, values) => number(values[object]),
        };
        if self.title.is_empty() { value } else { format!("{}: {value}", self.title) }
    }

    /// Each group but those of the rest, the lone and the missing, with its objects. Quantities have none.
    pub fn groups(&self) -> Option<Vec<(&Group, Vec<usize>)>> {
        let Values::Groups(groups, indices) = &self.values else { return None };
        let mut members: Vec<_> = groups.iter().map(|group| (group, Vec::new())).collect();
        indices.iter().enumerate().for_each(|(object, &index)| members[index].1.push(object));
        members.retain(|(group, _)| {
            ![color::NEUTRAL, color::ALONE, color::UNKNOWN].contains(&group.color)
        });
        Some(members)
    }

    /// The entries of its key, if those are all that it has to say.
    pub fn entries(&self) -> Option<Vec<(Key, String)>> {
        let Values::Groups(groups, _) = &self.values else { return None };
        self.notes.is_empty().then(|| groups.iter().map(|group| group.entry(false)).collect())
    }

    /// Adds its key, with squares in place of the symbols if it colours areas.
    pub fn explain(&self, as_areas: bool, legend: &mut Legend, scene: &mut Scene) {
        let entry = |group: &Group| group.entry(as_areas);
        match &self.values {
            _ if !self.has_key => {}
            Values::Groups(groups, _) => {
                legend.keys(&self.title, &groups.iter().map(entry).collect::<Vec<_>>(), scene);
            }
            Values::Quantities(ramp, values) => {
                legend.bar(&self.title, ramp, scene);
                if values.iter().any(|value| value.is_nan()) {
                    legend.keys("", &[entry(&missing())], scene);
                }
            }
        }
        scene.notes.extend_from_slice(&self.notes);
    }
}

fn missing() -> Group {
    Group { name: "missing".into(), color: color::UNKNOWN, symbol: Symbol::Circle }
}

/// A group for each of the commonest `levels`, in their order, then one for the rest and one for the missing.
fn categories(levels: Vec<(f64, String)>, values: &[f64], notes: &mut Vec<String>) -> Values {
    let key = |value: f64| (value + 0.0).to_bits();
    let mut sizes: FxHashMap<u64, usize> = FxHashMap::default();
    values.iter().for_each(|&value| *sizes.entry(key(value)).or_default() += 1);
    let mut kept: Vec<usize> = (0..levels.len()).collect();
    kept.sort_by_key(|&level| std::cmp::Reverse(sizes[&key(levels[level].0)]));
    kept.truncate(color::CATEGORIES.len());
    kept.sort_unstable();

    let styles = color::CATEGORIES.into_iter().zip(Symbol::ALL.into_iter().cycle());
    let group = |(&level, (color, symbol))| {
        let (_, name): &(f64, String) = &levels[level];
        Group { name: name.clone(), color, symbol }
    };
    let mut groups: Vec<Group> = kept.iter().zip(styles).map(group).collect();
    if levels.len() > kept.len() {
        let name = format!("{} more", count(levels.len() - kept.len()));
        groups.push(Group { name, color: color::NEUTRAL, symbol: Symbol::Circle });
        notes.push(format!(
            "Only the {} commonest of {} categories have colours of their own.",
            kept.len(),
            levels.len()
        ));
    }
    let unknown = groups.len();
    groups.extend(values.iter().any(|value| value.is_nan()).then(missing));
    let index = |&value: &f64| match kept.iter().position(|&level| levels[level].0 == value) {
        _ if value.is_nan() => unknown,
        found => found.unwrap_or(kept.len()),
    };
    Values::Groups(groups, values.iter().map(index).collect())
}

fn find_column(metadata: &Table<'_>, name: Option<&str>) -> Result<usize> {
    let labels = metadata.column_labels().unwrap_or_default();
    let found = match name {
        None => (metadata.columns() == 1).then_some(0),
        Some(name) => find_by_name_or_number(name, labels, metadata.columns()),
    };
    found.ok_or_else(|| {
        let mut listed: Vec<_> =
            labels.iter().take(MOST_LISTED).map(|label| format!("{label:?}")).collect();
        listed.extend((labels.len() > MOST_LISTED).then(|| "…".into()));
        let columns = format!("{} columns ({})", metadata.columns(), listed.join(", "));
        let cause = match name {
            Some(name) => format!("none of the metadata's {columns} is called {name:?}"),
            None => format!("the metadata has {columns}"),
        };
        Error::data(cause, "Give `--color` the name of one, or its number from 1.")
    })
}

/// Each object's row, if it has one.
fn match_rows(
    metadata: &Table<'_>,
    objects: &Objects,
    notes: &mut Vec<String>,
) -> Result<Vec<Option<usize>>> {
    let rows = objects.locate(metadata.row_labels(), metadata.rows(), "metadata row")?;
    let mut absent = (0..rows.len()).filter(|&object| rows[object].is_none());
    if let Some(first) = absent.next() {
        let (label, absent) = (objects.label(first), absent.count() + 1);
        notes.push(format!(
            "Objects that the metadata lacks ({absent}, such as {label:?}) are shown as missing."
        ));
    }
    Ok(rows)
}
