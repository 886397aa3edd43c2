//! Numbers as people write them, and the decimal mark that a file's numbers show.

use dendrank::{Error, Result};

use crate::{Decimal, excerpt};

const NOT_AVAILABLE: [&str; 8] = ["", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "?"];
/// These stand for a missing number, but among words they may be a category, as opposed to `+`.
const PLACEHOLDERS: [&str; 4] = ["-", "–", "—", "."];

pub(crate) fn is_not_available(cell: &str) -> bool {
    NOT_AVAILABLE.contains(&cell)
}

/// A cell's number, NaN if it is missing, or `None` if it is a word.
pub(crate) fn parse(cell: &str) -> Option<f64> {
    // Of words, only infinity, NaN and the marks for a missing value could be anything else.
    if cell.starts_with(|c: char| c.is_ascii_alphabetic() && !matches!(c, 'i' | 'I' | 'n' | 'N')) {
        return None;
    }
    let missing = || (is_not_available(cell) || PLACEHOLDERS.contains(&cell)).then_some(f64::NAN);
    let respelt = || {
        let could_be = cell.contains([',', '−']) && !cell.starts_with(char::is_alphabetic);
        could_be.then(|| fast_float2::parse(cell.replace(',', ".").replace('−', "-")).ok())?
    };
    fast_float2::parse(cell).ok().or_else(missing).or_else(respelt)
}

/// The refusal of a word that stands where a number should. `column` counts from 0.
pub(crate) fn not_a_number(line: u64, column: usize, word: &str) -> Error {
    let is_grouped = word.contains(|c: char| c.is_ascii_digit())
        && word.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ".,'’-".contains(c));
    Error::data(
        format!("line {line}, column {}: {} is not a number", column + 1, excerpt(word)),
        if is_grouped {
            "Remove any thousands separators, and use one separator between cells."
        } else {
            "Correct it, and keep units and notes out of the file."
        },
    )
}

/// What some numbers show of the point and of the comma.
#[derive(Clone, Default)]
pub(crate) struct Marks([Mark; 2]);

#[derive(Clone, Default)]
struct Mark {
    /// A number that has it, and its line.
    example: Option<(u64, String)>,
    /// Whether it was seen where no thousands separator could stand.
    is_decimal: bool,
}

impl Marks {
    /// Whether further numbers with a point can tell nothing new.
    pub fn has_decimal_point(&self) -> bool {
        self.0[Decimal::Point as usize].is_decimal
    }

    pub fn note(&mut self, number: &str, line: u64) {
        let Some(at) = number.bytes().position(|byte| byte == b'.' || byte == b',') else { return };
        let mark = &mut self.0[usize::from(number.as_bytes()[at] == b',')];
        if !mark.is_decimal && number.len() > 1 {
            let (whole, decimals) =
                (number[..at].trim_start_matches(['-', '−']), &number[at + 1..]);
            let like_thousands = (1..=3).contains(&whole.len())
                && !whole.starts_with('0')
                && decimals.len() == 3
                && decimals.parse::<u16>().is_ok();
            mark.is_decimal = !like_thousands;
            mark.example.get_or_insert_with(|| (line, number.to_owned()));
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (mark, other) in self.0.iter_mut().zip(&other.0) {
            mark.is_decimal |= other.is_decimal;
            mark.example = [&mark.example, &other.example].into_iter().flatten().min().cloned();
        }
    }

    /// Fails if the numbers mix decimal marks, or their mark could as well separate thousands.
    ///
    /// A point is trusted unless there is reason to `doubt_point`, as between semicolons.
    pub fn check(&self, decimal: Option<Decimal>, doubt_point: bool) -> Result<()> {
        const ONE_MARK: &str = "Use one decimal mark, and no thousands separators.";
        const IN_DOUBT: &str = "could have decimals or thousands";
        let [point, comma] = &self.0;
        let ((line, example), problem, remedy) = match (&point.example, &comma.example, decimal) {
            (Some(_), Some(example), _) | (None, Some(example), Some(Decimal::Point)) => {
                (example, "has a comma, but the decimal mark is a point", ONE_MARK)
            }
            (Some(example), None, Some(Decimal::Comma)) => {
                (example, "has a point, but the decimal mark is a comma", ONE_MARK)
            }
            (None, Some(example), None) if !comma.is_decimal => (
                example,
                IN_DOUBT,
                "Remove thousands separators, or confirm decimals with `--decimal comma`.",
            ),
            (Some(example), None, None) if doubt_point && !point.is_decimal => (
                example,
                IN_DOUBT,
                "Remove thousands separators, or confirm decimals with `--decimal point`.",
            ),
            _ => return Ok(()),
        };
        Err(Error::data(format!("line {line}: the number {} {problem}", excerpt(example)), remedy))
    }
}
