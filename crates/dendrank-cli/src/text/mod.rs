//! Results as a terminal shows them.

mod comparison;
mod dendrogram;
mod matrix;
mod ordination;
mod spectrum;

pub use comparison::{agreement, comparison};
use dendrank::counted;
pub use dendrogram::{dendrogram, dendrogram_in_brief};
pub use matrix::matrix;
pub use ordination::{basis, ordination};
pub use spectrum::spectrum;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The most rows that a table or dendrogram shows.
const MAX_ROWS: usize = 50;
const MAX_LABEL_WIDTH: usize = 36;

/// Text with control codes and bidirectional overrides spelt out, so that they cannot act on a terminal.
pub fn printable(text: &str) -> String {
    let acts =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .flat_map(|c| if acts(c) { c.escape_default().collect() } else { vec![c] })
        .collect()
}

/// A printable label, cut short if it is very wide.
fn label(text: &str) -> String {
    let (text, mut width) = (printable(text), 0);
    if text.width() <= MAX_LABEL_WIDTH {
        return text;
    }
    let fits = |c: &char| {
        width += c.width().unwrap_or(0);
        width < MAX_LABEL_WIDTH
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// `value` with as many decimals as give `largest` six significant digits.
fn number(value: f64, largest: f64) -> String {
    let magnitude = if largest == 0.0 { 0 } else { largest.abs().log10().floor() as i32 };
    if !(-4..12).contains(&magnitude) {
        return format!("{value:.5e}");
    }
    let text = format!("{value:.*}", (5 - magnitude).max(0) as usize);
    if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
}

/// `value` to six significant digits, without trailing zeros.
fn short_number(value: f64) -> String {
    let rounded: f64 = number(value, value).parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e12).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

/// The first few `items` with commas between, and how many more there are.
fn listed(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    items
        .take(most)
        .chain((more > 0).then(|| format!("… {more} more")))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Aligned columns, one for each character of `alignment`: `<` or `>`. The last repeats.
///
/// `rows` is read only as far as is shown, and `total` is its length.
fn table(
    alignment: &str,
    header: Vec<String>,
    rows: impl Iterator<Item = Vec<String>>,
    total: usize,
) -> String {
    let shown = if total > MAX_ROWS { MAX_ROWS / 2 } else { total };
    let rows: Vec<Vec<String>> = std::iter::once(header).chain(rows.take(shown)).collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let mut text = String::new();
    for row in &rows {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.width());
            if alignment.as_bytes()[column.min(alignment.len() - 1)] == b'<' {
                format!("{cell}{padding}")
            } else {
                format!("{padding}{cell}")
            }
        });
        text += cells.collect::<Vec<_>>().join("  ").trim_end();
        text.push('\n');
    }
    if shown < total {
        text += &format!("… and {} more; -o or --json gives them all\n", total - shown);
    }
    text
}

fn strings<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(String::from).into()
}

/// Cuadras and Oller's advice: what the first two axes show, and any pair that shows more.
fn advice([first, best]: [dendrank::View; 2]) -> String {
    let shows = |view: dendrank::View| {
        format!(
            "{} and {} show {} distinct points",
            view.axes[0] + 1,
            view.axes[1] + 1,
            view.points
        )
    };
    if first.points >= best.points {
        return format!("Axes {}.\n", shows(first));
    }
    format!("Axes {}. Axes {}, and separate the classes best.\n", shows(first), shows(best))
}
