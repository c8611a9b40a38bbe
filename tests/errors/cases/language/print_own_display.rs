use shader_runtime::prelude::*;

#[shader]
struct Metres(f32);

impl std::fmt::Display for Metres {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} m", self.0)
    }
}

#[shader(compute, workgroup_size(64))]
fn kernel(length: f32) {
    println!("{}", Metres(length));
}

fn main() {}
