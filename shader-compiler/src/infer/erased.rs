//! `dyn Trait` and function pointers: the types that hide which type or function a value has.

use std::rc::Rc;

use super::thir::{Expr, Kind};
use super::ty::*;
use super::{Infer, Session, Source};
use crate::diagnostic::{Error, Result, Span};
use crate::lang::LangItem;
use crate::parse::ast::{ItemId, Path, Qualifiers};

/// The traits that a `dyn` may list beside its own.
const AUTO_TRAITS: [LangItem; 5] =
    [LangItem::Send, LangItem::Sync, LangItem::Unpin, LangItem::UnwindSafe, LangItem::RefUnwindSafe];

impl Infer<'_> {
    pub(super) fn dyn_type(&mut self, traits: &[Rc<Path>], span: Span) -> Result<Ty> {
        let mut predicates = Vec::new();
        for path in traits {
            self.add_bound(Ty::Never, path, &mut predicates)?;
        }
        let mut principal = None;
        let mut bindings = Vec::new();
        let mut auto_traits = 0;
        for predicate in predicates {
            match predicate {
                Predicate::Implements(trait_, args) => match self.session.auto_trait(trait_) {
                    Some(index) => auto_traits |= 1 << index,
                    None => principal = Some((trait_, args)),
                },
                Predicate::Equals(Ty::App(Head::Projection(member), _), ty) => bindings.push((member, ty)),
                Predicate::Equals(..) => return Err(Error::bug(span, "a binding has no associated type")),
            }
        }
        let message = "a shader's `dyn` needs a trait with methods; use a generic with `impl Trait`";
        let (trait_, args) = principal.ok_or_else(|| Error::shader(span, message))?;
        bindings.sort_by_key(|(member, _)| member.0);
        let bindings = bindings.into_iter().map(|(member, ty)| Ty::app(Head::Binding(member), [ty]));
        let args = args[1..].iter().cloned().chain(bindings).chain([Ty::Number(auto_traits)]);
        Ok(Ty::App(Head::Dyn(trait_), args.collect()))
    }

    /// What a `dyn` type says of `subject`, with all that follows from the supertraits.
    pub(super) fn dyn_bounds(&mut self, ty: &Ty, subject: &Ty) -> Result<Vec<Predicate>> {
        let Ty::App(Head::Dyn(trait_), args) = ty else { return Ok(Vec::new()) };
        let (own, bindings) = args.split_at(self.session.program.item(*trait_).generics.len() - 1);
        let own = [subject].into_iter().chain(own).cloned().collect();
        let mut predicates = self.elaborate(vec![Predicate::Implements(*trait_, own)])?;
        for binding in bindings {
            let Ty::App(Head::Binding(member), value) = binding else { continue };
            let declaring = self.session.trait_of(*member);
            let args = predicates.iter().find_map(|predicate| match predicate {
                Predicate::Implements(id, args) if Some(*id) == declaring && args[0] == *subject => Some(args.clone()),
                _ => None,
            });
            let projection = args.map(|args| Ty::App(Head::Projection(*member), args));
            predicates.extend(projection.map(|projection| Predicate::Equals(projection, value[0].clone())));
        }
        Ok(predicates)
    }

    /// The trait of a `dyn` type, and its supertraits. Their methods count as inherent.
    pub(super) fn dyn_traits(&mut self, ty: &Ty) -> Result<Vec<ItemId>> {
        let about_it = |predicate| match predicate {
            Predicate::Implements(trait_, args) if args[0] == *ty => Some(trait_),
            _ => None,
        };
        Ok(self.dyn_bounds(ty, ty)?.into_iter().filter_map(about_it).collect())
    }

    pub(super) fn qualifiers(&self, callable: &Ty) -> Qualifiers {
        match callable.head() {
            Some(Head::FnPointer(qualifiers)) => qualifiers,
            Some(Head::Fn(id)) if let Some(function) = self.session.program.item(id).function() => function.qualifiers,
            _ => Qualifiers::default(),
        }
    }

    /// The type of a pointer to a function, a constructor or a closure.
    pub(super) fn pointer_type(&mut self, function: &Ty, span: Span) -> Result<Option<Ty>> {
        let head = Head::FnPointer(self.qualifiers(function));
        if let Ty::App(Head::Closure(..), args) = function {
            return Ok(Some(Ty::app(head, &args[..2])));
        }
        let signature = self.callee_signature(function, span)?;
        Ok(signature.map(|(params, result)| Ty::app(head, [Ty::app(Head::Tuple, params), result])))
    }

    /// Coerces a reference to a `subject` into one to a `dyn`.
    pub(super) fn erase_reference(&mut self, reference: Expr, subject: &Ty, target: Ty) -> Result<Expr> {
        let span = reference.span;
        let hidden = self.table.shallow(&target.args()[0]).clone();
        for bound in self.dyn_bounds(&hidden, subject)? {
            self.require(&bound, span)?;
        }
        self.solve()?;
        Ok(Kind::Erase(Box::new(reference)).of(target, span))
    }

    /// Whether a call of a trait's member, for concrete arguments, goes to the type that a `dyn` hides. The library
    /// leaves `where Self: Sized` out, so this goes by the member's signature.
    pub fn is_virtual(&mut self, member: ItemId, args: &Args, span: Span) -> Result<bool> {
        fn names_self(ty: &Ty) -> bool {
            *ty == Ty::Param(0) || !matches!(ty.head(), Some(Head::Projection(_))) && ty.args().iter().any(names_self)
        }
        let item = self.session.program.item(member);
        let Some(trait_) = self.session.trait_of(member).filter(|_| args[0].is_dyn()) else { return Ok(false) };
        let is_generic = args.len() > self.session.program.item(trait_).generics.len();
        let is_ours = item.is_library() && item.name.starts_with("__");
        let signature = self.session.signature(member)?;
        let takes_reference = signature[0].pointee() == Some(&Ty::Param(0));
        if is_generic || is_ours || !takes_reference || signature[1..].iter().any(names_self) {
            return Ok(false);
        }
        Ok(matches!(self.source(trait_, args, span)?, Source::Assumed))
    }
}

impl Session {
    fn auto_trait(&self, trait_: ItemId) -> Option<usize> {
        AUTO_TRAITS.iter().position(|auto| self.program.lang(trait_) == Some(*auto))
    }
}
