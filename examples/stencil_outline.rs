//! Draws a knot with an outline to stencil_outline.png: `cargo run --example stencil_outline [WIDTH]`.
//!
//! The knot marks its pixels in the stencil, even those where a ball hides it. Then a swollen copy is drawn over all the
//! pixels that have no mark.

mod support;

use shader_runtime::dimension::D2Multisampled;
use shader_runtime::math::{mix, smoothstep};
use shader_runtime::{Compare, Stencil, StencilOp, prelude::*};
use support::Result;
use support::scenery::{Shape, Vertex, camera, hue, shade};

const EYE: Vec3 = vec3(0.9, 2.0, 4.6);
const DUSK: Vec3 = vec3(0.02, 0.03, 0.06);
const GLOW: Vec4 = vec4(1.0, 0.5, 0.02, 1.0);

#[shader]
struct Varyings {
    #[builtin(position)]
    clip: Vec4,
    world: Vec3,
    normal: Vec3,
}

#[shader(vertex)]
fn place(#[input] vertex: Vertex, camera: Mat4, center: Vec3, scale: f32, swell: f32) -> Varyings {
    let world = center + vertex.position * scale + vertex.normal * swell;
    Varyings { clip: camera * world.extend(1.0), world, normal: vertex.normal }
}

#[shader(fragment)]
fn paint(#[input] at: Varyings, color: Vec3) -> Vec4 {
    let tile = at.world.xz().floor().element_sum().rem_euclid(2.0);
    let color = if at.world.y < 1e-4 { color * (0.6 + 0.4 * tile) } else { color };
    let lit = shade(color, at.normal, EYE - at.world, Vec2::ONE);
    mix(lit, DUSK, smoothstep(1.5, 7.0, at.world.length())).extend(1.0)
}

#[shader(fragment)]
fn glow() -> Vec4 {
    GLOW
}

fn render(gpu: &Device, size: UVec2, thickness: f32) -> Result<Image<Rgba8Srgb>> {
    let upload = |shape: Shape| -> Result<_> { Ok((gpu.buffer(&shape.vertices)?, gpu.buffer(&shape.indices)?)) };
    let (floor, ball, knot) = (upload(Shape::floor())?, upload(Shape::ball(32))?, upload(Shape::knot([256, 24]))?);
    let camera = camera(EYE, vec3(0.0, 0.95, 0.0), size);
    let mut samples = Image::<Rgba8Srgb, D2Multisampled>::new(gpu, [size.x, size.y, 4])?;
    let mut depth = Image::<Depth32FloatStencil8, D2Multisampled>::new(gpu, [size.x, size.y, 4])?;
    let mut picture = gpu.image(size)?;

    let mut pass = gpu.render(&mut samples).clear(DUSK.extend(1.0)).resolve(&mut picture).depth(&mut depth);
    for ((vertices, indices), center, scale, color) in [
        (&floor, Vec3::ZERO, 8.0, vec3(0.16, 0.18, 0.24)),
        (&ball, vec3(-0.75, 0.6, 1.0), 0.6, hue(0.45)),
        (&ball, vec3(1.3, 0.45, 0.6), 0.45, hue(0.1)),
        (&ball, vec3(-2.3, 0.7, -1.2), 0.7, hue(0.6)),
    ] {
        pass = pass.draw_indexed(indices, place::with(vertices, camera, center, scale, 0.0), paint::with(color))?;
    }
    let ((vertices, indices), center) = (&knot, vec3(0.0, 1.15, 0.0));
    pass.stencil(Stencil::test(Compare::Always, 1).on_pass(StencilOp::Replace).on_depth_fail(StencilOp::Replace))
        .draw_indexed(indices, place::with(vertices, camera, center, 1.15, 0.0), paint::with(vec3(0.7, 0.72, 0.8)))?
        .stencil(Stencil::test(Compare::NotEqual, 1))
        .depth_test(Compare::Always)
        .draw_indexed(indices, place::with(vertices, camera, center, 1.15, thickness), glow::with())?;
    Ok(picture)
}

fn main() -> Result {
    render(&support::device()?, support::picture_size(1280)?, 0.025)?.save("stencil_outline.png")?;
    println!("Wrote stencil_outline.png");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::support::difference;
    use super::support::testing::*;
    use super::*;

    #[test]
    fn the_glow_lies_only_outside_the_knot() -> Result {
        [place::SPIRV, paint::SPIRV, glow::SPIRV].into_iter().for_each(validate);
        let gpu = gpu();
        let pixels = |thickness| -> Result<_> { Ok(render(&gpu, uvec2(128, 72), thickness)?.to_vec()?) };
        let (plain, outlined) = (pixels(0.0)?, pixels(0.12)?);
        let is_glow = |pixel: &[u8; 4]| difference(*pixel, [255, 188, 39, 255]) <= 2;
        assert!(!plain.iter().any(is_glow));
        assert!(outlined.iter().filter(|pixel| is_glow(pixel)).count() > 200);
        // Only the knot is so pale.
        let on_knot = Vec::from_iter(plain.iter().zip(&outlined).filter(|(pixel, _)| pixel.iter().all(|it| *it > 200)));
        assert!(on_knot.len() > 100 && !on_knot.iter().any(|(_, pixel)| is_glow(pixel)));
        Ok(())
    }
}
