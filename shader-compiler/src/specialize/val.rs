//! What the stack holds: as much of each value's structure as is known at compile time.

use std::rc::Rc;

use shader_ir::{MemoryId, Step, Value};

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

    /// Their values, if each is a leaf. An undefined one is on a path that never runs.
    pub fn leaves(all: &[Self]) -> Option<Vec<Value>> {
        all.iter().map(|it| if let Self::Leaf(value) = it { Some(*value) } else { None }).collect()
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
