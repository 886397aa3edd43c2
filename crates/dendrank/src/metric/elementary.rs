//! Logarithms and powers of whole vectors, to a few units in the last place and to the same bits on every processor.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::prelude::*;

/// Added to a small whole number, this leaves it in the lowest bits.
const SHIFTER: f64 = (3u64 << 51) as f64;
const MANTISSA_BITS: u32 = 52;

/// 2/1, 2/3, 2/5, …: the series of ln((1 + s)/(1 − s)), over s, in s².
const LOGARITHM: [f64; 11] = {
    let (mut terms, mut k) = ([0.0; 11], 0);
    while k < terms.len() {
        (terms[k], k) = (2.0 / (2 * k + 1) as f64, k + 1);
    }
    terms
};

/// The series of 2ˣ.
const POWER_OF_TWO: [f64; 14] = {
    let (mut terms, mut k) = ([1.0; 14], 1);
    while k < terms.len() {
        (terms[k], k) = (terms[k - 1] * LN_2 / k as f64, k + 1);
    }
    terms
};

#[inline(always)]
fn polynomial<S: Simd>(simd: S, terms: &[f64], x: S::f64s) -> S::f64s {
    let mut sum = S::f64s::splat(simd, terms[terms.len() - 1]);
    for &term in terms.iter().rev().skip(1) {
        sum = sum.mul_add_precise(x, S::f64s::splat(simd, term));
    }
    sum
}

/// The whole e and the ln m for which `x` = m · 2ᵉ, with m between √½ and √2. Tiny values count as the least normal one.
#[inline(always)]
fn split<S: Simd>(simd: S, x: S::f64s) -> [S::f64s; 2] {
    let bits: S::u64s = x.max(f64::MIN_POSITIVE).bitcast();
    let biased = (bits + (1f64.to_bits() - FRAC_1_SQRT_2.to_bits())) >> MANTISSA_BITS;
    let m: S::f64s = (bits + 1f64.to_bits() - (biased << MANTISSA_BITS)).bitcast();
    let exponent = (biased + SHIFTER.to_bits()).bitcast::<S::f64s>() - (SHIFTER + 1023.0);
    let s = (m - 1.0) / (m + 1.0);
    [exponent, s * polynomial(simd, &LOGARITHM, s * s)]
}

#[inline(always)]
pub(super) fn ln<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    let [exponent, rest] = split(simd, x);
    exponent * LN_2 + rest
}

/// `x` to the power `p`, for `x` from 0 up and a result that does not overflow. One that would be subnormal is 0.
#[inline(always)]
pub(super) fn power<S: Simd>(simd: S, x: S::f64s, p: f64) -> S::f64s {
    let [exponent, rest] = split(simd, x);
    let fraction = rest * (p * LOG2_E);
    let shifted = exponent * p + fraction + SHIFTER;
    let whole = shifted - SHIFTER;
    // Fused, the large product loses nothing before its whole part goes.
    let left = exponent.mul_add_precise(S::f64s::splat(simd, p), -whole) + fraction;
    let scale: S::f64s = ((shifted.bitcast::<S::u64s>() + 1023) << MANTISSA_BITS).bitcast();
    let zero = S::f64s::splat(simd, 0.0);
    (x.simd_gt(zero) & whole.simd_ge(-1022.0))
        .select(polynomial(simd, &POWER_OF_TWO, left) * scale, zero)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::random::Random;

    #[inline(always)]
    fn both<S: Simd>(simd: S, x: f64, p: f64) -> [f64; 2] {
        let x = S::f64s::splat(simd, x);
        [ln(simd, x)[0], power(simd, x, p)[0]]
    }

    #[test]
    fn they_match_the_standard_library_at_every_width() {
        let (random, contexts) = (&mut Random(0), crate::testing::contexts());
        for turn in 0..20_000 {
            let (p, reach) = (0.05 + 5.0 * random.unit(), [1e-6, 1.0, 130.0][turn % 3]);
            let x = (reach * (2.0 * random.unit() - 1.0)).exp();
            let [found, again] = [0, turn % contexts.len()]
                .map(|at| dispatch!(contexts[at].vectors, simd => both(simd, x, p)));
            assert_eq!(found, again);
            for (found, expected) in found.into_iter().zip([x.ln(), x.powf(p)]) {
                assert!((found - expected).abs() <= 2e-15 * expected.abs(), "{x} and {p}");
            }
        }
        let power = |x, p| dispatch!(contexts[0].vectors, simd => both(simd, x, p))[1];
        assert_eq!([power(0.0, 0.1), power(1e-300, 1.5), power(4.0, 0.5)], [0.0, 0.0, 2.0]);
    }
}
