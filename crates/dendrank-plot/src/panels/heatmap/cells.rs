//! The coloured cells of a heat map: rectangles while they are few, and then an image.

use std::sync::Arc;

use dendrank::{Context, Result};

use crate::color::Ramp;
use crate::geometry::{Path, Rect, extent, point};
use crate::scene::{Image, Mark, Scene, Style};

/// The most pixels on a side. Larger grids are averaged in blocks.
const MOST_PIXELS: usize = 1000;
/// The most rows, and the most columns, of a block that are read for its mean.
const SAMPLES: usize = 2;
/// The most cells that are drawn as rectangles.
const MOST_SHAPES: usize = 4000;
/// The share of a large grid's values at each end that may not stretch the colours.
const OUTLIERS: f64 = 0.005;

/// A grid of values, or of the means of blocks of them. NaN is a missing value.
pub struct Grid {
    pub width: usize,
    pub height: usize,
    pub values: Vec<f64>,
}

impl Grid {
    pub fn sample(
        rows: usize,
        columns: usize,
        value: impl Fn(usize, usize) -> f64,
        context: &Context,
    ) -> Result<Self> {
        let samples = |count: usize| -> Vec<Vec<usize>> {
            let pixels = count.min(MOST_PIXELS);
            let block = |pixel: usize| {
                let (from, to) = (pixel * count / pixels, (pixel + 1) * count / pixels);
                (from..to).step_by((to - from).div_ceil(SAMPLES)).collect()
            };
            (0..pixels).map(block).collect()
        };
        let (down, across) = (samples(rows), samples(columns));
        let mut values = Vec::with_capacity(down.len() * across.len());
        for (index, rows) in down.iter().enumerate() {
            context.report("drawing", index as f64 / down.len() as f64)?;
            values.extend(across.iter().map(|columns| {
                let cells =
                    rows.iter().flat_map(|&row| columns.iter().map(move |&column| (row, column)));
                let known =
                    cells.map(|(row, column)| value(row, column)).filter(|value| !value.is_nan());
                let (sum, count) =
                    known.fold((0.0, 0.0), |(sum, count), value| (sum + value / 4.0, count + 0.25));
                sum / count
            }));
        }
        Ok(Self { width: across.len(), height: down.len(), values })
    }

    /// The range that the colours cover.
    pub fn range(&self) -> [f64; 2] {
        let mut known: Vec<f64> =
            self.values.iter().copied().filter(|value| value.is_finite()).collect();
        let whole = extent(known.iter().copied()).unwrap_or_default();
        if known.len() <= MOST_SHAPES {
            return whole;
        }
        let ranks = [OUTLIERS, 1.0 - OUTLIERS].map(|share| (share * known.len() as f64) as usize);
        let [least, most] = ranks.map(|rank| *known.select_nth_unstable_by(rank, f64::total_cmp).1);
        if least < most { [least, most] } else { whole }
    }

    /// `ramp`, told which of its ends some values lie beyond.
    pub fn clipping(&self, mut ramp: Ramp) -> Ramp {
        let ([least, most], [low, high]) =
            (ramp.range(), extent(self.values.iter().copied()).unwrap_or_default());
        ramp.clipped = [low < least, high > most];
        ramp
    }
}

pub struct Cells(Arc<Image>);

impl Cells {
    pub fn new(grid: &Grid, ramp: &Ramp) -> Self {
        // Viewers blur a small image that they enlarge, so each cell gets several pixels.
        let repeats = |side: usize| {
            if grid.values.len() > MOST_SHAPES { (MOST_PIXELS / side).max(1) } else { 1 }
        };
        let (across, down) = (repeats(grid.width), repeats(grid.height));
        let rows = grid.values.chunks(grid.width).flat_map(|row| std::iter::repeat_n(row, down));
        let shades = rows
            .flatten()
            .flat_map(|&value| std::iter::repeat_n(ramp.shade(value), across))
            .collect();
        Self(Arc::new(Image {
            width: grid.width * across,
            height: grid.height * down,
            shades,
            palette: ramp.palette(),
        }))
    }

    pub fn draw(&self, area: Rect, scene: &mut Scene) {
        let Image { width, height, .. } = *self.0;
        if width * height > MOST_SHAPES {
            return scene.add(Mark::Image(area, Arc::clone(&self.0)));
        }
        let size = point(area.width() / width as f64, area.height() / height as f64);
        for (index, color) in self.0.colors().enumerate() {
            let corner = point(
                area.left + size.x * (index % width) as f64,
                area.top + size.y * (index / width) as f64,
            );
            // Each reaches under the next, or smoothing would leave pale seams between them.
            let far = area.nearest(corner + size * 1.5);
            scene.path(Path::rect(Rect::around([corner, far])), Style::fill(color));
        }
    }
}
