//! The types that programs use, and the literals of the scalar ones.

use std::fmt;
use std::rc::Rc;

use crate::dice::Dice;

/// `usize` is left out, because it is narrower in a shader.
#[derive(Clone, PartialEq)]
pub enum Type {
    Bool,
    Int { signed: bool, bits: u32 },
    Float { bits: u32 },
    Array(Rc<Type>, usize),
    Option(Rc<Type>),
    Tuple(Rc<Type>, Rc<Type>),
    Pair(Rc<Type>, Rc<Type>),
    Choice(Rc<Type>, Rc<Type>),
}

pub const U32: Type = Type::Int { signed: false, bits: 32 };

impl Type {
    pub fn random_int(dice: &Dice) -> Self {
        Self::Int { signed: dice.percent(50), bits: dice.pick(&[8, 16, 32, 32, 64]) }
    }

    pub fn random_scalar(dice: &Dice) -> Self {
        match dice.below(5) {
            0 => Self::Bool,
            1 | 2 => Self::Float { bits: dice.pick(&[32, 32, 64]) },
            _ => Self::random_int(dice),
        }
    }

    pub fn random_compound(dice: &Dice, parts: &[Self]) -> Self {
        let (a, b) = (Rc::new(dice.pick(parts)), Rc::new(dice.pick(parts)));
        match dice.below(7) {
            0..3 => Self::Array(a, 1 + dice.below(4)),
            3 => Self::Option(a),
            4 => Self::Tuple(a, b),
            5 => Self::Pair(a, b),
            _ => Self::Choice(a, b),
        }
    }

    pub fn is_int(&self) -> bool {
        matches!(self, Self::Int { .. })
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Int { .. } | Self::Float { .. })
    }

    /// A value of an integer type, often at an edge.
    pub fn random_value(&self, dice: &Dice) -> i128 {
        let &Self::Int { signed, bits } = self else { unreachable!("{self} is no integer") };
        let min = if signed { -(1i128 << (bits - 1)) } else { 0 };
        let value = match dice.below(10) {
            0 => dice.pick(&[min, min + 1, min - 1, min - 2]),
            1 => (1 << dice.below(bits as usize)) - dice.below(2) as i128,
            2 => dice.bits().into(),
            3 => -(dice.below(4) as i128),
            4 | 5 => dice.below(2) as i128,
            _ => dice.below(10) as i128,
        };
        (value - min).rem_euclid(1 << bits) + min
    }

    /// A literal of a number type. No float is tiny, because a device may flush denormals.
    pub fn literal(&self, dice: &Dice, with_suffix: bool) -> String {
        let digits = match self {
            Self::Float { .. } => {
                dice.word("0.0 -0.0 1.0 -1.0 0.5 2.0 0.1 -2.5 3.75 255.5 16777217.0 4.3e9 -3e38").into()
            }
            _ => self.random_value(dice).to_string(),
        };
        let text = if with_suffix { format!("{digits}{self}") } else { digits };
        if text.starts_with('-') { format!("({text})") } else { text }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool => write!(f, "bool"),
            Self::Int { signed, bits } => write!(f, "{}{bits}", if *signed { 'i' } else { 'u' }),
            Self::Float { bits } => write!(f, "f{bits}"),
            Self::Array(item, len) => write!(f, "[{item}; {len}]"),
            Self::Option(item) => write!(f, "Option<{item}>"),
            Self::Tuple(a, b) => write!(f, "({a}, {b})"),
            Self::Pair(a, b) => write!(f, "Pair<{a}, {b}>"),
            Self::Choice(a, b) => write!(f, "Choice<{a}, {b}>"),
        }
    }
}
