//! What an entry point takes and gives.

use std::rc::Rc;

use shader_abi::{ByStage, ParamKind, Portion, Stage, stage};

use crate::layout::{Field, Layout};
use crate::op::named;
use crate::{MemoryId, Scalar, Span, Type};

#[derive(Clone)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Interface {
    #[cfg_attr(feature = "simulation", serde(skip, default = "crate::simulation::stage"))]
    pub stage: Stage,
    /// `[1; 3]` in a stage without workgroups.
    pub workgroup_size: [u32; 3],
    pub params: Vec<Param>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// The outputs that must not depend on the rest of the shader, by their numbers.
    pub invariants: Vec<u32>,
    /// The memory that a task shader hands to its mesh shaders.
    pub payload: Option<MemoryId>,
    /// The most vertices and triangles that a mesh shader makes. It has each of its `outputs` for each vertex.
    pub mesh_size: Option<[u32; 2]>,
}

#[derive(Clone)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Param {
    pub name: Rc<str>,
    pub span: Span,
    pub kind: ParamKind,
    pub portion: Portion,
    /// Absent for what comes in through ports.
    pub memory: Option<MemoryId>,
    /// That of the value, the pointee or the element, if the host passes its bytes.
    pub layout: Option<Rc<Layout>>,
}

/// One scalar or vector that enters or leaves.
#[derive(Clone)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Port {
    pub ty: Type,
    pub kind: PortKind,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum PortKind {
    Builtin(Builtin),
    Varying {
        location: u32,
        interpolation: Interpolation,
    },
    /// One of so many clip distances.
    ClipDistance {
        index: u32,
        count: u32,
    },
    /// A part of an element of a parameter's buffer, and the path to it.
    Attribute {
        location: u32,
        param: usize,
        path: Vec<u32>,
        offset: u32,
        /// The type of each of its numbers in the buffer.
        stored: Scalar,
        /// If those stand for fractions, how many there are. The port is then one of the words that hold them.
        fractions: Option<u32>,
    },
    Color {
        location: u32,
    },
    Spec {
        id: u32,
    },
}

#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Interpolation {
    pub flat: bool,
    pub linear: bool,
    pub centroid: bool,
    pub sample: bool,
}

named! {
    pub enum Builtin {
        GlobalInvocationId = "global_invocation_id",
        LocalInvocationId = "local_invocation_id",
        LocalInvocationIndex = "local_invocation_index",
        WorkgroupId = "workgroup_id",
        NumWorkgroups = "num_workgroups",
        SubgroupId = "subgroup_id",
        NumSubgroups = "num_subgroups",
        SubgroupSize = "subgroup_size",
        SubgroupInvocationId = "subgroup_invocation_id",
        VertexIndex = "vertex_index",
        InstanceIndex = "instance_index",
        Position = "position",
        FrontFacing = "front_facing",
        SampleIndex = "sample_index",
        SampleMask = "sample_mask",
        FragDepth = "frag_depth",
        PointSize = "point_size",
        PointCoord = "point_coord",
        ClipDistances = "clip_distances",
        Layer = "layer",
        PrimitiveIndex = "primitive_index",
        ViewIndex = "view_index",
    }
}

/// Whether a port enters or leaves.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    In,
    Out,
}

impl Builtin {
    /// For the clip distances, that of each.
    pub fn ty(self) -> Type {
        use Builtin::*;
        match self {
            GlobalInvocationId | LocalInvocationId | WorkgroupId | NumWorkgroups => Type::Vector(Scalar::U32, 3),
            Position => Type::Vector(Scalar::F32, 4),
            FrontFacing => Type::BOOL,
            FragDepth | PointSize | ClipDistances => Type::Scalar(Scalar::F32),
            PointCoord => Type::Vector(Scalar::F32, 2),
            Layer | PrimitiveIndex | ViewIndex => Type::U32,
            LocalInvocationIndex | VertexIndex | InstanceIndex | SampleIndex | SampleMask => Type::U32,
            SubgroupId | NumSubgroups | SubgroupSize | SubgroupInvocationId => Type::U32,
        }
    }

