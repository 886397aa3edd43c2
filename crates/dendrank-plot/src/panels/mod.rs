//! One module for each kind of figure.

mod dendrogram;
mod fit;
mod heatmap;
mod ordination;
mod scree;
mod silhouette;

use dendrank::Result;

pub use self::dendrogram::TreePanel;
pub use self::heatmap::Heatmap;
pub use self::ordination::Scatter;
pub use self::scree::Scree;
pub use self::silhouette::Silhouette;
use crate::options::Kind;
use crate::scene::Scene;
use crate::subject::Material;

/// The size of a plot, without the text round it. A panel chooses what is not given.
#[derive(Clone, Copy, Debug, Default)]
pub struct Room {
    pub width: Option<f64>,
    pub height: Option<f64>,
}

impl Room {
    /// The width and height of a plain chart, which with its axes fills one column of a journal.
    fn chart(self) -> (f64, f64) {
        let width = self.width.unwrap_or(210.0);
        (width, self.height.unwrap_or((0.7 * width).min(200.0)))
    }
}

/// A figure whose data is ready, and that can be drawn at any size.
pub trait Panel {
    fn draw(&self, room: Room) -> Result<Scene>;

    /// Whether it needs a row of the page to itself.
    fn is_wide(&self) -> bool {
        false
    }

    /// A width of plot that is enough for it, if its neighbour could use the rest.
    fn modest_width(&self) -> Option<f64> {
        None
    }

    /// By what factor it may grow in height, to end level with its neighbour.
    fn most_stretch(&self) -> f64 {
        2.0
    }
}

pub fn build<'a>(kind: Kind, material: &'a Material<'a>) -> Result<Box<dyn Panel + 'a>> {
    Ok(match kind {
        Kind::Dendrogram if material.subject.dendrogram.is_some() => {
            Box::new(TreePanel::of_dendrogram(material)?)
        }
        Kind::Dendrogram | Kind::Tree => Box::new(TreePanel::of_tree(material)?),
        Kind::Additive => Box::new(dendrogram::Additive::new(material)?),
        Kind::Ordination => Box::new(Scatter::new(material, material.options.plane)?),
        Kind::Scree => Box::new(Scree::new(material)?),
        Kind::Heatmap => Box::new(Heatmap::of_matrix(material)?),
        Kind::Table => Box::new(Heatmap::of_table(material)?),
        Kind::Fit => Box::new(fit::Fit::new(material)?),
        Kind::Silhouette => Box::new(Silhouette::new(material)?),
    })
}
