//! Finding eigenvalues by counting those below a shift.
//!
//! Brackets are divided until each holds one eigenvalue, and then closed by a
//! rational fit. Only counts ever move a bracket, so a poor fit costs only time.

use fearless_simd::dispatch;

use super::folds::{Folds, Probe, SHIFTS};
use crate::{Context, Result, parallel};

/// Below every eigenvalue: weights are 0 or above 1e-100, and twins of weight 0 are not in the problem.
const FLOOR: f64 = 1e-125;
const PRECISION: f64 = 2.0 * f64::EPSILON;
/// Fitted steps that may fail to halve a bracket before one is bisected.
const PATIENCE: u8 = 5;
/// Smaller problems, of which a tree can have thousands, report no progress.
const REPORTED: usize = 1000;

#[derive(Clone, Copy)]
struct Bracket {
    low: Probe,
    high: Probe,
    stalled: u8,
}

impl Bracket {
    fn width(&self) -> f64 {
        self.high.shift - self.low.shift
    }

    fn is_isolated(&self) -> bool {
        self.high.below - self.low.below == 1 && self.high.shift < 2.0 * self.low.shift
    }

    /// The point `share` of the way up, on a logarithmic scale if the bracket is wide.
    fn point(&self, share: f64) -> f64 {
        let (low, high) = (self.low.shift.to_bits(), self.high.shift.to_bits());
        f64::from_bits((low + ((high - low) as f64 * share) as u64).clamp(low + 1, high - 1))
    }

    /// Where slope = 1/(σ − λ) + constant, fitted at both ends, puts λ.
    fn fitted(&self) -> Option<f64> {
        let product = 1.0 / ((self.high.slope - self.low.slope) * self.width());
        if !(0.0..0.25).contains(&product) || self.stalled >= PATIENCE {
            return None;
        }
        let step = self.width() * 2.0 * product / (1.0 + (1.0 - 4.0 * product).sqrt());
        // A step below the precision must still cross the eigenvalue, to close the bracket.
        let least = PRECISION * self.high.shift * f64::from(1u8 << self.stalled) / 4.0;
        let step = step.max(least).min(self.width() / 2.0);
        let shift = if self.high.slope > -self.low.slope {
            self.high.shift - step
        } else {
            self.low.shift + step
        };
        (self.low.shift < shift && shift < self.high.shift).then_some(shift)
    }
}

/// The `wanted` largest eigenvalues, descending.
pub fn largest(folds: &Folds, wanted: usize, context: &Context) -> Result<Vec<f64>> {
    let (total, wanted) = (folds.len(), wanted.min(folds.len()));
    let end = |shift, below| Probe { shift, below, slope: f64::NAN };
    let whole = Bracket {
        low: end(FLOOR, 0),
        high: end(2.0 * folds.bound + 2.0 * FLOOR, total),
        stalled: 0,
    };
    let (mut brackets, mut values) =
        (Vec::from_iter((wanted > 0).then_some(whole)), vec![0.0; wanted]);
    while !brackets.is_empty() {
        if total > REPORTED {
            let open: usize =
                brackets.iter().map(|bracket| bracket.high.below - bracket.low.below).sum();
            context.report("finding eigenvalues", 1.0 - open.min(wanted) as f64 / wanted as f64)?;
        }
        // Lanes that would idle divide the crowded brackets more finely.
        let crowded = brackets.iter().filter(|bracket| !bracket.is_isolated()).count();
        let cuts = 1 + (brackets.len().next_multiple_of(SHIFTS) - brackets.len()) / crowded.max(1);
        let cuts_in = |bracket: &Bracket| if bracket.is_isolated() { 1 } else { cuts };
        let mut shifts = Vec::new();
        for bracket in &brackets {
            match bracket.is_isolated().then(|| bracket.fitted()).flatten() {
                Some(shift) => shifts.push(shift),
                None => shifts.extend(
                    (1..=cuts_in(bracket))
                        .map(|cut| bracket.point(cut as f64 / (cuts_in(bracket) + 1) as f64)),
                ),
            }
        }
        let mut probes = probe(folds, &shifts, context)?.into_iter().flatten();

        for bracket in std::mem::take(&mut brackets) {
            let mut low = bracket.low;
            for mut high in probes.by_ref().take(cuts_in(&bracket)).chain([bracket.high]) {
                // Rounding can make counts disagree within a few units in the last place.
                high.below = high.below.clamp(low.below, bracket.high.below);
                let mut part = Bracket { low, high, stalled: 0 };
                if part.width() > bracket.width() / 2.0 && bracket.stalled < PATIENCE {
                    part.stalled = bracket.stalled + 1;
                }
                let ranks = total - high.below..(total - low.below).min(wanted);
                match ranks.is_empty() {
                    false if part.width() <= PRECISION * high.shift => {
                        values[ranks].fill(high.shift)
                    }
                    false => brackets.push(part),
                    true => {}
                }
                low = high;
            }
        }
    }
    Ok(values)
}

fn probe(folds: &Folds, shifts: &[f64], context: &Context) -> Result<Vec<[Probe; SHIFTS]>> {
    let one = |shifts: &[f64]| {
        context.check()?;
        let lanes = std::array::from_fn(|lane| shifts[lane % shifts.len()]);
        Ok(dispatch!(context.vectors, simd => folds.probe(simd, lanes)))
    };
    if shifts.len() <= SHIFTS {
        return Ok(vec![one(shifts)?]);
    }
    parallel::try_map(shifts.chunks(SHIFTS), one)
}
