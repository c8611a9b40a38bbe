//! Shaders with `#[each]` parameters: whether a buffer has a portion for each invocation, and running them on the CPU.

use alloc::format;
use alloc::string::String;
use core::marker::PhantomData;
use core::ops::Range;

use glam::UVec3;

use crate::grid::Invocation;
use crate::twin::{GridFit, Param, Portion, Twin};
use crate::{Grid, GridError};

/// The invocations of a grid along each axis.
#[inline]
pub fn extent(twin: &Twin, grid: impl Grid) -> Result<[u32; 3], GridError> {
    grid.__extent(twin.workgroup_size)
}

/// The same for `run_on_cpu`.
///
/// # Panics
///
/// If the grid is one that `dispatch` would refuse.
#[track_caller]
pub fn extent_on_cpu(twin: &Twin, grid: impl Grid) -> [u32; 3] {
    match extent(twin, grid).and_then(|extent| extent.workgroups(twin.workgroup_size).map(|_| extent)) {
        Ok(extent) => extent,
        Err(error) => panic!("{error}"),
    }
}

fn volume(extent: [u32; 3]) -> u128 {
    extent.into_iter().map(u128::from).product()
}

/// Fails with the reason unless a slice of `len` elements has a portion for each invocation. Otherwise returns how far
/// apart the portions start.
#[inline]
pub(crate) fn check(twin: &Twin, param: &Param, len: usize, extent: [u32; 3]) -> Result<usize, String> {
    let (count, all) = (volume(extent), len as u128);
    let ends_inside = || (0..3).any(|axis| !extent[axis].is_multiple_of(twin.workgroup_size[axis]));
    if param.portion.is_each() && twin.grid_fit == GridFit::WholeWorkgroups && count > 0 && ends_inside() {
        return Err(not_whole(twin, extent));
    }
    let stride = match param.portion {
        Portion::Whole => Some(0),
        Portion::Only => (len == 1).then_some(0),
        Portion::Element => (count <= all).then_some(1),
        Portion::Share if count == 0 => Some(0),
        Portion::Share => all.is_multiple_of(count).then(|| (all / count) as usize),
        Portion::Chunk(size) => (count <= all.div_ceil(size.into())).then_some(size as usize),
    };
    stride.ok_or_else(|| misfit(twin, param, len, count))
}

#[cold]
fn not_whole(twin: &Twin, extent: [u32; 3]) -> String {
    let (shader, size) = (twin.layout.entry_point, twin.workgroup_size);
    format!(
        "the grid {extent:?} of shader {shader} ends inside a workgroup of {size:?}, whose barriers wait for invocations \
         that have no `#[each]` elements; pad the buffers to whole workgroups, or take slices and index them"
    )
}

#[cold]
fn misfit(twin: &Twin, param: &Param, len: usize, count: u128) -> String {
    let need = match param.portion {
        Portion::Whole | Portion::Only => {
            "the shader refers to one; pass a buffer of one, or `slice_mut(i..=i)`".into()
        }
        Portion::Element => {
            format!("each of {count} invocations needs its own; use a smaller grid, or a longer buffer")
        }
        Portion::Share => format!("{count} invocations can't share them equally; pass a multiple of {count}"),
        Portion::Chunk(size) => {
            format!("{count} invocations each need a chunk of {size}; use a grid of {}", len.div_ceil(size as usize))
        }
    };
    format!("the argument `{}` of shader {} has {len} elements, and {need}", param.name, twin.layout.entry_point)
}

/// A slice that the CPU's invocations each take a portion of.
pub struct Portions<'a, T> {
    all: *mut [T],
    stride: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: it gives out only pointers, and whoever follows one vouches for that.
unsafe impl<T> Sync for Portions<'_, T> {}

impl<'a, T> Portions<'a, T> {
    /// For the `nth` of the shader's `#[each]` parameters, which is a `&`.
    ///
    /// # Panics
    ///
    /// If the slice is one that `dispatch` would refuse.
    #[track_caller]
    pub fn shared(twin: &Twin, nth: usize, extent: [u32; 3], slice: &'a [T]) -> Self {
        Self::new(twin, nth, extent, core::ptr::from_ref(slice).cast_mut())
    }

    /// The same for a `&mut`.
    #[track_caller]
    pub fn exclusive(twin: &Twin, nth: usize, extent: [u32; 3], slice: &'a mut [T]) -> Self {
        Self::new(twin, nth, extent, slice)
    }

    #[track_caller]
    fn new(twin: &Twin, nth: usize, extent: [u32; 3], all: *mut [T]) -> Self {
        let param = twin.params.iter().filter(|param| param.portion.is_each()).nth(nth);
        match check(twin, param.expect("the shader has this parameter"), all.len(), extent) {
            Ok(stride) => Self { all, stride, borrow: PhantomData },
            Err(reason) => panic!("{reason}"),
        }
    }

