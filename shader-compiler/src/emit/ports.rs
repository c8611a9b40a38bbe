//! Inputs and outputs.

use rustc_hash::FxHashMap;
use shader_ir::{Arith, Math, Scalar, Type, Value};
use shader_spirv::{BuiltIn, Decoration, Op as S, SpirVCapability as Capability, StorageClass, Version};

use super::memory::Hop;
use super::{Emitter, Id};
use crate::Stage;
use crate::entry::interface::{Builtin, Interpolation, ParamKind, PortKind};

#[derive(Default)]
pub(super) struct Ports {
    builtins: FxHashMap<(Builtin, StorageClass), Id>,
    is_helper: Option<Id>,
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
        let is_fragment_input = self.job.options.stage == Stage::Fragment && class == StorageClass::Input;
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
            let ty = if builtin == Builtin::SampleMask { Type::Array(Type::U32.into(), 1) } else { builtin.ty().0 };
            let flat = (is_fragment_input && builtin.ty().0 == Type::U32).then_some(Decoration::Flat);
            let variable = self.port(class, &ty, [Decoration::BuiltIn(name)].into_iter().chain(flat));
            self.ports.builtins.insert((builtin, class), variable);
        }
        let variable = self.ports.builtins[&(builtin, class)];
        if builtin != Builtin::SampleMask {
            return variable;
        }
        let (word, first) = (self.ty(&Type::U32), self.word(0));
        let ty = self.pointer_type(class, word);
        self.with(|block, out| block.access_chain(out, ty, variable, &[first]))
    }

    /// A built-in as the shader sees it, which can't tell that its grid was split.
    pub(super) fn builtin(&mut self, builtin: Builtin) -> Id {
        let (pointer, (ty, _)) = (self.builtin_pointer(builtin, StorageClass::Input), builtin.ty());
        let value = self.load_from(pointer, &ty);
        let field = match (builtin, self.job.twin) {
            (Builtin::GlobalInvocationId | Builtin::WorkgroupId, Some(twin)) => twin.base_workgroup,
            (Builtin::NumWorkgroups, Some(twin)) => twin.total_workgroups,
            _ => None,
        };
        let Some(field) = field else { return value };
        let mut lanes = [0, 1, 2].map(|axis| self.block_word(field + axis));
        if builtin == Builtin::GlobalInvocationId {
            lanes = [0, 1, 2].map(|axis| self.word_op(Arith::Mul, lanes[axis], self.job.options.workgroup_size[axis]));
        }
        let given = self.op(S::CompositeConstruct, &ty, &lanes);
        if builtin == Builtin::NumWorkgroups {
            self.math(Math::Max, Scalar::U32, &ty, &[value, given])
        } else {
            self.arith(Arith::Add, &ty, value, given)
        }
    }

    pub(super) fn is_helper(&mut self) -> Id {
        let variable = self.ports.is_helper.unwrap_or_else(|| {
            let volatile = (self.version >= Version::V1_6).then_some(Decoration::Volatile);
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
        let port = &self.job.interface.inputs[index as usize];
        self.span = port.span;
        let (location, interpolation, wide) = match &port.kind {
            PortKind::Builtin(builtin) => return self.builtin(*builtin),
            PortKind::Spec { id } => {
                let ty = self.ty(&port.ty);
                let constant = self.out.spec_constant(ty, *id, 0);
                return self.or_nothing(constant);
            }
            PortKind::Attribute { param, path, .. } if self.job.twin.is_some() => {
                return self.pull(*param, path, &port.ty);
            }
            PortKind::Attribute { location, stored, .. } => {
                (*location, Interpolation::default(), widened(&port.ty, *stored))
            }
            PortKind::Varying { location, interpolation } => {
                (*location, *interpolation, widened(&port.ty, port.ty.lane()))
            }
            PortKind::Color { .. } => return self.zero(&port.ty),
        };
        let variable = self.varying(StorageClass::Input, &wide, location, interpolation);
        let value = self.load_from(variable, &wide);
        self.convert(value, &wide, &port.ty)
    }

    /// The twin reads its own vertices, so that an index past the buffer gives zeros on any device.
    fn pull(&mut self, param: usize, path: &[u32], ty: &Type) -> Id {
        let param = &self.job.interface.params[param];
        let Some(memory) = param.memory else { return self.zero(ty) };
        let per_instance = param.kind == ParamKind::Vertices { per_instance: true };
        let (index, len) =
            (self.builtin(if per_instance { Builtin::InstanceIndex } else { Builtin::VertexIndex }), self.len(memory));
        let (is_inside, first) = (self.logic(S::ULessThan, &[index, len]), self.word(0));
        let index = self.op(S::Select, &Type::U32, &[is_inside, index, first]);
        let hops: Vec<_> = [Hop::Moving(index)].into_iter().chain(path.iter().copied().map(Hop::Fixed)).collect();
        let (value, zero) = (self.read(memory, &hops, ty), self.zero(ty));
        self.select((is_inside, 0), ty, value, zero)
    }

    pub(super) fn output(&mut self, index: u32, value: Value) {
        let (port, options) = (&self.job.interface.outputs[index as usize], self.job.options);
        let (mut value, ty, float) = (self.value(value), &port.ty, Type::Scalar(Scalar::F32));
        self.span = port.span;
        let pointer = match port.kind {
            PortKind::Builtin(builtin) => {
                if builtin == Builtin::Position && options.flip_y {
                    let mut lanes = [0, 1, 2, 3].map(|lane| self.extract(&float, value, lane));
                    lanes[1] = self.op(S::FNegate, &float, &[lanes[1]]);
                    value = self.op(S::CompositeConstruct, ty, &lanes);
                } else if builtin == Builtin::FragDepth && options.clamp_depth {
                    let [zero, one] = [0f32, 1.0].map(|limit| self.uniform(&float, limit.to_bits().into()));
                    value = self.math(Math::Clamp, Scalar::F32, ty, &[value, zero, one]);
                }
                self.builtin_pointer(builtin, StorageClass::Output)
            }
            PortKind::Varying { location, interpolation } => {
                let wide = widened(ty, ty.lane());
                value = self.convert(value, ty, &wide);
                self.varying(StorageClass::Output, &wide, location, interpolation)
            }
            PortKind::Color { location } => self.varying(StorageClass::Output, ty, location, Interpolation::default()),
            PortKind::Attribute { .. } | PortKind::Spec { .. } => return,
        };
        self.with(|block, _| block.store(pointer, value));
    }
}
