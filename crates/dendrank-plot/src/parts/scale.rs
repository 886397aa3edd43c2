//! Values as places on a line, round values among them, and numbers as text.

use crate::font;
use crate::geometry::extent;

/// The least distance between ticks, and between those of a count, which are best all shown.
const TICK_GAPS: [f64; 2] = [17.0, 11.0];
/// The most steps on an axis of any length, so that a long one is not a ruler.
const MOST_STEPS: [f64; 2] = [8.0, 20.0];

#[derive(Clone, Debug, PartialEq)]
pub struct Tick {
    pub place: f64,
    /// A number, perhaps as in `2e−7`.
    pub label: String,
}

impl Tick {
    /// Its label as a paper prints it: the part on the line, and any exponent.
    pub fn parts(&self) -> (String, &str) {
        match self.label.split_once('e') {
            Some(("1", exponent)) => ("10".into(), exponent),
            Some((factor, exponent)) => (format!("{factor}×10"), exponent),
            None => (self.label.clone(), ""),
        }
    }

    pub fn width(&self) -> f64 {
        let (base, exponent) = self.parts();
        font::width(&base, font::SMALL) + font::width(exponent, font::LEAST)
    }
}

/// A linear map from values to places. Either pair may descend.
#[derive(Clone, Copy, Debug)]
pub struct Linear {
    values: [f64; 2],
    pub places: [f64; 2],
}

impl Linear {
    pub fn new(values: [f64; 2], places: [f64; 2]) -> Self {
        Self { values, places }
    }

    /// For correlations and the like, with a little room beyond the least and the greatest.
    pub fn around(values: impl Iterator<Item = f64>, places: [f64; 2]) -> Self {
        let [least, most] = extent(values).unwrap_or([0.0, 1.0]);
        let margin = (0.06 * (most - least)).max(0.01);
        Self::new([least - margin, most + margin], places)
    }

    /// The least and the greatest value.
    pub fn range(self) -> [f64; 2] {
        let [a, b] = self.values;
        [a.min(b), a.max(b)]
    }

    /// Where the two values are equal, everything lies at the first place.
    pub fn place(self, value: f64) -> f64 {
        let ([a, b], [from, to]) = (self.values, self.places);
        // Halved, differences cannot overflow.
        let share = (value / 2.0 - a / 2.0) / (b / 2.0 - a / 2.0);
        if share.is_finite() { from + share * (to - from) } else { from }
    }

    /// Multiples of 1, 2 or 5 times a power of ten, with room between their labels.
    pub fn ticks(self, side_by_side: bool, least_step: f64) -> Vec<Tick> {
        self.spaced(TICK_GAPS[0], MOST_STEPS[0], side_by_side, least_step)
    }

    /// Ticks at whole numbers, side by side.
    pub fn whole_ticks(self) -> Vec<Tick> {
        self.spaced(TICK_GAPS[1], MOST_STEPS[1], true, 1.0)
    }

    fn spaced(self, gap: f64, most_steps: f64, side_by_side: bool, least_step: f64) -> Vec<Tick> {
        let ([least, most], length) = (self.range(), (self.places[1] - self.places[0]).abs());
        let steps = (length / gap).clamp(2.5, most_steps);
        let rough = (most / steps - least / steps).max(least_step);
        let (power, largest) = (10f64.powf(rough.log10().floor()), least.abs().max(most.abs()));
        let at_step = |step: f64| {
            let multiples =
                (least / step - 1e-9).ceil() as i64..=(most / step + 1e-9).floor() as i64;
            let tick =
                |value| Tick { place: self.place(value), label: rounded(value, step, largest) };
            multiples.map(|multiple| tick(multiple as f64 * step)).collect::<Vec<_>>()
        };
        let has_room = |ticks: &Vec<Tick>| {
            ticks.array_windows().all(|[a, b]| {
                let needed = match side_by_side {
                    true => a.width().max(b.width()) + 5.0,
                    false => 1.3 * font::SMALL,
                };
                (b.place - a.place).abs() >= needed
            })
        };
        [1.0, 2.0, 5.0, 10.0, 20.0, 50.0]
            .map(|factor| factor * power)
            .into_iter()
            .filter(|&step| step.is_normal() && step >= rough * 0.999 && step > 1e-14 * largest)
            .map(at_step)
            .find(has_room)
            .filter(|ticks| !ticks.is_empty())
            .unwrap_or_else(|| vec![Tick { place: self.place(least), label: number(least) }])
    }
}

/// `value` with the digits that show a difference of `step`, among values up to `largest`.
fn rounded(value: f64, step: f64, largest: f64) -> String {
    let magnitude = |value: f64| (value.abs().log10() + 1e-9).floor() as i32;
    let text = match value {
        0.0 => "0".into(),
        _ if !(1e-3..1e7).contains(&largest) => {
            format!("{value:.*e}", (magnitude(value) - magnitude(step)).max(0) as usize)
        }
        _ if step >= 1.0 && largest >= 1e4 => {
            format!("{}{}", if value < 0.0 { "-" } else { "" }, count(value.abs().round() as usize))
        }
        _ => format!("{value:.*}", (-magnitude(step)).max(0) as usize),
    };
    text.replace('-', "−")
}

/// `value` to four significant digits, without trailing zeros.
pub fn number(value: f64) -> String {
    let short: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    let is_plain = short == 0.0 || (1e-4..1e7).contains(&short.abs());
    if is_plain { (short + 0.0).to_string() } else { format!("{short:e}") }.replace('-', "−")
}

/// A whole number, with commas between thousands.
pub fn count(count: usize) -> String {
    let mut digits = count.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
    digits
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: [f64; 2], length: f64) -> Vec<String> {
        let ticks = Linear::new(values, [0.0, length]).ticks(true, 0.0);
        ticks.into_iter().map(|tick| tick.label).collect()
    }

    #[test]
    fn ticks_are_round_and_thin_out_on_a_short_axis() {
        assert_eq!(labels([0.0, 0.6], 200.0), ["0", "0.1", "0.2", "0.3", "0.4", "0.5", "0.6"]);
        assert_eq!(labels([0.6, 0.0], 80.0), ["0", "0.2", "0.4", "0.6"]);
        assert_eq!(labels([-25e3, 25e3], 120.0), ["−20,000", "0", "20,000"]);
        assert_eq!(labels([0.0, 3e-9], 100.0), ["0", "1e−9", "2e−9", "3e−9"]);
    }

    #[test]
    fn any_range_has_a_few_distinct_ticks_on_the_axis() {
        for values in
            [[0.0, 0.0], [-f64::MAX, f64::MAX], [0.0, 5e-324], [1.0, 1.0 + 1e-15], [1e9, 1e9 + 3.0]]
        {
            let ticks = Linear::new(values, [0.0, 200.0]).ticks(true, 0.0);
            assert!((1..10).contains(&ticks.len()), "{values:?}");
            assert!(ticks.iter().all(|tick| (-0.1..200.1).contains(&tick.place)), "{ticks:?}");
            assert!(ticks.array_windows().all(|[a, b]| a.label != b.label), "{ticks:?}");
        }
    }

    #[test]
    fn counts_group_thousands() {
        assert_eq!([7, 999, 1000, 1234567].map(count), ["7", "999", "1,000", "1,234,567"]);
    }
}
