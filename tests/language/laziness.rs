//! An adapter asks for the items that std's asks for, and no others.

use core::iter;

use shader_runtime::shader;

use crate::{digest, digits, note};

cases!(
    zipped_closures,
    zipped_by_ref,
    skipped_past_the_end,
    jumps,
    unfused,
    hints,
    own_clones,
    characters,
    open_ranges,
    own_length
);

#[shader]
fn zipped_closures(n: u32) -> u32 {
    let (all, mut seen, mut hash) = (digits(n), 0, 0);
    let short = &all[..n as usize % 9];
    for (a, b) in all
        .iter()
        .map(|x| {
            note(&mut seen, *x);
            x + 1
        })
        .zip(short)
    {
        note(&mut hash, a * b);
    }
    // Neither of these is reached by position, so the left one gives an item too many.
    for (a, b) in all
        .iter()
        .map(|x| {
            note(&mut seen, *x);
            x + 2
        })
        .zip(short.iter().rev())
    {
        note(&mut hash, a * b);
    }
    for (a, b) in all
        .into_iter()
        .map(|x| {
            note(&mut seen, x);
            x + 3
        })
        .zip(0..n % 5)
    {
        note(&mut hash, a * b);
    }
    let pairs = all
        .into_iter()
        .rev()
        .map(|x| {
            note(&mut seen, x);
            x + 4
        })
        .zip(short.iter().rev());
    let sum: u32 = pairs.enumerate().map(|(at, (a, b))| a * b + at as u32).sum();
    // The division would panic on the item after the last.
    let quotients: u32 = (0..9).map(|x| 100 / (n % 9 - x)).zip(short).map(|(a, b)| a + b).sum();
    digest([seen, hash, sum, quotients])
}

#[shader]
fn zipped_by_ref(n: u32) -> u32 {
    let all = digits(n);
    let (mut items, mut hash) = (all.iter(), 0);
    items.by_ref().zip(0..n % 3).for_each(|(a, b)| note(&mut hash, a + b));
    for (a, b) in items.by_ref().zip(0..n % 2) {
        note(&mut hash, a + b);
    }
    items.by_ref().zip((0..n % 4).filter(|x| x % 2 == 0)).for_each(|(a, b)| note(&mut hash, a + b));
    hash ^ digest(items.copied())
}

#[shader]
fn skipped_past_the_end(n: u32) -> u32 {
    let (all, mut seen, by) = (digits(n), 0, n as usize % 13);
    let sum: u32 = all
        .iter()
        .map(|x| {
            note(&mut seen, *x);
            x + 1
        })
        .skip(by)
        .take(2)
        .sum();
    let stepped = digest(
        all.iter()
            .map(|x| {
                note(&mut seen, *x);
                x + 1
            })
            .skip(by)
            .take(2),
    );
    let zipped = digest(
        all.iter()
            .map(|x| {
                note(&mut seen, *x);
                x + 1
            })
            .skip(by)
            .zip(0..2)
            .map(|(a, b)| a + b),
    );
    digest([sum, stepped, zipped, seen])
}

#[shader]
fn jumps(n: u32) -> u32 {
    let (all, mut seen) = (digits(n), 0);
    let [len, by, ..] = all.map(|digit| digit as usize % 9);
    let mut taken = all.iter().inspect(|x| note(&mut seen, **x)).take(len);
    let ends = [taken.nth(by / 3), taken.nth_back(by % 3), taken.next()].map(|end| *end.unwrap_or(&99));
    let back = all
        .iter()
        .map(|x| {
            note(&mut seen, *x);
            x + 1
        })
        .zip(&all[..len])
        .next_back()
        .map_or(0, |(a, b)| a + b);
    let pairs = (0..9)
        .map(|x| {
            note(&mut seen, x);
            x + 1
        })
        .zip(all);
    let sum: u32 = pairs.skip_while(|(_, b)| *b < 8).map(|(a, b)| a * b).sum();
    digest(ends) ^ digest([back, sum, seen])
}

