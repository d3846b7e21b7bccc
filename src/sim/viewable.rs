//! All that can be read of a world. Reading takes `&self`, so it draws no random number and changes nothing.

use std::sync::Arc;

use super::agent::Agent;
use super::description::{Description, no_rule, no_scripts};
use super::extent::{Position, Region};
use super::grid::{Border, Grid, Point, Shape};
use super::life::Rules;
use super::params::Params;
use super::quadtree::Quadtree;
use super::script::Member;
use super::stat::Stat;
use super::view::{Appearance, Figure, View, Window};
use crate::refusal::Result;

/// What a model shows. A world that runs in another process shows the same through a [`super::PlainView`].
pub trait Viewable {
    fn description(&self) -> &Arc<Description>;
    fn appearance(&self) -> Appearance;
    fn shape(&self) -> Shape;
    fn params(&self) -> Params;
    fn stats(&self) -> Vec<Stat>;
    /// Appends the value of each stat, which is NaN where it has none.
    fn count(&self, counts: &mut Vec<f64>);
    /// The palette index of each block of a window.
    fn ground(&self, window: Window) -> Grid;

    /// The cells, if they lie on an endless plane. Their values are their palette indexes.
    fn plane(&self) -> Option<&Quadtree> {
        None
    }

    /// Whether a plane's cells stand for the dead ones just now, as they do at every other tick under some rules with B0.
    fn is_inverted(&self) -> bool {
        false
    }

    /// The agents in acting order.
    fn each_agent(&self) -> Box<dyn ExactSizeIterator<Item = Agent> + '_> {
        Box::new(std::iter::empty())
    }

    fn is_occupied(&self, at: Point) -> bool {
        self.each_agent().any(|agent| agent.at == at)
    }

    /// Visits the agents that are drawn on top of the ground.
    fn figures(&self, _visit: &mut dyn FnMut(Figure)) {}

    /// One rule for each color in play, if the model takes patterns.
    fn rules_in_play(&self) -> Option<Rules> {
        None
    }

    /// The species in the game, if the model takes scripts.
    fn roster(&self) -> Option<Vec<Member>> {
        None
    }

    /// The memory that it takes beyond what cells and agents take in any model: a user's model's script, or a plane.
    fn extra_bytes(&self) -> u64 {
        0
    }
}

impl dyn Viewable + '_ {
    pub fn is_endless(&self) -> bool {
        self.shape().border == Border::Endless
    }

    /// How many cells the board has. The plane has the most that can be counted.
    pub fn area(&self) -> u64 {
        if self.is_endless() { u64::MAX } else { self.shape().cells() as u64 }
    }

    /// What each window shows. The windows must lie inside the world.
    pub fn view(&self, windows: &[Window]) -> Vec<View> {
        let views = windows.iter().zip(figures_by_window(windows, self)).map(|(&window, mut figures)| {
            // Where figures share a block, the one latest in the legend is kept: the wolf among the sheep.
            figures.sort_unstable_by_key(|figure| {
                let block = window.block_of(figure.at);
                (block.y, block.x, std::cmp::Reverse(figure.thing), figure.at)
            });
            figures.dedup_by_key(|figure| window.block_of(figure.at));
            View { ground: self.ground(window), figures }
        });
        views.collect()
    }

    /// The cells, with the values of a grid file.
    pub fn grid(&self) -> Grid {
        self.values(Window::exact(Point::default(), self.shape().size()))
    }

    /// As [`Self::grid`], of a rectangle that is cut off at the world's edge.
    pub fn part(&self, corner: Position, (width, height): (u32, u32)) -> Result<Grid> {
        if let Some(plane) = self.plane() {
            return Ok(plane.draw(Region::exact(corner.check()?, (width, height))));
        }
        let (shape, corner) = (self.shape(), self.shape().locate(corner)?);
        Ok(self.values(Window::exact(corner, (width.min(shape.width - corner.x), height.min(shape.height - corner.y)))))
    }

    /// A cell's value, and the agents on it.
    pub fn inspect(&self, at: Position) -> Result<(u8, Vec<Agent>)> {
        let taken = self.shape().locate(at).ok().filter(|&at| self.is_occupied(at));
        let agents = taken.map(|at| self.each_agent().filter(|agent| agent.at == at).collect());
        Ok((self.part(at, (1, 1))?.cells()[0], agents.unwrap_or_default()))
    }

    /// The agents in acting order.
    pub fn agents(&self) -> Vec<Agent> {
        self.each_agent().collect()
    }

    /// The living agents with these ids. It takes a pass over all the agents.
    pub fn find(&self, ids: &[u64]) -> Vec<Agent> {
        self.each_agent().take_while(|_| !ids.is_empty()).filter(|agent| ids.contains(&agent.id)).collect()
    }

    pub fn population(&self) -> usize {
        self.each_agent().len()
    }

    /// As [`Viewable::rules_in_play`], for a user who asked for them.
    pub fn rules(&self) -> Result<Rules> {
        self.rules_in_play().ok_or_else(no_rule)
    }

    /// Returns a note for users of Golly, if that runs the world's rule differently.
    pub fn note_on_rule(&self) -> Option<String> {
        self.rules_in_play().filter(|_| !self.is_endless())?.note()
    }

    /// As [`Viewable::roster`], for a user who asked for it.
    pub fn members(&self) -> Result<Vec<Member>> {
        self.roster().ok_or_else(no_scripts)
    }

    /// How many of its species users have written.
    pub fn script_count(&self) -> usize {
        self.roster().unwrap_or_default().iter().filter(|member| !member.is_built_in).count()
    }

    fn values(&self, window: Window) -> Grid {
        let palette = self.appearance().palette;
        let mut grid = self.ground(window);
        for cell in grid.cells_mut() {
            *cell = palette[usize::from(*cell)].value;
        }
        grid
    }
}

/// Sorts the figures into windows in one pass. Each is tried only against the windows near it.
fn figures_by_window(windows: &[Window], world: &dyn Viewable) -> Vec<Vec<Figure>> {
    const DISTRICT: u32 = 256;
    let across = world.shape().width.div_ceil(DISTRICT);
    let mut near = vec![Vec::new(); (across * world.shape().height.div_ceil(DISTRICT)) as usize];
    for (number, window) in windows.iter().enumerate() {
        for y in window.corner.y / DISTRICT..(window.corner.y + window.height).div_ceil(DISTRICT) {
            for x in window.corner.x / DISTRICT..(window.corner.x + window.width).div_ceil(DISTRICT) {
                near[(y * across + x) as usize].push(number);
            }
        }
    }
    let mut figures = vec![Vec::new(); windows.len()];
    world.figures(&mut |figure| {
        for &number in &near[(figure.at.y / DISTRICT * across + figure.at.x / DISTRICT) as usize] {
            if windows[number].contains(figure.at) {
                figures[number].push(figure.clone());
            }
        }
    });
    figures
}
