use shader_runtime::__private::{Arg, SliceUsage, Twin, fragment_call, vertex_call};
use shader_runtime::dimension::D2Multisampled;
use shader_runtime::prelude::*;
use shader_runtime::testing::{self, Event, Options};
use shader_runtime::{Blend, Compare, Cull, FragmentCall, Input, NoInput, Topology, VertexCall};

use crate::support::*;

twins! {
    FLAT = Shader::fragment("flat", &["vec4"]).value("vec4 color", 16).main("out0 = color;");
    MAGNIFY = Shader::fragment("magnify", &["vec4"])
        .texture("texture2D", "source")
        .sampler("sampler")
        .main("out0 = texture(sampler2D(source, how), gl_FragCoord.xy / 4);");
    // A vertex is a position and a shade. An instance is a shift.
    PLACE = Shader::vertex("place")
        .slice("vec4", "vertices", SliceUsage::Vertices)
        .slice("vec2", "shifts", SliceUsage::Instances)
        .reporting(false)
        .declare("layout(location = 0) flat out float shade;")
        .main(
            "vec4 vertex = uint(gl_VertexIndex) < vertices_len ? vertices(gl_VertexIndex) : vec4(0);
            if (vertex.w == -1) fail(0, 1);
            shade = vertex.w;
            gl_Position = vec4(vertex.xy + shifts(gl_InstanceIndex), vertex.z, 1);",
        );
    PAINT = Shader::fragment("paint", &["float"])
        .reporting(false)
        .declare("layout(location = 0) flat in float shade;")
        .main("out0 = shade; if (shade == -2) fail(0, 2);");
    TWO_TARGETS = Shader::fragment("two_targets", &["vec2", "uint"]).main("out0 = vec2(0.5); out1 = uint(gl_FragCoord.x) + 7;");
}

fn fragment<'a, I>(twin: &'static Twin, args: &[Arg<'a>]) -> FragmentCall<'a, I, ()> {
    // SAFETY: these tests' shaders stay inside their slices, and are given the arguments that they declare.
    unsafe { fragment_call(twin, args) }
}

pub fn flat(color: &Vec4) -> FragmentCall<'_, NoInput, ()> {
    fragment(*FLAT, &[Arg::value(color)])
}

fn paint() -> FragmentCall<'static, Input<f32>, ()> {
    fragment(*PAINT, &[])
}

struct Mesh {
    vertices: Buffer<Vec4>,
    shifts: Buffer<Vec2>,
}

impl Mesh {
    /// For each depth and shade, a clockwise triangle that covers the target. Instance 1 misses its left half.
    fn covers(gpu: &Device, layers: &[(f32, f32)]) -> Self {
        let corners =
            |&(z, shade): &(f32, f32)| [(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)].map(|(x, y)| vec4(x, y, z, shade));
        Self::new(gpu, &layers.iter().flat_map(corners).collect::<Vec<_>>())
    }

    fn new(gpu: &Device, vertices: &[Vec4]) -> Self {
        Self { vertices: gpu.buffer(vertices).unwrap(), shifts: gpu.buffer(&[Vec2::ZERO, Vec2::X]).unwrap() }
    }

    fn place(&self) -> VertexCall<'_, f32> {
        // SAFETY: as in `fragment`.
        unsafe { vertex_call(*PLACE, &[Arg::slice(self.vertices.slice(..)), Arg::slice(self.shifts.slice(..))]) }
    }
}

#[test]
fn a_fragment_shader_samples_what_a_compute_shader_wrote() -> Test {
    for gpu in testing::devices() {
        let (mut source, mut target) = (gpu.image::<Rgba8Unorm>([2, 2])?, gpu.image::<Rgba8Unorm>([4, 4])?);
        for _ in 0..2 {
            crate::images::checker(&gpu, &mut source)?;
            let args = [Arg::image::<Texture2d>(&source), Arg::sampler(Sampler::NEAREST)];
            gpu.render(&mut target).cull(Cull::Back).topology(Topology::Lines).cover(fragment(*MAGNIFY, &args))?;
        }
        let want = |i: u8| [(i % 4 / 2 + i / 8) % 2 * 255, i / 8 * 255, 0, 255];
        assert_eq!(target.to_vec()?, (0..16).map(want).collect::<Vec<_>>());
    }
    Ok(())
}

