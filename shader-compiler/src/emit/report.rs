//! Panics and prints in the twin. A check doesn't branch: it notes the first failure in private variables, after which
//! the invocation stores nothing. The note is reported when the invocation ends.

use shader_ir::{Arith, CallId, FuncId, MessageId, Op, Scalar, Type, Unwind, Value};
use shader_spirv::{Op as S, SpirVType, StorageClass};

use super::buffer::Buffer;
use super::unwind::Shared;
use super::{Emitter, Id, Origins};
use crate::Stage;
use crate::entry::interface::Builtin;
use crate::entry::twin::*;

/// The ticket of an invocation that has not been counted.
const NO_TICKET: u32 = u32::MAX;

pub(super) struct State {
    buffer: Buffer,
    pub origins: Origins,
    /// Present if the shader can panic or be stopped.
    note: Option<Note>,
    /// Private: how many invocations had failed before this one. Only the first writes its note.
    pub ticket: Id,
    /// The function that reports the note.
    flush: u32,
}

#[derive(Clone)]
pub(super) struct Note {
    pub alive: Id,
    /// The panic's number, its values, and then the latest call of each function.
    words: Vec<Id>,
    /// Present with barriers, and the same throughout the workgroup: whether no panic is known to all.
    pub goes_on: Option<Id>,
    pub shared: Option<Shared>,
    /// Present if `Unwind::IsOverdue` reads it.
    pub is_overdue: Option<Id>,
}

