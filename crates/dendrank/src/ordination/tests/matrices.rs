use super::*;
use crate::random::Random;
use crate::testing::{self, SHAPES, contexts, view};
use crate::{Dissimilarities, MatrixOptions, Scale};

fn fit(values: &[f64], options: PcoaOptions) -> Ordination {
    pcoa(&view(values), options, &Context::default()).unwrap()
}

fn awkward(shape: usize, n: usize) -> Vec<f64> {
    let values = testing::matrix(shape, n, &mut Random(shape as u64));
    if shape == 6 { values.iter().map(|value| value.powf(0.01)).collect() } else { values }
}

#[test]
fn leading_axes_agree_with_a_dense_solver() {
    let contexts = contexts();
    for shape in 0..SHAPES {
        for (n, axes) in [
            (30, Axes::All),
            (171, Axes::Count(3)),
            (333, Axes::Count(12)),
            (150, Axes::Variance(0.5)),
        ] {
            println!("shape {shape}, n = {n}");
            let (values, sqrt) = (awkward(shape, n), shape % 3 == 2);
            let distance = lookup(&values, n);
            let b =
                inner_products(n, |i, j| if sqrt { distance(i, j).sqrt() } else { distance(i, j) });
            let options = PcoaOptions { sqrt, ..unit_axes(axes) };
            let found =
                pcoa(&view(&values), options, &contexts[(shape + n) % contexts.len()]).unwrap();
            assert_solves(&found, &b);
            let (least, slack) = (dense_spectrum(&b)[n - 2], 1e-9 * found.eigenvalues[0]);
            match found.lowest {
                Some(Lowest { value, converged: true }) => assert_close(&[value], &[least], slack),
                Some(Lowest { value, .. }) => assert!(least - slack <= value && value < 0.0),
                None => assert!(least > -slack),
            }
        }
    }
}

#[test]
fn a_block_does_not_hide_copies_of_an_eigenvalue() {
    // Twenty groups alike, each a line: one eigenvalue nineteen times over, then another twenty times.
    let value = |(i, j): (usize, usize)| if i / 20 == j / 20 { (j - i) as f64 } else { 30.0 };
    let values: Vec<f64> = testing::pairs(400).map(value).collect();
    let found = fit(&values, unit_axes(Axes::Count(22)));
    assert_solves(&found, &inner_products(400, lookup(&values, 400)));
    assert!(found.repeated.iter().all(|&repeated| repeated));
}

#[test]
fn threads_change_nothing_and_layouts_only_rounding() {
    for (n, axes) in [(300, Axes::Count(4)), (450, Axes::All)] {
        let values = awkward(9, n);
        let expected = fit(&values, unit_axes(axes));
        for context in contexts().iter().step_by(contexts().len() / 3) {
            assert!(
                pcoa(&view(&values), unit_axes(axes), context).unwrap().coordinates
                    == expected.coordinates
            );
        }
        let square: Vec<f32> = (0..n * n)
            .map(|index| 100.0 - lookup(&values, n)(index / n, index % n) as f32)
            .collect();
        let options =
            MatrixOptions { scale: Scale::Similarity { top: None }, ..MatrixOptions::default() };
        let matrix = Dissimilarities::square(&square[..], options, &Context::default()).unwrap();
        assert_close(
            &pcoa(&matrix, unit_axes(axes), &Context::default()).unwrap().coordinates,
            &expected.coordinates,
            1e-9,
        );
    }
}

#[test]
fn shuffled_rows_keep_their_coordinates_and_signs() {
    for n in [20, 160] {
        let values = awkward(1, n);
        let [first, second] = [0, 1].map(|seed| {
            let order = testing::permutation(n, &mut Random(seed));
            let shuffled: Vec<f64> =
                testing::pairs(n).map(|(i, j)| lookup(&values, n)(order[i], order[j])).collect();
            let options = MatrixOptions {
                labels: Some(order.iter().map(usize::to_string).collect()),
                ..MatrixOptions::default()
            };
            let fit = pcoa(
                &Dissimilarities::condensed(&shuffled[..], options).unwrap(),
                unit_axes(Axes::Count(3)),
                &Context::default(),
            )
            .unwrap();
            let mut restored = vec![0.0; 3 * n];
            fit.coordinates
                .iter()
                .enumerate()
                .for_each(|(index, &x)| restored[index / n * n + order[index % n]] = x);
            restored
        });
        assert_close(&first, &second, 1e-7);
    }
}

#[test]
fn a_rectangle_at_any_scale() {
    for scale in [1.0, 1e-5, 1e100] {
        let found =
            fit(&[4.0, 3.0, 5.0, 5.0, 3.0, 4.0].map(|value| value * scale), unit_axes(Axes::All));
        assert_close(
            &found.eigenvalues,
            &[16.0, 9.0, 0.0].map(|value| value * scale * scale),
            1e-12 * scale * scale,
        );
        assert_close(&found.shares(), &[0.64, 0.36, 0.0], 1e-12);
        assert_eq!(found.lowest, None);
    }
}