#[test]
fn the_depth_test_is_set_for_each_draw() -> Test {
    let gpu = testing::device();
    let mesh = Mesh::covers(&gpu, &[(0.25, 1.0), (0.75, 2.0)]);
    let (mut target, mut depth) = (gpu.image::<R32Float>([2, 1])?, gpu.image::<Depth32Float>([2, 1])?);
    gpu.render(&mut target).depth(&mut depth).draw(0..6, mesh.place(), paint())?;
    assert_eq!((target.to_vec()?, depth.to_vec()?), (vec![1.0; 2], vec![0.25; 2]));

    let pass = gpu.render(&mut target).depth_from(&mut depth, None).depth_test(Compare::Greater).depth_write(false);
    pass.instances(1..2).draw(3..6, mesh.place(), paint())?;
    assert_eq!((target.to_vec()?, depth.to_vec()?), (vec![1.0, 2.0], vec![0.25; 2]));

    let indices = gpu.buffer(&[0u32, 1, 2])?;
    gpu.render_depth(&mut depth)
        .draw_depth(3..6, mesh.place())?
        .instances(1..2)
        .draw_depth_indexed(&indices, mesh.place())?;
    assert_eq!(depth.to_vec()?, [0.75, 0.25]);
    Ok(())
}

#[test]
fn culling_topologies_and_indices() -> Test {
    let gpu = testing::device();
    let corners = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (-1.0, 0.5), (1.0, 0.5)];
    let (mesh, mut target) =
        (Mesh::new(&gpu, &corners.map(|(x, y)| vec4(x, y, 0.0, 1.0))), gpu.image::<R8Unorm>([2, 2])?);
    let mut drawn = |cull, topology, indices: &[u16]| {
        let indices = gpu.buffer(&[&[9], indices].concat())?;
        let pass = gpu.render(&mut target).clear(Vec4::ZERO).cull(cull).topology(topology);
        pass.draw_indexed(indices.slice(1..), mesh.place(), paint())?;
        target.to_vec()
    };
    assert_eq!(drawn(Cull::Front, Topology::TriangleStrip, &[0, 1, 2, 3])?, [255; 4]);
    assert_eq!(drawn(Cull::Back, Topology::TriangleStrip, &[0, 1, 2, 3])?, [0; 4]);
    assert_eq!(drawn(Cull::Back, Topology::Triangles, &[0, 2, 1, 1, 2, 3])?, [255; 4]);
    assert_eq!(drawn(Cull::None, Topology::Lines, &[4, 5])?, [0, 0, 255, 255]);
    assert_eq!(drawn(Cull::None, Topology::Triangles, &[60_000, 60_001, u16::MAX])?, [0; 4]);
    assert_eq!(drawn(Cull::None, Topology::Triangles, &[])?, [0; 4]);
    Ok(())
}

#[test]
fn blending() -> Test {
    let gpu = testing::device();
    let (old, new) = (vec4(0.5, 1.0, 0.0, 0.5), vec4(1.0, 0.5, 0.25, 0.25));
    let mut target = gpu.image::<Rgba32Float>([1, 1])?;
    for (blend, want) in [
        (Blend::Replace, new),
        (Blend::Alpha, (new * 0.25).with_w(0.25) + old * 0.75),
        (Blend::Premultiplied, new + old * 0.75),
        (Blend::Add, new + old),
        (Blend::Multiply, new * old),
        (Blend::Min, new.min(old)),
        (Blend::Max, new.max(old)),
    ] {
        gpu.render(&mut target).clear(old).blend(blend).cover(flat(&new))?;
        assert_eq!(target.to_vec()?, [want.to_array()], "{blend:?}");
    }
    Ok(())
}

#[test]
fn draws_share_a_render_pass_until_other_work_comes_between() -> Test {
    let gpu = Options::default().trace().open();
    let (mut target, mut other) = (gpu.image::<R32Float>([4, 1])?, gpu.zeros::<u32>(1)?);
    let mut pass = gpu.render(&mut target).clear(Vec4::splat(9.0));
    pass = pass.viewport([0, 0], [1, 1]).cover(flat(&Vec4::splat(1.0)))?;
    pass = pass.viewport([1, 0], [3, 1]).scissor([0, 0], [2, 1]).cover(flat(&Vec4::splat(2.0)))?;
    other.fill(1)?;
    pass.scissor([2, 0], [1, 1]).cover(flat(&Vec4::splat(3.0)))?.end()?;
    let mut events = testing::take_events(&gpu);
    events.retain(|event| matches!(event, Event::BeginPass | Event::Draw));
    assert_eq!(events, [Event::BeginPass, Event::Draw, Event::Draw, Event::BeginPass, Event::Draw]);
    assert_eq!(target.to_vec()?, [1.0, 2.0, 3.0, 9.0]);
    Ok(())
}

