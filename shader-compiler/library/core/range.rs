//! Ranges, as iterators and as indices.

// Numbers a type's values without a gap, which for `char` leaves the surrogates out.
trait Step {
    const HAS_GAP: bool = false;
    fn ordinal(self) -> Self { self }
    fn at_ordinal(self) -> Self { self }
}
impl<T: Int> Step for T {}
impl Step for char {
    const HAS_GAP: bool = true;
    fn ordinal(self) -> char { gpu_select(self > '\u{D7FF}', gpu_sub(self, '\u{800}'), self) }
    fn at_ordinal(self) -> char { gpu_select(self > '\u{D7FF}', gpu_add(self, '\u{800}'), self) }
}
// A step that can't overflow, since something lies beyond it.
fn step_up<T>(value: T, by: usize) -> T { T::at_ordinal(gpu_add(T::ordinal(value), gpu_convert(by))) }
fn step_down<T>(value: T, by: usize) -> T { T::at_ordinal(gpu_sub(T::ordinal(value), gpu_convert(by))) }
fn distance<T>(start: T, end: T) -> Unsigned<T> { gpu_convert(gpu_sub(T::ordinal(end), T::ordinal(start))) }
// The number of steps from `start` to `end`, which is no less, or `usize::MAX` if that is less.
fn steps_between<T>(start: T, end: T) -> usize {
    let steps = distance(start, end);
    if bits_of::<T>() > 32 { gpu_convert(gpu_min(steps, gpu_convert(!0usize))) } else { gpu_convert(steps) }
}
// Whether `count` steps from `start` stay short of `end`, which is no less.
fn has_steps<T>(start: T, end: T, count: usize) -> bool {
    let steps = distance(start, end);
    if bits_of::<T>() > 32 { gpu_convert::<usize, Unsigned<T>>(count) < steps } else { count < gpu_convert::<Unsigned<T>, usize>(steps) }
}
fn step_or_panic<T>(value: T, by: usize) -> T {
    let fits = by == 0 || has_steps(value, T::MAX, gpu_sub(by, 1));
    if T::HAS_GAP { assert!(fits, "overflow in `Step::forward`"); } else if overflow_checks() { assert!(fits, "attempt to add with overflow"); }
    step_up(value, by)
}
// A step that goes no further than the type's limit.
fn step_or_stop<T>(value: T, by: usize) -> T { gpu_select(has_steps(value, T::MAX, by), step_up(value, by), T::MAX) }

// module: core::ops
#[derive(Clone, PartialEq, Default)]
pub struct Range<T> { start: T, end: T }
impl<T> Range<T> {
    fn contains(&self, item: &T) -> bool { self.start <= *item && *item < self.end }
    fn is_empty(&self) -> bool { !(self.start < self.end) }
}
impl<T> Iterator for Range<T> {
    type Item = T;
    const __EXACT: bool = true;
    const __INDEXED: bool = !T::HAS_GAP;
    fn next(&mut self) -> Option<T> {
        let start = self.start;
        if start < self.end { self.start = step_up(start, 1); Some(start) } else { None }
    }
    const __ONLY_COUNTS: bool = true;
    fn __count_off(&mut self, n: usize) { self.start = step_or_stop(self.start, n); }
    fn __stop_after(&mut self, n: usize) { self.end = gpu_min(self.end, step_or_stop(self.start, n)); }
    fn nth(&mut self, n: usize) -> Option<T> {
        if self.start < self.end && has_steps(self.start, self.end, n) {
            let found = step_up(self.start, n);
            self.start = step_up(found, 1);
            return Some(found);
        }
        self.start = self.end;
        None
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = steps_between(self.start, gpu_max(self.start, self.end));
        (len, Some(len))
    }
    fn count(self) -> usize {
        let fits = bits_of::<T>() <= 32 || self.is_empty() || !has_steps(self.start, self.end, usize::MAX);
        assert!(fits, "count overflowed usize");
        self.size_hint().0
    }
    fn last(mut self) -> Option<T> { self.next_back() }
}
impl<T> DoubleEndedIterator for Range<T> {
    fn next_back(&mut self) -> Option<T> {
        if self.start < self.end { self.end = step_down(self.end, 1); Some(self.end) } else { None }
    }
    fn nth_back(&mut self, n: usize) -> Option<T> {
        if self.start < self.end && has_steps(self.start, self.end, n) {
            self.end = step_down(step_down(self.end, n), 1);
            return Some(self.end);
        }
        self.end = self.start;
        None
    }
}

