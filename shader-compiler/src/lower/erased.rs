//! Calls through `&dyn Trait` and function pointers. Neither exists at run time. A pointer remembers the type of each
//! place that it may lead to, and a call becomes a branch for each of those types.

use std::rc::Rc;

use shader_ir::Type;

use super::code::{Code, FunctionId};
use super::{Builder, Lowering};
use crate::diagnostic::Result;
use crate::infer::thir::Expr;
use crate::infer::ty::{Args, Head, Ty};
use crate::parse::ast::{ItemId, Mutability};

/// A type that a `dyn` or a function pointer hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ErasedId(u32);

pub struct VirtualCall {
    /// The trait's method and its arguments. Without one, the hidden value itself is called.
    method: Option<(ItemId, Args)>,
    /// The parameters after the pointer.
    params: Vec<Ty>,
    result: Ty,
    pub lowered_result: Type,
}

impl VirtualCall {
    /// The pointer is one of them.
    pub fn argument_count(&self) -> usize {
        self.params.len() + 1
    }
}

impl Lowering<'_> {
    /// The function that a call runs for one hidden type.
    pub fn target(&mut self, call: &VirtualCall, hidden: ErasedId) -> Result<FunctionId> {
        let hidden = self.erased[hidden.0 as usize].clone();
        let each = |text: fn(usize) -> String| (0..call.params.len()).map(text).collect::<String>();
        let (generics, params) = (each(|i| format!("A{i}, ")), each(|i| format!("a{i}: A{i}, ")));
        let arguments = each(|i| format!("a{i}, "));
        let (callee, body) = match &call.method {
            None => (hidden.clone(), format!("this({arguments})")),
            Some((method, args)) => {
                let args = [hidden.clone()].into_iter().chain(args[1..].iter().cloned()).collect();
                (Ty::App(Head::Fn(*method), args), format!("zeroed::<F>()(same_value(this), {arguments})"))
            }
        };
        let text = format!("fn forward<F, T, R, {generics}>(this: T, {params}) -> R {{ {body} }}");
        let forward = self.session.program.written_function(&text)?;
        let leading = [callee, hidden.reference(Mutability::Shared), call.result.clone()];
        Ok(self.item(forward, leading.into_iter().chain(call.params.iter().cloned()).collect()))
    }
}

impl Builder<'_, '_> {
    pub(super) fn erase(&mut self, value: &Expr) -> Result<()> {
        self.value(value)?;
        let hidden = match self.ty(&value.ty)? {
            // The pointer still knows the type behind the first `dyn`.
            Ty::App(Head::Ref(_), args) if args[0].is_dyn() => return Ok(()),
            Ty::App(Head::Ref(_), args) => args[0].clone(),
            function => {
                self.code.extend([Code::Pop, Code::UNIT]);
                self.hold(Type::unit());
                function
            }
        };
        let known = &mut self.cx.erased;
        let index = known.iter().position(|ty| *ty == hidden).unwrap_or_else(|| {
            known.push(hidden);
            known.len() - 1
        });
        self.push(Code::Erase(ErasedId(index as u32)));
        Ok(())
    }

    /// Calls through the pointer that lies under the arguments.
    pub(super) fn dispatch(&mut self, method: Option<(ItemId, Args)>, params: Vec<Ty>, result: Ty) -> Result<()> {
        let lowered_result = self.cx.type_of(&result, self.span)?;
        self.push(Code::Dispatch(Rc::new(VirtualCall { method, params, result, lowered_result })));
        Ok(())
    }
}
