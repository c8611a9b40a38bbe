//! From stack code to the IR, and from IR to better IR.

mod claims;
mod congruence;
mod flatten;
pub mod helpers;
mod leave;
mod prune;
pub mod quads;
pub mod size;
pub mod specialize;
pub mod uniformity;
pub mod unwinding;

use crate::diagnostic::{Error, Result, Span};
use crate::infer::Session;
use crate::infer::ty::Args;
use crate::ir::{Module, Op, verify};
use crate::parse::ast::ItemId;
use crate::scalar::Scalar;

/// Whether a module keeps its panics and prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reporting {
    Silent,
    Reports,
}

pub fn optimize(module: &Module, reporting: Reporting) -> Result<Module> {
    let mut module = module.clone();
    let is_dropped = |op: &Op| reporting == Reporting::Silent && matches!(op, Op::Check(_) | Op::Print(_));
    prune::prune(&mut module, is_dropped);
    flatten::flatten(&mut module);
    prune::prune(&mut module, is_dropped);
    verified(module)
}

pub fn verified(module: Module) -> Result<Module> {
    if cfg!(feature = "verify") {
        verify::verify(&module).map_err(|what| Error::bug(Span::LIBRARY, format!("{what} in\n{module}")))?;
    }
    Ok(module)
}

/// The value of an integer constant that has no generics.
pub fn evaluate_integer(session: &mut Session, id: ItemId) -> Result<i128> {
    let span = session.program.item(id).span;
    let body = session.body(id, &Args::default())?;
    let is_signed = body.table.resolve(&body.main.result).scalar().is_some_and(Scalar::is_signed);
    size::with_fitting_size(session, false, |cx| {
        let function = cx.item(id, Args::default());
        let value =
            specialize::Specializer::new(cx, specialize::Bounds::Skip, span).integer_constant(function, is_signed)?;
        value.ok_or_else(|| Error::rust(span, "expected an integer constant"))
    })
}
