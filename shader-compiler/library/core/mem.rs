//! `core::mem`.

// module: core::mem
pub fn drop<T>(value: T) {}
pub fn forget<T>(value: T) {}
pub fn swap<T>(a: &mut T, b: &mut T) { let kept = *a; *a = *b; *b = kept; }
pub fn replace<T>(place: &mut T, value: T) -> T { let old = *place; *place = value; old }
pub fn take<T>(place: &mut T) -> T { mem::replace(place, T::default()) }
pub fn size_of<T>() -> usize { bytes_of::<T>() }
pub fn align_of<T>() -> usize { alignment_of::<T>() }
#[derive(Clone, Copy, PartialEq)]
pub struct Discriminant<T>(i32, PhantomData<T>);
pub fn discriminant<T>(value: &T) -> Discriminant<T> { Discriminant(discriminant_of(value), PhantomData) }
pub fn transmute<A, B>(value: A) -> B { reinterpret(value) }
pub fn transmute_copy<A, B>(value: &A) -> B { reinterpret(*value) }
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Ord)]
pub struct ManuallyDrop<T>(T);
impl<T> ManuallyDrop<T> {
    fn new(value: T) -> Self { ManuallyDrop(value) }
    fn into_inner(slot: Self) -> T { slot.0 }
    fn take(slot: &mut Self) -> T { slot.0 }
}
impl<T> Deref for ManuallyDrop<T> {
    type Target = T;
    fn deref(&self) -> &T { &self.0 }
}
impl<T> DerefMut for ManuallyDrop<T> {
    fn deref_mut(&mut self) -> &mut T { &mut self.0 }
}
pub fn size_of_val<T: HasSize>(value: &T) -> usize { T::size(value) }
trait HasSize {
    fn size(value: &Self) -> usize;
}
impl<T> HasSize for T {
    fn size(value: &T) -> usize { bytes_of::<T>() }
}
impl<T> HasSize for [T] {
    fn size(value: &[T]) -> usize { value.len() * bytes_of::<T>() }
}
