//! How often a loop can go round, from a counter that every jump back moves the same way within a known range.

use super::graph::NodeId;
use super::{Builder, Mode};
use crate::{Arith, Op, Type, Value, Var};

/// A jump back to the top of a loop, and what it gives the parameters.
pub type BackEdge = (NodeId, Vec<Value>);

/// How many operations a step may be made of.
const MAX_STEP_DEPTH: u32 = 4;

impl Builder {
    /// The most jumps back, if some parameter limits them. `outside` is where the loop starts.
    pub fn most_trips(
        &mut self,
        (params, initial): (&[Var], &[Value]),
        outside: NodeId,
        edges: &[BackEdge],
    ) -> Option<u32> {
        let limit = |(at, initial): (usize, &Value)| {
            let next = edges.first()?.1[at];
            edges.iter().try_fold(0, |most, (node, args)| {
                self.node = outside;
                let first = self.range(*initial);
                self.node = *node;
                let trips = self.trips_by((first.low, first.high), at, (params, args)).filter(|_| args[at] == next)?;
                Some(most.max(u32::try_from(trips).unwrap_or(u32::MAX)))
            })
        };
        initial.iter().enumerate().filter_map(limit).min()
    }

    /// By parameter number `at`, which starts between `low` and `high`.
    fn trips_by(&mut self, (low, high): (i128, i128), at: usize, (params, args): (&[Var], &[Value])) -> Option<i128> {
        let counter = Value::Var(params[at]);
        let next = args[at];
        let Type::Scalar(lane) = self.module.type_of(counter) else { return None };
        let (before, after) = Some((self.range(counter), self.range(next))).filter(|_| !lane.is_float())?;
        // It has left the only values with which the loop goes on.
        if after.low > before.high || after.high < before.low {
            return Some(1);
        }
        let definition = self.definition(next).filter(|_| lane.is_int())?;
        let rising = |by: i128| (before.high - low).max(0) / by + 1;
        let falling = |by: i128| (high - before.low).max(0) / by + 1;
        if let Some(by) = self.least_rise(counter, next, MAX_STEP_DEPTH).filter(|by| *by > 0) {
            return Some(rising(by));
        }
        if let Some(by) = self.least_fall(counter, next, MAX_STEP_DEPTH).filter(|by| *by > 0) {
            return Some(falling(by));
        }
        let (Op::Arith(op), [from, by @ Value::Const(_, bits)]) = (&definition.0, &definition.1[..]) else {
            return None;
        };
        // An inclusive range steps past its type's limit, and sets a flag that ends the loop.
        let ends_at = |limit: i128| {
            let test = (Op::Equal, vec![counter, Value::int(lane, limit)]);
            let is_flag = |(flag, arg): (&Var, &Value)| {
                self.definition(*arg).as_deref() == Some(&test) && self.truth(Value::Var(*flag)) == Some(false)
            };
            *bits == 1 && params.iter().zip(args).any(is_flag)
        };
        let halvings = |high: i128| i128::from(high.max(1).ilog2()) + 1;
        match op {
            _ if *from != counter || lane.value_of(*bits) <= 0 => None,
            Arith::Add => ends_at(lane.range().1).then(|| rising(1)),
            Arith::Sub => ends_at(lane.range().0).then(|| falling(1)),
            _ if before.low < 1 || !before.arith(*op, self.range(*by))?.fits(lane) => None,
            Arith::Mul | Arith::Shl => Some(halvings(before.high)),
            Arith::Div | Arith::Shr => Some(halvings(high)),
            _ => None,
        }
    }

    /// By how much `value` is known to exceed `counter`, unless it has come to its type's limit.
    fn least_rise(&mut self, counter: Value, value: Value, depth: u32) -> Option<i128> {
        if value == counter {
            return Some(0);
        }
        let definition = self.definition(value)?;
        let depth = depth.checked_sub(1)?;
        let lane = self.module.type_of(value).lane();
        let (a, b) = match (&definition.0, &definition.1[..]) {
            (Op::Arith(Arith::Add), &[a, b]) if self.range(a).arith(Arith::Add, self.range(b))?.fits(lane) => (a, b),
            (Op::Select, &[fits, sum, limit]) => self.saturating_sum(fits, sum, limit)?,
            _ => return None,
        };
        [(a, b), (b, a)].into_iter().find_map(|(from, by)| {
            let by = Some(self.range(by).low).filter(|by| *by >= 0)?;
            Some(self.least_rise(counter, from, depth)? + by)
        })
    }

    /// The terms of `if by < MAX - from { from + by } else { MAX }`, which is how `step_by` moves on.
    fn saturating_sum(&mut self, fits: Value, sum: Value, limit: Value) -> Option<(Value, Value)> {
        let ty = self.module.type_of(sum);
        let test = self.definition(fits)?;
        let (Op::Less, &[by, room]) = (&test.0, &test.1[..]) else { return None };
        let mut room = self.definition(room)?;
        while room.0 == Op::Convert && self.module.type_of(room.1[0]).lane().is_int() {
            room = self.definition(room.1[0])?;
        }
        let (Op::Arith(Arith::Sub), &[end, from]) = (&room.0, &room.1[..]) else { return None };
        let is_exact = self.module.type_of(by).lane().bits() >= ty.lane().bits() && self.range(by).low >= 0;
        if !is_exact || end != limit || limit != Value::int(ty.lane(), ty.lane().range().1) {
            return None;
        }
        self.mode = Mode::Trying;
        let term = self.op(Op::Convert, &[by], &ty);
        let expected = self.arith(Arith::Add, from, term);
        (std::mem::replace(&mut self.mode, Mode::Writing) == Mode::Trying && expected == sum).then_some((from, by))
    }

    /// By how much `value` is known to fall short of `counter`.
    fn least_fall(&self, counter: Value, value: Value, depth: u32) -> Option<i128> {
        if value == counter {
            return Some(0);
        }
        let definition = self.definition(value)?;
        let depth = depth.checked_sub(1)?;
        let (Op::Arith(Arith::Sub), &[from, by]) = (&definition.0, &definition.1[..]) else { return None };
        let lane = self.module.type_of(value).lane();
        let least = self.range(by).low;
        let fits = self.range(from).arith(Arith::Sub, self.range(by))?.fits(lane) || self.is_at_most(by, from, 1);
        (fits && least >= 0).then_some(self.least_fall(counter, from, depth)? + least)
    }
}
