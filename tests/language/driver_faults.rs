//! Programs that some lavapipe gets wrong unless the compiler works around it.

use shader_runtime::prelude::*;

#[shader]
fn nested_divergent_loops(n: u32) -> u32 {
    (0..n & 3).filter(|_| n & 4 == 0).step_by(1 + n as usize % 3).count() as u32
}

#[shader]
fn signs_of_zero(n: u32) -> u32 {
    let (is_large, odd) = (n > 5, (n % 2) as f32);
    let floats = [if is_large { 0.0 } else { -1.0 }, if is_large { 1.0 } else { -0.0 }, 0.0 - odd, -odd + 0.0];
    floats.iter().fold(0, |signs, float| signs << 1 | float.to_bits() >> 31)
}

/// The driver can work these zeros out, and our compiler can't.
#[shader]
fn zeros_in_disguise(n: u32) -> u32 {
    const TABLE: [f32; 6] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0];
    let (none, negative, huge) = (n & !n, -((n % 3) as f32), f32::from_bits(0x7F80_0000 | n & 1));
    let zeros = [none as f32, f32::from_bits(none), TABLE[none as usize], (if none == 0 { 1.5 } else { 2.5 }) - 1.5];
    zeros.iter().fold(0, |bits, zero| {
        let signs = (zero * negative).to_bits() >> 31 << 1 | (zero + negative).to_bits() >> 31;
        bits << 3 | signs << 1 | (zero * huge).is_nan() as u32
    })
}

#[shader]
fn through_an_integer(n: u32) -> u32 {
    let small = (n % 4) as f32 * -0.4;
    let (narrow, wide) = ([small as i32 as f32, small as u32 as f32, small as i8 as f32], small as f64 as i64 as f64);
    narrow.iter().fold(wide.is_sign_negative() as u32, |signs, float| signs << 1 | float.to_bits() >> 31)
}

#[shader]
fn narrow_countdowns(n: u32) -> u32 {
    let mut hash = 1;
    for floor in n as u16 & 3..=5 {
        (floor..=9).rev().for_each(|i| crate::note(&mut hash, i.into()));
    }
    for floor in (n as u8 & 3) + 1..7 {
        let mut i = 9;
        while i >= floor {
            crate::note(&mut hash, i.into());
            i -= 1;
        }
    }
    hash
}

#[shader]
fn beyond_the_ranges(n: u32) -> u32 {
    let product = -3e38 * n as f32 * if n < 8 { 1.0 } else { (n % 2) as f32 };
    let zeros = [(n as f32, -0.0f32), (1.0, (n % 5) as f32)];
    let scaled = (0.5 + zeros[n as usize % 2].0) * zeros[0].1.abs();
    let least = ((n as i32).wrapping_abs().wrapping_shr(n / 3) % 2, (n as i8).wrapping_abs().wrapping_shr(n / 5) % 2);
    crate::digest([product.is_nan() as u32, scaled.to_bits(), least.0 as u32, least.1 as u32])
}

same_as_cpu!(narrow_countdowns_run, narrow_countdowns);
same_as_cpu!(an_integer_has_no_negative_zero, through_an_integer);
same_as_cpu!(values_leave_nested_loops_intact, nested_divergent_loops);

// By default, `SPIRV` lets a driver assume that there are no NaNs and no negative zeros.
same_as_cpu!(computed_zeros_keep_their_signs_and_nans, zeros_in_disguise, portable: false);
same_as_cpu!(literal_zeros_keep_their_signs, signs_of_zero, portable: false);
same_as_cpu!(ranges_prove_nothing_false, beyond_the_ranges, portable: false);
