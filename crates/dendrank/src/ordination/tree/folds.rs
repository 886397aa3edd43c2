//! Elimination on a tree, as a list of identical steps that vector lanes can share.
//!
//! For a shift σ, each leaf starts with a = w − σ. Two siblings fold into
//! a₁a₂/p with the pivot p = a₁ + a₂, and a node adds its own w. The negative
//! pivots count the eigenvalues below σ. Twins are folded once, as one subtree
//! with its weights and shift divided by their number.

use fearless_simd::{f64x8, prelude::*};

use super::skeleton::Skeleton;

/// Shifts that are probed together: two vectors, so that one divides while the other waits.
pub const SHIFTS: usize = 16;

/// One side of a fold: a leaf, or the result of an earlier fold, below a branch.
#[derive(Clone, Copy)]
pub struct Operand {
    pub weight: f64,
    /// For a leaf, one over the number of objects that it stands for; otherwise 0.
    pub share: f64,
    /// Where the earlier result is kept. Slot 0 holds zeros, for leaves.
    pub slot: u32,
    /// The leaf's number, from 1. Number 0 holds zeros, for results.
    pub leaf: u32,
}

pub struct Fold {
    pub operands: [Operand; 2],
    pub slot: u32,
}

/// Which matrix of a subtree is meant.
#[derive(Clone, Copy)]
pub enum Problem {
    /// H C H, on the vectors that sum to zero.
    Centred,
    /// C itself, with this weight on the top branch.
    Grounded(f64),
}

/// One symmetric eigenproblem, with an eigenvalue for each fold.
pub struct Folds {
    pub folds: Vec<Fold>,
    pub slots: usize,
    /// Each leaf's [`Operand::share`], by number.
    pub shares: Vec<f64>,
    pub centred: bool,
    /// No eigenvalue is above this.
    pub bound: f64,
}

/// What one shift reveals.
#[derive(Clone, Copy)]
pub struct Probe {
    pub shift: f64,
    /// The number of eigenvalues below it.
    pub below: usize,
    /// Σ 1/(σ − λ), the slope of the log determinant. It only guides the search.
    pub slope: f64,
}

/// A node whose children are being folded.
struct Open {
    end: usize,
    weight: f64,
    copies: f64,
    folded: Option<Operand>,
}

impl Folds {
    pub fn new(skeleton: &Skeleton, top: usize, problem: Problem) -> Self {
        let (centred, stem) = match problem {
            Problem::Centred => (true, 0.0),
            Problem::Grounded(stem) => (false, stem),
        };
        let mut this = Self { folds: Vec::new(), slots: 1, shares: vec![0.0], centred, bound: 0.0 };
        // A grounded problem is a centred one with one more leaf, of infinite mass.
        let ground = (!centred).then_some(Operand { weight: 0.0, share: 0.0, slot: 0, leaf: 0 });
        let mut open = vec![Open { end: usize::MAX, weight: 0.0, copies: 1.0, folded: ground }];
        let mut live = 0;
        for node in skeleton.without_twins(top).map(Some).chain([None]) {
            while let Some(done) = open.pop_if(|last| last.end <= node.unwrap_or(usize::MAX - 1)) {
                let (Some(mut operand), Some(parent)) = (done.folded, open.last_mut()) else {
                    continue;
                };
                operand.weight += done.weight;
                parent.folded = Some(
                    parent.folded.map_or(operand, |first| this.fold([first, operand], &mut live)),
                );
            }
            let Some(node) = node else { break };
            let bone = &skeleton.bones[node];
            let (weight, twins) = if node == top { (stem, 1) } else { (bone.weight, bone.twins) };
            let copies = open[open.len() - 1].copies * f64::from(twins);
            this.bound += weight * f64::from(bone.size);
            let leaf = bone.is_leaf().then(|| {
                this.shares.push(1.0 / copies);
                Operand {
                    weight: 0.0,
                    share: 1.0 / copies,
                    slot: 0,
                    leaf: this.shares.len() as u32 - 1,
                }
            });
            open.push(Open {
                end: node + bone.span as usize,
                weight: weight / copies,
                copies,
                folded: leaf,
            });
        }
        this
    }

    /// Appends a fold. Results wait on a stack, of which `live` slots are in use.
    fn fold(&mut self, operands: [Operand; 2], live: &mut u32) -> Operand {
        *live = *live + 1 - operands.iter().filter(|operand| operand.slot > 0).count() as u32;
        self.slots = self.slots.max(*live as usize + 1);
        self.folds.push(Fold { operands, slot: *live });
        Operand { weight: 0.0, share: 0.0, slot: *live, leaf: 0 }
    }

    pub fn len(&self) -> usize {
        self.folds.len()
    }

    #[inline(always)]
    pub fn probe<S: Simd>(&self, simd: S, shifts: [f64; SHIFTS]) -> [Probe; SHIFTS] {
        let zero = f64x8::splat(simd, 0.0);
        let sigma = [f64x8::from_slice(simd, &shifts[..8]), f64x8::from_slice(simd, &shifts[8..])];
        // Each slot holds a and −da/dσ.
        let mut slots = vec![[(zero, zero); 2]; self.slots];
        let (mut below, mut slope) = ([zero; 2], [zero; 2]);
        for Fold { operands: [left, right], slot } in &self.folds {
            let (first, second) = (slots[left.slot as usize], slots[right.slot as usize]);
            let mut result = first;
            for half in 0..2 {
                let (a1, a2) = (
                    left.value(first[half].0, sigma[half]),
                    right.value(second[half].0, sigma[half]),
                );
                let (d1, d2) = (first[half].1 + left.share, second[half].1 + right.share);
                let inverse = inverse_pivot(simd, a1, a2, sigma[half]);
                let (t1, t2) = (a1 * inverse, a2 * inverse);
                result[half] = (a1 * t2, d1 * t2 * t2 + d2 * t1 * t1);
                below[half] = inverse.simd_lt(0.0).select(below[half] + 1.0, below[half]);
                slope[half] -= (d1 + d2) * inverse;
            }
            slots[*slot as usize] = result;
        }
        std::array::from_fn(|lane| {
            let (half, index) = (lane / 8, lane % 8);
            Probe {
                shift: shifts[lane],
                below: below[half][index] as usize,
                slope: slope[half][index],
            }
        })
    }
}

impl Operand {
    /// This side's a, given its slot's contents.
    #[inline(always)]
    pub fn value<S: Simd, V: SimdFloat<S, Element = f64>>(&self, stored: V, sigma: V) -> V {
        stored + (sigma * -self.share + self.weight)
    }
}

/// 1/(a₁ + a₂). A zero pivot becomes a tiny negative one, as if the shift were a rounding error higher.
#[inline(always)]
pub fn inverse_pivot<S: Simd, V: SimdFloat<S, Element = f64>>(
    simd: S,
    a1: V,
    a2: V,
    sigma: V,
) -> V {
    let pivot = a1 + a2;
    let guard = (a1.abs() + sigma * f64::EPSILON) * -f64::EPSILON;
    V::splat(simd, 1.0) / pivot.simd_eq(0.0).select(guard, pivot)
}
