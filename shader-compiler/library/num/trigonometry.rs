//! Circular functions and their inverses. `f64`'s own are in `f64_trigonometry.rs`.

impl f32 {
    fn sin(self) -> f32 { gpu_sin(self) }
    fn cos(self) -> f32 { gpu_cos(self) }
    fn tan(self) -> f32 { gpu_tan(self) }
    fn sin_cos(self) -> (f32, f32) { (gpu_sin(self), gpu_cos(self)) }
}

// Drivers expand these instructions to polynomials as long as ours, but may be 4,096 ULP out, and wrong at the edges.
impl<T: Float> T {
    fn asin(self) -> T { if is_fast_f32::<T>() { gpu_asin(self) } else { self.atan2(other_leg(self)) } }
    fn acos(self) -> T { if is_fast_f32::<T>() { gpu_acos(self) } else { other_leg(self).atan2(self) } }
    fn atan(self) -> T {
        if is_fast_f32::<T>() {
            gpu_atan(self)
        } else {
            let size = gpu_abs(self);
            let angle = atan_up_to_one(gpu_select(size > 1.0, size.recip(), size));
            gpu_select(size > 1.0, T::FRAC_PI_2 - angle, angle).copysign(self)
        }
    }
    fn atan2(self, other: T) -> T { if is_fast_f32::<T>() { gpu_atan2(self, other) } else { angle_of(other, self) } }
}

// Of a right triangle whose hypotenuse is 1.
fn other_leg<T>(leg: T) -> T { ((-leg + 1.0) * (leg + 1.0)).sqrt() }

fn angle_of<T>(x: T, y: T) -> T {
    let (run, rise) = (gpu_abs(x), gpu_abs(y));
    let is_steep = rise > run;
    let slope = gpu_select(is_steep, run, rise) / gpu_select(is_steep, rise, run);
    // Two zeros, or two infinities, have an angle though they have no ratio.
    let in_octant = atan_up_to_one(gpu_select(rise == run, gpu_select(rise == 0.0, rise, 1.0), slope));
    let in_quadrant = gpu_select(is_steep, T::FRAC_PI_2 - in_octant, in_octant);
    gpu_select(x.is_sign_negative(), T::PI - in_quadrant, in_quadrant).copysign(y)
}

fn atan_up_to_one<T>(x: T) -> T {
    if bits_of::<T>() == 32 { atan_f32_up_to_one(x as f32) as T } else { atan_f64_up_to_one(x as f64) as T }
}

// The polynomial meets (atan(x) / x - 1) / x² at the Chebyshev nodes of x². Its relative error is below 1e-7.
fn atan_f32_up_to_one(x: f32) -> f32 {
    let coefficients: [f32; 8] =
        [-0.33333323, 0.19998681, -0.14257045, 0.10865759, -0.080096817, 0.048914322, -0.020026748, 0.0038667389];
    let square = x * x;
    x + x * square * power_series(square, coefficients, 8)
}
