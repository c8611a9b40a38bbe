use shader_runtime::prelude::*;

#[shader(mesh, workgroup_size(32))]
fn unfold(#[builtin(local_invocation_index)] _lane: u32) {}

fn main() {}
