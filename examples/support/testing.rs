//! What the examples' tests share.

#[allow(unused_imports, reason = "each example uses a part")]
pub use end_to_end::{gpu, validate};

#[path = "../../tests/support/mod.rs"]
mod end_to_end;

/// Lengths on both sides of a subgroup, a workgroup and a tile.
pub const LENGTHS: [usize; 13] = [0, 1, 2, 7, 63, 64, 65, 127, 129, 4095, 4096, 4097, 70_001];
