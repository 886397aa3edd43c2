//! A dendrogram in box-drawing characters, one line for each leaf.

use std::collections::HashMap;

use dendrank::{Clusters, Cut, Dendrogram, Perturbation, Reruns, Scale};
use unicode_width::UnicodeWidthStr;

use super::{MAX_ROWS, counted, label, listed, short_number};

const WIDTH: usize = 56;
const LEFT: usize = 1;
const RIGHT: usize = 2;
const UP: usize = 4;
const DOWN: usize = 8;
/// By the sum of the directions in which a line leaves a cell.
const GLYPHS: [char; 16] =
    [' ', '─', '─', '─', '│', '┘', '└', '┴', '│', '┐', '┌', '┬', '│', '┤', '├', '┼'];

pub fn dendrogram(description: &str, tree: &Dendrogram, clusters: Option<&Clusters>) -> String {
    let mut text = format!("Read {description}: {}.\n", irregularities(tree));
    text.extend(clusters.map(|clusters| sizes(tree, clusters) + "\n"));
    text + &support(tree, clusters).unwrap_or_default() + "\n" + &drawing(tree, clusters)
}

/// One line on a dendrogram that is not printed.
pub fn dendrogram_in_brief(tree: &Dendrogram, clusters: Option<&Clusters>) -> String {
    let sizes = clusters.map(|clusters| format!(" {}", sizes(tree, clusters)));
    format!("The dendrogram has {}.{}", irregularities(tree), sizes.unwrap_or_default())
}

fn irregularities(tree: &Dendrogram) -> String {
    let (ties, reversals) =
        (counted(tree.ties().len(), "tied merge"), counted(tree.reversals(), "reversal"));
    // An imported tree has no record of its ties.
    if tree.method().is_some() { format!("{ties}, {reversals}") } else { reversals }
}

fn sizes(tree: &Dendrogram, Clusters { roots, cut, .. }: &Clusters) -> String {
    let at = match cut {
        Cut::Height(height) => format!(" at {}", short_number(*height)),
        Cut::Count(_) => String::new(),
    };
    let sizes = listed(roots.iter().map(|&root| tree.size_of(root).to_string()), 20);
    format!("Cut{at} into {}, of size {sizes}.", counted(roots.len(), "cluster"))
}

/// A share as a whole percentage, rounded down so that 100 means always.
fn whole_percent(share: f64) -> String {
    format!("{}", (100.0 * share + 1e-9).floor())
}

fn support(tree: &Dendrogram, clusters: Option<&Clusters>) -> Option<String> {
    let Reruns { kind, runs, .. } = tree.support()?.reruns;
    let what = match kind {
        Perturbation::Ties => "with ties broken in other ways",
        Perturbation::Bootstrap => "on samples of the variables",
    };
    let shares = Vec::from_iter(
        (0..2 * tree.objects().count() - 1).filter_map(|node| tree.support_of(node)),
    );
    let reaching = |least: f64| shares.iter().filter(|&&share| share >= least).count();
    let mut text = format!(
        "In {} {what}, {} of {} always came back, and {} in at least half. Branches show percentages where they fit.\n",
        counted(runs, "run"),
        reaching(1.0),
        counted(shares.len(), "cluster"),
        reaching(0.5),
    );
    if let Some(Clusters { roots, .. }) = clusters {
        let share = |&root: &usize| {
            tree.support_of(root).map_or("-".into(), |share| whole_percent(share) + "%")
        };
        text +=
            &format!("The cut's clusters came back in {}.\n", listed(roots.iter().map(share), 20));
    }
    Some(text)
}

/// The nodes that get a line, in drawing order, and the merges above them, in order.
///
/// A large tree is opened at the cut, and then wherever it has the most objects.
fn abridge(tree: &Dendrogram, clusters: Option<&Clusters>) -> (Vec<usize>, Vec<usize>) {
    let n = tree.objects().count();
    let last_cluster =
        clusters.and_then(|clusters| clusters.roots.iter().max()).copied().unwrap_or(usize::MAX);
    let (mut rows, mut drawn) = (vec![2 * n - 2], Vec::new());
    while rows.len() < if n > MAX_ROWS { MAX_ROWS * 3 / 5 } else { n } {
        let priority =
            |&row: &usize| (rows[row] > last_cluster.max(n - 1), tree.size_of(rows[row]));
        let row = (0..rows.len()).max_by_key(priority).unwrap_or_default();
        drawn.push(rows[row] - n);
        rows.splice(row..=row, tree.drawn_children(&tree.merges()[rows[row] - n]));
    }
    drawn.sort_unstable();
    (rows, drawn)
}

