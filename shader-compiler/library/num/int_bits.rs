//! The bits and bytes of integers. Vulkan counts and reverses bits only in 32-bit words.

impl<T: Int> T {
    const BITS: u32 = bits_of::<T>();

    fn count_ones(self) -> u32 {
        if bits_of::<T>() == 128 { return gpu_add((self as u64).count_ones(), upper_half(self).count_ones()); }
        let low = gpu_count_ones(low_word(self));
        if bits_of::<T>() == 64 { gpu_add(low, gpu_count_ones(high_word(self))) } else { low }
    }
    fn count_zeros(self) -> u32 { (!self).count_ones() }
    fn leading_zeros(self) -> u32 { gpu_sub(bits_of::<T>() - 1, highest_set_bit(self)) }
    fn leading_ones(self) -> u32 { (!self).leading_zeros() }
    fn trailing_zeros(self) -> u32 {
        if bits_of::<T>() == 128 {
            return gpu_select(self as u64 == 0, gpu_add(upper_half(self).trailing_zeros(), 64), (self as u64).trailing_zeros());
        }
        let low = gpu_find_lsb(low_word(self));
        if bits_of::<T>() == 64 {
            gpu_min(gpu_min(low, gpu_find_lsb(high_word(self)) | 32), 64)
        } else {
            gpu_min(low, bits_of::<T>())
        }
    }
    fn trailing_ones(self) -> u32 { (!self).trailing_zeros() }

    fn rotate_left(self, n: u32) -> T {
        let bits = self as Unsigned<T>;
        (bits.wrapping_shl(n) | bits.wrapping_shr(gpu_sub(0, n))) as T
    }
    fn rotate_right(self, n: u32) -> T {
        let bits = self as Unsigned<T>;
        (bits.wrapping_shr(n) | bits.wrapping_shl(gpu_sub(0, n))) as T
    }
    fn reverse_bits(self) -> T {
        if bits_of::<T>() == 128 { return gpu_shl((self as u64).reverse_bits() as T, 64) | upper_half(self).reverse_bits() as T; }
        join_mirrored(gpu_reverse_bits(low_word(self)), gpu_reverse_bits(high_word(self)))
    }
    fn swap_bytes(self) -> T {
        if bits_of::<T>() == 128 { return gpu_shl((self as u64).swap_bytes() as T, 64) | upper_half(self).swap_bytes() as T; }
        join_mirrored(swap_word_bytes(low_word(self)), swap_word_bytes(high_word(self)))
    }

    fn wrapping_shl(self, rhs: u32) -> T { gpu_shl(self, rhs & (bits_of::<T>() - 1)) }
    fn wrapping_shr(self, rhs: u32) -> T { gpu_shr(self, rhs & (bits_of::<T>() - 1)) }
    fn overflowing_shl(self, rhs: u32) -> (T, bool) { (self.wrapping_shl(rhs), rhs >= bits_of::<T>()) }
    fn overflowing_shr(self, rhs: u32) -> (T, bool) { (self.wrapping_shr(rhs), rhs >= bits_of::<T>()) }
    fn checked_shl(self, rhs: u32) -> Option<T> { unless_overflowed(self.overflowing_shl(rhs)) }
    fn checked_shr(self, rhs: u32) -> Option<T> { unless_overflowed(self.overflowing_shr(rhs)) }
    fn unchecked_shl(self, rhs: u32) -> T { self.wrapping_shl(rhs) }
    fn unchecked_shr(self, rhs: u32) -> T { self.wrapping_shr(rhs) }
    fn strict_shl(self, rhs: u32) -> T {
        assert!(rhs < bits_of::<T>(), "attempt to shift left with overflow");
        self.wrapping_shl(rhs)
    }
    fn strict_shr(self, rhs: u32) -> T {
        assert!(rhs < bits_of::<T>(), "attempt to shift right with overflow");
        self.wrapping_shr(rhs)
    }
    fn unbounded_shl(self, rhs: u32) -> T { gpu_select(rhs < bits_of::<T>(), self.wrapping_shl(rhs), 0) }
    fn unbounded_shr(self, rhs: u32) -> T {
        let shifted = gpu_shr(self, gpu_min(rhs, bits_of::<T>() - 1));
        if is_signed::<T>() { shifted } else { gpu_select(rhs < bits_of::<T>(), shifted, 0) }
    }

    // A device shares its host's byte order, and every host with Vulkan is little-endian.
    fn from_le(x: T) -> T { x }
    fn from_be(x: T) -> T { x.swap_bytes() }
    fn to_le(self) -> T { self }
    fn to_be(self) -> T { self.swap_bytes() }
    fn to_le_bytes(self) -> Bytes<T> {
        let mut bytes: Bytes<T> = zeroed();
        'unroll: for i in 0..bytes_of::<T>() {
            bytes[i] = gpu_shr(self, 8 * i as u32) as u8;
        }
        bytes
    }
    fn to_be_bytes(self) -> Bytes<T> { self.swap_bytes().to_le_bytes() }
    fn to_ne_bytes(self) -> Bytes<T> { self.to_le_bytes() }
    fn from_le_bytes(bytes: Bytes<T>) -> T {
        let mut value: T = 0;
        'unroll: for i in 0..bytes_of::<T>() {
            value |= gpu_shl(bytes[i] as T, 8 * i as u32);
        }
        value
    }
    fn from_be_bytes(bytes: Bytes<T>) -> T { T::from_le_bytes(bytes).swap_bytes() }
    fn from_ne_bytes(bytes: Bytes<T>) -> T { T::from_le_bytes(bytes) }
}

fn low_word<T>(x: T) -> u32 { (x as Unsigned<T>) as u32 }

fn high_word<T>(x: T) -> u32 { if bits_of::<T>() == 64 { gpu_shr(x, 32) as u32 } else { 0 } }

fn upper_half<T>(x: T) -> u64 { gpu_shr(x, 64) as u64 }

// `u32::MAX` for 0.
fn highest_set_bit<T>(x: T) -> u32 {
    if bits_of::<T>() == 128 {
        return gpu_select(upper_half(x) == 0, highest_set_bit(x as u64), highest_set_bit(upper_half(x)) | 64);
    }
    let low = gpu_find_msb(low_word(x));
    if bits_of::<T>() == 64 { gpu_select(high_word(x) == 0, low, gpu_find_msb(high_word(x)) | 32) } else { low }
}

fn swap_word_bytes(word: u32) -> u32 { (word & 0x00FF_00FF).rotate_right(8) | (word & 0xFF00_FF00).rotate_left(8) }

// Mirrors a whole integer, given each of its words mirrored.
fn join_mirrored<T>(low: u32, high: u32) -> T {
    let width = bits_of::<T>();
    if width == 64 { gpu_shl(low as T, 32) | high as T } else { gpu_shr(low, gpu_sub(32, width)) as T }
}
