//! Pieces that several figures share.

mod axis;
mod coloring;
mod legend;
mod palette;
mod placer;
mod scale;

pub use axis::{Axis, Side};
pub use coloring::Coloring;
pub use legend::{Key, Legend, Symbol};
pub use palette::{Paint, Palette};
pub use placer::Placer;
pub use scale::{Linear, Tick, count, number};
