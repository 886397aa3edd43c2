//! How many of the entries between two clusters must pass before they merge.

use crate::linkage::Fraction;

/// The J of a reversal-free rank linkage, as a test that needs no division.
#[derive(Clone, Copy, Debug)]
pub(in crate::linkage) struct Quota {
    numerator: u64,
    denominator: u64,
    /// Whether the share must be exceeded, not just met.
    strict: bool,
}

impl Quota {
    pub const MINIMEDIAN: Self = Self { numerator: 1, denominator: 2, strict: false };
    pub const MAXIMEDIAN: Self = Self { numerator: 1, denominator: 2, strict: true };
    pub const SINGLE: Self = Self { numerator: 0, denominator: 1, strict: true };
    pub const COMPLETE: Self = Self { numerator: 1, denominator: 1, strict: false };

    pub fn quantile(Fraction { numerator, denominator }: Fraction) -> Self {
        Self { numerator, denominator, strict: false }
    }

    /// Whether `count` entries are enough for clusters of these sizes.
    #[inline(always)]
    pub fn is_met(self, count: u64, size_a: u32, size_b: u32) -> bool {
        u128::from(count) * u128::from(self.denominator) >= self.scaled(size_a, size_b)
    }

    /// J itself.
    pub fn needed(self, size_a: u32, size_b: u32) -> u64 {
        self.scaled(size_a, size_b).div_ceil(self.denominator.into()) as u64
    }

    /// The least count that is enough, times the denominator.
    #[inline(always)]
    fn scaled(self, size_a: u32, size_b: u32) -> u128 {
        u128::from(self.numerator) * u128::from(u64::from(size_a) * u64::from(size_b))
            + u128::from(self.strict)
    }

    pub fn share(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }
}
