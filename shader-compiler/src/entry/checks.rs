//! The errors that show only in the IR.

use shader_abi::Stage;
use shader_ir::passes::variation;
use shader_ir::{Module, Op};

use crate::diagnostic::{Error, Result, Span};

/// Refuses what only another stage can do. The spans are where the shader discards, and asks for its workgroup's size.
pub fn check_stage(module: &Module, discard: Option<Span>, asks_size: Option<Span>) -> Result<(), Vec<Error>> {
    let is_fragment = module.interface.stage == Stage::Fragment;
    let is_compute = module.interface.stage == Stage::Compute;
    let has_workgroups = module.interface.workgroup().is_some();
    let mut errors = Vec::new();
    if let Some(span) = discard.filter(|_| !is_fragment) {
        errors.push(*Error::shader(span, "only a fragment shader can `discard`; `return` instead"));
    }
    if let Some(span) = asks_size.filter(|_| !has_workgroups) {
        errors.push(*Error::shader(span, "only a compute shader has workgroups; pass the size as a parameter"));
    }
    module.visit(&mut |inst| {
        let message = match inst.op {
            Op::Derivative(_) if !is_fragment => {
                "only a fragment shader has derivatives; compute the difference yourself"
            }
            Op::Image(..) if inst.op.needs_quad() && !is_fragment => {
                "only a fragment shader can choose a mipmap level; call `sample_level`"
            }
            Op::Barrier(_) if inst.op.is_barrier() && !has_workgroups => {
                "only a compute shader has workgroups to wait for; remove this barrier"
            }
            Op::Matrix(_) if !is_compute => "only a compute shader has cooperative matrices; use glam's",
            Op::Trace(..) if !is_compute && !is_fragment => {
                "only a compute or a fragment shader can trace a ray; do it there, and pass on the result"
            }
            _ => return,
        };
        errors.push(*Error::shader(inst.span, message));
    });
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// Refuses a barrier that only some invocations of a workgroup may come to.
pub fn check_barriers(module: &Module) -> Result<()> {
    let found = module.has_barriers().then(|| variation::in_workgroup(module));
    let Some((barrier, branch)) = found.and_then(|found| found.skipped_barrier()) else { return Ok(()) };
    let mut error = Error::shader(
        barrier,
        "some invocations of a workgroup may skip this barrier, which hangs a GPU; let all of them reach it, and guard \
         only the work",
    );
    let note = "this condition may differ within a workgroup, and decides who reaches a barrier; if it is the same for \
                all, wrap it in `assume_uniform(...)`";
    error.related = Some((branch, note.into()));
    Err(error)
}
