//! Finds what a path means, in rustc's order.

use super::Infer;
use super::select::Selection;
use super::thir::{Expr, Kind, Mention};
use super::ty::*;
use super::types::Missing;
use crate::diagnostic::{Error, Result, Span};
use crate::map::Namespace;
use crate::parse::ast::{self, Base, ItemId, ItemKind, Path, Segment, Style};
use crate::resolve::Res;
use crate::resolve::library::Owner;

/// What a path names.
pub(super) enum Named {
    Item(ItemId, Args),
    /// A struct or a variant, and its type.
    Variant(Ty, u32),
    ConstParam(u32),
}

impl Infer<'_> {
    pub(super) fn named(&mut self, path: &Path, space: Namespace) -> Result<Named> {
        let len = path.segments.len();
        let span = path.span;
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
                        let ty = Ty::Scalar(scalar);
                        let segment = Segment::plain(&name, last.span);
                        let id = self.inherent_impls(&ty, &name, span)?.first().copied();
                        return self.inherent_value(id.ok_or_else(|| self.no_member(&ty, &segment))?, &ty, &segment);
                    }
                    (Res::Unseen(unseen), ..) => return Err(Error::shader(span, unseen.message())),
                    (_, 0, _) => {
                        let raw = self.path_type(path, len, Missing::Inferred)?;
                        return Ok(Named::Variant(self.instantiate_own(&raw, span)?, 0));
                    }
                    (Res::Item(id), 1, Some(last)) if matches!(self.session.program.item(id).kind, ItemKind::Trait) => {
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
            && let (ast::ExprKind::Refuse(message), true) = (&only.kind, stmts.is_empty() && !self.is_in_library())
        {
            return Err(Error::shader(segment.span, message));
        }
        self.require_bounds(id, &args, segment.span)?;
        let args: Args = args.into();
        self.body.mentions.push(Mention { item: id, args: args.clone(), span: segment.span });
        Ok(Named::Item(id, args))
    }

    /// `ty::name`
    fn associated_value(&mut self, ty: &Ty, segment: &Segment, path: &Path) -> Result<Named> {
        let ty = self.known(ty, segment.span)?;
        let span = segment.span;
        if let Some(Head::Adt(id)) = ty.head()
            && let Some(adt) = self.session.program.item(id).adt().filter(|adt| adt.is_enum)
            && let Some(variant) = adt.variants.iter().position(|variant| variant.name == segment.name)
        {
            return Ok(Named::Variant(ty, variant as u32));
        }
        let inherent = self.inherent_impls(&ty, &segment.name, span)?.first().copied();
        let traits = self.traits_with(std::slice::from_ref(&ty), segment, path.scope)?;
        let is_seen = inherent.map_or(Ok(false), |id| self.sees_member(id, &ty, segment, &traits))?;
        let found = self.beyond_doubt(
            segment,
            |(trait_, _): &(ItemId, Args)| *trait_,
            |this| {
                let mut applicable = Vec::new();
                for trait_ in traits.iter().copied().filter(|_| !is_seen) {
                    let args = this.fresh_args(trait_);
                    if this.probe(|this| this.table.unify(&args[0], &ty) && this.may_implement(trait_, &args, span)) {
                        applicable.push((trait_, ty.clone(), args));
                    }
                }
                let mut in_sight = applicable.clone();
                in_sight.retain(|(trait_, ..)| this.is_in_sight(*trait_, &ty, path.scope));
                // The library has some inherent members as a trait's, which is never imported.
                applicable.retain(|(trait_, ..)| inherent.is_none() && this.session.program.item(*trait_).is_library());
                this.one_trait(if in_sight.is_empty() { applicable } else { in_sight }, path.scope, segment)
            },
        )?;
        let Some((trait_, args)) = found else {
            return self.inherent_value(inherent.ok_or_else(|| self.no_member(&ty, segment))?, &ty, segment);
        };
        self.equate(&args[0], &ty, span)?;
        let member = self.session.program.member(trait_, &segment.name)?.ok_or_else(|| self.no_member(&ty, segment))?;
        if inherent.is_none() {
            self.assume_not_hidden(member, &ty, segment)?;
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
        let is_in_library = self.is_in_library();
        let program = &mut self.session.program;
        let candidates = match ty
            .head()
            .and_then(|head| if let Head::Adt(id) | Head::Dyn(id) = head { program.item(id).def } else { None })
        {
            // The library means a trait's method, whatever else a user's type has of that name.
            Some(_) if is_in_library => Vec::new(),
            Some(def) => program.inherent_impls(def, name)?,
            None => program.library_owners(name, Owner::InherentImpl(&type_name))?,
        };
        for id in candidates {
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
        self.choosing(|this| {
            !matches!(this.select(trait_, args, span), Ok(Selection::No) | Err(_)) && this.solve().is_ok()
        })
    }

    pub(super) fn no_member(&self, ty: &Ty, segment: &Segment) -> Box<Error> {
        if let Some(error) = self.foreign_error(ty, segment.span) {
            return error;
        }
        let mut ty = self.table.shallow(ty);
        while let Some(pointee) = ty.pointee() {
            ty = self.table.shallow(pointee);
        }
        let help = match ty.head() {
            Some(Head::Adt(id)) if self.session.program.item(id).def.is_some() => {
                "if another crate's macro writes it, write it by hand"
            }
            _ => "write a function that does its work",
        };
        Error::rust(segment.span, format!("a shader has no `{}` for `{}`; {help}", segment.name, self.show(ty)))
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
                let item = self.session.program.item(id);
                let types = self.session.fields(id, variant)?;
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
                let len = self.table.resolve(&vector).length().map_or(4, |len| len as usize);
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
