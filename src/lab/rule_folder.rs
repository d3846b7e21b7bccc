//! The folder of rule files that `--rules` names, in which a rule is found by its name.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::formats::grid::GridFile;
use crate::formats::rule;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::life::{RuleFile, Rules};
use crate::sim::{Params, Viewable};

/// A folder in which `Codd.rule` holds the rule `Codd`. The default is no folder, and has no rules.
#[derive(Clone, Default)]
pub struct RuleFolder {
    path: Option<PathBuf>,
    /// The rule file of the world for which names are looked up, which comes before the folder's.
    own: Option<Rules>,
}

impl RuleFolder {
    pub fn open(path: Option<&Path>) -> Result<Self> {
        match path {
            Some(path) if !path.is_dir() => {
                Err(Code::BadRequest.because(format!("--rules takes a folder, and {} is none.", path.display())))
            }
            _ => Ok(Self { path: path.map(Path::to_owned), own: None }),
        }
    }

    /// The folder as a world sees it, with its own rule file in front.
    pub fn for_world(&self, world: &dyn Viewable) -> Self {
        Self { path: self.path.clone(), own: world.rules_in_play().and_then(|rules| rules.to_keep()) }
    }

    pub fn is_given(&self) -> bool {
        self.path.is_some()
    }

    pub fn has_own(&self) -> bool {
        self.own.is_some()
    }

    /// Finds the rule file that a text names: the world's own if it is called so, or else the folder's.
    ///
    /// The folder's file comes before a built-in one, but names such as `Life` keep their meaning. Only a text that is a
    /// rule file's name reaches the disk, and that has no dot or slash with which to leave the folder.
    pub fn find(&self, text: &str) -> Result<Option<Rules>> {
        let name = text.trim();
        if let Some(own) = self.own.as_ref().filter(|own| own.is_file_called(name)) {
            return Ok(Some(own.clone()));
        }
        let is_wanted = RuleFile::is_name(name) && !name.parse().is_ok_and(|rules: Rules| rules.file().is_none());
        let Some(folder) = self.path.as_ref().filter(|_| is_wanted) else { return Ok(None) };
        let file = format!("{name}.rule");
        let rules = match read(&folder.join(&file)) {
            Ok(None) => return Ok(None),
            Ok(Some(bytes)) => rule::read(&bytes).map_err(|why| why.within(&file))?.value,
            Err(why) => return Err(Code::BadRule.because(format!("{file} cannot be read: {why}."))),
        };
        if rules.is_file_called(name) {
            return Ok(Some(rules));
        }
        Err(Code::BadRule.because(format!("{file} holds the rule {rules}. Its first line must be @RULE {name}.")))
    }

    /// Gives a pattern the rule file that it names, if that is found.
    pub fn complete(&self, file: &mut GridFile) -> Result<()> {
        if let Some(rules) = self.find(file.rule_name().unwrap_or_default())? {
            file.set_rule(rules);
        }
        Ok(())
    }

    /// Where the `rule` parameter names a file that the world does not have yet, puts that file in place of its name.
    pub fn complete_params(&self, params: &mut Params) -> Result<()> {
        let Some(Value::String(rule)) = params.get_mut("rule") else { return Ok(()) };
        if let Some(rules) = self.find(rule)?.filter(|found| Some(found) != self.own.as_ref()) {
            *rule = rules.to_text();
        }
        Ok(())
    }
}

/// Reads a file, if there is one, and no more of it than shows that it is too large.
fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    if !path.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(LIMITS.rule_file_bytes as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}
