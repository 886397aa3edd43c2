//! The names of a tree's leaves and wedges.

use crate::font;
use crate::parts::count;
use crate::scene::{Scene, Style};
use crate::subject::Material;
use crate::tree::{Branches, Projection, Row};

/// In ems.
const LONGEST: f64 = 24.0;
/// The same for a wedge that is named by both its ends.
const LONGEST_PAIR: f64 = 15.0;

/// Draws them from the depth `edge` outwards, and returns the depth at which they end.
pub fn draw(
    tree: &Branches<'_>,
    material: &Material<'_>,
    size: f64,
    edge: f64,
    scene: &mut Scene,
) -> f64 {
    let (shape, rows, projection) = (tree.shape, &tree.outline.rows, tree.projection);
    let label = |object: usize| match &shape.nodes[object].name {
        Some(name) => material.name(name),
        None => material.name(&shape.objects.label(object)),
    };
    let caption =
        |row: &Row, both_ends: bool| match (&shape.nodes[row.node].name, shape.members(row.node)) {
            (_, &[only]) => (label(only), String::new()),
            (Some(name), all) => (material.name(name), format!("({})", count(all.len()))),
            (None, all) if shape.objects.labels().is_none() => {
                (format!("n = {}", count(all.len())), String::new())
            }
            (None, &[first, last]) if both_ends || label(first).len() + label(last).len() < 12 => {
                (format!("{}, {}", label(first), label(last)), String::new())
            }
            (None, all) if both_ends => (
                format!("{} … {}", label(all[0]), label(all[all.len() - 1])),
                format!("({})", count(all.len())),
            ),
            (None, all) => (label(all[0]), format!("+ {} more", count(all.len() - 1))),
        };
    let mut wedges = rows.iter().filter(|row| {
        shape.nodes[row.node].children.is_some() && shape.nodes[row.node].name.is_none()
    });
    // Two numbers would read as a range.
    let both_ends = wedges.all(|row| {
        let (pair, _) = caption(row, true);
        font::width(&pair, 1.0) <= LONGEST_PAIR && pair.contains(char::is_alphabetic)
    });
    let mut captions: Vec<(String, String)> =
        rows.iter().map(|row| caption(row, both_ends)).collect();
    let long = captions.iter().filter(|(name, _)| font::width(name, 1.0) > LONGEST).count();
    if long > 0 {
        scene.notes.push(format!("Long names ({long}) are shortened in the middle."));
        captions
            .iter_mut()
            .for_each(|(name, _)| *name = font::shortened(std::mem::take(name), LONGEST));
    }

    for row in rows {
        let tip = tree.depths.place(shape.nodes[row.node].floor);
        if tip > 4.0 {
            scene.line(
                projection.at(row.middle(), tip - 2.0),
                projection.at(row.middle(), 0.0),
                Style::GUIDE,
            );
        }
    }
    let space = font::width(" ", size);
    let width = |(name, tally): &(String, String)| {
        font::width(name, size)
            + if tally.is_empty() { 0.0 } else { space + font::width(tally, size) }
    };
    let widest = captions.iter().map(width).fold(0.0, f64::max);
    let stay_upright =
        matches!(projection, Projection::Vertical(_)) && widest + 3.5 <= tree.outline.pitch();
    for (row, (name, tally)) in rows.iter().zip(&captions) {
        let content = if tally.is_empty() { name } else { &format!("{name} {tally}") };
        let text = match stay_upright {
            true => projection.upright(content, row.middle(), edge, size),
            false => projection.name(content, row.middle(), edge, size),
        };
        scene.text(text.italic(material.options.italic));
    }
    edge - if stay_upright { 0.8 * size } else { widest }
}
