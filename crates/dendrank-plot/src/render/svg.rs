//! SVG in which text stays text, and neighbours of one style share a group.

use std::fmt::{self, Display, Write};
use std::ops::Range;

use base64::Engine;
use dendrank::{Context, Result};

use crate::font;
use crate::geometry::{Path, Point, Rect, Segment};
use crate::scene::{Anchor, DASHES, Item, Mark, Page, Style, Text};

/// With `linked`, marks also say which objects they stand for, as the report needs.
pub fn render(page: &Page, linked: bool, context: &Context) -> Result<String> {
    let (size, printed) = (page.size, page.size * page.scale);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{}pt\" height=\"{}pt\" viewBox=\"0 0 {2} {3}\" font-family=\"{4}\" \
         stroke-linejoin=\"round\" stroke-linecap=\"square\">\n\
         <rect width=\"{2}\" height=\"{3}\" fill=\"#ffffff\"/>\n",
        Short(printed.x),
        Short(printed.y),
        Short(size.x),
        Short(size.y),
        font::FAMILIES,
    );
    for (origin, scene) in &page.scenes {
        push(&mut svg, format_args!("<g transform=\"translate({})\">\n", At(*origin)));
        for run in scene.items.chunk_by(|a, b| Look::of(a) == Look::of(b)) {
            if !linked && matches!(run[0].mark, Mark::Region(..)) {
                continue;
            }
            push(&mut svg, format_args!("<g{}>\n", Look::of(&run[0])));
            for item in run {
                context.check()?;
                element(&mut svg, &item.mark, Places(if linked { &item.places } else { &[] }))?;
            }
            svg.push_str("</g>\n");
        }
        svg.push_str("</g>\n");
    }
    Ok(svg + "</svg>\n")
}

fn push(svg: &mut String, text: fmt::Arguments<'_>) {
    svg.write_fmt(text).expect("writing to a string cannot fail");
}

fn element(svg: &mut String, mark: &Mark, places: Places<'_>) -> Result<()> {
    match mark {
        Mark::Path(path, _) => push(svg, format_args!("<path d=\"{}\"{places}/>\n", Data(path))),
        Mark::Circle(center, radius, _) => {
            let [x, y, radius] = [center.x, center.y, *radius].map(Short);
            push(svg, format_args!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\"{places}/>\n"));
        }
        Mark::Text(text) => {
            push(svg, format_args!("<text{}>{}</text>\n", Position(text), Escaped(&text.content)));
        }
        Mark::Image(rect, image) => {
            let data = base64::prelude::BASE64_STANDARD.encode(super::png::indexed(image)?);
            push(
                svg,
                format_args!(
                    "<image{} preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" \
                     xlink:href=\"data:image/png;base64,{data}\"/>\n",
                    Area(*rect)
                ),
            );
        }
        Mark::Region(name, rect) => {
            push(svg, format_args!("<rect class=\"{name}\"{} fill=\"none\"/>\n", Area(*rect)));
        }
    }
    Ok(())
}

/// The attributes that neighbouring marks can share.
#[derive(PartialEq)]
enum Look {
    Shape(Style),
    Text { size: f64, anchor: Anchor, italic: bool },
    Image,
    Region,
}

impl Look {
    fn of(item: &Item) -> Self {
        match item.mark {
            Mark::Path(_, style) | Mark::Circle(_, _, style) => Self::Shape(style),
            Mark::Text(ref text @ Text { anchor, italic, .. }) => {
                Self::Text { size: text.glyph_size(), anchor, italic }
            }
            Mark::Image(..) => Self::Image,
            Mark::Region(..) => Self::Region,
        }
    }
}

impl Display for Look {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Shape(Style { fill, opacity, stroke, width, dashed }) => {
                match fill {
                    Some(color) => write!(f, " fill=\"{color}\"")?,
                    None => f.write_str(" fill=\"none\"")?,
                }
                if opacity < 1.0 {
                    write!(f, " fill-opacity=\"{}\"", Short(opacity))?;
                }
                if let Some(color) = stroke {
                    write!(f, " stroke=\"{color}\" stroke-width=\"{}\"", Short(width))?;
                }
                if dashed {
                    let [dash, gap] = DASHES;
                    write!(f, " stroke-dasharray=\"{dash} {gap}\" stroke-linecap=\"butt\"")?;
                }
                Ok(())
            }
            Self::Text { size, anchor, italic } => {
                let anchor = match anchor {
                    Anchor::Start => "",
                    Anchor::Middle => " text-anchor=\"middle\"",
                    Anchor::End => " text-anchor=\"end\"",
                };
                let style = if italic { " font-style=\"italic\"" } else { "" };
                write!(f, " font-size=\"{}\"{anchor}{style}", Short(size))
            }
            Self::Image | Self::Region => Ok(()),
        }
    }
}

/// Text that cannot end an element or an attribute, in XML or HTML.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '&' => f.write_str("&amp;"),
            '"' => f.write_str("&quot;"),
            _ => f.write_char(character),
        })
    }
}

/// A number to two decimals at most. Formatting it as integers is several times faster.
struct Short(f64);

impl Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = (self.0 * 100.0).round() as i64;
        let (whole, rest) = (hundredths.unsigned_abs() / 100, hundredths.unsigned_abs() % 100);
        let sign = if hundredths < 0 { "-" } else { "" };
        match rest {
            0 => write!(f, "{sign}{whole}"),
            _ if rest % 10 == 0 => write!(f, "{sign}{whole}.{}", rest / 10),
            _ => write!(f, "{sign}{whole}.{rest:02}"),
        }
    }
}

struct At(Point);

impl Display for At {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", Short(self.0.x), Short(self.0.y))
    }
}

struct Area(Rect);

impl Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, width, height] =
            [self.0.left, self.0.top, self.0.width(), self.0.height()].map(Short);
        write!(f, " x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"")
    }
}

struct Position<'a>(&'a Text);

impl Display for Position<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (origin, angle) = (self.0.origin(), self.0.angle.to_degrees());
        if angle == 0.0 {
            return write!(f, " x=\"{}\" y=\"{}\"", Short(origin.x), Short(origin.y));
        }
        write!(f, " transform=\"translate({}) rotate({})\"", At(origin), Short(angle))
    }
}

struct Data<'a>(&'a Path);

impl Display for Data<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.0.iter().try_for_each(|segment| match *segment {
            Segment::Move(to) => write!(f, "M{}", At(to)),
            Segment::Line(to) => write!(f, "L{}", At(to)),
            Segment::Curve(a, b, to) => write!(f, "C{} {} {}", At(a), At(b), At(to)),
            Segment::Close => f.write_char('Z'),
        })
    }
}

/// Runs of places, as in `3 7-9`.
struct Places<'a>(&'a [Range<usize>]);

impl Display for Places<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, run) in self.0.iter().enumerate() {
            write!(f, "{}{}", if index == 0 { " data-places=\"" } else { " " }, run.start)?;
            if run.len() > 1 {
                write!(f, "-{}", run.end - 1)?;
            }
        }
        f.write_str(if self.0.is_empty() { "" } else { "\"" })
    }
}
