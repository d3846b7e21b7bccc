//! All that can be read of a world of a user's model.

use std::sync::Arc;

use serde_json::Value;

use super::appearance::{Scale, appearance};
use super::{Body, Custom, Layer};
use crate::sim::model::Details;
use crate::sim::{
    Agent, Appearance, Attributes, Badges, Count, Description, Figure, Footprint, Grid, Looks, Params, Point, Shape,
    Stat, Viewable, Window,
};

impl Custom {
    fn bodies(&self) -> impl ExactSizeIterator<Item = &Body> {
        let population = &self.board.population;
        population.slots().iter().map(|&slot| population.body(slot))
    }

    fn own_stats(&self) -> impl Iterator<Item = &(String, f64)> {
        self.board.stats.iter().flatten()
    }
}

/// An agent has looks of its own only if it has chosen a color. Its shape is always its species'.
fn looks_of(body: &Body) -> Option<Looks> {
    body.color.map(|color| Looks { glyph: "".into(), color, facing: None, badges: Badges::NONE })
}

impl Viewable for Custom {
    fn description(&self) -> &Arc<Description> {
        &self.description
    }

    fn appearance(&self) -> Appearance {
        let declaration = &self.board.declaration;
        appearance(declaration, self.drawn().map(|drawn| &declaration.layers[drawn]))
    }

    fn shape(&self) -> Shape {
        self.board.shape()
    }

    fn params(&self) -> Params {
        self.params.clone()
    }

    fn stats(&self) -> Vec<Stat> {
        self.board.declaration.counted().chain(self.own_stats().map(|(name, _)| name.clone())).map(Stat::new).collect()
    }

    fn count(&self, counts: &mut Vec<f64>) {
        let counted = self.board.population.counts().iter().chain(self.board.layers.iter().flat_map(Layer::counts));
        counts.extend(counted.map(|&count| count as f64).chain(self.own_stats().map(|&(_, value)| value)));
    }

    fn ground(&self, window: Window) -> Grid {
        let Some(drawn) = self.drawn() else { return Grid::new(window.blocks()) };
        match &self.board.layers[drawn] {
            Layer::States(states) if window == Window::exact(Point::default(), self.shape().size()) => {
                states.cells().clone()
            }
            layer @ Layer::States(_) => window.draw(|at| layer.get(at) as u8),
            layer @ Layer::Numbers(_) => {
                let scale = Scale::of(&self.board.declaration.layers[drawn]);
                window.draw(|at| scale.index_of(layer.get(at)))
            }
        }
    }

    fn each_agent(&self) -> Box<dyn ExactSizeIterator<Item = Agent> + '_> {
        Box::new(self.bodies().map(|body| Agent {
            id: body.id,
            species: self.board.declaration.species[usize::from(body.species)].name.clone().into(),
            at: body.at,
            attributes: Attributes::default(),
            looks: looks_of(body),
        }))
    }

    fn is_occupied(&self, at: Point) -> bool {
        !self.board.population.is_empty(at)
    }

    fn figures(&self, visit: &mut dyn FnMut(Figure)) {
        self.bodies().for_each(|body| visit(Figure { at: body.at, thing: body.species.into(), looks: looks_of(body) }));
    }

    fn extra_bytes(&self) -> u64 {
        let board = Footprint::of_board(&self.board.declaration, self.shape().cells() as u64);
        let guess = || Footprint::of_memory(self.bodies().len(), &self.saved.memory);
        board.extra_bytes + self.program.as_ref().map_or_else(guess, |program| program.bytes())
    }
}

impl Details for Custom {
    fn fields(&self, id: u64) -> Option<Params> {
        let population = &self.board.population;
        let slot = population.slots().iter().find(|&&slot| population.body(slot).id == id)?;
        Some(self.program.as_ref()?.fields(&self.board, *slot))
    }

    fn attributes(&self) -> Vec<Attributes> {
        self.program.as_ref().map(|program| program.attributes(&self.board)).unwrap_or_default()
    }

    fn layers_at(&self, at: Point) -> Params {
        let layers = self.board.declaration.layers.iter().zip(&self.board.layers).filter(|_| self.shape().contains(at));
        let values = layers.map(|(declared, layer)| {
            let state = declared.states.get(layer.get(at) as usize).map(|(state, _)| Value::from(state.clone()));
            (declared.name.clone(), state.unwrap_or_else(|| Count(layer.get(at)).into()))
        });
        values.collect()
    }
}
