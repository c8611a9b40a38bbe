//! Iterator adapters. Those that skip items override `fold`, which then needs no inner loop.

// module: core::iter
#[derive(Clone)]
pub struct Map<I, F>(I, F);
impl<B, I, F: Fn(I::Item) -> B> Iterator for Map<I, F> {
    type Item = B;
    const __EXACT: bool = I::__EXACT;
    const __INDEXED: bool = I::__INDEXED;
    const __FILTERS: bool = I::__FILTERS;
    fn next(&mut self) -> Option<B> { if let Some(item) = self.0.next() { Some((self.1)(item)) } else { None } }
    fn size_hint(&self) -> (usize, Option<usize>) { self.0.size_hint() }
    fn fold<A, G: Fn(A, B) -> A>(self, all: A, g: G) -> A { self.0.fold(all, |all, item| g(all, (self.1)(item))) }
}
impl<B, I, F: Fn(I::Item) -> B> DoubleEndedIterator for Map<I, F> {
    fn next_back(&mut self) -> Option<B> { Some((self.1)(self.0.next_back()?)) }
}

#[derive(Clone)]
pub struct Filter<I, P>(I, P);
impl<I, P> Iterator for Filter<I, P> {
    type Item = I::Item;
    const __FILTERS: bool = I::__INDEXED || I::__ONLY_COUNTS || I::__FILTERS;
    fn next(&mut self) -> Option<I::Item> { self.0.find(&mut self.1) }
    fn size_hint(&self) -> (usize, Option<usize>) { (0, self.0.size_hint().1) }
    fn fold<A, G: Fn(A, I::Item) -> A>(self, all: A, g: G) -> A {
        self.0.fold(all, |all, item| if (self.1)(&item) { g(all, item) } else { all })
    }
}
impl<I, P> DoubleEndedIterator for Filter<I, P> {
    fn next_back(&mut self) -> Option<I::Item> { self.0.rfind(&mut self.1) }
}

#[derive(Clone)]
pub struct FilterMap<I, F>(I, F);
impl<B, I, F: Fn(I::Item) -> Option<B>> Iterator for FilterMap<I, F> {
    type Item = B;
    const __FILTERS: bool = I::__INDEXED || I::__ONLY_COUNTS || I::__FILTERS;
    fn next(&mut self) -> Option<B> { self.0.find_map(&mut self.1) }
    fn size_hint(&self) -> (usize, Option<usize>) { (0, self.0.size_hint().1) }
    fn fold<A, G: Fn(A, B) -> A>(self, all: A, g: G) -> A {
        self.0.fold(all, |all, item| if let Some(item) = (self.1)(item) { g(all, item) } else { all })
    }
}
impl<B, I, F: Fn(I::Item) -> Option<B>> DoubleEndedIterator for FilterMap<I, F> {
    fn next_back(&mut self) -> Option<B> { Rev(&mut self.0).find_map(&mut self.1) }
}

// The outer iterator, and the inner ones that are open at the front and at the back.
#[derive(Clone)]
pub struct Flatten<I>(Fuse<I>, Option<<I::Item as IntoIterator>::IntoIter>, Option<<I::Item as IntoIterator>::IntoIter>);
impl<I> Iterator for Flatten<I> {
    type Item = <I::Item as IntoIterator>::Item;
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(front) = &mut self.1 && let Some(item) = front.next() { return Some(item); }
            self.1 = self.0.next().map(IntoIterator::into_iter);
            if self.1.is_none() { return self.2.as_mut()?.next(); }
        }
    }
    fn fold<A, G: Fn(A, Self::Item) -> A>(self, mut all: A, g: G) -> A {
        if let Some(front) = self.1 { all = front.fold(all, &g); }
        all = self.0.fold(all, |all, inner| IntoIterator::into_iter(inner).fold(all, &g));
        if let Some(back) = self.2 { back.fold(all, &g) } else { all }
    }
}
impl<I> DoubleEndedIterator for Flatten<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(back) = &mut self.2 && let Some(item) = back.next_back() { return Some(item); }
            self.2 = self.0.next_back().map(IntoIterator::into_iter);
            if self.2.is_none() { return self.1.as_mut()?.next_back(); }
        }
    }
}

