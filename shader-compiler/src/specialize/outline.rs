//! Keeps a large function that is called from several places as a function, so that a module grows linearly with its
//! source. Drivers inline it again. A reference is passed as the value behind it, and a `&mut` gets that back.

use rustc_hash::{FxHashMap, FxHashSet};
use shader_ir::build::End;
use shader_ir::{self as ir, Caller, FuncId, Op, Type, Value};

use super::trace::Trace;
use super::val::{Root, Val};
use super::{Frame, Function, Path, Specializer, Variable};
use crate::diagnostic::{Result, Span};
use crate::lower::code::{Code, FunctionId};

/// The number of expressions, callees included, above which a function is worth a call.
const MIN_WEIGHT: u64 = 120;

/// The most scalars and vectors to pass.
const MAX_PASSED: u64 = 64;

#[derive(Default)]
pub(super) struct Outlining {
    weights: FxHashMap<FunctionId, u64>,
    call_counts: FxHashMap<FunctionId, u32>,
    /// The index of each function in the module, or `None` if it has to be inlined after all.
    written: FxHashMap<FunctionId, Option<FuncId>>,
    /// The functions being surveyed, each called by the one before, and those that were found to lead to themselves.
    surveying: Vec<FunctionId>,
    pub recursive: FxHashSet<FunctionId>,
    /// Where the last `discard` was.
    pub discard: Option<Span>,
}

impl Specializer<'_, '_> {
    /// Lowers all of the user's functions that this one leads to, and counts their calls.
    pub(super) fn survey(&mut self, id: FunctionId, depth: usize) -> u64 {
        if let Some(weight) = self.outlining.weights.get(&id) {
            let cycle = self.outlining.surveying.iter().skip_while(|caller| **caller != id);
            self.outlining.recursive.extend(cycle);
            return *weight;
        }
        if self.cx.users_item(id).is_none() || depth == super::MAX_CALL_DEPTH {
            return 2;
        }
        self.outlining.weights.insert(id, 0);
        // The error is raised, with its calls, if the function is reached.
        let Ok(function) = self.cx.function(id) else { return 0 };
        let mut weight = function.size;
        self.outlining.surveying.push(id);
        for callee in &function.callees {
            *self.outlining.call_counts.entry(*callee).or_default() += 1;
            weight = weight.saturating_add(self.survey(*callee, depth + 1));
        }
        self.outlining.surveying.pop();
        self.outlining.weights.insert(id, weight);
        weight
    }

    /// Gives the paths back if the call is to be inlined.
    pub(super) fn call_outlined(
        &mut self,
        id: FunctionId,
        function: &Function,
        paths: Vec<Path>,
    ) -> Result<Result<Path, Vec<Path>>> {
        let is_worth_it =
            self.outlining.weights.get(&id) > Some(&MIN_WEIGHT) && self.outlining.call_counts.get(&id) > Some(&1);
        if !is_worth_it || function.tracks_caller || self.is_evaluating || self.cx.has_barrier {
            return Ok(Err(paths));
        }
        let types: Vec<_> =
            function.params.iter().map(|it| it.pointee.as_ref().map_or(&it.ty, |(ty, _)| ty).clone()).collect();
        let written =
            function.params.iter().filter_map(|param| param.pointee.clone().filter(|(_, is_mutable)| *is_mutable));
        let results = Type::Struct([function.result.clone()].into_iter().chain(written.map(|(ty, _)| ty)).collect());
        // What other invocations can see must be read and written when the source says.
        let is_private = |val: &Val| {
            val.pointees().iter().all(|it| match it.route.root {
                Root::Memory(id) => matches!(
                    self.ir.module.memory(id).kind,
                    ir::MemoryKind::Constant | ir::MemoryKind::Slice { writable: false }
                ),
                _ => true,
            })
        };
        let passed = Type::Struct(types.iter().cloned().chain([results.clone()]).collect());
        let base = paths[0].stack.len() - types.len();
        if passed.has_pointer()
            || passed.leaves() > MAX_PASSED
            || !paths.iter().all(|path| path.stack[base..].iter().all(is_private))
        {
            return Ok(Err(paths));
        }
        let Some(index) = self.outlined(id, function, &types, &results)? else { return Ok(Err(paths)) };

        let mut path = self.merge(paths);
        let (operands, mut args) = (path.stack.split_off(base), Vec::new());
        for ((operand, param), ty) in operands.iter().zip(&function.params).zip(&types) {
            let value =
                if param.pointee.is_some() { self.load(&mut path.stack, operand, ty)? } else { operand.clone() };
            self.flatten(&value, ty, &mut args);
        }
        let returned = Type::Struct(self.ir.module.function(index).results[..].into());
        let site = self.call_site(function);
        let (call, mut next) = (self.ir.write(Op::Call(index, site), args, Some(&returned)), 0..);
        let results = self.assemble(&results, &mut |this, _| this.ir.extract(call, next.next().unwrap_or(0)));
        let written = operands
            .iter()
            .zip(&function.params)
            .filter_map(|(operand, it)| Some((operand, it.pointee.as_ref().filter(|it| it.1)?)));
        for (index, (pointer, (ty, _))) in (1..).zip(written) {
            let value = self.part(&results, index);
            self.store(&mut path.stack, pointer, &value, ty)?;
        }
        path.stack.push(self.part(&results, 0));
        Ok(Ok(path))
    }

