//! Worlds' names.

use std::ops::Deref;

use crate::limits::LIMITS;
use crate::refusal::{Code, Result, quoted};

/// A name that is safe in a URL, a header and a file name.
#[derive(Clone, Debug)]
pub struct WorldName(String);

fn is_allowed(symbol: char) -> bool {
    symbol.is_ascii_alphanumeric() || matches!(symbol, '-' | '_')
}

impl WorldName {
    pub fn new(name: &str) -> Result<Self> {
        let most = LIMITS.name_chars;
        if (1..=most).contains(&name.len()) && name.chars().all(is_allowed) {
            return Ok(Self(name.to_owned()));
        }
        Err(Code::BadRequest
            .because(format!("A name is 1 to {most} letters (a to z), digits, - or _, not {}.", quoted(name))))
    }

    /// The text itself, if that will do.
    pub fn nearest_free(text: &str, is_taken: impl Fn(&str) -> bool) -> Self {
        let stem = text.replace(|symbol| !is_allowed(symbol), "_");
        let numbered = (2..).map(|number| format!("{stem:.50}-{number}"));
        let mut names = [stem.clone()].into_iter().chain(numbered).filter_map(|name| Self::new(&name).ok());
        names.find(|name| !is_taken(name)).expect("the numbers do not run out")
    }
}

impl Deref for WorldName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}
