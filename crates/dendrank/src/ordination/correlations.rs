//! How the variables of a table relate to the axes.

use crate::table::sorted_values;
use crate::{ColumnType, Ordination, Standardize, Table};

impl Ordination {
    /// Pearson's correlation of each variable with each axis: a row for each column of `table`.
    ///
    /// Objects that lack a variable are left out of its row. A nominal or constant
    /// variable, and an axis of zeros, give NaN.
    ///
    /// # Panics
    /// If `table` does not have a row for each object.
    pub fn correlations(&self, table: &Table<'_>) -> Vec<f64> {
        assert_eq!(table.rows(), self.objects.count(), "the table must have a row for each object");
        let mut correlations = Vec::new();
        for column in 0..table.columns() {
            let score = Standardize::ZScore.fit(&sorted_values(table.column(column)));
            let known = table.column(column).enumerate().filter(|(_, value)| !value.is_nan());
            let scores: Vec<(usize, f64)> = known.map(|(row, value)| (row, score(value))).collect();
            let is_ordered = table.column_type(column) != ColumnType::Nominal;
            correlations.extend((0..self.eigenvalues.len()).map(|axis| {
                if is_ordered { correlation(&scores, self.axis(axis)) } else { f64::NAN }
            }));
        }
        correlations
    }
}

fn correlation(scores: &[(usize, f64)], axis: &[f64]) -> f64 {
    let mean = scores.iter().map(|&(row, _)| axis[row]).sum::<f64>() / scores.len() as f64;
    let (mut product, mut axis_squares, mut score_squares) = (0.0, 0.0, 0.0);
    for &(row, score) in scores {
        product += score * (axis[row] - mean);
        axis_squares += (axis[row] - mean).powi(2);
        score_squares += score * score;
    }
    (product / (axis_squares.sqrt() * f64::sqrt(score_squares))).clamp(-1.0, 1.0)
}
