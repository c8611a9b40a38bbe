//! A pass's fixed functions, and the parts of images that it draws to.

use shader_runtime::dimension::{Cube, D2, D2Array};
use shader_runtime::{Blend, Compare, Stencil, StencilOp, prelude::*};

use crate::{Outcome, Tagged, assert_fails, cover, fill, over_pixel, support};

const RED: Vec4 = vec4(1.0, 0.0, 0.0, 1.0);

#[test]
fn a_stencil_counts_and_masks() -> Outcome {
    validate!(cover, fill);
    let gpu = support::gpu();
    let (mut target, mut depth) = (gpu.image::<R8Unorm>([4, 1])?, gpu.image::<Depth32FloatStencil8>([4, 1])?);
    let count = Stencil::test(Compare::Always, 0).on_pass(StencilOp::Increment);
    let mut pass = gpu.render(&mut target).depth(&mut depth).clear_stencil(4).depth_write(false).stencil(count);
    for width in 1..4 {
        pass = pass.scissor([0, 0], [width, 1]).cover(fill::with(Vec4::ZERO))?;
    }
    drop(pass);
    // The stencils are now 7, 6, 5 and 4, and a later pass finds them so.
    for (test, want) in [
        (Stencil::test(Compare::Equal, 6), [0, 255, 0, 0]),
        (Stencil::test(Compare::Less, 5), [255, 255, 0, 0]),
        (Stencil::test(Compare::Equal, 1).masks(1, 0), [255, 0, 255, 0]),
    ] {
        let pass = gpu.render(&mut target).clear(Vec4::ZERO).depth_from(&mut depth, None);
        pass.depth_write(false).stencil(test).cover(fill::with(RED))?;
        assert_eq!(target.to_vec()?, want, "{test:?}");
    }
    assert_eq!(depth.to_vec()?, [1.0; 4]);

    let never = Stencil::test(Compare::Never, 0);
    let mut drawn = [[never, Stencil::OFF], [Stencil::OFF, never]].map(|[front, back]| {
        let pass = gpu.render(&mut target).clear(Vec4::ZERO).depth(&mut depth).stencil_per_face(front, back);
        pass.draw(0..3, cover::with(0.5), fill::with(RED)).unwrap();
        target.to_vec().unwrap()[0]
    });
    drawn.sort();
    assert_eq!(drawn, [0, 255]);

    let mut plain = gpu.image::<Depth32Float>([4, 1])?;
    assert_fails(gpu.render(&mut target).depth(&mut plain).stencil(count).cover(fill::with(RED)), &["stencil"]);
    assert_fails(gpu.render(&mut target).clear_stencil(1).end(), &["no stencil"]);
    Ok(())
}

#[test]
fn a_bias_moves_depths() -> Outcome {
    let gpu = support::gpu();
    let mut depth = gpu.image::<Depth16Unorm>([1, 1])?;
    let mut depth_with = |bias| {
        gpu.render_depth(&mut depth).depth_bias(bias, 0.0).draw_depth(0..3, cover::with(0.5))?;
        depth.to_vec().map(|texels| texels[0])
    };
    assert!(depth_with(-100.0)? < depth_with(0.0)? && depth_with(0.0)? < depth_with(100.0)?);
    assert_fails(depth_with(f32::NAN), &["bias"]);
    Ok(())
}

#[test]
fn a_wireframe_leaves_the_inside_alone() -> Outcome {
    #[shader(vertex)]
    fn corner(#[builtin(vertex_index)] index: u32) -> Vec4 {
        [vec2(-0.9, -0.9), vec2(0.9, -0.9), vec2(0.0, 0.9)][index as usize].extend(0.5).extend(1.0)
    }
    validate!(corner);
    let gpu = support::gpu();
    let mut target = gpu.image::<R8Unorm>([16, 16])?;
    supported!(gpu, gpu.render(&mut target).wireframe(true).draw(0..3, corner::with(), fill::with(RED)));
    let pixels = target.to_vec()?;
    assert_eq!((pixels[8], pixels[8 * 16 + 8]), (255, 0));
    Ok(())
}

#[test]
fn each_target_has_its_own_mask_and_blend() -> Outcome {
    #[shader]
    struct Both {
        first: Vec4,
        second: Vec4,
    }
    #[shader(fragment)]
    fn both() -> Both {
        Both { first: Vec4::splat(0.2), second: Vec4::splat(0.2) }
    }
    validate!(both);
    let gpu = support::gpu();
    let [mut first, mut second] = [(); 2].map(|()| gpu.image_from::<Rgba8Unorm>([1, 1], &[[100; 4]]).unwrap());
    let pass = gpu.render(&mut first).target(&mut second).blend_target(1, Blend::Add);
    supported!(gpu, pass.color_mask(0, [true, false, false, true]).cover(both::with()));
    assert_eq!((first.to_vec()?, second.to_vec()?), (vec![[51, 100, 100, 51]], vec![[151; 4]]));
    assert_fails(gpu.render(&mut first).color_mask(1, [true; 4]).cover(fill::with(RED)), &["target 1"]);
    Ok(())
}

