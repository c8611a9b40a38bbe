//! Closures, and functions as values.

use shader_runtime::shader;

use crate::{digest, digits, note};

cases!(
    captures,
    moved_state,
    returned,
    functions_as_values,
    disjoint_fields,
    stored,
    refilled,
    repointed,
    split_ways,
    escaping,
    generic_state
);

#[shader]
fn repeat(times: u32, mut action: impl FnMut(u32)) {
    (0..times).for_each(&mut action);
    action(99);
}

#[shader]
fn captures(n: u32) -> u32 {
    let (mut hash, scale) = (0, n % 7);
    let scaled = |x| x * scale;
    let scale = 100;
    repeat(n % 4, |i| {
        if i == 1 {
            return;
        }
        repeat(i % 3, |j| note(&mut hash, scaled(j) + scale));
    });
    hash
}

#[shader]
fn moved_state(n: u32) -> u32 {
    let mut count = n % 10;
    let mut next = move || {
        count += 1;
        count
    };
    let first = next();
    let mut fork = next;
    count += 50;
    digest([first, next(), next(), fork(), count])
}

#[shader]
fn returned(n: u32) -> u32 {
    fn adder(amount: u32) -> impl Fn(u32) -> u32 + Copy {
        move |x| x + amount
    }
    fn compose<A, B, C>(f: impl Fn(A) -> B, g: impl Fn(B) -> C) -> impl Fn(A) -> C {
        move |x| g(f(x))
    }
    fn once<F: FnOnce() -> T, T>(f: F) -> T {
        f()
    }
    let curried = |a: u32| move |b: u32| a * 10 + b;
    compose(adder(n % 5), compose(curried(n % 3), |x| x as u8))(once(|| n % 100)) as u32
}

#[shader]
fn functions_as_values(n: u32) -> u32 {
    struct Id(u32);
    fn square(x: u32) -> u32 {
        x * x
    }
    let root = u32::isqrt;
    let largest = digits(n).into_iter().map(square).fold(0, u32::max);
    digest(digits(n).map(Id).map(|id| id.0).map(Some).map(Option::unwrap_or_default)) ^ largest ^ root(n)
}

#[shader]
fn disjoint_fields(n: u32) -> u32 {
    let mut state = (n % 5, [1, 2], n % 3);
    let mut bump = |at: usize| state.1[at] += state.0;
    state.2 += 4;
    bump(n as usize % 2);
    let frozen = move || state.2;
    state.2 += 1;
    let inner = &mut state;
    let mut through = move || inner.0 += 7;
    through();
    digest([state.0, state.1[0], state.1[1], state.2, frozen()])
}

#[shader]
fn stored(n: u32) -> u32 {
    struct Cache<F> {
        compute: F,
        value: Option<u32>,
    }
    impl<F: FnMut() -> u32> Cache<F> {
        fn get(&mut self) -> u32 {
            match self.value {
                Some(value) => value,
                None => *self.value.insert((self.compute)()),
            }
        }
    }
    let mut calls = 0;
    let compute = || {
        calls += 1;
        n % 19
    };
    let mut cache = Cache { compute, value: (n > 999).then_some(3) };
    cache.get() + cache.get() + calls * 100
}

#[shader]
struct Token(u32);

/// A closure that uses a variable up keeps the old value, whatever is assigned later.
#[shader]
fn refilled(n: u32) -> u32 {
    fn spend(token: Token) -> u32 {
        token.0
    }
    fn later<T>(mut first: T, second: T, spend: impl Fn(T) -> u32) -> u32 {
        let old = || spend(first);
        first = second;
        old().wrapping_mul(3) ^ spend(first)
    }
    fn deferred(token: Token, action: impl FnOnce(Token) -> u32) -> impl FnOnce() -> u32 {
        || action(token)
    }
    let (mut token, mut maybe) = (Token(n), Some(Token(n / 2)));
    let old = || token.0.wrapping_add(spend(token));
    let matched = || if let Some(token) = maybe { spend(token) } else { 7 };
    (token, maybe) = (Token(5), None);
    let kept = [maybe.map_or(9, spend), later(Token(n), Token(1), spend), deferred(Token(n), spend)()];
    digest([old(), matched(), spend(token), digest(kept)])
}

/// A closure that reads through a reference borrows what it refers to, and not the reference.
#[shader]
fn repointed(n: u32) -> u32 {
    let (all, mut a, mut b) = (digits(n), 1, 2);
    let (mut rest, mut target) = (&all[..], &mut a);
    let first = || rest[0];
    let mut bump = || *target += 10;
    (rest, target) = (&rest[1..], &mut b);
    bump();
    *target += 100;
    digest([first(), rest[0], a, b])
}

#[shader]
fn split_ways(n: u32) -> u32 {
    let (mut a, mut b) = (n % 5, n % 7);
    let mut state = (Token(n % 3), (0, &mut a), Token(4));
    let once = || {
        let mut inner = || *state.1.1 += 1;
        inner();
        let (token, (ref mut count, _), _) = state;
        *count += token.0;
    };
    (state.0, state.1.1, state.2.0) = (Token(50), &mut b, 6);
    once();
    digest([state.0.0, state.1.0, state.2.0, a, b])
}

#[shader]
fn escaping(n: u32) -> u32 {
    let (all, offset) = (digits(n), n as usize % 2);
    let picked = (0..2).map(|at| &all[at + offset]).max();
    picked.map_or(0, |digit| *digit)
}

#[shader]
fn generic_state(n: u32) -> u32 {
    fn twice<T: Copy + core::ops::Add<Output = T>>(mut sum: T, items: [T; 2]) -> T {
        items.into_iter().for_each(|item| sum = sum + item);
        sum = sum + sum;
        sum
    }
    twice(n % 9, [n % 4, 3])
}
