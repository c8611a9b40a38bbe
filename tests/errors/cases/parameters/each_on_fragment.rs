use shader_runtime::prelude::*;

#[shader(fragment)]
fn paint(#[each] color: &Vec4) -> Vec4 {
    *color
}

fn main() {}
