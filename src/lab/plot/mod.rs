//! A sweep's figures, fit to print: panels side by side, over a line that says what they show.

mod curves;
mod maps;
mod samples;
mod style;

use std::sync::Once;

use plotters::prelude::*;
use serde::Deserialize;
use style::{Drawn, FONT, INK, Panel};

use super::series::Series;
use super::sweep::Means;
use crate::refusal::{Code, Result};

/// A panel's size and the caption's height, in points.
const PANEL: (u32, u32) = (560, 420);
const CAPTION: u32 = 34;
/// A PNG has this many pixels to a point. A panel of 14 cm then has 300 to the inch.
const PNG_SCALE: u32 = 3;
const MOST_PANELS: usize = 24;

/// The kinds of file that a figure can be.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum FigureFormat {
    #[default]
    Svg,
    Png,
}

/// What a figure shows.
#[derive(Clone, Copy)]
pub enum Figure<'a> {
    /// The measures at these places. It is curves for one varied parameter, heat maps for two, a row of heat maps for
    /// three, and for a sample the parameters that matter most.
    Means(&'a Means, &'a [usize]),
    Series(&'a Series),
}

impl Figure<'_> {
    /// Returns how many things it shows, and how many panels each takes.
    fn panels(self) -> (usize, usize) {
        match self {
            Self::Means(means, measures) if means.is_sample => (measures.len(), samples::panels(means)),
            Self::Means(means, measures) => (measures.len(), means.axes.get(2).map_or(1, |(_, values)| values.len())),
            Self::Series(series) => (series.stats.len(), series.axes.get(1).map_or(1, |(_, values)| values.len())),
        }
    }

    /// Refuses a figure that has nothing to show, or too much.
    pub fn check(self) -> Result<()> {
        let (things, each) = self.panels();
        let detail = match self {
            Self::Means(means, _) if !means.is_sample && !(1..=3).contains(&means.axes.len()) => {
                format!("A figure takes one to three varied parameters, or a sample, not {}.", means.axes.len())
            }
            _ if things == 0 => "A figure needs a stat, and there is none to show.".to_owned(),
            _ if things * each > MOST_PANELS => {
                format!("A figure has at most {MOST_PANELS} panels, not {}. Name fewer measures.", things * each)
            }
            _ => return Ok(()),
        };
        Err(Code::BadParameter.because(detail))
    }

    pub fn draw(self, format: FigureFormat) -> Result<Vec<u8>> {
        static HAS_FONT: Once = Once::new();
        HAS_FONT.call_once(|| drop(plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())));
        self.check()?;
        let (rows, columns) = self.grid();
        let size = (PANEL.0 * columns as u32, PANEL.1 * rows as u32 + CAPTION);
        if format == FigureFormat::Svg {
            let mut svg = String::new();
            self.fill(Panel::new(SVGBackend::with_string(&mut svg, size), 1)).expect("memory can be written to");
            return Ok(svg.into_bytes());
        }
        let (width, height) = (size.0 * PNG_SCALE, size.1 * PNG_SCALE);
        let (mut rgb, mut png) = (vec![0; 3 * width as usize * height as usize], Vec::new());
        self.fill(Panel::new(BitMapBackend::with_buffer(&mut rgb, (width, height)), PNG_SCALE))
            .expect("the font is there");
        let mut encoder = png::Encoder::new(&mut png, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: 11_811, yppu: 11_811, unit: png::Unit::Meter }));
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&rgb)).expect("memory can be written to");
        Ok(png)
    }

    /// Returns its rows and columns. What takes several panels starts a row of its own.
    fn grid(self) -> (usize, usize) {
        match self.panels() {
            (things, 1) => (things.div_ceil(2), things.min(2)),
            (things, each) => (things * each.div_ceil(4), each.div_ceil(each.div_ceil(4))),
        }
    }

    fn fill<B: DrawingBackend>(self, paper: Panel<B>) -> Drawn<B> {
        paper.area.fill(&WHITE)?;
        let ((things, each), (rows, columns)) = (self.panels(), self.grid());
        let (body, foot) = paper.area.split_vertically(paper.px(PANEL.1) * rows as u32);
        let panels = Vec::from_iter(body.split_evenly((rows, columns)).into_iter().map(|area| paper.part(area)));
        let room = if each == 1 { 1 } else { panels.len() / things };
        for (thing, panels) in panels.chunks(room).take(things).enumerate() {
            match self {
                Self::Means(means, measures) if means.is_sample => samples::draw(panels, means, measures[thing]),
                Self::Means(means, measures) if means.axes.len() == 1 => {
                    curves::of_means(&panels[0], means, measures[thing])
                }
                Self::Means(means, measures) => maps::draw(panels, means, measures[thing]),
                Self::Series(series) => curves::over_time(panels, series, thing),
            }?;
        }
        let margin = paper.px(16) as i32;
        foot.draw_text(&self.caption(), &paper.font(13).color(&INK), (margin, margin / 2))?;
        paper.area.present()
    }

    /// Says what n is, and which kind of interval is drawn.
    fn caption(self) -> String {
        const STUDENT: &str = "95% confidence intervals (Student's t)";
        let (counts, intervals) = match self {
            Self::Series(series) => (curves::counts(series), format!("Bands: {STUDENT}.")),
            Self::Means(means, _) if means.is_sample || means.axes.len() > 1 => (means.runs, String::new()),
            Self::Means(means, measures) if measures.iter().any(|&measure| means.is_share(measure)) => {
                (means.runs, "Bars: 95% intervals (Student's t; Wilson for lasted).".to_owned())
            }
            Self::Means(means, _) => (means.runs, format!("Bars: {STUDENT}.")),
        };
        match counts {
            (_, ..=1) => "One run each (n = 1), so no intervals.".to_owned(),
            (fewest, most) if fewest == most => format!("Means of n = {most} runs. {intervals}"),
            (fewest, most) => format!("Means of n = {fewest} to {most} runs. {intervals}"),
        }
    }
}
