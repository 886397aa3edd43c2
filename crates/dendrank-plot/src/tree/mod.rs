//! Drawing a tree: its `shape`, the `outline` that fits the page, and a `projection` onto it.

mod annotations;
mod branches;
mod outline;
mod projection;
mod shape;

pub use branches::Branches;
pub use outline::{Outline, Row};
pub use projection::Projection;
pub use shape::Shape;
