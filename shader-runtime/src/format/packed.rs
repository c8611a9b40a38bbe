//! The formats whose channels share one word, with red in its lowest bits.

use glam::{UVec4, Vec3, Vec4};

use super::{ColorFormat, Format, FormatInfo, StorageFormat};
use crate::NumberKind;
use crate::sealed::Sealed;

macro_rules! packed {
    ($($(#[$doc:meta])* $name:ident = $raw:literal, $channels:literal: $decode:ident, $encode:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {}

        impl Sealed for $name {}
        impl ColorFormat for $name {}

        impl Format for $name {
            type Texel = u32;
            type Component = f32;
            const INFO: FormatInfo = FormatInfo {
                name: stringify!($name),
                raw: $raw,
                channels: $channels,
                kind: NumberKind::Float,
                depth: false,
                stencil: false,
            };

            fn decode(texel: u32) -> Vec4 {
                $decode(texel)
            }

            fn encode(color: Vec4) -> u32 {
                $encode(color)
            }
        }
    )*};
}

packed! {
    /// Red, green and blue of 10 bits, and alpha of 2, each from 0 to 1.
    Rgb10a2Unorm = 64, 4: decode_fractions, encode_fractions;
    /// Red, green and blue as floats of 11, 11 and 10 bits, without signs.
    Rg11b10Float = 122, 3: decode_floats, encode_floats;
    /// Red, green and blue of 9 bits, which share an exponent. Few devices can draw to it.
    Rgb9e5Float = 123, 3: decode_shared, encode_shared;
}

impl StorageFormat for Rgb10a2Unorm {}
impl StorageFormat for Rg11b10Float {}

const FRACTION_STARTS: UVec4 = UVec4::new(0, 10, 20, 30);
const FRACTION_ONES: UVec4 = UVec4::new(1023, 1023, 1023, 3);

fn decode_fractions(texel: u32) -> Vec4 {
    (UVec4::splat(texel) >> FRACTION_STARTS & FRACTION_ONES).as_vec4() / FRACTION_ONES.as_vec4()
}

fn encode_fractions(color: Vec4) -> u32 {
    ((color * FRACTION_ONES.as_vec4() + 0.5).as_uvec4().min(FRACTION_ONES) << FRACTION_STARTS).element_sum()
}

fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((exponent + 127) as u32) << 23)
}

/// That of a positive number, rounded down.
fn exponent_of(value: f32) -> i32 {
    (value.to_bits() >> 23 & 0xFF) as i32 - 127
}

/// Where each float starts, and the bits of its mantissa. Its exponent has 5 more.
const FLOATS: [(u32, u32); 3] = [(0, 6), (11, 6), (22, 5)];

fn decode_floats(texel: u32) -> Vec4 {
    let float = |(start, bits): (u32, u32)| {
        let (exponent, mantissa) = (texel >> (start + bits) & 31, texel >> start & ((1 << bits) - 1));
        match (exponent, mantissa) {
            (31, 0) => f32::INFINITY,
            (31, _) => f32::NAN,
            _ => {
                (mantissa | u32::from(exponent > 0) << bits) as f32
                    * power_of_two(exponent.max(1) as i32 - 15 - bits as i32)
            }
        }
    };
    Vec3::from(FLOATS.map(float)).extend(1.0)
}

fn encode_floats(color: Vec4) -> u32 {
    let float = |(value, (start, bits)): (f32, (u32, u32))| {
        let infinity = 31 << bits;
        let stored = match value {
            f32::INFINITY => infinity,
            _ if value.is_nan() => infinity | 1,
            _ => {
                let exponent = exponent_of(value).clamp(-14, 15);
                // A mantissa that rounds up to the next power of two carries into the exponent.
                let mantissa = (value * power_of_two(bits as i32 - exponent) + 0.5) as u32;
                if mantissa == 0 {
                    0
                } else {
                    (((exponent + 14) as u32) << bits).saturating_add(mantissa).min(infinity - 1)
                }
            }
        };
        stored << start
    };
    color.to_array().into_iter().zip(FLOATS).map(float).sum()
}

fn decode_shared(texel: u32) -> Vec4 {
    let unit = power_of_two((texel >> 27) as i32 - 24);
    Vec3::from([0, 9, 18].map(|start| (texel >> start & 511) as f32 * unit)).extend(1.0)
}

fn encode_shared(color: Vec4) -> u32 {
    let channels =
        Vec3::from(color.truncate().to_array().map(|value| if value > 0.0 { value.min(65_408.0) } else { 0.0 }));
    let mantissas = |exponent: i32| (channels * power_of_two(24 - exponent) + 0.5).as_uvec3();
    let least = exponent_of(channels.max_element()).max(-16) + 16;
    let exponent = least + i32::from(mantissas(least).max_element() == 512);
    let [red, green, blue] = mantissas(exponent).into();
    red | green << 9 | blue << 18 | (exponent as u32) << 27
}
