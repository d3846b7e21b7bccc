//! Rewrites a script so that its memory can be reached, and so that it runs alike on every machine.
//!
//! Lines stay where they are, so that mistakes are shown on the author's own.
//!
//! | It has | It gets |
//! |---|---|
//! | Top-level variables | A way to read and write each |
//! | `#private` names | Symbols, which an object can be given without its constructor |
//! | `a ** b` | Our own power function |
//! | `neighbors(…).length` | A call that counts, and makes no array |
//! | A loop that only hands its places back to the API | Numbers for those places: see `packing.rs` |
//! | `try` | A check of what is caught, so that no fatal error is hidden |

use std::fmt::Write;
use std::ops::Range;

use tree_sitter::{Node, Parser};

use super::Advice;
use super::constants::UnknownConstant;
use super::packing::Packing;
use super::scopes::{children, declared_by, is_function, locals_of, used_in};
use crate::limits::LIMITS;
use crate::script::runtime::report::Mistake;
use crate::sim::language::tokens;

const CHECK_CAUGHT: &str = "catch ($error) { \
    if ($error === null || $biotope.isFatal[$error?.message]) $biotope.caught.fatal = $error; throw $error; }";

/// A script after rewriting, with what was noticed on the way.
pub struct Rewritten {
    pub source: String,
    pub closures: Closures,
    /// Warnings about code that is allowed, but hardly meant.
    pub warnings: Vec<Mistake>,
    /// The misspelled constants, which are among the warnings too.
    pub unknown_constants: Vec<UnknownConstant>,
}

/// Functions that use a variable of a function or block around them.
#[derive(Default)]
pub struct Closures {
    source: String,
    /// Where each stands in the source, and that variable. Copies of nested functions would take megabytes.
    places: Vec<(Range<usize>, String)>,
}

impl Closures {
    /// Says what the function with this source hides from a save, if anything.
    pub fn hidden_in(&self, source: &str) -> Option<String> {
        if source.ends_with("[native code]\n}") {
            return Some("a function made by bind(), which cannot be saved. Call the method itself".to_owned());
        }
        // QuickJS leaves `static` out.
        let (_, name) = self.places.iter().find(|(place, _)| self.source[place.clone()].ends_with(source))?;
        Some(format!(
            "a function that remembers {name} from the code around it, which cannot be saved. \
             Make {name} a field, a static field or a top-level variable"
        ))
    }
}

/// The state of one walk over a script's syntax tree.
#[derive(Default)]
struct Rewriter<'a> {
    source: &'a str,
    advice: Option<&'a Advice>,
    out: String,
    /// The API's countable methods that the script only ever calls, so that none is one of its own.
    countable: Vec<&'static str>,
    packing: Packing<'a>,
    /// The id of the node that names the method that gives the present loop its places, if those may be packed.
    packed_giver: Option<usize>,
    /// The variables of the functions and blocks around the present node.
    locals: Vec<&'a str>,
    /// Every private name, and the places in that list of those that are in scope.
    privates: Vec<&'a str>,
    in_scope: Vec<usize>,
    closures: Vec<(Range<usize>, String)>,
    warnings: Vec<Mistake>,
    /// The misspelled constants, each with the name of its class, which the script may turn out to declare itself.
    unknown_constants: Vec<(&'a str, UnknownConstant)>,
    refusal: Option<Mistake>,
}

/// Rewrites a script, which must be valid JavaScript.
pub fn rewrite(source: &str, advice: &Advice) -> Result<Rewritten, Mistake> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_javascript::LANGUAGE.into()).expect("the grammar suits the parser");
    let tree = parser.parse(source, None).expect("the parser has a language and no time limit");
    let (mut rewriter, mut variables) = (Rewriter { source, advice: Some(advice), ..Rewriter::default() }, Vec::new());
    rewriter.countable = advice.countable.iter().copied().filter(|name| is_only_called(name, source)).collect();
    rewriter.packing = Packing::new(source, &advice.places);
    let mut done = 0;
    for statement in children(tree.root_node()) {
        let is_declaration = statement.kind().ends_with("declaration") || statement.kind() == "export_statement";
        // A loop's own variable ends with the loop.
        if is_declaration {
            declared_by(statement, &mut variables);
        }
        rewriter.locals = if is_declaration { Vec::new() } else { rewriter.locals_of(statement, false) };
        rewriter.out.push_str(&source[done..statement.start_byte()]);
        rewriter.visit(statement);
        done = statement.end_byte();
    }
    let Rewriter { out, privates, closures, mut warnings, mut unknown_constants, refusal, .. } = rewriter;
    let names = variables.iter().map(|name| &source[name.byte_range()]);
    unknown_constants.retain(|(class, _)| !names.clone().any(|name| name == *class));
    let unknown_constants = Vec::from_iter(unknown_constants.into_iter().map(|(_, constant)| constant));
    warnings.extend(unknown_constants.iter().map(|constant| constant.mistake.clone()));
    let variables =
        Vec::from_iter(names.map(|name| format!("[\"{name}\", () => {name}, ($new) => {{ {name} = $new; }}]")));
    let symbol = |(number, name)| format!("const $private{number} = $biotope.privateName(\"{name}\", {number});");
    let symbols: String = privates.iter().enumerate().map(symbol).collect();
    let source = format!("{symbols}{out}\n;$biotope.enroll([{}]);", variables.join(", "));
    let closures = Closures { source: out, places: closures };
    refusal.map_or(Ok(Rewritten { source, closures, warnings, unknown_constants }), Err)
}

