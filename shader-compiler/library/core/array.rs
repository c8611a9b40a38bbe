//! Arrays.

// Up to this length, code for each element is written out, which keeps the array in registers.
const UNROLLED: usize = 16;

// module: core::array
pub fn from_fn<T, const N: usize, F: Fn(usize) -> T>(f: F) -> [T; N] {
    let mut array: [T; N] = zeroed();
    if N <= UNROLLED { 'unroll: for i in 0..N { array[i] = f(i); } } else { for i in 0..N { array[i] = f(i); } }
    array
}
pub fn repeat<T, const N: usize>(value: T) -> [T; N] { array::from_fn(|i| if i + 1 == N { value } else { T::clone(&value) }) }
impl<T, const N: usize> [T; N] {
    fn len(&self) -> usize { N }
    fn as_slice(&self) -> &[T] { self }
    fn as_mut_slice(&mut self) -> &mut [T] { self }
    fn map<F: Fn(T) -> U, U>(self, f: F) -> [U; N] { array::from_fn(|i| f(self[i])) }
    fn each_ref(&self) -> [&T; N] { array::from_fn(|i| &self[i]) }
    fn each_mut(&mut self) -> [&mut T; N] { array::from_fn(|i| &mut self[i]) }
}

#[derive(Clone)]
pub struct IntoIter<T, const N: usize>([T; N], Range<usize>);
impl<T, const N: usize> Iterator for IntoIter<T, N> {
    type Item = T;
    const __EXACT: bool = true;
    const __ONLY_COUNTS: bool = true;
    fn __count_off(&mut self, n: usize) { self.1.__count_off(n) }
    fn __stop_after(&mut self, n: usize) { self.1.__stop_after(n) }
    fn next(&mut self) -> Option<T> { if let Some(at) = self.1.next() { Some(*element(&self.0, at)) } else { None } }
    fn nth(&mut self, n: usize) -> Option<T> { Some(*element(&self.0, self.1.nth(n)?)) }
    fn size_hint(&self) -> (usize, Option<usize>) { self.1.size_hint() }
}
impl<T, const N: usize> DoubleEndedIterator for IntoIter<T, N> {
    fn next_back(&mut self) -> Option<T> { Some(*element(&self.0, self.1.next_back()?)) }
}
impl<T, const N: usize> IntoIterator for [T; N] {
    type Item = T;
    type IntoIter = IntoIter<T, N>;
    fn into_iter(self) -> IntoIter<T, N> { IntoIter(self, 0..N) }
}
impl<T, const N: usize> IntoIterator for &[T; N] {
    type Item = &T;
    type IntoIter = Elements<&T>;
    fn into_iter(self) -> Elements<&T> { self.iter() }
}
impl<T, const N: usize> IntoIterator for &mut [T; N] {
    type Item = &mut T;
    type IntoIter = Elements<&mut T>;
    fn into_iter(self) -> Elements<&mut T> { self.iter_mut() }
}

#[derive(Clone, Copy, Debug)]
pub struct TryFromSliceError(());
impl<T, const N: usize> TryFrom<&[T]> for [T; N] {
    type Error = TryFromSliceError;
    fn try_from(slice: &[T]) -> Result<Self, TryFromSliceError> { <&[T; N]>::try_from(slice).copied() }
}
impl<T, const N: usize> TryFrom<&mut [T]> for [T; N] {
    type Error = TryFromSliceError;
    fn try_from(slice: &mut [T]) -> Result<Self, TryFromSliceError> { <&[T; N]>::try_from(&*slice).copied() }
}
impl<T, const N: usize> TryFrom<&[T]> for &[T; N] {
    type Error = TryFromSliceError;
    fn try_from(slice: &[T]) -> Result<Self, TryFromSliceError> {
        if slice.len() == N { Ok(view(element(slice, 0))) } else { Err(TryFromSliceError(())) }
    }
}
impl<T, const N: usize> TryFrom<&mut [T]> for &mut [T; N] {
    type Error = TryFromSliceError;
    fn try_from(slice: &mut [T]) -> Result<Self, TryFromSliceError> { same_value(<&[T; N]>::try_from(&*slice)) }
}
impl<T, const N: usize> AsRef<[T]> for [T; N] {
    fn as_ref(&self) -> &[T] { self }
}
impl<T, const N: usize> AsMut<[T]> for [T; N] {
    fn as_mut(&mut self) -> &mut [T] { self }
}
impl<T> From<[T; 2]> for (T, T) {
    fn from(array: [T; 2]) -> Self { (array[0], array[1]) }
}
impl<T> From<[T; 3]> for (T, T, T) {
    fn from(array: [T; 3]) -> Self { (array[0], array[1], array[2]) }
}
impl<T> From<[T; 4]> for (T, T, T, T) {
    fn from(array: [T; 4]) -> Self { (array[0], array[1], array[2], array[3]) }
}
impl<T> From<(T, T)> for [T; 2] {
    fn from(tuple: (T, T)) -> Self { [tuple.0, tuple.1] }
}
impl<T> From<(T, T, T)> for [T; 3] {
    fn from(tuple: (T, T, T)) -> Self { [tuple.0, tuple.1, tuple.2] }
}
impl<T> From<(T, T, T, T)> for [T; 4] {
    fn from(tuple: (T, T, T, T)) -> Self { [tuple.0, tuple.1, tuple.2, tuple.3] }
}
