//! What items declare: signatures, fields, bounds and the headers of `impl`s.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ty::*;
use super::{Infer, Role, Session};
use crate::diagnostic::{Error, Result, Span};
use crate::map::Subject;
use crate::parse::ast::{Function, ItemId, ItemKind, Name, Type};

type Impls = Rc<[(ItemId, Args)]>;

#[derive(Default)]
pub(super) struct Cache {
    declared: FxHashMap<(ItemId, Part), Args>,
    bounds: FxHashMap<ItemId, Rc<[Predicate]>>,
    headers: FxHashMap<ItemId, (Option<ItemId>, Args)>,
    /// By trait and type, each with the size that the map's index had.
    impls: FxHashMap<(ItemId, Wanted, Name), (usize, Impls)>,
    numbers: FxHashMap<ItemId, i128>,
    discriminants: FxHashMap<ItemId, Rc<[i128]>>,
    pub roles: FxHashMap<ItemId, Role>,
    pub derived: FxHashMap<(ItemId, Head, usize), ItemId>,
    /// What concrete projections stand for.
    pub projections: FxHashMap<Ty, Ty>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Signature,
    Variant(u32),
}

/// What is known of the type for which `impl`s are wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Wanted {
    Any,
    AnyScalar,
    Only(Subject),
}

impl Session {
    fn declared(&mut self, item: ItemId, part: Part, types: &mut dyn Iterator<Item = &Type>) -> Result<Args> {
        if let Some(known) = self.items.declared.get(&(item, part)) {
            return Ok(known.clone());
        }
        let mut infer = self.within(item);
        let types = types.map(|ty| infer.declared_type(ty)).collect::<Result<Args>>()?;
        self.items.declared.insert((item, part), types.clone());
        Ok(types)
    }

    /// A function's parameters and then its result, or the one type of a constant or an alias.
    pub fn signature(&mut self, id: ItemId) -> Result<Args> {
        let item = self.program.item(id);
        match &item.kind {
            ItemKind::Fn(function) | ItemKind::Const(function) => {
                let mut types = function.params.iter().map(|param| &param.ty).chain([&function.result]);
                self.declared(id, Part::Signature, &mut types)
            }
            ItemKind::Alias(Some(ty), _) => self.declared(id, Part::Signature, &mut [ty].into_iter()),
            _ => Err(Error::rust(item.span, format!("`{}` has no type here", item.name))),
        }
    }

    /// The types of a variant's fields, in terms of the item's parameters.
    pub fn fields(&mut self, id: ItemId, variant: u32) -> Result<Args> {
        let item = self.program.item(id);
        let fields = item.variants().get(variant as usize).map_or(&[][..], |variant| &variant.fields);
        self.declared(id, Part::Variant(variant), &mut fields.iter().map(|field| &field.ty))
    }

    /// The bounds that an item itself writes.
    pub(super) fn bounds(&mut self, id: ItemId) -> Result<Rc<[Predicate]>> {
        if let Some(known) = self.items.bounds.get(&id) {
            return Ok(known.clone());
        }
        let item = self.program.item(id);
        let mut infer = self.within(id);
        let mut predicates = Vec::new();
        for (ty, bound) in &item.bounds {
            let ty = infer.declared_type(ty)?;
            infer.add_bound(ty, bound, &mut predicates)?;
        }
        Ok(self.items.bounds.entry(id).or_insert(predicates.into()).clone())
    }

    /// The trait of an `impl` and its arguments, of which the first is the type. An inherent `impl` has only that.
    pub fn header(&mut self, id: ItemId) -> Result<(Option<ItemId>, Args)> {
        if let Some(known) = self.items.headers.get(&id) {
            return Ok(known.clone());
        }
        let item = self.program.item(id);
        let ItemKind::Impl { trait_, self_ty, .. } = &item.kind else {
            return Err(Error::rust(item.span, "no `Self` here"));
        };
        let mut infer = self.within(id);
        let self_ty = infer.declared_type(self_ty)?;
        let header = match trait_ {
            Some(path) => infer.trait_ref(self_ty, path).map(|(trait_, args)| (Some(trait_), args))?,
            None => (None, [self_ty].into()),
        };
        Ok(self.items.headers.entry(id).or_insert(header).clone())
    }

