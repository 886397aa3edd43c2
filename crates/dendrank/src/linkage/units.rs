//! The values on which a linkage of Lance and Williams works, and the way back to heights.

use super::entry::{Entry, level_of};
use super::update::Update;
use crate::{Scale, parallel, scaling};

const TASK_VALUES: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Units {
    scale: Scale,
    /// If the linkage works on squares, what distances are multiplied by first.
    per_unit: Option<f64>,
}

impl Units {
    /// For values that have been lifted already.
    pub const NONE: Self = Self { scale: Scale::Dissimilarity, per_unit: None };

    /// Units in which `update` can work on signed values up to `largest`.
    pub fn new(scale: Scale, update: Update, largest: f64) -> Self {
        let unit = || scaling::unit_for_power(scale.height_of_signed(largest), 2.0);
        Self { scale, per_unit: update.is_geometric().then(|| unit().recip()) }
    }

    /// Chooses units for `values`, which are as the input gives them, and lifts them all.
    pub fn lift_all(values: &mut [f64], scale: Scale, update: Update) -> Self {
        let sign = scale.sign();
        if !update.is_geometric() && sign == 1.0 {
            return Self::new(scale, update, 0.0);
        }
        let largest = parallel::map(values.chunks(TASK_VALUES), |part| {
            part.iter().fold(f64::MIN, |largest, value| largest.max(sign * value))
        });
        let units = Self::new(scale, update, largest.into_iter().fold(f64::MIN, f64::max));
        parallel::map(values.chunks_mut(TASK_VALUES), |part| {
            part.iter_mut().for_each(|value| *value = units.lift_given(*value));
        });
        units
    }

    /// Whether [`Self::lift`] changes anything.
    pub fn are_squares(self) -> bool {
        self.per_unit.is_some()
    }

    /// A signed value of the input as the linkage works on it.
    #[inline(always)]
    pub fn lift(self, signed: f64) -> f64 {
        self.per_unit
            .map_or(signed, |factor| (self.scale.height_of_signed(signed) * factor).powi(2))
    }

    /// [`Self::lift`] for a value as the input gives it.
    #[inline(always)]
    pub fn lift_given(self, value: f64) -> f64 {
        self.lift(self.scale.sign() * value)
    }

    /// Writes [`Self::lift_given`] of each of `values` to `out`.
    #[inline(always)]
    pub fn lift_into(self, values: &[impl Copy + Into<f64>], out: &mut [f64]) {
        out.iter_mut().zip(values).for_each(|(out, &value)| *out = self.lift_given(value.into()));
    }

    /// The height that a value of the linkage stands for.
    ///
    /// Between neighbours a rule can fall below 0, where the input is not Euclidean or β is negative. That counts as 0.
    pub fn height(self, value: f64) -> f64 {
        match self.per_unit {
            Some(factor) => value.max(0.0).sqrt() / factor,
            None if self.scale == Scale::Dissimilarity => value.max(0.0),
            None => self.scale.height_of_signed(value),
        }
    }
}

/// The largest of `values`. Comparing their levels is vectorised, where comparing floats is not.
#[inline(always)]
pub(super) fn largest(values: &[f64]) -> f64 {
    let level = values.iter().map(|&value| level_of(value)).fold(level_of(f64::MIN), u64::max);
    Entry { level, i: 0, j: 0 }.value()
}
