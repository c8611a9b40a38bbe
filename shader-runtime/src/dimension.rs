//! The shapes that an image can have, as types.

use core::fmt::Debug;

use glam::{UVec2, UVec3};

use crate::sealed::Sealed;

/// The shape of an image or a texture.
pub trait Dimension: Sealed + Copy + Debug + Send + Sync + 'static {
    /// What `size()` gives: a `u32`, `UVec2` or `UVec3`, without layers or samples.
    type Size: Copy + Debug;
    /// What it takes to make one on the CPU.
    type Extent: Copy + Debug;
    #[doc(hidden)]
    const KIND: DimensionKind;
    /// The width, the height, and the depth or the number of layers or samples.
    #[doc(hidden)]
    fn volume(extent: Self::Extent) -> UVec3;
    #[doc(hidden)]
    fn size(volume: UVec3) -> Self::Size;
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DimensionKind {
    D1,
    D2,
    D3,
    Cube,
    D2Array,
    D2Multisampled,
    CubeArray,
}

macro_rules! dimensions {
    ($(#[$doc:meta] $name:ident: $extent:ty => $size:ty, $volume:expr, $to_size:expr;)*) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {}

        impl Sealed for $name {}

        impl Dimension for $name {
            type Size = $size;
            type Extent = $extent;
            const KIND: DimensionKind = DimensionKind::$name;

            fn volume(extent: $extent) -> UVec3 {
                ($volume)(extent)
            }

            fn size(volume: UVec3) -> $size {
                ($to_size)(volume)
            }
        }
    )*};
}

dimensions! {
    /// A row of texels. Its extent is its width.
    D1: u32 => u32, |width| UVec3::new(width, 1, 1), |volume: UVec3| volume.x;
    /// A rectangle. Its extent is `[width, height]`.
    D2: [u32; 2] => UVec2, |size| UVec2::from(size).extend(1), UVec3::truncate;
    /// A box. Its extent is `[width, height, depth]`.
    D3: [u32; 3] => UVec3, UVec3::from, core::convert::identity;
    /// Six square faces, in the order +x, -x, +y, -y, +z, -z. Its extent is the length of a side.
    Cube: u32 => UVec2, |side| UVec3::new(side, side, 6), UVec3::truncate;
    /// Rectangles of one size. Its extent is `[width, height, layers]`.
    D2Array: [u32; 3] => UVec2, UVec3::from, UVec3::truncate;
    /// A rectangle with several samples in each texel. Its extent is `[width, height, samples]`.
    D2Multisampled: [u32; 3] => UVec2, UVec3::from, UVec3::truncate;
    /// Cubes of one size. Its extent is `[side, cubes]`.
    CubeArray: [u32; 2] => UVec2, |[side, cubes]: [u32; 2]| UVec3::new(side, side, cubes.saturating_mul(6)), UVec3::truncate;
}

impl DimensionKind {
    pub(crate) fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    /// The volume of the given mipmap level. Layers don't shrink.
    pub(crate) fn level_volume(self, volume: UVec3, level: u32) -> UVec3 {
        let shrunk = (volume >> level).max(UVec3::ONE);
        if self == Self::D3 { shrunk } else { shrunk.with_z(volume.z) }
    }

    /// The levels of a whole mipmap chain.
    pub(crate) fn full_levels(self, volume: UVec3) -> u32 {
        match self {
            Self::D2Multisampled => 1,
            Self::D3 => volume.max_element().ilog2() + 1,
            _ => volume.x.max(volume.y).ilog2() + 1,
        }
    }
}
