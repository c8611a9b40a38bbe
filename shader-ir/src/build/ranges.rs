//! What is known of integers and conditions at each point: their ranges, and which are less than which. This is what
//! removes the checks that a guard or a loop's range already makes.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Builder;
use super::graph::NodeId;
use crate::*;

/// How far a proof follows one bound to the next.
const MAX_HOPS: u32 = 3;

/// How many of a value's latest bounds a proof tries.
const MAX_BOUNDS: usize = 64;

/// Both ends are included. Every lane of a vector is in its range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

/// That a value is below `bound`, or at most that.
#[derive(Clone, Copy)]
struct UpperBound {
    bound: Value,
    is_less: bool,
}

#[derive(Default)]
pub struct Facts {
    /// A variable's range in a node and below. One that is looked up is noted again, to shorten the next search.
    ranges: RefCell<FxHashMap<(Var, NodeId), Range>>,
    /// The oldest node in which each variable's range has been narrowed.
    narrowed: FxHashMap<Var, NodeId>,
    bounds: FxHashMap<Var, Vec<(NodeId, UpperBound)>>,
}

impl Range {
    pub fn of(scalar: Scalar) -> Self {
        let (low, high) = scalar.range();
        Self { low, high }
    }

    pub fn is_within(self, low: i128, high: i128) -> bool {
        low <= self.low && self.high <= high
    }

    pub fn fits(self, scalar: Scalar) -> bool {
        self.is_within(scalar.range().0, scalar.range().1)
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Of the exact result, before any wrapping.
    pub fn arith(self, op: Arith, other: Self) -> Option<Self> {
        let corners = |apply: fn(i128, i128) -> Option<i128>| {
            let all = [
                apply(self.low, other.low)?,
                apply(self.low, other.high)?,
                apply(self.high, other.low)?,
                apply(self.high, other.high)?,
            ];
            Some(Self { low: all.into_iter().min()?, high: all.into_iter().max()? })
        };
        let is_natural = self.low >= 0 && other.low >= 0;
        let is_shift = other.is_within(0, 63);
        match op {
            Arith::Add => corners(i128::checked_add),
            Arith::Sub => corners(i128::checked_sub),
            Arith::Mul => corners(i128::checked_mul),
            Arith::Div if other.low > 0 => corners(i128::checked_div),
            Arith::Shl if is_shift => corners(|a, by| a.checked_mul(1 << by)),
            Arith::Shr if is_shift => corners(|a, by| Some(a >> by)),
            Arith::Rem if other.low > 0 => {
                Some(Self { low: self.low.min(0).max(1 - other.high), high: self.high.max(0).min(other.high - 1) })
            }
            Arith::And => [self, other]
                .into_iter()
                .filter(|it| it.low >= 0)
                .map(|it| it.high)
                .min()
                .map(|high| Self { low: 0, high }),
            Arith::Or | Arith::Xor if is_natural => {
                Some(Self { low: 0, high: (self.high.max(other.high) as u128 + 1).next_power_of_two() as i128 - 1 })
            }
            _ => None,
        }
    }
}

impl Builder {
    fn known_bounds(&self, value: Value) -> impl Iterator<Item = (Value, bool)> {
        let all = if let Value::Var(var) = value { self.facts.bounds.get(&var) } else { None };
        let visible = all.into_iter().flatten().rev().take(MAX_BOUNDS).filter(|(node, _)| self.sees(*node));
        visible.map(|(_, it)| (it.bound, it.is_less))
    }

    pub fn range(&self, value: Value) -> Range {
        let var = match value {
            Value::Const(scalar, bits) => return Range { low: scalar.value_of(bits), high: scalar.value_of(bits) },
            Value::Var(var) => var,
        };
        let range = self.values.info[var.0 as usize].range;
        if let Some(parts) = self.module.constant_parts(value).filter(|_| self.module.vars[var.0 as usize].ty.is_leaf())
        {
            return parts.iter().map(|part| self.range(*part)).reduce(Range::hull).unwrap_or(range);
        }
        let Some(oldest) = self.facts.narrowed.get(&var) else { return range };
        let mut ranges = self.facts.ranges.borrow_mut();
        let mut next = Some(self.node);
        let range = loop {
            match next.filter(|node| node.0 >= oldest.0) {
                Some(node) if let Some(known) = ranges.get(&(var, node)) => break *known,
                Some(node) => next = self.nodes[node.index()].parent,
                None => break range,
            }
        };
        // The parent's other child is likely to be next.
        let parent = self.nodes[self.node.index()].parent.filter(|_| next != Some(self.node));
        ranges.extend(parent.map(|parent| ((var, parent), range)));
        range
    }

