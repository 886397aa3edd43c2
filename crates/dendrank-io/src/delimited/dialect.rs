//! How a file separates and quotes its cells.

use std::borrow::Cow;

use memchr::memchr;

use crate::lines::last_line_end;

/// A delimiter. A space stands for any run of spaces and tabs.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Dialect(pub u8);

/// A quote that is not closed where its cell ends.
pub(super) struct OpenQuote;

impl Dialect {
    pub fn is_aligned(self) -> bool {
        self.0 == b' '
    }

    /// Whether a cell ends before `byte`.
    #[inline(always)]
    pub fn ends_cell(self, byte: u8) -> bool {
        byte == self.0 || byte == b'\n' || byte == b'\r' || (byte == b'\t' && self.is_aligned())
    }

    /// The cell at the start of `text`, without its quotes, and the bytes that it takes.
    pub fn cell(self, text: &str) -> Result<(Cow<'_, str>, usize), OpenQuote> {
        let bytes = text.as_bytes();
        let end_from = |start: usize| {
            start + bytes[start..].iter().take_while(|&&byte| !self.ends_cell(byte)).count()
        };
        let open = text.len() - text.trim_start_matches(' ').len();
        if bytes.get(open) != Some(&b'"') {
            let end = end_from(0);
            return Ok((text[..end].into(), end));
        }
        let close = closing_quote(bytes, open).ok_or(OpenQuote)?;
        let end = end_from(close + 1);
        let (inside, after) = (&text[open + 1..close], text[close + 1..end].trim_end());
        match (after, inside.contains('"')) {
            ("", false) => Ok((inside.into(), end)),
            // A stray quote must not swallow the rows down to the next one.
            _ if !after.is_empty() && inside.contains(['\n', '\r']) => Err(OpenQuote),
            _ => Ok(((inside.replace("\"\"", "\"") + after).into(), end)),
        }
    }

    /// The place just after the last line end that is not between quotes.
    pub fn last_record_end(self, bytes: &[u8]) -> Option<usize> {
        let (mut at, mut end) = (0, None);
        loop {
            let quote = memchr(b'"', &bytes[at..]).map_or(bytes.len(), |offset| at + offset);
            end = last_line_end(&bytes[at..quote]).map(|offset| at + offset).or(end);
            if quote == bytes.len() {
                return end;
            }
            let before = bytes[..quote].iter().rfind(|&&byte| byte != b' ' || self.is_aligned());
            at = match before {
                Some(&byte) if !self.ends_cell(byte) => quote + 1,
                _ => match closing_quote(bytes, quote) {
                    Some(close) => close + 1,
                    None => return end,
                },
            };
        }
    }
}

/// The quote that closes the one at `open`. A doubled quote is text.
pub(super) fn closing_quote(bytes: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += memchr(b'"', &bytes[at..])?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}