#[derive(Clone)]
pub struct Inspect<I, F>(I, F);
impl<I, F> Iterator for Inspect<I, F> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> { self.0.next().inspect(&mut self.1) }
    fn fold<A, G: Fn(A, I::Item) -> A>(self, all: A, g: G) -> A {
        self.0.fold(all, |all, item| { (self.1)(&item); g(all, item) })
    }
    fn size_hint(&self) -> (usize, Option<usize>) { self.0.size_hint() }
}
impl<I, F> DoubleEndedIterator for Inspect<I, F> {
    fn next_back(&mut self) -> Option<I::Item> { self.0.next_back().inspect(&mut self.1) }
}

#[derive(Clone)]
pub struct Enumerate<I>(I, usize);
impl<I> Iterator for Enumerate<I> {
    type Item = (usize, I::Item);
    const __EXACT: bool = I::__EXACT;
    const __INDEXED: bool = I::__INDEXED;
    const __ONLY_COUNTS: bool = I::__ONLY_COUNTS;
    const __FILTERS: bool = I::__FILTERS;
    fn __count_off(&mut self, n: usize) { self.0.__count_off(n); self.1 = gpu_add(self.1, n); }
    fn __stop_after(&mut self, n: usize) { self.0.__stop_after(n) }
    fn next(&mut self) -> Option<Self::Item> {
        let (Some(item), at) = (self.0.next(), self.1) else { return None };
        self.1 = gpu_add(at, 1);
        Some((at, item))
    }
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        let (item, at) = (self.0.nth(n)?, gpu_add(self.1, n));
        self.1 = gpu_add(at, 1);
        Some((at, item))
    }
    fn size_hint(&self) -> (usize, Option<usize>) { self.0.size_hint() }
    fn fold<A, G: Fn(A, Self::Item) -> A>(mut self, all: A, g: G) -> A {
        self.0.fold(all, |all, item| { let at = self.1; self.1 = gpu_add(at, 1); g(all, (at, item)) })
    }
}
impl<I> DoubleEndedIterator for Enumerate<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let item = self.0.next_back()?;
        Some((gpu_add(self.1, self.0.len()), item))
    }
}

fn is_spent<I>(iter: &I) -> bool { matches!(I::size_hint(iter).1, Some(0)) }
pub fn zip<A: IntoIterator, B: IntoIterator>(a: A, b: B) -> Zip<A::IntoIter, B::IntoIter> { a.into_iter().zip(b) }
#[derive(Clone)]
pub struct Zip<A, B>(A, B);
impl<A, B> Iterator for Zip<A, B> {
    type Item = (A::Item, B::Item);
    const __EXACT: bool = A::__EXACT && B::__EXACT;
    const __INDEXED: bool = A::__INDEXED && B::__INDEXED;
    const __ONLY_COUNTS: bool = A::__ONLY_COUNTS && B::__ONLY_COUNTS;
    fn __count_off(&mut self, n: usize) { self.0.__count_off(n); self.1.__count_off(n); }
    fn __stop_after(&mut self, n: usize) { self.0.__stop_after(n); self.1.__stop_after(n); }
    fn next(&mut self) -> Option<Self::Item> {
        if Self::__INDEXED && !Self::__ONLY_COUNTS && is_spent(self) { return None; }
        if let Some(a) = self.0.next() && let Some(b) = self.1.next() { Some((a, b)) } else { None }
    }
    fn fold<C, G: Fn(C, Self::Item) -> C>(mut self, mut all: C, g: G) -> C {
        while (!Self::__EXACT || Self::__INDEXED || Self::__ONLY_COUNTS || !is_spent(&self)) && let Some(item) = self.next() {
            all = g(all, item);
        }
        all
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        let (a, b) = (self.0.size_hint(), self.1.size_hint());
        (gpu_min(a.0, b.0), if let (Some(a), Some(b)) = (a.1, b.1) { Some(gpu_min(a, b)) } else { a.1.or(b.1) })
    }
}
impl<A, B> DoubleEndedIterator for Zip<A, B> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let (a, b) = (self.0.len(), self.1.len());
        if Self::__INDEXED && !Self::__ONLY_COUNTS && gpu_min(a, b) == 0 { return None; }
        if a > b { self.0.nth_back(a - b - 1); }
        if b > a { self.1.nth_back(b - a - 1); }
        self.0.next_back().zip(self.1.next_back())
    }
}

