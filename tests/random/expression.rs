//! Expressions of a given type. Each one can stand anywhere without further parentheses.

use crate::program::Writer;
use crate::types::{Type, U32};

impl Writer {
    /// An expression that may need its context to tell its type.
    pub fn expression(&mut self, ty: &Type, depth: usize) -> String {
        self.value(ty, depth, false)
    }

    /// An expression whose type rustc knows at once, as a method's receiver must be.
    pub fn typed(&mut self, ty: &Type, depth: usize) -> String {
        self.value(ty, depth, true)
    }

    pub fn condition(&mut self) -> String {
        self.boolean(1)
    }

    fn value(&mut self, ty: &Type, depth: usize, typed: bool) -> String {
        if depth == 0 || self.dice.percent(15) {
            return self.leaf(ty, typed);
        }
        let depth = depth - 1;
        if self.dice.percent(30)
            && let Some(text) = self.of_any_type(ty, depth, typed)
        {
            return text;
        }
        match ty {
            Type::Bool => self.boolean(depth),
            Type::Int { .. } => self.integer(ty, depth, typed),
            Type::Float { .. } => self.float(ty, depth, typed),
            Type::Option(item) if self.dice.percent(60) => self.option(item, depth),
            Type::Array(item, len) if self.dice.percent(25) => {
                let from = self.any_type();
                let array = self.typed(&Type::Array(from.clone().into(), *len), 0);
                format!("{array}.map({})", self.closure(&from, item, depth))
            }
            _ => self.construct(ty, depth, typed),
        }
    }

    fn leaf(&mut self, ty: &Type, typed: bool) -> String {
        let vague = self.scope.variables.iter().rfind(|variable| variable.vague && variable.ty == *ty);
        if let Some(variable) = vague.filter(|_| !typed && self.dice.percent(40)) {
            return variable.text.clone();
        }
        if self.dice.percent(if typed { 90 } else { 65 }) {
            if let Some(place) = self.place(false, |found| found == ty) {
                return place.text;
            }
            if let Some(place) = self.place(false, Type::is_number) {
                match ty {
                    Type::Bool => return format!("({} > {})", place.text, place.ty.literal(&self.dice, false)),
                    _ if ty.is_number() => return format!("({} as {ty})", place.text),
                    _ => {}
                }
            }
        }
        self.construct(ty, 0, typed)
    }

    fn construct(&mut self, ty: &Type, depth: usize, typed: bool) -> String {
        let (variant, repeats) = (self.dice.below(4), self.dice.percent(25));
        let mut part = |ty: &Type| self.value(ty, depth, typed);
        match ty {
            Type::Bool => (variant < 2).to_string(),
            Type::Int { .. } | Type::Float { .. } => ty.literal(&self.dice, typed),
            Type::Array(item, len) if repeats => format!("[{}; {len}]", part(item)),
            Type::Array(item, len) => format!("[{}]", (0..*len).map(|_| part(item)).collect::<Vec<_>>().join(", ")),
            Type::Option(item) if variant == 0 => format!("None::<{item}>"),
            Type::Option(item) => format!("Some({})", part(item)),
            Type::Tuple(a, b) => format!("({}, {})", part(a), part(b)),
            Type::Pair(a, b) => format!("(Pair {{ b: {}, a: {} }})", part(b), part(a)),
            Type::Choice(a, b) if variant == 0 => format!("Choice::<{a}, {b}>::Neither"),
            Type::Choice(a, b) if variant == 1 => format!("Choice::<_, {b}>::One({})", part(a)),
            Type::Choice(a, b) => format!("(Choice::Both {{ a: {}, b: {} }})", part(a), part(b)),
        }
    }

    fn of_any_type(&mut self, ty: &Type, depth: usize, typed: bool) -> Option<String> {
        let may_change = !self.scope.read_only;
        Some(match self.dice.below(9) {
            0 | 1 => {
                let (test, then) = self.scoped(|w| (w.test(), w.value(ty, depth, typed)));
                let jump = if may_change && self.dice.percent(25) { self.jump() } else { None };
                format!("(if {test} {{ {then} }} else {{ {} }})", jump.unwrap_or_else(|| self.expression(ty, depth)))
            }
            2 => format!("({})", self.matching(" ", |w, first| w.value(ty, depth, typed && first))),
            3 if may_change => format!("({{ {} {} }})", self.assignment(0)?, self.value(ty, depth, typed)),
            4 if may_change => {
                let (value, place) = (self.expression(ty, depth), self.place(true, |found| found == ty)?);
                format!("({{ let new: {ty} = {value}; core::mem::replace(&mut {}, new) }})", place.text)
            }
            5 if self.risky() => format!("{}.unwrap()", self.option(ty, depth)),
            5 => format!("{}.unwrap_or({})", self.option(ty, depth), self.expression(ty, depth)),
            6 => {
                let ((items, item), start) = (self.iterator(), self.read_only(|w| w.typed(ty, 0)));
                let step = self.read_only(|w| format!("|{}, {}| {}", w.bind(ty), w.bind(&item), w.expression(ty, 1)));
                format!("{items}.fold({start}, {step})")
            }
            _ if may_change => self.call(|gives| gives == ty)?,
            _ => return None,
        })
    }

