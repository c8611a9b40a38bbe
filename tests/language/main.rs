//! Ordinary Rust, written with no thought for the GPU, gives the CPU's answer.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

/// Declares a test for each `#[shader] fn(u32) -> u32` of the module that calls it.
macro_rules! cases {
    ($($function:ident),* $(,)?) => {
        mod on_gpu {
            $(same_as_cpu!($function, super::$function);)*
        }
    };
}

mod closures;
mod collecting;
mod constants;
mod control;
mod driver_faults;
mod enums;
mod generics;
mod helper_types;
mod inference;
mod iterators;
mod laziness;
mod methods;
mod modules;
mod order;
mod patterns;
mod pieces;
mod programs;
mod references;
mod sight;
mod slices;
mod stamped;
mod traits;

/// Folds a value into a running hash, so that a test notices a change in any value or in their order.
#[shader_runtime::shader]
fn note(hash: &mut u32, value: u32) {
    *hash = (hash.rotate_left(5) ^ value).wrapping_mul(0x2C1B_3C6D).wrapping_add(1);
}

/// A hash of the items and their order.
#[shader_runtime::shader]
fn digest(items: impl IntoIterator<Item = u32>) -> u32 {
    let mut hash = 1;
    for item in items {
        note(&mut hash, item);
    }
    hash
}

/// The hexadecimal digits, from the lowest.
#[shader_runtime::shader]
fn digits(n: u32) -> [u32; 8] {
    core::array::from_fn(|i| (n >> (4 * i)) & 15)
}
