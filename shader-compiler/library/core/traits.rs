//! The traits of `core`, and their `impl`s for built-in types.

trait Int {}
trait SignedInt {}
trait UnsignedInt {}
trait Float {}
trait Number {}
trait Primitive {}

// module: core::marker
pub trait Copy: Clone {}
pub trait Sized {}
pub trait Send {}
pub trait Sync {}
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Ord)]
pub struct PhantomData<T>;

// module: core::fmt
pub trait Debug {}
pub trait Display {}

// module: core::clone
pub trait Clone {
    fn clone(&self) -> Self;
    fn clone_from(&mut self, source: &Self) { *self = source.clone(); }
}
impl<T: Primitive> Clone for T {
    fn clone(&self) -> T { *self }
}
impl<T, const N: usize, const A: bool> Clone for Vector<T, N, A> {
    fn clone(&self) -> Self { *self }
}
impl<T> Clone for &T {
    fn clone(&self) -> Self { *self }
}
impl<T, const N: usize> Clone for [T; N] {
    fn clone(&self) -> Self { array::from_fn(|i| T::clone(&self[i])) }
}

// module: core::default
pub trait Default {
    fn default() -> Self;
}
impl<T: Primitive> Default for T {
    fn default() -> T { zeroed() }
}
impl<T, const N: usize, const A: bool> Default for Vector<T, N, A> {
    fn default() -> Self { zeroed() }
}
impl<T, const N: usize> Default for [T; N] {
    fn default() -> Self { array::from_fn(|_| T::default()) }
}
impl<T> Default for &[T] {
    fn default() -> Self { zeroed() }
}

// module: core::convert
pub fn identity<T>(value: T) -> T { value }
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Infallible {}
pub trait From<T> {
    fn from(value: T) -> Self;
}
pub trait Into<T> {
    fn into(self) -> T;
}
pub trait TryFrom<T> {
    type Error;
    fn try_from(value: T) -> Result<Self, Self::Error>;
}
pub trait TryInto<T> {
    type Error;
    fn try_into(self) -> Result<T, Self::Error>;
}
pub trait AsRef<T> {
    fn as_ref(&self) -> &T;
}
pub trait AsMut<T> {
    fn as_mut(&mut self) -> &mut T;
}
impl<T> From<T> for T {
    fn from(value: T) -> T { value }
}
impl<A: Primitive, B: Primitive> From<A> for B {
    fn from(value: A) -> B { gpu_convert(value) }
}
impl<T, U: From<T>> Into<U> for T {
    fn into(self) -> U { U::from(self) }
}
impl<T, U: TryFrom<T>> TryInto<U> for T {
    type Error = <U as TryFrom<T>>::Error;
    fn try_into(self) -> Result<U, Self::Error> { U::try_from(self) }
}

// module: core::mem
pub fn drop<T>(value: T) {}
pub fn forget<T>(value: T) {}
pub fn swap<T>(a: &mut T, b: &mut T) { let kept = *a; *a = *b; *b = kept; }
pub fn replace<T>(place: &mut T, value: T) -> T { let old = *place; *place = value; old }
pub fn take<T>(place: &mut T) -> T { mem::replace(place, T::default()) }
pub fn size_of<T>() -> usize { bytes_of::<T>() }
pub fn transmute<A, B>(value: A) -> B {
    compile_error!("a shader can't `transmute`; use `to_bits`, `from_bits`, `to_le_bytes` or a `match`")
}

// module: core::hint
pub fn black_box<T>(value: T) -> T { value }
pub fn select_unpredictable<T>(condition: bool, yes: T, no: T) -> T { if condition { yes } else { no } }

// module: shader_runtime
pub trait DeviceCopy {}
