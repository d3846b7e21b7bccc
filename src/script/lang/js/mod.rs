//! Scripts in JavaScript. They are rewritten a little before they run.

pub mod constants;
mod packing;
mod rewrite;
mod scopes;
use std::sync::Arc;

use constants::{UnknownConstant, cause_of};
pub use packing::PlaceMethods;
use rewrite::{Closures, Rewritten, rewrite};

use crate::script::runtime::parts::{CodeOrigin, Compiled};
use crate::script::runtime::report::Mistake;
use crate::script::runtime::sandbox::{Sandbox, ScriptError};

/// What a game knows about the JavaScript that its authors write, and about their mistakes.
pub struct Advice {
    /// Each class of the API, with the names of its constants.
    pub constants: &'static [(&'static str, &'static str)],
    /// The methods that give arrays, and have a twin such as `$neighborsLength` that gives only the length.
    pub countable: &'static [&'static str],
    pub places: PlaceMethods,
    /// Given a method's name and its class's, says so if the game will never call it though its author expects that.
    pub about_method: fn(&str, &str) -> Option<String>,
    /// Given an error's message, the text of its line and the whole source, says what would mend it.
    pub about_error: fn(&str, &str, &str) -> Option<String>,
}

/// The [`CodeOrigin`] of a script in JavaScript. Rewriting has left its lines where they were.
struct JsOrigin {
    source: Arc<str>,
    advice: &'static Advice,
    unknown_constants: Vec<UnknownConstant>,
    closures: Closures,
}

/// Checks a source's syntax, and rewrites it for the sandbox.
pub fn compile(source: &Arc<str>, advice: &'static Advice, sandbox: &Sandbox) -> Result<Compiled, ScriptError> {
    let origin = |unknown_constants, closures| JsOrigin { source: source.clone(), advice, unknown_constants, closures };
    let rewritten = rewrite(source, advice);
    // An import that fails has no line, and would hide the advice about it.
    if let Err(error) = sandbox.check_syntax(source)
        && !matches!(&error, ScriptError::Threw(Mistake { line: None, .. }) if rewritten.is_err())
    {
        return Err(error.explained(&origin(Vec::new(), Closures::default())));
    }
    let Rewritten { source: code, closures, warnings, unknown_constants } = rewritten.map_err(ScriptError::Threw)?;
    Ok(Compiled { code: code.into(), warnings, origin: Arc::new(origin(unknown_constants, closures)) })
}

impl CodeOrigin for JsOrigin {
    fn source_line(&self, line: u64) -> Option<u64> {
        Some(line)
    }

    fn explain(&self, message: &str, line: Option<u64>) -> Mistake {
        if let Some(cause) = cause_of(message, line, &self.unknown_constants) {
            return cause;
        }
        let untwin = |message: String, name: &&str| message.replace(&format!("${name}Packed"), name);
        let message = &self.advice.places.giving.iter().fold(message.to_owned(), untwin);
        let text = line.and_then(|line| self.source.lines().nth((line as usize).checked_sub(1)?)).unwrap_or_default();
        let hint = (self.advice.about_error)(message, text, &self.source).unwrap_or_default();
        let end = if message.ends_with('?') { "" } else { "." };
        Mistake::new(format!("{}{end} {hint}", message.trim_end_matches('.')).trim_end(), line)
    }

    fn hidden_in(&self, code: &str) -> Option<String> {
        self.closures.hidden_in(code)
    }
}
