//! What the public is told of a world: enough to draw it, and nobody's name.

use std::collections::BTreeMap;

use super::{HistoryState, Travels, WorldDescription, WorldMessage};
use crate::sim::{Appearance, LegendEntry, Member};

const PUBLIC_PARAMS: [&str; 3] = ["width", "height", "border"];

impl WorldMessage {
    /// Returns this message as the public gets it. Students' species go by their authors' names, so each is numbered.
    ///
    /// Every field is named here, so that a new one must be thought about.
    pub fn for_public(&self, roster: &[Member]) -> Self {
        let written = roster.iter().filter(|member| !member.is_built_in);
        let aliases =
            Aliases((1..).zip(written).map(|(number, member)| (&*member.name, format!("Species {number}"))).collect());
        let WorldDescription { description, appearance: Appearance { palette, legend } } = &self.description;
        let legend = legend.iter().map(|entry| aliases.of_entry(entry)).collect();
        let params = self.params.iter().filter(|(name, _)| PUBLIC_PARAMS.contains(&name.as_str()));
        Self {
            running: self.running,
            fps: self.fps,
            leap: self.leap,
            locked: true,
            entries_closed: true,
            auto_restart: self.auto_restart,
            public: true,
            owner: None,
            notes: Vec::new(),
            mistake: None,
            cut: None,
            player_area: 0,
            params: params.map(|(name, value)| (name.clone(), value.clone())).collect(),
            history: HistoryState { first: self.history.first, can_undo: false, can_redo: false },
            era: self.era,
            journeys: Travels::default(),
            stats: self.stats.iter().map(|stat| aliases.of_stat(stat)).collect(),
            description: WorldDescription {
                description: description.clone(),
                appearance: Appearance { palette: palette.clone(), legend },
            },
        }
    }
}

/// The public name of each species that a user wrote, by its own.
struct Aliases<'a>(BTreeMap<&'a str, String>);

impl Aliases<'_> {
    fn of_entry(&self, entry: &LegendEntry) -> LegendEntry {
        let name = self.0.get(&*entry.name).map_or_else(|| entry.name.clone(), |alias| alias.clone().into());
        LegendEntry { name, stats: entry.stats.iter().map(|stat| self.of_stat(stat)).collect(), ..entry.clone() }
    }

    /// Renames a stat such as `Anna.alive`.
    fn of_stat(&self, stat: &str) -> String {
        let renamed =
            stat.rsplit_once('.').and_then(|(species, count)| Some(format!("{}.{count}", self.0.get(species)?)));
        renamed.unwrap_or_else(|| stat.to_owned())
    }
}
