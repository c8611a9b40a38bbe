//~ put `#[shader]` above the `#[derive]`
use shader_runtime::prelude::*;

#[derive(Clone, Copy, PartialEq)]
#[shader]
struct Cell {
    state: u32,
}

#[shader(compute, workgroup_size(64))]
fn kernel(cells: &[Cell], out: &mut [u32]) {
    out[0] = (cells[0] == cells[1]) as u32;
}

fn main() {}
