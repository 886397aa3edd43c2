//! The example and the theorems of Cuadras and Oller (1987), with its misprints corrected.

use super::trees::awkward_dendrograms;
use super::*;
use crate::testing::{pairs, view};
use crate::{Dissimilarities, MatrixOptions};

const ACIDS: [&str; 11] =
    ["His", "Tyr", "Asn", "Asp", "Glu", "Lys", "Gln", "Arg", "Gly", "Cys", "Trp"];

/// Table 1, with the two heights that item 8 changes.
fn table_1(first_four: f64, last_four: f64) -> Vec<f64> {
    let nodes = [
        (0..2, 1.0),
        (2..4, 1.0),
        (4..6, 1.0),
        (7..9, 6.0),
        (9..11, 8.4),
        (4..7, 9.6),
        (0..4, first_four),
        (7..11, last_four),
        (4..11, 18.0),
        (0..11, 19.1),
    ];
    pairs(11)
        .map(|(i, j)| {
            nodes.iter().find(|(acids, _)| acids.contains(&i) && acids.contains(&j)).unwrap().1
        })
        .collect()
}

fn labelled(values: &[f64]) -> Dissimilarities<'_> {
    Dissimilarities::condensed(
        values,
        MatrixOptions { labels: Some(ACIDS.map(String::from).into()), ..MatrixOptions::default() },
    )
    .unwrap()
}

fn example() -> Spectrum {
    spectrum(&labelled(&table_1(10.7, 12.0)), SpectrumOptions::default(), &Context::default())
        .unwrap()
}

fn gap(fit: &Ordination, axes: impl IntoIterator<Item = usize>, i: usize, j: usize) -> f64 {
    axes.into_iter().map(|axis| (fit.axis(axis)[i] - fit.axis(axis)[j]).powi(2)).sum::<f64>().sqrt()
}

