//! The runtime's own shaders.

use glam::{UVec3, Vec3, Vec4};

use crate::shader;

/// One triangle from the viewport's corner. With sides of 4 it covers the viewport, and with 2 a quarter of it.
#[shader(vertex)]
pub fn full_screen(#[builtin(vertex_index)] index: u32, #[spec] side: f32) -> Vec4 {
    Vec4::new((index & 1) as f32 * side - 1.0, (index >> 1) as f32 * side - 1.0, 0.0, 1.0)
}

/// Passes on the counts of an indirect dispatch, if the device takes them. `checked` starts as zeros.
#[shader(compute, workgroup_size(1))]
pub fn check_indirect_counts(most: UVec3, counts: &[u32], checked: &mut [u32]) {
    let wanted = UVec3::new(counts[0], counts[1], counts[2]);
    assert!(
        wanted.cmple(most).all(),
        "its indirect dispatch was skipped: {wanted} workgroups are past the device's limit of {most}"
    );
    checked[0] = wanted.x;
    checked[1] = wanted.y;
    checked[2] = wanted.z;
}

/// What the commands of an indirect draw must stay within.
#[shader]
#[derive(Clone, Copy)]
pub struct DrawLimits {
    /// The number of indices, or without those the number of vertices.
    pub elements: u32,
    pub instances: u32,
    /// The greatest first instance.
    pub first_instance: u32,
    /// What lies before the indices in the buffer as it is bound.
    pub skipped: u32,
}

/// Passes on the count and the commands of an indirect draw. A command that isn't drawn gets no vertices.
#[shader(compute, workgroup_size(64))]
pub fn check_draws(
    #[builtin(global_invocation_id)] id: UVec3,
    #[spec] is_indexed: bool,
    is_counted: bool,
    limits: DrawLimits,
    commands: &[u32],
    count: &[u32],
    checked: &mut [u32],
) {
    let stride = if is_indexed { 5 } else { 4 };
    let (index, len) = (id.x, commands.len() as u32 / stride);
    let wanted = if is_counted { count[0] } else { len };
    if index == 0 {
        checked[0] = wanted.min(len);
    }
    let start = index.wrapping_mul(stride) as usize;
    for word in 0..5 {
        // After a panic nothing is stored, so this comes first.
        if index < len && word < stride as usize {
            checked[1 + start + word] = 0;
        }
    }
    if index < wanted.min(len) && commands[start] > 0 && commands[start + 1] > 0 {
        let [elements, instances, first] = [0, 1, 2].map(|word| commands[start + word]);
        let first_instance = commands[start + stride as usize - 1];
        let DrawLimits { elements: most_elements, instances: most_instances, first_instance: last_start, skipped } =
            limits;
        let noun = if is_indexed { "indices" } else { "vertices" };
        assert!(
            elements <= most_elements && first <= most_elements - elements,
            "its indirect draw's command {index} was skipped: {elements} {noun} from {first} on reach past the {most_elements} that there are"
        );
        assert!(
            instances <= most_instances && first_instance <= most_instances - instances,
            "its indirect draw's command {index} was skipped: {instances} instances from {first_instance} on reach past the {most_instances} that there are"
        );
        assert!(
            first_instance <= last_start,
            "its indirect draw's command {index} was skipped: without `drawIndirectFirstInstance`, the first instance must be 0"
        );
        for word in 0..5 {
            if word < stride as usize {
                checked[1 + start + word] = if word == 2 { first + skipped } else { commands[start + word] };
            }
        }
    }
    assert!(index > 0 || wanted <= len, "its indirect draw's count is {wanted}, and there are only {len} commands");
}

/// Looks up each corner of a geometry's triangles. `corners` starts as zeros, which make no triangle.
#[shader(compute, workgroup_size(64))]
pub fn gather_corners(positions: &[Vec3], #[each] indices: &[u32; 3], #[each] corners: &mut [Vec3; 3]) {
    let len = positions.len();
    let corner = |index: u32| {
        assert!((index as usize) < len, "a triangle was left out: its index {index} is past the {len} positions");
        assert!(positions[index as usize].is_finite(), "a triangle was left out: position {index} is not finite");
        positions[index as usize]
    };
    *corners = indices.map(corner);
}
