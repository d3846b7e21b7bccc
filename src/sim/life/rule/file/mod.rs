//! Rule files in Golly's format: a name, a table or a tree of transitions, and colors.

mod compile;
mod looks;
mod table;
mod tree;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use looks::StateLooks;
pub use tree::Tree;

use super::spelling;
use crate::limits::{LIMITS, in_words};
use crate::refusal::{Code, Refusal, Result, quoted};

const START: &str = "@RULE";

/// The texts of the built-in rule files. Each is read when it is first named, which most runs never do.
static BUILT_IN: [(&str, OnceLock<Arc<RuleFile>>); 2] =
    [(include_str!("WireWorld.rule"), OnceLock::new()), (include_str!("Langtons-Ant.rule"), OnceLock::new())];

/// A rule file that has been read. It keeps its text, which is what worlds store and users get back.
pub struct RuleFile {
    name: String,
    text: String,
    tree: Tree,
    /// One for each state.
    looks: Vec<StateLooks>,
}

/// A line of a section that says something, without its comment.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: u64,
    text: &'a str,
}

impl RuleFile {
    /// Whether a text means to be a rule file, even if it has a mistake.
    pub fn is_meant_by(text: &str) -> bool {
        lines(text).next().is_some_and(|line| line.text.starts_with(START))
    }

    /// Whether a rule file may have this name. It is then safe as a file's name too, and is no rule such as `b3s23`.
    pub fn is_name(name: &str) -> bool {
        let is_allowed = |symbol: char| symbol.is_ascii_alphanumeric() || "-_+".contains(symbol);
        (1..=LIMITS.rule_name_chars).contains(&name.len()) && name.chars().all(is_allowed) && !spelling::is_counts(name)
    }

    /// The name in a rule file's text, which is not read any further.
    pub fn name_in(text: &str) -> Option<&str> {
        read_name(lines(text).next()?).ok()
    }

    pub(super) fn built_in(name: &str) -> Option<Arc<Self>> {
        let (text, file) = BUILT_IN.iter().find(|(text, _)| Self::name_in(text) == Some(name))?;
        Some(file.get_or_init(|| Arc::new(Self::read(text).expect("a built-in rule is sound"))).clone())
    }

    pub fn read(text: &str) -> Result<Self> {
        if text.len() > LIMITS.rule_file_bytes {
            let most = in_words(LIMITS.rule_file_bytes);
            return Err(Code::TooLarge.because(format!("A rule file may have at most {most}.")));
        }
        let name = read_name(lines(text).next().unwrap_or(Line { number: 1, text: "" }))?.to_owned();
        let tree = match lines(text).find(|line| ["@TABLE", "@TREE"].contains(&line.first_word())) {
            Some(start) if start.first_word() == "@TABLE" => {
                compile::compile(&table::read(start, section(text, "@TABLE"))?).map_err(|why| why.on_line(start.number))
            }
            Some(start) => tree::read(start, section(text, "@TREE")),
            None => {
                Err(Code::BadRule.because("The rule file has no @TABLE and no @TREE, so it has no rule.").on_line(1))
            }
        }?;
        let looks = looks::read(tree.states, section(text, "@COLORS"), section(text, "@NAMES"));
        Ok(Self { name, text: text.to_owned(), tree, looks })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// What the file says about each state, from 0 on.
    pub fn looks(&self) -> &[StateLooks] {
        &self.looks
    }
}

impl PartialEq for RuleFile {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for RuleFile {}

impl fmt::Debug for RuleFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{START} {}", self.name)
    }
}

impl<'a> Line<'a> {
    fn first_word(self) -> &'a str {
        self.text.split_whitespace().next().unwrap_or_default()
    }

    fn refuse(self, detail: impl Into<String>) -> Refusal {
        Code::BadRule.because(detail).on_line(self.number)
    }

    /// The value in a line such as `n_states:4` or `num_states=4`, if it sets this.
    fn setting(self, name: &str) -> Option<&'a str> {
        let (start, rest) = self.text.split_at_checked(name.len())?;
        let value = rest.trim_start().strip_prefix([':', '=']).filter(|_| start.eq_ignore_ascii_case(name))?;
        Some(value.trim())
    }

    fn count_of_states(self, value: &str) -> Result<u16> {
        let states = value.parse().ok().filter(|states| (2..=256).contains(states));
        states.ok_or_else(|| self.refuse(format!("A rule has 2 to 256 states, not {}.", quoted(value))))
    }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    let lines = (1..).zip(text.split(end));
    let lines = lines.map(|(number, line)| Line { number, text: line.split('#').next().unwrap_or_default().trim() });
    lines.filter(|line| !line.text.is_empty())
}

/// The lines of the first section with this heading.
fn section<'a>(text: &'a str, heading: &'a str) -> impl Iterator<Item = Line<'a>> {
    let from_heading = lines(text).skip_while(move |line| line.first_word() != heading);
    from_heading.skip(1).take_while(|line| !line.text.starts_with('@'))
}

fn read_name(line: Line<'_>) -> Result<&str> {
    let Some(name) = line.text.strip_prefix(START).and_then(|rest| rest.split_whitespace().next()) else {
        return Err(line.refuse("A rule file starts with @RULE and its name, as in @RULE WireWorld."));
    };
    if RuleFile::is_name(name) {
        return Ok(name);
    }
    Err(line.refuse(format!(
        "{} cannot be a rule file's name. Use up to {} letters, digits, - and _, which do not spell a rule as b3s23 does.",
        quoted(name),
        LIMITS.rule_name_chars
    )))
}
