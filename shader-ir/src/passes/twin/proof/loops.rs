//! The values of a loop's parameters.
//!
//! For one that the loop tests, the host guesses an invariant from the first iteration, and then checks that a further
//! iteration stays inside it. For `i = 0; while i < n { i += 4 }` with `n = 10`:
//!
//! ```text
//! the start                      0
//! one iteration on               4
//! the guess                      0, 4, 8, …, up to half of the type's range
//! one iteration on from that     4, 8, 12      inside the guess, so `i` is always 0, 4, 8 or 12
//! ```
//!
//! A parameter that only follows, as in `offset += stride`, has its start plus a step for each iteration so far.

use shader_abi::proof::{Interval, Operator};

use super::analysis::{Analysis, MAX_EDGES};
use super::formula::Formula;
use super::survey::{Context, Edge, Lane, Source, Target};
use crate::*;

/// How many selections and merges a step is followed through.
const MAX_CHOICES: u32 = 3;

/// A loop, the index of one of its parameters, and the context in which it starts.
type Parameter<'m> = (&'m Loop, usize, Context);

impl<'s, 'm> Analysis<'s, 'm> {
    pub fn parameter(&mut self, lane: Lane, parameter: Parameter<'m>, context: Context) -> Formula {
        let any = self.formulas.any(self.survey.scalar(lane));
        if self.back_edges(parameter.0).len() > MAX_EDGES || !self.survey.scalar(lane).is_int() {
            return any;
        }
        if !self.is_tested(lane, parameter.0)
            && let Some(follower) = self.follower(lane, parameter, context)
        {
            return follower;
        }
        self.invariant(lane, parameter)
    }

