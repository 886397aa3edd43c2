//! A PDF of one page, with vector shapes and text that can be searched and edited.

mod fonts;

use std::collections::BTreeSet;

use dendrank::{Context, Result};
use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Ref};

use self::fonts::Fonts;
use super::typeset;
use crate::color::{self, Color};
use crate::geometry::{Path, Point, Segment};
use crate::scene::{DASHES, Image, Mark, Page, Style};

/// The longest side that viewers accept, in a page's units.
const LONGEST_SIDE: f64 = 14_400.0;
/// Bytes that are deflated between two checks for cancellation.
const STREAM_BYTES: usize = 1 << 20;

pub fn render(page: &Page, notes: &mut Vec<String>, context: &Context) -> Result<Vec<u8>> {
    let files = typeset::fonts(page, notes, context)?;
    let mut file = File { pdf: Pdf::new(), next: Ref::new(1) };
    let mut canvas = Canvas::new(Fonts::new(&files));
    let unit = (page.size.x.max(page.size.y) * page.scale / LONGEST_SIDE).ceil();
    let (scale, mut streams) = (page.scale / unit, Vec::new());
    canvas.transform([scale, 0.0, 0.0, -scale, 0.0, page.size.y * scale]);
    canvas.content.set_line_join(LineJoinStyle::RoundJoin);
    let mut origin = Point::default();
    for (next, scene) in &page.scenes {
        canvas.transform([1.0, 0.0, 0.0, 1.0, next.x - origin.x, next.y - origin.y]);
        origin = *next;
        for item in &scene.items {
            context.check()?;
            canvas.mark(&item.mark, &mut file);
            if canvas.content.len() > STREAM_BYTES {
                streams.push(canvas.flush(&mut file));
            }
        }
    }
    streams.push(canvas.flush(&mut file));

    let fonts = canvas.fonts.embed(&mut file)?;
    let [catalog, pages, only] = [(); 3].map(|()| file.next.bump());
    file.pdf.catalog(catalog).pages(pages);
    file.pdf.pages(pages).kids([only]).count(1);
    let (mut sheet, size) = (file.pdf.page(only), page.size * scale);
    sheet.parent(pages).media_box(pdf_writer::Rect::new(0.0, 0.0, size.x as f32, size.y as f32));
    sheet.user_unit(unit as f32).contents_array(streams);
    let mut resources = sheet.resources();
    for (kind, initial, objects) in [("Font", 'F', &fonts), ("XObject", 'I', &canvas.images)] {
        let mut named = resources.insert(Name(kind.as_bytes())).dict();
        for (index, object) in objects.iter().enumerate() {
            named.pair(Name(format!("{initial}{index}").as_bytes()), object);
        }
    }
    let mut states = resources.insert(Name(b"ExtGState")).dict();
    for percent in canvas.opacities {
        let mut state = states.insert(Name(format!("A{percent}").as_bytes())).dict();
        state.pair(Name(b"ca"), f32::from(percent) / 100.0);
    }
    states.finish();
    resources.finish();
    sheet.finish();
    Ok(file.pdf.finish())
}

struct File {
    pdf: Pdf,
    next: Ref,
}

impl File {
    /// Adds a compressed stream, to whose dictionary `describe` may add.
    fn stream(&mut self, bytes: &[u8], describe: impl FnOnce(&mut pdf_writer::Dict<'_>)) -> Ref {
        let (id, bytes) = (self.next.bump(), miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6));
        describe(self.pdf.stream(id, &bytes).filter(Filter::FlateDecode));
        id
    }

    fn image(&mut self, image: &Image) -> Ref {
        let palette: Vec<u8> = image.palette.iter().flat_map(|color| color.0).collect();
        self.stream(&image.shades, |entries| {
            entries.pair(Name(b"Subtype"), Name(b"Image")).pair(Name(b"BitsPerComponent"), 8);
            entries
                .pair(Name(b"Width"), image.width as i32)
                .pair(Name(b"Height"), image.height as i32);
            let space =
                entries.insert(Name(b"ColorSpace")).start::<pdf_writer::writers::ColorSpace>();
            space.indexed(Name(b"DeviceRGB"), image.palette.len() as i32 - 1, &palette);
        })
    }
}

struct Canvas<'a> {
    content: Content,
    fonts: Fonts<'a>,
    images: Vec<Ref>,
    /// Those used, in percent.
    opacities: BTreeSet<u8>,
    style: Option<Style>,
}

impl<'a> Canvas<'a> {
    fn new(fonts: Fonts<'a>) -> Self {
        let content = Content::new();
        Self { content, fonts, images: Vec::new(), opacities: BTreeSet::new(), style: None }
    }

    fn flush(&mut self, file: &mut File) -> Ref {
        file.stream(&std::mem::replace(&mut self.content, Content::new()).finish(), |_| {})
    }

    fn transform(&mut self, matrix: [f64; 6]) {
        self.content.transform(matrix.map(|entry| entry as f32));
    }

    fn mark(&mut self, mark: &Mark, file: &mut File) {
        match mark {
            Mark::Path(path, style) => self.shape(path, *style),
            Mark::Circle(at, radius, style) => self.shape(&Path::circle(*at, *radius), *style),
            Mark::Text(text) => {
                self.set_style(Style::fill(color::INK));
                self.fonts.show(text, &mut self.content);
            }
            Mark::Image(rect, image) => {
                self.set_style(Style::fill(color::INK));
                self.content.save_state();
                self.transform([rect.width(), 0.0, 0.0, -rect.height(), rect.left, rect.bottom]);
                let name = format!("I{}", self.images.len());
                self.content.x_object(Name(name.as_bytes())).restore_state();
                self.images.push(file.image(image));
            }
            Mark::Region(..) => {}
        }
    }

    fn shape(&mut self, path: &Path, style: Style) {
        self.set_style(style);
        let xy = |at: Point| [at.x, at.y].map(|value| ((value * 100.0).round() / 100.0) as f32);
        for segment in &path.0 {
            let (operator, points) = match *segment {
                Segment::Move(to) => ("m", &[to][..]),
                Segment::Line(to) => ("l", &[to][..]),
                Segment::Curve(a, b, to) => ("c", &[a, b, to][..]),
                Segment::Close => ("h", &[][..]),
            };
            self.content.op(operator).operands(points.iter().copied().flat_map(xy));
        }
        match (style.fill, style.stroke) {
            (Some(_), Some(_)) => self.content.fill_nonzero_and_stroke(),
            (Some(_), None) => self.content.fill_nonzero(),
            (None, _) => self.content.stroke(),
        };
    }

    fn set_style(&mut self, style: Style) {
        if self.style.replace(style) == Some(style) {
            return;
        }
        let shares = |color: Color| color.0.map(|part| (f32::from(part) / 0.255).round() / 1000.0);
        if let Some([red, green, blue]) = style.fill.map(shares) {
            let percent = (100.0 * style.opacity).round() as u8;
            self.opacities.insert(percent);
            self.content.set_parameters(Name(format!("A{percent}").as_bytes()));
            self.content.set_fill_rgb(red, green, blue);
        }
        if let Some([red, green, blue]) = style.stroke.map(shares) {
            let (dashes, cap) = match style.dashed {
                true => (&DASHES[..], LineCapStyle::ButtCap),
                false => (&[][..], LineCapStyle::ProjectingSquareCap),
            };
            self.content.set_stroke_rgb(red, green, blue).set_line_width(style.width as f32);
            self.content.set_line_cap(cap);
            self.content.set_dash_pattern(dashes.iter().map(|&length| length as f32), 0.0);
        }
    }
}
