//! Seeded inputs and machine settings that the property tests share.

use fearless_simd::Level;

use crate::random::Random;
use crate::{Context, Dendrogram, Dissimilarities, MatrixOptions};

/// Every vector width that this machine has, on one, two and three threads, however small the job.
pub fn contexts() -> Vec<Context> {
    let best = Level::new();
    #[allow(unused_mut)]
    let mut levels = vec![best, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)]
            .into_iter()
            .flatten(),
    );
    let context = |(threads, vectors)| {
        let mut context = Context::default().with_threads(Some(threads));
        (context.vectors, context.serial_work) = (vectors, 0);
        context
    };
    (1..=3)
        .flat_map(|threads| levels.iter().map(move |&level| (threads, level)))
        .map(context)
        .collect()
}

pub const SHAPES: usize = 12;

/// A condensed matrix of one of [`SHAPES`] kinds, most of them awkward.
pub fn matrix(shape: usize, n: usize, random: &mut Random) -> Vec<f64> {
    let points: Vec<[f64; 2]> = (0..n).map(|_| [random.unit(), random.unit()]).collect();
    let mut value = |i: usize, j: usize| {
        let plane = (points[i][0] - points[j][0]).hypot(points[i][1] - points[j][1]);
        match shape % SHAPES {
            0 => plane,
            1 => random.unit(),
            2 => (plane * 5.0).round(),
            3 => random.below(3) as f64,
            4 => 0.1,
            5 => plane.min(0.2),
            6 => (random.unit() * 1400.0 - 700.0).exp(),
            7 => {
                (i % 5).abs_diff(j % 5) as f64
                    * [1.0, -1.0][usize::from(i % 5 == j % 5 && j.is_multiple_of(2))]
            }
            8 => j as f64,
            9 => (plane * 40.0).round(),
            10 => (plane * 3.0).round() + 1e-13 * random.unit(),
            _ => points[i][0] + points[j][0] + 0.1 * random.unit(),
        }
    };
    pairs(n).map(|(i, j)| value(i, j)).collect()
}

pub fn pairs(n: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..n).flat_map(move |i| (i + 1..n).map(move |j| (i, j)))
}

pub fn permutation(n: usize, random: &mut Random) -> Vec<usize> {
    let mut order: Vec<usize> = (0..n).collect();
    (1..n).for_each(|i| order.swap(i, random.below(i + 1)));
    order
}

pub fn view(values: &[f64]) -> Dissimilarities<'_> {
    Dissimilarities::condensed(values, MatrixOptions::default()).unwrap()
}

pub fn clustered(values: &[f64], method: &str) -> Dendrogram {
    crate::cluster(&view(values), method.parse::<crate::Method>().unwrap(), &Context::default())
        .unwrap()
}

pub fn heights(tree: &Dendrogram) -> Vec<f64> {
    tree.merges().iter().map(|merge| merge.height).collect()
}
