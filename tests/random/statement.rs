//! Statements: declarations, assignments, borrows and control flow.

use crate::program::{Label, Variable, Writer};
use crate::types::{Type, U32};

impl Writer {
    /// At least one statement, and at most `most`.
    pub fn statements(&mut self, most: usize) -> String {
        let mut text = self.statement();
        for _ in 1..most {
            if self.fuel > 0 {
                text += &self.statement();
            }
        }
        text
    }

    fn statement(&mut self) -> String {
        self.fuel = self.fuel.saturating_sub(1);
        loop {
            let nests = self.fuel > 0 && self.scope.nesting < 4 && self.dice.percent(55);
            if let Some(text) = if nests { self.compound() } else { self.simple() } {
                return text;
            }
        }
    }

    /// The inside of a block, where the variables from `first` on go out of scope.
    fn body(&mut self, first: usize) -> String {
        self.scoped(|w| {
            w.scope.nesting += 1;
            w.statements(1 + w.dice.below(3)) + &w.observe(first)
        })
    }

    fn block(&mut self) -> String {
        format!("{{\n{}}}", self.body(self.scope.variables.len()))
    }

    pub fn let_statement(&mut self, ty: &Type) -> String {
        let name = self.name("v");
        let text = match self.dice.percent(50) {
            true => format!("let mut {name}: {ty} = {};\n", self.expression(ty, 2)),
            false => format!("let mut {name} = {};\n", self.typed(ty, 2)),
        };
        self.declare(&name, ty, true);
        text
    }

    pub fn assignment(&mut self, depth: usize) -> Option<String> {
        let vague = self.scope.variables.iter().rfind(|variable| variable.vague && self.dice.percent(30));
        let (place, ty) = match vague {
            Some(variable) => (variable.text.clone(), variable.ty.clone()),
            None => self.place(true, |_| true).map(|place| (place.text, place.ty))?,
        };
        let operator = self.dice.word(match ty {
            Type::Int { bits, .. } if self.dice.percent(10) => {
                return Some(format!("{place} {} {};", self.dice.word("<<= >>="), self.shift(bits)));
            }
            Type::Int { .. } if self.risky() => "+= -= *= /= %=",
            Type::Int { .. } | Type::Bool => "= = = ^= ^= |= &=",
            Type::Float { .. } => "= += -= *=",
            _ => "=",
        });
        Some(format!("{place} {operator} {};", self.expression(&ty, depth)))
    }

    /// A `break`, a `continue` or a `return`.
    pub fn jump(&mut self) -> Option<String> {
        if self.scope.labels.is_empty() || self.dice.percent(15) {
            let ty = self.scope.returns.clone()?;
            let value = self.expression(&ty, 0);
            return Some(if ty == U32 {
                format!("return mix::<u32>({value}, {})", self.scope.hash)
            } else {
                format!("return {value}")
            });
        }
        let Label { name, is_loop, value } = self.dice.pick(&self.scope.labels);
        Some(match value {
            _ if is_loop && self.dice.percent(40) => format!("continue {name}"),
            Some(ty) => format!("break {name} {}", self.expression(&ty, 0)),
            None => format!("break {name}"),
        })
    }

    fn simple(&mut self) -> Option<String> {
        let (hash, ty) = (self.scope.hash, self.any_type());
        Some(match self.dice.below(16) {
            0 | 1 => self.let_statement(&ty),
            2 if ty.is_number() => {
                let name = self.name("v");
                let text = format!("let mut {name} = {};\n", ty.literal(&self.dice, false));
                self.scope.variables.push(Variable { text: name, ty, mutable: true, vague: true });
                text
            }
            3..6 if self.scope.nesting > 0 => format!("if {} {{ {}; }}\n", self.condition(), self.jump()?),
            6 => {
                let (value, jump) = (self.typed(&ty, 0), self.jump().filter(|_| self.scope.nesting > 0)?);
                format!("let {} = {value} else {{ {jump} }};\n", self.pattern(&ty))
            }
            7 | 8 => format!("{hash} = mix({}, {hash});\n", self.call(|_| true)?),
            9 => {
                let (a, b) = (self.place(true, |found| *found == ty)?, self.place(true, |found| *found == ty)?);
                format!("({}, {}) = ({}, {});\n", a.text, b.text, b.text, self.expression(&ty, 1))
            }
            10 => {
                let array = self.place(true, |ty| matches!(ty, Type::Array(..)))?;
                let Type::Array(item, len) = &array.ty else { return None };
                self.read_only(|w| {
                    w.hide(&array.root);
                    match w.dice.below(4) {
                        0 => format!("{}.swap({}, {});\n", array.text, w.index(*len), w.index(*len)),
                        1 => format!("{}.rotate_left({});\n", array.text, w.index(*len + 1)),
                        2 => format!("{}[{}].reverse();\n", array.text, w.part_of(*len)),
                        _ => format!("{}[{}].fill({});\n", array.text, w.part_of(*len), w.expression(item, 1)),
                    }
                })
            }
            11 if self.risky() => {
                let name = self.dice.word("assert debug_assert");
                format!("{name}!({} || {}, \"at {{}}\", {hash});\n", self.condition(), self.condition())
            }
            12 => format!("{hash} = mix({}, {hash});\n", self.typed(&ty, 2)),
            _ => self.assignment(2)? + "\n",
        })
    }

