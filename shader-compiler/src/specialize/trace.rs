//! What a panic's report says besides its message: the calls that led there, and the parameter that it is about.

use rustc_hash::FxHashMap;
use shader_ir::{Call, CallId, Caller};

use super::val::{Root, Val};
use super::{Function, Path, Specializer};
use crate::lower::code::FunctionId;

#[derive(Default)]
pub(super) struct Tracing {
    calls: FxHashMap<Call, CallId>,
    /// Where each of the entry point's parameters leads.
    pub parameters: Vec<Option<Root>>,
}

/// How the function that is being inlined was reached.
#[derive(Clone, Copy, Default)]
pub(super) struct Trace {
    pub caller: Caller,
    pub is_in_library: bool,
    /// The innermost function that is the user's.
    pub user: Option<FunctionId>,
    /// In the library, the parameter on which the user called it, as with `x[..n]` or `x.split_at(n)`.
    pub parameter: Option<u32>,
}

impl Specializer<'_, '_> {
    /// A call of one of the user's functions from the current place.
    pub(super) fn call_site(&mut self, callee: &Function) -> CallId {
        let call = Call { callee: callee.shown_name(), span: self.ir.span, caller: self.frame.trace.caller };
        *self.tracing.calls.entry(call).or_insert_with_key(|call| self.ir.module.add_call(call.clone()))
    }

    /// The trace inside a function whose arguments start at the height `base`.
    pub(super) fn trace_into(&mut self, callee: &Function, paths: &[Path], base: usize) -> Trace {
        let outer = self.frame.trace;
        match callee.item.is_library() {
            true if outer.is_in_library => outer,
            true => {
                let mut receivers = paths.iter().map(|path| self.parameter_behind(path.stack.get(base)?));
                let parameter = receivers.next().flatten().filter(|first| receivers.all(|it| it == Some(*first)));
                Trace { is_in_library: true, parameter, ..outer }
            }
            // The outermost function has no call here, and the panics of a `#[track_caller]` one are its caller's.
            false if self.frame.function.is_none() || callee.tracks_caller => {
                Trace { caller: outer.caller, ..Trace::default() }
            }
            false => Trace { caller: Caller::Call(self.call_site(callee)), ..Trace::default() },
        }
    }

    /// The parameter that a reference or a slice leads into, if there is just one.
    pub(super) fn parameter_behind(&self, reference: &Val) -> Option<u32> {
        let pointer = match reference {
            Val::Parts(slice) if let [start, Val::Leaf(_)] = &slice[..] => start,
            other => other,
        };
        let [only] = pointer.pointees() else { return None };
        self.tracing.parameters.iter().position(|root| *root == Some(only.route.root)).map(|index| index as u32)
    }
}
