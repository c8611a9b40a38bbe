//! What the branches on the way to a point say about the values there, and whether it can be reached.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shader_abi::proof::Operator;

use super::analysis::Analysis;
use super::formula::Formula;
use super::survey::{Branch, Context, Lane, Survey};
use crate::*;

/// How many of the latest branches are heeded.
const MAX_BRANCHES: usize = 48;

/// How many selections, one inside another, add their conditions. Each doubles the work.
const MAX_SELECTIONS: u32 = 2;

/// How many operations a condition is taken apart through.
const MAX_PARTS: u32 = 8;

/// That `compared` stands in some relation to `other`. It is `subject + offset`, in wrapping arithmetic.
#[derive(Clone, Copy)]
struct Comparison {
    subject: Lane,
    offset: i128,
    compared: Lane,
    relation: Relation,
    other: Lane,
}

#[derive(Clone, Copy)]
enum Relation {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Differs,
}

/// The survey's branches, and after them those that the analysis supposes for the arms of selections.
pub struct Conditions {
    branches: Vec<Branch>,
    supposed: FxHashMap<Branch, u32>,
    comparisons: FxHashMap<u32, Rc<[Comparison]>>,
    reached: FxHashMap<u32, Formula>,
    selections: u32,
}

impl Conditions {
    pub fn new(survey: &Survey) -> Self {
        Self {
            branches: survey.branches.clone(),
            supposed: FxHashMap::default(),
            comparisons: FxHashMap::default(),
            reached: FxHashMap::default(),
            selections: 0,
        }
    }

    /// From the latest back.
    fn branches(&self, context: Context) -> Vec<u32> {
        std::iter::successors(context, |index| self.branches[*index as usize].before).take(MAX_BRANCHES).collect()
    }

    fn comparisons(&mut self, survey: &Survey, index: u32) -> Rc<[Comparison]> {
        let Branch { condition, holds, .. } = self.branches[index as usize];
        let find = || {
            let mut all = Vec::new();
            take_apart(survey, condition, holds, MAX_PARTS, &mut all);
            all.into()
        };
        self.comparisons.entry(index).or_insert_with(find).clone()
    }
}

fn take_apart(survey: &Survey, condition: Lane, holds: bool, depth: u32, all: &mut Vec<Comparison>) {
    compare(survey, condition, Relation::Equal, Lane(Value::bool(holds), 0), all);
    let Some(depth) = depth.checked_sub(1) else { return };
    if let Some((lanes, _)) = survey.reduction(condition).filter(|(_, shared)| *shared == holds) {
        return lanes.into_iter().for_each(|lane| take_apart(survey, lane, holds, depth, all));
    }
    let Some((op, operands)) = survey.operation(condition) else { return };
    let scalar = survey.scalar(operands[0]);
    let (forward, backward) = match (op, holds) {
        (Op::Not, _) => return take_apart(survey, operands[0], !holds, depth, all),
        (Op::Arith(Arith::And), true) | (Op::Arith(Arith::Or), false) => {
            return operands.into_iter().for_each(|lane| take_apart(survey, lane, holds, depth, all));
        }
        _ if !scalar.is_int() => return,
        (Op::Less, true) => (Relation::Less, Relation::Greater),
        (Op::Less, false) => (Relation::AtLeast, Relation::AtMost),
        (Op::Overflows(Arith::Sub), false) if scalar.is_unsigned() => (Relation::AtLeast, Relation::AtMost),
        (Op::Equal, true) => (Relation::Equal, Relation::Equal),
        (Op::Equal, false) => (Relation::Differs, Relation::Differs),
        _ => return,
    };
    compare(survey, operands[0], forward, operands[1], all);
    compare(survey, operands[1], backward, operands[0], all);
}

