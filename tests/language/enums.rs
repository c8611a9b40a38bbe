//! Enums, `Option`, `Result` and `?`.

use shader_runtime::shader;

use self::machine::{discriminants, interpreter};
use crate::digest;

cases!(interpreter, discriminants, option_methods, options_in_place, result_methods);

#[shader]
mod machine {
    use crate::{digest, digits};

    #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
    enum Value {
        #[default]
        Nil,
        Int(i32),
        Real(f32),
        Pair {
            tag: u8,
            items: [i16; 2],
        },
    }

    enum Fault {
        Empty,
        Range(u32),
    }

    struct Underflow;

    impl From<Underflow> for Fault {
        fn from(_: Underflow) -> Self {
            Self::Empty
        }
    }

    struct Stack([Value; 4], usize);

    impl Stack {
        fn pop(&mut self) -> Result<Value, Underflow> {
            self.1 = self.1.checked_sub(1).ok_or(Underflow)?;
            Ok(core::mem::take(&mut self.0[self.1]))
        }

        fn step(&mut self, op: u32) -> Result<(), Fault> {
            let value = match op {
                0..4 => Value::Int(op as i32 - 2),
                4..7 => Value::Real(op as f32 * 0.5),
                7..10 => Value::Pair { tag: op as u8 / 2, items: [-1, op as i16] },
                _ => match (self.pop()?, self.pop()?) {
                    (Value::Int(a), Value::Int(b)) => Value::Int(a - b),
                    (Value::Real(a), Value::Int(b)) | (Value::Int(b), Value::Real(a)) => Value::Real(a * b as f32),
                    (a, b) if a == b => Value::Nil,
                    (a, b) => [a, b][usize::from(a < b)],
                },
            };
            *self.0.get_mut(self.1).ok_or(Fault::Range(op))? = value;
            if let Value::Pair { items: [first, _], .. } = &mut self.0[0] {
                *first -= 3;
            }
            self.1 += 1;
            Ok(())
        }
    }

    pub fn interpreter(n: u32) -> u32 {
        let mut stack = Stack(Default::default(), 0);
        let outcome = match digits(n).into_iter().try_for_each(|op| stack.step(op)) {
            Ok(()) => 0,
            Err(Fault::Empty) => 1,
            Err(Fault::Range(op)) => op + 2,
        };
        outcome
            ^ digest(stack.0.map(|value| match value {
                Value::Nil => 0,
                Value::Int(int) => int as u32,
                Value::Real(real) => real.to_bits(),
                Value::Pair { tag, items } => (tag as i16 * items[0] + items[1]) as u32,
            }))
    }

    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    #[repr(i8)]
    enum Level {
        High = 100,
        Low = -2,
        Next,
        Shifted = 1 << 3,
    }

    pub fn discriminants(n: u32) -> u32 {
        let all = [Level::High, Level::Low, Level::Next, Level::Shifted];
        let (a, b) = (all[n as usize % 4], all[n as usize / 4 % 4]);
        digest([a as u32, a as u8 as u32, (a < b) as u32, a.max(b) as u32, a.cmp(&b) as u32])
    }
}

#[shader]
fn option_methods(n: u32) -> u32 {
    fn both(a: Option<u32>, b: Option<u32>) -> Option<u32> {
        Some(a? + b?)
    }
    let (a, b) = ((n & 1 == 0).then_some(n % 7), (n & 2 == 0).then(|| n % 5 + n % 3));
    let options = [
        a.and(b),
        a.or(b),
        a.xor(b),
        a.and_then(|x| x.checked_sub(3)),
        a.filter(|&x| x > 2).or_else(|| b.map(|y| y + 1)),
        a.zip(b).unzip().1,
        Some(a).flatten(),
        a.as_ref().copied().max(b),
        both(a, b),
        [a, b].into_iter().sum(),
    ];
    let flags = [a.is_some_and(|x| x > 3), b.is_none_or(|y| y > 3), a == b, a < b, a.is_none()];
    digest(options.map(|option| option.map_or_else(|| n % 4 + 99, |x| x + 1)))
        ^ digest(flags.map(u32::from))
        ^ (a.unwrap_or_default() + b.iter().chain(&a).sum::<u32>())
}

#[shader]
fn options_in_place(n: u32) -> u32 {
    let mut slots = [None, Some(n % 9), None];
    let at = n as usize % 3;
    *slots[at].get_or_insert(5) += 1;
    let taken = slots[1].take_if(|x| *x > 4);
    let old = slots[2].replace(8);
    if let Some(x) = slots[0].as_mut() {
        *x *= 2;
    }
    *slots[2 - at].get_or_insert_with(|| n.isqrt()) += 10;
    let moved = slots[at].take();
    *slots[at].insert(1) += 1;
    digest(slots.into_iter().chain([taken, old, moved]).map(|slot| slot.unwrap_or(99)))
}

#[shader]
fn result_methods(n: u32) -> u32 {
    let a: Result<u32, i8> = if n & 1 == 0 { Ok(n % 50) } else { Err(n as i8) };
    let b = u8::try_from(n).map(u32::from).map_err(|_| -1);
    let results =
        [a.and(b), a.or(b), a.and_then(|x| if x > 9 { b } else { Ok(x) }), b.or_else(|e| a.map_err(|f| e ^ f))];
    digest(results.map(|result| result.unwrap_or_else(|error| error as u32)))
        ^ digest([a.ok().unwrap_or(1), b.err().is_some() as u32, a.is_ok_and(|x| x > 9) as u32, (a < b) as u32])
        ^ a.map(Some).transpose().map_or(3, |inner| inner.unwrap_or_default())
}
