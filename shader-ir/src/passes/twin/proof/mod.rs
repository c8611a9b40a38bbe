//! Lets the host prove that checks can't fail, as `shader_abi::proof` describes.
//!
//! The `Survey` finds the checks, and what is known where each stands. The `Analysis` writes a formula for whether
//! one may fail, and each formula becomes a *goal*. The check, and what was to keep its failure harmless, then go by the
//! goal's specialization constant:
//!
//! ```text
//! v2 = less(v0, v1)            v2 = less(v0, v1)
//! check(v2)                    v4 = select(goal 0, true, v2)
//! v3 = load.m0.at(v2, v0)      check(v4)
//!                              v3 = load.m0.at(v4, v0)
//! ```
//!
//! No formula takes an earlier check to have held, so each goal can be reached or missed by itself.

mod analysis;
mod conditions;
mod formula;
mod loops;
mod polynomial;
mod rewrite;
mod survey;

use rustc_hash::FxHashMap;
use shader_abi::proof::{Input, MAX_GOALS, Operator, Step};

use self::analysis::Analysis;
use self::rewrite::Verdict;
use self::survey::Survey;
use super::Reporting;
use crate::{Module, Op, Unwind};

/// As `shader_abi::proof::Proof`.
#[derive(Default)]
pub struct Proof {
    pub inputs: Vec<Input>,
    pub steps: Vec<Step>,
    pub goals: Vec<u32>,
    pub is_complete: bool,
    pub polls: bool,
}

/// A module that is silent has no checks, so there the guards of its loads and stores stand for them.
pub fn prove(module: &mut Module, reporting: Reporting) -> Proof {
    let survey = Survey::of(module, reporting);
    let mut analysis = Analysis::new(&survey);
    let failures: Vec<_> = survey.sites.iter().map(|site| analysis.may_fail(site)).collect();
    let mut formulas = analysis.formulas;

    let mut goals = Vec::new();
    let mut numbers = FxHashMap::default();
    let verdict = |failure| {
        let failure = formulas.settled(failure);
        match formulas.constant(failure) {
            Some(known) if known.contains(1) => Verdict::Unknown,
            Some(_) => Verdict::Holds,
            None => {
                let next = numbers.len() % MAX_GOALS;
                let number = *numbers.entry(failure).or_insert(next);
                match goals.get_mut(number) {
                    Some(shared) => *shared = formulas.apply(Operator::Hull, *shared, failure),
                    None => goals.push(failure),
                }
                Verdict::Goal(number as u32)
            }
        }
    };
    let verdicts: Vec<_> = failures.into_iter().map(verdict).collect();
    let pins = rewrite::pins(&survey, &verdicts);
    rewrite::apply(module, pins);

    let (inputs, steps, goals) = formulas.program(&goals);
    let is_complete = reporting == Reporting::Silent || !verdicts.contains(&Verdict::Unknown);
    Proof { inputs, steps, goals, is_complete, polls: module.any(|inst| inst.op == Op::Unwind(Unwind::Poll)) }
}
