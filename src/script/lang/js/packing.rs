//! Finds the loops over places that need no objects.
//!
//! Making a place, and reading its `x` and `y` back, takes most of the time of a loop such as this one:
//!
//! `for (const next of this.around(cell)) heat.addAt(next, 1);`
//!
//! If the loop only hands each place back to the API, no script can tell what it is. So it may be a plain number, which
//! is called a packed place.

use tree_sitter::Node;

use super::rewrite::is_only_called;
use super::scopes::used_in;
use crate::sim::language::tokens;

/// The globals that lead to methods such as `get` and `set`, which a call alone does not tell from the API's.
const LOOKALIKES: [&str; 3] = ["Map", "Reflect", "globalThis"];

/// The methods of an API that know packed places.
pub struct PlaceMethods {
    /// Those that give an array of places, and have a twin such as `$aroundPacked` that gives them packed.
    pub giving: &'static [&'static str],
    /// Those whose first argument is a place, which may be packed.
    pub taking: &'static [&'static str],
}

impl PlaceMethods {
    pub const NONE: Self = Self { giving: &[], taking: &[] };
}

/// Those of the [`PlaceMethods`] whose names, in one script, can mean nothing else.
#[derive(Default)]
pub struct Packing<'a> {
    source: &'a str,
    giving: Vec<&'static str>,
    taking: Vec<&'static str>,
}

impl<'a> Packing<'a> {
    pub fn new(source: &'a str, methods: &PlaceMethods) -> Self {
        let words = tokens(source);
        if LOOKALIKES.iter().any(|name| words.contains(name)) {
            return Self { source, ..Self::default() };
        }
        let is_sure = |name: &&str| words.contains(name) && is_only_called(name, source);
        let [giving, taking] =
            [methods.giving, methods.taking].map(|names| names.iter().copied().filter(is_sure).collect());
        Self { source, giving, taking }
    }

    /// Returns the name of the method that gives a loop its places, if those may be packed.
    pub fn giver_of<'tree>(&self, statement: Node<'tree>) -> Option<Node<'tree>> {
        let part = |field| statement.child_by_field_name(field);
        // A `var` could be read after the loop.
        if part("operator")?.kind() != "of" || !matches!(part("kind")?.kind(), "const" | "let") {
            return None;
        }
        let variable = part("left").filter(|left| left.kind() == "identifier")?;
        let giver = self.method_called(part("right")?, &self.giving)?;
        let mut names = Vec::new();
        used_in(part("body")?, &mut names);
        names.retain(|&name| self.text(name) == self.text(variable));
        names.into_iter().all(|name| self.is_handed_back(name)).then_some(giver)
    }

    /// Whether this is the first argument of a method that takes a place.
    fn is_handed_back(&self, name: Node) -> bool {
        let arguments = name.parent().filter(|list| list.kind() == "arguments" && list.child(1) == Some(name));
        arguments.and_then(|list| self.method_called(list.parent()?, &self.taking)).is_some()
    }

    /// Returns the method's name, if this is a call of one of these methods.
    fn method_called<'tree>(&self, call: Node<'tree>, methods: &[&str]) -> Option<Node<'tree>> {
        let name = call.child_by_field_name("function")?.child_by_field_name("property")?;
        methods.contains(&self.text(name)).then_some(name)
    }

    fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }
}

#[cfg(test)]
mod tests {
    use super::super::Advice;
    use super::super::rewrite::rewrite;
    use super::*;

    fn is_packed(source: &str) -> bool {
        let advice = Advice {
            constants: &[],
            countable: &[],
            places: PlaceMethods { giving: &["around"], taking: &["get"] },
            about_method: |_, _| None,
            about_error: |_, _, _| None,
        };
        rewrite(source, &advice).is_ok_and(|rewritten| rewritten.source.contains("model.$aroundPacked(cell)"))
    }

    #[test]
    fn places_are_packed_only_if_each_use_hands_them_back() {
        for (body, wanted) in [
            ("if (land.get(next) > 0) sum += heat?.get(next, 1);", true),
            ("for (const far of world.around(cell)) land.get(next);", true),
            ("land.get(1, next);", false),
            ("land.get([next]);", false),
            ("land.put(next);", false),
            ("new land.get(next);", false),
            ("get(next);", false),
            ("{ land.get(next); next.x++; }", false),
        ] {
            assert_eq!(is_packed(&format!("for (const next of model.around(cell)) {body}")), wanted, "{body}");
        }
        assert!(!is_packed("for (const next in model.around(cell)) land.get(next);"));
        assert!(!is_packed("for (const { x } of model.around(cell)) land.get(x);"));
        assert!(!is_packed("for (next of model.around(cell)) land.get(next);"));
    }
}
