//! What the stack holds: as much of each value's structure as is known at compile time.

use std::rc::Rc;

use shader_ir::{Arith, MemoryId, Op, Step, Type, Value};

use super::Specializer;
use super::view::View;
use crate::lower::code::FunctionId;
use crate::lower::erased::ErasedId;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Val {
    /// Never read, such as the fields of the variants that an enum is not.
    Undefined,
    /// A scalar, a vector, or an aggregate in one piece.
    Leaf(Value),
    Parts(Rc<Vec<Val>>),
    /// An array that is indexed at run time. Only a variable holds one.
    Spilled(MemoryId),
    /// The places that it may refer to. At most one's guard holds; if none does, reads give zero and writes vanish.
    Pointer(Rc<Vec<Pointee>>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pointee {
    pub route: Route,
    /// The guard, one for each `Step::Index`, and one for each of a view's strides.
    pub values: Vec<Value>,
}

/// What is known of a place at compile time.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Route {
    pub root: Root,
    pub steps: Vec<Step>,
    /// How the place is seen as another type.
    pub view: Option<View>,
    /// Its type, if the pointer hides that.
    pub erased: Option<ErasedId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Root {
    /// A height of the stack, and the key of the variable that must be there.
    Variable(u32, (FunctionId, u32)),
    Held(u32),
    Memory(MemoryId),
}

impl Val {
    pub fn parts(parts: Vec<Self>) -> Self {
        Self::Parts(Rc::new(parts))
    }

    pub fn pointer(root: Root) -> Self {
        Self::Pointer(Rc::new(vec![Pointee {
            route: Route { root, steps: Vec::new(), view: None, erased: None },
            values: vec![Value::TRUE],
        }]))
    }

    pub fn pointees(&self) -> &[Pointee] {
        if let Self::Pointer(pointees) = self { pointees } else { &[] }
    }

    pub fn has_view(&self) -> bool {
        self.pointees().iter().any(|pointee| pointee.route.view.is_some())
    }

    pub fn retain(&mut self, keep: impl Fn(&Pointee) -> bool) {
        if let Self::Pointer(pointees) = self {
            Rc::make_mut(pointees).retain(keep);
        }
    }

    /// A quick test that implies equality.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Parts(a), Self::Parts(b)) => Rc::ptr_eq(a, b),
            (Self::Pointer(a), Self::Pointer(b)) => Rc::ptr_eq(a, b),
            (Self::Leaf(a), Self::Leaf(b)) => a == b,
            (Self::Spilled(a), Self::Spilled(b)) => a == b,
            (Self::Undefined, Self::Undefined) => true,
            _ => false,
        }
    }

    /// The pointer whose pointees `change` has changed.
    pub fn moved(self, mut change: impl FnMut(&mut Pointee)) -> Self {
        let Self::Pointer(mut pointees) = self else { return self };
        Rc::make_mut(&mut pointees).retain_mut(|pointee| {
            change(pointee);
            pointee.values[0] != Value::FALSE
        });
        Self::Pointer(pointees)
    }
}

impl Pointee {
    /// Goes to a field, or to the first element, of a place that is no view.
    pub fn step(&mut self, step: Step) {
        self.route.steps.push(step);
        self.values.extend((step == Step::Index).then_some(Value::u32(0)));
    }
}

impl Route {
    /// The number of values that a pointee has after its guard.
    pub fn index_count(&self) -> usize {
        let indices = self.steps.iter().filter(|step| **step == Step::Index).count();
        indices + self.view.as_ref().map_or(0, |view| view.strides.len())
    }
}

impl Specializer<'_, '_> {
    pub(super) fn zero(&mut self, ty: &Type) -> Val {
        match ty {
            Type::Array(element, len) => Val::parts(vec![self.zero(element); *len as usize]),
            Type::Struct(fields) => Val::parts(fields.iter().map(|field| self.zero(field)).collect()),
            Type::Pointer => Val::Pointer(Rc::default()),
            _ => Val::Leaf(self.ir.uniform(ty, 0)),
        }
    }

    /// A value in one piece. Its type has no pointer.
    pub(super) fn leaf(&mut self, val: &Val, ty: &Type) -> Value {
        match val {
            Val::Leaf(value) => *value,
            Val::Parts(parts) => {
                let parts: Vec<_> =
                    (0..).zip(parts.iter()).map(|(index, part)| self.leaf(part, &ty.part(index))).collect();
                self.ir.op(Op::Construct, &parts, ty)
            }
            Val::Spilled(memory) => self.load_whole(*memory),
            Val::Undefined | Val::Pointer(_) => self.ir.zero_value(ty),
        }
    }