/// A comparison of `i + 3`, or of `i as i32`, says something about `i` too.
fn compare(survey: &Survey, compared: Lane, relation: Relation, other: Lane, all: &mut Vec<Comparison>) {
    let mut subject = compared;
    let mut offset = 0;
    for _ in 0..MAX_PARTS {
        all.push(Comparison { subject, offset, compared, relation, other });
        let Some((op, operands)) = survey.operation(subject) else { return };
        let [own, from] = [subject, operands[0]].map(|lane| survey.scalar(lane));
        offset += match (op, operands.get(1).and_then(|by| by.constant())) {
            (Op::Arith(Arith::Add), Some(by)) => by,
            (Op::Arith(Arith::Sub), Some(by)) => -by,
            (Op::Convert | Op::Bitcast, _) if from.is_int() && from.bits() == own.bits() => 0,
            _ => return,
        };
        subject = operands[0];
    }
}

impl Analysis<'_, '_> {
    /// Takes from a value's formula what the conditions of a context rule out.
    pub fn narrow(&mut self, lane: Lane, mut value: Formula, context: Context) -> Formula {
        for index in self.conditions.branches(context).into_iter().rev() {
            // Operands are taken from before their own branch, or each would wait for the other.
            let before = self.conditions.branches[index as usize].before;
            for it in self.conditions.comparisons(self.survey, index).iter().filter(|it| it.subject == lane) {
                let other = self.value(it.other, before);
                if it.compared == lane {
                    value = self.related(value, it.relation, other);
                    continue;
                }
                let moved = self.formulas.with(Operator::Add, value, it.offset);
                let compared = self.formulas.wrap(moved, self.survey.scalar(it.compared));
                let compared = self.related(compared, it.relation, other);
                let back = self.formulas.with(Operator::Sub, compared, it.offset);
                let back = self.formulas.wrap(back, self.survey.scalar(lane));
                value = self.formulas.apply(Operator::Meet, value, back);
            }
        }
        value
    }

    fn related(&mut self, value: Formula, relation: Relation, other: Formula) -> Formula {
        let (operator, margin) = match relation {
            Relation::Less => (Operator::AtMost, -1),
            Relation::AtMost => (Operator::AtMost, 0),
            Relation::Greater => (Operator::AtLeast, 1),
            Relation::AtLeast => (Operator::AtLeast, 0),
            Relation::Equal => (Operator::Meet, 0),
            Relation::Differs => (Operator::Differs, 0),
        };
        let limit = self.formulas.with(Operator::Add, other, margin);
        self.formulas.apply(operator, value, limit)
    }

    /// Whether some branch on the way compares a value.
    pub fn is_compared(&mut self, lane: Lane, context: Context) -> bool {
        let mut branches = self.conditions.branches(context).into_iter();
        branches.any(|index| self.conditions.comparisons(self.survey, index).iter().any(|it| it.subject == lane))
    }

    /// `value`, or nothing if the context can't be reached.
    pub fn if_reached(&mut self, value: Formula, context: Context) -> Formula {
        let mut reached = self.formulas.number(1);
        for index in self.conditions.branches(context).into_iter().rev() {
            let Branch { before, condition, holds } = self.conditions.branches[index as usize];
            reached = match self.conditions.reached.get(&index) {
                Some(known) => *known,
                None => {
                    let condition = self.value(condition, before);
                    let is_taken = self.formulas.is(condition, holds);
                    self.formulas.apply(Operator::Given, reached, is_taken)
                }
            };
            self.conditions.reached.insert(index, reached);
        }
        self.formulas.apply(Operator::Given, value, reached)
    }

    /// What an arm of a selection is when it is chosen, and nothing if it never is.
    pub fn arm(&mut self, arm: Lane, condition: Lane, holds: bool, context: Context) -> Formula {
        let conditions = &mut self.conditions;
        let mut inside = context;
        if conditions.selections < MAX_SELECTIONS && arm.constant().is_none() {
            let branch = Branch { before: context, condition, holds };
            inside = Some(*conditions.supposed.entry(branch).or_insert_with(|| {
                conditions.branches.push(branch);
                conditions.branches.len() as u32 - 1
            }));
        }
        self.conditions.selections += 1;
        let value = self.value(arm, inside);
        self.conditions.selections -= 1;
        let condition = self.value(condition, context);
        let is_chosen = self.formulas.is(condition, holds);
        self.formulas.apply(Operator::Given, value, is_chosen)
    }
}
