//! Iterator sources, adapters and consumers.

use core::iter;

use shader_runtime::shader;

use crate::{digest, digits, note};

cases!(
    ranges,
    adapters,
    stateful,
    reversed,
    nested,
    sources,
    searches,
    extremes,
    partly_consumed,
    laziness,
    own,
    narrowed,
    narrowed_at_limits
);

#[shader]
fn ranges(n: u32) -> u32 {
    let top = digest((250 + (n % 6) as u8..=255).map(u32::from));
    let signed = digest((i8::MIN..=n as i8).step_by(100).map(|i| i as u32));
    let back = digest((n % 5..n % 17).rev().step_by(3)) ^ digest((n % 5..=n % 17).step_by(3).map(|i| i + 1));
    let letters = digest(('a'..='e').map(|letter| letter as u32));
    digest([
        top,
        signed,
        back,
        letters,
        digest((n % 9..).take(2)),
        (3..n % 9).len() as u32,
        (2..40).contains(&n) as u32,
    ])
}

#[shader]
fn adapters(n: u32) -> u32 {
    let (all, k) = (digits(n), n as usize % 5);
    digest([
        digest(all.iter().copied().filter(|x| x % 2 == 1).skip(k).take(2)),
        digest(all.iter().enumerate().filter_map(|(i, x)| x.checked_sub(i as u32))),
        digest(all.iter().zip(&all[k..]).zip(1..).map(|((a, b), c)| a * b + c)),
        digest(all[..k].iter().chain(&all[6..]).cloned()),
        digest(all.into_iter().step_by(k + 1).fuse()),
        digest(all[..k].iter().cycle().take(6).copied()),
    ])
}

#[shader]
fn stateful(n: u32) -> u32 {
    let all = digits(n);
    let sums = all.iter().scan(0, |sum, x| {
        *sum += x;
        (*sum < 40).then_some(*sum)
    });
    let mut hash = digest(sums) ^ digest(all.into_iter().skip_while(|&x| x > 7).take_while(|&x| x < 13));
    note(&mut hash, digest(all.iter().map_while(|x| x.checked_sub(2))));
    let mut items = all.iter().peekable();
    while let Some(item) = items.next() {
        while items.next_if(|next| *next <= item).is_some() {}
        note(&mut hash, item + items.peek().map_or(99, |next| **next));
    }
    hash
}

#[shader]
fn reversed(n: u32) -> u32 {
    let (all, k) = (digits(n), n as usize % 10);
    digest([
        digest(all.iter().enumerate().skip(k).rev().map(|(i, x)| i as u32 * x)),
        digest(all.iter().zip(0..k as u32).rev().map(|(a, b)| a + b)),
        digest(all.into_iter().take(k).rev()),
        digest(all.into_iter().step_by(k + 1).rev()),
        digest(all.into_iter().filter(|&x| x > 4).chain(0..2).rev()),
        all.iter().rfold(0, |sum, x| sum * 3 + x),
        all.into_iter().nth_back(k).unwrap_or(99),
    ])
}

#[shader]
fn nested(n: u32) -> u32 {
    let grid = [[n % 3, n % 5], [n % 7, 1]];
    let pairs = (0..n % 4).flat_map(|y| (y..3).map(move |x| x * 10 + y));
    let some = digits(n).map(|x| x.checked_sub(8));
    digest([digest(pairs), digest(grid.into_iter().flatten().rev()), digest(some.iter().flatten().copied())])
}

#[shader]
fn sources(n: u32) -> u32 {
    let mut left = n % 5;
    let countdown = iter::from_fn(|| {
        left = left.checked_sub(1)?;
        Some(left)
    });
    digest([
        digest(countdown),
        digest(iter::successors(Some(n), |&x| (x > 0).then_some(x / 100))),
        digest(iter::once(n).chain(iter::empty()).chain(iter::repeat_n(7, n as usize % 3))),
        digest(iter::zip(iter::repeat(n), iter::repeat_with(|| 3).take(2)).map(|(a, b)| a / b)),
    ])
}

#[shader]
fn searches(n: u32) -> u32 {
    let all = digits(n);
    let places = [all.iter().position(|&x| x > 9), all.iter().rposition(|&x| x > 9)];
    let found = [
        all.iter().find(|x| **x > 11).copied(),
        all.into_iter().rfind(|x| *x > 11),
        all.iter().find_map(|x| x.checked_sub(13)),
        all.into_iter().take_while(|x| x % 3 != 1).last(),
        all.iter().try_fold(1u8, |product, &x| product.checked_mul(x as u8 + 1)).map(u32::from),
    ];
    let flags = [all.iter().any(|&x| x % 5 == 3), all.iter().all(|&x| x < 14), all.iter().rev().is_sorted()];
    let order = all[..3].iter().cmp(&all[3..5]) as u32 ^ all.iter().eq(all.iter().rev()) as u32;
    digest(places.map(|at| at.map_or(9, |at| at as u32)))
        ^ digest(found.map(|x| x.unwrap_or(99)))
        ^ digest(flags.map(u32::from))
        ^ order
}

