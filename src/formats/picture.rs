//! Pictures of a world, in the page's colors: PNG, and GIF for a run.

use serde::Deserialize;

use crate::limits::LIMITS;
use crate::sim::{Appearance, Color, Extent, Facing, Icon, PaletteEntry, Point, Tint, View, Viewable, Window};

pub const USUAL_SIDE: u32 = 800;
/// The smallest cells, in pixels, that are drawn as shapes. As on the page, smaller ones are flat.
const SHAPES_FROM_PX: u32 = 6;
const LARGEST_CELL_PX: u32 = 64;
const BOARD: Tint = Tint::new(0x121b18, 0xfffefa);
const OUTLINE: Tint = Tint::new(0x7d8580, 0x737974);
/// How long a GIF shows each frame, in hundredths of a second.
const FRAME_TIME: u16 = 10;

/// The colors of a picture: those of the page's dark theme, or of its light one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Dark,
    Light,
}

impl Theme {
    fn of(self, tint: Tint) -> Color {
        match self {
            Self::Dark => tint.dark,
            Self::Light => tint.light,
        }
    }
}

/// All that is needed to draw a whole world at one tick.
pub struct Scene {
    pub appearance: Appearance,
    pub window: Window,
    pub view: View,
}

/// The pixels of a drawn scene.
struct Picture {
    size: (u32, u32),
    /// Pixels to a block.
    scale: u32,
    rgb: Vec<u8>,
}

impl Scene {
    /// Looks at a whole world, in about this many pixels a side.
    pub fn of(world: &dyn Viewable, pixels: u32) -> Self {
        let (appearance, shape) = (world.appearance(), world.shape());
        if let Some(plane) = world.plane() {
            let ground = plane.draw(square_around(plane.extent().unwrap_or(Extent::ORIGIN)).region_within(pixels));
            let window = Window::exact(Point::default(), ground.size());
            return Self { appearance, window, view: View { ground, figures: Vec::new() } };
        }
        let cells_per_pixel = shape.width.max(shape.height).div_ceil(pixels).next_power_of_two();
        let window =
            Window { level: cells_per_pixel.ilog2().min(5) as u8, ..Window::exact(Point::default(), shape.size()) };
        Self { appearance, window, view: world.view(&[window]).remove(0) }
    }

    /// Returns the pixels to a block, and the picture's size.
    fn scale(&self, pixels: u32) -> (u32, (u32, u32)) {
        let (width, height) = self.window.blocks();
        let scale = (pixels / width.max(height)).clamp(1, LARGEST_CELL_PX);
        (scale, (width * scale, height * scale))
    }

    fn draw(&self, pixels: u32, theme: Theme) -> Picture {
        let (scale, size) = self.scale(pixels);
        // A model's layer has a color of its own for index 0 too.
        let first = self.appearance.palette[0];
        let background = theme.of(if first == PaletteEntry::EMPTY { BOARD } else { first.tint });
        let mut picture = Picture { size, scale, rgb: channels(background).repeat((size.0 * size.1) as usize) };
        for (block, index) in self.view.ground.filled() {
            let shade = self.appearance.palette[usize::from(index)];
            picture.fill(block, shade.icon, theme.of(shade.tint), 1.0);
        }
        for figure in &self.view.figures {
            let (block, entry) = (self.window.block_of(figure.at), &self.appearance.legend[usize::from(figure.thing)]);
            // A dot is small on the ground. As a figure it is a circle that fills its cell.
            let share = if entry.icon == Icon::Dot { 2.1 } else { 1.0 };
            match &figure.looks {
                None => picture.fill(block, entry.icon, theme.of(entry.tint), share),
                // The figure gets an outline, since it may have any color, the board's too.
                Some(looks) => {
                    picture.fill(block, entry.icon, theme.of(OUTLINE), share);
                    picture.fill(block, entry.icon, looks.color, share * (1.0 - 2.0 / scale as f32));
                    if let Some(facing) = looks.facing.filter(|_| scale >= SHAPES_FROM_PX) {
                        picture.draw_arrowhead(block, facing, contrasting(looks.color));
                    }
                }
            }
        }
        picture
    }

    pub fn png(&self, pixels: u32, theme: Theme) -> Vec<u8> {
        let (Picture { size, rgb, .. }, mut out) = (self.draw(pixels, theme), Vec::new());
        let mut encoder = png::Encoder::new(&mut out, size.0, size.1);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&rgb)).expect("memory can be written to");
        out
    }
}

/// Returns a square with a pattern in its middle and a little room around it.
fn square_around(Extent { x, y, width, height }: Extent) -> Extent {
    let side = width.max(height) + 2 * (width.max(height) / 32 + 2);
    Extent { x: x - ((side - width) / 2) as i64, y: y - ((side - height) / 2) as i64, width: side, height: side }
}

impl Picture {
    /// Returns the picture in the middle of one of this size, which is no smaller, on its own background.
    fn padded(self, size: (u32, u32), background: Color) -> Vec<u8> {
        let mut rgb = channels(background).repeat((size.0 * size.1) as usize);
        let (left, top) = ((size.0 - self.size.0) as usize / 2, (size.1 - self.size.1) as usize / 2);
        for (to, from) in rgb.chunks_mut(3 * size.0 as usize).skip(top).zip(self.rgb.chunks(3 * self.size.0 as usize)) {
            to[3 * left..][..from.len()].copy_from_slice(from);
        }
        rgb
    }