    /// A call of a helper. The borrows come last, so that the first argument can use anything.
    pub fn call(&mut self, wanted: impl Fn(&Type) -> bool) -> Option<String> {
        let helper = self.helpers.iter().rfind(|helper| wanted(&helper.gives) && self.dice.percent(70))?.clone();
        let place = self.place(true, |found| *found == helper.changes)?.text;
        Some(format!("{}({}, &mut {place}, &mut {})", helper.name, self.expression(&helper.takes, 1), self.scope.hash))
    }

    fn boolean(&mut self, depth: usize) -> String {
        let ty = if self.dice.percent(60) { self.int_type() } else { self.any_type() };
        let (comparison, inner) = (self.dice.word("== != < <= > >= < >"), depth.saturating_sub(1));
        match self.dice.below(10) {
            0 | 1 if depth > 0 => {
                format!("({} {} {})", self.boolean(inner), self.dice.word("&& || && || ^ & |"), self.boolean(inner))
            }
            2 if depth > 0 => format!("(!{})", self.typed(&Type::Bool, depth)),
            3 if depth > 0 => {
                let (items, item) = self.iterator();
                format!("{items}.{}({})", self.dice.word("any all"), self.closure(&item, &Type::Bool, 1))
            }
            4 => format!("matches!({}, {})", self.typed(&ty, inner), self.scoped(|w| w.pattern(&ty))),
            5 | 6 => format!("({} & {} == 0)", self.typed(&U32, inner), 1 << self.dice.below(4)),
            _ if ty.is_number() => format!("({} {comparison} {})", self.typed(&ty, inner), self.expression(&ty, inner)),
            _ => self.read_only(|w| format!("({} {comparison} {})", w.typed(&ty, 0), w.typed(&ty, 0))),
        }
    }

    fn integer(&mut self, ty: &Type, depth: usize, typed: bool) -> String {
        let &Type::Int { signed, bits } = ty else { unreachable!("{ty} is no integer") };
        let (risky, kind) = (self.risky(), self.dice.below(12));
        let method = match kind {
            0..3 => return self.binary(ty, depth, typed, if risky { "+ - * / %" } else { "^ & | ^" }),
            3 => return format!("({} {} {})", self.value(ty, depth, typed), self.dice.word("<< >>"), self.shift(bits)),
            4 => return self.cast(ty, depth),
            5 => {
                let divisor = 2 + self.dice.below(9);
                return format!("({} {} {divisor})", self.value(ty, depth, typed), self.dice.word("/ %"));
            }
            6 => return format!("({}{})", if signed && risky { '-' } else { '!' }, self.value(ty, depth, typed)),
            7 if risky => return format!("{}.{}::<{ty}>()", self.items_of(ty), self.dice.word("sum product")),
            7 => return format!("({}.count() as {ty})", self.iterator().0),
            8 if signed && risky => self.dice.word("abs() pow(3) isqrt()").into(),
            8 if signed => {
                self.dice.word("wrapping_abs() signum() wrapping_neg() saturating_neg() swap_bytes()").into()
            }
            8 => self.dice.word("reverse_bits() swap_bytes() wrapping_neg() wrapping_pow(3)").into(),
            9 => format!("{}({})", self.dice.word("rotate_left wrapping_shl wrapping_shr"), self.expression(&U32, 0)),
            _ => {
                let safe = "wrapping_add wrapping_sub wrapping_mul wrapping_add saturating_add saturating_sub min max";
                let name = self.dice.word(if risky { "rem_euclid div_euclid wrapping_div wrapping_rem" } else { safe });
                format!("{name}({})", self.expression(ty, depth))
            }
        };
        format!("{}.{method}", self.typed(ty, depth))
    }

    /// Only operations that Vulkan rounds as Rust does.
    fn float(&mut self, ty: &Type, depth: usize, typed: bool) -> String {
        match self.dice.below(10) {
            0..5 => self.binary(ty, depth, typed, "+ - * + - *"),
            5 => format!("(-{})", self.value(ty, depth, typed)),
            6 => format!("{}.{}()", self.typed(ty, depth), self.dice.word("abs floor ceil trunc round fract signum")),
            // Either zero may be the smaller one, and adding zero hides which.
            7 => format!("({}.{}({}) + 0.0)", self.typed(ty, depth), self.dice.word("min max"), self.expression(ty, 0)),
            _ => self.cast(ty, depth),
        }
    }

    fn binary(&mut self, ty: &Type, depth: usize, typed: bool, operators: &str) -> String {
        let left_tells = self.dice.percent(75);
        let (left, right) = (self.value(ty, depth, typed && left_tells), self.value(ty, depth, typed && !left_tells));
        format!("({left} {} {right})", self.dice.word(operators))
    }

