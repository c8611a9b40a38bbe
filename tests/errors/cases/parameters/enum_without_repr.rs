use shader_runtime::prelude::*;

#[shader]
#[derive(Clone, Copy)]
enum Cell {
    Dead,
    Alive,
}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [Cell]) {
    out[0] = Cell::Dead;
    out[1] = Cell::Alive;
}

fn main() {}
