use shader_runtime::prelude::*;

#[shader(fragment)]
fn paint(#[workgroup] tile: &mut [Vec4; 4]) -> Vec4 {
    tile[0]
}

fn main() {}
