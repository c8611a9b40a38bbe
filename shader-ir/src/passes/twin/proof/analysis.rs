//! Writes the formula for the values that an integer or a `bool` can have, in some context.
//!
//! It works backwards from a check. Operands are taken in the check's own context, so a test that comes after `y * w + x`
//! has been computed still narrows it. Whatever it can't follow has every value of its type.

use rustc_hash::FxHashMap;
use shader_abi::ParamKind;
use shader_abi::proof::{INSTANCE_AXIS, Input, Interval, Operator, VERTEX_AXIS};

use super::conditions::Conditions;
use super::formula::{Formula, Formulas};
use super::polynomial::Polynomials;
use super::survey::{Context, Edge, Lane, Site, Source, Survey};
use crate::interface::{Builtin, PortKind};
use crate::layout::Kind;
use crate::*;

/// How far back one value is followed.
const MAX_DEPTH: u32 = 64;

/// These bound the compiler's time, and the host's. Once either is spent, the remaining checks stay.
const MAX_VALUES: usize = 12_000;
const MAX_FORMULAS: usize = 4000;

/// The most edges whose values are merged.
pub const MAX_EDGES: usize = 16;

/// The most invocations that Vulkan allows in a subgroup.
const MAX_SUBGROUP: i128 = 128;

pub struct Analysis<'s, 'm> {
    pub survey: &'s Survey<'m>,
    pub formulas: Formulas,
    pub conditions: Conditions,
    pub polynomials: Polynomials,
    /// What each parameter of a loop can be in any iteration.
    pub invariants: FxHashMap<Lane, Formula>,
    values: FxHashMap<(Lane, Context), Formula>,
    tables: FxHashMap<(Value, Scalar), Interval>,
    depth: u32,
}

impl<'s, 'm> Analysis<'s, 'm> {
    pub fn new(survey: &'s Survey<'m>) -> Self {
        Self {
            survey,
            formulas: Formulas::default(),
            conditions: Conditions::new(survey),
            polynomials: Polynomials::default(),
            invariants: FxHashMap::default(),
            values: FxHashMap::default(),
            tables: FxHashMap::default(),
            depth: 0,
        }
    }

    pub fn may_fail(&mut self, site: &Site) -> Formula {
        let condition = self.survey.lane(site.condition, 0);
        let fails = match self.survey.operation(condition) {
            // So stands a check whose branch has become a selection. Each side matters only if the other is false.
            Some((Op::Arith(Arith::Or), sides)) => {
                let [first, second] = [(0, 1), (1, 0)].map(|(own, other)| {
                    let holds = self.arm(sides[own], sides[other], false, site.context);
                    self.formulas.not(holds)
                });
                self.formulas.apply(Operator::Min, first, second)
            }
            _ => {
                let holds = self.value(condition, site.context);
                self.formulas.not(holds)
            }
        };
        // A check of data is rarely out of reach, and would cost a pipeline when it is.
        if self.formulas.constant(fails) == Some(Interval::EITHER) {
            return fails;
        }
        self.if_reached(fails, site.context)
    }

    pub fn is_spent(&self) -> bool {
        self.depth > MAX_DEPTH || self.values.len() > MAX_VALUES || self.formulas.len() > MAX_FORMULAS
    }

    pub fn value(&mut self, lane: Lane, context: Context) -> Formula {
        if let Some(constant) = lane.constant() {
            return self.formulas.number(constant);
        }
        if let Some(known) = self.values.get(&(lane, context)) {
            return *known;
        }
        if self.is_spent() {
            return self.formulas.any(self.survey.scalar(lane));
        }
        self.depth += 1;
        let plain = self.by_source(lane, context);
        let narrowed = self.narrow(lane, plain, context);
        self.depth -= 1;
        self.values.insert((lane, context), narrowed);
        narrowed
    }

