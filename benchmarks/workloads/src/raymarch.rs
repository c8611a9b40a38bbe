//! The tenth kernel, which is a fragment shader.

use shader_runtime::prelude::*;

/// The width and the height of its target.
pub const SIZE: u32 = 384;

fn scene(p: Vec3) -> f32 {
    let ball = (p - vec3(0.0, 0.0, 3.0)).length() - 1.0;
    let cube = ((p - vec3(1.5, -0.5, 3.5)).abs() - 0.5).max(Vec3::ZERO).length();
    ball.min(cube).min(p.y + 1.0 + 0.1 * (p.x * 3.0).sin())
}

fn shade(at: Vec2) -> f32 {
    let (ray, mut depth) = ((at / SIZE as f32 - 0.5).extend(0.6).normalize(), 0.0);
    for _ in 0..64 {
        let gap = scene(ray * depth);
        if gap < 0.001 || depth > 20.0 {
            break;
        }
        depth += gap;
    }
    let hit = ray * depth;
    ((scene(hit + vec3(0.0, 0.1, 0.0)) - scene(hit)) * 10.0).clamp(0.0, 1.0)
}

pub mod fast {
    use super::*;

    #[shader(fragment, float = "fast")]
    pub fn raymarch(#[builtin(position)] at: Vec4) -> f32 {
        shade(at.xy())
    }
}

pub mod ordered {
    use super::*;

    #[shader(fragment)]
    pub fn raymarch(#[builtin(position)] at: Vec4) -> f32 {
        shade(at.xy())
    }
}

/// One triangle that covers the target.
#[shader(vertex)]
pub fn cover(#[builtin(vertex_index)] corner: u32) -> Vec4 {
    vec4((corner & 1) as f32 * 4.0 - 1.0, (corner & 2) as f32 * 2.0 - 1.0, 0.0, 1.0)
}
