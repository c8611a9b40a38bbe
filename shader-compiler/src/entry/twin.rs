//! Where the twin module finds everything. `shader-runtime/src/twin.rs` states the contract.

use std::rc::Rc;

use shader_ir::layout::{Field, Layout};
use shader_ir::{Block, Exit, FEW_ITERATIONS, Inst, Label, MemoryKind, Module, Op, Scalar, Stmt, Type, Unwind};

use super::interface::*;
use super::tables::{self, Table};
use crate::Stage;

pub const DETECT_CUT_LOOPS_SPEC_ID: u32 = 1000;
pub const OLD_LAVAPIPE_SPEC_ID: u32 = 1001;
pub const CUT_LOOP_MESSAGE: u32 = u32::MAX;
pub const STOP_REQUEST: u32 = 1 << 31;
pub const PANIC_HEADER_WORDS: u32 = 5;

/// The numbers in the block are indices into `fields`.
pub struct Twin {
    /// The by-value parameters, and then the runtime's words.
    pub fields: Vec<Field>,
    pub size: u32,
    /// Present if the block is a uniform buffer.
    pub block_binding: Option<u32>,
    /// For each parameter, its binding and its first field.
    pub params: Vec<(u32, u32)>,
    pub base_workgroup: Option<u32>,
    pub total_workgroups: Option<u32>,
    /// A zero that the driver can't know to be one.
    pub zero: u32,
    pub report: Option<Report>,
    pub tables: Option<Tables>,
}

pub struct Tables {
    pub binding: u32,
    pub list: Vec<Table>,
}

pub struct Report {
    pub binding: u32,
    pub slot: u32,
    pub log: Option<u32>,
    /// Whether an invocation can panic or be stopped.
    pub panics: bool,
    /// Whether its loops may run for long.
    pub loops: bool,
    /// The most words that a panic's values take.
    pub value_words: u32,
    /// The functions that can panic and were not inlined. After the values, each has a word for its latest call.
    pub callees: Vec<Label>,
}

impl Report {
    /// The words of a panic slot that follow its header.
    pub fn words(&self) -> u32 {
        self.value_words + self.callees.len() as u32
    }

    /// Which of those words says who called a function.
    pub fn caller_word(&self, function: Label) -> Option<u32> {
        self.callees.iter().position(|callee| *callee == function).map(|index| self.value_words + index as u32)
    }
}

impl Twin {
    pub fn plan(interface: &Interface, stage: Stage, module: &Module, reports: bool) -> Self {
        let (values, end) = interface.values();
        let (indices, mut fields): (Vec<_>, Vec<_>) = values.into_iter().unzip();
        let mut size = end.next_multiple_of(4);
        let mut words = |count: u32| {
            let word: Rc<Layout> = Layout::scalar(Scalar::U32);
            fields.extend((0..count).map(|index| Field { offset: size + 4 * index, layout: word.clone() }));
            size += 4 * count;
            fields.len() as u32 - count
        };
        // The two stages of a draw share one set, so they take turns.
        let mut bindings = (u32::from(stage == Stage::Fragment)..).step_by(if stage == Stage::Compute { 1 } else { 2 });
        let mut binding = || bindings.next().expect("the range has no end");
        let param = |(index, param): (usize, &Param)| match param.kind {
            ParamKind::Value => (0, indices.iter().position(|it| *it == index).expect("each value has a field") as u32),
            ParamKind::Slice { .. } | ParamKind::Vertices { .. } => (binding(), words(2)),
            ParamKind::Uniform | ParamKind::Image(_) | ParamKind::Sampler => (binding(), 0),
            _ => (0, 0),
        };
        let params = interface.params.iter().enumerate().map(param).collect();

        let (mut panics, mut prints, mut value_words) = (false, false, 0);
        module.visit(&mut |inst| match inst.op {
            Op::Check(_) => {
                let words = inst.args[1..].iter().map(|arg| module.type_of(*arg).lane().bits().div_ceil(32)).sum();
                (panics, value_words) = (true, value_words.max(words));
            }
            Op::Unwind(Unwind::Poll) => panics = true,
            Op::Print(_) => prints = true,
            _ => {}
        });
        let mut by_function = Vec::new();
        module.functions.iter().for_each(|function| by_function.push(iterations(&function.body, &by_function)));
        let loops = by_function.last().is_some_and(|all| *all > FEW_ITERATIONS);
        let report = (reports && (panics || prints || loops)).then(|| Report {
            binding: binding(),
            slot: words(1),
            log: prints.then(|| words(1)),
            panics,
            loops,
            value_words,
            callees: panicking_callees(module),
        });
        let base_workgroup = (stage == Stage::Compute).then(|| words(3));
        let total_workgroups = interface.reads(Builtin::NumWorkgroups).then(|| words(3));
        let zero = words(1);
        let list = tables::plan(module);
        let tables = (!list.is_empty()).then(|| Tables { binding: binding(), list });
        let block_binding = (size > stage.push_range().1).then(binding);
        let size = if block_binding.is_some() { size.next_multiple_of(16) } else { size };
        Self { fields, size, block_binding, params, base_workgroup, total_workgroups, zero, report, tables }
    }

