//! The iterator traits.

// module: core::iter
pub trait Iterator {
    type Item;
    fn next(&mut self) -> Option<Self::Item>;
    fn size_hint(&self) -> (usize, Option<usize>) { (0, None) }
    fn fold<B, F: Fn(B, Self::Item) -> B>(mut self, mut all: B, f: F) -> B {
        while let Some(item) = self.next() { all = f(all, item); }
        all
    }
    fn nth(&mut self, mut n: usize) -> Option<Self::Item> {
        loop {
            let item = self.next()?;
            if n == 0 { return Some(item); }
            n -= 1;
        }
    }
    // An iterator that only counts can drop items early, at either end, and without a branch.
    const __ONLY_COUNTS: bool = false;
    fn __count_off(&mut self, n: usize) {}
    fn __stop_after(&mut self, n: usize) {}
    // `core` trusts the `size_hint` of an iterator that is `__EXACT`, and reaches by position into one that is `__INDEXED`.
    // It then asks for no item that it won't use, which a closure with an effect or a panic can tell.
    const __EXACT: bool = Self::__INDEXED;
    const __INDEXED: bool = false;
    // `next` of one that `__FILTERS` is a loop of its own, and nothing can tell its `fold` from a run of those.
    const __FILTERS: bool = false;
    fn by_ref(&mut self) -> &mut Self { self }
    fn for_each<F: Fn(Self::Item)>(self, f: F) { self.fold((), |(), item| f(item)) }
    fn count(self) -> usize { self.fold(0, |count, _| gpu_add(count, 1)) }
    fn last(self) -> Option<Self::Item> { self.fold(None, |_, item| Some(item)) }
    fn sum<S: Sum<Self::Item>>(self) -> S { S::sum(self) }
    fn product<P: Product<Self::Item>>(self) -> P { P::product(self) }
    fn reduce<F: Fn(Self::Item, Self::Item) -> Self::Item>(mut self, f: F) -> Option<Self::Item> {
        if Self::__FILTERS {
            return self.fold(None, |all, item| Some(if let Some(all) = all { f(all, item) } else { item }));
        }
        let first = self.next()?;
        Some(self.fold(first, f))
    }
    fn try_fold<B, F: Fn(B, Self::Item) -> R, R: Try<Value = B>>(&mut self, mut all: B, f: F) -> R {
        while let Some(item) = self.next() { all = f(all, item)?; }
        R::from_value(all)
    }
    fn try_for_each<F: Fn(Self::Item) -> R, R: Try<Value = ()>>(&mut self, f: F) -> R {
        self.try_fold((), |(), item| f(item))
    }
    fn find_map<B, F: Fn(Self::Item) -> Option<B>>(&mut self, f: F) -> Option<B> {
        loop { if let Some(found) = f(self.next()?) { return Some(found); } }
    }
    fn find<P: Fn(&Self::Item) -> bool>(&mut self, test: P) -> Option<Self::Item> {
        loop {
            let item = self.next()?;
            if test(&item) { return Some(item); }
        }
    }
    fn any<P: Fn(Self::Item) -> bool>(&mut self, test: P) -> bool {
        while let Some(item) = self.next() { if test(item) { return true; } }
        false
    }
    fn all<P: Fn(Self::Item) -> bool>(&mut self, test: P) -> bool {
        while let Some(item) = self.next() { if test(item) {} else { return false; } }
        true
    }
    fn position<P: Fn(Self::Item) -> bool>(&mut self, test: P) -> Option<usize> {
        let mut at = 0;
        loop {
            if test(self.next()?) { return Some(at); }
            at = gpu_add(at, 1);
        }
    }
    fn rposition<P: Fn(Self::Item) -> bool>(&mut self, test: P) -> Option<usize> {
        let mut at = ExactSizeIterator::len(self);
        loop {
            at = gpu_sub(at, 1);
            if test(self.next_back()?) { return Some(at); }
        }
    }
    fn min(self) -> Option<Self::Item> { self.reduce(|a, b| if Ord::__is_above(&a, &b) { b } else { a }) }
    fn max(self) -> Option<Self::Item> { self.reduce(|a, b| if Ord::__is_above(&a, &b) { a } else { b }) }
    fn min_by<F: Fn(&Self::Item, &Self::Item) -> Ordering>(self, f: F) -> Option<Self::Item> {
        self.reduce(|a, b| if f(&a, &b).is_gt() { b } else { a })
    }
    fn max_by<F: Fn(&Self::Item, &Self::Item) -> Ordering>(self, f: F) -> Option<Self::Item> {
        self.reduce(|a, b| if f(&a, &b).is_gt() { a } else { b })
    }
    fn min_by_key<K, F: Fn(&Self::Item) -> K>(self, f: F) -> Option<Self::Item> {
        Some(self.map(|item| (f(&item), item)).reduce(|a, b| if Ord::__is_above(&a.0, &b.0) { b } else { a })?.1)
    }
    fn max_by_key<K, F: Fn(&Self::Item) -> K>(self, f: F) -> Option<Self::Item> {
        Some(self.map(|item| (f(&item), item)).reduce(|a, b| if Ord::__is_above(&a.0, &b.0) { a } else { b })?.1)
    }
    fn is_sorted(self) -> bool { self.is_sorted_by(|a, b| *a <= *b) }
    fn is_sorted_by<F: Fn(&Self::Item, &Self::Item) -> bool>(mut self, f: F) -> bool {
        let Some(mut last) = self.next() else { return true };
        self.all(|item| { let before = mem::replace(&mut last, item); f(&before, &last) })
    }
    fn is_sorted_by_key<K, F: Fn(Self::Item) -> K>(self, f: F) -> bool { self.map(f).is_sorted() }
    fn eq<I: IntoIterator>(mut self, other: I) -> bool {
        let mut other = other.into_iter();
        self.all(|a| other.next().is_some_and(|b| a == b)) && other.next().is_none()
    }
    fn ne<I: IntoIterator>(self, other: I) -> bool { !Iterator::eq(self, other) }
    fn cmp<I: IntoIterator<Item = Self::Item>>(self, other: I) -> Ordering {
        compare_items(self, other.into_iter(), |a, b| Some(Ord::cmp(&a, &b))).unwrap_or(Ordering::Equal)
    }
    fn partial_cmp<I: IntoIterator>(self, other: I) -> Option<Ordering> {
        compare_items(self, other.into_iter(), |a, b| PartialOrd::partial_cmp(&a, &b))
    }
    fn lt<I: IntoIterator>(self, other: I) -> bool { Iterator::partial_cmp(self, other).is_some_and(Ordering::is_lt) }
    fn le<I: IntoIterator>(self, other: I) -> bool { Iterator::partial_cmp(self, other).is_some_and(Ordering::is_le) }
    fn gt<I: IntoIterator>(self, other: I) -> bool { Iterator::partial_cmp(self, other).is_some_and(Ordering::is_gt) }
    fn ge<I: IntoIterator>(self, other: I) -> bool { Iterator::partial_cmp(self, other).is_some_and(Ordering::is_ge) }
    fn map<B, F: Fn(Self::Item) -> B>(self, f: F) -> Map<Self, F> { Map(self, f) }
    fn filter<P: Fn(&Self::Item) -> bool>(self, test: P) -> Filter<Self, P> { Filter(self, test) }
    fn filter_map<B, F: Fn(Self::Item) -> Option<B>>(self, f: F) -> FilterMap<Self, F> { FilterMap(self, f) }
    fn flat_map<U: IntoIterator, F: Fn(Self::Item) -> U>(self, f: F) -> Flatten<Map<Self, F>> { self.map(f).flatten() }
    fn flatten(self) -> Flatten<Self> { Flatten(Fuse(self, false), None, None) }
    fn inspect<F: Fn(&Self::Item)>(self, f: F) -> Inspect<Self, F> { Inspect(self, f) }
    fn enumerate(self) -> Enumerate<Self> { Enumerate(self, 0) }
    fn zip<U: IntoIterator>(self, other: U) -> Zip<Self, U::IntoIter> {
        let mut both = Zip(self, other.into_iter());
        // With one end for both, a loop has one test. A length that fills 32 bits may stand for a greater one.
        if <Zip<Self, U::IntoIter> as Iterator>::__ONLY_COUNTS {
            let len = both.size_hint().0;
            if gpu_convert::<usize, u32>(len) < u32::MAX { both.__stop_after(len); }
        }
        both
    }
    fn chain<U: IntoIterator<Item = Self::Item>>(self, other: U) -> Chain<Self, U::IntoIter> {
        Chain(Fuse(self, false), other.into_iter())
    }
    fn rev(self) -> Rev<Self> { Rev(self) }
    fn take(mut self, n: usize) -> Take<Self> { if Self::__ONLY_COUNTS { self.__stop_after(n); } Take(self, n) }
    fn skip(mut self, n: usize) -> Skip<Self> {
        if Self::__ONLY_COUNTS { self.__count_off(n); Skip(self, 0) } else { Skip(self, n) }
    }
    fn step_by(self, step: usize) -> StepBy<Self> { assert!(step != 0, "assertion failed: step != 0"); StepBy(self, step.wrapping_sub(1), 0) }
    fn take_while<P: Fn(&Self::Item) -> bool>(self, test: P) -> TakeWhile<Self, P> { TakeWhile(self, test, false) }
    fn skip_while<P: Fn(&Self::Item) -> bool>(self, test: P) -> SkipWhile<Self, P> { SkipWhile(self, test, false) }
    fn map_while<B, F: Fn(Self::Item) -> Option<B>>(self, f: F) -> MapWhile<Self, F> { MapWhile(self, f) }
    fn scan<S, B, F: Fn(&mut S, Self::Item) -> Option<B>>(self, state: S, f: F) -> Scan<Self, S, F> {
        Scan(self, state, f)
    }
    fn copied(self) -> Copied<Self> { Copied(self) }
    fn cloned(self) -> Cloned<Self> { Cloned(self) }
    fn fuse(self) -> Fuse<Self> { Fuse(self, false) }
    fn cycle(self) -> Cycle<Self> { Cycle(Self::clone(&self), self) }
    fn peekable(self) -> Peekable<Self> { Peekable(self, None) }
    fn collect<B: FromIterator<Self::Item>>(self) -> B { B::from_iter(self) }
    fn partition<B: Extend<Self::Item>, F: Fn(&Self::Item) -> bool>(self, f: F) -> (B, B) {
        let (mut yes, mut no) = (B::default(), B::default());
        self.for_each(|item| if f(&item) { B::extend(&mut yes, Some(item)) } else { B::extend(&mut no, Some(item)) });
        (yes, no)
    }
    fn unzip<A, B, X: Extend<A>, Y: Extend<B>>(self) -> (X, Y) where Self: Iterator<Item = (A, B)> {
        <(X, Y) as FromIterator<(A, B)>>::from_iter(self)
    }
}
fn compare_items<A, B, F: Fn(A::Item, B::Item) -> Option<Ordering>>(mut a: A, mut b: B, f: F) -> Option<Ordering> {
    loop {
        let (x, y) = (a.next(), b.next());
        let (Some(x), Some(y)) = (x, y) else { return Some(ordering_of(y.is_some(), x.is_some())) };
        let order = f(x, y)?;
        if order.is_ne() { return Some(order); }
    }
}

