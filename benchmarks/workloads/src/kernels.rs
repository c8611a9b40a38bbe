//! Nine of the ten kernels. Each has a peer in `glsl/` and in `wgsl/`, with the same algorithm and the same bindings.

use core::sync::atomic::{AtomicU32, Ordering};

use shader_runtime::prelude::*;

const K: [u32; 64] = [
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5, 0xd807aa98,
    0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786,
    0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8,
    0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13,
    0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819,
    0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a,
    0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7,
    0xc67178f2,
];

const START: [u32; 8] =
    [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19];

const WEIGHTS: [f32; 5] = [0.0625, 0.25, 0.375, 0.25, 0.0625];

in_three_ways! {
    workgroup_size(64)
    pub fn saxpy(#[builtin(global_invocation_id)] id: UVec3, n: u32, source: &[f32], target: &mut [f32]) {
        if id.x < n {
            target[id.x as usize] += 2.5 * source[id.x as usize];
        }
    }

    workgroup_size(128)
    pub fn reduction(
        #[builtin(global_invocation_id)] id: UVec3,
        #[builtin(workgroup_id)] group: UVec3,
        #[builtin(local_invocation_index)] lane: u32,
        #[workgroup] partial: &mut [u32; 128],
        n: u32,
        source: &[u32],
        target: &mut [u32],
    ) {
        let lane = lane as usize;
        partial[lane] = if id.x < n { source[id.x as usize] } else { 0 };
        let mut stride = 64;
        while stride > 0 {
            workgroup_barrier();
            if lane < stride {
                partial[lane] = partial[lane].wrapping_add(partial[lane + stride]);
            }
            stride /= 2;
        }
        if lane == 0 {
            target[group.x as usize] = partial[0];
        }
    }

    workgroup_size(128)
    pub fn prefix_sum(
        #[builtin(global_invocation_id)] id: UVec3,
        #[builtin(local_invocation_index)] lane: u32,
        #[workgroup] sums: &mut [u32; 128],
        n: u32,
        source: &[u32],
        target: &mut [u32],
    ) {
        let (lane, mut gap) = (lane as usize, 1);
        let mut sum = if id.x < n { source[id.x as usize] } else { 0 };
        while gap < 128 {
            sums[lane] = sum;
            workgroup_barrier();
            if lane >= gap {
                sum = sum.wrapping_add(sums[lane - gap]);
            }
            workgroup_barrier();
            gap *= 2;
        }
        if id.x < n {
            target[id.x as usize] = sum;
        }
    }

    workgroup_size(64)
    pub fn histogram(#[builtin(global_invocation_id)] id: UVec3, n: u32, source: &[u32], target: &[AtomicU32]) {
        if id.x < n {
            target[(source[id.x as usize] >> 24) as usize].fetch_add(1, Ordering::Relaxed);
        }
    }

    workgroup_size(8, 8)
    pub fn matmul(
        #[builtin(global_invocation_id)] id: UVec3,
        #[builtin(local_invocation_id)] local: UVec3,
        #[workgroup] a: &mut [[f32; 8]; 8],
        #[workgroup] b: &mut [[f32; 8]; 8],
        n: u32,
        source: &[f32],
        target: &mut [f32],
    ) {
        let (x, y, mut sum) = (local.x as usize, local.y as usize, 0.0);
        for tile in 0..n / 8 {
            a[y][x] = source[(id.y * n + tile * 8 + local.x) as usize];
            b[y][x] = source[((n + tile * 8 + local.y) * n + id.x) as usize];
            workgroup_barrier();
            for (k, left) in a[y].iter().enumerate() {
                sum += left * b[k][x];
            }
            workgroup_barrier();
        }
        target[(id.y * n + id.x) as usize] = sum;
    }

    workgroup_size(64)
    pub fn nbody(#[builtin(global_invocation_id)] id: UVec3, n: u32, source: &[Vec4], target: &mut [Vec4]) {
        if id.x >= n {
            return;
        }
        let own = source[id.x as usize].xyz();
        let pull = source.iter().fold(Vec3::ZERO, |pull, other| {
            let to = other.xyz() - own;
            let inverse = 1.0 / (to.length_squared() + 0.01).sqrt();
            pull + to * (other.w * inverse * inverse * inverse)
        });
        target[id.x as usize] = pull.extend(0.0);
    }

    workgroup_size(8, 8)
    pub fn mandelbrot(#[builtin(global_invocation_id)] id: UVec3, n: u32, _source: &[f32], target: &mut [f32]) {
        let c = id.xy().as_vec2() / n as f32 * 3.0 - vec2(2.0, 1.5);
        let (mut z, mut steps) = (Vec2::ZERO, 0u32);
        while steps < 200 && z.length_squared() <= 4.0 {
            z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
            steps += 1;
        }
        target[(id.y * n + id.x) as usize] = steps as f32;
    }

    workgroup_size(64)
    pub fn sha256(#[builtin(global_invocation_id)] id: UVec3, n: u32, source: &[u32], target: &mut [u32]) {
        if id.x >= n {
            return;
        }
        let (block, mut w) = (id.x as usize, [0u32; 64]);
        for i in 0..16 {
            w[i] = source[block * 16 + i];
        }
        for i in 16..64 {
            let (x, y) = (w[i - 15], w[i - 2]);
            let (low, high) = (x.rotate_right(7) ^ x.rotate_right(18) ^ x >> 3, y.rotate_right(17) ^ y.rotate_right(19) ^ y >> 10);
            w[i] = w[i - 16].wrapping_add(low).wrapping_add(w[i - 7]).wrapping_add(high);
        }
        let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = START;
        for i in 0..64 {
            let spread = e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25);
            let first = h.wrapping_add(spread).wrapping_add(e & f ^ !e & g).wrapping_add(K[i]).wrapping_add(w[i]);
            let second = (a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22)).wrapping_add(a & b ^ a & c ^ b & c);
            (h, g, f, e, d, c, b, a) = (g, f, e, d.wrapping_add(first), c, b, a, first.wrapping_add(second));
        }
        for (i, word) in [a, b, c, d, e, f, g, h].into_iter().enumerate() {
            target[block * 8 + i] = word.wrapping_add(START[i]);
        }
    }

    workgroup_size(8, 8)
    pub fn blur(#[builtin(global_invocation_id)] id: UVec3, n: u32, source: &[Vec4], target: &mut [Vec4]) {
        let (id, n, mut sum) = (id.xy().as_ivec2(), n as i32, Vec4::ZERO);
        for y in 0..5 {
            for x in 0..5 {
                let at = (id + ivec2(x, y) - 2).max(IVec2::ZERO).min(IVec2::splat(n - 1));
                sum += source[(at.y * n + at.x) as usize] * (WEIGHTS[x as usize] * WEIGHTS[y as usize]);
            }
        }
        target[(id.y * n + id.x) as usize] = sum;
    }
}
