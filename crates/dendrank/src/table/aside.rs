//! Columns that say something about the objects, and are no variables.

use super::{Table, TableOptions};
use crate::{Error, Groups, Result};

/// What those columns held, for every row of the input.
#[derive(Clone, Debug, Default)]
pub(crate) struct Aside {
    pub weights: Option<Vec<f64>>,
    pub groups: Option<Groups>,
}

impl Aside {
    pub(super) fn of(table: &Table<'_>, options: &TableOptions) -> Result<Self> {
        let find = |label: &String, what: &str| {
            if options.transpose {
                let cause = format!("a column cannot give {what} to objects that are columns");
                return Err(Error::argument(cause, "Give the values themselves."));
            }
            let column = table.column_labels().and_then(|all| all.iter().position(|l| l == label));
            let cause = || format!("there is no column of {what} called {label:?}");
            column.ok_or_else(|| Error::data(cause(), ""))
        };
        let weights = |label| match find(label, "weights")? {
            text if table.categories(text).is_some() => {
                Err(table.refuse_text(text, "Give `--weights` a column of numbers."))
            }
            column => Ok(table.column(column).collect()),
        };
        let groups = |label| {
            // Adding zero turns −0 into 0.
            let name = |value: f64| (!value.is_nan()).then(|| (value + 0.0).to_string());
            let names = |column| table.column(column).map(name).collect();
            find(label, "groups").map(|column| Groups { labels: None, names: names(column) })
        };
        Ok(Self {
            weights: options.weights.as_ref().map(weights).transpose()?,
            groups: options.groups.as_ref().map(groups).transpose()?,
        })
    }
}
