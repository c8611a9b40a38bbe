//! Code without `#[shader]`, in this crate and in published ones, gives the CPU's answer.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;
#[path = "../support/dice.rs"]
mod dice;
#[path = "../support/rustc.rs"]
mod rustc;

/// Declares a test for each `fn(u32) -> u32` of the module that calls it.
macro_rules! cases {
    ($($function:ident),* $(,)?) => {
        mod on_gpu {
            $(same_as_cpu!($function, super::$function);)*
        }
    };
}

mod aliases;
mod builds;
mod cargo;
mod crates;
mod erased;
mod grouping;
mod macros;
mod names;
mod plain_data;
mod random_names;
mod scene;
mod stamps;
mod traits;
mod views;
mod wide;

/// Spreads a number over 64 bits, and keeps the edges.
fn spread(n: u32) -> u64 {
    match n {
        0..=33 => u64::from(n),
        0xFFFF_FFF0.. => n as i32 as u64,
        0x7FFF_FFFF..=0x8000_0000 => (1 << 63) - u64::from(n & 1),
        _ => u64::from(n).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (n % 61),
    }
}

/// A hash of the numbers and their order.
fn digest<const N: usize>(numbers: [u64; N]) -> u32 {
    let step = |hash: u64, number: u64| (hash.rotate_left(23) ^ number).wrapping_mul(0x2545_F491_4F6C_DD1D);
    (numbers.into_iter().fold(1, step) >> 32) as u32
}
