use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use shader_runtime::__private::Arg;
use shader_runtime::testing;

use crate::support::*;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

/// The bytes that this thread allocates during `work` and doesn't free: at its end, and at their most.
pub fn held_by(work: impl FnOnce()) -> (isize, isize) {
    HELD.set(0);
    PEAK.set(0);
    work();
    (HELD.get(), PEAK.get())
}

struct Counting;

// SAFETY: it passes everything on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        HELD.set(HELD.get() + layout.size() as isize);
        PEAK.set(PEAK.get().max(HELD.get()));
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.dealloc(start, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_dispatch_allocates_nothing_once_the_device_is_warm() -> Test {
    for gpu in testing::devices() {
        let (mut x, mut y) = (gpu.zeros::<u32>(7)?, gpu.zeros::<u32>(7)?);
        let mut allocations = || {
            let before = ALLOCATIONS.get();
            for _ in 0..200 {
                saxpy(&gpu, 1, x.slice(1..), y.slice_mut(1..))?;
                run(&gpu, *DOUBLE, 7, &[Arg::slice_mut(&mut x)])?;
            }
            gpu.finish().map(|()| ALLOCATIONS.get() - before)
        };
        assert!(allocations()? > 0);
        allocations()?;
        assert_eq!(allocations()?, 0);
    }
    Ok(())
}
