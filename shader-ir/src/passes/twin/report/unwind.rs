//! How the twin's invocations learn of each other's panics. `passes::unwinding` says where they do.

use shader_abi::Stage;
use shader_abi::proof::Fact;
use shader_abi::report::STOP_REQUEST;

use super::{Note, Reporter, keep_if, private};
use crate::*;

/// The report is in the host's memory, which is slow to read, so a loop looks at it once in so many iterations.
const POLL_INTERVAL: u32 = 256;

/// Devices limit workgroup memory to a multiple of this.
const WORKGROUP_LIMIT_UNIT: u64 = 16 << 10;

/// How invocations tell each other of a panic at their barriers.
#[derive(Clone, Copy)]
pub(super) struct Shared {
    /// Private: counts the barriers passed, downwards.
    turn: MemoryId,
    /// In workgroup memory: the earliest turn before which some invocation had panicked.
    pub first_turn: MemoryId,
}

impl Shared {
    pub fn new(module: &mut Module) -> Self {
        let first_turn = module.add_memory(Memory::new(MemoryKind::Workgroup, Type::U32));
        Self { turn: private(module, Value::u32(u32::MAX)), first_turn }
    }
}

/// Whether a loop that the workgroup leaves together may have no other end. A counter ends it whatever a panic changes,
/// unless the user vouched for its limit.
pub(super) fn may_need_a_panic_to_stop(module: &Module) -> bool {
    let is_shared = |stmt: &Stmt| matches!(stmt, Stmt::Inst(it) if it.op == Op::Unwind(Unwind::WorkgroupGoesOn));
    let is_endless = module.entry().body.any_loop(|it| it.trips.is_none() && it.body.stmts.iter().any(is_shared));
    // One more word would keep a shader that fills the device's workgroup memory from running at all.
    let bytes = module.workgroup_bytes().next_multiple_of(4);
    let may_be_full = bytes > 0 && bytes.is_multiple_of(WORKGROUP_LIMIT_UNIT);
    is_endless && !may_be_full || module.any(|inst| inst.op == Op::AssumeUniform)
}

/// Whether a loop polls, or meets, in this iteration.
pub fn is_time(writer: &mut Writer, iteration: Value) -> Value {
    let phase = writer.arith(Arith::And, iteration, Value::u32(POLL_INTERVAL - 1));
    writer.test(Op::Equal, phase, Value::u32(0))
}

/// Likewise, unless there can be nothing to learn.
fn must_look(writer: &mut Writer, iteration: Value) -> Value {
    let is_time = is_time(writer, iteration);
    writer.unless(Fact::Quiet, is_time)
}

impl Note {
    /// Not every driver can tell that a variable which is only ever set to `true` is a constant, so the fact says so.
    pub(super) fn is_dead(&self, writer: &mut Writer) -> Value {
        let alive = writer.get(self.alive);
        let is_dead = writer.not(alive);
        writer.unless(Fact::Quiet, is_dead)
    }

    pub(super) fn is_alive(&self, writer: &mut Writer) -> Value {
        let is_dead = self.is_dead(writer);
        writer.not(is_dead)
    }

    /// Writes a barrier, at which every invocation learns whether any had panicked before it.
    pub(super) fn barrier(&self, writer: &mut Writer, barrier: Barrier) {
        let Some((shared, goes_on)) = self.shared.zip(self.goes_on) else {
            return writer.effect(Op::Barrier(barrier), &[]);
        };
        let on_first_turn = |op| Op::Atomic(op, Order::Relaxed, Access::whole(shared.first_turn));
        let turn = writer.get(shared.turn);
        let must_tell = self.is_dead(writer);
        writer.op(on_first_turn(Atomic::Max), &[must_tell, turn], Type::U32);
        writer.effect(Op::Barrier(if barrier == Barrier::Workgroup { barrier } else { Barrier::All }), &[]);
        // An invocation that is already on its way to the next barrier can only add a later turn, which is less.
        let must_ask = writer.unless(Fact::Quiet, Value::TRUE);
        let first_turn = writer.op(on_first_turn(Atomic::Load), &[must_ask], Type::U32);
        let none_died = writer.test(Op::Less, first_turn, turn);
        keep_if(writer, goes_on, none_died);
        let next = writer.arith(Arith::Sub, turn, Value::u32(1));
        writer.set(shared.turn, next);
    }
}

impl Reporter<'_> {
    pub(super) fn unwind(self, writer: &mut Writer, note: &Note, op: Unwind, inst: &Inst) {
        let mut read = |flag: Option<MemoryId>| {
            let value = writer.get(flag.expect("the note has each flag that the module reads"));
            writer.finish(inst, value);
        };
        match op {
            Unwind::IsAlive => read(Some(note.alive)),
            Unwind::WorkgroupGoesOn => read(note.goes_on),
            Unwind::IsOverdue => read(note.is_overdue),
            Unwind::Claim => {
                let is_dead = note.is_dead(writer);
                writer.when(is_dead, |writer| self.take_ticket(writer));
            }
            Unwind::Poll => {
                let must_look = must_look(writer, inst.args[0]);
                writer.when(must_look, |writer| self.poll(writer, note));
            }
            // Without the shared word, there is nothing to learn at a barrier.
            Unwind::Meet if note.shared.is_none() => {}
            Unwind::Meet => {
                let must_look = must_look(writer, inst.args[0]);
                writer.when(must_look, |writer| note.barrier(writer, Barrier::Workgroup));
            }
            Unwind::StopUnless => {
                for flag in [note.alive].into_iter().chain(note.goes_on) {
                    keep_if(writer, flag, inst.args[0]);
                }
            }
        }
    }

    fn poll(self, writer: &mut Writer, note: &Note) {
        let failures = self.load_failures(writer);
        let has_failed = writer.differs(failures, Value::u32(0));
        writer.when(has_failed, |writer| {
            let was_alive = writer.get(note.alive);
            if let Some(is_overdue) = note.is_overdue {
                let was_dead = writer.not(was_alive);
                writer.set(is_overdue, was_dead);
            }
            // It has not panicked, so it takes a ticket that is neither counted nor first. But one must be counted, or
            // the host would take the dispatch for one that ended by itself.
            let is_counted = writer.differs(failures, Value::u32(STOP_REQUEST));
            let only_follows = writer.arith(Arith::And, was_alive, is_counted);
            writer.when(only_follows, |writer| writer.set(self.ticket, failures));
            if self.stage == Stage::Fragment {
                // Its helpers wait for that.
                self.take_ticket(writer);
            }
            writer.set(note.alive, Value::FALSE);
        });
    }

    fn load_failures(self, writer: &mut Writer) -> Value {
        let slot = self.slot(writer);
        let failures = self.buffer.atomic(writer, Atomic::Load, slot, &[]);
        if self.stage != Stage::Fragment {
            return failures;
        }
        // A helper's atomics give undefined values. Its plain load races only in a draw that has failed.
        let is_helper = writer.op(Op::IsHelper, &[], Type::BOOL);
        let plain = writer.op(Op::VolatileLoad(Access::element(self.buffer.memory)), &[is_helper, slot], Type::U32);
        // A helper can't be counted, so the host's request alone must not stop it.
        let is_only_asked = writer.test(Op::Equal, plain, Value::u32(STOP_REQUEST));
        let plain = writer.select(is_only_asked, Value::u32(0), plain);
        writer.select(is_helper, plain, failures)
    }
}
