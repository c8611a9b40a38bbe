//! Which images suit which parameters.

use std::collections::hash_map::{Entry, HashMap};
use std::marker::PhantomData;
use std::sync::Arc;

use ash::vk;
use glam::UVec3;

use super::AnySampler;
use super::shape::{Shape, describe};
use super::texels::{AnyImage, Objects};
use crate::dimension::{Dimension, DimensionKind};
use crate::format::{
    Component, Depth16Unorm, DepthFormat, Format, FormatInfo, Rgba8Sint, Rgba8Uint, Rgba8Unorm, StorageFormat,
};
use crate::gpu::{
    CombinedDepthTexture, CombinedTexture, ComparisonSampler, DepthTexture, Sampler, StorageImage, Texture,
};
use crate::vulkan::driver::Context;
use crate::vulkan::queue::{Hazards, ResourceId};
use crate::{CompressedImage, Error, Image, NumberKind};

/// What the host can pass for a shader's parameter of type `&I`.
///
/// | `I` | The host passes |
/// |---|---|
/// | `Texture2d<T>` and the like | an [`Image`] of that dimension, whose format samples as `T` |
/// | `DepthTexture2d` and the like | an `Image` of that dimension, with a depth format |
/// | `StorageImage2d<F>` and the like | an `Image` of that dimension and format |
/// | `CombinedTexture2d<T>` and the like | the same as for the texture, in a pair with its sampler |
/// | `[I; N]`, `[I]` | an array or a slice of those, or of references to them; combined ones share one sampler |
///
/// A [`CompressedImage`] passes for a texture of `f32`s. To mix formats in a slice, make it of `&dyn Binds<Texture2d>`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be passed for a parameter of type `{I}`",
    label = "this image doesn't suit the shader",
    note = "the dimensions must be equal; a texture's type must be what the format samples as, and a storage image's \
            format must be the image's"
)]
pub trait Binds<I>: ImageList {}

/// One image, or an array of them.
pub trait ImageList: Sync {
    fn nth_image(&self, index: usize) -> Option<&AnyImage>;
}

impl<F: Format, D: Dimension> ImageList for Image<F, D> {
    fn nth_image(&self, index: usize) -> Option<&AnyImage> {
        (index == 0).then_some(&self.any)
    }
}

impl<F: Format, D: Dimension> Binds<Texture<D, F::Component>> for Image<F, D> {}
impl<F: DepthFormat, D: Dimension> Binds<DepthTexture<D>> for Image<F, D> {}
impl<F: StorageFormat, D: Dimension> Binds<StorageImage<D, F>> for Image<F, D> {}
impl<F: Format, D: Dimension> Binds<CombinedTexture<D, F::Component>> for Image<F, D> {}
impl<F: DepthFormat, D: Dimension> Binds<CombinedDepthTexture<D>> for Image<F, D> {}
impl<D: Dimension> Binds<Texture<D>> for CompressedImage<D> {}
impl<D: Dimension> Binds<CombinedTexture<D>> for CompressedImage<D> {}
#[diagnostic::do_not_recommend]
impl<I, B: Binds<I> + ?Sized> Binds<I> for &B {}
impl<I, B: Binds<I>, const N: usize> Binds<[I; N]> for [B; N] {}

impl<D: Dimension> ImageList for CompressedImage<D> {
    fn nth_image(&self, index: usize) -> Option<&AnyImage> {
        (index == 0).then_some(&self.any)
    }
}

impl<B: ImageList + ?Sized> ImageList for &B {
    fn nth_image(&self, index: usize) -> Option<&AnyImage> {
        B::nth_image(self, index)
    }
}

impl<B: ImageList, const N: usize> ImageList for [B; N] {
    fn nth_image(&self, index: usize) -> Option<&AnyImage> {
        self.as_slice().get(index)?.nth_image(0)
    }
}

/// A texture that comes with a sampler, or an array of them.
pub trait Combined {
    /// The type of that.
    type Sampler: Into<AnySampler>;
}

impl<D: Dimension, T: Component> Combined for CombinedTexture<D, T> {
    type Sampler = Sampler;
}

impl<D: Dimension> Combined for CombinedDepthTexture<D> {
    type Sampler = ComparisonSampler;
}

impl<I: Combined, const N: usize> Combined for [I; N] {
    type Sampler = I::Sampler;
}