pub fn chain<A: IntoIterator, B: IntoIterator<Item = A::Item>>(a: A, b: B) -> Chain<A::IntoIter, B::IntoIter> {
    a.into_iter().chain(b)
}
#[derive(Clone)]
pub struct Chain<A, B>(Fuse<A>, B);
impl<A, B> Iterator for Chain<A, B> {
    type Item = A::Item;
    const __EXACT: bool = A::__EXACT && B::__EXACT;
    fn next(&mut self) -> Option<A::Item> { if let Some(item) = self.0.next() { Some(item) } else { self.1.next() } }
    fn size_hint(&self) -> (usize, Option<usize>) {
        let (a, b) = (self.0.size_hint(), self.1.size_hint());
        (a.0.saturating_add(b.0), a.1.zip(b.1).and_then(|(a, b)| a.checked_add(b)))
    }
    fn fold<C, G: Fn(C, A::Item) -> C>(self, all: C, g: G) -> C { self.1.fold(self.0.fold(all, &g), &g) }
}
impl<A, B> DoubleEndedIterator for Chain<A, B> {
    fn next_back(&mut self) -> Option<A::Item> { self.1.next_back().or_else(|| self.0.next_back()) }
}

#[derive(Clone)]
pub struct Rev<I>(I);
impl<I> Iterator for Rev<I> {
    type Item = I::Item;
    const __EXACT: bool = I::__EXACT;
    fn next(&mut self) -> Option<I::Item> { self.0.next_back() }
    fn nth(&mut self, n: usize) -> Option<I::Item> { self.0.nth_back(n) }
    fn size_hint(&self) -> (usize, Option<usize>) { self.0.size_hint() }
}
impl<I> DoubleEndedIterator for Rev<I> {
    fn next_back(&mut self) -> Option<I::Item> { self.0.next() }
    fn nth_back(&mut self, n: usize) -> Option<I::Item> { self.0.nth(n) }
}

#[derive(Clone)]
pub struct Take<I>(I, usize);
impl<I> Iterator for Take<I> {
    type Item = I::Item;
    const __EXACT: bool = I::__EXACT;
    const __ONLY_COUNTS: bool = I::__ONLY_COUNTS;
    fn __count_off(&mut self, n: usize) { self.0.__count_off(n) }
    fn __stop_after(&mut self, n: usize) { self.0.__stop_after(n) }
    fn next(&mut self) -> Option<I::Item> {
        if I::__ONLY_COUNTS { self.0.next() } else if self.1 == 0 { None } else { self.1 -= 1; self.0.next() }
    }
    fn nth(&mut self, n: usize) -> Option<I::Item> {
        if I::__ONLY_COUNTS { return self.0.nth(n); }
        let left = self.1;
        if left == 0 { return None; }
        let at = gpu_min(n, gpu_sub(left, 1));
        self.1 = gpu_sub(gpu_sub(left, at), 1);
        self.0.nth(at).filter(|_| n < left)
    }
    fn fold<A, G: Fn(A, I::Item) -> A>(mut self, mut all: A, g: G) -> A {
        if I::__INDEXED && !I::__ONLY_COUNTS && is_spent(&self.0) { return all; }
        while let Some(item) = self.next() { all = g(all, item); }
        all
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        let (low, high) = self.0.size_hint();
        (gpu_min(low, self.1), Some(gpu_min(high.unwrap_or(self.1), self.1)))
    }
}
impl<I> DoubleEndedIterator for Take<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if I::__ONLY_COUNTS { return self.0.next_back(); }
        if self.1 == 0 { return None; }
        let beyond = self.0.len().saturating_sub(self.1);
        self.1 -= 1;
        self.0.nth_back(beyond)
    }
    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        if I::__ONLY_COUNTS { return self.0.nth_back(n); }
        let len = self.0.len();
        if n >= self.1 { if len > 0 { self.0.nth_back(len - 1); } return None; }
        let at = gpu_add(len.saturating_sub(self.1), n);
        self.1 = gpu_sub(gpu_sub(self.1, n), 1);
        self.0.nth_back(at)
    }
}

