//! Places: variables, and what fields, indices and `*` lead to. The address of a slice includes its length.

use shader_ir::{Type, Value};

use super::Builder;
use super::code::{Code, Slot};
use crate::diagnostic::{Error, Result};
use crate::infer::thir::{Closure, Expr, Kind};
use crate::infer::ty::{Head, Ty};
use crate::lang::LangItem;
use crate::parse::ast::{LocalId, Mutability};

/// A place whose address can be computed again and again.
#[derive(Clone)]
pub enum Place {
    Slot(Slot),
    /// Pushes the address.
    At(Vec<Code>),
    /// A variable of which a closure has only these fields, and which it never uses as a whole.
    Split(Vec<(u32, Place)>),
}

impl Place {
    pub fn address(&self) -> Vec<Code> {
        match self {
            Self::Slot(slot) => vec![Code::Address(*slot)],
            Self::At(code) => code.clone(),
            Self::Split(_) => vec![Code::Undefined],
        }
    }

    /// Pushes the value.
    pub fn read(&self, ty: Type) -> Vec<Code> {
        match self {
            Self::Slot(slot) => vec![Code::Get(*slot)],
            _ => self.address().into_iter().chain([Code::Load(ty)]).collect(),
        }
    }

    /// The place that more code makes of this one's address.
    pub fn then(&self, code: impl IntoIterator<Item = Code>) -> Self {
        Self::At(self.address().into_iter().chain(code).collect())
    }

    pub fn field(&self, index: u32) -> Self {
        let Self::Split(fields) = self else { return self.then([Code::Field(index)]) };
        fields.iter().find(|(it, _)| *it == index).map_or(Self::Split(Vec::new()), |(_, field)| field.clone())
    }

    /// Says where a part of a split place is. Parts come in the order of their paths.
    fn insert(&mut self, path: &[u32], part: Self) {
        let ([index, rest @ ..], Self::Split(fields)) = (path, &mut *self) else { return *self = part };
        if fields.last().is_none_or(|(last, _)| last != index) {
            fields.push((*index, Self::Split(Vec::new())));
        }
        if let Some((_, field)) = fields.last_mut() {
            field.insert(rest, part);
        }
    }
}

/// Turns the address of an array into a slice.
pub fn unsize(len: u32) -> [Code; 3] {
    [Code::Elements, Code::Const(Value::u32(len)), Code::Pack(2)]
}

/// Whether Rust would promote a borrow of the expression to `'static`.
fn is_constant(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Literal(_) | Kind::Const(..) | Kind::ConstParam(_) | Kind::Function => true,
        Kind::Sequence(parts) => parts.iter().all(is_constant),
        Kind::Construct(_, fields, None) => fields.iter().all(|(_, field)| is_constant(field)),
        Kind::Repeat(inner) | Kind::Cast(inner) | Kind::Borrow(Mutability::Shared, inner) => is_constant(inner),
        Kind::Unsize(inner) | Kind::Deref(inner) | Kind::Field(inner, _) => is_constant(inner),
        // Only a closure that captures nothing can be a function pointer.
        Kind::Erase(inner) => matches!(inner.kind, Kind::Closure(_)) || is_constant(inner),
        Kind::Unary(_, inner) => matches!(inner.kind, Kind::Literal(_)),
        Kind::Binary(_, left, right) => [left, right].iter().all(|side| matches!(side.kind, Kind::Literal(_))),
        Kind::Call(callee, args) => {
            matches!(callee.ty.head(), Some(Head::Constructor(..))) && args.iter().all(is_constant)
        }
        _ => false,
    }
}

pub fn is_place(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Field(base, _) => is_place(base),
        kind => matches!(kind, Kind::Local(_) | Kind::Deref(_) | Kind::Index(..) | Kind::Unsize(_)),
    }
}

impl Builder<'_, '_> {
    pub(super) fn local(&self, local: LocalId) -> Place {
        self.places.get(&local).cloned().unwrap_or(Place::Slot(Slot(self.first_local + local.0)))
    }

    /// The place of a variable or of a field within one, which takes no code to find.
    fn named(&self, expr: &Expr) -> Option<Place> {
        match &expr.kind {
            Kind::Local(local) => Some(self.local(*local)),
            Kind::Field(base, index) => Some(self.named(base)?.field(*index)),
            _ => None,
        }
    }

    /// Finds what it captured through the closure's address, which is the first parameter.
    pub(super) fn enter_closure(&mut self, closure: &Closure) {
        for (index, capture) in (0..).zip(&closure.captures) {
            let load = (!capture.by_value).then_some(Code::Load(Type::Pointer));
            let place = Place::At([Code::Get(Slot(0)), Code::Field(index)].into_iter().chain(load).collect());
            self.places.entry(capture.local).or_insert(Place::Split(Vec::new())).insert(&capture.fields, place);
        }
    }

