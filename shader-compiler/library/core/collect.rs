//! What an iterator's items are gathered into.

// module: core::iter
pub trait Sum<A = Self> {
    fn sum<I: Iterator<Item = A>>(iter: I) -> Self;
}
pub trait Product<A = Self> {
    fn product<I: Iterator<Item = A>>(iter: I) -> Self;
}
// That of floats is -0.0.
fn empty_sum<T>() -> T { gpu_mul(zeroed(), gpu_convert(-1i32)) }
impl<T: Number> Sum<T> for T {
    fn sum<I: Iterator<Item = T>>(iter: I) -> T { iter.fold(empty_sum::<T>(), |a, b| a + b) }
}
impl<T: Number> Sum<&T> for T {
    fn sum<I: Iterator<Item = &T>>(iter: I) -> T { iter.fold(empty_sum::<T>(), |a, b| a + *b) }
}
impl<T: Number> Product<T> for T {
    fn product<I: Iterator<Item = T>>(iter: I) -> T { iter.fold(gpu_convert(1u32), |a: T, b| a * b) }
}
impl<T: Number> Product<&T> for T {
    fn product<I: Iterator<Item = &T>>(iter: I) -> T { iter.fold(gpu_convert(1u32), |a: T, b| a * *b) }
}

pub trait FromIterator<A> {
    fn from_iter<I: IntoIterator<Item = A>>(iter: I) -> Self;
}
pub trait Extend<A> {
    fn extend<I: IntoIterator<Item = A>>(&mut self, iter: I);
}
impl FromIterator<()> for () {
    fn from_iter<I: IntoIterator<Item = ()>>(iter: I) { iter.into_iter().for_each(|_| {}) }
}
impl<A, B, X: Extend<A>, Y: Extend<B>> Extend<(A, B)> for (X, Y) {
    fn extend<I: IntoIterator<Item = (A, B)>>(&mut self, iter: I) {
        iter.into_iter().for_each(|(a, b)| { X::extend(&mut self.0, Some(a)); Y::extend(&mut self.1, Some(b)) })
    }
}
impl<A, B, X: Extend<A>, Y: Extend<B>> FromIterator<(A, B)> for (X, Y) {
    fn from_iter<I: IntoIterator<Item = (A, B)>>(iter: I) -> Self {
        let mut both = (X::default(), Y::default());
        <Self as Extend<(A, B)>>::extend(&mut both, iter);
        both
    }
}

// The values of the items, up to the first failure, which it keeps.
struct UntilFailure<I, F>(I, &mut Option<F>);
impl<I, F> Iterator for UntilFailure<I, F> {
    type Item = <I::Item as Try>::Value;
    fn next(&mut self) -> Option<Self::Item> {
        match Try::branch(self.0.next()?) {
            Ok(value) => Some(value),
            Err(failure) => { *self.1 = Some(failure); None }
        }
    }
    fn size_hint(&self) -> (usize, Option<usize>) { (0, if self.1.is_some() { Some(0) } else { self.0.size_hint().1 }) }
}
fn unless_failed<I, R: Try, G: Fn(UntilFailure<I, R::Residual>) -> R::Value>(iter: I, gather: G) -> R {
    let mut failure: Option<R::Residual> = None;
    let value = gather(UntilFailure(iter, &mut failure));
    if let Some(failure) = failure { R::from_residual(failure) } else { R::from_value(value) }
}
impl<T: Sum<U>, U> Sum<Option<U>> for Option<T> {
    fn sum<I: Iterator<Item = Option<U>>>(iter: I) -> Self {
        unless_failed(iter, |values| T::sum(values))
    }
}
impl<T: Sum<U>, U, E> Sum<Result<U, E>> for Result<T, E> {
    fn sum<I: Iterator<Item = Result<U, E>>>(iter: I) -> Self {
        unless_failed(iter, |values| T::sum(values))
    }
}
impl<T: Product<U>, U> Product<Option<U>> for Option<T> {
    fn product<I: Iterator<Item = Option<U>>>(iter: I) -> Self {
        unless_failed(iter, |values| T::product(values))
    }
}
impl<T: Product<U>, U, E> Product<Result<U, E>> for Result<T, E> {
    fn product<I: Iterator<Item = Result<U, E>>>(iter: I) -> Self {
        unless_failed(iter, |values| T::product(values))
    }
}
impl<T: FromIterator<U>, U> FromIterator<Option<U>> for Option<T> {
    fn from_iter<I: IntoIterator<Item = Option<U>>>(iter: I) -> Self {
        unless_failed(iter.into_iter(), |values| T::from_iter(values))
    }
}
impl<T: FromIterator<U>, U, E> FromIterator<Result<U, E>> for Result<T, E> {
    fn from_iter<I: IntoIterator<Item = Result<U, E>>>(iter: I) -> Self {
        unless_failed(iter.into_iter(), |values| T::from_iter(values))
    }
}