    pub fn truth(&self, condition: Value) -> Option<bool> {
        let range = self.range(condition);
        (range.low == range.high).then_some(range.low != 0)
    }

    /// Notes that a value is within a range, in the current node and below.
    fn narrow(&mut self, value: Value, to: Range) {
        let Value::Var(var) = value else { return };
        let known = self.range(value);
        let low = known.low.max(to.low);
        // Facts that contradict each other are in code that never runs.
        let range = Range { low, high: known.high.min(to.high).max(low) };
        self.facts.ranges.get_mut().insert((var, self.node), range);
        let oldest = self.facts.narrowed.entry(var).or_insert(self.node);
        *oldest = self.node.min(*oldest);
    }

    /// Notes what follows from a condition, in the current node and below.
    pub fn assume(&mut self, condition: Value, holds: bool) {
        if self.truth(condition).is_some() {
            return;
        }
        self.narrow(condition, Range { low: holds.into(), high: holds.into() });
        let Some(definition) = self.definition(condition) else { return };
        let is_int = definition
            .1
            .first()
            .is_some_and(|first| matches!(self.module.type_of(*first), Type::Scalar(it) if it.is_int()));
        match (&definition.0, &definition.1[..], holds) {
            (Op::Not, [inner], _) => self.assume(*inner, !holds),
            (Op::Arith(Arith::And), [a, b], true) | (Op::Arith(Arith::Or), [a, b], false) => {
                self.assume(*a, holds);
                self.assume(*b, holds);
            }
            (Op::Less, [a, b], true) if is_int => self.order(*a, *b, 1),
            (Op::Less, [a, b], false) | (Op::Overflows(Arith::Sub), [a, b], false)
                if is_int && (definition.0 == Op::Less || self.module.type_of(*a).lane().is_unsigned()) =>
            {
                self.order(*b, *a, 0);
            }
            (Op::Equal, [a, b], true) if is_int => {
                self.order(*a, *b, 0);
                self.order(*b, *a, 0);
            }
            (Op::Equal, [a, b], false) if is_int && self.is_at_most(*a, *b, 1) => self.order(*a, *b, 1),
            (Op::Equal, [a, b], false) if is_int && self.is_at_most(*b, *a, 1) => self.order(*b, *a, 1),
            _ => {}
        }
    }

    /// Notes that `a + gap <= b`.
    fn order(&mut self, a: Value, b: Value, gap: i128) {
        let (left, right) = (self.range(a), self.range(b));
        self.narrow(a, Range { high: right.high - gap, ..left });
        self.narrow(b, Range { low: left.low + gap, ..right });
        if let (Value::Var(var), Value::Var(_)) = (a, b) {
            self.facts.bounds.entry(var).or_default().push((self.node, UpperBound { bound: b, is_less: gap > 0 }));
        }
    }

    /// The values that `value` doesn't exceed, each with whether it is known to be less.
    fn upper_bounds(&self, value: Value) -> Vec<(Value, bool)> {
        let mut bounds: Vec<_> = self.known_bounds(value).collect();
        let Some(definition) = self.definition(value).filter(|it| it.1.len() == 2) else { return bounds };
        let (a, b) = (definition.1[0], definition.1[1]);
        let (left, right) = (self.range(a), self.range(b));
        match definition.0 {
            Op::Math(Math::Min) => bounds.extend([(a, false), (b, false)]),
            Op::Arith(Arith::Rem) if left.low >= 0 && right.low > 0 => bounds.extend([(a, false), (b, true)]),
            Op::Arith(Arith::And) if left.low >= 0 && right.low >= 0 => bounds.extend([(a, false), (b, false)]),
            Op::Arith(Arith::Div | Arith::Shr) if left.low >= 0 && right.low >= 0 => bounds.push((a, false)),
            Op::Arith(Arith::Sub) if right.low >= 0 && left.low >= right.high => bounds.push((a, right.low > 0)),
            // `a < c` gives `a + 1 <= c`.
            Op::Arith(Arith::Add) if b.bits() == Some(1) => {
                bounds.extend(self.known_bounds(a).filter(|(_, is_less)| *is_less).map(|(it, _)| (it, false)));
            }
            _ => {}
        }
        bounds
    }