    /// The name that an `impl` for this type must write, if it doesn't have a parameter there.
    pub(super) fn name_of(&self, ty: &Ty) -> Name {
        match ty.head() {
            Some(Head::Adt(id)) => self.program.item(id).name.clone(),
            Some(Head::Vector) => "Vector".into(),
            _ => "".into(),
        }
    }

    /// The `impl`s of a trait that may be for a type, with their arguments. The user's come first.
    pub(super) fn impls_of(&mut self, trait_: ItemId, ty: &Ty, wanted: Wanted) -> Result<Impls> {
        let key = (trait_, wanted, self.name_of(ty));
        if let Some((_, known)) = self.items.impls.get(&key).filter(|(size, _)| *size == self.program.map.impl_count())
        {
            return Ok(known.clone());
        }
        let may_fit = |subject| match (wanted, subject) {
            (Wanted::Any, _) | (_, Subject::Other) | (Wanted::AnyScalar, Subject::Scalar(_)) => true,
            _ => wanted == Wanted::Only(subject),
        };
        let ids = self.program.trait_impls(trait_, may_fit, &key.2)?;
        let size = self.program.map.impl_count();
        let impls = ids.into_iter().map(|id| Ok((id, self.header(id)?.1))).collect::<Result<Impls>>()?;
        self.items.impls.insert(key, (size, impls.clone()));
        Ok(impls)
    }

    /// The value of an integer constant that has no generics.
    pub fn number(&mut self, id: ItemId) -> Result<i128> {
        if let Some(known) = self.items.numbers.get(&id) {
            return Ok(*known);
        }
        let span = self.program.item(id).span;
        let evaluate = |infer: &mut Infer| crate::specialize::evaluate_integer(infer.session, id, &Args::default());
        let number = self.within(id).deeper(span, evaluate)?;
        self.items.numbers.insert(id, number);
        Ok(number)
    }

    /// One variant's discriminant, which those of the others may mention.
    pub fn discriminant(&mut self, id: ItemId, variant: usize) -> Result<i128> {
        let item = self.program.item(id);
        let written =
            item.variants()[..=variant].iter().enumerate().rev().find_map(|(at, it)| Some((at, it.discriminant?)));
        let Some((at, constant)) = written else { return Ok(variant as i128) };
        Ok(self.number(constant)? + (variant - at) as i128)
    }

    pub fn discriminants(&mut self, id: ItemId) -> Result<Rc<[i128]>> {
        if let Some(known) = self.items.discriminants.get(&id) {
            return Ok(known.clone());
        }
        let item = self.program.item(id);
        let mut values = Vec::<i128>::new();
        for (at, variant) in item.variants().iter().enumerate() {
            let next = values.last().map_or(0, |last| last + 1);
            values.push(if variant.discriminant.is_some() { self.discriminant(id, at)? } else { next });
        }
        let scalar = shader_ir::Scalar::int(32, values.iter().any(|value| *value < 0));
        if values.iter().any(|value| !(scalar.range().0..=scalar.range().1).contains(value)) {
            return Err(Error::shader(
                item.span,
                "a shader's discriminants must fit in 32 bits; use constants instead",
            ));
        }
        Ok(self.items.discriminants.entry(id).or_insert(values.into()).clone())
    }
}

