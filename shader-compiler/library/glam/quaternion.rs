//! Quaternions, as rotations of space.

#[derive(Clone, Copy, PartialEq, Debug)]
struct Quaternion<T> {
    pub x: T,
    pub y: T,
    pub z: T,
    pub w: T,
}

// module: glam
pub type Quat = Quaternion<f32>;
pub type DQuat = Quaternion<f64>;
pub fn quat(x: f32, y: f32, z: f32, w: f32) -> Quat { Quat::from_xyzw(x, y, z, w) }
pub fn dquat(x: f64, y: f64, z: f64, w: f64) -> DQuat { DQuat::from_xyzw(x, y, z, w) }

impl<T> Quaternion<T> {
    const IDENTITY: Self = Self { x: 0.0, y: 0.0, z: 0.0, w: 1.0 };
    const NAN: Self = Self { x: T::NAN, y: T::NAN, z: T::NAN, w: T::NAN };

    fn from_xyzw(x: T, y: T, z: T, w: T) -> Self { Self { x, y, z, w } }
    fn from_array(a: [T; 4]) -> Self { Self::from_xyzw(a[0], a[1], a[2], a[3]) }
    fn from_vec4(v: Vector<T, 4, false>) -> Self { Self::from_xyzw(v.x, v.y, v.z, v.w) }
    fn from_slice(slice: &[T]) -> Self { Self::from_xyzw(slice[0], slice[1], slice[2], slice[3]) }
    fn to_array(&self) -> [T; 4] { [self.x, self.y, self.z, self.w] }
    fn write_to_slice(self, slice: &mut [T]) { write_elements(self.to_array(), slice); }
    fn xyz(self) -> Vector<T, 3, false> { gpu_vector([self.x, self.y, self.z]) }
    fn as_quat(self) -> Quat { Quat::from_vec4(cast_lanes(quaternion_lanes(self))) }
    fn as_dquat(self) -> DQuat { DQuat::from_vec4(cast_lanes(quaternion_lanes(self))) }

