//! The flag that names a folder of rule files.

use std::path::PathBuf;

use crate::lab::RuleFolder;
use crate::refusal::Result;

// The argument for a folder of rule files.
#[derive(clap::Args)]
pub struct RuleFolderArgs {
    /// A folder of Golly's .rule files, for the patterns and parameters that name one
    #[arg(long, env = "BIOTOPE_RULES", value_name = "DIR")]
    rules: Option<PathBuf>,
}

impl RuleFolderArgs {
    pub fn open(&self) -> Result<RuleFolder> {
        RuleFolder::open(self.rules.as_deref())
    }
}
