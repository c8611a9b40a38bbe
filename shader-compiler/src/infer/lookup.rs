//! Finds what a path means, in rustc's order.

use super::Infer;
use super::select::Selection;
use super::thir::{Expr, Kind};
use super::ty::*;
use super::types::Missing;
use crate::diagnostic::{Error, Result, Span};
use crate::parse::ast::{self, Base, ItemId, ItemKind, Path, ScopeId, Segment, Style};
use crate::parse::tree::Namespace;
use crate::resolve::{Owner, Presence, Res};
use crate::scalar::Scalar;

/// What a path names.
pub(super) enum Named {
    Item(ItemId, Args),
    /// A struct or a variant, and its type.
    Variant(Ty, u32),
    ConstParam(u32),
}

impl Infer<'_, '_> {
    pub(super) fn named(&mut self, path: &Path, space: Namespace) -> Result<Named> {
        let (len, span) = (path.segments.len(), path.span);
        let last = path.segments.last();
        match (&path.base, last) {
            (Base::Type(ty, None), None) => {
                return match self.raw_type(ty)? {
                    Ty::Param(index) => Ok(Named::ConstParam(index)),
                    raw => Ok(Named::Variant(self.instantiate_own(&raw, span)?, 0)),
                };
            }
            (Base::Type(ty, Some(trait_)), Some(last)) if len == 1 => {
                let ty = self.raw_type(ty)?;
                let id = self.session.program.resolve_trait(trait_)?;
                let args = self.arguments(id, vec![ty], trait_.segments.last(), Missing::Default)?;
                return self.trait_member(id, &args, last);
            }
            (Base::Type(..), _) => {}
            _ => {
                let found = self.session.program.resolve(path, space)?;
                let before = path.segments.get(len.wrapping_sub(2));
                match (found.res, found.left, last) {
                    (Res::Variant(id, variant), 0, _) => {
                        let segment = last.filter(|last| !last.arguments.is_empty()).or(before);
                        let raw = Ty::App(Head::Adt(id), self.arguments(id, Vec::new(), segment, Missing::Inferred)?);
                        return Ok(Named::Variant(self.instantiate_own(&raw, span)?, variant));
                    }
                    (Res::Item(id), 0, Some(last)) if self.session.program.item(id).function().is_some() => {
                        return self.with_own_arguments(id, &[], last);
                    }
                    (Res::ScalarConstant(scalar, name), _, Some(last)) => {
                        let (ty, segment) = (Ty::Scalar(scalar), Segment::plain(&name, last.span));
                        // `f32::PI` is a trait's, and `consts::PI` is not.
                        let is_associated = before.is_some_and(|it| Scalar::named(&it.name) == Some(scalar));
                        if !is_associated && let Some(id) = self.inherent_impls(&ty, &name, span)?.first() {
                            return self.inherent_value(*id, &ty, &segment);
                        }
                        return self.associated_value(&ty, &segment, path);
                    }
                    (_, 0, _) => {
                        let raw = self.path_type(path, len, Missing::Inferred)?;
                        return Ok(Named::Variant(self.instantiate_own(&raw, span)?, 0));
                    }
                    (Res::Item(id), 1, Some(last))
                        if matches!(self.session.program.item(id).kind, ItemKind::Trait(_)) =>
                    {
                        let self_ty = self.fresh();
                        let args = self.arguments(id, vec![self_ty], before, Missing::Inferred)?;
                        return self.trait_member(id, &args, last);
                    }
                    _ => {}
                }
            }
        }
        let last = last.ok_or_else(|| Error::rust(span, "expected a value"))?;
        let raw = self.path_type(path, len - 1, Missing::Inferred)?;
        let ty = self.instantiate_own(&raw, span)?;
        self.associated_value(&ty, last, path)
    }

    fn trait_member(&mut self, trait_: ItemId, raw_args: &[Ty], segment: &Segment) -> Result<Named> {
        let args = raw_args.iter().map(|arg| self.instantiate_own(arg, segment.span)).collect::<Result<Args>>()?;
        let member = self.session.program.member(trait_, &segment.name)?;
        self.with_own_arguments(member.ok_or_else(|| self.no_member(&args[0], segment))?, &args, segment)
    }

    /// Adds an item's own arguments, written or unknown, to its parent's.
    pub(super) fn with_own_arguments(&mut self, id: ItemId, parent: &[Ty], segment: &Segment) -> Result<Named> {
        let mut args = parent.to_vec();
        let item = self.session.program.item(id);
        for index in 0..item.generics.len().saturating_sub(parent.len()) {
            args.push(match segment.arguments.get(index) {
                Some(written) => self.written_type(written)?,
                None => self.fresh(),
            });
        }
        if let Some(ast::Expr { kind: ast::ExprKind::Block(stmts, Some(only)), .. }) =
            item.function().and_then(|it| it.body.as_ref())
            && let (ast::ExprKind::Refuse(message), true) = (&only.kind, stmts.is_empty() && !segment.span.is_library())
        {
            return Err(Error::shader(segment.span, message));
        }
        self.require_bounds(id, &args, segment.span)?;
        self.body.mentions.push((id, segment.span));
        Ok(Named::Item(id, args.into()))
    }