pub trait DoubleEndedIterator: Iterator {
    fn next_back(&mut self) -> Option<Self::Item>;
    fn nth_back(&mut self, mut n: usize) -> Option<Self::Item> {
        loop {
            let item = self.next_back()?;
            if n == 0 { return Some(item); }
            n -= 1;
        }
    }
    fn rfold<B, F: Fn(B, Self::Item) -> B>(self, all: B, f: F) -> B { Rev(self).fold(all, f) }
    fn try_rfold<B, F: Fn(B, Self::Item) -> R, R: Try<Value = B>>(&mut self, all: B, f: F) -> R {
        Rev(self).try_fold(all, f)
    }
    fn rfind<P: Fn(&Self::Item) -> bool>(&mut self, test: P) -> Option<Self::Item> { Rev(self).find(test) }
}
pub trait ExactSizeIterator: Iterator {
    fn len(&self) -> usize {
        let (lower, upper) = Iterator::size_hint(self);
        if !Self::__EXACT { assert_eq!(upper, Some(lower)); }
        lower
    }
}
// rustc checks which iterators know their length.
impl<I: Iterator> ExactSizeIterator for I {}
// These ask the iterator inside, whose `len` may be a user's.
impl<I: Iterator> ExactSizeIterator for &mut I {
    fn len(&self) -> usize { <I as ExactSizeIterator>::len(*self) }
}
impl<I, F> ExactSizeIterator for Map<I, F> {
    fn len(&self) -> usize { ExactSizeIterator::len(&self.0) }
}
impl<I, F> ExactSizeIterator for Inspect<I, F> {
    fn len(&self) -> usize { ExactSizeIterator::len(&self.0) }
}
impl<I> ExactSizeIterator for Enumerate<I> {
    fn len(&self) -> usize { ExactSizeIterator::len(&self.0) }
}
impl<I> ExactSizeIterator for Rev<I> {
    fn len(&self) -> usize { ExactSizeIterator::len(&self.0) }
}
impl<I> ExactSizeIterator for Copied<I> {
    fn len(&self) -> usize { ExactSizeIterator::len(&self.0) }
}
impl<I> ExactSizeIterator for Cloned<I> {
    fn len(&self) -> usize { ExactSizeIterator::len(&self.0) }
}
impl<I> ExactSizeIterator for Fuse<I> {
    fn len(&self) -> usize { if self.1 { 0 } else { ExactSizeIterator::len(&self.0) } }
}
pub trait FusedIterator: Iterator {}

pub trait IntoIterator {
    type Item;
    type IntoIter: Iterator<Item = Self::Item>;
    fn into_iter(self) -> Self::IntoIter;
}
impl<I: Iterator> IntoIterator for I {
    type Item = <I as Iterator>::Item;
    type IntoIter = I;
    fn into_iter(self) -> I { self }
}
impl<I: Iterator> Iterator for &mut I {
    type Item = I::Item;
    const __EXACT: bool = I::__EXACT;
    fn next(&mut self) -> Option<I::Item> { I::next(*self) }
    fn nth(&mut self, n: usize) -> Option<I::Item> { I::nth(*self, n) }
    fn size_hint(&self) -> (usize, Option<usize>) { I::size_hint(*self) }
}
impl<I: Iterator> DoubleEndedIterator for &mut I {
    fn next_back(&mut self) -> Option<I::Item> { I::next_back(*self) }
    fn nth_back(&mut self, n: usize) -> Option<I::Item> { I::nth_back(*self, n) }
}
