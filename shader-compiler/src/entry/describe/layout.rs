//! What an engine must know to bind the portable module.

use shader_abi::layout::*;
use shader_abi::{Link, ParamKind, SliceUsage};
use shader_ir::interface::{Builtin, Param, Port, PortKind};
use shader_ir::layout::Kind;
use shader_ir::{MemoryKind, Module, Scalar, Type};

use super::{descriptor_count, list, text};
use crate::emit;
use crate::entry::options::Options;

pub fn layout(module: &Module, options: &Options, spec_constants: &[emit::SpecConstant]) -> Layout {
    let interface = &module.interface;
    let (fields, end) = interface.value_fields();
    let block = module.memories.iter().find(|memory| memory.kind == MemoryKind::Parameters);
    let block = block.and_then(|block| block.binding).map(|at| {
        Binding::__new("parameters", at.set, at.binding, BindingKind::Parameters { size: end.next_multiple_of(16) }, 1)
    });
    let start = if block.is_some() { 0 } else { options.push_range().start };
    let values = interface.values().zip(fields);
    let mut targets: Vec<_> =
        interface.outputs.iter().filter(|port| matches!(port.kind, PortKind::Color { .. })).collect();
    targets.sort_by_key(|port| port.kind.location());
    let of_kind =
        |test: fn(ParamKind) -> bool| (0..interface.params.len()).filter(move |at| test(interface.params[*at].kind));
    Layout::__new(
        text(&module.entry().name),
        interface.stage,
        options.subgroup_size,
        list(interface.params.iter().filter_map(|param| binding(module, param)).chain(block)),
        list(values.map(|(param, field)| Value::__new(text(&param.name), start + field.offset, field.layout.size))),
        list(
            of_kind(|kind| kind == ParamKind::Spec)
                .zip(spec_constants)
                .map(|(index, it)| spec_constant(module, index, it.id)),
        ),
        list(of_kind(ParamKind::is_vertex_buffer).map(|index| vertex_buffer(module, index))),
        list(targets.iter().map(|target| components(target.ty.lane(), &target.ty))),
    )
}

pub(super) fn link(module: &Module) -> Link {
    let interface = &module.interface;
    let ports = || interface.inputs.iter().chain(&interface.outputs);
    let gives = |builtin| interface.outputs.iter().any(|port| port.kind == PortKind::Builtin(builtin));
    let varying = |port: &Port| match port.kind {
        PortKind::Varying { location, .. } => Some((location, components(port.ty.lane(), &port.ty))),
        _ => None,
    };
    let [vertices, triangles] = interface.mesh_size.unwrap_or_default();
    Link {
        varyings: list(ports().filter_map(varying)),
        clip_distances: ports().filter(|port| matches!(port.kind, PortKind::ClipDistance { .. })).count() as u32,
        has_points: gives(Builtin::PointSize) || interface.reads(Builtin::PointCoord),
        has_layer: gives(Builtin::Layer),
        has_primitive_index: interface.reads(Builtin::PrimitiveIndex),
        vertices,
        triangles,
        payload_bytes: module.payload_bytes().min(u32::MAX.into()) as u32,
    }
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
        ParamKind::CombinedTexture => BindingKind::CombinedTexture,
        ParamKind::RayScene => BindingKind::AccelerationStructure,
        ParamKind::Sampler => BindingKind::Sampler,
        ParamKind::Builtin | ParamKind::Varyings | ParamKind::Workgroup | ParamKind::Value | ParamKind::Spec => {
            unreachable!("only a descriptor has a binding")
        }
    };
    Some(Binding::__new(text(&param.name), at.set, at.binding, kind, descriptor_count(memory.kind)))
}

fn spec_constant(module: &Module, index: usize, id: u32) -> SpecConstant {
    let param = &module.interface.params[index];
    let size = if param.layout().kind == Kind::Scalar(Scalar::Bool) { 4 } else { param.layout().size };
    SpecConstant::__new(text(&param.name), id, size)
}

fn vertex_buffer(module: &Module, index: usize) -> VertexBuffer {
    let attributes = module.interface.inputs.iter().filter_map(|input| match input.kind {
        PortKind::Attribute { location, param, offset, stored, fractions: None, .. } if param == index => {
            Some(Attribute::__new(location, offset, components(stored, &input.ty)))
        }
        PortKind::Attribute { location, param, offset, stored, fractions: Some(count), ref path } if param == index => {
            let kind = if stored.is_signed() { NumberKind::Snorm } else { NumberKind::Unorm };
            path.ends_with(&[0])
                .then(|| Attribute::__new(location, offset, Components::__new(kind, stored.bits(), count)))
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
