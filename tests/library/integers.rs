//! The integer types, and `Wrapping`.

use core::num::Wrapping;

use crate::inputs::{integers, pairs};

macro_rules! any_integer {
    ($($module:ident: $t:ident),*) => {$(
        mod $module {
            use super::*;

            compare! {
                bits(a, b, c: $t) in pairs(integers($t::BITS).map(|x| x as $t)), SINGLE, width 8;
                {
                    let n = b as u32;
                    let short = n % $t::BITS;
                    let positive = if a > 0 { a } else { 1 };
                }
                exact [
                    ($t::MIN, $t::MAX, $t::BITS), ($t::min_value(), $t::max_value()),
                    a.count_ones(), a.count_zeros(), a.leading_zeros(), a.leading_ones(), a.trailing_zeros(),
                    a.trailing_ones(), a.rotate_left(n), a.rotate_right(n), a.reverse_bits(), a.swap_bytes(),
                    a.wrapping_shl(n), a.wrapping_shr(n), a.overflowing_shl(n), a.overflowing_shr(n),
                    a.checked_shl(n), a.checked_shr(n), a.unbounded_shl(n), a.unbounded_shr(n),
                    a.strict_shl(short), a.strict_shr(short),
                    $t::from_le(a), $t::from_be(a), a.to_le(), a.to_be(),
                    a.to_le_bytes(), a.to_be_bytes(), a.to_ne_bytes(), $t::from_le_bytes(a.to_be_bytes()),
                    $t::from_be_bytes(a.to_le_bytes()), $t::from_ne_bytes(a.to_be_bytes()),
                    a.wrapping_pow(n), a.overflowing_pow(n), a.checked_pow(n), a.saturating_pow(n),
                    (a % 5).pow(3), (a % 3).strict_pow(n % 7),
                    (if a > 0 { a } else { 0 }).isqrt(), positive.ilog2(), positive.ilog10(),
                    positive.ilog(if b > 1 { b } else { 2 }), a.checked_ilog2(), a.checked_ilog10(), a.checked_ilog(b),
                    u8::try_from(a).ok(), i8::try_from(a).ok(), u16::try_from(a).ok(), i16::try_from(a).ok(),
                    u32::try_from(a).ok(), i32::try_from(a).ok(), u64::try_from(a).ok(), i64::try_from(a).ok(),
                ]
            }

            compare! {
                arithmetic(a, b, c: $t) in pairs(integers($t::BITS).map(|x| x as $t)), SINGLE, width 2;
                {
                    let nonzero = if b == 0 { 5 } else { b };
                    let divisor = if a.checked_div(b).is_some() { b } else { 5 };
                    let addend = if a.checked_add(b).is_some() { b } else { 0 };
                    let subtrahend = if a.checked_sub(b).is_some() { b } else { 0 };
                    let factor = if a.checked_mul(b).is_some() { b } else { 1 };
                }
                exact [
                    a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a.wrapping_neg(), a.wrapping_div(nonzero),
                    a.wrapping_rem(nonzero), a.wrapping_div_euclid(nonzero), a.wrapping_rem_euclid(nonzero),
                    a.overflowing_add(b), a.overflowing_sub(b), a.overflowing_mul(b), a.overflowing_neg(),
                    a.overflowing_div(nonzero), a.overflowing_rem(nonzero), a.overflowing_div_euclid(nonzero),
                    a.overflowing_rem_euclid(nonzero),
                    a.checked_add(b), a.checked_sub(b), a.checked_mul(b), a.checked_neg(), a.checked_div(b),
                    a.checked_rem(b), a.checked_div_euclid(b), a.checked_rem_euclid(b),
                    a.strict_add(addend), a.strict_sub(subtrahend), a.strict_mul(factor), a.strict_div(divisor),
                    a.strict_rem(divisor), a.strict_div_euclid(divisor), a.strict_rem_euclid(divisor),
                    (if a.checked_neg().is_some() { a } else { 0 }).strict_neg(),
                    a.saturating_add(b), a.saturating_sub(b), a.saturating_mul(b), a.saturating_div(nonzero),
                    a.div_euclid(divisor), a.rem_euclid(divisor), a.abs_diff(b), a.midpoint(b),
                ]
            }
        }
    )*};
}

any_integer!(of_u8: u8, of_i8: i8, of_u16: u16, of_i16: i16, of_u32: u32, of_i32: i32, of_u64: u64, of_i64: i64);

