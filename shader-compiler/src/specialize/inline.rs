//! Inlines a call: runs the callee's code in a frame of its own, on the caller's stack.

use super::trace::Trace;
use super::{Landing, Path, Specializer};
use crate::diagnostic::{Error, Result};
use crate::lower::code::{Code, FunctionId};

pub(super) const MAX_CALL_DEPTH: usize = 1000;

/// One inlined call.
#[derive(Default)]
pub(super) struct Frame {
    /// `None` outside the outermost call.
    pub function: Option<FunctionId>,
    /// The height of each slot.
    pub heights: Vec<u32>,
    pub landings: Vec<Landing>,
    /// Stands for the chain of calls that led here.
    pub context: u64,
    pub trace: Trace,
}

impl Frame {
    pub fn function(&self) -> FunctionId {
        self.function.expect("code runs inside a call")
    }
}

impl Specializer<'_, '_> {
    pub(super) fn call(&mut self, id: FunctionId, count: usize, site: &Code, paths: Vec<Path>) -> Result<Vec<Path>> {
        let span = self.ir.span;
        self.enter(id, count, site, paths).map_err(|error| match self.cx.users_item(id) {
            Some(item) if error.span != span => {
                let name = if self.cx.is_closure(id) {
                    format!("{}::{{closure}}", item.name).into()
                } else {
                    item.name.clone()
                };
                error.at_user(span).called_from(name, span)
            }
            _ => error.at_user(span),
        })
    }

    fn enter(&mut self, id: FunctionId, count: usize, site: &Code, mut paths: Vec<Path>) -> Result<Vec<Path>> {
        let span = self.ir.span;
        let function = self.cx.function(id)?;
        self.check_limits()?;
        // Recursion that starts from constants is run out, as a constant's is.
        if !self.is_evaluating
            && self.call_graph.is_recursive(id)
            && let [only] = &paths[..]
            && only.stack[only.stack.len() - count..].iter().all(|argument| self.is_constant(argument))
        {
            let mut path = only.clone();
            let arguments = path.stack.split_off(path.stack.len() - count);
            if let Some(value) = self.evaluate(id, arguments)? {
                path.stack.push(value);
                return Ok(vec![path]);
            }
        }
        // The message names one of the user's functions, unless the library alone goes on and on.
        let is_too_deep =
            self.calls.len() >= if function.item.is_library() { 2 * MAX_CALL_DEPTH } else { MAX_CALL_DEPTH };
        // A constant's recursion ends by itself, and so does the library's, by its constants. One through a `dyn` ends
        // with the chain of values that it follows.
        let is_recursive = self.calls[self.calls_before_dispatch..].contains(&id);
        if is_too_deep || is_recursive && !self.is_evaluating && !function.item.is_library() {
            let what =
                if is_too_deep { format!("is more than {MAX_CALL_DEPTH} calls deep") } else { "calls itself".into() };
            return Err(Error::shader(
                span,
                format!("`{}` {what}; a shader can't recurse, so write a loop", function.item.name),
            ));
        }
        if let Some(caller) = self.frame.trace.user.filter(|_| !function.item.is_library()) {
            self.cx.note_call(id, caller, span);
        }
        if self.keep_length(&function, &mut paths) {
            return Ok(paths);
        }
        let mut paths = match self.call_outlined(id, &function, paths)? {
            Ok(path) => return Ok(vec![path]),
            Err(paths) => paths,
        };
        let base = paths[0].stack.len().checked_sub(count).filter(|_| count == function.params.len());
        let base = base.ok_or_else(|| Error::rust(span, "this call has the wrong number of arguments"))?;
        let context =
            (self.frame.context ^ std::ptr::from_ref(site) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
        let heights = vec![0; function.slots as usize];
        let mut trace = self.trace_into(&function, &paths, base);
        if !function.item.is_library() {
            trace.user = Some(id);
        }
        let frame = Frame { function: Some(id), heights, landings: Vec::new(), context, trace };
        let outer = std::mem::replace(&mut self.frame, frame);
        for (slot, param) in function.params.iter().enumerate() {
            self.declare(slot as u32, base + slot, &param.ty);
        }
        self.calls.push(id);
        paths = self.run(&function.code, paths)?;
        self.calls.pop();
        paths.iter_mut().for_each(|path| path.collapse(base));
        self.variables.truncate(base);
        (self.frame, self.ir.span) = (outer, span);
        Ok(paths)
    }
}
