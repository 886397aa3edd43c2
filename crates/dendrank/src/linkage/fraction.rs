//! The U of `quantile:U`, kept exact: in floating point ⌈0.28 · 25⌉ is 8, not 7.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// A fraction above 0 and at most 1, read from a decimal such as `0.28` or `1e-3`, or from `p/q`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Fraction {
    pub(super) numerator: u64,
    pub(super) denominator: u64,
}

impl Fraction {
    /// The least fraction at or above `p/q` whose denominator fits 64 bits, in lowest terms.
    ///
    /// No J/N lies between the two for any 64-bit N, so they give the same ⌈U·N⌉.
    fn at_least(p: u128, q: u128) -> Self {
        const LIMIT: u128 = u64::MAX as u128;
        // Descend the Stern–Brocot tree. `under` and `over` are how far the two
        // bounds are from p/q, times q and the bound's own denominator.
        let (mut lower, mut upper) = ((0, 1), (1, 1));
        let (mut under, mut over) = (p, q - p);
        while over > 0 && lower.1 + upper.1 <= LIMIT {
            if over >= under {
                let steps = (over / under).min((LIMIT - upper.1) / lower.1);
                upper = (upper.0 + steps * lower.0, upper.1 + steps * lower.1);
                over -= steps * under;
            } else {
                let steps = ((under - 1) / over).min((LIMIT - lower.1) / upper.1);
                lower = (lower.0 + steps * upper.0, lower.1 + steps * upper.1);
                under -= steps * over;
            }
        }
        Self { numerator: upper.0 as u64, denominator: upper.1 as u64 }
    }
}

fn parse_ratio(text: &str) -> Option<(u128, u128)> {
    if let Some((p, q)) = text.split_once('/') {
        return Some((p.parse().ok()?, q.parse().ok()?));
    }
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    let decimals = decimals.trim_end_matches('0');
    let p: u128 = format!("{whole}{decimals}").parse().ok()?;
    let places =
        u32::try_from(decimals.len() as i64 - i64::from(exponent.parse::<i32>().ok()?)).ok()?;
    match 10u128.checked_pow(places) {
        Some(q) => Some((p, q)),
        // Everything below 2⁻⁶⁴ gives J = 1.
        None => (p <= u128::from(u64::MAX)).then_some((p, u128::MAX)),
    }
}

impl FromStr for Fraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match parse_ratio(text) {
            Some((p, q)) if 0 < p && p <= q => Ok(Self::at_least(p, q)),
            _ => Err(Error::argument(
                format!("{text:?} is not a quantile above 0 and at most 1"),
                "Write it as in quantile:0.75 or quantile:3/4, with up to 38 decimals.",
            )),
        }
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { numerator, denominator } = *self;
        // A double prints a decimal of this few places back exactly.
        if 10u64.pow(15).is_multiple_of(denominator) {
            write!(f, "{}", numerator as f64 / denominator as f64)
        } else {
            write!(f, "{numerator}/{denominator}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> String {
        text.parse::<Fraction>().unwrap().to_string()
    }

    #[test]
    fn spellings_reduce_to_one() {
        for text in ["0.28", ".280", "7/25", "28/100", "2.8e-1", "28E-2"] {
            assert_eq!(shown(text), "0.28");
        }
        assert_eq!([shown("1"), shown("1.0"), shown("2/6")], ["1", "1", "1/3"]);
    }

    #[test]
    fn long_decimals_keep_their_side_of_a_simple_fraction() {
        assert_eq!(shown("0.333333333333333333333333333333"), "1/3");
        let above: Fraction = "0.333333333333333333333333333334".parse().unwrap();
        assert_eq!((3 * u128::from(above.numerator)).div_ceil(above.denominator.into()), 2);
        assert_eq!(shown("1e-300"), format!("1/{}", u64::MAX));
    }

    #[test]
    fn refuses_what_is_not_a_share() {
        for text in
            ["", "0", "0e-99", "-0.5", "1.01", "5e1", "3/2", "1/0", "nan", "0,5", "75%", "."]
        {
            assert!(text.parse::<Fraction>().is_err(), "{text}");
        }
    }
}
