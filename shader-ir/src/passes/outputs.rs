//! The options that change what a stage gives.

use crate::interface::{Builtin, PortKind};
use crate::*;

pub fn flip_y(module: &mut Module) {
    change(module, Builtin::Position, |writer, position| {
        let mut lanes = [0, 1, 2, 3].map(|lane| writer.extract(position, lane));
        lanes[1] = writer.op(Op::Neg, &[lanes[1]], Type::Scalar(Scalar::F32));
        writer.op(Op::Construct, &lanes, Builtin::Position.ty())
    });
}

pub fn clamp_depth(module: &mut Module) {
    let [zero, one] = [0f32, 1.0].map(|limit| Value::Const(Scalar::F32, limit.to_bits().into()));
    change(module, Builtin::FragDepth, |writer, depth| writer.math(Math::Clamp, &[depth, zero, one]));
}

fn change(module: &mut Module, builtin: Builtin, changed: impl Fn(&mut Writer, Value) -> Value) {
    module.rewrite(|writer, mut inst| {
        if let Op::Output(port) = inst.op
            && writer.module.interface.outputs[port as usize].kind == PortKind::Builtin(builtin)
        {
            inst.args[0] = changed(writer, inst.args[0]);
        }
        writer.keep(inst);
    });
}
