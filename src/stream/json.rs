//! The scripts' form of the stream: one text message for each frame.

use std::sync::Arc;

use super::Frame;
use super::tile::Tile;
use crate::protocol::{JsonFigure, JsonFrame, Rectangle};
use crate::sim::{Grid, Point, Stat, StatValues};

/// One script's position in the stream: its view, and the last frame that it was sent.
pub struct JsonCursor {
    view: Rectangle,
    sent: Option<Arc<Frame>>,
}

impl JsonCursor {
    pub fn new(view: Rectangle) -> Self {
        Self { view, sent: None }
    }

    /// Whether the frame has more than one tile in this view to compare.
    pub fn is_large(&self, frame: &Frame) -> bool {
        frame.tiles(self.view.tiles()).count() > 1
    }

    /// Returns the message that brings the reader to this frame, unless it would say nothing new.
    pub fn catch_up(&mut self, frame: &Arc<Frame>) -> Option<String> {
        let before = self.sent.replace(frame.clone()).filter(|before| before.epoch == frame.epoch);
        let mut held = before.iter().flat_map(|before| before.tiles(self.view.tiles())).map(|(_, tile)| tile.as_ref());
        let mut cells = Vec::new();
        for (_, tile) in frame.tiles(self.view.tiles()) {
            self.add_changes(frame, tile, held.next(), &mut cells);
        }
        let (width, height) = frame.heading.shape.size();
        let (tick, figures, stats) = (frame.status.tick, self.figures(frame), stats_of(frame));
        let is_old = |before: &Arc<Frame>| {
            cells.is_empty()
                && before.status.tick == tick
                && before.status.extent == frame.status.extent
                && stats_of(before) == stats
                && self.figures(before) == figures
        };
        if before.as_ref().is_some_and(is_old) {
            return None;
        }
        let (full, extent) = (before.is_none(), frame.status.extent);
        let message = JsonFrame { tick, full, width, height, extent, cells, figures, stats };
        Some(serde_json::to_string(&message).expect("a frame is valid JSON"))
    }

    fn add_changes(&self, frame: &Frame, tile: &Tile, held: Option<&Tile>, cells: &mut Vec<(i64, i64, u8)>) {
        if held.is_some_and(|held| held.version == tile.version) {
            return;
        }
        let (now, before) = (&tile.view.ground, held.map(|held| &held.view.ground));
        // An empty tile of the plane has no blocks.
        let (width, height) = now.size().max(before.map_or((0, 0), Grid::size));
        let value = |ground: &Grid, place: usize| {
            ground.cells().get(place).map_or(0, |&index| frame.heading.values[usize::from(index)])
        };
        for (place, block) in (0..height).flat_map(|y| (0..width).map(move |x| Point { x, y })).enumerate() {
            let (at, value_now) = (tile.key.cell_of(block), value(now, place));
            if value_now != before.map_or(0, |before| value(before, place)) && self.view.contains(at) {
                cells.push((at.x, at.y, value_now));
            }
        }
    }

    fn figures<'a>(&'a self, frame: &'a Frame) -> Vec<JsonFigure<'a>> {
        let legend = &frame.heading.things;
        let figures = frame.tiles(self.view.tiles()).flat_map(|(_, tile)| &tile.view.figures);
        figures
            .filter(|figure| self.view.contains(figure.at.into()))
            .map(|figure| JsonFigure {
                at: figure.at,
                species: &legend[usize::from(figure.thing)],
                looks: figure.looks.as_ref(),
            })
            .collect()
    }
}

fn stats_of(frame: &Frame) -> StatValues {
    Stat::listing(&frame.heading.stats, &frame.status.counts)
}
