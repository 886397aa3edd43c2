use crate::random::Random;
use crate::testing::{self, SHAPES, clustered, contexts, pairs};
use crate::{Cut, Dendrogram};

fn on_a_line(points: &[f64], method: &str) -> Dendrogram {
    clustered(
        &pairs(points.len()).map(|(i, j)| (points[i] - points[j]).abs()).collect::<Vec<_>>(),
        method,
    )
}

#[test]
fn a_count_is_exact_and_says_when_a_tie_decided() {
    let tree = on_a_line(&[0.0, 1.0, 2.0, 3.0, 4.0], "single");
    let cuts = [1, 2, 3, 4, 5].map(|k| tree.cut(Cut::Count(k)).unwrap());
    assert_eq!(cuts.each_ref().map(|clusters| clusters.roots.len()), [1, 2, 3, 4, 5]);
    assert_eq!(cuts.map(|clusters| clusters.tied), [false, true, true, true, false]);
    for cut in [Cut::Count(0), Cut::Count(6), Cut::Height(f64::NAN)] {
        assert!(tree.cut(cut).is_err());
    }
}

#[test]
fn a_height_joins_what_is_at_it() {
    let clusters = on_a_line(&[0.0, 1.0, 3.0, 7.0], "single").cut(Cut::Height(2.0)).unwrap();
    assert_eq!((clusters.membership, clusters.tied), (vec![2, 2, 2, 1], false));
    assert_eq!(
        clustered(&[0.1; 1225], "minimedian").cut(Cut::Height(0.1)).unwrap().membership,
        [1; 50]
    );
}

#[test]
fn a_reversal_is_undone_by_count_and_raised_by_height() {
    let tree =
        Dendrogram::from_linkage(&[[0.0, 1.0, 10.0, 2.0], [2.0, 3.0, 9.0, 3.0]], None).unwrap();
    assert_eq!((tree.reversals(), tree.cut(Cut::Count(2)).unwrap().membership), (1, vec![2, 2, 1]));
    assert_eq!(tree.cut(Cut::Height(9.5)).unwrap().roots.len(), 3);
}

#[test]
fn cophenetic_distances_and_leaf_order_agree_with_the_cuts() {
    for (shape, context) in (0..SHAPES).zip(contexts().iter().cycle()) {
        let (n, values) = (40, testing::matrix(shape, 40, &mut Random(0)));
        let tree = clustered(&values, ["minimedian", "ill:3"][shape % 2]);
        let cuts: Vec<_> =
            (1..n).rev().map(|k| tree.cut(Cut::Count(k)).unwrap().membership).collect();
        let first_together = |(i, j): (usize, usize)| {
            tree.merges()[cuts.iter().position(|cut| cut[i] == cut[j]).unwrap()].height
        };
        assert_eq!(
            tree.cophenetic(context).unwrap(),
            pairs(n).map(first_together).collect::<Vec<_>>()
        );
        assert!(
            cuts.iter().all(|cut| tree.leaf_order().iter().is_sorted_by_key(|&object| cut[object]))
        );
        assert_eq!(
            Dendrogram::from_linkage(&tree.to_linkage().unwrap(), None).unwrap().merges(),
            tree.merges()
        );
    }
}

#[test]
fn a_damaged_linkage_matrix_is_refused() {
    let damage = [
        (0, f64::NAN),
        (0, -1.0),
        (0, 0.5),
        (0, 1.0),
        (1, 4.0),
        (2, f64::INFINITY),
        (2, -1.0),
        (3, 2.0),
    ];
    for (column, value) in damage {
        let mut rows = [[0.0, 1.0, 1.0, 2.0], [2.0, 3.0, 2.0, 3.0]];
        rows[1][column] = value;
        assert!(Dendrogram::from_linkage(&rows, None).unwrap_err().cause().starts_with("merge 1 "));
    }
}

fn path_cost(matrix: &crate::Dissimilarities<'_>, order: &[usize]) -> f64 {
    order.array_windows().map(|&[a, b]| matrix.distance(a, b)).sum()
}

#[test]
fn the_optimal_order_is_the_best_of_all_turnings() {
    let contexts = testing::contexts();
    for seed in 0..6 * testing::SHAPES {
        let random = &mut Random(seed as u64);
        let (n, method) = (1 + random.below(11), ["average", "single", "ill:2"][random.below(3)]);
        let values = testing::matrix(seed, n, random);
        let (matrix, tree) = (testing::view(&values), clustered(&values, method));
        let turned = |turns: usize| {
            let mut orders = Vec::from_iter((0..n).map(|object| vec![object]));
            for (index, merge) in tree.merges().iter().enumerate() {
                let mut parts = [merge.left, merge.right].map(|node| orders[node].clone());
                parts.rotate_left(turns >> index & 1);
                orders.push(parts.concat());
            }
            orders.pop().unwrap()
        };
        let all = Vec::from_iter((0..1 << (n - 1)).map(turned));
        let least = all.iter().map(|order| path_cost(&matrix, order)).fold(f64::INFINITY, f64::min);
        let best =
            tree.optimally_ordered(&matrix, &contexts[random.below(contexts.len())]).unwrap();
        assert!(all.contains(&best.leaf_order()), "seed {seed}");
        assert!(path_cost(&matrix, &best.leaf_order()) <= least * (1.0 + 1e-12), "seed {seed}");
        assert_eq!(
            best.cut(Cut::Count(n.min(3))).unwrap(),
            tree.cut(Cut::Count(n.min(3))).unwrap()
        );
    }
}

#[test]
fn a_large_optimal_order_finds_a_hidden_line_at_every_vector_width() {
    // Complete linkage cuts a line into runs, so the line's own order is among the turnings, and the best.
    let random = &mut Random(5);
    let points = Vec::from_iter((0..1300).map(|_| random.unit()));
    let values = Vec::from_iter(testing::pairs(1300).map(|(i, j)| (points[i] - points[j]).abs()));
    let tree = clustered(&values, "complete");
    for context in testing::contexts().iter().step_by(3) {
        let order = tree.optimally_ordered(&testing::view(&values), context).unwrap().leaf_order();
        let line = || order.iter().map(|&object| points[object]);
        assert!(line().is_sorted() || line().rev().is_sorted());
    }
}
