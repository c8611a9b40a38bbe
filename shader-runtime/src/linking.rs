//! What ties the expansion of one `#[shader]` item to the others', and an entry point to its companion.

use core::any::Any;

use crate::DeviceCopy;
use crate::layout::{Layout, Stage};
use crate::twin::{Block, BlockPlace, Twin};

/// One instance of an entry point.
#[derive(Debug)]
pub struct Compiled {
    /// The portable module.
    pub spirv: &'static [u32],
    /// The module that the runtime runs.
    pub twin: Twin,
    /// Whether it needs nothing of other invocations.
    pub runs_on_cpu: bool,
}

/// Stands in for a shader that has an error, so that its callers raise no more. A program that has it doesn't build.
const FAILED: &Compiled = &Compiled {
    spirv: &[],
    runs_on_cpu: true,
    twin: Twin {
        layout: Layout::__new("", Stage::Compute, &[], &[], &[], &[], &[]),
        id: 0,
        words: &[],
        silent_words: None,
        workgroup_size: [1; 3],
        workgroup_bytes: 0,
        varying_locations: 0,
        nesting: 0,
        params: &[],
        block: Block { size: 0, place: BlockPlace::Push { offset: 0 }, base_workgroup: None, total_workgroups: None },
        report: None,
        tables: None,
    },
};

/// One of an entry point's instances.
pub const fn instance(all: &'static [Compiled], index: usize) -> &'static Compiled {
    if index < all.len() { &all[index] } else { FAILED }
}

/// One of several places where a macro writes the same entry point.
pub struct Site {
    /// Its module.
    pub module_path: &'static str,
    /// The line and the column of the macro's call, if the module has several.
    pub place: Option<(u32, u32)>,
    /// The instances as they are compiled there.
    pub all: &'static [Compiled],
}

/// The instances of the site that is here.
pub const fn at_site(mut sites: &[Site], module_path: &str, here: (u32, u32)) -> &'static [Compiled] {
    const fn is_same(mut a: &[u8], mut b: &[u8]) -> bool {
        while let ([first, a_rest @ ..], [other, b_rest @ ..]) = (a, b)
            && *first == *other
        {
            (a, b) = (a_rest, b_rest);
        }
        a.is_empty() && b.is_empty()
    }
    while let [site, rest @ ..] = sites {
        let is_elsewhere = matches!(site.place, Some((line, column)) if line != here.0 || column != here.1);
        if !is_elsewhere && is_same(site.module_path.as_bytes(), module_path.as_bytes()) {
            return site.all;
        }
        sites = rest;
    }
    panic!("a macro writes this entry point in several places, and a shader can't tell which this is; rename it")
}

/// A shader that can, or can't, run on the CPU.
pub struct Shader<const RUNS_ON_CPU: bool>;

/// The bound of `run_on_cpu`.
#[diagnostic::on_unimplemented(
    message = "this shader can't run on the CPU, which runs one invocation at a time",
    label = "it uses a barrier, workgroup memory or a subgroup",
    note = "run it with `dispatch`, and test its helpers on the CPU"
)]
pub trait RunsOnCpu {}

#[diagnostic::do_not_recommend]
impl RunsOnCpu for Shader<true> {}

/// A built-in as the type of its parameter. The compiler refuses any type but its own, with a better message than a
/// mismatch here would give.
#[inline]
pub fn builtin<T: 'static>(value: impl Any) -> T {
    (&mut Some(value) as &mut dyn Any).downcast_mut::<Option<T>>().and_then(Option::take).unwrap_or_else(|| absent())
}

/// An argument that the CPU doesn't have, in a call that can't be made.
pub fn absent<T>() -> T {
    unreachable!("this shader can't run on the CPU")
}

/// Each invocation's own copy of a by-value parameter, which need not be `Copy`.
#[inline]
pub fn copied<T: DeviceCopy>(value: &T) -> T {
    const { assert!(!core::mem::needs_drop::<T>(), "a shader's parameter can't implement `Drop`") };
    // SAFETY: the reference is valid for a read, and a `DeviceCopy` type is plain data, which may be copied bit for bit.
    unsafe { core::ptr::read(value) }
}

/// Stands for the constant of this number. Any crate can implement a trait for it, given a type of its own.
pub struct Id<const NUMBER: u64>;

/// Two values, laid out in order.
#[repr(C)]
pub struct Pair<A, B>(A, B);

#[doc(hidden)]
#[macro_export]
macro_rules! __name_finish {
    () => {
        use $crate::__private::finish as __shader_finish;
    };
}
