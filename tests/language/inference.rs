//! Literals and variables that get their types from later use, or from the fallback.

use shader_runtime::prelude::*;

use crate::digest;

cases!(bounds_that_lead_to_themselves, later_use, fallback, through_casts, through_references, with_vectors);

#[shader]
fn later_use(n: u32) -> u32 {
    let ones = !0;
    let mut best = None;
    let shifted = 1 << (n % 8);
    let mut table = [Default::default(); 2];
    let same = |x| x;
    for i in 0..3 {
        if (n >> i) & 1 == 1 {
            best = Some(i);
        }
    }
    table[n as usize % 2] = n as i8 ^ same(ones) ^ shifted;
    digest([table[0] as u32, table[1] as u32, best.unwrap_or(9u64) as u32, ones as u32])
}

#[shader]
fn fallback(n: u32) -> u32 {
    let (tenth, top) = (0.1, 1 << (n % 32));
    let mut sum = 0.0;
    for _ in 0..n % 9 {
        sum += tenth;
    }
    digest([(sum * 1e17) as u64 as u32, (top >> 3) as u32, (top as f64 * 0.5) as i32 as u32])
}

#[shader]
#[allow(clippy::unnecessary_cast, reason = "the cast gives the literal its type")]
fn through_casts(n: u32) -> u32 {
    let wide = 0xFF_FFFF_FFFFu64 as u32 ^ (!0 as u64 >> (n % 64)) as u32;
    let mixed = ((1 << (n % 32)) as u64 >> 32) as u32;
    digest([wide, mixed, -1i8 as u32, (200 + (n > 5) as i32) as i8 as u32, (1.0 / 4.0 * 3e9) as u32])
}

#[shader]
fn through_references(n: u32) -> u32 {
    let bytes = n.to_le_bytes();
    let mut sum = 0;
    for byte in &bytes {
        sum ^= byte / 2 + 1;
        sum |= !byte & 1 << 7;
    }
    let scaled: f32 = [0.1, 0.2f32].iter().map(|x| 2.0 * x + -x).sum();
    sum as u32 ^ scaled.to_bits()
}

#[shader]
fn with_vectors(n: u32) -> u32 {
    let (scale, offset) = (0.1, 3);
    let point: Vec2 = 2.0 * vec2(n as f32, 1.0) * scale + 0.25;
    let cell: UVec2 = (1 + uvec2(n % 9, 2) * offset) << 1;
    digest([point.x.to_bits(), point.y.to_bits(), cell.x, cell.y])
}

#[shader]
mod sampling {
    pub trait Draw<T> {
        fn draw(&mut self) -> T;
    }

    pub struct Stream(pub u32);

    impl Draw<u32> for Stream {
        fn draw(&mut self) -> u32 {
            self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(1);
            self.0 >> 8
        }
    }

    impl Draw<bool> for Stream {
        fn draw(&mut self) -> bool {
            Draw::<u32>::draw(self) % 2 == 1
        }
    }

    impl<A, B> Draw<(A, B)> for Stream
    where
        Stream: Draw<A> + Draw<B>,
    {
        fn draw(&mut self) -> (A, B) {
            (self.draw(), self.draw())
        }
    }

    impl<T> Draw<Option<T>> for Stream
    where
        Stream: Draw<T>,
    {
        fn draw(&mut self) -> Option<T> {
            Draw::<bool>::draw(self).then(|| self.draw())
        }
    }

    pub fn drawn<T>(stream: &mut Stream) -> T
    where
        Stream: Draw<T>,
    {
        stream.draw()
    }
}

#[shader]
fn bounds_that_lead_to_themselves(n: u32) -> u32 {
    use sampling::{Draw, Stream, drawn};
    let mut stream = Stream(n);
    let first: u32 = drawn(&mut stream);
    let (maybe, (flag, last)): (Option<u32>, (bool, u32)) = stream.draw();
    first ^ maybe.unwrap_or(5) ^ (last << flag as u32)
}
