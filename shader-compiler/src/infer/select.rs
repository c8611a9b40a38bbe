//! Chooses what implements a trait for given types.

use shader_ir::Scalar;

use super::Infer;
use super::items::Wanted;
use super::solve::{MAX_BOUNDS, endless};
use super::table::Unknown;
use super::ty::*;
use crate::diagnostic::{Error, Result, Span};
use crate::lang::LangItem;
use crate::map::Subject;
use crate::parse::ast::{BinaryOp, ItemId, UnaryOp};

/// What the compiler knows about one of the library's traits.
#[derive(Clone, Copy)]
pub enum Role {
    Ordinary,
    /// It has nothing that a shader calls, and rustc checks it.
    Marker,
    /// It holds for some scalars.
    Family(fn(Scalar) -> bool),
    Call,
    Unary(UnaryOp),
    Binary(BinaryOp),
    Assign(BinaryOp),
    Derivable,
}

#[derive(Clone)]
pub enum Source {
    /// A bound that may be assumed.
    Assumed,
    /// The compiler itself, with the trait's `Output`.
    Builtin(Ty),
    Impl(ItemId, Args),
    /// Another crate's derive of the trait's name, whose code can't be seen.
    Derive,
}

pub(super) enum Selection {
    Yes(Source),
    /// More must be known of the types.
    Ambiguous,
    No,
}

fn role_of(item: LangItem) -> Role {
    use LangItem::*;
    match item {
        Copy | Sized | Send | Sync | Unpin | Eq | FusedIterator | DeviceCopy => Role::Marker,
        Debug | Display | Binary | LowerHex | UpperHex | Error => Role::Marker,
        SubgroupValue | SubgroupNumber | SubgroupBits | Differentiable => Role::Marker,
        Int => Role::Family(Scalar::is_int),
        SignedInt => Role::Family(Scalar::is_signed),
        UnsignedInt => Role::Family(Scalar::is_unsigned),
        Float => Role::Family(|it| matches!(it, Scalar::F32 | Scalar::F64)),
        Number => Role::Family(|it| it.is_int() || matches!(it, Scalar::F32 | Scalar::F64)),
        Primitive => Role::Family(|it| it != Scalar::Str),
        Fn => Role::Call,
        Neg => Role::Unary(UnaryOp::Neg),
        Not => Role::Unary(UnaryOp::Not),
        Clone | Default | PartialEq | PartialOrd | Ord | Hash => Role::Derivable,
        _ if let Some(op) = item.binary_op() => Role::Binary(op),
        _ if let Some(op) = item.assign_op() => Role::Assign(op),
        _ => Role::Ordinary,
    }
}

impl super::Session {
    pub fn role(&mut self, trait_: ItemId) -> Role {
        let role = || match self.program.lang(trait_) {
            _ if self.program.is_unseen_trait(trait_) => Role::Marker,
            Some(item) => role_of(item),
            None => Role::Ordinary,
        };
        *self.items.roles.entry(trait_).or_insert_with(role)
    }
}

