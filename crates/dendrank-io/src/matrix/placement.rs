//! Where each pair's cell is in a [`Store`], and gathering those cells into a matrix.

use std::ops::Range;

use dendrank::{Context, Result, condensed_index, pair_count};

use super::store::Store;
use super::{Gathered, Shape};
use crate::limits;

/// Rows that are moved before their memory is given back. A column of them fills whole cache lines.
const BAND: usize = 64;

/// How a matrix lies in the rows of a file.
pub(crate) struct Placement {
    pub n: usize,
    /// The rows of the store that hold values.
    pub rows: Range<usize>,
    /// 1 if each row starts with its label.
    pub label_cells: usize,
    /// 1 if the file leaves out the first row, as R does when it prints a `dist`.
    pub missing_rows: usize,
    /// The columns that the first row leaves out: 1 for an upper triangle without its diagonal.
    pub missing_columns: usize,
    /// Whether each row leaves out one more column than the last.
    pub is_ragged: bool,
    /// The column of each object, if they are in another order than the rows.
    pub columns: Option<Vec<usize>>,
}

impl Placement {
    /// `n` rows and nothing else, each from its first column.
    pub fn plain(n: usize) -> Self {
        Self {
            n,
            rows: 0..n,
            label_cells: 0,
            missing_rows: 0,
            missing_columns: 0,
            is_ragged: false,
            columns: None,
        }
    }

    #[inline(always)]
    fn row(&self, i: usize) -> Option<usize> {
        Some(self.rows.start + i.checked_sub(self.missing_rows)?).filter(|&row| row < self.rows.end)
    }

    #[inline(always)]
    fn cell(&self, i: usize, j: usize) -> Option<(usize, usize)> {
        let column = self.columns.as_ref().map_or(j, |columns| columns[j]);
        let left_out = self.missing_columns + if self.is_ragged { i } else { 0 };
        Some((self.row(i)?, self.label_cells + column.checked_sub(left_out)?))
    }

    /// The value in the row of object `i` and the column of object `j`; NaN if there is none.
    #[inline(always)]
    pub fn value(&self, store: &Store, i: usize, j: usize) -> f64 {
        self.cell(i, j).map_or(f64::NAN, |(row, column)| store.get(row, column))
    }

    /// The diagonal, unless it is blank.
    pub fn diagonal(&self, store: &Store) -> Option<Vec<f64>> {
        let diagonal: Vec<f64> = (0..self.n).map(|i| self.value(store, i, i)).collect();
        diagonal.iter().any(|value| !value.is_nan()).then_some(diagonal)
    }

    /// Which cells hold the matrix.
    pub fn shape(&self, store: &Store) -> Shape {
        let is_blank =
            |i: usize, mut columns: Range<usize>| columns.all(|j| self.value(store, i, j).is_nan());
        let is_plain = self.columns.is_none()
            && !self.is_ragged
            && self.missing_rows + self.missing_columns == 0;
        let mirrors = |i: usize| {
            let is_known = is_plain && store.mirrors(self.rows.start + i, self.label_cells + i);
            (0..if is_known { 1 } else { i })
                .all(|j| self.value(store, i, j).to_bits() == self.value(store, j, i).to_bits())
        };
        if self.n > 1 && (0..self.n).all(|i| is_blank(i, i + 1..self.n)) {
            Shape::Lower
        } else if self.n > 1 && (0..self.n).all(|i| is_blank(i, 0..i)) {
            Shape::Upper
        } else if (0..self.n).all(mirrors) {
            Shape::Symmetric
        } else {
            Shape::Square { transposed: false }
        }
    }

    /// The matrix, condensed unless its triangles differ. The store shrinks as the matrix grows.
    pub fn gather(&self, mut store: Store, shape: Shape, context: &Context) -> Result<Gathered> {
        let (n, diagonal) = (self.n, self.diagonal(&store));
        if matches!(shape, Shape::Symmetric | Shape::Upper)
            && let Some(spans) = self.upper_spans(&store)
        {
            return Ok(Gathered { values: store.into_spans(spans), shape, diagonal });
        }
        let is_square = matches!(shape, Shape::Square { .. });
        let mut values = limits::zeros(if is_square { n * n } else { pair_count(n) }, context)?;
        for start in (0..n).step_by(BAND).rev() {
            context.check()?;
            let end = n.min(start + BAND);
            if shape == Shape::Lower {
                for j in 0..end {
                    for i in start.max(j + 1)..end {
                        values[condensed_index(n, j, i)] = self.value(&store, i, j);
                    }
                }
            } else {
                for i in start..end {
                    let (at, first) =
                        if is_square { (i * n, 0) } else { (condensed_index(n, i, i + 1), i + 1) };
                    let row = values[at..].iter_mut().zip(first..n);
                    row.for_each(|(value, j)| *value = self.value(&store, i, j));
                }
            }
            store.truncate(self.row(start).unwrap_or(store.len()));
        }
        if is_square {
            complete_square(&mut values, n, diagonal.is_none());
        }
        Ok(Gathered { values, shape, diagonal })
    }

    /// Where the store has each row of the upper triangle, if it has them all in one piece.
    fn upper_spans(&self, store: &Store) -> Option<Vec<Range<usize>>> {
        let span = |i: usize| {
            let (row, column) = self.cell(i, i + 1)?;
            store.span(row, column..column + self.n - i - 1)
        };
        self.columns.is_none().then(|| (0..self.n - 1).map(span).collect())?
    }
}

/// Fills a blank diagonal with zeros, and mirrors a triangle that sorting has scattered over both halves.
fn complete_square(values: &mut [f64], n: usize, has_blank_diagonal: bool) {
    if has_blank_diagonal {
        values.iter_mut().step_by(n + 1).for_each(|value| *value = 0.0);
    }
    let cells = (0..n).flat_map(|i| (0..i).map(move |j| (i * n + j, j * n + i)));
    if cells.clone().all(|(lower, upper)| values[lower].is_nan() || values[upper].is_nan()) {
        for (lower, upper) in cells {
            // Of a number and a NaN, the maximum is the number.
            let value = values[lower].max(values[upper]);
            (values[lower], values[upper]) = (value, value);
        }
    }
}
