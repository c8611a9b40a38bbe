//! Spells out panics and prints, by the protocol of `shader_abi::report`.
//!
//! A check doesn't branch, which keeps every invocation on its way to the same barriers. It notes the first failure in
//! private variables, after which the invocation stores nothing. The note is reported when the invocation ends:
//!
//! ```text
//! check.7(holds, len)      note[0] = select(alive & !holds, 7, note[0])
//!                          note[1] = select(alive & !holds, len, note[1])
//!                          alive = alive & holds
//! store(guard, …)          store(guard & alive, …)
//! the end, or discard      report()
//! ```

mod flush;
mod origins;
mod print;
mod unwind;

use shader_abi::Stage;

pub use self::origins::{Origin, Origins};
use self::unwind::Shared;
pub use self::unwind::is_time;
use super::{ReportBuffer, Twin};
use crate::passes::uniformity::Uniformity;
use crate::*;

/// The ticket of an invocation that has not been counted.
const NO_TICKET: Value = Value::Const(Scalar::U32, u32::MAX as u64);

/// What the pass leaves for others.
#[derive(Default)]
pub struct Reported {
    pub origins: Origins,
    /// Workgroup memory that it has added, which must start as zero.
    pub shared: Option<MemoryId>,
}

#[derive(Clone, Copy)]
struct Reporter<'r> {
    twin: Twin<'r>,
    buffer: ReportBuffer<'r>,
    stage: Stage,
    /// Present if the shader can panic or be stopped.
    note: Option<&'r Note>,
    /// How many invocations had failed before this one. Only the first writes its note.
    ticket: MemoryId,
}

/// Private variables.
struct Note {
    alive: MemoryId,
    /// The panic's number, its values, and then the latest call of each function.
    words: Vec<MemoryId>,
    /// Present with barriers, and the same throughout the workgroup: whether no panic is known to all.
    goes_on: Option<MemoryId>,
    shared: Option<Shared>,
    /// Present if `Unwind::IsOverdue` reads it.
    is_overdue: Option<MemoryId>,
}

/// `workgroup` says which checks a workgroup fails together.
pub fn instrument(module: &mut Module, twin: Twin, workgroup: &Uniformity) -> Reported {
    let Some(buffer) = twin.report else { return Reported::default() };
    let note = buffer.plan.panics.then(|| Note::new(module, buffer));
    let ticket = private(module, NO_TICKET);
    let reporter = Reporter { twin, buffer, stage: module.interface.stage, note: note.as_ref(), ticket };
    let mut origins = Origins::default();
    module.rewrite(|writer, inst| reporter.inst(writer, inst, &mut origins, workgroup));
    reporter.report_at_the_end(module);
    Reported { origins, shared: note.and_then(|note| note.shared).map(|shared| shared.first_turn) }
}

fn private(module: &mut Module, initial: Value) -> MemoryId {
    module.add_memory(Memory::new(MemoryKind::Private(initial), module.type_of(initial)))
}

/// Clears a flag unless the condition holds.
fn keep_if(writer: &mut Writer, flag: MemoryId, holds: Value) {
    let before = writer.get(flag);
    let after = writer.arith(Arith::And, before, holds);
    writer.set(flag, after);
}

/// A number, and then the bits of each value in one word or two, the low one first.
fn record(writer: &mut Writer, number: u32, values: &[Value]) -> Vec<Value> {
    let mut words = vec![Value::u32(number)];
    for &value in values {
        match writer.module.type_of(value).lane() {
            Scalar::U32 => words.push(value),
            Scalar::F32 => words.push(writer.op(Op::Bitcast, &[value], Type::U32)),
            Scalar::F16 => {
                let pair =
                    writer.op(Op::Construct, &[value, Value::Const(Scalar::F16, 0)], Type::Vector(Scalar::F16, 2));
                words.push(writer.op(Op::Bitcast, &[pair], Type::U32));
            }
            scalar if scalar.bits() == 64 => {
                let pair = writer.op(Op::Bitcast, &[value], Type::Vector(Scalar::U32, 2));
                words.extend([0, 1].map(|half| writer.extract(pair, half)));
            }
            _ => words.push(writer.convert(value, Scalar::U32)),
        }
    }
    words
}

