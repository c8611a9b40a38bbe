//~ a macro can't see a module in another file
use shader_runtime::prelude::*;

#[shader]
mod shapes {
    mod circle;
}

fn main() {}
