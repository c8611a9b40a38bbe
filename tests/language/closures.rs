//! Closures, and functions as values.

use shader_runtime::shader;

use crate::{digest, digits, note};

cases!(captures, moved_state, returned, functions_as_values, disjoint_fields, stored);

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
