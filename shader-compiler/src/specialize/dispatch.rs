//! A call through a `&dyn Trait` or a function pointer: a branch for each type that the pointer may hide.

use shader_ir::{Arith, Value};

use super::val::{Pointee, Val};
use super::values::Values;
use super::{Path, Specializer};
use crate::diagnostic::{Error, Result};
use crate::lower::code::Code;
use crate::lower::erased::VirtualCall;

impl Specializer<'_, '_> {
    pub(super) fn dispatch(&mut self, call: &VirtualCall, site: &Code, mut paths: Vec<Path>) -> Result<Vec<Path>> {
        let count = call.argument_count();
        let span = self.ir.span;
        let mut done = Vec::new();
        let height = paths[0].stack.len() - count;
        let outer = std::mem::replace(&mut self.calls_before_dispatch, self.calls.len());
        while let Some(next) = paths.iter().find_map(|path| path.stack[height].pointees().first()) {
            let hidden = next.route.erased.ok_or_else(|| Error::bug(span, "a pointer has lost its type"))?;
            let is_it = |pointee: &Pointee| pointee.route.erased == Some(hidden);
            for path in &mut paths {
                self.ir.node = path.node;
                let pointees = path.stack[height].pointees();
                // The last type needs no test.
                let mut condition = Value::bool(pointees.iter().all(is_it));
                for pointee in pointees.iter().filter(|pointee| is_it(pointee)) {
                    condition = self.ir.arith(Arith::Or, condition, pointee.values[0]);
                }
                path.stack.push(Val::Leaf(condition));
            }
            let mut chosen;
            [chosen, paths] = self.branch(paths);
            paths.iter_mut().for_each(|path| path.stack[height].retain(|pointee| !is_it(pointee)));
            for path in &mut chosen {
                path.stack[height].retain(is_it);
                path.stack[height] = path.stack[height].clone().moved(|pointee| pointee.route.erased = None);
            }
            if !chosen.is_empty() {
                let target = self.cx.target(call, hidden)?;
                done.extend(self.call(target, count, site, chosen)?);
            }
        }
        self.calls_before_dispatch = outer;
        // These pointers lead nowhere, as after a panic.
        for path in &mut paths {
            path.stack.truncate(height);
            path.stack.push(self.ir.zero(&call.lowered_result));
        }
        done.extend(paths);
        Ok(done)
    }
}