    /// The element of the grid's invocation with this number.
    #[inline]
    pub fn element(&self, number: usize) -> *mut T {
        self.all.cast::<T>().wrapping_add(number * self.stride)
    }

    /// Its part of the slice. Those of two invocations don't overlap.
    #[inline]
    pub fn chunk(&self, number: usize) -> *mut [T] {
        core::ptr::slice_from_raw_parts_mut(
            self.element(number),
            self.stride.min(self.all.len() - number * self.stride),
        )
    }
}

/// A grid, cut into workgroups that are numbered row by row.
#[derive(Clone, Copy)]
struct Workgroups {
    extent: UVec3,
    size: UVec3,
    counts: UVec3,
}

impl Workgroups {
    fn new(twin: &Twin, extent: [u32; 3]) -> Self {
        let counts = [0, 1, 2].map(|axis| extent[axis].div_ceil(twin.workgroup_size[axis]));
        Self { extent: extent.into(), size: twin.workgroup_size.into(), counts: counts.into() }
    }

    fn len(self) -> usize {
        usize::try_from(volume(self.counts.into())).expect("the grid has more workgroups than the CPU can count")
    }

    /// Calls `function` with each invocation of some workgroups that lies inside the grid, and with its number.
    #[inline]
    fn run(self, workgroups: Range<usize>, mut function: impl FnMut(Invocation, usize)) {
        let Self { extent, size, counts } = self;
        let (across, down) = (counts.x as usize, counts.y as usize);
        for workgroup in workgroups {
            let id = [workgroup % across, workgroup / across % down, workgroup / across / down];
            let workgroup_id = UVec3::from(id.map(|axis| axis as u32));
            let start = workgroup_id * size;
            let inside = size.min(extent - start);
            for (z, y) in (0..inside.z).flat_map(|z| (0..inside.y).map(move |y| (z, y))) {
                let row = (start.z + z) as usize * extent.y as usize + (start.y + y) as usize;
                for x in 0..inside.x {
                    let local_invocation_id = UVec3::new(x, y, z);
                    let invocation = Invocation {
                        global_invocation_id: start + local_invocation_id,
                        local_invocation_id,
                        local_invocation_index: (z * size.y + y) * size.x + x,
                        workgroup_id,
                        num_workgroups: counts,
                    };
                    function(invocation, row * extent.x as usize + (start.x + x) as usize);
                }
            }
        }
    }
}

/// Calls `function` once with each invocation of a grid and its number, one workgroup after another.
#[inline]
pub fn each_invocation(twin: &Twin, extent: [u32; 3], function: impl FnMut(Invocation, usize)) {
    let workgroups = Workgroups::new(twin, extent);
    workgroups.run(0..workgroups.len(), function);
}

/// The same on all cores. A panic is passed on, once the other threads have stopped.
///
/// # Safety
///
/// It must be sound to call `function` from several threads at once. A shader is such a function, since its parameters
/// are plain data and it can follow no pointer that they hold.
#[inline]
pub unsafe fn each_invocation_in_parallel(twin: &Twin, extent: [u32; 3], function: impl Fn(Invocation, usize)) {
    struct Shared<F>(F);
    // SAFETY: the caller vouches for the function.
    unsafe impl<F> Sync for Shared<F> {}

    let (workgroups, function) = (Workgroups::new(twin, extent), &Shared(function));
    on_all_cores(workgroups.len(), &move |some| {
        let whole = function;
        workgroups.run(some, &whole.0);
    });
}

#[cfg(not(feature = "std"))]
fn on_all_cores(count: usize, run: &(dyn Fn(Range<usize>) + Sync)) {
    run(0..count);
}

/// Calls `run` with ranges that together cover `0..count`.
#[cfg(feature = "std")]
fn on_all_cores(count: usize, run: &(dyn Fn(Range<usize>) + Sync)) {
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{LazyLock, Mutex};
    use std::thread;

    /// So many for each thread even out work that is uneven.
    const TURNS: usize = 32;
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

    let threads = CORES.min(count);
    let step = count.div_ceil(threads.max(1) * TURNS).max(1);
    let (next, failure) = (AtomicUsize::new(0), Mutex::new(None));
    let work = || {
        while let start = next.fetch_add(step, Ordering::Relaxed)
            && start < count
        {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| run(start..count.min(start + step)))) {
                next.fetch_max(count, Ordering::Relaxed);
                failure.lock().expect("nothing panics under this lock").get_or_insert(panic);
            }
        }
    };
    thread::scope(|scope| {
        // A thread that can't start leaves its share to the others.
        (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });
    if let Some(panic) = failure.into_inner().expect("nothing panics under this lock") {
        resume_unwind(panic);
    }
}