    pub fn offset(&self, field: u32) -> u32 {
        self.fields[field as usize].offset
    }
}

/// The workgroup memory that a shader declares.
pub fn workgroup_bytes(module: &Module) -> u64 {
    let shared = module.memories.iter().filter(|memory| memory.kind == MemoryKind::Workgroup);
    workgroup_size(&Type::Struct(shared.map(|memory| memory.ty.clone()).collect())).0
}

/// The bytes that a type takes in workgroup memory, and its alignment there, by Vulkan's rule for its limit.
fn workgroup_size(ty: &Type) -> (u64, u64) {
    let bytes = |lane: Scalar| if lane == Scalar::Bool { 4 } else { u64::from(lane.bytes()) };
    match ty {
        Type::Vector(lane, len) => (bytes(*lane) * u64::from(*len), bytes(*lane) * u64::from(len.next_power_of_two())),
        Type::Array(element, len) => {
            let (size, align) = workgroup_size(element);
            (size.next_multiple_of(align).saturating_mul((*len).into()).min(1 << 40), align)
        }
        Type::Struct(fields) => {
            let place = |(end, most): (u64, u64), (size, align): (u64, u64)| {
                (end.next_multiple_of(align) + size, most.max(align))
            };
            let (end, align) = fields.iter().map(workgroup_size).fold((0, 1), place);
            (end.next_multiple_of(align), align)
        }
        other => (bytes(other.lane()), bytes(other.lane())),
    }
}

fn panicking_callees(module: &Module) -> Vec<Label> {
    let mut panics = Vec::new();
    for function in &module.functions {
        panics.push(function.body.any(|inst| match inst.op {
            Op::Call(callee, _) => panics[callee.index()],
            _ => matches!(inst.op, Op::Check(_)),
        }));
    }
    // The last is the entry point.
    panics.pop();
    module.functions.iter().zip(panics).filter(|(_, panics)| *panics).map(|(function, _)| function.label).collect()
}

/// The most iterations of all the loops in a block, given those of the functions that it calls.
fn iterations(block: &Block, by_function: &[u32]) -> u32 {
    let of_stmt = |stmt: &Stmt| match stmt {
        Stmt::Inst(Inst { op: Op::Call(callee, _), .. }) => by_function[callee.index()],
        Stmt::Inst(_) => 0,
        Stmt::If { body, .. } | Stmt::Scope { body, .. } => iterations(body, by_function),
    };
    let own = match &block.exit {
        Exit::Loop(it) => {
            let passes = it.trips.unwrap_or(u32::MAX).saturating_add(1);
            passes.saturating_mul(iterations(&it.body, by_function).saturating_add(1))
        }
        _ => 0,
    };
    block.stmts.iter().map(of_stmt).fold(own, u32::saturating_add)
}
