//! Finds the method that a call means, in rustc's order, and asserts that rustc can see no better one.

use super::Infer;
use super::ty::*;
use crate::diagnostic::{Error, Result, UnitId};
use crate::parse::ast::{ItemId, ItemKind, Mutability, ScopeId, Segment};
use crate::resolve::{Owner, Presence};
use crate::scalar::Scalar;
use crate::{Guard, OuterPath};

/// A method, and how its receiver is adjusted.
pub(super) struct Pick {
    pub member: ItemId,
    /// The arguments of the member's `impl` or trait.
    pub parent_args: Args,
    pub step: usize,
    pub borrow: Option<Mutability>,
}

/// What a method is looked for among.
struct Candidates<'s> {
    steps: &'s [Ty],
    inherent: Vec<(ItemId, &'s Ty)>,
    traits: Vec<ItemId>,
    scope: Option<ScopeId>,
}

impl Infer<'_, '_> {
    /// `steps` are the receiver's type, and each that it dereferences to.
    pub(super) fn pick_method(
        &mut self,
        steps: &[Ty],
        segment: &Segment,
        scope: Option<ScopeId>,
    ) -> Result<Option<Pick>> {
        let mut inherent = Vec::new();
        for ty in steps {
            inherent.extend(self.inherent_impls(ty, &segment.name, segment.span)?.first().map(|id| (*id, ty)));
        }
        let traits = self.session.program.owners_of(&segment.name, Owner::Trait)?;
        let candidates = Candidates { steps, inherent, traits, scope };
        // What seems to be out of sight is the last resort: a trait may well be imported outside the unit.
        let mut pick = self.first_method(&candidates, segment, scope.filter(|_| !segment.span.is_library()))?;
        if pick.is_none() {
            pick = self.first_method(&candidates, segment, None)?;
        }
        let Some(pick) = pick else { return Ok(None) };
        let behind_references = steps[pick.step..].iter().take_while(|ty| ty.pointee().is_some()).count();
        for ty in steps.iter().take(pick.step + behind_references + 1) {
            if !candidates.inherent.iter().any(|(_, own)| *own == ty) {
                self.assert_not_hidden(pick.member, ty, segment);
            }
        }
        Ok(Some(pick))
    }

    /// With `seen_from`, it passes over private methods and the traits that are not known to be in that scope.
    fn first_method(
        &mut self,
        among: &Candidates,
        segment: &Segment,
        seen_from: Option<ScopeId>,
    ) -> Result<Option<Pick>> {
        let (name, span) = (&*segment.name, segment.span);
        let mut passed = Vec::new();
        for (step, ty) in among.steps.iter().enumerate() {
            for borrow in [None, Some(Mutability::Shared), Some(Mutability::Mutable)] {
                let receiver = borrow.map_or_else(|| ty.clone(), |mutability| ty.clone().reference(mutability));
                let mut found = self.inherent_method(among, &receiver, segment, seen_from.is_some())?;
                let (mut applicable, earlier) = (Vec::new(), passed.len());
                // Nothing can take a slice by value.
                for &trait_ in among.traits.iter().filter(|_| found.is_none() && receiver.head() != Some(Head::Slice)) {
                    let (args, member) = (self.fresh_args(trait_), self.session.program.member(trait_, name)?);
                    let Some(member) = member else { continue };
                    let Some(declared) = self.receiver_type(member, &args)? else { continue };
                    let subject = self.probe(|this| {
                        let applies = this.table.unify(&declared, &receiver) && this.may_implement(trait_, &args, span);
                        applies.then(|| this.table.resolve(&args[0]))
                    });
                    match subject.map(|ty| seen_from.map_or(Presence::Yes, |scope| self.presence(trait_, &ty, scope))) {
                        Some(Presence::Yes) => applicable.push((trait_, (member, args, declared))),
                        Some(Presence::Outside(path)) => passed.push((trait_, path)),
                        _ => {}
                    }
                }
                if let Some((_, (member, args, declared))) = self.one_trait(applicable, among.scope, segment)? {
                    self.equate(&declared, &receiver, span)?;
                    found = Some((member, args));
                }
                if let Some((member, parent_args)) = found {
                    for (trait_, path) in passed.drain(..earlier) {
                        self.assert_out_of_scope(trait_, path, segment)?;
                    }
                    return Ok(Some(Pick { member, parent_args, step, borrow }));
                }
            }
        }
        Ok(None)
    }

    fn inherent_method(
        &mut self,
        among: &Candidates,
        receiver: &Ty,
        segment: &Segment,
        must_be_seen: bool,
    ) -> Result<Option<(ItemId, Args)>> {
        for (id, self_ty) in &among.inherent {
            if must_be_seen && !self.sees_member(*id, self_ty, segment)? {
                continue;
            }
            let mark = self.table.mark();
            let (member, parent_args) = self.enter_impl(*id, self_ty, segment)?;
            if let Some(declared) = self.receiver_type(member, &parent_args)?
                && let declared = self.normalize(&declared, segment.span)?
                && self.table.unify(&declared, receiver)
            {
                return Ok(Some((member, parent_args)));
            }
            self.table.undo(mark);
        }
        Ok(None)
    }