    fn by_source(&mut self, lane: Lane, context: Context) -> Formula {
        let survey = self.survey;
        let found = match survey.source(lane.0).expect("a variable has a source") {
            Source::Inst(_) if let Some((op, operands)) = survey.operation(lane) => {
                self.operation(lane, op, &operands, context)
            }
            Source::Inst(_) if let Some((lanes, is_all)) = survey.reduction(lane) => {
                let lanes: Vec<_> = lanes.into_iter().map(|lane| self.value(lane, context)).collect();
                let operator = if is_all { Operator::Min } else { Operator::Max };
                lanes.into_iter().reduce(|a, b| self.formulas.apply(operator, a, b))
            }
            Source::Inst(inst) => self.given(inst, lane),
            Source::Merge(target, index) if survey.edges(target).len() <= MAX_EDGES => {
                Some(self.merged(survey.edges(target), index, lane.1))
            }
            Source::Merge(..) => None,
            Source::Loop(a_loop, index, outside) => Some(self.parameter(lane, (a_loop, index, outside), context)),
        };
        found.unwrap_or_else(|| self.formulas.any(survey.scalar(lane)))
    }

    /// One lane of the value with this index, on any of some edges.
    pub fn merged(&mut self, edges: &[Edge], index: usize, lane: u32) -> Formula {
        let mut all = self.formulas.interval(Interval::EMPTY);
        for edge in edges {
            let value = self.value(self.survey.lane(edge.values[index], lane), edge.context);
            let value = self.if_reached(value, edge.context);
            all = self.formulas.apply(Operator::Hull, all, value);
        }
        all
    }

    fn operation(&mut self, result: Lane, op: &Op, operands: &[Lane], context: Context) -> Option<Formula> {
        let scalar = self.survey.scalar(result);
        let operand_scalar = self.survey.scalar(operands[0]);
        if operand_scalar.is_float() {
            return None;
        }
        let is_bool = operand_scalar == Scalar::Bool;
        let operator = match (op, operands) {
            (Op::Select, &[condition, yes, no]) => {
                let [yes, no] = [(yes, true), (no, false)].map(|(arm, holds)| self.arm(arm, condition, holds, context));
                return Some(self.formulas.apply(Operator::Hull, yes, no));
            }
            (Op::Arith(Arith::And), _) if is_bool => Operator::Min,
            (Op::Arith(Arith::Or), _) if is_bool => Operator::Max,
            (Op::Less, &[a, b]) => return Some(self.less(a, b, context)),
            (Op::Overflows(Arith::Sub), &[a, b]) if operand_scalar.is_unsigned() => {
                return Some(self.less(a, b, context));
            }
            (Op::Arith(Arith::Add | Arith::Sub), _) if let Some(exact) = self.simplified(result, operands, context) => {
                let simple = self.formulas.wrap(exact, scalar);
                let plain = self.exact(op, operands, context);
                let plain = self.formulas.wrap(plain, scalar);
                return Some(self.formulas.apply(Operator::Meet, simple, plain));
            }
            (Op::Arith(_), _) => {
                let exact = self.exact(op, operands, context);
                return Some(self.formulas.wrap(exact, scalar));
            }
            (Op::Overflows(_), _) => {
                let exact = self.exact(op, operands, context);
                let fits = self.formulas.fits(exact, operand_scalar);
                return Some(self.formulas.not(fits));
            }
            (Op::Equal, _) => Operator::Equal,
            (Op::Math(Math::Min), _) => Operator::Min,
            (Op::Math(Math::Max), _) => Operator::Max,
            (_, &[operand]) => return self.unary(op, operand, scalar, context),
            _ => return None,
        };
        let [a, b] = [0, 1].map(|index| self.value(operands[index], context));
        if operator == Operator::Equal && [a, b].contains(&self.formulas.any(operand_scalar)) {
            return None;
        }
        Some(self.formulas.apply(operator, a, b))
    }

