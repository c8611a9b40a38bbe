//! Integers of two halves of the unsigned type `H`, signed if `S`. The compiler calls these in the place of operators,
//! casts and intrinsics. `wide_operator_add` panics as `+` does, and `wide_add` is `gpu_add`.

struct Wide<H> { low: H, high: H }

fn wide_is_negative<H, const S: bool>(a: Wide<H>) -> bool { S && (a.high as Signed<H>) < 0 }
fn wide_is_zero<H>(a: Wide<H>) -> bool { a.low | a.high == 0 }
fn wide_equal<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> bool { (a.low == b.low) & (a.high == b.high) }
fn wide_less<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> bool {
    let upper = if S { (a.high as Signed<H>) < b.high as Signed<H> } else { a.high < b.high };
    upper | (a.high == b.high) & (a.low < b.low)
}
fn wide_min<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> { gpu_select(wide_less::<H, S>(b, a), b, a) }
fn wide_max<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> { gpu_select(wide_less::<H, S>(b, a), a, b) }
fn wide_negated_if<H>(condition: bool, a: Wide<H>) -> Wide<H> { gpu_select(condition, wide_sub::<H, false>(zeroed(), a), a) }
fn wide_abs<H, const S: bool>(a: Wide<H>) -> Wide<H> { wide_negated_if(wide_is_negative::<H, S>(a), a) }

fn wide_add<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> {
    Wide { low: gpu_add(a.low, b.low), high: gpu_add(gpu_add(a.high, b.high), add_overflows(a.low, b.low) as H) }
}
fn wide_sub<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> {
    Wide { low: gpu_sub(a.low, b.low), high: gpu_sub(gpu_sub(a.high, b.high), (a.low < b.low) as H) }
}
fn wide_mul<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> {
    let across = gpu_add(gpu_mul(a.low, b.high), gpu_mul(a.high, b.low));
    Wide { low: gpu_mul(a.low, b.low), high: gpu_add(upper_product(a.low, b.low), across) }
}
fn wide_add_overflows<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> bool {
    wide_less::<H, S>(wide_add::<H, S>(a, b), a) != wide_is_negative::<H, S>(b)
}
fn wide_sub_overflows<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> bool {
    wide_less::<H, S>(a, wide_sub::<H, S>(a, b)) != wide_is_negative::<H, S>(b)
}
fn wide_mul_overflows<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> bool {
    let (x, y) = (wide_abs::<H, S>(a), wide_abs::<H, S>(b));
    let across = gpu_add(gpu_mul(x.low, y.high), gpu_mul(x.high, y.low));
    let is_too_long = (x.high != 0) & (y.high != 0)
        | (upper_product(x.low, y.high) | upper_product(x.high, y.low) != 0)
        | add_overflows(upper_product(x.low, y.low), across);
    let (product, is_negative) = (wide_mul::<H, S>(a, b), wide_is_negative::<H, S>(a) != wide_is_negative::<H, S>(b));
    is_too_long | S & !wide_is_zero(product) & (wide_is_negative::<H, S>(product) != is_negative)
}

// The bits that cross from one half to the other are shifted in two steps, since neither may be as long as a half.
fn wide_shl<H, const S: bool>(a: Wide<H>, by: u32) -> Wide<H> {
    let last = bits_of::<H>() - 1;
    let low = gpu_shl(a.low, by & last);
    let high = gpu_shl(a.high, by & last) | gpu_shr(gpu_shr(a.low, 1), !by & last);
    gpu_select(by > last, Wide { low: 0, high: low }, Wide { low, high })
}
fn wide_shr<H, const S: bool>(a: Wide<H>, by: u32) -> Wide<H> {
    let last = bits_of::<H>() - 1;
    let high = if S { gpu_shr(a.high as Signed<H>, by & last) as H } else { gpu_shr(a.high, by & last) };
    let low = gpu_shr(a.low, by & last) | gpu_shl(gpu_shl(a.high, 1), !by & last);
    gpu_select(by > last, Wide { low: high, high: gpu_sub(0, wide_is_negative::<H, S>(a) as H) }, Wide { low, high })
}

