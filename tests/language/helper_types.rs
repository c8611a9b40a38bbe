//! The small types and traits of `core` that library code is written with.

use shader_runtime::shader;

use crate::{digest, digits};

cases!(
    non_zero,
    saturating,
    any_range,
    hashed,
    compared,
    markers,
    flags,
    by_reference,
    conversions,
    non_zero_arithmetic,
    saturating_bits,
    borrowed,
    arrays_and_tuples
);

#[shader]
fn non_zero(n: u32) -> u32 {
    use core::num::{NonZero, NonZeroI8, NonZeroU32};
    let Some(value) = NonZeroU32::new(n) else { return NonZeroI8::MIN.get() as u32 ^ NonZeroU32::BITS };
    let (small, mut rest) = (NonZero::new(n % 7).unwrap_or(NonZero::<u32>::MIN), n);
    rest /= small;
    rest %= value.min(NonZeroU32::MAX);
    let checked = [value.checked_add(9), value.checked_mul(small)].map(|it| it.map_or(0, u32::from));
    let bits = [value.leading_zeros(), value.trailing_zeros(), value.ilog2(), value.ilog10()];
    let others = [value.saturating_add(9).get(), value.saturating_mul(small).get(), value.is_power_of_two() as u32];
    digest([n / small, n % small, rest]) ^ digest(checked) ^ digest(bits) ^ digest(others)
}

#[shader]
fn non_zero_arithmetic(n: u32) -> u32 {
    use core::num::NonZero;
    let (Some(a), Some(b)) = (NonZero::new(n), NonZero::new(n as i32 >> 1)) else { return 0 };
    let mut bits = a.count_ones() | 64;
    bits |= a.isqrt();
    bits |= 1 << 20;
    let checked = [a.checked_pow(3), a.checked_next_power_of_two()].map(|it| it.map_or(0, u32::from));
    let unsigned = [bits | a, a.saturating_pow(3), a.midpoint(bits), a.div_ceil(bits), b.unsigned_abs()];
    let signed = [b.abs().get(), (-b).get(), b.is_positive() as i32, b.is_negative() as i32];
    digest(checked) ^ digest(unsigned.map(NonZero::get)) ^ digest(signed.map(|it| it as u32))
}

#[shader]
fn saturating_bits(n: u32) -> u32 {
    use core::num::Saturating;
    let (a, b) = (Saturating(n), Saturating(n.rotate_left(9) | 1));
    let (mut wrapped, mut plain) = (!a, a);
    wrapped ^= b;
    wrapped %= b;
    wrapped |= Saturating(n >> 7);
    wrapped &= !Saturating(n << 3);
    plain ^= 0x5555;
    plain %= 100_003;
    plain |= 0x12;
    plain &= 0xFF7F;
    digest([a & b, a | b, a ^ b, wrapped, plain].map(|it| it.0))
}

#[shader]
fn total<T: core::borrow::Borrow<u32>>(items: impl IntoIterator<Item = T>) -> u32 {
    items.into_iter().map(|item| *item.borrow()).sum()
}

#[shader]
fn middle(items: impl core::borrow::Borrow<[u32]>) -> u32 {
    items.borrow()[items.borrow().len() / 2]
}

#[shader]
fn borrowed(n: u32) -> u32 {
    let mut all = digits(n);
    digest([total(all), total(&all[2..]), total(&mut all[..3]), middle(all), middle(&all[3..])])
}

#[shader]
fn arrays_and_tuples(n: u32) -> u32 {
    let (a, b, c, d) = <(u32, u32, u32, u32)>::from([n, n / 3, n / 5, n / 7]);
    let repeated: [u32; 3] = core::array::repeat(a ^ d);
    digest(<[u32; 4]>::from((d, a, c, b))) ^ digest(repeated) ^ digest(core::iter::repeat(b).zip(0..2).map(|it| it.0))
}

#[shader]
fn saturating(n: u32) -> u32 {
    use core::num::Saturating;
    let (a, b) = (Saturating(n as i32), Saturating(n.rotate_left(9) as i32 | 1));
    let (mut whole, mut byte) = (a, Saturating(n as u8));
    whole += b;
    whole *= Saturating(3);
    whole -= a;
    whole /= b;
    byte += 100;
    byte -= 120;
    byte *= 2;
    byte /= 3;
    digest([a + b, a - b, a * b, a / b, -a, whole].map(|it| it.0 as u32)) ^ byte.0 as u32
}

