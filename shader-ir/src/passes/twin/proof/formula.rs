//! Formulas over intervals, which become the host's program. Constants are folded, and no formula is written twice.

use rustc_hash::FxHashMap;
use shader_abi::proof::{Input, Interval, Operator, Step};

use crate::Scalar;

/// Its operands are older, and so less, unless it is a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Formula(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Constant(Interval),
    Input(Input),
    Apply(Operator, Formula, Formula),
    /// Stands for a formula that is given later.
    Variable(Option<Formula>),
}

#[derive(Default)]
pub struct Formulas {
    nodes: Vec<Node>,
    known: FxHashMap<Node, Formula>,
    settled: FxHashMap<Formula, Formula>,
}

impl Formulas {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    fn add(&mut self, node: Node) -> Formula {
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Formula(self.nodes.len() as u32 - 1)
        })
    }

    fn node(&self, formula: Formula) -> Node {
        self.nodes[formula.0 as usize]
    }

    pub fn interval(&mut self, interval: Interval) -> Formula {
        self.add(Node::Constant(interval))
    }

    pub fn number(&mut self, value: i128) -> Formula {
        self.interval(Interval::only(value))
    }

    /// Every value of a type.
    pub fn any(&mut self, scalar: Scalar) -> Formula {
        let (low, high) = scalar.range();
        self.interval(Interval::between(low, high))
    }

    pub fn input(&mut self, input: Input) -> Formula {
        self.add(Node::Input(input))
    }

    pub fn constant(&self, formula: Formula) -> Option<Interval> {
        if let Node::Constant(interval) = self.node(formula) { Some(interval) } else { None }
    }

    pub fn apply(&mut self, operator: Operator, a: Formula, b: Formula) -> Formula {
        use Operator::*;
        let is = |known: Option<Interval>, value| known == Some(Interval::only(value));
        match (operator, self.constant(a), self.constant(b)) {
            (_, Some(a), Some(b)) => self.interval(operator.apply(a, b)),
            (Given, _, Some(condition)) if condition.contains(1) => a,
            (Hull | Meet, ..) if a == b => a,
            (Hull, Some(Interval::EMPTY), _) => b,
            (Add, left, _) if is(left, 0) => b,
            (Add | Sub, _, right) if is(right, 0) => a,
            (Mul, left, _) if is(left, 1) => b,
            (Mul | Div, _, right) if is(right, 1) => a,
            _ => self.add(Node::Apply(operator, a, b)),
        }
    }

    /// `a`, and the operator, and a number.
    pub fn with(&mut self, operator: Operator, a: Formula, b: i128) -> Formula {
        let b = self.number(b);
        self.apply(operator, a, b)
    }

    pub fn not(&mut self, condition: Formula) -> Formula {
        let one = self.number(1);
        match self.node(condition) {
            Node::Apply(Operator::Sub, from, inner) if from == one => inner,
            _ => self.apply(Operator::Sub, one, condition),
        }
    }

    /// A condition, or its opposite.
    pub fn is(&mut self, condition: Formula, value: bool) -> Formula {
        if value { condition } else { self.not(condition) }
    }

    pub fn wrap(&mut self, exact: Formula, scalar: Scalar) -> Formula {
        let range = self.any(scalar);
        self.apply(Operator::Wrap, exact, range)
    }

    /// True if nothing wraps, and otherwise either.
    pub fn fits(&mut self, exact: Formula, scalar: Scalar) -> Formula {
        let range = self.any(scalar);
        self.apply(Operator::Within, exact, range)
    }

    /// Every integer from the least of `low` to the greatest of `high`.
    pub fn between(&mut self, low: Formula, high: Formula) -> Formula {
        let any = self.interval(Interval::ANY);
        let from_low = self.apply(Operator::AtLeast, any, low);
        self.apply(Operator::AtMost, from_low, high)
    }

    /// `value` if the condition is sure to hold, and otherwise `fallback` as well.
    pub fn provided(&mut self, condition: Formula, value: Formula, fallback: Formula) -> Formula {
        let fails = self.not(condition);
        let otherwise = self.apply(Operator::Given, fallback, fails);
        self.apply(Operator::Hull, otherwise, value)
    }

    pub fn variable(&mut self) -> Formula {
        self.nodes.push(Node::Variable(None));
        Formula(self.nodes.len() as u32 - 1)
    }

    /// `meaning` must not depend on the variable.
    pub fn define(&mut self, variable: Formula, meaning: Formula) {
        self.nodes[variable.0 as usize] = Node::Variable(Some(meaning));
    }

    /// What a formula would be, if a variable that has no meaning yet had this one.
    pub fn supposing(&mut self, formula: Formula, variable: Formula, meaning: Formula) -> Formula {
        self.copy(formula, variable, &mut FxHashMap::from_iter([(variable, meaning)]))
    }

    /// The same formula without variables, once each has its meaning.
    pub fn settled(&mut self, formula: Formula) -> Formula {
        let mut copies = std::mem::take(&mut self.settled);
        let settled = self.copy(formula, Formula(0), &mut copies);
        self.settled = copies;
        settled
    }

    /// What is older than `oldest` stays as it is.
    fn copy(&mut self, formula: Formula, oldest: Formula, copies: &mut FxHashMap<Formula, Formula>) -> Formula {
        if let Some(known) = copies.get(&formula) {
            return *known;
        }
        let copy = match self.node(formula) {
            _ if formula < oldest => formula,
            Node::Variable(Some(meaning)) => self.copy(meaning, oldest, copies),
            Node::Apply(operator, a, b) => {
                let a = self.copy(a, oldest, copies);
                let b = self.copy(b, oldest, copies);
                self.apply(operator, a, b)
            }
            Node::Constant(_) | Node::Input(_) | Node::Variable(None) => formula,
        };
        copies.insert(formula, copy);
        copy
    }

    /// The inputs and the steps that give some settled formulas, and the step of each of those.
    pub fn program(&self, results: &[Formula]) -> (Vec<Input>, Vec<Step>, Vec<u32>) {
        let mut is_needed = vec![false; self.nodes.len()];
        results.iter().for_each(|result| is_needed[result.0 as usize] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let (Node::Apply(_, a, b), true) = (node, is_needed[index]) {
                is_needed[a.0 as usize] = true;
                is_needed[b.0 as usize] = true;
            }
        }
        let mut inputs = Vec::new();
        let mut steps = Vec::new();
        let mut numbers = FxHashMap::default();
        for (index, node) in (0..).zip(&self.nodes).filter(|(index, _)| is_needed[*index as usize]) {
            numbers.insert(Formula(index), steps.len() as u32);
            steps.push(match *node {
                Node::Constant(interval) => Step::Constant(interval),
                Node::Apply(operator, a, b) => Step::Apply(operator, numbers[&a], numbers[&b]),
                Node::Input(input) => {
                    inputs.push(input);
                    Step::Input(inputs.len() as u32 - 1)
                }
                Node::Variable(_) => unreachable!("a settled formula has no variables"),
            });
        }
        (inputs, steps, results.iter().map(|result| numbers[result]).collect())
    }
}
