//! The steps that neither branch nor call.

use shader_ir::build::Mode;
use shader_ir::*;

use super::val::{Root, Val};
use super::values::Values;
use super::{Bounds, Path, Specializer};
use crate::diagnostic::{Error, Result};
use crate::lower::code::Code;

/// The discriminant of the library's `Ordering::Relaxed`.
const RELAXED: u64 = 2;

impl Specializer<'_, '_> {
    pub(super) fn step(&mut self, code: &Code, mut paths: Vec<Path>) -> Result<Vec<Path>> {
        if let Code::Store(ty) = code {
            if paths.len() > 1
                && !paths.iter().all(|path| path.stack.last().is_some_and(|it| Self::is_plain_store(&path.stack, it)))
            {
                paths = vec![self.merge(paths)];
            }
            for path in &mut paths {
                let (pointer, value) = (path.pop(), path.pop());
                self.ir.node = path.node;
                self.store(&mut path.stack, &pointer, &value, ty)?;
            }
            return Ok(paths);
        }
        let enters_view = matches!(code, Code::Field(_) | Code::Elements)
            && paths.iter().any(|path| path.stack.last().is_some_and(Val::has_view));
        if !enters_view && paths.iter_mut().all(|path| self.shuffle(code, path)) {
            return Ok(paths);
        }
        let count = operand_count(code);
        if paths.len() > 1 {
            self.ir.mode = Mode::Trying;
            let tried = paths.iter_mut().map(|path| self.compute(code, count, path)).collect::<Result<Vec<_>>>();
            if let (Mode::Trying, Ok(results)) = (std::mem::replace(&mut self.ir.mode, Mode::Writing), tried) {
                for (path, result) in paths.iter_mut().zip(results) {
                    path.stack.truncate(path.stack.len() - count);
                    path.stack.push(result);
                }
                return Ok(paths);
            }
            paths = vec![self.merge(paths)];
        }
        let path = &mut paths[0];
        let result = self.compute(code, count, path)?;
        path.stack.truncate(path.stack.len() - count);
        path.stack.push(result);
        Ok(paths)
    }

    /// Takes a step that never needs an instruction. Returns `false` for any other.
    fn shuffle(&mut self, code: &Code, path: &mut Path) -> bool {
        let result = match code {
            Code::Const(value) => Val::Leaf(*value),
            Code::DebugAssertions => Val::Leaf(Value::bool(self.profile().debug_assertions)),
            Code::OverflowChecks => Val::Leaf(Value::bool(self.profile().overflow_checks)),
            Code::ChecksBounds => Val::Leaf(Value::bool(self.bounds != Bounds::Unchecked || self.is_evaluating)),
            Code::WorkgroupSize => {
                self.cx.asks_workgroup_size.get_or_insert(self.ir.span);
                let lanes = self.ir.module.interface.workgroup_size.map(Value::u32);
                Val::Leaf(self.ir.composite(&Type::Vector(Scalar::U32, 3), &lanes))
            }
            Code::Zero(ty) => self.zero_or_missing(ty, path),
            Code::Undefined => Val::Undefined,
            Code::Pop => {
                path.pop();
                return true;
            }
            Code::Swap => {
                let (top, below) = (path.pop(), path.pop());
                path.stack.push(top);
                below
            }
            Code::Get(slot) if !self.is_spilled(self.frame.heights[slot.0 as usize] as usize) => {
                path.stack[self.frame.heights[slot.0 as usize] as usize].clone()
            }
            Code::Set(slot) => {
                let value = path.pop();
                path.stack[self.frame.heights[slot.0 as usize] as usize] = value;
                return true;
            }
            Code::Address(slot) => {
                let height = self.frame.heights[slot.0 as usize];
                Val::pointer(Root::Variable(height, (self.frame.function(), slot.0)))
            }
            Code::Field(index) => path.pop().moved(|pointee| pointee.step(Step::Field(*index))),
            Code::Elements => path.pop().moved(|pointee| pointee.step(Step::Index)),
            Code::Erase(hidden) => path.pop().moved(|pointee| pointee.route.erased = Some(*hidden)),
            Code::Hold(key, ty) => {
                self.held.insert(*key, (path.pop(), ty.clone()));
                Val::pointer(Root::Held(*key))
            }
            Code::Spliced(constant, ty) => {
                let memory = Memory::new(MemoryKind::Spliced(*constant), ty.clone());
                let known = self.ir.module.memories.iter().position(|known| known.kind == memory.kind);
                Val::pointer(Root::Memory(
                    known.map_or_else(|| self.ir.module.add_memory(memory), |at| MemoryId(at as u32)),
                ))
            }
            Code::Pack(count) => Val::parts(path.stack.split_off(path.stack.len() - *count as usize)),
            Code::Repeat(len) => Val::parts(vec![path.pop(); *len as usize]),
            _ => return false,
        };
        path.stack.push(result);
        true
    }

