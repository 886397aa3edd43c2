//! Figures of dendrograms and ordinations as SVG, PNG and PDF, and a one-page report.
//!
//! [`draw`] is the whole interface. It takes what is known ([`Subject`]), choices read from text
//! ([`Options`]) and a [`Format`], and returns the bytes of a file.
//!
//! ```
//! use dendrank::{Context, Cut, Dissimilarities, MatrixOptions};
//! use dendrank_plot::{Format, Options, Subject};
//!
//! let values = [1.0, 3.0, 7.0, 2.0, 6.0, 4.0];
//! let matrix = Dissimilarities::condensed(&values[..], MatrixOptions::default())?;
//! let subject = Subject { matrix: Some(&matrix), cut: Some(Cut::Count(2)), ..Subject::default() };
//! let options = Options::parse([("figure", "dendrogram,ordination"), ("size", "18cm")])?;
//! let drawing = dendrank_plot::draw(&subject, &options, Format::Pdf, &Context::default())?;
//! assert!(drawing.bytes.starts_with(b"%PDF"));
//! # Ok::<(), dendrank::Error>(())
//! ```
//!
//! Each of the `panels` draws a `scene`, `compose` fits the scenes to a page, and `render` writes it.

mod color;
mod compose;
mod figure;
mod font;
mod geometry;
mod options;
mod panels;
mod parts;
mod render;
mod report;
mod scene;
mod subject;
#[cfg(test)]
mod tests;
mod tree;

use dendrank::{Context, Result};

pub use crate::options::{Format, Options};
pub use crate::subject::Subject;

/// What journals ask of a picture with lines and colours.
const DPI: f64 = 300.0;

/// The result of [`draw`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawing {
    /// The file's contents. SVG and HTML are UTF-8.
    pub bytes: Vec<u8>,
    /// What the user should be told, such as that some names had no room.
    pub notes: Vec<String>,
}

/// Draws a figure or, for [`Format::Html`], the report.
///
/// ```
/// use dendrank::{Context, Dendrogram};
/// use dendrank_plot::{Format, Options, Subject};
///
/// let tree = Dendrogram::from_linkage(&[[0.0, 1.0, 3.0, 2.0]], Some(vec!["oak".into(), "ash".into()]))?;
/// let subject = Subject { dendrogram: Some(&tree), ..Subject::default() };
/// let drawing = dendrank_plot::draw(&subject, &Options::default(), Format::Svg, &Context::default())?;
/// assert!(String::from_utf8_lossy(&drawing.bytes).contains(">oak</text>"));
/// # Ok::<(), dendrank::Error>(())
/// ```
pub fn draw(
    subject: &Subject<'_>,
    options: &Options,
    format: Format,
    context: &Context,
) -> Result<Drawing> {
    let mut notes = Vec::new();
    let mut page = || figure::page(subject, options, &mut notes, context);
    let bytes = match format {
        Format::Svg => render::svg::render(&page()?, false, context)?.into(),
        Format::Png => {
            render::png::render(&page()?, options.dpi.unwrap_or(DPI), &mut notes, context)?
        }
        Format::Pdf => render::pdf::render(&page()?, &mut notes, context)?,
        Format::Html => report::write(subject, options, &mut notes, context)?.into(),
    };
    Ok(Drawing { bytes, notes: distinct(notes) })
}

fn distinct(mut notes: Vec<String>) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    notes.retain(|note| seen.insert(note.clone()));
    notes
}
