//! SPIR-V types as trees, independent of any module.

mod display;
mod rules;
mod size;

use crate::spirv::Dim;
use crate::{Decoration, ImageFormat, StorageClass};

/// A SPIR-V type.
///
/// [`Struct`](Self::Struct), [`Array`](Self::Array) and [`RuntimeArray`](Self::RuntimeArray) have no layout, as
/// function, private and workgroup memory require. Buffers and push constants take
/// [`LaidOutStruct`](Self::LaidOutStruct), [`StridedArray`](Self::StridedArray) and
/// [`StridedRuntimeArray`](Self::StridedRuntimeArray), whose layout is part of the type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SpirVType {
    /// No value: the result of a function that returns nothing.
    Void,
    /// True or false. It has no size, so no buffer can hold it.
    Bool,
    /// An integer.
    Int {
        /// 8, 16, 32 or 64 bits.
        width: u32,
        /// Whether the integer is signed.
        signed: bool,
    },
    /// An IEEE 754 float.
    Float {
        /// 16, 32 or 64 bits.
        width: u32,
    },
    /// A vector of scalars.
    Vector {
        /// A bool, an integer or a float.
        element: Box<SpirVType>,
        /// 2, 3 or 4; also 8 or 16 in a module with the `Vector16` capability.
        count: u32,
    },
    /// A matrix, by columns.
    Matrix {
        /// A vector of floats.
        column_type: Box<SpirVType>,
        /// 2, 3 or 4.
        column_count: u32,
    },
    /// An array of fixed length.
    Array {
        /// The type of each element.
        element: Box<SpirVType>,
        /// At least 1.
        length: u32,
    },
    /// An array whose length is known only at run time.
    RuntimeArray(Box<SpirVType>),
    /// A struct, by the types of its members.
    Struct(Vec<SpirVType>),
    /// A pointer.
    Pointer {
        /// The kind of memory pointed into.
        storage_class: StorageClass,
        /// The type pointed to.
        pointee: Box<SpirVType>,
    },
    /// A function's signature.
    Function {
        /// The type of the result, or `Void`.
        return_type: Box<SpirVType>,
        /// The types of the parameters.
        param_types: Vec<SpirVType>,
    },
    /// An image without a sampler.
    Image {
        /// The type of a texel's components: an integer, a float or `Void`.
        sampled_type: Box<SpirVType>,
        /// The image's shape.
        dim: ImageDim,
        /// 0 for colour, 1 for depth, 2 for unknown.
        depth: u32,
        /// 1 for an image with layers, otherwise 0.
        arrayed: u32,
        /// 1 for a multisampled image, otherwise 0.
        ms: u32,
        /// 1 for a sampled image, 2 for a storage image, 0 for unknown.
        sampled: u32,
        /// The format of a storage image's texels.
        format: ImageFormat,
    },
    /// A sampler.
    Sampler,
    /// An image of the given type combined with a sampler.
    SampledImage(Box<SpirVType>),
    /// A struct whose members have offsets.
    LaidOutStruct {
        /// The members, in order.
        members: Vec<StructMember>,
        /// Whether the struct is a whole buffer.
        kind: StructKind,
    },
    /// An array of fixed length with an `ArrayStride`.
    StridedArray {
        /// The type of each element.
        element: Box<SpirVType>,
        /// At least 1.
        length: u32,
        /// The bytes from one element to the next.
        stride: u32,
    },
    /// A runtime array with an `ArrayStride`.
    StridedRuntimeArray {
        /// The type of each element.
        element: Box<SpirVType>,
        /// The bytes from one element to the next.
        stride: u32,
    },
    /// An array whose length is a specialization constant.
    SpecArray {
        /// The type of each element.
        element: Box<SpirVType>,
        /// The constant's `SpecId`. Reflection gives `None` for a length computed from other constants.
        spec_id: Option<u32>,
        /// The length when every constant has its default value.
        default_length: u32,
    },
    /// An array with an `ArrayStride` whose length is a specialization constant.
    StridedSpecArray {
        /// The type of each element.
        element: Box<SpirVType>,
        /// The constant's `SpecId`, as for [`SpecArray`](Self::SpecArray).
        spec_id: Option<u32>,
        /// The length when every constant has its default value.
        default_length: u32,
        /// The bytes from one element to the next.
        stride: u32,
    },
    /// A ray-tracing acceleration structure.
    AccelerationStructure,
    /// The state of a ray query.
    RayQuery,
    /// A pointer into `PhysicalStorageBuffer` memory. It leaves out its pointee, which may contain the pointer itself.
    /// The writer declares it as a pointer to `u32`; use [`Pointer`](Self::Pointer) to name another pointee.
    BufferAddress,
    /// A matrix that a whole subgroup holds, from `SPV_KHR_cooperative_matrix`. Reflection gives
    /// [`Other`](Self::Other) for one.
    CooperativeMatrix {
        /// An integer or a float.
        component: Box<SpirVType>,
        /// At least 1.
        rows: u32,
        /// At least 1.
        columns: u32,
        /// 0 for the left factor, 1 for the right one, 2 for an accumulator.
        usage: u32,
    },
    /// A type that reflection has no variant for, such as a cooperative matrix. The writer refuses it.
    Other {
        /// The opcode that declares the type.
        opcode: u32,
    },
}

