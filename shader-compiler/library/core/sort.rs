//! Sorting and searching slices.

// `core` sorts by `<`, which is all that it asks of an order.
fn by_less<T>(a: &T, b: &T) -> Ordering { ordering_of(*a < *b, false) }

impl<T> [T] {
    fn is_sorted(&self) -> bool { self.iter().is_sorted() }
    fn is_sorted_by<F: Fn(&T, &T) -> bool>(&self, f: F) -> bool { self.iter().is_sorted_by(|a, b| f(*a, *b)) }
    fn is_sorted_by_key<K, F: Fn(&T) -> K>(&self, f: F) -> bool { self.iter().is_sorted_by_key(f) }
    fn partition_point<P: Fn(&T) -> bool>(&self, test: P) -> usize {
        self.binary_search_by(|item| ordering_of(test(item), true)).unwrap_or_else(|at| at)
    }
    fn binary_search(&self, value: &T) -> Result<usize, usize> { self.binary_search_by(|item| Ord::cmp(item, value)) }
    fn binary_search_by_key<K, F: Fn(&T) -> K>(&self, key: &K, f: F) -> Result<usize, usize> {
        self.binary_search_by(|item| Ord::cmp(&f(item), key))
    }
    fn binary_search_by<F: Fn(&T) -> Ordering>(&self, f: F) -> Result<usize, usize> {
        // Of equal elements this finds the last, as `core` does today.
        let (mut low, mut high, mut found) = (0usize, self.len(), false);
        while low < high {
            let middle = gpu_add(low, gpu_sub(high, low) / 2);
            let order = f(element(self, middle));
            if order.is_gt() { high = middle; } else { (low, found) = (gpu_add(middle, 1), order.is_eq()); }
        }
        if found { Ok(gpu_sub(low, 1)) } else { Err(low) }
    }
    fn sort(&mut self) { self.sort_by(by_less) }
    fn sort_unstable(&mut self) { self.sort_by(by_less) }
    fn sort_by_key<K, F: Fn(&T) -> K>(&mut self, f: F) { self.sort_by(|a, b| by_less(&f(a), &f(b))) }
    fn sort_unstable_by_key<K, F: Fn(&T) -> K>(&mut self, f: F) { self.sort_by_key(f) }
    fn sort_unstable_by<F: Fn(&T, &T) -> Ordering>(&mut self, f: F) { self.sort_by(f) }
    fn sort_by<F: Fn(&T, &T) -> Ordering>(&mut self, f: F) {
        // By insertion, which suits the few elements that one invocation holds.
        for next in 1..self.len() {
            let (moving, mut at) = (*element(self, next), next);
            while at > 0 && f(&moving, element(self, at - 1)).is_lt() {
                *element(self, at) = *element(self, at - 1);
                at -= 1;
            }
            *element(self, at) = moving;
        }
    }
    fn select_nth_unstable(&mut self, at: usize) -> (&mut [T], &mut T, &mut [T]) { self.select_nth_unstable_by(at, by_less) }
    fn select_nth_unstable_by_key<K, F: Fn(&T) -> K>(&mut self, at: usize, f: F) -> (&mut [T], &mut T, &mut [T]) {
        self.select_nth_unstable_by(at, |a, b| by_less(&f(a), &f(b)))
    }
    fn select_nth_unstable_by<F: Fn(&T, &T) -> Ordering>(&mut self, at: usize, f: F) -> (&mut [T], &mut T, &mut [T]) {
        let len = self.len();
        assert!(at < len, "partition_at_index index {at} greater than length of slice {len}");
        // This leaves a short slice in the order that `core` does today.
        if at == 0 || gpu_add(at, 1) == len {
            let beats = |new, old| if at == 0 { f(&self[new], &self[old]) } else { f(&self[old], &self[new]) }.is_lt();
            self.swap(at, (1..len).fold(0, |best, next| if beats(next, best) { next } else { best }));
        } else {
            self.sort_by(f);
        }
        let start = gpu_min(at, len);
        same_value((part(self, 0, start), &self[at], part(self, gpu_min(gpu_add(start, 1), len), len)))
    }
}
