//! Results that a float holds exactly are the CPU's, even on a device that is as inaccurate as Vulkan allows.
//!
//! Lavapipe divides exactly. So each kernel also runs with its module edited, to scale the result of every division,
//! exponential and logarithm by a few units in the last place.

use std::fmt::Debug;

use shader_runtime::__private::{Arg, Twin, dispatch};
use shader_runtime::prelude::*;
use shader_runtime::{DeviceCopy, Error};

use crate::inputs::{noise, ordinary};
use crate::support::{disassemble, gpu, ran, tool, validate};

/// The twin on a device whose inexact instructions on `f32` or `f64` are off by so many epsilons.
fn skewed<T>(twin: &'static Twin, epsilons: i32) -> &'static Twin {
    let (ty, epsilon) = if size_of::<T>() == 4 { ("%float", f32::EPSILON.into()) } else { ("%double", f64::EPSILON) };
    let factor = format!("%skew = OpConstant {ty} {:e}\n", 1.0 + f64::from(epsilons) * epsilon);
    let (mut text, mut factor) = (String::new(), Some(factor));
    for line in disassemble(twin.words).lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [_, "=", "OpFunction", ..] => text += &format!("{}{line}\n", factor.take().unwrap_or_default()),
            [id, "=", "OpFDiv", result, ..] | [id, "=", "OpExtInst", result, _, "Exp2" | "Log2", _] => {
                let scale = if result == ty { "OpFMul" } else { "OpVectorTimesScalar" };
                let exact = line.replacen(id, &format!("{id}_exact"), 1);
                text += &format!("{exact}\n{id} = {scale} {result} {id}_exact %skew\n");
            }
            _ => text += &format!("{line}\n"),
        }
    }
    let bytes = tool("spirv-as", &["--target-env", "spv1.3", "-", "-o", "-"], text.as_bytes());
    let words = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect::<Vec<_>>().leak();
    validate(words);
    // SAFETY: a twin is a constant, which owns nothing.
    let copy = unsafe { std::ptr::read(twin) };
    Box::leak(Box::new(Twin { id: twin.id.wrapping_add_signed(epsilons.into()), words, ..copy }))
}

fn run<T: DeviceCopy>(gpu: &Device, twin: &'static Twin, inputs: &[[T; 2]]) -> Result<Vec<T>, Error> {
    let (input, mut output) = (gpu.buffer(inputs)?, gpu.zeros(inputs.len())?);
    // SAFETY: the twin is a kernel of `exact!`, at most with other floats, on which no access depends.
    unsafe { dispatch(gpu, twin, inputs.len(), &[Arg::slice(input.slice(..)), Arg::slice_mut(&mut output)]) }?;
    output.to_vec()
}

/// Gives the first input on which the device differs, with the two results.
fn difference<T: DeviceCopy + Debug>(
    gpu: &Device,
    twin: &'static Twin,
    inputs: &[[T; 2]],
    want: &[T],
) -> Option<String> {
    let got = run(gpu, twin, inputs).unwrap();
    let mut rows = inputs.iter().zip(want.iter().zip(&got));
    let (input, (want, got)) = rows.find(|(_, (want, got))| format!("{want:?}") != format!("{got:?}"))?;
    Some(format!("{input:?} gives {got:?}, and not {want:?}"))
}

/// Declares a test that an expression has the CPU's very value on each pair, whichever way the device errs. With
/// `false` at its end, the test is that the error shows.
macro_rules! exact {
    ($name:ident: |$a:ident, $b:ident: $t:ident| $expression:expr, $inputs:expr) => {
        exact!($name: |$a, $b: $t| $expression, $inputs, true);
    };
    ($name:ident: |$a:ident, $b:ident: $t:ident| $expression:expr, $inputs:expr, $withstands:literal) => {
        #[test]
        fn $name() {
            #[shader(compute, workgroup_size(8))]
            fn kernel(#[builtin(global_invocation_id)] id: UVec3, input: &[[$t; 2]], output: &mut [$t]) {
                if let Some(&[$a, $b]) = input.get(id.x as usize) {
                    output[id.x as usize] = $expression;
                }
            }
            let inputs: Vec<[$t; 2]> = $inputs.into_iter().map(|pair| pair.map(|x: f64| x as $t)).collect();
            let mut want = vec![0.0; inputs.len()];
            kernel::run_on_cpu(inputs.len(), &inputs, &mut want);
            let gpu = gpu();
            if !ran(&gpu, run(&gpu, kernel::__TWIN, &inputs)) {
                return;
            }
            assert_eq!(difference(&gpu, kernel::__TWIN, &inputs, &want), None);
            for epsilons in [-2, 2] {
                let found = difference(&gpu, skewed::<$t>(kernel::__TWIN, epsilons), &inputs, &want);
                assert_eq!(found.is_none(), $withstands, "off by {epsilons} epsilons: {found:?}");
            }
        }
    };
}

/// Multiples and their neighbours, decimal steps, quotients of every size, and the edges, with every sign.
fn divisions() -> Vec<[f64; 2]> {
    let multiples = (1..60).flat_map(|b| [1, 2, 3, 7, 100, 65_537].map(|n| [f64::from(b * n), f64::from(b)]));
    let near = multiples.flat_map(|[a, b]| [1.0, 1.0 - 1e-7, 1.0 + 1e-7, 1.0 - 2e-16].map(|off| [a * off, b]));
    let steps = (1..100).flat_map(|n| [0.1, 0.3, 0.01].map(|step| [f64::from(n) / 10.0, step]));
    let spread = (0..600).map(|i| [ordinary(i) * 2f64.powi(noise(i) as i32 % 60), ordinary(i + 600)]);
    let edges = [[0.0, 3.0], [3.0, f64::INFINITY], [f64::INFINITY, 3.0], [3.0, 0.0], [f64::NAN, 1.0], [3e38, 1.0]];
    near.chain(steps).chain(spread).chain(edges).flat_map(|[a, b]| [[a, b], [-a, b], [a, -b], [-a, -b]]).collect()
}

