//! Ray queries, against the scene that the CPU keeps.

use shader_runtime::gpu::{Hit, Placement, Ray, RayScene};
use shader_runtime::{AccelerationStructure, prelude::*};

use crate::{Outcome, assert_fails, support};

const POSITIONS: [Vec3; 4] = [vec3(0.0, 0.0, 0.0), vec3(2.0, 0.0, 0.0), vec3(0.0, 2.0, 0.0), vec3(2.0, 2.0, 0.5)];
/// The two triangles face opposite ways.
const INDICES: [u32; 6] = [0, 1, 2, 1, 2, 3];

#[shader(compute, workgroup_size(16))]
fn trace(scene: &RayScene, #[each] ray: &Ray, #[each] hit: &mut Hit, #[each] found: &mut u32) {
    let closest = scene.closest_hit(*ray);
    *hit = closest.unwrap_or_default();
    *found = u32::from(closest.is_some()) + 2 * u32::from(scene.is_hit(*ray));
}

fn rays() -> Vec<Ray> {
    let ray = |n: u32| {
        let (origin, side) =
            (vec2((n % 16) as f32 * 0.37 - 2.61, (n / 16 % 8) as f32 * 0.31 - 0.13), [1.0, -1.0][n as usize / 128 % 2]);
        let (near, far, mask) =
            [(0.0, f32::INFINITY, 0xFF), (2.7, 9.0, 0xFF), (0.0, 2.2, 0xFF), (0.0, 9.0, 2)][n as usize / 256];
        Ray { origin: origin.extend(5.0 * side), direction: vec3(0.01, 0.02, -2.0 * side), near, far, mask }
    };
    (0..1024).map(ray).collect()
}

fn compare(
    gpu: &Device,
    (built, scene): (&AccelerationStructure, &RayScene),
) -> Result<Vec<Hit>, shader_runtime::Error> {
    let rays = rays();
    let (mut want, mut want_found) = (vec![Hit::default(); rays.len()], vec![0; rays.len()]);
    trace::run_on_cpu(rays.len(), scene, &rays, &mut want, &mut want_found);
    let (mut hits, mut found) = (gpu.zeros(rays.len())?, gpu.zeros(rays.len())?);
    trace::dispatch(gpu, rays.len(), built, &gpu.buffer(&rays)?, &mut hits, &mut found)?;
    assert_eq!(found.to_vec()?, want_found);
    for (got, want) in hits.to_vec()?.into_iter().zip(&want) {
        let is_near =
            (got.distance - want.distance).abs() < 1e-4 && got.barycentrics.abs_diff_eq(want.barycentrics, 1e-4);
        let exact = |hit: &Hit| (hit.placement, hit.triangle, hit.is_front);
        assert!(is_near && exact(&got) == exact(want), "{got:?}, not {want:?}");
    }
    Ok(want.into_iter().filter(|hit| hit.distance > 0.0).collect())
}

fn builds_and_refits(gpu: &Device) -> Outcome {
    let (mut built, mut scene) = (supported!(gpu, AccelerationStructure::new(gpu)), RayScene::default());
    assert_eq!(compare(gpu, (&built, &scene))?, []);
    assert_eq!(built.add(&gpu.zeros(0)?, &gpu.zeros(0)?)?, scene.add(&[], &[]));
    let sheet = built.add(&gpu.buffer(&POSITIONS)?, &gpu.buffer(&INDICES)?)?;
    assert_eq!(sheet, scene.add(&POSITIONS, &INDICES));
    let mirrored = Affine3A::from_scale_rotation_translation(vec3(-1.5, 1.0, 1.0), Quat::IDENTITY, vec3(0.7, 0.0, 1.0));
    let placements = [
        Placement::new(0, mirrored),
        Placement::new(sheet, Affine3A::IDENTITY).mask(2),
        Placement::new(sheet, mirrored).mask(1),
    ];
    built.place(&placements)?;
    scene.place(&placements);
    let hits = compare(gpu, (&built, &scene))?;
    let kinds =
        std::collections::HashSet::<_>::from_iter(hits.iter().map(|hit| (hit.placement, hit.triangle, hit.is_front)));
    assert_eq!(kinds.len(), 8);

    let (moved, mut scene) = (POSITIONS.map(|position| position * 0.8 - 0.33), RayScene::default());
    built.refit(sheet, &gpu.buffer(&moved)?)?;
    scene.add(&[], &[]);
    scene.add(&moved, &INDICES);
    scene.place(&placements);
    assert_ne!(compare(gpu, (&built, &scene))?, hits);
    Ok(())
}

#[test]
fn a_device_finds_the_hits_that_the_cpu_does() -> Outcome {
    validate!(trace);
    builds_and_refits(&support::gpu())
}

#[test]
fn so_does_the_simulator() -> Outcome {
    builds_and_refits(&Device::choose("simulator")?)
}

#[test]
fn a_fragment_shader_traces_and_a_bad_ray_is_a_panic() -> Outcome {
    #[shader(fragment)]
    fn shadow(#[builtin(position)] at: Vec4, scene: &RayScene, towards: Vec3) -> u32 {
        u32::from(scene.is_hit(Ray::new(vec3(at.x, 0.25, 1.0), towards)))
    }
    validate!(shadow);
    let gpu = support::gpu();
    let (mut scene, mut target) = (supported!(gpu, AccelerationStructure::new(&gpu)), gpu.image::<R32Uint>([3, 1])?);
    let sheet = scene.add(&gpu.buffer(&POSITIONS)?, &gpu.buffer(&INDICES)?)?;
    scene.place(&[Placement::new(sheet, Affine3A::IDENTITY)])?;
    shadow::draw(&gpu, &mut target, &scene, Vec3::NEG_Z)?;
    // The draw that is queued still sees the sheet.
    scene.place(&[])?;
    assert_eq!(target.to_vec()?, [1, 1, 0]);
    shadow::draw(&gpu, &mut target, &scene, Vec3::NAN)?;
    assert_fails(gpu.finish(), &["shadow", "must be finite"]);
    Ok(())
}

#[test]
fn bad_geometry_never_reaches_a_build() -> Outcome {
    refuses_bad_geometry(Device::choose("simulator")?)?;
    refuses_bad_geometry(support::gpu())
}

fn refuses_bad_geometry(gpu: Device) -> Outcome {
    let (mut scene, positions) = (supported!(gpu, AccelerationStructure::new(&gpu)), gpu.buffer(&POSITIONS)?);
    assert_fails(scene.add(&positions, &gpu.buffer(&[0, 1])?), &["2 indices"]);
    scene.add(&positions, &gpu.buffer(&[0, 1, 4])?)?;
    assert_fails(gpu.finish(), &["index 4 is past the 4 positions"]);
    scene.add(&gpu.buffer(&[Vec3::NAN; 3])?, &gpu.buffer(&[0, 1, 2])?)?;
    assert_fails(gpu.finish(), &["not finite"]);
    assert_fails(scene.refit(2, &positions), &["no geometry 2"]);
    assert_fails(scene.place(&[Placement::new(2, Affine3A::IDENTITY)]), &["placement 0", "names a geometry"]);
    assert_fails(scene.place(&[Placement::new(0, Affine3A::ZERO)]), &["without an inverse"]);
    Ok(())
}
