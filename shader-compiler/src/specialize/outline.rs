//! Keeps a large function that is called from several places as a function, so that a module grows linearly with its
//! source. Drivers inline it again. A reference is passed as the value behind it, and a `&mut` gets that back.

use shader_ir::build::{Builder, End};
use shader_ir::{self as ir, Caller, FuncId, Op, Type, Value};

use super::inline::Frame;
use super::trace::Trace;
use super::val::{Root, Val};
use super::values::Values;
use super::{Function, Path, Specializer, Variable};
use crate::diagnostic::Result;
use crate::lower::code::{Code, FunctionId};

/// The most scalars and vectors to pass.
const MAX_PASSED: u64 = 64;

impl Specializer<'_, '_> {
    /// Gives the paths back if the call is to be inlined.
    pub(super) fn call_outlined(
        &mut self,
        id: FunctionId,
        function: &Function,
        paths: Vec<Path>,
    ) -> Result<Result<Path, Vec<Path>>> {
        if !self.call_graph.is_worth_a_call(id) || function.tracks_caller || self.is_evaluating || self.cx.has_barrier {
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
        let Some(index) = self.outline(id, function, &types, &results)? else { return Ok(Err(paths)) };

        let mut path = self.merge(paths);
        let operands = path.stack.split_off(base);
        let mut args = Vec::new();
        for ((operand, param), ty) in operands.iter().zip(&function.params).zip(&types) {
            let value =
                if param.pointee.is_some() { self.load(&mut path.stack, operand, ty)? } else { operand.clone() };
            self.ir.flatten(&value, ty, &mut args);
        }
        let returned = Type::Struct(self.ir.module.function(index).results[..].into());
        let site = self.call_site(function);
        let call = self.ir.write(Op::Call(index, site), args, Some(&returned));
        let mut count = 0;
        let results = self.ir.assemble(&results, &mut |ir, _| {
            count += 1;
            ir.extract(call, count - 1)
        });
        let written = operands
            .iter()
            .zip(&function.params)
            .filter_map(|(operand, it)| Some((operand, it.pointee.as_ref().filter(|it| it.1)?)));
        for (index, (pointer, (ty, _))) in (1..).zip(written) {
            let value = self.ir.part(&results, index);
            self.store(&mut path.stack, pointer, &value, ty)?;
        }
        path.stack.push(self.ir.part(&results, 0));
        Ok(Ok(path))
    }

    fn outline(
        &mut self,
        id: FunctionId,
        function: &Function,
        types: &[Type],
        results: &Type,
    ) -> Result<Option<FuncId>> {
        if let Some(known) = self.outlined.get(&id) {
            return Ok(*known);
        }
        self.outlined.insert(id, None);
        let root = self.ir.add_node(None);
        let mut params = Vec::new();
        let outer = (std::mem::take(&mut self.variables), std::mem::take(&mut self.arrays), self.discard.take());
        self.ir.node = root;
        let mut param = |ir: &mut Builder, ty: &Type| {
            params.push(ir.new_var(ty.clone(), None));
            Value::Var(params[params.len() - 1])
        };
        // The values sit at the bottom of the stack, and the arguments above them.
        let mut stack: Vec<_> = types.iter().map(|ty| self.ir.assemble(ty, &mut param)).collect();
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
        self.ir.assemble(results, &mut |_, ty| {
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
            let all = Val::parts([result].into_iter().chain(written.map(|(val, _)| self.ir.copied(val))).collect());
            let mut args = Vec::new();
            self.ir.flatten(&all, results, &mut args);
            self.ir.end(path.node, End::Jump(label, args));
        }
        let body = self.ir.take_block(root);
        let mut must_inline = self.discard.is_some() || self.inlines_loops && body.any_loop(|_| true);
        body.visit(&mut |inst| {
            must_inline |= matches!(inst.op, Op::Barrier(_) | Op::Subgroup(_) | Op::Matrix(_) | Op::Derivative(_))
        });
        (self.variables, self.arrays, self.discard) = outer;
        if must_inline {
            return Ok(None);
        }
        self.ir.module.functions.push(ir::Function {
            name: function.item.name.clone(),
            params,
            label,
            results: result_types,
            body,
        });
        let index = Some(FuncId(self.ir.module.functions.len() as u32 - 1));
        self.outlined.insert(id, index);
        Ok(index)
    }
}