    fn outlined(
        &mut self,
        id: FunctionId,
        function: &Function,
        types: &[Type],
        results: &Type,
    ) -> Result<Option<FuncId>> {
        if let Some(known) = self.outlining.written.get(&id) {
            return Ok(*known);
        }
        self.outlining.written.insert(id, None);
        let (root, mut params) = (self.ir.add_node(None), Vec::new());
        let outer =
            (std::mem::take(&mut self.variables), std::mem::take(&mut self.arrays), self.outlining.discard.take());
        self.ir.node = root;
        let mut param = |this: &mut Self, ty: &Type| {
            params.push(this.ir.new_var(ty.clone(), None));
            Value::Var(params[params.len() - 1])
        };
        // The values sit at the bottom of the stack, and the arguments above them.
        let mut stack: Vec<_> = types.iter().map(|ty| self.assemble(ty, &mut param)).collect();
        for (index, (param, ty)) in (0..).zip(function.params.iter().zip(types)) {
            let key = (FunctionId(u32::MAX), index);
            self.variables.push(Some(Variable { key, context: 0, ty: ty.clone(), is_spilled: false }));
            stack.push(if param.pointee.is_some() {
                Val::pointer(Root::Variable(index, key))
            } else {
                stack[index as usize].clone()
            });
        }
        let label = self.ir.module.add_label();
        let mut result_types = Vec::new();
        self.assemble(results, &mut |_, ty| {
            result_types.push(ty.clone());
            Value::FALSE
        });
        let trace = Trace { caller: Caller::Outlined(label), ..Trace::default() };
        let frame = Frame { context: self.frame.context, trace, ..Frame::default() };
        let callers_frame = std::mem::replace(&mut self.frame, frame);
        let paths = self.call(id, types.len(), &Code::Pop, vec![Path { node: root, stack }])?;
        self.frame = callers_frame;
        for mut path in paths {
            self.ir.node = path.node;
            let result = path.pop();
            let written =
                path.stack.iter().zip(&function.params).filter(|(_, param)| matches!(param.pointee, Some((_, true))));
            let (all, mut args) = (
                Val::parts([result].into_iter().chain(written.map(|(val, _)| self.copied(val))).collect()),
                Vec::new(),
            );
            self.flatten(&all, results, &mut args);
            self.ir.end(path.node, End::Jump(label, args));
        }
        let body = self.ir.take_block(root);
        let mut must_inline = self.outlining.discard.is_some() || self.inlines_loops && body.any_loop(|_| true);
        body.visit(&mut |inst| must_inline |= matches!(inst.op, Op::Barrier(_) | Op::Subgroup(_) | Op::Derivative(_)));
        (self.variables, self.arrays, self.outlining.discard) = outer;
        if must_inline {
            return Ok(None);
        }
        self.ir.module.functions.push(ir::Function {
            name: function.name.clone(),
            params,
            label,
            results: result_types,
            body,
        });
        let index = Some(FuncId(self.ir.module.functions.len() as u32 - 1));
        self.outlining.written.insert(id, index);
        Ok(index)
    }
}
