//! rustc prefers an inherent member to a trait's, and we can't see them all: the library lacks some of std's and of
//! glam's, and a macro that we don't expand can write one. So where a trait's is chosen, the expansion has rustc confirm that.

use shader_ir::Scalar;

use super::marker::is_plain_derive;
use super::ty::*;
use super::{Infer, Session};
use crate::diagnostic::{Error, Result};
use crate::map::{DefId, Namespace, TWO_GLAMS};
use crate::parse::ast::{ItemId, Segment};
use crate::resolve::library;

/// What was assumed: that a type has no inherent member of the segment's name.
#[derive(Clone)]
pub struct NoMember {
    /// The type by its absolute path, in which `rt` is the runtime.
    pub ty: String,
    /// Present if it is one of the crate's own.
    pub def: Option<DefId>,
    pub name: String,
    pub span: crate::diagnostic::Span,
    /// Whether only a macro call in some function's body could have written one.
    #[cfg_attr(not(feature = "reload"), expect(dead_code))]
    pub is_remote: bool,
}

impl NoMember {
    /// What to say if the type has it.
    pub fn error(&self) -> Box<Error> {
        let name = &self.name;
        let advice = format!("write `Trait::{name}(value)` for the trait's, or a function that does its work");
        Error::shader(self.span, format!("this is an inherent `{name}` that a shader can't see; {advice}"))
    }
}

impl Session {
    /// What the bodies in use have assumed, and what constants have, whose values any of them may have recalled.
    pub fn assumptions(&self) -> Vec<NoMember> {
        self.assumptions_of(|owner| self.used_bodies.contains(owner) || !self.program.item(*owner).is_plain_function())
    }

    pub fn assumptions_of(&self, counts: impl Fn(&ItemId) -> bool) -> Vec<NoMember> {
        let mut owners: Vec<_> = self.assumed.keys().copied().filter(counts).collect();
        owners.sort_by_key(|owner| owner.0);
        owners.iter().flat_map(|owner| self.assumed[owner].clone()).collect()
    }
}

impl Infer<'_> {
    /// Notes that `member`, which is a trait's or lies behind `Deref`, was chosen for `ty`.
    pub(super) fn assume_not_hidden(&mut self, member: ItemId, ty: &Ty, segment: &Segment) -> Result<()> {
        let ty = self.table.resolve(ty);
        let program = &self.session.program;
        if !program.item(member).is_library()
            && let Some(is_hidden) = self.own_glam_has(&ty, segment)?
        {
            let ty = self.session.show(&ty);
            let name = &segment.name;
            let message =
                format!("a shader lacks your glam's `{ty}::{name}`; write `Trait::{name}(value)` for your own");
            return if is_hidden { Err(Error::shader(segment.span, message)) } else { Ok(()) };
        }
        let (mut own, mut is_remote) = (None, false);
        let spelled = match &ty {
            _ if self.is_in_library() => None,
            Ty::App(Head::Adt(id), args) if let Some(def) = program.item(*id).def => {
                let item = program.item(*id);
                let has_derive = item.adt().is_some_and(|adt| !adt.derives.iter().all(|it| is_plain_derive(it)));
                is_remote = !has_derive && program.map.blind_spot(program.map.def(def).scope).is_none();
                own = Some(def);
                // Where a procedural macro has put a type is only roughly known.
                let is_placed = !is_remote || !program.map.off_disk_items().contains(&def);
                let path = program.map.path_from_root(def).filter(|_| args.is_empty() && is_placed);
                // One that is on the map has been passed over for a reason.
                let is_seen = is_remote && !self.session.program.inherent_impls(def, &segment.name)?.is_empty();
                path.filter(|_| !is_seen)
            }
            _ if program.item(member).is_library() => None,
            _ => self.real_type(&ty, Some(&Ty::Scalar(Scalar::U32))),
        };
        if let Some(ty) = spelled {
            let known = self.session.assumed.entry(self.owner).or_default();
            if !known.iter().any(|it| it.ty == ty && *it.name == *segment.name) {
                known.push(NoMember { ty, def: own, name: segment.name.to_string(), span: segment.span, is_remote });
            }
        }
        Ok(())
    }

    /// Whether a type of the crate's own glam has an inherent member, by that glam's source. `None` for other types.
    pub(super) fn own_glam_has(&self, ty: &Ty, segment: &Segment) -> Result<Option<bool>> {
        let program = &self.session.program;
        if !program.map.has_own_glam() || !ty.is_concrete() || self.is_in_library() || !self.is_glams(ty) {
            return Ok(None);
        }
        program
            .map
            .glam_has_member(&self.session.show(ty), &segment.name)
            .map(Some)
            .ok_or_else(|| Error::shader(segment.span, TWO_GLAMS))
    }

    /// Whether an `impl` of the user's names a type of glam, in a crate that has two. It is then for only one of them.
    pub(super) fn may_be_for_another_glam(&self, id: ItemId, header: &[Ty]) -> bool {
        let program = &self.session.program;
        program.map.has_own_glam()
            && !program.item(id).is_library()
            && header.iter().any(|ty| ty.any(&|part| self.is_glams(part)))
            && program.map.has_two_glams()
    }

    fn is_glams(&self, ty: &Ty) -> bool {
        let is_ours = |head| match head {
            Head::Adt(id) => self.session.program.item(id).is_library(),
            _ => head == Head::Vector,
        };
        ty.head().is_some_and(is_ours)
            && library::find(&self.session.show(ty), Namespace::Type, |it| it.module == Some("glam")).is_some()
    }

    /// A type of std or glam by its absolute path. `filler` stands in for the arguments that have none.
    fn real_type(&self, ty: &Ty, filler: Option<&Ty>) -> Option<String> {
        let part = |ty| self.real_type(ty, filler).or_else(|| self.real_type(filler?, None));
        match ty {
            Ty::Scalar(Scalar::F16) => None,
            Ty::Scalar(scalar) => Some(format!("::core::primitive::{scalar}")),
            Ty::App(Head::Slice, args) => Some(format!("[{}]", part(&args[0])?)),
            Ty::App(Head::Array, args) => {
                Some(format!("[{}; {}]", part(&args[0])?, ty.length().or(filler.map(|_| 1))?))
            }
            Ty::App(Head::Vector, args) if ty.length().is_some() && args[0].scalar().is_some() => {
                Some(format!("rt::glam::{}", self.session.show(ty)))
            }
            Ty::App(Head::Adt(id), args) => {
                let (name, module) = (&self.session.program.item(*id).name, self.session.program.real_module(*id)?);
                let args = args.iter().map(|arg| Some(part(arg)? + ", ")).collect::<Option<String>>()?;
                let is_alike = matches!(module, "core::num" | "core::ops" | "core::option" | "core::result");
                is_alike.then(|| format!("::{module}::{name}<{args}>"))
            }
            _ => None,
        }
    }
}
