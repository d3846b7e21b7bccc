//! What all figures share: their colors, their lettering, and the frame of a chart.

use std::cmp::Ordering;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use serde_json::Value;

use crate::lab::axis::spelled;

pub const FONT: &str = "sans-serif";
pub const INK: RGBColor = RGBColor(0x16, 0x20, 0x1b);
/// Okabe and Ito's colors, which people with any common kind of color blindness can tell apart.
pub const COLORS: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x00, 0x00, 0x00),
];

pub type Drawn<B, T = ()> = Result<T, DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;
pub type Chart<'a, B> = ChartContext<'a, B, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// A part of a figure, with the pixels that it has to a point.
pub struct Panel<B: DrawingBackend> {
    pub area: DrawingArea<B, Shift>,
    scale: u32,
}

/// One side of a chart.
pub struct Side<'a> {
    name: &'a str,
    range: Range<f64>,
    /// The values that stand at 0, 1, 2 and so on, unless it is a scale of numbers.
    values: Option<&'a [Value]>,
}

impl<'a> Side<'a> {
    /// Makes a scale that has these numbers, and a little room beyond them.
    pub fn of_numbers(name: &'a str, numbers: impl Iterator<Item = f64>) -> Self {
        let (least, most) = extent(numbers);
        let room = (most - least) / 25.0;
        Self { name, range: if least == 0.0 { least } else { least - room }..most + room, values: None }
    }

    pub fn of_values(name: &'a str, values: &'a [Value]) -> Self {
        Self { name, range: -0.5..values.len() as f64 - 0.5, values: Some(values) }
    }

    fn label(&self, place: f64) -> String {
        let Some(values) = self.values else { return ((place * 1e9).round() / 1e9 + 0.0).to_string() };
        let value = values.get(place.round() as usize).filter(|_| (place - place.round()).abs() < 1e-6 && place > -0.5);
        value.map(|value| format!("{:.18}", spelled(value, "+"))).unwrap_or_default()
    }

    fn label_count(&self) -> usize {
        self.values.map_or(8, |values| values.len().min(14) + 1)
    }
}

impl<B: DrawingBackend> Panel<B> {
    pub fn new(backend: B, scale: u32) -> Self {
        Self { area: backend.into_drawing_area(), scale }
    }

    pub fn part(&self, area: DrawingArea<B, Shift>) -> Self {
        Self { area, scale: self.scale }
    }

    pub fn px(&self, points: u32) -> u32 {
        points * self.scale
    }

    pub fn font(&self, points: u32) -> FontDesc<'static> {
        (FONT, self.px(points)).into_font()
    }

    /// Draws a chart's title and its two sides.
    pub fn chart(&self, title: &str, across: &Side, up: &Side) -> Drawn<B, Chart<'_, B>> {
        let longest = up.values.into_iter().flatten().map(|value| spelled(value, "+").chars().count().min(18)).max();
        let mut chart = ChartBuilder::on(&self.area)
            .caption(title, self.font(19).color(&INK))
            .margin(self.px(16))
            .x_label_area_size(self.px(44))
            .y_label_area_size(self.px(64.max(34 + 8 * longest.unwrap_or(0) as u32)))
            .build_cartesian_2d(across.range.clone(), up.range.clone())?;
        let (label_across, label_up) = (|x: &f64| across.label(*x), |y: &f64| up.label(*y));
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(INK.mix(if up.values.is_some() { 0.0 } else { 0.1 }).stroke_width(self.px(1)))
            .axis_style(INK.stroke_width(self.px(1)))
            .set_all_tick_mark_size(self.px(4))
            .label_style(self.font(15).color(&INK))
            .x_desc(across.name)
            .y_desc(up.name)
            .x_labels(across.label_count())
            .y_labels(up.label_count())
            .x_label_formatter(&label_across)
            .y_label_formatter(&label_up)
            .draw()?;
        Ok(chart)
    }
}

/// Returns the least and the greatest of some numbers, which always differ.
pub fn extent(numbers: impl Iterator<Item = f64>) -> (f64, f64) {
    let (least, most) = numbers.fold((f64::MAX, f64::MIN), |(least, most), one| (least.min(one), most.max(one)));
    match least.total_cmp(&most) {
        Ordering::Less => (least, most),
        Ordering::Equal => (most, most + most.abs().max(1.0)),
        Ordering::Greater => (0.0, 1.0),
    }
}

/// Writes a number with about three digits.
pub fn short(number: f64) -> String {
    let unit = match number.abs() {
        100.0.. => 1.0,
        1.0.. => 10.0,
        0.01.. => 100.0,
        _ => 1e6,
    };
    ((number * unit).round() / unit + 0.0).to_string()
}

/// Returns a panel's title: what it shows, and the value of the parameter that its neighbors have others of.
pub fn title(what: &str, axis: Option<&(String, Vec<Value>)>, place: usize) -> String {
    axis.map_or(what.to_owned(), |(name, values)| format!("{what}, {name} = {:.18}", spelled(&values[place], "+")))
}
