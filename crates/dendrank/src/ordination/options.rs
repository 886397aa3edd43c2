//! What to compute.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// How many axes to compute.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Axes {
    /// This many, or all if there are fewer.
    Count(usize),
    /// All n − 1.
    All,
    /// The fewest whose eigenvalues sum to this share of the trace.
    Variance(f64),
}

impl Default for Axes {
    fn default() -> Self {
        Self::Count(2)
    }
}

impl FromStr for Axes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            _ if text == "all" => Ok(Self::All),
            Ok(count @ 1..) => Ok(Self::Count(count)),
            _ => Err(Error::argument(
                format!("{text:?} is not a number of axes"),
                "Give a whole number from 1 up, or `--axes all`.",
            )),
        }
    }
}

impl Axes {
    /// The axes that the options `axes` and `variance` describe.
    pub fn from_options(axes: Option<Self>, variance: Option<f64>) -> Result<Self> {
        match (axes, variance) {
            (axes, None) => Ok(axes.unwrap_or_default()),
            (None, Some(share)) if 0.0 < share && share <= 1.0 => Ok(Self::Variance(share)),
            (None, Some(share)) => Err(Error::argument(
                format!("{share} is not a share of the variance"),
                "Give a number above 0 and at most 1, such as `--variance 0.8`.",
            )),
            (Some(_), Some(_)) => Err(Error::argument(
                "axes cannot be chosen by both count and variance",
                "Give `--axes` or `--variance`.",
            )),
        }
    }

    /// Calls `solve` for ever more of the `available` eigenvalues until it has enough.
    /// Returns its last result, and how many axes of that to keep.
    pub(super) fn search<T>(
        self,
        available: usize,
        trace: f64,
        mut solve: impl FnMut(usize) -> Result<T>,
        eigenvalues: impl Fn(&T) -> &[f64],
    ) -> Result<(T, usize)> {
        let share = match self {
            Self::Count(count) => return Ok((solve(count.min(available))?, count.min(available))),
            Self::All => return Ok((solve(available)?, available)),
            Self::Variance(share) => share,
        };
        let mut count = available.min(10);
        loop {
            let solved = solve(count)?;
            let mut sum = 0.0;
            let enough = eigenvalues(&solved).iter().position(|value| {
                sum += value;
                sum >= share * trace * (1.0 - 1e-12)
            });
            match enough {
                Some(last) => return Ok((solved, last + 1)),
                None if count == available => return Ok((solved, available)),
                None => count = available.min(3 * count),
            }
        }
    }
}

/// A constant that removes negative eigenvalues.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Correction {
    /// Adds twice the constant to every squared distance.
    Lingoes,
    /// Adds the constant to every distance.
    Cailliez,
}

impl FromStr for Correction {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "lingoes" => Ok(Self::Lingoes),
            "cailliez" => Ok(Self::Cailliez),
            _ => Err(Error::argument(
                format!("{name:?} is not a correction"),
                "Use lingoes or cailliez, or `--sqrt`.",
            )),
        }
    }
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lingoes => "lingoes",
            Self::Cailliez => "cailliez",
        })
    }
}

/// The options of [`pcoa`](crate::pcoa).
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct PcoaOptions {
    /// How many axes.
    pub axes: Axes,
    /// Whether to use the square roots of the distances.
    pub sqrt: bool,
    /// Whether axes have length 1, not the square root of their eigenvalue.
    pub unit: bool,
    /// How to remove negative eigenvalues, after any square root.
    pub correction: Option<Correction>,
}

/// The options of [`spectrum`](crate::spectrum).
#[derive(Clone, Copy, Debug)]
pub struct SpectrumOptions {
    /// Whether to use the square roots of the distances.
    pub sqrt: bool,
    /// The deviation from an ultrametric that is evened out, as a share of the depth.
    pub tolerance: f64,
}

impl SpectrumOptions {
    /// Above the rounding in published dated trees.
    pub const DEFAULT_TOLERANCE: f64 = crate::tree::Levels::ROUNDING;
}

impl Default for SpectrumOptions {
    fn default() -> Self {
        Self { sqrt: false, tolerance: Self::DEFAULT_TOLERANCE }
    }
}
