//! Inputs and outputs.

use rustc_hash::FxHashMap;
use shader_ir::interface::{Builtin, Interpolation, PortKind};
use shader_ir::{Scalar, Type, Value};
use shader_spirv::{BuiltIn, Decoration, SpirVCapability as Capability, StorageClass, Version};

use super::{Emitter, Id};
use shader_abi::Stage;

#[derive(Default)]
pub(super) struct Ports {
    builtins: FxHashMap<(Builtin, StorageClass), Id>,
    is_helper: Option<Id>,
    spec_constants: FxHashMap<u32, Id>,
}

impl Ports {
    pub fn writes(&self, builtin: Builtin) -> bool {
        self.builtins.contains_key(&(builtin, StorageClass::Output))
    }
}

/// The 32-bit type in which a value crosses between stages.
fn widened(ty: &Type, lane: Scalar) -> Type {
    ty.with_lane(if lane.is_float() { Scalar::F32 } else { Scalar::int(32, lane.is_signed()) })
}

impl Emitter<'_> {
    fn port(&mut self, class: StorageClass, ty: &Type, decorations: impl IntoIterator<Item = Decoration>) -> Id {
        let ty = self.ty(ty);
        let variable = self.variable(class, ty, None);
        decorations.into_iter().for_each(|decoration| self.out.decorate(variable.id(), decoration));
        variable
    }

    fn builtin_pointer(&mut self, builtin: Builtin, class: StorageClass) -> Id {
        let is_fragment_input = self.module.interface.stage == Stage::Fragment && class == StorageClass::Input;
        if !self.ports.builtins.contains_key(&(builtin, class)) {
            let name = match builtin {
                Builtin::GlobalInvocationId => BuiltIn::GlobalInvocationId,
                Builtin::LocalInvocationId => BuiltIn::LocalInvocationId,
                Builtin::LocalInvocationIndex => BuiltIn::LocalInvocationIndex,
                Builtin::WorkgroupId => BuiltIn::WorkgroupId,
                Builtin::NumWorkgroups => BuiltIn::NumWorkgroups,
                Builtin::SubgroupId => BuiltIn::SubgroupId,
                Builtin::NumSubgroups => BuiltIn::NumSubgroups,
                Builtin::SubgroupSize => BuiltIn::SubgroupSize,
                Builtin::SubgroupInvocationId => BuiltIn::SubgroupLocalInvocationId,
                Builtin::VertexIndex => BuiltIn::VertexIndex,
                Builtin::InstanceIndex => BuiltIn::InstanceIndex,
                Builtin::Position if is_fragment_input => BuiltIn::FragCoord,
                Builtin::Position => BuiltIn::Position,
                Builtin::FrontFacing => BuiltIn::FrontFacing,
                Builtin::SampleIndex => BuiltIn::SampleId,
                Builtin::SampleMask => BuiltIn::SampleMask,
                Builtin::FragDepth => BuiltIn::FragDepth,
            };
            if builtin.is_of_subgroup() {
                self.need_subgroups(Capability::GroupNonUniform);
            } else if builtin == Builtin::SampleIndex {
                self.need(Capability::SampleRateShading, "`sample_index`", "shade once for each pixel");
            }
            let ty = if builtin == Builtin::SampleMask { Type::Array(Type::U32.into(), 1) } else { builtin.ty() };
            let flat = (is_fragment_input && builtin.ty() == Type::U32).then_some(Decoration::Flat);
            let variable = self.port(class, &ty, [Decoration::BuiltIn(name)].into_iter().chain(flat));
            self.ports.builtins.insert((builtin, class), variable);
        }
        let variable = self.ports.builtins[&(builtin, class)];
        if builtin != Builtin::SampleMask {
            return variable;
        }
        let word = self.ty(&Type::U32);
        let first = self.word(0);
        let ty = self.pointer_type(class, word);
        self.with(|block, out| block.access_chain(out, ty, variable, &[first]))
    }

    fn spec_constant(&mut self, id: u32, ty: &Type) -> Id {
        if let Some(known) = self.ports.spec_constants.get(&id) {
            return *known;
        }
        let ty = self.ty(ty);
        let constant = self.out.spec_constant(ty, id, 0);
        let constant = self.or_nothing(constant);
        self.ports.spec_constants.insert(id, constant);
        constant
    }

    pub(super) fn is_helper(&mut self) -> Id {
        let variable = self.ports.is_helper.unwrap_or_else(|| {
            let volatile = (self.settings.version >= Version::V1_6).then_some(Decoration::Volatile);
            let decorations = [Decoration::BuiltIn(BuiltIn::HelperInvocation)].into_iter().chain(volatile);
            self.port(StorageClass::Input, &Type::BOOL, decorations)
        });
        self.ports.is_helper = Some(variable);
        self.load_from(variable, &Type::BOOL)
    }

    fn varying(&mut self, class: StorageClass, ty: &Type, location: u32, interpolation: Interpolation) -> Id {
        let Interpolation { flat, linear, centroid, sample } = interpolation;
        if sample {
            self.need(Capability::SampleRateShading, "`#[sample]`", "use `#[centroid]`");
        }
        let all = [
            (true, Decoration::Location(location)),
            (flat, Decoration::Flat),
            (linear, Decoration::NoPerspective),
            (centroid, Decoration::Centroid),
            (sample, Decoration::Sample),
        ];
        self.port(class, ty, all.into_iter().filter(|(applies, _)| *applies).map(|(_, decoration)| decoration))
    }

    pub(super) fn input(&mut self, index: u32) -> Id {
        let port = &self.module.interface.inputs[index as usize];
        self.span = port.span;
        let (location, interpolation, wide) = match &port.kind {
            PortKind::Builtin(builtin) => {
                let pointer = self.builtin_pointer(*builtin, StorageClass::Input);
                return self.load_from(pointer, &port.ty);
            }
            PortKind::Spec { id } => return self.spec_constant(*id, &port.ty),
            PortKind::Attribute { location, stored, .. } => {
                (*location, Interpolation::default(), widened(&port.ty, *stored))
            }
            PortKind::Varying { location, interpolation } => {
                (*location, *interpolation, widened(&port.ty, port.ty.lane()))
            }
            PortKind::Color { .. } => unreachable!("a colour is no input"),
        };
        let variable = self.varying(StorageClass::Input, &wide, location, interpolation);
        let value = self.load_from(variable, &wide);
        self.convert(value, &wide, &port.ty)
    }

    pub(super) fn output(&mut self, index: u32, value: Value) {
        let port = &self.module.interface.outputs[index as usize];
        let mut value = self.value(value);
        let ty = &port.ty;
        self.span = port.span;
        let pointer = match port.kind {
            PortKind::Builtin(builtin) => self.builtin_pointer(builtin, StorageClass::Output),
            PortKind::Varying { location, interpolation } => {
                let wide = widened(ty, ty.lane());
                value = self.convert(value, ty, &wide);
                self.varying(StorageClass::Output, &wide, location, interpolation)
            }
            PortKind::Color { location } => self.varying(StorageClass::Output, ty, location, Interpolation::default()),
            PortKind::Attribute { .. } | PortKind::Spec { .. } => unreachable!("this port is no output"),
        };
        self.with(|block, _| block.store(pointer, value));
    }
}
