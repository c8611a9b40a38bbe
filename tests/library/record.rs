//! Writes a value of any type to a buffer, one number to a slot.

use shader_runtime::shader;

macro_rules! recordable {
    (integers: $($integer:ident)*; records: $($($record:ident)* => $fields:tt)*) => {
        recordable!(@flat [$($integer)*] $($($record $fields)*)*);
    };
    (@flat [$($integer:ident)*] $($record:ident [$($field:ident)*])*) => {
        #[shader]
        pub mod slots {
            use shader_runtime::prelude::*;

            /// One number, and zeros. An `f64` is held as bits, so that a device without that type can fill a slot.
            #[derive(Clone, Copy, Debug, Default)]
            pub struct Slot {
                pub single: f32,
                pub double: u64,
                pub integer: u64,
            }

            impl Slot {
                pub fn float(self) -> f64 {
                    if self.double == 0 { self.single.into() } else { f64::from_bits(self.double) }
                }
            }

            pub trait Record: Copy {
                /// Returns the next free slot.
                fn put(self, output: &mut [Slot], at: usize) -> usize;
            }

            /// Gives `value` the next `width` slots, and returns the one after them.
            pub fn record<T: Record>(value: T, output: &mut [Slot], at: usize, width: usize) -> usize {
                let end = value.put(output, at);
                assert!(end <= at + width, "the value needs more slots");
                at + width
            }

            impl Record for f64 {
                fn put(self, output: &mut [Slot], at: usize) -> usize {
                    output[at].double = self.to_bits();
                    at + 1
                }
            }

            impl Record for f32 {
                fn put(self, output: &mut [Slot], at: usize) -> usize {
                    output[at].single = self;
                    at + 1
                }
            }

            impl Record for f16 {
                fn put(self, output: &mut [Slot], at: usize) -> usize {
                    self.to_f32().put(output, at)
                }
            }

            $(impl Record for $integer {
                fn put(self, output: &mut [Slot], at: usize) -> usize {
                    output[at].integer = self as u64;
                    at + 1
                }
            })*

            $(impl Record for $record {
                fn put(self, output: &mut [Slot], at: usize) -> usize {
                    let mut next = at;
                    $(next = self.$field.put(output, next);)*
                    next
                }
            })*

            impl<T: Record> Record for Option<T> {
                fn put(self, output: &mut [Slot], at: usize) -> usize {
                    let next = self.is_some().put(output, at);
                    if let Some(value) = self { value.put(output, next) } else { next }
                }
            }

            impl<T: Record, const N: usize> Record for [T; N] {
                fn put(self, output: &mut [Slot], at: usize) -> usize {
                    let mut next = at;
                    for element in self {
                        next = element.put(output, next);
                    }
                    next
                }
            }

            impl<A: Record, B: Record> Record for (A, B) {
                fn put(self, output: &mut [Slot], at: usize) -> usize {
                    let next = self.0.put(output, at);
                    self.1.put(output, next)
                }
            }

            impl<A: Record, B: Record, C: Record> Record for (A, B, C) {
                fn put(self, output: &mut [Slot], at: usize) -> usize {
                    ((self.0, self.1), self.2).put(output, at)
                }
            }

            impl<A: Record, B: Record, C: Record, D: Record> Record for (A, B, C, D) {
                fn put(self, output: &mut [Slot], at: usize) -> usize {
                    ((self.0, self.1), (self.2, self.3)).put(output, at)
                }
            }
        }
    };
}

recordable! {
    integers: bool char u8 i8 u16 i16 u32 i32 u64 i64 usize isize;
    records:
    Vec2 DVec2 IVec2 UVec2 I8Vec2 U8Vec2 I16Vec2 U16Vec2 I64Vec2 U64Vec2 => [x y]
    Vec3 Vec3A DVec3 IVec3 UVec3 I8Vec3 U8Vec3 I16Vec3 U16Vec3 I64Vec3 U64Vec3 => [x y z]
    Vec4 DVec4 IVec4 UVec4 I8Vec4 U8Vec4 I16Vec4 U16Vec4 I64Vec4 U64Vec4 Quat DQuat => [x y z w]
    Mat2 DMat2 => [x_axis y_axis]
    Mat3 Mat3A DMat3 => [x_axis y_axis z_axis]
    Mat4 DMat4 => [x_axis y_axis z_axis w_axis]
    Affine2 => [matrix2 translation]
    Affine3 Affine3A => [matrix3 translation]
}
