//! Starts an entry point.

use shader_ir::build::Range;
use shader_ir::build::{End, NodeId};
use shader_ir::{Function, MemoryId, Module, Op, Step, Type, Value};

use super::call_graph::CallGraph;
use super::val::{Root, Val};
use super::values::Values;
use super::{Path, Specializer};
use crate::diagnostic::{Result, Span};
use crate::lower::code::{Code, FunctionId};

/// What the entry point gets for one parameter.
pub enum Argument {
    /// The inputs from this number on, one for each scalar and vector. An integer is at most the given value.
    Inputs(u32, Option<u32>),
    Reference(MemoryId),
    Slice(MemoryId),
    /// A copy of the memory.
    Value(MemoryId),
    Sampler(MemoryId),
}

impl Specializer<'_, '_> {
    /// Also returns where the shader discards, if it does.
    pub fn entry_point(mut self, id: FunctionId, arguments: &[Argument]) -> Result<(Module, Option<Span>)> {
        let function = self.cx.function(id)?;
        let root = NodeId::ROOT;
        self.call_graph = CallGraph::new(self.cx, id);
        let mut stack = Vec::new();
        for (slot, (argument, param)) in (0..).zip(arguments.iter().zip(&function.params)) {
            self.tracing.parameters.push(match argument {
                Argument::Reference(memory) | Argument::Slice(memory) => Root::Memory(*memory),
                Argument::Inputs(..) | Argument::Value(_) | Argument::Sampler(_) => Root::Variable(slot, (id, slot)),
            });
            let pointer = |memory: &MemoryId| Val::pointer(Root::Memory(*memory));
            stack.push(match argument {
                Argument::Inputs(first, most) => {
                    let mut port = *first;
                    self.ir.assemble(&param.ty, &mut |ir, ty| {
                        let input = ir.op(Op::Input(port), &[], ty);
                        if let (Value::Var(var), Some(most)) = (input, most) {
                            ir.declare_range(var, Range { low: 0, high: (*most).into() });
                        }
                        port += 1;
                        input
                    })
                }
                Argument::Reference(memory) => pointer(memory),
                Argument::Slice(memory) => {
                    let len = self.ir.op(Op::Len(*memory), &[], &Type::U32);
                    Val::parts(vec![pointer(memory).moved(|pointee| pointee.step(Step::Index)), Val::Leaf(len)])
                }
                Argument::Value(memory) => self.load(&mut [], &pointer(memory), &param.ty)?,
                Argument::Sampler(memory) => Val::parts(vec![pointer(memory)]),
            });
        }
        let mut paths = self.call(id, stack.len(), &Code::Pop, vec![Path { node: root, stack }])?;
        if function.result.leaves() > 0 && !paths.is_empty() {
            paths = vec![self.merge(paths)];
            let mut outputs = Vec::new();
            self.ir.flatten(&paths[0].pop(), &function.result, &mut outputs);
            for (index, output) in (0..).zip(outputs) {
                self.ir.write(Op::Output(index), vec![output], None);
            }
        }
        let label = self.ir.module.add_label();
        for path in paths {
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
}
