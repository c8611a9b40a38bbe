//! Inputs and outputs.

use rustc_hash::FxHashMap;
use shader_ir::interface::{Builtin, Interpolation, Port, PortKind};
use shader_ir::{Scalar, Type, Value};
use shader_spirv::{BuiltIn, Decoration, GlslOp, Op as S, SpirVCapability as Capability, StorageClass, Version};

use super::{Emitter, Id, SpecConstant};
use crate::diagnostic::Error;
use shader_abi::Stage;

#[derive(Default)]
pub(super) struct Ports {
    builtins: FxHashMap<(Builtin, StorageClass), Id>,
    located: FxHashMap<(u32, StorageClass), Id>,
    is_helper: Option<Id>,
    /// A mesh shader's triangles, or the number of workgroups that a task shader starts.
    pub mesh: Option<Id>,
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
    pub(super) fn port(
        &mut self,
        class: StorageClass,
        ty: &Type,
        decorations: impl IntoIterator<Item = Decoration>,
    ) -> Id {
        let ty = self.ty(ty);
        let variable = self.variable(class, ty, None);
        decorations.into_iter().for_each(|decoration| self.out.decorate(variable.id(), decoration));
        variable
    }

    /// The type of a port's variable. A mesh shader has each output once for each vertex.
    fn arrayed(&self, class: StorageClass, ty: Type) -> Type {
        match self.module.interface.mesh_size {
            Some([vertices, _]) if class == StorageClass::Output => Type::Array(ty.into(), vertices),
            _ => ty,
        }
    }

    pub(super) fn element(&mut self, (variable, class): (Id, StorageClass), indices: &[Value], ty: &Type) -> Id {
        if indices.is_empty() {
            return variable;
        }
        let (element, indices) = (self.ty(ty), self.values(indices));
        let ty = self.pointer_type(class, element);
        self.with(|block, out| block.access_chain(out, ty, variable, &indices))
    }

