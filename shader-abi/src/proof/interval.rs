//! Arithmetic on sets of integers. Each result holds all that its operands' members can give, and perhaps more.

/// The integers `low`, `low + stride` and so on, up to `high`. A `bool` is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    /// The least.
    pub low: i128,
    /// The greatest. It is less than `low` if there are none.
    pub high: i128,
    /// It is 0 unless there are several.
    pub stride: i128,
}

/// Past this, a number may be anything.
const LIMIT: i128 = 1 << 100;

/// Further than any two values of a type are apart.
const FAR: i128 = 1 << 66;

/// How an interval follows from two, `a` and `b`. Arithmetic is exact: nothing wraps until `Wrap`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `a + b`
    Add,
    /// `a - b`
    Sub,
    /// `a * b`
    Mul,
    /// `a / b`, rounded towards zero.
    Div,
    /// `a % b`
    Rem,
    /// `a << b`
    Shl,
    /// `a >> b`
    Shr,
    /// `a & b`
    And,
    /// `a | b`
    Or,
    /// `a ^ b`
    Xor,
    /// The lesser.
    Min,
    /// The greater.
    Max,
    /// `a < b`
    Less,
    /// `a == b`
    Equal,
    /// `a`, wrapped into the range `b` of a type.
    Wrap,
    /// What is in either.
    Hull,
    /// What is in `a`, and between the ends of `b`.
    Meet,
    /// What in `a` is at most something in `b`.
    AtMost,
    /// What in `a` is at least something in `b`.
    AtLeast,
    /// What in `a` differs from something in `b`.
    Differs,
    /// `a` if `b` may be true, and otherwise nothing.
    Given,
    /// True if all of `a` is in `b`, and otherwise either.
    Within,
    /// The hull, which goes on far in each direction in which `b` passes `a`.
    Widen,
}

fn gcd(a: i128, b: i128) -> i128 {
    let (mut a, mut b) = (a.abs(), b.abs());
    while b > 1 {
        (a, b) = (b, a % b);
    }
    if b == 1 { 1 } else { a }
}

impl Interval {
    /// That of code which never runs.
    pub const EMPTY: Self = Self { low: 1, high: 0, stride: 0 };
    /// Any integer.
    pub const ANY: Self = Self::between(-LIMIT, LIMIT);
    /// Either `bool`.
    pub const EITHER: Self = Self::between(0, 1);

    /// One integer.
    pub const fn only(value: i128) -> Self {
        Self::between(value, value)
    }

    /// Both ends, and all between them.
    pub const fn between(low: i128, high: i128) -> Self {
        Self::new(low, high, 1)
    }

    const fn new(low: i128, high: i128, stride: i128) -> Self {
        if low > high {
            Self::EMPTY
        } else if low < -LIMIT || high > LIMIT {
            Self { low: -LIMIT, high: LIMIT, stride: 1 }
        } else {
            Self { low, high, stride: if low == high { 0 } else { stride } }
        }
    }

    fn truth(may_be_false: bool, may_be_true: bool) -> Self {
        Self::between((!may_be_false).into(), may_be_true.into())
    }

