//! Worlds' names.

use std::ops::Deref;

use crate::refusal::{Result, check_name, suits_a_name};

/// A name that is safe in a URL, a header and a file name.
#[derive(Clone, Debug)]
pub struct WorldName(String);

impl WorldName {
    pub fn new(name: &str) -> Result<Self> {
        check_name(name).map(|()| Self(name.to_owned()))
    }

    /// The text itself, if that will do.
    pub fn nearest_free(text: &str, is_taken: impl Fn(&str) -> bool) -> Self {
        let stem = text.replace(|symbol| !suits_a_name(symbol), "_");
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
