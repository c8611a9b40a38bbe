//! Checks every item of the unit being compiled, while its errors can still point at the user's tokens. What depends on
//! the entry point or on generic arguments is found later, by `entry` and the passes.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Error, Result, Span, UnitId};
use crate::entry::interface::BUILTINS;
use crate::infer::Session;
use crate::infer::ty::Args;
use crate::lower::Lowering;
use crate::parse::ast::{ItemId, ItemKind};

type Calls = FxHashMap<ItemId, Vec<(ItemId, Span)>>;

pub fn unit(session: &mut Session, errors: &mut Vec<Error>) {
    let all = (0..session.program.tree.items.len() as u32).map(ItemId);
    let own: Vec<_> = all.filter(|id| session.program.item(*id).span.unit == UnitId::OWN).collect();
    let mut calls = Calls::default();
    for id in &own {
        if let Err(error) = item(session, *id, &mut calls) {
            errors.push(*error.at_user(session.program.item(*id).span));
        }
    }
    let mut finished = FxHashMap::default();
    for id in own {
        errors.extend(recursion(session, id, &calls, &mut finished).err().map(|error| *error));
    }
}

fn item(session: &mut Session, id: ItemId, calls: &mut Calls) -> Result<()> {
    let item = session.program.item(id);
    match &item.kind {
        ItemKind::Fn(function) | ItemKind::Const(function)
            if function.body.is_some() && !session.program.is_spliced(id) =>
        {
            let body = session.body(id, &Args::default())?;
            if !function.is_const {
                calls.insert(id, body.mentions.clone());
            }
            if item.generics.is_empty() {
                let mut lowering = Lowering::new(session, false);
                let function = lowering.item(id, Args::default());
                lowering.function(function)?;
            }
        }
        ItemKind::Adt(adt) => {
            (0..adt.variants.len() as u32).try_for_each(|variant| session.fields(id, variant).map(drop))?;
            for attribute in adt.variants.iter().flat_map(|variant| &variant.fields).flat_map(|field| &field.attributes)
            {
                let message = match (&*attribute.name, &attribute.arguments[..]) {
                    ("flat" | "linear" | "centroid" | "sample", []) => continue,
                    ("builtin", [name]) if BUILTINS.iter().any(|(known, _)| **known == *name.name) => continue,
                    ("builtin", _) => "a field's built-in is `position`, `frag_depth`, `sample_mask`, or an input of a fragment shader".into(),
                    (name @ ("flat" | "linear" | "centroid" | "sample"), _) => format!("`#[{name}]` takes no arguments"),
                    (name, _) => format!("`#[{name}]` goes on a parameter, not on a field"),
                };
                return Err(Error::shader(attribute.span, message));
            }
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
