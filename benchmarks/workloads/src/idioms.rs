//! Idiomatic Rust, each kernel with a peer of the same name in `glsl/idioms`.

use shader_runtime::prelude::*;

#[shader]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Particle {
    pub position: Vec3,
    pub velocity: Vec3,
    pub mass: f32,
    pub age: f32,
}

#[shader]
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Shape {
    Ball { center: Vec3, radius: f32 },
    Plane { normal: Vec3, offset: f32 },
    Empty,
}

fn hit(ball: Vec4, ray: Vec3) -> Option<f32> {
    let along = ball.xyz().dot(ray);
    let gap = along * along - ball.xyz().length_squared() + ball.w * ball.w;
    (gap >= 0.0).then(|| along - gap.sqrt()).filter(|t| *t > 0.0)
}

const SMALL: [u32; 16] = [9, 4, 10, 11, 13, 1, 8, 5, 6, 2, 0, 3, 12, 14, 15, 7];

const CRC: [u32; 256] = {
    let (mut table, mut i) = ([0; 256], 0);
    while i < 256 {
        let (mut c, mut k) = (i as u32, 0);
        while k < 8 {
            c = if c & 1 == 1 { 0xEDB8_8320 ^ c >> 1 } else { c >> 1 };
            k += 1;
        }
        table[i] = c;
        i += 1;
    }
    table
};