    fn from_axis_angle(axis: Vector<T, 3, false>, angle: T) -> Self {
        let (sin, cos) = (angle * 0.5).sin_cos();
        Self::from_vec4((axis * sin).extend(cos))
    }
    fn from_scaled_axis(v: Vector<T, 3, false>) -> Self {
        let angle = v.length();
        if angle == 0.0 { Self::IDENTITY } else { Self::from_axis_angle(v / angle, angle) }
    }
    fn from_rotation_x(angle: T) -> Self { turn_about_axis(0, angle) }
    fn from_rotation_y(angle: T) -> Self { turn_about_axis(1, angle) }
    fn from_rotation_z(angle: T) -> Self { turn_about_axis(2, angle) }
    fn from_euler(euler: EulerRot, a: T, b: T, c: T) -> Self { euler_rotation(euler, a, b, c) }
    // Each row is the quaternion times four of one of its own lanes. One whose lane is large keeps the most digits.
    fn from_rotation_axes(x: Vector<T, 3, false>, y: Vector<T, 3, false>, z: Vector<T, 3, false>) -> Self {
        let (one, sum, difference) = (1.0 as T, y.y + x.x, y.y - x.x);
        let (xy, xz, yz) = (x.y + y.x, x.z + z.x, y.z + z.y);
        let (xw, yw, zw) = (y.z - z.y, z.x - x.z, x.y - y.x);
        let (row, lane): ([T; 4], usize) = if z.z <= 0.0 && difference <= 0.0 {
            ([one - z.z - difference, xy, xz, xw], 0)
        } else if z.z <= 0.0 {
            ([xy, one - z.z + difference, yz, yw], 1)
        } else if sum <= 0.0 {
            ([xz, yz, one + z.z - sum, zw], 2)
        } else {
            ([xw, yw, zw, one + z.z + sum], 3)
        };
        Self::from_array(row) * ((0.5 as T) / gpu_sqrt(row[lane]))
    }
    fn from_mat3(mat: &Matrix3<T, false>) -> Self { Self::from_rotation_axes(mat.x_axis, mat.y_axis, mat.z_axis) }
    fn from_mat3a(mat: &Matrix3<T, true>) -> Self { Self::from_mat3(&realign_matrix::<T, true, false>(*mat)) }
    fn from_mat4(mat: &Matrix4<T>) -> Self { Self::from_mat3(&Matrix3::<T, false>::from_mat4(*mat)) }
    fn from_affine3(a: &AffineMap3<T, false>) -> Self { Self::from_mat3(&a.matrix3) }
    fn from_affine3a(a: &AffineMap3<T, true>) -> Self { Self::from_mat3a(&a.matrix3) }
    fn from_rotation_arc(from: Vector<T, 3, false>, to: Vector<T, 3, false>) -> Self {
        let (cosine, parallel) = (from.dot(to), (1.0 as T) - T::EPSILON * 2.0);
        if cosine > parallel {
            Self::IDENTITY
        } else if cosine < -parallel {
            Self::from_axis_angle(from.any_orthonormal_vector(), T::PI)
        } else {
            Self::from_vec4(from.cross(to).extend(cosine + 1.0).normalize())
        }
    }
    fn from_rotation_arc_colinear(from: Vector<T, 3, false>, to: Vector<T, 3, false>) -> Self {
        Self::from_rotation_arc(from, gpu_select(from.dot(to) < 0.0, -to, to))
    }
    fn from_rotation_arc_2d(from: Vector<T, 2, false>, to: Vector<T, 2, false>) -> Self {
        let (cosine, parallel) = (from.dot(to), (1.0 as T) - T::EPSILON * 2.0);
        if cosine > parallel {
            Self::IDENTITY
        } else if cosine < -parallel {
            Self::from_xyzw(0.0, 0.0, 1.0, 0.0)
        } else {
            let half_turned = Vector::<T, 2, false>::new(from.perp_dot(to), cosine + 1.0).normalize();
            Self::from_xyzw(0.0, 0.0, half_turned.x, half_turned.y)
        }
    }

    fn to_axis_angle(self) -> (Vector<T, 3, false>, T) {
        let sine = self.xyz().length();
        if sine >= 1e-8 { (self.xyz() / sine, sine.atan2(self.w) * 2.0) } else { (Vector::<T, 3, false>::X, 0.0) }
    }
    fn to_scaled_axis(self) -> Vector<T, 3, false> {
        let (axis, angle) = self.to_axis_angle();
        axis * angle
    }
    fn to_euler(self, order: EulerRot) -> (T, T, T) { Matrix3::<T, false>::from_quat(self).to_euler(order) }

    fn conjugate(self) -> Self { Self::from_xyzw(-self.x, -self.y, -self.z, self.w) }
    fn inverse(self) -> Self { self.conjugate() }
    fn dot(self, rhs: Self) -> T { quaternion_lanes(self).dot(quaternion_lanes(rhs)) }
    fn length(self) -> T { quaternion_lanes(self).length() }
    fn length_squared(self) -> T { quaternion_lanes(self).length_squared() }
    fn length_recip(self) -> T { quaternion_lanes(self).length_recip() }
    fn normalize(self) -> Self { Self::from_vec4(quaternion_lanes(self).normalize()) }
    fn is_finite(self) -> bool { quaternion_lanes(self).is_finite() }
    fn is_nan(self) -> bool { quaternion_lanes(self).is_nan() }
    fn is_normalized(self) -> bool { quaternion_lanes(self).is_normalized() }
    fn is_near_identity(self) -> bool {
        let is_coarse = bits_of::<T>() == 32 || glam_before::<30, 9, true>();
        gpu_abs(self.w) > (1.0 as T) - gpu_select(is_coarse, 1e-6, 1e-14)
    }
    fn abs_diff_eq(self, rhs: Self, max_abs_diff: T) -> bool {
        quaternion_lanes(self).abs_diff_eq(quaternion_lanes(rhs), max_abs_diff)
    }
    fn angle_between(self, rhs: Self) -> T { clamped_acos(gpu_abs(self.dot(rhs))) * 2.0 }

