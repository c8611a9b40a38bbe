//! Mesa 26 can delete a loop that counts a narrow number down to an outer loop's counter. It doesn't if the two are
//! compared as `i32`s.

use rustc_hash::FxHashSet;
use shader_abi::Quirk;

use super::Drivers;
use crate::*;

pub fn widen_loop_tests(module: &mut Module, drivers: Drivers) {
    let is_narrow_test = |inst: &Inst| {
        inst.op == Op::Less && matches!(module.type_of(inst.args[0]), Type::Scalar(Scalar::U8 | Scalar::U16))
    };
    if !module.any(is_narrow_test) {
        return;
    }
    let mut in_loops = FxHashSet::default();
    for function in &module.functions {
        function.body.visit_blocks(&mut |block| {
            if let Exit::Loop(a_loop) = &block.exit {
                a_loop.body.visit(&mut |inst| in_loops.extend(inst.result.filter(|_| is_narrow_test(inst))));
            }
        });
    }
    module.rewrite(|writer, inst| {
        if !inst.result.is_some_and(|result| in_loops.contains(&result)) {
            return writer.keep(inst);
        }
        let [a, b] = [0, 1].map(|side| writer.convert(inst.args[side], Scalar::I32));
        let is_less = writer.test(Op::Less, a, b);
        drivers.replace(writer, &inst, Quirk::NarrowLoopTests, is_less);
    });
}
