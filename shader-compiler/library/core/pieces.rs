//! Iterators over the parts of a slice.

impl<T> [T] {
    fn windows(&self, size: usize) -> Windows<T> {
        assert!(size != 0, "window size must be non-zero");
        Pieces { slice: self, size, left: 0..gpu_add(self.len(), 1).saturating_sub(size) }
    }
    fn chunks(&self, size: usize) -> Chunks<T> { chunks_of(self, size) }
    fn chunks_mut(&mut self, size: usize) -> ChunksMut<T> { chunks_of(self, size) }
    fn chunks_exact(&self, size: usize) -> ChunksExact<T> { chunks_of(self, size) }
    fn chunks_exact_mut(&mut self, size: usize) -> ChunksExactMut<T> { chunks_of(self, size) }
    fn rchunks(&self, size: usize) -> RChunks<T> { chunks_of(self, size) }
    fn rchunks_mut(&mut self, size: usize) -> RChunksMut<T> { chunks_of(self, size) }
    fn rchunks_exact(&self, size: usize) -> RChunksExact<T> { chunks_of(self, size) }
    fn rchunks_exact_mut(&mut self, size: usize) -> RChunksExactMut<T> { chunks_of(self, size) }
    fn array_windows<const N: usize>(&self) -> ArrayWindows<T, N> { ArrayWindows(self.windows(N)) }
    fn split<P: Fn(&T) -> bool>(&self, test: P) -> Separated<&[T], T, P> { Separated(Some(self), test, PhantomData) }
    fn split_mut<P: Fn(&T) -> bool>(&mut self, test: P) -> Separated<&mut [T], T, P> { Separated(Some(self), test, PhantomData) }
    fn splitn<P: Fn(&T) -> bool>(&self, count: usize, test: P) -> FirstParts<T, P> { FirstParts(self.split(test), count) }
    fn split_inclusive<P: Fn(&T) -> bool>(&self, test: P) -> Ended<T, P> { Ended(self, test) }
    fn rsplit<P: Fn(&T) -> bool>(&self, test: P) -> Rev<Separated<&[T], T, P>> { self.split(test).rev() }
    fn chunk_by<P: Fn(&T, &T) -> bool>(&self, test: P) -> Runs<&[T], T, P> { Runs(self, test, PhantomData) }
    fn chunk_by_mut<P: Fn(&T, &T) -> bool>(&mut self, test: P) -> Runs<&mut [T], T, P> { Runs(self, test, PhantomData) }
}

// module: core::slice
pub type Windows<T> = Pieces<&[T], true, true, false>;
pub type Chunks<T> = Pieces<&[T], false, false, false>;
pub type ChunksMut<T> = Pieces<&mut [T], false, false, false>;
pub type ChunksExact<T> = Pieces<&[T], false, true, false>;
pub type ChunksExactMut<T> = Pieces<&mut [T], false, true, false>;
pub type RChunks<T> = Pieces<&[T], false, false, true>;
pub type RChunksMut<T> = Pieces<&mut [T], false, false, true>;
pub type RChunksExact<T> = Pieces<&[T], false, true, true>;
pub type RChunksExactMut<T> = Pieces<&mut [T], false, true, true>;
// Pieces may overlap, may all be whole, and may be counted from the back. `left` numbers those that are left.
#[derive(Clone)]
struct Pieces<S, const OVERLAP: bool, const WHOLE: bool, const BACK: bool> { slice: S, size: usize, left: Range<usize> }
fn chunks_of<S, const WHOLE: bool, const BACK: bool>(slice: S, size: usize) -> Pieces<S, false, WHOLE, BACK> {
    assert!(size != 0, "chunk size must be non-zero");
    let (len, divisor) = (slice_len(slice), gpu_max(size, 1));
    Pieces { slice, size, left: 0..if WHOLE { len / divisor } else { len.div_ceil(divisor) } }
}
// `len` elements, after `skipped` from the front or the back.
fn cut<S>(slice: S, skipped: usize, len: usize, from_back: bool) -> S {
    let start = if from_back { gpu_sub(gpu_sub(slice_len(slice), skipped), len) } else { skipped };
    slice_from(element_after(slice_start::<S, &u32>(slice), start), len)
}
impl<S, const OVERLAP: bool, const WHOLE: bool, const BACK: bool> Pieces<S, OVERLAP, WHOLE, BACK> {
    fn piece(&self, number: usize) -> S {
        let skipped = if OVERLAP { number } else { gpu_mul(number, self.size) };
        let len = if WHOLE { self.size } else { gpu_min(self.size, gpu_sub(slice_len(self.slice), skipped)) };
        cut(self.slice, skipped, len, BACK)
    }
    fn remainder(&self) -> S { cut(self.slice, 0, slice_len(self.slice) % gpu_max(self.size, 1), !BACK) }
    fn into_remainder(self) -> S { self.remainder() }
}
impl<S, const OVERLAP: bool, const WHOLE: bool, const BACK: bool> Iterator for Pieces<S, OVERLAP, WHOLE, BACK> {
    type Item = S;
    const __INDEXED: bool = true;
    const __ONLY_COUNTS: bool = true;
    fn __count_off(&mut self, n: usize) { self.left.__count_off(n) }
    fn __stop_after(&mut self, n: usize) { self.left.__stop_after(n) }
    fn next(&mut self) -> Option<S> { let number = self.left.next()?; Some(self.piece(number)) }
    fn nth(&mut self, n: usize) -> Option<S> { let number = self.left.nth(n)?; Some(self.piece(number)) }
    fn size_hint(&self) -> (usize, Option<usize>) { self.left.size_hint() }
}
impl<S, const OVERLAP: bool, const WHOLE: bool, const BACK: bool> DoubleEndedIterator for Pieces<S, OVERLAP, WHOLE, BACK> {
    fn next_back(&mut self) -> Option<S> { let number = self.left.next_back()?; Some(self.piece(number)) }
}