    /// Draws an icon in a block. `share` is how much of the block's side it takes.
    fn fill(&mut self, block: Point, icon: Icon, color: Color, share: f32) {
        let side = self.scale;
        let from_middle = |pixel: u32| ((2 * pixel + 1) as f32 / side as f32 - 1.0) / share;
        let is_in = |x: u32, y: u32| match icon {
            _ if side < SHAPES_FROM_PX => true,
            // Whole pixels, so that the gaps between cells are even.
            Icon::Square => x.max(y) < side - side.div_ceil(14),
            _ => covers(icon, from_middle(x), from_middle(y)),
        };
        self.set_pixels(block, color, is_in);
    }

    /// Draws a triangle that points from the middle of a block to the side that its figure faces.
    fn draw_arrowhead(&mut self, block: Point, facing: Facing, color: Color) {
        let (side, (east, south)) = (self.scale as i32, facing.offset());
        self.set_pixels(block, color, |x, y| {
            // These are counted in half pixels from the middle.
            let (x, y) = (2 * x as i32 + 1 - side, 2 * y as i32 + 1 - side);
            let (ahead, aside) = (x * east + y * south, x * south - y * east);
            ahead >= 0 && 4 * (ahead + aside.abs()) <= 3 * side
        });
    }

    fn set_pixels(&mut self, block: Point, color: Color, is_in: impl Fn(u32, u32) -> bool) {
        let side = self.scale;
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))).filter(|&(x, y)| is_in(x, y)) {
            let pixel = (block.y * side + y) as usize * self.size.0 as usize + (block.x * side + x) as usize;
            self.rgb[3 * pixel..][..3].copy_from_slice(&channels(color));
        }
    }
}

/// Whether an icon covers a point, with x and y from -1 to 1. The shapes are plainer than the page's, for pixels that
/// are not smoothed.
fn covers(icon: Icon, x: f32, y: f32) -> bool {
    let distance = x.hypot(y);
    match icon {
        // A cell without an icon is flat color.
        Icon::None => true,
        Icon::Dot => distance < 0.45,
        Icon::Hare => x.hypot((y - 0.3) * 1.2) < 0.8 || y < 0.0 && (0.2..0.65).contains(&x.abs()),
        Icon::Leaf => distance < 0.85 || x * y < 0.0 && x.abs().max(y.abs()) < 0.85,
        Icon::Sheep => x.hypot((y + 0.15) * 1.4) < 1.0 || y > 0.0 && (0.25..0.6).contains(&x.abs()),
        Icon::Wolf => x.abs() + y < 1.1 && x.abs() + y > -0.3 || y > -0.5 && y < 0.0,
        Icon::Triangle => y < 0.8 && 2.0 * x.abs() < y + 1.0,
        Icon::Diamond => x.abs() + y.abs() < 1.0,
        // Pictures have no font.
        Icon::Square | Icon::Badge | Icon::Glyph => x.powi(4) + y.powi(4) < 1.0,
    }
}

/// Returns black or white, whichever shows better on this color.
fn contrasting(color: Color) -> Color {
    let [red, green, blue] = channels(color).map(f32::from);
    if 0.3 * red + 0.59 * green + 0.11 * blue > 150.0 { Color::BLACK } else { Color::WHITE }
}

fn channels(Color(color): Color) -> [u8; 3] {
    [16, 8, 0].map(|shift| (color >> shift) as u8)
}

/// A run's scenes. Nobody knows how long it will be, so every other one is dropped whenever there are too many.
pub struct Animation {
    scenes: Vec<Scene>,
    /// Ticks from one scene to the next.
    pub spacing: u64,
}

impl Animation {
    pub fn new(first: Scene) -> Self {
        Self { scenes: vec![first], spacing: 1 }
    }

    pub fn add(&mut self, scene: Scene) {
        self.scenes.push(scene);
        if self.scenes.len() > LIMITS.animation_frames {
            self.scenes = std::mem::take(&mut self.scenes).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
    }

    pub fn gif(&self, pixels: u32, theme: Theme) -> Vec<u8> {
        // Scenes of the plane differ in size, since they follow the pattern.
        let sizes = self.scenes.iter().map(|scene| scene.scale(pixels).1);
        let size = sizes.fold((1, 1), |most, size| (size.0.max(most.0), size.1.max(most.1)));
        let pictures = self.scenes.iter().map(|scene| scene.draw(pixels, theme).padded(size, theme.of(BOARD)));
        let (width, height) = (size.0 as u16, size.1 as u16);
        let encode = || {
            let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            for picture in pictures {
                let frame = gif::Frame::from_rgb_speed(width, height, &picture, 10);
                encoder.write_frame(&gif::Frame { delay: FRAME_TIME, ..frame })?;
            }
            encoder.into_inner()
        };
        encode().expect("memory can be written to")
    }
}
