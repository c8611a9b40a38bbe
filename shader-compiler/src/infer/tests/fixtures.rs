//! Each function gives the values whose types are in question.

use std::ops::{Deref, Mul};

pub fn literals_have_defaults() -> impl Sized {
    (1, 1.0, [2; 3], -3, b'a', 'a')
}

pub fn a_later_use_types_a_literal() -> impl Sized {
    let (count, index, scale) = (1, 0, 0.5);
    let mut found = None;
    if count < [7u16][index] {
        found = Some(scale * 2f32);
    }
    (count, index, scale, found)
}

pub fn shifts_and_casts_leave_literals_alone() -> impl Sized {
    let (bits, amount, cast) = (1, 3, 200);
    (bits << 2u8, 1u64 << amount, amount, cast as u8, cast)
}

#[derive(Clone, Copy)]
struct Metres;
struct Area;

impl Mul for Metres {
    type Output = Area;
    fn mul(self, _: Self) -> Area {
        Area
    }
}

impl Mul<f32> for Metres {
    type Output = Self;
    fn mul(self, _: f32) -> Self {
        self
    }
}

pub fn operators_choose_by_both_sides() -> impl Sized {
    let (factor, borrowed) = (2.0, &3u8);
    (Metres * Metres, Metres * factor, factor, borrowed + 1)
}

trait ByValue: Sized {
    fn which(self) -> u8 {
        0
    }
}

trait ByReference {
    fn which(&self) -> i8 {
        0
    }
}

impl ByValue for Metres {}
impl ByReference for Metres {}

pub fn methods_are_tried_by_value_first() -> impl Sized {
    let borrowed = &Metres;
    (Metres.which(), borrowed.which())
}

struct Wrapper<T>(T);

impl<T> Deref for Wrapper<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}

pub fn deref_is_followed() -> impl Sized {
    let nested = Wrapper(Wrapper([1i16, 2]));
    (nested[0], nested.len(), nested.first().copied(), **nested)
}

pub fn branches_coerce() -> impl Sized {
    let slice: &[u8] = &[1];
    let either = if slice.is_empty() { slice } else { &[2, 3] };
    let first = match either {
        [first, ..] => *first,
        [] => panic!("it is empty"),
    };
    (either, first)
}

pub fn patterns_bind_references() -> impl Sized {
    let (first, [second, rest @ ..]) = &(1u8, [2u16, 3, 4]);
    let &(copied, _) = &(5u32, 6);
    (first, second, rest, copied)
}

fn apply<T, U>(value: T, function: impl Fn(T) -> U) -> U {
    function(value)
}

pub fn closures_take_their_bounds() -> impl Sized {
    (apply(3u64, |n| n.count_ones()), apply((1, 2f32), |(n, x)| (x.sqrt(), n)))
}

pub fn adapters_have_items() -> impl Sized {
    let pairs = [1u8, 2].iter().zip(3i64..).enumerate().map(|(index, (a, b))| (b, *a, index)).next();
    (pairs, (0..3).fold(0, |sum, n: u16| sum * 2 + n))
}

trait Holds<T> {
    fn content(&self) -> T;
}

impl Holds<i64> for Area {
    fn content(&self) -> i64 {
        0
    }
}

pub fn one_impl_settles_a_parameter() -> impl Sized {
    let mut other = Default::default();
    let before = other;
    other = Area.content();
    (before, other)
}

fn transposed<T: Copy, const M: usize, const N: usize>(rows: [[T; N]; M]) -> [[T; M]; N] {
    std::array::from_fn(|column| rows.map(|row| row[column]))
}

pub fn const_parameters() -> impl Sized {
    transposed([[true; 3]; 2])
}

pub fn question_marks_convert() -> impl Sized {
    let widened = || -> Result<_, u64> { Ok(Ok::<_, u8>(1.5)? * 2f32) };
    widened()
}
