//! The runtime's own shaders.

use glam::{UVec3, Vec4};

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
