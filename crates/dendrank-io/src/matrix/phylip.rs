//! PHYLIP's distance matrices: a count, and then a name and its values for each object.
//!
//! A file declares neither its triangle nor where a name ends, and a row may run
//! over several lines. So each reading is tried on the start of the file, and the
//! first under which every row ends with a line is taken.

use dendrank::{Context, Error, MAX_OBJECTS, Result};

use super::{Form, MatrixFile, Rows};
use crate::lines::{Lines, PIECE_BYTES, Piece, last_line_end, split_lines};
use crate::number::{self, not_a_number};
use crate::{excerpt, limits, pipeline};

const STRICT_NAME_CHARS: usize = 10;
/// Enough for several rows at full precision.
const TRIAL_BYTES_PER_OBJECT: usize = 100;
const REMEDY: &str = "PHYLIP's format is a count, then each object's name with its row of a square matrix or a triangle. Check the count, and the row.";

const FORMS: [Form; 5] = [
    Form { lower: true, diagonal: true, upper: true },
    Form { lower: true, diagonal: false, upper: false },
    Form { lower: true, diagonal: true, upper: false },
    Form { lower: false, diagonal: true, upper: true },
    Form { lower: false, diagonal: false, upper: true },
];

/// Where a row's name ends.
#[derive(Clone, Copy)]
enum Naming {
    /// Before the first number after its first word.
    Relaxed,
    /// At a tab, as Mash writes names that hold anything.
    Tabbed,
    /// After ten characters, even if a number starts right there.
    Strict,
}

impl Naming {
    fn end(self, line: &str) -> usize {
        match self {
            Self::Relaxed => {
                let mut words = line.split_ascii_whitespace().skip(1);
                let first_number = words.find(|word| value(word).is_some());
                first_number.map_or(line.len(), |word| word.as_ptr().addr() - line.as_ptr().addr())
            }
            Self::Tabbed => line.find('\t').unwrap_or(line.len()),
            Self::Strict => {
                line.char_indices().nth(STRICT_NAME_CHARS).map_or(line.len(), |(at, _)| at)
            }
        }
    }
}

/// PHYLIP has no decimal commas, and a comma there is more likely a separator.
fn value(word: &str) -> Option<f64> {
    fast_float2::parse(word).ok().or_else(|| number::parse(word).filter(|value| value.is_nan()))
}

/// The count at the start of a file, if the file is PHYLIP and not a triangle without labels.
pub(crate) fn count(start: &[u8]) -> Option<u64> {
    let start = String::from_utf8_lossy(start);
    let mut lines = split_lines(&start).map(str::trim).filter(|line| !line.is_empty());
    let digits = lines.next().filter(|line| line.bytes().all(|byte| byte.is_ascii_digit()))?;
    let count = digits.parse().unwrap_or(u64::MAX);
    let Some(second) = lines.next() else {
        return Some(count).filter(|&count| count > MAX_OBJECTS as u64);
    };
    let third = lines.next();
    let last_word = third.unwrap_or(second).split_ascii_whitespace().next_back()?;
    // The second row of a triangle is two numbers. PHYLIP's first is so only for a lone object.
    let cells: Vec<&str> =
        second.split_ascii_whitespace().map(|cell| cell.trim_end_matches([',', ';'])).collect();
    let widens = cells.len() == 2 && cells.iter().all(|cell| number::parse(cell).is_some());
    let is_column = value(second).is_some() && third.is_none_or(|third| value(third).is_some());
    let is_lone_object = count == 1 && third.is_none() && value(last_word) == Some(0.0);
    (count > 0 && !is_column && !last_word.contains([',', ';']) && (!widens || is_lone_object))
        .then_some(count)
}

/// A piece of the file, with each word parsed.
#[derive(Default)]
struct Words {
    piece: Piece,
    values: Vec<Option<f64>>,
    /// For each line, where its words end.
    ends: Vec<usize>,
}

impl Words {
    fn parse(&mut self) -> Result<()> {
        self.values.clear();
        self.ends.clear();
        for line in split_lines(self.piece.text()?) {
            self.values.extend(line.split_ascii_whitespace().map(value));
            self.ends.push(self.values.len());
        }
        Ok(())
    }
}

/// One reading of the file, as far as it has got.
struct Reading {
    naming: Naming,
    rows: Rows,
    has_count: bool,
    /// The name and first line of a row that needs more values.
    open_row: Option<(String, u64)>,
    values: Vec<f64>,
    last_line: u64,
}

impl Reading {
    fn new(n: usize, form: Form, naming: Naming) -> Self {
        let rows = Rows::new(n, form);
        Self { naming, rows, has_count: false, open_row: None, values: Vec::new(), last_line: 0 }
    }

    fn take(&mut self, words: &Words, context: &Context) -> Result<()> {
        let mut start = 0;
        for ((line, text), &end) in
            (words.piece.line..).zip(split_lines(words.piece.text()?)).zip(&words.ends)
        {
            if start < end && std::mem::replace(&mut self.has_count, true) {
                self.last_line = line;
                self.take_line(text, &words.values[start..end], context)?;
            }
            start = end;
        }
        Ok(())
    }

