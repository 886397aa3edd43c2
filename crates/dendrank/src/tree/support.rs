//! How often each cluster of a dendrogram came back when it was made again.

use std::fmt;
use std::str::FromStr;

use crate::{Dendrogram, Error, Result};

/// What changes from one rerun of a clustering to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Perturbation {
    /// `ties`: the keys that settle ties.
    Ties,
    /// `bootstrap`: a table's variables, drawn with replacement, and the keys too.
    Bootstrap,
}

impl FromStr for Perturbation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        [Self::Ties, Self::Bootstrap].into_iter().find(|kind| kind.to_string() == text).ok_or_else(
            || Error::data(format!("{text:?} is not a kind of support"), "Use ties or bootstrap."),
        )
    }
}

impl fmt::Display for Perturbation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Ties { "ties" } else { "bootstrap" })
    }
}

/// A plan for making a dendrogram again and again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reruns {
    /// What changes.
    pub kind: Perturbation,
    /// How many times.
    pub runs: usize,
    /// The same seed gives the same shares on any machine.
    pub seed: u64,
}

impl Reruns {
    /// The most reruns: a share is then known to a twentieth of a percent.
    const MOST: usize = 1_000_000;

    /// The plan that the options `bootstrap`, `tie_check` and `seed` describe, if any.
    pub fn from_options(
        bootstrap: Option<i64>,
        tie_check: Option<i64>,
        seed: Option<u64>,
    ) -> Result<Option<Self>> {
        let (kind, runs) = match (bootstrap, tie_check) {
            (None, None) => return Ok(None),
            (Some(runs), None) => (Perturbation::Bootstrap, runs),
            (None, Some(runs)) => (Perturbation::Ties, runs),
            (Some(_), Some(_)) => {
                return Err(Error::argument(
                    "a dendrogram has one kind of support",
                    "Give `--bootstrap`, which also varies the ties, or `--tie-check`.",
                ));
            }
        };
        let runs = usize::try_from(runs).unwrap_or(0);
        Self { kind, runs, seed: seed.unwrap_or(0) }.checked().map(Some)
    }

    pub(crate) fn checked(self) -> Result<Self> {
        if !(1..=Self::MOST).contains(&self.runs) {
            return Err(Error::argument(
                format!("the number of reruns must be from 1 to {}", Self::MOST),
                "A thousand give each share to within about three points.",
            ));
        }
        Ok(self)
    }
}

/// The result of [`Reruns`].
#[derive(Clone, Debug, PartialEq)]
pub struct Support {
    /// What was done.
    pub reruns: Reruns,
    /// For each merge, the share of reruns that had a cluster of exactly its objects.
    pub shares: Vec<f64>,
    /// The samples of variables that were drawn again, because the metric was undefined on them.
    pub redrawn: usize,
}

impl Support {
    /// What to tell the reader of shares for which samples were drawn again.
    pub fn note(&self) -> Option<String> {
        (self.redrawn > 0).then(|| {
            format!(
                "The metric was undefined on some samples of the variables ({}), as on those that leave a row empty, and others were drawn instead.",
                self.redrawn
            )
        })
    }
}

impl Dendrogram {
    /// Attaches saved support.
    pub fn with_support(mut self, support: Support) -> Result<Self> {
        let is_share = |share: &f64| (0.0..=1.0).contains(share);
        if support.shares.len() != self.merges.len() || !support.shares.iter().all(is_share) {
            return Err(Error::data(
                "the support does not fit the merges",
                "Give a share from 0 to 1 for each merge.",
            ));
        }
        self.support = Some(support);
        Ok(self)
    }

    /// How often each cluster came back, if that was asked.
    pub fn support(&self) -> Option<&Support> {
        self.support.as_ref()
    }

    /// The support of a cluster. Objects, the root and steps towards a multifurcation have none.
    pub fn support_of(&self, node: usize) -> Option<f64> {
        let merge = node.checked_sub(self.n())?;
        let is_claim = merge + 1 < self.merges.len() && self.is_node(node);
        self.support.as_ref().filter(|_| is_claim).map(|support| support.shares[merge])
    }
}
