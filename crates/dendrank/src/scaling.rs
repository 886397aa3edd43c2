//! Units in which powers neither overflow nor underflow.

/// A power of two to divide values up to `largest` by, which changes none of their digits.
///
/// Their `power` then lies just far enough below overflow for weighted sums of it,
/// which leaves the most room for small ones.
pub(crate) fn unit_for_power(largest: f64, power: f64) -> f64 {
    let exponent = largest.log2().ceil() + 1.0 - (880.0 / power.max(1.0)).floor();
    exponent.clamp(-1000.0, 1000.0).exp2()
}
