//! What ties the expansion of one `#[shader]` item to the others', and an entry point to its companion.

use crate::twin::{Block, BlockPlace, EarlyTests, GridFit, Twin};
use crate::{DeviceCopy, Layout, Stage};

/// One instance of an entry point.
#[derive(Debug)]
pub struct Compiled {
    /// The portable module.
    pub spirv: &'static [u32],
    /// The size and the alignment that were assumed for each parameter.
    pub layouts: &'static [Option<(usize, usize)>],
    /// The module that the runtime runs.
    pub twin: Twin,
    /// Whether it needs nothing of other invocations.
    pub runs_on_cpu: bool,
}

/// Stands in for a shader that has an error, so that its callers raise no more. A program that has it doesn't build.
const FAILED: &Compiled = &Compiled {
    spirv: &[],
    layouts: &[],
    runs_on_cpu: true,
    twin: Twin {
        layout: Layout::__new("", Stage::Compute, None, &[], &[], &[], &[], &[]),
        id: 0,
        words: &[],
        silent_words: None,
        variants: &[],
        workgroup_size: [1; 3],
        grid_fit: GridFit::RoundedUp,
        workgroup_bytes: 0,
        link: crate::twin::Link::NONE,
        nesting: 0,
        params: &[],
        block: Block { size: 0, place: BlockPlace::Push { offset: 0 }, base_workgroup: None, total_workgroups: None },
        report: None,
        tables: None,
        proof: None,
        early_tests: EarlyTests::Never,
        simulation: None,
        recipe: None,
    },
};

/// One of an entry point's instances.
pub const fn instance(all: &'static [Compiled], index: usize) -> &'static Compiled {
    if index < all.len() { &all[index] } else { FAILED }
}

/// Whether a parameter's value, pointee or element has the layout that an instance assumed.
pub const fn has_layout<T>(all: &[Compiled], instance: usize, param: usize) -> bool {
    instance >= all.len()
        || match all[instance].layouts[param] {
            Some((size, align)) => size == size_of::<T>() && align == align_of::<T>(),
            None => true,
        }
}

/// Publishes an entry point that a macro writes in several places, for one of them.
#[diagnostic::on_unimplemented(
    message = "a macro writes this entry point in several places, and a shader can't tell which this is",
    note = "give each a name of its own"
)]
pub trait Stamp<Here> {
    /// Its instances.
    const ALL: &'static [Compiled];
}

/// The number under which a [`Stamp`] is published. It is an FNV-1a hash.
pub const fn site_key(group: u64, module_path: &str, (line, column): (u32, u32)) -> u64 {
    const fn with(key: u64, part: u64) -> u64 {
        (key ^ part).wrapping_mul(0x0100_0000_01B3)
    }
    let mut key = with(with(with(0xCBF2_9CE4_8422_2325, group), line as u64), column as u64);
    let mut bytes = module_path.as_bytes();
    while let [byte, rest @ ..] = bytes {
        (key, bytes) = (with(key, *byte as u64), rest);
    }
    key
}

/// A shader that can, or can't, run on the CPU.
pub struct Shader<const RUNS_ON_CPU: bool>;

/// The bound of `run_on_cpu`.
#[diagnostic::on_unimplemented(
    message = "this shader can't run on the CPU, which runs one invocation at a time",
    label = "it uses a barrier, workgroup memory or a subgroup",
    note = "turn on the feature `simulator` of `shader-runtime`, or run it with `dispatch`"
)]
pub trait RunsOnCpu {}

#[diagnostic::do_not_recommend]
impl RunsOnCpu for Shader<true> {}

/// An argument that the CPU doesn't have, in a call that can't be made.
pub fn absent<T>() -> T {
    unreachable!("this shader can't run on the CPU")
}

/// Each invocation's own copy of a by-value parameter, which need not be `Copy`.
#[inline]
pub fn copied<T: DeviceCopy>(value: &T) -> T {
    // SAFETY: a `DeviceCopy` type is plain data.
    unsafe { duplicated(value) }
}

/// The same for a parameter that may hold references.
///
/// # Safety
///
/// The value must be plain data and references. If one is `&mut`, a copy may be used only until the next is made, and
/// the value itself not at all.
#[inline]
pub unsafe fn duplicated<T>(value: &T) -> T {
    const { assert!(!core::mem::needs_drop::<T>(), "a shader's parameter can't implement `Drop`") };
    // SAFETY: the reference is valid for a read, and the caller vouches for the copy.
    unsafe { core::ptr::read(value) }
}

/// Stands for the constant or the stamp of this number. Any crate can implement a trait for it, given a type of its own.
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
