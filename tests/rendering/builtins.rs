//! Points, clip distances, layers, views and primitives.

use shader_runtime::dimension::D2Array;
use shader_runtime::{Topology, prelude::*};

use crate::{Outcome, Tagged, assert_fails, cover, covering, fill, over_pixel, show_tag, support};

#[test]
fn a_point_has_a_size_and_coordinates() -> Outcome {
    #[shader]
    struct Point {
        #[builtin(position)]
        clip: Vec4,
        #[builtin(point_size)]
        size: f32,
    }
    #[shader(vertex)]
    fn point(size: f32) -> Point {
        Point { clip: Vec4::W, size }
    }
    #[shader(fragment)]
    fn sprite(#[builtin(point_coord)] at: Vec2) -> Vec2 {
        at
    }
    validate!(point, sprite);
    let gpu = support::gpu();
    let mut target = gpu.image::<Rg32Float>([4, 2])?;
    gpu.render(&mut target).topology(Topology::Points).draw(0..1, point::with(2.0), sprite::with())?;
    let want = [[0.0; 2], [0.25, 0.25], [0.75, 0.25], [0.0; 2], [0.0; 2], [0.25, 0.75], [0.75, 0.75], [0.0; 2]];
    assert_eq!(target.to_vec()?, want);

    gpu.render(&mut target).topology(Topology::Points).draw(0..1, point::with(-1.0), sprite::with())?;
    assert_fails(gpu.finish(), &["a point's size"]);
    let unsized_points =
        gpu.render(&mut target).topology(Topology::Points).draw(0..1, cover::with(0.5), sprite::with());
    assert_fails(unsized_points, &["point_size"]);
    assert_fails(gpu.render(&mut target).draw(0..3, cover::with(0.5), sprite::with()), &["point_coord"]);
    Ok(())
}

#[test]
fn clip_distances_cut_a_triangle() -> Outcome {
    #[shader]
    struct Clipped {
        #[builtin(position)]
        clip: Vec4,
        #[builtin(clip_distances)]
        distances: [f32; 2],
    }
    #[shader(vertex)]
    fn clipped(#[builtin(vertex_index)] index: u32) -> Clipped {
        let clip = covering(index, 0.5);
        Clipped { clip, distances: [clip.x + 0.5, 0.5 - clip.x] }
    }
    validate!(clipped);
    let gpu = support::gpu();
    let mut target = gpu.image::<R8Unorm>([4, 1])?;
    supported!(gpu, gpu.render(&mut target).draw(0..3, clipped::with(), fill::with(Vec4::ONE)));
    assert_eq!(target.to_vec()?, [0, 255, 255, 0]);
    Ok(())
}

#[test]
fn a_vertex_chooses_its_layer() -> Outcome {
    #[shader]
    struct Layered {
        #[builtin(position)]
        clip: Vec4,
        #[builtin(layer)]
        layer: u32,
    }
    #[shader(vertex)]
    fn layered(#[builtin(vertex_index)] index: u32, #[builtin(instance_index)] layer: u32) -> Layered {
        Layered { clip: covering(index, 0.5), layer }
    }
    #[shader(fragment)]
    fn show(#[input] it: Layered) -> u32 {
        it.layer + 10
    }
    validate!(layered, show);
    let gpu = support::gpu();
    let mut target = Image::<R32Uint, D2Array>::new(&gpu, [1, 1, 3])?;
    supported!(gpu, gpu.render(&mut target).instances(1..3).draw(0..3, layered::with(), show::with()));
    assert_eq!(target.to_vec()?, [0, 11, 12]);
    gpu.render(&mut target).instances(3..4).draw(0..3, layered::with(), show::with())?;
    assert_fails(gpu.finish(), &["layered", "layer is past"]);
    assert_eq!(target.to_vec()?[1..], [11, 12]);
    assert!(!support::disassemble(layered::SPIRV).contains("SpecId"));
    assert_fails(gpu.render(&mut target).multiview().draw(0..3, layered::with(), show::with()), &["multiview"]);
    Ok(())
}

#[test]
fn each_view_has_its_index() -> Outcome {
    #[shader(vertex)]
    fn eye(#[builtin(vertex_index)] index: u32, #[builtin(view_index)] view: u32) -> Tagged {
        Tagged { clip: over_pixel(index, view, 2), tag: view + 5 }
    }
    validate!(eye);
    let gpu = support::gpu();
    let mut target = Image::<R32Uint, D2Array>::new(&gpu, [2, 1, 2])?;
    gpu.render(&mut target).multiview().clear(UVec4::ONE).draw(0..3, eye::with(), show_tag::with())?;
    assert_eq!(target.to_vec()?, [5, 1, 1, 6]);
    Ok(())
}

#[test]
fn a_fragment_knows_its_primitive() -> Outcome {
    #[shader(vertex)]
    fn backwards(#[builtin(vertex_index)] index: u32) -> Vec4 {
        over_pixel(index, 2 - index / 3, 3)
    }
    #[shader(fragment)]
    fn show(#[builtin(primitive_index)] primitive: u32) -> u32 {
        primitive + 1
    }
    validate!(backwards, show);
    let gpu = support::gpu();
    let mut target = gpu.image::<R32Uint>([3, 1])?;
    supported!(gpu, gpu.render(&mut target).draw(0..9, backwards::with(), show::with()));
    assert_eq!(target.to_vec()?, [3, 2, 1]);
    Ok(())
}
