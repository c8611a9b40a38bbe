//! How the twin's invocations learn of each other's panics. `passes::unwinding` says where they do.

use shader_spirv::{Op as S, Scope, StorageClass};

use super::{Emitter, Id};
use crate::Stage;
use crate::ir::{Arith, Exit, Op, Type, Unwind, Value};

/// The report is in the host's memory, which is slow to read, so a loop looks at it once in so many iterations.
const POLL_INTERVAL: u32 = 256;

/// How invocations tell each other of a panic at their barriers.
#[derive(Clone, Copy)]
pub(super) struct Shared {
    /// Private: counts the barriers passed, downwards.
    turn: Id,
    /// In workgroup memory: the earliest turn before which some invocation had panicked.
    first_turn: Id,
}

/// Private variables for the loops that wait on other invocations.
#[derive(Clone, Copy)]
pub(super) struct Polling {
    iterations: Id,
    /// Whether a poll has found this invocation still looping after it was stopped. That takes it out of a loop which
    /// its workgroup would leave together, if only it came to a barrier.
    is_overdue: Id,
}

impl Emitter<'_> {
    pub(super) fn declare_shared(&mut self) -> Shared {
        let word = self.ty(&Type::U32);
        let first_turn = self.variable(StorageClass::Workgroup, word, None);
        Shared { turn: self.private(Value::u32(u32::MAX)), first_turn }
    }

    pub(super) fn declare_polling(&mut self) -> Polling {
        Polling { iterations: self.private(Value::u32(0)), is_overdue: self.private(Value::FALSE) }
    }

    /// A uniform loop's exits depend on nothing that one invocation's panic changes, unless the user vouched for them.
    pub(super) fn may_need_a_panic_to_stop(&self) -> bool {
        let module = self.job.module;
        let mut may = module.any(|inst| inst.op == Op::AssumeUniform);
        let entry = module.entry();
        // A loop that the source never leaves has only the way out for panics.
        entry.body.visit_blocks(&mut |block| {
            if let Exit::Loop(it) = &block.exit {
                may |= it.body.targets().iter().all(|label| [it.label, entry.label].contains(label));
            }
        });
        may
    }

    pub(super) fn unwind(&mut self, op: Unwind) -> Option<Id> {
        let note = self.note().expect("only a module that can panic unwinds");
        match op {
            Unwind::IsAlive => self.alive(),
            Unwind::WorkgroupGoesOn => {
                Some(self.load_from(note.goes_on.expect("a long loop with barriers has this flag"), &Type::BOOL))
            }
            Unwind::Claim => {
                let alive = self.load_from(note.alive, &Type::BOOL);
                let is_dead = self.logic(S::LogicalNot, &[alive]);
                self.when(Some(is_dead), Self::take_ticket);
                None
            }
            Unwind::Poll => Some(self.poll(note.alive, note.polling.expect("a module that polls has a counter"))),
        }
    }

    fn poll(&mut self, alive: Id, Polling { iterations, is_overdue }: Polling) -> Id {
        let before = self.load_from(iterations, &Type::U32);
        let after = self.word_op(Arith::Add, before, 1);
        self.set(iterations, after);
        let (phase, zero) = (self.word_op(Arith::And, after, POLL_INTERVAL - 1), self.word(0));
        let mut is_time = self.logic(S::IEqual, &[phase, zero]);
        if self.job.options.stage == Stage::Fragment {
            // A helper's atomics give undefined values.
            let is_helper = self.is_helper();
            let is_real = self.logic(S::LogicalNot, &[is_helper]);
            is_time = self.logic(S::LogicalAnd, &[is_time, is_real]);
        }
        self.when(Some(is_time), |this| {
            let failures = this.failures();
            let failures = this.relaxed(S::AtomicLoad, failures, &[]);
            let has_failed = this.logic(S::INotEqual, &[failures, zero]);
            this.when(Some(has_failed), |this| {
                let was_alive = this.load_from(alive, &Type::BOOL);
                let was_dead = this.logic(S::LogicalNot, &[was_alive]);
                this.set(is_overdue, was_dead);
                // It has not panicked, so it takes a ticket that is neither counted nor first.
                let ticket = this.state().ticket;
                this.when(Some(was_alive), |this| this.set(ticket, failures));
                let stopped = this.value(Value::FALSE);
                this.set(alive, stopped);
            });
        });
        self.load_from(is_overdue, &Type::BOOL)
    }

    /// Returns whether it wrote to workgroup memory.
    pub(super) fn reset_shared_panics(&mut self) -> bool {
        let Some(shared) = self.note().and_then(|note| note.shared) else { return false };
        let args = [shared.first_turn, self.word(Scope::Workgroup as u32), self.word(0), self.word(0)];
        self.with(|block, _| block.effect(S::AtomicStore, &args));
        true
    }

    /// Writes a barrier, at which every invocation learns whether any had panicked before it.
    pub(super) fn sharing_panics(&mut self, barrier: impl FnOnce(&mut Self, bool)) {
        let Some(((shared, goes_on), alive)) =
            self.note().and_then(|note| note.shared.zip(note.goes_on)).zip(self.alive())
        else {
            return barrier(self, false);
        };
        let (turn, is_dead) = (self.load_from(shared.turn, &Type::U32), self.logic(S::LogicalNot, &[alive]));
        self.when(Some(is_dead), |this| {
            _ = this.relaxed_in(Scope::Workgroup, S::AtomicUMax, shared.first_turn, &[turn])
        });
        barrier(self, true);
        // An invocation that is already on its way to the next barrier can only add a later turn, which is less.
        let first = self.relaxed_in(Scope::Workgroup, S::AtomicLoad, shared.first_turn, &[]);
        let (before, none_died) = (self.load_from(goes_on, &Type::BOOL), self.logic(S::ULessThan, &[first, turn]));
        let (after, next) = (self.logic(S::LogicalAnd, &[before, none_died]), self.word_op(Arith::Sub, turn, 1));
        self.set(goes_on, after);
        self.set(shared.turn, next);
    }
}