impl Emitter<'_> {
    fn plan(&self) -> Option<&'_ Report> {
        self.job.twin?.report.as_ref()
    }

    pub(super) fn private(&mut self, initial: Value) -> Id {
        let (ty, initial) = (self.ty(&self.job.module.type_of(initial)), self.value(initial));
        self.variable(StorageClass::Private, ty, Some(initial))
    }

    pub(super) fn set(&mut self, pointer: Id, value: Id) {
        self.with(|block, _| block.store(pointer, value));
    }

    pub(super) fn declare_report(&mut self) {
        let Some(plan) = self.job.twin.and_then(|twin| twin.report.as_ref()).filter(|_| self.job.reports) else {
            return;
        };
        let buffer = self.buffer_of_words(plan.binding, None);
        let note = plan.panics.then(|| Note {
            alive: self.private(Value::TRUE),
            words: (0..=plan.words()).map(|_| self.private(Value::u32(0))).collect(),
            goes_on: (self.job.has_barriers && plan.loops).then(|| self.private(Value::TRUE)),
            shared: (self.job.has_barriers && plan.loops && self.may_need_a_panic_to_stop())
                .then(|| self.declare_shared()),
            is_overdue: self
                .job
                .module
                .any(|inst| inst.op == Op::Unwind(Unwind::IsOverdue))
                .then(|| self.private(Value::FALSE)),
        });
        let ticket = self.private(Value::u32(NO_TICKET));
        self.state = Some(State { buffer, origins: Origins::default(), note, ticket, flush: 0 });
        let flush = self.write_function(None, |this| {
            this.flush(plan);
            let block = this.take_block();
            this.function.return_void(block);
        });
        self.state.iter_mut().for_each(|state| state.flush = flush);
    }

    pub(super) fn note(&self) -> Option<Note> {
        self.state.as_ref()?.note.clone()
    }

    pub(super) fn alive(&mut self) -> Option<Id> {
        let alive = self.state.as_ref()?.note.as_ref()?.alive;
        Some(self.load_from(alive, &Type::BOOL))
    }

    /// The condition for a write that others can see.
    pub(super) fn may_write(&mut self, guard: Value) -> Option<Id> {
        [self.guard(guard), self.alive()].into_iter().flatten().reduce(|a, b| self.logic(S::LogicalAnd, &[a, b]))
    }

    /// A word of the report buffer.
    pub(super) fn report_word(&mut self, start: Id, more: u32) -> Id {
        let Some(buffer) = self.state.as_ref().map(|state| state.buffer.clone()) else { return start };
        let indices = [self.word(0), self.word_op(Arith::Add, start, more)];
        self.chain(&buffer, &SpirVType::U32, &indices)
    }

    fn report_words(&mut self, start: Id, first: u32, words: &[Id]) {
        for (at, word) in (first..).zip(words) {
            let pointer = self.report_word(start, at);
            self.set(pointer, *word);
        }
    }

    /// A number, and then the words of the values.
    fn record(&mut self, number: u32, values: &[Value]) -> Vec<Id> {
        let mut words = vec![self.word(number)];
        for value in values {
            let id = self.value(*value);
            words.extend(self.words_of(id, self.job.module.type_of(*value).lane()));
        }
        words
    }

    pub(super) fn state(&mut self) -> &mut State {
        self.state.as_mut().expect("only a module that reports keeps its panics and prints")
    }

    /// While the invocation lives, the note is that of its latest check and calls.
    fn overwrite(&mut self, alive: Id, variable: Id, word: Id) {
        let before = self.load_from(variable, &Type::U32);
        let after = self.op(S::Select, &Type::U32, &[alive, word, before]);
        self.set(variable, after);
    }

    pub(super) fn note_call(&mut self, callee: FuncId, site: CallId) {
        let Some((note, alive)) = self.note().zip(self.alive()) else { return };
        let module = self.job.module;
        if let Some(word) = self.plan().and_then(|plan| plan.caller_word(module.function(callee).label)) {
            let number = self.state().origins.call(module, site);
            let number = self.word(number);
            self.overwrite(alive, note.words[1 + word as usize], number);
        }
    }

    pub(super) fn check(&mut self, message: MessageId, args: &[Value]) {
        let Some((note, alive)) = self.note().zip(self.alive()) else { return };
        let module = self.job.module;
        let number = self.state().origins.panic(module, module.message(message));
        for (variable, word) in note.words.iter().zip(self.record(number, &args[1..])) {
            self.overwrite(alive, *variable, word);
        }
        let (holds, is_uniform) = (self.value(args[0]), self.job.uniformity.is_uniform_check(message));
        for flag in [note.alive].into_iter().chain(note.goes_on.filter(|_| is_uniform)) {
            self.keep_if(flag, holds);
        }
    }

    /// Clears a flag unless the condition holds.
    pub(super) fn keep_if(&mut self, flag: Id, holds: Id) {
        let before = self.load_from(flag, &Type::BOOL);
        let after = self.logic(S::LogicalAnd, &[before, holds]);
        self.set(flag, after);
    }

    pub(super) fn print(&mut self, message: MessageId, values: &[Value]) {
        let Some((slot, log)) = self.plan().and_then(|plan| Some((plan.slot, plan.log?))) else { return };
        let (alive, module) = (self.alive(), self.job.module);
        let number = self.state().origins.message(module.message(message));
        self.only_if(alive, |this| {
            let (slot, log) = (this.block_word(slot), this.block_word(log));
            let words = [vec![slot], this.record(number, values)].concat();
            let [cursor, capacity, dropped] = [0, 1, 2].map(|at| this.report_word(log, at));
            let (capacity, len, used) = (
                this.load_from(capacity, &Type::U32),
                this.word(words.len() as u32),
                this.relaxed(S::AtomicLoad, cursor, &[]),
            );
            // A cursor that is past the end stays put, so that it can't wrap.
            let (has_room, zero) = (this.logic(S::ULessThanEqual, &[used, capacity]), this.word(0));
            let taken = this.op(S::Select, &Type::U32, &[has_room, len, zero]);
            let start = this.relaxed(S::AtomicIAdd, cursor, &[taken]);
            let end = this.arith(Arith::Add, &Type::U32, start, len);
            let fits = this.logic(S::ULessThanEqual, &[end, capacity]);
            this.only_if(Some(fits), |this| {
                let at = this.arith(Arith::Add, &Type::U32, log, start);
                this.report_words(at, 3, &words);
                None
            });
            let (is_cut, one) = (this.logic(S::LogicalNot, &[fits]), this.word(1));
            this.when(Some(is_cut), |this| _ = this.relaxed(S::AtomicIAdd, dropped, &[one]));
            None
        });
    }

    fn invocation(&mut self) -> Vec<Id> {
        let float = Type::Scalar(Scalar::F32);
        match self.job.options.stage {
            Stage::Compute => {
                let id = self.builtin(Builtin::GlobalInvocationId);
                (0..3).map(|axis| self.extract(&Type::U32, id, axis)).collect()
            }
            Stage::Vertex => {
                vec![self.builtin(Builtin::VertexIndex), self.builtin(Builtin::InstanceIndex), self.word(0)]
            }
            Stage::Fragment => {
                let position = self.builtin(Builtin::Position);
                let [x, y] = [0, 1].map(|axis| self.extract(&float, position, axis));
                vec![self.convert(x, &float, &Type::U32), self.convert(y, &float, &Type::U32), self.word(0)]
            }
        }
    }

    /// Whether the driver has cut a loop short. Once it has, it ends every later loop after one iteration.
    fn loops_were_cut(&mut self) -> Id {
        let ty = self.ty(&Type::BOOL);
        let detects = self.out.spec_constant(ty, DETECT_CUT_LOOPS_SPEC_ID, 0);
        let detects = self.or_nothing(detects);
        let was_cut = self.only_if(Some(detects), |this| {
            let (zero, done) = (this.block_word(this.job.twin?.zero), this.private(Value::u32(0)));
            let end = this.word_op(Arith::Add, zero, 2);
            this.count(zero, end, 1, |this, index| {
                let (before, bit) = (this.load_from(done, &Type::U32), this.word_op(Arith::Add, index, 1));
                let after = this.arith(Arith::Xor, &Type::U32, before, bit);
                this.set(done, after);
            });
            let (done, both) = (this.load_from(done, &Type::U32), this.word(3));
            Some((this.logic(S::INotEqual, &[done, both]), Type::BOOL))
        });
        was_cut.unwrap_or(detects)
    }

    /// The word that counts the dispatch's failed invocations.
    pub(super) fn failures(&mut self) -> Id {
        let slot = self.block_word(self.plan().expect("a module that can fail has a report").slot);
        self.report_word(slot, 0)
    }

    /// Counts this invocation as failed, unless it has been.
    pub(super) fn take_ticket(&mut self) {
        let ticket = self.state().ticket;
        let (before, none) = (self.load_from(ticket, &Type::U32), self.word(NO_TICKET));
        let has_none = self.logic(S::IEqual, &[before, none]);
        self.when(Some(has_none), |this| {
            let (failures, one) = (this.failures(), this.word(1));
            let number = this.relaxed(S::AtomicIAdd, failures, &[one]);
            this.set(ticket, number);
        });
    }

    fn flush(&mut self, plan: &Report) {
        let is_dead = self.alive().map(|alive| self.logic(S::LogicalNot, &[alive]));
        let was_cut = plan.loops.then(|| self.loops_were_cut());
        let Some(failed) = [is_dead, was_cut].into_iter().flatten().reduce(|a, b| self.logic(S::LogicalOr, &[a, b]))
        else {
            return;
        };
        self.only_if(Some(failed), |this| {
            this.take_ticket();
            let (slot, ticket) = (this.block_word(plan.slot), this.state().ticket);
            let (before, zero) = (this.load_from(ticket, &Type::U32), this.word(0));
            let is_first = this.logic(S::IEqual, &[before, zero]);
            this.only_if(Some(is_first), |this| {
                let variables = this.note().map_or(Vec::new(), |note| note.words);
                let mut words: Vec<_> =
                    variables.iter().map(|variable| this.load_from(*variable, &Type::U32)).collect();
                let cut = this.word(CUT_LOOP_MESSAGE);
                match (words.first_mut(), was_cut) {
                    (Some(number), Some(was_cut)) => *number = this.op(S::Select, &Type::U32, &[was_cut, cut, *number]),
                    (None, _) => words.push(cut),
                    _ => {}
                }
                if plan.panics {
                    words.splice(1..1, this.invocation());
                }
                this.report_words(slot, 1, &words);
                None
            });
            None
        });
    }

    fn call_void(&mut self, function: u32) {
        let void = self.type_id(&SpirVType::Void);
        self.with(|block, out| block.call(out, void, function, &[]));
    }

    pub(super) fn report_now(&mut self) {
        if let Some(flush) = self.state.as_ref().map(|state| state.flush) {
            self.call_void(flush);
        }
    }

    /// The entry point: the given function, and then the report.
    pub(super) fn with_report(&mut self, body: u32) -> u32 {
        if self.state.is_none() {
            return body;
        }
        self.write_function(None, |this| {
            this.call_void(body);
            this.report_now();
            if let Some(alive) = this.alive().filter(|_| this.job.options.stage == Stage::Fragment) {
                let is_dead = this.logic(S::LogicalNot, &[alive]);
                this.only_if(Some(is_dead), |this| {
                    let block = this.take_block();
                    this.function.kill(block);
                    None
                });
            }
            let block = this.take_block();
            this.function.return_void(block);
        })
    }
}