fn drawing(tree: &Dendrogram, clusters: Option<&Clusters>) -> String {
    let (n, heights) = (tree.objects().count(), tree.raised_heights());
    let (rows, drawn) = abridge(tree, clusters);
    let top = heights.last().copied().unwrap_or(0.0);
    let bottom = if tree.scale().require_distances().is_ok() {
        0.0
    } else {
        heights.iter().copied().fold(top, f64::min)
    };
    let column = |height: f64| {
        if top > bottom {
            ((height / 2.0 - bottom / 2.0) / (top / 2.0 - bottom / 2.0) * (WIDTH - 2) as f64)
                .round() as usize
                + 1
        } else {
            1
        }
    };

    // A merge continues along the line of its first node.
    let mut grid = vec![[0; WIDTH]; rows.len()];
    let mut ends: HashMap<usize, (usize, usize)> =
        rows.iter().enumerate().map(|(row, &node)| (node, (row, 0))).collect();
    let mut percentages = Vec::new();
    for index in drawn {
        let at = column(heights[index]);
        let [upper, lower] = tree.drawn_children(&tree.merges()[index]).map(|node| {
            let (row, from) = ends[&node];
            let percentage =
                tree.support_of(node).map(whole_percent).filter(|text| from + text.len() < at);
            percentages.extend(percentage.map(|text| (row, from + 1, text)));
            (from..at).for_each(|x| {
                (grid[row][x], grid[row][x + 1]) = (grid[row][x] | RIGHT, grid[row][x + 1] | LEFT)
            });
            row
        });
        (upper..lower).for_each(|y| {
            (grid[y][at], grid[y + 1][at]) = (grid[y][at] | DOWN, grid[y + 1][at] | UP)
        });
        ends.insert(n + index, (upper, at));
    }

    let (order, mut place) = (tree.leaf_order(), 0);
    let caption = |&node: &usize| {
        let objects = &order[place..][..tree.size_of(node)];
        place += objects.len();
        let more =
            if objects.len() > 1 { format!(" +{}", objects.len() - 1) } else { String::new() };
        let numbers = clusters.map(|clusters| {
            [objects[0], objects[objects.len() - 1]].map(|object| clusters.membership[object])
        });
        let number = numbers.map_or(String::new(), |[first, last]| {
            if first == last { format!(" {first}") } else { format!(" {first}–{last}") }
        });
        (label(&tree.objects().label(objects[0])) + &more, number)
    };
    let captions: Vec<(String, String)> = rows.iter().map(caption).collect();
    let margin =
        captions.iter().map(|(name, number)| name.width() + number.width()).max().unwrap_or(0)
            + usize::from(clusters.is_some());
    let mut text = String::new();
    let mut glyphs = Vec::from_iter(grid.iter().map(|cells| cells.map(|cell| GLYPHS[cell])));
    for (row, from, digits) in percentages {
        glyphs[row][from..]
            .iter_mut()
            .zip(digits.chars())
            .for_each(|(glyph, digit)| *glyph = digit);
    }
    for ((name, number), line) in captions.iter().zip(glyphs) {
        let line = String::from_iter(line);
        text +=
            format!("{name}{}{number} {line}", " ".repeat(margin - name.width() - number.width()))
                .trim_end();
        text.push('\n');
    }
    if n > 1 {
        axis(tree.scale(), bottom, top, column)
            .iter()
            .for_each(|line| text += &format!("{:margin$} {line}\n", ""));
    }
    if rows.len() < n {
        text += &format!(
            "{} of {} merges are drawn; +N counts the other objects on a line.\n",
            rows.len() - 1,
            n - 1
        );
    }
    text
}

/// A ruler with round values in the input's units, and their labels.
fn axis(scale: Scale, bottom: f64, top: f64, column: impl Fn(f64) -> usize) -> [String; 2] {
    let [least, most] = {
        let ends = [scale.value(bottom), scale.value(top)];
        [ends[0].min(ends[1]), ends[0].max(ends[1])]
    };
    let rough = most / 5.0 - least / 5.0;
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * 10f64.powf(rough.log10().floor()))
        .into_iter()
        .find(|&step| step >= rough);
    let mut ticks: Vec<f64> = match step.filter(|step| step.is_normal()) {
        Some(step) => (0..6)
            .map(|index| ((least / step).ceil() + f64::from(index)) * step)
            .filter(|&tick| tick <= most)
            .collect(),
        None => vec![least],
    };
    ticks.sort_by(|a, b| scale.height(*a).total_cmp(&scale.height(*b)));
    let (mut ruler, mut labels) = (vec!['─'; column(top) + 1], String::new());
    ruler[0] = ' ';
    for tick in ticks {
        let (at, text) = (column(scale.height(tick).clamp(bottom, top)), short_number(tick + 0.0));
        ruler[at] = '┬';
        let start = at.saturating_sub(text.len() / 2);
        if labels.is_empty() || start > labels.len() {
            labels += &format!("{:1$}{text}", "", start - labels.len());
        }
    }
    [
        ruler.into_iter().collect(),
        labels + if scale == Scale::Dissimilarity { "" } else { "  similarity" },
    ]
}
