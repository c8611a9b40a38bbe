//! Texel formats, as types.
//!
//! A format names what an `Image` or a storage image holds on the host ([`Format::Texel`]) and what a
//! shader sees ([`Format::Component`]). A channel that the format lacks reads as 0, or as 1 if it is alpha.
//!
//! The host sees only the depths of a format with a stencil. Those of `Depth24UnormStencil8` are a texel's lower 24 bits,
//! and a device may leave anything in the others.

mod packed;

use core::fmt::Debug;

use glam::{IVec4, UVec4, Vec4};
#[cfg(feature = "f16")]
use half::f16;

pub use self::packed::{Rg11b10Float, Rgb9e5Float, Rgb10a2Unorm};
use crate::sealed::Sealed;
use crate::{DeviceCopy, NumberKind};

/// What a shader reads from an image: `f32`, `u32` or `i32`.
pub trait Component: Sealed + Copy + Debug + 'static {
    /// Four of them: `Vec4`, `UVec4` or `IVec4`.
    type Vector: Copy + Debug + Default + PartialEq + Send + Sync + From<[Self; 4]> + Into<[Self; 4]>;
    /// How its bits are read.
    const KIND: NumberKind;
    #[doc(hidden)]
    const OPAQUE_BLACK: [Self; 4];
    #[doc(hidden)]
    fn bits(self) -> u32;
    #[doc(hidden)]
    fn with_bits(bits: u32) -> Self;
}

macro_rules! components {
    ($($ty:ty: $vector:ty, $kind:ident;)*) => {$(
        impl Sealed for $ty {}

        impl Component for $ty {
            type Vector = $vector;
            const KIND: NumberKind = NumberKind::$kind;
            const OPAQUE_BLACK: [Self; 4] = [0 as $ty, 0 as $ty, 0 as $ty, 1 as $ty];

            fn bits(self) -> u32 {
                u32::from_ne_bytes(self.to_ne_bytes())
            }

            fn with_bits(bits: u32) -> Self {
                Self::from_ne_bytes(bits.to_ne_bytes())
            }
        }
    )*};
}

components! {
    f32: Vec4, Float;
    u32: UVec4, Unsigned;
    i32: IVec4, Signed;
}

/// What a shader reads from and writes to an image of format `F`: a `Vec4`, `UVec4` or `IVec4`.
pub type Color<F> = <<F as Format>::Component as Component>::Vector;

/// A texel format.
pub trait Format: Sealed + Copy + Debug + Send + Sync + 'static {
    /// One texel, as it is stored.
    type Texel: DeviceCopy + Copy + Debug + Default + PartialEq + Send + Sync;
    /// What a shader sees of each channel.
    type Component: Component;
    #[doc(hidden)]
    const INFO: FormatInfo;

    /// What a shader reads from a texel.
    fn decode(texel: Self::Texel) -> Color<Self>;

    /// The texel that holds what a shader wrote. Values that don't fit are clamped.
    fn encode(color: Color<Self>) -> Self::Texel;
}

/// A format that holds colours.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a colour format",
    note = "attach a depth image with `depth`, or render to it alone with `render_depth`"
)]
pub trait ColorFormat: Format {}

/// A format that holds depths.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a depth format",
    note = "use `Depth32Float` or `Depth16Unorm`"
)]
pub trait DepthFormat: Format<Component = f32> {}

/// A format that a storage image can have.
#[diagnostic::on_unimplemented(
    message = "a storage image can't have the format `{Self}`",
    note = "sRGB, BGRA and depth formats can only be sampled or rendered to; use `Rgba8Unorm` or `R32Float`"
)]
pub trait StorageFormat: ColorFormat {}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "vulkan"), allow(dead_code))]
pub struct FormatInfo {
    pub(crate) name: &'static str,
    /// Its `VkFormat`.
    pub(crate) raw: i32,
    pub(crate) channels: u32,
    pub(crate) kind: NumberKind,
    pub(crate) depth: bool,
    pub(crate) stencil: bool,
}

/// How one channel is stored.
trait Encoding {
    type Stored: Copy;
    type Value: Component;
    fn decode(stored: Self::Stored, channel: usize) -> Self::Value;
    fn encode(value: Self::Value, channel: usize) -> Self::Stored;
}

