//! Slices. A method that gives `&mut` is its `&` twin under another type.

// Neither is checked.
fn element<T>(slice: &[T], at: usize) -> &T { element_after(slice_start::<&[T], &T>(slice), at) }
fn part<T>(slice: &[T], start: usize, end: usize) -> &[T] { slice_from(element(slice, start), gpu_sub(end, start)) }
// For a caller that has panicked unless the part fits. `specialize/missing.rs` may stand in for it.
fn part_or_nothing<T>(slice: &[T], start: usize, len: usize, fits: bool) -> &[T] {
    slice_from(element(slice, gpu_select(fits, start, 0)), gpu_select(fits, len, 0))
}

trait SliceIndex<T> {
    type Found;
    fn find_in(self, slice: &[T]) -> Option<&Self::Found>;
    fn index_in(self, slice: &[T]) -> &Self::Found;
}
impl<T> SliceIndex<T> for usize {
    type Found = T;
    fn find_in(self, slice: &[T]) -> Option<&T> { if self < slice.len() { Some(element(slice, self)) } else { None } }
    fn index_in(self, slice: &[T]) -> &T { &slice[self] }
}
impl<T, R: SliceRange<usize>> SliceIndex<T> for R {
    type Found = [T];
    fn find_in(self, slice: &[T]) -> Option<&[T]> {
        let (start, end, included) = self.limits(slice.len());
        if if included { end >= slice.len() } else { end > slice.len() } { return None; }
        let end = gpu_add(end, included as usize);
        if start <= end { Some(part(slice, start, end)) } else { None }
    }
    fn index_in(self, slice: &[T]) -> &[T] { &slice[self] }
}
impl<T, R: SliceRange<usize>> Index<R> for [T] {
    type Output = [T];
    fn index(&self, range: R) -> &[T] {
        let (len, (start, last, included)) = (self.len(), range.limits(self.len()));
        let end_fits = if included { last < len } else { last <= len };
        let end = gpu_add(last, included as usize);
        let fits = !checks_bounds() || end_fits & (start <= end);
        if !fits {
            assert!(start <= len, "range start index {start} out of range for slice of length {len}");
            assert!(end_fits, "range end index {last} out of range for slice of length {len}");
            panic!("slice index starts at {start} but ends at {end}");
        }
        part_or_nothing(self, start, gpu_sub(end, start), fits)
    }
}
impl<T, R: SliceRange<usize>> IndexMut<R> for [T] {
    fn index_mut(&mut self, range: R) -> &mut [T] { same_value(&self[range]) }
}
impl<T, const N: usize> Index<usize> for [T; N] {
    type Output = T;
    fn index(&self, at: usize) -> &T { &self[at] }
}
impl<T, const N: usize> IndexMut<usize> for [T; N] {
    fn index_mut(&mut self, at: usize) -> &mut T { &mut self[at] }
}
impl<T> Index<usize> for [T] {
    type Output = T;
    fn index(&self, at: usize) -> &T { &self[at] }
}
impl<T> IndexMut<usize> for [T] {
    fn index_mut(&mut self, at: usize) -> &mut T { &mut self[at] }
}
impl<T> AsRef<[T]> for [T] {
    fn as_ref(&self) -> &[T] { self }
}
impl<T> AsMut<[T]> for [T] {
    fn as_mut(&mut self) -> &mut [T] { self }
}