// The quotient and the remainder of unsigned numbers. A divisor of 0 counts as 1.
fn wide_divided<H>(a: Wide<H>, b: Wide<H>) -> (Wide<H>, Wide<H>) {
    let b = Wide { low: b.low | wide_is_zero(b) as H, high: b.high };
    if a.high | b.high == 0 {
        let divisor = gpu_max(b.low, 1);
        return (Wide { low: gpu_div(a.low, divisor), high: 0 }, Wide { low: gpu_rem(a.low, divisor), high: 0 });
    }
    let (mut quotient, mut rest): (Wide<H>, Wide<H>) = (a, zeroed());
    for _ in 0..2 * bits_of::<H>() {
        let is_past = wide_is_negative::<H, true>(rest);
        rest = wide_shl::<H, false>(rest, 1);
        rest.low |= gpu_shr(quotient.high, bits_of::<H>() - 1);
        let fits = is_past | !wide_less::<H, false>(rest, b);
        rest = gpu_select(fits, wide_sub::<H, false>(rest, b), rest);
        quotient = wide_shl::<H, false>(quotient, 1);
        quotient.low |= fits as H;
    }
    (quotient, rest)
}
fn wide_div<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> {
    let quotient = wide_divided(wide_abs::<H, S>(a), wide_abs::<H, S>(b)).0;
    wide_negated_if(wide_is_negative::<H, S>(a) != wide_is_negative::<H, S>(b), quotient)
}
fn wide_rem<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> {
    wide_negated_if(wide_is_negative::<H, S>(a), wide_divided(wide_abs::<H, S>(a), wide_abs::<H, S>(b)).1)
}
fn wide_is_least<H, const S: bool>(a: Wide<H>) -> bool { S && (a.low == 0) & (a.high == gpu_shl(1, bits_of::<H>() - 1)) }

fn wide_operator_add<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> {
    if overflow_checks() { assert!(!wide_add_overflows::<H, S>(a, b), "attempt to add with overflow"); }
    wide_add::<H, S>(a, b)
}
fn wide_operator_sub<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> {
    if overflow_checks() { assert!(!wide_sub_overflows::<H, S>(a, b), "attempt to subtract with overflow"); }
    wide_sub::<H, S>(a, b)
}
fn wide_operator_mul<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> {
    if overflow_checks() { assert!(!wide_mul_overflows::<H, S>(a, b), "attempt to multiply with overflow"); }
    wide_mul::<H, S>(a, b)
}
fn wide_operator_div<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> {
    assert!(!wide_is_zero(b), "attempt to divide by zero");
    assert!(!(wide_is_least::<H, S>(a) & (!(b.low & b.high) == 0)), "attempt to divide with overflow");
    gpu_select(wide_is_zero(b), b, wide_div::<H, S>(a, b))
}
fn wide_operator_rem<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> {
    assert!(!wide_is_zero(b), "attempt to calculate the remainder with a divisor of zero");
    assert!(!(wide_is_least::<H, S>(a) & (!(b.low & b.high) == 0)), "attempt to calculate the remainder with overflow");
    wide_rem::<H, S>(a, b)
}
fn wide_operator_neg<H, const S: bool>(a: Wide<H>) -> Wide<H> {
    if overflow_checks() { assert!(!wide_is_least::<H, S>(a), "attempt to negate with overflow"); }
    wide_negated_if(true, a)
}
fn wide_operator_shl<H, const S: bool>(a: Wide<H>, by: u32) -> Wide<H> {
    if overflow_checks() { assert!(by < 2 * bits_of::<H>(), "attempt to shift left with overflow"); }
    wide_shl::<H, S>(a, by & (2 * bits_of::<H>() - 1))
}
fn wide_operator_shr<H, const S: bool>(a: Wide<H>, by: u32) -> Wide<H> {
    if overflow_checks() { assert!(by < 2 * bits_of::<H>(), "attempt to shift right with overflow"); }
    wide_shr::<H, S>(a, by & (2 * bits_of::<H>() - 1))
}
fn wide_operator_not<H, const S: bool>(a: Wide<H>) -> Wide<H> { Wide { low: !a.low, high: !a.high } }
fn wide_operator_bitand<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> { Wide { low: a.low & b.low, high: a.high & b.high } }
fn wide_operator_bitor<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> { Wide { low: a.low | b.low, high: a.high | b.high } }
fn wide_operator_bitxor<H, const S: bool>(a: Wide<H>, b: Wide<H>) -> Wide<H> { Wide { low: a.low ^ b.low, high: a.high ^ b.high } }

