//! Fitting panels to their shares of a page.

use dendrank::Result;

use crate::font;
use crate::geometry::{Point, Rect, point};
use crate::options::Options;
use crate::panels::{Panel, Room};
use crate::scene::{Anchor, Page, Scene, Text};

const MARGIN: f64 = 4.0;
const GUTTER: f64 = 14.0;
/// Two columns of a journal: 180 mm.
pub const FULL_WIDTH: f64 = 510.0;
const HEADING_SIZE: f64 = 10.0;
const HEADING_LINE: f64 = 13.0;
/// The least width or height of a plot.
const LEAST_PLOT: f64 = 40.0;

/// Sets the panels in rows of two, under any title, on a page of exactly the size asked for.
pub fn arrange(panels: &[Box<dyn Panel + '_>], options: &Options) -> Result<Page> {
    let scale = options.font_size.unwrap_or(font::SIZE) / font::SIZE;
    let runs = panels.chunk_by(|a, b| !a.is_wide() && !b.is_wide());
    let (rows, are_several): (Vec<_>, _) =
        (runs.flat_map(|run| run.chunks(2)).collect(), panels.len() > 1);
    let width = options.size.map(|(width, _)| width / scale).or(are_several.then_some(FULL_WIDTH));
    let height = options.size.and_then(|(_, height)| Some(height? / scale));
    let lettering = if are_several { HEADING_LINE } else { 0.0 };
    let title = |width: f64| title(options.title.as_deref().unwrap_or_default(), width);
    let title_height = |width: f64| -title(width).bounds().top;
    let share = |whole: f64, parts: usize| (whole - 2.0 * MARGIN + GUTTER) / parts as f64 - GUTTER;
    let cell_height = width
        .zip(height)
        .map(|(width, height)| share(height - title_height(width), rows.len()) - lettering);

    let (mut scenes, mut top) = (Vec::new(), 0.0);
    let mut letters = ('a'..='z').filter(|_| are_several);
    for row in rows {
        let cells = widths(row, width.map(|width| share(width, row.len())))?;
        let (mut left, mut bottom) = (0.0, top);
        for (scene, cell) in fit_row(row, &cells, cell_height)?.into_iter().zip(cells) {
            let bounds = scene.bounds();
            let cell = cell.unwrap_or(0.0).max(bounds.width());
            let corner = point(left + (cell - bounds.width()) / 2.0, top + lettering);
            scenes.push((corner - point(bounds.left, bounds.top), scene));
            scenes.extend(letters.next().map(|next| (point(left, top), letter(next))));
            (left, bottom) = (left + cell + GUTTER, f64::max(bottom, corner.y + bounds.height()));
        }
        top = bottom + GUTTER;
    }
    let drawn = bounds(&scenes);
    if options.title.is_some() {
        scenes.push((point(drawn.center().x, drawn.top), title(width.unwrap_or(drawn.width()))));
    }
    Ok(onto_page(scenes, Room { width, height }, scale))
}

/// Centres the scenes on a page. What could not be laid out small enough is shrunk as a whole.
fn onto_page(mut scenes: Vec<(Point, Scene)>, Room { width, height }: Room, scale: f64) -> Page {
    let drawn = bounds(&scenes).grown(MARGIN);
    let excess =
        |wanted: Option<f64>, drawn: f64| wanted.map_or(1.0, |wanted| (drawn / wanted).max(1.0));
    let shrink = excess(width, drawn.width()).max(excess(height, drawn.height()));
    let side = |wanted: Option<f64>, drawn: f64| wanted.map_or(drawn, |wanted| wanted * shrink);
    let size = point(side(width, drawn.width()), side(height, drawn.height()));
    scenes.iter_mut().for_each(|(origin, _)| *origin = *origin + size * 0.5 - drawn.center());
    Page { size, scale: scale / shrink, scenes }
}

/// Lines centred above the origin, for a page of this width.
fn title(title: &str, width: f64) -> Scene {
    let (mut scene, ems) = (Scene::default(), (width - 2.0 * MARGIN).max(150.0) / HEADING_SIZE);
    for (line, from_foot) in font::wrapped(title.split_whitespace(), ems).iter().rev().zip(1..) {
        let at = point(0.0, -HEADING_LINE * f64::from(from_foot));
        scene.text(Text::new(line, at, Anchor::Middle, HEADING_SIZE));
    }
    scene
}

fn letter(letter: char) -> Scene {
    let (mut scene, at) = (Scene::default(), point(0.0, 0.45 * HEADING_SIZE));
    scene.text(Text::new(&letter.to_string(), at, Anchor::Start, HEADING_SIZE));
    scene
}

fn bounds(scenes: &[(Point, Scene)]) -> Rect {
    Rect::around(
        scenes.iter().flat_map(|(origin, scene)| scene.bounds().corners().map(|at| *origin + at)),
    )
}

/// Each panel gets an `even` share of its row, but one of two leaves the other what it can spare.
fn widths(row: &[Box<dyn Panel + '_>], even: Option<f64>) -> Result<Vec<Option<f64>>> {
    let ([first, second], Some(even)) = (row, even) else { return Ok(vec![even; row.len()]) };
    let spare = |panel: &dyn Panel| match panel.modest_width() {
        None => Ok(0.0),
        width => panel
            .draw(Room { width, height: None })
            .map(|scene| (even - scene.bounds().width()).max(0.0)),
    };
    let shift = spare(&**first)? - spare(&**second)?;
    Ok(vec![Some(even - shift), Some(even + shift)])
}

/// Unless a height is given, panels that stand side by side get that of the tallest, if they bear it.
fn fit_row(
    row: &[Box<dyn Panel + '_>],
    widths: &[Option<f64>],
    height: Option<f64>,
) -> Result<Vec<Scene>> {
    let cells = || row.iter().zip(widths).map(|(panel, &width)| (&**panel, Room { width, height }));
    let mut scenes = cells().map(|(panel, room)| fit(panel, room)).collect::<Result<Vec<_>>>()?;
    let tallest = scenes.iter().map(|scene| scene.bounds().height()).fold(0.0, f64::max);
    for ((panel, room), scene) in cells().zip(&mut scenes).filter(|_| height.is_none()) {
        let stretch = tallest / scene.bounds().height();
        if 1.0 < stretch && stretch <= panel.most_stretch() {
            *scene = fit(panel, Room { height: Some(tallest), ..room })?;
        }
    }
    Ok(scenes)
}

/// Redraws a panel until its plot and the text round it fill `room` between them.
fn fit(panel: &dyn Panel, room: Room) -> Result<Scene> {
    const TRIES: usize = 5;
    let (wanted, mut tried) = ([room.width, room.height], 0);
    let mut plot = wanted.map(|side| side.map(|side| (0.7 * side).max(LEAST_PLOT)));
    loop {
        let scene = panel.draw(Room { width: plot[0], height: plot[1] })?;
        let (bounds, before) = (scene.bounds(), plot);
        for ((plot, wanted), drawn) in
            plot.iter_mut().zip(wanted).zip([bounds.width(), bounds.height()])
        {
            if let Some((plot, wanted)) =
                plot.as_mut().zip(wanted).filter(|(_, wanted)| (wanted - drawn).abs() > 0.3)
            {
                *plot = (*plot + wanted - drawn).min(wanted).max(LEAST_PLOT);
            }
        }
        tried += 1;
        if plot == before || tried == TRIES {
            return Ok(scene);
        }
    }
}
