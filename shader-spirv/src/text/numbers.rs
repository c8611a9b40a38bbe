//! Spelling a constant so that spirv-as reads back the same bits.

use std::fmt::{Display, LowerExp};

use crate::scalar::ScalarType;

pub(super) fn spell(ty: ScalarType, bits: u64) -> String {
    match ty {
        ScalarType::Int { signed: true, .. } => ty.sign_extend(bits).to_string(),
        ScalarType::Int { .. } | ScalarType::Bool => bits.to_string(),
        ScalarType::Float { width: 16 } => hexadecimal(bits, 5, 10),
        ScalarType::Float { width: 32 } => match f32::from_bits(bits as u32) {
            value if value.is_normal() || value == 0.0 => decimal(value),
            _ => hexadecimal(bits, 8, 23),
        },
        ScalarType::Float { .. } => match f64::from_bits(bits) {
            value if value.is_normal() || value == 0.0 => decimal(value),
            _ => hexadecimal(bits, 11, 52),
        },
        ScalarType::OtherFloat { width: ..=32 } => format!("!{bits:#x}"),
        ScalarType::OtherFloat { .. } => format!("!{:#x} !{:#x}", bits as u32, bits >> 32),
    }
}

fn decimal(value: impl Copy + Display + LowerExp + Into<f64>) -> String {
    let magnitude = value.into().abs();
    if magnitude == 0.0 || (1e-5..1e10).contains(&magnitude) { format!("{value}") } else { format!("{value:e}") }
}

/// Infinities and NaNs come out with an exponent one past the greatest, which is how spirv-as takes them.
fn hexadecimal(bits: u64, exponent_bits: u32, fraction_bits: u32) -> String {
    let sign = if bits >> (exponent_bits + fraction_bits) & 1 == 1 { "-" } else { "" };
    let fraction_mask = (1 << fraction_bits) - 1;
    let mut fraction = bits & fraction_mask;
    let mut exponent = (bits >> fraction_bits & ((1 << exponent_bits) - 1)).cast_signed();
    if exponent == 0 {
        let Some(leading) = fraction.checked_ilog2() else { return format!("{sign}0x0p+0") };
        let shift = fraction_bits - leading;
        fraction = fraction << shift & fraction_mask;
        exponent = 1 - i64::from(shift);
    }
    exponent -= (1 << (exponent_bits - 1)) - 1;
    let digits = format!(".{:016x}", fraction << (64 - fraction_bits));
    format!("{sign}0x1{}p{exponent:+}", digits.trim_end_matches('0').trim_end_matches('.'))
}
