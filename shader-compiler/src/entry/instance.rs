//! `#[shader(instance)] type Name = kernel<Arguments>;`, which compiles a generic entry point of any crate.

use super::options::concrete;
use crate::diagnostic::{Error, Result};
use crate::infer::Session;
use crate::infer::ty::Args;
use crate::parse::ast::{Base, DefId, ItemId, ItemKind, Namespace, TypeKind};
use crate::resolve::Res;

/// The entry point that an alias names, and its arguments.
pub fn named_by(session: &mut Session, alias: ItemId) -> Result<(DefId, Args)> {
    let item = session.program.item(alias);
    let form = "write `type Name = kernel<f32>;`, with an argument for each parameter of a generic entry point";
    let ItemKind::Alias(Some(ty), _) = &item.kind else { return Err(Error::shader(item.span, form)) };
    let path = match &ty.kind {
        TypeKind::Path(path) if matches!(path.base, Base::Name(_)) && item.generics.is_empty() => path,
        _ => return Err(Error::shader(ty.span, form)),
    };
    // The companion, which is the type that rustc sees here, has the name of its function.
    let found = session.program.resolve(path, Namespace::Value)?;
    let function = match found.res {
        Res::Item(id) if found.left == 0 => session.program.item(id),
        Res::Unseen(unseen) => return Err(Error::shader(path.span, unseen.message())),
        _ => return Err(Error::shader(path.span, form)),
    };
    let def = function.def.filter(|def| session.program.map.def(*def).is_entry_point());
    let arguments = &path.segments[path.segments.len() - 1].arguments;
    match def {
        Some(def) if !arguments.is_empty() && arguments.len() == function.generics.len() => {
            Ok((def, arguments.iter().map(|argument| concrete(session, alias, argument)).collect::<Result<_>>()?))
        }
        _ => Err(Error::shader(path.span, form)),
    }
}