impl Infer<'_> {
    /// Adds the supertraits of each bound, and theirs.
    pub(super) fn elaborate(&mut self, mut predicates: Vec<Predicate>) -> Result<Vec<Predicate>> {
        let mut next = 0;
        // Supertraits that never end are rustc's to refuse.
        while let Some(predicate) = predicates.get(next).filter(|_| next < 1000).cloned() {
            next += 1;
            let Predicate::Implements(trait_, args) = predicate else { continue };
            for bound in self.session.bounds(trait_)?.iter() {
                let subject = match bound {
                    Predicate::Implements(_, args) => args.first(),
                    Predicate::Equals(projection, _) => projection.args().first(),
                };
                // A trait's bounds on its own associated types come with it too.
                let subject = std::iter::successors(subject, |ty| {
                    matches!(ty.head(), Some(Head::Projection(_))).then(|| &ty.args()[0])
                });
                let subject = subject.last();
                let bound = bound.subst(&args);
                if subject == Some(&Ty::Param(0)) && !predicates.contains(&bound) {
                    predicates.push(bound);
                }
            }
        }
        Ok(predicates)
    }

    /// The bounds that hold inside an item, and that a use of it must meet.
    pub(super) fn all_bounds(&mut self, id: ItemId) -> Result<Vec<Predicate>> {
        let item = self.session.program.item(id);
        let mut predicates = match item.parent {
            Some(parent) => self.all_bounds(parent)?,
            None => Vec::new(),
        };
        match item.kind {
            ItemKind::Trait => predicates.push(Predicate::Implements(id, identity(item.generics.len()))),
            _ if item.bounds.is_empty() => {}
            _ => predicates.extend(self.session.bounds(id)?.iter().cloned()),
        }
        Ok(predicates)
    }

    pub(super) fn assume_bounds(&mut self, span: Span) -> Result<()> {
        let mut bounds = self.all_bounds(self.owner)?;
        // Inside a trait, the bounds on its other parameters hold too.
        if let Some(trait_) = self.session.trait_of(self.owner) {
            bounds.extend(self.session.bounds(trait_)?.iter().cloned());
        }
        let raw = self.elaborate(bounds)?;
        self.environment = raw.clone().into();
        // Bounds can mention projections that other bounds fix, as in `I: Iterator<Item = T>, I::Item: Add`.
        let normalized = raw.iter().map(|predicate| self.normalize_predicate(predicate, span));
        self.environment = normalized.collect::<Result<_>>()?;
        self.table.forget_projections();
        Ok(())
    }

    /// What is declared about an associated type or an `impl Trait` that can't be seen through.
    pub(super) fn bounds_of_rigid(&mut self, ty: &Ty) -> Result<Vec<Predicate>> {
        let Ty::App(head @ (Head::Projection(id) | Head::Opaque(id, _)), args) = ty else { return Ok(Vec::new()) };
        let item = self.session.program.item(*id);
        let paths = match (&item.kind, head) {
            (ItemKind::Alias(_, bounds), _) => bounds,
            (ItemKind::Fn(function), Head::Opaque(_, index)) => &function.opaques[*index as usize],
            _ => return Ok(Vec::new()),
        };
        let mut infer = self.session.within(*id);
        let mut predicates = Vec::new();
        for path in paths {
            infer.add_bound(Ty::App(*head, identity(args.len())), path, &mut predicates)?;
        }
        let predicates = self.elaborate(predicates)?;
        Ok(predicates.iter().map(|predicate| predicate.subst(args)).collect())
    }

    /// A function's result as its own body sees it, with an unknown for each `impl Trait`.
    pub(super) fn defined_result(&mut self, function: &Function, opaques: &[Ty]) -> Result<Ty> {
        fn open(ty: &Ty, owner: ItemId, opaques: &[Ty]) -> Ty {
            match ty {
                Ty::App(Head::Opaque(id, index), _) if *id == owner => opaques[*index as usize].clone(),
                Ty::App(head, args) => Ty::App(*head, args.iter().map(|arg| open(arg, owner, opaques)).collect()),
                _ => ty.clone(),
            }
        }
        let owner = self.owner;
        let span = function.result.span;
        for index in 0..opaques.len() as u32 {
            for bound in self.bounds_of_rigid(&Ty::App(Head::Opaque(owner, index), self.args.clone()))? {
                let opened = match bound {
                    Predicate::Implements(id, args) => {
                        Predicate::Implements(id, args.iter().map(|arg| open(arg, owner, opaques)).collect())
                    }
                    Predicate::Equals(a, b) => Predicate::Equals(open(&a, owner, opaques), open(&b, owner, opaques)),
                };
                self.require(&opened, span)?;
            }
        }
        let result = self.raw_type(&function.result)?.subst(&self.args);
        self.normalize(&open(&result, owner, opaques), span)
    }
}
