//! Telling a title and a header from the rows of a matrix.
//!
//! Where a file can be read as two different matrices, it is refused.

use std::collections::HashSet;

use dendrank::{Error, Result};

use super::grid::{Grid, Row};
use super::layout::loosely;
use crate::delimited::is_total;

/// A file's rows, less its title and totals.
pub(super) struct Margins<'a> {
    pub header: Option<&'a Row>,
    /// Whether the header has a cell above the row labels.
    pub has_corner: bool,
    pub has_labels: bool,
    pub body: &'a [Row],
}

fn width(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.len).max().unwrap_or(0)
}

impl<'a> Margins<'a> {
    pub fn find(grid: &'a Grid) -> Result<Self> {
        let mut rows = &grid.rows[..];
        while rows.len() > 1 && rows[1].index < grid.head_len && starts_with_title(grid, rows)? {
            rows = &rows[1..];
        }
        if let [first, above @ .., last] = rows
            && is_total(&last.texts[0])
            && !first.texts.contains(&last.texts[0])
            && first.word.is_some()
            && last.len == width(above)
            && above.len() > 1
        {
            rows = &rows[..rows.len() - 1];
        }
        let Some((first, rest)) = rows.split_first().filter(|_| grid.has_numbers) else {
            return Err(Error::data(
                "the file has no numbers",
                "Give a matrix as CSV or TSV, or a tree as Newick or Nexus.",
            ));
        };
        if is_printed_dist(first, rest) {
            return Ok(Self {
                header: Some(first),
                has_corner: false,
                has_labels: true,
                body: rest,
            });
        }
        let (header, body) =
            if is_header(grid, first, rest)? { (Some(first), rest) } else { (None, rows) };
        let n = body.len();
        let has_corner = header.is_some_and(|header| {
            header.texts[0].is_empty() || (header.len == n + 1 && width(body) <= n + 1)
        });
        let has_labels =
            has_corner || body.iter().any(|row| row.starts_with_word) || width(body) == n + 1;
        Ok(Self { header, has_corner, has_labels, body })
    }
}

fn starts_with_title(grid: &Grid, rows: &[Row]) -> Result<bool> {
    let [row, next, ..] = rows else { return Ok(false) };
    if row.len == 1 && !row.starts_with_word {
        // A year, or PHYLIP's count of the rows in a file that a spreadsheet has saved.
        let is_count = row.texts[0].parse() == Ok(rows.len() - 1) && next.starts_with_word;
        return Ok(is_count || (next.len > 2 && is_mostly_words(grid, next)));
    }
    if !row.is_lone() {
        return Ok(row.starts_with_word && is_split_title(grid, row, &rows[1..]));
    }
    let widens = rows.iter().take(3).enumerate().all(|(index, row)| {
        (row.len == index + 1 || row.fields == index + 1) && row.word.is_none()
    });
    if !widens {
        return Ok(true);
    }
    // A lone label starts a triangle without a diagonal, but a title may stand above one with a diagonal.
    let last = |row: &Row| grid.values(row).next_back();
    let Some(end) = last(next).filter(|&end| rows[1..].iter().all(|row| last(row) == Some(end)))
    else {
        return Ok(false);
    };
    if rows.len() == 2 {
        return Ok(end == 0.0 && row.texts[0] == next.texts[0]);
    }
    if end != 0.0
        && rows[2..].iter().all(|row| grid.values(row).rev().skip(1).all(|value| value < end))
    {
        let cause =
            format!("this may be a title above a diagonal of {end}, or the first object's label");
        return Err(row.refuse(cause, "Add a header with the labels, or remove the title."));
    }
    Ok(end == 0.0)
}

fn is_mostly_words(grid: &Grid, row: &Row) -> bool {
    row.word.is_some() && 2 * grid.values(row).filter(|value| value.is_nan()).count() >= row.len
}

/// Whether a line of several cells is a title that has the delimiter in it.
fn is_split_title(grid: &Grid, row: &Row, below: &[Row]) -> bool {
    let (width, next) = (width(below), &below[0]);
    let is_header = |next: &Row| next.texts[0].is_empty() || is_mostly_words(grid, next);
    if row.texts[0].starts_with("# ") && row.len != next.len {
        true
    } else if row.len + 1 < width {
        is_mostly_words(grid, row)
            || below.iter().find(|next| next.len + 1 >= width).is_some_and(is_header)
    } else {
        let names_last_row =
            below.len() > 2 && next.texts.last() == below[below.len() - 1].texts.first();
        is_mostly_words(grid, row) && is_mostly_words(grid, next) && names_last_row
    }
}

/// R prints a `dist` without its first row and last column.
fn is_printed_dist(first: &Row, rest: &[Row]) -> bool {
    let widens = rest.iter().enumerate().all(|(index, row)| row.len == index + 2);
    rest.len() > 1
        && first.len == rest.len()
        && widens
        && first.texts[1..].iter().zip(rest).all(|(name, row)| *name == row.texts[0])
}

fn is_header(grid: &Grid, first: &Row, rest: &[Row]) -> Result<bool> {
    let Some(second) = rest.first() else { return Ok(false) };
    // One spelling of a number is as good as another, and a few wrong labels are refused later.
    let starts: HashSet<String> = rest.iter().map(|row| loosely(&row.texts[0])).collect();
    let names_rows = |names: &[String]| {
        let known = names.iter().filter(|name| starts.contains(&loosely(name))).count();
        names.len() == rest.len() && 4 * known > 3 * names.len()
    };
    let has_word_labels = rest.iter().any(|row| row.starts_with_word);
    if first.word.is_some() || (first.starts_with_word && first.len > 1 && !second.starts_with_word)
    {
        return Ok(true);
    }
    if !first.texts[0].is_empty() {
        // Numeric labels without a corner: one row too many for a square.
        return Ok(rest.len() > 1
            && first.len == rest.len()
            && (width(rest) == rest.len() || names_rows(&first.texts)));
    }
    if has_word_labels || rest.iter().all(|row| row.texts[0].is_empty()) {
        return Ok(has_word_labels);
    }
    // The first row of any symmetric matrix repeats its first column, just as numeric labels do.
    let has_blank_diagonal = (1..).zip(rest).all(|(i, row)| grid.store.get(row.index, i).is_nan());
    if names_rows(&first.texts[1..])
        && has_blank_diagonal
        && second.len == first.len
        && rest[rest.len() - 1].len == rest.len()
    {
        return Err(first.refuse(
            "with a blank diagonal, these numbers may be labels or the first row of values",
            "Fill in the diagonal.",
        ));
    }
    Ok(names_rows(&first.texts[1..]) || rest.len() < width(rest))
}
