//! What shading languages have and Rust lacks. These stay out of the prelude, as shaders often define their own.
//!
//! The shader compiler reads this file by its name, and no other of this crate's.

use crate::shader;

/// Blending and packing, with the names and the argument order of WGSL.
///
/// ```
/// use shader_runtime::glam::Vec3;
/// use shader_runtime::math::{mix, pack4x8unorm, smoothstep};
///
/// let color = mix(Vec3::X, Vec3::Z, smoothstep(0.0, 2.0, 1.0));
/// assert_eq!(pack4x8unorm(color.extend(1.0)), 0xFF80_0080);
/// ```
#[shader]
pub mod math {
    use core::ops::{Add, Div, Mul, Sub};

    use shader_runtime::glam::{Vec2, Vec3, Vec3A, Vec4};

    /// `f32`, or a vector of it.
    pub trait Floats: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> {
        /// Puts `value` in every lane.
        fn filled(value: f32) -> Self;

        /// Takes each lane from `below` where `self` is less than `edge`, and else from `otherwise`.
        fn pick(self, edge: Self, below: Self, otherwise: Self) -> Self;
    }

    /// An argument that gives each lane of a `T` a value: a `T`, or one `f32` for them all.
    pub trait PerLane<T> {
        /// The value for each lane.
        fn per_lane(self) -> T;
    }

    /// Limits each lane to the range from 0 to 1. NaN gives 0.
    pub fn saturate<T: Floats>(x: T) -> T {
        let (zero, one) = (T::filled(0.0), T::filled(1.0));
        zero.pick(x, x.pick(one, x, one), zero)
    }

    /// 0 where `x` is below `edge`, and 1 elsewhere.
    pub fn step<T: Floats>(edge: impl PerLane<T>, x: T) -> T {
        x.pick(edge.per_lane(), T::filled(0.0), T::filled(1.0))
    }

    /// Eases from 0, where `x` is `low`, to 1, where it is `high`, and is flat beyond them. `low` may be the greater.
    pub fn smoothstep<T: Floats, E: PerLane<T>>(low: E, high: E, x: T) -> T {
        let (low, high): (T, T) = (low.per_lane(), high.per_lane());
        let t = saturate((x - low) / (high - low));
        t * t * (T::filled(3.0) - (t + t))
    }

    /// Goes in a straight line from `a`, where `t` is 0, to `b`, where it is 1, and on past them.
    pub fn mix<T: Floats>(a: T, b: T, t: impl PerLane<T>) -> T {
        let t: T = t.per_lane();
        a * (T::filled(1.0) - t) + b * t
    }

    /// Packs four numbers from 0 to 1 into a byte each, with `x` lowest. Others are clamped, and NaN gives 0.
    pub fn pack4x8unorm(v: Vec4) -> u32 {
        to_unorm(v.x, 8) | (to_unorm(v.y, 8) << 8) | (to_unorm(v.z, 8) << 16) | (to_unorm(v.w, 8) << 24)
    }

    /// Packs four numbers from -1 to 1 into a signed byte each, with `x` lowest. Others are clamped, and NaN gives 0.
    pub fn pack4x8snorm(v: Vec4) -> u32 {
        to_snorm(v.x, 8) | (to_snorm(v.y, 8) << 8) | (to_snorm(v.z, 8) << 16) | (to_snorm(v.w, 8) << 24)
    }

    /// Packs two numbers from 0 to 1 into 16 bits each, with `x` lowest. Others are clamped, and NaN gives 0.
    pub fn pack2x16unorm(v: Vec2) -> u32 {
        to_unorm(v.x, 16) | (to_unorm(v.y, 16) << 16)
    }

    /// Packs two numbers from -1 to 1 into 16 signed bits each, with `x` lowest. Others are clamped, and NaN gives 0.
    pub fn pack2x16snorm(v: Vec2) -> u32 {
        to_snorm(v.x, 16) | (to_snorm(v.y, 16) << 16)
    }

    /// Packs two numbers as the nearest 16-bit floats, with `x` lowest. The device needs no support for `f16`.
    pub fn pack2x16float(v: Vec2) -> u32 {
        to_half(v.x) | (to_half(v.y) << 16)
    }

    /// Undoes [`pack4x8unorm`].
    pub fn unpack4x8unorm(packed: u32) -> Vec4 {
        Vec4::new(unorm_at(packed, 0, 8), unorm_at(packed, 8, 8), unorm_at(packed, 16, 8), unorm_at(packed, 24, 8))
    }

    /// Undoes [`pack4x8snorm`]. A byte of -128 gives -1, as -127 does.
    pub fn unpack4x8snorm(packed: u32) -> Vec4 {
        Vec4::new(snorm_at(packed, 0, 8), snorm_at(packed, 8, 8), snorm_at(packed, 16, 8), snorm_at(packed, 24, 8))
    }