    /// Those that a stage can take, or give.
    pub fn of(stage: Stage, direction: Direction) -> &'static [Self] {
        use Builtin::*;
        const IN_WORKGROUPS: &[Builtin] = &[
            GlobalInvocationId,
            LocalInvocationId,
            LocalInvocationIndex,
            WorkgroupId,
            NumWorkgroups,
            SubgroupId,
            NumSubgroups,
            SubgroupSize,
            SubgroupInvocationId,
            ViewIndex,
        ];
        let without_views = &IN_WORKGROUPS[..IN_WORKGROUPS.len() - 1];
        let all: ByStage<&[_]> = match direction {
            Direction::In => ByStage {
                compute: without_views,
                vertex: &[VertexIndex, InstanceIndex, ViewIndex],
                fragment: &[
                    SubgroupSize,
                    SubgroupInvocationId,
                    Position,
                    FrontFacing,
                    SampleIndex,
                    SampleMask,
                    PointCoord,
                    ClipDistances,
                    Layer,
                    PrimitiveIndex,
                    ViewIndex,
                ],
                task: without_views,
                mesh: IN_WORKGROUPS,
            },
            Direction::Out => ByStage {
                compute: &[],
                vertex: &[Position, PointSize, ClipDistances, Layer],
                fragment: &[SampleMask, FragDepth],
                task: &[],
                mesh: &[Position, ClipDistances],
            },
        };
        all.of(stage)
    }

    pub fn is_of_subgroup(self) -> bool {
        matches!(self, Self::SubgroupId | Self::NumSubgroups | Self::SubgroupSize | Self::SubgroupInvocationId)
    }
}

/// That of a module which only evaluates constants.
impl Default for Interface {
    fn default() -> Self {
        Self::new(Stage::Compute, [1; 3])
    }
}

impl Interface {
    pub fn new(stage: Stage, workgroup_size: [u32; 3]) -> Self {
        Self {
            stage,
            workgroup_size,
            params: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            invariants: Vec::new(),
            payload: None,
            mesh_size: None,
        }
    }

    /// The size of a workgroup, in a stage that has them.
    pub fn workgroup(&self) -> Option<[u32; 3]> {
        stage::has_workgroups(self.stage).then_some(self.workgroup_size)
    }

    pub fn ports_mut(&mut self, direction: Direction) -> &mut Vec<Port> {
        if direction == Direction::In { &mut self.inputs } else { &mut self.outputs }
    }

    /// The by-value parameters.
    pub fn values(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| param.kind == ParamKind::Value)
    }

    /// Those as a `repr(C)` struct: its fields, and the end of the last.
    pub fn value_fields(&self) -> (Vec<Field>, u32) {
        let (fields, end, _) = Layout::place(0, self.values().map(|param| param.layout().clone()));
        (fields, end)
    }

    /// The number of the `#[spec]` parameter at this index, which is its `SpecId` in the twin.
    pub fn spec_id(&self, param: usize) -> u32 {
        self.params[..param].iter().filter(|param| param.kind == ParamKind::Spec).count() as u32
    }

    pub fn has_each(&self) -> bool {
        self.params.iter().any(|param| param.portion.is_each())
    }

    pub fn reads(&self, builtin: Builtin) -> bool {
        self.inputs.iter().any(|input| input.kind == PortKind::Builtin(builtin))
    }
}

impl PortKind {
    pub fn location(&self) -> Option<u32> {
        match *self {
            Self::Varying { location, .. } | Self::Attribute { location, .. } | Self::Color { location } => {
                Some(location)
            }
            Self::Builtin(_) | Self::ClipDistance { .. } | Self::Spec { .. } => None,
        }
    }
}

impl Param {
    /// A built-in, until its fields are changed.
    pub fn new(name: Rc<str>, span: Span) -> Self {
        Self { name, span, kind: ParamKind::Builtin, portion: Portion::Whole, memory: None, layout: None }
    }

    pub fn layout(&self) -> &Rc<Layout> {
        self.layout.as_ref().expect("a parameter that the host passes as bytes has a layout")
    }

    pub fn memory(&self) -> MemoryId {
        self.memory.expect("a value, a buffer and an image have a memory")
    }
}
