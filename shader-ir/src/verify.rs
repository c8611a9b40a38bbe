//! Checks a module's invariants:
//!
//! - a variable is used only where it is visible;
//! - a jump goes to a label around it, with arguments of that label's types, and a loop starts with such arguments;
//! - a condition is a `bool`;
//! - each instruction has the operands and the result that its row of the [table](crate::table) asks for;
//! - a function calls only those before it.

use crate::table::{Class, Form, Signature};
use crate::*;

struct Verifier<'m> {
    module: &'m Module,
    visible: Vec<bool>,
    labels: Vec<(Label, Vec<Type>)>,
    /// The functions that the current one may call.
    earlier: &'m [Function],
}

/// Returns what is wrong, if anything is.
pub fn verify(module: &Module) -> Result<(), String> {
    let visible = module.vars.iter().map(|var| var.constant.is_some()).collect();
    let mut verifier = Verifier { module, visible, labels: Vec::new(), earlier: &[] };
    for (index, function) in module.functions.iter().enumerate() {
        verifier.earlier = &module.functions[..index];
        verifier.labels = vec![(function.label, function.results.clone())];
        verifier.block(&function.body, &function.params)?;
    }
    Ok(())
}

impl Verifier<'_> {
    fn types(&self, values: &[Value]) -> Result<Vec<Type>, String> {
        let typed = |value: &Value| match value {
            Value::Var(var) if !self.visible[var.0 as usize] => Err(format!("{value} is used out of its scope")),
            _ => Ok(self.module.type_of(*value)),
        };
        values.iter().map(typed).collect()
    }

    fn labelled(&mut self, label: Label, vars: &[Var], body: &Block, params: &[Var]) -> Result<(), String> {
        self.labels.push((label, vars.iter().map(|var| self.module.type_of(Value::Var(*var))).collect()));
        self.block(body, params)?;
        self.labels.pop();
        Ok(())
    }

    fn block(&mut self, block: &Block, params: &[Var]) -> Result<(), String> {
        let mut defined = Vec::new();
        let mut define = |this: &mut Self, vars: &[Var]| {
            vars.iter().for_each(|var| this.visible[var.0 as usize] = true);
            defined.extend_from_slice(vars);
        };
        define(self, params);
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(inst) => {
                    self.inst(inst)?;
                    define(self, inst.result.as_slice());
                }
                Stmt::If { condition, body, .. } if self.types(&[*condition])? == [Type::BOOL] => {
                    self.block(body, &[])?
                }
                Stmt::If { condition, .. } => return Err(format!("the condition {condition} is not a bool")),
                Stmt::Scope { label, results, body } => {
                    self.labelled(*label, results, body, &[])?;
                    define(self, results);
                }
            }
        }
        match &block.exit {
            Exit::Jump(label, args) if !self.labels.contains(&(*label, self.types(args)?)) => {
                return Err(format!("a jump to L{} has no such label, or the wrong arguments", label.0));
            }
            Exit::Loop(inner) if self.types(&inner.initial)? != self.module.types_of(&inner.params) => {
                return Err(format!("the loop L{} starts with the wrong arguments", inner.label.0));
            }
            Exit::Loop(inner) => self.labelled(inner.label, &inner.params, &inner.body, &inner.params)?,
            Exit::Jump(..) | Exit::Discard => {}
        }
        defined.iter().for_each(|var| self.visible[var.0 as usize] = false);
        Ok(())
    }

    fn inst(&self, inst: &Inst) -> Result<(), String> {
        let operands = self.types(&inst.args)?;
        let result = inst.result.map(|var| self.module.type_of(Value::Var(var)));
        let fits = match inst.op.row().signature {
            Signature::Generic(class, forms, gives) => fits_generic(class, (forms, gives), &operands, result.as_ref()),
            Signature::Structural => self.fits_structurally(&inst.op, &operands, result.as_ref()),
        };
        if fits { Ok(()) } else { Err(format!("`{}` has the wrong types", self.module.display(inst))) }
    }

    fn fits_structurally(&self, op: &Op, operands: &[Type], result: Option<&Type>) -> bool {
        let are_alike = |a: &Type, b: &Type| a.is_leaf() && b.is_leaf() && a.parts() == b.parts();
        let bits = |ty: &Type| ty.lane().bits() * ty.parts().max(1);
        let memory = |id: &MemoryId| self.module.memories.get(id.0 as usize).map(|memory| memory.kind);
        let is_reported = |id: &MessageId, values: &[Type]| {
            (id.0 as usize) < self.module.messages.len() && values.iter().all(|ty| matches!(ty, Type::Scalar(_)))
        };
        match (op, operands, result) {
            (Op::Select, [condition, yes, no], Some(ty)) => {
                let is_condition = *condition == Type::BOOL || *condition == ty.with_lane(Scalar::Bool);
                is_condition && ty.is_leaf() && yes == ty && no == ty
            }
            (Op::Convert, [from], Some(to)) => are_alike(from, to),
            (Op::Bitcast, [from], Some(to)) => from.is_leaf() && to.is_leaf() && bits(from) == bits(to),
            (Op::Construct, parts, Some(ty)) => {
                parts.len() == ty.parts() as usize && (0..).zip(parts).all(|(index, part)| ty.part(index) == *part)
            }
            (Op::Extract(index), [whole], Some(part)) => *index < whole.parts() && whole.part(*index) == *part,
            (Op::Shuffle(lanes), [Type::Vector(lane, len)], Some(ty)) => {
                lanes.iter().all(|index| index < len) && *ty == Type::Vector(*lane, lanes.len() as u32)
            }
            (Op::Len(id), [], Some(&Type::U32)) => matches!(memory(id), Some(MemoryKind::Slice { .. })),
            (Op::Input(port), [], Some(ty)) => has_port(&self.module.interface.inputs, *port, ty),
            (Op::Output(port), [ty, vertex @ ..], None) => {
                let interface = &self.module.interface;
                has_port(&interface.outputs, *port, ty) && vertex == interface.mesh_size.map(|_| Type::U32).as_slice()
            }
            (Op::Trace(_, scene), _, Some(ty)) => {
                let (point, float) = (Type::Vector(Scalar::F32, 3), Type::Scalar(Scalar::F32));
                memory(scene) == Some(MemoryKind::RayScene)
                    && operands == [Type::BOOL, point.clone(), point, float.clone(), float, Type::U32]
                    && *ty == Type::Array(Type::U32.into(), HIT_WORDS)
            }
            (Op::Load(access) | Op::VolatileLoad(access), _, Some(ty)) => {
                self.place(access, operands).is_some_and(|it| it == (ty.clone(), &[][..]))
            }
            (Op::Store(access), _, None) => {
                let is_writable = memory(&access.memory).is_some_and(MemoryKind::is_writable);
                is_writable && self.place(access, operands).is_some_and(|(ty, rest)| *rest == [ty])
            }
            (Op::Atomic(op, _, access), ..) => self.place(access, operands).is_some_and(|(ty, rest)| {
                let count = usize::from(*op != Atomic::Load) + usize::from(*op == Atomic::CompareSwap);
                let is_shared = self.module.memory(access.memory).is_written_by_others();
                let takes_floats = matches!(op, Atomic::Load | Atomic::Store | Atomic::Swap | Atomic::FloatAdd);
                let is_number = matches!(ty, Type::Scalar(it) if it.is_int() || takes_floats && it == Scalar::F32);
                is_shared
                    && is_number
                    && *rest == vec![ty.clone(); count]
                    && result == (*op != Atomic::Store).then_some(&ty)
            }),
            (Op::Matrix(op), ..) => self.fits_matrices(op, operands, result) == Some(true),
            (Op::Check(message), [Type::Scalar(Scalar::Bool), values @ ..], None) => is_reported(message, values),
            (Op::Print(message), values, None) => is_reported(message, values),
            (Op::Image(op, image, sampler), [index, rest @ ..], _) => {
                let Some(MemoryKind::Image(texture)) = memory(image) else { return false };
                let are_handles = match sampler.as_ref().and_then(memory) {
                    Some(MemoryKind::Sampler(Some(_))) => *index == Type::Vector(Scalar::U32, 2),
                    Some(MemoryKind::Sampler(None)) | None => *index == Type::U32,
                    Some(_) => *index == Type::U32 && texture.is_combined && *sampler == Some(*image),
                };
                let are_leaves = rest.iter().chain(result).all(Type::is_leaf);
                let gives = result.is_some() == (*op != Image::Store);
                are_handles
                    && op.has_sampler() == sampler.is_some()
                    && rest.len() == image_operands(*op)
                    && are_leaves
                    && gives
            }
            (Op::Call(callee, _), _, Some(ty)) => self.earlier.get(callee.index()).is_some_and(|callee| {
                self.module.types_of(&callee.params) == operands && *ty == Type::Struct(callee.results[..].into())
            }),
            _ => false,
        }
    }

    fn fits_matrices(&self, op: &Matrix, operands: &[Type], result: Option<&Type>) -> Option<bool> {
        let matrix = |ty: &Type| if let Type::Scalar(Scalar::Matrix(matrix)) = ty { Some(*matrix) } else { None };
        let component = |ty: &Type| matrix(ty).map(|matrix| Type::Scalar(matrix.component()));
        Some(match (op, operands) {
            (Matrix::Splat, [number]) => *number == component(result?)?,
            (Matrix::MulAdd, [a, b, sum]) => {
                let (a, b, c) = (matrix(a)?, matrix(b)?, matrix(sum)?);
                [a.role, b.role, c.role] == [MatrixRole::A, MatrixRole::B, MatrixRole::Accumulator]
                    && (a.rows, a.columns, b.columns) == (c.rows, b.rows, c.columns)
                    && result? == sum
            }
            (Matrix::Load(_, access), _) => self.place(access, operands)? == (component(result?)?, &[Type::U32][..]),
            (Matrix::Store(_, access), [.., stored]) => {
                result.is_none()
                    && self.place(access, operands)? == (component(stored)?, &[Type::U32, stored.clone()][..])
            }
            _ => false,
        })
    }

    /// The type of the place that an instruction names, and its operands after the guard and the indices.
    fn place<'t>(&self, access: &Access, operands: &'t [Type]) -> Option<(Type, &'t [Type])> {
        let ([Type::Scalar(Scalar::Bool), indices @ ..], rest) = operands.split_at_checked(access.arity())? else {
            return None;
        };
        let memory = self.module.memories.get(access.memory.0 as usize)?;
        let steps = match memory.kind {
            MemoryKind::Slice { .. } => access.steps.strip_prefix(&[Step::Index])?,
            _ => &access.steps,
        };
        let ty = steps.iter().try_fold(memory.ty.clone(), |ty, step| match (step, &ty) {
            (Step::Index, Type::Array(..) | Type::Vector(..)) => Some(ty.part(0)),
            (Step::Field(index), _) => (*index < ty.parts()).then(|| ty.part(*index)),
            (Step::Index, _) => None,
        })?;
        indices.iter().all(|index| *index == Type::U32).then_some((ty, rest))
    }
}

