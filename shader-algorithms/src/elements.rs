//! Moves elements of any type, so that sorting and compacting need no kernel for each.

/// Whether a `T` can be moved as `u32`s. Any other is moved as bytes.
pub fn is_words<T>() -> bool {
    size_of::<T>().is_multiple_of(4)
}

/// Copies an element, which is `len` units.
pub fn copy<U: Copy>(len: u32, (from, source): (&[U], u32), (to, target): (&mut [U], u32)) {
    for unit in 0..len {
        to[(target * len + unit) as usize] = from[(source * len + unit) as usize];
    }
}