#[shader]
fn extremes(n: u32) -> u32 {
    let all = digits(n);
    let part = &all[..n as usize % 9];
    let indexed = || part.iter().map(|x| x / 4).enumerate();
    let ties = [
        indexed().max_by_key(|&(_, x)| x),
        indexed().min_by_key(|&(_, x)| x),
        indexed().max_by(|a, b| (a.1 as f32).total_cmp(&(b.1 as f32))),
        indexed().min_by(|a, b| (a.1 as f32).partial_cmp(&(b.1 as f32)).unwrap()),
        indexed().reduce(|a, b| (a.0 + b.0, a.1 ^ b.1)),
    ];
    let mean = part.iter().map(|&x| x as f32 * 0.1).sum::<f32>();
    let product: u64 = part.iter().map(|&x| u64::from(x) + 1).product();
    digest(ties.map(|tie| tie.map_or(99, |(i, _)| i as u32)))
        ^ digest([*part.iter().max().unwrap_or(&99), *part.iter().min().unwrap_or(&99), mean.to_bits(), product as u32])
}

#[shader]
fn partly_consumed(n: u32) -> u32 {
    let all = digits(n);
    let mut items = all.iter();
    let head: u32 = items.by_ref().take_while(|&&x| x > 5).sum();
    let saved = items.clone();
    let skipped = items.nth(n as usize % 3).copied().unwrap_or(99);
    let back = items.next_back().copied().unwrap_or(99);
    digest([head, skipped, back, items.len() as u32, saved.count() as u32, digest(items.as_slice().iter().copied())])
}

#[shader]
fn laziness(n: u32) -> u32 {
    let (all, k, mut seen) = (digits(n), n as usize % 10, 0);
    let a = digest(all.into_iter().inspect(|&x| note(&mut seen, x)).skip(k).take(2));
    let b = digest((0..6).inspect(|&x| note(&mut seen, x)).zip(0..k).map(|(x, _)| x));
    let c = digest(all.into_iter().inspect(|&x| note(&mut seen, x)).step_by(k + 1).take(2));
    let d = all.into_iter().inspect(|&x| note(&mut seen, x)).take(k).next_back().unwrap_or(0);
    digest([a, b, c, d, seen])
}

/// Iterators that only count are cut down at once by `skip`, `take` and `step_by`.
#[shader]
fn narrowed(n: u32) -> u32 {
    let (all, j, k) = (digits(n), n as usize % 10, n as usize / 10 % 4);
    let indexed = |(i, x): (usize, u32)| i as u32 * 16 + x;
    let mut both = all.iter().copied().enumerate().take(j).skip(k);
    let ends = [both.next_back(), both.nth(1)].map(|item| item.map_or(99, indexed));
    digest([
        digest(all.into_iter().enumerate().skip(j).step_by(k + 1).map(indexed)),
        digest(all.into_iter().skip(k).take(j).enumerate().step_by(2).rev().map(indexed)),
        digest((k..).zip(all).skip(1).take(j).map(indexed)),
        digest((k..j).zip(all).take(5).skip(k).rev().map(indexed)),
        digest(all.windows(2).skip(k).take(j).step_by(2).map(|pair| pair[0] ^ pair[1])),
        digest(all.into_iter().rev().skip(k).step_by(j + 1).take(2)),
        digest(ends),
        both.len() as u32,
    ])
}

#[shader]
fn narrowed_at_limits(n: u32) -> u32 {
    let (far, start) = (n as usize, n as i8);
    digest([
        digest((start..i8::MAX).skip(far).take(3).map(|i| i as u32)),
        digest((start..100).take(far).rev().take(2).map(|i| i as u32)),
        digest((250..255u8).step_by(far.max(1)).map(u32::from)),
        digest((n..u32::MAX).skip(far).step_by(far / 2 + 1).take(3)),
        digest((u64::MAX - 5..u64::MAX).take(far).skip(2).map(|i| i as u32)),
        (n..7).skip(far).len() as u32,
    ])
}

#[shader]
mod collatz {
    pub struct Collatz(pub u64);

    impl Iterator for Collatz {
        type Item = u64;

        fn next(&mut self) -> Option<Self::Item> {
            let now = self.0;
            self.0 = if now.is_multiple_of(2) { now / 2 } else { 3 * now + 1 };
            (now > 1).then_some(now)
        }
    }

    pub struct Bag(pub [u32; 8]);

    impl Bag {
        pub fn odd(&self) -> impl Iterator<Item = u32> + '_ {
            self.0.iter().copied().filter(|x| x & 1 == 1)
        }
    }

    impl<'a> IntoIterator for &'a Bag {
        type Item = &'a u32;
        type IntoIter = core::slice::Iter<'a, u32>;

        fn into_iter(self) -> Self::IntoIter {
            self.0.iter()
        }
    }
}

#[shader]
fn own(n: u32) -> u32 {
    let bag = collatz::Bag(digits(n));
    let mut hash = digest(bag.odd());
    for (step, digit) in collatz::Collatz(n.into()).skip(1).zip(&bag) {
        note(&mut hash, step as u32 ^ digit);
    }
    hash
}