impl<T> [T] {
    fn len(&self) -> usize { slice_len(self) }
    fn is_empty(&self) -> bool { slice_len(self) == 0 }
    fn get<I: SliceIndex<T>>(&self, index: I) -> Option<&I::Found> { index.find_in(self) }
    fn get_mut<I: SliceIndex<T>>(&mut self, index: I) -> Option<&mut I::Found> { same_value(index.find_in(self)) }
    fn get_unchecked<I: SliceIndex<T>>(&self, index: I) -> &I::Found { index.index_in(self) }
    fn get_unchecked_mut<I: SliceIndex<T>>(&mut self, index: I) -> &mut I::Found { same_value(index.index_in(self)) }
    fn first(&self) -> Option<&T> { self.get(0usize) }
    fn first_mut(&mut self) -> Option<&mut T> { same_value(self.first()) }
    fn last(&self) -> Option<&T> { if let [.., last] = self { Some(last) } else { None } }
    fn last_mut(&mut self) -> Option<&mut T> { same_value(self.last()) }
    fn split_first(&self) -> Option<(&T, &[T])> {
        if let [first, rest @ ..] = self { Some((first, rest)) } else { None }
    }
    fn split_first_mut(&mut self) -> Option<(&mut T, &mut [T])> { same_value(self.split_first()) }
    fn split_last(&self) -> Option<(&T, &[T])> { if let [rest @ .., last] = self { Some((last, rest)) } else { None } }
    fn split_last_mut(&mut self) -> Option<(&mut T, &mut [T])> { same_value(self.split_last()) }
    fn split_at_checked(&self, at: usize) -> Option<(&[T], &[T])> {
        if at <= self.len() { Some((part(self, 0, at), part(self, at, self.len()))) } else { None }
    }
    fn split_at_mut_checked(&mut self, at: usize) -> Option<(&mut [T], &mut [T])> {
        same_value(self.split_at_checked(at))
    }
    fn split_at(&self, at: usize) -> (&[T], &[T]) { self.split_at_checked(at).expect("mid > len") }
    fn split_at_mut(&mut self, at: usize) -> (&mut [T], &mut [T]) { same_value(self.split_at(at)) }
    fn first_chunk<const N: usize>(&self) -> Option<&[T; N]> { (N <= self.len()).then(|| view(element(self, 0))) }
    fn first_chunk_mut<const N: usize>(&mut self) -> Option<&mut [T; N]> { same_value(self.first_chunk::<N>()) }
    fn last_chunk<const N: usize>(&self) -> Option<&[T; N]> {
        Some(view(element(self, self.len().checked_sub(N)?)))
    }
    fn last_chunk_mut<const N: usize>(&mut self) -> Option<&mut [T; N]> { same_value(self.last_chunk::<N>()) }
    fn split_first_chunk<const N: usize>(&self) -> Option<(&[T; N], &[T])> {
        Some((self.first_chunk::<N>()?, part(self, N, self.len())))
    }
    fn split_first_chunk_mut<const N: usize>(&mut self) -> Option<(&mut [T; N], &mut [T])> {
        same_value(self.split_first_chunk::<N>())
    }
    fn split_last_chunk<const N: usize>(&self) -> Option<(&[T], &[T; N])> {
        let at = self.len().checked_sub(N)?;
        Some((part(self, 0, at), view(element(self, at))))
    }
    fn split_last_chunk_mut<const N: usize>(&mut self) -> Option<(&mut [T], &mut [T; N])> {
        same_value(self.split_last_chunk::<N>())
    }
    fn as_array<const N: usize>(&self) -> Option<&[T; N]> { <&[T; N]>::try_from(self).ok() }
    fn as_mut_array<const N: usize>(&mut self) -> Option<&mut [T; N]> { same_value(self.as_array::<N>()) }
    fn as_chunks_unchecked<const N: usize>(&self) -> &[[T; N]] {
        slice_from(view::<&[T], &[T; N]>(self), gpu_div(self.len(), N.max(1)))
    }
    fn as_chunks_unchecked_mut<const N: usize>(&mut self) -> &mut [[T; N]] { same_value(self.as_chunks_unchecked::<N>()) }
    fn as_chunks<const N: usize>(&self) -> (&[[T; N]], &[T]) {
        assert!(N != 0, "chunk size must be non-zero");
        (self.as_chunks_unchecked::<N>(), part(self, gpu_sub(self.len(), gpu_rem(self.len(), N.max(1))), self.len()))
    }
    fn as_chunks_mut<const N: usize>(&mut self) -> (&mut [[T; N]], &mut [T]) { same_value(self.as_chunks::<N>()) }
    fn as_rchunks<const N: usize>(&self) -> (&[T], &[[T; N]]) {
        assert!(N != 0, "chunk size must be non-zero");
        let left = gpu_rem(self.len(), N.max(1));
        (part(self, 0, left), part(self, left, self.len()).as_chunks_unchecked::<N>())
    }
    fn as_rchunks_mut<const N: usize>(&mut self) -> (&mut [T], &mut [[T; N]]) { same_value(self.as_rchunks::<N>()) }
    fn align_to<U>(&self) -> (&[T], &[U], &[T]) {
        compile_error!("`align_to` depends on an address, which a shader lacks; use `as_chunks` and `from_ne_bytes`")
    }
    fn iter(&self) -> Elements<&T> { Elements(slice_start(self), 0..self.len()) }
    fn iter_mut(&mut self) -> Elements<&mut T> { Elements(slice_start(self), 0..self.len()) }
    fn get_disjoint_mut<const N: usize>(&mut self, indices: [usize; N]) -> Result<[&mut T; N], GetDisjointMutError> {
        'unroll: for i in 0..N {
            if indices[i] >= self.len() { return Err(GetDisjointMutError::IndexOutOfBounds); }
            'unroll: for j in 0..i { if indices[i] == indices[j] { return Err(GetDisjointMutError::OverlappingIndices); } }
        }
        Ok(indices.map(|at| same_value(element(self, at))))
    }
    fn split_off_first(self: &mut &[T]) -> Option<&T> { let (first, rest) = self.split_first()?; *self = rest; Some(first) }
    fn split_off_last(self: &mut &[T]) -> Option<&T> { let (last, rest) = self.split_last()?; *self = rest; Some(last) }
    fn swap(&mut self, a: usize, b: usize) { mem::swap(&mut self[a], &mut self[b]) }
    fn fill(&mut self, value: T) {
        let last = gpu_sub(self.len(), 1);
        for at in 0..self.len() { *element(self, at) = if at == last { value } else { T::clone(&value) }; }
    }
    fn fill_with<F: Fn() -> T>(&mut self, f: F) { for slot in self { *slot = f(); } }
    fn copy_from_slice(&mut self, source: &[T]) {
        let (from, to) = (source.len(), self.len());
        assert!(from == to, "copy_from_slice: source slice length ({from}) does not match destination slice length ({to})");
        for at in 0..gpu_min(from, to) { *element(self, at) = *element(source, at); }
    }
    fn clone_from_slice(&mut self, source: &[T]) {
        assert!(source.len() == self.len(), "destination and source slices have different lengths");
        for (to, from) in self.iter_mut().zip(source) { T::clone_from(to, from); }
    }
    fn swap_with_slice(&mut self, other: &mut [T]) {
        assert!(other.len() == self.len(), "destination and source slices have different lengths");
        for (a, b) in self.iter_mut().zip(other) { mem::swap(a, b); }
    }
    fn copy_within<R: RangeBounds<usize>>(&mut self, range: R, to: usize) {
        let range: (Bound<&usize>, Bound<&usize>) = (range.start_bound(), range.end_bound());
        let range = (range.0.cloned(), range.1.cloned());
        let (start, source) = (range.limits(self.len()).0, &self[range]);
        let Some(target) = self.get(to..).and_then(|rest| rest.get(..source.len())) else { return panic!("dest is out of bounds") };
        for step in 0..source.len() {
            let at = if to <= start { step } else { source.len() - 1 - step };
            *element(target, at) = *element(source, at);
        }
    }
    fn reverse(&mut self) {
        for at in 0..self.len() / 2 {
            let (a, b) = (element(self, at), element(self, gpu_sub(gpu_sub(self.len(), 1), at)));
            (*a, *b) = (*b, *a);
        }
    }
    fn rotate_left(&mut self, by: usize) {
        let Some((front, back)) = self.split_at_mut_checked(by) else { return panic!("assertion failed: mid <= self.len()") };
        front.reverse();
        back.reverse();
        self.reverse();
    }
    fn rotate_right(&mut self, by: usize) {
        if by <= self.len() { self.rotate_left(self.len() - by) } else { panic!("assertion failed: k <= self.len()") }
    }
    fn contains(&self, value: &T) -> bool { self.iter().any(|item| *item == *value) }
    fn starts_with(&self, start: &[T]) -> bool { self.get(..start.len()).is_some_and(|front| *front == *start) }
    fn ends_with(&self, end: &[T]) -> bool { end.len() <= self.len() && self[self.len() - end.len()..] == *end }
    fn strip_prefix<P: AsRef<[T]>>(&self, start: &P) -> Option<&[T]> {
        let start: &[T] = P::as_ref(start);
        self.starts_with(start).then(|| part(self, start.len(), self.len()))
    }
    fn strip_suffix<P: AsRef<[T]>>(&self, end: &P) -> Option<&[T]> {
        let end: &[T] = P::as_ref(end);
        self.ends_with(end).then(|| part(self, 0, gpu_sub(self.len(), end.len())))
    }
    fn to_vec(&self) -> Self { compile_error!("a shader has no heap, so it can't use `to_vec`; copy to an array") }
}
impl<T, const N: usize> [[T; N]] {
    fn as_flattened(&self) -> &[T] { slice_from(view::<&[[T; N]], &T>(self), gpu_mul(self.len(), N)) }
    fn as_flattened_mut(&mut self) -> &mut [T] { same_value(self.as_flattened()) }
}
impl<T> IntoIterator for &[T] {
    type Item = &T;
    type IntoIter = Elements<&T>;
    fn into_iter(self) -> Elements<&T> { self.iter() }
}
impl<T> IntoIterator for &mut [T] {
    type Item = &mut T;
    type IntoIter = Elements<&mut T>;
    fn into_iter(self) -> Elements<&mut T> { self.iter_mut() }
}

