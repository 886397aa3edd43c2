//! The order of a table's columns in its heat map.

use dendrank::{Context, Dendrogram, Dissimilarities, Method, Metric, Result, Table};

/// Past this many, clustering the columns would take longer than all the rest.
pub const MOST_CLUSTERED: usize = 20_000;

/// Ward's clustering of the standardised columns, which brings correlated ones together.
///
/// A missing value counts as its column's mean.
pub fn cluster(table: &Table<'_>, context: &Context) -> Result<Dendrogram> {
    context.reserve(size_of_val(table.values()), "clustering the table's columns")?;
    let mut scores = Vec::with_capacity(table.values().len());
    for column in 0..table.columns() {
        context.check()?;
        let known = || table.column(column).filter(|value| value.is_finite());
        let largest = known().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
        let mean = known().map(|value| value / largest).sum::<f64>() / known().count() as f64;
        let length = known().map(|value| (value / largest - mean).powi(2)).sum::<f64>().sqrt();
        let score =
            |value: f64| Some((value / largest - mean) / length).filter(|score| score.is_finite());
        scores.extend(table.column(column).map(|value| score(value).unwrap_or(0.0)));
    }
    let columns = Table::new(scores, table.columns(), table.rows())?;
    dendrank::cluster(
        &Dissimilarities::of_table(&columns, Metric::Euclidean, context)?,
        Method::Ward,
        context,
    )
}