    pub(super) fn closure(&mut self, index: u32) -> Result<()> {
        let body = self.body.clone();
        let captures = &body.closures[index as usize].captures;
        for capture in captures {
            let place = capture.fields.iter().fold(self.local(capture.local), |place, index| place.field(*index));
            let code = if capture.by_value { place.read(self.type_of(&capture.ty)?) } else { place.address() };
            self.code.extend(code);
        }
        self.push(Code::Pack(captures.len() as u32));
        Ok(())
    }

    /// Turns the constant on top into a reference to it.
    pub(super) fn hold(&mut self, ty: Type) {
        self.cx.holds += 1;
        self.push(Code::Hold(self.cx.holds, ty));
    }

    /// Pushes the address of an expression. A value that is not a place goes into a temporary.
    pub(super) fn address(&mut self, expr: &Expr, mutability: Mutability) -> Result<()> {
        let pick = |shared, mutable| if mutability == Mutability::Shared { shared } else { mutable };
        match &expr.kind {
            _ if let Some(place) = self.named(expr) => self.code.extend(place.address()),
            Kind::Field(base, index) => {
                self.address(base, mutability)?;
                self.push(Code::Field(*index));
            }
            Kind::Const(id, _)
                if mutability == Mutability::Shared
                    && let Some(splice) = self.cx.session.program.splice_id(*id) =>
            {
                let ty = self.type_of(&expr.ty)?;
                self.push(Code::Spliced(splice, ty));
            }
            Kind::Unsize(array) => {
                self.address(array, mutability)?;
                let len =
                    self.ty(&array.ty)?.length().ok_or_else(|| Error::bug(expr.span, "an array has no length"))?;
                self.code.extend(unsize(len));
            }
            Kind::Deref(pointer) => match self.ty(&pointer.ty)? {
                Ty::App(Head::Ref(_), _) => self.value(pointer)?,
                ty => {
                    self.address(pointer, mutability)?;
                    self.call_trait(pick((LangItem::Deref, "deref"), (LangItem::DerefMut, "deref_mut")), &[ty], 1)?;
                }
            },
            Kind::Index(base, index) => {
                let (base_ty, index_ty) = (self.ty(&base.ty)?, self.ty(&index.ty)?);
                let is_builtin =
                    index_ty == Ty::USIZE && matches!(base_ty.head(), Some(Head::Array | Head::Slice | Head::Vector));
                self.address(base, mutability)?;
                self.code.extend(base_ty.length().filter(|_| is_builtin).into_iter().flat_map(unsize));
                self.value(index)?;
                self.at(expr.span);
                if is_builtin {
                    self.as_index()?;
                    self.push(Code::Index);
                } else {
                    self.call_trait(
                        pick((LangItem::Index, "index"), (LangItem::IndexMut, "index_mut")),
                        &[base_ty, index_ty],
                        2,
                    )?;
                }
            }
            _ => {
                self.value(expr)?;
                let ty = self.type_of(&expr.ty)?;
                let is_empty = matches!(ty, Type::Array(_, 0));
                let is_promoted = mutability == Mutability::Shared && (is_constant(expr) || self.is_const);
                let own = self.ty(&expr.ty)?;
                if is_empty || is_promoted && !self.cx.holds(&own, LangItem::Cell, expr.span)? {
                    self.hold(ty);
                } else {
                    let slot = self.new_slot();
                    self.temporaries.push((slot, ty));
                    self.code.extend([Code::Set(slot), Code::Address(slot)]);
                }
            }
        }
        Ok(())
    }

    /// Pushes the value of a place.
    pub(super) fn read(&mut self, expr: &Expr) -> Result<()> {
        let ty = self.type_of(&expr.ty)?;
        match &expr.kind {
            Kind::Local(local) => self.code.extend(self.local(*local).read(ty)),
            Kind::Field(base, index) if !is_place(base) => {
                self.value(base)?;
                self.push(Code::Extract(*index));
            }
            _ => {
                self.address(expr, Mutability::Shared)?;
                self.push(Code::Load(ty));
            }
        }
        Ok(())
    }

    /// Evaluates an expression as far as its place, which may add variables to the current scope.
    pub(super) fn place(&mut self, expr: &Expr, mutability: Mutability) -> Result<Place> {
        if let Some(place) = self.named(expr) {
            return Ok(place);
        }
        self.address(expr, mutability)?;
        let reference = self.type_of(&expr.ty.clone().reference(mutability))?;
        Ok(Place::At(vec![Code::Get(self.declare(reference))]))
    }

    /// Stores the value on top.
    pub(super) fn write(&mut self, place: &Place, ty: Type) {
        match place {
            Place::Slot(slot) => self.push(Code::Set(*slot)),
            _ => self.code.extend(place.address().into_iter().chain([Code::Store(ty)])),
        }
    }
}
