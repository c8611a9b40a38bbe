//! The part that runs on the GPU. Only the types that cross to it are marked.

use shader_runtime::prelude::*;

const BOUNCES: u32 = 8;
/// Nearer hits are the surface that the ray has just left.
const NEAREST: f32 = 1e-3;

/// A permuted congruential generator.
struct Random(u32);

impl Random {
    fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        let word = ((self.0 >> ((self.0 >> 28) + 4)) ^ self.0).wrapping_mul(277_803_737);
        (word >> 22) ^ word
    }

    fn fraction(&mut self) -> f32 {
        (self.bits() >> 8) as f32 / 16_777_216.0
    }

    fn direction(&mut self) -> Vec3 {
        let z = self.fraction() * 2.0 - 1.0;
        let angle = (self.fraction() - 0.5) * core::f32::consts::TAU;
        (Vec2::from_angle(angle) * (1.0 - z * z).sqrt()).extend(z)
    }
}

#[derive(Clone, Copy)]
struct Ray {
    origin: Vec3,
    direction: Vec3,
}

impl Ray {
    fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

/// An enum needs a `repr` to go in a buffer.
#[shader]
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Material {
    Matte(Vec3),
    Metal { tint: Vec3, roughness: f32 },
    Glass { index: f32 },
}

impl Material {
    /// Where light goes next and how much of it does, unless it is absorbed.
    fn scatter(self, incoming: Vec3, normal: Vec3, random: &mut Random) -> Option<(Vec3, Vec3)> {
        match self {
            Self::Matte(color) => Some(((normal + random.direction()).try_normalize()?, color)),
            Self::Metal { tint, roughness } => {
                let outgoing = (incoming.reflect(normal) + random.direction() * roughness).normalize();
                (outgoing.dot(normal) > 0.0).then_some((outgoing, tint))
            }
            Self::Glass { index } => {
                let (normal, ratio) = if incoming.dot(normal) < 0.0 { (normal, 1.0 / index) } else { (-normal, index) };
                // Schlick's approximation of how much is reflected.
                let head_on = ((1.0 - index) / (1.0 + index)).powi(2);
                let reflected = head_on + (1.0 - head_on) * (1.0 + incoming.dot(normal)).powi(5);
                let refracted = incoming.refract(normal, ratio).try_normalize();
                let outgoing = refracted.filter(|_| random.fraction() > reflected);
                Some((outgoing.unwrap_or(incoming.reflect(normal)), Vec3::ONE))
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Hit {
    distance: f32,
    normal: Vec3,
    material: Material,
}

trait Shape {
    fn hit(&self, ray: Ray) -> Option<Hit>;

    /// The nearer of this shape's hit and another.
    fn nearer(&self, ray: Ray, other: Option<Hit>) -> Option<Hit> {
        self.hit(ray).filter(|hit| other.is_none_or(|other| hit.distance < other.distance)).or(other)
    }
}

#[shader]
#[derive(Clone, Copy)]
pub struct Ball {
    pub center: Vec3,
    pub radius: f32,
    pub material: Material,
}

impl Shape for Ball {
    fn hit(&self, ray: Ray) -> Option<Hit> {
        let to_center = self.center - ray.origin;
        let along = to_center.dot(ray.direction);
        let squared = self.radius * self.radius - (to_center - ray.direction * along).length_squared();
        if squared < 0.0 {
            return None;
        }
        let half_chord = squared.sqrt();
        let distance = [along - half_chord, along + half_chord].into_iter().find(|&it| it > NEAREST)?;
        Some(Hit { distance, normal: (ray.at(distance) - self.center).normalize(), material: self.material })
    }
}

struct Floor;

impl Shape for Floor {
    fn hit(&self, ray: Ray) -> Option<Hit> {
        let distance = -ray.origin.y / ray.direction.y;
        (NEAREST..1000.0).contains(&distance).then(|| {
            let square = ray.at(distance).xz().floor().as_ivec2();
            let shade = if (square.x + square.y) % 2 == 0 { 0.6 } else { 0.3 };
            Hit { distance, normal: Vec3::Y, material: Material::Matte(Vec3::splat(shade)) }
        })
    }
}

#[shader]
#[derive(Clone, Copy)]
pub struct Camera {
    pub size: UVec2,
    eye: Vec3,
    axes: Mat3,
}

impl Camera {
    pub fn new(eye: Vec3, target: Vec3, size: UVec2) -> Self {
        let forward = (target - eye).normalize();
        let right = forward.cross(Vec3::Y).normalize();
        Self { size, eye, axes: Mat3::from_cols(right, forward.cross(right), forward) }
    }

    fn ray(&self, pixel: Vec2) -> Ray {
        let across = (pixel - self.size.as_vec2() * 0.5) / self.size.x as f32;
        Ray { origin: self.eye, direction: (self.axes * across.extend(1.05)).normalize() }
    }
}

fn sky(direction: Vec3) -> Vec3 {
    let sun = direction.dot(vec3(-0.6, 0.7, 0.39)).max(0.0).powi(12);
    vec3(0.8, 0.8, 0.85).lerp(vec3(0.15, 0.3, 0.65), direction.y.max(0.0).sqrt()) + vec3(4.5, 3.7, 2.6) * sun
}

/// The light that one random path brings to a pixel.
pub fn sample(camera: &Camera, balls: &[Ball], pixel: UVec2, pass: u32) -> Vec3 {
    let mut random = Random(Random(Random(pass).bits() ^ (pixel.y << 16 | pixel.x)).bits());
    let mut ray = camera.ray(pixel.as_vec2() + vec2(random.fraction(), random.fraction()));
    let mut filter = Vec3::ONE;
    for _ in 0..BOUNCES {
        let Some(hit) = balls.iter().fold(Floor.hit(ray), |nearest, ball| ball.nearer(ray, nearest)) else {
            return filter * sky(ray.direction);
        };
        let Some((direction, tint)) = hit.material.scatter(ray.direction, hit.normal, &mut random) else { break };
        ray = Ray { origin: ray.at(hit.distance), direction };
        filter *= tint;
    }
    Vec3::ZERO
}
