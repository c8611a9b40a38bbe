//! Translates an instruction into steps on scalars.

use shader_ir::interface::PortKind;
use shader_ir::*;

use super::control::{Translator, scalars_in};
use super::{Collective, Compute, ImageStep, Input, Operand, Report, Slot, Step};
use crate::kernels::{Kernel, Operation, as_f64, from_f64};

const ADD: Operation = Operation::Arith(Arith::Add);
const SUB: Operation = Operation::Arith(Arith::Sub);
const MUL: Operation = Operation::Arith(Arith::Mul);

impl Translator<'_> {
    pub(super) fn inst(&mut self, inst: &Inst) {
        let step = match &inst.op {
            Op::Load(access) | Op::VolatileLoad(access) => {
                let slots = self.results(inst).map(Operand::Slot).collect();
                Step::Load(self.transfer(access, &inst.args, slots))
            }
            Op::Store(access) => {
                let values = self.scalars(inst.args[access.arity()]);
                Step::Store(self.transfer(access, &inst.args, values))
            }
            Op::Atomic(op, order, access) => {
                let result = if inst.result.is_some() { self.results(inst).start } else { self.allocate(1) };
                let transfer = self.transfer(access, &inst.args, vec![Operand::Slot(result)]);
                Step::Atomic(*op, *order, transfer, self.all_scalars(&inst.args[access.arity()..]))
            }
            Op::Len(memory) => Step::Input(Input::Len(*memory), self.results(inst).start),
            Op::Input(port) => return self.input(inst, *port),
            Op::Check(message) => Step::Check(self.scalars(inst.args[0])[0], self.report(*message, &inst.args[1..])),
            Op::Print(message) => Step::Print(self.report(*message, &inst.args)),
            Op::Barrier(barrier) => {
                self.program.has_fences |= *barrier == Barrier::Fence;
                Step::Barrier(*barrier, self.site)
            }
            Op::Matrix(op) => return self.matrix(inst, op),
            Op::Subgroup(op) => return self.subgroup(inst, *op),
            Op::Trace(_, scene) => {
                let operands = self.all_scalars(&inst.args);
                Step::Trace(super::TraceStep { scene: *scene, operands, results: self.results(inst), site: self.site })
            }
            Op::Image(op, memory, sampler) => self.image(inst, *op, (*memory, *sampler)),
            Op::Call(callee, call) => return self.call(inst, *callee, *call),
            // The simulator has its own way to end an invocation that has panicked.
            Op::Unwind(Unwind::Claim | Unwind::Poll | Unwind::Meet | Unwind::StopUnless) => return,
            Op::Derivative(_) | Op::Output(_) | Op::IsHelper => unreachable!("`{}` is in no compute shader", inst.op),
            _ => {
                let scalars = self.pure(inst);
                return self.name(inst, scalars);
            }
        };
        self.push(step);
    }

    pub(super) fn results(&mut self, inst: &Inst) -> std::ops::Range<Slot> {
        let first = self.allocate(0);
        first..first + self.define(inst.result.as_slice()).len()
    }

    pub(super) fn name(&mut self, inst: &Inst, scalars: Vec<Operand>) {
        self.variables.insert(inst.result.expect("the instruction has a result"), scalars);
    }

    fn input(&mut self, inst: &Inst, port: u32) {
        for (axis, slot) in self.results(inst).enumerate() {
            let input = match self.module.interface.inputs[port as usize].kind {
                PortKind::Builtin(builtin) => Input::Builtin(builtin, axis),
                PortKind::Spec { id } => Input::Spec(id),
                _ => unreachable!("a compute shader has no other inputs"),
            };
            self.push(Step::Input(input, slot));
        }
    }

    fn report(&mut self, id: MessageId, values: &[Value]) -> Report {
        let parameter = self.module.message(id).parameter;
        Report {
            message: self.simulation.message_numbers[id.0 as usize],
            values: values.iter().map(|it| (self.scalars(*it)[0], self.module.type_of(*it).lane())).collect(),
            parameter: parameter.map(|index| self.module.interface.params[index as usize].name.to_string()),
            site: self.site,
        }
    }

    fn call(&mut self, inst: &Inst, callee: FuncId, call: CallId) {
        let callee = self.callees[callee.index()].clone();
        let moves = self.all_scalars(&inst.args).into_iter().zip(callee.params).collect();
        self.push(Step::Move { moves, is_to_loop: false });
        self.push(Step::Call { start: callee.start, call });
        let moves = callee.results.into_iter().map(Operand::Slot).zip(self.results(inst)).collect();
        self.push(Step::Move { moves, is_to_loop: false });
    }

    fn image(&mut self, inst: &Inst, op: Image, (memory, sampler): (MemoryId, Option<MemoryId>)) -> Step {
        let MemoryKind::Image(ty) = self.module.memory(memory).kind else { unreachable!("this memory is no image") };
        let operands = inst.args.iter().map(|arg| self.scalars(*arg)).collect();
        let access = self.access(memory);
        Step::Image(ImageStep {
            op,
            memory,
            ty,
            sampler,
            operands,
            results: self.results(inst),
            site: self.site,
            access,
        })
    }

    fn subgroup(&mut self, inst: &Inst, op: Subgroup) {
        let site = self.site;
        let args: Vec<_> = inst.args.iter().map(|arg| self.scalars(*arg)).collect();
        if matches!(op, Subgroup::Elect | Subgroup::Ballot) {
            let result = self.results(inst).start;
            self.push(Step::Subgroup(Collective { op, operands: args.concat(), combines: None, result, site }));
            return;
        }
        let (op, how) = match op {
            Subgroup::All => (Subgroup::Combine(Combine::And, Scan::Whole), Some(Combine::And)),
            Subgroup::Any => (Subgroup::Combine(Combine::Or, Scan::Whole), Some(Combine::Or)),
            Subgroup::Combine(how, _) => (op, Some(how)),
            _ => (op, None),
        };
        self.program.has_shuffles |= args.len() > 1;
        let lane = self.module.result_type(inst).lane();
        let working = if how.is_some() { widened(lane) } else { lane };
        let combines = how.map(|how| combination(how, working));
        let scalar = |value: &Operand| {
            let operands = [self.convert(*value, lane, working)].into_iter().chain(args[1..].concat()).collect();
            let result = self.allocate(1);
            self.push(Step::Subgroup(Collective { op, operands, combines, result, site }));
            self.convert(Operand::Slot(result), working, lane)
        };
        let scalars = args[0].iter().map(scalar).collect();
        self.name(inst, scalars);
    }

    /// An operation whose result follows from its operands.
    fn pure(&mut self, inst: &Inst) -> Vec<Operand> {
        let ty = self.module.result_type(inst);
        if let Op::Extract(index) = inst.op {
            return self.extract(inst.args[0], index);
        }
        let args: Vec<_> = inst.args.iter().map(|arg| self.scalars(*arg)).collect();
        let lane = |at: usize| self.module.type_of(inst.args[at]).lane();
        let operation = match &inst.op {
            Op::Construct => return args.concat(),
            Op::Shuffle(lanes) => return lanes.iter().map(|lane| args[0][*lane as usize]).collect(),
            Op::Unwind(question) => return vec![self.constant((*question != Unwind::IsOverdue).into())],
            Op::AssumeUniform => {
                self.push(Step::AssumeUniform(args[0].clone(), self.site));
                return args.concat();
            }
            Op::Any => return vec![self.fold(Operation::Arith(Arith::Or), Scalar::Bool, &args[0])],
            Op::All => return vec![self.fold(Operation::Arith(Arith::And), Scalar::Bool, &args[0])],
            Op::Bitcast => return self.bitcast(&args[0], lane(0), &ty),
            Op::Math(op @ (Math::Clamp | Math::Mix | Math::Dot | Math::Length | Math::Cross | Math::Normalize)) => {
                return self.formula(*op, lane(0), &args);
            }
            Op::Arith(op) => Operation::Arith(*op),
            Op::Overflows(op) => Operation::Overflows(*op),
            Op::Math(op) => Operation::Math(*op),
            Op::Scale => MUL,
            Op::Neg => Operation::Neg,
            Op::Not => Operation::Not,
            Op::Equal => Operation::Equal,
            Op::Less => Operation::Less,
            Op::LessEqual => Operation::LessEqual,
            Op::Select => return self.lanewise(Operation::Select, (ty.lane(), ty.lane()), &args),
            Op::Convert => Operation::Convert,
            other => unreachable!("`{other}` does more than compute"),
        };
        self.lanewise(operation, (lane(0), ty.lane()), &args)
    }

    fn extract(&mut self, whole: Value, index: u32) -> Vec<Operand> {
        let (Value::Var(var), None) = (whole, self.module.constant_parts(whole)) else {
            return self.scalars(self.module.constant_parts(whole).expect("a scalar has no parts")[index as usize]);
        };
        let ty = self.module.type_of(whole);
        let len = scalars_in(&ty.part(index));
        let start = match &ty {
            Type::Struct(fields) => fields[..index as usize].iter().map(scalars_in).sum(),
            _ => index as usize * len,
        };
        self.variables[&var][start..start + len].to_vec()
    }

    /// An argument of one scalar goes to every lane.
    fn lanewise(&mut self, operation: Operation, types: (Scalar, Scalar), args: &[Vec<Operand>]) -> Vec<Operand> {
        let lane = |at: usize| {
            let operands: Vec<_> = args.iter().map(|arg| arg[at.min(arg.len() - 1)]).collect();
            self.compute(operation, types, &operands)
        };
        (0..args.iter().map(Vec::len).fold(0, usize::max)).map(lane).collect()
    }

    /// An `f16` is computed with as an `f32`, and then rounded.
    pub(super) fn compute(
        &mut self,
        operation: Operation,
        (from, to): (Scalar, Scalar),
        operands: &[Operand],
    ) -> Operand {
        if from == Scalar::F16 && !matches!(operation, Operation::Select | Operation::Convert | Operation::Bitcast) {
            let wide: Vec<_> = operands.iter().map(|it| self.convert(*it, from, Scalar::F32)).collect();
            let result = self.compute(operation, (Scalar::F32, widened(to)), &wide);
            return self.convert(result, widened(to), to);
        }
        let result = self.allocate(1);
        self.push(Step::Compute(Compute {
            kernel: Kernel::new(operation, from, to),
            operands: [0, 1, 2].map(|at| operands.get(at).copied().unwrap_or(operands[0])),
            arity: operands.len(),
            call_arguments: self.site_start.1..self.program.call_arguments.len(),
            result,
            site: self.site,
        }));
        Operand::Slot(result)
    }

    /// What a branch gives. The library's functions name the NaN or the infinity that they return, so a step is to make
    /// that, where the trap can see it.
    pub(super) fn result(&mut self, value: Value) -> Vec<Operand> {
        let scalars = self.scalars(value);
        let is_in_call = self.program.call_arguments.len() > self.site_start.1;
        match value {
            Value::Const(float, bits) if is_in_call && float.is_float() && !as_f64(float, bits).is_finite() => {
                vec![self.compute(Operation::Bitcast, (Scalar::U64, float), &scalars)]
            }
            _ => scalars,
        }
    }

    pub(super) fn convert(&mut self, value: Operand, from: Scalar, to: Scalar) -> Operand {
        if from == to { value } else { self.compute(Operation::Convert, (from, to), &[value]) }
    }

    fn fold(&mut self, operation: Operation, lane: Scalar, values: &[Operand]) -> Operand {
        values[1..].iter().fold(values[0], |all, value| self.compute(operation, (lane, lane), &[all, *value]))
    }

    /// The functions of vectors that `float = "fast"` takes.
    fn formula(&mut self, op: Math, lane: Scalar, args: &[Vec<Operand>]) -> Vec<Operand> {
        let each = |this: &mut Self, operation, args: &[Vec<Operand>]| this.lanewise(operation, (lane, lane), args);
        let a = args[0].clone();
        match op {
            Math::Clamp => {
                let raised = each(self, Operation::Math(Math::Max), &args[..2]);
                each(self, Operation::Math(Math::Min), &[raised, args[2].clone()])
            }
            Math::Mix => {
                let one = vec![self.constant(from_f64(lane, 1.0))];
                let rest = each(self, SUB, &[one, args[2].clone()]);
                let shares = [each(self, MUL, &[a, rest]), each(self, MUL, &args[1..])];
                each(self, ADD, &shares)
            }
            Math::Dot => {
                let products = each(self, MUL, args);
                vec![self.fold(ADD, lane, &products)]
            }
            Math::Length => {
                let square = self.formula(Math::Dot, lane, &[a.clone(), a]);
                each(self, Operation::Math(Math::Sqrt), &[square])
            }
            Math::Normalize => {
                let length = self.formula(Math::Length, lane, args);
                each(self, Operation::Arith(Arith::Div), &[a, length])
            }
            Math::Cross => {
                let turned = |arg: usize, by: usize| (0..3).map(|at| args[arg][(at + by) % 3]).collect();
                let products = [(1, 2), (2, 1)].map(|(a, b)| each(self, MUL, &[turned(0, a), turned(1, b)]));
                each(self, SUB, &products)
            }
            _ => unreachable!("`{}` has a kernel", op.name()),
        }
    }

    fn bitcast(&mut self, scalars: &[Operand], from: Scalar, ty: &Type) -> Vec<Operand> {
        let to = ty.lane();
        let shift = |this: &mut Self, op, value, by: u32| {
            let by = this.constant(by.into());
            this.compute(Operation::Arith(op), (Scalar::U64, Scalar::U64), &[value, by])
        };
        let lane = |index: u32| {
            let first_bit = index * to.bits();
            let covered = &scalars[(first_bit / from.bits()) as usize..][..to.bits().div_ceil(from.bits()) as usize];
            let bits = if from.bits() == to.bits() {
                covered[0]
            } else if from.bits() > to.bits() {
                shift(self, Arith::Shr, covered[0], first_bit % from.bits())
            } else {
                let placed = (0..).zip(covered).map(|(at, part)| shift(self, Arith::Shl, *part, at * from.bits()));
                let placed: Vec<_> = placed.collect();
                self.fold(Operation::Arith(Arith::Or), Scalar::U64, &placed)
            };
            self.compute(Operation::Bitcast, (Scalar::U64, to), &[bits])
        };
        (0..ty.parts().max(1)).map(lane).collect()
    }
}

fn widened(lane: Scalar) -> Scalar {
    if lane == Scalar::F16 { Scalar::F32 } else { lane }
}

/// The kernel that combines two values, and what an exclusive scan starts from.
fn combination(how: Combine, lane: Scalar) -> (Kernel, u64) {
    let one = if lane.is_float() { from_f64(lane, 1.0) } else { 1 };
    let operation = match how {
        Combine::Add => ADD,
        Combine::Mul => MUL,
        Combine::Min => Operation::Math(Math::Min),
        Combine::Max => Operation::Math(Math::Max),
        Combine::And => Operation::Arith(Arith::And),
        Combine::Or => Operation::Arith(Arith::Or),
        Combine::Xor => Operation::Arith(Arith::Xor),
    };
    // Only sums and products have exclusive scans.
    (Kernel::new(operation, lane, lane), if how == Combine::Mul { one } else { 0 })
}
