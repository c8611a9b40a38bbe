//! The faults of particular drivers.

/// A fault that a twin has a way around. A specialization constant turns that on, so every other driver folds it away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    /// Lavapipe before version 26 ends long loops early. The twin tests for that, and reports it.
    CutsLoops = 1000,
    /// The same driver is wrong about floats, fences, and the lanes that have left a loop.
    OldLavapipe = 1001,
    /// Mesa's compiler can delete a loop that compares narrow numbers.
    NarrowLoopTests = 1002,
    /// That driver is wrong about the sizes of an array's textures, a large `u32` as a float, and a NaN's exponential.
    SwiftShader = 1003,
    /// On some CPUs, every version of lavapipe is wrong about rounding an `f64`.
    RoundsDoubles = 1004,
}

impl Quirk {
    /// Every quirk.
    pub const ALL: [Self; 5] =
        [Self::CutsLoops, Self::OldLavapipe, Self::NarrowLoopTests, Self::SwiftShader, Self::RoundsDoubles];

    /// The `SpecId` of the `bool` that turns it on.
    pub fn spec_id(self) -> u32 {
        self as u32
    }
}
