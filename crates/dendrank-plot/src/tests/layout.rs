//! Whatever the data, nothing overlaps, is clipped or is too small to read.

use dendrank::{ClusterOptions, CompareOptions, Cut, Method, Reruns};

use super::*;
use crate::scene::Style;

const TREES: [&str; 5] =
    ["figure=dendrogram", "layout=vertical", "layout=circular", "names=none", "leaves=12"];

#[test]
fn every_figure_is_tidy_at_every_size_of_input() {
    let others = [
        "figure=ordination hulls=true overlay=true",
        "figure=scree",
        "figure=additive",
        "figure=heatmap",
        "figure=table",
        "figure=dendrogram,ordination,heatmap title=Sites",
    ];
    for n in [1, 2, 3, 12, 40, 61, 85, 135, 400] {
        let table = table(n);
        let matrix = matrix(&table);
        let subject = Subject { cut: Some(Cut::Count(n.min(11))), ..of_matrix(&matrix) };
        for words in TREES.iter().chain(&others) {
            let (page, case) = (page(subject, words), format!("{n} objects, {words}"));
            assert_tidy(&page, &case);
            assert!(page.size.x * page.scale < 511.0, "{case}: wider than 180 mm");
        }
    }
}

#[test]
fn awkward_trees_are_tidy() {
    let trees = [
        ("a chain", chain(3000, |step| step)),
        ("a star", chain(3000, |_| 1.0)),
        ("one point", chain(30, |_| 0.0)),
        ("reversals", chain(30, |step| 100.0 - step)),
        ("huge heights", chain(30, |step| step * 1e100)),
        ("tiny heights", chain(30, |step| step * 1e-100)),
    ];
    for (name, tree) in &trees {
        for words in TREES.iter().chain(&["figure=ordination", "figure=scree"]) {
            let subject = Subject { cut: Some(Cut::Count(3)), ..of_tree(tree) };
            assert_tidy(&page(subject, words), &format!("{name}, {words}"));
        }
    }
}

#[test]
fn support_and_comparisons_are_tidy() {
    let (table, context) = (table(40), Context::default());
    let matrix = matrix(&table);
    let reruns = Reruns::from_options(Some(20), None, None).unwrap();
    let supported = ClusterOptions { reruns, ..Method::Average.into() };
    let tree = dendrank::cluster(&matrix, supported, &context).unwrap();
    for words in &TREES[..3] {
        let page = page(of_tree(&tree), words);
        assert_tidy(&page, words);
        assert!(page.texts().filter(|text| text.size == 6.0).count() > 30, "{words}");
    }
    for methods in [vec![], vec![Method::Ward], vec![Method::Single, Method::Complete]] {
        let options = CompareOptions { methods, ..CompareOptions::default() };
        let comparison = dendrank::compare(&matrix, &options, &context).unwrap();
        let subject = Subject { comparison: Some(&comparison), ..Subject::default() };
        for words in ["figure=fit", "figure=silhouette", "figure=fit,silhouette"] {
            assert_tidy(&page(subject, words), words);
        }
    }
}

#[test]
fn a_page_has_exactly_the_size_asked_for_and_keeps_its_text_size() {
    let table = table(25);
    let matrix = matrix(&table);
    for figure in ["dendrogram", "ordination", "scree", "heatmap", "dendrogram,ordination"] {
        for (size, font) in [("6x4in", 8.0), ("6x4in", 10.0), ("6in", 6.0)] {
            let words = format!("figure={figure} size={size} font_size={font}");
            let page = page(of_matrix(&matrix), &words);
            let printed = page.size * page.scale;
            assert!((printed.x - 432.0).abs() < 1e-6, "{words}: {printed:?}");
            assert!(
                !size.contains('x') || (printed.y - 288.0).abs() < 1e-6,
                "{words}: {printed:?}"
            );
            assert!((8.0 * page.scale / font - 1.0).abs() < 0.01, "{words}: {}", page.scale);
        }
    }
}

#[test]
fn a_page_too_small_for_its_names_says_so() {
    let tree = chain(200, |step| step);
    let (_, notes) = try_page(of_tree(&tree), "leaves=all size=8x8cm").unwrap();
    assert!(notes.iter().any(|note| note.starts_with("The smallest text is")), "{notes:?}");
}

#[test]
fn a_tree_beside_another_panel_names_all_its_leaves() {
    for (n, words) in [
        (49, "figure=dendrogram,silhouette"),
        (81, "figure=dendrogram,ordination"),
        (70, "figure=dendrogram,scree layout=vertical"),
    ] {
        let table = table(n);
        let page = page(of_matrix(&matrix(&table)), words);
        (0..n).for_each(|row| _ = text(&page, &format!("site_{row}")));
    }
}

#[test]
fn an_ordination_beside_a_tall_tree_is_filled_by_its_points() {
    let table = table(36);
    let page = page(of_matrix(&matrix(&table)), "figure=dendrogram,ordination");
    let is_frame =
        |mark: &&Mark| matches!(mark, Mark::Path(path, Style::RULE) if path.0.len() == 5);
    let frame = marks(&page).find(is_frame).unwrap().bounds();
    let markers = marks(&page).filter(|mark| matches!(mark, Mark::Circle(..))).map(Mark::bounds);
    let points = markers.filter(|&marker| frame.contains(marker)).reduce(Rect::union).unwrap();
    assert!(
        points.height() > 0.65 * frame.height() && frame.width() > 200.0,
        "{points:?} in {frame:?}"
    );
}

#[test]
fn a_larger_ordination_names_no_fewer_and_explains_its_markers() {
    // A tight knot of 70, which a large figure parts into more than 60 markers, and a few outliers.
    let mut random = fastrand::Rng::with_seed(7);
    let spread = |cell: usize| random.f64() * if cell < 140 { 0.015 } else { 1.0 };
    let table = species(Table::new((0..160).map(spread).collect::<Vec<_>>(), 80, 2).unwrap());
    let matrix = matrix(&table);
    let page = |size: &str| page(of_matrix(&matrix), &format!("figure=ordination {size}"));
    let named = |page: Page| contents(&page).concat().matches("Genus").count();
    let counts = [89, 120, 180, 250, 400, 800].map(|size| named(page(&format!("size={size}mm"))));
    assert!(counts[0] > 0 && counts.is_sorted(), "{counts:?}");
    assert!(named(page("italic=true")) >= 10);
    text(&page(""), "Objects");
}

#[test]
fn long_names_leave_a_circle_most_of_its_page() {
    let table = species(table(50));
    let page = page(of_matrix(&matrix(&table)), "figure=dendrogram layout=circular");
    let radius = text(&page, "Genusname_longepithet_0").at.length();
    assert!(2.0 * radius > 0.6 * page.size.x, "{radius} of {:?}", page.size);
}

fn species(table: Table<'_>) -> Table<'_> {
    let labels = (0..table.rows()).map(|row| format!("Genusname_longepithet_{row}")).collect();
    table.with_labels(Some(labels), None).unwrap()
}
