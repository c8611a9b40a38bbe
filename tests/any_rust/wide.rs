//! Integers of 128 bits, and a `usize` as wide as the host's.

use shader_runtime::glam::UVec3;
use shader_runtime::shader;

use crate::{digest, spread, support};

fn halves(value: u128) -> u64 {
    value as u64 ^ ((value >> 64) as u64).rotate_left(7)
}

fn two_numbers(n: u32) -> (u128, u128) {
    let join = |high: u32, low| (u128::from(spread(high)) << 64) | u128::from(spread(low));
    (join(n, n ^ (n >> 30)), join(n.rotate_left(1) * (n & 1), n | 1))
}

/// Declares the tests of one integer type.
macro_rules! integers {
    ($($module:ident: $ty:ident),*) => {$(
        mod $module {
            use super::{digest, halves, two_numbers};

            fn operands(n: u32) -> ($ty, $ty) {
                let (a, b) = two_numbers(n);
                (a as $ty, b as $ty)
            }

            fn arithmetic(n: u32) -> u32 {
                let (a, b) = operands(n);
                let flagged = |(value, flag): ($ty, bool)| halves(value as u128) ^ u64::from(flag);
                digest([a.overflowing_add(b), a.overflowing_sub(b), a.overflowing_mul(b), (b >> 30).overflowing_mul(n as $ty)].map(flagged))
            }

            fn division(n: u32) -> u32 {
                let (a, b) = operands(n);
                let small = n as $ty % 1000 + 1;
                digest([a.wrapping_div(b), a % small, a.checked_rem_euclid(b >> 20).unwrap_or(5)].map(|it| halves(it as u128)))
            }

            fn bits(n: u32) -> u32 {
                let (a, b) = operands(n);
                let by = n % $ty::BITS;
                let counts = a.leading_zeros() + 200 * a.trailing_zeros() + 40_000 * b.count_ones();
                let all = [a << by, a >> by, a.rotate_left(n), a.swap_bytes(), a.reverse_bits(), !a & b, counts as $ty];
                digest(all.map(|it| halves(it as u128)))
            }

            fn order(n: u32) -> u32 {
                let (a, b) = operands(n);
                let kind = match a {
                    0 => 1,
                    1..=0xFF_FFFF_FFFF => 2,
                    $ty::MAX => 3,
                    _ => 4,
                };
                digest([kind, u64::from(a < b), u64::from(a >= b), halves(a.max(b) as u128), u32::try_from(a).map_or(9, u64::from)])
            }

            fn floats(n: u32) -> u32 {
                let (a, _) = operands(n);
                let float = f32::from_bits(n.rotate_right(9) ^ 0x4000_0000);
                digest([(a as f32).to_bits().into(), (a as f64).to_bits(), halves(float as $ty as u128), halves((a as f64 * 1.5) as $ty as u128)])
            }

            cases!(arithmetic, division, bits, order, floats);
        }
    )*};
}

integers!(unsigned: u128, signed: i128, size: usize, signed_size: isize);

fn a_hash_picks_a_bucket(n: u32) -> u32 {
    let table = [3, 5, 7, 11, 13];
    let hash = spread(n) as usize;
    table[hash % table.len()] + table.get(hash).unwrap_or(&100)
}

fn a_negative_number_is_divided(n: u32) -> u32 {
    fn reduced(at: usize) -> usize {
        at % 1000
    }
    let mut at = 0;
    for step in 0..n % 4 {
        at = (step as i32 - 2) as usize;
    }
    reduced(at) as u32
}

fn a_wrapped_difference_is_shifted(n: u32) -> u32 {
    ((n as usize).wrapping_sub(40) >> 20) as u32
}

fn a_spatial_hash(n: u32) -> u32 {
    ((n as usize * 73_856_093) % 1021) as u32
}

fn constants_have_the_hosts_width(n: u32) -> u32 {
    const WORDS: usize = 256 / usize::BITS as usize;
    const HALF: usize = usize::MAX / 2;
    let words = [n % 9; WORDS];
    words.iter().sum::<u32>() + size_of::<usize>() as u32 + (HALF % 1000) as u32
}

fn conversions_that_can_fail(n: u32) -> u32 {
    (usize::try_from(spread(n)).unwrap_or(0) % 13) as u32
}

fn a_cut_value_is_converted(n: u32) -> u32 {
    u32::try_from((n as usize).wrapping_sub(1)).unwrap_or(77)
}

fn a_checked_sum(n: u32) -> u32 {
    (n as usize).checked_add(9).map_or(0, |sum| 1 + (sum & 7) as u32)
}

fn a_wrapping_product(n: u32) -> u32 {
    ((std::num::Wrapping(n as usize) * std::num::Wrapping(0x9E37_79B9)).0 % 1000) as u32
}

fn decimal_logarithms(n: u32) -> u32 {
    (spread(n) as usize).checked_ilog10().unwrap_or(99) + 100 * (u128::from(spread(n)).pow(2) | 1).ilog10()
}

fn a_number_is_no_sentinel(n: u32) -> u32 {
    let found = if n.is_multiple_of(2) { usize::MAX } else { n as usize };
    u32::from(found == usize::MAX)
}

fn a_wrapped_difference_is_compared(n: u32) -> u32 {
    u32::from(3usize.wrapping_sub(n as usize) < 20)
}