    fn compound(&mut self) -> Option<String> {
        let first = self.scope.variables.len();
        match self.dice.below(13) {
            0..3 => {
                let then = self.scoped(|w| format!("if {} {{\n{}}}", w.test(), w.body(first)));
                Some(if self.dice.percent(50) { format!("{then} else {}\n", self.block()) } else { then + "\n" })
            }
            3 => Some(self.matching("\n", |w, _| w.block()) + "\n"),
            4 | 5 => Some(self.scoped(|w| {
                let (mut items, item) = w.range();
                items += w.dice.pick(&["", "", ".rev()", ".step_by(2)"]);
                format!("{}: for {} in {items} {{\n{}}}\n", w.label(true, None), w.bind(&item), w.body(first))
            })),
            6 => Some(self.scoped(|w| {
                let (count, test) = (w.name("n"), w.test());
                let header = format!("{}: while {count} < {} && {test}", w.label(true, None), 2 + w.dice.below(3));
                format!("let mut {count} = 0;\n{header} {{\n{count} += 1;\n{}}}\n", w.body(first))
            })),
            7 | 8 => Some(self.breakable()),
            9 => Some(self.scoped(|w| {
                let (items, item) = w.range();
                (w.scope.labels, w.scope.returns) = (Vec::new(), None);
                format!("{items}.for_each(|{}| {{\n{}}});\n", w.bind(&item), w.body(first))
            })),
            _ => self.scoped(Self::borrow),
        }
    }

    fn label(&mut self, is_loop: bool, value: Option<Type>) -> String {
        let name = self.name("'l");
        self.scope.labels.push(Label { name: name.clone(), is_loop, value });
        name
    }

    /// A variable that takes its value from a `loop` or a labelled block.
    fn breakable(&mut self) -> String {
        let (name, ty, is_loop) = (self.name("v"), self.any_type(), self.dice.percent(50));
        let first = self.scope.variables.len();
        let text = self.scoped(|w| {
            let (last, label) = (w.expression(&ty, 1), w.label(is_loop, Some(ty.clone())));
            let (count, body) = (w.name("n"), w.body(first));
            if !is_loop {
                return format!("let mut {name}: {ty} = {label}: {{\n{body}{last}\n}};\n");
            }
            let guard = format!("if {count} == 3 {{ break {last}; }}\n{count} += 1;");
            format!("let mut {count} = 0;\nlet mut {name}: {ty} = {label}: loop {{\n{guard}\n{body}}};\n")
        });
        self.declare(&name, &ty, true);
        text
    }

    /// A block that works through a `&mut` whose target is known only at run time.
    fn borrow(&mut self) -> Option<String> {
        let (place, name) = (self.place(true, |_| true)?, self.name("r"));
        let text = &place.text;
        let (header, target) = match &place.ty {
            Type::Array(item, len) if self.dice.percent(70) => {
                let part = self.scoped(|w| {
                    w.hide(&place.root);
                    w.part_of(*len)
                });
                (format!("{}: for {name} in &mut {text}[{part}] {{", self.label(true, None)), Type::clone(item))
            }
            Type::Option(item) => (format!("if let Some({name}) = &mut {text} {{"), Type::clone(item)),
            Type::Choice(item, _) => {
                let pattern = format!("Choice::One({name}) | Choice::Both {{ a: {name}, .. }}");
                (format!("if let {pattern} = &mut {text} {{"), Type::clone(item))
            }
            ty => {
                let (condition, other) = (self.condition(), self.place(true, |found| found == ty)?);
                self.hide(&other.root);
                let choice = format!("if {condition} {{ &mut {text} }} else {{ &mut {} }}", other.text);
                (format!("{{\nlet {name} = {choice};"), ty.clone())
            }
        };
        self.hide(&place.root);
        let (target_text, value) = (format!("(*{name})"), self.expression(&target, 1));
        self.declare(&target_text, &target, true);
        Some(format!("{header}\n{}{target_text} = {value};\n}}\n", self.body(self.scope.variables.len() - 1)))
    }
}