    /// The result of arithmetic, before it wraps.
    fn exact(&mut self, op: &Op, operands: &[Lane], context: Context) -> Formula {
        let (Op::Arith(op) | Op::Overflows(op)) = op else { unreachable!("`{op}` is no arithmetic") };
        let operator = match op {
            Arith::Add => Operator::Add,
            Arith::Sub => Operator::Sub,
            Arith::Mul => Operator::Mul,
            Arith::Div => Operator::Div,
            Arith::Rem => Operator::Rem,
            Arith::And => Operator::And,
            Arith::Or => Operator::Or,
            Arith::Xor => Operator::Xor,
            Arith::Shl => Operator::Shl,
            Arith::Shr => Operator::Shr,
        };
        let [a, b] = [0, 1].map(|index| self.value(operands[index], context));
        let any = self.formulas.any(self.survey.scalar(operands[0]));
        // No host could make anything of that.
        if matches!(op, Arith::Add | Arith::Sub | Arith::Mul | Arith::Xor) && [a, b].contains(&any) {
            return self.formulas.interval(Interval::ANY);
        }
        self.formulas.apply(operator, a, b)
    }

    fn unary(&mut self, op: &Op, operand: Lane, scalar: Scalar, context: Context) -> Option<Formula> {
        let value = self.value(operand, context);
        let formulas = &mut self.formulas;
        let exact = match op {
            Op::Not if scalar == Scalar::Bool => return Some(formulas.not(value)),
            Op::Convert if scalar == Scalar::Bool => {
                let is_zero = formulas.with(Operator::Equal, value, 0);
                return Some(formulas.not(is_zero));
            }
            Op::Convert | Op::Bitcast => value,
            Op::Neg => formulas.with(Operator::Mul, value, -1),
            Op::Not => {
                let negated = formulas.with(Operator::Mul, value, -1);
                formulas.with(Operator::Sub, negated, 1)
            }
            Op::Math(Math::Abs) => {
                let negated = formulas.with(Operator::Mul, value, -1);
                let either = formulas.apply(Operator::Hull, value, negated);
                formulas.with(Operator::AtLeast, either, 0)
            }
            Op::Math(Math::CountOnes) => formulas.interval(Interval::between(0, 32)),
            _ => return None,
        };
        Some(formulas.wrap(exact, scalar))
    }

    fn less(&mut self, a: Lane, b: Lane, context: Context) -> Formula {
        let scalar = self.survey.scalar(a);
        let [left, right] = [a, b].map(|operand| self.value(operand, context));
        let either = self.formulas.interval(Interval::EITHER);
        let is_data = [left, right].contains(&self.formulas.any(scalar));
        let plain = if is_data { either } else { self.formulas.apply(Operator::Less, left, right) };
        let Some(gap) = self.difference(b, a, context) else { return plain };
        // `b` is `a + gap` as long as that doesn't wrap.
        let sum = self.formulas.apply(Operator::Add, left, gap);
        let fits = self.formulas.fits(sum, scalar);
        let zero = self.formulas.number(0);
        let is_positive = self.formulas.apply(Operator::Less, zero, gap);
        let by_gap = self.formulas.provided(fits, is_positive, either);
        self.formulas.apply(Operator::Meet, plain, by_gap)
    }

    /// What comes from the host or from the device.
    fn given(&mut self, inst: &Inst, lane: Lane) -> Option<Formula> {
        let module = self.survey.module;
        let params = &module.interface.params;
        let argument = |param: usize| params[..param].iter().filter(|it| it.kind.has_argument()).count() as u32;
        let param_of = |memory: MemoryId| params.iter().position(|param| param.memory == Some(memory));
        let scalar = self.survey.scalar(lane);
        let (param, offset) = match &inst.op {
            Op::Len(slice) => return Some(self.formulas.input(Input::Len(argument(param_of(*slice)?)))),
            Op::Input(port) => match module.interface.inputs[*port as usize].kind {
                PortKind::Builtin(builtin) => return self.builtin(builtin, lane.1),
                PortKind::Spec { id } => {
                    let mut constants = (0..params.len()).filter(|param| params[*param].kind == ParamKind::Spec);
                    (constants.nth(id as usize)?, 0)
                }
                _ => return None,
            },
            Op::Load(access) => match module.memory(access.memory).kind {
                MemoryKind::Constant if inst.args[0] == Value::TRUE => {
                    (param_of(access.memory)?, offset(module.memory(access.memory), access, &inst.args, lane, scalar)?)
                }
                // A load whose guard fails gives zero.
                MemoryKind::Table(table) => {
                    let all = self.tables.entry((table, scalar)).or_insert_with(|| entries(module, table, scalar));
                    return Some(self.formulas.interval(*all));
                }
                _ => return None,
            },
            _ => return None,
        };
        let bits = self.formulas.input(Input::Number { argument: argument(param), offset, bytes: scalar.bytes() });
        Some(if scalar.is_signed() { self.formulas.wrap(bits, scalar) } else { bits })
    }

