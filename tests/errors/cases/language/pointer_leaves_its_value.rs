use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(point: Vec3, out: &mut [f32]) {
    out[0] = unsafe { *(&raw const point.x).add(1) };
}

fn main() {}
