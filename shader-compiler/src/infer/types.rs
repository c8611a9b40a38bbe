//! From written types and bounds to [`Ty`] and [`Predicate`].

use super::Infer;
use super::ty::*;
use crate::diagnostic::{Error, Result, Span};
use crate::map::Namespace;
use crate::parse::ast::{Base, ItemId, ItemKind, Path, Segment, Type, TypeKind};
use crate::resolve::BuiltinType;
use crate::resolve::Res;
use crate::resolve::library::Owner;

/// What a path's missing arguments are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Missing {
    Default,
    Inferred,
}

impl Infer<'_> {
    /// A type in the body being inferred.
    pub fn written_type(&mut self, ty: &Type) -> Result<Ty> {
        let raw = self.raw_type(ty)?;
        self.instantiate_own(&raw, ty.span)
    }

    pub(super) fn instantiate_own(&mut self, raw: &Ty, span: Span) -> Result<Ty> {
        let ty = if self.reveals { raw.subst(&self.args) } else { raw.clone() };
        self.normalize(&ty, span)
    }

    /// A type in a declaration, which can't have unknowns.
    pub(super) fn declared_type(&mut self, ty: &Type) -> Result<Ty> {
        let declared = self.raw_type(ty)?;
        if declared.has_unknowns() {
            return Err(Error::rust(ty.span, "this type is incomplete"));
        }
        Ok(declared)
    }

    /// A type in terms of the owner's parameters, with its projections left as they are.
    pub(super) fn raw_type(&mut self, ty: &Type) -> Result<Ty> {
        Ok(match &ty.kind {
            TypeKind::Path(path) => {
                self.deeper(ty.span, |this| this.path_type(path, path.segments.len(), Missing::Default))?
            }
            TypeKind::Scalar(scalar) => Ty::Scalar(*scalar),
            TypeKind::Param(index) => Ty::Param(*index),
            TypeKind::SelfOf(id) => {
                let item = self.session.program.item(*id);
                match &item.kind {
                    ItemKind::Impl { self_ty, .. } => self.deeper(ty.span, |this| this.raw_type(self_ty))?,
                    _ => Ty::App(Head::Adt(*id), identity(item.generics.len())),
                }
            }
            TypeKind::Tuple(parts) => {
                Ty::App(Head::Tuple, parts.iter().map(|it| self.raw_type(it)).collect::<Result<_>>()?)
            }
            TypeKind::Array(element, len) => Ty::app(Head::Array, [self.raw_type(element)?, self.raw_type(len)?]),
            TypeKind::Slice(element) => Ty::app(Head::Slice, [self.raw_type(element)?]),
            TypeKind::Ref(mutability, pointee) => self.raw_type(pointee)?.reference(*mutability),
            TypeKind::FnPointer(qualifiers, params, result) => {
                Ty::app(Head::FnPointer(*qualifiers), [self.raw_type(params)?, self.raw_type(result)?])
            }
            TypeKind::Dyn(traits) => match self.dyn_type(traits, ty.span) {
                Err(error) => self.foreign(&error.message, &[], ty.span).map_err(|_| error)?,
                Ok(ty) => ty,
            },
            TypeKind::Opaque(id, index) => {
                Ty::App(Head::Opaque(*id, *index), identity(self.session.program.item(*id).generics.len()))
            }
            TypeKind::Number(number) => Ty::Number(*number),
            TypeKind::Constant(id) => Ty::Number(self.session.number(*id)?),
            TypeKind::Never => Ty::Never,
            TypeKind::Infer => self.fresh(),
        })
    }

    /// A type that a shader can't have. Code without `#[shader]` may mention one, as long as nothing makes its values.
    fn foreign(&mut self, message: &str, arguments: &[Type], span: Span) -> Result<Ty> {
        if self.session.program.item(self.owner).is_marked {
            return Err(Error::shader(span, message));
        }
        let args = arguments.iter().map(|argument| self.raw_type(argument)).collect::<Result<_>>()?;
        Ok(Ty::App(Head::Foreign(self.session.program.foreign_type(message)), args))
    }

    /// The type that the first `len` segments of a path name.
    pub(super) fn path_type(&mut self, path: &Path, len: usize, missing: Missing) -> Result<Ty> {
        let (mut ty, mut used) = match &path.base {
            Base::Type(base, None) => (self.raw_type(base)?, 0),
            Base::Type(base, Some(trait_)) => {
                let base = self.raw_type(base)?;
                let (trait_, args) = self.trait_ref(base, trait_)?;
                let segment = path.segments.first().filter(|_| len > 0);
                let segment = segment.ok_or_else(|| Error::rust(path.span, "expected a type"))?;
                let projection = self.associated_in(trait_, &args, segment)?.ok_or_else(|| no_type(segment))?;
                (self.with_written_arguments(projection, segment)?, 1)
            }
            _ => {
                let found = match self.session.program.resolve(path, Namespace::Type) {
                    // It may be a type that the shader knows, so it must not pass for a foreign one.
                    Err(error) if self.session.program.is_ambiguous(path) => return Err(error),
                    // A constant's name looks like a type among generic arguments.
                    Err(error)
                        if len == path.segments.len()
                            && self.session.program.resolve(path, Namespace::Value).is_err() =>
                    {
                        return self.foreign(&error.message, &[], path.span).map_err(|_| error);
                    }
                    Err(error) => self.session.program.resolve(path, Namespace::Value).map_err(|_| error)?,
                    Ok(found) => found,
                };
                let used = path.segments.len().saturating_sub(found.left);
                let segment =
                    path.segments.get(used.wrapping_sub(1)).ok_or_else(|| Error::rust(path.span, "expected a type"))?;
                (self.named_type(found.res, segment, missing)?, used)
            }
        };
        while used < len {
            let projection = self.associated(&ty, &path.segments[used])?;
            ty = self.with_written_arguments(projection, &path.segments[used])?;
            used += 1;
        }
        Ok(ty)
    }

    /// Gives a generic associated type its own arguments, after its trait's.
    fn with_written_arguments(&mut self, projection: Ty, segment: &Segment) -> Result<Ty> {
        let Ty::App(head @ Head::Projection(member), args) = &projection else { return Ok(projection) };
        Ok(Ty::App(*head, self.arguments(*member, args.to_vec(), Some(segment), Missing::Default)?))
    }

    fn named_type(&mut self, res: Res, segment: &Segment, missing: Missing) -> Result<Ty> {
        match res {
            Res::Scalar(scalar) => Ok(Ty::Scalar(scalar)),
            Res::Builtin(builtin) => {
                let (head, count) = match builtin {
                    BuiltinType::Vector => (Head::Vector, 3),
                    BuiltinType::Bytes => (Head::Bytes, 1),
                    BuiltinType::Signed => (Head::WithSign(true), 1),
                    BuiltinType::Unsigned => (Head::WithSign(false), 1),
                };
                let arg = |index| match segment.arguments.get(index) {
                    Some(written) => self.raw_type(written),
                    None => Ok(self.fresh()),
                };
                Ok(Ty::App(head, (0..count).map(arg).collect::<Result<_>>()?))
            }
            Res::Item(id) => match self.session.program.item(id).kind {
                ItemKind::Adt(_) => Ok(Ty::App(Head::Adt(id), self.arguments(id, Vec::new(), Some(segment), missing)?)),
                ItemKind::Alias(..) => {
                    let args = self.arguments(id, Vec::new(), Some(segment), missing)?;
                    Ok(self.session.signature(id)?[0].subst(&args))
                }
                ItemKind::Const(_) => Ok(Ty::Number(self.session.number(id)?)),
                _ => Err(no_type(segment)),
            },
            Res::ScalarConstant(scalar, name)
                if scalar.is_int() && !scalar.is_size() && scalar.bits() <= 64 && matches!(&*name, "MIN" | "MAX") =>
            {
                Ok(Ty::Number(if &*name == "MIN" { scalar.range().0 } else { scalar.range().1 }))
            }
            Res::Unseen(unseen) => self.foreign(&unseen.message(), &segment.arguments, segment.span),
            _ => Err(no_type(segment)),
        }
    }

    /// An item's arguments: the given leading ones, then those written, then the missing ones.
    pub(super) fn arguments(
        &mut self,
        id: ItemId,
        mut args: Vec<Ty>,
        segment: Option<&Segment>,
        missing: Missing,
    ) -> Result<Args> {
        let item = self.session.program.item(id);
        let written = segment.map_or(&[][..], |segment| &segment.arguments);
        for (index, generic) in item.generics.iter().skip(args.len()).enumerate() {
            let arg = match (written.get(index), &generic.default) {
                (Some(ty), _) => self.raw_type(ty)?,
                (None, Some(default)) if missing == Missing::Default || !written.is_empty() => {
                    self.session.within(id).declared_type(default)?.subst(&args)
                }
                _ => self.fresh(),
            };
            args.push(arg);
        }
        Ok(args.into())
    }

    pub(super) fn trait_ref(&mut self, self_ty: Ty, path: &Path) -> Result<(ItemId, Args)> {
        let trait_ = self.session.program.resolve_trait(path)?;
        Ok((trait_, self.arguments(trait_, vec![self_ty], path.segments.last(), Missing::Default)?))
    }

    pub(super) fn add_bound(&mut self, self_ty: Ty, path: &Path, predicates: &mut Vec<Predicate>) -> Result<()> {
        let (trait_, args) = self.trait_ref(self_ty, path)?;
        predicates.push(Predicate::Implements(trait_, args.clone()));
        let last = path.segments.last().filter(|_| !self.session.program.is_unseen_trait(trait_));
        for (name, ty) in last.iter().flat_map(|last| &last.bindings) {
            let segment = Segment::plain(name, ty.span);
            let projection = self.associated_in(trait_, &args, &segment)?.ok_or_else(|| no_type(&segment))?;
            predicates.push(Predicate::Equals(projection, self.raw_type(ty)?));
        }
        Ok(())
    }

    /// An associated type of a trait or of its supertraits.
    fn associated_in(&mut self, trait_: ItemId, args: &Args, segment: &Segment) -> Result<Option<Ty>> {
        if let Some(member) = self.session.program.member(trait_, &segment.name)? {
            return Ok(Some(Ty::App(Head::Projection(member), args.clone())));
        }
        let found =
            self.deeper(segment.span, |this| this.session.within(trait_).in_bounds(trait_, &Ty::Param(0), segment))?;
        Ok(found.map(|ty| ty.subst(args)))
    }

    /// An associated type from the bounds that one item writes on `ty`. They are read one by one, since a bound may
    /// itself name such a type.
    fn in_bounds(&mut self, owner: ItemId, ty: &Ty, segment: &Segment) -> Result<Option<Ty>> {
        for (subject, bound) in &self.session.program.item(owner).bounds {
            let is_about_ty = match &subject.kind {
                TypeKind::Param(index) => *ty == Ty::Param(*index),
                TypeKind::Path(path) if path.segments.is_empty() => self.raw_type(subject)? == *ty,
                _ => false,
            };
            if !is_about_ty {
                continue;
            }
            let trait_ = self.session.program.resolve_trait(bound)?;
            let own = identity(self.session.program.item(trait_).generics.len());
            if let Some(found) = self.associated_in(trait_, &own, segment)? {
                return Ok(Some(found.subst(&self.trait_ref(ty.clone(), bound)?.1)));
            }
        }
        Ok(None)
    }

    /// `ty::Name`
    fn associated(&mut self, ty: &Ty, segment: &Segment) -> Result<Ty> {
        let mut owner = Some(self.owner);
        while let Some(id) = owner {
            let item = self.session.program.item(id);
            let own = match &item.kind {
                ItemKind::Trait if *ty == Ty::Param(0) => Some((id, identity(item.generics.len()))),
                ItemKind::Impl { trait_: Some(path), self_ty, .. } if self.raw_type(self_ty)? == *ty => {
                    Some(self.trait_ref(ty.clone(), path)?)
                }
                _ => None,
            };
            if let Some((trait_, args)) = own
                && let Some(found) = self.associated_in(trait_, &args, segment)?
            {
                return Ok(found);
            }
            if let Some(found) = self.in_bounds(id, ty, segment)? {
                return Ok(found);
            }
            owner = item.parent;
        }
        // The library leaves such bounds out.
        let traits = self.session.program.library_owners(&segment.name, Owner::Trait)?;
        let trait_ = *traits.first().filter(|_| self.is_in_library()).ok_or_else(|| no_type(segment))?;
        let args = self.arguments(trait_, vec![ty.clone()], None, Missing::Default)?;
        self.associated_in(trait_, &args, segment)?.ok_or_else(|| no_type(segment))
    }
}

fn no_type(segment: &Segment) -> Box<Error> {
    Error::rust(segment.span, format!("a shader can't find the type `{}`", segment.name))
}
