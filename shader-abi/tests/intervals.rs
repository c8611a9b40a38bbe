//! Each operator, on every pair of small intervals, against what their members give one by one.

use shader_abi::proof::{Interval, Operator};

fn members(interval: Interval) -> impl Iterator<Item = i128> {
    (interval.low..=interval.high).step_by(interval.stride.max(1) as usize)
}

fn small_intervals() -> Vec<Interval> {
    let mut all = vec![Interval::EMPTY];
    for low in -5..=9 {
        all.push(Interval::only(low));
        for (stride, steps) in [(1, 1), (1, 4), (2, 1), (2, 3), (3, 2), (4, 2)] {
            all.push(Interval { low, high: low + stride * steps, stride });
        }
    }
    all
}

/// Each gives what one member of each operand makes, if anything.
type Oracle = fn(i128, i128) -> Option<i128>;

const POINTWISE: [(Operator, Oracle); 19] = [
    (Operator::Add, |a, b| Some(a + b)),
    (Operator::Sub, |a, b| Some(a - b)),
    (Operator::Mul, |a, b| Some(a * b)),
    (Operator::Div, i128::checked_div),
    (Operator::Rem, i128::checked_rem),
    (Operator::Shl, |a, b| (b >= 0).then(|| a << b)),
    (Operator::Shr, |a, b| (b >= 0).then(|| a >> b)),
    (Operator::And, |a, b| Some(a & b)),
    (Operator::Or, |a, b| Some(a | b)),
    (Operator::Xor, |a, b| Some(a ^ b)),
    (Operator::Min, |a, b| Some(a.min(b))),
    (Operator::Max, |a, b| Some(a.max(b))),
    (Operator::Less, |a, b| Some((a < b).into())),
    (Operator::Equal, |a, b| Some((a == b).into())),
    (Operator::Meet, |a, b| (a == b).then_some(a)),
    (Operator::AtMost, |a, b| (a <= b).then_some(a)),
    (Operator::AtLeast, |a, b| (a >= b).then_some(a)),
    (Operator::Differs, |a, b| (a != b).then_some(a)),
    (Operator::Given, |a, b| (b == 1).then_some(a)),
];

#[track_caller]
fn assert_well_formed(it: Interval) {
    let is_several = it.low < it.high;
    assert!(if is_several { it.stride > 0 && (it.high - it.low) % it.stride == 0 } else { it.stride == 0 }, "{it:?}");
}

fn pairs() -> impl Iterator<Item = (Interval, Interval)> {
    small_intervals().into_iter().flat_map(|a| small_intervals().into_iter().map(move |b| (a, b)))
}

#[test]
fn a_result_holds_all_that_its_operands_give() {
    for (a, b) in pairs() {
        for (operator, oracle) in POINTWISE {
            let result = operator.apply(a, b);
            assert_well_formed(result);
            for value in members(a).flat_map(|a| members(b).filter_map(move |b| oracle(a, b))) {
                assert!(result.contains(value), "{operator:?} of {a:?} and {b:?} is {result:?}, which lacks {value}");
            }
        }
    }
}

#[test]
fn a_hull_holds_both_and_within_is_exact() {
    for (a, b) in pairs() {
        let hull = Operator::Hull.apply(a, b);
        assert_well_formed(hull);
        assert_well_formed(Operator::Widen.apply(a, b));
        assert!(members(a).chain(members(b)).all(|value| hull.contains(value)), "{a:?} {b:?}");
        let is_within = members(a).all(|value| b.contains(value));
        assert_eq!(Operator::Within.apply(a, b) == Interval::only(1), is_within, "{a:?} {b:?}");
    }
}

#[test]
fn wrapping_keeps_the_low_bits() {
    for a in small_intervals() {
        for range in [Interval::between(0, 7), Interval::between(-4, 3)] {
            let wrapped = Operator::Wrap.apply(a, range);
            assert_well_formed(wrapped);
            assert!(members(a).all(|value| wrapped.contains((value - range.low).rem_euclid(8) + range.low)), "{a:?}");
        }
    }
}

#[test]
fn huge_products_may_be_anything() {
    let huge = Interval::between(1 << 63, u64::MAX.into());
    let product = Operator::Mul.apply(huge, huge);
    assert_eq!(product, Interval::ANY);
    assert_eq!(Operator::Mul.apply(product, product), Interval::ANY);
    assert_eq!(Operator::Wrap.apply(product, Interval::between(0, 255)), Interval::between(0, 255));
}
