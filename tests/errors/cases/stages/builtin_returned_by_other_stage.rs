use shader_runtime::prelude::*;

#[shader]
struct Varyings {
    #[builtin(position)]
    clip: Vec4,
    #[builtin(frag_depth)]
    depth: f32,
}

#[shader(vertex)]
fn place(#[input] clip: Vec4) -> Varyings {
    Varyings { clip, depth: clip.z }
}

fn main() {}
