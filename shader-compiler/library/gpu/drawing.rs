//! What draws are made of: commands, packed attributes and meshes.

// module: shader_runtime
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)] #[repr(C)]
pub struct DrawCommand { vertex_count: u32, instance_count: u32, first_vertex: u32, first_instance: u32 }
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)] #[repr(C)]
pub struct DrawIndexedCommand { index_count: u32, instance_count: u32, first_index: u32, base_vertex: i32, first_instance: u32 }

// module: shader_runtime::gpu
// `N` fractions, each stored as a `T`, in `W` words.
#[derive(Clone, Copy, PartialEq, Eq)] #[repr(C)]
struct Normalized<T, const N: usize, const W: usize>([u32; W]);
pub type Unorm8x4 = Normalized<u8, 4, 1>;
pub type Snorm8x4 = Normalized<i8, 4, 1>;
pub type Unorm16x2 = Normalized<u16, 2, 1>;
pub type Snorm16x2 = Normalized<i16, 2, 1>;
pub type Unorm16x4 = Normalized<u16, 4, 2>;
pub type Snorm16x4 = Normalized<i16, 4, 2>;
fn stored_one<T>() -> f32 { gpu_shr(u32::MAX, 32 - bits_of::<T>() + is_signed::<T>() as u32) as f32 }
impl<T, const N: usize, const W: usize> Default for Normalized<T, N, W> {
    fn default() -> Self { zeroed() }
}
impl<T, const N: usize, const W: usize> Normalized<T, N, W> {
    fn new(fractions: Vector<f32, N, false>) -> Self {
        let mut words = [0u32; W];
        'unroll: for lane in 0..N {
            let fraction = fractions[lane].clamp(if is_signed::<T>() { -1.0 } else { 0.0 }, 1.0);
            let stored = (fraction * stored_one::<T>() + 0.5f32.copysign(fraction)) as i32 as u32;
            words[lane * W / N] |= gpu_shl(stored & gpu_shr(u32::MAX, 32 - bits_of::<T>()), lane as u32 * bits_of::<T>() % 32);
        }
        Normalized(words)
    }
    fn get(self) -> Vector<f32, N, false> {
        let (mut fractions, unused) = ([0.0f32; N], 32 - bits_of::<T>());
        'unroll: for lane in 0..N {
            let at_the_top = gpu_shl(self.0[lane * W / N], unused - lane as u32 * bits_of::<T>() % 32);
            let stored = if is_signed::<T>() { gpu_shr(at_the_top as i32, unused) } else { gpu_shr(at_the_top, unused) as i32 };
            fractions[lane] = gpu_max(stored, -(stored_one::<T>() as i32)) as f32 * (1.0 / stored_one::<T>());
        }
        gpu_vector(fractions)
    }
}

// `passes::meshes` knows the order of its fields.
pub struct Mesh<V, const VERTICES: usize, const TRIANGLES: usize> {
    vertices: [V; VERTICES],
    triangles: [UVec3; TRIANGLES],
    vertex_count: Atomic<u32>,
    triangle_count: Atomic<u32>,
}
impl<V, const VERTICES: usize, const TRIANGLES: usize> Mesh<V, VERTICES, TRIANGLES> {
    fn set_vertex(&mut self, index: u32, vertex: V) {
        self.vertices[index as usize] = vertex;
        if index < VERTICES as u32 { self.vertex_count.fetch_max(gpu_add(index, 1), Ordering::Relaxed); }
    }
    fn set_triangle(&mut self, index: u32, corners: [u32; 3]) {
        self.triangles[index as usize] = gpu_vector(corners);
        if index < TRIANGLES as u32 { self.triangle_count.fetch_max(gpu_add(index, 1), Ordering::Relaxed); }
    }
}
