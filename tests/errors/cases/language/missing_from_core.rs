use shader_runtime::prelude::*;

#[shader]
fn width(letter: char) -> usize {
    letter.escape_default().len()
}

fn main() {}
