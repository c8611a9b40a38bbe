//! Evaluates constants, by running their code with every loop run out.
//!
//! [`evaluate_integer`] is the one way in which an earlier stage calls a later one: inference needs it for the lengths
//! of arrays and for discriminants.

use shader_ir::{Scalar, Value};

use super::val::Val;
use super::{Bounds, Path, Specializer, size_width};
use crate::diagnostic::{Error, Result};
use crate::infer::Session;
use crate::infer::ty::Args;
use crate::lower::code::{Code, FunctionId};
use crate::parse::ast::ItemId;

impl Specializer<'_, '_> {
    pub(super) fn constant(&mut self, id: FunctionId) -> Result<Val> {
        if let Some(known) = self.constants.get(&id) {
            return Ok(known.clone());
        }
        if self.calls.contains(&id) {
            return Err(Error::rust(self.ir.span, "this constant depends on itself"));
        }
        let span = self.ir.span;
        let message = "a shader can't evaluate this constant; compute it with `let`, or pass it in";
        let value = self.evaluate(id, Vec::new())?.ok_or_else(|| Error::shader(span, message))?;
        self.constants.insert(id, value.clone());
        Ok(value)
    }

    /// Runs a function to its end. Returns `None` if that takes an instruction.
    pub(super) fn evaluate(&mut self, id: FunctionId, stack: Vec<Val>) -> Result<Option<Val>> {
        let root = self.ir.add_node(None);
        let outer =
            (std::mem::take(&mut self.variables), std::mem::replace(&mut self.is_evaluating, true), self.ir.node);
        let mut paths = self.call(id, stack.len(), &Code::Pop, vec![Path { node: root, stack }])?;
        (self.variables, self.is_evaluating, self.ir.node) = outer;
        Ok(match &mut paths[..] {
            [only] if only.node == root && self.ir.instructions(root).is_empty() => Some(only.pop()),
            _ => None,
        })
    }

    /// The value of an integer constant of the given type.
    fn integer_constant(&mut self, id: FunctionId, is_signed: bool) -> Result<Option<i128>> {
        let value = self.constant(id)?;
        self.cx.sizes.follow(&self.ir.module);
        Ok(match &value {
            Val::Leaf(Value::Const(scalar, bits)) if !scalar.is_float() => Some(scalar.value_of(*bits)),
            Val::Parts(halves)
                if let [Val::Leaf(Value::Const(half, low)), Val::Leaf(Value::Const(_, high))] = &halves[..] =>
            {
                Some(half.with_sign(is_signed).value_of(*high) << half.bits() | i128::from(*low))
            }
            _ => None,
        })
    }
}

/// The value of an integer constant. `args` are those of the item around it, and may be left out if it names none.
pub fn evaluate_integer(session: &mut Session, id: ItemId, args: &Args) -> Result<i128> {
    let span = session.program.item(id).span;
    let body = session.body(id, &Args::default())?;
    let is_signed = body.table.resolve(&body.main.result).scalar().is_some_and(Scalar::is_signed);
    size_width::with_fitting_size(session, false, |cx| {
        let function = cx.item(id, args.clone());
        let value = Specializer::new(cx, Bounds::Skip, span).integer_constant(function, is_signed)?;
        value.ok_or_else(|| Error::rust(span, "expected an integer constant"))
    })
}
