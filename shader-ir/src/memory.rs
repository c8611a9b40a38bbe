//! What loads, stores and image operations name.

use std::rc::Rc;

use crate::layout::Layout;
use crate::op::named;
use crate::{MemoryId, Module, Scalar, SpliceId, Type, Value};

#[derive(Clone)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Memory {
    pub kind: MemoryKind,
    /// For a slice, the element.
    pub ty: Type,
    /// How the host lays it out, if the host can see it.
    pub layout: Option<Rc<Layout>>,
    /// Present if it is a descriptor.
    pub binding: Option<Binding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum MemoryKind {
    /// An array of one call of a function, which is indexed at run time.
    Local,
    /// A variable of one invocation that all its functions share, with the value that it starts from.
    Private(Value),
    Table(Value),
    /// A constant that rustc evaluates.
    Spliced(SpliceId),
    /// A task shader's payload is one of these.
    Workgroup,
    /// The same as its mesh shader has it, only to read.
    Payload,
    Slice {
        writable: bool,
    },
    /// A uniform buffer. Before `passes::parameters`, a by-value parameter is one without a binding.
    Constant,
    /// A struct of the by-value parameters. It is in a uniform buffer if it has a binding, and otherwise in the stage's
    /// push constants.
    Parameters,
    /// A storage buffer that never changes. It is read in whole words, so its narrow numbers need no device feature.
    Packed,
    /// A texture, an array of them or a storage image.
    Image(ImageType),
    /// With the length of an array of them.
    Sampler(Option<u32>),
    RayScene,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct ImageType {
    pub dimension: Dimension,
    pub component: Scalar,
    pub class: ImageClass,
    /// The length of an array of textures. That of a slice is `ANY_COUNT`.
    pub count: Option<u32>,
    /// Whether each descriptor has a sampler too. An operation then names the memory twice.
    pub is_combined: bool,
}

/// Stands for the length of a slice of textures.
pub const ANY_COUNT: u32 = 0;

named! {
    pub enum Dimension {
        D1 = "D1",
        D2 = "D2",
        D3 = "D3",
        Cube = "Cube",
        D2Array = "D2Array",
        D2Multisampled = "D2Multisampled",
        CubeArray = "CubeArray",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum ImageClass {
    Sampled,
    Depth,
    /// With the number that the library gives its format.
    Storage {
        format: u32,
        writable: bool,
    },
}

impl MemoryKind {
    pub fn is_writable(self) -> bool {
        matches!(self, Self::Local | Self::Private(_) | Self::Workgroup | Self::Slice { writable: true })
    }
}

impl Memory {
    pub fn new(kind: MemoryKind, ty: Type) -> Self {
        Self { kind, ty, layout: None, binding: None }
    }

    pub fn local(ty: Type) -> Self {
        Self::new(MemoryKind::Local, ty)
    }

    pub fn layout(&self) -> &Rc<Layout> {
        self.layout.as_ref().expect("a buffer has a layout")
    }

    pub fn is_written_by_others(&self) -> bool {
        matches!(self.kind, MemoryKind::Workgroup | MemoryKind::Slice { writable: true })
    }
}

impl Module {
    pub fn workgroup_memories(&self) -> Vec<MemoryId> {
        self.memory_ids().filter(|id| self.memory(*id).kind == MemoryKind::Workgroup).collect()
    }

    /// The bytes of workgroup memory that count against a device's limit.
    pub fn workgroup_bytes(&self) -> u64 {
        let own = self.workgroup_memories().into_iter().filter(|id| Some(*id) != self.interface.payload);
        workgroup_size(&Type::Struct(own.map(|id| self.memory(id).ty.clone()).collect())).0
    }

    /// Likewise, those of its payload.
    pub fn payload_bytes(&self) -> u64 {
        self.interface.payload.map_or(0, |id| workgroup_size(&self.memory(id).ty).0)
    }
}

/// The bytes that a type takes in workgroup memory, and its alignment there, by Vulkan's rule for its limit.
fn workgroup_size(ty: &Type) -> (u64, u64) {
    let bytes = |lane: Scalar| if lane == Scalar::Bool { 4 } else { u64::from(lane.bytes()) };
    match ty {
        Type::Scalar(scalar) => (bytes(*scalar), bytes(*scalar)),
        Type::Vector(lane, len) => (bytes(*lane) * u64::from(*len), bytes(*lane) * u64::from(len.next_power_of_two())),
        Type::Array(element, len) => {
            let (size, align) = workgroup_size(element);
            (size.next_multiple_of(align).saturating_mul((*len).into()).min(1 << 40), align)
        }
        Type::Struct(fields) => {
            let place = |(end, most): (u64, u64), (size, align): (u64, u64)| {
                (end.next_multiple_of(align) + size, most.max(align))
            };
            let (end, align) = fields.iter().map(workgroup_size).fold((0, 1), place);
            (end.next_multiple_of(align), align)
        }
        Type::Pointer => unreachable!("a module has no pointers"),
    }
}
