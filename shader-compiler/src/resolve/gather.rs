//! Finds the paths of the unit being compiled that only rustc can resolve.

use super::walk::Miss;
use super::{Program, Res};
use crate::diagnostic::{Error, Result, Span, UnitId};
use crate::parse::ast::*;
use crate::parse::tree::{Findings, Namespace, ScopeKind, Target};
use crate::scalar::Scalar;
use crate::{Guard, Link, OuterPath};

/// Resolves every path of the unit. Returns those that need a carrier; what can't be resolved goes to `findings`.
pub fn needs(program: &mut Program, root: ItemId, findings: &mut Findings) -> Vec<(OuterPath, Span)> {
    let (mut needs, mut maybe_variants) = (Vec::new(), Vec::new());
    let mut refused: Vec<Error> = Vec::new();
    let paths = findings.paths.iter().map(|(path, space)| (path, *space, true));
    for (path, space, is_used) in paths.chain(findings.imports.iter().map(|path| (path, Namespace::Type, false))) {
        match program.try_resolve(path, space) {
            Err(Miss::Outer(outer)) => {
                let is_type = findings.types.contains(&path.span);
                let list = if !is_type && may_be_variant(&outer, path) { &mut maybe_variants } else { &mut needs };
                if !list.iter().any(|(known, _)| *known == outer) {
                    list.push((outer, path.span));
                }
            }
            Err(Miss::Failed(error)) if is_used && !refused.iter().any(|known| known.message == error.message) => {
                refused.push(*error);
            }
            _ => {}
        }
    }
    findings.errors.extend(refused);
    if let Some(value) = spliceable(&program.item(root))
        && needs.iter().any(|(path, _)| path.segments.last().is_some_and(|last| !is_capitalized(last)))
    {
        let is_in_type = |(_, span): &(_, Span)| (span.at.line, span.at.column) < (value.at.line, value.at.column);
        needs.retain(is_in_type);
        maybe_variants.retain(is_in_type);
        program.found_links.push(Link { key: SPLICED.into(), target: String::new() });
    }
    // A variant that was imported outside the unit has no carrier. Its enum may come with the other items.
    maybe_variants.retain(|(outer, _)| !needs.iter().any(|(known, _)| known == outer));
    if needs.is_empty() {
        for (outer, span) in maybe_variants {
            match variant_named(program, &outer.segments[0], span) {
                Ok(Some(target)) => program.found_links.push(Link { key: outer.key(), target }),
                Ok(None) => needs.push((outer, span)),
                Err(error) => findings.errors.push(*error),
            }
        }
    }
    guard_assumptions(program, findings);
    needs
}

/// The key of the link that marks a unit as a constant which rustc evaluates.
const SPLICED: &str = "<rustc>";

/// Where a constant's value starts, if it is a table of numbers, or a number that can't be a length. If such a value
/// calls a function of another unit, rustc evaluates it, and so the function need not be marked.
fn spliceable(item: &Item) -> Option<Span> {
    let ItemKind::Const(constant) = &item.kind else { return None };
    let mut ty = &constant.result.kind;
    while let TypeKind::Array(element, _) = ty {
        ty = &element.kind;
    }
    let TypeKind::Path(path) = ty else { return None };
    let scalar = Scalar::named(&path.segments.last()?.name).filter(|it| it.machine() == *it && *it != Scalar::Bool)?;
    let is_table = matches!(constant.result.kind, TypeKind::Array(..));
    Some(constant.body.as_ref()?.start()).filter(|_| is_table || scalar.is_float() || scalar.bits() == 64)
}

fn may_be_variant(outer: &OuterPath, path: &Path) -> bool {
    let [name] = &outer.segments[..] else { return false };
    path.segments.len() == 1 && is_capitalized(name) && name.contains(char::is_lowercase)
}

