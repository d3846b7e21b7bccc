//! Heat maps over two parameters, each with a color bar. Their colors are viridis, which also reads in gray.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::style::{Drawn, INK, Panel, Side, extent, short, title};
use crate::lab::sweep::Means;

/// With more cells a side, a heat map has no room for their numbers.
const NUMBERED_SIDE: usize = 10;
/// The room for the color bar, in points, and how many steps it has.
const BAR_ROOM: u32 = 78;
const BAR_STEPS: i32 = 64;

/// Draws one measure, with a panel for each value of a third parameter if there is one. All have the same colors.
pub fn draw<B: DrawingBackend>(panels: &[Panel<B>], means: &Means, measure: usize) -> Drawn<B> {
    let [(x_name, xs), (y_name, ys), ..] = &means.axes[..] else { return Ok(()) };
    let count = means.axes.get(2).map_or(1, |(_, values)| values.len());
    let (least, most) = extent((0..means.points.len()).filter_map(|point| Some(means.get(point, measure)?.mean)));
    let shade = |mean: f64| ((mean - least) / (most - least)).clamp(0.0, 1.0);
    for (third, panel) in panels.iter().take(count).enumerate() {
        let cell = |at: usize| {
            Some(((at / ys.len()) as f64, (at % ys.len()) as f64, means.get(at * count + third, measure)?.mean))
        };
        let cells = Vec::from_iter((0..xs.len() * ys.len()).filter_map(cell));
        let (map, bar) = panel.area.split_horizontally(panel.area.dim_in_pixel().0 - panel.px(BAR_ROOM));
        color_bar(&panel.part(bar), least, most)?;

        let (map, title) = (panel.part(map), title(&means.measures[measure], means.axes.get(2), third));
        let mut chart = map.chart(&title, &Side::of_values(x_name, xs), &Side::of_values(y_name, ys))?;
        chart.draw_series(cells.iter().map(|&(x, y, mean)| {
            Rectangle::new([(x - 0.5, y - 0.5), (x + 0.5, y + 0.5)], ViridisRGB::get_color(shade(mean)).filled())
        }))?;
        chart.draw_series(cells.iter().filter(|_| xs.len().max(ys.len()) <= NUMBERED_SIDE).map(|&(x, y, mean)| {
            let ink = if shade(mean) > 0.55 { &INK } else { &WHITE };
            Text::new(short(mean), (x, y), map.font(13).color(ink).pos(Pos::new(HPos::Center, VPos::Center)))
        }))?;
    }
    Ok(())
}

fn color_bar<B: DrawingBackend>(room: &Panel<B>, least: f64, most: f64) -> Drawn<B> {
    let px = |points: u32| room.px(points) as i32;
    let (top, bottom) = (px(46), room.area.dim_in_pixel().1 as i32 - px(60));
    let y_of = |step: i32| bottom - (bottom - top) * step / BAR_STEPS;
    for step in 0..BAR_STEPS {
        let color = ViridisRGB::get_color(f64::from(step) / f64::from(BAR_STEPS - 1));
        // Each reaches a little under the next, so that no seam shows.
        let upper = y_of(step + 2).max(top);
        room.area.draw(&Rectangle::new([(0, upper), (px(14), y_of(step))], color.filled()))?;
    }
    let font = room.font(13).color(&INK).pos(Pos::new(HPos::Left, VPos::Center));
    for quarter in 0..=4 {
        let label = short(least + (most - least) * f64::from(quarter) / 4.0);
        room.area.draw_text(&label, &font, (px(19), y_of(quarter * BAR_STEPS / 4)))?;
    }
    Ok(())
}
