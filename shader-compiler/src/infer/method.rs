//! Finds the method that a call means, in rustc's order.

use shader_ir::Scalar;

use super::Infer;
use super::ty::*;
use crate::build::Edition;
use crate::diagnostic::{Error, Result};
use crate::parse::ast::{ItemId, ItemKind, Mutability, ScopeId, Segment};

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

/// Whether a search keeps to what rustc can see.
#[derive(Clone, Copy, PartialEq)]
enum Sight {
    AsWritten,
    /// The library has some inherent methods as a trait's, which is never imported. A private method is found too, so
    /// that rustc is left to explain.
    Everything,
}

impl Infer<'_> {
    /// `steps` are the receiver's type, and each that it dereferences to.
    pub(super) fn pick_method(
        &mut self,
        steps: &[Ty],
        segment: &Segment,
        scope: Option<ScopeId>,
    ) -> Result<Option<Pick>> {
        let mut inherent = Vec::new();
        for ty in steps {
            inherent.extend(self.inherent_impls(ty, &segment.name, segment.span)?.into_iter().map(|id| (id, ty)));
        }
        let among = Candidates { steps, inherent, traits: self.traits_with(steps, segment, scope)?, scope };
        let search = |this: &mut Self| match this.first_method(&among, segment, Sight::AsWritten)? {
            None => this.first_method(&among, segment, Sight::Everything),
            found => Ok(found),
        };
        let Some(pick) = self.beyond_doubt(segment, |pick: &Pick| (pick.member, pick.step, pick.borrow), search)?
        else {
            return Ok(None);
        };
        let behind_references = steps[pick.step..].iter().take_while(|ty| ty.pointee().is_some()).count();
        for ty in steps.iter().take(pick.step + behind_references + 1) {
            if !among.inherent.iter().any(|(_, own)| *own == ty) {
                self.assume_not_hidden(pick.member, ty, segment)?;
            }
        }
        let subject = self.table.resolve(&steps[pick.step]);
        let subject = subject.pointee().unwrap_or(&subject);
        if subject.head() == Some(Head::Vector)
            && !subject.args()[0].scalar().is_some_and(Scalar::is_float)
            && !self.is_in_library()
        {
            self.session.program.map.note_glam_method(&segment.name);
        }
        Ok(Some(pick))
    }

    /// Runs a search, and refuses its result if that depends on a bound of which we can't tell whether it holds.
    pub(super) fn beyond_doubt<T, K: PartialEq>(
        &mut self,
        segment: &Segment,
        key: impl Fn(&T) -> K,
        search: impl Fn(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.doubts.last = None;
        let mark = self.table.mark();
        let pending = self.pending.clone();
        let found = search(self);
        let Some((trait_, ty)) = self.doubts.last.take() else { return found };
        self.table.undo(mark);
        (self.pending, self.stalled, self.doubts.fail) = (pending, (0, 0), true);
        let without = self.probe(&search);
        self.doubts.fail = false;
        match (found, without) {
            (Ok(Some(found)), Ok(Some(other))) if key(&found) != key(&other) => {
                let name = &segment.name;
                let bound = &self.session.program.item(trait_).name;
                let ty = self.show(&ty);
                let message = format!(
                    "a shader can't tell whether `{ty}` implements `{bound}`, and so which `{name}` this is; write \
                     `Trait::{name}(value)`"
                );
                Err(Error::shader(segment.span, message))
            }
            // rustc found no ambiguity, so the doubtful bound fails.
            (Err(_), Ok(Some(_))) => {
                self.doubts.fail = true;
                let found = search(self);
                self.doubts.fail = false;
                found
            }
            _ => search(self),
        }
    }

    /// The traits that may supply a member: those in scope, those of the bounds or of a `dyn` among the types, and the
    /// library's.
    pub(super) fn traits_with(
        &mut self,
        types: &[Ty],
        segment: &Segment,
        scope: Option<ScopeId>,
    ) -> Result<Vec<ItemId>> {
        let mut traits = self.session.program.traits_with(&segment.name, scope)?;
        let bounds = self
            .environment
            .iter()
            .filter_map(|it| if let Predicate::Implements(id, _) = it { Some(*id) } else { None });
        let mut unimported: Vec<_> = bounds.collect();
        unimported.extend(self.implemented_trait());
        for ty in types {
            unimported.extend(self.dyn_traits(ty)?);
        }
        for trait_ in unimported {
            if !traits.contains(&trait_) && self.session.program.member(trait_, &segment.name)?.is_some() {
                traits.push(trait_);
            }
        }
        Ok(traits)
    }

    /// The trait of the user's `impl` around the code.
    fn implemented_trait(&mut self) -> Option<ItemId> {
        let program = &self.session.program;
        let mut around = std::iter::successors(Some(self.owner), |id| program.item(*id).parent);
        let id = around
            .find(|id| matches!(program.item(*id).kind, ItemKind::Impl { .. }) && program.item(*id).def.is_some())?;
        self.session.header(id).ok()?.0
    }

    fn first_method(&mut self, among: &Candidates, segment: &Segment, sight: Sight) -> Result<Option<Pick>> {
        for (step, ty) in among.steps.iter().enumerate() {
            for borrow in [None, Some(Mutability::Shared), Some(Mutability::Mutable)] {
                if borrow.is_none() && ty.head() == Some(Head::Array) && self.borrows_arrays(segment, among.scope) {
                    continue;
                }
                let receiver = borrow.map_or_else(|| ty.clone(), |mutability| ty.clone().reference(mutability));
                let found = match self.inherent_method(among, &receiver, segment, sight)? {
                    // Nothing can take a slice or a `dyn` by value.
                    None if !receiver.is_unsized() => self.trait_method(among, &receiver, segment, sight)?,
                    found => found,
                };
                if let Some((member, parent_args)) = found {
                    return Ok(Some(Pick { member, parent_args, step, borrow }));
                }
            }
        }
        Ok(None)
    }

    /// Before the edition 2021, `array.into_iter()` gives references.
    fn borrows_arrays(&self, segment: &Segment, scope: Option<ScopeId>) -> bool {
        let map = &self.session.program.map;
        &*segment.name == "into_iter" && scope.is_some_and(|scope| map.edition_at(segment.span, scope) < Edition::E2021)
    }

    fn inherent_method(
        &mut self,
        among: &Candidates,
        receiver: &Ty,
        segment: &Segment,
        sight: Sight,
    ) -> Result<Option<(ItemId, Args)>> {
        for (id, self_ty) in &among.inherent {
            if sight == Sight::AsWritten && !self.sees_member(*id, self_ty, segment, &among.traits)? {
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

    fn trait_method(
        &mut self,
        among: &Candidates,
        receiver: &Ty,
        segment: &Segment,
        sight: Sight,
    ) -> Result<Option<(ItemId, Args)>> {
        let mut applicable = Vec::new();
        for &trait_ in &among.traits {
            let args = self.fresh_args(trait_);
            let member = self.session.program.member(trait_, &segment.name)?;
            let Some(member) = member else { continue };
            let Some(declared) = self.receiver_type(member, &args)? else { continue };
            let subject = self.probe(|this| {
                let applies = this.table.unify(&declared, receiver) && this.may_implement(trait_, &args, segment.span);
                applies.then(|| this.table.resolve(&args[0]))
            });
            let is_library = self.session.program.item(trait_).is_library();
            if let Some(subject) = subject
                && (sight == Sight::Everything && is_library || self.is_in_sight(trait_, &subject, among.scope))
            {
                applicable.push((trait_, subject, (member, args, declared)));
            }
        }
        let Some((_, (member, args, declared))) = self.one_trait(applicable, among.scope, segment)? else {
            return Ok(None);
        };
        self.equate(&declared, receiver, segment.span)?;
        Ok(Some((member, args)))
    }

    /// Of several traits that supply a member, each for a type, the one that rustc takes.
    pub(super) fn one_trait<T>(
        &mut self,
        mut traits: Vec<(ItemId, Ty, T)>,
        scope: Option<ScopeId>,
        segment: &Segment,
    ) -> Result<Option<(ItemId, T)>> {
        // A bound on a parameter counts as inherent.
        if traits.iter().any(|(trait_, subject, _)| self.is_bound(*trait_, subject)) {
            traits.retain(|(trait_, subject, _)| self.is_bound(*trait_, subject));
        }
        for (trait_, subject, _) in &traits {
            if !self.is_bound(*trait_, subject) {
                self.session.program.refuse_ambiguous(*trait_, scope, segment.span)?;
            }
        }
        if traits.len() > 1 && !self.is_in_library() {
            let name = &segment.name;
            return Err(Error::rust(
                segment.span,
                format!("several traits have `{name}`; write `Trait::{name}(value)`"),
            ));
        }
        Ok(traits.into_iter().next().map(|(trait_, _, found)| (trait_, found)))
    }

    /// The type of a method's `self`, in terms of its parent's arguments.
    fn receiver_type(&mut self, member: ItemId, parent_args: &[Ty]) -> Result<Option<Ty>> {
        if !self.session.program.item(member).function().is_some_and(|function| function.has_self) {
            return Ok(None);
        }
        Ok(Some(self.session.signature(member)?[0].subst(parent_args)))
    }

    /// Whether rustc finds this member of an inherent `impl` for `ty`, as far as that can change what is called.
    pub(super) fn sees_member(
        &mut self,
        parent: ItemId,
        ty: &Ty,
        segment: &Segment,
        traits: &[ItemId],
    ) -> Result<bool> {
        let name = &*segment.name;
        let program = &mut self.session.program;
        if let Some(member) = program.item(parent).def.and_then(|def| program.map.member(def, name)) {
            return Ok(program.can_see(self.owner, program.map.def(member).reach));
        }
        // A stand-in gives way only to a user's trait.
        let has_rival = traits.iter().any(|id| !program.item(*id).is_library());
        let ty = self.table.resolve(ty);
        Ok(!has_rival || self.own_glam_has(&ty, segment)?.unwrap_or_else(|| !self.session.is_stand_in(&ty, name)))
    }

    fn is_bound(&mut self, trait_: ItemId, subject: &Ty) -> bool {
        let is_it =
            |it: &Predicate| matches!(it, Predicate::Implements(id, args) if *id == trait_ && args[0] == *subject);
        matches!(subject, Ty::Param(_)) && self.environment.iter().any(is_it)
            || self.dyn_traits(subject).is_ok_and(|traits| traits.contains(&trait_))
    }

    /// A bound on a parameter needs no import, and nor does the trait of the `impl` around the call.
    pub(super) fn is_in_sight(&mut self, trait_: ItemId, subject: &Ty, scope: Option<ScopeId>) -> bool {
        scope.is_none_or(|scope| self.session.program.is_in_scope(trait_, scope))
            || self.is_bound(trait_, subject)
            || self.implemented_trait() == Some(trait_)
    }
}