in_three_ways! {
    workgroup_size(64)
    pub fn each(#[each] source: &f32, #[each] target: &mut f32) {
        *target += 2.5 * source;
    }

    workgroup_size(64)
    pub fn iter_dot(#[builtin(global_invocation_id)] id: UVec3, n: u32, a: &[f32], b: &[f32], out: &mut [f32]) {
        let (row, n) = (id.x as usize, n as usize);
        out[row] = a[row * n..][..n].iter().zip(b).map(|(a, b)| a * b).sum();
    }

    workgroup_size(64)
    pub fn index_dot(#[builtin(global_invocation_id)] id: UVec3, n: u32, a: &[f32], b: &[f32], out: &mut [f32]) {
        let (row, n, mut sum) = (id.x as usize, n as usize, 0.0);
        for k in 0..n {
            sum += a[row * n + k] * b[k];
        }
        out[row] = sum;
    }

    workgroup_size(64)
    pub fn chunks4(#[builtin(global_invocation_id)] id: UVec3, n: u32, a: &[u32], out: &mut [u32]) {
        let (row, n) = (id.x as usize, n as usize);
        out[row] = a[row * n..][..n].chunks_exact(4).fold(0, |hash, c| hash ^ c[0].wrapping_mul(c[1]) ^ c[2].wrapping_mul(c[3]));
    }

    workgroup_size(64)
    pub fn particles(#[builtin(global_invocation_id)] id: UVec3, dt: f32, all: &mut [Particle]) {
        if let Some(p) = all.get_mut(id.x as usize) {
            p.velocity += vec3(0.0, -9.8, 0.0) * dt * p.mass;
            p.position += p.velocity * dt;
            p.age += dt;
        }
    }

    workgroup_size(64)
    pub fn vec3_normals(#[builtin(global_invocation_id)] id: UVec3, points: &[Vec3], faces: &[UVec3], out: &mut [Vec3]) {
        if let Some(face) = faces.get(id.x as usize) {
            let [a, b, c] = face.to_array().map(|i| points[i as usize]);
            out[id.x as usize] = (b - a).cross(c - a).normalize();
        }
    }

    workgroup_size(64)
    pub fn mat4_transform(#[builtin(global_invocation_id)] id: UVec3, models: &[Mat4], points: &[Vec4], out: &mut [Vec4]) {
        let i = id.x as usize;
        if i < out.len() {
            out[i] = models[i] * points[i];
        }
    }

    workgroup_size(64)
    pub fn enum_sdf(#[builtin(global_invocation_id)] id: UVec3, shapes: &[Shape], points: &[Vec4], out: &mut [f32]) {
        let p = points[id.x as usize].xyz();
        let distance = |shape: &Shape| match *shape {
            Shape::Ball { center, radius } => (p - center).length() - radius,
            Shape::Plane { normal, offset } => p.dot(normal) + offset,
            Shape::Empty => 1e9,
        };
        out[id.x as usize] = shapes.iter().map(distance).fold(1e9, f32::min);
    }

    workgroup_size(64)
    pub fn option_hit(#[builtin(global_invocation_id)] id: UVec3, balls: &[Vec4], rays: &[Vec4], out: &mut [f32]) {
        let ray = rays[id.x as usize].xyz();
        out[id.x as usize] = balls.iter().filter_map(|ball| hit(*ball, ray)).reduce(f32::min).unwrap_or(-1.0);
    }

    workgroup_size(64)
    pub fn small_table(#[builtin(global_invocation_id)] id: UVec3, data: &mut [u32]) {
        if let Some(word) = data.get_mut(id.x as usize) {
            let x = *word;
            *word = (0..8).fold(0, |all, i| all | SMALL[(x >> (4 * i) & 15) as usize] << (4 * i));
        }
    }

    workgroup_size(64)
    pub fn crc_table(#[builtin(global_invocation_id)] id: UVec3, n: u32, a: &[u32], out: &mut [u32]) {
        let (row, n, mut crc) = (id.x as usize, n as usize, !0u32);
        for word in &a[row * n..][..n] {
            crc ^= word;
            for _ in 0..4 {
                crc = CRC[(crc & 255) as usize] ^ crc >> 8;
            }
        }
        out[row] = !crc;
    }

    workgroup_size(64)
    pub fn local_bins(#[builtin(global_invocation_id)] id: UVec3, n: u32, a: &[u32], out: &mut [u32]) {
        let (row, n, mut bins) = (id.x as usize, n as usize, [0u32; 8]);
        for word in &a[row * n..][..n] {
            bins[(word & 7) as usize] += 1;
        }
        out[row] = bins.into_iter().max().unwrap_or(0);
    }

    workgroup_size(64)
    pub fn local_stack(#[builtin(global_invocation_id)] id: UVec3, nodes: &[UVec4], out: &mut [u32]) {
        let (mut stack, mut top, mut sum) = ([0u32; 64], 1, 0u32);
        while top > 0 {
            top -= 1;
            let node = nodes[stack[top] as usize];
            sum = sum.wrapping_add(node.w);
            if node.z > id.x {
                stack[top] = node.x;
                stack[top + 1] = node.y;
                top += 2;
            }
        }
        out[id.x as usize] = sum;
    }

    workgroup_size(64)
    pub fn median9(#[builtin(global_invocation_id)] id: UVec3, a: &[u32], out: &mut [u32]) {
        let mut window: [u32; 9] = core::array::from_fn(|i| a[id.x as usize + i]);
        window.sort_unstable();
        out[id.x as usize] = window[4];
    }

    workgroup_size(64)
    pub fn poly(#[builtin(global_invocation_id)] id: UVec3, data: &mut [f32]) {
        if let Some(x) = data.get_mut(id.x as usize) {
            let v = *x;
            *x = [0.1f32, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9].iter().fold(1.5, |sum, c| sum * v + c);
        }
    }

    workgroup_size(64)
    pub fn casts(#[builtin(global_invocation_id)] id: UVec3, n: u32, a: &[Vec4], out: &mut [u32]) {
        if let Some(c) = a.get(id.x as usize) {
            let q = (c.clamp(Vec4::ZERO, Vec4::ONE) * 255.0).round().as_uvec4();
            out[id.x as usize] = (q.x | q.y << 8 | q.z << 16 | q.w << 24) ^ (id.x / n) ^ (id.x % n);
        }
    }
}
