//! Makes the twin, which is the module that `dispatch` and `draw` run. `shader-abi` states its contract.
//!
//! A [`Plan`] first says where everything goes. [`bind`] applies it, and the other passes then read the runtime's words
//! through the [`Twin`] that it returns.

pub mod grid;
mod plan;
pub mod proof;
pub mod report;
pub mod slices;
pub mod tables;
pub mod vertices;

pub use self::plan::{Place, Plan, ReportPlan};
use super::parameters;
use crate::layout::Layout;
use crate::*;

/// Whether a module keeps its panics and prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reporting {
    Silent,
    Reports,
}

/// A module's means to reach the runtime.
#[derive(Clone, Copy)]
pub struct Twin<'p> {
    pub plan: &'p Plan,
    block: MemoryId,
    /// Present if this module reports.
    pub report: Option<ReportBuffer<'p>>,
}

#[derive(Clone, Copy)]
pub struct ReportBuffer<'p> {
    pub plan: &'p ReportPlan,
    /// A slice of `u32`s.
    pub memory: MemoryId,
}

/// Gives the parameters the twin's bindings, and adds its block and its own buffers.
pub fn bind<'p>(module: &mut Module, plan: &'p Plan, reporting: Reporting) -> Twin<'p> {
    for (param, place) in module.interface.params.iter().zip(&plan.params) {
        if let Some(binding) = place.binding {
            module.memories[param.memory().0 as usize].binding = Some(in_set_0(binding));
        }
    }
    let block = parameters::gather(module, &plan.fields, plan.block_binding.map(in_set_0));
    if let Some(tables) = &plan.tables {
        tables.move_to_buffer(module);
    }
    let report = plan.report.as_ref().filter(|_| reporting == Reporting::Reports).map(|plan| {
        let memory = module.add_memory(Memory {
            kind: MemoryKind::Slice { writable: true },
            ty: Type::U32,
            layout: Some(Layout::scalar(Scalar::U32)),
            binding: Some(in_set_0(plan.binding)),
        });
        ReportBuffer { plan, memory }
    });
    Twin { plan, block, report }
}

fn in_set_0(binding: u32) -> Binding {
    Binding { set: 0, binding }
}

impl Twin<'_> {
    /// One of the runtime's words in the block.
    pub fn word(self, writer: &mut Writer, field: u32) -> Value {
        let access = Access { memory: self.block, steps: [Step::Field(field)].into() };
        writer.op(Op::Load(access), &[Value::TRUE], Type::U32)
    }

    /// A zero that the driver can't know to be one.
    pub fn hidden_zero(self, writer: &mut Writer) -> Value {
        self.word(writer, self.plan.zero)
    }
}

impl ReportBuffer<'_> {
    pub fn load(self, writer: &mut Writer, index: Value) -> Value {
        writer.op(Op::Load(Access::element(self.memory)), &[Value::TRUE, index], Type::U32)
    }

    /// Stores words one after another, from the index `start + first` on.
    fn store(self, writer: &mut Writer, start: Value, first: u32, words: &[Value]) {
        for (more, word) in (first..).zip(words) {
            let index = writer.offset(start, more);
            writer.effect(Op::Store(Access::element(self.memory)), &[Value::TRUE, index, *word]);
        }
    }

    fn atomic(self, writer: &mut Writer, op: Atomic, index: Value, operands: &[Value]) -> Value {
        let op = Op::Atomic(op, Order::Relaxed, Access::element(self.memory));
        writer.op(op, &[&[Value::TRUE, index], operands].concat(), Type::U32)
    }
}
