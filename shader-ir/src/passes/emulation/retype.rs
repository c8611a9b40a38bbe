//! Gives a module's integers of some width another type, wherever a type or a constant stands.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::interface::PortKind;
use crate::layout::{Field, Kind, Layout};
use crate::*;

/// What holds a 64-bit integer: its low word and its high one.
pub const PAIR: Type = Type::Vector(Scalar::U32, 2);

/// The integers that take an optional feature of the device.
#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    /// Those of 8 and of 16 bits.
    Narrow,
    /// Those of 64.
    Long,
}

/// The types that an instruction had.
pub struct Former {
    pub args: Vec<Type>,
    pub result: Option<Type>,
}

impl Width {
    pub fn has(self, scalar: Scalar) -> bool {
        scalar.is_int() && if self == Self::Narrow { scalar.bits() < 32 } else { scalar.bits() == 64 }
    }

    /// Whether a module computes with such integers, or declares memory for them.
    pub fn is_in(self, module: &Module) -> bool {
        let has = |ty: &Type| ty.any_lane(&|lane| self.has(lane));
        let is_declared = |memory: &Memory| memory.layout.is_some() || memory.kind == MemoryKind::Workgroup;
        module.memories.iter().any(|memory| is_declared(memory) && has(&memory.ty))
            || module.any(|inst| {
                inst.args.iter().copied().chain(inst.result.map(Value::Var)).any(|value| has(&module.type_of(value)))
            })
    }

    /// The type that stands for another.
    pub fn held_as(self, ty: &Type) -> Type {
        match ty {
            _ if !ty.any_lane(&|lane| self.has(lane)) => ty.clone(),
            Type::Array(element, len) => Type::Array(self.held_as(element).into(), *len),
            Type::Struct(fields) => Type::Struct(fields.iter().map(|field| self.held_as(field)).collect()),
            _ if self == Self::Narrow => ty.with_lane(Scalar::int(32, ty.lane().is_signed())),
            Type::Vector(_, len) => Type::Array(PAIR.into(), *len),
            _ => PAIR,
        }
    }
}

/// Has `edit` replace each instruction that takes or gives such an integer. Its operands have their new types by then.
pub fn retype(module: &mut Module, width: Width, mut edit: impl FnMut(&mut Writer, Inst, &Former)) {
    let before: Vec<_> = module.vars.iter().map(|var| var.ty.clone()).collect();
    let mut constants = Constants { width, pairs: FxHashMap::default() };
    retype_variables(module, &mut constants);
    retype_memories(module, &mut constants);
    for port in module.interface.inputs.iter_mut().chain(&mut module.interface.outputs) {
        port.ty = width.held_as(&port.ty);
    }
    for result in module.functions.iter_mut().flat_map(|function| &mut function.results) {
        *result = width.held_as(result);
    }
    module.rewrite_exits(|writer, exit| constants.replace(writer.module, exit.arguments_mut()));

    let type_before = |value: &Value| match value {
        Value::Var(var) => before[var.0 as usize].clone(),
        Value::Const(scalar, _) => Type::Scalar(*scalar),
    };
    module.rewrite(|writer, mut inst| {
        let args = inst.args.iter().map(type_before).collect();
        let former = Former { args, result: inst.result.map(|var| type_before(&Value::Var(var))) };
        if !former.args.iter().chain(&former.result).any(|ty| ty.any_lane(&|lane| width.has(lane))) {
            return writer.keep(inst);
        }
        constants.replace(writer.module, &mut inst.args);
        edit(writer, inst, &former);
    });
}

/// If the instruction reads a specialization constant, reads one of its words in its place.
pub fn spec_word(writer: &mut Writer, inst: &Inst, word: u32) -> Option<Value> {
    let Op::Input(port) = inst.op else { return None };
    let PortKind::Spec { id } = writer.module.interface.inputs[port as usize].kind else { return None };
    Some(writer.input(PortKind::Spec { id: shader_abi::spec_word_id(id, word) }, Type::U32))
}

struct Constants {
    width: Width,
    pairs: FxHashMap<u64, Value>,
}

impl Constants {
    fn replace(&mut self, module: &mut Module, values: &mut [Value]) {
        for value in values {
            *value = match *value {
                Value::Const(scalar, bits) if self.width.has(scalar) && self.width == Width::Narrow => {
                    Value::int(Scalar::int(32, scalar.is_signed()), scalar.value_of(bits))
                }
                Value::Const(scalar, bits) if self.width.has(scalar) => {
                    let words = [bits as u32, (bits >> 32) as u32].map(Value::u32);
                    *self.pairs.entry(bits).or_insert_with(|| module.add_constant(PAIR, words.into()))
                }
                other => other,
            };
        }
    }
}

fn retype_variables(module: &mut Module, constants: &mut Constants) {
    for index in 0..module.vars.len() {
        let VarInfo { ty, constant } = module.vars[index].clone();
        let held = constants.width.held_as(&ty);
        if held != ty {
            let mut parts = constant.map(|parts| parts.to_vec());
            parts.iter_mut().for_each(|parts| constants.replace(module, parts));
            module.vars[index] = VarInfo { ty: held, constant: parts.map(Rc::from) };
        }
    }
}

/// A narrow integer keeps its layout, and is widened as it is read.
fn retype_memories(module: &mut Module, constants: &mut Constants) {
    let width = constants.width;
    for id in module.memory_ids() {
        let mut memory = module.memory(id).clone();
        let held = width.held_as(&memory.ty);
        if held == memory.ty {
            continue;
        }
        match &mut memory.kind {
            MemoryKind::Private(value) | MemoryKind::Table(value) => {
                constants.replace(module, std::slice::from_mut(value));
            }
            MemoryKind::Spliced(_) if width == Width::Narrow => memory.layout = Layout::packed(&memory.ty),
            _ if width == Width::Long => memory.layout = memory.layout.map(|layout| in_pairs(&layout, &memory.ty)),
            _ => {}
        }
        *module.memory_mut(id) = Memory { ty: held, ..memory };
    }
}

/// The type tells an integer from a discriminant of 64 bits, which is one word in the IR and stays as it is.
fn in_pairs(layout: &Rc<Layout>, ty: &Type) -> Rc<Layout> {
    if !ty.any_lane(&|lane| Width::Long.has(lane)) {
        return layout.clone();
    }
    let of_fields = |fields: &[Field]| {
        let field = |(index, it): (u32, &Field)| Field { layout: in_pairs(&it.layout, &ty.part(index)), ..*it };
        (0..).zip(fields).map(field).collect()
    };
    let kind = match &layout.kind {
        Kind::Scalar(_) => Kind::Vector(Scalar::U32, 2),
        Kind::Vector(_, len) | Kind::Array(_, len) => Kind::Array(in_pairs(&layout.part(0).1, &ty.part(0)), *len),
        Kind::Struct(fields) => Kind::Struct(of_fields(fields)),
        Kind::Enum(fields, variants) => Kind::Enum(of_fields(fields), variants.clone()),
    };
    Rc::new(Layout { kind, ..**layout })
}
