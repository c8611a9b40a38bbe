//! Lengths, directions and projections of float vectors. Each step rounds where glam's does.

impl<T: Float, const N: usize, const A: bool> Vector<T, N, A> {
    fn dot(self, rhs: Self) -> T {
        if fast_floats() {
            gpu_dot(self, rhs)
        } else {
            let terms = self * rhs;
            if N == 4 && uses_sse2::<T, N, A>() {
                (terms[0] + terms[N - 2]) + (terms[1] + terms[N - 1])
            } else {
                reduce_lanes(terms, |a, b| a + b)
            }
        }
    }
    fn length(self) -> T { if fast_floats() { gpu_length(self) } else { gpu_sqrt(self.dot(self)) } }
    fn length_recip(self) -> T { if fast_floats() { gpu_inverse_sqrt(self.dot(self)) } else { self.length().recip() } }
    fn distance(self, rhs: Self) -> T { (self - rhs).length() }
    fn distance_squared(self, rhs: Self) -> T { (self - rhs).length_squared() }

    fn normalize(self) -> Self {
        if fast_floats() {
            gpu_normalize(self)
        } else if uses_sse2::<T, N, A>() {
            self / self.length()
        } else {
            self * self.length_recip()
        }
    }
    fn try_normalize(self) -> Option<Self> {
        let scale = self.length_recip();
        if can_normalize(scale) { Some(self * scale) } else { None }
    }
    fn normalize_or(self, fallback: Self) -> Self {
        let scale = self.length_recip();
        gpu_select(can_normalize(scale), self * scale, fallback)
    }
    fn normalize_or_zero(self) -> Self { self.normalize_or(Self::ZERO) }
    fn normalize_and_length(self) -> (Self, T) {
        let length = self.length();
        let scale = length.recip();
        if can_normalize(scale) { (self * scale, length) } else { (Self::X, 0.0) }
    }
    fn is_normalized(self) -> bool { gpu_abs(self.length_squared() - 1.0) <= 2e-4 }

    fn clamp_length(self, min: T, max: T) -> Self {
        let square = self.length_squared();
        let (is_short, is_long) = (square < min * min, square > max * max);
        gpu_select(is_short | is_long, self / gpu_sqrt(square) * gpu_select(is_short, min, max), self)
    }
    fn clamp_length_min(self, min: T) -> Self {
        let square = self.length_squared();
        gpu_select(square < min * min, self / gpu_sqrt(square) * min, self)
    }
    fn clamp_length_max(self, max: T) -> Self {
        let square = self.length_squared();
        gpu_select(square > max * max, self / gpu_sqrt(square) * max, self)
    }
    fn move_towards(self, rhs: Self, d: T) -> Self {
        let gap = rhs - self;
        let length = gap.length();
        gpu_select((length <= d) | (length <= 1e-4), rhs, self + gap / length * d)
    }

    fn project_onto(self, rhs: Self) -> Self {
        let (dot, square) = (self.dot(rhs), rhs.length_squared());
        if glam_before::<33, 4, false>() { rhs * dot * square.recip() } else { rhs * (dot / square) }
    }
    fn project_onto_normalized(self, rhs: Self) -> Self { rhs * self.dot(rhs) }
    fn reject_from(self, rhs: Self) -> Self { self - self.project_onto(rhs) }
    fn reject_from_normalized(self, rhs: Self) -> Self { self - self.project_onto_normalized(rhs) }
    fn reflect(self, normal: Self) -> Self { self - normal * (self.dot(normal) * 2.0) }
    fn refract(self, normal: Self, eta: T) -> Self {
        let (one, incidence) = (1.0 as T, normal.dot(self));
        let discriminant = one - eta * eta * (one - incidence * incidence);
        gpu_select(discriminant >= 0.0, self * eta - normal * (eta * incidence + gpu_sqrt(discriminant)), Self::ZERO)
    }
}

impl<T: Float, const A: bool> Vector<T, 3, A> {
    fn cross(self, rhs: Self) -> Self { if fast_floats() { gpu_cross(self, rhs) } else { cross_product(self, rhs) } }
    fn to_homogeneous(self) -> Vector<T, 4, false> { self.extend(1.0) }
    fn from_homogeneous(v: Vector<T, 4, false>) -> Self { realign(v.xyz() / v.w) }

    fn any_orthogonal_vector(self) -> Self {
        gpu_select(gpu_abs(self.x) > gpu_abs(self.y), Self::new(-self.z, 0.0, self.x), Self::new(0.0, self.z, -self.y))
    }
    fn any_orthonormal_vector(self) -> Self { self.any_orthonormal_pair().1 }
    // From Duff and others, "Building an Orthonormal Basis, Revisited".
    fn any_orthonormal_pair(self) -> (Self, Self) {
        let (x, y, sign) = (self.x, self.y, self.z.signum());
        let scale = -(sign + self.z).recip();
        let shared = x * y * scale;
        (Self::new(sign * x * x * scale + 1.0, sign * shared, -sign * x), Self::new(shared, sign + y * y * scale, -y))
    }
}

impl<T: Float> Vector<T, 4, false> {
    fn project(self) -> Vector<T, 3, false> { self.xyz() / self.w }
}

impl Vector<f32, 3, false> {
    fn to_vec3a(self) -> Vec3A { realign(self) }
}

impl Vector<f32, 3, true> {
    fn to_vec3(self) -> Vec3 { realign(self) }
    fn from_vec4(v: Vec4) -> Vec3A { realign(v.xyz()) }
}

fn can_normalize<T>(inverse_length: T) -> bool { (inverse_length > 0.0) & (inverse_length < T::INFINITY) }