    /// `ty` is that of the whole built-in.
    fn builtin_variable(&mut self, builtin: Builtin, class: StorageClass, ty: Type) -> Id {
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
                Builtin::PointSize => BuiltIn::PointSize,
                Builtin::PointCoord => BuiltIn::PointCoord,
                Builtin::ClipDistances => BuiltIn::ClipDistance,
                Builtin::Layer => BuiltIn::Layer,
                Builtin::PrimitiveIndex => BuiltIn::PrimitiveId,
                Builtin::ViewIndex => BuiltIn::ViewIndex,
            };
            self.need_builtin(builtin, class);
            let flat = (is_fragment_input && builtin.ty() == Type::U32).then_some(Decoration::Flat);
            let variable =
                self.port(class, &self.arrayed(class, ty), [Decoration::BuiltIn(name)].into_iter().chain(flat));
            self.ports.builtins.insert((builtin, class), variable);
        }
        self.ports.builtins[&(builtin, class)]
    }

    fn need_builtin(&mut self, builtin: Builtin, class: StorageClass) {
        match builtin {
            _ if builtin.is_of_subgroup() => self.need_subgroups(Capability::GroupNonUniform),
            Builtin::SampleIndex => {
                self.need(Capability::SampleRateShading, "`sample_index`", "shade once for each pixel")
            }
            Builtin::ClipDistances => {
                self.need(Capability::ClipDistance, "`clip_distances`", "`discard` the fragments")
            }
            Builtin::PrimitiveIndex => self.need(Capability::Geometry, "`primitive_index`", "pass a `#[flat]` varying"),
            Builtin::Layer => {
                self.need_version(Version::V1_5, "`layer`");
                self.need(Capability::ShaderLayer, "`layer`", "draw to each layer in turn");
            }
            Builtin::ViewIndex => {
                self.need(Capability::MultiView, "`view_index`", "draw each view in turn");
                self.extension("SPV_KHR_multiview", Version::V1_3);
            }
            Builtin::PointSize if class == StorageClass::Input => {
                let message = "a fragment shader can't read `point_size`; pass the size in another field too";
                self.fail(Error::shader(self.span, message));
            }
            _ => {}
        }
    }

    /// A port's variable, the indices that lead to the port in that, and the type that it has there.
    fn place_of(&mut self, port: &Port, class: StorageClass) -> (Id, Option<Value>, Type) {
        let array_of = |len| Type::Array(port.ty.clone().into(), len);
        let (location, interpolation, ty) = match port.kind {
            PortKind::Builtin(Builtin::SampleMask) => {
                return (
                    self.builtin_variable(Builtin::SampleMask, class, array_of(1)),
                    Some(Value::u32(0)),
                    Type::U32,
                );
            }
            PortKind::Builtin(builtin) => {
                return (self.builtin_variable(builtin, class, builtin.ty()), None, builtin.ty());
            }
            PortKind::ClipDistance { index, count } => {
                let variable = self.builtin_variable(Builtin::ClipDistances, class, array_of(count));
                return (variable, Some(Value::u32(index)), port.ty.clone());
            }
            PortKind::Attribute { location, fractions: Some(count), .. } => {
                (location, Interpolation::default(), Type::Vector(Scalar::F32, count))
            }
            PortKind::Attribute { location, stored, .. } => {
                (location, Interpolation::default(), widened(&port.ty, stored))
            }
            PortKind::Varying { location, interpolation } => {
                (location, interpolation, widened(&port.ty, port.ty.lane()))
            }
            PortKind::Color { location } => (location, Interpolation::default(), port.ty.clone()),
            PortKind::Spec { .. } => unreachable!("a constant has no variable"),
        };
        if !self.ports.located.contains_key(&(location, class)) {
            let variable = self.varying(class, &self.arrayed(class, ty.clone()), location, interpolation);
            self.ports.located.insert((location, class), variable);
        }
        (self.ports.located[&(location, class)], None, ty)
    }

    fn spec_constant(&mut self, id: u32, ty: &Type) -> Id {
        if let Some(known) = self.ports.spec_constants.get(&id) {
            return *known;
        }
        let ty = self.ty(ty);
        let declared = self.settings.spec_constants.get(id as usize).copied();
        let declared = declared.unwrap_or(SpecConstant { id, default_bits: 0 });
        let constant = self.out.spec_constant(ty, declared.id, declared.default_bits);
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
        if let PortKind::Spec { id } = port.kind {
            return self.spec_constant(id, &port.ty);
        }
        let (variable, within, held) = self.place_of(port, StorageClass::Input);
        let pointer = self.element((variable, StorageClass::Input), within.as_slice(), &held);
        let value = self.load_from(pointer, &held);
        match &port.kind {
            PortKind::Attribute { stored, fractions: Some(_), path, .. } => {
                self.packed(value, *stored, path[path.len() - 1])
            }
            _ => self.convert(value, &held, &port.ty),
        }
    }

    /// One of the words that the device has made these fractions of.
    fn packed(&mut self, mut fractions: Id, stored: Scalar, word: u32) -> Id {
        let op = match stored {
            Scalar::U8 => GlslOp::PackUnorm4x8,
            Scalar::I8 => GlslOp::PackSnorm4x8,
            Scalar::U16 => GlslOp::PackUnorm2x16,
            _ => GlslOp::PackSnorm2x16,
        };
        if stored.bits() == 16 {
            let pair = [0, 1].map(|lane| self.extract(&Type::Scalar(Scalar::F32), fractions, 2 * word + lane));
            fractions = self.op(S::CompositeConstruct, &Type::Vector(Scalar::F32, 2), &pair);
        }
        let ty = self.ty(&Type::U32);
        self.with(|block, out| block.glsl(out, op, ty, &[fractions]))
    }

    /// `args` are the value, and in a mesh shader its vertex.
    pub(super) fn output(&mut self, index: u32, args: &[Value]) {
        let port = &self.module.interface.outputs[index as usize];
        self.span = port.span;
        let (variable, within, held) = self.place_of(port, StorageClass::Output);
        if self.module.interface.invariants.contains(&index) && within.is_none_or(|at| at == Value::u32(0)) {
            self.out.decorate(variable.id(), Decoration::Invariant);
        }
        let indices: Vec<_> = args[1..].iter().copied().chain(within).collect();
        let pointer = self.element((variable, StorageClass::Output), &indices, &held);
        let value = self.value(args[0]);
        let value = self.convert(value, &port.ty, &held);
        self.with(|block, _| block.store(pointer, value));
    }
}