/// Bases and whole exponents whose power is normal and has at most so many bits.
fn powers(digits: u32, largest: i32) -> Vec<[f64; 2]> {
    let fits = |&(odd, n): &(u64, u32)| odd.checked_pow(n).is_some_and(|power| power < 1 << digits);
    let pairs = (1..40).step_by(2).chain([255, 4095]).flat_map(|odd| (0..36).map(move |n| (odd, n))).filter(fits);
    let scaled = pairs.flat_map(|(odd, n)| [1.0, 2.0, -0.25].map(|scale| [odd as f64 * scale, f64::from(n)]));
    let twos = (1 - largest..=largest).flat_map(|n| [[2.0, f64::from(n)], [-0.5, f64::from(-n)]]);
    let edges = [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -1.0];
    let edges = edges.into_iter().flat_map(|base| [-40.0, -3.0, -2.0, 0.0, 1.0, 2.0, 3.0, 41.0].map(|n| [base, n]));
    scaled.chain(twos).chain(edges).chain([[512.0, -14.0], [1024.0, -3.0]]).collect()
}

fn each(values: impl Iterator<Item = f64>) -> Vec<[f64; 2]> {
    values.map(|x| [x, 0.0]).collect()
}

fn powers_of_ten(range: std::ops::RangeInclusive<i32>) -> Vec<[f64; 2]> {
    each(range.map(|n| format!("1e{n}").parse().unwrap()))
}

fn cubes(largest: i32) -> Vec<[f64; 2]> {
    each((1..256).chain([largest]).flat_map(|n| [1.0, -0.125, 1024.0].map(|scale| (f64::from(n) * scale).powi(3))))
}

exact!(the_skew_shows_in_a_plain_quotient: |a, b: f32| (a / b).trunc(), divisions(), false);
exact!(the_skew_shows_in_a_plain_f64_quotient: |a, b: f64| (a / b).trunc(), divisions(), false);
exact!(div_euclid_of_f32: |a, b: f32| a.div_euclid(b), divisions());
exact!(div_euclid_of_f64: |a, b: f64| a.div_euclid(b), divisions());
exact!(div_euclid_of_vectors: |a, b: f32| vec2(1.0, a).div_euclid(Vec2::splat(b)).y, divisions());
exact!(floored_remainder: |a, b: f32| (Vec4::splat(a) % Vec4::splat(b)).w + (Vec3A::splat(a) % b).x, divisions());

exact!(powf_of_f32: |a, b: f32| a.powf(b), powers(24, 127));
exact!(powf_of_f64: |a, b: f64| a.powf(b), powers(53, 1023));
exact!(powf_of_vectors: |a, b: f32| vec3(1.0, a, 3.0).powf(b).y, powers(24, 127));
exact!(powf_of_constants: |a, _b: f32| a.powf(2.0) - a.powf(3.0) + a.powf(0.0), each((-99..99).map(f64::from)));
exact!(powi_of_f32: |a, b: f32| a.powi(b as i32), powers(24, 126));
exact!(powi_of_f64: |a, b: f64| a.powi(b as i32), powers(53, 1022));
exact!(exp2_of_f32: |a, _b: f32| a.exp2(), each((-126..=127).map(f64::from)));
exact!(exp2_of_f64: |a, _b: f64| a.exp2(), each((-1022..=1023).map(f64::from)));
exact!(log2_of_f32: |a, _b: f32| a.log2(), each((-126..=127).map(|n| 2f64.powi(n))));
exact!(log2_of_f64: |a, _b: f64| a.log2(), each((-1022..=1023).map(|n| 2f64.powi(n))));
exact!(log10_of_f32: |a, _b: f32| a.log10(), powers_of_ten(-37..=38));
exact!(log10_of_f64: |a, _b: f64| a.log10(), powers_of_ten(-22..=22));
exact!(cbrt_of_f32: |a, _b: f32| a.cbrt(), cubes(256));
exact!(cbrt_of_f64: |a, _b: f64| a.cbrt(), cubes(208_063));

#[test]
fn a_constant_exponent_leaves_only_its_own_path() {
    #[shader(compute, workgroup_size(1))]
    fn square(x: f32, output: &mut [f32]) {
        output[0] = x.powf(2.0);
    }
    #[shader(compute, workgroup_size(1))]
    fn gamma(x: f32, output: &mut [f32]) {
        output[0] = x.powf(2.2);
    }
    #[shader(compute, workgroup_size(1), float = "fast")]
    fn fast(x: f32, output: &mut [f32]) {
        output[0] = x.powf(2.0);
    }
    let counts = |words| {
        let text = disassemble(words);
        ["OpFMul", "Exp2", "Pow", "Trunc", "OpShiftLeftLogical"].map(|name| text.matches(&format!(" {name} ")).count())
    };
    assert_eq!(counts(square::SPIRV), [1, 0, 0, 0, 0]);
    assert_eq!(counts(gamma::SPIRV), [1, 1, 0, 0, 0]);
    assert_eq!(counts(fast::SPIRV), [0, 0, 1, 0, 0]);
}