#[test]
fn a_negative_eigenvalue_is_kept_and_can_be_corrected() {
    let values = [1.0, 1.0, 1.0, 2.0, 2.0, 2.0];
    let options = PcoaOptions { axes: Axes::All, ..PcoaOptions::default() };
    assert_close(&fit(&values, options).eigenvalues, &[2.0, 2.0, -0.25], 1e-12);
    let one = fit(&values, PcoaOptions { axes: Axes::Count(1), ..options });
    assert_close(&[one.shares()[0], one.lowest.unwrap().value], &[2.0 / 3.75, -0.25], 1e-12);
    assert_eq!(one.repeated, [true]);
    assert_close(
        &fit(&values, PcoaOptions { sqrt: true, ..options }).eigenvalues,
        &[1.0, 1.0, 0.25],
        1e-12,
    );
    for (correction, constant, value) in
        [(Correction::Lingoes, 0.25, 2.25), (Correction::Cailliez, 0.366025, 2.799038)]
    {
        let found = fit(&values, PcoaOptions { correction: Some(correction), ..options });
        assert_close(&found.eigenvalues, &[value, value, 0.0], 1e-6);
        assert_close(&[found.correction.unwrap().1], &[constant], 1e-6);
    }
}

#[test]
fn each_correction_is_the_least_that_makes_the_distances_euclidean() {
    for (seed, correction) in
        (0..8).flat_map(|seed| [Correction::Lingoes, Correction::Cailliez].map(|c| (seed, c)))
    {
        let (n, options) = (
            [25, 140][seed % 2],
            PcoaOptions { correction: Some(correction), ..unit_axes(Axes::Count(4)) },
        );
        let (values, tree) =
            (awkward([1, 2, 9, 11][seed / 2], n), super::trees::phylogeny(n, seed as u64, 0));
        let check = |found: Ordination, distance: &dyn Fn(usize, usize) -> f64| {
            let constant = found.correction.unwrap().1;
            let b = inner_products(n, |i, j| match correction {
                _ if i == j => 0.0,
                Correction::Lingoes => (distance(i, j).powi(2) + 2.0 * constant).sqrt(),
                Correction::Cailliez => distance(i, j) + constant,
            });
            assert_solves(&found, &b);
            assert!(constant > 0.0);
            assert_close(&dense_spectrum(&b)[n - 2..], &[0.0], 1e-9 * found.eigenvalues[0]);
        };
        check(fit(&values, options), &lookup(&values, n));
        check(pcoa(&tree, options, &Context::default()).unwrap(), &path_length(&tree));
    }
}

#[test]
fn projection_places_old_and_new_objects() {
    let (n, context) = (30, Context::default());
    let (values, tree) = (awkward(1, n), super::trees::phylogeny(n, 1, 0));
    let matrix = view(&values);
    type Distance<'a> = &'a dyn Fn(usize, usize) -> f64;
    let sources: [(Source<'_>, Distance<'_>); 2] =
        [((&matrix).into(), &lookup(&values, n)), ((&tree).into(), &path_length(&tree))];
    for ((source, distance), sqrt) in
        sources.into_iter().flat_map(|source| [(source, false), (source, true)])
    {
        let found = pcoa(
            source,
            PcoaOptions { axes: Axes::Count(3), sqrt, unit: sqrt, correction: None },
            &context,
        )
        .unwrap();
        let row: Vec<f64> = (0..n).map(|j| distance(7, j)).collect();
        assert_close(
            &found.project(&row).unwrap(),
            &[0, 1, 2].map(|axis| found.axis(axis)[7]),
            1e-9,
        );
    }
    // The rectangle's centre, and a point 1 along its long side from there.
    let rectangle = fit(&[4.0, 3.0, 5.0, 5.0, 3.0, 4.0], PcoaOptions::default());
    let (near, far) = (1.5f64.hypot(1.0), 1.5f64.hypot(3.0));
    let placed = rectangle.project(&[2.5, 2.5, 2.5, 2.5, near, far, near, far]).unwrap();
    assert_close(&placed, &[0.0, 0.0, rectangle.axis(0)[0].signum(), 0.0], 1e-12);
    assert!(rectangle.project(&[1.0, f64::NAN, 1.0, 1.0]).is_err());
}

#[test]
fn a_matrix_that_is_not_ultrametric_has_a_violating_triple_named() {
    for shape in [0, 1, 2, 3, 5, 7, 9, 10, 11] {
        let values = awkward(shape, 40);
        let error = spectrum(&view(&values), SpectrumOptions::default(), &Context::default())
            .err()
            .unwrap();
        let numbers: Vec<f64> =
            error.cause().split([' ', ',']).filter_map(|word| word.parse().ok()).collect();
        let [a, c, ac, ab, bc, b] = numbers[..] else { panic!("{error}") };
        let distance = |i: f64, j: f64| lookup(&values, 40)(i as usize, j as usize);
        assert_eq!([ac, ab, bc], [distance(a, c), distance(a, b), distance(b, c)]);
        assert!(ac > ab.max(bc));
    }
}

#[test]
fn a_bad_value_is_named() {
    for n in [4, 120] {
        let mut values = awkward(1, n);
        values[1] = f64::NAN;
        assert_eq!(
            pcoa(&view(&values), PcoaOptions::default(), &Context::default()).err().unwrap().cell(),
            Some((0, 2))
        );
    }
}

#[test]
fn the_leading_axes_of_all_are_those_asked_for_alone() {
    // The paths round a cycle of five, with one shortened: not Euclidean, and no eigenvalue repeats.
    let values = [0.7, 2.0, 2.0, 1.0, 1.0, 2.0, 2.0, 1.0, 2.0, 1.0];
    let solve = |axes| fit(&values, PcoaOptions { axes, ..PcoaOptions::default() });
    let (mut all, two) = (solve(Axes::All), solve(Axes::Count(2)));
    assert_ne!(all.notes, two.notes);
    all.truncate(2);
    assert_eq!(all.to_bytes(), two.to_bytes());
}