#[shader]
fn unfused(n: u32) -> u32 {
    let mut calls = n % 4;
    let outer = iter::from_fn(|| {
        calls += 1;
        (!calls.is_multiple_of(3)).then_some(calls)
    });
    let mut items = outer.flat_map(|x| [x, x + 10]);
    digest((0..8).map(|_| items.next().unwrap_or(99)))
}

#[shader]
fn hints(n: u32) -> u32 {
    let all = digits(n);
    let items = || all[..n as usize % 9].iter().copied();
    let hints = [
        items().take_while(|x| *x > 2).size_hint(),
        items().skip_while(|x| *x > 2).size_hint(),
        items().map_while(|x| x.checked_sub(2)).size_hint(),
        items().scan(0, |_, x| Some(x)).size_hint(),
        items().cycle().take(20).size_hint(),
        iter::successors(n.checked_sub(9), |x| x.checked_sub(1)).size_hint(),
    ];
    let mut peekable = items().peekable();
    let first = peekable.peek().copied().unwrap_or(77);
    digest(hints.map(|(low, high)| (low * 100 + high.unwrap_or(99)) as u32)) ^ digest(peekable.rev()) ^ first
}

#[shader]
mod copies {
    /// Each clone is a generation later.
    pub struct Generation(pub u32);

    impl Clone for Generation {
        fn clone(&self) -> Self {
            Self(self.0 + 1)
        }
    }

    impl Iterator for Generation {
        type Item = u32;

        fn next(&mut self) -> Option<u32> {
            self.0 += 1;
            (!self.0.is_multiple_of(4)).then_some(self.0)
        }
    }
}

#[shader]
fn own_clones(n: u32) -> u32 {
    let mut all: [_; 4] = core::array::from_fn(|_| copies::Generation(0));
    all[..n as usize % 5].fill(copies::Generation(n % 100));
    let repeated = iter::repeat_n(copies::Generation(n % 50), n as usize % 4).map(|it| it.0);
    digest(all.iter().map(|it| it.0).chain(repeated).chain(copies::Generation(n % 8).cycle().take(7)))
}

#[shader]
fn characters(n: u32) -> u32 {
    let start = char::from_u32(0xD7FA + n % 6).unwrap_or('a');
    let (end, by) = (char::from_u32(0xE000 + n % 3).unwrap_or('z'), n as usize % 7);
    let codes =
        (start..end).chain((start..=end).rev()).chain((start..).skip(by).take(3)).chain((start..end).step_by(2));
    let last = ('\u{10FFFD}'..=char::MAX).nth(by).map_or(0, u32::from);
    digest(codes.map(u32::from)) ^ digest([(start..end).count() as u32, last, digest(('a'..='e').map(u32::from))])
}

#[shader]
fn open_ranges(n: u32) -> u32 {
    let far = (n as u8 / 4..).nth(n as usize % 190).unwrap_or(0);
    let signed = (-100i8..).nth(n as usize % 220).unwrap_or(0);
    digest([far.into(), signed as u32, (n / 2..).step_by(1000).nth(3).unwrap_or(0)])
}

#[shader]
mod countdown {
    /// It has a `len`, and no `size_hint`.
    pub struct Between(pub u32, pub u32);

    impl Iterator for Between {
        type Item = u32;

        fn next(&mut self) -> Option<u32> {
            (self.0 < self.1).then(|| {
                self.0 += 1;
                self.0
            })
        }
    }

    impl DoubleEndedIterator for Between {
        fn next_back(&mut self) -> Option<u32> {
            (self.0 < self.1).then(|| {
                self.1 -= 1;
                self.1 + 1
            })
        }
    }

    impl ExactSizeIterator for Between {
        fn len(&self) -> usize {
            (self.1 - self.0) as usize
        }
    }
}

#[shader]
fn own_length(n: u32) -> u32 {
    let items = || countdown::Between(2, 2 + n % 7);
    let lens = [items().by_ref().rev().fuse().len(), items().rposition(|x| x == 4).unwrap_or(99)];
    digest(items().map(|x| x + 10).enumerate().rev().map(|(at, x)| at as u32 * x)) ^ digest(lens.map(|len| len as u32))
}
