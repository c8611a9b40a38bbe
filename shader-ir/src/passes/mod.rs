//! From IR to IR. Each pass keeps the module valid, and has tests in `tests/passes`.

pub mod arrays;
pub mod branches;
mod claims;
mod congruence;
pub mod counters;
pub mod dead_code;
pub mod emulation;
pub mod float_atomics;
pub mod guards;
pub mod helpers;
pub mod if_conversion;
pub mod long_tables;
mod loop_exits;
pub mod loop_tests;
pub mod outputs;
pub mod packed_dots;
pub mod parameters;
pub mod payloads;
pub mod portions;
pub mod quads;
pub mod quirks;
pub mod silence;
pub mod twin;
pub mod uniformity;
pub mod unwinding;
pub mod variation;
pub mod zeroing;
