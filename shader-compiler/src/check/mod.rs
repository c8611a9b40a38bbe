//! Checks all of an item that has `#[shader]`, whether or not an entry point reaches it. What depends on the entry
//! point or on generic arguments is found later, by `entry` and the passes.

use rustc_hash::FxHashMap;

use shader_ir::interface::Builtin;

use crate::diagnostic::{Error, Result, Span};
use crate::lang::LangItem;

use crate::infer::ty::Args;
use crate::infer::{Role, Session};
use crate::lower::{Lowering, SizeWidth};
use crate::map::{DefId, DefKind};
use crate::parse::ast::{ItemId, ItemKind};

type Calls = FxHashMap<ItemId, Vec<(ItemId, Span)>>;

pub fn marked(session: &mut Session, root: DefId) -> Vec<Error> {
    let mut items = Vec::new();
    let mut errors = Vec::new();
    let mut calls = Calls::default();
    gather(session, root, &mut items, &mut errors);
    for id in &items {
        let own = session.program.item(*id);
        match own.function().map(|function| &function.refusals) {
            _ if session.program.splice_id(*id).is_some() => {}
            Some(refusals) if !refusals.is_empty() => errors.extend(refusals.iter().cloned()),
            _ => errors.extend(item(session, *id, &mut calls).err().map(|error| *error.at_user(own.span))),
        }
    }
    let mut finished = FxHashMap::default();
    for id in items {
        errors.extend(recursion(session, id, &calls, &mut finished).err().map(|error| *error));
    }
    errors
}

/// Parses an item and those inside it, apart from tests, entry points and what only the CPU calls.
fn gather(session: &mut Session, id: DefId, items: &mut Vec<ItemId>, errors: &mut Vec<Error>) {
    let def = session.program.map.def(id);
    let inside = match def.kind {
        DefKind::Module(module) => session.program.map.defs_in(module),
        DefKind::Const if &*def.name == "_" => return,
        // It names a companion, which is not on the map.
        DefKind::Alias if def.is_entry_point() => return,
        _ => match session.program.parsed_def(id) {
            Ok(item) if is_for_the_cpu(session, item) => return,
            Ok(item) => {
                items.push(item);
                let has_members = matches!(def.kind, DefKind::Trait | DefKind::Impl);
                if has_members { session.program.map.members(id).to_vec() } else { Vec::new() }
            }
            Err(error) => return errors.push(*error),
        },
    };
    for inner in inside {
        let def = session.program.map.def(inner);
        if def.is_marked && !def.is_entry_point() && !def.is_only_for_tests() {
            gather(session, inner, items, errors);
        }
    }
}

/// Whether an item is the `impl` of a trait that no shader calls, such as `Display`.
fn is_for_the_cpu(session: &mut Session, id: ItemId) -> bool {
    let ItemKind::Impl { trait_: Some(path), .. } = &session.program.item(id).kind else { return false };
    let Ok(trait_) = session.program.resolve_trait(path) else { return false };
    // An `impl Hash` is checked only if a shader reaches it.
    matches!(session.role(trait_), Role::Marker) || session.program.lang(trait_) == Some(LangItem::Hash)
}

fn item(session: &mut Session, id: ItemId, calls: &mut Calls) -> Result<()> {
    let item = session.program.item(id);
    match &item.kind {
        ItemKind::Fn(function) | ItemKind::Const(function) if function.body.is_some() => {
            let body = session.body(id, &Args::default())?;
            if !function.is_const {
                calls.insert(id, body.mentions.iter().map(|it| (it.item, it.span)).collect());
            }
            if item.generics.is_empty() {
                let mut lowering = Lowering::new(session, false, SizeWidth::Narrow);
                let function = lowering.item(id, Args::default());
                lowering.function(function)?;
            }
        }
        ItemKind::Adt(adt) => {
            (0..adt.variants.len() as u32).try_for_each(|variant| session.fields(id, variant).map(drop))?;
            for attribute in adt.variants.iter().flat_map(|variant| &variant.fields).flat_map(|field| &field.attributes)
            {
                let message = match (&*attribute.name, &attribute.arguments[..]) {
                    ("flat" | "linear" | "centroid" | "sample" | "invariant", []) | ("location", _) => continue,
                    ("builtin", [name]) if Builtin::named(&name.name).is_some() => continue,
                    ("builtin", _) => "a field's built-in is `position`, `point_size`, `clip_distances`, `layer`, `frag_depth`, `sample_mask`, or an input of a fragment shader".into(),
                    (name @ ("flat" | "linear" | "centroid" | "sample" | "invariant"), _) => format!("`#[{name}]` takes no arguments"),
                    (name, _) => format!("`#[{name}]` goes on a parameter, not on a field"),
                };
                return Err(Error::shader(attribute.span, message));
            }
            session.program.refuse_drop(id)?;
            if adt.is_enum {
                session.discriminants(id)?;
            }
        }
        ItemKind::Alias(Some(_), _) => drop(session.signature(id)?),
        ItemKind::Impl { .. } => drop(session.header(id)?),
        _ => {}
    }
    Ok(())
}

/// Looks for a function that leads back to itself. A `const fn` may, as long as only constants call it.
fn recursion(session: &Session, id: ItemId, calls: &Calls, finished: &mut FxHashMap<ItemId, bool>) -> Result<()> {
    if finished.contains_key(&id) {
        return Ok(());
    }
    finished.insert(id, false);
    // A trait's method may mean another `impl` each time.
    let mut callees = calls.get(&id).into_iter().flatten().filter(|(callee, _)| session.trait_of(*callee).is_none());
    let result = callees.try_for_each(|(callee, span)| match finished.get(callee) {
        Some(false) => {
            let name = &session.program.item(*callee).name;
            Err(Error::shader(*span, format!("`{name}` calls itself; a shader can't recurse, so write a loop")))
        }
        _ => recursion(session, *callee, calls, finished),
    });
    finished.insert(id, true);
    result
}