impl SpirVType {
    /// A 32-bit unsigned integer.
    pub const U32: Self = Self::Int { width: 32, signed: false };
    /// A 32-bit signed integer.
    pub const I32: Self = Self::Int { width: 32, signed: true };
    /// A 32-bit float.
    pub const F32: Self = Self::Float { width: 32 };

    /// A vector of `count` times `element`.
    pub fn vector(element: Self, count: u32) -> Self {
        Self::Vector { element: Box::new(element), count }
    }

    /// A matrix of `column_count` times `column_type`.
    pub fn matrix(column_type: Self, column_count: u32) -> Self {
        Self::Matrix { column_type: Box::new(column_type), column_count }
    }

    /// An array of `length` times `element`, with no layout.
    pub fn array(element: Self, length: u32) -> Self {
        Self::Array { element: Box::new(element), length }
    }

    /// A pointer to `pointee` in `storage_class`.
    pub fn pointer(storage_class: StorageClass, pointee: Self) -> Self {
        Self::Pointer { storage_class, pointee: Box::new(pointee) }
    }

    /// Whether this is a bool, an integer or a float.
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Bool | Self::Int { .. } | Self::Float { .. })
    }

    /// The element type, if this is any kind of array.
    pub fn array_element(&self) -> Option<&Self> {
        match self {
            Self::Array { element, .. }
            | Self::RuntimeArray(element)
            | Self::StridedArray { element, .. }
            | Self::StridedRuntimeArray { element, .. }
            | Self::SpecArray { element, .. }
            | Self::StridedSpecArray { element, .. } => Some(element),
            _ => None,
        }
    }

    /// The length, if this is an array that has one. A specialized length is given at its default.
    pub fn array_length(&self) -> Option<u32> {
        match *self {
            Self::Array { length, .. } | Self::StridedArray { length, .. } => Some(length),
            Self::SpecArray { default_length, .. } | Self::StridedSpecArray { default_length, .. } => {
                Some(default_length)
            }
            _ => None,
        }
    }

    /// What remains after taking off every level of array.
    pub(crate) fn innermost_element(&self) -> &Self {
        self.array_element().map_or(self, Self::innermost_element)
    }
}

/// A member of a [`SpirVType::LaidOutStruct`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructMember {
    /// The member's type. A struct or an array must itself be laid out.
    pub ty: SpirVType,
    /// The bytes from the start of the struct.
    pub offset: u32,
    /// Decorations other than `Offset`. A matrix needs `MatrixStride`, and `ColMajor` or `RowMajor`.
    pub decorations: Vec<Decoration>,
}

impl StructMember {
    /// A member with no decoration but its offset.
    pub fn new(ty: SpirVType, offset: u32) -> Self {
        Self { ty, offset, decorations: Vec::new() }
    }

    /// The member with one more decoration.
    #[must_use]
    pub fn with(mut self, decoration: Decoration) -> Self {
        self.decorations.push(decoration);
        self
    }
}

/// The role of a [`SpirVType::LaidOutStruct`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StructKind {
    /// Data inside a buffer.
    #[default]
    Plain,
    /// A whole uniform buffer, storage buffer or push-constant block, decorated `Block`.
    Block,
    /// A whole storage buffer in the `Uniform` storage class, decorated `BufferBlock`. Gone from SPIR-V 1.4.
    BufferBlock,
}

/// The shape of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImageDim {
    /// A row of texels.
    Dim1D,
    /// A plane of texels.
    Dim2D,
    /// A volume of texels.
    Dim3D,
    /// Six square faces.
    Cube,
    /// A plane addressed in texels, not from 0 to 1.
    Rect,
    /// A texel buffer.
    Buffer,
    /// An input attachment.
    SubpassData,
    /// A colour attachment in tile memory.
    TileImageData,
}

macro_rules! convert_dims {
    ($($ours:ident = $theirs:ident),*) => {
        impl From<ImageDim> for Dim {
            fn from(dim: ImageDim) -> Self {
                match dim { $(ImageDim::$ours => Self::$theirs),* }
            }
        }

        impl From<Dim> for ImageDim {
            fn from(dim: Dim) -> Self {
                match dim { $(Dim::$theirs => Self::$ours),* }
            }
        }
    };
}

convert_dims! {
    Dim1D = Dim1D, Dim2D = Dim2D, Dim3D = Dim3D, Cube = DimCube, Rect = DimRect, Buffer = DimBuffer,
    SubpassData = DimSubpassData, TileImageData = DimTileImageDataEXT
}