    fn take_line(&mut self, text: &str, words: &[Option<f64>], context: &Context) -> Result<()> {
        let line = self.last_line;
        let Some(len) = self.rows.next_len() else {
            return Err(self.refuse(format!(
                "the file goes on after the {} rows that it claims",
                self.rows.n
            )));
        };
        let mut name_words = 0;
        if self.open_row.is_none() {
            let (name, rest) = text.split_at(self.naming.end(text));
            name_words = name.split_ascii_whitespace().count();
            let is_space = |c: char| c.is_ascii_whitespace();
            if name_words == 0 {
                return Err(self.refuse("the row has no name".into()));
            }
            let joined = rest.split(is_space).next().unwrap_or_default();
            if !joined.is_empty() && !name.ends_with(is_space) {
                self.values
                    .push(value(joined).ok_or_else(|| not_a_number(line, name_words, joined))?);
            }
            self.open_row = Some((name.trim_ascii().into(), line));
        } else if words[0].is_none() {
            return Err(self.wrong_length(len));
        }
        if let Some(column) = (name_words..words.len()).find(|&column| words[column].is_none()) {
            return Err(not_a_number(
                line,
                column,
                text.split_ascii_whitespace().nth(column).unwrap_or_default(),
            ));
        }
        self.values.extend(words[name_words..].iter().flatten());
        if self.values.len() > len {
            return Err(self.wrong_length(len));
        }
        match self.open_row.take_if(|_| self.values.len() == len) {
            Some((name, line)) => self.rows.push(name, line, &mut self.values, context),
            None => Ok(()),
        }
    }

    fn refuse(&self, cause: String) -> Error {
        Error::data(format!("line {}: {cause}", self.last_line.max(1)), REMEDY)
    }

    fn wrong_length(&self, len: usize) -> Error {
        let (name, line) = self.open_row.clone().unwrap_or_default();
        let (name, found) = (excerpt(&name), self.values.len());
        Error::data(
            format!("line {line}: the row {name} should have {len} values, and has {found}"),
            REMEDY,
        )
    }

    fn check_end(&self) -> Result<()> {
        match (self.rows.next_len(), &self.open_row) {
            (None, _) => Ok(()),
            (Some(len), Some(_)) => Err(self.wrong_length(len)),
            (Some(_), None) => Err(self.refuse(format!(
                "the file ends after {} of the {} rows that it claims",
                self.rows.labels.len(),
                self.rows.n
            ))),
        }
    }
}

/// The first reading that fits the start of the file, or else the one that gets farthest.
fn best_reading(lines: &mut Lines<'_>, n: usize) -> Result<(Form, Naming)> {
    let context = lines.context;
    let mut bytes = lines.peek((TRIAL_BYTES_PER_OBJECT * n).max(PIECE_BYTES))?.to_vec();
    if !lines.is_all_read() {
        bytes.truncate(last_line_end(&bytes).unwrap_or(0));
    }
    let mut words = Words { piece: Piece { bytes, line: 1 }, ..Words::default() };
    words.parse()?;
    let mut best = (FORMS[0], Naming::Relaxed, (false, 0));
    for naming in [Naming::Relaxed, Naming::Tabbed, Naming::Strict] {
        for form in FORMS {
            let mut reading = Reading::new(n, form, naming);
            let fits = reading.take(&words, context).is_ok()
                && (!lines.is_all_read() || reading.check_end().is_ok());
            let is_plausible = reading.rows.is_plausible();
            if fits && is_plausible {
                return Ok((form, naming));
            }
            // A square that fits is one, even with a label twice. Otherwise plausible rows count double.
            let progress =
                (fits && form == FORMS[0], reading.rows.labels.len() << u8::from(is_plausible));
            if progress > best.2 {
                best = (form, naming, progress);
            }
        }
    }
    Ok((best.0, best.1))
}

pub(crate) fn read(mut lines: Lines<'_>, count: u64) -> Result<MatrixFile> {
    let context = lines.context;
    let n = limits::check_claim(count, context)?;
    let (form, naming) = best_reading(&mut lines, n)?;
    let mut reading = Reading::new(n, form, naming);
    pipeline::run(
        || context.threads(),
        |words: &mut Words| lines.next(&mut words.piece, last_line_end),
        Words::parse,
        |words| reading.take(words, context),
    )?;
    reading.check_end()?;
    let kind = match (form.lower, form.upper) {
        (true, true) => "a square PHYLIP matrix",
        (true, false) => "a lower PHYLIP triangle",
        (false, _) => "an upper PHYLIP triangle",
    };
    let origin = match naming {
        Naming::Strict => "the first ten characters of each row",
        Naming::Relaxed | Naming::Tabbed => "the name before each row",
    };
    Ok(reading.rows.into_matrix(Some(origin), context)?.of_kind(kind))
}
