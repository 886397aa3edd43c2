//! Rows of numbers, kept exactly as they came but with nothing stored twice.
//!
//! A matrix's layout is often clear only once all of it is read. Holding every
//! cell until then would take twice the memory of the result, so a row leaves
//! out its first cells where they are blank or mirror a column above it.

use std::ops::Range;

use dendrank::{Context, Result};

use crate::delimited::HEAD_ROWS;
use crate::limits;

/// Fewer cells than this could mirror the wrong column by chance.
const LEAST_MIRRORED: usize = 16;

#[derive(Default)]
pub(crate) struct Store {
    values: Vec<f64>,
    rows: Vec<Row>,
    /// The row less the column of the cells about which the others mirror, once that has shown.
    diagonal: Option<isize>,
}

#[derive(Clone)]
struct Row {
    /// The first cell, which may be a label and so mirrors nothing.
    first: f64,
    /// The columns that are in `values`. The later ones are blank.
    stored: Range<usize>,
    start: usize,
    /// Whether the columns between the first and the stored ones mirror, or else are blank.
    mirrors: bool,
}

impl Store {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn push(&mut self, cells: &[f64], context: &Context) -> Result<()> {
        let cells =
            &cells[..cells.iter().rposition(|cell| !cell.is_nan()).map_or(0, |last| last + 1)];
        let mirrored = self.mirrored_end(cells);
        let blank_end = || {
            cells
                .iter()
                .skip(1)
                .position(|cell| !cell.is_nan())
                .map_or(cells.len(), |blanks| blanks + 1)
        };
        // The first cell stays in line if the next does, so that whole rows can be moved.
        let first_stored = mirrored.unwrap_or_else(blank_end);
        let stored = if first_stored == 1 { 0 } else { first_stored }..cells.len();
        limits::make_room(&mut self.values, stored.len(), context)?;
        limits::make_room(&mut self.rows, 1, context)?;
        let (first, start) = (cells.first().copied().unwrap_or(f64::NAN), self.values.len());
        self.values.extend_from_slice(&cells[stored.clone()]);
        self.rows.push(Row { first, stored, start, mirrors: mirrored.is_some() });
        Ok(())
    }

    /// The column of a new row's diagonal, if the cells before it mirror those above it.
    fn mirrored_end(&mut self, cells: &[f64]) -> Option<usize> {
        let end_for = |diagonal: isize| {
            let end = self.rows.len().checked_add_signed(-diagonal)?;
            let above = self.rows.get((1 + diagonal) as usize..)?;
            let mirrors =
                |(row, cell): (&Row, &f64)| self.stored(row, end).to_bits() == cell.to_bits();
            (end >= LEAST_MIRRORED && above.iter().zip(cells.get(1..end)?).all(mirrors))
                .then_some(end)
        };
        if let Some(diagonal) = self.diagonal {
            return end_for(diagonal);
        }
        // A column of labels puts the diagonal at -1, and each line of title or header adds 1.
        let (diagonal, end) =
            (-1..HEAD_ROWS as isize).find_map(|diagonal| Some((diagonal, end_for(diagonal)?)))?;
        self.diagonal = Some(diagonal);
        Some(end)
    }

    #[inline(always)]
    fn stored(&self, row: &Row, column: usize) -> f64 {
        if row.stored.contains(&column) {
            self.values[row.start + column - row.stored.start]
        } else {
            f64::NAN
        }
    }

    /// A cell, or NaN if there is none.
    #[inline(always)]
    pub fn get(&self, row: usize, column: usize) -> f64 {
        let Some(cells) = self.rows.get(row) else { return f64::NAN };
        match self.diagonal {
            _ if column == 0 => cells.first,
            Some(diagonal) if cells.mirrors && column < cells.stored.start => {
                self.stored(&self.rows[column.wrapping_add_signed(diagonal)], cells.stored.start)
            }
            _ => self.stored(cells, column),
        }
    }

    /// Whether a row's cells from the second up to `column` are known to mirror that column.
    pub fn mirrors(&self, row: usize, column: usize) -> bool {
        self.rows.get(row).is_some_and(|cells| cells.mirrors && cells.stored.start == column)
    }

    /// Where some cells of a row lie among the values, if all of them are stored.
    pub fn span(&self, row: usize, columns: Range<usize>) -> Option<Range<usize>> {
        let Row { stored, start, .. } = self.rows.get(row)?;
        let start = start + columns.start.checked_sub(stored.start)?;
        (columns.end <= stored.end).then(|| start..start + columns.len())
    }

    /// The greatest finite magnitude.
    pub fn largest(&self) -> f64 {
        super::largest(self.values[..].into())
    }

    /// Drops the rows from `len` on, and gives their memory back.
    pub fn truncate(&mut self, len: usize) {
        if let Some(row) = self.rows.get(len) {
            self.values.truncate(row.start);
            self.values.shrink_to_fit();
            self.rows.truncate(len);
        }
    }

    /// The values in `spans`, which are in order, moved together where they lie.
    pub fn into_spans(self, spans: Vec<Range<usize>>) -> Vec<f64> {
        let (mut values, mut len) = (self.values, 0);
        for span in spans {
            values.copy_within(span.clone(), len);
            len += span.len();
        }
        values.truncate(len);
        values.shrink_to_fit();
        values
    }
}
