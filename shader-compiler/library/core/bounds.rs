//! The ends of any range.

// module: core::ops
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Bound<T> { Included(T), Excluded(T), Unbounded }
impl<T> Bound<T> {
    fn as_ref(&self) -> Bound<&T> {
        match self {
            Bound::Included(end) => Bound::Included(end),
            Bound::Excluded(end) => Bound::Excluded(end),
            Bound::Unbounded => Bound::Unbounded,
        }
    }
    fn map<U, F: Fn(T) -> U>(self, f: F) -> Bound<U> {
        match self {
            Bound::Included(end) => Bound::Included(f(end)),
            Bound::Excluded(end) => Bound::Excluded(f(end)),
            Bound::Unbounded => Bound::Unbounded,
        }
    }
}
impl<T> Bound<&T> {
    fn cloned(self) -> Bound<T> { self.map(T::clone) }
}

pub trait RangeBounds<T> {
    fn start_bound(&self) -> Bound<&T>;
    fn end_bound(&self) -> Bound<&T>;
    fn contains(&self, item: &T) -> bool {
        let (start, end): (Bound<&T>, Bound<&T>) = (self.start_bound(), self.end_bound());
        let after = match start { Bound::Included(at) => at <= item, Bound::Excluded(at) => at < item, _ => true };
        after && match end { Bound::Included(at) => item <= at, Bound::Excluded(at) => item < at, _ => true }
    }
}
impl<T> RangeBounds<T> for Range<T> {
    fn start_bound(&self) -> Bound<&T> { Bound::Included(&self.start) }
    fn end_bound(&self) -> Bound<&T> { Bound::Excluded(&self.end) }
}
impl<T> RangeBounds<T> for RangeInclusive<T> {
    fn start_bound(&self) -> Bound<&T> { Bound::Included(&self.start) }
    fn end_bound(&self) -> Bound<&T> { Bound::Included(&self.end) }
}
impl<T> RangeBounds<T> for RangeFrom<T> {
    fn start_bound(&self) -> Bound<&T> { Bound::Included(&self.start) }
    fn end_bound(&self) -> Bound<&T> { Bound::Unbounded }
}
impl<T> RangeBounds<T> for RangeTo<T> {
    fn start_bound(&self) -> Bound<&T> { Bound::Unbounded }
    fn end_bound(&self) -> Bound<&T> { Bound::Excluded(&self.end) }
}
impl<T> RangeBounds<T> for RangeToInclusive<T> {
    fn start_bound(&self) -> Bound<&T> { Bound::Unbounded }
    fn end_bound(&self) -> Bound<&T> { Bound::Included(&self.end) }
}
impl<T> RangeBounds<T> for RangeFull {
    fn start_bound(&self) -> Bound<&T> { Bound::Unbounded }
    fn end_bound(&self) -> Bound<&T> { Bound::Unbounded }
}
impl<T> RangeBounds<T> for (Bound<T>, Bound<T>) {
    fn start_bound(&self) -> Bound<&T> { self.0.as_ref() }
    fn end_bound(&self) -> Bound<&T> { self.1.as_ref() }
}
impl SliceRange<usize> for (Bound<usize>, Bound<usize>) {
    fn limits(self, len: usize) -> (usize, usize, bool) {
        let (start, end): (Bound<&usize>, Bound<&usize>) = (self.start_bound(), self.end_bound());
        let start = match start { Bound::Included(at) => *at, Bound::Excluded(at) => at.saturating_add(1), _ => 0 };
        match end { Bound::Included(at) => (start, *at, true), Bound::Excluded(at) => (start, *at, false), _ => (start, len, false) }
    }
}
