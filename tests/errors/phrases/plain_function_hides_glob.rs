//~ saturate_is_hidden_by_an_item_without_the_shader_attribute
use shader_runtime::prelude::*;
use shader_runtime::math::*;

fn saturate(x: f32) -> f32 {
    x.max(0.5)
}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    out[0] = saturate(out[1]);
}

fn main() {}
