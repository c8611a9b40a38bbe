//! The checks of what a stage gives, and the options that change it.

use shader_abi::stage::LAYERS_SPEC_ID;

use crate::interface::{Builtin, Port, PortKind};
use crate::*;

/// Adds a panic for each output of which Vulkan would make something undefined.
pub fn check(module: &mut Module) {
    module.rewrite(|writer, inst| {
        let Op::Output(port) = inst.op else { return writer.keep(inst) };
        let Port { kind, span, .. } = writer.module.interface.outputs[port as usize].clone();
        if kind == PortKind::Builtin(Builtin::PointSize) {
            let is_positive = writer.test(Op::Less, Value::Const(Scalar::F32, 0), inst.args[0]);
            writer.check(is_positive, "a point's size must be above 0", span);
        } else if kind == PortKind::Builtin(Builtin::Layer) {
            let is_inside = has_layer(writer, inst.args[0]);
            writer.check(is_inside, "the vertex's layer is past the last one that its pass draws to", span);
        }
        writer.keep(inst);
    });
}

fn has_layer(writer: &mut Writer, layer: Value) -> Value {
    let layers = writer.input(PortKind::Spec { id: LAYERS_SPEC_ID }, Type::U32);
    writer.test(Op::Less, layer, layers)
}

/// Sends a twin's vertex to layer 0 in place of one that its pass lacks, which would leave every layer undefined.
pub fn confine_layer(module: &mut Module) {
    change(module, Builtin::Layer, |writer, layer| {
        let is_inside = has_layer(writer, layer);
        writer.select(is_inside, layer, Value::u32(0))
    });
}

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
