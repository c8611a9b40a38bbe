//! Vectors of floats, lane by lane. Where glam's SSE2 code for `Vec3A` and `Vec4` differs, this follows it.

impl<T: Float, const N: usize, const A: bool> Vector<T, N, A> {
    const NAN: Self = Self::splat(T::NAN);
    const INFINITY: Self = Self::splat(T::INFINITY);
    const NEG_INFINITY: Self = Self::splat(T::NEG_INFINITY);

    // Unlike the scalar methods, these give the second operand when either is NaN.
    fn min(self, rhs: Self) -> Self {
        if skips_nan::<T, N, A>() { gpu_min(self, rhs) } else { gpu_select(gpu_less(self, rhs), self, rhs) }
    }
    fn max(self, rhs: Self) -> Self {
        if skips_nan::<T, N, A>() { gpu_max(self, rhs) } else { gpu_select(gpu_less(rhs, self), self, rhs) }
    }
    fn clamp(self, min: Self, max: Self) -> Self {
        if fast_floats() { gpu_fast_clamp(self, min, max) } else { self.max(min).min(max) }
    }
    fn saturate(self) -> Self { self.clamp(Self::ZERO, Self::ONE) }
    fn min_element(self) -> T {
        reduce_to_extreme(self, |a, b| if skips_nan::<T, N, A>() { gpu_min(a, b) } else { gpu_select(a < b, a, b) })
    }
    fn max_element(self) -> T {
        reduce_to_extreme(self, |a, b| if skips_nan::<T, N, A>() { gpu_max(a, b) } else { gpu_select(a > b, a, b) })
    }
    fn element_sum(self) -> T {
        let sum = reduce_floats(self, |a, b| a + b);
        // `Vec3A` adds a fourth lane of +0.
        if A && uses_sse2::<T, N, A>() && !fast_floats() { gpu_select(sum == 0.0, 0.0, sum) } else { sum }
    }
    fn element_product(self) -> T { reduce_floats(self, |a, b| a * b) }

    fn abs(self) -> Self { gpu_abs(self) }
    fn signum(self) -> Self { self.map(|x| x.signum()) }
    fn copysign(self, rhs: Self) -> Self { zip_lanes(self, rhs, |a, b| a.copysign(b)) }
    fn is_negative_mask(self) -> Vector<bool, N, false> { test_lanes(self, |x| x.is_sign_negative()) }
    fn is_negative_bitmask(self) -> u32 { self.is_negative_mask().bitmask() }
    fn is_finite_mask(self) -> Vector<bool, N, false> { gpu_less(gpu_abs(self), Self::INFINITY) }
    fn is_nan_mask(self) -> Vector<bool, N, false> { test_lanes(self, |x| x.is_nan()) }
    fn is_finite(self) -> bool { gpu_all(self.is_finite_mask()) }
    fn is_nan(self) -> bool { gpu_any(self.is_nan_mask()) }
    fn abs_diff_eq(self, rhs: Self, max_abs_diff: T) -> bool {
        gpu_all(gpu_less_equal(gpu_abs(self - rhs), Self::splat(max_abs_diff)))
    }

    fn floor(self) -> Self { whole_lanes(gpu_floor(self)) }
    fn ceil(self) -> Self { whole_lanes(gpu_ceil(self)) }
    fn trunc(self) -> Self { whole_lanes(gpu_trunc(self)) }
    fn round(self) -> Self {
        if fast_floats() {
            gpu_round(self)
        } else if is_simd_type::<T, N, A>() && glam_before::<33, 7, true>() && !glam_scalar_math::<true>() {
            whole_lanes(gpu_round_even(self))
        } else {
            whole_lanes(self.map(|x| x.round()))
        }
    }
    fn fract(self) -> Self { self - self.trunc() }
    fn fract_gl(self) -> Self { self - self.floor() }