fn a_shift_keeps_its_bits(n: u32) -> u32 {
    (((n as usize) << 8) % 1000) as u32
}

fn a_long_shift(n: u32) -> u32 {
    (1000usize >> (n % 64)) as u32
}

fn a_large_number_stays_positive(n: u32) -> u32 {
    u32::from(n as isize > 5)
}

fn a_float_keeps_its_low_bits(n: u32) -> u32 {
    ((n as f32 * 1024.0) as usize & 0xFFFF_FF00) as u32
}

fn small_numbers_are_packed(n: u32) -> u32 {
    let bytes = n.to_le_bytes().into_iter().chain([1]);
    (bytes.fold(0, |packed, byte| packed << 8 | byte as usize) % 251) as u32
}

fn a_shift_keeps_its_sign(n: u32) -> u32 {
    u32::from((n as i32 as isize) << 4 < 0)
}

fn a_sum_is_widened(n: u32) -> u32 {
    ((n as usize + n.rotate_left(1) as usize) / 2) as u32
}

fn a_product_is_widened(n: u32) -> u32 {
    (n as usize * 100 / (n | 1) as usize) as u32
}

fn a_number_matches_no_sentinel(n: u32) -> u32 {
    match if n.is_multiple_of(2) { usize::MAX } else { n as usize } {
        usize::MAX => 1,
        _ => 2,
    }
}

fn a_wrapped_index_stays_outside(n: u32) -> u32 {
    *[3, 5, 7].get(0usize.wrapping_sub(n as usize)).unwrap_or(&9)
}

fn the_library_compares(n: u32) -> u32 {
    u32::from((n as usize).checked_sub(n as i32 as usize).is_some())
}

fn an_isize_has_the_hosts_ends(n: u32) -> u32 {
    u32::from((n as i32 as isize).wrapping_sub(5) < 0)
}

cases!(
    small_numbers_are_packed,
    a_shift_keeps_its_sign,
    a_sum_is_widened,
    a_product_is_widened,
    a_number_matches_no_sentinel,
    a_wrapped_index_stays_outside,
    the_library_compares,
    an_isize_has_the_hosts_ends,
    a_number_is_no_sentinel,
    a_wrapped_difference_is_compared,
    a_shift_keeps_its_bits,
    a_long_shift,
    a_large_number_stays_positive,
    a_float_keeps_its_low_bits,
    conversions_that_can_fail,
    a_cut_value_is_converted,
    a_checked_sum,
    a_wrapping_product,
    decimal_logarithms,
    a_hash_picks_a_bucket,
    a_negative_number_is_divided,
    a_wrapped_difference_is_shifted,
    a_spatial_hash,
    constants_have_the_hosts_width,
);

macro_rules! indexing {
    ($name:ident, $index:ty) => {
        #[shader(compute, workgroup_size(1))]
        fn $name(#[builtin(global_invocation_id)] id: UVec3, step: i32, from: &[u32], to: &mut [u32]) {
            let (own, mut best) = (id.x as $index, <$index>::MAX);
            let near = (id.x as i32 + step) as $index;
            if from.get(own.wrapping_sub(1) as usize).is_some() {
                best = near;
            }
            if best != <$index>::MAX {
                to[(own / 2) as usize] = from[(best * 3 + 1) as usize];
            }
        }
    };
}

indexing!(by_usize, usize);
indexing!(by_u32, u32);

#[test]
fn index_arithmetic_costs_what_it_does_in_32_bits() {
    assert_eq!(by_usize::SPIRV.len(), by_u32::SPIRV.len() + 1, "only the names differ");
}

#[shader(compute, workgroup_size(1))]
fn bit_count(data: &mut [u32]) {
    data[0] = (data[0] as usize).leading_zeros();
    assert!(data[1] == 0, "{}", data[1] as i32 as usize / 2);
}

#[test]
fn a_wide_usize_needs_no_feature_and_is_printed_whole() -> Result<(), shader_runtime::Error> {
    assert!(!support::disassemble(bit_count::SPIRV).contains("Int64"));
    let gpu = support::gpu();
    bit_count::dispatch(&gpu, 1, &mut gpu.buffer(&[1, u32::MAX])?)?;
    let message = gpu.finish().unwrap_err().to_string();
    assert!(message.contains(&(usize::MAX / 2).to_string()), "{message}");
    Ok(())
}

/// Each has a kernel of its own, since one operation that shows the width settles it for all.
mod alone {
    fn next_power_of_two(n: u32) -> u32 {
        (n as usize).checked_next_power_of_two().map_or(1, |it| it as u32)
    }
    same_as_cpu!(a_next_power_of_two, next_power_of_two);

    fn next_multiple(n: u32) -> u32 {
        (n as usize).checked_next_multiple_of(40).map_or(1, |it| it as u32)
    }
    same_as_cpu!(a_next_multiple, next_multiple);

    fn shift_right(n: u32) -> u32 {
        (n as usize >> (n.wrapping_mul(7) % 61 + n / u32::MAX)) as u32
    }
    same_as_cpu!(a_shift_right, shift_right);

    fn fitting_product(n: u32) -> u32 {
        u32::from(u32::try_from(n as usize * (n >> 9) as usize).is_ok())
    }
    same_as_cpu!(a_fitting_product, fitting_product);

    fn power(n: u32) -> u32 {
        ((n as usize).pow(2) % 1000) as u32
    }
    same_as_cpu!(a_power, power);
}
