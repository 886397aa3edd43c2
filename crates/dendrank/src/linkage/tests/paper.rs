//! The figures and theorems of Day and Edelsbrunner (1985).

use crate::random::Random;
use crate::testing::{self, SHAPES, clustered, heights};

#[test]
fn figure_1_has_a_reversal() {
    let tree = clustered(&[1.0, 2.0, 2.0, 4.0, 4.0, 3.0], "ill:2");
    assert_eq!((heights(&tree), tree.reversals()), (vec![1.0, 3.0, 2.0], 1));
    assert_eq!(tree.raised_heights(), [1.0, 3.0, 3.0]);
}

#[test]
fn figure_2_has_three_reversals_in_a_row() {
    let rows = ["1622666", "666666", "16336", "6666", "144", "66", "5"];
    let values: Vec<f64> = rows.concat().bytes().map(|digit| f64::from(digit - b'0')).collect();
    let tree = clustered(&values, "ill:2");
    assert_eq!((heights(&tree), tree.reversals()), (vec![1.0, 1.0, 1.0, 5.0, 4.0, 3.0, 2.0], 3));
}

#[test]
fn theorem_1_every_k_above_one_can_reverse() {
    for k in 2..=21 {
        let m: usize = (2..).step_by(2).find(|m| 2 * k <= m * m).unwrap();
        // One block of m objects and two of m/2, each of which has K − 1 close links to the first.
        let block = |object: usize| (2 * object / m).saturating_sub(1);
        let mut close_links = [0, k - 1, k - 1];
        let value = |(i, j)| match (block(i), block(j)) {
            (a, b) if a == b => 1.0,
            (0, b) if close_links[b] > 0 => {
                close_links[b] -= 1;
                2.0
            }
            (0, _) => 4.0,
            _ => 3.0,
        };
        let tree =
            clustered(&testing::pairs(2 * m).map(value).collect::<Vec<_>>(), &format!("ill:{k}"));
        assert_eq!(heights(&tree)[2 * m - 3..], [3.0, 2.0], "K = {k}");
    }
}

#[test]
fn theorem_2_no_quantile_reverses() {
    for seed in 0..10 * SHAPES {
        let random = &mut Random(seed as u64);
        let values = testing::matrix(seed, 30, random);
        let method = format!("quantile:{}/97", 1 + random.below(97));
        // The oracle is free to reverse, which the sweep is not.
        let (merges, _) = super::oracle::table_1(&testing::view(&values), method.parse().unwrap());
        assert!(merges.is_sorted_by(|a, b| a.height <= b.height), "seed {seed}");
        assert_eq!(clustered(&values, &method).merges(), merges);
    }
}

#[test]
fn the_extreme_parameters_are_single_and_complete_linkage() {
    for seed in 0..2 * SHAPES {
        let n = [25, 200][seed / SHAPES];
        let values = testing::matrix(seed, n, &mut Random(seed as u64));
        let same = |a: &str, b: &str| {
            assert_eq!(clustered(&values, a).merges(), clustered(&values, b).merges(), "{a}")
        };
        same(&format!("quantile:4/{}", n * n), "single");
        same("ill:1", "single");
        same(&format!("ill:{}", (n * n).div_ceil(4)), "quantile:1");
        if [0, 1].contains(&(seed % SHAPES)) {
            same("quantile:1", "complete");
        }
    }
}

#[test]
fn the_rank_is_computed_in_integers() {
    // Two tight groups of five, with cross dissimilarities 101 to 125: ⌈0.28 · 25⌉ is 7.
    let value = |(i, j): (usize, usize)| if i / 5 == j / 5 { 1.0 } else { (96 + 5 * i + j) as f64 };
    let values: Vec<f64> = testing::pairs(10).map(value).collect();
    assert_eq!(heights(&clustered(&values, "quantile:0.28"))[8], 107.0);
}
