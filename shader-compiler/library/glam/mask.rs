//! Vectors of `bool`.

impl<const N: usize> Vector<bool, N, false> {
    const FALSE: Self = Self::splat(false);
    const TRUE: Self = Self::splat(true);

    fn any(self) -> bool { gpu_any(self) }
    fn all(self) -> bool { gpu_all(self) }
    fn bitmask(self) -> u32 {
        let mut bits: u32 = 0;
        'unroll: for i in 0..N {
            bits |= gpu_shl(self[i] as u32, i as u32);
        }
        bits
    }
    fn test(self, index: usize) -> bool {
        assert!(index < N, "index out of bounds");
        self.bitmask().wrapping_shr(index as u32) & 1 == 1
    }
    fn set(&mut self, index: usize, value: bool) {
        assert!(index < N, "index out of bounds");
        let old = *self;
        *self = gpu_vector(from_fn(|i| gpu_select(i == index, value, old[i])));
    }
}