fn has_port(ports: &[interface::Port], index: u32, ty: &Type) -> bool {
    ports.get(index as usize).is_some_and(|port| port.ty == *ty)
}

/// How many operands follow the index of the texture.
fn image_operands(op: Image) -> usize {
    match op {
        Image::Levels | Image::Samples => 0,
        Image::Size | Image::Sample => 1,
        Image::Load | Image::Store | Image::SampleBias | Image::SampleLevel | Image::SampleCompare | Image::Gather => 2,
        Image::AtomicSwap | Image::AtomicAdd | Image::AtomicMin | Image::AtomicMax => 2,
        Image::AtomicAnd | Image::AtomicOr | Image::AtomicXor => 2,
        Image::SampleGrad | Image::AtomicCompareSwap => 3,
    }
}

fn fits_generic(
    class: Class,
    (forms, gives): (&[Form], Option<Form>),
    operands: &[Type],
    result: Option<&Type>,
) -> bool {
    // Where no operand is a `T`, no form depends on it.
    let generic = forms.iter().zip(operands).find(|(form, _)| **form == Form::T).map_or(&Type::U32, |(_, ty)| ty);
    if !generic.is_leaf() {
        return false;
    }
    let lane = generic.lane();
    let is_of_class = match class {
        Class::Any => true,
        Class::Number => lane != Scalar::Bool,
        Class::Int => lane.is_int(),
        Class::Float => lane.is_float(),
        Class::Bits => !lane.is_float(),
        Class::Bool => lane == Scalar::Bool,
        Class::U32 => lane == Scalar::U32,
    };
    let type_of = |form: &Form| match form {
        Form::T => generic.clone(),
        Form::Mask => generic.with_lane(Scalar::Bool),
        Form::Counts => generic.with_lane(Scalar::U32),
        Form::Lane => Type::Scalar(lane),
        Form::Bool => Type::BOOL,
        Form::U32 => Type::U32,
        Form::UVec4 => Type::Vector(Scalar::U32, 4),
    };
    is_of_class
        && forms.iter().map(type_of).eq(operands.iter().cloned())
        && gives.as_ref().map(type_of).as_ref() == result
}
