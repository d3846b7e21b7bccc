//! What a world looks like: ground (a palette index per cell), figures on it, and a legend.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use super::agent::Glyph;
use super::{Grid, Looks, Name, Point};

/// A color as 0xRRGGBB. In JSON it is `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ToSchema)]
#[schema(value_type = String)]
pub struct Color(pub u32);

impl Color {
    pub const BLACK: Self = Self(0x000000);
    pub const WHITE: Self = Self(0xffffff);
    pub const GRAY: Self = Self(0x808080);
    pub const RED: Self = Self(0xff0000);
    pub const GREEN: Self = Self(0x00ff00);
    pub const BLUE: Self = Self(0x0000ff);

    /// The color `step` steps out of `steps` along the way to `other`.
    pub(super) fn toward(self, other: Self, step: u32, steps: u32) -> Self {
        let channel = |shift: u32| {
            let (from, to) = (self.0 >> shift & 0xff, other.0 >> shift & 0xff);
            ((from * (steps - step) + to * step) / steps) << shift
        };
        Self(channel(16) | channel(8) | channel(0))
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&format_args!("#{:06x}", self.0))
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = String::deserialize(input)?;
        let number = text.strip_prefix('#').and_then(|digits| u32::from_str_radix(digits, 16).ok());
        number.map(Self).ok_or_else(|| serde::de::Error::custom("a color is written as #rrggbb"))
    }
}

/// A color for each theme.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Tint {
    pub dark: Color,
    pub light: Color,
}

impl Tint {
    pub const fn new(dark: u32, light: u32) -> Self {
        Self { dark: Color(dark), light: Color(light) }
    }

    /// `count` tints from this one to `last`.
    pub fn ramp(self, last: Self, count: u8) -> impl Iterator<Item = Self> {
        let steps = u32::from(count).max(2) - 1;
        (0..count.into()).map(move |step| Self {
            dark: self.dark.toward(last.dark, step, steps),
            light: self.light.toward(last.light, step, steps),
        })
    }
}

/// The shape that a cell or an agent is drawn with, once cells are large enough.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Icon {
    None,
    Square,
    Dot,
    Leaf,
    Hare,
    Sheep,
    Wolf,
    Badge,
    Triangle,
    Diamond,
    /// The legend entry's glyph.
    Glyph,
}

/// What one palette index of the ground stands for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PaletteEntry {
    /// The cell's value in a grid file.
    pub value: u8,
    pub icon: Icon,
    pub tint: Tint,
}

impl PaletteEntry {
    /// Index 0 of every palette.
    pub const EMPTY: Self = Self { value: 0, icon: Icon::None, tint: Tint::new(0x0e1412, 0xf7f5ee) };
}

/// A kind of cell or agent on the board. It is a brush, and a row of the legend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LegendEntry {
    #[schema(value_type = String)]
    pub name: Name,
    pub icon: Icon,
    pub tint: Tint,
    #[schema(value_type = String)]
    pub glyph: Glyph,
    /// The stats that count it. Where there are several, the last one ranks it.
    pub stats: Vec<String>,
    /// Whether it is worth a row even while there are none.
    pub expected: bool,
    /// Its cells' value, if it is part of the ground.
    #[schema(required)]
    pub value: Option<u8>,
    /// Whether one alone is gone in the next tick, so that it is best drawn while the world is paused.
    pub is_fleeting: bool,
}

impl LegendEntry {
    pub fn new(name: &'static str, icon: Icon, tint: Tint, stat: &str) -> Self {
        Self {
            name: name.into(),
            icon,
            tint,
            glyph: "".into(),
            stats: vec![stat.to_owned()],
            expected: true,
            value: None,
            is_fleeting: false,
        }
    }

    pub fn on_the_ground(self, value: u8) -> Self {
        Self { value: Some(value), ..self }
    }
}

/// How a world's cells and agents are drawn just now. It may change with the parameters and the species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Appearance {
    pub palette: Vec<PaletteEntry>,
    pub legend: Vec<LegendEntry>,
}

/// An agent that is drawn on top of the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub at: Point,
    /// The index of its entry in the legend.
    pub thing: u16,
    pub looks: Option<Looks>,
}

/// A rectangle of a world, seen in blocks of `2^level` cells a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub corner: Point,
    /// In cells.
    pub width: u32,
    pub height: u32,
    pub level: u8,
}

impl Window {
    /// Makes a window that shows every cell by itself.
    pub fn exact(corner: Point, (width, height): (u32, u32)) -> Self {
        Self { corner, width, height, level: 0 }
    }

    pub fn contains(self, at: Point) -> bool {
        at.x.wrapping_sub(self.corner.x) < self.width && at.y.wrapping_sub(self.corner.y) < self.height
    }

    /// The size in blocks.
    pub fn blocks(self) -> (u32, u32) {
        (self.width.div_ceil(1 << self.level), self.height.div_ceil(1 << self.level))
    }

    pub fn block_of(self, at: Point) -> Point {
        Point { x: (at.x - self.corner.x) >> self.level, y: (at.y - self.corner.y) >> self.level }
    }

    /// Draws the ground cell by cell.
    pub fn draw(self, index_at: impl Fn(Point) -> u8) -> Grid {
        self.draw_rows(|Point { x, y }, row| (x..).zip(row).for_each(|(x, index)| *index = index_at(Point { x, y })))
    }

    /// Draws the ground row by row. `fill` is given a row's first cell, and writes the indexes from there to the east.
    /// A block shows its highest index, so nothing alone vanishes.
    pub fn draw_rows(self, fill: impl Fn(Point, &mut [u8])) -> Grid {
        let (mut ground, mut cells) = (Grid::new(self.blocks()), vec![0; self.width as usize]);
        for (row, blocks) in (0..).zip(ground.rows_mut()) {
            for y in row << self.level..((row + 1) << self.level).min(self.height) {
                let start = Point { y: self.corner.y + y, ..self.corner };
                if self.level == 0 {
                    fill(start, blocks);
                    continue;
                }
                fill(start, &mut cells);
                for (block, cells) in blocks.iter_mut().zip(cells.chunks(1 << self.level)) {
                    *block = cells.iter().copied().fold(*block, u8::max);
                }
            }
        }
        ground
    }
}

/// What a window shows.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub ground: Grid,
    /// The figures in reading order, at most one to a block.
    pub figures: Vec<Figure>,
}