#[derive(Clone)]
pub struct Skip<I>(I, usize);
impl<I> Iterator for Skip<I> {
    type Item = I::Item;
    const __INDEXED: bool = I::__INDEXED;
    const __ONLY_COUNTS: bool = I::__ONLY_COUNTS;
    fn __count_off(&mut self, n: usize) { self.0.__count_off(n) }
    fn __stop_after(&mut self, n: usize) { self.0.__stop_after(n) }
    fn next(&mut self) -> Option<I::Item> {
        if I::__ONLY_COUNTS { self.0.next() } else { self.0.nth(mem::replace(&mut self.1, 0)) }
    }
    fn nth(&mut self, n: usize) -> Option<I::Item> {
        if self.1 > 0 { self.0.nth(mem::replace(&mut self.1, 0) - 1)?; }
        self.0.nth(n)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        let (low, high) = self.0.size_hint();
        (low.saturating_sub(self.1), high.map(|high| high.saturating_sub(self.1)))
    }
    fn fold<A, G: Fn(A, I::Item) -> A>(mut self, all: A, g: G) -> A {
        if self.1 > 0 && self.0.nth(self.1 - 1).is_none() { all } else { self.0.fold(all, g) }
    }
}
impl<I> DoubleEndedIterator for Skip<I> {
    fn next_back(&mut self) -> Option<I::Item> { if self.0.len() > self.1 { self.0.next_back() } else { None } }
}

// The items to skip between two, and before the next.
#[derive(Clone)]
pub struct StepBy<I>(I, usize, usize);
impl<I> Iterator for StepBy<I> {
    type Item = I::Item;
    const __EXACT: bool = I::__INDEXED;
    fn next(&mut self) -> Option<I::Item> {
        if !I::__ONLY_COUNTS { return self.0.nth(mem::replace(&mut self.2, self.1)); }
        let item = self.0.next()?;
        self.0.__count_off(self.1);
        Some(item)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        let steps = |len: usize| len.saturating_sub(self.2).div_ceil(gpu_add(self.1, 1));
        let (low, high) = self.0.size_hint();
        (steps(low), high.map(steps))
    }
}
impl<I> DoubleEndedIterator for StepBy<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        let len = self.0.len();
        if len <= self.2 { None } else { self.0.nth_back((len - self.2 - 1) % gpu_add(self.1, 1)) }
    }
}

#[derive(Clone)]
pub struct TakeWhile<I, P>(I, P, bool);
impl<I, P> Iterator for TakeWhile<I, P> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        if self.2 { return None; }
        let item = self.0.next()?;
        if (self.1)(&item) { Some(item) } else { self.2 = true; None }
    }
    fn size_hint(&self) -> (usize, Option<usize>) { (0, if self.2 { Some(0) } else { self.0.size_hint().1 }) }
}
#[derive(Clone)]
pub struct SkipWhile<I, P>(I, P, bool);
impl<I, P> Iterator for SkipWhile<I, P> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        loop {
            let item = self.0.next()?;
            if self.2 || !(self.1)(&item) { self.2 = true; return Some(item); }
        }
    }
    fn fold<A, G: Fn(A, I::Item) -> A>(mut self, mut all: A, g: G) -> A {
        if !self.2 {
            let Some(first) = self.next() else { return all };
            all = g(all, first);
        }
        self.0.fold(all, g)
    }
    fn size_hint(&self) -> (usize, Option<usize>) { (0, self.0.size_hint().1) }
}
#[derive(Clone)]
pub struct MapWhile<I, F>(I, F);
impl<B, I, F: Fn(I::Item) -> Option<B>> Iterator for MapWhile<I, F> {
    type Item = B;
    fn next(&mut self) -> Option<B> { (self.1)(self.0.next()?) }
    fn size_hint(&self) -> (usize, Option<usize>) { (0, self.0.size_hint().1) }
}
#[derive(Clone)]
pub struct Scan<I, S, F>(I, S, F);
impl<B, I, S, F: Fn(&mut S, I::Item) -> Option<B>> Iterator for Scan<I, S, F> {
    type Item = B;
    fn next(&mut self) -> Option<B> { let item = self.0.next()?; (self.2)(&mut self.1, item) }
    fn size_hint(&self) -> (usize, Option<usize>) { (0, self.0.size_hint().1) }
}

