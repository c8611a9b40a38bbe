//! Rust's bytes mean the same on the device, however they get there.

use shader_runtime::prelude::*;
use shader_runtime::{BindingKind, Error, testing};

use crate::{Outcome, missing_feature, support};

#[shader]
mod shapes {
    use shader_runtime::prelude::*;

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Padded {
        pub flag: bool,
        pub wide: u64,
        pub short: i16,
        pub at: Vec3,
        pub byte: i8,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Rgb(pub u8, pub u8, pub u8);

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Straddling {
        pub first: f32,
        pub pair: Vec2,
        pub quad: UVec4,
        pub triple: IVec3,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Matrices {
        pub small: Mat2,
        pub packed: Mat3,
        pub aligned: Mat3A,
        pub turn: Quat,
        pub at: Vec3A,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Nested {
        pub colours: [Rgb; 3],
        pub grid: [[u16; 3]; 2],
        pub flags: [bool; 5],
        pub level: Level,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C, align(32))]
    pub struct Aligned {
        pub value: u32,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(i8)]
    pub enum Level {
        Low = -3,
        Middle = 5,
        High = 100,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(u8)]
    pub enum Shape {
        Empty,
        Circle(f32),
        Label { id: u64, shown: bool },
        Line(Vec3, u16),
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C, u16)]
    pub enum Tagged {
        Byte(u8),
        Double(f64),
    }

    pub fn padded(n: u32) -> Padded {
        let at = vec3(n as f32, -1.5, 2.0);
        Padded { flag: n & 1 == 1, wide: (n as u64) << 33 | 7, short: -(n as i16), at, byte: -(n as i8) }
    }

    pub fn rgb(n: u32) -> Rgb {
        Rgb(n as u8, !(n as u8), (n * 7) as u8)
    }

    pub fn straddling(n: u32) -> Straddling {
        let (first, triple) = (n as f32, ivec3(-1, 2, -3) * n as i32);
        Straddling { first, pair: vec2(first, -2.0), quad: uvec4(1, 2, 3, 4) + n, triple }
    }

    pub fn matrices(n: u32) -> Matrices {
        let x = n as f32;
        let packed = Mat3::from_cols_array(&[x, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, -x]);
        let (small, turn) = (mat2(vec2(x, 1.0), vec2(2.0, 3.0)), quat(x, 1.0, 2.0, 3.0));
        Matrices { small, packed, aligned: Mat3A::from(packed.transpose()), turn, at: vec3a(1.0, x, 3.0) }
    }

    pub fn nested(n: u32) -> Nested {
        let mut flags = [false; 5];
        flags[n as usize % 5] = true;
        let grid = [[1, n as u16, 3], [4, 5, !(n as u16)]];
        Nested { colours: [rgb(n), rgb(n + 1), rgb(n + 2)], grid, flags, level: level(n) }
    }

    pub fn level(n: u32) -> Level {
        [Level::Low, Level::Middle, Level::High][n as usize % 3]
    }

    pub fn shape(n: u32) -> Shape {
        match n % 4 {
            0 => Shape::Empty,
            1 => Shape::Circle(n as f32),
            2 => Shape::Label { id: !(n as u64), shown: n > 9 },
            _ => Shape::Line(vec3(1.0, 2.0, n as f32), n as u16),
        }
    }

    pub fn tagged(n: u32) -> Tagged {
        if n & 1 == 0 { Tagged::Byte(n as u8) } else { Tagged::Double(n as f64 + 0.1) }
    }
}
use shapes::*;

/// A copy would survive a layout that is wrong both ways, so the shader also makes and compares values.
macro_rules! crosses {
    ($($test:ident: $ty:ty = |$n:ident| $make:expr;)*) => {$(
        #[test]
        fn $test() -> Outcome {
            #[shader]
            fn make($n: u32) -> $ty {
                $make
            }

            #[shader(compute, workgroup_size(8))]
            fn kernel(
                #[builtin(global_invocation_id)] id: UVec3,
                value: $ty,
                uniform: &[$ty; 3],
                input: &[$ty],
                output: &mut [$ty],
                same: &mut [[bool; 3]],
            ) {
                let i = id.x as usize;
                if i < output.len() {
                    output[i] = make(id.x + 20);
                    same[i] = [value == make(7), uniform[i % 3] == make(id.x % 3), input[i] == make(id.x + 1)];
                }
            }

            validate!(kernel);
            let made = |range: std::ops::Range<u32>| range.map(make).collect::<Vec<_>>();
            let uniform = [0, 1, 2].map(make);
            let (mut want, mut want_same) = (made(0..15), [[false; 3]; 13]);
            kernel::run_on_cpu(13, make(7), &uniform, &made(1..14), &mut want[1..14], &mut want_same);
            assert_eq!(want_same, [[true; 3]; 13]);
            for gpu in testing::devices() {
                let (input, mut output) = (gpu.buffer(&made(0..14))?, gpu.buffer(&made(0..15))?);
                let mut same = gpu.zeros(13)?;
                let result = kernel::dispatch(&gpu, 13, make(7), &uniform, input.slice(1..), output.slice_mut(1..14), &mut same);
                if !support::ran(&gpu, result) {
                    return Ok(());
                }
                assert_eq!(output.to_vec()?, want);
                assert_eq!(same.to_vec()?, want_same);
            }
            Ok(())
        }
    )*};
}

crosses! {
    bools: bool = |n| n % 3 == 1;
    bytes: u8 = |n| (n * 37) as u8;
    signed_bytes: i8 = |n| (n * 37) as i8;
    shorts: u16 = |n| (n * 9001) as u16;
    signed_shorts: i16 = |n| (n * 9001) as i16;
    longs: u64 = |n| n as u64 * 0x0123_4567_89AB;
    signed_longs: i64 = |n| n as i64 * -0x0123_4567_89AB;
    halves: f16 = |n| f16::from_f32(n as f32 - 4.5);
    doubles: f64 = |n| n as f64 + 0.1;
    vectors_of_three: Vec3 = |n| vec3(n as f32, 1.0, -2.0);
    aligned_vectors_of_three: Vec3A = |n| vec3a(n as f32, 1.0, -2.0);
    vectors_of_doubles: DVec3 = |n| dvec3(n as f64, 0.1, -2.0);
    vectors_of_bytes: U8Vec3 = |n| u8vec3(n as u8, 200, 3);
    vectors_of_shorts: I16Vec4 = |n| i16vec4(n as i16, -200, 3, -4);
    vectors_of_bools: BVec3 = |n| bvec3(n & 1 == 0, n & 2 == 0, n & 4 == 0);
    affine_maps: Affine3A = |n| Affine3A::from_translation(vec3(n as f32, 1.0, 2.0));
    arrays_of_vectors: [Vec3; 2] = |n| [Vec3::splat(n as f32), Vec3::Y];
    structs_with_padding: Padded = |n| padded(n);
    structs_of_three_bytes: Rgb = |n| rgb(n);
    vectors_across_sixteen_bytes: Straddling = |n| straddling(n);
    structs_of_matrices: Matrices = |n| matrices(n);
    nested_arrays_and_structs: Nested = |n| nested(n);
    overaligned_structs: Aligned = |n| Aligned { value: n };
    enums_with_negative_tags: Level = |n| level(n);
    enums_with_fields: Shape = |n| shape(n);
    enums_laid_out_as_in_c: Tagged = |n| tagged(n);
}

#[shader(compute, workgroup_size(64))]
fn brighten(#[builtin(global_invocation_id)] id: UVec3, pixels: &mut [Rgb]) {
    let Rgb(red, green, blue) = &mut pixels[id.x as usize / 3];
    match id.x % 3 {
        0 => *red = red.wrapping_add(1),
        1 => *green = green.wrapping_add(2),
        _ => *blue = blue.wrapping_add(3),
    }
}

#[test]
fn invocations_write_neighbouring_bytes() -> Outcome {
    validate!(brighten);
    let (gpu, mut want) = (support::gpu(), (0..6400).map(rgb).collect::<Vec<_>>());
    let mut pixels = gpu.buffer(&want)?;
    brighten::dispatch(&gpu, 3 * 6400, &mut pixels)?;
    brighten::run_on_cpu(3 * 6400, &mut want);
    assert_eq!(pixels.to_vec()?, want);
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn mixed(flag: bool, wide: u64, byte: i8, at: Vec3, short: u16, out: &mut [Padded]) {
    out[0] = Padded { flag, wide, short: short as i16, at, byte };
}

#[test]
fn values_are_pushed_as_a_c_struct() -> Outcome {
    validate!(mixed);
    let places: Vec<_> = mixed::LAYOUT.values.iter().map(|value| (value.name, value.offset, value.size)).collect();
    assert_eq!(places, [("flag", 0, 1), ("wide", 8, 8), ("byte", 16, 1), ("at", 20, 12), ("short", 32, 2)]);
    let (gpu, want) = (support::gpu(), padded(9));
    let mut out = gpu.zeros(1)?;
    mixed::dispatch(&gpu, 1, want.flag, want.wide, want.byte, want.at, want.short as u16, &mut out)?;
    assert_eq!(out.to_vec()?, [want]);
    Ok(())
}

#[shader(compute, workgroup_size(1), instances(32, 33, 1000))]
fn last_of<const N: usize>(table: [u32; N], out: &mut [u32]) {
    out[0] = table[N - 1 - out[0] as usize];
}

#[test]
fn values_past_128_bytes_go_in_a_uniform_buffer() -> Outcome {
    validate!(last_of<32>, last_of<33>, last_of<1000>);
    assert_eq!(last_of::<32>::LAYOUT.bindings.len(), 1);
    assert!(matches!(last_of::<33>::LAYOUT.bindings[1].kind, BindingKind::Parameters { size: 144, .. }));
    let gpu = support::gpu();
    let mut out = gpu.buffer(&[0, 0, 2])?;
    last_of::<32>::dispatch(&gpu, 1, std::array::from_fn(|i| i as u32), out.slice_mut(0..1))?;
    last_of::<33>::dispatch(&gpu, 1, std::array::from_fn(|i| i as u32), out.slice_mut(1..2))?;
    last_of::<1000>::dispatch(&gpu, 1, std::array::from_fn(|i| i as u32), out.slice_mut(2..3))?;
    assert_eq!(out.to_vec()?, [31, 32, 997]);
    Ok(())
}

#[test]
fn zeros_that_are_no_variant_are_not_read() -> Outcome {
    let read = support::gpu().zeros::<Nested>(2)?.to_vec();
    assert!(matches!(read, Err(Error::InvalidValue { index: 0, .. })), "{read:?}");
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn classify(levels: &[Level], out: &mut [u32]) {
    out[0] = match levels[0] {
        Level::Low => 1,
        Level::Middle => 2,
        Level::High => 3,
    };
}

#[test]
fn a_shader_survives_zeros_that_are_no_variant() -> Outcome {
    validate!(classify);
    let gpu = support::gpu();
    let mut out = gpu.zeros(1)?;
    classify::dispatch(&gpu, 1, &gpu.zeros(1)?, &mut out)?;
    assert!((1..=3).contains(&out.to_vec()?[0]));
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn widen(out: &mut [f64]) {
    out[0] += (out.len() as u64 * 3) as f64;
}

#[test]
fn a_float_that_the_device_lacks_is_named() -> Outcome {
    let gpu = testing::Options::default().no_features().open();
    assert!(missing_feature(widen::dispatch(&gpu, 1, &mut gpu.zeros(1)?)).contains("shaderFloat64"));
    Ok(())
}
