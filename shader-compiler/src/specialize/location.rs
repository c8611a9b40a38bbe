//! Places within a variable or a memory.

use shader_ir::{Access, MemoryId, Step, Type, Value};

use super::val::Pointee;

/// A field, or an element.
#[derive(Clone, Copy)]
pub(super) enum Hop {
    Field(u32),
    Index(Value),
}

/// A place in memory, as it is walked into.
#[derive(Clone)]
pub(super) struct Location {
    pub memory: MemoryId,
    pub guard: Value,
    pub hops: Vec<Hop>,
}

impl Hop {
    pub fn constant(self) -> Option<u32> {
        match self {
            Self::Field(index) => Some(index),
            Self::Index(index) => index.bits().map(|bits| bits as u32),
        }
    }
}

pub(super) fn hops(pointee: &Pointee) -> Vec<Hop> {
    let mut indices = pointee.values[1..].iter();
    let hop = |step: &Step| match step {
        Step::Field(index) => Hop::Field(*index),
        Step::Index => Hop::Index(*indices.next().expect("each step has an index")),
    };
    pointee.route.steps.iter().map(hop).collect()
}

impl Location {
    pub fn access(&self) -> (Access, Vec<Value>) {
        let steps =
            self.hops.iter().map(|hop| if let Hop::Field(index) = hop { Step::Field(*index) } else { Step::Index });
        let indices = self.hops.iter().filter_map(|hop| if let Hop::Index(index) = hop { Some(*index) } else { None });
        (Access { memory: self.memory, steps: steps.collect() }, [self.guard].into_iter().chain(indices).collect())
    }

    pub fn part(&self, ty: &Type, index: u32) -> Self {
        let hop = if matches!(ty, Type::Array(..)) { Hop::Index(Value::u32(index)) } else { Hop::Field(index) };
        Self { hops: [&self.hops[..], &[hop]].concat(), ..*self }
    }
}
