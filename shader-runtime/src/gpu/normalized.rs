//! Vertex attributes that hold fractions in small integers.

use glam::{Vec2, Vec4};

use crate::DeviceCopy;

macro_rules! normalized {
    ($($name:ident: [$stored:ident; $count:literal], $vector:ident, $least:literal;)*) => {$(
        #[doc = concat!(
            $count, " numbers from ", $least, " to 1, each stored as a `", stringify!($stored), "`. As a vertex's attribute, ",
            "it has Vulkan's normalized format."
        )]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, DeviceCopy)]
        #[repr(C, align(4))]
        pub struct $name([$stored; $count]);

        impl $name {
            const ONE: f32 = $stored::MAX as f32;

            /// Stores the nearest that it can to each number.
            pub fn new(fractions: $vector) -> Self {
                let clamped = fractions.to_array().map(|fraction| fraction.clamp($least, 1.0));
                Self(clamped.map(|fraction| (fraction * Self::ONE + 0.5f32.copysign(fraction)) as $stored))
            }

            /// The numbers.
            pub fn get(self) -> $vector {
                self.0.map(|stored| f32::from(stored).max(-Self::ONE) * (1.0 / Self::ONE)).into()
            }
        }

        /// For the CPU only: takes the integers as they are.
        impl From<[$stored; $count]> for $name {
            fn from(stored: [$stored; $count]) -> Self {
                Self(stored)
            }
        }
    )*};
}

normalized! {
    Unorm8x4: [u8; 4], Vec4, 0.0;
    Snorm8x4: [i8; 4], Vec4, -1.0;
    Unorm16x2: [u16; 2], Vec2, 0.0;
    Snorm16x2: [i16; 2], Vec2, -1.0;
    Unorm16x4: [u16; 4], Vec4, 0.0;
    Snorm16x4: [i16; 4], Vec4, -1.0;
}
