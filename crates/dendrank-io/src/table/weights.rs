//! Observation weights, from a file of their own.

use dendrank::{Context, Dissimilarities, Error, Result};

use super::{check_distinct, delimited};
use crate::input::read_delimited;
use crate::{LabelColumn, ReadOptions, Source};

const REMEDY: &str = "Give a line for each object, with its label and its weight.";

/// Weights, and the labels of the objects that have them.
pub struct Weights {
    values: Vec<f64>,
    labels: Option<Vec<String>>,
}

/// Reads a file of labels and weights, or of weights alone in the objects' order.
pub fn read_weights<'a>(
    source: impl Into<Source<'a>>,
    options: &ReadOptions,
    context: &Context,
) -> Result<Weights> {
    read_delimited(source.into(), options, context, |file| {
        let has_labels = file.head.iter().last().is_some_and(|row| row.len() > 1);
        let file = delimited::read(
            file,
            None,
            Some(if has_labels { &LabelColumn::First } else { &LabelColumn::None }),
        )?;
        check_distinct(file.table.row_labels().unwrap_or_default(), file.table.lines())?;
        // mothur's count table has the total first, and then its parts.
        let starts_with_total = file.table.column_labels().is_some_and(|names| names[0] == "total");
        if let Some((_, error)) = file.slips.first() {
            return Err(error.clone());
        }
        if file.table.columns() > 1 && !starts_with_total {
            return Err(Error::data(
                format!("there are {} columns of weights", file.table.columns()),
                REMEDY,
            ));
        }
        if file.table.categories(0).is_some() {
            return Err(Error::data("the weights are text, not numbers", ""));
        }
        let labels = file.table.row_labels().map(<[String]>::to_vec);
        Ok(Weights { values: file.table.column(0).collect(), labels })
    })
}

impl Weights {
    /// `matrix` with these weights. Any for other objects are passed over.
    pub fn apply<'a>(&self, matrix: Dissimilarities<'a>) -> Result<Dissimilarities<'a>> {
        matrix.with_weights(&self.values, self.labels.as_deref())
    }
}
