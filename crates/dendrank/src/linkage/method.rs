//! Linkage methods and their one spelling.

use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;

use super::Fraction;
use super::sweep::Quota;
use super::update::Update;
use crate::{Error, Result};

/// How far apart two clusters are.
///
/// A rank linkage takes the J-th smallest of the N dissimilarities between them.
/// The names shared with SciPy mean what they mean there.
///
/// ```
/// use dendrank::Method;
/// assert_eq!("pll:3/4".parse::<Method>()?, "quantile:0.75".parse()?);
/// # Ok::<(), dendrank::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// `minimedian`: J = ⌈N/2⌉.
    #[default]
    Minimedian,
    /// `maximedian`: J = ⌊N/2⌋ + 1.
    Maximedian,
    /// `quantile:U`, Day and Edelsbrunner's proportional link linkage: J = ⌈U·N⌉.
    Quantile(Fraction),
    /// `single`: J = 1.
    Single,
    /// `complete`: J = N.
    Complete,
    /// `ill:K`, integer link linkage: J = min(K, N). It can have reversals.
    IntegerLink(NonZeroU64),
    /// `average` (UPGMA): the mean of the dissimilarities.
    Average,
    /// `weighted` (WPGMA, R's `mcquitty`): the mean of the distances to a union's two parts.
    Weighted,
    /// `ward` (R's `ward.D2`): the root of twice the growth in the sum of squares.
    Ward,
    /// `ward.D`: Ward's formula on the values as given, not on their squares.
    WardD,
    /// `centroid` (UPGMC): the distance between centres of mass. It can have reversals.
    Centroid,
    /// `median` (WPGMC): as `centroid`, with each union's centre midway between its parts'.
    /// The median of the dissimilarities is [`Self::Minimedian`].
    Median,
    /// `flexible:β`, Lance and Williams' rule with α = (1 − β)/2, for −1 ≤ β < 1.
    Flexible(f64),
    /// `genie:g`: single linkage, but a smallest cluster merges while the sizes' Gini index is above g.
    /// It can have reversals.
    Genie(f64),
}

impl Method {
    /// The U of a rank linkage without reversals: 0 for `single`, ½ for both medians, and 1 for `complete`.
    pub fn quantile(self) -> Option<f64> {
        self.quota().map(Quota::share)
    }

    pub(super) fn quota(self) -> Option<Quota> {
        match self {
            Self::Minimedian => Some(Quota::MINIMEDIAN),
            Self::Maximedian => Some(Quota::MAXIMEDIAN),
            Self::Quantile(share) => Some(Quota::quantile(share)),
            Self::Single => Some(Quota::SINGLE),
            Self::Complete => Some(Quota::COMPLETE),
            _ => None,
        }
    }

    pub(super) fn update(self) -> Option<Update> {
        match self {
            Self::Average => Some(Update::Average),
            Self::Weighted => Some(Update::Weighted),
            Self::Ward => Some(Update::Ward),
            Self::WardD => Some(Update::WardAsGiven),
            Self::Centroid => Some(Update::Centroid),
            Self::Median => Some(Update::Median),
            Self::Flexible(beta) => Some(Update::Flexible(beta)),
            _ => None,
        }
    }

    /// Whether it needs true distances, and not only their order and differences.
    pub(crate) fn needs_distances(self) -> bool {
        matches!(self, Self::Ward | Self::WardD | Self::Centroid | Self::Median)
    }

    pub(super) fn checked(self) -> Result<Self> {
        match self {
            Self::Flexible(beta) if !(-1.0..1.0).contains(&beta) => Err(Error::argument(
                "the β of flexible must be a number from −1 to just below 1",
                "Write it as in flexible:-0.25.",
            )),
            Self::Genie(threshold) if !(0.0..=1.0).contains(&threshold) => Err(Error::argument(
                "the threshold of genie must be a number from 0 to 1",
                "Write it as in genie:0.3.",
            )),
            _ => Ok(self),
        }
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.trim().replace('−', "-").parse().unwrap_or(f64::NAN);
        match text.split_once(':').unwrap_or((text, "")) {
            ("minimedian", "") => Ok(Self::Minimedian),
            ("maximedian", "") => Ok(Self::Maximedian),
            ("single", "") => Ok(Self::Single),
            ("complete", "") => Ok(Self::Complete),
            ("average", "") => Ok(Self::Average),
            ("weighted" | "mcquitty", "") => Ok(Self::Weighted),
            ("ward" | "ward.D2", "") => Ok(Self::Ward),
            ("ward.D", "") => Ok(Self::WardD),
            ("centroid", "") => Ok(Self::Centroid),
            ("median", "") => Ok(Self::Median),
            ("flexible", beta) => Self::Flexible(number(beta)).checked(),
            ("genie", threshold) => Self::Genie(number(threshold)).checked(),
            ("quantile" | "pll", share) => share.trim().parse().map(Self::Quantile),
            ("ill", links) => links.trim().parse().map(Self::IntegerLink).map_err(|_| {
                Error::argument(
                    format!("{links:?} is not a number of links"),
                    "Write ill:K with a whole K of 1 or more, such as ill:2.",
                )
            }),
            _ => Err(Error::argument(
                format!("{text:?} is not a method that dendrank has"),
                "Use minimedian, maximedian, quantile:U, ill:K, single, complete, average, weighted, ward, ward.D, centroid, median, flexible:B or genie:G.",
            )),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Minimedian => f.write_str("minimedian"),
            Self::Maximedian => f.write_str("maximedian"),
            Self::Quantile(share) => write!(f, "quantile:{share}"),
            Self::Single => f.write_str("single"),
            Self::Complete => f.write_str("complete"),
            Self::IntegerLink(links) => write!(f, "ill:{links}"),
            Self::Average => f.write_str("average"),
            Self::Weighted => f.write_str("weighted"),
            Self::Ward => f.write_str("ward"),
            Self::WardD => f.write_str("ward.D"),
            Self::Centroid => f.write_str("centroid"),
            Self::Median => f.write_str("median"),
            Self::Flexible(beta) => write!(f, "flexible:{beta}"),
            Self::Genie(threshold) => write!(f, "genie:{threshold}"),
        }
    }
}
