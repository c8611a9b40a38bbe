//! Where the twin finds everything.

use shader_abi::{ParamKind, Stage, stage};

use super::Reporting;
use super::tables::Tables;
use crate::interface::Builtin;
use crate::layout::{Field, Layout};
use crate::*;

/// Places in the block are indices into `fields`.
pub struct Plan {
    /// The by-value parameters, and then the runtime's words.
    pub fields: Vec<Field>,
    pub size: u32,
    /// Present if the block is a uniform buffer.
    pub block_binding: Option<u32>,
    /// One for each parameter.
    pub params: Vec<Place>,
    pub base_workgroup: Option<u32>,
    pub total_workgroups: Option<u32>,
    /// A zero that the driver can't know to be one.
    pub zero: u32,
    pub report: Option<ReportPlan>,
    pub tables: Option<Tables>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub binding: Option<u32>,
    /// A value's field. A slice has this one for the index of its first element, and the next for its length.
    pub field: Option<u32>,
}

pub struct ReportPlan {
    pub binding: u32,
    pub slot: u32,
    pub log: Option<u32>,
    /// Whether an invocation can panic or be stopped.
    pub panics: bool,
    /// Whether its loops may run for long.
    pub loops: bool,
    /// The most words that a panic's values take.
    value_words: u32,
    /// The functions that can panic and were not inlined. After the values, each has a word for its latest call.
    callees: Vec<FuncId>,
}

impl ReportPlan {
    /// The words of a panic slot that follow its header.
    pub fn words(&self) -> u32 {
        self.value_words + self.callees.len() as u32
    }

    /// Which of those words says who called a function.
    pub fn caller_word(&self, function: FuncId) -> Option<u32> {
        self.callees.iter().position(|callee| *callee == function).map(|index| self.value_words + index as u32)
    }
}

/// Hands out bindings, and words at the end of the block.
struct Allocator<B> {
    fields: Vec<Field>,
    size: u32,
    bindings: B,
}

impl<B: Iterator<Item = u32>> Allocator<B> {
    fn binding(&mut self) -> u32 {
        self.bindings.next().expect("the bindings have no end")
    }

    /// Returns the field of the first.
    fn words(&mut self, count: u32) -> u32 {
        for _ in 0..count {
            self.fields.push(Field { offset: self.size, layout: Layout::scalar(Scalar::U32) });
            self.size += 4;
        }
        self.fields.len() as u32 - count
    }

    /// `None` if the module has nothing to report.
    fn report(&mut self, module: &Module) -> Option<ReportPlan> {
        let mut panics = false;
        let mut prints = false;
        let mut value_words = 0;
        module.visit(&mut |inst| match inst.op {
            Op::Check(_) => {
                let words = inst.args[1..].iter().map(|arg| module.type_of(*arg).lane().bits().div_ceil(32)).sum();
                value_words = value_words.max(words);
                panics = true;
            }
            Op::Unwind(Unwind::Poll) => panics = true,
            Op::Print(_) => prints = true,
            _ => {}
        });
        let mut by_function = Vec::new();
        module.functions.iter().for_each(|function| by_function.push(iterations(&function.body, &by_function)));
        let loops = by_function.last().is_some_and(|all| *all > FEW_ITERATIONS);
        (panics || prints || loops).then(|| ReportPlan {
            binding: self.binding(),
            slot: self.words(1),
            log: prints.then(|| self.words(1)),
            panics,
            loops,
            value_words,
            callees: panicking_callees(module),
        })
    }
}

impl Plan {
    pub fn new(module: &Module, reporting: Reporting) -> Self {
        let interface = &module.interface;
        let (fields, end) = interface.value_fields();
        let mut next =
            Allocator { fields, size: end.next_multiple_of(4), bindings: stage::twin_bindings(interface.stage) };
        let mut value_fields = 0..;
        let place = |param: &interface::Param| Place {
            binding: param.kind.is_descriptor().then(|| next.binding()),
            field: match param.kind {
                ParamKind::Value => value_fields.next(),
                ParamKind::Slice(_) => Some(next.words(2)),
                _ => None,
            },
        };
        let params = interface.params.iter().map(place).collect();
        let report = if reporting == Reporting::Reports { next.report(module) } else { None };
        let may_be_split = interface.stage == Stage::Compute;
        let base_workgroup = may_be_split.then(|| next.words(3));
        let total_workgroups = (may_be_split && interface.reads(Builtin::NumWorkgroups)).then(|| next.words(3));
        let zero = next.words(1);
        let tables = Tables::new(module, || next.binding());
        let block_binding =
            (next.size as usize > stage::twin_push_constants(interface.stage).len()).then(|| next.binding());
        let size = if block_binding.is_some() { next.size.next_multiple_of(16) } else { next.size };
        Self {
            fields: next.fields,
            size,
            block_binding,
            params,
            base_workgroup,
            total_workgroups,
            zero,
            report,
            tables,
        }
    }

    /// A field's first byte.
    pub fn offset(&self, field: u32) -> u32 {
        self.fields[field as usize].offset
    }
}

fn panicking_callees(module: &Module) -> Vec<FuncId> {
    let mut panics = Vec::new();
    for function in &module.functions {
        panics.push(function.body.any(|inst| match inst.op {
            Op::Call(callee, _) => panics[callee.index()],
            _ => matches!(inst.op, Op::Check(_)),
        }));
    }
    // The last is the entry point.
    panics.pop();
    (0..).map(FuncId).zip(panics).filter(|(_, panics)| *panics).map(|(function, _)| function).collect()
}

/// The most iterations of all the loops in a block, given those of the functions that it calls.
fn iterations(block: &Block, by_function: &[u32]) -> u32 {
    let of_stmt = |stmt: &Stmt| match stmt {
        Stmt::Inst(Inst { op: Op::Call(callee, _), .. }) => by_function[callee.index()],
        // On some devices it becomes a loop.
        Stmt::Inst(Inst { op: Op::Atomic(Atomic::FloatAdd, ..), .. }) => u32::MAX,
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
