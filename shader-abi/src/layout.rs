//! What an engine needs to know to run a companion's `SPIRV` itself.

use crate::Stage;

/// The interface of a companion's `SPIRV` module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Layout {
    /// The entry point's name, which is the function's.
    pub entry_point: &'static str,
    /// The pipeline stage.
    pub stage: Stage,
    /// The subgroup size that the pipeline must require, from the option `subgroup_size`.
    pub subgroup_size: Option<u32>,
    /// Descriptors, in parameter order.
    pub bindings: &'static [Binding],
    /// The by-value parameters. They are push constants, unless `bindings` has one of kind
    /// [`BindingKind::Parameters`]. With `#[each]` parameters the last is `grid`: three `u32`s, which count the
    /// invocations along x, y and z.
    pub values: &'static [Value],
    /// Specialization constants, in parameter order.
    pub spec_constants: &'static [SpecConstant],
    /// A vertex shader's buffers, in parameter order.
    pub vertex_buffers: &'static [VertexBuffer],
    /// A fragment shader's colour outputs, by location.
    pub targets: &'static [Components],
}

/// One descriptor binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Binding {
    /// The parameter's name.
    pub name: &'static str,
    /// The descriptor set.
    pub set: u32,
    /// The binding within the set.
    pub binding: u32,
    /// What to bind.
    pub kind: BindingKind,
    /// The number of descriptors: 1, or the length of an array. It is 0 for a slice of textures, which has any number.
    pub count: u32,
}

/// What a [`Binding`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BindingKind {
    /// A storage buffer, for a slice.
    StorageBuffer {
        /// Bytes from one element to the next.
        stride: u32,
        /// Whether the shader may write to it.
        writable: bool,
    },
    /// A uniform buffer, for a `&T`.
    UniformBuffer {
        /// The bytes to bind: the size of `T`, rounded up to 16.
        size: u32,
    },
    /// The uniform buffer of the by-value parameters, when they don't fit in the stage's push constants.
    Parameters {
        /// The bytes to bind.
        size: u32,
    },
    /// A sampled image.
    Texture,
    /// A storage image.
    StorageImage,
    /// A sampler.
    Sampler,
    /// A combined image sampler.
    CombinedTexture,
    /// A top-level acceleration structure.
    AccelerationStructure,
}

/// Where a by-value parameter's bytes go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Value {
    /// The parameter's name.
    pub name: &'static str,
    /// Its byte offset in the push constants, or in the uniform buffer.
    pub offset: u32,
    /// Its size in bytes.
    pub size: u32,
}

/// A `#[spec]` parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SpecConstant {
    /// The parameter's name.
    pub name: &'static str,
    /// Its `SpecId`.
    pub id: u32,
    /// The bytes that Vulkan takes for it: 4 for a `bool`.
    pub size: u32,
}

/// An `#[input]` parameter of a vertex shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct VertexBuffer {
    /// The parameter's name.
    pub name: &'static str,
    /// Bytes from one element to the next.
    pub stride: u32,
    /// Whether it advances with each instance, not with each vertex.
    pub per_instance: bool,
    /// Its scalars and vectors.
    pub attributes: &'static [Attribute],
}

/// One vertex attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Attribute {
    /// The input location.
    pub location: u32,
    /// The byte offset within an element.
    pub offset: u32,
    /// What is stored there.
    pub components: Components,
}

/// A scalar or a vector that crosses a stage's boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Components {
    /// How the bits are read.
    pub kind: NumberKind,
    /// The width of one component.
    pub bits: u32,
    /// From 1 to 4.
    pub count: u32,
}

/// How a number's bits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NumberKind {
    /// Floating point.
    Float,
    /// An unsigned integer.
    Unsigned,
    /// A signed integer.
    Signed,
    /// An unsigned integer that stands for a number from 0 to 1.
    Unorm,
    /// A signed integer that stands for a number from -1 to 1.
    Snorm,
}

/// Constructors for the macro's expansion, whose arguments are the fields in order.
macro_rules! constructors {
    ($($name:ident($($field:ident: $ty:ty),*);)*) => {$(
        impl $name {
            #[doc(hidden)]
            #[allow(clippy::too_many_arguments, reason = "only the macro calls it")]
            pub const fn __new($($field: $ty),*) -> Self {
                Self { $($field),* }
            }
        }
    )*};
}

constructors! {
    Layout(
        entry_point: &'static str,
        stage: Stage,
        subgroup_size: Option<u32>,
        bindings: &'static [Binding],
        values: &'static [Value],
        spec_constants: &'static [SpecConstant],
        vertex_buffers: &'static [VertexBuffer],
        targets: &'static [Components]
    );
    Binding(name: &'static str, set: u32, binding: u32, kind: BindingKind, count: u32);
    Value(name: &'static str, offset: u32, size: u32);
    SpecConstant(name: &'static str, id: u32, size: u32);
    VertexBuffer(name: &'static str, stride: u32, per_instance: bool, attributes: &'static [Attribute]);
    Attribute(location: u32, offset: u32, components: Components);
    Components(kind: NumberKind, bits: u32, count: u32);
}
