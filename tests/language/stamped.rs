//! Items that a `macro_rules!` writes.

use shader_runtime::shader;

use crate::digest;

cases!(one_for_each_type, grouped_expressions, hygiene, implementations);

macro_rules! average {
    ($($name:ident: $type:ty),*) => {$(
        #[shader]
        fn $name(n: u32) -> u32 {
            (n as $type / 2 + <$type>::MAX / 2) as u32
        }
    )*};
}
average!(average_u8: u8, average_i16: i16, average_u64: u64);

#[shader]
fn one_for_each_type(n: u32) -> u32 {
    digest([average_u8(n), average_i16(n), average_u64(n)])
}

macro_rules! scaled {
    ($name:ident, $factor:expr, $negative:literal, $small:pat, $finish:expr) => {
        #[shader]
        fn $name(n: u32) -> u32 {
            let product = n % 100 * $factor;
            match n {
                whole @ $small => whole + $negative.pow(2) as u32,
                _ => $finish(product) - $factor.min(1),
            }
        }
    };
}
scaled!(sum_as_factor, 2u32 + 3, -3i32, 1 | 2, |x| x + 10);

#[shader]
fn grouped_expressions(n: u32) -> u32 {
    sum_as_factor(n)
}

macro_rules! with_a_local {
    ($name:ident, $parameter:ident, $value:expr) => {
        #[shader]
        fn $name($parameter: u32) -> u32 {
            let x = 1000;
            x + $value
        }
    };
}
with_a_local!(hygiene, x, x % 7);

macro_rules! saturating {
    ($($type:ty => $limit:expr),*) => {
        #[shader]
        mod limited {
            pub trait Limited {
                fn limited(self) -> u32;
            }
            $(impl Limited for $type {
                fn limited(self) -> u32 {
                    self.min($limit) as u32
                }
            })*
        }
    };
}
saturating!(u8 => 100, i16 => -5, f32 => 1e3);

#[shader]
fn implementations(n: u32) -> u32 {
    use limited::Limited;
    digest([(n as u8).limited(), (n as i16).limited(), (n as f32).limited()])
}
