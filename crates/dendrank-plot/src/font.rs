//! The bundled font, and the widths by which every figure is laid out.
//!
//! Liberation Sans has Arial's widths, so an SVG keeps its layout on a system that has either.

use std::sync::LazyLock;

use rustybuzz::ttf_parser::Face;

pub const DATA: &[u8] = include_bytes!("../font/LiberationSans-Regular.ttf");
pub const FAMILIES: &str = "Liberation Sans, Arial, Helvetica, sans-serif";

/// The size of text. Other sizes are had by scaling the page.
pub const SIZE: f64 = 8.0;
pub const SMALL: f64 = 7.0;
/// The least size that journals accept.
pub const LEAST: f64 = 5.0;
/// The distance between lines, in ems.
pub const LEADING: f64 = 1.17;
/// How far italics lean, as in Arial's.
pub const SLANT: f64 = 0.21;

static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(DATA, 0).expect("the bundled font is valid"));

/// Looking glyphs up would otherwise be most of the time that a large dendrogram takes.
static ASCII: LazyLock<[f64; 128]> =
    LazyLock::new(|| std::array::from_fn(|code| advance(char::from(code as u8))));

pub fn has(character: char) -> bool {
    FACE.glyph_index(character).is_some()
}

/// In ems. A character that another font must supply gets one, as an ideograph needs.
fn advance(character: char) -> f64 {
    let units = FACE.glyph_index(character).and_then(|glyph| FACE.glyph_hor_advance(glyph));
    units.map_or(1.0, |units| f64::from(units) / f64::from(FACE.units_per_em()))
}

fn ems(character: char) -> f64 {
    ASCII.get(character as usize).copied().unwrap_or_else(|| advance(character))
}

/// The width without kerning, which nearly always narrows it.
pub fn width(text: &str, size: f64) -> f64 {
    text.chars().map(ems).sum::<f64>() * size * magnification(text)
}

/// A name of nothing but dots and dashes, as in Morse code, can be read only if it is enlarged. It needs no more height.
pub fn magnification(text: &str) -> f64 {
    let is_mark = |byte| matches!(byte, b'.' | b'-');
    let is_code = text.bytes().all(|byte| is_mark(byte) || matches!(byte, b',' | b' '))
        && text.bytes().any(is_mark);
    if is_code { 2.0 } else { 1.0 }
}

pub fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>, size: f64) -> f64 {
    texts.into_iter().map(|text| width(text.as_ref(), size)).fold(0.0, f64::max)
}

/// `text` on one line, with codes that XML forbids or that reorder their neighbours spelt out.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => printable.push(' '),
            '\0'..' '
            | '\u{7f}'..='\u{9f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fffe}'
            | '\u{ffff}' => printable.extend(character.escape_unicode()),
            _ => printable.push(character),
        }
    }
    printable
}

/// `text`, without its middle if it is wider than `most` ems. Names tend to differ at their ends.
pub fn shortened(text: String, most: f64) -> String {
    if width(&text, 1.0) <= most {
        return text;
    }
    let part = |characters: &mut dyn Iterator<Item = char>| -> usize {
        let mut room = (most - ems('…')) / 2.0;
        let fits = |character: &char| {
            room -= ems(*character);
            room >= 0.0
        };
        characters.take_while(fits).map(char::len_utf8).sum()
    };
    let (head, tail) = (part(&mut text.chars()), part(&mut text.chars().rev()));
    format!("{}…{}", &text[..head], &text[text.len() - tail..])
}

/// The `words` with spaces between, on lines that are at most `most` ems wide where that is possible.
pub fn wrapped(words: impl IntoIterator<Item = impl AsRef<str>>, most: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        let word = word.as_ref();
        match lines.last_mut() {
            Some(line) if width(line, 1.0) + ems(' ') + width(word, 1.0) <= most => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}