    /// The type of a method's `self`, in terms of its parent's arguments.
    fn receiver_type(&mut self, member: ItemId, parent_args: &[Ty]) -> Result<Option<Ty>> {
        if !self.session.program.item(member).function().is_some_and(|function| function.has_self) {
            return Ok(None);
        }
        Ok(Some(self.session.signature(member)?[0].subst(parent_args)))
    }

    /// Whether rustc finds this member of an inherent `impl` for `ty`, as far as that can change what is called.
    pub(super) fn sees_member(&mut self, parent: ItemId, ty: &Ty, segment: &Segment) -> Result<bool> {
        let name = &*segment.name;
        let is_library = self.session.program.item(parent).span.is_library();
        if is_library && (segment.span.is_library() || !self.session.is_stand_in(&self.table.resolve(ty), name)) {
            return Ok(true);
        }
        let program = &mut self.session.program;
        if is_library {
            // A stand-in gives way only to a user's trait.
            return Ok(program.owners_of(name, Owner::Trait)?.iter().all(|id| program.item(*id).span.is_library()));
        }
        let member = program.member(parent, name)?.map(|member| program.item(member));
        Ok(member.is_some_and(|member| program.can_see(self.owner, member.span.unit, member.reach)))
    }

    /// A bound on a parameter needs no import, and nor does the trait of the `impl` around the call.
    fn presence(&mut self, trait_: ItemId, subject: &Ty, scope: ScopeId) -> Presence {
        let is_bound = matches!(subject, Ty::Param(_))
            && self
                .environment
                .iter()
                .any(|it| matches!(it, Predicate::Implements(id, args) if *id == trait_ && args[0] == *subject));
        let program = &mut self.session.program;
        let (item, parent) = (program.item(trait_), program.item(self.owner).parent.map(|id| program.item(id)));
        match parent.as_ref().map(|parent| &parent.kind) {
            _ if is_bound => Presence::Yes,
            Some(ItemKind::Impl { trait_: Some(own), .. }) if program.resolve_trait(own).ok() == Some(trait_) => {
                Presence::Yes
            }
            _ => match program.presence(trait_, scope) {
                Presence::Outside(_) if !program.can_see(self.owner, item.span.unit, item.reach) => Presence::No,
                presence => presence,
            },
        }
    }

    /// rustc would prefer this trait's method if the trait were imported outside the unit.
    fn assert_out_of_scope(&mut self, trait_: ItemId, path: OuterPath, segment: &Segment) -> Result<()> {
        let (item, Segment { name, span, .. }) = (self.session.program.item(trait_), segment);
        // The chain of any unit beside this one may have imported a user's trait, under another name.
        if span.unit == UnitId::OWN && !item.span.is_library() {
            let message = format!(
                "a shader can't tell whether this is `{0}::{name}`; `use` that trait inside the function, or call the \
                 other by its path",
                item.name
            );
            return Err(Error::shader(*span, message));
        }
        self.session.program.guard(span.unit, Guard::Unknown(path), *span);
        Ok(())
    }

    /// rustc would prefer a member of `ty` that we can't see: from a separate `impl`, or one that our library lacks.
    pub(super) fn assert_not_hidden(&mut self, member: ItemId, ty: &Ty, segment: &Segment) {
        if segment.span.unit != UnitId::OWN {
            return;
        }
        let (ty, program) = (self.table.resolve(ty), &self.session.program);
        let spelled = match &ty {
            Ty::App(Head::Adt(id), args) if !program.item(*id).span.is_library() => {
                let lifetimes = "'static, ".repeat(program.item(*id).adt().map_or(0, |adt| adt.lifetimes));
                let args = args.iter().map(|arg| Some(self.real_type(arg, None)? + ", ")).collect::<Option<String>>();
                args.and_then(|args| Some((Some(program.path_to(*id)?), format!("<{lifetimes}{args}>"))))
            }
            _ if program.item(member).span.is_library() => None,
            _ => self.real_type(&ty, Some(&Ty::Scalar(Scalar::U32))).map(|real| (None, real)),
        };
        if let Some((path, rest)) = spelled {
            let guard = Guard::NoMember { path, rest, name: segment.name.to_string() };
            self.session.program.guard(UnitId::OWN, guard, segment.span);
        }
    }

    /// A type of std or glam by its absolute path. `filler` stands in for the arguments that have none.
    fn real_type(&self, ty: &Ty, filler: Option<&Ty>) -> Option<String> {
        let part = |ty| self.real_type(ty, filler).or_else(|| self.real_type(filler?, None));
        let in_glam = || Some(self.session.show(ty)).filter(|_| ty.args()[0].scalar().is_some());
        match ty {
            Ty::Scalar(Scalar::F16 | Scalar::Str) => None,
            Ty::Scalar(scalar) => Some(format!("::core::primitive::{scalar}")),
            Ty::App(Head::Slice, args) => Some(format!("[{}]", part(&args[0])?)),
            Ty::App(Head::Array, args) => {
                Some(format!("[{}; {}]", part(&args[0])?, ty.length().or(filler.map(|_| 1))?))
            }
            Ty::App(Head::Vector, _) if ty.length().is_some() => {
                Some(format!("::shader_runtime::glam::{}", in_glam()?))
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