    /// The result of a step on the `count` values on top, which stay there.
    fn compute(&mut self, code: &Code, count: usize, path: &mut Path) -> Result<Val> {
        self.ir.node = path.node;
        let base = path.stack.len() - count;
        let (stack, operands) = path.stack.split_at_mut(base);
        let values = Val::leaves(operands);
        Ok(Val::Leaf(match (code, values.as_deref()) {
            (Code::Get(slot), _) => return Ok(self.ir.copied(&stack[self.frame.heights[slot.0 as usize] as usize])),
            (Code::Load(ty), _) => return self.load(stack, &operands[0], ty),
            (Code::Extract(index), _) => return Ok(self.ir.part(&operands[0], *index)),
            (Code::View(from, to), _) => return Ok(self.view(&operands[0], from, to)),
            (Code::Field(index), _) => return self.step_into(&operands[0], Step::Field(*index)),
            (Code::Elements, _) => return self.step_into(&operands[0], Step::Index),
            (Code::Offset, _) => {
                let by = self.ir.leaf(&operands[1], &Type::U32);
                return Ok(self.offset(operands[0].clone(), by, Value::TRUE));
            }
            (Code::Index, _) => return self.index(&operands[0], &operands[1]),
            (Code::Select(ty), _) => {
                let condition = self.ir.leaf(&operands[0], &Type::BOOL);
                return Ok(self.ir.choose(condition, &operands[1], &operands[2], ty));
            }
            (Code::Report(format, shapes), _) => return self.report(format, shapes, operands, stack),
            (Code::Image(op, _, ty), _) => return self.image(*op, operands, ty),
            (Code::Trace(op, _, ty), _) => return self.trace(*op, operands, ty),
            (Code::MatrixTransfer(major, _, ty), _) => return self.transfer_matrix(*major, operands, ty),
            (Code::Atomic(op, _, ty), _) => {
                let is_relaxed = matches!(self.ir.part(&operands[1], 0), Val::Leaf(tag) if tag.bits() == Some(RELAXED));
                let values: Vec<_> = operands[2..].iter().map(|operand| self.ir.leaf(operand, ty)).collect();
                return self.atomic(
                    *op,
                    if is_relaxed { Order::Relaxed } else { Order::AcquireRelease },
                    &operands[0],
                    &values,
                    ty,
                );
            }
            (Code::Op(Op::AssumeUniform, _, ty), _) if !ty.has_pointer() => {
                let mut leaves = Vec::new();
                self.ir.flatten(&operands[0], ty, &mut leaves);
                let mut leaves = leaves.into_iter();
                // Each path may know its own constant, and that is what must not decide a branch.
                return Ok(self.ir.assemble(ty, &mut |ir, ty| {
                    ir.write(Op::AssumeUniform, leaves.next().into_iter().collect(), Some(ty))
                }));
            }
            (Code::Op(Op::AssumeUniform, ..), _) => {
                return Err(Error::shader(
                    self.ir.span,
                    "`assume_uniform` can't take a reference; give it the index or the value",
                ));
            }
            (Code::Vector(ty), _) => {
                let lanes: Vec<_> = (0..ty.parts()).map(|index| self.ir.part(&operands[0], index)).collect();
                self.ir.leaf(&Val::parts(lanes), ty)
            }
            (_, None) => return Ok(Val::Undefined),
            (Code::TextBytes, Some([text])) => return Ok(self.text_bytes(*text)),
            (Code::Lanes, Some([vector])) => {
                return Ok(Val::parts(self.ir.lanes(*vector).into_iter().map(Val::Leaf).collect()));
            }
            (Code::Splat(len), Some([lane])) => self.ir.op(
                Op::Construct,
                &vec![*lane; *len as usize],
                &Type::Vector(self.ir.module.type_of(*lane).lane(), *len),
            ),
            (Code::Op(op, _, ty), Some(args)) if op.is_pure() => self.ir.op(op.clone(), args, ty),
            (Code::Op(op, _, ty), Some(args)) if ty.is_leaf() => self.ir.write(op.clone(), args.to_vec(), Some(ty)),
            (Code::Op(op, ..), Some(args)) => {
                self.ir.write(op.clone(), args.to_vec(), None);
                return Ok(Val::parts(Vec::new()));
            }
            (Code::Arith(op), Some([a, b])) => self.checked_arith(*op, *a, *b)?,
            (Code::Neg, Some([a])) => self.checked_neg(*a)?,
            (Code::Compare(op), Some([a, b])) => self.compare(*op, *a, *b),
            _ => return Err(Error::bug(self.ir.span, "a step has the wrong operands")),
        }))
    }
}

fn operand_count(code: &Code) -> usize {
    match code {
        Code::Get(_) => 0,
        Code::Offset | Code::Index | Code::Arith(_) | Code::Compare(_) => 2,
        Code::Select(_) => 3,
        Code::Op(_, count, _) | Code::Image(_, count, _) | Code::MatrixTransfer(_, count, _) => *count as usize,
        Code::Trace(_, count, _) => *count as usize,
        Code::Atomic(_, count, _) => *count as usize + 2,
        Code::Report(_, shapes) => shapes.len(),
        _ => 1,
    }
}