macro_rules! signed_and_unsigned {
    ($($signed:ident: $i:ident, $unsigned:ident: $u:ident;)*) => {$(
        compare! {
            $signed(a, b, c: $i) in pairs(integers($i::BITS).map(|x| x as $i)), SINGLE, width 2;
            {
                let u = b as $u;
                let negatable = if a == $i::MIN { -5 } else { a };
            }
            exact [
                a.cast_unsigned(), a.is_positive(), a.is_negative(), a.signum(), negatable.abs(),
                negatable.strict_abs(), a.wrapping_abs(), a.unsigned_abs(), a.overflowing_abs(), a.checked_abs(),
                a.saturating_abs(), a.saturating_neg(), a.checked_isqrt(),
                a.wrapping_add_unsigned(u), a.wrapping_sub_unsigned(u), a.overflowing_add_unsigned(u),
                a.overflowing_sub_unsigned(u), a.checked_add_unsigned(u), a.checked_sub_unsigned(u),
                a.saturating_add_unsigned(u), a.saturating_sub_unsigned(u),
                (a / 2).strict_add_unsigned(u / 4), (a / 2).strict_sub_unsigned(u / 4),
            ]
        }

        compare! {
            $unsigned(a, b, c: $u) in pairs(integers($u::BITS).map(|x| x as $u)), SINGLE, width 2;
            {
                let i = b as $i;
                let middle = a / 4 + $u::MAX / 2;
            }
            exact [
                a.cast_signed(), a.div_ceil(b.max(1)), a.is_multiple_of(b), (a / 2).next_multiple_of(b.max(1)),
                a.checked_next_multiple_of(b), a.is_power_of_two(), (a / 2).next_power_of_two(),
                a.checked_next_power_of_two(),
                a.wrapping_add_signed(i), a.wrapping_sub_signed(i), a.overflowing_add_signed(i),
                a.overflowing_sub_signed(i), a.checked_add_signed(i), a.checked_sub_signed(i),
                a.saturating_add_signed(i), a.saturating_sub_signed(i), middle.strict_add_signed(i / 4),
                middle.strict_sub_signed(i / 4), a.checked_signed_diff(b),
                a.carrying_add(b, c & 1 == 1), a.borrowing_sub(b, c & 1 == 1), a.carrying_mul(b, c),
                a.carrying_mul_add(b, c, !a),
            ]
        }
    )*};
}

signed_and_unsigned! {
    only_i8: i8, only_u8: u8;
    only_i16: i16, only_u16: u16;
    only_i32: i32, only_u32: u32;
    only_i64: i64, only_u64: u64;
}

// The CPU's sizes are wider than a shader's, so these stay clear of overflow.
compare! {
    sizes(a, b, c: u16) in pairs(integers(16).map(|x| x as u16)), SINGLE, width 2;
    {
        let (u, v, i) = (a as usize, b as usize, c as i16 as isize);
    }
    exact [
        u.div_ceil(v + 1), u.next_power_of_two(), u.saturating_sub(v), u.checked_sub(v), u.abs_diff(v), u.isqrt(),
        u.checked_add_signed(i), u.count_ones(), u.checked_ilog2(), i.unsigned_abs(), i.rem_euclid(7), i.signum(),
        usize::try_from(i).ok(), u8::try_from(u).ok(),
    ]
}

compare! {
    unchecked(a, b, c: i32) in pairs(integers(32).map(|x| x as i32 / 65_536)), SINGLE, width 4;
    {}
    exact [
        // SAFETY: the operands have 16 bits, and the results at most 31.
        unsafe { (a.unchecked_add(b), a.unchecked_sub(b), a.unchecked_mul(b), a.unchecked_neg()) },
        // SAFETY: the shifts are below 32.
        unsafe { (a.unchecked_shl(b as u32 % 32), a.unchecked_shr(b as u32 % 32)) },
        // SAFETY: the float is finite, and fits.
        unsafe { (a as f32 * 0.75).to_int_unchecked::<i32>() },
    ]
}

macro_rules! wrapping {
    ($($name:ident: $t:ident),*) => {$(
        compare! {
            $name(a, b, c: $t) in pairs(integers($t::BITS).map(|x| x as $t)), SINGLE, width 3;
            {
                let (x, y, odd, n) = (Wrapping(a), Wrapping(b), Wrapping(b | 1), c as u8 as usize);
            }
            exact [
                (x + y).0, (x - y).0, (x * y).0, (x / odd).0, (x % odd).0, (x & y).0, (x | y).0, (x ^ y).0,
                (x << n).0, (x >> n).0, (-x).0, (!x).0, x.reverse_bits().0, (x == y, x < y, x.max(y).0),
                { let mut z = x; z += y; z *= y; z -= x; z.0 },
                { let mut z = x; z += b; z *= b; z -= a; z.0 },
                { let mut z = x; z /= odd; z %= Wrapping(77); z.0 },
                { let mut z = x; z /= b | 1; z %= 77; z.0 },
                { let mut z = x; z ^= y; z &= Wrapping(c); z |= Wrapping(4); z.0 },
                { let mut z = x; z ^= b; z &= c; z |= 4; z.0 },
                { let mut z = x; z <<= n; z >>= 3; z.0 },
                [x, y].iter().sum::<Wrapping<$t>>().0, [x, y].into_iter().sum::<Wrapping<$t>>().0,
                [x, y].iter().product::<Wrapping<$t>>().0, [x, y].into_iter().product::<Wrapping<$t>>().0,
            ]
        }
    )*};
}

wrapping!(wrapping_u32: u32, wrapping_i8: i8);
