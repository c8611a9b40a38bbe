//! What an engine must know to bind the portable module.

use shader_abi::layout::*;
use shader_abi::{ParamKind, SliceUsage, stage};
use shader_ir::interface::{Param, PortKind};
use shader_ir::layout::Kind;
use shader_ir::{MemoryKind, Module, Scalar, Type};

use super::{descriptor_count, list, text};

pub fn layout(module: &Module, subgroup_size: Option<u32>) -> Layout {
    let interface = &module.interface;
    let (fields, end) = interface.value_fields();
    let block = module.memories.iter().find(|memory| memory.kind == MemoryKind::Parameters);
    let block = block.and_then(|block| block.binding).map(|at| {
        Binding::__new("parameters", at.set, at.binding, BindingKind::Parameters { size: end.next_multiple_of(16) }, 1)
    });
    let start = if block.is_some() { 0 } else { stage::push_constants(interface.stage).start };
    let values = interface.values().zip(fields);
    let targets = interface.outputs.iter().filter(|port| matches!(port.kind, PortKind::Color { .. }));
    let of_kind =
        |test: fn(ParamKind) -> bool| (0..interface.params.len()).filter(move |at| test(interface.params[*at].kind));
    Layout::__new(
        text(&module.entry().name),
        interface.stage,
        subgroup_size,
        list(interface.params.iter().filter_map(|param| binding(module, param)).chain(block)),
        list(values.map(|(param, field)| Value::__new(text(&param.name), start + field.offset, field.layout.size))),
        list(of_kind(|kind| kind == ParamKind::Spec).map(|index| spec_constant(module, index))),
        list(of_kind(ParamKind::is_vertex_buffer).map(|index| vertex_buffer(module, index))),
        list(targets.map(|target| components(target.ty.lane(), &target.ty))),
    )
}

fn binding(module: &Module, param: &Param) -> Option<Binding> {
    let memory = module.memory(param.memory?);
    let at = memory.binding?;
    let kind = match param.kind {
        ParamKind::Slice(_) => {
            BindingKind::StorageBuffer { stride: param.layout().size, writable: param.kind.is_written() }
        }
        ParamKind::Uniform => BindingKind::UniformBuffer { size: param.layout().size.next_multiple_of(16) },
        ParamKind::Texture => BindingKind::Texture,
        ParamKind::StorageImage { .. } => BindingKind::StorageImage,
        ParamKind::Sampler => BindingKind::Sampler,
        ParamKind::Builtin | ParamKind::Varyings | ParamKind::Workgroup | ParamKind::Value | ParamKind::Spec => {
            unreachable!("only a descriptor has a binding")
        }
    };
    Some(Binding::__new(text(&param.name), at.set, at.binding, kind, descriptor_count(memory.kind)))
}

fn spec_constant(module: &Module, index: usize) -> SpecConstant {
    let param = &module.interface.params[index];
    let size = if param.layout().kind == Kind::Scalar(Scalar::Bool) { 4 } else { param.layout().size };
    SpecConstant::__new(text(&param.name), module.interface.spec_id(index), size)
}

fn vertex_buffer(module: &Module, index: usize) -> VertexBuffer {
    let attributes = module.interface.inputs.iter().filter_map(|input| match input.kind {
        PortKind::Attribute { location, param, offset, stored, .. } if param == index => {
            Some(Attribute::__new(location, offset, components(stored, &input.ty)))
        }
        _ => None,
    });
    let param = &module.interface.params[index];
    let per_instance = param.kind == ParamKind::Slice(SliceUsage::Instances);
    VertexBuffer::__new(text(&param.name), param.layout().size, per_instance, list(attributes))
}

fn components(lane: Scalar, ty: &Type) -> Components {
    let kind = match lane {
        _ if lane.is_float() => NumberKind::Float,
        _ if lane.is_signed() => NumberKind::Signed,
        _ => NumberKind::Unsigned,
    };
    Components::__new(kind, lane.bytes() * 8, ty.parts().max(1))
}
