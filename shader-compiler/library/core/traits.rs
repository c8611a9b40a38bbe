//! The traits of `core`, and their `impl`s for built-in types.

trait Int {}
trait SignedInt {}
trait UnsignedInt {}
trait Float {}
trait Number {}
trait Primitive {}

impl str {
    fn as_bytes(&self) -> &[u8] { text_bytes(*self) }
    fn len(&self) -> usize { self.as_bytes().len() }
    fn is_empty(&self) -> bool { self.len() == 0 }
    fn bytes(&self) -> impl Iterator<Item = u8> + DoubleEndedIterator + ExactSizeIterator { self.as_bytes().iter().copied() }
    fn chars(&self) -> usize { compile_error!("a shader can't decode a string; use `bytes`, or write an array of `char`") }
}
impl AsRef<[u8]> for str {
    fn as_ref(&self) -> &[u8] { self.as_bytes() }
}

// module: core::marker
pub trait Copy: Clone {}
pub trait Sized {}
pub trait Send {}
pub trait Sync {}
pub trait Unpin {}
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Ord)]
pub struct PhantomData<T>;

// module: core::fmt
pub trait Debug {}
pub trait Display {}
pub trait Binary {}
pub trait LowerHex {}
pub trait UpperHex {}

// module: core::error
pub trait Error: Debug + Display {}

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
impl<T> Default for &mut [T] {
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
impl<T: AsRef<U>, U> AsRef<U> for &T {
    fn as_ref(&self) -> &U { T::as_ref(*self) }
}
impl<T: AsRef<U>, U> AsRef<U> for &mut T {
    fn as_ref(&self) -> &U { T::as_ref(*self) }
}
impl<T: AsMut<U>, U> AsMut<U> for &mut T {
    fn as_mut(&mut self) -> &mut U { T::as_mut(*self) }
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

// module: core::borrow
pub trait Borrow<T> {
    fn borrow(&self) -> &T;
}
impl<T> Borrow<T> for T {
    fn borrow(&self) -> &T { self }
}
impl<T> Borrow<T> for &T {
    fn borrow(&self) -> &T { *self }
}
impl<T> Borrow<T> for &mut T {
    fn borrow(&self) -> &T { &**self }
}
impl<T, const N: usize> Borrow<[T]> for [T; N] {
    fn borrow(&self) -> &[T] { self }
}

// module: core::hint
pub fn black_box<T>(value: T) -> T { value }
pub fn spin_loop() {}
pub fn cold_path() {}
pub fn unreachable_unchecked() -> ! { unreachable!() }
pub fn assert_unchecked(condition: bool) {}
pub fn select_unpredictable<T>(condition: bool, yes: T, no: T) -> T { if condition { yes } else { no } }

// module: shader_runtime
pub trait DeviceCopy {}
