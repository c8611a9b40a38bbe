//! The faults of lavapipe 22, apart from those in folding [floats](super::floats).

use shader_abi::Quirk;

use super::Drivers;
use crate::passes::twin::{Twin, report};
use crate::passes::uniformity::Uniformity;
use crate::*;

/// The most invocations that lavapipe runs in one vector.
const MAX_LANES: u32 = 16;

/// It gets `trunc` and `round_ties_even` of an `f64` wrong, for ties, for large numbers and for the sign of a zero.
pub fn round_doubles(module: &mut Module, drivers: Drivers) {
    let rounds = |inst: &Inst| matches!(inst.op, Op::Math(Math::Trunc | Math::RoundEven));
    if !module.any(rounds) {
        return;
    }
    module.rewrite(|writer, inst| {
        if !rounds(&inst) || writer.module.result_type(&inst).lane() != Scalar::F64 {
            return writer.keep(inst);
        }
        let value = inst.args[0];
        let ty = writer.module.result_type(&inst);
        let [down, up] = [Math::Floor, Math::Ceil].map(|op| writer.math(op, &[value]));
        let goes_up = if inst.op == Op::Math(Math::Trunc) {
            let zero = writer.splat(&ty, 0);
            writer.test(Op::Less, value, zero)
        } else {
            let half = writer.splat(&ty, 0.5f64.to_bits());
            let halved = writer.arith(Arith::Mul, down, half);
            let whole_half = writer.math(Math::Floor, &[halved]);
            let is_odd = writer.test(Op::Less, whole_half, halved);
            let fraction = writer.arith(Arith::Sub, value, down);
            let [passes, reaches] = [Op::Less, Op::LessEqual].map(|op| writer.test(op, half, fraction));
            writer.select(is_odd, reaches, passes)
        };
        let rounded = writer.select(goes_up, up, down);
        drivers.replace(writer, &inst, Quirk::RoundsDoubles, rounded);
    });
}

/// It takes any fence for a workgroup barrier, and drops the invocations that are waiting at one when others finish.
/// Its memory is coherent anyway.
pub fn drop_fences(module: &mut Module) {
    let is_fence = |inst: &Inst| {
        matches!(inst.op, Op::Barrier(Barrier::Subgroup | Barrier::Fence) | Op::Atomic(_, Order::AcquireRelease, _))
    };
    if !module.any(is_fence) {
        return;
    }
    module.rewrite(|writer, inst| {
        if !is_fence(&inst) {
            return writer.keep(inst);
        }
        let is_old = writer.has(Quirk::OldLavapipe);
        let is_other = writer.not(is_old);
        let Op::Atomic(op, _, access) = &inst.op else { return writer.when(is_other, |writer| writer.keep(inst)) };
        let [relaxed, fenced] =
            [(is_old, Order::Relaxed), (is_other, Order::AcquireRelease)].map(|(applies, order)| {
                let mut variant = Inst { op: Op::Atomic(*op, order, access.clone()), ..inst.clone() };
                variant.args[0] = writer.arith(Arith::And, inst.args[0], applies);
                variant
            });
        if inst.result.is_none() {
            writer.keep(relaxed);
            return writer.keep(fenced);
        }
        let [relaxed, fenced] = [relaxed, fenced].map(|variant| writer.copy(&variant));
        let before = writer.select(is_old, relaxed, fenced);
        writer.finish(&inst, before);
    });
}

/// It fills its vectors with lanes that lie past the workgroup's width. They read zeros from every buffer, and a loop
/// goes on until they have left it too. So a lane stops when it finds a zero in the report's word 0, which is 1.
pub fn stop_padding(module: &mut Module, twin: Twin) {
    let may_pad = module.interface.workgroup().is_some_and(|[width, ..]| !width.is_multiple_of(MAX_LANES));
    let Some(buffer) = twin.report.filter(|_| may_pad) else { return };
    module.rewrite(|writer, inst| {
        if inst.op == Op::Unwind(Unwind::Poll) {
            let is_old = writer.has(Quirk::OldLavapipe);
            let is_time = report::is_time(writer, inst.args[0]);
            let must_look = writer.arith(Arith::And, is_old, is_time);
            writer.when(must_look, |writer| {
                let one_if_real = buffer.load(writer, Value::u32(0));
                let is_real = writer.differs(one_if_real, Value::u32(0));
                writer.effect(Op::Unwind(Unwind::StopUnless), &[is_real]);
            });
        }
        writer.keep(inst);
    });
}

/// It goes on computing a loop's values for the invocations that have left it, from variables that may already be a
/// step ahead. A value that has to be merged with another is kept as it was. So such a loop gets further ways out,
/// which are never taken.
pub fn keep_loop_results(module: &mut Module, twin: Twin, workgroup: &Uniformity) {
    module.rewrite_exits(|writer, exit| {
        let Exit::Loop(a_loop) = exit else { return };
        let ways_out = ways_out(a_loop);
        let is_computed = |value: &Value| {
            matches!(value, Value::Var(var) if !a_loop.params.contains(var)) && !writer.module.is_constant(*value)
        };
        if workgroup.is_left_together(a_loop.label) || !ways_out.iter().any(|(_, args)| args.iter().any(is_computed)) {
            return;
        }
        let decoys = writer.module.write(|writer| {
            for same_label in ways_out.chunk_by(|a, b| a.0 == b.0) {
                let (label, args) = same_label[0];
                // Each has its own test, or an outer loop's would settle an inner one's.
                let number = Value::u32(writer.module.add_label().0);
                let is_old = writer.has(Quirk::OldLavapipe);
                let zero = twin.hidden_zero(writer);
                let never = writer.test(Op::Equal, zero, number);
                let never = writer.arith(Arith::And, is_old, never);
                let zeros = args.iter().map(|arg| writer.module.zero(&writer.module.type_of(*arg))).collect();
                writer.leave_if(never, |_| Exit::Jump(label, zeros));
            }
        });
        a_loop.body.stmts.splice(0..0, decoys);
    });
}

/// The jumps that take values out of a loop, in the order of their labels.
fn ways_out(a_loop: &Loop) -> Vec<(Label, &[Value])> {
    let targets = a_loop.body.targets();
    let mut jumps = Vec::new();
    a_loop.body.visit_blocks(&mut |block| match &block.exit {
        Exit::Jump(label, args) if *label != a_loop.label && targets.contains(label) && !args.is_empty() => {
            jumps.push((*label, &args[..]));
        }
        _ => {}
    });
    jumps.sort_by_key(|(label, _)| *label);
    jumps
}

/// Whether it has cut a loop short. Once it has, it ends every later loop after one iteration, so this runs a loop of two.
pub fn loops_were_cut(writer: &mut Writer, twin: Twin) -> Value {
    let may_cut = writer.has(Quirk::CutsLoops);
    writer.value_if(may_cut, Value::FALSE, |writer| {
        let done = writer.module.add_memory(Memory::new(MemoryKind::Private(Value::u32(0)), Type::U32));
        let zero = twin.hidden_zero(writer);
        let end = writer.offset(zero, 2);
        writer.count(zero, end, 1, |writer, index| {
            let before = writer.get(done);
            let bit = writer.offset(index, 1);
            let after = writer.arith(Arith::Xor, before, bit);
            writer.set(done, after);
        });
        let bits = writer.get(done);
        writer.differs(bits, Value::u32(0b11))
    })
}
