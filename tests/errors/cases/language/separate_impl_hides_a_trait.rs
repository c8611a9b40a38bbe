use shader_runtime::prelude::*;

#[shader]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair(u32, u32);

impl Pair {
    fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.min(other.1))
    }
}

#[shader]
fn corner(a: Pair, b: Pair) -> Pair {
    a.min(b)
}

fn main() {}
