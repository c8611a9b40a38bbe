//! Conversions to and from vectors, and their sums and products.

impl<T, const N: usize, const A: bool> From<[T; N]> for Vector<T, N, A> {
    fn from(lanes: [T; N]) -> Self { gpu_vector(lanes) }
}

impl<T, const N: usize, const A: bool> From<Vector<T, N, A>> for [T; N] {
    fn from(vector: Vector<T, N, A>) -> Self { gpu_lanes(vector) }
}

impl<T, const N: usize, const A: bool> AsRef<[T; N]> for Vector<T, N, A> {
    fn as_ref(&self) -> &[T; N] { view(self) }
}

impl<T, const N: usize, const A: bool> AsMut<[T; N]> for Vector<T, N, A> {
    fn as_mut(&mut self) -> &mut [T; N] { view(self) }
}

impl<const N: usize> From<Vector<bool, N, false>> for [u32; N] {
    fn from(mask: Vector<bool, N, false>) -> Self { from_fn(|i| gpu_select(mask[i], u32::MAX, 0)) }
}

impl<T, U, const N: usize, const A: bool, const B: bool> From<Vector<U, N, B>> for Vector<T, N, A> {
    fn from(vector: Vector<U, N, B>) -> Self { gpu_vector(from_fn(|i| T::from(vector[i]))) }
}

impl<T: Int, U: Int, const N: usize> TryFrom<Vector<U, N, false>> for Vector<T, N, false> {
    type Error = TryFromIntError;
    fn try_from(vector: Vector<U, N, false>) -> Result<Self, TryFromIntError> {
        checked_lanes::<T, N, false, _>(|i| T::try_from(vector[i]).ok()).ok_or(TryFromIntError(()))
    }
}

impl<T, const A: bool> From<(T, T)> for Vector<T, 2, A> {
    fn from(t: (T, T)) -> Self { gpu_vector([t.0, t.1]) }
}

impl<T, const A: bool> From<Vector<T, 2, A>> for (T, T) {
    fn from(v: Vector<T, 2, A>) -> Self { (v.x, v.y) }
}

impl<T, const A: bool> From<(T, T, T)> for Vector<T, 3, A> {
    fn from(t: (T, T, T)) -> Self { gpu_vector([t.0, t.1, t.2]) }
}

impl<T, const A: bool> From<Vector<T, 3, A>> for (T, T, T) {
    fn from(v: Vector<T, 3, A>) -> Self { (v.x, v.y, v.z) }
}

impl<T, const A: bool> From<(T, T, T, T)> for Vector<T, 4, A> {
    fn from(t: (T, T, T, T)) -> Self { gpu_vector([t.0, t.1, t.2, t.3]) }
}

impl<T, const A: bool> From<Vector<T, 4, A>> for (T, T, T, T) {
    fn from(v: Vector<T, 4, A>) -> Self { (v.x, v.y, v.z, v.w) }
}

impl<T, const A: bool> From<(Vector<T, 2, false>, T)> for Vector<T, 3, A> {
    fn from(t: (Vector<T, 2, false>, T)) -> Self { gpu_vector([t.0.x, t.0.y, t.1]) }
}

impl<T, const A: bool> From<(Vector<T, 3, A>, T)> for Vector<T, 4, false> {
    fn from(t: (Vector<T, 3, A>, T)) -> Self { gpu_vector([t.0.x, t.0.y, t.0.z, t.1]) }
}

impl<T, const A: bool> From<(T, Vector<T, 3, A>)> for Vector<T, 4, false> {
    fn from(t: (T, Vector<T, 3, A>)) -> Self { gpu_vector([t.0, t.1.x, t.1.y, t.1.z]) }
}

impl<T> From<(Vector<T, 2, false>, T, T)> for Vector<T, 4, false> {
    fn from(t: (Vector<T, 2, false>, T, T)) -> Self { gpu_vector([t.0.x, t.0.y, t.1, t.2]) }
}

impl<T> From<(Vector<T, 2, false>, Vector<T, 2, false>)> for Vector<T, 4, false> {
    fn from(t: (Vector<T, 2, false>, Vector<T, 2, false>)) -> Self { gpu_vector([t.0.x, t.0.y, t.1.x, t.1.y]) }
}

impl<T, const N: usize, const A: bool> Sum<Vector<T, N, A>> for Vector<T, N, A> {
    fn sum<I: Iterator<Item = Self>>(iter: I) -> Self { iter.fold(Self::ZERO, |a, b| a + b) }
}

impl<T, const N: usize, const A: bool> Sum<&Vector<T, N, A>> for Vector<T, N, A> {
    fn sum<I: Iterator<Item = &Self>>(iter: I) -> Self { iter.fold(Self::ZERO, |a, b| a + *b) }
}

impl<T, const N: usize, const A: bool> Product<Vector<T, N, A>> for Vector<T, N, A> {
    fn product<I: Iterator<Item = Self>>(iter: I) -> Self { iter.fold(Self::ONE, |a, b| a * b) }
}

impl<T, const N: usize, const A: bool> Product<&Vector<T, N, A>> for Vector<T, N, A> {
    fn product<I: Iterator<Item = &Self>>(iter: I) -> Self { iter.fold(Self::ONE, |a, b| a * *b) }
}
