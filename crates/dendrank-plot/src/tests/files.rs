//! The bytes of each format.

use std::io::Cursor;

use dendrank::{Cut, ErrorKind};

use super::*;
use crate::{Drawing, Format, draw};

const FORMATS: [Format; 4] = [Format::Svg, Format::Png, Format::Pdf, Format::Html];

fn drawing(subject: Subject<'_>, words: &str, format: Format) -> Drawing {
    draw(&subject, &options(words).unwrap(), format, &Context::default()).unwrap()
}

fn pair(labels: &str) -> Dendrogram {
    dendrogram(&[[0.0, 1.0, 1.0, 2.0]], labels)
}

#[test]
fn labels_stay_text() {
    let tree = pair("</script><b>&\" \u{0}\u{202e}<!--");
    for format in [Format::Svg, Format::Html] {
        let text = String::from_utf8(drawing(of_tree(&tree), "title=<i>", format).bytes).unwrap();
        assert!(text.contains(">&lt;/script&gt;&lt;b&gt;&amp;&quot;</text>"));
        assert!(text.contains(">\\u{0}\\u{202e}&lt;!--</text>"));
        assert!(!["<b>", "<i>", "<!--", "\0"].iter().any(|markup| text.contains(markup)));
    }
}

#[test]
fn a_png_has_the_pixels_and_the_resolution_asked_for() {
    let tree = amino_acids();
    let subject = Subject { cut: Some(Cut::Count(2)), ..of_tree(&tree) };
    let bytes = drawing(subject, "size=3x2in dpi=254", Format::Png).bytes;
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    assert_eq!(
        (reader.info().size(), reader.info().pixel_dims.unwrap().xppu),
        ((762, 508), 10_000)
    );
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let has =
        |cluster: usize| pixels.chunks(3).any(|pixel| pixel == crate::color::CLUSTERS[cluster].0);
    assert_eq!([0, 1, 2].map(has), [true, true, false]);
}

#[test]
fn a_character_that_no_font_has_is_reported_where_it_matters() {
    let (common, unassigned) = (pair("Ångström Ωж"), pair("a \u{e0fff}"));
    for format in [Format::Png, Format::Pdf] {
        assert_eq!(drawing(of_tree(&common), "", format).notes, [""; 0]);
        assert!(
            drawing(of_tree(&unassigned), "", format).notes[0].starts_with("No installed font")
        );
    }
    assert_eq!(drawing(of_tree(&unassigned), "", Format::Svg).notes, [""; 0]);
}

#[test]
fn every_format_takes_one_or_two_objects_and_gives_the_same_bytes_again() {
    for n in [1, 2, 30] {
        let table = table(n);
        let matrix = matrix(&table);
        for format in FORMATS {
            let [first, second] = [(); 2].map(|()| drawing(of_matrix(&matrix), "dpi=50", format));
            assert!(first == second && !first.bytes.is_empty(), "{n} objects as {format:?}");
        }
    }
}

#[test]
fn a_very_large_tree_gives_a_small_file() {
    let tree = chain(100_000, f64::sqrt);
    for figure in ["dendrogram", "ordination"] {
        let size = drawing(of_tree(&tree), &format!("figure={figure}"), Format::Svg).bytes.len();
        assert!(size < 1_000_000, "{figure}: {size}");
    }
}

#[test]
fn a_cancelled_job_stops() {
    let (tree, context) = (amino_acids(), Context::default());
    context.cancel();
    for format in FORMATS {
        let error = draw(&of_tree(&tree), &Options::default(), format, &context).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled);
    }
}
