//! Which images suit which parameters.

use super::texels::AnyImage;
use crate::Image;
use crate::dimension::Dimension;
use crate::format::{DepthFormat, Format, StorageFormat};
use crate::gpu::{DepthTexture, StorageImage, Texture};

/// What the host can pass for a shader's parameter of type `&I`.
///
/// | `I` | The host passes |
/// |---|---|
/// | `Texture2d<T>` and the like | an [`Image`] of that dimension, whose format samples as `T` |
/// | `DepthTexture2d` and the like | an `Image` of that dimension, with a depth format |
/// | `StorageImage2d<F>` and the like | an `Image` of that dimension and format |
/// | `[I; N]` | `[Image; N]` or `[&Image; N]` |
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

macro_rules! arrays {
    ($($element:ty),*) => {$(
        impl<F: Format, D: Dimension, const N: usize> ImageList for [$element; N] {
            fn nth_image(&self, index: usize) -> Option<&AnyImage> {
                self.as_slice().get(index).map(|image| &image.any)
            }
        }

        impl<I, F: Format, D: Dimension, const N: usize> Binds<[I; N]> for [$element; N] where Image<F, D>: Binds<I> {}
    )*};
}

arrays!(Image<F, D>, &Image<F, D>);
