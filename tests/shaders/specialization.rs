//! One function, many pipelines: `#[spec]` parameters and generic entry points.

use core::ops::Add;

use shader_runtime::prelude::*;
use shader_runtime::testing;

use crate::{Outcome, declared, support};

#[shader(compute, workgroup_size(1))]
fn tuned(
    #[spec] on: bool,
    #[spec] byte: i8,
    #[spec] rounds: u32,
    #[spec] gain: f32,
    #[spec] wide: u64,
    out: &mut [f64],
) {
    for _ in 0..rounds {
        workgroup_barrier();
        out[0] += if on { gain as f64 } else { byte as f64 };
    }
    out[1] = wide as f64;
}

#[test]
fn each_set_of_constants_is_one_pipeline() -> Outcome {
    validate!(tuned);
    let constants: Vec<_> = tuned::LAYOUT.spec_constants.iter().map(|it| (it.name, it.id, it.size)).collect();
    assert_eq!(constants, [("on", 0, 4), ("byte", 1, 1), ("rounds", 2, 4), ("gain", 3, 4), ("wide", 4, 8)]);
    assert_eq!(declared(tuned::SPIRV, "SpecId"), ["0", "1", "2", "3", "4"]);
    let gpu = support::gpu();
    let (mut out, before) = (gpu.zeros(2)?, testing::pipelines(&gpu));
    for on in [true, false, true] {
        let result = tuned::dispatch(&gpu, 1, on, -100, 3, 0.5, 1 << 40, &mut out);
        if !support::ran(&gpu, result) {
            return Ok(());
        }
    }
    assert_eq!(out.to_vec()?, [-297.0, (1u64 << 40) as f64]);
    assert_eq!(testing::pipelines(&gpu) - before, 2);
    Ok(())
}

#[shader(fragment)]
fn either(#[spec] is_red: bool) -> Vec4 {
    if is_red { Vec4::X } else { Vec4::Y }
}

#[shader(vertex)]
fn sized(#[builtin(vertex_index)] index: u32, #[spec] reach: f32) -> Vec4 {
    vec4((index & 1) as f32 * reach - 1.0, (index >> 1) as f32 * reach - 1.0, 0.0, 1.0)
}

#[test]
fn each_stage_has_constants_of_its_own() -> Outcome {
    validate!(either, sized);
    let gpu = support::gpu();
    let mut target = gpu.image::<Rg8Unorm>([2, 1])?;
    let pass = gpu.render(&mut target).draw(0..3, sized::with(4.0), either::with(true))?;
    pass.draw(0..3, sized::with(2.0), either::with(false))?;
    assert_eq!(target.to_vec()?, [[0, 255], [255, 0]]);
    Ok(())
}

#[shader(compute, workgroup_size(4), instances(<f32, 2>, <u8, 3>, <IVec2, 1>))]
fn sum_runs<T: Copy + Add<Output = T>, const N: usize>(
    #[builtin(global_invocation_id)] id: UVec3,
    start: T,
    input: &[T],
    sums: &mut [T],
) {
    if let Some(sum) = sums.get_mut(id.x as usize) {
        *sum = input[id.x as usize * N..][..N].iter().fold(start, |sum, value| sum + *value);
    }
}

#[test]
fn each_instance_has_its_own_types() -> Outcome {
    validate!(sum_runs<f32, 2>, sum_runs<u8, 3>, sum_runs<IVec2, 1>);
    assert_eq!(declared(sum_runs::<f32, 2>::SPIRV, "OpCapability"), ["Shader"]);
    let gpu = support::gpu();
    let (mut floats, mut bytes, mut vectors) = (gpu.zeros(2)?, gpu.zeros(1)?, [IVec2::ZERO]);
    sum_runs::<f32, 2>::dispatch(&gpu, 2, 0.5, &gpu.buffer(&[1.0, 2.0, 3.0, 4.0])?, &mut floats)?;
    sum_runs::<u8, 3>::dispatch(&gpu, 1, 100, &gpu.buffer(&[1, 2, 3])?, &mut bytes)?;
    sum_runs::<IVec2, 1>::run_on_cpu(1, IVec2::X, &[IVec2::NEG_Y], &mut vectors);
    assert_eq!((floats.to_vec()?, bytes.to_vec()?, vectors), (vec![3.5, 7.5], vec![106], [ivec2(1, -1)]));
    Ok(())
}