/// Whether a script has no method or field of this name: it never stands in quotes, and never where one is defined but in
/// a call on some object.
pub fn is_only_called(name: &str, source: &str) -> bool {
    let defines = |run: &[&str]| {
        run[1] == name
            && (run[0] != "." && ["(", "=", ":", ",", "}"].contains(&run[2]) || run[0] == "." && run[2] != "(")
    };
    let is_quoted = ['"', '\'', '`'].iter().any(|quote| source.contains(&format!("{quote}{name}{quote}")));
    !is_quoted && !tokens(source).windows(3).any(defines)
}

fn line_of(node: Node) -> Option<u64> {
    Some(node.start_position().row as u64 + 1)
}

impl<'a> Rewriter<'a> {
    fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }

    fn locals_of(&self, node: Node, is_deep: bool) -> Vec<&'a str> {
        let mut names = Vec::new();
        locals_of(node, is_deep, &mut names);
        if !is_function(node) {
            declared_by(node, &mut names);
        }
        names.into_iter().map(|name| self.text(name)).collect()
    }

    fn visit(&mut self, node: Node) {
        self.check(node);
        let (start, outer_locals, outer_privates) = (self.out.len(), self.locals.len(), self.in_scope.len());
        let captured = self.captured_by(node);
        if is_function(node) {
            self.locals.extend(self.locals_of(node, false));
        } else if node.kind() == "class_body" {
            self.declare_privates(node);
        } else if node.kind() == "for_in_statement" {
            self.packed_giver = self.packing.giver_of(node).map(|name| name.id());
        }
        self.write(node);
        self.closures.extend(captured.map(|name| (start..self.out.len(), name.to_owned())));
        self.locals.truncate(outer_locals);
        self.in_scope.truncate(outer_privates);
    }

    fn check(&mut self, node: Node) {
        let why = match node.kind() {
            "async" | "await" => "A script runs at once, so it has nothing to wait for. Leave out async and await.",
            "import" => "A script is one file, and cannot import another. Copy in what it needs.",
            "ERROR" => "This cannot be read. Write it in a plainer way.",
            "method_definition" => {
                let name = node.child_by_field_name("name").map_or("", |name| self.text(name));
                let class = node.parent().and_then(|body| body.parent()?.child_by_field_name("name"));
                let warning = class.and_then(|class| (self.advice?.about_method)(name, self.text(class)));
                return self.warnings.extend(warning.map(|warning| Mistake::new(warning, line_of(node))));
            }
            "member_expression" => return self.check_constant(node),
            _ => return,
        };
        self.refuse(why, node);
    }

    fn check_constant(&mut self, node: Node) {
        let [class, member] =
            ["object", "property"].map(|field| node.child_by_field_name(field).map_or("", |part| self.text(part)));
        if self.unknown_constants.len() < LIMITS.script_errors
            && let Some(constant) =
                UnknownConstant::new(self.advice.map_or(&[], |advice| advice.constants), class, member, line_of(node))
            && !self.locals.contains(&class)
            && self.unknown_constants.iter().all(|(_, known)| known.mistake.message != constant.mistake.message)
        {
            self.unknown_constants.push((class, constant));
        }
    }

    fn refuse(&mut self, why: &str, node: Node) {
        self.refusal.get_or_insert_with(|| Mistake::new(why, line_of(node)));
    }

    /// Returns a variable that this function or class uses from the code around it, if there is one.
    fn captured_by(&self, node: Node) -> Option<&'a str> {
        let is_class = node.is_named() && matches!(node.kind(), "class" | "class_declaration");
        if self.locals.is_empty() || !(is_function(node) || is_class) {
            return None;
        }
        let (mut own, mut used) = (self.locals_of(node, true), Vec::new());
        own.extend(node.child_by_field_name("name").map(|name| self.text(name)));
        // What a class extends is looked up only once.
        let parts = children(node).into_iter().filter(|part| part.kind() != "class_heritage");
        parts.for_each(|part| used_in(part, &mut used));
        used.into_iter().map(|name| self.text(name)).find(|name| self.locals.contains(name) && !own.contains(name))
    }

    fn declare_privates(&mut self, body: Node) {
        let first = self.privates.len();
        for member in children(body) {
            let name = member.child_by_field_name("property").or_else(|| member.child_by_field_name("name"));
            let name = name.filter(|name| name.kind() == "private_property_identifier").map(|name| self.text(name));
            // A getter and a setter share theirs.
            if let Some(name) = name.filter(|name| !self.privates[first..].contains(name)) {
                self.in_scope.push(self.privates.len());
                self.privates.push(name);
            }
        }
    }

    fn write(&mut self, node: Node) {
        if let Some((callee, arguments)) = self.counted_call(node) {
            return self.write_count(node, callee, arguments);
        }
        let operator = node.child_by_field_name("operator").map(|operator| operator.kind());
        let left = node.child_by_field_name("left");
        match (node.kind(), operator, left) {
            ("private_property_identifier", ..) => self.write_private(node),
            _ if self.packed_giver == Some(node.id()) => self.out.push_str(&format!("${}Packed", self.text(node))),
            ("hash_bang_line", ..) => {}
            ("binary_expression", Some("**"), _) => self.write_power(node),
            // The target is written twice, which is the same as once unless reading it does something.
            (_, Some("**="), Some(left))
                if ["(", "=", "++", "--", "\n"].iter().any(|sign| self.text(left).contains(sign)) =>
            {
                self.refuse("Write this as a = a ** b.", node);
            }
            (_, Some("**="), Some(left)) => {
                self.visit(left);
                self.out.push_str(" = ");
                self.write_power(node);
            }
            _ => self.write_parts(node),
        }
    }

    /// Returns the callee and the arguments, if this node reads the length of what a countable method gives.
    fn counted_call<'tree>(&self, node: Node<'tree>) -> Option<(Node<'tree>, Node<'tree>)> {
        let has_property = |node: Node, names: &[&str]| {
            node.kind() == "member_expression"
                && node.child_by_field_name("property").is_some_and(|name| names.contains(&self.text(name)))
        };
        let call = node.child_by_field_name("object").filter(|_| has_property(node, &["length"]))?;
        let callee = call.child_by_field_name("function").filter(|&callee| has_property(callee, &self.countable))?;
        let parent = node.parent()?;
        let is_target = parent.kind() == "update_expression"
            || parent.kind().contains("assignment") && parent.child(0) == Some(node);
        Some((callee, call.child_by_field_name("arguments")?)).filter(|_| !is_target)
    }

    fn write_count(&mut self, node: Node, callee: Node, arguments: Node) {
        self.write_parts(callee);
        let name =
            self.out.split_off(self.out.rfind(|symbol: char| !symbol.is_ascii_alphabetic()).map_or(0, |dot| dot + 1));
        let _ = write!(self.out, "${name}Length{}", &self.source[callee.end_byte()..arguments.start_byte()]);
        self.visit(arguments);
        // The lines that `.length` took stay, within the brackets, where a line break can end no statement.
        let breaks = "\n".repeat(self.source[arguments.end_byte()..node.end_byte()].matches('\n').count());
        self.out.insert_str(self.out.len() - 1, &breaks);
    }

    fn write_power(&mut self, node: Node) {
        self.out.push_str("$biotope.power(");
        self.write_parts(node);
        self.out.push(')');
    }

    fn write_private(&mut self, node: Node) {
        let name = self.text(node);
        let number = self.in_scope.iter().rfind(|&&number| self.privates[number] == name).copied().unwrap_or_default();
        let is_value = node.parent().is_some_and(|parent| parent.kind() == "binary_expression");
        let _ = if is_value { write!(self.out, "$private{number}") } else { write!(self.out, "[$private{number}]") };
    }

    /// Writes the node's own text, with its children rewritten.
    fn write_parts(&mut self, node: Node) {
        let mut done = node.start_byte();
        for child in children(node) {
            self.out.push_str(&self.source[done..child.start_byte()]);
            done = child.end_byte();
            let is_private =
                |field| node.child_by_field_name(field).is_some_and(|name| self.text(name).starts_with('#'));
            match (node.kind(), child.kind()) {
                ("member_expression", ".") if is_private("property") => {}
                (_, "**" | "**=") => self.out.push(','),
                // Without the semicolon, a private name in brackets would be read as part of the field before it.
                ("class_body", "field_definition") => self.write_between("", child, ";"),
                ("try_statement", "statement_block") => {
                    self.write_between("{ try ", child, &format!(" {CHECK_CAUGHT} }}"))
                }
                _ => self.visit(child),
            }
        }
        self.out.push_str(&self.source[done..node.end_byte()]);
    }

    fn write_between(&mut self, before: &str, node: Node, after: &str) {
        self.out.push_str(before);
        self.visit(node);
        self.out.push_str(after);
    }
}