    /// Undoes [`pack2x16unorm`].
    pub fn unpack2x16unorm(packed: u32) -> Vec2 {
        Vec2::new(unorm_at(packed, 0, 16), unorm_at(packed, 16, 16))
    }

    /// Undoes [`pack2x16snorm`]. A half of -32,768 gives -1, as -32,767 does.
    pub fn unpack2x16snorm(packed: u32) -> Vec2 {
        Vec2::new(snorm_at(packed, 0, 16), snorm_at(packed, 16, 16))
    }

    /// Undoes [`pack2x16float`].
    pub fn unpack2x16float(packed: u32) -> Vec2 {
        Vec2::new(from_half(packed & 0xFFFF), from_half(packed >> 16))
    }

    fn ones(bits: u32) -> u32 {
        (1 << bits) - 1
    }

    fn to_unorm(x: f32, bits: u32) -> u32 {
        (saturate(x) * ones(bits) as f32 + 0.5) as u32
    }

    fn to_snorm(x: f32, bits: u32) -> u32 {
        let size = to_unorm(x.abs(), bits - 1);
        if x < 0.0 { size.wrapping_neg() & ones(bits) } else { size }
    }

    fn unorm_at(packed: u32, start: u32, bits: u32) -> f32 {
        ((packed >> start) & ones(bits)) as f32 / ones(bits) as f32
    }

    fn snorm_at(packed: u32, start: u32, bits: u32) -> f32 {
        let field = (packed << (32 - start - bits)) as i32 >> (32 - bits);
        (field as f32 / ones(bits - 1) as f32).max(-1.0)
    }

    fn to_half(x: f32) -> u32 {
        let sign = (x.to_bits() >> 16) & 0x8000;
        let size = x.to_bits() & 0x7FFF_FFFF;
        if size > 0x7F80_0000 {
            sign | 0x7E00
        } else if size >= 0x3880_0000 {
            // A carry out of the fraction raises the exponent, up to infinity.
            sign | shift_to_nearest(size - 0x3800_0000, 13).min(0x7C00)
        } else {
            sign | shift_to_nearest((size & 0x7F_FFFF) | 0x80_0000, (126 - (size >> 23)).min(25))
        }
    }

    /// Ties go to the even neighbour.
    fn shift_to_nearest(value: u32, by: u32) -> u32 {
        (value + ones(by - 1) + ((value >> by) & 1)) >> by
    }

    fn from_half(bits: u32) -> f32 {
        let sign = (bits & 0x8000) << 16;
        let size = bits & 0x7FFF;
        let widened = match size {
            0..0x0400 => (size as f32 * 5.960_464_5e-8).to_bits(),
            0x0400..0x7C00 => (size << 13) + 0x3800_0000,
            _ => (size << 13) + 0x7000_0000,
        };
        f32::from_bits(sign | widened)
    }

    impl Floats for f32 {
        fn filled(value: f32) -> Self {
            value
        }

        fn pick(self, edge: Self, below: Self, otherwise: Self) -> Self {
            if self < edge { below } else { otherwise }
        }
    }

    impl<T: Floats> PerLane<T> for f32 {
        fn per_lane(self) -> T {
            T::filled(self)
        }
    }

    impl Floats for Vec2 {
        fn filled(value: f32) -> Self {
            Vec2::splat(value)
        }

        fn pick(self, edge: Self, below: Self, otherwise: Self) -> Self {
            Vec2::select(self.cmplt(edge), below, otherwise)
        }
    }

    impl PerLane<Vec2> for Vec2 {
        fn per_lane(self) -> Vec2 {
            self
        }
    }

    impl Floats for Vec3 {
        fn filled(value: f32) -> Self {
            Vec3::splat(value)
        }

        fn pick(self, edge: Self, below: Self, otherwise: Self) -> Self {
            Vec3::select(self.cmplt(edge), below, otherwise)
        }
    }

    impl PerLane<Vec3> for Vec3 {
        fn per_lane(self) -> Vec3 {
            self
        }
    }

    impl Floats for Vec3A {
        fn filled(value: f32) -> Self {
            Vec3A::splat(value)
        }

        fn pick(self, edge: Self, below: Self, otherwise: Self) -> Self {
            Vec3A::select(self.cmplt(edge), below, otherwise)
        }
    }

    impl PerLane<Vec3A> for Vec3A {
        fn per_lane(self) -> Vec3A {
            self
        }
    }

    impl Floats for Vec4 {
        fn filled(value: f32) -> Self {
            Vec4::splat(value)
        }

        fn pick(self, edge: Self, below: Self, otherwise: Self) -> Self {
            Vec4::select(self.cmplt(edge), below, otherwise)
        }
    }

    impl PerLane<Vec4> for Vec4 {
        fn per_lane(self) -> Vec4 {
            self
        }
    }
}
