//! The methods of glam's `FloatExt`.

// module: glam
pub trait FloatExt {
    fn lerp(self, rhs: Self, t: Self) -> Self;
    fn lerp_monotonic(self, rhs: Self, t: Self) -> Self;
    fn inverse_lerp(a: Self, b: Self, v: Self) -> Self;
    fn remap(self, in_start: Self, in_end: Self, out_start: Self, out_end: Self) -> Self;
    fn saturate(self) -> Self;
    fn smoothstep(self, edge0: Self, edge1: Self) -> Self;
    fn step(self, value: Self) -> Self;
    fn fract_gl(self) -> Self;
    fn move_towards(self, rhs: Self, d: Self) -> Self;
}

impl<T: Float> FloatExt for T {
    fn lerp(self, rhs: T, t: T) -> T {
        if fast_floats() {
            gpu_mix(self, rhs, t)
        } else if glam_before::<33, 11, false>() {
            self + (rhs - self) * t
        } else {
            self * ((1.0 as T) - t) + rhs * t
        }
    }
    fn lerp_monotonic(self, rhs: T, t: T) -> T { self + (rhs - self) * t }
    fn inverse_lerp(a: T, b: T, v: T) -> T { (v - a) / (b - a) }
    fn remap(self, in_start: T, in_end: T, out_start: T, out_end: T) -> T {
        out_start.lerp(out_end, T::inverse_lerp(in_start, in_end, self))
    }
    fn saturate(self) -> T { self.clamp(0.0, 1.0) }
    fn smoothstep(self, edge0: T, edge1: T) -> T {
        let t = T::inverse_lerp(edge0, edge1, self).saturate();
        t * t * ((3.0 as T) - (t + t))
    }
    fn step(self, value: T) -> T { gpu_select(value < self, 0.0, 1.0) }
    fn fract_gl(self) -> T { self - gpu_floor(self) }
    fn move_towards(self, rhs: T, d: T) -> T {
        gpu_select(gpu_abs(rhs - self) <= d, rhs, self + (rhs - self).signum() * d)
    }
}
