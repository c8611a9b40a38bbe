//! Patterns, and the arms of a `match`.

use crate::program::Writer;
use crate::types::Type;

impl Writer {
    /// A pattern that may fail. Its bindings enter the scope.
    pub fn pattern(&mut self, ty: &Type) -> String {
        match ty {
            Type::Bool => self.dice.word("true false").into(),
            Type::Int { .. } => {
                let (a, b) = (ty.random_value(&self.dice), ty.random_value(&self.dice));
                let (low, high) = (a.min(b), a.max(b));
                match self.dice.below(5) {
                    0 => a.to_string(),
                    1 => format!("({a} | {b})"),
                    2 => format!("({high}..)"),
                    3 => format!("{} @ (..={high})", self.bind(ty)),
                    _ => format!("{low}..={high}"),
                }
            }
            Type::Float { .. } => self.dice.word("0.0 (1.0..) (..0.5) -2.5..=255.5").into(),
            Type::Array(item, 1) => format!("[{}]", self.part(item)),
            Type::Array(item, len) if self.dice.percent(30) => {
                format!("[{}, {} @ ..]", self.part(item), self.bind(&Type::Array(item.clone(), len - 1)))
            }
            Type::Array(item, _) => format!("[{}, .., {}]", self.part(item), self.part(item)),
            Type::Option(_) if self.dice.percent(25) => "None".into(),
            Type::Option(item) => format!("Some({})", self.part(item)),
            Type::Tuple(a, b) => format!("({}, {})", self.part(a), self.part(b)),
            Type::Pair(a, b) => format!("Pair {{ b: {}, a: {} }}", self.part(b), self.part(a)),
            Type::Choice(a, b) => match self.dice.below(6) {
                0 => "Choice::Neither".into(),
                1 => format!("(Choice::One({0}) | Choice::Both {{ a: {0}, .. }})", self.bind(a)),
                2 | 3 => format!("Choice::One({})", self.part(a)),
                _ => format!("Choice::Both {{ a: {}, b: {} }}", self.part(a), self.part(b)),
            },
        }
    }

    fn part(&mut self, ty: &Type) -> String {
        match self.dice.below(6) {
            0 => "_".into(),
            1..4 => self.bind(ty),
            _ => self.pattern(ty),
        }
    }

    /// A `match` whose arms `body` writes. It is told whether the arm is the first.
    pub fn matching(&mut self, gap: &str, mut body: impl FnMut(&mut Self, bool) -> String) -> String {
        let ty = self.any_type();
        let mut text = format!("match {} {{{gap}", self.typed(&ty, 1));
        for arm in 0..1 + self.dice.below(2) {
            text += &self.scoped(|w| {
                let pattern = w.pattern(&ty);
                let guard = w.dice.percent(30).then(|| format!(" if {}", w.read_only(|w| w.condition())));
                format!("{pattern}{} => {},{gap}", guard.unwrap_or_default(), body(w, arm == 0))
            });
        }
        format!("{text}_ => {},{gap}}}", body(self, false))
    }

    /// What can follow `if` or `while`. Its bindings enter the scope.
    pub fn test(&mut self) -> String {
        if self.dice.percent(65) {
            return self.condition();
        }
        let ty = self.any_type();
        let (value, pattern) = (self.typed(&ty, 1), self.pattern(&ty));
        let chain = self.dice.percent(30).then(|| format!(" && {}", self.condition()));
        format!("let {pattern} = {value}{}", chain.unwrap_or_default())
    }
}
