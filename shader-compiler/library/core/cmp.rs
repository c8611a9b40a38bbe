//! Comparisons.

// module: core::cmp
// Also the `Ordering` of atomics, since a bare name doesn't tell the two apart.
#[derive(Clone, Copy, PartialEq, PartialOrd, Ord, Debug)]
pub enum Ordering { Less = -1, Equal = 0, Greater = 1, Relaxed = 2, Release, Acquire, AcqRel, SeqCst }
impl Ordering {
    fn is_eq(self) -> bool { self as i32 == 0 }
    fn is_ne(self) -> bool { self as i32 != 0 }
    fn is_lt(self) -> bool { (self as i32) < 0 }
    fn is_le(self) -> bool { self as i32 <= 0 }
    fn is_gt(self) -> bool { self as i32 > 0 }
    fn is_ge(self) -> bool { self as i32 >= 0 }
    fn reverse(self) -> Self { ordering_of(self.is_gt(), self.is_lt()) }
    fn then(self, other: Self) -> Self { if self.is_eq() { other } else { self } }
    fn then_with<F: Fn() -> Self>(self, other: F) -> Self { if self.is_eq() { other() } else { self } }
}
fn ordering_of(less: bool, greater: bool) -> Ordering {
    if less { Ordering::Less } else if greater { Ordering::Greater } else { Ordering::Equal }
}

pub fn min<T>(a: T, b: T) -> T { Ord::min(a, b) }
pub fn max<T>(a: T, b: T) -> T { Ord::max(a, b) }
pub fn min_by<T, F: Fn(&T, &T) -> Ordering>(a: T, b: T, f: F) -> T { if f(&a, &b).is_gt() { b } else { a } }
pub fn max_by<T, F: Fn(&T, &T) -> Ordering>(a: T, b: T, f: F) -> T { if f(&a, &b).is_gt() { a } else { b } }
pub fn min_by_key<T, F: Fn(&T) -> K, K>(a: T, b: T, f: F) -> T { if f(&b) < f(&a) { b } else { a } }
pub fn max_by_key<T, F: Fn(&T) -> K, K>(a: T, b: T, f: F) -> T { if f(&b) < f(&a) { a } else { b } }

#[derive(Clone, Copy, PartialEq, Default, Debug)]
pub struct Reverse<T>(T);
impl<T> PartialOrd for Reverse<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> { PartialOrd::partial_cmp(&other.0, &self.0) }
}
impl<T> Ord for Reverse<T> {
    fn cmp(&self, other: &Self) -> Ordering { Ord::cmp(&other.0, &self.0) }
}

pub trait PartialEq<Rhs = Self> {
    fn eq(&self, other: &Rhs) -> bool;
    fn ne(&self, other: &Rhs) -> bool { !PartialEq::eq(self, other) }
}
pub trait Eq: PartialEq {}
pub trait PartialOrd<Rhs = Self>: PartialEq<Rhs> {
    fn partial_cmp(&self, other: &Rhs) -> Option<Ordering>;
    fn lt(&self, other: &Rhs) -> bool { PartialOrd::partial_cmp(self, other).is_some_and(Ordering::is_lt) }
    fn le(&self, other: &Rhs) -> bool { PartialOrd::partial_cmp(self, other).is_some_and(Ordering::is_le) }
    fn gt(&self, other: &Rhs) -> bool { PartialOrd::partial_cmp(self, other).is_some_and(Ordering::is_gt) }
    fn ge(&self, other: &Rhs) -> bool { PartialOrd::partial_cmp(self, other).is_some_and(Ordering::is_ge) }
}
pub trait Ord: Eq + PartialOrd {
    fn cmp(&self, other: &Self) -> Ordering;
    // By `cmp`, which a user's `PartialOrd` need not agree with. For an integer it is one test.
    fn __is_above(&self, other: &Self) -> bool { Ord::cmp(self, other).is_gt() }
    fn min(self, other: Self) -> Self { if other < self { other } else { self } }
    fn max(self, other: Self) -> Self { if other < self { self } else { other } }
    fn clamp(self, min: Self, max: Self) -> Self {
        assert!(min <= max, "assertion failed: min <= max");
        if self < min { min } else if self > max { max } else { self }
    }
}