#[test]
fn a_pass_draws_to_one_level_or_layer() -> Outcome {
    let gpu = support::gpu();
    let mut levels = Image::<R8Unorm, D2>::with_levels(&gpu, [4, 2], 3)?;
    levels.write_level(2, &[9])?;
    gpu.render(&mut levels).level(1).cover(fill::with(RED))?;
    assert_eq!(
        [levels.read_level(0)?, levels.read_level(1)?, levels.read_level(2)?],
        [vec![0; 8], vec![255; 2], vec![9]]
    );
    assert_fails(gpu.render(&mut levels).level(3).end(), &["level 3"]);
    assert_fails(levels.write_level(1, &[0; 3]), &["3"]);
    assert_fails(Image::<R8Unorm, D2>::with_levels(&gpu, [4, 2], 4), &["4"]);

    let (mut cube, mut depth) = (Image::<R8Unorm, Cube>::new(&gpu, 1)?, gpu.image::<Depth32Float>([1, 1])?);
    gpu.render(&mut cube).clear(Vec4::splat(0.2)).end()?;
    gpu.render(&mut cube).layer(4).depth(&mut depth).cover(fill::with(RED))?;
    assert_eq!(cube.to_vec()?, [51, 51, 51, 51, 255, 51]);
    assert_fails(gpu.render(&mut cube).layer(6).end(), &["no layer 6"]);
    assert_fails(gpu.render(&mut cube).depth(&mut depth).end(), &["6 and 1 layers"]);

    let mut cascades = Image::<Depth32Float, D2Array>::new(&gpu, [1, 1, 2])?;
    gpu.render_depth(&mut cascades).layer(1).draw_depth(0..3, cover::with(0.25))?;
    assert_eq!(cascades.to_vec()?, [0.0, 0.25]);
    let after_a_draw = gpu.render_depth(&mut cascades).draw_depth(0..0, cover::with(0.5))?.layer(0).end();
    assert_fails(after_a_draw, &["chosen once"]);
    assert_fails(gpu.render(&mut levels).level(1).clear(RED).level(2).end(), &["chosen once"]);
    Ok(())
}

#[test]
fn an_empty_draw_does_its_clears() -> Outcome {
    let gpu = support::gpu();
    let (mut target, mut first, mut second) =
        (gpu.image::<R8Unorm>([1, 1])?, gpu.image::<Depth32Float>([1, 1])?, gpu.image::<Depth32Float>([2, 2])?);
    let pass = gpu.render(&mut target).clear(RED).depth(&mut first).draw(0..0, cover::with(0.5), fill::with(RED))?;
    assert_fails(pass.depth(&mut second).cover(fill::with(RED)), &["sizes"]);
    assert_eq!((target.to_vec()?, first.to_vec()?), (vec![255], vec![1.0]));
    Ok(())
}

#[test]
fn a_draw_binds_all_that_differs_from_the_last() -> Outcome {
    #[shader(vertex)]
    fn place(#[builtin(vertex_index)] index: u32, #[input] pixel: u32, tag: &u32) -> Tagged {
        Tagged { clip: over_pixel(index, pixel, 8), tag: *tag }
    }
    #[shader(vertex)]
    fn place_plainly(#[builtin(vertex_index)] index: u32, #[input] pixel: u32) -> Tagged {
        Tagged { clip: over_pixel(index, pixel, 8), tag: 0 }
    }
    #[shader(fragment)]
    fn paint(#[input] it: Tagged, #[spec] gain: u32, skin: &Texture2d<u32>) -> u32 {
        it.tag + gain * skin.load(UVec2::ZERO, 0).x
    }
    validate!(place, place_plainly, paint);
    for gpu in shader_runtime::testing::devices() {
        let (first, second) = (gpu.buffer(&[0, 0, 0, 1, 1, 1, 4, 4, 4])?, gpu.buffer(&[2, 2, 2, 3, 3, 3, 5, 5, 5])?);
        let (indices, last) = (gpu.buffer(&[0u32, 1, 2, 3, 4, 5, 6, 7, 8])?, gpu.buffer(&[6, 6, 6, 7, 7, 7])?);
        let skins = [gpu.image_from::<R32Uint>([1, 1], &[10])?, gpu.image_from([1, 1], &[20])?];
        let (mut target, mut other) = (gpu.image::<R32Uint>([8, 1])?, gpu.zeros::<u32>(1)?);
        let mut pass = gpu.render(&mut target);
        for (pixels, start, gain, skin) in [
            (&first, 0, 1, 0),
            (&first, 3, 1, 0),
            (&second, 3, 1, 0),
            (&second, 0, 1, 1),
            (&second, 6, 2, 1),
            (&first, 6, 2, 0),
        ] {
            if (start, skin) == (6, 0) {
                other.fill(1)?;
            }
            let fragment = paint::with(gain, &skins[skin]);
            pass = pass.draw_indexed(indices.slice(start..start + 3), place_plainly::with(pixels), fragment)?;
        }
        pass.draw(0..3, place::with(&last, &1), paint::with(1, &skins[0]))?.draw(
            3..6,
            place::with(&last, &2),
            paint::with(1, &skins[0]),
        )?;
        assert_eq!(target.to_vec()?, [10, 10, 20, 10, 20, 40, 11, 12]);
    }
    Ok(())
}