impl Infer<'_> {
    /// With `Yes`, the types have been unified with the source's, and its own bounds are pending.
    pub(super) fn select(&mut self, trait_: ItemId, args: &Args, span: Span) -> Result<Selection> {
        let role = self.session.role(trait_);
        let self_ty = self.table.shallow(&args[0]).clone();
        let builtin = |holds| if holds { Selection::Yes(Source::Builtin(Ty::Never)) } else { Selection::No };
        match (role, self.table.unknown(&self_ty)) {
            (Role::Marker, _) => {
                return Ok(self.marker_holds(trait_, &self_ty, span)?.map_or(Selection::Ambiguous, builtin));
            }
            (_, Some(Unknown::Any)) => return Ok(Selection::Ambiguous),
            (Role::Family(has), Some(Unknown::Float)) => return Ok(builtin(has(Scalar::F32))),
            (Role::Family(has), Some(_)) if has(Scalar::I32) == has(Scalar::U32) => {
                return Ok(builtin(has(Scalar::I32)));
            }
            (Role::Family(_), Some(_)) => return Ok(Selection::Ambiguous),
            (Role::Family(has), None) => return Ok(builtin(self_ty.scalar().is_some_and(has))),
            _ => {}
        }
        let mut assumed = Vec::new();
        for bound in self.assumptions(&self_ty, span)? {
            if let Predicate::Implements(known, known_args) = bound
                && known == trait_
                && !assumed.contains(&known_args)
                && self.probe(|this| this.table.unify_all(&known_args, args))
            {
                assumed.push(known_args);
            }
        }
        // A literal's type is not to be fixed by a bound such as `f32: Mul<T>` alone.
        let is_open = matches!(self_ty, Ty::Var(_)) && args.len() == 1;
        match &assumed[..] {
            [] => {}
            [only] if !is_open => {
                self.table.unify_all(only, args);
                return Ok(Selection::Yes(Source::Assumed));
            }
            _ => return Ok(Selection::Ambiguous),
        }
        let output = match role {
            Role::Call => return self.select_call(&self_ty, &args[1], span),
            Role::Unary(_) => self.builtin_operand(&self_ty).map(|(operand, _)| operand),
            Role::Binary(_) | Role::Assign(_)
                if self.table.unknown(self.without_ref(&args[1])) == Some(Unknown::Any) =>
            {
                if self.builtin_operand(&self_ty).is_some() {
                    return Ok(Selection::Ambiguous);
                }
                None
            }
            Role::Binary(op) | Role::Assign(op) => self.builtin_binary(op, &self_ty, &args[1]),
            _ => None,
        };
        match output {
            Some(output) => Ok(Selection::Yes(Source::Builtin(output))),
            None if self.table.unknown(self.without_ref(&self_ty)) == Some(Unknown::Any)
                && !matches!(role, Role::Ordinary) =>
            {
                Ok(Selection::Ambiguous)
            }
            None => self.select_impl(trait_, role, args, span),
        }
    }

    /// The bounds that may be assumed when `Self` is `ty`.
    pub(super) fn assumptions(&mut self, ty: &Ty, span: Span) -> Result<Vec<Predicate>> {
        let mut predicates = self.environment.to_vec();
        if matches!(ty, Ty::App(Head::Projection(_) | Head::Opaque(..), _)) {
            for predicate in self.bounds_of_rigid(&self.table.resolve(ty))? {
                predicates.push(self.normalize_rigid(&predicate, ty, span)?);
            }
        }
        predicates.extend(self.dyn_bounds(ty, ty)?);
        Ok(predicates)
    }

    fn without_ref<'t>(&'t self, ty: &'t Ty) -> &'t Ty {
        let ty = self.table.shallow(ty);
        ty.pointee().map_or(ty, |pointee| self.table.shallow(pointee))
    }

    /// A scalar or a vector, maybe behind a reference, and its element.
    fn builtin_operand(&self, ty: &Ty) -> Option<(Ty, Ty)> {
        match self.without_ref(ty) {
            vector @ Ty::App(Head::Vector, args) => Some((vector.clone(), args[0].clone())),
            scalar => self.table.is_scalar(scalar).then(|| (scalar.clone(), scalar.clone())),
        }
    }

    /// The type of an operator on scalars and vectors.
    pub(super) fn builtin_binary(&mut self, op: BinaryOp, left: &Ty, right: &Ty) -> Option<Ty> {
        let ((left, left_lane), (right, right_lane)) = (self.builtin_operand(left)?, self.builtin_operand(right)?);
        let fits = match (left.head(), right.head()) {
            _ if op.is_shift() => true,
            (Some(_), Some(_)) => self.table.unify(&left, &right),
            _ => self.table.unify(&left_lane, &right_lane),
        };
        fits.then(|| if left.head().is_none() && right.head().is_some() { right } else { left })
    }

    fn select_call(&mut self, callee: &Ty, inputs: &Ty, span: Span) -> Result<Selection> {
        let (params, result) = match callee {
            // The library calls what a pointer hides, however that is qualified.
            _ if self.qualifiers(callee) != Default::default() && !self.is_in_library() => {
                return Ok(Selection::No);
            }
            Ty::App(Head::Closure(..) | Head::FnPointer(_), args) => (args[0].clone(), args[1].clone()),
            Ty::App(Head::Ref(_), args) => {
                let (params, result) = (self.fresh(), self.fresh());
                self.require_callable(&args[0], &params, &result, span)?;
                (params, result)
            }
            _ => match self.callee_signature(callee, span)? {
                Some((params, result)) => (Ty::app(Head::Tuple, params), result),
                None => return Ok(Selection::No),
            },
        };
        Ok(if self.table.unify(&params, inputs) { Selection::Yes(Source::Builtin(result)) } else { Selection::No })
    }

    pub(super) fn select_impl(&mut self, trait_: ItemId, role: Role, args: &Args, span: Span) -> Result<Selection> {
        let mut candidates = Vec::new();
        let derived = if matches!(role, Role::Derivable) { self.derived_impl(trait_, &args[0])? } else { None };
        let impls = self.session.impls_of(trait_, self.table.shallow(&args[0]), self.wanted(&args[0]));
        let impls = impls.inspect_err(|error| self.doubts.unreadable = Some(error.clone()))?;
        for (id, header) in derived.iter().chain(impls.iter()) {
            if header.iter().zip(args.iter()).all(|(pattern, ty)| self.may_match(pattern, ty))
                && self.probe(|this| this.match_impl(*id, header, args, span))?.is_some()
            {
                candidates.push((*id, header));
            }
        }
        // A blanket `impl` for scalars is no reason to blame a missing derive on its own bound.
        if candidates.len() > 1
            || matches!((role, &candidates[..]), (Role::Derivable, [(_, header)]) if matches!(header[0], Ty::Param(_)))
        {
            let goal: Args = args.iter().map(|arg| self.table.resolve(arg)).collect();
            if self.is_circular(trait_, &goal) {
                return Ok(Selection::Ambiguous);
            }
            self.tried = if self.trying.is_empty() { 0 } else { self.tried + 1 };
            if self.tried <= MAX_BOUNDS {
                self.trying.push((trait_, goal));
                candidates.retain(|(id, header)| self.probe(|this| this.impl_may_apply(*id, header, args, span)));
                self.trying.pop();
            }
            if self.tried > MAX_BOUNDS {
                return Err(endless(span));
            }
        }
        let is_known = |ty: &Ty| !self.table.resolve(ty).has_unknowns();
        let (id, header) = match candidates[..] {
            [] if self.is_derived_elsewhere(trait_, role, &args[0]) => return Ok(Selection::Yes(Source::Derive)),
            [] => return Ok(Selection::No),
            [only] => only,
            _ if args.iter().all(is_known) => self.settle_overlap(trait_, candidates, args, span)?,
            _ => return Ok(Selection::Ambiguous),
        };
        if self.may_be_for_another_glam(id, header) {
            self.doubts.last = Some((trait_, self.table.resolve(&args[0])));
            if self.doubts.fail {
                return Ok(Selection::No);
            }
        }
        let Some(impl_args) = self.match_impl(id, header, args, span)? else { return Ok(Selection::No) };
        self.require_bounds(id, &impl_args, span)?;
        Ok(Selection::Yes(Source::Impl(id, impl_args)))
    }

    fn wanted(&self, ty: &Ty) -> Wanted {
        match (self.table.shallow(ty), self.table.unknown(ty)) {
            (_, Some(Unknown::Any)) => Wanted::Any,
            (_, Some(_)) => Wanted::AnyScalar,
            (Ty::Scalar(scalar), _) => Wanted::Only(Subject::Scalar(*scalar)),
            (Ty::App(Head::Adt(id), _), _) if let Some(def) = self.session.program.item(*id).def => {
                Wanted::Only(Subject::Adt(def))
            }
            _ => Wanted::Only(Subject::Other),
        }
    }

    fn is_derived_elsewhere(&self, trait_: ItemId, role: Role, ty: &Ty) -> bool {
        let (Role::Ordinary, Some(Head::Adt(id))) = (role, self.table.shallow(ty).head()) else { return false };
        let program = &self.session.program;
        program.item(id).adt().is_some_and(|adt| adt.derives.contains(&program.item(trait_).name))
    }

    /// rustc allows no overlap. So either the library's `impl`s are more general than the real ones, or a bound holds
    /// for us that doesn't for rustc.
    fn settle_overlap<'h>(
        &mut self,
        trait_: ItemId,
        all: Vec<(ItemId, &'h Args)>,
        args: &Args,
        span: Span,
    ) -> Result<(ItemId, &'h Args)> {
        let (mut users, library): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|(id, _)| !self.session.program.item(*id).is_library());
        if users.is_empty() {
            return Ok(library
                .iter()
                .copied()
                .find(|(_, header)| !matches!(header[0], Ty::Param(_)))
                .unwrap_or(library[0]));
        }
        if users.len() > 1 {
            let outer = std::mem::replace(&mut self.doubts.fail, true);
            users.retain(|(id, header)| self.probe(|this| this.impl_may_apply(*id, header, args, span)));
            self.doubts.fail = outer;
        }
        let [only] = users[..] else {
            let name = &self.session.program.item(trait_).name;
            let ty = self.show(&args[0]);
            let message = format!(
                "a shader can't tell which `impl` of `{name}` is for `{ty}`; call a function of your own instead"
            );
            return Err(Error::shader(span, message));
        };
        Ok(only)
    }

    /// Whether a bound with unknowns is a case of one that is being tried. Like rustc, we then wait to know more.
    fn is_circular(&self, trait_: ItemId, goal: &[Ty]) -> bool {
        fn covers(earlier: &[Ty], later: &[Ty]) -> bool {
            earlier.iter().zip(later).all(|pair| match pair {
                (Ty::Var(_), _) => true,
                (Ty::App(a, earlier), Ty::App(b, later)) => {
                    a == b && earlier.len() == later.len() && covers(earlier, later)
                }
                (a, b) => a == b,
            })
        }
        goal.iter().any(Ty::has_unknowns)
            && self.trying.iter().any(|(known, earlier)| *known == trait_ && covers(earlier, goal))
    }

    /// A quick test that passes whenever unification would.
    pub(super) fn may_match(&self, pattern: &Ty, ty: &Ty) -> bool {
        match (pattern, self.table.shallow(ty)) {
            (Ty::Param(_) | Ty::App(Head::Projection(_) | Head::WithSign(_) | Head::Bytes, _), _) | (_, Ty::Var(_)) => {
                true
            }
            (a, b) if a.is_mask() && b.is_mask() => true,
            (Ty::App(a, a_args), Ty::App(b, b_args)) => {
                a == b && a_args.iter().zip(b_args.iter()).all(|(a, b)| self.may_match(a, b))
            }
            (a, b) => a == b,
        }
    }

    /// Unifies an `impl`'s header with `args`, and returns the `impl`'s own arguments.
    pub(super) fn match_impl(&mut self, id: ItemId, header: &[Ty], args: &[Ty], span: Span) -> Result<Option<Args>> {
        let impl_args = self.fresh_args(id);
        let header = header.iter().map(|ty| self.normalize(&ty.subst(&impl_args), span)).collect::<Result<Args>>()?;
        let item = self.session.program.item(id);
        let mut must_be_sized =
            item.generics.iter().zip(impl_args.iter()).filter(|(generic, _)| !generic.may_be_unsized);
        let fits = self.table.unify_all(&header, args)
            && (item.is_library() || must_be_sized.all(|(_, ty)| self.is_sized(ty)));
        Ok(fits.then_some(impl_args))
    }

    /// Whether nothing known rules an `impl` out. To be called in a probe.
    pub(super) fn impl_may_apply(&mut self, id: ItemId, header: &[Ty], args: &[Ty], span: Span) -> bool {
        let Ok(Some(impl_args)) = self.match_impl(id, header, args, span) else { return false };
        let holds = |this: &mut Self| this.require_bounds(id, &impl_args, span).and_then(|()| this.solve());
        self.choosing(|this| this.deeper(span, holds)).is_ok()
    }
}
