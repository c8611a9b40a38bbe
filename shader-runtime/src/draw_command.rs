//! The draws that a shader decides on.

use crate::DeviceCopy;

/// One draw of a pass's `draw_indirect`. It has the bytes of a `VkDrawIndirectCommand`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, DeviceCopy)]
#[repr(C)]
pub struct DrawCommand {
    /// The number of vertices.
    pub vertex_count: u32,
    /// The number of instances. With 0, nothing is drawn.
    pub instance_count: u32,
    /// The first `vertex_index`.
    pub first_vertex: u32,
    /// The first `instance_index`.
    pub first_instance: u32,
}

/// One draw of a pass's `draw_indexed_indirect`. It has the bytes of a `VkDrawIndexedIndirectCommand`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, DeviceCopy)]
#[repr(C)]
pub struct DrawIndexedCommand {
    /// The number of indices.
    pub index_count: u32,
    /// The number of instances. With 0, nothing is drawn.
    pub instance_count: u32,
    /// Where those indices start in their buffer.
    pub first_index: u32,
    /// What is added to each index.
    pub base_vertex: i32,
    /// The first `instance_index`.
    pub first_instance: u32,
}
