//! Function pointers and `&dyn Trait`.

use std::hash::Hasher;
use std::ops::AddAssign;

use rand_core::{RngCore, SeedableRng};

type Step = fn(u32) -> u32;

fn double(n: u32) -> u32 {
    n.wrapping_mul(2)
}

fn shifted<const BY: u32>(n: u32) -> u32 {
    n >> BY
}

const STEPS: &[Step] = &[double, shifted::<3>, u32::count_ones, |n| n ^ 0x55, u32::reverse_bits, std::ops::Not::not];

fn table_of_functions(n: u32) -> u32 {
    let chosen = STEPS[n as usize % STEPS.len()];
    STEPS.iter().fold(chosen(n), |sum, step| step(sum) ^ n)
}

fn branches_without_a_type(n: u32) -> u32 {
    let first = if n > 9 {
        double
    } else if n > 2 {
        shifted::<1>
    } else {
        |n: u32| n + 7
    };
    let second = match n % 4 {
        0 => u32::wrapping_add,
        1 => u32::min,
        2 => |a: u32, b: u32| a ^ b,
        _ if n == 4 => unreachable!(),
        _ => u32::wrapping_mul,
    };
    let makers = [Some, |_: u32| None];
    second(first(n), 77) ^ makers[n as usize % 2](n).map(first).unwrap_or(5) ^ [double, shifted::<2>][n as usize & 1](n)
}

#[derive(Clone, Copy)]
struct Machine {
    step: Step,
    finish: Option<fn(&mut u32, bool)>,
}

fn choose(n: u32) -> Step {
    if n & 1 == 0 {
        return shifted::<1>;
    }
    |n| n.wrapping_mul(3).wrapping_add(1)
}

fn pointers_that_change_in_a_loop(mut n: u32) -> u32 {
    let mut machine = Machine { step: double as Step, finish: None };
    for round in 0..n % 11 {
        n = (machine.step)(n);
        machine.step = choose(n);
        if round == 3 {
            machine.finish = Some(|n, is_odd| *n ^= 100 + u32::from(is_odd));
        }
    }
    if let Some(finish) = Clone::clone(&machine).finish {
        let is_odd = n & 1 == 1;
        finish(&mut n, is_odd);
    }
    n
}

/// Each state gives the next.
struct State(fn(u32) -> State, u32);

fn even(n: u32) -> State {
    State(if n & 1 == 1 { odd } else { even }, 2)
}

fn odd(n: u32) -> State {
    State(if n & 2 == 2 { even } else { odd }, 3)
}

fn state_machine(n: u32) -> u32 {
    (0..n % 9).fold((even(n), 0), |(state, sum), at| (state.0(n >> at), sum * 2 + state.1)).1
}

mod shapes {
    pub trait Named {
        fn code(&self) -> u32 {
            1
        }
    }

    pub trait Shape: Named {
        fn area(&self) -> u32;
        fn grow(&mut self, by: u32);
        fn twice(&self) -> u32 {
            self.area().wrapping_mul(2).wrapping_add(self.code())
        }
    }

    impl dyn Shape + '_ {
        pub fn is_large(&self) -> bool {
            self.area() > 500
        }
    }

    pub struct Square(pub u32);
    pub struct Strip(pub [u32; 5]);
    pub struct Scaled<'s>(pub &'s dyn Shape, pub u32);

    impl Named for Square {}
    impl Shape for Square {
        fn area(&self) -> u32 {
            self.0.wrapping_mul(self.0)
        }
        fn grow(&mut self, by: u32) {
            self.0 = self.0.wrapping_add(by);
        }
    }

    impl Named for Strip {
        fn code(&self) -> u32 {
            self.0[4]
        }
    }
    impl Shape for Strip {
        fn area(&self) -> u32 {
            self.0.iter().fold(0, |sum, part| sum ^ part)
        }
        fn grow(&mut self, by: u32) {
            self.0[by as usize % 5] ^= by;
        }
        fn twice(&self) -> u32 {
            0
        }
    }

    impl Named for Scaled<'_> {}
    impl Shape for Scaled<'_> {
        fn area(&self) -> u32 {
            self.0.area().wrapping_mul(self.1)
        }
        fn grow(&mut self, by: u32) {
            self.1 ^= by;
        }
    }
}

