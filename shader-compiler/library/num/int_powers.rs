//! Powers, roots and logarithms of integers.

impl<T: Int> T {
    fn pow(self, exp: u32) -> T { if overflow_checks() { self.strict_pow(exp) } else { self.wrapping_pow(exp) } }
    fn strict_pow(self, exp: u32) -> T {
        let (power, overflowed) = self.overflowing_pow(exp);
        assert!(!overflowed, "attempt to multiply with overflow");
        power
    }
    fn wrapping_pow(self, exp: u32) -> T { power_by_squaring(self, exp, 1, |a, b| gpu_mul(a, b)) }
    fn overflowing_pow(self, exp: u32) -> (T, bool) {
        power_by_squaring((self, false), exp, (1, false), |a, b| overflowing_product(a, b))
    }
    fn checked_pow(self, exp: u32) -> Option<T> { unless_overflowed(self.overflowing_pow(exp)) }
    fn saturating_pow(self, exp: u32) -> T {
        saturate_overflow(self.overflowing_pow(exp), is_below_zero(self) && exp & 1 == 1)
    }

    fn isqrt(self) -> T {
        assert!(!is_below_zero(self), "argument of integer square root cannot be negative");
        integer_root(self)
    }

    fn ilog2(self) -> u32 { highest_set_bit(logarithm_argument(self)) }
    fn ilog10(self) -> u32 { decimal_logarithm(logarithm_argument(self)) }
    fn ilog(self, base: T) -> u32 {
        assert!(base >= 2, "base of integer logarithm must be at least 2");
        // The loop must end also where a panic is silent.
        integer_logarithm(logarithm_argument(self), gpu_max(base, 2))
    }
    fn checked_ilog2(self) -> Option<u32> { if self > 0 { Some(highest_set_bit(self)) } else { None } }
    fn checked_ilog10(self) -> Option<u32> { if self > 0 { Some(decimal_logarithm(self)) } else { None } }
    fn checked_ilog(self, base: T) -> Option<u32> {
        if self > 0 && base >= 2 { Some(integer_logarithm(self, base)) } else { None }
    }
}

// The first four bits are unrolled, so that a small constant exponent leaves only its multiplications.
fn power_by_squaring<T, F: Fn(T, T) -> T>(base: T, exponent: u32, one: T, times: F) -> T {
    let mut result = if exponent & 1 == 1 { base } else { one };
    let mut square = base;
    'unroll: for bit in 1..4u32 {
        square = times(square, square);
        if gpu_shr(exponent, bit) & 1 == 1 {
            result = times(result, square);
        }
    }
    if exponent >= 16 {
        let mut rest = gpu_shr(exponent, 4);
        while rest != 0 {
            square = times(square, square);
            if rest & 1 == 1 {
                result = times(result, square);
            }
            rest = gpu_shr(rest, 1);
        }
    }
    result
}

fn overflowing_product<T>(a: (T, bool), b: (T, bool)) -> (T, bool) {
    (gpu_mul(a.0, b.0), a.1 | b.1 | mul_overflows(a.0, b.0))
}

fn integer_root<T>(x: T) -> T {
    if bits_of::<T>() == 128 {
        let mut root: T = 0;
        for bit in (0..bits_of::<T>() / 2).rev() {
            let tried = root | gpu_shl(1, bit);
            root = gpu_select(gpu_mul(tried, tried) as Unsigned<T> <= x as Unsigned<T>, tried, root);
        }
        return root;
    }
    if bits_of::<T>() == 64 { root_of_u64(x as u64) as T } else { root_of_u32(x as u32) as T }
}

// The root in `f32` is within 1 of the answer.
fn root_of_u32(x: u32) -> u32 {
    let guess = gpu_min(gpu_convert::<f32, u32>(gpu_sqrt(x as f32)), 0xFFFF);
    let square = gpu_mul(guess, guess);
    gpu_select(square > x, gpu_sub(guess, 1), gpu_add(guess, (gpu_sub(x, square) > gpu_shl(guess, 1)) as u32))
}

// One of Newton's steps from the root in `f32` gives the answer, or one more.
fn root_of_u64(x: u64) -> u64 {
    let guess = gpu_max(gpu_convert::<f32, u64>(gpu_sqrt(x as f32)), 1);
    let root = gpu_min(gpu_shr(gpu_add(guess, gpu_div(x, guess)), 1), 0xFFFF_FFFF);
    gpu_sub(root, (gpu_mul(root, root) > x) as u64)
}

fn logarithm_argument<T>(x: T) -> T {
    assert!(x > 0, "argument of integer logarithm must be positive");
    x
}

fn decimal_logarithm<T>(x: T) -> u32 {
    let mut logarithm: u32 = 0;
    let mut power: T = 1;
    // A bit is worth 0.30103 digits.
    'unroll: for _ in 0..(bits_of::<T>() - is_signed::<T>() as u32) * 30_103 / 100_000 {
        power = gpu_mul(power, 10);
        logarithm = gpu_add(logarithm, (x >= power) as u32);
    }
    logarithm
}

fn integer_logarithm<T>(x: T, base: T) -> u32 {
    let limit = gpu_div(x, base);
    let mut logarithm: u32 = 0;
    let mut power: T = 1;
    while power <= limit {
        power = gpu_mul(power, base);
        logarithm = gpu_add(logarithm, 1);
    }
    logarithm
}
