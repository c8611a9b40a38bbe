//! This package holds the examples and the end-to-end tests, and tests the manual's snippets.

/// Where [`per_cell`] panics.
pub const PER_CELL: (&str, u32) = (file!(), line!() + 5);

/// A function of another crate, for the tests to call.
#[shader_runtime::shader]
pub fn per_cell(total: u32, side: u32) -> u32 {
    total / (side * side)
}

/// A type whose own `len` is hidden from other crates.
#[shader_runtime::shader]
pub mod cells {
    /// Three words.
    pub struct Cells([u32; 3]);

    impl Cells {
        /// All of them the same.
        pub fn new(value: u32) -> Self {
            Self([value ^ Self([0; 3]).len(); 3])
        }

        pub(crate) fn len(&self) -> u32 {
            32 * 3
        }
    }

    impl core::ops::Deref for Cells {
        type Target = [u32];

        fn deref(&self) -> &[u32] {
            &self.0
        }
    }
}

macro_rules! manual {
    ($($name:ident: $page:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($page)]
        mod $name {}
    )*};
}

manual! {
    readme: "../README.md",
    tutorial: "../docs/tutorial.md",
    guide: "../docs/guide.md",
    workgroups: "../docs/workgroups.md",
    algorithms: "../docs/algorithms.md",
    language: "../docs/language.md",
    runtime: "../docs/runtime.md",
    graphics: "../docs/graphics.md",
    debugging: "../docs/debugging.md",
    engines: "../docs/engines.md",
}
