//! Figures are tested as pages, where every mark can be measured, and then as files.

mod files;
mod layout;
mod meaning;
mod refusals;

use dendrank::{Context, Dendrogram, Dissimilarities, Metric, Result, Table};

use crate::geometry::{Point, Rect};
use crate::scene::{Mark, Page, Text};
use crate::{Options, Subject, figure};

/// Options as on a command line, without the dashes: `layout=circular hulls=true`.
fn options(words: &str) -> Result<Options> {
    Options::parse(words.split_whitespace().map(|word| word.split_once('=').unwrap()))
}

fn try_page(subject: Subject<'_>, words: &str) -> Result<(Page, Vec<String>)> {
    let mut notes = Vec::new();
    Ok((figure::page(&subject, &options(words)?, &mut notes, &Context::default())?, notes))
}

fn page(subject: Subject<'_>, words: &str) -> Page {
    try_page(subject, words).unwrap_or_else(|error| panic!("{words}: {error}")).0
}

fn contents(page: &Page) -> Vec<&str> {
    page.texts().map(|text| &*text.content).collect()
}

fn marks(page: &Page) -> impl Iterator<Item = &Mark> {
    page.scenes.iter().flat_map(|(_, scene)| &scene.items).map(|item| &item.mark)
}

fn text<'a>(page: &'a Page, content: &str) -> &'a Text {
    let found = page.texts().find(|text| text.content == content);
    found.unwrap_or_else(|| panic!("{content:?} is not among {:?}", contents(page)))
}

/// `n` labelled points of three variables, in four groups.
fn table(n: usize) -> Table<'static> {
    let mut random = fastrand::Rng::with_seed(n as u64);
    let value = |cell: usize| random.f64() + if cell / 3 % 4 == cell % 3 { 2.0 } else { 0.0 };
    let values: Vec<f64> = (0..3 * n).map(value).collect();
    let labels = (0..n).map(|row| format!("site_{row}")).collect();
    Table::new(values, n, 3).unwrap().with_labels(Some(labels), None).unwrap()
}

fn matrix<'a>(table: &'a Table<'a>) -> Dissimilarities<'a> {
    Dissimilarities::of_table(table, Metric::Euclidean, &Context::default()).unwrap()
}

fn dendrogram(rows: &[[f64; 4]], labels: &str) -> Dendrogram {
    Dendrogram::from_linkage(rows, Some(labels.split(' ').map(String::from).collect())).unwrap()
}

/// Cuadras and Oller's Table 1.
fn amino_acids() -> Dendrogram {
    let rows = [
        [0.0, 1.0, 1.0, 2.0],
        [2.0, 3.0, 1.0, 2.0],
        [4.0, 5.0, 1.0, 2.0],
        [7.0, 8.0, 6.0, 2.0],
        [9.0, 10.0, 8.4, 2.0],
        [6.0, 13.0, 9.6, 3.0],
        [11.0, 12.0, 10.7, 4.0],
        [14.0, 15.0, 12.0, 4.0],
        [16.0, 18.0, 18.0, 7.0],
        [17.0, 19.0, 19.1, 11.0],
    ];
    dendrogram(&rows, "His Tyr Asn Asp Glu Lys Gln Arg Gly Cys Trp")
}

/// Each object joins all those before it, at the height that `height` gives.
fn chain(n: usize, height: impl Fn(f64) -> f64) -> Dendrogram {
    let row = |step: usize| {
        let before = if step == 1 { 0 } else { n + step - 2 };
        [before as f64, step as f64, height(step as f64), step as f64 + 1.0]
    };
    Dendrogram::from_linkage(&(1..n).map(row).collect::<Vec<_>>(), None).unwrap()
}

fn of_tree(dendrogram: &Dendrogram) -> Subject<'_> {
    Subject { dendrogram: Some(dendrogram), ..Subject::default() }
}

fn of_matrix<'a>(matrix: &'a Dissimilarities<'a>) -> Subject<'a> {
    Subject { matrix: Some(matrix), ..Subject::default() }
}

/// Fails on what an editor would send back: text that overlaps or is tiny, and anything off the page.
fn assert_tidy(page: &Page, case: &str) {
    let paper = Rect::new(Point::default(), page.size.x, page.size.y);
    let mut texts = Vec::new();
    for (origin, scene) in &page.scenes {
        for item in &scene.items {
            let corners = item.mark.bounds().corners().map(|corner| *origin + corner);
            assert!(corners.iter().all(|at| at.length().is_finite()), "{case}: {item:?}");
            assert!(paper.contains(Rect::around(corners)), "{case}: {item:?} is off the page");
        }
        // The tilde is meant to lie on its μ.
        let own = scene.texts().filter(|text| text.content != "˜");
        texts.extend(own.map(|text| (text, text.corners().map(|corner| *origin + corner))));
    }
    for (index, (text, corners)) in texts.iter().enumerate() {
        assert!(text.size * page.scale > 4.95, "{case}: {text:?} is too small");
        for (other, others) in &texts[..index] {
            let are_apart = is_beyond(corners, others) || is_beyond(others, corners);
            assert!(are_apart, "{case}: {text:?} overlaps {other:?}");
        }
    }
}

/// Whether one of a rectangle's sides has all of `points` outside it, or nearly so.
fn is_beyond(corners: &[Point; 4], points: &[Point; 4]) -> bool {
    (0..4).any(|side| {
        let (from, along) = (corners[side], corners[(side + 1) % 4] - corners[side]);
        points.iter().all(|&at| along.cross(at - from) <= 0.9 * along.length())
    })
}
