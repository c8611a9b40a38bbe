//! Atomics.

struct Atomic<T> { value: T }
impl<T> Atomic<T> {
    fn new(value: T) -> Self {
        compile_error!("a shader's atomics are in buffers and workgroup memory; use a plain variable")
    }
    fn load(&self, order: Ordering) -> T { atomic_load(&self.value, order) }
    fn store(&self, value: T, order: Ordering) { atomic_store(&self.value, order, value) }
    fn swap(&self, value: T, order: Ordering) -> T { atomic_swap(&self.value, order, value) }
    fn fetch_add(&self, value: T, order: Ordering) -> T { atomic_add(&self.value, order, value) }
    fn fetch_sub(&self, value: T, order: Ordering) -> T { atomic_sub(&self.value, order, value) }
    fn fetch_min(&self, value: T, order: Ordering) -> T { atomic_min(&self.value, order, value) }
    fn fetch_max(&self, value: T, order: Ordering) -> T { atomic_max(&self.value, order, value) }
    fn fetch_and(&self, value: T, order: Ordering) -> T { atomic_and(&self.value, order, value) }
    fn fetch_or(&self, value: T, order: Ordering) -> T { atomic_or(&self.value, order, value) }
    fn fetch_xor(&self, value: T, order: Ordering) -> T { atomic_xor(&self.value, order, value) }
    fn fetch_nand(&self, value: T, order: Ordering) -> T { self.update(order, Ordering::Relaxed, |old| !(old & value)) }
    fn compare_exchange(&self, current: T, new: T, success: Ordering, failure: Ordering) -> Result<T, T> {
        let order = if matches!(success, Ordering::Relaxed) { failure } else { success };
        let found = atomic_compare_swap(&self.value, order, new, current);
        if found == current { Ok(found) } else { Err(found) }
    }
    fn compare_exchange_weak(&self, current: T, new: T, success: Ordering, failure: Ordering) -> Result<T, T> {
        self.compare_exchange(current, new, success, failure)
    }
    fn fetch_update<F: Fn(T) -> Option<T>>(&self, set: Ordering, fetch: Ordering, f: F) -> Result<T, T> {
        let mut old = self.load(fetch);
        loop {
            let Some(new) = f(old) else { return Err(old) };
            match self.compare_exchange(old, new, set, fetch) { Ok(_) => return Ok(old), Err(found) => old = found }
        }
    }
    fn try_update<F: Fn(T) -> Option<T>>(&self, set: Ordering, fetch: Ordering, f: F) -> Result<T, T> {
        self.fetch_update(set, fetch, f)
    }
    fn update<F: Fn(T) -> T>(&self, set: Ordering, fetch: Ordering, f: F) -> T {
        self.fetch_update(set, fetch, |old| Some(f(old))).unwrap_or_else(|old| old)
    }
}

// module: core::sync::atomic
pub type AtomicU32 = Atomic<u32>;
pub type AtomicI32 = Atomic<i32>;
pub type AtomicU64 = Atomic<u64>;
pub type AtomicI64 = Atomic<i64>;
pub fn fence(order: Ordering) {
    assert!(!matches!(order, Ordering::Relaxed), "there is no such thing as a relaxed fence");
    gpu_fence()
}
// Nothing interrupts an invocation.
pub fn compiler_fence(order: Ordering) {
    assert!(!matches!(order, Ordering::Relaxed), "there is no such thing as a relaxed fence");
}

// module: shader_runtime::gpu
// A float has no compare-and-swap, so this holds its bits.
pub struct AtomicF32 { bits: Atomic<u32> }
impl AtomicF32 {
    fn new(value: f32) -> Self {
        compile_error!("a shader's atomics are in buffers and workgroup memory; use a plain variable")
    }
    fn load(&self, order: Ordering) -> f32 { gpu_bitcast(self.bits.load(order)) }
    fn store(&self, value: f32, order: Ordering) { self.bits.store(gpu_bitcast(value), order) }
    fn swap(&self, value: f32, order: Ordering) -> f32 { gpu_bitcast(self.bits.swap(gpu_bitcast(value), order)) }
    fn compare_exchange(&self, current: f32, new: f32, success: Ordering, failure: Ordering) -> Result<f32, f32> {
        self.bits.compare_exchange(current.to_bits(), new.to_bits(), success, failure).map(f32::from_bits).map_err(f32::from_bits)
    }
    fn fetch_add(&self, value: f32, order: Ordering) -> f32 { gpu_bitcast(atomic_float_add(&self.bits.value, order, value.to_bits())) }
    fn fetch_sub(&self, value: f32, order: Ordering) -> f32 { self.fetch_add(-value, order) }
    fn fetch_min(&self, value: f32, order: Ordering) -> f32 { self.apply(order, |old| old.min(value)) }
    fn fetch_max(&self, value: f32, order: Ordering) -> f32 { self.apply(order, |old| old.max(value)) }
    fn apply<F: Fn(f32) -> f32>(&self, order: Ordering, f: F) -> f32 {
        gpu_bitcast(self.bits.update(order, Ordering::Relaxed, |old| f(f32::from_bits(old)).to_bits()))
    }
}

// Bounds that only rustc checks.
pub trait SubgroupValue: Copy {}
pub trait SubgroupNumber: SubgroupValue {}
pub trait SubgroupBits: SubgroupValue {}
pub trait Differentiable: Copy {}
