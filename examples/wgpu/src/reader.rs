//! What wgpu's SPIR-V reader takes and refuses, as docs/engines.md lists it.

use core::sync::atomic::{AtomicU32, Ordering};
use std::io::Write;
use std::process::{Command, Stdio};

use shader_runtime::prelude::*;

/// wgpu's complaint about a module that spirv-val accepts.
fn complaint(words: &[u32]) -> Option<String> {
    let mut command = Command::new("spirv-val");
    let mut child = command.args(["--target-env", "vulkan1.2", "-"]).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(bytemuck::cast_slice(words)).unwrap();
    assert!(child.wait().unwrap().success());

    let (device, _queue) = crate::open(wgpu::Features::SUBGROUP | wgpu::Features::SHADER_INT64).unwrap();
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let module = crate::load(&device, words);
    // The error itself only says to look here.
    let info = pollster::block_on(module.get_compilation_info());
    pollster::block_on(scope.pop()).map(|_| info.messages.into_iter().map(|it| it.message).collect())
}

#[track_caller]
fn taken(words: &[u32]) {
    assert_eq!(complaint(words), None);
}

#[track_caller]
fn refused(words: &[u32], reason: &str) {
    let complaint = complaint(words).expect("wgpu now takes this");
    assert!(complaint.contains(reason), "{complaint}");
}

#[test]
fn the_example() {
    taken(crate::saxpy::SPIRV);
}

#[test]
fn loops_enums_and_packed_vectors() {
    #[shader]
    #[derive(Clone, Copy)]
    #[repr(u32)]
    #[allow(dead_code, reason = "the module is only loaded")]
    enum Shape {
        Point(Vec3),
        Ball { center: Vec3, radius: f32 },
    }
    #[shader(compute, workgroup_size(1))]
    fn kernel(offset: Vec3, turn: &Mat3, shapes: &[Shape], out: &mut [Vec3]) {
        for (shape, out) in shapes.iter().zip(out) {
            *out = match *shape {
                Shape::Point(point) => *turn * point,
                Shape::Ball { radius, .. } if radius < 0.0 => break,
                Shape::Ball { center, radius } => center * radius.powf(offset.x) % 3.0 + offset,
            };
        }
    }
    taken(kernel::SPIRV);
}

#[test]
fn workgroups_atomics_and_subgroups() {
    #[shader(compute, workgroup_size(64))]
    fn kernel(#[builtin(local_invocation_index)] lane: u32, #[workgroup] sum: &[AtomicU32; 1], out: &[AtomicU32]) {
        sum[0].fetch_add(subgroup_add(lane), Ordering::Relaxed);
        workgroup_barrier();
        out[0].fetch_max(sum[0].load(Ordering::Relaxed), Ordering::Relaxed);
    }
    taken(kernel::SPIRV);
}

#[test]
fn float_atomics() {
    #[shader(compute, workgroup_size(64))]
    fn kernel(out: &[AtomicF32]) {
        out[0].fetch_add(1.5, Ordering::Relaxed);
    }
    taken(kernel::SPIRV);
}

#[test]
fn specialization_constants() {
    #[shader(compute, workgroup_size(1))]
    fn kernel(#[spec] gain: u32, out: &mut [u32]) {
        out[0] *= gain;
    }
    taken(kernel::SPIRV);
}

#[test]
fn graphics() {
    #[shader]
    struct Varyings {
        #[builtin(position)]
        clip: Vec4,
        uv: Vec2,
    }
    #[shader(vertex)]
    fn place(#[input] corner: Vec3, view: Mat4) -> Varyings {
        Varyings { clip: view * corner.extend(1.0), uv: corner.xy() }
    }
    #[shader(fragment)]
    fn paint(#[input] at: Varyings, gain: f32, skin: &Texture2d, sampler: Sampler) -> Vec4 {
        if at.uv.x < 0.0 {
            discard();
        }
        skin.sample(sampler, at.uv) * gain + skin.load(at.clip.xy().as_uvec2(), 0)
    }
    taken(place::SPIRV);
    taken(paint::SPIRV);
}

#[test]
fn storage_images() {
    #[shader(compute, workgroup_size(8, 8))]
    fn kernel(#[builtin(global_invocation_id)] id: UVec3, out: &mut StorageImage2d<Rgba8Unorm>) {
        out.store(id.xy(), Vec4::ONE);
    }
    taken(kernel::SPIRV);
}

#[test]
fn exact_floats() {
    #[shader(compute, workgroup_size(1), float = "exact")]
    fn kernel(out: &mut [f32]) {
        out[0] += out[1];
    }
    refused(kernel::SPIRV, "SignedZeroInfNanPreserve");
}

#[test]
fn bytes_in_buffers() {
    #[shader(compute, workgroup_size(1), webgpu)]
    fn kernel(out: &mut [u8]) {
        out[0] += out[1];
    }
    taken(kernel::SPIRV);
}

#[test]
fn bools_in_buffers() {
    #[shader(compute, workgroup_size(1), webgpu)]
    fn kernel(flags: &[bool], out: &mut [u32]) {
        out[0] = u32::from(flags[1]);
    }
    taken(kernel::SPIRV);
}

#[test]
fn electing() {
    #[shader(compute, workgroup_size(64))]
    fn kernel(out: &mut [u32]) {
        if subgroup_elect() {
            out[0] = 1;
        }
    }
    taken(kernel::SPIRV);
}

#[test]
fn checked_multiplication() {
    #[shader(compute, workgroup_size(1))]
    fn kernel(out: &mut [u32]) {
        out[0] = out[1].saturating_mul(out[2]);
    }
    taken(kernel::SPIRV);
}

#[test]
fn infinite_constants() {
    #[shader(compute, workgroup_size(1))]
    fn kernel(values: &[f32], out: &mut [f32]) {
        out[0] = values.iter().copied().fold(f32::INFINITY, f32::min);
    }
    taken(kernel::SPIRV);
}

#[test]
fn float_methods() {
    #[shader(compute, workgroup_size(1))]
    fn kernel(x: f32, y: f32, out: &mut [f32]) {
        out[0] = x.powf(y) + x.round() + x.signum() + x.atan2(y) + x.ln() + x.tanh() + x.hypot(y) + (x as i32) as f32;
    }
    taken(kernel::SPIRV);
}

#[test]
fn native_zeroing() {
    #[shader(compute, workgroup_size(64), workgroup_memory = "native")]
    fn kernel(#[builtin(local_invocation_index)] lane: u32, #[workgroup] tile: &mut [u32; 64], out: &mut [u32]) {
        tile[lane as usize] += lane;
        workgroup_barrier();
        out[lane as usize] = tile[0];
    }
    refused(kernel::SPIRV, "Initializer");
}

#[test]
fn arrays_of_textures() {
    #[shader(fragment)]
    fn paint(#[builtin(position)] at: Vec4, skins: &[Texture2d; 4]) -> Vec4 {
        skins[at.x as usize % 4].load(UVec2::ZERO, 0)
    }
    refused(paint::SPIRV, "NonUniform");
}

#[test]
fn combined_textures() {
    #[shader(fragment)]
    fn paint(#[input] uv: Vec2, skin: &CombinedTexture2d) -> Vec4 {
        skin.sample(uv)
    }
    refused(paint::SPIRV, "InvalidId");
}
