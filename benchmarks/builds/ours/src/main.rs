use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn saxpy(#[builtin(global_invocation_id)] id: UVec3, a: f32, x: &[f32], y: &mut [f32]) {
    let i = id.x as usize;
    if i < y.len() {
        y[i] += a * x[i];
    }
}

fn main() -> Result<(), shader_runtime::Error> {
    let gpu = Device::new()?;
    let (x, mut y) = (gpu.buffer(&[1.0f32; 1000])?, gpu.buffer(&[0.5f32; 1000])?);
    saxpy::dispatch(&gpu, 1000, 2.0, &x, &mut y)?;
    assert_eq!(y.to_vec()?, [2.5; 1000]);
    Ok(())
}
