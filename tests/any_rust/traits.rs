//! Which method a call means depends on the traits in scope, and on every bound.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

mod halving {
    pub trait Shrink {
        fn shrink(self) -> u32;
    }

    impl Shrink for u32 {
        fn shrink(self) -> u32 {
            self / 2
        }
    }
}

mod thirding {
    pub trait Shrink {
        fn shrink(&self) -> u32;
    }

    impl Shrink for u32 {
        fn shrink(&self) -> u32 {
            self / 3
        }
    }
}

fn only_an_imported_trait_counts(n: u32) -> u32 {
    use thirding::Shrink as _;
    n.shrink() ^ {
        use halving::Shrink;
        n.shrink()
    }
}

struct Probe<T>(T);

macro_rules! probe {
    ($yes:ident, $no:ident, $method:ident, $bound:path) => {
        trait $yes {
            fn $method(&self) -> u32 {
                1
            }
        }
        impl<T: $bound> $yes for Probe<T> {}
        trait $no {
            fn $method(&self) -> u32 {
                0
            }
        }
        impl<T> $no for &Probe<T> {}
    };
}

probe!(IsEq, NotEq, is_eq, Eq);
probe!(IsCopy, NotCopy, is_copy, Copy);
probe!(IsDisplay, NotDisplay, is_display, std::fmt::Display);

#[derive(Clone)]
struct ByHand;

impl Copy for ByHand {}

#[derive(PartialEq, Eq)]
struct Derived<T>(T);

#[allow(clippy::needless_borrow, reason = "the borrow chooses the method")]
fn markers_choose_a_method(n: u32) -> u32 {
    macro_rules! traits_of {
        ($($value:expr),*) => { [$({ let it = Probe($value); (&it).is_eq() + 2 * (&it).is_copy() + 4 * (&it).is_display() }),*] };
    }
    traits_of!(n, n as f32, (n, 1.0f32), ByHand, Derived(n), Derived(0.5f32), Some(n), &mut [n])[(n % 8) as usize]
}

trait Kind {
    fn kind(&self) -> u32;
}

impl<T> Kind for T {
    fn kind(&self) -> u32 {
        1
    }
}

impl<T> Kind for [T] {
    fn kind(&self) -> u32 {
        10 + self.len() as u32
    }
}

trait Interval {
    fn contains(&self, value: &u32) -> bool;
}

impl Interval for [u32; 2] {
    fn contains(&self, value: &u32) -> bool {
        (self[0]..self[1]).contains(value)
    }
}

fn an_array_comes_before_its_slice(n: u32) -> u32 {
    let limits = [1, 300];
    limits.contains(&n) as u32 + 2 * limits.kind() + 4 * limits[(n % 2) as usize..].kind()
}

trait Family {
    type Member<T>: Into<[T; 2]>;
    fn make<T: Copy>(value: T) -> Self::Member<T>;
}

struct Twins;

impl Family for Twins {
    type Member<T> = (T, T);
    fn make<T: Copy>(value: T) -> (T, T) {
        (value, value)
    }
}

trait Relative<F: Family>: Sized + Copy {
    fn doubled(self) -> [Self; 2] {
        F::make(self).into()
    }
}

impl Relative<Twins> for u32 {}

fn generic_associated_types(n: u32) -> u32 {
    (n % 99).doubled().into_iter().sum()
}

#[derive(Clone, Copy)]
struct Copied(Halving);

#[derive(Copy)]
struct Halving(u32);

#[allow(clippy::non_canonical_clone_impl, reason = "the derive above must not call it")]
impl Clone for Halving {
    fn clone(&self) -> Self {
        Self(self.0 / 2)
    }
}

#[allow(clippy::clone_on_copy, reason = "that is what is tested")]
fn a_derived_clone_copies(n: u32) -> u32 {
    Copied(Halving(n)).clone().0.0 ^ Halving(n).clone().0
}

struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0 ^ 1, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01B3));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Hash)]
enum Key {
    Empty,
    Cell { at: (u8, i16), tag: Option<bool> },
}

#[derive(Hash)]
#[repr(u8)]
enum Side {
    Left = 3,
    Right,
}

fn derived_hashes(n: u32) -> u32 {
    let key =
        if n.is_multiple_of(5) { Key::Empty } else { Key::Cell { at: (n as u8, -3), tag: (n > 9).then_some(n > 99) } };
    let mut mixer = Mixer(0);
    (key, if n & 1 == 0 { Side::Left } else { Side::Right }, n.to_be_bytes(), 'x').hash(&mut mixer);
    (mixer.finish() >> 20) as u32
}

fn cells(n: u32) -> u32 {
    fn bump(a: &Cell<u32>, b: &Cell<u32>) -> u32 {
        a.set(a.get() + 1);
        b.replace(b.get() * 2)
    }
    let (shared, other) = (Cell::new(n % 100), Cell::default());
    let count = || shared.update(|value| value + 3);
    count();
    bump(&shared, &shared) + bump(&shared, &other) + shared.take() + shared.get()
}

/// It calls itself only with a constant.
fn nonzero(seed: u32) -> u32 {
    if seed.is_multiple_of(8) { nonzero(77) } else { seed.rotate_left(9) }
}

cases!(
    only_an_imported_trait_counts,
    markers_choose_a_method,
    an_array_comes_before_its_slice,
    generic_associated_types,
    a_derived_clone_copies,
    derived_hashes,
    cells,
    nonzero,
);
