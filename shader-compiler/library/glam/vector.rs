//! What vectors of every type of number share.

impl<T, const N: usize, const A: bool> Vector<T, N, A> {
    fn splat(v: T) -> Self { gpu_vector([v; N]) }
    fn from_array(a: [T; N]) -> Self { gpu_vector(a) }
}

impl<T, const A: bool> Vector<T, 2, A> {
    fn new(x: T, y: T) -> Self { gpu_vector([x, y]) }
}

impl<T, const A: bool> Vector<T, 3, A> {
    fn new(x: T, y: T, z: T) -> Self { gpu_vector([x, y, z]) }
}

impl<T, const A: bool> Vector<T, 4, A> {
    fn new(x: T, y: T, z: T, w: T) -> Self { gpu_vector([x, y, z, w]) }
}

impl<T: Number, const N: usize, const A: bool> Vector<T, N, A> {
    const ZERO: Self = Self::splat(0 as T);
    const ONE: Self = Self::splat(1 as T);
    const NEG_ONE: Self = Self::splat(-1 as T);
    const MIN: Self = Self::splat(T::MIN);
    const MAX: Self = Self::splat(T::MAX);
    const X: Self = unit_vector(0, 1 as T);
    const Y: Self = unit_vector(1, 1 as T);
    const Z: Self = unit_vector(2, 1 as T);
    const W: Self = unit_vector(3, 1 as T);
    const NEG_X: Self = unit_vector(0, -1 as T);
    const NEG_Y: Self = unit_vector(1, -1 as T);
    const NEG_Z: Self = unit_vector(2, -1 as T);
    const NEG_W: Self = unit_vector(3, -1 as T);
    const AXES: [Self; N] = from_fn(|i| unit_vector(i, 1 as T));

    fn to_array(&self) -> [T; N] { gpu_lanes(*self) }
    fn from_slice(slice: &[T]) -> Self { gpu_vector(from_fn(|i| slice[i])) }
    fn write_to_slice(self, slice: &mut [T]) { write_elements(gpu_lanes(self), slice); }
    fn map<F: FnMut(T) -> T>(self, f: F) -> Self { gpu_vector(gpu_lanes(self).map(f)) }
    fn select(mask: Vector<bool, N, false>, if_true: Self, if_false: Self) -> Self {
        gpu_select(mask, if_true, if_false)
    }

    fn cmpeq(self, rhs: Self) -> Vector<bool, N, false> { gpu_equal(self, rhs) }
    fn cmpne(self, rhs: Self) -> Vector<bool, N, false> { !gpu_equal(self, rhs) }
    fn cmplt(self, rhs: Self) -> Vector<bool, N, false> { gpu_less(self, rhs) }
    fn cmple(self, rhs: Self) -> Vector<bool, N, false> { gpu_less_equal(self, rhs) }
    fn cmpgt(self, rhs: Self) -> Vector<bool, N, false> { gpu_less(rhs, self) }
    fn cmpge(self, rhs: Self) -> Vector<bool, N, false> { gpu_less_equal(rhs, self) }
    // With two lanes, glam gives the second when either is NaN.
    fn min_position(self) -> usize { best_lane(self, |a, b| if N == 2 { !(a >= b) } else { a < b }) }
    fn max_position(self) -> usize { best_lane(self, |a, b| if N == 2 { !(a <= b) } else { a > b }) }

    fn dot_into_vec(self, rhs: Self) -> Self { Self::splat(self.dot(rhs)) }
    fn length_squared(self) -> T { self.dot(self) }
}

impl<T: Number, const A: bool> Vector<T, 2, A> {
    fn extend(self, z: T) -> Vector<T, 3, false> { gpu_vector([self.x, self.y, z]) }
    fn perp(self) -> Self { Self::new(-self.y, self.x) }
    fn perp_dot(self, rhs: Self) -> T { self.x * rhs.y - self.y * rhs.x }
    fn rotate(self, rhs: Self) -> Self { Self::new(self.x * rhs.x - self.y * rhs.y, self.y * rhs.x + self.x * rhs.y) }
}

impl<T: Number, const A: bool> Vector<T, 3, A> {
    fn extend(self, w: T) -> Vector<T, 4, false> { gpu_vector([self.x, self.y, self.z, w]) }
    fn truncate(self) -> Vector<T, 2, false> { self.xy() }
}

impl<T: Number, const A: bool> Vector<T, 4, A> {
    fn truncate(self) -> Vector<T, 3, false> { self.xyz() }
}

fn cross_product<T, const A: bool>(a: Vector<T, 3, A>, b: Vector<T, 3, A>) -> Vector<T, 3, A> {
    a.yzx() * b.zxy() - b.yzx() * a.zxy()
}

fn write_elements<T, const N: usize>(elements: [T; N], slice: &mut [T]) {
    'unroll: for i in 0..N {
        slice[i] = elements[i];
    }
}
