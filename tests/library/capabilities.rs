//! Methods on 32-bit types ask the device for no other width.

use shader_runtime::math::{pack2x16float, pack4x8snorm, unpack2x16float, unpack4x8snorm};
use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(1))]
fn words_only(u: u32, i: i32, x: f32, integers: &mut [u32], floats: &mut [f32]) {
    integers[0] = u.swap_bytes() ^ u.reverse_bits() ^ u.leading_zeros() ^ u.trailing_zeros() ^ u.count_ones();
    integers[1] = u.isqrt() ^ u.ilog10() ^ u.carrying_mul(u, u).1 ^ u.saturating_pow(u) ^ u.midpoint(7);
    integers[2] = i.saturating_mul(i).unsigned_abs() ^ u32::try_from(i).unwrap_or(x as u32);
    integers[3] = x.classify() as u32 ^ x.total_cmp(&1.0) as u32;
    integers[4] = pack2x16float(unpack2x16float(u)) ^ pack4x8snorm(unpack4x8snorm(u));
    floats[0] = x % 3.0 + x.round() + x.midpoint(1.0) + x.hypot(2.0) + x.cbrt() + x.next_up() + x.powi(i);
    floats[1] = x.powf(x) + x.atan2(2.0) + x.asin() + x.sinh() + x.asinh() + x.exp_m1() + x.ln_1p();
    floats[2] = Mat4::from_euler(EulerRot::XYZ, x, x, x).inverse().determinant();
}

/// The operand of each `OpCapability`. These instructions follow the header, and have two words.
fn capabilities(words: &[u32]) -> Vec<u32> {
    const OP_CAPABILITY: u32 = (2 << 16) | 17;
    words[5..].chunks_exact(2).take_while(|pair| pair[0] == OP_CAPABILITY).map(|pair| pair[1]).collect()
}

#[test]
fn only_the_shader_capability_is_declared() {
    const SHADER: u32 = 1;
    crate::support::validate(words_only::SPIRV);
    assert_eq!(capabilities(words_only::SPIRV), [SHADER]);
}
