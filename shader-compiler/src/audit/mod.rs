//! Compares each callee that inference chose in the crate's own code with the one in rustc's MIR. That happens when the
//! variable `SHADER_AUDIT` names a file, to which each crate's counts are added.

mod mir;

use std::fs::OpenOptions;
use std::io::Write;

use self::mir::{Callee, Callees, Owner, names};
use crate::diagnostic::{Error, Span};
use crate::infer::Session;
use crate::infer::thir::Mention;
use crate::infer::ty::{Head, Ty};
use crate::map::Map;
use crate::parse::ast::{ItemId, ItemKind};

#[derive(Default)]
pub struct Audit {
    callees: Option<Option<Callees>>,
    next_body: usize,
}

impl Audit {
    /// Looks at the bodies that have been inferred since the last call.
    pub fn differences(&mut self, session: &mut Session) -> Vec<Error> {
        let Some(log) = std::env::var_os("SHADER_AUDIT") else { return Vec::new() };
        let Some(callees) = self.callees.get_or_insert_with(mir::callees) else {
            return vec![*Error::shader(Span::LIBRARY, "the audit needs MIR, which rustc gives only in a full build")];
        };
        let mut errors = Vec::new();
        let mut compared = 0;
        let mut absent = 0;
        for body in session.bodies_since(&mut self.next_body) {
            if !is_own(session, body.item) {
                continue;
            }
            for mention in &body.mentions {
                let self_ty = mention.args.first().map(|ty| body.table.resolve(ty));
                let named = at_its_place(session, callees, mention);
                compared += usize::from(!named.is_empty());
                absent += usize::from(named.is_empty() && is_users_function(session, mention.item));
                // A macro's code may mean another function in each expansion.
                if !named.is_empty() && !named.iter().any(|it| agrees(session, mention.item, self_ty.as_ref(), it)) {
                    let message = format!("the audit found that rustc calls {:?} here, and a shader another", named[0]);
                    errors.push(*Error::shader(mention.span, message));
                }
            }
        }
        let line = format!("{compared} {absent} {}\n", session.program.map.config(Map::OWN).name);
        let written =
            OpenOptions::new().create(true).append(true).open(log).and_then(|mut it| it.write_all(line.as_bytes()));
        written.expect("the audit's log must be writable");
        errors
    }
}

fn is_own(session: &Session, id: ItemId) -> bool {
    session.program.item(id).scope.is_some_and(|scope| session.program.map.crate_of(scope) == Map::OWN)
}

fn is_users_function(session: &Session, id: ItemId) -> bool {
    let item = session.program.item(id);
    matches!(item.kind, ItemKind::Fn(_)) && !item.is_library()
}

/// The functions that rustc has where a mention is. It has none in unreachable code, and others for a `for` or a `?`.
fn at_its_place<'c>(session: &Session, callees: &'c Callees, mention: &Mention) -> Vec<&'c Callee> {
    let item = session.program.item(mention.item);
    let (file, at) = (mention.span.file, mention.span.at);
    if !matches!(item.kind, ItemKind::Fn(_)) || mention.span.is_library() {
        return Vec::new();
    }
    let file = session.program.map.sources.name(file);
    let line = at.line;
    let column = at.column + 1;
    let is_here = |(first, last, callee): &&(u32, u32, Callee)| {
        let is_rewritten =
            matches!(&*callee.name, "into_iter" | "next" | "branch" | "from_residual" | "deref" | "deref_mut");
        let may_be_it = callee.name == *item.name || !item.is_library() && !is_rewritten;
        (*first..=*last).contains(&column) && may_be_it
    };
    callees.get(&(file.to_owned(), line)).into_iter().flatten().filter(is_here).map(|(.., callee)| callee).collect()
}

fn agrees(session: &mut Session, id: ItemId, self_ty: Option<&Ty>, callee: &Callee) -> bool {
    let item = session.program.item(id);
    let (Owner::Path(path) | Owner::Impl { module: path, .. } | Owner::Trait { path, .. }) = &callee.owner;
    if item.is_library() {
        let standard = ["core", "std", "alloc", "glam", "half", "shader_runtime"];
        return path.first().is_some_and(|first| standard.iter().any(|name| first.starts_with(name)));
    }
    let subject = item.parent.and_then(|parent| Some(session.header(parent).ok()?.1[0].clone()));
    match (&callee.owner, session.trait_of(id), subject) {
        (Owner::Path(_), None, None) => {
            is_path_of(session, id, &[&path[..], std::slice::from_ref(&callee.name)].concat())
        }
        _ if callee.name != *item.name => false,
        (Owner::Trait { ty, .. }, Some(trait_), _) => {
            is_path_of(session, trait_, path) && self_ty.is_some_and(|self_ty| is_type(session, self_ty, ty))
        }
        (Owner::Path(_), None, Some(subject)) => is_type(session, &subject, &path.join("::")),
        (Owner::Impl { ty, .. }, None, Some(subject)) => is_type(session, &subject, ty),
        _ => false,
    }
}

/// rustc leaves out the crate's own name, puts in those of the functions around an item, and gives an item of another
/// crate the path by which that exports it.
fn is_path_of(session: &Session, id: ItemId, path: &[String]) -> bool {
    let (item, map) = (session.program.item(id), &session.program.map);
    let Some((name, outer)) = path.split_last() else { return false };
    let Some(def) = item.def.filter(|_| is_own(session, id)) else { return *name == *item.name };
    let modules = names(&map.module_path(map.def(def).scope)).split_off(1);
    let mut left = outer.iter();
    let has_modules = modules.iter().all(|module| left.any(|name| name == module));
    *name == *item.name && if map.is_in_body(def) { has_modules } else { modules == outer }
}

/// Compares the references around a type, and the scalar or the user's type inside them.
fn is_type(session: &Session, ty: &Ty, text: &str) -> bool {
    let inside = text.strip_prefix('&').map(|rest| rest.trim_start_matches("mut "));
    match (ty, inside) {
        (Ty::App(Head::Ref(_), args), Some(inside)) => is_type(session, &args[0], inside),
        (Ty::App(Head::Ref(_), _), None) | (_, Some(_)) => false,
        (Ty::Scalar(scalar), _) => names(text).last() == Some(&scalar.to_string()),
        (Ty::App(Head::Adt(id), _), _) if session.program.item(*id).def.is_some() => {
            is_path_of(session, *id, &names(text))
        }
        _ => true,
    }
}
