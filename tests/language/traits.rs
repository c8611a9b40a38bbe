//! Methods, traits, operators, conversions and derives.

use shader_runtime::shader;

use self::algebra::{conversions, derives, operators};
use self::dispatch::{defaults, method_lookup};

cases!(beside_blanket_impls, operators, conversions, derives, defaults, method_lookup);

#[shader]
mod algebra {
    use core::cmp::Ordering;
    use core::iter::Sum;
    use core::ops::*;

    use crate::{digest, digits};

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    struct Mod(u32);

    impl Add for Mod {
        type Output = Self;
        fn add(self, other: Self) -> Self {
            Self((self.0 + other.0) % 97)
        }
    }

    impl Add<&Mod> for &Mod {
        type Output = Mod;
        fn add(self, other: &Mod) -> Mod {
            *self + *other + Mod(1)
        }
    }

    impl Mul<Mod> for u32 {
        type Output = Mod;
        fn mul(self, other: Mod) -> Self::Output {
            Mod(self * other.0 % 97)
        }
    }

    impl Neg for Mod {
        type Output = Self;
        fn neg(self) -> Self {
            96 * self
        }
    }

    impl ShlAssign<u8> for Mod {
        fn shl_assign(&mut self, by: u8) {
            *self = (1u32 << by) * *self;
        }
    }

    impl Sum for Mod {
        fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
            items.fold(Self::default(), Add::add)
        }
    }

    impl PartialEq<u32> for Mod {
        fn eq(&self, other: &u32) -> bool {
            self.0 == other % 97
        }
    }

    impl PartialOrd for Mod {
        fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
            (self.0 % 2 == other.0 % 2).then(|| other.0.cmp(&self.0))
        }
    }

    struct Board([Mod; 4]);

    impl Index<(u32, u32)> for Board {
        type Output = Mod;
        fn index(&self, (x, y): (u32, u32)) -> &Mod {
            &self.0[(y % 2 * 2 + x % 2) as usize]
        }
    }

    impl IndexMut<(u32, u32)> for Board {
        fn index_mut(&mut self, (x, y): (u32, u32)) -> &mut Mod {
            &mut self.0[(y % 2 * 2 + x % 2) as usize]
        }
    }

    #[allow(clippy::op_ref, reason = "references have an operator of their own")]
    pub fn operators(n: u32) -> u32 {
        let mut board = Board([Mod(1), Mod(2), Mod(n % 97), digits(n).into_iter().map(Mod).sum()]);
        board[(n, n / 2)] <<= 3;
        board[(1, n)].0 += 1;
        let (a, b) = (&board[(0, 1)] + &board[(1, 1)], -board[(n, 0)] + 2 * board[(1, 0)]);
        digest([a.0, b.0, (a < b) as u32, (a >= b) as u32, (board[(0, 1)] != n) as u32])
    }

    impl From<bool> for Mod {
        fn from(flag: bool) -> Self {
            Mod(if flag { 5 } else { 6 })
        }
    }

    impl From<(u8, u8)> for Mod {
        fn from((a, b): (u8, u8)) -> Self {
            Mod(a as u32) + Mod(b.into())
        }
    }

    impl TryFrom<u32> for Mod {
        type Error = u32;
        fn try_from(n: u32) -> Result<Self, u32> {
            if n < 97 { Ok(Mod(n)) } else { Err(n - 97) }
        }
    }

    pub fn conversions(n: u32) -> u32 {
        fn value(x: impl Into<Mod>) -> u32 {
            x.into().0
        }
        let tried: Result<Mod, _> = n.try_into();
        digest([value(n > 9), value((n as u8, 3)), value(Mod(4)), tried.map_or_else(|over| over, value)])
    }

    #[derive(Clone, Default, PartialEq, PartialOrd)]
    struct Record {
        major: u8,
        weight: f32,
        rest: (bool, [i8; 2]),
        counted: Counted,
    }

    #[derive(PartialEq, PartialOrd)]
    struct Counted(u32);

    impl Clone for Counted {
        fn clone(&self) -> Self {
            Self(self.0 + 1)
        }
    }

    impl Default for Counted {
        fn default() -> Self {
            Self(7)
        }
    }

    pub fn derives(n: u32) -> u32 {
        let weight = f32::from_bits(if n & 4 == 0 { 0 } else { n | 0x7F00_0000 });
        let a = Record { major: n as u8 & 1, weight, rest: (n & 2 != 0, [0, -(n as i8 & 8)]), ..Default::default() };
        let b = Record::default().clone();
        let copies = [Some(a.clone())].clone();
        let order = a.partial_cmp(&b).map_or(9, |order| order as u32);
        digest([order, (a <= b) as u32, (a > b) as u32, (a == b) as u32, copies[0].as_ref().unwrap().counted.0])
    }
}