#[derive(Clone)]
struct ArrayWindows<T, const N: usize>(Windows<T>);
impl<T, const N: usize> Iterator for ArrayWindows<T, N> {
    type Item = &[T; N];
    const __INDEXED: bool = true;
    fn next(&mut self) -> Option<&[T; N]> { Some(view(element(self.0.next()?, 0))) }
    fn size_hint(&self) -> (usize, Option<usize>) { self.0.size_hint() }
}
impl<T, const N: usize> DoubleEndedIterator for ArrayWindows<T, N> {
    fn next_back(&mut self) -> Option<&[T; N]> { Some(view(element(self.0.next_back()?, 0))) }
}

// What is left of a slice that `split` cuts, until its last part has been given.
#[derive(Clone)]
struct Separated<S, T, P>(Option<S>, P, PhantomData<T>);
impl<S, T, P> Separated<S, T, P> {
    fn take_part(&mut self, from_back: bool) -> Option<S> {
        let rest = self.0.take()?;
        let mut items = same_value::<S, &[T]>(rest).iter();
        let found = if from_back { items.rev().position(&mut self.1) } else { items.position(&mut self.1) };
        let Some(len) = found else { return Some(rest) };
        self.0 = Some(cut(rest, gpu_add(len, 1), gpu_sub(gpu_sub(slice_len(rest), len), 1), from_back));
        Some(cut(rest, 0, len, from_back))
    }
}
impl<S, T, P> Iterator for Separated<S, T, P> {
    type Item = S;
    fn next(&mut self) -> Option<S> { self.take_part(false) }
}
impl<S, T, P> DoubleEndedIterator for Separated<S, T, P> {
    fn next_back(&mut self) -> Option<S> { self.take_part(true) }
}

// The last of so many parts is all that is left.
struct FirstParts<T, P>(Separated<&[T], T, P>, usize);
impl<T, P> Iterator for FirstParts<T, P> {
    type Item = &[T];
    fn next(&mut self) -> Option<&[T]> {
        self.1 = self.1.checked_sub(1)?;
        if self.1 == 0 { self.0.0.take() } else { self.0.next() }
    }
}

// What is left of a slice that `split_inclusive` cuts.
#[derive(Clone)]
struct Ended<T, P>(&[T], P);
impl<T, P> Iterator for Ended<T, P> {
    type Item = &[T];
    fn next(&mut self) -> Option<&[T]> {
        let rest = self.0;
        if rest.is_empty() { return None; }
        let len = rest.iter().position(&mut self.1).map_or(rest.len(), |at| gpu_add(at, 1));
        self.0 = part(rest, len, rest.len());
        Some(part(rest, 0, len))
    }
}

// What is left of a slice that `chunk_by` cuts.
#[derive(Clone)]
struct Runs<S, T, P>(S, P, PhantomData<T>);
impl<S, T, P> Runs<S, T, P> {
    fn take_run(&mut self, from_back: bool) -> Option<S> {
        let (all, mut len): (&[T], usize) = (same_value(self.0), 1);
        if all.is_empty() { return None; }
        while len < all.len() {
            let at = if from_back { gpu_sub(all.len(), len) } else { len };
            if !(self.1)(element(all, gpu_sub(at, 1)), element(all, at)) { break; }
            len = gpu_add(len, 1);
        }
        let run = cut(self.0, 0, len, from_back);
        self.0 = cut(self.0, len, gpu_sub(all.len(), len), from_back);
        Some(run)
    }
}
impl<S, T, P> Iterator for Runs<S, T, P> {
    type Item = S;
    fn next(&mut self) -> Option<S> { self.take_run(false) }
    fn size_hint(&self) -> (usize, Option<usize>) { (gpu_min(slice_len(self.0), 1), Some(slice_len(self.0))) }
}
impl<S, T, P> DoubleEndedIterator for Runs<S, T, P> {
    fn next_back(&mut self) -> Option<S> { self.take_run(true) }
}
