//! Everything that can be asked of a clustering, and which of it goes together.

use std::fmt;
use std::str::FromStr;

use super::Contiguity;
use crate::{Error, Method, Reruns, Result};

/// What happens when several pairs of clusters are equally close.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ties {
    /// `break`: one pair merges at a time, in a fixed pseudo-random order.
    #[default]
    Break,
    /// `merge`: each connected group of them becomes one node. For the rank linkages without reversals.
    Merge,
}

impl FromStr for Ties {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "break" => Ok(Self::Break),
            "merge" => Ok(Self::Merge),
            _ => Err(Error::argument(
                format!("{text:?} is not a rule for ties"),
                "Use `--ties break` or `--ties merge`.",
            )),
        }
    }
}

/// How to cluster. A [`Method`] converts into the options with nothing else set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClusterOptions {
    /// How far apart two clusters are.
    pub method: Method,
    /// What to do with equally close pairs.
    pub ties: Ties,
    /// Which clusters may merge, if not any two.
    pub contiguity: Option<Contiguity>,
    /// Whether to order the leaves as [`Dendrogram::optimally_ordered`](crate::Dendrogram::optimally_ordered) does.
    pub optimal_order: bool,
    /// Reruns that give each cluster a [`Support`](crate::Support).
    pub reruns: Option<Reruns>,
}

impl From<Method> for ClusterOptions {
    fn from(method: Method) -> Self {
        Self { method, ..Self::default() }
    }
}

impl ClusterOptions {
    /// Fails if the options are wrong whatever the data.
    pub fn check(&self) -> Result<()> {
        let method = self.method.checked()?;
        self.reruns.map(Reruns::checked).transpose()?;
        let (cause, remedy) = match (self.ties, &self.contiguity) {
            (Ties::Merge, _) if method.quota().is_none() => (
                format!("{method} cannot merge its ties at once"),
                "Use minimedian, maximedian, quantile:U, single or complete, or see what the ties decide with `--tie-check 100`.",
            ),
            (Ties::Merge, Some(_)) => (
                "ties cannot merge at once under a contiguity constraint, which has reversals"
                    .into(),
                "Leave out `--ties merge`, and see what the ties decide with `--tie-check 100`.",
            ),
            (_, Some(_)) if matches!(method, Method::Genie(_)) => (
                "genie takes no contiguity constraint".into(),
                "Use a rank linkage, or one such as average or ward.",
            ),
            (_, Some(Contiguity::Chronological)) if self.optimal_order => (
                "a chronological clustering keeps its leaves in the order of the rows".into(),
                "Leave out `--optimal-order`.",
            ),
            _ => return Ok(()),
        };
        Err(Error::argument(cause, remedy))
    }
}

/// Such as "ward, chronologically".
impl fmt::Display for ClusterOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = match (&self.contiguity, self.ties) {
            (Some(Contiguity::Chronological), _) => ", chronologically",
            (Some(_), _) => ", among neighbours",
            (None, Ties::Merge) => ", merging ties",
            (None, Ties::Break) => "",
        };
        write!(f, "{}{how}", self.method)
    }
}
