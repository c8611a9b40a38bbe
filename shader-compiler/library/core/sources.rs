//! Iterators that are made of no other.

// module: core::iter
pub fn once<T>(value: T) -> Once<T> { Once(Some(value)) }
#[derive(Clone)]
pub struct Once<T>(Option<T>);
impl<T> Iterator for Once<T> {
    type Item = T;
    const __EXACT: bool = true;
    fn next(&mut self) -> Option<T> { self.0.take() }
    fn size_hint(&self) -> (usize, Option<usize>) { (self.0.is_some() as usize, Some(self.0.is_some() as usize)) }
}
impl<T> DoubleEndedIterator for Once<T> {
    fn next_back(&mut self) -> Option<T> { self.0.take() }
}
pub fn once_with<T, F: Fn() -> T>(f: F) -> Take<RepeatWith<F>> { RepeatWith(f).take(1) }
pub fn empty<T>() -> Empty<T> { Empty(PhantomData) }
#[derive(Clone, Default)]
pub struct Empty<T>(PhantomData<T>);
impl<T> Iterator for Empty<T> {
    type Item = T;
    const __EXACT: bool = true;
    fn next(&mut self) -> Option<T> { None }
    fn size_hint(&self) -> (usize, Option<usize>) { (0, Some(0)) }
}
impl<T> DoubleEndedIterator for Empty<T> {
    fn next_back(&mut self) -> Option<T> { None }
}

// The last item is the value itself, and the others are its clones.
pub fn repeat_n<T>(value: T, count: usize) -> RepeatN<T> { RepeatN(value, count) }
#[derive(Clone)]
pub struct RepeatN<T>(T, usize);
impl<T> Iterator for RepeatN<T> {
    type Item = T;
    const __EXACT: bool = true;
    fn next(&mut self) -> Option<T> {
        if self.1 == 0 { return None; }
        self.1 = gpu_sub(self.1, 1);
        Some(if self.1 == 0 { self.0 } else { T::clone(&self.0) })
    }
    fn nth(&mut self, n: usize) -> Option<T> { self.1 = self.1.saturating_sub(n); self.next() }
    fn size_hint(&self) -> (usize, Option<usize>) { (self.1, Some(self.1)) }
    fn count(self) -> usize { self.1 }
    fn last(self) -> Option<T> { (self.1 > 0).then_some(self.0) }
}
impl<T> DoubleEndedIterator for RepeatN<T> {
    fn next_back(&mut self) -> Option<T> { self.next() }
    fn nth_back(&mut self, n: usize) -> Option<T> { self.nth(n) }
}
pub fn repeat<T>(value: T) -> Repeat<T> { Repeat(value) }
#[derive(Clone)]
pub struct Repeat<T>(T);
impl<T> Iterator for Repeat<T> {
    type Item = T;
    const __EXACT: bool = true;
    fn next(&mut self) -> Option<T> { Some(T::clone(&self.0)) }
    fn nth(&mut self, n: usize) -> Option<T> { self.next() }
    fn size_hint(&self) -> (usize, Option<usize>) { (usize::MAX, None) }
}
impl<T> DoubleEndedIterator for Repeat<T> {
    fn next_back(&mut self) -> Option<T> { self.next() }
}
pub fn repeat_with<T, F: Fn() -> T>(f: F) -> RepeatWith<F> { RepeatWith(f) }
#[derive(Clone)]
pub struct RepeatWith<F>(F);
impl<T, F: Fn() -> T> Iterator for RepeatWith<F> {
    type Item = T;
    const __EXACT: bool = true;
    fn next(&mut self) -> Option<T> { Some((self.0)()) }
    fn size_hint(&self) -> (usize, Option<usize>) { (usize::MAX, None) }
}

pub fn from_fn<T, F: Fn() -> Option<T>>(f: F) -> FromFn<F> { FromFn(f) }
#[derive(Clone)]
pub struct FromFn<F>(F);
impl<T, F: Fn() -> Option<T>> Iterator for FromFn<F> {
    type Item = T;
    fn next(&mut self) -> Option<T> { (self.0)() }
}
pub fn successors<T, F: Fn(&T) -> Option<T>>(first: Option<T>, f: F) -> Successors<T, F> { Successors(first, f) }
#[derive(Clone)]
pub struct Successors<T, F>(Option<T>, F);
impl<T, F> Iterator for Successors<T, F> {
    type Item = T;
    fn next(&mut self) -> Option<T> { let item = self.0?; self.0 = (self.1)(&item); Some(item) }
    fn size_hint(&self) -> (usize, Option<usize>) { if self.0.is_some() { (1, None) } else { (0, Some(0)) } }
}