    fn builtin(&mut self, builtin: Builtin, axis: u32) -> Option<Formula> {
        let size = self.survey.module.interface.workgroup_size.map(i128::from);
        let formulas = &mut self.formulas;
        let span = |formulas: &mut Formulas, axis| {
            let [least, most] = [Input::Least(axis), Input::Most(axis)].map(|input| formulas.input(input));
            formulas.between(least, most)
        };
        let below = |formulas: &mut Formulas, per_workgroup| {
            let workgroups = formulas.input(Input::Most(axis));
            let count = formulas.with(Operator::Mul, workgroups, per_workgroup);
            let last = formulas.with(Operator::Sub, count, 1);
            let any = formulas.any(Scalar::U32);
            formulas.apply(Operator::AtMost, any, last)
        };
        Some(match builtin {
            Builtin::GlobalInvocationId => below(formulas, size[axis as usize]),
            Builtin::WorkgroupId => below(formulas, 1),
            Builtin::NumWorkgroups => span(formulas, axis),
            Builtin::VertexIndex => span(formulas, VERTEX_AXIS),
            Builtin::InstanceIndex => span(formulas, INSTANCE_AXIS),
            Builtin::LocalInvocationId => formulas.interval(Interval::between(0, size[axis as usize] - 1)),
            Builtin::LocalInvocationIndex => formulas.interval(Interval::between(0, size.iter().product::<i128>() - 1)),
            Builtin::SubgroupSize => formulas.interval(Interval::between(1, MAX_SUBGROUP)),
            Builtin::SubgroupInvocationId => formulas.interval(Interval::between(0, MAX_SUBGROUP - 1)),
            _ => return None,
        })
    }
}

/// Where in its parameter a load finds a number, unless that varies or lies in an enum, whose bytes may be unset.
fn offset(memory: &Memory, access: &Access, args: &[Value], lane: Lane, scalar: Scalar) -> Option<u32> {
    let mut indices = args[1..].iter();
    let mut layout = memory.layout().clone();
    let mut offset = 0;
    for step in &*access.steps {
        let index = if let Step::Field(index) = step { *index } else { indices.next()?.bits()? as u32 };
        let (more, part) = Some(&layout).filter(|it| !matches!(it.kind, Kind::Enum(..)))?.part(index);
        offset += more;
        layout = part;
    }
    let is_as_stored = matches!(layout.kind, Kind::Scalar(stored) | Kind::Vector(stored, _) if stored == scalar);
    is_as_stored.then_some(offset + lane.1 * scalar.bytes())
}

/// Zero, and the numbers of one type in a constant.
fn entries(module: &Module, constant: Value, scalar: Scalar) -> Interval {
    let mut all = Interval::only(0);
    let mut pending = vec![constant];
    while let Some(value) = pending.pop() {
        match value {
            Value::Const(own, bits) if own == scalar => {
                all = Operator::Hull.apply(all, Interval::only(own.value_of(bits)));
            }
            _ => pending.extend(module.constant_parts(value).into_iter().flat_map(|parts| parts.iter())),
        }
    }
    all
}