// module: core::slice
pub fn from_ref<T>(value: &T) -> &[T] { slice_from(view::<&T, &T>(value), 1) }
pub fn from_mut<T>(value: &mut T) -> &mut [T] { slice_from(view::<&T, &T>(value), 1) }
#[derive(Clone, PartialEq, Debug)]
pub enum GetDisjointMutError { IndexOutOfBounds, OverlappingIndices }
pub type Iter<T> = Elements<&T>;
pub type IterMut<T> = Elements<&mut T>;
// A reference to the first element, and the indices that are left.
#[derive(Clone)]
struct Elements<R>(R, Range<usize>);
impl<T> Elements<&T> {
    fn as_slice(&self) -> &[T] { slice_from(element_after(self.0, self.1.start), self.1.len()) }
}
impl<T> Elements<&mut T> {
    fn into_slice(self) -> &mut [T] { slice_from(element_after(self.0, self.1.start), self.1.len()) }
}
impl<R> Iterator for Elements<R> {
    type Item = R;
    const __INDEXED: bool = true;
    fn next(&mut self) -> Option<R> {
        let at = self.1.start;
        if at < self.1.end { self.1.start = gpu_add(at, 1); Some(element_after(self.0, at)) } else { None }
    }
    const __ONLY_COUNTS: bool = true;
    fn __count_off(&mut self, n: usize) { self.1.__count_off(n) }
    fn __stop_after(&mut self, n: usize) { self.1.__stop_after(n) }
    fn nth(&mut self, n: usize) -> Option<R> { Some(element_after(self.0, self.1.nth(n)?)) }
    fn size_hint(&self) -> (usize, Option<usize>) { self.1.size_hint() }
    fn count(self) -> usize { self.1.len() }
    fn last(mut self) -> Option<R> { self.next_back() }
}
impl<R> DoubleEndedIterator for Elements<R> {
    fn next_back(&mut self) -> Option<R> { Some(element_after(self.0, self.1.next_back()?)) }
    fn nth_back(&mut self, n: usize) -> Option<R> { Some(element_after(self.0, self.1.nth_back(n)?)) }
}
