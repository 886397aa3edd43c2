//! Text as positioned glyphs, for the formats that leave nothing to a viewer's fonts.

use std::borrow::Cow;
use std::collections::BTreeSet;

use dendrank::{Context, Result};
use rustybuzz::{Direction, Face, UnicodeBuffer, ttf_parser};
use unicode_bidi::ParagraphBidiInfo;

use crate::font;
use crate::geometry::point;
use crate::scene::{Page, Text};

/// The most missing characters that a note shows.
const MOST_SHOWN: usize = 5;

/// A font file, and which of its faces is meant.
pub struct FontFile {
    pub data: Cow<'static, [u8]>,
    pub index: u32,
}

/// The bundled font, and then any of the system's that have characters of `page` which it lacks.
pub fn fonts(page: &Page, notes: &mut Vec<String>, context: &Context) -> Result<Vec<FontFile>> {
    let mut files = vec![FontFile { data: font::DATA.into(), index: 0 }];
    let characters = page.texts().flat_map(|text| text.content.chars());
    let mut missing: BTreeSet<char> =
        characters.filter(|&c| !c.is_ascii() && !font::has(c)).collect();
    if missing.is_empty() {
        return Ok(files);
    }
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let mut faces: Vec<_> = system.faces().collect();
    faces.sort_by_key(|face| {
        let is_plain = face.style == fontdb::Style::Normal && !face.monospaced;
        let name = &face.post_script_name;
        (!is_plain, face.weight.0.abs_diff(400), !name.contains("Sans"), name.len(), name)
    });
    for face in faces {
        context.check()?;
        system.with_face_data(face.id, |data, index| {
            let (Ok(face), before) = (ttf_parser::Face::parse(data, index), missing.len()) else {
                return;
            };
            // Fonts of colour bitmaps have no outlines, and variable CFF cannot be embedded.
            if face.tables().cff2.is_none() {
                missing.retain(|&c| {
                    face.glyph_index(c).and_then(|g| face.glyph_bounding_box(g)).is_none()
                });
            }
            if missing.len() < before {
                files.push(FontFile { data: data.to_vec().into(), index });
            }
        });
    }
    if !missing.is_empty() {
        let shown: String = missing.iter().take(MOST_SHOWN).collect();
        notes.push(format!(
            "No installed font has some of the characters ({}, such as {shown}), so PNG and PDF show \
             boxes for them. Install one that has, or write SVG.",
            missing.len()
        ));
    }
    Ok(files)
}

/// One glyph of a text, in ems from the text's origin, with y upwards.
pub struct Glyph<'a> {
    pub font: usize,
    pub id: u16,
    pub x: f64,
    pub y: f64,
    /// The characters that it shows, unless an earlier glyph has them.
    pub source: &'a str,
}

pub struct Typesetter<'a> {
    pub faces: Vec<Face<'a>>,
}

impl<'a> Typesetter<'a> {
    pub fn new(files: &'a [FontFile]) -> Self {
        let face = |file: &'a FontFile| Face::from_slice(&file.data, file.index);
        Self { faces: files.iter().map(|file| face(file).expect("it was parsed before")).collect() }
    }

    pub fn set<'t>(&self, text: &'t Text) -> Vec<Glyph<'t>> {
        let (mut glyphs, mut pen) = (Vec::new(), 0.0);
        for (run, font, direction) in self.runs(&text.content) {
            let mut buffer = UnicodeBuffer::new();
            buffer.push_str(run);
            buffer.set_direction(direction);
            let shaped = rustybuzz::shape(&self.faces[font], &[], buffer);
            let ems = |units: i32| f64::from(units) / f64::from(self.faces[font].units_per_em());
            let starts: BTreeSet<usize> =
                shaped.glyph_infos().iter().map(|info| info.cluster as usize).collect();
            let mut previous = None;
            for (info, position) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
                let start = info.cluster as usize;
                let end = starts.range(start + 1..).next().map_or(run.len(), |&end| end);
                glyphs.push(Glyph {
                    font,
                    id: info.glyph_id as u16,
                    x: pen + ems(position.x_offset),
                    y: ems(position.y_offset),
                    source: if previous.replace(start) == Some(start) {
                        ""
                    } else {
                        &run[start..end]
                    },
                });
                pen += ems(position.x_advance);
            }
        }
        glyphs.iter_mut().for_each(|glyph| glyph.x -= text.anchor.share() * pen);
        glyphs
    }

    /// The pieces of `text` that have one font and one direction, from left to right.
    fn runs<'t>(&self, text: &'t str) -> Vec<(&'t str, usize, Direction)> {
        if text.is_ascii() {
            return vec![(text, 0, Direction::LeftToRight)];
        }
        let font_of = |c| self.faces.iter().position(|face| face.glyph_index(c).is_some());
        let order = ParagraphBidiInfo::new(text, Some(unicode_bidi::LTR_LEVEL));
        let (levels, spans) = order.visual_runs(0..text.len());
        let mut runs = Vec::new();
        for span in spans {
            let (first, is_reversed) = (runs.len(), levels[span.start].is_rtl());
            let direction =
                if is_reversed { Direction::RightToLeft } else { Direction::LeftToRight };
            let mut rest = &text[span];
            while let Some(font) = rest.chars().next().map(font_of) {
                let (run, after) =
                    rest.split_at(rest.find(|c| font_of(c) != font).unwrap_or(rest.len()));
                runs.push((run, font.unwrap_or(0), direction));
                rest = after;
            }
            if is_reversed {
                runs[first..].reverse();
            }
        }
        runs
    }
}

/// The matrix from a text's ems, with y upwards, to its scene.
pub fn text_matrix(text: &Text) -> [f64; 6] {
    let (origin, slant) = (text.origin(), if text.italic { font::SLANT } else { 0.0 });
    let [across, up] = [(1.0, 0.0), (slant, -1.0)]
        .map(|(x, y)| point(x, y).rotated(text.angle) * text.glyph_size());
    [across.x, across.y, up.x, up.y, origin.x, origin.y]
}
