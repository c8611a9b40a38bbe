//! IEEE 754 half precision. Folding needs only these two conversions, which do not justify the build time of a crate.

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7C00;
const NAN: u16 = 0x7E00;

/// The least normal value, 2⁻¹⁴.
pub(crate) const MIN_POSITIVE: f64 = 1.0 / 16384.0;

/// The distance between neighbouring values whose exponent field is `exponent`.
fn spacing(exponent: u16) -> f64 {
    f64::from(1u32 << exponent.max(1)) / f64::from(1u32 << 25)
}

/// The exact value of `bits`.
pub(crate) fn to_f64(bits: u16) -> f64 {
    let exponent = bits >> 10 & 0x1F;
    let fraction = bits & 0x3FF;
    let magnitude = match (exponent, fraction) {
        (31, 0) => f64::INFINITY,
        (31, _) => f64::NAN,
        (0, _) => f64::from(fraction) * spacing(0),
        _ => f64::from(0x400 + fraction) * spacing(exponent),
    };
    if bits & SIGN == 0 { magnitude } else { -magnitude }
}

/// The bits nearest to `value`, ties to even.
pub(crate) fn from_f64(value: f64) -> u16 {
    let sign = if value.is_sign_negative() { SIGN } else { 0 };
    let magnitude = value.abs();
    sign | if value.is_nan() {
        NAN
    } else if magnitude >= 65536.0 {
        INFINITY
    } else {
        let exponent = ((magnitude.to_bits() >> 52) as u16).saturating_sub(1023 - 15).max(1);
        // The leading bit, and any carry out of the rounding, add themselves to the exponent field.
        ((exponent - 1) << 10) + (magnitude / spacing(exponent)).round_ties_even() as u16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_survives_and_every_tie_goes_to_even() {
        assert_eq!([0x3C00, 0xC100, 0x7BFF, 0x0400].map(to_f64), [1.0, -2.5, 65504.0, MIN_POSITIVE]);
        for bits in 0..0x7BFF {
            let (low, high) = (to_f64(bits), to_f64(bits + 1));
            let tie = low.midpoint(high);
            assert_eq!([low, -low].map(from_f64), [bits, bits | SIGN]);
            assert_eq!([tie.next_down(), tie, tie.next_up()].map(from_f64), [bits, bits + bits % 2, bits + 1]);
        }
        assert_eq!([65519.9, 65520.0, 1e300, f64::NAN].map(from_f64), [0x7BFF, INFINITY, INFINITY, NAN]);
    }
}
