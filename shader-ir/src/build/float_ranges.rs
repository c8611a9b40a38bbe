//! Between which numbers a float lies, unless it is a NaN. That takes the saturation off a cast of a clamped value.

use super::{Builder, fold};
use crate::*;

/// How many operations a range is followed through.
const MAX_DEPTH: u32 = 8;

/// More than any rounding changes a result by, as a part of it and near zero.
const SLACK: f64 = 1.0 / 256.0;

/// The least and the greatest value of any lane.
type Bounds = (f64, f64);

const ANY: Bounds = (f64::NEG_INFINITY, f64::INFINITY);

impl Builder {
    /// Whether `a <= b` is false in every lane, as it is for a NaN.
    pub(super) fn never_reaches(&self, a: Value, b: Value) -> bool {
        self.module.is_constant(a) && self.float_range(a, 0).0 > self.float_range(b, MAX_DEPTH).1
    }

    /// A constant's range, if it has no NaN.
    fn constant_range(&self, value: Value) -> Option<Bounds> {
        let number = |value: &Value| fold::as_float(*value).filter(|it| !it.is_nan()).map(|it| (it, it));
        match self.module.constant_parts(value) {
            Some(lanes) => lanes.iter().map(number).reduce(|a, b| Some(hull(a?, b?)))?,
            None => number(&value),
        }
    }

    fn float_range(&self, value: Value, depth: u32) -> Bounds {
        let (Some(definition), Some(depth)) = (self.definition(value), depth.checked_sub(1)) else {
            return self.constant_range(value).unwrap_or(ANY);
        };
        let of = |value: Value| self.float_range(value, depth);
        let at_most = |(low, _): Bounds, limit| self.constant_range(limit).map(|it| (low.min(it.0), it.1));
        let at_least = |(_, high): Bounds, limit| self.constant_range(limit).map(|it| (it.0, high.max(it.1)));
        let is_test = |condition, a, b| self.definition(condition).as_deref() == Some(&(Op::Less, vec![a, b]));
        let range = match (&definition.0, &definition.1[..]) {
            (Op::Extract(_) | Op::Shuffle(_), &[whole]) if self.module.type_of(whole).is_leaf() => Some(of(whole)),
            (Op::Math(Math::Min), &[x, limit]) => at_most(of(x), limit),
            (Op::Math(Math::Max), &[x, limit]) => at_least(of(x), limit),
            (Op::Math(Math::Clamp), &[_, low, high]) => at_least(ANY, low).and_then(|range| at_most(range, high)),
            (Op::Select, &[condition, limit, x]) if is_test(condition, limit, x) => at_most(of(x), limit),
            (Op::Select, &[condition, limit, x]) if is_test(condition, x, limit) => at_least(of(x), limit),
            (Op::Math(Math::Floor | Math::Ceil | Math::Trunc | Math::Round | Math::RoundEven), &[x]) => {
                Some(of(x)).map(|(low, high)| (low.floor(), high.ceil()))
            }
            (Op::Arith(Arith::Add), &[a, b]) => corners(of(a), of(b), |a, b| a + b),
            (Op::Arith(Arith::Mul) | Op::Scale, &[a, b]) => corners(of(a), of(b), |a, b| a * b),
            _ => None,
        };
        // Beyond this, a result may have overflowed.
        let most = if self.module.type_of(value).lane() == Scalar::F16 { 6e4 } else { 1e38 };
        range.map_or(ANY, |(low, high)| (if low < -most { ANY.0 } else { low }, if high > most { ANY.1 } else { high }))
    }
}

fn hull(a: Bounds, b: Bounds) -> Bounds {
    (a.0.min(b.0), a.1.max(b.1))
}

fn corners(a: Bounds, b: Bounds, apply: fn(f64, f64) -> f64) -> Option<Bounds> {
    let all = [apply(a.0, b.0), apply(a.0, b.1), apply(a.1, b.0), apply(a.1, b.1)];
    let with_slack = |it: f64| (it - (it.abs() + 1.0) * SLACK, it + (it.abs() + 1.0) * SLACK);
    all.into_iter().map(with_slack).reduce(hull).filter(|_| all.iter().all(|it| it.is_finite()))
}