#[shader]
mod dispatch {
    use core::ops::{Deref, DerefMut};

    use crate::digest;

    trait Shape {
        const SIDES: u32;
        const CORNERS: u32 = Self::SIDES;
        type Size: Into<u32>;
        fn size(&self) -> Self::Size;
        fn score(&self) -> u32 {
            self.size().into() * Self::CORNERS
        }
    }

    trait Solid: Shape {
        fn volume(&self, depth: u32) -> u32 {
            self.score() * depth + Self::SIDES
        }
    }

    struct Square(u8);
    struct Dot;

    impl Shape for Square {
        const SIDES: u32 = 4;
        type Size = u8;
        fn size(&self) -> u8 {
            self.0
        }
    }

    impl Shape for Dot {
        const SIDES: u32 = 1;
        const CORNERS: u32 = 0;
        type Size = bool;
        fn size(&self) -> bool {
            true
        }
        fn score(&self) -> u32 {
            1000
        }
    }

    impl<A: Shape, B: Shape> Shape for (A, B) {
        const SIDES: u32 = A::SIDES + B::SIDES;
        type Size = u32;
        fn size(&self) -> u32 {
            self.0.score() + self.1.score()
        }
    }

    impl<T: Shape> Solid for T {}

    pub fn defaults(n: u32) -> u32 {
        (Square(n as u8), (Dot, Square(2))).volume(n % 5) + <Dot as Shape>::CORNERS + Shape::score(&Dot)
    }

    trait Describe {
        fn score(self) -> u32;
    }

    impl Describe for u32 {
        fn score(self) -> u32 {
            self % 10
        }
    }

    impl Describe for &u32 {
        fn score(self) -> u32 {
            20
        }
    }

    impl Describe for i32 {
        fn score(self) -> u32 {
            30
        }
    }

    impl Describe for Wrapper {
        fn score(self) -> u32 {
            40
        }
    }

    #[derive(Clone, Copy)]
    struct Wrapper([u32; 2]);

    impl Wrapper {
        fn score(&self) -> u32 {
            50
        }

        fn first(&self) -> u32 {
            60
        }
    }

    impl Deref for Wrapper {
        type Target = [u32; 2];
        fn deref(&self) -> &[u32; 2] {
            &self.0
        }
    }

    impl DerefMut for Wrapper {
        fn deref_mut(&mut self) -> &mut [u32; 2] {
            self.0[0] += 1;
            &mut self.0
        }
    }

    pub fn method_lookup(n: u32) -> u32 {
        let mut wrapper = Wrapper([n % 9, 3]);
        wrapper[1] += wrapper[0];
        wrapper.reverse();
        let (number, borrowed) = (&n, &wrapper);
        let scores =
            [n.score(), number.score(), Describe::score(7), wrapper.score(), borrowed.score(), wrapper.first()];
        digest(scores) ^ digest(wrapper.iter().copied())
    }
}

/// Only a marker keeps each blanket `impl` apart from its neighbours.
#[shader]
mod blankets {
    pub struct Fault(u32);
    pub struct Code(u32);
    pub struct Tagged<T>(T);

    impl<E: core::error::Error> From<E> for Fault {
        fn from(_: E) -> Self {
            Self(999)
        }
    }

    impl From<Code> for Fault {
        fn from(code: Code) -> Self {
            Self(code.0 / 3)
        }
    }

    impl<T: Copy + Into<u32>> From<Tagged<T>> for Fault {
        fn from(tagged: Tagged<T>) -> Self {
            Self(tagged.0.into() + 7)
        }
    }

    trait Weight {
        fn weight(&self) -> u32;
    }

    impl<T: Copy> Weight for Tagged<T> {
        fn weight(&self) -> u32 {
            1
        }
    }

    impl Weight for Tagged<Code> {
        fn weight(&self) -> u32 {
            self.0.0
        }
    }

    fn halved(n: u32) -> Result<u32, Fault> {
        if n % 2 == 1 { Err(Fault(n)) } else { Ok(n / 2) }
    }

    fn narrowed(n: u32) -> Result<u32, Fault> {
        Ok(u8::try_from(halved(n)?)?.into())
    }

    pub fn all(n: u32) -> [u32; 5] {
        let converted = [Fault::from(Code(n)).0, Fault::from(Tagged(n as u8)).0];
        let weights = [Tagged(n).weight(), Tagged(Code(n)).weight()];
        [narrowed(n).unwrap_or_else(|fault| fault.0), converted[0], converted[1], weights[0], weights[1]]
    }
}

#[shader]
fn beside_blanket_impls(n: u32) -> u32 {
    crate::digest(blankets::all(n))
}
