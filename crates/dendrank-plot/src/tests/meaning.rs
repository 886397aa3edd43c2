//! What a figure shows is what the data says.

use dendrank::{ClusterOptions, Cut, MatrixOptions, Method, Reruns, Scale, SpectrumOptions};

use super::*;
use crate::color::{self, Color};
use crate::parts::Palette;
use crate::scene::Style;

fn circles(page: &Page) -> Vec<(Point, Color)> {
    let circle = |mark: &Mark| match *mark {
        Mark::Circle(at, _, Style { fill: Some(fill), stroke: Some(_), .. }) => Some((at, fill)),
        _ => None,
    };
    marks(page).filter_map(circle).collect()
}

fn cut_line(page: &Page) -> Option<Rect> {
    marks(page).find(|mark| matches!(mark, Mark::Path(_, Style::CUT))).map(Mark::bounds)
}

#[test]
fn the_papers_figures_show_its_coincident_points() {
    let tree = amino_acids();
    for (plane, expected) in [
        ("1,2", &["His, Tyr, Asn, Asp", "Glu, Lys", "Gln", "Arg, Gly", "Cys, Trp"][..]),
        ("1,4", &["His, Tyr", "Asn, Asp", "PCo 4 of the dendrogram (8.1% of the trace)"]),
        ("best", &["His, Tyr", "Asn, Asp"]),
        ("6,7", &["Arg", "Gly", "Cys", "Trp"]),
    ] {
        let page = page(of_tree(&tree), &format!("figure=ordination plane={plane}"));
        assert!(
            expected.iter().all(|name| contents(&page).contains(name)),
            "{:?}",
            contents(&page)
        );
    }
    let page = page(of_tree(&tree), "figure=additive");
    assert!(["His, Tyr", "Gln", "Cys, Trp"].iter().all(|name| contents(&page).contains(name)));
}

#[test]
fn a_scree_plot_colours_each_kind_of_eigenvalue() {
    let spectrum =
        dendrank::spectrum(&amino_acids(), SpectrumOptions::default(), &Context::default());
    let page = page(Subject { spectrum: Some(&spectrum.unwrap()), ..Subject::default() }, "");
    let (mu, tilde, lambda) = (color::NEUTRAL, color::PURPLE, color::TEAL);
    assert_eq!(fills(&page)[..10], [mu, mu, mu, tilde, mu, lambda, lambda, lambda, lambda, lambda]);
}

#[test]
fn an_ordination_has_one_scale_in_any_frame() {
    // The corners of a 4 by 3 rectangle.
    let values = [4.0, 3.0, 5.0, 5.0, 3.0, 4.0];
    let matrix = Dissimilarities::condensed(&values[..], MatrixOptions::default()).unwrap();
    for size in ["20x8cm", "8x20cm"] {
        let page = page(of_matrix(&matrix), &format!("figure=ordination size={size}"));
        let corners = Rect::around(circles(&page).into_iter().map(|(at, _)| at));
        assert!((corners.width() / corners.height() - 4.0 / 3.0).abs() < 1e-9);
    }
}

#[test]
fn a_cluster_has_one_colour_in_every_figure() {
    let table = table(16);
    let matrix = matrix(&table);
    let tree = dendrank::cluster(&matrix, dendrank::Method::Average, &Context::default()).unwrap();
    let tree = tree.optimally_ordered(&matrix, &Context::default()).unwrap();
    let subject = Subject { cut: Some(Cut::Count(4)), matrix: Some(&matrix), ..of_tree(&tree) };
    let pages = ["dendrogram", "heatmap", "ordination"]
        .map(|name| page(subject, &format!("figure={name} size=30cm")));
    for (object, &cluster) in tree.cut(Cut::Count(4)).unwrap().membership.iter().enumerate() {
        let (name, expected) = (tree.objects().label(object), color::CLUSTERS[cluster - 1]);
        for page in &pages[..2] {
            let y = text(page, &name).at.y;
            let stem = |mark: &Mark| match mark {
                Mark::Path(path, style) if path.points().all(|at| (at.y - y).abs() < 1e-6) => {
                    style.stroke
                }
                _ => None,
            };
            assert_eq!(marks(page).find_map(stem), Some(expected), "{name}");
        }
        let label = text(&pages[2], &name).bounds();
        let distance = |at: Point| (label.nearest(at) - at).length();
        let nearest =
            circles(&pages[2]).into_iter().min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
        assert_eq!(nearest.unwrap().1, expected, "{name}");
    }
}