    /// `ty::name`
    fn associated_value(&mut self, ty: &Ty, segment: &Segment, path: &Path) -> Result<Named> {
        let (ty, span) = (self.known(ty, segment.span)?, segment.span);
        if let Some(Head::Adt(id)) = ty.head()
            && let Some(adt) = self.session.program.item(id).adt().filter(|adt| adt.is_enum)
            && let Some(variant) = adt.variants.iter().position(|variant| variant.name == segment.name)
        {
            return Ok(Named::Variant(ty, variant as u32));
        }
        let inherent = self.inherent_impls(&ty, &segment.name, span)?.first().copied();
        let mut traits = Vec::new();
        let is_seen = inherent.map_or(Ok(false), |id| self.sees_member(id, &ty, segment))?;
        let owners = if is_seen { Vec::new() } else { self.session.program.owners_of(&segment.name, Owner::Trait)? };
        for trait_ in owners {
            let args = self.fresh_args(trait_);
            if self.probe(|this| this.table.unify(&args[0], &ty) && this.may_implement(trait_, &args, span)) {
                traits.push((trait_, args));
            }
        }
        if let Some(id) = inherent.filter(|_| traits.is_empty()) {
            return self.inherent_value(id, &ty, segment);
        }
        let scope = if let Base::Scope(scope) = path.base { Some(scope) } else { None };
        let (trait_, args) = self.one_trait(traits, scope, segment)?.ok_or_else(|| self.no_member(&ty, segment))?;
        self.equate(&args[0], &ty, span)?;
        let member = self.session.program.member(trait_, &segment.name)?.ok_or_else(|| self.no_member(&ty, segment))?;
        if inherent.is_none() {
            self.assert_not_hidden(member, &ty, segment);
        }
        self.with_own_arguments(member, &args, segment)
    }

    fn inherent_value(&mut self, id: ItemId, ty: &Ty, segment: &Segment) -> Result<Named> {
        let (member, args) = self.enter_impl(id, ty, segment)?;
        self.with_own_arguments(member, &args, segment)
    }

    /// The inherent `impl`s of a type that have a member of this name.
    pub(super) fn inherent_impls(&mut self, ty: &Ty, name: &str, span: Span) -> Result<Vec<ItemId>> {
        let mut impls = Vec::new();
        if matches!(ty, Ty::Var(_) | Ty::Param(_) | Ty::App(Head::Ref(_), _)) {
            return Ok(impls);
        }
        let type_name = self.session.name_of(ty);
        for id in self.session.program.owners_of(name, Owner::InherentImpl(&type_name))? {
            // The library means a trait's method, whatever else a user's type has of that name.
            if span.is_library() && !self.session.program.item(id).span.is_library() {
                continue;
            }
            let (_, header) = self.session.header(id)?;
            if self.may_match(&header[0], ty)
                && self.probe(|this| this.impl_may_apply(id, &header, std::slice::from_ref(ty), span))
            {
                impls.push(id);
            }
        }
        Ok(impls)
    }

    pub(super) fn enter_impl(&mut self, id: ItemId, ty: &Ty, segment: &Segment) -> Result<(ItemId, Args)> {
        let (_, header) = self.session.header(id)?;
        let args = self.match_impl(id, &header, std::slice::from_ref(ty), segment.span)?;
        self.session.program.member(id, &segment.name)?.zip(args).ok_or_else(|| self.no_member(ty, segment))
    }

    /// To be called in a probe.
    pub(super) fn may_implement(&mut self, trait_: ItemId, args: &Args, span: Span) -> bool {
        // Where rustc's `Clone` is one that we haven't seen, going on would clone the reference instead.
        let item = self.session.program.item(trait_);
        let is_clone = item.span.is_library() && &*item.name == "Clone";
        is_clone && matches!(self.table.shallow(&args[0]), Ty::App(Head::Adt(_), _))
            || !matches!(self.select(trait_, args, span), Ok(Selection::No) | Err(_)) && self.solve().is_ok()
    }

