//! Writes a random program, one item to a line. Each function returns a number of its own, and each *probe* is one
//! call, so its answer shows which function was chosen.

use std::collections::BTreeSet;

use super::modules::*;
use crate::dice::Dice;

const PROBES_IN_A_MODULE: usize = 3;

/// What all programs share. Every struct dereferences to `Last`, so that a call of `m` always finds one.
pub const COMMON: &str = "pub struct Last; impl Last { pub fn m(&self) -> u32 { 1 } } fn two() -> u32 { 2 }";

pub struct Program {
    seed: u64,
    dice: Dice,
    modules: Modules,
    /// The structs that have an inherent `impl`.
    inherent: BTreeSet<Place>,
    /// The traits that have an `impl` for a struct, or with `None` a blanket one.
    implemented: BTreeSet<(Place, Option<Place>)>,
    lines: Vec<String>,
}

fn visibility(module: &'static str, reach: &str) -> &'static str {
    match reach {
        "" => "pub",
        _ if reach == module => "",
        _ => "pub(super)",
    }
}

impl Program {
    pub fn lines(seed: u64) -> Vec<String> {
        let dice = Dice::new(seed);
        let modules = Modules::new(&dice);
        let mut program =
            Self { seed, dice, modules, inherent: BTreeSet::new(), implemented: BTreeSet::new(), lines: Vec::new() };
        program.lines.push(format!("pub mod p{seed} {{ pub trait Probe<const N: usize> {{ fn value() -> u32; }}"));
        program.lines.push("macro_rules! x { ($e:expr) => { $e }; }".into());
        program.module("");
        program.lines.push("}".into());
        program.lines
    }

    fn module(&mut self, module: &'static str) {
        for child in PATHS.into_iter().filter(|other| parent(other) == Some(module)) {
            self.lines.extend(self.dice.percent(30).then(|| self.macro_definition(None)));
            self.lines.push(format!(
                "{} pub mod {} {{",
                self.dice.pick(&["", "#[macro_use]"]),
                &child[child.len() - 1..]
            ));
            self.module(child);
            self.lines.push("}".into());
        }
        for glob in self.modules.globs.iter().filter(|glob| glob.module == module) {
            self.lines.push(format!(
                "{} use {}::*;",
                visibility(module, glob.reach),
                self.path_to(glob.source, module)
            ));
        }
        for ((_, name), binding) in self.modules.bindings.iter().filter(|(place, _)| place.0 == module) {
            let visibility = visibility(module, binding.reach);
            self.lines.push(match binding.source {
                Some((source, old)) => format!("{visibility} use {}::{old} as {name};", self.path_to(source, module)),
                None => self.definition(visibility, name),
            });
        }
        for _ in 0..3 {
            let line = if self.dice.percent(30) { self.inherent_impl(module) } else { self.trait_impl(module) };
            self.lines.extend(line);
        }
        self.lines.extend(self.dice.percent(30).then(|| self.macro_definition(None)));
        for _ in 0..PROBES_IN_A_MODULE {
            let header = format!("impl crate::p{}::Probe<{}> for ()", self.seed, self.lines.len());
            let body = self.call(module).map(|call| format!("{} {call}", self.local_item(module).unwrap_or_default()));
            self.lines.extend(body.map(|body| format!("{header} {{ fn value() -> u32 {{ {body} }} }}")));
        }
    }

    fn number(&self) -> usize {
        self.dice.below(1 << 30)
    }

    fn method(&self) -> String {
        format!("fn m({}) -> u32 {{ {} }}", self.dice.pick(&["&self", "&mut self", "self"]), self.number())
    }

    fn path_to(&self, target: &'static str, from: &'static str) -> String {
        match (parent(from), target.strip_prefix(from)) {
            (_, Some(rest)) if self.dice.percent(60) => format!("self{rest}"),
            (Some(above), _) if target.starts_with(above) && self.dice.percent(60) => {
                format!("super{}", &target[above.len()..])
            }
            _ => format!("crate::p{}{target}", self.seed),
        }
    }

    /// A path to one of these names that is valid in a module, and its definition.
    fn mention(&self, names: [&'static str; 2], module: &'static str) -> Option<(String, Place)> {
        (0..8).find_map(|_| {
            let (name, other) = (self.dice.pick(&names), self.dice.percent(35).then(|| self.dice.pick(&PATHS)));
            let meaning = self.modules.meaning((other.unwrap_or(module), name), module)?;
            Some((other.map_or(name.into(), |other| format!("{}::{name}", self.path_to(other, module))), meaning))
        })
    }

    fn definition(&self, visibility: &str, name: &str) -> String {
        if TRAITS.contains(&name) {
            return format!("{visibility} trait {name}: Sized {{ {} }}", self.method());
        }
        if STRUCTS.contains(&name) {
            let derive = self.dice.pick(&["", "#[derive(Clone)]", "#[derive(Clone, Copy)]"]);
            let members = "type Target = crate::Last; fn deref(&self) -> &crate::Last { &crate::Last }";
            return format!("{derive} {visibility} struct {name}; impl core::ops::Deref for {name} {{ {members} }}");
        }
        let function = |name| format!("{visibility} fn {name}() -> u32 {{ {} }}", self.number());
        match self.dice.percent(25) {
            true => format!(
                "macro_rules! new_{name} {{ ($name:ident) => {{ {} }}; }} new_{name}!({name});",
                function("$name")
            ),
            false => function(name),
        }
    }

    /// A new `x!`, whose variable must not hide the caller's.
    fn macro_definition(&self, callee: Option<String>) -> String {
        let (number, callee) = (self.number(), callee.unwrap_or("$crate::two".into()));
        format!("macro_rules! x {{ ($e:expr) => {{{{ let v = {number} ^ {callee}(); v + ($e >> 1) }}}}; }}")
    }

    fn inherent_impl(&mut self, module: &'static str) -> Option<String> {
        let (path, subject) = self.mention(STRUCTS, module)?;
        let visibility = visibility(module, random_reach(&self.dice, module));
        self.inherent.insert(subject).then(|| format!("impl {path} {{ {visibility} {} }}", self.method()))
    }

    fn trait_impl(&mut self, module: &'static str) -> Option<String> {
        let (trait_path, trait_) = self.mention(TRAITS, module)?;
        let mut known = self.implemented.iter().filter(|(other, _)| *other == trait_).map(|(_, subject)| subject);
        match known.next() {
            Some(None) => None,
            None if self.dice.percent(25) => {
                self.implemented.insert((trait_, None));
                Some(format!("impl<X{}> {trait_path} for X {{}}", self.dice.pick(&["", ": Copy", ": Clone"])))
            }
            _ => {
                let ((path, subject), reference) = (self.mention(STRUCTS, module)?, self.dice.pick(&["", "", "&"]));
                let is_new = self.implemented.insert((trait_, Some(subject)));
                is_new.then(|| format!("impl {trait_path} for {reference}{path} {{}}"))
            }
        }
    }

    /// Something that hides a name within one block.
    fn local_item(&self, module: &'static str) -> Option<String> {
        let (path, _) = self.mention(TRAITS, module)?;
        match self.dice.below(16) {
            0 | 1 => Some(self.definition("", self.dice.word("f g S R"))),
            2 => Some(format!("let {} = || {};", self.dice.pick(&FUNCTIONS), self.number())),
            3 => Some(format!("use {path} as _;")),
            4 => Some(format!("use {}::*;", self.path_to(self.dice.pick(&PATHS), module))),
            5 => Some(self.macro_definition(self.mention(FUNCTIONS, module).map(|(path, _)| path))),
            _ => None,
        }
    }

    fn call(&self, module: &'static str) -> Option<String> {
        let (function, subject) = (self.mention(FUNCTIONS, module), self.mention(STRUCTS, module));
        Some(match self.dice.below(8) {
            0 | 1 => format!("{}()", function?.0),
            2 => format!("let v = {}(); x!(v)", function?.0),
            _ => format!("({}{}).m()", self.dice.pick(&["", "", "&", "&&", "&mut "]), subject?.0),
        })
    }
}