    fn recip(self) -> Self { Self::ONE / self }
    fn div_euclid(self, rhs: Self) -> Self { zip_lanes(self, rhs, |a, b| a.div_euclid(b)) }
    fn rem_euclid(self, rhs: Self) -> Self { zip_lanes(self, rhs, |a, b| a.rem_euclid(b)) }
    fn mul_add(self, a: Self, b: Self) -> Self { gpu_fma(self, a, b) }
    fn sqrt(self) -> Self { if fast_floats() { gpu_sqrt(self) } else { self.map(|x| x.sqrt()) } }
    fn powf(self, n: T) -> Self { self.map(|x| x.powf(n)) }
    fn exp(self) -> Self { self.map(|x| x.exp()) }
    fn exp2(self) -> Self { self.map(|x| x.exp2()) }
    fn ln(self) -> Self { self.map(|x| x.ln()) }
    fn log2(self) -> Self { self.map(|x| x.log2()) }
    fn sin(self) -> Self { self.map(|x| x.sin()) }
    fn cos(self) -> Self { self.map(|x| x.cos()) }
    fn sin_cos(self) -> (Self, Self) {
        let pairs = gpu_lanes(self).map(|x| x.sin_cos());
        (gpu_vector(pairs.map(|pair| pair.0)), gpu_vector(pairs.map(|pair| pair.1)))
    }

    fn step(self, rhs: Self) -> Self { gpu_select(gpu_less(rhs, self), Self::ZERO, Self::ONE) }
    fn smoothstep(self, edge0: Self, edge1: Self) -> Self {
        let t = ((self - edge0) / (edge1 - edge0)).saturate();
        t * t * (Self::splat(3.0) - (t + t))
    }
    fn lerp(self, rhs: Self, s: T) -> Self {
        if fast_floats() { gpu_mix(self, rhs, Self::splat(s)) } else { self * ((1.0 as T) - s) + rhs * s }
    }
    fn lerp_monotonic(self, rhs: Self, s: T) -> Self { self + (rhs - self) * s }
    fn midpoint(self, rhs: Self) -> Self { (self + rhs) * Self::splat(0.5) }
}

fn is_simd_type<T, const N: usize, const A: bool>() -> bool { bits_of::<T>() == 32 && (A || N == 4) }
fn uses_sse2<T, const N: usize, const A: bool>() -> bool { is_simd_type::<T, N, A>() && !glam_scalar_math::<false>() }

// Whether `min` and `max` are those of the scalars.
fn skips_nan<T, const N: usize, const A: bool>() -> bool {
    fast_floats() || glam_before::<30, 2, false>() && !uses_sse2::<T, N, A>()
}

// The order decides which lane a NaN gives way to.
fn reduce_to_extreme<T, const N: usize, const A: bool, F: Fn(T, T) -> T>(a: Vector<T, N, A>, f: F) -> T {
    if N == 2 || !glam_before::<34, 3, false>() {
        reduce_in_pairs(a, f)
    } else if uses_sse2::<T, N, A>() {
        f(f(a[0], a[N.min(3) - 1]), f(a[1], a[N - 1]))
    } else {
        let last = f(a[N - 2], a[N - 1]);
        f(a[0], if N == 4 { f(a[1], last) } else { last })
    }
}

fn reduce_floats<T, const N: usize, const A: bool, F: Fn(T, T) -> T>(a: Vector<T, N, A>, f: F) -> T {
    if uses_sse2::<T, N, A>() { reduce_in_pairs(a, f) } else { reduce_lanes(a, f) }
}

// SSE2 rounds through integers, which have no -0.
fn whole_lanes<T, const N: usize, const A: bool>(rounded: Vector<T, N, A>) -> Vector<T, N, A> {
    let zero: Vector<T, N, A> = zeroed();
    if uses_sse2::<T, N, A>() && !fast_floats() { gpu_select(gpu_equal(rounded, zero), zero, rounded) } else { rounded }
}

fn vector_remainder<T, const N: usize, const A: bool>(a: Vector<T, N, A>, b: Vector<T, N, A>) -> Vector<T, N, A> {
    if is_simd_type::<T, N, A>() && !glam_scalar_math::<true>() {
        let quotient = if fast_floats() { a / b } else { zip_lanes(a, b, |x, y| rounded_quotient(x, y)) };
        a - quotient.floor() * b
    } else {
        zip_lanes(a, b, |x, y| x % y)
    }
}
