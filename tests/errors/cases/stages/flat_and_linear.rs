use shader_runtime::prelude::*;

#[shader]
struct Varyings {
    #[flat]
    #[linear]
    shade: f32,
}

#[shader(fragment)]
fn paint(#[input] varyings: Varyings) -> Vec4 {
    Vec4::splat(varyings.shade)
}

fn main() {}