#[test]
fn the_cut_is_drawn_in_the_inputs_units() {
    let (values, scale) = ([0.9, 0.2, 0.3], Scale::Similarity { top: None });
    let matrix =
        Dissimilarities::condensed(&values[..], MatrixOptions { scale, ..Default::default() })
            .unwrap();
    let page = page(Subject { cut: Some(Cut::Height(0.6)), ..of_matrix(&matrix) }, "");
    assert!((cut_line(&page).unwrap().center().x - text(&page, "0.6").at.x).abs() < 1e-6);
    assert!(text(&page, "0.8").at.x > text(&page, "0.6").at.x, "the closest are at the tips");
    text(&page, "Similarity (minimedian linkage)");
}

#[test]
fn a_reversal_is_marked_and_no_line_pretends_to_cut_it() {
    let tree =
        dendrogram(&[[0.0, 1.0, 1.0, 2.0], [2.0, 4.0, 3.0, 3.0], [3.0, 5.0, 2.0, 4.0]], "a b c d");
    let (page, notes) =
        try_page(Subject { cut: Some(Cut::Count(2)), ..of_tree(&tree) }, "").unwrap();
    assert!((circles(&page)[0].0.x - text(&page, "2.0").at.x).abs() < 1e-6);
    assert_eq!((cut_line(&page), notes.len()), (None, 1));
}

#[test]
fn wedges_and_markers_account_for_every_object() {
    let balanced = |n: usize| {
        let mut sizes = vec![1.0; n];
        let row = |merge: usize| {
            sizes.push(sizes[2 * merge] + sizes[2 * merge + 1]);
            [2.0 * merge as f64, 2.0 * merge as f64 + 1.0, sizes[n + merge], sizes[n + merge]]
        };
        Dendrogram::from_linkage(&(0..n - 1).map(row).collect::<Vec<_>>(), None).unwrap()
    };
    let tree = balanced(1 << 12);
    for figure in ["dendrogram", "ordination"] {
        let page = page(of_tree(&tree), &format!("figure={figure} "));
        let count = |text: &str| text.strip_prefix("n = ")?.replace(',', "").parse::<usize>().ok();
        assert_eq!(
            contents(&page).into_iter().filter_map(count).sum::<usize>(),
            1 << 12,
            "{figure}"
        );
    }
}

#[test]
fn metadata_is_matched_by_label_and_what_it_lacks_is_missing() {
    let tree = dendrogram(&[[0.0, 1.0, 1.0, 2.0], [2.0, 3.0, 3.0, 3.0]], "a b c");
    let strings = |words: &str| words.split(' ').map(String::from).collect::<Vec<_>>();
    let metadata =
        Table::new(vec![0.0, 1.0, 0.0], 3, 1).unwrap().with_categories(0, strings("wet dry"));
    let metadata = metadata.with_labels(Some(strings("z c a")), Some(strings("Soil"))).unwrap();
    let (page, notes) =
        try_page(Subject { metadata: Some(&metadata), ..of_tree(&tree) }, "").unwrap();
    let beside = |name: &str| {
        let y = text(&page, name).at.y;
        marks(&page).find_map(|mark| match mark {
            Mark::Path(_, style) if (mark.bounds().center().y - y).abs() < 1e-6 => style.fill,
            _ => None,
        })
    };
    let [dry, wet, ..] = color::CATEGORIES;
    assert_eq!(["a", "b", "c"].map(beside), [wet, color::UNKNOWN, dry].map(Some));
    assert!(notes[0].contains("(1, such as \"b\")"), "{notes:?}");
}

