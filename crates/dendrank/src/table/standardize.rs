//! Putting variables on one scale.

use std::str::FromStr;

use crate::{Error, Result};

/// How to rescale each numeric column. Missing values are passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standardize {
    /// `zscore`: to a mean of 0 and a sample standard deviation of 1. A constant column becomes 0.
    ZScore,
    /// `range`: to run from 0 to 1. A constant column becomes 0.
    Range,
    /// `max`: to a largest magnitude of 1, so that zeros stay zeros.
    Max,
}

impl FromStr for Standardize {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "zscore" => Ok(Self::ZScore),
            "range" => Ok(Self::Range),
            "max" => Ok(Self::Max),
            _ => Err(Error::argument(
                format!("{name:?} is not a way to standardize"),
                "Use zscore, range or max.",
            )),
        }
    }
}

impl Standardize {
    /// The map that rescales a column, given its [`sorted_values`]. Their sums do not depend on the order of the rows.
    pub(crate) fn fit(self, values: &[f64]) -> impl Fn(f64) -> f64 + use<> {
        let (least, most) =
            (values.first().copied().unwrap_or(0.0), values.last().copied().unwrap_or(0.0));
        let (origin, unit) = match self {
            Self::Max => (0.0, most.max(-least)),
            _ => (least, most - least),
        };
        let unit = if unit > 0.0 { unit } else { 1.0 };
        let scaled = move |value: f64| (value - origin) / unit;
        let (mut mean, mut deviation) = (0.0, 1.0);
        // On the unit interval neither an offset nor a square can cost accuracy.
        if self == Self::ZScore && most > least {
            mean = values.iter().map(|&value| scaled(value)).sum::<f64>() / values.len() as f64;
            let squares: f64 = values.iter().map(|&value| (scaled(value) - mean).powi(2)).sum();
            deviation = (squares / (values.len() - 1) as f64).sqrt();
        }
        move |value| (scaled(value) - mean) / deviation
    }
}

/// The finite values, ascending.
pub(crate) fn sorted_values(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// Replaces each of `values`, which are finite, with its rank from 0. Equal ones share their mean rank.
pub(crate) fn ranks(values: &mut [f64]) {
    let mut sorted: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut below = 0;
    for run in sorted.chunk_by(|a, b| a.0 == b.0) {
        run.iter().for_each(|&(_, at)| values[at] = below as f64 + (run.len() - 1) as f64 / 2.0);
        below += run.len();
    }
}