macro_rules! encodings {
    ($($name:ident: $stored:ty => $value:ty, $decode:expr, $encode:expr;)*) => {$(
        enum $name {}

        impl Encoding for $name {
            type Stored = $stored;
            type Value = $value;

            fn decode(stored: $stored, channel: usize) -> $value {
                ($decode)(stored, channel)
            }

            fn encode(value: $value, channel: usize) -> $stored {
                ($encode)(value, channel)
            }
        }
    )*};
}

encodings! {
    Unorm8: u8 => f32, |x, _| f32::from(x) / 255.0, |x: f32, _| (x * 255.0 + 0.5) as u8;
    Unorm16: u16 => f32, |x, _| f32::from(x) / 65535.0, |x: f32, _| (x * 65535.0 + 0.5) as u16;
    Unorm24: u32 => f32, |x: u32, _| (x & 0xFF_FFFF) as f32 / 16_777_215.0, |x: f32, _| (f64::from(x.min(1.0)) * 16_777_215.0 + 0.5) as u32;
    Snorm8: i8 => f32, |x, _| (f32::from(x) / 127.0).max(-1.0), |x: f32, _| snorm8(x);
    Srgb8: u8 => f32, decode_srgb, encode_srgb;
    Float32: f32 => f32, |x, _| x, |x, _| x;
    Uint8: u8 => u32, |x, _| u32::from(x), |x: u32, _| x.min(0xFF) as u8;
    Uint16: u16 => u32, |x, _| u32::from(x), |x: u32, _| x.min(0xFFFF) as u16;
    Uint32: u32 => u32, |x, _| x, |x, _| x;
    Sint8: i8 => i32, |x, _| i32::from(x), |x: i32, _| x.clamp(-0x80, 0x7F) as i8;
    Sint16: i16 => i32, |x, _| i32::from(x), |x: i32, _| x.clamp(-0x8000, 0x7FFF) as i16;
    Sint32: i32 => i32, |x, _| x, |x, _| x;
}

#[cfg(feature = "f16")]
encodings! {
    Float16: f16 => f32, |x: f16, _| x.to_f32(), |x, _| f16::from_f32(x);
}

fn snorm8(value: f32) -> i8 {
    (value.clamp(-1.0, 1.0) * 127.0 + 0.5f32.copysign(value)) as i8
}

/// `f32::powf`, which `core` lacks.
fn power(base: f32, exponent: f32) -> f32 {
    glam::Vec2::splat(base).powf(exponent).x
}

fn decode_srgb(stored: u8, channel: usize) -> f32 {
    match Unorm8::decode(stored, channel) {
        alpha if channel == 3 => alpha,
        dark if dark <= 0.04045 => dark / 12.92,
        light => power((light + 0.055) / 1.055, 2.4),
    }
}

fn encode_srgb(value: f32, channel: usize) -> u8 {
    let encoded = match value {
        alpha if channel == 3 => alpha,
        dark if dark <= 0.003_130_8 => dark * 12.92,
        light => 1.055 * power(light, 1.0 / 2.4) - 0.055,
    };
    Unorm8::encode(encoded, channel)
}

fn decode<E: Encoding, const N: usize>(texel: [E::Stored; N], order: [usize; N]) -> [E::Value; 4] {
    let mut color = E::Value::OPAQUE_BLACK;
    for (stored, channel) in texel.into_iter().zip(order) {
        color[channel] = E::decode(stored, channel);
    }
    color
}

fn encode<E: Encoding, const N: usize>(color: [E::Value; 4], order: [usize; N]) -> [E::Stored; N] {
    order.map(|channel| E::encode(color[channel], channel))
}