fn trait_objects(n: u32) -> u32 {
    use shapes::{Scaled, Square, Strip};
    let (square, strip) = (Square(n % 50), Strip([n, 1, 2, 3, 4]));
    let scaled = Scaled(if n & 4 == 0 { &square } else { &strip }, 3);
    let all: [&dyn shapes::Shape; 5] = [&square, &strip, &scaled, &Scaled(&scaled, 5), &Square(3)];
    let chosen = all[n as usize % 5];
    let named: &dyn shapes::Named = chosen;
    all.iter().fold(chosen.twice() ^ named.code(), |sum, shape| sum.rotate_left(3) ^ shape.area())
        ^ u32::from(chosen.is_large())
}

fn changes_through_a_trait_object(n: u32) -> u32 {
    use shapes::{Shape, Square, Strip};
    fn grow_twice<S: Shape + ?Sized>(shape: &mut S, by: u32) {
        shape.grow(by);
        S::grow(shape, 1);
    }
    let (mut square, mut strip) = (Square(n), Strip([5, 6, 7, 8, n]));
    for round in 0..n % 6 {
        let shape = if (n >> round) & 1 == 0 { &mut square } else { &mut strip as &mut dyn Shape };
        grow_twice(shape, round + n % 7);
    }
    square.area() ^ strip.area()
}

fn closures_behind_dyn(n: u32) -> u32 {
    fn repeat(times: u32, action: &mut dyn FnMut(u32)) {
        (0..times).for_each(action);
    }
    fn constant() -> &'static dyn Fn(u32, u32) -> u32 {
        &|a, b| a.min(b)
    }
    let (mut sum, offset) = (0u32, n / 3);
    repeat(n % 5, &mut |i| sum = sum.wrapping_add(i + offset));
    let mixers: [&dyn Fn(u32, u32) -> u32; 3] = [&move |a, b| a ^ b ^ offset, &u32::wrapping_sub, constant()];
    mixers[n as usize % 3](sum, n)
}

fn traits_of_other_crates(n: u32) -> u32 {
    fn total(numbers: &mut dyn Iterator<Item = u32>) -> u32 {
        let (hint, second) = (numbers.size_hint().0 as u32, numbers.nth(1).unwrap_or(9));
        numbers.map(|it| it + 1).fold(hint + second, u32::wrapping_add)
    }
    let (mut rising, mut listed) = (0..n % 7, [4, n / 2, 6].into_iter().rev());
    let (mut pcg, mut xoshiro) = (rand_pcg::Pcg32::new(n.into(), 1), rand_xoshiro::SplitMix64::seed_from_u64(n.into()));
    let generator: &mut (dyn RngCore + Send) = if n & 2 == 0 { &mut pcg } else { &mut xoshiro };
    let (mut hasher, mut count) = (siphasher::sip::SipHasher13::new(), n / 2);
    let hasher: &mut dyn Hasher = &mut hasher;
    hasher.write_u32(generator.next_u32());
    (&mut count as &mut dyn AddAssign<u32>).add_assign(3);
    total(if n & 1 == 0 { &mut rising } else { &mut listed }) ^ hasher.finish() as u32 ^ count
}

/// A trait of a `dyn` counts as inherent, and a blanket `impl` without `?Sized` is not for it.
fn which_method(n: u32) -> u32 {
    trait Everywhere {
        fn code(&self) -> u32 {
            50
        }
        fn other(&self) -> u32;
    }
    impl<T> Everywhere for T {
        fn other(&self) -> u32 {
            60
        }
    }
    trait Only {
        fn other(&self) -> u32 {
            70
        }
    }
    impl Only for dyn shapes::Shape {}
    let shape: &dyn shapes::Shape = &shapes::Strip([0, 0, 0, 0, n]);
    shape.code() ^ shape.other() ^ n.code() ^ n.other()
}

fn an_unsafe_function_is_no_closure(n: u32) -> u32 {
    trait Callable {
        fn kind(self) -> u32;
    }
    impl<F: Fn(u32) -> u32> Callable for F {
        fn kind(self) -> u32 {
            1
        }
    }
    trait Anything {
        fn kind(&self) -> u32 {
            2
        }
    }
    impl<T> Anything for T {}
    unsafe fn halved(n: u32) -> u32 {
        n / 2
    }
    let safe: fn(u32) -> u32 = u32::isqrt;
    let chosen: unsafe fn(u32) -> u32 = if n < 40 { halved } else { safe };
    // SAFETY: Neither function has a condition.
    let result = unsafe { chosen(n) };
    result ^ (halved.kind() << 8 | chosen.kind() << 4 | safe.kind())
}

cases!(
    an_unsafe_function_is_no_closure,
    table_of_functions,
    branches_without_a_type,
    pointers_that_change_in_a_loop,
    state_machine,
    trait_objects,
    changes_through_a_trait_object,
    closures_behind_dyn,
    traits_of_other_crates,
    which_method,
);
