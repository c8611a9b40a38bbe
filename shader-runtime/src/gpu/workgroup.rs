//! Barriers, and what else a workgroup has in common.

use glam::UVec3;

use super::needs_other_invocations;

/// The entry point's `workgroup_size`, as a constant, for a function that many entry points call.
///
/// # Panics
///
/// In a plain call on the CPU. With the feature `simulator`, `run_on_cpu` runs it.
#[track_caller]
pub fn workgroup_size() -> UVec3 {
    needs_other_invocations("workgroup_size")
}

/// Waits for the whole workgroup, and makes its writes to workgroup memory visible to it.
///
/// Every invocation of the workgroup must reach the same call.
///
/// # Panics
///
/// In a plain call on the CPU. With the feature `simulator`, `run_on_cpu` runs it.
#[track_caller]
pub fn workgroup_barrier() {
    needs_other_invocations("workgroup_barrier")
}

/// Waits for the whole workgroup, and makes its writes to buffers and storage images visible to it.
///
/// Every invocation of the workgroup must reach the same call.
///
/// # Panics
///
/// In a plain call on the CPU. With the feature `simulator`, `run_on_cpu` runs it.
#[track_caller]
pub fn storage_barrier() {
    needs_other_invocations("storage_barrier")
}

/// Returns `value`, and tells the compiler that the whole workgroup has the same one, so that a barrier may depend on
/// it. If that is untrue, the barrier can hang the device.
#[inline]
pub fn assume_uniform<T>(value: T) -> T {
    value
}
