use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(48), subgroup_size(32))]
fn kernel(#[each] value: &mut u32) {
    *value = subgroup_add(*value);
}

fn main() {}
