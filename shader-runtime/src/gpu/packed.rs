//! Dot products of bytes that are packed in words. `dispatch` takes the device's own instruction where it has one.

/// The sum of the products of the four bytes of `a` and `b`.
#[inline]
pub fn dot4_u8_packed(a: u32, b: u32) -> u32 {
    a.to_le_bytes().into_iter().zip(b.to_le_bytes()).map(|(a, b)| u32::from(a) * u32::from(b)).sum()
}

/// The same, with each byte as an `i8`.
#[inline]
pub fn dot4_i8_packed(a: u32, b: u32) -> i32 {
    a.to_le_bytes().into_iter().zip(b.to_le_bytes()).map(|(a, b)| i32::from(a as i8) * i32::from(b as i8)).sum()
}
