//! A copy of all that can be read of a world, as plain data that can be sent to another process.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::agent::{Agent, Looks, Name};
use super::attributes::Attributes;
use super::count::{Count, as_counts};
use super::description::Description;
use super::fingerprint::Fingerprint;
use super::grid::{Grid, Point, Shape};
use super::life::Rules;
use super::params::Params;
use super::script::Member;
use super::stat::Stat;
use super::view::{Appearance, Figure, Window};
use super::viewable::Viewable;
use super::world::World;

/// What a world of any model showed at one tick.
#[derive(Serialize, Deserialize)]
pub struct PlainView {
    pub tick: u64,
    pub seed: u64,
    description: Arc<Description>,
    appearance: Appearance,
    shape: Shape,
    params: Params,
    stats: Vec<Stat>,
    #[serde(with = "as_counts")]
    counts: Vec<f64>,
    rules: Option<Rules>,
    roster: Option<Vec<Member>>,
    extra_bytes: u64,
    /// The palette index of each cell, in reading order.
    ground: Bytes,
    agents: Vec<PlainAgent>,
    styles: Vec<Style>,
}

/// An agent as its id, x, y, the index of its style, and its attributes. A tuple is sent without the fields' names.
type PlainAgent = (u64, u32, u32, u32, Attributes);

/// What many agents have in common, so that it is sent once.
#[derive(Serialize, Deserialize)]
struct Style {
    species: Name,
    looks: Option<Looks>,
    /// The species' place in the legend, unless it is drawn as part of the ground.
    entry: Option<u16>,
}

impl PlainView {
    /// Copies all that a world shows now.
    pub fn of(world: &World) -> Self {
        let (appearance, shape, mut counts) = (world.appearance(), world.shape(), Vec::new());
        world.count(&mut counts);
        let (mut styles, mut places) = (Vec::new(), BTreeMap::new());
        let plain = |Agent { id, species, at, attributes, looks }| {
            let style = places.entry((species, looks)).or_insert_with_key(|(species, looks)| {
                styles.push(Style::new(species, looks, &appearance));
                styles.len() as u32 - 1
            });
            (id, at.x, at.y, *style, attributes)
        };
        Self {
            tick: world.tick(),
            seed: world.seed(),
            description: world.description().clone(),
            shape,
            params: world.params(),
            stats: world.stats(),
            counts,
            rules: world.rules_in_play(),
            roster: world.roster(),
            extra_bytes: world.extra_bytes(),
            ground: Bytes::copy_from_slice(world.ground(Window::exact(Point::default(), shape.size())).cells()),
            agents: world.each_agent().map(plain).collect(),
            styles,
            appearance,
        }
    }

    /// Returns a hash of what the view shows, for a world that cannot be saved and so has no other.
    pub fn hash(&self) -> String {
        let mut print = Fingerprint::default();
        print.number(self.tick);
        print.bytes(&self.ground);
        let counts = Vec::from_iter(self.counts.iter().copied().map(Count));
        print.bytes(serde_json::to_vec(&(&self.params, counts)).expect("these are valid JSON"));
        self.each_agent().for_each(|agent| print.point(agent.at));
        print.finish()
    }
}

impl Style {
    fn new(species: &Name, looks: &Option<Looks>, appearance: &Appearance) -> Self {
        let entry = appearance.legend.iter().position(|entry| entry.name == *species && entry.value.is_none());
        Self { species: species.clone(), looks: looks.clone(), entry: entry.map(|place| place as u16) }
    }
}

impl Viewable for PlainView {
    fn description(&self) -> &Arc<Description> {
        &self.description
    }

    fn appearance(&self) -> Appearance {
        self.appearance.clone()
    }

    fn shape(&self) -> Shape {
        self.shape
    }

    fn params(&self) -> Params {
        self.params.clone()
    }

    fn stats(&self) -> Vec<Stat> {
        self.stats.clone()
    }

    fn count(&self, counts: &mut Vec<f64>) {
        counts.extend(&self.counts);
    }

    fn ground(&self, window: Window) -> Grid {
        window.draw(|at| self.ground[at.y as usize * self.shape.width as usize + at.x as usize])
    }

    fn each_agent(&self) -> Box<dyn ExactSizeIterator<Item = Agent> + '_> {
        Box::new(self.agents.iter().map(|&(id, x, y, style, ref attributes)| {
            let Style { species, looks, .. } = &self.styles[style as usize];
            Agent {
                id,
                species: species.clone(),
                at: Point { x, y },
                attributes: attributes.clone(),
                looks: looks.clone(),
            }
        }))
    }

    fn figures(&self, visit: &mut dyn FnMut(Figure)) {
        for &(_, x, y, style, _) in &self.agents {
            if let Style { entry: Some(entry), looks, .. } = &self.styles[style as usize] {
                visit(Figure { at: Point { x, y }, thing: *entry, looks: looks.clone() });
            }
        }
    }

    fn rules_in_play(&self) -> Option<Rules> {
        self.rules.clone()
    }

    fn roster(&self) -> Option<Vec<Member>> {
        self.roster.clone()
    }

    fn extra_bytes(&self) -> u64 {
        self.extra_bytes
    }
}