/// Each row is a name, its `VkFormat`, its texel, the component, the encoding, and the channels in memory order.
macro_rules! formats {
    ($traits:tt $($name:ident = $raw:literal: $texel:tt => $component:ty, $encoding:ty, $order:tt;)*) => {$(
        #[doc = concat!(
            "Texels of type `", stringify!($texel), "`, which a shader sees as `", stringify!($component), "`s."
        )]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {}

        impl Sealed for $name {}

        impl Format for $name {
            type Texel = $texel;
            type Component = $component;
            const INFO: FormatInfo = FormatInfo {
                name: stringify!($name),
                raw: $raw,
                channels: $order.len() as u32,
                kind: <$component>::KIND,
                depth: formats!(@is_depth $traits),
                stencil: matches!($raw, 129 | 130),
            };

            fn decode(texel: $texel) -> Color<Self> {
                decode::<$encoding, _>(formats!(@channels $order texel), $order).into()
            }

            fn encode(color: Color<Self>) -> $texel {
                let formats!(@channels $order texel) = encode::<$encoding, _>(color.into(), $order);
                texel
            }
        }

        formats!(@traits $name $traits);
    )*};
    (@channels [$only:literal] $texel:ident) => { [$texel] };
    (@channels $order:tt $texel:ident) => { $texel };
    (@is_depth [DepthFormat]) => { true };
    (@is_depth $traits:tt) => { false };
    (@traits $name:ident [$($trait:ident),*]) => { $(impl $trait for $name {})* };
}

formats! {
    [ColorFormat, StorageFormat]
    R8Unorm = 9: u8 => f32, Unorm8, [0];
    Rg8Unorm = 16: [u8; 2] => f32, Unorm8, [0, 1];
    Rgba8Unorm = 37: [u8; 4] => f32, Unorm8, [0, 1, 2, 3];
    Rgba8Snorm = 38: [i8; 4] => f32, Snorm8, [0, 1, 2, 3];
    R16Unorm = 70: u16 => f32, Unorm16, [0];
    Rgba16Unorm = 91: [u16; 4] => f32, Unorm16, [0, 1, 2, 3];
    R32Float = 100: f32 => f32, Float32, [0];
    Rg32Float = 103: [f32; 2] => f32, Float32, [0, 1];
    Rgba32Float = 109: [f32; 4] => f32, Float32, [0, 1, 2, 3];
    R8Uint = 13: u8 => u32, Uint8, [0];
    Rgba8Uint = 41: [u8; 4] => u32, Uint8, [0, 1, 2, 3];
    R16Uint = 74: u16 => u32, Uint16, [0];
    Rgba16Uint = 95: [u16; 4] => u32, Uint16, [0, 1, 2, 3];
    R32Uint = 98: u32 => u32, Uint32, [0];
    Rg32Uint = 101: [u32; 2] => u32, Uint32, [0, 1];
    Rgba32Uint = 107: [u32; 4] => u32, Uint32, [0, 1, 2, 3];
    Rgba8Sint = 42: [i8; 4] => i32, Sint8, [0, 1, 2, 3];
    Rgba16Sint = 96: [i16; 4] => i32, Sint16, [0, 1, 2, 3];
    R32Sint = 99: i32 => i32, Sint32, [0];
    Rg32Sint = 102: [i32; 2] => i32, Sint32, [0, 1];
    Rgba32Sint = 108: [i32; 4] => i32, Sint32, [0, 1, 2, 3];
}

#[cfg(feature = "f16")]
formats! {
    [ColorFormat, StorageFormat]
    R16Float = 76: f16 => f32, Float16, [0];
    Rg16Float = 83: [f16; 2] => f32, Float16, [0, 1];
    Rgba16Float = 97: [f16; 4] => f32, Float16, [0, 1, 2, 3];
}

formats! {
    [ColorFormat]
    Rgba8Srgb = 43: [u8; 4] => f32, Srgb8, [0, 1, 2, 3];
    Bgra8Unorm = 44: [u8; 4] => f32, Unorm8, [2, 1, 0, 3];
    Bgra8Srgb = 50: [u8; 4] => f32, Srgb8, [2, 1, 0, 3];
}

formats! {
    [DepthFormat]
    Depth16Unorm = 124: u16 => f32, Unorm16, [0];
    Depth32Float = 126: f32 => f32, Float32, [0];
    Depth24UnormStencil8 = 129: u32 => f32, Unorm24, [0];
    Depth32FloatStencil8 = 130: f32 => f32, Float32, [0];
}