    pub(super) fn part(&mut self, val: &Val, index: u32) -> Val {
        match val {
            Val::Parts(parts) => parts.get(index as usize).cloned().unwrap_or(Val::Undefined),
            Val::Leaf(value) if index < self.ir.module.type_of(*value).parts() => {
                Val::Leaf(self.ir.extract(*value, index))
            }
            Val::Spilled(memory) => {
                let whole = Val::Leaf(self.load_whole(*memory));
                self.part(&whole, index)
            }
            _ => Val::Undefined,
        }
    }

    /// A copy of a variable's value, which later writes to it don't change.
    pub(super) fn copied(&mut self, val: &Val) -> Val {
        fn is_spilled(val: &Val) -> bool {
            matches!(val, Val::Spilled(_)) || matches!(val, Val::Parts(parts) if parts.iter().any(is_spilled))
        }
        match val {
            Val::Spilled(memory) => Val::Leaf(self.load_whole(*memory)),
            Val::Parts(parts) if is_spilled(val) => Val::parts(parts.iter().map(|part| self.copied(part)).collect()),
            _ => val.clone(),
        }
    }

    /// `yes` or `no`, without a branch.
    pub(super) fn choose(&mut self, condition: Value, yes: &Val, no: &Val, ty: &Type) -> Val {
        if let Some(holds) =
            (self.ir.module.type_of(condition) == Type::BOOL).then(|| self.ir.truth(condition)).flatten()
        {
            return if holds { yes.clone() } else { no.clone() };
        }
        match (yes, no, ty) {
            (Val::Undefined, either, _) | (either, Val::Undefined, _) => either.clone(),
            _ if yes.is_same(no) => yes.clone(),
            (_, _, Type::Scalar(_) | Type::Vector(..)) => {
                let (yes, no) = (self.leaf(yes, ty), self.leaf(no, ty));
                Val::Leaf(self.ir.select(condition, yes, no))
            }
            (_, _, Type::Pointer) => {
                let routes = routes([yes, no]);
                let pointee = |route: Route| {
                    let [yes, no] = [yes, no].map(|side| side.pointees().iter().find(|it| it.route == route));
                    let values = match (yes, no) {
                        (Some(yes), Some(no)) => {
                            yes.values.iter().zip(&no.values).map(|(a, b)| self.ir.select(condition, *a, *b)).collect()
                        }
                        _ => {
                            let mut values = yes.or(no).map_or(Vec::new(), |only| only.values.clone());
                            let chosen = if yes.is_some() { condition } else { self.ir.not(condition) };
                            values[0] = self.ir.arith(Arith::And, values[0], chosen);
                            values
                        }
                    };
                    Pointee { route, values }
                };
                Val::Pointer(Rc::new(routes.into_iter().map(pointee).collect()))
            }
            _ => {
                let (yes, no) = (self.copied(yes), self.copied(no));
                let part = |index| {
                    let (yes, no) = (self.part(&yes, index), self.part(&no, index));
                    self.choose(condition, &yes, &no, &ty.part(index))
                };
                Val::parts((0..ty.parts()).map(part).collect())
            }
        }
    }

    /// Appends the scalars and the vectors of a value.
    pub(super) fn flatten(&mut self, val: &Val, ty: &Type, leaves: &mut Vec<Value>) {
        if ty.is_leaf() {
            return leaves.push(self.leaf(val, ty));
        }
        for index in 0..ty.parts() {
            let part = self.part(val, index);
            self.flatten(&part, &ty.part(index), leaves);
        }
    }

    /// The reverse of `flatten`.
    pub(super) fn assemble(&mut self, ty: &Type, leaf: &mut impl FnMut(&mut Self, &Type) -> Value) -> Val {
        if ty.is_leaf() {
            return Val::Leaf(leaf(self, ty));
        }
        Val::parts((0..ty.parts()).map(|index| self.assemble(&ty.part(index), leaf)).collect())
    }
}

/// Every route that one of the pointers has.
pub(super) fn routes<'v>(pointers: impl IntoIterator<Item = &'v Val>) -> Vec<Route> {
    let mut routes = Vec::new();
    for pointee in pointers.into_iter().flat_map(Val::pointees) {
        if !routes.contains(&pointee.route) {
            routes.push(pointee.route.clone());
        }
    }
    routes
}