impl Note {
    fn new(module: &mut Module, buffer: ReportBuffer) -> Self {
        let leaves_together = module.has_barriers() && buffer.plan.loops;
        let reads_overdue = module.any(|inst| inst.op == Op::Unwind(Unwind::IsOverdue));
        Self {
            alive: private(module, Value::TRUE),
            words: (0..=buffer.plan.words()).map(|_| private(module, Value::u32(0))).collect(),
            goes_on: leaves_together.then(|| private(module, Value::TRUE)),
            shared: (leaves_together && unwind::may_need_a_panic_to_stop(module)).then(|| Shared::new(module)),
            is_overdue: reads_overdue.then(|| private(module, Value::FALSE)),
        }
    }

    /// Writes words of the note if the invocation lives, and `applies` holds.
    fn overwrite(&self, writer: &mut Writer, applies: Value, first: usize, words: &[Value]) {
        let alive = writer.get(self.alive);
        let applies = writer.arith(Arith::And, alive, applies);
        for (variable, word) in self.words[first..].iter().zip(words) {
            let before = writer.get(*variable);
            let after = writer.select(applies, *word, before);
            writer.set(*variable, after);
        }
    }
}

impl Reporter<'_> {
    fn inst(self, writer: &mut Writer, mut inst: Inst, origins: &mut Origins, workgroup: &Uniformity) {
        if let Op::Print(message) = inst.op {
            let number = origins.message(writer.module.message(message));
            return self.print(writer, number, &inst.args);
        }
        let Some(note) = self.note else { return writer.keep(inst) };
        match &inst.op {
            Op::Check(message) => {
                let number = origins.panic(writer.module, writer.module.message(*message));
                let words = record(writer, number, &inst.args[1..]);
                let fails = writer.not(inst.args[0]);
                note.overwrite(writer, fails, 0, &words);
                keep_if(writer, note.alive, inst.args[0]);
                if let Some(goes_on) = note.goes_on.filter(|_| workgroup.is_uniform_check(*message)) {
                    keep_if(writer, goes_on, inst.args[0]);
                }
            }
            Op::Call(callee, site) if let Some(word) = self.buffer.plan.caller_word(*callee) => {
                let number = origins.call(writer.module, *site);
                note.overwrite(writer, Value::TRUE, 1 + word as usize, &[Value::u32(number)]);
                writer.keep(inst);
            }
            // An invocation that has panicked still sees what the others see, so that it takes the same branches.
            Op::Atomic(Atomic::Load, ..) => writer.keep(inst),
            Op::Store(access) | Op::Atomic(.., access)
                if writer.module.memory(access.memory).is_written_by_others() =>
            {
                let alive = note.is_alive(writer);
                inst.args[0] = writer.arith(Arith::And, inst.args[0], alive);
                writer.keep(inst);
            }
            Op::Image(Image::Store, ..) => {
                let alive = note.is_alive(writer);
                writer.when(alive, |writer| writer.keep(inst));
            }
            Op::Image(op, ..) if op.atomic().is_some() => {
                let (alive, zero) = (note.is_alive(writer), writer.splat(&writer.module.result_type(&inst), 0));
                let before = writer.value_if(alive, zero, |writer| writer.copy(&inst));
                writer.finish(&inst, before);
            }
            Op::Barrier(barrier) if inst.op.is_barrier() => note.barrier(writer, *barrier),
            Op::Unwind(op) => self.unwind(writer, note, *op, &inst),
            _ => writer.keep(inst),
        }
    }

    /// The index of the dispatch's panic slot, whose first word counts its failed invocations.
    fn slot(self, writer: &mut Writer) -> Value {
        self.twin.word(writer, self.buffer.plan.slot)
    }

    /// Counts this invocation as failed, unless it has been.
    fn take_ticket(self, writer: &mut Writer) {
        let before = writer.get(self.ticket);
        let has_none = writer.test(Op::Equal, before, NO_TICKET);
        writer.when(has_none, |writer| {
            let slot = self.slot(writer);
            let number = self.buffer.atomic(writer, Atomic::Add, slot, &[Value::u32(1)]);
            writer.set(self.ticket, number);
        });
    }
}
