//! Which of the user's functions call which. An error that is found in the IR has only a place, and gets its chain of
//! calls from here.

use super::Lowering;
use super::code::{Code, FunctionId};
use crate::diagnostic::{Error, Span};

fn is_in(code: &[Code], span: Span) -> bool {
    code.iter().any(|step| match step {
        Code::At(at) => *at == span,
        Code::Scope(_, body) | Code::Loop(_, _, body) => is_in(body, span),
        Code::If(then, otherwise) => is_in(then, span) || is_in(otherwise, span),
        _ => false,
    })
}

impl Lowering<'_> {
    pub fn note_call(&mut self, callee: FunctionId, caller: FunctionId, at: Span) {
        let calls = self.callers.entry(callee).or_default();
        if calls.len() < 2 && !calls.contains(&(caller, at)) {
            calls.push((caller, at));
        }
    }

    /// Where a second place shares in the mistake, only some calls may be guilty. The chain then ends at a function
    /// that has several.
    pub fn add_calls(&self, error: &mut Error) {
        let lowered = |id: FunctionId| self.functions[id.0 as usize].1.as_ref();
        let called = (0..self.functions.len() as u32).map(FunctionId).filter(|id| self.callers.contains_key(id));
        let mut holders = called.filter(|id| lowered(*id).is_some_and(|function| is_in(&function.code, error.span)));
        let mut next = holders.next().filter(|_| error.calls.is_empty());
        let mut seen = Vec::new();
        while let Some(id) = next.filter(|id| !seen.contains(id))
            && let (Some(function), Some(calls)) = (lowered(id), self.callers.get(&id))
            && (calls.len() == 1 || error.related.is_none())
        {
            error.calls.push((function.shown_name(), calls[0].1));
            seen.push(id);
            next = Some(calls[0].0);
        }
    }
}
