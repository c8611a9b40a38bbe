//! Angles between float vectors, and turning them.

impl<T: Float> Vector<T, 2, false> {
    fn from_angle(angle: T) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self::new(cos, sin)
    }
    fn to_angle(self) -> T { self.y.atan2(self.x) }
    fn angle_to(self, rhs: Self) -> T { clamped_acos(cosine_between(self, rhs)) * self.perp_dot(rhs).signum() }
    fn rotate_angle(self, angle: T) -> Self { self.rotate(Self::from_angle(angle)) }
    fn rotate_towards(self, rhs: Self, max_angle: T) -> Self {
        let angle = self.angle_to(rhs);
        if glam_before::<30, 1, true>() && gpu_abs(angle) <= 1e-4 { return rhs; }
        self.rotate_angle(limited_turn(gpu_abs(angle), max_angle) * angle.signum())
    }
}

impl<T: Float, const A: bool> Vector<T, 3, A> {
    fn angle_between(self, rhs: Self) -> T { clamped_acos(cosine_between(self, rhs)) }
    fn angle_to(self, rhs: Self, axis: Self) -> T { self.cross(rhs).dot(axis).atan2(self.dot(rhs)) }
    fn rotate_x(self, angle: T) -> Self { self.with_yz(self.yz().rotate_angle(angle)) }
    fn rotate_y(self, angle: T) -> Self { self.with_zx(self.zx().rotate_angle(angle)) }
    fn rotate_z(self, angle: T) -> Self { self.with_xy(self.xy().rotate_angle(angle)) }
    fn rotate_axis(self, axis: Self, angle: T) -> Self {
        rotate_by_quaternion(Quaternion::<T>::from_axis_angle(realign(axis), angle), self)
    }
    fn rotate_towards(self, rhs: Self, max_angle: T) -> Self {
        let axis = self.cross(rhs).normalize_or(self.any_orthogonal_vector().normalize());
        self.rotate_axis(axis, limited_turn(self.angle_between(rhs), max_angle))
    }
    fn slerp(self, rhs: Self, s: T) -> Self {
        let (start, end) = (self.length(), rhs.length());
        let (length, cosine) = (start + (end - start) * s, cosine_between(self, rhs));
        if gpu_abs(cosine) < 0.9999997 {
            along_arc(self * (length / start), rhs * (length / end), cosine, s)
        } else if cosine < 0.0 {
            self.rotate_axis(self.any_orthogonal_vector().normalize(), T::PI * s) * (length / start)
        } else {
            self.lerp(rhs, s)
        }
    }
}

fn cosine_between<T, const N: usize, const A: bool>(a: Vector<T, N, A>, b: Vector<T, N, A>) -> T {
    a.dot(b) / (a.length() * b.length())
}

// Rounding can take a cosine just past 1.
fn clamped_acos<T>(cosine: T) -> T { cosine.clamp(-1.0, 1.0).acos() }

// A turn stops at the target, or when it is negative, opposite the target.
fn limited_turn<T>(angle_to_target: T, turn: T) -> T { turn.clamp(angle_to_target - T::PI, angle_to_target) }

// The point that is the fraction `s` of the way between two vectors of one length, which are not parallel.
fn along_arc<T, V>(start: V, end: V, cosine: T, s: T) -> V {
    let angle = clamped_acos(cosine);
    (start * (angle * ((1.0 as T) - s)).sin() + end * (angle * s).sin()) / angle.sin()
}