/// The link to the one variant of that name among the gathered units, unless a struct has the name too.
fn variant_named(program: &mut Program, name: &str, span: Span) -> Result<Option<String>> {
    for (id, encoded) in (1..).map(UnitId).zip(program.encoded) {
        if encoded.contains(name) {
            program.load(id)?;
        }
    }
    let mut targets = Vec::new();
    for (id, loaded) in &program.units {
        if *id != UnitId::OWN && !collect_variants(program, loaded.root, loaded.unit.id.clone(), name, &mut targets) {
            return Ok(None);
        }
    }
    if targets.len() > 1 {
        return Err(Error::shader(
            span,
            format!("several enums have a variant `{name}`; write the enum's name before it"),
        ));
    }
    Ok(targets.pop())
}

/// Returns `false` if it meets a struct of that name.
fn collect_variants(program: &Program, id: ItemId, path: String, name: &str, targets: &mut Vec<String>) -> bool {
    let item = program.item(id);
    match &item.kind {
        ItemKind::Adt(adt) if adt.variants.iter().any(|variant| *variant.name == *name) => {
            targets.push(format!("{path}::{name}"));
            adt.is_enum
        }
        ItemKind::Mod(scope) => program.tree.scope(*scope).entries.iter().all(|entry| match entry.target {
            Target::Item(inner) => collect_variants(program, inner, format!("{path}::{}", entry.name), name, targets),
            _ => true,
        }),
        _ => true,
    }
}

fn guard_assumptions(program: &mut Program, findings: &mut Findings) {
    let mut constants = Vec::new();
    for scope in program.tree.scopes.iter().filter(|scope| scope.unit == UnitId::OWN) {
        for entry in scope.entries.iter().filter(|_| scope.kind != ScopeKind::Site) {
            let Target::Item(id) = entry.target else { continue };
            let item = program.item(id);
            constants.extend(matches!(item.kind, ItemKind::Const(_)).then(|| item.name.clone()));
            let variants = item.variants().iter().filter(|variant| variant.style == Style::Unit);
            constants.extend(variants.map(|variant| variant.name.clone()));
        }
    }
    let mut guards = Vec::new();
    for (name, span) in &findings.bindings {
        if constants.contains(name) {
            let message = format!("a shader takes `{name}` for a new variable here; capitalize the item of that name");
            findings.errors.push(*Error::shader(*span, message));
        }
        guards.push((Guard::Variable(name.to_string()), *span));
    }
    for (_, span) in findings.macros.iter().filter(|(path, _)| matches!(&path[..], [name] if &**name == "matches")) {
        let path = OuterPath { globs: Vec::new(), segments: vec!["matches".into()] };
        guards.push((Guard::Same { path, real: "::core::matches".into() }, *span));
    }
    for (guard, span) in guards {
        if !program.guards.iter().any(|(known, _)| *known == guard) {
            program.guards.push((guard, span));
        }
    }
}

impl Program<'_> {
    /// Whether an item is a constant that rustc evaluates.
    pub fn is_spliced(&self, id: ItemId) -> bool {
        let unit = self.item(id).span.unit;
        let found = self.found_links.iter().filter(|_| unit == UnitId::OWN);
        self.units
            .get(&unit)
            .is_some_and(|it| it.root == id && it.unit.links.iter().chain(found).any(|link| link.key == SPLICED))
    }

    /// The trait that a bound or an `impl` names.
    pub fn resolve_trait(&mut self, path: &Path) -> Result<ItemId> {
        match self.resolve(path, Namespace::Type)?.res {
            // rustc checks how often a closure is called, so one trait serves for all three.
            Res::Item(id) if self.item(id).span.is_library() && matches!(&*self.item(id).name, "FnMut" | "FnOnce") => {
                self.library_item("Fn", Namespace::Type)
            }
            Res::Item(id) if matches!(self.item(id).kind, ItemKind::Trait(_)) => Ok(id),
            _ => Err(Error::rust(path.span, "expected a trait")),
        }
    }
}
