//! `Cell`. The compiler keeps a reference to one from being taken for a constant.

// module: core::cell
#[derive(Clone, Default, PartialEq, PartialOrd, Ord)]
pub struct Cell<T>(T);
impl<T> Cell<T> {
    fn new(value: T) -> Self { Cell(value) }
    fn get(&self) -> T { self.0 }
    fn set(&self, value: T) { self.0 = value; }
    fn replace(&self, value: T) -> T { let old = self.0; self.0 = value; old }
    fn take(&self) -> T { self.replace(T::default()) }
    fn swap(&self, other: &Self) { self.set(other.replace(self.0)) }
    fn update<F: Fn(T) -> T>(&self, f: F) { self.set(f(self.0)) }
    fn get_mut(&mut self) -> &mut T { &mut self.0 }
    fn into_inner(self) -> T { self.0 }
}
impl<T> From<T> for Cell<T> {
    fn from(value: T) -> Self { Cell(value) }
}
