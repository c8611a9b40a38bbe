//! The atomic that `core` lacks.

use core::fmt;
use core::sync::atomic::{AtomicU32, Ordering};

/// An `f32` that invocations can share. A `&[AtomicF32]` parameter takes a `&mut Buffer<f32>`.
///
/// Its methods are those of `core`'s atomics. Additions happen in no fixed order, so a sum's last bits can differ
/// from run to run.
#[derive(Default)]
#[repr(transparent)]
pub struct AtomicF32(AtomicU32);

impl AtomicF32 {
    /// Holds `value`.
    pub const fn new(value: f32) -> Self {
        Self(AtomicU32::new(value.to_bits()))
    }

    /// The value that it holds.
    pub const fn into_inner(self) -> f32 {
        f32::from_bits(self.0.into_inner())
    }

    /// Reads the value.
    pub fn load(&self, order: Ordering) -> f32 {
        f32::from_bits(self.0.load(order))
    }

    /// Writes the value.
    pub fn store(&self, value: f32, order: Ordering) {
        self.0.store(value.to_bits(), order);
    }

    /// Writes the value, and returns the one before.
    pub fn swap(&self, value: f32, order: Ordering) -> f32 {
        f32::from_bits(self.0.swap(value.to_bits(), order))
    }

    /// Writes `new` if the value has the bits of `current`. Either way, returns the value before.
    pub fn compare_exchange(&self, current: f32, new: f32, success: Ordering, failure: Ordering) -> Result<f32, f32> {
        let result = self.0.compare_exchange(current.to_bits(), new.to_bits(), success, failure);
        result.map(f32::from_bits).map_err(f32::from_bits)
    }

    /// Adds `value`, and returns the value before.
    pub fn fetch_add(&self, value: f32, order: Ordering) -> f32 {
        self.apply(order, |old| old + value)
    }

    /// Subtracts `value`, and returns the value before.
    pub fn fetch_sub(&self, value: f32, order: Ordering) -> f32 {
        self.apply(order, |old| old - value)
    }

    /// Keeps the lesser, as [`f32::min`] does, and returns the value before.
    pub fn fetch_min(&self, value: f32, order: Ordering) -> f32 {
        self.apply(order, |old| old.min(value))
    }

    /// Keeps the greater, as [`f32::max`] does, and returns the value before.
    pub fn fetch_max(&self, value: f32, order: Ordering) -> f32 {
        self.apply(order, |old| old.max(value))
    }

    fn apply(&self, order: Ordering, change: impl Fn(f32) -> f32) -> f32 {
        let mut old = self.load(Ordering::Relaxed);
        while let Err(found) = self.compare_exchange(old, change(old), order, Ordering::Relaxed) {
            old = found;
        }
        old
    }
}

impl From<f32> for AtomicF32 {
    fn from(value: f32) -> Self {
        Self::new(value)
    }
}

impl fmt::Debug for AtomicF32 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.load(Ordering::Relaxed).fmt(f)
    }
}
