//! CSV and TSV output, in which a label is never a formula.

use std::io::{self, Write};

use dendrank::spreadsheet::push_text;

use crate::{Measure, push_number};

/// NaN is written as an empty cell.
pub(crate) fn or_missing(number: Option<f64>) -> f64 {
    number.unwrap_or(f64::NAN)
}

pub(crate) struct Sheet<W: Write> {
    out: W,
    delimiter: char,
    /// The row so far, with a delimiter after each cell.
    line: String,
}

impl<W: Write> Sheet<W> {
    pub fn new(out: W, delimiter: char) -> Self {
        Self { out, delimiter, line: String::new() }
    }

    /// Writes a row of texts and then numbers.
    pub fn row(
        &mut self,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
        numbers: impl IntoIterator<Item = f64>,
    ) -> io::Result<()> {
        for text in texts {
            push_text(&mut self.line, text.as_ref(), self.delimiter);
            self.line.push(self.delimiter);
        }
        self.numbers(numbers);
        self.line.pop();
        writeln!(self.out, "{}", self.line)?;
        self.line.clear();
        Ok(())
    }

    /// Writes rows of named measures, under their names.
    pub fn measures<const N: usize>(
        &mut self,
        rows: impl Iterator<Item = [(&'static str, Measure); N]>,
    ) -> io::Result<()> {
        let cell = |(_, measure)| match measure {
            Measure::Text(text) => text.unwrap_or_default(),
            Measure::Count(count) => count.map_or(String::new(), |count| count.to_string()),
            Measure::Number(number) => number.map_or(String::new(), |number| number.to_string()),
        };
        for (index, row) in rows.enumerate() {
            if index == 0 {
                self.row(row.iter().map(|(name, _)| name), [])?;
            }
            self.row(row.map(cell), [])?;
        }
        Ok(())
    }

    /// Adds numbers to a row that is not yet ended.
    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = f64>) {
        for number in numbers {
            if !number.is_nan() {
                push_number(&mut self.line, number);
            }
            self.line.push(self.delimiter);
        }
    }
}
