//! Intervals forget that two values move together: `(row + 1) * n - row * n` would be nearly anything. Multiplied out,
//! it is `n`. Wrapping doesn't change such sums and products, modulo the size of their type.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use shader_abi::proof::Operator;

use super::analysis::Analysis;
use super::formula::Formula;
use super::survey::{Context, Lane, Survey};
use crate::*;

/// A value whose polynomial would pass one of these is an unknown itself.
const MAX_TERMS: usize = 8;
const MAX_DEGREE: usize = 4;
const MAX_DEPTH: u32 = 16;

/// The coefficient of each product of unknowns. None is zero.
#[derive(Clone, Default)]
pub struct Polynomial(BTreeMap<Vec<Lane>, i128>);

#[derive(Default)]
pub struct Polynomials(FxHashMap<Lane, Rc<Polynomial>>);

impl Polynomial {
    fn term(unknowns: Vec<Lane>, coefficient: i128, scalar: Scalar) -> Self {
        let mut term = Self::default();
        term.add(unknowns, coefficient, scalar);
        term
    }

    /// A coefficient is kept as the signed number that has its bits.
    fn add(&mut self, unknowns: Vec<Lane>, coefficient: i128, scalar: Scalar) {
        let sum = self.0.remove(&unknowns).unwrap_or(0) + coefficient;
        let sum = scalar.with_sign(true).value_of(sum as u64 & scalar.mask());
        self.0.extend((sum != 0).then_some((unknowns, sum)));
    }

    /// `self + factor * other`
    pub fn plus(&self, factor: i128, other: &Self, scalar: Scalar) -> Self {
        let mut sum = self.clone();
        other.0.iter().for_each(|(unknowns, coefficient)| sum.add(unknowns.clone(), factor * coefficient, scalar));
        sum
    }

    fn times(&self, other: &Self, scalar: Scalar) -> Self {
        let mut product = Self::default();
        for (left, a) in &self.0 {
            for (right, b) in &other.0 {
                let mut unknowns = [&left[..], right].concat();
                unknowns.sort();
                product.add(unknowns, a * b, scalar);
            }
        }
        product
    }

    fn unknown_terms(&self) -> usize {
        self.0.keys().filter(|unknowns| !unknowns.is_empty()).count()
    }

    pub fn mentions(&self, lane: Lane) -> bool {
        self.0.keys().any(|unknowns| unknowns.contains(&lane))
    }
}

impl Polynomials {
    pub fn of(&mut self, survey: &Survey, lane: Lane) -> Rc<Polynomial> {
        self.within(survey, lane, MAX_DEPTH)
    }

    fn within(&mut self, survey: &Survey, lane: Lane, depth: u32) -> Rc<Polynomial> {
        if let Some(known) = self.0.get(&lane) {
            return known.clone();
        }
        let is_small = |it: &Polynomial| it.0.len() <= MAX_TERMS && it.0.keys().all(|term| term.len() <= MAX_DEGREE);
        let expanded = self.expand(survey, lane, depth).filter(is_small);
        let found = Rc::new(expanded.unwrap_or_else(|| Polynomial::term(vec![lane], 1, survey.scalar(lane))));
        self.0.insert(lane, found.clone());
        found
    }

    fn expand(&mut self, survey: &Survey, lane: Lane, depth: u32) -> Option<Polynomial> {
        let scalar = survey.scalar(lane);
        if let Some(constant) = lane.constant() {
            return Some(Polynomial::term(Vec::new(), constant, scalar));
        }
        let depth = depth.checked_sub(1)?;
        let (op, operands) = survey.operation(lane)?;
        let from = survey.scalar(operands[0]);
        let mut operand = |index: usize| self.within(survey, operands[index], depth);
        Some(match op {
            Op::Arith(Arith::Add) => operand(0).plus(1, &operand(1), scalar),
            Op::Arith(Arith::Sub) => operand(0).plus(-1, &operand(1), scalar),
            Op::Arith(Arith::Mul) => operand(0).times(&operand(1), scalar),
            Op::Arith(Arith::Shl) => Polynomial::default().plus(1 << operands[1].constant()?, &operand(0), scalar),
            Op::Neg => Polynomial::default().plus(-1, &operand(0), scalar),
            Op::Convert | Op::Bitcast if from.is_int() && from.bits() == scalar.bits() => (*operand(0)).clone(),
            _ => return None,
        })
    }
}

impl Analysis<'_, '_> {
    /// A number that has the polynomial's bits.
    pub fn evaluate(&mut self, polynomial: &Polynomial, context: Context) -> Formula {
        let mut sum = self.formulas.number(0);
        for (unknowns, coefficient) in &polynomial.0 {
            let mut term = self.formulas.number(*coefficient);
            for unknown in unknowns {
                let factor = self.value(*unknown, context);
                term = self.formulas.apply(Operator::Mul, term, factor);
            }
            sum = self.formulas.apply(Operator::Add, sum, term);
        }
        sum
    }

    /// A number that has the bits of `a - b`, if something in those cancels.
    pub fn difference(&mut self, a: Lane, b: Lane, context: Context) -> Option<Formula> {
        let [left, right] = [a, b].map(|lane| self.polynomials.of(self.survey, lane));
        let difference = left.plus(-1, &right, self.survey.scalar(a));
        let cancels = difference.unknown_terms() < left.unknown_terms() + right.unknown_terms();
        cancels.then(|| self.evaluate(&difference, context))
    }

    /// A number that has the bits of a sum or a difference, if something in its operands cancels.
    pub fn simplified(&mut self, result: Lane, operands: &[Lane], context: Context) -> Option<Formula> {
        let before: usize = operands.iter().map(|lane| self.polynomials.of(self.survey, *lane).unknown_terms()).sum();
        let whole = self.polynomials.of(self.survey, result);
        (whole.unknown_terms() < before && !whole.mentions(result)).then(|| self.evaluate(&whole, context))
    }
}