impl<T: Primitive> PartialEq for T {
    fn eq(&self, other: &T) -> bool { *self == *other }
}
impl PartialEq for str {
    fn eq(&self, other: &str) -> bool { same_value::<str, u32>(*self) == same_value::<str, u32>(*other) }
}
impl<T: Primitive> PartialOrd for T {
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        if *self <= *other || *self >= *other { Some(ordering_of(*self < *other, *self > *other)) } else { None }
    }
    fn lt(&self, other: &T) -> bool { *self < *other }
    fn le(&self, other: &T) -> bool { *self <= *other }
    fn gt(&self, other: &T) -> bool { *self > *other }
    fn ge(&self, other: &T) -> bool { *self >= *other }
}
impl<T: Int> Ord for T {
    fn cmp(&self, other: &T) -> Ordering { ordering_of(*self < *other, *self > *other) }
    fn __is_above(&self, other: &T) -> bool { *self > *other }
    fn min(self, other: T) -> T { gpu_min(self, other) }
    fn max(self, other: T) -> T { gpu_max(self, other) }
    fn clamp(self, min: T, max: T) -> T {
        assert!(min <= max, "min > max. min = {min:?}, max = {max:?}");
        gpu_min(gpu_max(self, min), max)
    }
}
impl Ord for bool {
    fn cmp(&self, other: &bool) -> Ordering { ordering_of(*self < *other, *self > *other) }
}
impl Ord for char {
    fn cmp(&self, other: &char) -> Ordering { ordering_of(*self < *other, *self > *other) }
}
impl<T, const N: usize, const A: bool> PartialEq for Vector<T, N, A> {
    fn eq(&self, other: &Self) -> bool { gpu_all(gpu_equal(*self, *other)) }
}

impl<A: PartialEq<B>, B> PartialEq<&B> for &A {
    fn eq(&self, other: &&B) -> bool { **self == **other }
    fn ne(&self, other: &&B) -> bool { **self != **other }
}
impl<A: PartialEq<B>, B> PartialEq<&mut B> for &mut A {
    fn eq(&self, other: &&mut B) -> bool { **self == **other }
}
impl<A: PartialEq<B>, B> PartialEq<&B> for &mut A {
    fn eq(&self, other: &&B) -> bool { **self == **other }
}
impl<A: PartialEq<B>, B> PartialEq<&mut B> for &A {
    fn eq(&self, other: &&mut B) -> bool { **self == **other }
}
impl<A: PartialOrd<B>, B> PartialOrd<&B> for &A {
    fn partial_cmp(&self, other: &&B) -> Option<Ordering> { PartialOrd::partial_cmp(*self, *other) }
    fn lt(&self, other: &&B) -> bool { **self < **other }
    fn le(&self, other: &&B) -> bool { **self <= **other }
    fn gt(&self, other: &&B) -> bool { **self > **other }
    fn ge(&self, other: &&B) -> bool { **self >= **other }
}
impl<A: PartialOrd<B>, B> PartialOrd<&mut B> for &mut A {
    fn partial_cmp(&self, other: &&mut B) -> Option<Ordering> { PartialOrd::partial_cmp(&**self, &**other) }
}
impl<T: Ord> Ord for &T {
    fn cmp(&self, other: &&T) -> Ordering { Ord::cmp(*self, *other) }
    fn __is_above(&self, other: &&T) -> bool { Ord::__is_above(*self, *other) }
}
impl<T: Ord> Ord for &mut T {
    fn cmp(&self, other: &&mut T) -> Ordering { Ord::cmp(&**self, &**other) }
}

impl<A: PartialEq<B>, B> PartialEq<[B]> for [A] {
    fn eq(&self, other: &[B]) -> bool { self.len() == other.len() && self.iter().zip(other).all(|(a, b)| *a == *b) }
}
impl<A: PartialEq<B>, B, const N: usize> PartialEq<[B; N]> for [A; N] {
    fn eq(&self, other: &[B; N]) -> bool {
        if N > UNROLLED { return self.as_slice() == other.as_slice(); }
        'unroll: for i in 0..N { if self[i] != other[i] { return false; } }
        true
    }
}
impl<A: PartialEq<B>, B, const N: usize> PartialEq<[B; N]> for [A] {
    fn eq(&self, other: &[B; N]) -> bool { self == other.as_slice() }
}
impl<A: PartialEq<B>, B, const N: usize> PartialEq<[B; N]> for &[A] {
    fn eq(&self, other: &[B; N]) -> bool { *self == other.as_slice() }
}
impl<A: PartialEq<B>, B, const N: usize> PartialEq<[B]> for [A; N] {
    fn eq(&self, other: &[B]) -> bool { self.as_slice() == other }
}
impl<A: PartialEq<B>, B, const N: usize> PartialEq<&[B]> for [A; N] {
    fn eq(&self, other: &&[B]) -> bool { self.as_slice() == *other }
}
impl<T> PartialOrd for [T] {
    fn partial_cmp(&self, other: &[T]) -> Option<Ordering> { Iterator::partial_cmp(self.iter(), other) }
}
impl<T> Ord for [T] {
    fn cmp(&self, other: &[T]) -> Ordering { Iterator::cmp(self.iter(), other) }
}
impl<T, const N: usize> PartialOrd for [T; N] {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> { Iterator::partial_cmp(self.iter(), other) }
}
impl<T, const N: usize> Ord for [T; N] {
    fn cmp(&self, other: &Self) -> Ordering { Iterator::cmp(self.iter(), other) }
}