#[test]
fn a_heat_map_is_in_leaf_order_and_becomes_an_image_when_large() {
    // The points 0, 10, 1 and 11 on a line.
    let values = [10.0, 1.0, 11.0, 9.0, 1.0, 10.0];
    let small = Dissimilarities::condensed(&values[..], MatrixOptions::default()).unwrap();
    let is_dark = |mark: &Mark| matches!(mark, Mark::Path(_, Style { fill: Some(fill), .. }) if fill.0[0] < 50);
    let cells: Vec<bool> = marks(&page(of_matrix(&small), "")).take(16).map(is_dark).collect();
    assert_eq!(cells, (0..16).map(|cell| cell / 8 == cell % 4 / 2).collect::<Vec<_>>());

    let table = table(1100);
    let page = page(of_matrix(&matrix(&table)), "");
    assert!(matches!(marks(&page).next(), Some(Mark::Image(_, image)) if image.width == 1000));
    text(&page, "1,100 objects");
}

#[test]
fn a_figure_says_when_a_tie_decided_its_cut() {
    let tree = amino_acids();
    let notes = |k| try_page(Subject { cut: Some(Cut::Count(k)), ..of_tree(&tree) }, "").unwrap().1;
    assert!(notes(3).is_empty() && notes(9)[0].starts_with("A tie decided this cut"));
}

#[test]
fn support_says_how_it_was_found() {
    let table = table(8);
    for (bootstrap, tie_check, start) in
        [(Some(5), None, "Bootstrap"), (None, Some(5), "Tie check")]
    {
        let reruns = Reruns::from_options(bootstrap, tie_check, None).unwrap();
        let options = ClusterOptions { reruns, ..Method::Average.into() };
        let tree = dendrank::cluster(&matrix(&table), options, &Context::default()).unwrap();
        assert!(contents(&page(of_tree(&tree), "")).iter().any(|text| text.starts_with(start)));
    }
}

#[test]
fn only_heights_that_are_similarities_are_called_so() {
    let options =
        MatrixOptions { scale: Scale::Similarity { top: Some(1.0) }, ..Default::default() };
    let matrix = Dissimilarities::condensed(&[0.9, 0.2, 0.3][..], options).unwrap();
    for (method, title) in [
        (Method::Ward, "1 − height (ward linkage)"),
        (Method::Centroid, "1 − height (centroid linkage)"),
        (Method::Average, "Similarity (average linkage)"),
    ] {
        let tree = dendrank::cluster(&matrix, method, &Context::default()).unwrap();
        text(&page(of_tree(&tree), ""), title);
    }
}

/// A chain of groups of these sizes, each of which is whole below a height of 1.
fn outbreaks(sizes: &[usize]) -> Dendrogram {
    let mut values = Vec::new();
    for (spot, &size) in sizes.iter().enumerate() {
        values.extend((0..size).map(|member| (spot * (spot + 9)) as f64 + 0.01 * member as f64));
    }
    let table = Table::new(values, sizes.iter().sum(), 1).unwrap();
    dendrank::cluster(&matrix(&table), Method::Single, &Context::default()).unwrap()
}

fn fills(page: &Page) -> Vec<Color> {
    let fill = |mark: &Mark| match mark {
        Mark::Path(_, style) | Mark::Circle(_, _, style) => style.fill,
        _ => None,
    };
    marks(page).filter_map(fill).collect()
}

#[test]
fn among_many_clusters_the_largest_get_the_colours_and_stay_in_sight() {
    // The deepest lies beyond any number of rows.
    let mut sizes = vec![1; 200];
    (sizes[3], sizes[150], sizes[190]) = (12, 5, 3);
    let tree = outbreaks(&sizes);
    let subject = Subject { cut: Some(Cut::Height(1.0)), ..of_tree(&tree) };
    for figure in ["figure=dendrogram", "figure=ordination"] {
        let fills = fills(&page(subject, figure));
        let shown = color::CLUSTERS.map(|color| fills.contains(&color));
        assert_eq!(shown, std::array::from_fn(|index| index < 3), "{figure}");
    }
    text(&page(subject, ""), "n = 5");
}

#[test]
fn neighbouring_clusters_never_share_a_colour() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let sizes: Vec<usize> = (0..30).map(|_| random.usize(1..6)).collect();
        let tree = outbreaks(&sizes);
        let Palette(mut paints) =
            Palette::new(&tree.cut(Cut::Height(1.0)).unwrap(), &tree.leaf_order());
        assert!(paints.iter().all(|paint| (paint.size == 1) == (paint.color == color::ALONE)));
        paints.retain(|paint| paint.size > 1);
        assert!(paints.array_windows().all(|[a, b]| a.color != b.color));
    }
}
