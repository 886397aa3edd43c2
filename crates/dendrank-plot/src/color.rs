//! Colours: the palettes of clusters and categories, and the ramps of quantities.

use std::fmt;

use crate::parts::Linear;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub [u8; 3]);

const fn rgb(hex: u32) -> Color {
    Color([(hex >> 16) as u8, (hex >> 8) as u8, hex as u8])
}

pub const INK: Color = rgb(0x000000);
pub const PAPER: Color = rgb(0xffffff);
/// What belongs to no one cluster.
pub const NEUTRAL: Color = rgb(0x555555);
/// A cluster of one object, among more clusters than there are colours.
pub const ALONE: Color = rgb(0x999999);
/// A missing value.
pub const UNKNOWN: Color = rgb(0xbbbbbb);
/// Lines that only guide the eye.
pub const GUIDE: Color = rgb(0xd4d4d4);

/// The six of Okabe and Ito's colours that show as thin lines on white, and two darker ones.
pub const CLUSTERS: [Color; 8] = [
    rgb(0x0072b2),
    rgb(0xd55e00),
    rgb(0x009e73),
    rgb(0xcc79a7),
    rgb(0xe69f00),
    rgb(0x56b4e9),
    rgb(0x332288),
    rgb(0x661100),
];

pub const INDIGO: Color = rgb(0x332288);
pub const ROSE: Color = rgb(0xcc6677);
pub const PURPLE: Color = rgb(0xaa4499);
pub const OLIVE: Color = rgb(0x999933);
pub const TEAL: Color = rgb(0x44aa99);

/// Paul Tol's muted colours, so that a category is not mistaken for a cluster.
///
/// The first few, which are the most used, are dark enough for small markers.
pub const CATEGORIES: [Color; 9] =
    [INDIGO, ROSE, OLIVE, rgb(0x88ccee), rgb(0x882255), PURPLE, rgb(0xddcc77), rgb(0x117733), TEAL];

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Colours for a range of values.
#[derive(Clone, Copy)]
pub struct Ramp {
    gradient: colorous::Gradient,
    scale: Linear,
    /// Whether some values lie beyond each end, and take its colour.
    pub clipped: [bool; 2],
}

impl Ramp {
    /// The number of shades. One more index stands for a missing value.
    pub const SHADES: u8 = 255;

    /// From pale at the first value to dark at the second.
    pub fn darkening(pale: f64, dark: f64) -> Self {
        Self::new(colorous::YELLOW_GREEN_BLUE, [pale, dark], [0.0, 1.0])
    }

    /// Blue below zero, and red above.
    pub fn diverging(reach: f64) -> Self {
        Self::new(colorous::RED_BLUE, [-reach, reach], [1.0, 0.0])
    }

    /// For markers, of which the palest must still show on white.
    pub fn for_markers(range: [f64; 2]) -> Self {
        Self::new(colorous::VIRIDIS, range, [0.0, 0.95])
    }

    fn new(gradient: colorous::Gradient, values: [f64; 2], stops: [f64; 2]) -> Self {
        Self { gradient, scale: Linear::new(values, stops), clipped: [false; 2] }
    }

    /// The least and the greatest value.
    pub fn range(&self) -> [f64; 2] {
        self.scale.range()
    }

    /// A value's index in [`Self::palette`].
    pub fn shade(&self, value: f64) -> u8 {
        if value.is_nan() {
            return Self::SHADES;
        }
        let [least, most] = self.range();
        (self.scale.place(value.clamp(least, most)) * f64::from(Self::SHADES - 1)).round() as u8
    }

    pub fn palette(&self) -> Vec<Color> {
        (0..=Self::SHADES).map(|shade| self.color_of_shade(shade)).collect()
    }

    pub fn color(&self, value: f64) -> Color {
        self.color_of_shade(self.shade(value))
    }

    fn color_of_shade(&self, shade: u8) -> Color {
        if shade == Self::SHADES {
            return UNKNOWN;
        }
        Color(self.gradient.eval_rational(shade.into(), Self::SHADES.into()).into_array())
    }
}
