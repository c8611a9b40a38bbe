//! Items are gathered into a user's collections, and until a failure.

use core::ops::ControlFlow;

use shader_runtime::shader;

use crate::{digest, digits};

cases!(collected, pairs, until_a_failure, breaking, joined);

#[shader]
mod stack {
    #[derive(Default)]
    pub struct Stack {
        items: [u32; 8],
        len: usize,
    }

    impl Extend<u32> for Stack {
        fn extend<I: IntoIterator<Item = u32>>(&mut self, items: I) {
            for item in items {
                self.items[self.len] = item;
                self.len += 1;
            }
        }
    }

    impl FromIterator<u32> for Stack {
        fn from_iter<I: IntoIterator<Item = u32>>(items: I) -> Self {
            let mut stack = Self::default();
            stack.extend(items);
            stack
        }
    }

    impl AsRef<[u32]> for Stack {
        fn as_ref(&self) -> &[u32] {
            &self.items[..self.len]
        }
    }
}

#[shader]
fn summary(items: impl AsRef<[u32]>) -> u32 {
    digest(items.as_ref().iter().copied())
}

#[shader]
fn doubled(mut items: impl AsMut<[u32]>) {
    items.as_mut().iter_mut().for_each(|item| *item *= 2);
}

#[shader]
fn collected(n: u32) -> u32 {
    let mut all = digits(n);
    doubled(&mut all[5..]);
    let odd: stack::Stack = all.into_iter().filter(|x| x % 2 == 1).collect();
    let (low, high): (stack::Stack, stack::Stack) = all.into_iter().partition(|x| *x < 8);
    let (halves, rests): (stack::Stack, stack::Stack) = all.iter().map(|x| (x / 2, x % 3)).unzip();
    digest([summary(&odd), summary(odd), summary(low), summary(high), summary(halves), summary(rests), summary(all)])
}

#[shader]
fn pairs(n: u32) -> u32 {
    let all = digits(n);
    let mut both: (stack::Stack, stack::Stack) = all[..3].iter().map(|x| (x / 2, x % 3)).collect();
    both.extend(all[3..].iter().filter(|x| **x > 4).map(|x| (x + 1, x * 2)));
    digest([summary(both.0), summary(both.1)])
}

#[shader]
fn until_a_failure(n: u32) -> u32 {
    let all = digits(n);
    let mut items = all.iter().map(|x| if *x == 5 { Err(n % 7) } else { Ok(x % 3 + 1) });
    let sum: Result<u32, u32> = items.by_ref().take(3).sum();
    let product: Result<u32, u32> = items.by_ref().take(2).product();
    let rest: Result<stack::Stack, u32> = items.collect();
    let some: Option<stack::Stack> = all[..2].iter().map(|x| x.checked_sub(2)).collect();
    let (total, power): (Option<u32>, Option<u32>) =
        (all[..3].iter().map(|x| x.checked_sub(1)).sum(), all[..3].iter().map(|x| x.checked_sub(1)).product());
    let results = [sum, product, rest.map(summary)].map(|result| result.unwrap_or_else(|error| error + 1000));
    digest(results) ^ digest([some.map(summary), total, power].map(|it| it.unwrap_or(99)))
}

#[shader]
fn below(limit: u32, total: u32) -> ControlFlow<u32, u32> {
    if total < limit { ControlFlow::Continue(total) } else { ControlFlow::Break(total) }
}

#[shader]
fn breaking(n: u32) -> u32 {
    let all = digits(n);
    let forward = all.iter().try_fold(0, |total, x| below(40, below(35, total + x)? + 1));
    let backward =
        all.iter().try_rfold(0, |total, x| below(30, total + x)).map_break(|x| x * 2).map_continue(|x| x + 1);
    let first = all.iter().try_for_each(|x| if *x > 9 { ControlFlow::Break(*x) } else { ControlFlow::Continue(()) });
    let values = [forward.break_value(), forward.continue_value(), backward.break_value(), backward.continue_value()];
    digest(values.map(|it| it.unwrap_or(0))) + first.is_break() as u32 - (first.is_continue() && n == 0) as u32
}

#[shader]
fn joined(n: u32) -> u32 {
    let (nothing, mut maybe): (core::iter::Empty<u32>, _) = (core::iter::empty(), n.checked_sub(40));
    (0..1).zip(&mut maybe).for_each(|(_, value)| *value /= 3);
    digest(core::iter::chain(nothing, maybe).chain(core::iter::once_with(|| n % 11)))
}
