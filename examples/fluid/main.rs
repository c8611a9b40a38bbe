//! A dam breaks, and its water hits a rock: `cargo run --release --example fluid [STEPS]` writes `fluid.png`.
//!
//! Each step sorts the particles by the cell of a grid, so that a particle finds its neighbours in three runs of them.

mod picture;
#[path = "../support/mod.rs"]
mod support;
mod water;

use shader_algorithms as algorithms;
use shader_runtime::prelude::*;
use support::Result;
use water::{CELLS, Particle, Pressure};

/// The water on the device.
struct Tank {
    particles: Buffer<Particle>,
    moved: Buffer<Particle>,
    cells: Buffer<u32>,
    /// Where each cell's particles start, and then where the last cell's end.
    starts: Buffer<u32>,
    pressures: Buffer<Pressure>,
}

impl Tank {
    fn new(gpu: &Device, particles: &[Particle]) -> Result<Self> {
        let count = particles.len();
        Ok(Self {
            particles: gpu.buffer(particles)?,
            moved: gpu.zeros(count)?,
            cells: gpu.zeros(count)?,
            starts: gpu.zeros(CELLS + 1)?,
            pressures: gpu.zeros(count)?,
        })
    }

    fn sort(&mut self, gpu: &Device) -> Result {
        water::find_cell::dispatch(gpu, self.particles.len(), &self.particles, &mut self.cells)?;
        algorithms::sort_pairs(gpu, &mut self.cells, &mut self.particles)?;
        algorithms::histogram(gpu, &self.cells, &mut self.starts)?;
        Ok(algorithms::exclusive_scan(gpu, &mut self.starts)?)
    }

    /// Nothing here waits for the device.
    fn step(&mut self, gpu: &Device) -> Result {
        self.sort(gpu)?;
        let (count, grid) = (self.particles.len(), (&self.particles, &self.starts));
        water::find_pressure::dispatch(gpu, count, grid, &self.particles, &mut self.pressures)?;
        water::advance::dispatch(gpu, count, grid, &self.pressures, &self.particles, &self.pressures, &mut self.moved)?;
        std::mem::swap(&mut self.particles, &mut self.moved);
        Ok(())
    }

    fn draw(&mut self, gpu: &Device, size: UVec2) -> Result<Vec<u32>> {
        self.sort(gpu)?;
        let mut pixels = gpu.zeros(size.element_product() as usize)?;
        picture::paint::dispatch(gpu, size, size, (&self.particles, &self.starts), &mut pixels)?;
        Ok(pixels.to_vec()?)
    }
}

/// A block of still water, with so many particles across and up.
fn dam([across, up]: [u16; 2]) -> Vec<Particle> {
    let mut jitter = support::random().map(|bits| bits as f32 / u32::MAX as f32 * 0.05);
    let places = (0..across).flat_map(|x| (0..up).map(move |y| vec2(x.into(), y.into())));
    let particle =
        |place: Vec2| Particle { position: place * 0.42 + 0.3 + jitter.next().unwrap(), velocity: Vec2::ZERO };
    places.map(particle).collect()
}

fn main() -> Result {
    let steps = support::argument(1, "the number of steps", 620, 0..=1_000_000)?;
    let (gpu, particles, size) = (support::device()?, dam([72, 100]), uvec2(1280, 720));
    let mut tank = Tank::new(&gpu, &particles)?;
    support::measure(&gpu, (steps * particles.len()) as f64, "moves", || (0..steps).try_for_each(|_| tank.step(&gpu)))?;
    support::save("fluid.png", size, &tank.draw(&gpu, size)?)
}

#[cfg(test)]
mod tests {
    use super::support::testing::*;
    use super::water::{Grid, SIZE};
    use super::*;

    #[test]
    fn the_grid_finds_every_neighbour_and_the_cpu_agrees() -> Result {
        [water::find_cell::SPIRV, water::find_pressure::SPIRV, water::advance::SPIRV, picture::paint::SPIRV]
            .into_iter()
            .for_each(validate);
        let (gpu, count) = (gpu(), 20 * 15);
        let mut tank = Tank::new(&gpu, &dam([20, 15]))?;
        (0..3).try_for_each(|_| tank.step(&gpu))?;
        tank.sort(&gpu)?;
        let (particles, starts) = (tank.particles.to_vec()?, tank.starts.to_vec()?);
        let grid = Grid { particles: &particles, starts: &starts };
        for own in &particles {
            let mut found = 0;
            grid.visit(own.position, |_, _, _| found += 1);
            assert_eq!(
                found,
                particles.iter().filter(|other| other.position.distance_squared(own.position) < 1.0).count()
            );
        }

        let (mut pressures, mut want) = (vec![Pressure::default(); count], particles.clone());
        water::find_pressure::run_on_cpu(count, grid, &particles, &mut pressures);
        water::advance::run_on_cpu(count, grid, &pressures, &particles, &pressures, &mut want);
        tank.step(&gpu)?;
        assert!(
            tank.particles.to_vec()?.iter().zip(&want).all(|(got, want)| got.position.abs_diff_eq(want.position, 1e-4))
        );
        assert!(want.iter().map(|it| it.velocity.y).sum::<f32>() != 0.0, "the water stands still");
        Ok(())
    }

    #[test]
    fn the_picture_is_blue_where_the_water_is() -> Result {
        let (gpu, size) = (gpu(), SIZE.as_uvec2());
        let pixels = Tank::new(&gpu, &dam([20, 15]))?.draw(&gpu, size)?;
        let blueness = |x: u32, y: u32| {
            let [red, _, blue, _] = pixels[((size.y - 1 - y) * size.x + x) as usize].to_le_bytes();
            i32::from(blue) - i32::from(red)
        };
        assert!(blueness(3, 3) > 100 && blueness(20, 20) < 50, "{} and {}", blueness(3, 3), blueness(20, 20));
        Ok(())
    }
}
