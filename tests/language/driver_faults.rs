//! Programs that lavapipe 22 gets wrong unless the twin works around it.

use shader_runtime::prelude::*;

#[shader]
fn nested_divergent_loops(n: u32) -> u32 {
    (0..n & 3).filter(|_| n & 4 == 0).step_by(1 + n as usize % 3).count() as u32
}

#[shader]
fn signs_of_zero(n: u32) -> u32 {
    let (is_large, odd) = (n > 5, (n % 2) as f32);
    let floats = [if is_large { 0.0 } else { -1.0 }, if is_large { 1.0 } else { -0.0 }, 0.0 - odd, -odd + 0.0];
    floats.iter().fold(0, |signs, float| signs << 1 | float.to_bits() >> 31)
}

same_as_cpu!(values_leave_nested_loops_intact, nested_divergent_loops);
same_as_cpu!(literal_zeros_keep_their_signs, signs_of_zero);
