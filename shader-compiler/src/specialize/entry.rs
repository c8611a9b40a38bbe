//! Starts an entry point.

use shader_abi::{GridFit, Portion};
use shader_ir::build::{End, NodeId, Range};
use shader_ir::{Arith, Function, MemoryId, Module, Op, Scalar, Step, Type, Value};

use super::call_graph::CallGraph;
use super::portions::Position;
use super::val::{Root, Val};
use super::values::Values;
use super::{Path, Specializer};
use crate::diagnostic::{Result, Span};
use crate::lower::code::{Code, FunctionId, SizeNote, Taint};

/// What the entry point gets for one parameter.
pub enum Argument {
    /// The inputs from this number on, one for each scalar and vector. An integer is at most the given value.
    Inputs(u32, Option<u32>),
    Reference(MemoryId),
    Slice(MemoryId),
    Portion(MemoryId, Portion),
    /// A copy of the memory.
    Value(MemoryId),
    Sampler(MemoryId),
    /// A slice of them, and the value that is its length.
    Textures(MemoryId, MemoryId),
    /// A `usize` or an `isize`, from an integer of 32 bits.
    Size(Scalar, Box<Self>),
    /// A tuple, a struct, an array or an enum.
    Parts(Vec<Self>),
}

/// What tells an invocation which portions are its own.
#[derive(Clone, Copy)]
pub struct Grid {
    /// It holds the invocations along each axis.
    pub extent: MemoryId,
    /// The input that is `global_invocation_id`.
    pub id_port: u32,
}

impl Specializer<'_, '_> {
    /// Also returns where the shader discards, if it does.
    pub fn entry_point(
        mut self,
        id: FunctionId,
        arguments: &[Argument],
        grid: Option<(Grid, GridFit)>,
    ) -> Result<(Module, Option<Span>)> {
        let function = self.cx.function(id)?;
        let root = NodeId::ROOT;
        self.call_graph = CallGraph::new(self.cx, id);
        let position = grid.map_or(Ok(Position::anywhere()), |(grid, fit)| self.position(grid, fit))?;
        let mut stack = Vec::new();
        for (slot, (argument, param)) in (0..).zip(arguments.iter().zip(&function.params)) {
            self.name_parameters(argument, Some(Root::Variable(slot, (id, slot))));
            stack.push(self.argument(argument, &param.ty, position)?);
        }
        let count = stack.len();
        stack.push(Val::Leaf(position.is_inside));
        let [inside, outside] = self.branch(vec![Path { node: root, stack }]);
        let mut paths = self.call(id, count, &Code::Pop, inside)?;
        if function.result.leaves() > 0 && !paths.is_empty() {
            paths = vec![self.merge(paths)];
            let mut outputs = Vec::new();
            self.ir.flatten(&paths[0].pop(), &function.result, &mut outputs);
            for (index, output) in (0..).zip(outputs) {
                self.ir.write(Op::Output(index), vec![output], None);
            }
        }
        let label = self.ir.module.add_label();
        for path in paths.into_iter().chain(outside) {
            self.ir.end(path.node, End::Jump(label, Vec::new()));
        }
        let body = self.ir.take_block(root);
        self.ir.module.functions.push(Function {
            name: function.item.name.clone(),
            params: Vec::new(),
            label,
            results: Vec::new(),
            body,
        });
        Ok((self.ir.module, self.discard))
    }

    /// Notes where each of the interface's parameters that an argument stands for leads. `variable` holds the argument,
    /// unless that is a part of one.
    fn name_parameters(&mut self, argument: &Argument, variable: Option<Root>) {
        let root = match argument {
            Argument::Parts(parts) => return parts.iter().for_each(|part| self.name_parameters(part, None)),
            Argument::Textures(memory, _) => {
                return self.tracing.parameters.extend([Some(Root::Memory(*memory)), None]);
            }
            Argument::Reference(memory) | Argument::Slice(memory) | Argument::Portion(memory, _) => {
                Some(Root::Memory(*memory))
            }
            Argument::Inputs(..) | Argument::Value(_) | Argument::Sampler(_) | Argument::Size(..) => variable,
        };
        self.tracing.parameters.push(root);
    }

    fn argument(&mut self, argument: &Argument, ty: &Type, position: Position) -> Result<Val> {
        let pointer = |memory: &MemoryId| Val::pointer(Root::Memory(*memory));
        Ok(match argument {
            Argument::Inputs(first, most) => {
                let mut port = *first;
                self.ir.assemble(ty, &mut |ir, ty| {
                    let input = ir.op(Op::Input(port), &[], ty);
                    if let (Value::Var(var), Some(most)) = (input, most) {
                        ir.declare_range(var, Range { low: 0, high: (*most).into() });
                    }
                    port += 1;
                    input
                })
            }
            Argument::Reference(memory) => pointer(memory),
            Argument::Slice(memory) => self.portion(*memory, Portion::Whole, position),
            Argument::Portion(memory, portion) => self.portion(*memory, *portion, position),
            Argument::Value(memory) => self.load(&mut [], &pointer(memory), ty)?,
            Argument::Sampler(memory) => Val::parts(vec![pointer(memory)]),
            Argument::Textures(memory, len) => {
                let first = pointer(memory).moved(|pointee| pointee.step(Step::Index));
                Val::parts(vec![first, self.load(&mut [], &pointer(len), &Type::U32)?])
            }
            Argument::Size(size, narrow) => {
                let narrow = self.argument(narrow, &Type::Scalar(size.machine()), position)?;
                self.as_size(narrow, *size, ty)?
            }
            Argument::Parts(parts) => {
                let part = |(index, part)| self.argument(part, &ty.part(index), position);
                Val::parts((0..).zip(parts).map(part).collect::<Result<_>>()?)
            }
        })
    }

    /// What a cast makes of a `u32` or an `i32`. `ty` is that of a `size` in this shader.
    fn as_size(&mut self, narrow: Val, size: Scalar, ty: &Type) -> Result<Val> {
        if ty.is_leaf() {
            let path = Path { node: self.ir.node, stack: vec![narrow.clone()] };
            if size == Scalar::Usize {
                self.size_note(SizeNote::Has(Taint::Large), &path)?;
            }
            return self.size_note(SizeNote::Has(Taint::Data), &path).map(|()| narrow);
        }
        let low = self.ir.leaf(&narrow, &Type::Scalar(size.machine()));
        let high = if size.is_signed() { self.ir.arith(Arith::Shr, low, Value::u32(31)) } else { Value::u32(0) };
        Ok(Val::parts([low, high].map(|half| Val::Leaf(self.ir.op(Op::Convert, &[half], &ty.part(0)))).into()))
    }
}