// `wrapped` is set only by a step past the type's own limit, so a range with a known end never tests it.
#[derive(Clone, PartialEq)]
pub struct RangeInclusive<T> { start: T, end: T, wrapped: bool }
impl<T> RangeInclusive<T> {
    fn new(start: T, end: T) -> Self { Self { start, end, wrapped: false } }
    fn start(&self) -> &T { &self.start }
    fn end(&self) -> &T { &self.end }
    fn into_inner(self) -> (T, T) { (self.start, self.end) }
    fn contains(&self, item: &T) -> bool { !self.wrapped && self.start <= *item && *item <= self.end }
    fn is_empty(&self) -> bool { self.wrapped || !(self.start <= self.end) }
}
impl<T> Iterator for RangeInclusive<T> {
    type Item = T;
    const __EXACT: bool = true;
    fn next(&mut self) -> Option<T> {
        let start = self.start;
        if self.wrapped || start > self.end { return None; }
        (self.start, self.wrapped) = (step_up(start, 1), start == T::MAX);
        Some(start)
    }
    fn nth(&mut self, n: usize) -> Option<T> {
        if self.is_empty() { return None; }
        if n > 0 && !has_steps(self.start, self.end, n - 1) { self.wrapped = true; return None; }
        self.start = step_up(self.start, n);
        self.next()
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = if self.is_empty() { 0 } else { steps_between(self.start, self.end).saturating_add(1) };
        (len, Some(len))
    }
    fn count(self) -> usize {
        let fits = bits_of::<T>() < 32 || self.is_empty() || !has_steps(self.start, self.end, usize::MAX - 1);
        assert!(fits, "count overflowed usize");
        self.size_hint().0
    }
    fn last(mut self) -> Option<T> { self.next_back() }
}
impl<T> DoubleEndedIterator for RangeInclusive<T> {
    fn next_back(&mut self) -> Option<T> {
        let end = self.end;
        if self.wrapped || self.start > end { return None; }
        (self.end, self.wrapped) = (step_down(end, 1), end == T::MIN);
        Some(end)
    }
    fn nth_back(&mut self, n: usize) -> Option<T> {
        if self.is_empty() { return None; }
        if n > 0 && !has_steps(self.start, self.end, n - 1) { self.wrapped = true; return None; }
        self.end = step_down(self.end, n);
        self.next_back()
    }
}

#[derive(Clone, PartialEq)]
pub struct RangeFrom<T> { start: T }
impl<T> RangeFrom<T> {
    fn contains(&self, item: &T) -> bool { self.start <= *item }
}
impl<T> Iterator for RangeFrom<T> {
    type Item = T;
    const __EXACT: bool = true;
    fn next(&mut self) -> Option<T> { let start = self.start; self.start = step_or_panic(start, 1); Some(start) }
    fn nth(&mut self, n: usize) -> Option<T> { self.start = step_or_panic(self.start, n); self.next() }
    fn size_hint(&self) -> (usize, Option<usize>) { (usize::MAX, None) }
}
#[derive(Clone, Copy, PartialEq)]
pub struct RangeTo<T> { end: T }
impl<T> RangeTo<T> {
    fn contains(&self, item: &T) -> bool { *item < self.end }
}
#[derive(Clone, Copy, PartialEq)]
pub struct RangeToInclusive<T> { end: T }
impl<T> RangeToInclusive<T> {
    fn contains(&self, item: &T) -> bool { *item <= self.end }
}
#[derive(Clone, Copy, PartialEq, Default)]
pub struct RangeFull;

// The part of a slice of `len` elements that a range asks for: its start, its end, and whether that is included.
trait SliceRange<I> {
    fn limits(self, len: usize) -> (usize, usize, bool);
}
impl SliceRange<usize> for Range<usize> {
    fn limits(self, len: usize) -> (usize, usize, bool) { (self.start, self.end, false) }
}
impl SliceRange<usize> for RangeInclusive<usize> {
    fn limits(self, len: usize) -> (usize, usize, bool) { (self.start, self.end, true) }
}
impl SliceRange<usize> for RangeFrom<usize> {
    fn limits(self, len: usize) -> (usize, usize, bool) { (self.start, len, false) }
}
impl SliceRange<usize> for RangeTo<usize> {
    fn limits(self, len: usize) -> (usize, usize, bool) { (0, self.end, false) }
}
impl SliceRange<usize> for RangeToInclusive<usize> {
    fn limits(self, len: usize) -> (usize, usize, bool) { (0, self.end, true) }
}
impl SliceRange<usize> for RangeFull {
    fn limits(self, len: usize) -> (usize, usize, bool) { (0, len, false) }
}