#[derive(Clone)]
pub struct Copied<I>(I);
impl<T, I: Iterator<Item = &T>> Iterator for Copied<I> {
    type Item = T;
    const __EXACT: bool = I::__EXACT;
    const __INDEXED: bool = I::__INDEXED;
    const __ONLY_COUNTS: bool = I::__ONLY_COUNTS;
    fn __count_off(&mut self, n: usize) { self.0.__count_off(n) }
    fn __stop_after(&mut self, n: usize) { self.0.__stop_after(n) }
    const __FILTERS: bool = I::__FILTERS;
    fn next(&mut self) -> Option<T> { if let Some(item) = self.0.next() { Some(*item) } else { None } }
    fn nth(&mut self, n: usize) -> Option<T> { self.0.nth(n).copied() }
    fn size_hint(&self) -> (usize, Option<usize>) { self.0.size_hint() }
    fn fold<A, G: Fn(A, T) -> A>(self, all: A, g: G) -> A { self.0.fold(all, |all, item| g(all, *item)) }
}
impl<T, I: Iterator<Item = &T>> DoubleEndedIterator for Copied<I> {
    fn next_back(&mut self) -> Option<T> { self.0.next_back().copied() }
}
#[derive(Clone)]
pub struct Cloned<I>(I);
impl<T, I: Iterator<Item = &T>> Iterator for Cloned<I> {
    type Item = T;
    const __EXACT: bool = I::__EXACT;
    const __INDEXED: bool = I::__INDEXED;
    fn next(&mut self) -> Option<T> { self.0.next().cloned() }
    fn size_hint(&self) -> (usize, Option<usize>) { self.0.size_hint() }
}
impl<T, I: Iterator<Item = &T>> DoubleEndedIterator for Cloned<I> {
    fn next_back(&mut self) -> Option<T> { self.0.next_back().cloned() }
}

#[derive(Clone)]
pub struct Fuse<I>(I, bool);
impl<I> Iterator for Fuse<I> {
    type Item = I::Item;
    const __EXACT: bool = I::__EXACT;
    const __INDEXED: bool = I::__INDEXED;
    fn next(&mut self) -> Option<I::Item> {
        if !self.1 && let Some(item) = self.0.next() { return Some(item); }
        self.1 = true;
        None
    }
    fn size_hint(&self) -> (usize, Option<usize>) { if self.1 { (0, Some(0)) } else { self.0.size_hint() } }
    fn fold<A, G: Fn(A, I::Item) -> A>(self, all: A, g: G) -> A { if self.1 { all } else { self.0.fold(all, g) } }
}
impl<I> DoubleEndedIterator for Fuse<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if !self.1 && let Some(item) = self.0.next_back() { return Some(item); }
        self.1 = true;
        None
    }
}
#[derive(Clone)]
pub struct Cycle<I>(I, I);
impl<I> Iterator for Cycle<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        if let Some(item) = self.1.next() { Some(item) } else { self.1 = I::clone(&self.0); self.1.next() }
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        (if self.0.size_hint().0 == 0 { 0 } else { usize::MAX }, is_spent(&self.0).then_some(0))
    }
}
#[derive(Clone)]
pub struct Peekable<I>(I, Option<Option<I::Item>>);
impl<I> Peekable<I> {
    fn peek(&mut self) -> Option<&I::Item> { self.1.get_or_insert_with(|| self.0.next()).as_ref() }
    fn peek_mut(&mut self) -> Option<&mut I::Item> { self.1.get_or_insert_with(|| self.0.next()).as_mut() }
    fn next_if<P: Fn(&I::Item) -> bool>(&mut self, test: P) -> Option<I::Item> {
        if self.peek().is_some_and(test) { self.next() } else { None }
    }
    fn next_if_eq(&mut self, expected: &I::Item) -> Option<I::Item> { self.next_if(|item| *item == *expected) }
}
impl<I> Iterator for Peekable<I> {
    type Item = I::Item;
    const __EXACT: bool = I::__EXACT;
    fn next(&mut self) -> Option<I::Item> { if let Some(peeked) = self.1.take() { peeked } else { self.0.next() } }
    fn size_hint(&self) -> (usize, Option<usize>) {
        let (low, high) = self.0.size_hint();
        match &self.1 {
            None => (low, high),
            Some(None) => (0, Some(0)),
            Some(Some(_)) => (low.saturating_add(1), high.and_then(|high| high.checked_add(1))),
        }
    }
}
impl<I> DoubleEndedIterator for Peekable<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        match &mut self.1 {
            None => self.0.next_back(),
            Some(None) => None,
            Some(peeked) => self.0.next_back().or_else(|| peeked.take()),
        }
    }
}