    /// A count that is below `bits`, unless it takes a risk.
    pub fn shift(&mut self, bits: u32) -> String {
        if self.dice.percent(40) {
            return self.dice.below(bits as usize).to_string();
        }
        let count = self.typed(&self.int_type(), 0);
        if self.risky() { count } else { format!("({count} & {})", bits - 1) }
    }

    fn cast(&mut self, ty: &Type, depth: usize) -> String {
        let from =
            if self.dice.percent(70) { self.dice.pick(&self.palette[..3]) } else { Type::random_int(&self.dice) };
        let operand = match self.dice.below(8) {
            // Nothing tells these literals their types, so they fall back to `i32` and `f64`.
            0 => format!("({} << {})", self.dice.word("1 3 -1 255"), self.shift(32)),
            1 => format!("(if {} {{ 0.1 }} else {{ -16777217.5 }} * 3.0)", self.boolean(0)),
            2 if from.is_int() => {
                format!("{}.{}()", self.typed(&from, depth), self.dice.word("count_ones leading_zeros trailing_zeros"))
            }
            _ if from == Type::Bool => format!("({} as u8)", self.typed(&from, depth)),
            _ => self.typed(&from, depth),
        };
        format!("({operand} as {ty})")
    }

    fn option(&mut self, item: &Type, depth: usize) -> String {
        let ty = Type::Option(item.clone().into());
        match self.dice.below(7) {
            0 | 1 if item.is_int() => {
                let name = self.dice.word("add sub mul div rem");
                format!("{}.checked_{name}({})", self.typed(item, depth), self.expression(item, depth))
            }
            2 if item.is_int() => format!("{item}::try_from({}).ok()", self.typed(&self.int_type(), depth)),
            3 if item.is_int() => format!("{}.{}()", self.items_of(item), self.dice.word("min max")),
            0 | 4 => format!("{}.{}", self.items_of(item), self.dice.word("next() last() nth(1)")),
            5 => format!("{}.{}({})", self.typed(&ty, depth), self.dice.word("or xor and"), self.typed(&ty, 0)),
            _ => format!("{}.then_some({})", self.boolean(0), self.typed(item, depth)),
        }
    }

    fn closure(&mut self, takes: &Type, gives: &Type, depth: usize) -> String {
        self.read_only(|w| format!("|{}| {}", w.bind(takes), w.typed(gives, depth)))
    }

    fn items_of(&mut self, ty: &Type) -> String {
        let (items, item) = self.iterator();
        if item == *ty { items } else { format!("{items}.map({})", self.closure(&item, ty, 1)) }
    }

    /// A short iterator that may borrow any variable, and the type of its items.
    pub fn iterator(&mut self) -> (String, Type) {
        self.read_only(|w| {
            let array = w.place(false, |ty| matches!(ty, Type::Array(..))).filter(|_| w.dice.percent(60));
            let (mut text, mut item) = match array.map(|place| (place.text, place.ty)) {
                Some((array, Type::Array(item, len))) => {
                    (format!("{array}[{}].iter().copied()", w.part_of(len)), Type::clone(&item))
                }
                _ => w.range(),
            };
            for step in 0..w.dice.below(3) {
                text = match w.dice.below(9) {
                    0 if step == 0 => format!("{text}.rev()"),
                    1 => format!("{text}.{}({})", w.dice.word("skip take"), w.index(4)),
                    2 => format!("{text}.step_by(1 + {})", w.index(3)),
                    3 | 4 => {
                        let name = w.dice.word("filter filter take_while skip_while");
                        w.scoped(|w| format!("{text}.{name}(|&{}| {})", w.bind(&item), w.boolean(0)))
                    }
                    5 => format!("{text}.chain({})", w.typed(&Type::Option(item.clone().into()), 0)),
                    6 => {
                        let (other, second) = w.range();
                        item = Type::Tuple(item.into(), second.into());
                        format!("{text}.zip({other})")
                    }
                    7 => {
                        item = Type::Tuple(U32.into(), item.into());
                        format!("{text}.enumerate().map(|(i, item)| (i as u32, item))")
                    }
                    _ => {
                        let from = std::mem::replace(&mut item, w.any_type());
                        format!("{text}.map({})", w.closure(&from, &item, 1))
                    }
                };
            }
            (text, item)
        })
    }

    /// A short range, which may reach the end of its type.
    pub fn range(&mut self) -> (String, Type) {
        let ty = self.int_type();
        let bound = format!("({} & 3)", self.typed(&ty, 0));
        let text = match self.dice.below(6) {
            0 => format!("({ty}::MAX - {bound}..={ty}::MAX)"),
            1 => format!("({bound}..=3)"),
            2 => format!("(0..{}{ty})", self.dice.below(5)),
            _ => format!("(0..{bound})"),
        };
        (text, ty)
    }

    /// A range of indices into an array of `len` items.
    pub fn part_of(&mut self, len: usize) -> String {
        match self.dice.below(4) {
            0 => format!("{}..", self.index(len + 1)),
            1 => format!("..={}", self.index(len)),
            2 if self.risky() => format!("{}..{}", self.index(len), self.index(len + 1)),
            _ => "..".into(),
        }
    }
}