    /// Whether it has nothing.
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// Whether it has this integer.
    pub fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value) && (self.stride <= 1 || (value - self.low) % self.stride == 0)
    }

    fn value(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    /// What it has from `low` to `high`.
    fn cut(self, low: i128, high: i128) -> Self {
        let whole_strides = |gap: i128| match self.stride {
            _ if gap <= 0 => 0,
            0 | 1 => gap,
            stride => (gap + stride - 1) / stride * stride,
        };
        Self::new(self.low + whole_strides(low - self.low), self.high - whole_strides(self.high - high), self.stride)
    }

    /// The results of an operation that is monotonic in each operand.
    fn corners(self, other: Self, stride: Option<i128>, apply: impl Fn(i128, i128) -> Option<i128>) -> Self {
        let span = || {
            let [a, b] = [apply(self.low, other.low)?, apply(self.low, other.high)?];
            let [c, d] = [apply(self.high, other.low)?, apply(self.high, other.high)?];
            Some(Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d), stride?))
        };
        span().unwrap_or(Self::ANY)
    }

    fn mul(self, other: Self) -> Self {
        let products = [(self.stride, other.stride), (self.stride, other.low), (self.low, other.stride)];
        let stride = products.into_iter().try_fold(0, |all, (a, b)| {
            a.checked_mul(b).filter(|product| *product != i128::MIN).map(|product| gcd(product, all))
        });
        self.corners(other, stride, i128::checked_mul)
    }

    fn rem(self, other: Self) -> Self {
        match (self.value(), other.value()) {
            _ if other.low <= 0 => Self::ANY,
            (Some(a), Some(b)) => Self::only(a % b),
            _ if self.low >= 0 && self.high < other.low => self,
            _ => Self::between(self.low.min(0).max(1 - other.high), self.high.max(0).min(other.high - 1)),
        }
    }

    fn and(self, other: Self) -> Self {
        let Some(high) = [self, other].into_iter().filter(|it| it.low >= 0).map(|it| it.high).min() else {
            return Self::ANY;
        };
        let zeros = |it: Self| (it.low | it.stride | FAR).trailing_zeros();
        let stride = 1 << zeros(self).max(zeros(other));
        Self::new(0, high / stride * stride, stride)
    }

    /// The most that `|` or `^` gives, unless an operand is negative.
    fn all_bits(self, other: Self) -> Option<i128> {
        let ones = (self.high.max(other.high).unsigned_abs() + 1).next_power_of_two() as i128 - 1;
        (self.low >= 0 && other.low >= 0).then_some(ones.min(self.high + other.high))
    }

    fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high), self.common_stride(other))
    }

    fn common_stride(self, other: Self) -> i128 {
        gcd(self.low - other.low, gcd(self.stride, other.stride))
    }

    fn is_within(self, other: Self) -> bool {
        let is_in_step = other.stride <= 1 || self.stride % other.stride == 0;
        other.contains(self.low) && self.high <= other.high && is_in_step
    }

    fn wrap(self, range: Self) -> Self {
        if range.low <= self.low && self.high <= range.high {
            return self;
        }
        let size = range.high - range.low + 1;
        let shift = (self.low - range.low).div_euclid(size) * size;
        if self.high - shift > range.high { range } else { Self::new(self.low - shift, self.high - shift, self.stride) }
    }

    fn widen(self, next: Self) -> Self {
        let hull = self.hull(next);
        let far = FAR / hull.stride.max(1) * hull.stride;
        let low = if next.low < self.low { hull.low - far } else { hull.low };
        let high = if next.high > self.high { hull.high + far } else { hull.high };
        Self::new(low, high, hull.stride)
    }
}

impl Operator {
    /// Applies it.
    pub fn apply(self, a: Interval, b: Interval) -> Interval {
        match self {
            Self::Hull if a.is_empty() => b,
            Self::Hull | Self::Widen if b.is_empty() => a,
            Self::Within => Interval::truth(!a.is_empty() && !a.is_within(b), true),
            _ if a.is_empty() || b.is_empty() => Interval::EMPTY,
            Self::And if let (Some(a), Some(b)) = (a.value(), b.value()) => Interval::only(a & b),
            Self::Or if let (Some(a), Some(b)) = (a.value(), b.value()) => Interval::only(a | b),
            Self::Xor if let (Some(a), Some(b)) = (a.value(), b.value()) => Interval::only(a ^ b),

            Self::Add => Interval::new(a.low + b.low, a.high + b.high, gcd(a.stride, b.stride)),
            Self::Sub => Interval::new(a.low - b.high, a.high - b.low, gcd(a.stride, b.stride)),
            Self::Mul => a.mul(b),
            Self::Div if b.low <= 0 && b.high >= 0 => Interval::ANY,
            Self::Div => a.corners(b, Some(1), i128::checked_div),
            Self::Rem => a.rem(b),
            Self::Shl | Self::Shr if b.low < 0 || b.high > 63 => Interval::ANY,
            Self::Shl => a.mul(Interval::new(1 << b.low, 1 << b.high, 1 << b.low)),
            Self::Shr => a.corners(b, Some(1), |a, by| Some(a >> by)),
            Self::And => a.and(b),
            Self::Or => a.all_bits(b).map_or(Interval::ANY, |high| Interval::between(a.low.max(b.low), high)),
            Self::Xor => a.all_bits(b).map_or(Interval::ANY, |high| Interval::between(0, high)),
            Self::Min => a.hull(b).cut(-LIMIT, a.high.min(b.high)),
            Self::Max => a.hull(b).cut(a.low.max(b.low), LIMIT),
            Self::Less => Interval::truth(a.high >= b.low, a.low < b.high),
            Self::Equal => Interval::truth(a.value().is_none() || a != b, !a.cut(b.low, b.high).is_empty()),
            Self::Wrap => a.wrap(b),

            Self::Hull => a.hull(b),
            Self::Meet => a.cut(b.low, b.high),
            Self::AtMost => a.cut(-LIMIT, b.high),
            Self::AtLeast => a.cut(b.low, LIMIT),
            Self::Differs if b.value() == Some(a.low) => a.cut(a.low + 1, LIMIT),
            Self::Differs if b.value() == Some(a.high) => a.cut(-LIMIT, a.high - 1),
            Self::Differs => a,
            Self::Given if b.contains(1) => a,
            Self::Given => Interval::EMPTY,
            Self::Widen => a.widen(b),
        }
    }
}
