//! A crate with every stage, every kind of marked item, and every word of the options and the parameters' attributes.

use shader_runtime::gpu::Mesh;
use shader_runtime::prelude::*;
use shader_runtime::{DeviceCopy, Error};

const WIDTH: u32 = 64;

fn helper(value: f32) -> f32 {
    value * 2.0
}

/// Scales and adds.
#[shader(compute, workgroup_size(WIDTH))]
pub fn saxpy(#[builtin(global_invocation_id)] id: UVec3, a: f32, x: &[f32], y: &mut [f32]) {
    let i = id.x as usize;
    y[i] += helper(a) * x[i];
}

#[shader(compute, workgroup_size(8), subgroup_size(8), bounds = "clamp", float = "fast", report = false, debug_info)]
pub fn tuned(#[workgroup] tile: &mut [u32; 8], #[spec(id = 7, default = 1)] step: u32, #[each] out: &mut u32) {
    *out = tile[0] + step;
}

#[shader(compute, workgroup_size(1), spirv = "1.3", capabilities(Int64), workgroup_memory = "polyfill", webgpu)]
pub fn portable(#[binding(set = 1, binding = 3)] data: &mut [u32]) {
    data[0] = 1;
}

#[shader(compute, workgroup_size(1), unsafe(bounds = "unchecked", workgroup_memory = "uninitialized"))]
pub fn unchecked(#[each(chunks(4))] four: &mut [u32]) {
    four[3] = 1;
}

#[shader]
pub struct Matrix<'a> {
    pub numbers: &'a [f32],
    pub columns: usize,
}

#[shader(compute, workgroup_size(64))]
pub fn pick(from: Matrix<'_>, column: usize, bias: Option<&[f32]>, #[each] picked: &mut f32) {
    *picked = from.numbers[from.columns + column] + bias.map_or(0.0, |bias| bias[column]);
}

pub trait Step: Copy {
    const LANES: u32 = 32;
    fn step(self) -> Self;
}

impl Step for u32 {
    #[shader]
    fn step(self) -> Self {
        self + 1
    }
}

impl Step for i32 {
    fn step(self) -> Self {
        self - 1
    }
}

#[shader(compute, workgroup_size(T::LANES), instances(u32))]
pub fn advance<T: Step>(#[each] value: &mut T) {
    *value = value.step();
}

#[shader(instance)]
pub type AdvanceSigned = advance<i32>;

#[shader]
#[rustfmt::skip]
pub struct Varyings {
    #[builtin(position)] #[invariant] pub clip: Vec4,
    #[location(5)] #[linear] #[centroid] pub uv: Vec2,
    #[flat] pub tint: f32,
    #[sample] pub gloss: f32,
}

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
pub struct Shift {
    pub offset: Vec2,
}

#[shader(vertex, flip_y)]
pub fn place(#[input] corner: Vec2, #[input(instance)] shift: Shift) -> Varyings {
    Varyings { clip: (corner + shift.offset).extend(0.0).extend(1.0), uv: corner, tint: 1.0, gloss: 0.0 }
}

#[shader(fragment, push_constants(0..128), clamp_depth)]
pub fn paint(#[builtin(position)] pixel: Vec4, skin: &CombinedTexture2d) -> Vec4 {
    skin.sample(pixel.xy())
}

#[shader(task, workgroup_size(1))]
pub fn choose(copies: u32, #[payload] size: &mut f32) -> u32 {
    *size = 4.0;
    copies
}

#[shader(mesh, workgroup_size(3))]
pub fn triangle(#[payload] size: &f32, #[output] corners: &mut Mesh<Vec4, 3, 1>) {
    corners.set_vertex(0, Vec4::splat(*size));
}

#[shader]
pub mod marked {
    use shader_runtime::prelude::*;

    pub struct Ray {
        pub origin: Vec3,
    }

    pub fn height(ray: Ray) -> f32 {
        ray.origin.y
    }

    #[shader(compute, workgroup_size(1))]
    pub fn heights(ray: Ray, #[each] found: &mut f32) {
        *found = height(ray);
    }
}

pub fn host(
    gpu: &Device,
    x: &Buffer<f32>,
    y: &mut Buffer<f32>,
    screen: &mut Image<Rgba8Unorm>,
    skin: &Image<Rgba8Unorm>,
    sampler: Sampler,
) -> Result<(), Error> {
    saxpy::dispatch(gpu, 4, 2.0, x, y)?;
    saxpy::run_on_cpu(saxpy::WORKGROUP_SIZE[0], 2.0, &[1.0], &mut [1.0]);
    pick::dispatch(gpu, 2, (x, 2), 1, None, y)?;
    advance::<u32>::dispatch(gpu, 1, &mut gpu.zeros(1)?)?;
    AdvanceSigned::dispatch(gpu, 1, &mut gpu.zeros(1)?)?;
    marked::heights::dispatch(gpu, 1, marked::Ray { origin: Vec3::Y }, y)?;
    let _ = place::with(&gpu.zeros(3)?, &gpu.zeros(1)?);
    let _ = (choose::with(1), triangle::with());

    paint::draw(gpu, screen, (skin, sampler))
}