// It keeps the bits that a shift uses, and is too large if the count is.
fn shift_count<T>(count: T) -> u32 { count as u32 | gpu_shl((count as u32 as T != count) as u32, 31) }
fn wide_index(at: Wide<u32>) -> u32 { gpu_select(at.high == 0, at.low, u32::MAX) }

fn wide_cut<H, const S: bool, T>(a: Wide<H>) -> T {
    if bits_of::<T>() > bits_of::<H>() { gpu_shl(a.high as T, bits_of::<H>()) | a.low as T } else { a.low as T }
}
fn wide_extended<H, const S: bool, T>(x: T) -> Wide<H> {
    let high = if bits_of::<T>() > bits_of::<H>() { gpu_shr(x as u64, 32) as H } else { gpu_sub(0, (S && (x as Signed<H>) < 0) as H) };
    Wide { low: x as H, high }
}
fn wide_resized<A, const S: bool, B>(a: Wide<A>) -> Wide<B> {
    if S { wide_extended::<B, S, i64>(wide_cut::<A, S, i64>(a)) } else { wide_extended::<B, S, u64>(wide_cut::<A, S, u64>(a)) }
}

// The leading bits are converted in two parts that are both exact, so that only their sum is rounded. The last bit
// stands for all those after it.
fn wide_to_float<H, const S: bool, F>(a: Wide<H>) -> F {
    let size = wide_abs::<H, S>(a);
    let length = gpu_add(gpu_select(size.high == 0, highest_set_bit(size.low), highest_set_bit(size.high) | bits_of::<H>()), 1);
    let part = if bits_of::<F>() == 64 { 32 } else { 16 };
    let dropped = gpu_sub(gpu_max(length, 2 * part), 2 * part);
    let kept = wide_shr::<H, false>(size, dropped);
    let is_inexact = !wide_equal::<H, false>(wide_shl::<H, false>(kept, dropped), size);
    let (upper, lower) = (wide_shr::<H, false>(kept, part).low as u32, kept.low as u32 & gpu_shr(u32::MAX, 32 - part));
    let value = (upper as F * power_of_two::<F>(part) + (lower | is_inexact as u32) as F) * power_of_two::<F>(dropped);
    gpu_select(wide_is_negative::<H, S>(a), -value, value)
}
fn power_of_two<F>(exponent: u32) -> F { gpu_bitcast::<u32, f32>(gpu_shl(gpu_add(exponent, 127), 23)) as F }
fn wide_from_float<H, const S: bool, F>(x: F) -> Wide<H> {
    let (size, half) = (if S { gpu_abs(x) } else { x }, power_of_two::<F>(bits_of::<H>()));
    let upper = gpu_trunc(size * (1.0 / half));
    let whole = Wide { low: (size - upper * half) as H, high: upper as H };
    let most = Wide { low: H::MAX, high: gpu_shr(H::MAX, S as u32) };
    let limit = gpu_select(S & (x < 0.0), wide_operator_not::<H, S>(most), most);
    let value = gpu_select(upper >= if S { half * 0.5 } else { half }, limit, wide_negated_if(x < 0.0, whole));
    gpu_select(size >= 1.0, value, zeroed())
}
