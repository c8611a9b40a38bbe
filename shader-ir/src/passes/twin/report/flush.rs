//! Writes an invocation's note to the panic slot when it ends.

use shader_abi::report::CUT_LOOP_MESSAGE;
use shader_abi::{ByStage, Stage};

use super::Reporter;
use crate::interface::Builtin;
use crate::passes::quirks::lavapipe;
use crate::*;

impl Reporter<'_> {
    /// Adds a function that reports, and calls it before each `discard` and after the old entry point.
    pub(super) fn report_at_the_end(self, module: &mut Module) {
        let report = module.write_function("report", |writer| self.flush(writer));
        let site = module.add_call(Call { callee: report.name.clone(), span: Span::LIBRARY, caller: Caller::Host });
        let call = |writer: &mut Writer, function| _ = writer.op(Op::Call(FuncId(function), site), &[], Type::unit());

        // Only the entry point discards, so the new function can go just before it.
        let report_index = module.functions.len() as u32 - 1;
        module.rewrite_exits(|writer, exit| {
            if matches!(exit, Exit::Discard) {
                call(writer, report_index);
            }
        });
        module.functions.insert(report_index as usize, report);

        let entry = module.write_function(&module.entry().name.clone(), |writer| {
            call(writer, report_index + 1);
            call(writer, report_index);
            if let Some(note) = self.note.filter(|_| self.stage == Stage::Fragment) {
                let is_dead = note.is_dead(writer);
                writer.leave_if(is_dead, |_| Exit::Discard);
            }
        });
        module.functions.push(entry);
    }

    fn flush(self, writer: &mut Writer) {
        let is_dead = self.note.map(|note| note.is_dead(writer));
        let was_cut = self.buffer.plan.loops.then(|| lavapipe::loops_were_cut(writer, self.twin));
        let failures = [is_dead, was_cut].into_iter().flatten();
        let Some(has_failed) = failures.reduce(|a, b| writer.arith(Arith::Or, a, b)) else { return };
        writer.when(has_failed, |writer| {
            self.take_ticket(writer);
            let ticket = writer.get(self.ticket);
            let is_first = writer.test(Op::Equal, ticket, Value::u32(0));
            writer.when(is_first, |writer| {
                let words = self.note_words(writer, was_cut);
                let slot = self.slot(writer);
                self.buffer.store(writer, slot, 1, &words);
            });
        });
    }

    /// What follows the count in the panic slot.
    fn note_words(self, writer: &mut Writer, was_cut: Option<Value>) -> Vec<Value> {
        let cut = Value::u32(CUT_LOOP_MESSAGE);
        let Some(note) = self.note else { return vec![cut] };
        let mut words: Vec<_> = note.words.iter().map(|variable| writer.get(*variable)).collect();
        if let Some(was_cut) = was_cut {
            words[0] = writer.select(was_cut, cut, words[0]);
        }
        let name = ByStage::<fn(&mut Writer) -> _> {
            compute: invocation,
            vertex,
            fragment: pixel,
            task: invocation,
            mesh: invocation,
        };
        words.splice(1..1, name.of(self.stage)(writer));
        words
    }
}

fn invocation(writer: &mut Writer) -> [Value; 3] {
    let id = writer.builtin(Builtin::GlobalInvocationId);
    [0, 1, 2].map(|axis| writer.extract(id, axis))
}

fn vertex(writer: &mut Writer) -> [Value; 3] {
    [writer.builtin(Builtin::VertexIndex), writer.builtin(Builtin::InstanceIndex), Value::u32(0)]
}

fn pixel(writer: &mut Writer) -> [Value; 3] {
    let position = writer.builtin(Builtin::Position);
    let [x, y] = [0, 1].map(|axis| writer.extract(position, axis));
    [writer.convert(x, Scalar::U32), writer.convert(y, Scalar::U32), Value::u32(0)]
}