#[shader]
fn span_of(range: impl core::ops::RangeBounds<u32>, probe: u32) -> u32 {
    use core::ops::Bound;
    let start = match range.start_bound() {
        Bound::Included(start) => *start,
        Bound::Excluded(start) => start + 1,
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound().cloned().map(|end| end * 2) {
        Bound::Included(end) => end + 1,
        Bound::Excluded(end) => end,
        Bound::Unbounded => 99,
    };
    digest([start, end, range.contains(&probe) as u32])
}

#[shader]
fn any_range(n: u32) -> u32 {
    let [a, b, probe, ..] = digits(n);
    let open = (core::ops::Bound::Excluded(a), core::ops::Bound::Included(b));
    let closed = [span_of(a..b, probe), span_of(a..=b, probe), span_of(open, probe)];
    digest(closed) ^ digest([span_of(a.., probe), span_of(..b, probe), span_of(..=b, probe), span_of(.., probe)])
}

#[shader]
mod fnv {
    pub struct Fnv(pub u64);

    impl core::hash::Hasher for Fnv {
        fn finish(&self) -> u64 {
            self.0
        }

        fn write(&mut self, bytes: &[u8]) {
            for byte in bytes {
                self.0 = (self.0 ^ u64::from(*byte)).wrapping_mul(0x100_0000_01B3);
            }
        }
    }
}

#[shader]
fn hashed(n: u32) -> u32 {
    use core::hash::Hasher;
    let mut hasher = fnv::Fnv(0xCBF2_9CE4_8422_2325);
    hasher.write_i8(n as i8);
    hasher.write_i16(n as i16);
    hasher.write_i32(n as i32);
    hasher.write_i64(hasher.finish() as i64);
    (hasher.finish() >> 16) as u32
}

#[shader]
fn compared(n: u32) -> u32 {
    use core::{cmp, mem};
    let [a, b, ..] = digits(n);
    let by = [cmp::min_by(a, b, |a, b| (a % 3).cmp(&(b % 3))), cmp::max_by(a, b, |a, b| (a % 3).cmp(&(b % 3)))];
    let by_key = [cmp::min_by_key(a, b, |x| x % 4), cmp::max_by_key(a, b, |x| x % 4)];
    let same = mem::discriminant(&a.checked_sub(8)) == mem::discriminant(&b.checked_sub(8));
    let mut target = a;
    let mut maybe = same.then_some(&mut target);
    maybe.as_deref_mut().into_iter().for_each(|value| *value += 5);
    let seen = maybe.as_deref().map_or(0, |value| value + 1);
    digest(by) ^ digest(by_key) ^ digest([seen, target, (align_of::<u16>() + align_of::<[u64; 2]>()) as u32])
}

#[shader]
mod units {
    use core::marker::PhantomData;

    pub mod u32 {
        pub fn halved(n: u32) -> u32 {
            n / 2
        }
    }

    pub struct Id<T>(pub u32, PhantomData<fn() -> T>, PhantomData<*const T>);

    pub fn id<T>(n: u32) -> Id<T> {
        Id(u32::halved(n) ^ u32::BITS, PhantomData, PhantomData)
    }
}

#[shader]
fn markers(n: u32) -> u32 {
    units::id::<f32>(n).0
}

#[shader]
#[derive(Clone, Copy)]
#[repr(u32)]
enum Access {
    Read = 1,
    Write = (Self::Read as u32) << 30,
    Next,
    All = Self::Next as u32 | Access::Write as u32 | 1 << 31,
}

#[shader]
#[derive(Clone, Copy)]
#[repr(u8)]
enum Numbered {
    Value(u32) = 3,
    Nothing,
}

#[shader]
fn flags(n: u32) -> u32 {
    let access = [Access::Read, Access::Write, Access::Next, Access::All][n as usize % 4];
    let numbered = if n > 9 { Numbered::Value(n) } else { Numbered::Nothing };
    (access as u64 >> 1) as u32 ^ if let Numbered::Value(value) = numbered { value } else { Access::All as i64 as u32 }
}

#[shader]
fn hash_with(mut hasher: impl core::hash::Hasher, n: u32) -> u64 {
    hasher.write_u32(n);
    hasher.finish()
}

#[shader]
fn by_reference(n: u32) -> u32 {
    use core::num::{Saturating, Wrapping};
    let (wrapping, bytes) = (digits(n).map(Wrapping), digits(n).map(|digit| Saturating(digit as u8 * 3)));
    let (mut hash, mut level) = (Wrapping(n), Saturating::<u8>::MAX);
    for (word, byte) in wrapping.iter().zip(&bytes) {
        hash += word;
        hash *= &0x9E37_79B9;
        hash ^= word;
        hash -= word;
        hash = ((hash + word) * word - word) ^ (hash + Wrapping(1)) ^ word;
        level -= byte;
        level = (level * byte + byte - byte).max(Saturating::<u8>::MIN) % Saturating(251);
    }
    let totals: [Saturating<u8>; 3] = [bytes.iter().sum(), bytes[..2].iter().copied().product(), level.pow(2)];
    let found: Result<&u32, u32> = if n > 9 { Ok(&n) } else { Err(n) };
    let others = [hash.0, Saturating(n as i32).abs().0 as u32, *found.as_deref().unwrap_or(&1)];
    digest(totals.map(|it| it.0.into())) ^ digest(others) ^ hash_with(&mut fnv::Fnv(7), n) as u32
}

#[shader]
fn conversions(n: u32) -> u32 {
    let letter = char::try_from(n).unwrap_or('?');
    let non_zero = core::num::NonZeroU32::try_from(n % 5).map_or(9, u32::from);
    digest([
        letter as u32,
        u8::try_from(letter).map_or(1, u32::from),
        u16::try_from(letter).map_or(2, u32::from),
        non_zero,
    ])
}
