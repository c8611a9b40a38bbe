//! How textures are read between and beyond their texels.

/// How a shader *samples* a texture, which is to read it at any point. A sampler says whether the nearest texels are
/// blended, and what lies past the texture's edges. It is a plain value, which the host passes to the shader.
///
/// ```
/// use shader_runtime::{AddressMode, prelude::*};
///
/// #[shader(compute, workgroup_size(64))]
/// fn look_up(stripes: &Texture2d, sampler: Sampler, #[each] x: &mut f32) {
///     *x = stripes.sample_level(sampler, vec2(*x, 0.5), 0.0).x; // the texture reaches from 0 to 1
/// }
///
/// let gpu = Device::new()?;
/// let stripes = gpu.image_from::<R8Unorm>([2, 1], &[0, 255])?;
/// let tiled = Sampler::NEAREST.address(AddressMode::Repeat);
/// let mut places = gpu.buffer(&[0.25, 0.75, 1.25])?;
/// look_up::dispatch(&gpu, 3, &stripes, tiled, &mut places)?;
/// assert_eq!(places.to_vec()?, [0.0, 1.0, 0.0]);
/// # Ok::<(), shader_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub(crate) filter: Filter,
    pub(crate) mipmap_filter: Filter,
    pub(crate) address: [AddressMode; 3],
    pub(crate) anisotropy: u8,
}

/// A sampler that compares depths, for a depth texture's `sample_compare`. [`Sampler::compare`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ComparisonSampler {
    pub(crate) sampler: Sampler,
    pub(crate) compare: Compare,
}

/// What lies between texels, or between mipmap levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest one.
    Nearest,
    /// A weighted mean of the neighbours.
    Linear,
}

/// What lies outside the coordinates 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AddressMode {
    /// The texel at the edge.
    Clamp,
    /// The texture again.
    Repeat,
    /// The texture again, flipped each time.
    Mirror,
    /// Zeros.
    Border,
}

/// A test of a new value against a stored one: `Less` passes when `new < stored`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compare {
    /// Nothing passes.
    Never,
    /// `<`
    Less,
    /// `==`
    Equal,
    /// `<=`
    LessEqual,
    /// `>`
    Greater,
    /// `!=`
    NotEqual,
    /// `>=`
    GreaterEqual,
    /// Everything passes.
    Always,
}

impl Sampler {
    /// The nearest texel of the nearest level, clamped to the edge.
    pub const NEAREST: Self = Self::filtering(Filter::Nearest);

    /// Linear between texels and between levels, clamped to the edge.
    pub const LINEAR: Self = Self::filtering(Filter::Linear);

    const fn filtering(filter: Filter) -> Self {
        Self { filter, mipmap_filter: filter, address: [AddressMode::Clamp; 3], anisotropy: 1 }
    }

    /// Sets what lies outside the texture, along every axis.
    #[must_use]
    pub const fn address(self, mode: AddressMode) -> Self {
        self.address_per_axis([mode; 3])
    }

    /// Sets what lies outside the texture along x, y and z.
    #[must_use]
    pub const fn address_per_axis(self, address: [AddressMode; 3]) -> Self {
        Self { address, ..self }
    }

    /// Sets the filter between mipmap levels.
    #[must_use]
    pub const fn mipmap_filter(self, mipmap_filter: Filter) -> Self {
        Self { mipmap_filter, ..self }
    }

    /// Allows up to `samples` samples along a slanted surface. The device may take fewer, and the CPU takes one.
    #[must_use]
    pub const fn anisotropy(self, samples: u8) -> Self {
        Self { anisotropy: samples, ..self }
    }

    /// A sampler that tests a reference depth against each texel, and filters the results.
    #[must_use]
    pub const fn compare(self, compare: Compare) -> ComparisonSampler {
        ComparisonSampler { sampler: self, compare }
    }
}

impl Compare {
    pub(crate) fn passes(self, new: f32, stored: f32) -> bool {
        match self {
            Self::Never => false,
            Self::Less => new < stored,
            Self::Equal => new == stored,
            Self::LessEqual => new <= stored,
            Self::Greater => new > stored,
            Self::NotEqual => new != stored,
            Self::GreaterEqual => new >= stored,
            Self::Always => true,
        }
    }
}