/// The least image that passes for some texture.
#[derive(Clone, Copy)]
pub struct StandIn(DimensionKind, FormatInfo);

/// A texture that a slice can hold.
pub trait Sampled {
    const STAND_IN: &'static StandIn;
}

impl<D: Dimension, T: Component> Sampled for Texture<D, T> {
    const STAND_IN: &'static StandIn = &StandIn(
        D::KIND,
        match T::KIND {
            NumberKind::Float => Rgba8Unorm::INFO,
            NumberKind::Signed => Rgba8Sint::INFO,
            _ => Rgba8Uint::INFO,
        },
    );
}

impl<D: Dimension> Sampled for DepthTexture<D> {
    const STAND_IN: &'static StandIn = &StandIn(D::KIND, Depth16Unorm::INFO);
}

impl<D: Dimension, T: Component> Sampled for CombinedTexture<D, T> {
    const STAND_IN: &'static StandIn = Texture::<D, T>::STAND_IN;
}

impl<D: Dimension> Sampled for CombinedDepthTexture<D> {
    const STAND_IN: &'static StandIn = DepthTexture::<D>::STAND_IN;
}

/// What is bound for an empty slice of textures. A shader reads element 0 when an index fails, and drops what it gets.
#[derive(Default)]
pub struct StandIns(HashMap<(u8, i32), (ResourceId, Objects)>);

impl StandIns {
    #[cold]
    pub fn get(
        &mut self,
        context: &Arc<Context>,
        hazards: &mut Hazards,
        StandIn(kind, format): StandIn,
    ) -> Result<(ResourceId, vk::ImageView), Error> {
        let (id, objects) = match self.0.entry((kind as u8, format.raw)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let third = match kind {
                    _ if kind.is_cube() => 6,
                    DimensionKind::D2Multisampled => 4,
                    _ => 1,
                };
                let shape = Shape { kind, volume: UVec3::new(1, 1, third), levels: 1 };
                let (info, _) = describe(context, format, shape, &"an empty slice of textures")?;
                let objects = Objects::new(context, &info, (kind, format))?;
                let id = hazards.add();
                (hazards[id].image, hazards[id].general) = (Some((*objects.handle, format.aspects())), true);
                place.insert((id, objects))
            }
        };
        Ok((*id, *objects.view))
    }
}

/// The images of one argument, without their types. A `&dyn ImageList` couldn't be a slice.
#[derive(Clone, Copy)]
pub struct Images<'a> {
    start: *const (),
    /// That of a slice.
    len: usize,
    nth: unsafe fn(*const (), usize, usize) -> Option<*const AnyImage>,
    stand_in: Option<&'static StandIn>,
    borrow: PhantomData<&'a AnyImage>,
}

impl<'a> Images<'a> {
    pub fn of<L: ImageList>(list: &'a L) -> Self {
        // SAFETY: `iter` passes `start`, which is still borrowed.
        let nth = |start: *const (), _, index| unsafe { &*start.cast::<L>() }.nth_image(index).map(std::ptr::from_ref);
        Self { start: std::ptr::from_ref(list).cast(), len: 0, nth, stand_in: None, borrow: PhantomData }
    }

    pub fn of_slice<L: ImageList>(all: &'a [L], stand_in: &'static StandIn) -> Self {
        let nth = |start: *const (), len, index| {
            // SAFETY: `iter` passes the start and the length of `all`, which is still borrowed.
            let all = unsafe { std::slice::from_raw_parts(start.cast::<L>(), len) };
            <[L]>::get(all, index).and_then(|one: &L| one.nth_image(0)).map(std::ptr::from_ref)
        };
        let stand_in = all.is_empty().then_some(stand_in);
        Self { start: all.as_ptr().cast(), len: all.len(), nth, stand_in, borrow: PhantomData }
    }

    pub fn iter(self) -> impl Iterator<Item = &'a AnyImage> {
        // SAFETY: these are the fields that `nth` was made for, and an image lives as long as the list that has it.
        (0..).map_while(move |index| unsafe { (self.nth)(self.start, self.len, index).map(|image| &*image) })
    }

    /// That of a slice.
    pub fn len(self) -> usize {
        self.len
    }

    /// Present if it is an empty slice.
    pub fn stand_in(self) -> Option<StandIn> {
        self.stand_in.copied()
    }
}
