//! `Option`, `Result`, and the methods of `bool` that make them.

// module: core::option
#[derive(Clone, Copy, PartialEq, PartialOrd, Ord, Default, Debug)]
pub enum Option<T> { #[default] None, Some(T) }
impl<T> Option<T> {
    fn is_some(&self) -> bool { matches!(self, Some(_)) }
    fn is_none(&self) -> bool { matches!(self, None) }
    fn is_some_and<F: Fn(T) -> bool>(self, f: F) -> bool { if let Some(x) = self { f(x) } else { false } }
    fn is_none_or<F: Fn(T) -> bool>(self, f: F) -> bool { if let Some(x) = self { f(x) } else { true } }
    fn as_ref(&self) -> Option<&T> { if let Some(x) = self { Some(x) } else { None } }
    fn as_mut(&mut self) -> Option<&mut T> { if let Some(x) = self { Some(x) } else { None } }
    fn as_deref(&self) -> Option<&T::Target> where T: Deref { Some(Deref::deref(self.as_ref()?)) }
    fn as_deref_mut(&mut self) -> Option<&mut T::Target> where T: Deref { Some(DerefMut::deref_mut(self.as_mut()?)) }
    fn unwrap(self) -> T { if let Some(x) = self { x } else { panic!("called `Option::unwrap()` on a `None` value") } }
    fn expect(self, message: &str) -> T { if let Some(x) = self { x } else { panic!("{message}") } }
    fn unwrap_or(self, default: T) -> T { if let Some(x) = self { x } else { default } }
    fn unwrap_or_else<F: Fn() -> T>(self, f: F) -> T { if let Some(x) = self { x } else { f() } }
    fn unwrap_or_default(self) -> T { if let Some(x) = self { x } else { T::default() } }
    fn unwrap_unchecked(self) -> T { if let Some(x) = self { x } else { zeroed() } }
    fn map<U, F: Fn(T) -> U>(self, f: F) -> Option<U> { if let Some(x) = self { Some(f(x)) } else { None } }
    fn map_or<U, F: Fn(T) -> U>(self, default: U, f: F) -> U { if let Some(x) = self { f(x) } else { default } }
    fn map_or_else<U, D: Fn() -> U, F: Fn(T) -> U>(self, d: D, f: F) -> U {
        if let Some(x) = self { f(x) } else { d() }
    }
    fn inspect<F: Fn(&T)>(self, f: F) -> Self { if let Some(x) = &self { f(x); } self }
    fn ok_or<E>(self, error: E) -> Result<T, E> { if let Some(x) = self { Ok(x) } else { Err(error) } }
    fn ok_or_else<E, F: Fn() -> E>(self, f: F) -> Result<T, E> { if let Some(x) = self { Ok(x) } else { Err(f()) } }
    fn and<U>(self, other: Option<U>) -> Option<U> { if self.is_some() { other } else { None } }
    fn and_then<U, F: Fn(T) -> Option<U>>(self, f: F) -> Option<U> { if let Some(x) = self { f(x) } else { None } }
    fn filter<F: Fn(&T) -> bool>(self, f: F) -> Self { if let Some(x) = self && f(&x) { Some(x) } else { None } }
    fn or(self, other: Self) -> Self { if self.is_some() { self } else { other } }
    fn or_else<F: Fn() -> Self>(self, f: F) -> Self { if self.is_some() { self } else { f() } }
    fn xor(self, other: Self) -> Self { if self.is_none() { other } else if other.is_none() { self } else { None } }
    fn zip<U>(self, other: Option<U>) -> Option<(T, U)> { Some((self?, other?)) }
    fn take(&mut self) -> Self { mem::replace(self, None) }
    fn take_if<F: Fn(&mut T) -> bool>(&mut self, f: F) -> Self {
        if self.as_mut().is_some_and(f) { self.take() } else { None }
    }
    fn replace(&mut self, value: T) -> Self { mem::replace(self, Some(value)) }
    fn insert(&mut self, value: T) -> &mut T { *self = Some(value); self.as_mut().unwrap_unchecked() }
    fn get_or_insert(&mut self, value: T) -> &mut T { self.get_or_insert_with(|| value) }
    fn get_or_insert_default(&mut self) -> &mut T { self.get_or_insert_with(T::default) }
    fn get_or_insert_with<F: Fn() -> T>(&mut self, f: F) -> &mut T {
        if self.is_none() { *self = Some(f()); }
        self.as_mut().unwrap_unchecked()
    }
    fn iter(&self) -> Once<&T> { Once(self.as_ref()) }
    fn iter_mut(&mut self) -> Once<&mut T> { Once(self.as_mut()) }
}
impl<T> Option<&T> {
    fn copied(self) -> Option<T> { Some(*self?) }
    fn cloned(self) -> Option<T> { Some(T::clone(self?)) }
}
impl<T> Option<&mut T> {
    fn copied(self) -> Option<T> { Some(*self?) }
    fn cloned(self) -> Option<T> { Some(T::clone(self?)) }
}
impl<T> Option<Option<T>> {
    fn flatten(self) -> Option<T> { self? }
}
impl<A, B> Option<(A, B)> {
    fn unzip(self) -> (Option<A>, Option<B>) { if let Some((a, b)) = self { (Some(a), Some(b)) } else { (None, None) } }
}
impl<T, E> Option<Result<T, E>> {
    fn transpose(self) -> Result<Option<T>, E> { if let Some(x) = self { x.map(Some) } else { Ok(None) } }
}
impl<T> From<T> for Option<T> {
    fn from(value: T) -> Self { Some(value) }
}
impl<T> IntoIterator for Option<T> {
    type Item = T;
    type IntoIter = Once<T>;
    fn into_iter(self) -> Once<T> { Once(self) }
}
impl<T> IntoIterator for &Option<T> {
    type Item = &T;
    type IntoIter = Once<&T>;
    fn into_iter(self) -> Once<&T> { self.iter() }
}
impl<T> IntoIterator for &mut Option<T> {
    type Item = &mut T;
    type IntoIter = Once<&mut T>;
    fn into_iter(self) -> Once<&mut T> { self.iter_mut() }
}
struct Nothing;
impl<T> Try for Option<T> {
    type Value = T;
    type Residual = Nothing;
    fn branch(self) -> Result<T, Nothing> { if let Some(x) = self { Ok(x) } else { Err(Nothing) } }
    fn from_value(value: T) -> Self { Some(value) }
}
impl<T> FromResidual<Nothing> for Option<T> {
    fn from_residual(residual: Nothing) -> Self { None }
}

impl bool {
    fn then<T, F: Fn() -> T>(self, f: F) -> Option<T> { if self { Some(f()) } else { None } }
    fn then_some<T>(self, value: T) -> Option<T> { if self { Some(value) } else { None } }
}

// module: core::result
#[derive(Clone, Copy, PartialEq, PartialOrd, Ord, Debug)]
pub enum Result<T, E> { Ok(T), Err(E) }
impl<T, E> Result<T, E> {
    fn is_ok(&self) -> bool { matches!(self, Ok(_)) }
    fn is_err(&self) -> bool { matches!(self, Err(_)) }
    fn is_ok_and<F: Fn(T) -> bool>(self, f: F) -> bool { self.ok().is_some_and(f) }
    fn is_err_and<F: Fn(E) -> bool>(self, f: F) -> bool { self.err().is_some_and(f) }
    fn ok(self) -> Option<T> { if let Ok(x) = self { Some(x) } else { None } }
    fn err(self) -> Option<E> { if let Err(e) = self { Some(e) } else { None } }
    fn as_ref(&self) -> Result<&T, &E> { match self { Ok(x) => Ok(x), Err(e) => Err(e) } }
    fn as_mut(&mut self) -> Result<&mut T, &mut E> { match self { Ok(x) => Ok(x), Err(e) => Err(e) } }
    fn as_deref(&self) -> Result<&T::Target, &E> where T: Deref { self.as_ref().map(Deref::deref) }
    fn map<U, F: Fn(T) -> U>(self, f: F) -> Result<U, E> { match self { Ok(x) => Ok(f(x)), Err(e) => Err(e) } }
    fn map_err<G, F: Fn(E) -> G>(self, f: F) -> Result<T, G> { match self { Ok(x) => Ok(x), Err(e) => Err(f(e)) } }
    fn map_or<U, F: Fn(T) -> U>(self, default: U, f: F) -> U { self.ok().map_or(default, f) }
    fn map_or_else<U, D: Fn(E) -> U, F: Fn(T) -> U>(self, d: D, f: F) -> U {
        match self { Ok(x) => f(x), Err(e) => d(e) }
    }
    fn inspect<F: Fn(&T)>(self, f: F) -> Self { if let Ok(x) = &self { f(x); } self }
    fn inspect_err<F: Fn(&E)>(self, f: F) -> Self { if let Err(e) = &self { f(e); } self }
    fn and<U>(self, other: Result<U, E>) -> Result<U, E> { match self { Ok(_) => other, Err(e) => Err(e) } }
    fn and_then<U, F: Fn(T) -> Result<U, E>>(self, f: F) -> Result<U, E> {
        match self { Ok(x) => f(x), Err(e) => Err(e) }
    }
    fn or<G>(self, other: Result<T, G>) -> Result<T, G> { if let Ok(x) = self { Ok(x) } else { other } }
    fn or_else<G, F: Fn(E) -> Result<T, G>>(self, f: F) -> Result<T, G> {
        match self { Ok(x) => Ok(x), Err(e) => f(e) }
    }
    fn unwrap(self) -> T {
        match self { Ok(x) => x, Err(e) => panic!("called `Result::unwrap()` on an `Err` value: {e:?}") }
    }
    fn unwrap_err(self) -> E {
        match self { Ok(x) => panic!("called `Result::unwrap_err()` on an `Ok` value: {x:?}"), Err(e) => e }
    }
    fn expect(self, message: &str) -> T { match self { Ok(x) => x, Err(e) => panic!("{message}: {e:?}") } }
    fn expect_err(self, message: &str) -> E { match self { Ok(x) => panic!("{message}: {x:?}"), Err(e) => e } }
    fn unwrap_or(self, default: T) -> T { if let Ok(x) = self { x } else { default } }
    fn unwrap_or_else<F: Fn(E) -> T>(self, f: F) -> T { match self { Ok(x) => x, Err(e) => f(e) } }
    fn unwrap_or_default(self) -> T { self.ok().unwrap_or_default() }
    fn iter(&self) -> Once<&T> { Once(self.as_ref().ok()) }
}
impl<T, E> Result<&T, E> {
    fn copied(self) -> Result<T, E> { self.map(|x| *x) }
    fn cloned(self) -> Result<T, E> { self.map(T::clone) }
}
impl<T, E> Result<Result<T, E>, E> {
    fn flatten(self) -> Result<T, E> { self? }
}
impl<T, E> Result<Option<T>, E> {
    fn transpose(self) -> Option<Result<T, E>> { match self { Ok(x) => x.map(Ok), Err(e) => Some(Err(e)) } }
}
impl<T, E> IntoIterator for Result<T, E> {
    type Item = T;
    type IntoIter = Once<T>;
    fn into_iter(self) -> Once<T> { Once(self.ok()) }
}
struct Failure<E>(E);
impl<T, E> Try for Result<T, E> {
    type Value = T;
    type Residual = Failure<E>;
    fn branch(self) -> Result<T, Failure<E>> { match self { Ok(x) => Ok(x), Err(e) => Err(Failure(e)) } }
    fn from_value(value: T) -> Self { Ok(value) }
}
impl<T, E, G: From<E>> FromResidual<Failure<E>> for Result<T, G> {
    fn from_residual(residual: Failure<E>) -> Self { Err(G::from(residual.0)) }
}
