//! Text in a PDF, and the glyphs that must be embedded for it.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use dendrank::Result;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Finish, Name, Ref, Str};
use rustybuzz::Face;
use rustybuzz::ttf_parser::{GlyphId, name_id};
use subsetter::GlyphRemapper;

use super::File;
use crate::render::typeset::{FontFile, Typesetter, text_matrix};
use crate::render::unencodable;
use crate::scene::Text;

/// Codes are the glyphs' numbers in the subset.
const IDENTITY: SystemInfo<'static> =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

pub struct Fonts<'a> {
    files: &'a [FontFile],
    typesetter: Typesetter<'a>,
    subsets: Vec<Subset>,
}

/// The glyphs of one font that were used.
#[derive(Clone)]
struct Subset {
    codes: GlyphRemapper,
    /// What each code reads as, to whoever searches or copies.
    meanings: BTreeMap<u16, String>,
}

impl<'a> Fonts<'a> {
    pub fn new(files: &'a [FontFile]) -> Self {
        let empty = Subset { codes: GlyphRemapper::new(), meanings: BTreeMap::new() };
        Self { files, typesetter: Typesetter::new(files), subsets: vec![empty; files.len()] }
    }

    pub fn show(&mut self, text: &Text, content: &mut Content) {
        content.begin_text().set_text_matrix(text_matrix(text).map(|entry| entry as f32));
        let mut pen = 0.0;
        for run in self.typesetter.set(text).chunk_by(|a, b| a.font == b.font && a.y == b.y) {
            let font = run[0].font;
            content.set_font(Name(format!("F{font}").as_bytes()), 1.0).set_rise(run[0].y as f32);
            let (subset, mut shown) = (&mut self.subsets[font], content.show_positioned());
            let mut items = shown.items();
            for glyph in run {
                let code = subset.codes.remap(glyph.id);
                if glyph.id != 0 && !glyph.source.is_empty() {
                    subset.meanings.entry(code).or_insert_with(|| glyph.source.into());
                }
                let back = (1000.0 * (pen - glyph.x)).round();
                if back != 0.0 {
                    items.adjust(back as f32);
                }
                items.show(Str(&code.to_be_bytes()));
                pen += (f64::from(advance(&self.typesetter.faces[font], glyph.id)) - back) / 1000.0;
            }
        }
        content.end_text();
    }

    pub fn embed(&self, file: &mut File) -> Result<Vec<Ref>> {
        let fonts = self.files.iter().zip(&self.typesetter.faces).zip(&self.subsets);
        fonts.map(|((source, face), subset)| subset.embed(source, face, file)).collect()
    }
}

impl Subset {
    fn embed(&self, source: &FontFile, face: &Face<'_>, file: &mut File) -> Result<Ref> {
        let is_cff = face.tables().cff.is_some();
        let data =
            subsetter::subset(&source.data, source.index, &self.codes).map_err(unencodable)?;
        let program = file.stream(&data, |entries| {
            match is_cff {
                true => entries.pair(Name(b"Subtype"), Name(b"OpenType")),
                false => entries.pair(Name(b"Length1"), data.len() as i32),
            };
        });
        let mut meanings = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        self.meanings
            .iter()
            .for_each(|(&code, text)| meanings.pair_with_multiple(code, text.chars()));
        let meanings = file.stream(&meanings.finish(), |_| {});

        let [font, glyphs, descriptor] = [(); 3].map(|()| file.next.bump());
        let name = subset_name(face, &data);
        let name = Name(name.as_bytes());
        let mut entries = file.pdf.type0_font(font);
        entries.base_font(name).encoding_predefined(Name(b"Identity-H"));
        entries.descendant_font(glyphs).to_unicode(meanings);
        entries.finish();

        let mut entries = file.pdf.cid_font(glyphs);
        entries.base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
        match is_cff {
            true => entries.subtype(CidFontType::Type0),
            false => {
                entries.subtype(CidFontType::Type2).cid_to_gid_map_predefined(Name(b"Identity"))
            }
        };
        entries.widths().consecutive(0, self.codes.remapped_gids().map(|id| advance(face, id)));
        entries.finish();

        let (mut entries, all) = (file.pdf.font_descriptor(descriptor), face.global_bounding_box());
        let [left, bottom, right, top, ascent, descent] =
            [all.x_min, all.y_min, all.x_max, all.y_max, face.ascender(), face.descender()]
                .map(|units| thousandths(face, units.into()));
        entries.name(name).flags(FontFlags::SYMBOLIC).italic_angle(0.0).stem_v(80.0);
        entries
            .bbox(pdf_writer::Rect::new(left, bottom, right, top))
            .ascent(ascent)
            .descent(descent);
        entries.cap_height(
            face.capital_height().map_or(ascent, |units| thousandths(face, units.into())),
        );
        match is_cff {
            true => entries.font_file3(program),
            false => entries.font_file2(program),
        };
        Ok(font)
    }
}

fn thousandths(face: &Face<'_>, units: f32) -> f32 {
    (1000.0 * units / face.units_per_em() as f32).round()
}

fn advance(face: &Face<'_>, glyph: u16) -> f32 {
    thousandths(face, face.glyph_hor_advance(GlyphId(glyph)).unwrap_or(0).into())
}

/// Six capitals tell this subset from another figure's, when both end up in one paper.
fn subset_name(face: &Face<'_>, data: &[u8]) -> String {
    let hash = rustc_hash::FxBuildHasher.hash_one(data).to_le_bytes();
    let tag: String = hash[..6].iter().map(|byte| char::from(b'A' + byte % 26)).collect();
    let mut names =
        face.names().into_iter().filter(|name| name.name_id == name_id::POST_SCRIPT_NAME);
    format!("{tag}+{}", names.find_map(|name| name.to_string()).unwrap_or_default())
}
