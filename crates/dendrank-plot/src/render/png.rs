//! PNG that records its resolution, so that it prints at the figure's size.

use std::io::Write;

use dendrank::{Context, Error, Result};
use rustybuzz::ttf_parser::{GlyphId, OutlineBuilder};
use tiny_skia::{
    FillRule, IntSize, LineCap, LineJoin, Paint, PathBuilder, Pixmap, PixmapPaint, Stroke,
    StrokeDash, Transform,
};

use super::typeset::{self, Typesetter};
use super::unencodable;
use crate::color::{self, Color};
use crate::geometry::{Path, Point, Rect, Segment};
use crate::options::POINTS_PER_INCH;
use crate::scene::{DASHES, Image, Mark, Page, Style, Text};

const MOST_PIXELS: f64 = 1e8;
const METRES_PER_INCH: f64 = 0.0254;

pub fn render(
    page: &Page,
    dpi: f64,
    notes: &mut Vec<String>,
    context: &Context,
) -> Result<Vec<u8>> {
    let scale = page.scale * dpi / POINTS_PER_INCH;
    let [width, height] = [page.size.x, page.size.y].map(|side| (side * scale).round().max(1.0));
    if width * height > MOST_PIXELS {
        return Err(Error::argument(
            format!(
                "a PNG of {width} by {height} pixels is past the limit of {MOST_PIXELS} in all"
            ),
            "Lower `--dpi` or `--leaves`, or write SVG or PDF.",
        ));
    }
    context.reserve(4 * (width * height) as usize, "the PNG")?;
    let mut pixmap = Pixmap::new(width as u32, height as u32).expect("its size was checked");
    pixmap.fill(tiny_skia::Color::WHITE);

    let fonts = typeset::fonts(page, notes, context)?;
    let typesetter = Typesetter::new(&fonts);
    for (origin, scene) in &page.scenes {
        let view = Transform::from_scale(scale as f32, scale as f32)
            .pre_translate(origin.x as f32, origin.y as f32);
        let mut canvas = Canvas { pixmap: &mut pixmap, view };
        for item in &scene.items {
            context.check()?;
            match &item.mark {
                Mark::Path(path, style) => canvas.shape(path, style),
                Mark::Circle(at, radius, style) => canvas.shape(&Path::circle(*at, *radius), style),
                Mark::Text(text) => canvas.text(text, &typesetter),
                Mark::Image(rect, image) => canvas.image(*rect, image),
                Mark::Region(..) => {}
            }
        }
    }
    encode(&pixmap, dpi, context)
}

/// Opaque RGB, since some journals refuse an alpha channel.
fn encode(pixmap: &Pixmap, dpi: f64, context: &Context) -> Result<Vec<u8>> {
    let (mut bytes, density) = (Vec::new(), (dpi / METRES_PER_INCH).round() as u32);
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: density,
        yppu: density,
        unit: png::Unit::Meter,
    }));
    let mut writer = encoder.write_header().map_err(unencodable)?;
    let mut stream = writer.stream_writer().map_err(unencodable)?;
    for row in pixmap.pixels().chunks(pixmap.width() as usize) {
        context.check()?;
        let row: Vec<_> =
            row.iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect();
        stream.write_all(row.as_flattened()).map_err(unencodable)?;
    }
    stream.finish().and_then(|()| writer.finish()).map_err(unencodable)?;
    Ok(bytes)
}

/// An image as a PNG with a palette.
pub fn indexed(image: &Image) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width as u32, image.height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(image.palette.iter().flat_map(|color| color.0).collect::<Vec<_>>());
    let mut writer = encoder.write_header().map_err(unencodable)?;
    writer.write_image_data(&image.shades).and_then(|()| writer.finish()).map_err(unencodable)?;
    Ok(bytes)
}

struct Canvas<'a> {
    pixmap: &'a mut Pixmap,
    view: Transform,
}

impl Canvas<'_> {
    fn shape(&mut self, path: &Path, style: &Style) {
        let (mut outline, xy) = (PathBuilder::new(), |at: Point| (at.x as f32, at.y as f32));
        for segment in &path.0 {
            match *segment {
                Segment::Move(to) => outline.move_to(xy(to).0, xy(to).1),
                Segment::Line(to) => outline.line_to(xy(to).0, xy(to).1),
                Segment::Curve(a, b, to) => {
                    let [a, b, to] = [a, b, to].map(xy);
                    outline.cubic_to(a.0, a.1, b.0, b.1, to.0, to.1);
                }
                Segment::Close => outline.close(),
            }
        }
        let Some(outline) = outline.finish() else { return };
        if let Some(color) = style.fill {
            let paint = paint(color, style.opacity);
            self.pixmap.fill_path(&outline, &paint, FillRule::Winding, self.view, None);
        }
        if let Some(color) = style.stroke {
            let dashes = || StrokeDash::new(DASHES.map(|length| length as f32).into(), 0.0);
            let stroke = Stroke {
                width: style.width as f32,
                line_cap: if style.dashed { LineCap::Butt } else { LineCap::Square },
                line_join: LineJoin::Round,
                dash: style.dashed.then(dashes).flatten(),
                ..Stroke::default()
            };
            self.pixmap.stroke_path(&outline, &paint(color, 1.0), &stroke, self.view, None);
        }
    }

    fn text(&mut self, text: &Text, typesetter: &Typesetter<'_>) {
        let [a, b, c, d, e, f] = typeset::text_matrix(text).map(|entry| entry as f32);
        let (view, ink) =
            (self.view.pre_concat(Transform::from_row(a, b, c, d, e, f)), paint(color::INK, 1.0));
        for glyph in typesetter.set(text) {
            let (face, mut outline) = (&typesetter.faces[glyph.font], Outline::default());
            face.outline_glyph(GlyphId(glyph.id), &mut outline);
            let em = 1.0 / face.units_per_em() as f32;
            let view = view.pre_translate(glyph.x as f32, glyph.y as f32).pre_scale(em, em);
            if let Some(outline) = outline.0.finish() {
                self.pixmap.fill_path(&outline, &ink, FillRule::Winding, view, None);
            }
        }
    }

    fn image(&mut self, rect: Rect, image: &Image) {
        let pixels = image.colors().flat_map(|Color([red, green, blue])| [red, green, blue, 255]);
        let source = IntSize::from_wh(image.width as u32, image.height as u32)
            .and_then(|size| Pixmap::from_vec(pixels.collect(), size))
            .expect("an image has a shade for each of its pixels");
        let view = self.view.pre_translate(rect.left as f32, rect.top as f32).pre_scale(
            (rect.width() / image.width as f64) as f32,
            (rect.height() / image.height as f64) as f32,
        );
        self.pixmap.draw_pixmap(0, 0, source.as_ref(), &PixmapPaint::default(), view, None);
    }
}

fn paint(Color([red, green, blue]): Color, opacity: f64) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (255.0 * opacity).round() as u8);
    paint
}

#[derive(Default)]
struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
