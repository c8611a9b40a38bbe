//! Bounds that wait for their types, and associated types.

use shader_ir::Scalar;

use super::select::{Selection, Source};
use super::table::Unknown;
use super::ty::*;
use super::{Infer, Role};
use crate::diagnostic::{Error, Result, Span};
use crate::lang::LangItem;
use crate::lower::{Lowering, SizeWidth};
use crate::parse::ast::ItemId;

/// How often a bound may lead to further ones, in one go.
const MAX_ROUNDS: u32 = 1000;
/// How many further bounds one bound may lead to, and how many more may come to wait in one go.
pub(super) const MAX_BOUNDS: u32 = 10_000;

pub(super) fn endless(span: Span) -> Box<Error> {
    Error::rust(span, "the bounds here never end")
}

impl Infer<'_> {
    pub(super) fn require(&mut self, predicate: &Predicate, span: Span) -> Result<()> {
        let is_marker =
            matches!(predicate, Predicate::Implements(id, _) if matches!(self.session.role(*id), Role::Marker));
        if self.is_choosing || !is_marker {
            let predicate = self.normalize_predicate(predicate, span)?;
            self.pending.push((predicate, span));
        }
        Ok(())
    }

    pub(super) fn require_bounds(&mut self, item: ItemId, args: &[Ty], span: Span) -> Result<()> {
        let bounds = self.all_bounds(item).inspect_err(|error| self.doubts.unreadable = Some(error.clone()))?;
        bounds.iter().try_for_each(|bound| self.require(&bound.subst(args), span))
    }

    /// Requires one of the library's traits, and returns its associated type of that name.
    pub(super) fn output_of(&mut self, trait_: LangItem, name: &str, args: Args, span: Span) -> Result<Ty> {
        let trait_ = self.session.program.lang_item(trait_)?;
        let member =
            self.session.program.member(trait_, name)?.ok_or_else(|| Error::bug(span, "a trait lacks its type"))?;
        self.projected(Ty::App(Head::Projection(member), args), span)
    }

    pub(super) fn require_callable(&mut self, callee: &Ty, params: &Ty, result: &Ty, span: Span) -> Result<()> {
        let output = self.output_of(LangItem::Fn, "Output", [callee.clone(), params.clone()].into(), span)?;
        self.equate(result, &output, span)
    }

    pub(super) fn equate(&mut self, expected: &Ty, found: &Ty, span: Span) -> Result<()> {
        if self.table.unify(expected, found) {
            return Ok(());
        }
        let message = format!("expected `{}`, found `{}`", self.show(expected), self.show(found));
        Err(Error::rust(span, message + "; if this is valid Rust, write the types out"))
    }

    /// Works through the pending bounds until none can go further.
    pub(super) fn solve(&mut self) -> Result<()> {
        let most = self.pending.len() + MAX_BOUNDS as usize;
        for _ in 0..MAX_ROUNDS {
            if self.pending.len() > most {
                break;
            }
            let state = (self.table.mark(), self.pending.len());
            if self.pending.is_empty() || state == self.stalled {
                return Ok(());
            }
            let mut progressed = false;
            for (predicate, span) in std::mem::take(&mut self.pending) {
                if self.advance(&predicate, span)? {
                    progressed = true;
                } else {
                    self.pending.push((predicate, span));
                }
            }
            self.stalled = if progressed { (0, 0) } else { state };
        }
        Err(endless(self.pending.first().map_or(Span::LIBRARY, |(_, span)| *span)))
    }

    /// Returns whether the predicate is done with.
    fn advance(&mut self, predicate: &Predicate, span: Span) -> Result<bool> {
        match predicate {
            Predicate::Implements(trait_, args) => match self.select(*trait_, args, span)? {
                Selection::Yes(_) => Ok(true),
                Selection::Ambiguous => Ok(false),
                // rustc has checked the bound. An `impl` that we can't see is missed only if something calls it.
                Selection::No if !self.is_choosing && self.may_be_unseen(*trait_) => Ok(true),
                Selection::No => Err(self.unimplemented(*trait_, args, span)),
            },
            Predicate::Equals(projection, ty) => match self.project(projection, span)? {
                Some(found) => self.equate(ty, &found, span).map(|()| true),
                None => Ok(false),
            },
        }
    }

    fn may_be_unseen(&self, trait_: ItemId) -> bool {
        let item = self.session.program.item(trait_);
        !item.is_library() || item.lang == Some(LangItem::Hash)
    }

    pub(super) fn unimplemented(&mut self, trait_: ItemId, args: &[Ty], span: Span) -> Box<Error> {
        if let Some(error) = self.foreign_error(&args[0], span) {
            return error;
        }
        let name = self.session.program.item(trait_).name.clone();
        let ty = self.show(&args[0]);
        let help = "if another crate's macro writes the `impl`, write it by hand";
        Error::rust(span, format!("a shader can't see that `{ty}` implements `{name}`; {help}"))
    }

    /// What to say about a type, or one behind its references, if a shader can't have it.
    pub(super) fn foreign_error(&self, ty: &Ty, span: Span) -> Option<Box<Error>> {
        match self.table.shallow(ty) {
            Ty::App(Head::Foreign(number), _) => Some(self.session.program.foreign_error(*number, span)),
            ty => self.foreign_error(ty.pointee()?, span),
        }
    }

    /// The outermost level of a type, after trying all that could settle it.
    pub(super) fn settled(&mut self, ty: &Ty) -> Result<Ty> {
        if self.table.unknown(ty).is_some() {
            self.solve()?;
        }
        Ok(self.table.shallow(ty).clone())
    }

    /// As much of a type as can be settled, where rustc too insists on knowing its outermost level.
    pub(super) fn known(&mut self, ty: &Ty, span: Span) -> Result<Ty> {
        self.solve()?;
        let ty = self.table.shallow(ty).clone();
        if self.table.unknown(&ty) == Some(Unknown::Any) {
            return Err(Error::rust(span, "a shader must know the type by here; write it out"));
        }
        Ok(ty)
    }

    /// Replaces each projection by what it stands for, or by an unknown that will.
    pub fn normalize(&mut self, ty: &Ty, span: Span) -> Result<Ty> {
        self.normalize_except(ty, &Ty::Never, span)
    }

    fn normalize_except(&mut self, ty: &Ty, rigid: &Ty, span: Span) -> Result<Ty> {
        let is_open = |ty: &Ty| {
            matches!(ty, Ty::App(Head::Projection(_) | Head::Opaque(..) | Head::WithSign(_) | Head::Bytes, _))
        };
        let Ty::App(head, args) = ty else { return Ok(ty.clone()) };
        if !ty.any(&is_open) || ty == rigid {
            return Ok(ty.clone());
        }
        let args = args.iter().map(|arg| self.normalize_except(arg, rigid, span)).collect::<Result<Args>>()?;
        match *head {
            Head::Opaque(function, index) if self.reveals => self.deeper(span, |this| {
                let (function, args) = this.implementation(function, &args, span)?;
                let body = this.session.body(function, &args)?;
                let hidden = body.opaques.get(index as usize).unwrap_or(&body.main.result);
                this.normalize(&body.table.resolve(hidden).subst(&args), span)
            }),
            Head::Projection(_) | Head::WithSign(_) | Head::Bytes => self.projected(Ty::App(*head, args), span),
            _ => Ok(Ty::App(*head, args)),
        }
    }

    fn projected(&mut self, projection: Ty, span: Span) -> Result<Ty> {
        if let Some(ty) = self.project(&projection, span)? {
            return Ok(ty);
        }
        let ty = self.fresh();
        self.pending.push((Predicate::Equals(projection, ty.clone()), span));
        Ok(ty)
    }

    pub(super) fn normalize_predicate(&mut self, predicate: &Predicate, span: Span) -> Result<Predicate> {
        self.normalize_rigid(predicate, &Ty::Never, span)
    }

    /// Normalizes a predicate's types, apart from one that is known to stay.
    pub(super) fn normalize_rigid(&mut self, predicate: &Predicate, rigid: &Ty, span: Span) -> Result<Predicate> {
        let rigid = self.table.resolve(rigid);
        let mut all =
            |types: &[Ty]| types.iter().map(|ty| self.normalize_except(ty, &rigid, span)).collect::<Result<Args>>();
        Ok(match predicate {
            Predicate::Implements(trait_, args) => Predicate::Implements(*trait_, all(args)?),
            Predicate::Equals(Ty::App(head, args), ty) => {
                Predicate::Equals(Ty::App(*head, all(args)?), all(std::slice::from_ref(ty))?[0].clone())
            }
            other => other.clone(),
        })
    }

    /// `None` if more must be known.
    fn project(&mut self, projection: &Ty, span: Span) -> Result<Option<Ty>> {
        let projection = self.table.resolve(projection);
        let (member, args) = match (&projection, projection.args().first().and_then(Ty::scalar)) {
            (Ty::App(Head::Projection(member), args), _) => (*member, args),
            (Ty::App(Head::WithSign(signed), _), Some(scalar)) => {
                return Ok(Some(Ty::Scalar(scalar.with_sign(*signed))));
            }
            (Ty::App(Head::Bytes, args), _) if args[0].is_concrete() => {
                let (size, _) =
                    Lowering::new(self.session, false, SizeWidth::Narrow).size_and_alignment(&args[0], span)?;
                return Ok(Some(Ty::app(Head::Array, [Ty::Scalar(Scalar::U8), Ty::Number(size.into())])));
            }
            _ => return Ok(None),
        };
        let is_cached = projection.is_concrete() && !projection.any(&|ty| matches!(ty, Ty::App(Head::Opaque(..), _)));
        if is_cached && let Some(known) = self.session.items.projections.get(&projection) {
            return Ok(Some(known.clone()));
        }
        if let Some(known) = self.table.projection(&projection) {
            return Ok(Some(known));
        }
        // The `impl`'s own bounds often fix the type, as they do the `Item` of a `Map`.
        let (outer, stalled) = (std::mem::take(&mut self.pending), std::mem::take(&mut self.stalled));
        let found = self.deeper(span, |this| {
            let found = this.project_member(member, args, span)?;
            this.solve().map(|()| found)
        });
        let left = std::mem::replace(&mut self.pending, outer);
        self.pending.extend(left);
        self.stalled = stalled;
        let Some(ty) = found?.map(|ty| self.table.resolve(&ty)) else { return Ok(None) };
        if is_cached && ty.is_concrete() && !ty.any(&|ty| matches!(ty, Ty::App(Head::Opaque(..), _))) {
            self.session.items.projections.insert(projection, ty.clone());
        } else {
            self.table.note_projection(projection, ty.clone());
        }
        Ok(Some(ty))
    }

    fn project_member(&mut self, member: ItemId, args: &Args, span: Span) -> Result<Option<Ty>> {
        let item = self.session.program.item(member);
        let trait_ = item.parent.ok_or_else(|| Error::bug(span, "an associated type has no trait"))?;
        let (of_trait, own) = args.split_at(self.session.program.item(trait_).generics.len());
        match self.select(trait_, &of_trait.into(), span)? {
            Selection::Ambiguous => Ok(None),
            Selection::No | Selection::Yes(Source::Derive) => Err(self.unimplemented(trait_, args, span)),
            Selection::Yes(Source::Builtin(output)) => Ok(Some(output)),
            Selection::Yes(Source::Assumed) => {
                let projection = Ty::App(Head::Projection(member), args.clone());
                for bound in self.assumptions(&args[0], span)? {
                    if let Predicate::Equals(known, ty) = bound
                        && self.table.unify(&known, &projection)
                    {
                        return Ok(Some(ty));
                    }
                }
                Ok(Some(projection))
            }
            Selection::Yes(Source::Impl(id, impl_args)) => {
                let missing = || Error::rust(span, format!("an `impl` lacks the type `{}`", item.name));
                let definition = self.session.program.member(id, &item.name)?.ok_or_else(missing)?;
                let ty = self.session.signature(definition)?[0].subst(&[&impl_args, own].concat());
                self.normalize(&ty, span).map(Some)
            }
        }
    }

    /// A concrete type with no projection left.
    pub fn simplified(&mut self, ty: &Ty, span: Span) -> Result<Ty> {
        let ty = self.normalize(ty, span)?;
        self.solve()?;
        let ty = self.table.resolve(&ty);
        if ty.is_concrete() {
            Ok(ty)
        } else {
            Err(Error::rust(span, "a shader can't work out this type; write it out"))
        }
    }

    /// What implements a trait for concrete types.
    pub fn source(&mut self, trait_: ItemId, args: &Args, span: Span) -> Result<Source> {
        match self.select(trait_, args, span)? {
            Selection::Yes(Source::Impl(id, impl_args)) => {
                self.solve()?;
                Ok(Source::Impl(id, impl_args.iter().map(|arg| self.simplified(arg, span)).collect::<Result<_>>()?))
            }
            // bytemuck's derive writes an empty `impl`.
            Selection::Yes(Source::Derive) if &*self.session.program.item(trait_).name == "Zeroable" => {
                Ok(Source::Derive)
            }
            Selection::Yes(source @ (Source::Assumed | Source::Builtin(_))) => Ok(source),
            _ => Err(self.unimplemented(trait_, args, span)),
        }
    }

    /// For a trait's member and concrete arguments, the `impl`'s member, if it has one. Otherwise the item itself.
    pub fn implementation(&mut self, id: ItemId, args: &Args, span: Span) -> Result<(ItemId, Args)> {
        let item = self.session.program.item(id);
        let Some(trait_) = self.session.trait_of(id) else { return Ok((id, args.clone())) };
        let (of_trait, own) = args.split_at(self.session.program.item(trait_).generics.len());
        if let Source::Impl(source, impl_args) = self.source(trait_, &of_trait.into(), span)?
            && let Some(member) = self.session.program.member(source, &item.name)?
        {
            return Ok((member, impl_args.iter().chain(own).cloned().collect()));
        }
        Ok((id, args.clone()))
    }
}

impl super::Session {
    /// The trait that declares a member.
    pub fn trait_of(&self, member: ItemId) -> Option<ItemId> {
        let is_trait = |id: &ItemId| matches!(self.program.item(*id).kind, crate::parse::ast::ItemKind::Trait);
        self.program.item(member).parent.filter(is_trait)
    }
}
