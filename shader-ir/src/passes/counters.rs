//! Merges a loop's counters that start alike and step alike, as those of `zip` and `enumerate` do. Drivers keep them all.

use rustc_hash::FxHashMap;

use crate::*;

pub fn merge(module: &mut Module) {
    let sums = constant_sums(module);
    let mut aliases = FxHashMap::default();
    for function in &module.functions {
        function.body.visit_blocks(&mut |block| {
            let Exit::Loop(a_loop) = &block.exit else { return };
            let mut back_edges = Vec::new();
            a_loop.body.visit_blocks(&mut |block| match &block.exit {
                Exit::Jump(label, args) if *label == a_loop.label => back_edges.push(args),
                _ => {}
            });
            let mut firsts = FxHashMap::default();
            for (at, (param, initial)) in a_loop.params.iter().zip(&a_loop.initial).enumerate() {
                let step = |args: &&Vec<Value>| sums.get(&args[at]).filter(|(from, _)| from == param).map(|it| it.1);
                let Some(steps) = back_edges.iter().map(step).collect::<Option<Vec<_>>>() else { continue };
                let first = *firsts.entry((*initial, steps)).or_insert(*param);
                aliases.extend((first != *param).then_some((*param, Value::Var(first))));
            }
        });
    }
    module.substitute(&aliases);
}

/// Each integer that is a variable plus a constant, with those two.
pub(super) fn constant_sums(module: &Module) -> FxHashMap<Value, (Var, i128)> {
    let mut sums = FxHashMap::default();
    module.visit(&mut |inst| {
        if let (Op::Arith(op @ (Arith::Add | Arith::Sub)), &[Value::Var(from), Value::Const(scalar, bits)]) =
            (&inst.op, &inst.args[..])
            && scalar.is_int()
        {
            let term = scalar.with_sign(true).value_of(bits);
            sums.extend(inst.result.map(|sum| (Value::Var(sum), (from, if *op == Arith::Add { term } else { -term }))));
        }
    });
    sums
}
