//! Moves stars under each other's gravity, with every pair counted: `cargo run --example nbody [STARS]`.

mod support;

use shader_runtime::prelude::*;
use support::Result;

const GROUP: usize = 128;
const TIME_STEP: f32 = 0.01;
/// Added to each squared distance, so that close stars don't fling each other away, and none pulls on itself.
const SOFTENING: f32 = 0.01;
const STEPS: usize = 10;

#[shader]
#[derive(Clone, Copy, Default)]
struct Star {
    position: Vec3,
    mass: f32,
    velocity: Vec3,
}

#[shader(compute, workgroup_size(GROUP))]
fn advance(
    #[builtin(global_invocation_id)] id: UVec3,
    #[workgroup] tile: &mut [Vec4; GROUP],
    before: &[Star],
    after: &mut [Star],
) {
    // Invocations past the end can't return early: the others wait for them at each barrier. Their stars have no mass.
    let star_at = |i: usize| before.get(i).copied().unwrap_or_default();
    let (mut star, lane) = (star_at(id.x as usize), id.x as usize % GROUP);
    let mut pull = Vec3::ZERO;
    for start in (0..before.len()).step_by(GROUP) {
        let other = star_at(start + lane);
        tile[lane] = other.position.extend(other.mass);
        workgroup_barrier();
        for other in tile.iter() {
            let offset = other.xyz() - star.position;
            let squared = offset.length_squared() + SOFTENING;
            pull += offset * (other.w / (squared * squared.sqrt()));
        }
        workgroup_barrier();
    }
    star.velocity += pull * TIME_STEP;
    star.position += star.velocity * TIME_STEP;
    if let Some(slot) = after.get_mut(id.x as usize) {
        *slot = star;
    }
}

/// A spinning disc.
fn galaxy(count: usize) -> Vec<Star> {
    let mut random = support::random().map(|bits| bits as f32 / u32::MAX as f32);
    let star = |_| {
        let [radius, turn, height] = [(); 3].map(|()| random.next().unwrap());
        let place = Vec2::from_angle(turn * std::f32::consts::TAU) * radius.sqrt();
        Star { position: place.extend(height * 0.1), mass: 1.0 / count as f32, velocity: place.perp().extend(0.0) }
    };
    (0..count).map(star).collect()
}

/// Repeats a step in `f64`, for up to 256 of the stars.
fn check(before: &[Star], after: &[Star]) -> Result {
    for (i, (old, new)) in before.iter().zip(after).enumerate().step_by(before.len() / 256 + 1) {
        let pull = |other: &Star| {
            let offset = (other.position - old.position).as_dvec3();
            offset * f64::from(other.mass) / (offset.length_squared() + f64::from(SOFTENING)).powf(1.5)
        };
        let velocity = old.velocity + before.iter().map(pull).sum::<DVec3>().as_vec3() * TIME_STEP;
        let position = old.position + velocity * TIME_STEP;
        let close = new.velocity.abs_diff_eq(velocity, 1e-5) && new.position.abs_diff_eq(position, 1e-5);
        support::ensure(close, format_args!("star {i} has gone astray"))?;
    }
    println!("The last step is within 0.00001 of the CPU's");
    Ok(())
}

fn run(gpu: &Device, count: usize) -> Result {
    let (mut before, mut after) = (gpu.zeros(count)?, gpu.buffer(&galaxy(count))?);
    support::measure(gpu, (count as f64).powi(2) * STEPS as f64, "pairs", || {
        for _ in 0..STEPS {
            std::mem::swap(&mut before, &mut after);
            advance::dispatch(gpu, count, &before, &mut after)?;
        }
        Ok(())
    })?;
    check(&before.to_vec()?, &after.to_vec()?)
}

fn main() -> Result {
    let count = support::argument(1, "the number of stars", 4096, 0..=1 << 20)?;
    run(&support::device()?, count)
}

#[cfg(test)]
mod tests {
    use super::support::testing::*;
    use super::*;

    #[test]
    fn moves_any_number_of_stars() -> Result {
        validate(advance::SPIRV);
        let gpu = gpu();
        [0, 1, 2, 127, 128, 129, 700].into_iter().try_for_each(|count| run(&gpu, count))
    }

    #[test]
    fn stars_that_stand_still_fail_the_check() {
        assert!(check(&galaxy(3), &galaxy(3)).is_err());
    }
}
