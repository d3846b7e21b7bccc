//! What a model says about itself. Forms, flags and the columns of files all come from this.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::params::ParamKind;
use super::{Attribute, ModelName, Name, Param, Params};
use crate::limits::LIMITS;
use crate::refusal::{Code, Refusal};

/// All that a caller needs to change a world without knowing its model. It stays the same while the world runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Description {
    pub model: ModelName,
    /// What a user's model calls itself. A built-in one leaves this and `about` empty.
    pub title: String,
    pub about: String,
    pub params: Vec<Param>,
    /// The parameters that a world has unless it is given others.
    #[schema(value_type = std::collections::BTreeMap<String, super::params::ParamValue>)]
    pub defaults: Params,
    pub longest_side: u32,
    /// What its agents have beside a species and a place. These are the further columns of its agents files.
    pub attributes: Vec<Attribute>,
    /// Its agents may share a cell.
    pub crowds: bool,
    /// It is a contest, which drawing would spoil. So players may not draw until the host allows it.
    pub locked_at_first: bool,
    /// It takes agents from a file.
    pub takes_agents: bool,
    /// It has a rule, and takes Life's patterns.
    pub takes_patterns: bool,
    /// Users may write species for it.
    pub takes_scripts: bool,
    /// The species whose place a script of the same name takes.
    #[schema(value_type = Vec<String>)]
    pub built_in_species: Vec<Name>,
}

impl Description {
    /// Describes a model with no capability. `defaults` is a struct with a field for each parameter.
    pub fn new(model: ModelName, params: Vec<Param>, defaults: &impl Serialize, longest_side: u32) -> Self {
        Self {
            model,
            title: String::new(),
            about: String::new(),
            params,
            defaults: super::params::by_name(defaults),
            longest_side,
            attributes: Vec::new(),
            crowds: false,
            locked_at_first: false,
            takes_agents: false,
            takes_patterns: false,
            takes_scripts: false,
            built_in_species: Vec::new(),
        }
    }

    /// How many agents fit on a board of so many cells.
    pub fn most_agents(&self, cells: usize) -> usize {
        if self.crowds { LIMITS.model_agents } else { cells }
    }

    pub fn is_built_in(&self, species: &str) -> bool {
        self.built_in_species.iter().any(|name| name.eq_ignore_ascii_case(species))
    }

    /// Returns those of the changes that are sure to be accepted. Texts are left out, since only the model can check
    /// them.
    pub(super) fn sure_changes(&self, changes: &Params) -> Params {
        let checkable =
            self.params.iter().filter(|param| !matches!(param.kind, ParamKind::Text | ParamKind::Rule { .. }));
        checkable.filter_map(|param| Some((param.name.clone(), param.check(changes.get(&param.name)?).ok()?))).collect()
    }
}

pub(super) fn no_agents() -> Refusal {
    Code::NotInModel.because("This world has no agents.")
}

pub(super) fn no_rule() -> Refusal {
    Code::NotInModel.because("This world has no rule to load or save. Only Life worlds have one.")
}

pub(super) fn no_patterns() -> Refusal {
    Code::NotInModel.because("Patterns are for Life worlds. This one takes a grid as CSV.")
}

pub fn no_scripts() -> Refusal {
    Code::NotInModel.because("Only Critters and Infection worlds have species that users write.")
}

pub(super) fn no_animals() -> Refusal {
    needs_bounds("Sheep and wolves need")
}

/// The refusal of what the plane cannot have. `what` is the subject and its verb.
pub(super) fn needs_bounds(what: &str) -> Refusal {
    Code::NotInModel.because(format!("{what} a bounded board, so border must be closed or open, not endless."))
}