#[test]
fn tables_1_and_2() {
    let fit = all_axes(&labelled(&table_1(10.7, 12.0)));
    assert_close(
        &fit.eigenvalues,
        &[610.043, 446.288, 117.236, 113.990, 60.437, 35.28, 18.0, 0.5, 0.5, 0.5],
        6e-4,
    );
    let printed = [
        [9.8, 9.8, 9.8, 9.8, -4.7, -4.7, -4.31, -6.49, -6.49, -6.26, -6.26],
        [-0.803, -0.803, -0.803, -0.803, 10.0, 10.0, 8.86, -6.58, -6.58, -6.25, -6.25],
        [-0.032, -0.032, -0.032, -0.032, -0.076, -0.076, -0.027, -5.33, -5.33, 5.5, 5.5],
        [-5.34, -5.34, 5.34, 5.34, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
        [0.05, 0.05, 0.05, 0.05, 3.0, 3.0, -6.52, 0.07, 0.07, 0.09, 0.09],
        [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 4.2, -4.2],
        [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 3.0, -3.0, 0.0, 0.0],
    ];
    for (axis, printed) in printed.iter().enumerate() {
        let sign = fit.axis(axis).iter().zip(printed).map(|(a, b)| a * b).sum::<f64>().signum();
        assert_close(fit.axis(axis), &printed.map(|x| x * sign), 0.06);
    }
    let mut last: Vec<Vec<f64>> = (7..10)
        .map(|axis| fit.axis(axis)[..6].iter().map(|x| (x.abs() * 1e9).round() / 1e9).collect())
        .collect();
    last.sort_by(|a, b| b.partial_cmp(a).unwrap());
    assert_eq!(
        last,
        [
            [0.5, 0.5, 0.0, 0.0, 0.0, 0.0],
            [0.0, 0.0, 0.5, 0.5, 0.0, 0.0],
            [0.0, 0.0, 0.0, 0.0, 0.5, 0.5]
        ]
    );
}

#[test]
fn item_1_the_partition_and_its_eigenvalues() {
    let Spectrum { structure, origins, .. } = example();
    let describe = |class: &Class| {
        format!(
            "{} {}",
            class.members.iter().map(|&acid| ACIDS[acid]).collect::<String>(),
            class.height
        )
    };
    let classes: Vec<String> = structure.unwrap().classes().iter().map(describe).collect();
    assert_eq!(classes, ["AsnAsp 1", "GluLys 1", "HisTyr 1", "ArgGly 6", "CysTrp 8.4", "Gln 0"]);
    let kinds: Vec<Kind> = origins.iter().take(7).map(|origin| origin.kind.clone()).collect();
    assert_eq!(
        kinds,
        [
            Kind::Other,
            Kind::Other,
            Kind::Other,
            Kind::Between(vec![0, 2]),
            Kind::Other,
            Kind::Within(4),
            Kind::Within(3)
        ]
    );
    assert_close(&[origins[3].value], &[(2.0 * 10.7f64.powi(2) - 1.0) / 2.0], 1e-13);
}

#[test]
fn items_2_to_4_what_pairs_of_axes_show() {
    let values = table_1(10.7, 12.0);
    let fit = all_axes(&labelled(&values));
    assert_eq!((fit.view([0, 1]).points, gap(&fit, [0, 1], 0, 3)), (5, 0.0));
    assert_eq!(
        example().views(&Context::default()).unwrap(),
        Some([fit.view([0, 1]), View { axes: [0, 3], points: 6 }])
    );
    // Formula (17), corrected: √(2μ̃/n), not 10.7.
    assert_close(
        &[gap(&fit, [3], 0, 3), gap(&fit, [5, 6], 7, 8), gap(&fit, [5, 6], 9, 10)],
        &[10.677, 6.0, 8.4],
        5e-4,
    );
    assert!((5..10).all(|axis| fit.axis(axis)[6] == 0.0));
    let contrast = fit.contrast(0).unwrap();
    assert_eq!(
        [contrast.positive, contrast.negative]
            .map(|clade| (clade.size, clade.span.map(|acid| ACIDS[acid]))),
        [(4, ["Asn", "His"]), (7, ["Arg", "Gln"])]
    );
}

#[test]
fn items_5_and_7_the_ladder() {
    let structure = example().structure.unwrap();
    let rungs: Vec<String> = (1..=structure.top_rung())
        .map(|rung| structure.rung(rung).iter().map(usize::to_string).collect())
        .collect();
    assert_eq!(rungs, ["66225541133", "22223331111", "22221111111", "11111111111"]);
    let sequence = structure.sequence();
    assert_eq!(
        sequence.iter().map(|term| term.rung).collect::<Vec<_>>(),
        [0, 0, 0, 0, 0, 1, 1, 1, 2, 3]
    );
    let values: Vec<f64> = sequence.iter().map(|term| term.value).collect();
    assert_close(&values, &[0.5, 0.5, 0.5, 18.0, 35.28, 46.08, 57.245, 72.0, 162.0, 182.405], 1e-9);
    // C₂ has three clusters, and the gathered two give its own matrix the eigenvalue 162.
    assert_close(&all_axes(&view(&[19.1, 19.1, 18.0])).eigenvalues[1..], &[162.0], 1e-12);
}

#[test]
fn item_8_a_monotone_change_reorders_the_eigenvalues() {
    let changed = |height| {
        spectrum(&view(&table_1(height, 17.0)), SpectrumOptions::default(), &Context::default())
            .unwrap()
    };
    assert_close(&changed(16.7).eigenvalues[..4], &[481.810, 377.996, 278.390, 261.970], 6e-4);
    assert_close(&changed(17.7).eigenvalues[..4], &[462.005, 375.933, 312.790, 261.954], 6e-4);
    std::assert_matches!(changed(16.7).origins[2].kind, Kind::Between(_));
}

#[test]
fn the_largest_eigenvalue_can_be_repeated() {
    let values: Vec<f64> = pairs(6).map(|(i, j)| if i / 2 == j / 2 { 2.0 } else { 4.0 }).collect();
    assert_eq!(all_axes(&view(&values)).eigenvalues, [14.0, 14.0, 2.0, 2.0, 2.0]);
}

/// The awkward dendrograms of three or more objects that have no reversals, with their distances.
fn ultrametrics() -> impl Iterator<Item = (Dendrogram, Vec<f64>)> {
    let usable =
        awkward_dendrograms().into_iter().filter(|tree| tree.n() > 2 && tree.reversals() == 0);
    usable
        .map(|tree| (tree.cophenetic(&Context::default()).unwrap(), tree))
        .map(|(values, tree)| (tree, values))
}

#[test]
fn theorems_1_and_2_the_proximity_matrix() {
    for (tree, values) in ultrametrics() {
        let (n, distance) = (tree.n(), lookup(&values, tree.n()));
        let (least, most) = (tree.merges()[0].height, tree.merges()[n - 2].height);
        for x in [most * most / 2.0, most * most + 1e-3] {
            let found =
                proximity_spectrum(&tree, x, SpectrumOptions::default(), &Context::default())
                    .unwrap();
            let tolerance = 1e-10 * found[0];
            assert_close(
                &found,
                &dense_eigenvalues(&Mat::from_fn(n, n, |i, j| x - distance(i, j).powi(2) / 2.0)),
                tolerance,
            );
            assert_close(&found[n - 1..], &[least * least / 2.0], tolerance);
            for class in spectrum_of(&tree).structure.unwrap().classes() {
                let copies = found
                    .iter()
                    .filter(|&value| (value - class.height.powi(2) / 2.0).abs() <= tolerance)
                    .count();
                assert!(copies >= class.members.len() - 1);
            }
        }
        assert!(
            proximity_spectrum(
                &tree,
                most * most / 2.1 - 1e-9,
                SpectrumOptions::default(),
                &Context::default()
            )
            .is_err()
        );
    }
}

#[test]
fn theorem_3_the_classes_give_eigenvalues() {
    // Squared heights below 1e-100 of the largest count as zero.
    for (tree, _) in ultrametrics()
        .filter(|(_, values)| values.iter().all(|&d| d == 0.0 || (1e-20..1e30).contains(&d)))
    {
        let Spectrum { eigenvalues, origins, structure, .. } = spectrum_of(&tree);
        let (structure, tolerance) = (structure.unwrap(), 1e-12 * eigenvalues[0]);
        for (index, class) in
            structure.classes().iter().enumerate().filter(|(_, class)| class.members.len() > 1)
        {
            let origin = origins.iter().find(|origin| origin.kind == Kind::Within(index)).unwrap();
            assert_eq!(
                (origin.value, origin.multiplicity),
                (class.height.powi(2) / 2.0, class.members.len() - 1)
            );
            assert_eq!(origin.value == eigenvalues[0], structure.classes().len() == 1);
        }
        assert_close(
            &eigenvalues[tree.n() - 2..],
            &[tree.merges()[0].height.powi(2) / 2.0],
            tolerance,
        );
        assert_eq!(
            structure.sequence().iter().map(|term| term.multiplicity).sum::<usize>(),
            tree.n() - 1
        );
    }
}

#[test]
fn theorem_4_and_formula_16_the_blocks_and_the_additive_tree() {
    for (tree, _) in ultrametrics() {
        let fit = all_axes(&tree);
        let ((structure, blocks), tolerance) = (fit.blocks().unwrap(), 1e-9 * fit.eigenvalues[0]);
        let (classes, additive) = (structure.classes(), structure.additive_tree().unwrap());
        let block =
            |q: usize| (0..blocks.len()).filter(|&axis| blocks[axis] == q).collect::<Vec<_>>();
        let (placing, path) = (block(0), path_length(&additive));
        assert_eq!(placing.len(), classes.len() - 1);
        for (q, class) in classes.iter().enumerate() {
            for &[a, b] in class.members.array_windows() {
                assert_close(
                    &[gap(&fit, block(q + 1), a, b).powi(2)],
                    &[class.height.powi(2)],
                    tolerance,
                );
                assert_eq!(gap(&fit, placing.clone(), a, b), 0.0);
            }
            let outside = || (0..tree.n()).filter(|object| !class.members.contains(object));
            assert!(
                block(q + 1)
                    .iter()
                    .all(|&axis| outside().all(|object| fit.axis(axis)[object] == 0.0))
            );
            for (p, other) in classes[..q].iter().enumerate() {
                assert_close(
                    &[gap(&fit, placing.clone(), class.members[0], other.members[0]).powi(2)],
                    &[path(p, q)],
                    tolerance,
                );
            }
        }
    }
}

#[test]
fn formula_13_loosening_a_class_lowers_the_other_eigenvalues() {
    let sum_of_mu = |values: &[f64]| {
        let origins = spectrum(&view(values), SpectrumOptions::default(), &Context::default())
            .unwrap()
            .origins;
        origins
            .iter()
            .filter(|origin| !matches!(origin.kind, Kind::Within(_)))
            .map(|origin| origin.value * origin.multiplicity as f64)
            .sum::<f64>()
    };
    let mut checked = 0;
    for (tree, values) in ultrametrics() {
        let (n, structure) = (tree.n(), spectrum_of(&tree).structure.unwrap());
        let Class { members, height } = &structure.classes()[0];
        let inside = |(i, j)| members.contains(&i) && members.contains(&j);
        let nearest = (0..n)
            .filter(|object| !members.contains(object))
            .map(|object| lookup(&values, n)(object, members[0]));
        let Some(nearest) = nearest.reduce(f64::min).filter(|nearest| *nearest > 1.01 * height)
        else {
            continue;
        };
        let epsilon = (nearest.powi(2) - height.powi(2)) / 2.0;
        let loosened: Vec<f64> = pairs(n)
            .zip(&values)
            .map(|(pair, &d)| if inside(pair) { (d * d + epsilon).sqrt() } else { d })
            .collect();
        let expected = sum_of_mu(&values)
            - ((n - members.len()) * (members.len() - 1)) as f64 * epsilon / (2 * n) as f64;
        assert_close(&[sum_of_mu(&loosened)], &[expected], 1e-11 * expected);
        checked += 1;
    }
    assert!(checked > 10);
}
