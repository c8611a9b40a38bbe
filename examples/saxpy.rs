//! `y = a * x + y`, on the GPU and on the CPU, from one function: `cargo run --example saxpy [LENGTH]`.

mod support;

use shader_runtime::prelude::*;
use support::Result;

#[shader(compute, workgroup_size(64))]
fn saxpy(a: f32, #[each] x: &f32, #[each] y: &mut f32) {
    *y += a * x;
}

fn run(gpu: &Device, len: usize) -> Result {
    let x: Vec<f32> = (0..len).map(|i| i as f32 * 0.1).collect();
    let mut y = vec![1.0; len];

    let (gpu_x, mut gpu_y) = (gpu.buffer(&x)?, gpu.buffer(&y)?);
    saxpy::dispatch(gpu, len, 2.5, &gpu_x, &mut gpu_y)?;
    saxpy::run_on_cpu(len, 2.5, &x, &mut y);

    // A shader's multiplications and additions round as Rust's do, so no tolerance is needed.
    support::ensure(gpu_y.to_vec()? == y, "the GPU and the CPU disagree")?;
    println!("The GPU and the CPU agree on all {len} elements");
    Ok(())
}

fn main() -> Result {
    let len = support::argument(1, "the number of elements", 1_000_000, 0..=1 << 28)?;
    run(&support::device()?, len)
}

#[cfg(test)]
mod tests {
    use super::support::testing::*;
    use super::*;

    #[test]
    fn matches_the_cpu_at_any_length() -> Result {
        validate(saxpy::SPIRV);
        let gpu = gpu();
        LENGTHS.into_iter().try_for_each(|len| run(&gpu, len))
    }
}