#[test]
fn several_targets_keep_the_channels_that_are_not_written() -> Test {
    let gpu = testing::device();
    let (mut colors, mut ids) = (gpu.image::<Rgba32Float>([2, 1])?, gpu.image::<R32Uint>([2, 1])?);
    let pass = gpu.render(&mut colors).clear(Vec4::ONE).target(&mut ids).clear(UVec4::splat(3));
    pass.blend(Blend::Add).scissor([1, 0], [1, 1]).cover(fragment(*TWO_TARGETS, &[]))?;
    assert_eq!((colors.to_vec()?, ids.to_vec()?), (vec![[1.0; 4], [1.5, 1.5, 1.0, 1.0]], vec![3, 8]));
    Ok(())
}

#[test]
fn samples_are_resolved() -> Test {
    let gpu = testing::device();
    let left_half = Mesh::new(&gpu, &[(0.0, -9.0), (0.0, 9.0), (-9.0, 0.0)].map(|(x, y)| vec4(x, y, 0.5, 1.0)));
    let mut samples = Image::<R32Float, D2Multisampled>::new(&gpu, [3, 1, 4])?;
    let (mut depth, mut resolved) = (Image::<Depth32Float, D2Multisampled>::new(&gpu, [3, 1, 4])?, gpu.image([3, 1])?);
    gpu.render(&mut samples).resolve(&mut resolved).depth(&mut depth).draw(0..3, left_half.place(), paint())?;
    assert_eq!(resolved.to_vec()?, [1.0, 0.5, 0.0]);
    Ok(())
}

#[test]
fn a_bad_draw_is_an_error_and_clears_nothing() -> Test {
    let [gpu, other] = testing::devices();
    let (mesh, white) = (Mesh::covers(&gpu, &[(0.5, 1.0)]), Vec4::ONE);
    let (mut target, mut small) = (gpu.image_from::<R32Float>([2, 1], &[5.0; 2])?, gpu.image::<Depth32Float>([1, 1])?);
    let (mut depth, mut single) = (gpu.image::<Depth32Float>([2, 1])?, gpu.image([2, 1])?);
    let mut samples = Image::<Depth32Float, D2Multisampled>::new(&gpu, [2, 1, 4])?;
    macro_rules! refused {
        ($($(.$method:ident $args:tt)+ => $parts:expr;)*) => {$(
            assert_fails(gpu.render(&mut target).clear(white)$(.$method $args)+, &$parts);
        )*};
    }
    let (start, end) = (3, 0);
    refused! {
        .draw(0..4, mesh.place(), paint()) => ["vertices 0..4", "`vertices` of shader place", "has 3"];
        .draw(start..end, mesh.place(), paint()) => ["backwards"];
        .instances(0..3).draw(0..3, mesh.place(), paint()) => ["instances 0..3", "`shifts`"];
        .draw_indexed(&other.zeros::<u32>(3)?, mesh.place(), paint()) => ["index buffer", "another `Device`"];
        .depth(&mut small).cover(flat(&white)) => ["sizes [2, 1] and [1, 1]"];
        .depth(&mut samples).end() => ["1 and 4 samples"];
        .depth_from(&mut depth, Some(f32::NAN)).end() => ["can't hold NaN"];
        .resolve(&mut single).end() => ["only a multisampled target"];
        .viewport([1, 0], [u32::MAX, 1]).cover(flat(&white)) => ["viewport", "past the target"];
        .cover(fragment(*TWO_TARGETS, &[])) => ["writes 2 colours", "1 targets"];
        .target(&mut single).cover(fragment(*TWO_TARGETS, &[])) => ["unsigned integers to target 1", "`R32Float`"];
        .blend(Blend::Alpha).draw(0..3, mesh.place(), paint()) => ["no alpha"];
    }
    assert_fails(other.render(&mut target).cover(flat(&white)), &["attachment", "another `Device`"]);
    assert_eq!(target.to_vec()?, [5.0; 2]);

    gpu.render(&mut target).clear(white);
    assert_eq!(target.to_vec()?, [1.0; 2], "a pass without draws still clears");
    Ok(())
}

#[test]
fn both_stages_report_where_they_can_store() -> Test {
    for (gpu, reports) in [(testing::device(), true), (Options::default().no_features().open(), false)] {
        let mut target = gpu.image::<R32Float>([1, 1])?;
        for (shade, parts) in
            [(-1.0, ["shader place", "of instance 0: bad value 1"]), (-2.0, ["shader paint", "pixel (0, 0)"])]
        {
            let mesh = Mesh::covers(&gpu, &[(0.5, shade)]);
            let draw = || {
                gpu.render(&mut target).draw(0..3, mesh.place(), paint())?.draw(0..3, mesh.place(), paint()).map(drop)
            };
            std::thread::scope(|scope| scope.spawn(draw).join().unwrap())?;
            if reports {
                assert_fails(target.to_vec(), &parts);
            }
            assert_eq!(target.to_vec()?, [shade]);
        }
    }
    Ok(())
}
