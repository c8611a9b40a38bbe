//! The expansion's own names stay out of the user's way.

use shader_runtime::prelude::*;

use crate::{Outcome, support};

/// Its parameters have the names that the companion's own might have.
#[shader(compute, workgroup_size(1))]
fn crowded(gpu: u32, grid: u32, invocation: u32, r#type: u32, _: u32, p: &[u32], rt: &mut [u32]) {
    rt[0] = gpu * 10_000 + grid * 1000 + invocation * 100 + r#type * 10 + p[0];
}

#[shader(fragment)]
fn crowded_pixel(target: u32, size: u32) -> u32 {
    target * 10 + size
}

#[test]
fn a_parameter_can_have_any_name() -> Outcome {
    validate!(crowded, crowded_pixel);
    let gpu = support::gpu();
    let (mut out, mut on_cpu, mut target) = (gpu.zeros(1)?, [0], gpu.image::<R32Uint>([1, 1])?);
    crowded::dispatch(&gpu, 1, 1, 2, 3, 4, 9, &gpu.buffer(&[5])?, &mut out)?;
    crowded::run_on_cpu(1, 1, 2, 3, 4, 9, &[5], &mut on_cpu);
    assert_eq!((out.to_vec()?, on_cpu), (vec![12_345], [12_345]));
    crowded_pixel::draw(&gpu, &mut target, 6, 7)?;
    assert_eq!((target.to_vec()?, crowded_pixel::run_on_cpu([1, 1], 6, 7)), (vec![67], vec![Some(67)]));
    Ok(())
}
