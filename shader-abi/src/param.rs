//! An entry point's parameters.

/// What a parameter is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ParamKind {
    /// `#[builtin(...)]`
    Builtin,
    /// A fragment shader's `#[input]`.
    Varyings,
    /// `#[workgroup]`, `#[payload]` or `#[output]`
    Workgroup,
    /// `T`, whose bytes are copied into the [`Block`](crate::Block).
    Value,
    /// `#[spec] T`, a specialization constant. A `bool` takes 4 bytes.
    Spec,
    /// `&T`, a uniform buffer, which is bound with its size rounded up to 16.
    Uniform,
    /// A storage buffer. A twin's is bound with a range that is a multiple of 4, and that holds at least one element
    /// past the slice.
    Slice(SliceUsage),
    /// `&I`, for a sampled image, or an array or a slice of them.
    Texture,
    /// The same with a sampler in each descriptor.
    CombinedTexture,
    /// `&RayScene`, an acceleration structure.
    RayScene,
    /// `&I` or `&mut I`, for a storage image.
    StorageImage {
        /// Whether it is `&mut`.
        writable: bool,
    },
    /// A sampler of either kind, or an array of them.
    Sampler,
}

/// What a shader does with a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum SliceUsage {
    /// `&[T]`
    Read,
    /// `&mut [T]`
    Write,
    /// `&[AtomicU32]` and the like, for which the host lends plain numbers.
    Atomics,
    /// `&[T]`, where `T` has atomics among its fields or elements.
    HoldsAtomics,
    /// A vertex shader's `#[input]`. The twin reads element `vertex_index` itself, or zeros past the end, so its
    /// pipeline has no vertex input state.
    Vertices,
    /// `#[input(instance)]`: likewise with `instance_index`.
    Instances,
}

/// What of a slice one invocation is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Portion {
    /// All of it. This also stands for what is no slice.
    Whole,
    /// `&mut T`, or `&T` with atomics: the only element.
    Only,
    /// `#[each] &T`: the element with its own number.
    Element,
    /// `#[each] &[T]`: one of as many equal parts as the grid has invocations.
    Share,
    /// `#[each(chunks(n))] &[T]`: the next `n` elements, or those that are left.
    Chunk(u32),
}

impl Portion {
    /// Whether each invocation has its own.
    #[inline]
    pub fn is_each(self) -> bool {
        !matches!(self, Self::Whole | Self::Only)
    }
}

impl ParamKind {
    /// Whether the host passes an argument for it.
    pub fn has_argument(self) -> bool {
        !matches!(self, Self::Builtin | Self::Varyings | Self::Workgroup)
    }

    /// Whether it is a descriptor in the twin.
    pub fn is_descriptor(self) -> bool {
        self.has_argument() && !matches!(self, Self::Value | Self::Spec)
    }

    /// Whether the portable module takes it as a vertex buffer.
    pub fn is_vertex_buffer(self) -> bool {
        matches!(self, Self::Slice(SliceUsage::Vertices | SliceUsage::Instances))
    }

    /// Whether the shader may write to the host's buffer or image.
    #[inline]
    pub fn is_written(self) -> bool {
        use SliceUsage::*;
        matches!(self, Self::Slice(Write | Atomics | HoldsAtomics) | Self::StorageImage { writable: true })
    }
}

/// One argument of `dispatch`, `draw` or `with`, and how it reaches the twin. A tuple, an `Option` or a struct of slices
/// is one for each of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    /// The parameter's name.
    pub name: &'static str,
    /// What it is.
    pub kind: ParamKind,
    /// What of a slice each invocation is given. The twin takes for granted that the slice has that.
    pub portion: Portion,
    /// The bytes of the value, the pointee or the element, if the host passes those and they are known.
    pub size: Option<u32>,
    /// A descriptor's binding, or a specialization constant's `SpecId`.
    pub binding: u32,
    /// The length of an array of descriptors, and otherwise 1. A slice of textures has 0, and its length is the next
    /// argument.
    pub count: u32,
    /// Where in the block a value's bytes go. For a slice, two `u32`s go there: the index of its first element, and
    /// its length.
    pub offset: u32,
}
