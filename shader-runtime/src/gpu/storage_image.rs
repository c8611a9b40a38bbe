//! Images that a shader reads and writes one texel at a time.

use alloc::vec::Vec;
use core::marker::PhantomData;

use glam::{UVec2, UVec3};

use super::cpu::Volume;
use crate::dimension::{D1, D2, D2Array, D3, Dimension};
use crate::format::{Color, R32Sint, R32Uint, StorageFormat};

/// An image whose texels a shader reads and writes one by one. The host passes an `Image` of the same format. When the
/// shader runs on the CPU, this type holds the texels itself.
///
/// A load outside the image gives zeros, and a store there does nothing.
///
/// ```
/// use shader_runtime::prelude::*;
///
/// #[shader(compute, workgroup_size(8, 8))]
/// fn number(#[builtin(global_invocation_id)] id: UVec3, table: &mut StorageImage2d<R32Uint>) {
///     table.store(id.xy(), UVec4::splat(id.y * 10 + id.x));
/// }
///
/// let gpu = Device::new()?;
/// let mut table = gpu.image::<R32Uint>([2, 2])?;
/// number::dispatch(&gpu, [2, 2], &mut table)?;
/// assert_eq!(table.to_vec()?, [0, 1, 10, 11]);
/// # Ok::<(), shader_runtime::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct StorageImage<D: Dimension, F: StorageFormat> {
    pub(crate) texels: Volume<F::Texel>,
    dimension: PhantomData<D>,
}

/// A row of texels to load and store.
pub type StorageImage1d<F> = StorageImage<D1, F>;
/// A rectangle of texels to load and store.
pub type StorageImage2d<F> = StorageImage<D2, F>;
/// A box of texels to load and store.
pub type StorageImage3d<F> = StorageImage<D3, F>;
/// Layers of texels to load and store.
pub type StorageImage2dArray<F> = StorageImage<D2Array, F>;

/// For the CPU only.
impl<D: Dimension, F: StorageFormat> StorageImage<D, F> {
    /// An image of zeros.
    ///
    /// # Panics
    ///
    /// If the extent is empty.
    #[track_caller]
    pub fn new(extent: D::Extent) -> Self {
        Self { texels: Volume::from_fn(D::volume(extent), |_| F::Texel::default()), dimension: PhantomData }
    }

    /// An image of the given texels, row by row.
    ///
    /// # Panics
    ///
    /// If the extent is empty, or the texels don't fill it exactly.
    #[track_caller]
    pub fn from_texels(extent: D::Extent, texels: &[F::Texel]) -> Self {
        Self { texels: Volume::new(D::volume(extent), texels.to_vec()), dimension: PhantomData }
    }

    /// Its texels, row by row.
    pub fn texels(&self) -> &[F::Texel] {
        &self.texels.items
    }

    /// A copy of its texels, row by row.
    pub fn to_vec(&self) -> Vec<F::Texel> {
        self.texels().to_vec()
    }
}

impl<D: Dimension, F: StorageFormat> StorageImage<D, F> {
    /// Its size in texels.
    pub fn size(&self) -> D::Size {
        D::size(self.texels.size)
    }
}

impl<F: StorageFormat> StorageImage2dArray<F> {
    /// The number of layers.
    pub fn layers(&self) -> u32 {
        self.texels.size.z
    }
}

macro_rules! access {
    ($($image:ident($($arg:ident: $ty:ty),*) => $place:expr;)*) => {$(
        impl<F: StorageFormat> $image<F> {
            /// Reads a texel.
            pub fn load(&self, $($arg: $ty),*) -> Color<F> {
                self.texels.get($place).map(F::decode).unwrap_or_default()
            }

            /// Writes a texel.
            pub fn store(&mut self, $($arg: $ty,)* color: Color<F>) {
                self.texels.set($place, F::encode(color));
            }
        }
    )*};
}

access! {
    StorageImage1d(at: u32) => UVec3::new(at, 0, 0);
    StorageImage2d(at: UVec2) => at.extend(0);
    StorageImage3d(at: UVec3) => at;
    StorageImage2dArray(at: UVec2, layer: u32) => at.extend(layer);
}

macro_rules! atomics {
    ($($image:ident($at:ty) => $place:expr;)*) => {$(
        atomics!($image<R32Uint>, u32, $at, $place);
        atomics!($image<R32Sint>, i32, $at, $place);
    )*};
    ($image:ty, $number:ty, $at:ty, $place:expr) => {
        /// Atomics, which are `Relaxed`, and return what the texel held. Outside the image they return 0, and change
        /// nothing. In an array, the layer is `at.z`.
        impl $image {
            fn update(&mut self, at: $at, change: impl FnOnce($number) -> $number) -> Option<$number> {
                let place = ($place)(at);
                self.texels.get(place).inspect(|before| self.texels.set(place, change(*before)))
            }

            /// Stores `new` if the texel holds `current`. Outside the image it does nothing, and succeeds.
            pub fn compare_exchange(&mut self, at: $at, current: $number, new: $number) -> Result<$number, $number> {
                let found = self.update(at, |before| if before == current { new } else { before }).unwrap_or(current);
                if found == current { Ok(found) } else { Err(found) }
            }

            atomics! {
                $number, $at:
                /// Replaces the texel.
                swap: |_, value| value;
                /// Adds to it, and wraps.
                fetch_add: <$number>::wrapping_add;
                /// Keeps the less of the two.
                fetch_min: Ord::min;
                /// Keeps the greater.
                fetch_max: Ord::max;
                /// Keeps the bits that both have.
                fetch_and: |before, value| before & value;
                /// Keeps the bits that either has.
                fetch_or: |before, value| before | value;
                /// Keeps the bits that only one has.
                fetch_xor: |before, value| before ^ value;
            }
        }
    };
    ($number:ty, $at:ty: $(#[$doc:meta] $method:ident: $combine:expr;)*) => {$(
        #[$doc]
        pub fn $method(&mut self, at: $at, value: $number) -> $number {
            let combine: fn($number, $number) -> $number = $combine;
            self.update(at, |before| combine(before, value)).unwrap_or(0)
        }
    )*};
}

atomics! {
    StorageImage1d(u32) => |at| UVec3::new(at, 0, 0);
    StorageImage2d(UVec2) => |at: UVec2| at.extend(0);
    StorageImage3d(UVec3) => core::convert::identity;
    StorageImage2dArray(UVec3) => core::convert::identity;
}
