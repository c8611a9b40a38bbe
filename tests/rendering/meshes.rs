//! Task and mesh shaders.

use shader_runtime::gpu::Mesh;
use shader_runtime::prelude::*;

use crate::{Outcome, Tagged, assert_fails, over_pixel, show_tag, support};

/// Each invocation makes a triangle over its own pixel, unless its tag is 0.
#[shader(mesh, workgroup_size(2))]
fn triangles(
    #[builtin(global_invocation_id)] id: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    tags: &[u32],
    #[output] mesh: &mut Mesh<Tagged, 6, 2>,
) {
    let tag = tags[id.x as usize];
    if tag != 0 {
        for corner in 0..3 {
            mesh.set_vertex(3 * lane + corner, Tagged { clip: over_pixel(corner, id.x, 6), tag });
        }
        mesh.set_triangle(lane, [3 * lane, 3 * lane + 1, 3 * lane + 2]);
    }
}

#[test]
fn a_mesh_ends_with_the_last_that_is_set() -> Outcome {
    validate!(triangles);
    let (gpu, tags) = (support::gpu(), [5, 0, 0, 6, 0, 0]);
    let mut on_cpu = Mesh::default();
    triangles(uvec3(3, 0, 0), 1, &tags, &mut on_cpu);
    assert_eq!(on_cpu.triangles(), [[0; 3], [3, 4, 5]]);
    assert_eq!(on_cpu.vertices().iter().flatten().count(), 3);

    let (given, mut target) = (gpu.buffer(&tags)?, gpu.image::<R32Uint>([6, 1])?);
    let drawn = gpu.render(&mut target).draw_mesh(6, triangles::with(&given), show_tag::with()).map(drop);
    assert_eq!(drawn.is_ok(), gpu.has_mesh_shaders());
    supported!(gpu, drawn);
    assert_eq!(target.to_vec()?, tags);

    gpu.render(&mut target).draw_mesh(8, triangles::with(&given), show_tag::with())?;
    assert_fails(gpu.finish(), &["triangles", "the len is 6 but the index is"]);
    assert_fails(gpu.render(&mut target).draw_mesh(u32::MAX, triangles::with(&given), show_tag::with()), &["maxMesh"]);
    Ok(())
}

#[test]
fn a_bad_index_in_a_mesh_is_a_panic() -> Outcome {
    #[shader(mesh, workgroup_size(1))]
    fn one(vertex: u32, triangle: u32, corner: u32, #[output] mesh: &mut Mesh<Tagged, 4, 1>) {
        for index in [0, 1, vertex] {
            mesh.set_vertex(index, Tagged { clip: over_pixel(index, 0, 1), tag: 9 });
        }
        mesh.set_triangle(triangle, [0, 1, corner]);
    }
    validate!(one);
    let gpu = support::gpu();
    let mut target = gpu.image::<R32Uint>([1, 1])?;
    for ([vertex, triangle, corner], reason) in [
        ([4, 0, 2], "the len is 4"),
        ([2, 1, 2], "the len is 1"),
        ([2, 0, 3], "a vertex past the last"),
        ([2, 0, !0], "past"),
    ] {
        supported!(gpu, gpu.render(&mut target).draw_mesh(1, one::with(vertex, triangle, corner), show_tag::with()));
        assert_fails(gpu.finish(), &["one", reason]);
        assert_eq!(target.to_vec()?, [0]);
    }
    gpu.render(&mut target).draw_mesh(1, one::with(2, 0, 2), show_tag::with())?;
    assert_eq!(target.to_vec()?, [9]);
    Ok(())
}

#[shader]
struct Kept {
    pixels: [u32; 4],
    tag: u32,
}

/// Keeps the pixels whose bits are set.
#[shader(task, workgroup_size(4))]
fn keep(#[builtin(local_invocation_index)] lane: u32, wanted: &[u32], extra: u32, #[payload] kept: &mut Kept) -> u32 {
    if lane == 0 {
        kept.tag = 3;
    }
    if wanted[0] >> lane & 1 == 0 {
        return 0;
    }
    let place = (wanted[0] & ((1 << lane) - 1)).count_ones();
    kept.pixels[place as usize] = lane;
    place + 1 + extra
}

#[shader(mesh, workgroup_size(3))]
fn kept_triangle(
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(local_invocation_index)] corner: u32,
    #[payload] kept: &Kept,
    #[output] mesh: &mut Mesh<Tagged, 3, 1>,
) {
    mesh.set_vertex(
        corner,
        Tagged { clip: over_pixel(corner, kept.pixels[group.x as usize], 4), tag: kept.tag + group.x },
    );
    if corner == 0 {
        mesh.set_triangle(0, [0, 1, 2]);
    }
}

#[test]
fn a_task_starts_meshes_with_its_payload() -> Outcome {
    validate!(keep, kept_triangle);
    let gpu = support::gpu();
    let mut target = gpu.image::<R32Uint>([4, 1])?;
    let mut draw = |wanted: &[u32], extra| {
        let (wanted, pass) = (gpu.buffer(wanted)?, gpu.render(&mut target).clear(UVec4::ZERO));
        pass.draw_tasks(4, keep::with(&wanted, extra), kept_triangle::with(), show_tag::with())?;
        target.to_vec()
    };
    assert_eq!(supported!(gpu, draw(&[0b1010], 0)), [0, 3, 0, 4]);
    assert_eq!(draw(&[0], 0)?, [0; 4]);
    assert_fails(draw(&[], 0), &["keep", "the len is 0"]);
    assert_fails(draw(&[1], 1 << 20), &["keep", "at most 65535"]);
    assert_fails(draw(&[0b1111], 1), &["kept_triangle", "the len is 4"]);
    Ok(())
}

/// Lavapipe 26 lacks the feature, and crashes if it is given the shader.
#[test]
fn a_mesh_knows_its_view_only_where_the_device_has_that() -> Outcome {
    #[shader(mesh, workgroup_size(3))]
    fn viewed(
        #[builtin(local_invocation_index)] corner: u32,
        #[builtin(view_index)] view: u32,
        #[output] mesh: &mut Mesh<Tagged, 3, 1>,
    ) {
        mesh.set_vertex(corner, Tagged { clip: over_pixel(corner, 0, 1), tag: view + 1 });
        if corner == 0 {
            mesh.set_triangle(0, [0, 1, 2]);
        }
    }
    validate!(viewed);
    let gpu = support::gpu();
    let mut target = gpu.image::<R32Uint>([1, 1])?;
    match gpu.render(&mut target).draw_mesh(1, viewed::with(), show_tag::with()).map(drop) {
        Ok(()) => assert_eq!(target.to_vec()?, [1]),
        refused => assert_fails(refused, &[if gpu.has_mesh_shaders() { "multiviewMeshShader" } else { "lacks" }]),
    }
    Ok(())
}
