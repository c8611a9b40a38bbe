//! The types that all programs share, and the hash that makes their values visible.

#[shader_runtime::shader]
pub mod items {
    #[derive(Clone, Copy, PartialEq, PartialOrd)]
    pub struct Pair<A, B> {
        pub a: A,
        pub b: B,
    }

    #[derive(Clone, Copy, PartialEq, PartialOrd)]
    pub enum Choice<A, B> {
        Neither,
        One(A),
        Both { a: A, b: B },
    }

    /// Adds `value` to the hash `h`.
    pub fn mix<T: Mix>(value: T, h: u32) -> u32 {
        (h.rotate_left(5) ^ value.word()).wrapping_mul(0x2C1B_3C6D)
    }

    pub trait Mix: Copy {
        fn word(self) -> u32;
    }

    impl Mix for bool {
        fn word(self) -> u32 {
            self as u32
        }
    }

    impl Mix for u8 {
        fn word(self) -> u32 {
            self as u32
        }
    }

    impl Mix for i8 {
        fn word(self) -> u32 {
            self as u32
        }
    }

    impl Mix for u16 {
        fn word(self) -> u32 {
            self as u32
        }
    }

    impl Mix for i16 {
        fn word(self) -> u32 {
            self as u32
        }
    }

    impl Mix for i32 {
        fn word(self) -> u32 {
            self as u32
        }
    }

    impl Mix for u32 {
        fn word(self) -> u32 {
            self
        }
    }

    impl Mix for u64 {
        fn word(self) -> u32 {
            mix(self as u32, (self >> 32) as u32)
        }
    }

    impl Mix for i64 {
        fn word(self) -> u32 {
            (self as u64).word()
        }
    }

    // Rust promises nothing about the bits of a NaN.
    impl Mix for f32 {
        fn word(self) -> u32 {
            if self.is_nan() { 1 } else { self.to_bits() }
        }
    }

    impl Mix for f64 {
        fn word(self) -> u32 {
            if self.is_nan() { 1 } else { self.to_bits().word() }
        }
    }

    impl<T: Mix, const N: usize> Mix for [T; N] {
        fn word(self) -> u32 {
            self.into_iter().fold(1, |h, item| mix(item, h))
        }
    }

    impl<T: Mix> Mix for Option<T> {
        fn word(self) -> u32 {
            self.map_or(7, |item| mix(item, 1))
        }
    }

    impl<A: Mix, B: Mix> Mix for (A, B) {
        fn word(self) -> u32 {
            mix(self.0, self.1.word())
        }
    }

    impl<A: Mix, B: Mix> Mix for Pair<A, B> {
        fn word(self) -> u32 {
            mix(self.a, self.b.word())
        }
    }

    impl<A: Mix, B: Mix> Mix for Choice<A, B> {
        fn word(self) -> u32 {
            match self {
                Self::Neither => 7,
                Self::One(a) => mix(a, 1),
                Self::Both { a, b } => mix(a, b.word()),
            }
        }
    }
}
