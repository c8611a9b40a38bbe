//! The crate's own glam gives its own answers, in variables and in buffers. Each program here has one glam.

#[path = "../support/mod.rs"]
mod support;

use glam::{FloatExt, Mat2, Quat, UVec2, UVec3, Vec2, Vec3, Vec3A, Vec4};
use shader_runtime::{Error, shader};

use crate::glam;

#[shader]
#[derive(Clone, Copy)]
struct Sample {
    scale: f32,
    wide: Vec4,
    count: u32,
    cell: UVec2,
    turn: Quat,
    flat: Mat2,
}

/// Later versions have a method of this name, with another meaning.
trait Step {
    fn saturate(self) -> Vec4;
}

impl Step for Vec2 {
    fn saturate(self) -> Vec4 {
        Vec4::splat(self.x + 3.0)
    }
}

const RESULTS: usize = 9;

#[shader(compute, workgroup_size(4))]
fn answers(#[builtin(global_invocation_id)] id: UVec3, samples: &[Sample], results: &mut [[Vec4; RESULTS]]) {
    let Some(&Sample { scale, wide, count, cell, turn, flat }) = samples.get(id.x as usize) else { return };
    let (narrow, padded) = (wide.truncate(), Vec3A::from_vec4(wide));
    let turned = Vec2::X.rotate_towards(Vec2::new(scale.abs() + 1.0, 0.0), 0.0);
    results[id.x as usize] = [
        wide % 2.0,
        wide.round(),
        Vec3::ONE.min(narrow).extend(Vec2::ONE.max(narrow.truncate()).y),
        Vec4::new(wide.min_element(), narrow.max_element(), padded.max_element(), wide.max_element()),
        Vec4::new(scale.lerp(1e8, 1.0 / 1024.0), 1e8.lerp(scale, 1.0), wide.dot(Vec4::ONE), wide.element_sum()),
        Vec4::from_array((8.0 / flat).to_cols_array()),
        Vec4::new(count as f32, cell.y as f32, size_of::<Sample>() as f32, turned.x),
        Vec4::from(turn),
        Vec2::splat(scale).saturate(),
    ];
}

#[test]
fn the_gpu_gives_this_glams_answers() -> Result<(), Error> {
    support::validate(answers::SPIRV);
    let nan = f32::NAN;
    let lanes = [[-5.5, 2.5, 0.5, 7.0], [1e8, 1.0, -1e8, 1.0], [nan, 2.0, 3.0, 4.0], [4.0, nan, 3.0, 2.0]];
    let lanes = lanes.into_iter().chain([[3.0, 2.0, nan, 4.0], [1.0, 3.0, 2.0, nan]]);
    let sample = |(count, lanes)| Sample {
        scale: count as f32 + 0.25,
        wide: Vec4::from_array(lanes),
        count,
        cell: UVec2::new(1, count + 7),
        turn: Quat::from_xyzw(1.0, 2.0, 3.0, count as f32),
        flat: Mat2::from_cols_array(&[1.0, 2.0, 4.0, 16.0]),
    };
    let samples: Vec<_> = (0..).zip(lanes).map(sample).collect();
    let mut want = vec![[Vec4::ZERO; RESULTS]; samples.len()];
    answers::run_on_cpu(samples.len(), &samples, &mut want);

    let gpu = support::gpu();
    let mut results = gpu.zeros(samples.len())?;
    answers::dispatch(&gpu, samples.len(), &gpu.buffer(&samples)?, &mut results)?;
    for (got, want) in results.to_vec()?.as_flattened().iter().zip(want.as_flattened()) {
        let is_same = got.cmpeq(*want).bitmask() | got.is_nan_mask().bitmask() & want.is_nan_mask().bitmask();
        assert!(is_same == 0b1111, "{got} is not {want}");
    }
    Ok(())
}
