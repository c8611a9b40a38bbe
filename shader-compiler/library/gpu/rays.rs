//! Rays, and the scenes that they are traced through.

// Vulkan leaves any other ray undefined.
fn checked_ray(ray: Ray) -> bool {
    let is_valid = ray.origin.is_finite() & ray.direction.is_finite() & ray.near.is_finite() & !ray.far.is_nan() & (0.0 <= ray.near) & (ray.near <= ray.far);
    assert!(is_valid, "a ray's origin and direction must be finite, and 0 <= near <= far");
    is_valid
}

// module: shader_runtime::gpu
#[derive(Clone, Copy, Debug, PartialEq)] #[repr(C)]
pub struct Ray { origin: Vec3, direction: Vec3, near: f32, far: f32, mask: u32 }
impl Ray {
    const fn new(origin: Vec3, direction: Vec3) -> Self { Ray { origin, direction, near: 0.0, far: f32::INFINITY, mask: 0xFF } }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)] #[repr(C)]
pub struct Hit { barycentrics: Vec2, distance: f32, placement: u32, triangle: u32, is_front: bool }

pub struct RayScene;
impl RayScene {
    fn closest_hit(&self, ray: Ray) -> Option<Hit> {
        let words = trace_closest(self, checked_ray(ray), ray.origin, ray.direction, ray.near, ray.far, ray.mask);
        let barycentrics = Vec2::new(f32::from_bits(words[2]), f32::from_bits(words[3]));
        let hit = Hit { barycentrics, distance: f32::from_bits(words[1]), placement: words[4], triangle: words[5], is_front: words[6] != 0 };
        if words[0] != 0 { Some(hit) } else { None }
    }
    fn is_hit(&self, ray: Ray) -> bool {
        trace_any(self, checked_ray(ray), ray.origin, ray.direction, ray.near, ray.far, ray.mask)[0] != 0
    }
}
