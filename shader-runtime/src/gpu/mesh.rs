//! What a mesh shader makes.

use alloc::vec::Vec;

/// The triangles of one workgroup of a mesh shader, which takes it as `#[output] mesh: &mut Mesh<V, 64, 126>`. `V` is what
/// a vertex shader would return.
///
/// The workgroup's invocations share it, and each sets some vertices and triangles, in any order. The mesh ends with the
/// last of each that is set. One before that which nobody sets is all zeros.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh<V, const VERTICES: usize, const TRIANGLES: usize> {
    vertices: [Option<V>; VERTICES],
    triangles: Vec<[u32; 3]>,
}

impl<V, const VERTICES: usize, const TRIANGLES: usize> Mesh<V, VERTICES, TRIANGLES> {
    /// Sets a vertex.
    ///
    /// # Panics
    ///
    /// Unless the index is below `VERTICES`.
    pub fn set_vertex(&mut self, index: u32, vertex: V) {
        self.vertices[index as usize] = Some(vertex);
    }

    /// Sets a triangle to the indices of three vertices. If one is past the mesh's last when the workgroup ends, the draw
    /// panics.
    ///
    /// # Panics
    ///
    /// Unless the index is below `TRIANGLES`.
    pub fn set_triangle(&mut self, index: u32, corners: [u32; 3]) {
        let index = index as usize;
        assert!(index < TRIANGLES, "index out of bounds: the len is {TRIANGLES} but the index is {index}");
        self.triangles.resize(self.triangles.len().max(index + 1), [0; 3]);
        self.triangles[index] = corners;
    }

    /// For the CPU only: each vertex, if it has been set.
    pub fn vertices(&self) -> &[Option<V>] {
        &self.vertices
    }

    /// For the CPU only: the triangles, up to the last that has been set.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }
}

/// For the CPU only: an empty mesh, to call a mesh shader with.
impl<V, const VERTICES: usize, const TRIANGLES: usize> Default for Mesh<V, VERTICES, TRIANGLES> {
    fn default() -> Self {
        Self { vertices: [const { None }; VERTICES], triangles: Vec::new() }
    }
}
