use shader_runtime::prelude::*;

#[shader]
#[derive(Clone, Copy)]
struct Node {
    weight: f32,
    next: usize,
}

#[shader(compute, workgroup_size(64))]
fn kernel(nodes: &mut [Node]) {
    nodes[0].weight = nodes[nodes[0].next].weight;
}

fn main() {}
