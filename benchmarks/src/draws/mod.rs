//! Many small indexed draws in one pass, each with its own transform and shade.

mod on_ash;

use std::time::Instant;

use shader_runtime::prelude::*;
use shader_workloads::raymarch::SIZE;

use crate::Result;
use crate::timing::Table;

const DRAWS: usize = 10_000;

#[shader(vertex)]
fn place(#[input] corner: Vec3, transform: Mat4) -> Vec4 {
    transform * corner.extend(1.0)
}

#[shader(fragment)]
fn paint(shade: f32, #[binding(set = 0, binding = 0)] skin: &CombinedTexture2d) -> f32 {
    skin.sample_level(Vec2::ZERO, 0.0).x + shade
}

/// A mesh and its texture.
struct Model {
    corners: Buffer<Vec3>,
    indices: Buffer<u16>,
    skin: Image<R32Float>,
}

/// What one draw shows.
struct Thing<'a> {
    model: &'a Model,
    transform: Mat4,
    shade: f32,
}

/// The seconds until the last draw was recorded, and until it was done.
type Lap = [f64; 2];

fn model(gpu: &Device, number: usize) -> Result<Model> {
    let corners = gpu.buffer(&[Vec3::ZERO, Vec3::X, Vec3::Y, vec3(1.0, 1.0 - number as f32 / 256.0, 0.0)])?;
    let skin = gpu.image_from([1, 1], &[number as f32])?;
    Ok(Model { corners, indices: gpu.buffer(&[0, 1, 2, 2, 1, 3])?, skin })
}

fn ours(gpu: &Device, things: &[Thing<'_>], target: &mut Image<R32Float>) -> Result<Lap> {
    let start = Instant::now();
    let mut pass = gpu.render(target);
    for Thing { model, transform, shade } in things {
        let fragment = paint::with(*shade, (&model.skin, Sampler::NEAREST));
        pass = pass.draw_indexed(&model.indices, place::with(&model.corners, *transform), fragment)?;
    }
    pass.end()?;
    let recorded = start.elapsed();
    gpu.finish()?;
    Ok([recorded, start.elapsed()].map(|it| it.as_secs_f64()))
}

pub fn run(gpu: &Device) -> Result {
    let models = (0..64).map(|number| model(gpu, number)).collect::<Result<Vec<_>>>()?;
    let mut rows = Vec::new();
    for (name, in_a_row) in [("Each has another model", 1), ("100 in a row share one", 100)] {
        let thing = |index: usize| {
            let corner = vec3((index % 100) as f32, (index / 100) as f32, 0.0) / 50.0 - vec3(1.0, 1.0, 0.0);
            let transform = Mat4::from_translation(corner) * Mat4::from_scale(Vec3::splat(0.02));
            Thing { model: &models[index / in_a_row % models.len()], transform, shade: index as f32 }
        };
        rows.push((name, compare(gpu, &Vec::from_iter((0..DRAWS).map(thing)))?));
    }
    let mut table =
        Table::new(&format!("{DRAWS} draws, ours / ash"), ["To record", "To completion", "Our ns for each"]);
    for (name, [ours, ash]) in rows {
        table.row(name, [ours[0] / ash[0], ours[1] / ash[1], ours[0] * 1e9 / DRAWS as f64]);
    }
    Ok(())
}

/// Our best lap, and the peer's.
fn compare(gpu: &Device, things: &[Thing<'_>]) -> Result<[Lap; 2]> {
    let [mut own_target, peers_target] = [gpu.image([SIZE; 2])?, gpu.image([SIZE; 2])?];
    // This leaves each image in the layout in which the peer needs it.
    ours(gpu, things, &mut own_target)?;
    peers_target.to_vec()?;
    let peer = on_ash::Peer::new(gpu, &peers_target)?;
    let mut best = [[f64::MAX; 2]; 2];
    // Each runs a few laps in a row, since the first pays for the memory that the other gave back.
    for version in [0, 0, 0, 1, 1, 1].into_iter().cycle().take(30) {
        let lap = if version == 0 { ours(gpu, things, &mut own_target) } else { peer.lap(things) }?;
        best[version] = [0, 1].map(|at| best[version][at].min(lap[at]));
    }
    let picture = own_target.to_vec()?;
    if picture != peers_target.to_vec()? || picture.iter().all(|shade| *shade == 0.0) {
        return Err("the two versions of the draws don't make one picture".into());
    }
    Ok(best)
}