    /// Of several traits that could supply a member, the one that rustc takes.
    pub(super) fn one_trait<T>(
        &mut self,
        mut traits: Vec<(ItemId, T)>,
        scope: Option<ScopeId>,
        segment: &Segment,
    ) -> Result<Option<(ItemId, T)>> {
        let span = segment.span;
        if span.is_library() {
            traits.retain(|(id, _)| self.session.program.item(*id).span.is_library());
            return Ok(traits.into_iter().next());
        }
        if traits.len() > 1 {
            let is_assumed = |id: ItemId| {
                self.environment.iter().any(|it| matches!(it, Predicate::Implements(known, _) if *known == id))
            };
            if traits.iter().any(|(id, _)| is_assumed(*id)) {
                traits.retain(|(id, _)| is_assumed(*id));
            } else if let Some(scope) = scope {
                traits.retain(|(id, _)| matches!(self.session.program.presence(*id, scope), Presence::Yes));
            }
            if traits.len() != 1 {
                let name = &segment.name;
                return Err(Error::rust(span, format!("several traits have `{name}`; write `Trait::{name}(value)`")));
            }
        }
        Ok(traits.pop())
    }

    pub(super) fn no_member(&self, ty: &Ty, segment: &Segment) -> Box<Error> {
        let mut ty = self.table.shallow(ty);
        while let Some(pointee) = ty.pointee() {
            ty = self.table.shallow(pointee);
        }
        let lacks = format!("a shader has no `{}` for `{}`", segment.name, self.show(ty));
        let span = if let Some(Head::Adt(id)) = ty.head() { self.session.program.item(id).span } else { Span::LIBRARY };
        let help = "put the type and its `impl`s in one `#[shader] mod`, with `#[shader]` above any `#[derive]`";
        match self.session.program.unit(span.unit) {
            // A type that is marked by itself can't have the method, whatever rustc finds.
            Some(unit) if !unit.text.contains("impl") => Error::shader(segment.span, format!("{lacks}; {help}")),
            Some(_) => {
                Error::rust(segment.span, format!("{lacks}; `use` its trait inside this function, or else {help}"))
            }
            None => {
                let help = "if it is a `#[shader]` trait's, `use` the trait inside this function; or else write a `#[shader] fn`";
                Error::rust(segment.span, format!("{lacks}; {help}"))
            }
        }
    }

    pub(super) fn path_expr(&mut self, path: &Path) -> Result<Expr> {
        let span = path.span;
        Ok(match self.named(path, Namespace::Value)? {
            Named::Item(id, args) if matches!(self.session.program.item(id).kind, ItemKind::Const(_)) => {
                let ty = self.session.signature(id)?[0].subst(&args);
                Kind::Const(id, args).of(self.normalize(&ty, span)?, span)
            }
            Named::Item(id, args) => Kind::Function.of(Ty::App(Head::Fn(id), args), span),
            Named::Variant(ty, variant) => {
                let (id, args) = self.adt_of(&ty, span)?;
                match self.session.program.item(id).variants().get(variant as usize).map(|variant| variant.style) {
                    Some(Style::Tuple) => Kind::Function.of(Ty::App(Head::Constructor(id, variant), args), span),
                    _ => Kind::Construct(variant, Vec::new(), None).of(ty, span),
                }
            }
            Named::ConstParam(index) => {
                let item = self.session.program.item(self.owner);
                let ty = item.generics.get(index as usize).and_then(|generic| generic.constant.as_ref());
                let ty = self.written_type(ty.ok_or_else(|| Error::rust(span, "expected a value"))?)?;
                Kind::ConstParam(self.args[index as usize].clone()).of(ty, span)
            }
        })
    }

    pub(super) fn adt_of(&mut self, ty: &Ty, span: Span) -> Result<(ItemId, Args)> {
        match self.settled(ty)? {
            Ty::App(Head::Adt(id), args) => Ok((id, args)),
            _ => Err(Error::rust(span, "expected a struct or a variant")),
        }
    }

    /// The names and types of the fields of a struct, a variant or a vector.
    pub(super) fn fields_of(&mut self, ty: &Ty, variant: u32, span: Span) -> Result<Vec<(ast::Name, Ty)>> {
        match self.settled(ty)? {
            Ty::App(Head::Adt(id), args) => {
                let (item, types) = (self.session.program.item(id), self.session.fields(id, variant)?);
                let fields = item.variants().get(variant as usize).into_iter().flat_map(|variant| &variant.fields);
                fields
                    .zip(types.iter())
                    .map(|(field, ty)| Ok((field.name.clone(), self.normalize(&ty.subst(&args), span)?)))
                    .collect()
            }
            Ty::App(Head::Tuple, args) => {
                Ok((0..).map(|index: u32| index.to_string().into()).zip(args.iter().cloned()).collect())
            }
            vector @ Ty::App(Head::Vector, _) => {
                let len = self.table.resolve(&vector).length().unwrap_or(4) as usize;
                Ok(["x", "y", "z", "w"]
                    .into_iter()
                    .take(len)
                    .map(|name| (name.into(), vector.args()[0].clone()))
                    .collect())
            }
            _ => Ok(Vec::new()),
        }
    }
}