    fn lerp(self, end: Self, s: T) -> Self {
        // glam's SSE2 code goes by the sign bit, so there -0 counts as negative.
        let cosine = self.dot(end);
        let is_far = if uses_sse2::<T, 4, false>() { cosine.is_sign_negative() } else { !(cosine >= 0.0) };
        Self::from_vec4(quaternion_lanes(self).lerp(quaternion_lanes(if is_far { -end } else { end }), s).normalize())
    }
    fn slerp(self, end: Self, s: T) -> Self { self.slerp_long(if self.dot(end) < 0.0 { -end } else { end }, s) }
    fn slerp_long(self, end: Self, s: T) -> Self {
        let (start, end, cosine) = (quaternion_lanes(self), quaternion_lanes(end), self.dot(end));
        let is_parallel = gpu_abs(cosine) > (1.0 as T) - T::EPSILON;
        Self::from_vec4(if is_parallel { start.lerp(end, s).normalize() } else { along_arc(start, end, cosine, s) })
    }
    fn rotate_towards(self, rhs: Self, max_angle: T) -> Self {
        if glam_before::<34, 2, true>() {
            let angle = self.angle_between(rhs);
            let arrived = if glam_before::<30, 0, true>() { self } else { rhs };
            return if angle <= 1e-4 { arrived } else { self.slerp(rhs, (max_angle / angle).clamp(-1.0, 1.0)) };
        }
        let is_away = max_angle < 0.0 && self.angle_between(rhs) > 1e-4;
        let target = if is_away { (self - rhs * self.dot(rhs)).normalize() } else { rhs };
        let angle = self.angle_between(target);
        if angle <= 1e-4 { target } else { self.slerp(target, (gpu_abs(max_angle) / angle).clamp(0.0, 1.0)) }
    }

    fn mul_vec3(self, rhs: Vector<T, 3, false>) -> Vector<T, 3, false> { rotate_by_quaternion(self, rhs) }
    fn mul_vec3a(self, rhs: Vec3A) -> Vec3A { rotate_by_quaternion(self, rhs) }
    fn mul_quat(self, rhs: Self) -> Self {
        let by_w = quaternion_lanes(rhs) * self.w;
        let by_x = Vector::<T, 4, false>::new(rhs.w, -rhs.z, rhs.y, -rhs.x) * self.x;
        let by_y = Vector::<T, 4, false>::new(rhs.z, rhs.w, -rhs.x, -rhs.y) * self.y;
        let by_z = Vector::<T, 4, false>::new(-rhs.y, rhs.x, rhs.w, -rhs.z) * self.z;
        Self::from_vec4(if bits_of::<T>() == 32 { (by_w + by_x) + (by_y + by_z) } else { by_w + by_x + by_y + by_z })
    }
}

fn quaternion_lanes<T>(q: Quaternion<T>) -> Vector<T, 4, false> { gpu_vector(q.to_array()) }

fn turn_about_axis<T>(axis: usize, angle: T) -> Quaternion<T> {
    let (sin, cos) = (angle * 0.5).sin_cos();
    Quaternion::<T>::from_vec4(unit_vector::<T, 3, false>(axis, sin).extend(cos))
}

fn rotate_by_quaternion<T, const A: bool>(q: Quaternion<T>, v: Vector<T, 3, A>) -> Vector<T, 3, A> {
    let axis: Vector<T, 3, A> = realign(q.xyz());
    v * (q.w * q.w - axis.length_squared()) + axis * (v.dot(axis) * 2.0) + axis.cross(v) * (q.w * 2.0)
}
