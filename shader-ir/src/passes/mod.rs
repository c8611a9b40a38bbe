//! From IR to IR. Each pass keeps the module valid, and has tests in `tests/passes`.

mod claims;
mod congruence;
pub mod dead_code;
pub mod guards;
pub mod helpers;
pub mod if_conversion;
pub mod long_tables;
mod loop_exits;
pub mod outputs;
pub mod parameters;
pub mod quads;
pub mod quirks;
pub mod silence;
pub mod twin;
pub mod uniformity;
pub mod unwinding;
pub mod variation;
pub mod zeroing;