    fn back_edges(&self, a_loop: &Loop) -> &'s [Edge<'m>] {
        self.survey.edges(Target::Label(a_loop.label))
    }

    fn is_tested(&mut self, lane: Lane, a_loop: &Loop) -> bool {
        self.back_edges(a_loop).iter().all(|edge| self.is_compared(lane, edge.context))
    }

    fn start(&mut self, lane: Lane, (a_loop, index, outside): Parameter) -> Formula {
        self.value(self.survey.lane(a_loop.initial[index], lane.1), outside)
    }

    fn invariant(&mut self, lane: Lane, parameter: Parameter<'m>) -> Formula {
        if let Some(known) = self.invariants.get(&lane) {
            return *known;
        }
        let (a_loop, index, _) = parameter;
        let scalar = self.survey.scalar(lane);
        let start = self.start(lane, parameter);
        let own = self.formulas.variable();
        self.invariants.insert(lane, own);
        let edges = self.back_edges(a_loop);
        let next = self.merged(edges, index, lane.1);
        let divides = |edge: &Edge| {
            let operation = self.survey.operation(self.survey.lane(edge.values[index], lane.1));
            matches!(operation, Some((Op::Arith(Arith::Div | Arith::Shr), _)))
        };
        let keeps_stride = !edges.iter().any(divides);

        // Each supposition copies the loop's formulas, and with them the copies that inner loops have made.
        if self.is_spent() {
            let any = self.formulas.any(scalar);
            self.formulas.define(own, any);
            self.invariants.insert(lane, any);
            return any;
        }
        let formulas = &mut self.formulas;
        let second = formulas.supposing(next, own, start);
        let mut guess = formulas.apply(Operator::Widen, start, second);
        if !keeps_stride {
            guess = formulas.between(guess, guess);
        }
        // The other half is room for the sums that a loop compares.
        let (low, high) = scalar.range();
        let share = if scalar.bits() < 32 { 1 } else { 2 };
        let room = formulas.interval(Interval::between(low / share, high / share));
        let guess = formulas.apply(Operator::Meet, guess, room);
        let later = formulas.supposing(next, own, guess);
        let all = formulas.apply(Operator::Hull, start, later);
        let is_kept = formulas.apply(Operator::Within, all, guess);
        let any = formulas.any(scalar);
        let invariant = formulas.provided(is_kept, all, any);
        formulas.define(own, invariant);
        self.invariants.insert(lane, invariant);
        invariant
    }

    fn follower(&mut self, lane: Lane, parameter: Parameter<'m>, context: Context) -> Option<Formula> {
        let scalar = self.survey.scalar(lane);
        if let Some(known) = self.invariants.get(&lane) {
            return Some(*known);
        }
        // Its step may depend on it.
        let any = self.formulas.any(scalar);
        self.invariants.insert(lane, any);
        let moved = self.step(lane, parameter).map(|step| {
            let iterations = self.iterations(parameter, context);
            self.formulas.apply(Operator::Mul, iterations, step)
        });
        self.invariants.remove(&lane);
        let moved = self.formulas.with(Operator::Hull, moved?, 0);
        let start = self.start(lane, parameter);
        let exact = self.formulas.apply(Operator::Add, start, moved);
        Some(self.formulas.wrap(exact, scalar))
    }

    /// The number of jumps back that can have come before, from zero up.
    fn iterations(&mut self, (a_loop, _, outside): Parameter<'m>, context: Context) -> Formula {
        let most = a_loop.trips.filter(|trips| *trips < u32::MAX).map_or(Interval::ANY.high, i128::from);
        let mut iterations = self.formulas.interval(Interval::between(0, most));
        for (index, param) in a_loop.params.iter().enumerate() {
            let counter = Lane(Value::Var(*param), 0);
            let is_int = matches!(self.survey.module.type_of(counter.0), Type::Scalar(it) if it.is_int());
            if !is_int || !self.is_tested(counter, a_loop) {
                continue;
            }
            let parameter = (a_loop, index, outside);
            let Some(step) = self.step(counter, parameter) else { continue };
            let mut reached = self.formulas.interval(Interval::EMPTY);
            for edge in self.back_edges(a_loop) {
                let before = self.value(counter, edge.context);
                let after = self.formulas.apply(Operator::Add, before, step);
                reached = self.formulas.apply(Operator::Hull, reached, after);
            }
            let start = self.start(counter, parameter);
            let now = self.value(counter, context);
            let formulas = &mut self.formulas;
            let never_wraps = formulas.fits(reached, self.survey.scalar(counter));
            let way = formulas.apply(Operator::Sub, now, start);
            let steps = formulas.apply(Operator::Div, way, step);
            let any = formulas.interval(Interval::ANY);
            let steps = formulas.provided(never_wraps, steps, any);
            iterations = formulas.apply(Operator::AtMost, iterations, steps);
        }
        iterations
    }

    /// Numbers that have the bits of what any iteration adds to a parameter.
    fn step(&mut self, lane: Lane, (a_loop, index, _): Parameter) -> Option<Formula> {
        self.steps_on(lane, self.back_edges(a_loop), (index, lane.1), MAX_CHOICES)
    }

    fn steps_on(&mut self, from: Lane, edges: &[Edge], (index, lane): (usize, u32), depth: u32) -> Option<Formula> {
        let mut all = self.formulas.interval(Interval::EMPTY);
        for edge in edges {
            let step = self.step_to(from, self.survey.lane(edge.values[index], lane), edge.context, depth)?;
            all = self.formulas.apply(Operator::Hull, all, step);
        }
        Some(all)
    }

    fn step_to(&mut self, from: Lane, to: Lane, context: Context, depth: u32) -> Option<Formula> {
        let survey = self.survey;
        let [before, after] = [from, to].map(|lane| self.polynomials.of(survey, lane));
        let step = after.plus(-1, &before, survey.scalar(from));
        if !step.mentions(from) {
            return Some(self.evaluate(&step, context));
        }
        let depth = depth.checked_sub(1)?;
        match (survey.source(to.0)?, survey.operation(to)) {
            (_, Some((Op::Select, operands))) => {
                let yes = self.step_to(from, operands[1], context, depth)?;
                let no = self.step_to(from, operands[2], context, depth)?;
                Some(self.formulas.apply(Operator::Hull, yes, no))
            }
            (Source::Merge(target, index), _) if survey.edges(target).len() <= MAX_EDGES => {
                self.steps_on(from, survey.edges(target), (index, to.1), depth)
            }
            _ => None,
        }
    }
}
