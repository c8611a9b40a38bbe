//! What an entry point takes and gives, as both modules and the companion see it.

use std::rc::Rc;

use shader_ir::layout::{Field, Layout};
use shader_ir::{MemoryId, Scalar, Type};

use crate::Stage;
use crate::diagnostic::Span;
use crate::parse::ast::Name;

#[derive(Default)]
pub struct Interface {
    pub params: Vec<Param>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// Where the by-value parameters go in the portable module, if not in push constants.
    pub values_binding: Option<Binding>,
}

pub struct Param {
    pub name: Name,
    pub span: Span,
    pub kind: ParamKind,
    pub is_varyings: bool,
    pub memory: Option<MemoryId>,
    /// That of the value, the pointee or the element.
    pub layout: Option<Rc<Layout>>,
    /// In the portable module.
    pub binding: Option<Binding>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ParamKind {
    /// Built-ins and varyings, for which the host passes nothing.
    Ports,
    Workgroup,
    Value,
    Slice {
        writable: bool,
    },
    Uniform,
    Spec {
        id: u32,
    },
    Vertices {
        per_instance: bool,
    },
    Image(Image),
    Sampler,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Image {
    pub dimension: Dimension,
    pub component: Scalar,
    pub class: ImageClass,
    /// The length of an array of textures.
    pub count: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    D2Array,
    D2Multisampled,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ImageClass {
    Sampled,
    Depth,
    /// With SPIR-V's number for its format.
    Storage {
        format: u32,
        writable: bool,
    },
}

/// One scalar or vector that enters or leaves.
#[derive(Clone)]
pub struct Port {
    pub ty: Type,
    pub kind: PortKind,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
pub enum PortKind {
    Builtin(Builtin),
    Varying {
        location: u32,
        interpolation: Interpolation,
    },
    /// A part of an element of a parameter's buffer, and the path to it.
    Attribute {
        location: u32,
        param: usize,
        path: Vec<u32>,
        offset: u32,
        stored: Scalar,
    },
    Color {
        location: u32,
    },
    Spec {
        id: u32,
    },
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Interpolation {
    pub flat: bool,
    pub linear: bool,
    pub centroid: bool,
    pub sample: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    GlobalInvocationId,
    LocalInvocationId,
    LocalInvocationIndex,
    WorkgroupId,
    NumWorkgroups,
    SubgroupId,
    NumSubgroups,
    SubgroupSize,
    SubgroupInvocationId,
    VertexIndex,
    InstanceIndex,
    Position,
    FrontFacing,
    SampleIndex,
    SampleMask,
    FragDepth,
}

/// Whether a port enters or leaves.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    In,
    Out,
}

pub const BUILTINS: [(&str, Builtin); 16] = [
    ("global_invocation_id", Builtin::GlobalInvocationId),
    ("local_invocation_id", Builtin::LocalInvocationId),
    ("local_invocation_index", Builtin::LocalInvocationIndex),
    ("workgroup_id", Builtin::WorkgroupId),
    ("num_workgroups", Builtin::NumWorkgroups),
    ("subgroup_id", Builtin::SubgroupId),
    ("num_subgroups", Builtin::NumSubgroups),
    ("subgroup_size", Builtin::SubgroupSize),
    ("subgroup_invocation_id", Builtin::SubgroupInvocationId),
    ("vertex_index", Builtin::VertexIndex),
    ("instance_index", Builtin::InstanceIndex),
    ("position", Builtin::Position),
    ("front_facing", Builtin::FrontFacing),
    ("sample_index", Builtin::SampleIndex),
    ("sample_mask", Builtin::SampleMask),
    ("frag_depth", Builtin::FragDepth),
];

impl Builtin {
    /// Its type, and that type's name.
    pub fn ty(self) -> (Type, &'static str) {
        use Builtin::*;
        match self {
            GlobalInvocationId | LocalInvocationId | WorkgroupId | NumWorkgroups => {
                (Type::Vector(Scalar::U32, 3), "UVec3")
            }
            Position => (Type::Vector(Scalar::F32, 4), "Vec4"),
            FrontFacing => (Type::BOOL, "bool"),
            FragDepth => (Type::Scalar(Scalar::F32), "f32"),
            _ => (Type::U32, "u32"),
        }
    }

    pub fn is_in(self, stage: Stage, direction: Direction) -> bool {
        use Builtin::*;
        match (stage, direction) {
            (Stage::Compute, Direction::In) => self as u8 <= SubgroupInvocationId as u8,
            (Stage::Compute, Direction::Out) => false,
            (Stage::Vertex, Direction::In) => matches!(self, VertexIndex | InstanceIndex),
            (Stage::Vertex, Direction::Out) => self == Position,
            (Stage::Fragment, Direction::In) => {
                matches!(self, Position | FrontFacing | SampleIndex | SampleMask | SubgroupSize | SubgroupInvocationId)
            }
            (Stage::Fragment, Direction::Out) => matches!(self, FragDepth | SampleMask),
        }
    }

    pub fn is_of_subgroup(self) -> bool {
        matches!(self, Self::SubgroupId | Self::NumSubgroups | Self::SubgroupSize | Self::SubgroupInvocationId)
    }
}

impl Stage {
    /// The first of its push constant bytes, and their number.
    pub(crate) fn push_range(self) -> (u32, u32) {
        match self {
            Self::Compute => (0, 128),
            Self::Vertex => (0, 64),
            Self::Fragment => (64, 64),
        }
    }
}

impl Interface {
    /// The by-value parameters as a `repr(C)` struct: each with its index among the parameters, and then their end.
    pub fn values(&self) -> (Vec<(usize, Field)>, u32) {
        let values = || self.params.iter().enumerate().filter(|(_, param)| param.kind == ParamKind::Value);
        let (fields, end, _) = Layout::place(0, values().filter_map(|(_, param)| param.layout.clone()));
        (values().map(|(index, _)| index).zip(fields).collect(), end)
    }

    pub fn reads(&self, builtin: Builtin) -> bool {
        self.inputs.iter().any(|input| input.kind == PortKind::Builtin(builtin))
    }

    /// The textures whose last coordinate is a layer.
    pub fn layered_textures(&self) -> Vec<MemoryId> {
        let is_layered =
            |param: &&Param| matches!(param.kind, ParamKind::Image(it) if it.dimension == Dimension::D2Array);
        self.params.iter().filter(is_layered).filter_map(|param| param.memory).collect()
    }
}
