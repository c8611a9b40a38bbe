//! Paths, imports, aliases and `cfg`.

use shader_runtime::shader;

use self::bits::deep::fold as squash;
use self::bits::*;
use self::plain::reexported;

cases!(
    beside_test_code,
    paths,
    imports_in_a_body,
    aliases,
    conditional,
    nested_items,
    shadowed_names,
    named_like_unstable_types
);

#[shader]
mod bits {
    pub type Word = u32;
    pub type Pair<T> = (T, T);
    const SECRET: Word = 0x5bd1_e995;

    pub fn halves(n: Word) -> Pair<u16> {
        ((n >> 16) as u16, n as u16)
    }

    fn scramble(n: Word) -> Word {
        n.wrapping_mul(SECRET)
    }

    pub mod deep {
        use super::{halves as split, *};

        pub fn fold(n: Word) -> Word {
            let (high, low) = split(scramble(n));
            self::join(high ^ low) + super::super::plain::first(n)
        }

        pub(crate) fn join(n: u16) -> u32 {
            n.into()
        }
    }

    #[derive(Clone, Copy)]
    pub enum Side {
        Left,
        Right(u32),
    }
}

mod plain {
    use shader_runtime::shader;

    pub use self::hidden::first as reexported;

    #[shader]
    pub fn first(n: u32) -> u32 {
        later(n) + 1
    }

    #[shader]
    fn later(n: u32) -> u32 {
        n % 11
    }

    mod hidden {
        #[shader_runtime::shader]
        pub fn first(n: u32) -> u32 {
            later(n) + 2
        }

        #[shader_runtime::shader]
        fn later(n: u32) -> u32 {
            n % 13 * 100
        }
    }
}

#[shader]
fn paths(n: u32) -> u32 {
    squash(n) + crate::modules::plain::first(n) * 7 + reexported(n) + deep::join(halves(n).0)
}

#[shader]
fn imports_in_a_body(n: u32) -> u32 {
    use core::cmp::{self, Ordering::*, max as larger};
    use std::f32::consts::{PI, TAU};

    use bits::Side::{self, *};
    let side: Side = if n & 1 == 0 { Left } else { Right(n / 2) };
    let order = match n.cmp(&33) {
        Less => PI,
        Equal => TAU,
        Greater => std::f32::consts::E,
    };
    let size = if let Right(size) = side { cmp::min(size, 500) } else { larger(n, 9) % 77 };
    size + order.to_bits()
}

#[shader]
type Grid = [[u8; 2]; 2];

#[shader]
fn aliases(n: u32) -> u32 {
    type Maybe = Option<Word>;
    type Choice = Side;
    let (high, low): Pair<u16> = halves(n);
    let grid: Grid = [high.to_le_bytes(), low.to_be_bytes()];
    let found = if n > 9 { Maybe::Some(Word::MAX / n) } else { Maybe::None };
    let Choice::Right(size) = Choice::Right(grid[n as usize % 2][1] as Word) else { return 0 };
    found.unwrap_or(Word::BITS) + size
}

#[shader]
mod configured {
    #[cfg(test)]
    const BASE: u32 = 5;
    #[cfg(not(test))]
    const BASE: u32 = 6;

    #[cfg_attr(test, derive(Default))]
    struct Settings {
        #[cfg(not(test))]
        absent: u64,
        present: u32,
    }

    pub fn run(n: u32) -> u32 {
        let mut settings = Settings::default();
        #[cfg(not(test))]
        let n = n + 1;
        #[cfg(any(test, windows))]
        {
            settings.present += 100;
        }
        let arm = match n % 3 {
            #[cfg(not(test))]
            0 => 9,
            #[cfg(all(test, not(miri)))]
            1 => 20,
            _ => 30,
        };
        settings.present + BASE + arm + if cfg!(debug_assertions) { n % 5 } else { n % 7 }
    }
}

#[shader]
fn conditional(n: u32) -> u32 {
    configured::run(n) + 1000 * u32::from(cfg!(target_pointer_width = "64"))
}

#[shader]
fn nested_items(n: u32) -> u32 {
    let counter = Counter(twice(n % 100));
    struct Counter(u32);
    impl Counter {
        fn get(&self) -> u32 {
            self.0 + OFFSET
        }
    }
    const OFFSET: u32 = 3;
    fn twice(n: u32) -> u32 {
        n * 2
    }
    let inner = {
        fn twice(n: u32) -> u32 {
            n * 20
        }
        twice(n % 7)
    };
    counter.get() + inner
}

#[shader]
fn shadowed_names(n: u32) -> u32 {
    fn min(a: u32, b: u32) -> u32 {
        a ^ b
    }
    let before = squash(n);
    let squash = |n: u32| n % 9;
    let r#type = min(squash(n), 5);
    let u32 = r#type + 1;
    before + u32 + u32::min(n, 4)
}

#[test]
fn items_inside_a_test() {
    #[shader]
    const STEP: u32 = 3;
    #[shader]
    struct Local {
        value: u32,
    }
    #[shader]
    fn make(n: u32) -> Local {
        Local { value: n * STEP + plain::first(n) }
    }
    #[shader(compute, workgroup_size(1))]
    fn kernel(n: u32, output: &mut [u32]) {
        output[0] = make(n).value;
    }
    crate::support::validate(kernel::SPIRV);
    let gpu = crate::support::gpu();
    let mut output = gpu.zeros(1).unwrap();
    kernel::dispatch(&gpu, 1, 20, &mut output).unwrap();
    assert_eq!(output.to_vec().unwrap(), [make(20).value]);
}

#[shader]
mod widths {
    pub fn f16(n: u32) -> u32 {
        n >> 16
    }
}

#[shader]
fn f128(n: u32) -> u32 {
    n % 128
}

#[shader]
fn named_like_unstable_types(n: u32) -> u32 {
    widths::f16(n) ^ self::f128(n)
}

#[shader]
mod tested {
    #[derive(Clone, Copy)]
    pub struct Pair(pub u32, pub u32);

    impl Pair {
        #[cfg(test)]
        fn listed(self) -> Vec<u32> {
            vec![self.0, self.1]
        }
    }

    impl core::str::FromStr for Pair {
        type Err = core::num::ParseIntError;

        fn from_str(text: &str) -> Result<Self, Self::Err> {
            Ok(split(text.parse()?))
        }
    }

    #[cfg(test)]
    fn base() -> u32 {
        small() * 2
    }

    #[cfg(not(test))]
    fn base() -> u32 {
        1000
    }

    #[cfg(test)]
    fn small() -> u32 {
        5
    }

    pub fn split(n: u32) -> Pair {
        Pair(n / base(), n % base())
    }

    #[cfg(test)]
    mod tests {
        fn parsed(text: &str) -> Vec<u32> {
            text.parse::<super::Pair>().unwrap().listed()
        }

        #[test]
        fn helpers_of_tests_can_be_any_rust() {
            assert_eq!(parsed("42"), [4, 2]);
        }
    }
}

#[shader]
fn beside_test_code(n: u32) -> u32 {
    let tested::Pair(high, low) = tested::split(n);
    high ^ low << 20
}
