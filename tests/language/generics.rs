//! Generic functions and types.

use shader_runtime::shader;

use self::containers::{matrices, numbers, ring};

cases!(bounds_on_associated_types, ring, matrices, numbers);

#[shader]
mod containers {
    use core::marker::PhantomData;
    use core::ops::{Add, Mul};

    use crate::{digest, digits};

    struct Ring<T, const N: usize = 3> {
        items: [T; N],
        next: usize,
    }

    impl<T: Copy + Default, const N: usize> Ring<T, N> {
        const LAST: usize = N - 1;

        fn new() -> Self {
            Self { items: [T::default(); N], next: 0 }
        }

        fn push(&mut self, item: T) -> T {
            self.next = if self.next == Self::LAST { 0 } else { self.next + 1 };
            core::mem::replace(&mut self.items[self.next], item)
        }
    }

    pub fn ring(n: u32) -> u32 {
        let mut bytes: Ring<u8> = Ring::new();
        let mut pairs = Ring::<_, { 1 + 1 }>::new();
        digest(digits(n).map(|digit| pairs.push((bytes.push(digit as u8), digit)).0 as u32))
    }

    #[derive(Clone, Copy)]
    struct Matrix<T, const R: usize, const C: usize>([[T; C]; R]);

    impl<T, const R: usize, const K: usize, const C: usize> Mul<Matrix<T, K, C>> for Matrix<T, R, K>
    where
        T: Copy + Default + Add<Output = T> + Mul<Output = T>,
    {
        type Output = Matrix<T, R, C>;

        fn mul(self, other: Matrix<T, K, C>) -> Self::Output {
            use core::array::from_fn;
            Matrix(from_fn(|r| from_fn(|c| (0..K).fold(T::default(), |sum, k| sum + self.0[r][k] * other.0[k][c]))))
        }
    }

    pub fn matrices(n: u32) -> u32 {
        let [a, b, c, ..] = digits(n);
        let whole = Matrix([[a, b, c], [1, 2, 3]]) * Matrix([[c], [a], [7]]);
        let real = Matrix([[a as f32, 0.5]]) * Matrix([[2.0], [b as f32]]);
        digest([whole.0[0][0], whole.0[1][0], real.0[0][0].to_bits()])
    }

    trait Unit {
        const PER_METER: u32;
    }

    enum Milli {}

    impl Unit for Milli {
        const PER_METER: u32 = 1000;
    }

    struct Length<U>(u32, PhantomData<U>);

    impl<U: Unit> Length<U> {
        fn meters(&self) -> u32 {
            self.0 / U::PER_METER
        }
    }

    enum Either<L, R> {
        Left(L),
        Right(R),
    }

    fn larger<T: PartialOrd>(a: T, b: T) -> Either<T, T> {
        if a > b { Either::Left(a) } else { Either::Right(b) }
    }

    fn shift<const LEFT: bool, const BY: i32>(n: u32) -> u32 {
        if LEFT { n << BY.abs() } else { n >> BY.abs() }
    }

    fn total<I>(items: I) -> u32
    where
        I: IntoIterator,
        I::Item: Into<u32>,
    {
        items.into_iter().map(Into::into).sum()
    }

    pub fn numbers(n: u32) -> u32 {
        let (Either::Left((a, _)) | Either::Right((_, a))) = larger((n % 3, n % 5), (1, 2));
        let length = Length::<Milli>(n, PhantomData);
        digest([a, length.meters(), shift::<true, -3>(n), shift::<false, 2>(n), total(n.to_le_bytes()), total([n > 5])])
    }
}

#[shader]
mod bounded {
    use core::fmt::LowerHex;
    use core::hash::Hash;

    fn changes<I: Iterator<Item: PartialEq + Copy>>(mut items: I) -> u32 {
        let first = items.next();
        items.fold((first, 0), |(last, count), item| (Some(item), count + u32::from(last != Some(item)))).1
    }

    fn total(items: impl IntoIterator<Item: Into<u32>>) -> u32 {
        items.into_iter().map(|item| item.into()).sum()
    }

    fn narrowed<T: TryFrom<u32, Error: core::error::Error> + Default + Hash + LowerHex + Unpin>(n: u32) -> T {
        T::try_from(n).unwrap_or_default()
    }

    pub fn run(n: u32) -> u32 {
        changes(n.to_le_bytes().iter()) + 4 * total(n.to_le_bytes()) + u32::from(narrowed::<u16>(n))
    }
}

#[shader]
fn bounds_on_associated_types(n: u32) -> u32 {
    bounded::run(n)
}
