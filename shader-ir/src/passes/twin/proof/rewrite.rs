//! Tells the code what a goal proves. From its check on, each part of the condition is replaced by one that is a
//! constant if the goal is reached.

use rustc_hash::FxHashMap;
use shader_abi::proof::Fact;

use super::survey::Survey;
use crate::*;

/// How many operations a condition is taken apart through.
const MAX_PARTS: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// It holds in every dispatch.
    Holds,
    Goal(u32),
    /// The host can't tell.
    Unknown,
}

/// That a `bool` has some value at a statement, if the verdict says so.
pub struct Pin {
    condition: Value,
    value: bool,
    verdict: Verdict,
}

/// By the numbers of their statements.
pub type Pins = FxHashMap<u32, Vec<Pin>>;

pub fn pins(survey: &Survey, verdicts: &[Verdict]) -> Pins {
    let mut pins = Pins::default();
    for (site, &verdict) in survey.sites.iter().zip(verdicts).filter(|(_, verdict)| **verdict != Verdict::Unknown) {
        let mut pin = |statement, condition, value| {
            let pins = pins.entry(statement).or_default();
            parts(survey, Pin { condition, value, verdict }, MAX_PARTS, pins);
        };
        pin(site.statement, site.condition, true);
        // A check that always fails is proved by the branch to it, which is then never taken.
        if let (Value::FALSE, Some(branch)) = (site.condition, site.context) {
            let (statement, condition) = survey.branch_statements[branch as usize];
            pin(statement, condition, !survey.branches[branch as usize].holds);
        }
    }
    pins
}

/// Adds a pin, and those that follow from it.
fn parts(survey: &Survey, pin: Pin, depth: u32, pins: &mut Vec<Pin>) {
    if let (Some(inst), Some(depth)) = (survey.inst(pin.condition), depth.checked_sub(1)) {
        let value = match (&inst.op, pin.value) {
            (Op::Not, value) => Some(!value),
            (Op::Arith(Arith::And) | Op::All, true) | (Op::Arith(Arith::Or) | Op::Any, false) => Some(pin.value),
            _ => None,
        };
        for (&condition, value) in inst.args.iter().zip(value.into_iter().cycle()) {
            parts(survey, Pin { condition, value, verdict: pin.verdict }, depth, pins);
        }
    }
    pins.push(pin);
}

struct Rewriter<'m> {
    module: &'m mut Module,
    pins: Pins,
    statements: u32,
    renamed: FxHashMap<Value, Value>,
}

pub fn apply(module: &mut Module, pins: Pins) {
    if pins.is_empty() {
        return;
    }
    let mut functions = std::mem::take(&mut module.functions);
    let mut rewriter = Rewriter { module, pins, statements: 0, renamed: FxHashMap::default() };
    functions.iter_mut().for_each(|function| rewriter.block(&mut function.body));
    module.functions = functions;
}

impl Rewriter<'_> {
    fn rename(&self, values: &mut [Value]) {
        values.iter_mut().for_each(|value| *value = self.renamed.get(value).copied().unwrap_or(*value));
    }

    fn block(&mut self, block: &mut Block) {
        let mut outer_names = Vec::new();
        for mut stmt in std::mem::take(&mut block.stmts) {
            let (operands, body) = match &mut stmt {
                Stmt::Inst(inst) => (&mut inst.args[..], None),
                Stmt::If { condition, body, .. } => (std::slice::from_mut(condition), Some(body)),
                Stmt::Scope { body, .. } => {
                    self.block(body);
                    block.stmts.push(stmt);
                    continue;
                }
            };
            for pin in self.pins.remove(&self.statements).into_iter().flatten() {
                let pinned = self.pinned(&pin, &mut block.stmts);
                if self.module.is_constant(pin.condition) {
                    operands.iter_mut().take(1).filter(|first| **first == pin.condition).for_each(|it| *it = pinned);
                } else {
                    outer_names.push((pin.condition, self.renamed.insert(pin.condition, pinned)));
                }
            }
            self.statements += 1;
            self.rename(operands);
            body.into_iter().for_each(|body| self.block(body));
            block.stmts.push(stmt);
        }
        self.rename(block.exit.arguments_mut());
        if let Exit::Loop(a_loop) = &mut block.exit {
            self.block(&mut a_loop.body);
        }
        for (value, outer) in outer_names.into_iter().rev() {
            self.renamed.insert(value, outer.unwrap_or(value));
        }
    }

    fn pinned(&mut self, pin: &Pin, stmts: &mut Vec<Stmt>) -> Value {
        let mut pinned = self.renamed.get(&pin.condition).copied().unwrap_or(pin.condition);
        stmts.extend(self.module.write(|writer| {
            let known = writer.splat(&writer.module.type_of(pinned), pin.value.into());
            pinned = match pin.verdict {
                Verdict::Goal(goal) => {
                    let is_proved = writer.knows(Fact::Goal(goal));
                    writer.select(is_proved, known, pinned)
                }
                Verdict::Holds => known,
                Verdict::Unknown => unreachable!("what is unknown pins nothing"),
            };
        }));
        pinned
    }
}