    fn is_less(&self, a: Value, b: Value, hops: u32) -> bool {
        let via = |(bound, is_less)| {
            if is_less { self.is_at_most(bound, b, hops - 1) } else { self.is_less(bound, b, hops - 1) }
        };
        self.range(a).high < self.range(b).low || hops > 0 && self.upper_bounds(a).into_iter().any(via)
    }

    pub fn is_at_most(&self, a: Value, b: Value, hops: u32) -> bool {
        let via = |(bound, _)| self.is_at_most(bound, b, hops - 1);
        a == b || self.range(a).high <= self.range(b).low || hops > 0 && self.upper_bounds(a).into_iter().any(via)
    }

    /// The result of a comparison or the like on integers, if what is known decides it.
    pub fn decided(&mut self, op: &Op, args: &[Value], ty: &Type) -> Option<Value> {
        let [a, b] = *args else { return None };
        let lane = self.module.type_of(a).as_lane().filter(|lane| lane.is_int() && op.is_pure())?;
        let holds = match op {
            Op::Less if self.is_less(a, b, MAX_HOPS) => true,
            Op::Less if self.is_at_most(b, a, MAX_HOPS) => false,
            Op::Equal if self.is_less(a, b, 1) || self.is_less(b, a, 1) => false,
            Op::Equal if self.is_at_most(a, b, 0) && self.is_at_most(b, a, 0) => true,
            Op::Overflows(op) if self.range(a).arith(*op, self.range(b)).is_some_and(|exact| exact.fits(lane)) => false,
            Op::Overflows(Arith::Sub) if self.range(b).low >= 0 && self.is_at_most(b, a, MAX_HOPS) => false,
            Op::Math(op @ (Math::Min | Math::Max)) => {
                let (least, greatest) =
                    [(a, b), (b, a)].into_iter().find(|(a, b)| self.is_at_most(*a, *b, MAX_HOPS))?;
                return Some(if *op == Math::Min { least } else { greatest });
            }
            _ => return None,
        };
        Some(self.uniform(ty, holds.into()))
    }

    pub fn range_of_op(&self, op: &Op, args: &[Value], ty: &Type) -> Option<Range> {
        let lane = ty.as_lane().filter(|lane| lane.is_int())?;
        let of = |index: usize| self.range(args[index]);
        let range = match op {
            Op::Arith(Arith::Sub) if of(1).low >= 0 && self.is_at_most(args[1], args[0], 1) => {
                Range { low: (of(0).low - of(1).high).max(0), high: (of(0).high - of(1).low).max(0) }
            }
            Op::Arith(op) => of(0).arith(*op, of(1))?,
            Op::Convert if !self.module.type_of(args[0]).lane().is_float() => of(0),
            Op::Extract(_) | Op::Shuffle(_) | Op::AssumeUniform if self.module.type_of(args[0]).is_leaf() => of(0),
            Op::Construct => (0..args.len()).map(of).reduce(Range::hull)?,
            Op::Select => of(1).hull(of(2)),
            Op::Math(Math::Min) => Range { low: of(0).low.min(of(1).low), high: of(0).high.min(of(1).high) },
            Op::Math(Math::Max) => Range { low: of(0).low.max(of(1).low), high: of(0).high.max(of(1).high) },
            Op::Math(Math::CountOnes) => Range { low: 0, high: 32 },
            Op::Len(memory) => {
                let stride = self.module.memory(*memory).layout.as_ref()?.size.max(1);
                Range { low: 0, high: (u32::MAX / stride).into() }
            }
            _ => return None,
        };
        range.fits(lane).then_some(range)
    }
}
