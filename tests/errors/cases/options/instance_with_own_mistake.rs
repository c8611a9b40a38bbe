use shader_runtime::prelude::*;

trait Step {
    fn step(self) -> Self;
}

#[shader(compute, workgroup_size(64), instances())]
fn advance<T: Step + Copy>(#[each] value: &mut T) {
    *value = value.step();
}

impl Step for u32 {
    fn step(self) -> Self {
        vec![self].len() as u32
    }
}

#[shader(instance)]
type AdvanceWords = advance<u32>;

fn main() {}
