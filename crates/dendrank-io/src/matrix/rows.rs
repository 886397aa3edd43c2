//! A matrix whose size and form are declared, given as one labelled row after another.

use dendrank::{Context, Result};

use super::placement::Placement;
use super::store::Store;
use super::{LineIndex, MatrixFile};

/// The cells that each row has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Form {
    pub lower: bool,
    pub diagonal: bool,
    pub upper: bool,
}

impl Form {
    pub fn row_len(self, n: usize, row: usize) -> usize {
        usize::from(self.lower) * row
            + usize::from(self.diagonal)
            + usize::from(self.upper) * (n - 1 - row)
    }
}

pub(crate) struct Rows {
    pub n: usize,
    pub form: Form,
    pub labels: Vec<String>,
    lines: Vec<u64>,
    store: Store,
}

impl Rows {
    pub fn new(n: usize, form: Form) -> Self {
        Self { n, form, labels: Vec::new(), lines: Vec::new(), store: Store::default() }
    }

    /// The number of values in the next row, if one is due.
    pub fn next_len(&self) -> Option<usize> {
        (self.labels.len() < self.n).then(|| self.form.row_len(self.n, self.labels.len()))
    }

    /// Adds the next row, and empties `values`.
    pub fn push(
        &mut self,
        label: String,
        line: u64,
        values: &mut Vec<f64>,
        context: &Context,
    ) -> Result<()> {
        if self.form.lower && !self.form.diagonal {
            values.insert(self.labels.len(), f64::NAN);
        }
        self.store.push(values, context)?;
        values.clear();
        self.labels.push(label);
        self.lines.push(line);
        Ok(())
    }

    fn placement(&self) -> Placement {
        let is_ragged = !self.form.lower;
        let missing_columns = usize::from(is_ragged && !self.form.diagonal);
        Placement { is_ragged, missing_columns, ..Placement::plain(self.n) }
    }

    /// Whether the rows so far have distinct labels, and one value on any diagonal.
    pub fn is_plausible(&self) -> bool {
        let (placement, count) = (self.placement(), self.labels.len());
        let diagonal = |i: usize| placement.value(&self.store, i, i).to_bits();
        let distinct: std::collections::HashSet<&String> = self.labels.iter().collect();
        distinct.len() == count && (1..count).all(|i| diagonal(i) == diagonal(0))
    }

    /// The matrix, once every row is in. `origin` is where the labels were, if there were any.
    pub fn into_matrix(
        self,
        origin: Option<&'static str>,
        context: &Context,
    ) -> Result<MatrixFile> {
        let placement = self.placement();
        let shape = placement.shape(&self.store);
        let gathered = placement.gather(self.store, shape, context)?;
        MatrixFile::new(
            gathered,
            origin.map(|origin| (self.labels, origin)),
            LineIndex::Rows(self.lines),
        )
    }
}
