//! Trees as flat arrays. None is ever walked by recursion.

mod cophenetic;
mod cut;
mod dendrogram;
mod layout;
mod levels;
mod optimal_order;
mod paths;
mod phylogeny;
mod support;
#[cfg(test)]
mod tests;

pub(crate) use cophenetic::CopheneticRows;
pub use cut::{Clusters, Cut};
pub use dendrogram::{Dendrogram, Merge, Tie};
pub use layout::LeafOrder;
pub(crate) use levels::Levels;
pub use phylogeny::{Builder as TreeBuilder, Node, Tree};
pub use support::{Perturbation, Reruns, Support};
