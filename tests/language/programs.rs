//! Whole programs, of the kind that is pasted from elsewhere.

use shader_runtime::shader;

use self::noise::terrain;
use self::tracer::pixel;

cases!(hashed, terrain, pixel, many_arms);

#[shader]
mod sha256 {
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

    pub struct Sha256 {
        state: [u32; 8],
        block: [u8; 64],
        length: u64,
    }

    impl Sha256 {
        pub fn new() -> Self {
            let state =
                [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19];
            Self { state, block: [0; 64], length: 0 }
        }

        pub fn update(&mut self, data: &[u8]) -> &mut Self {
            for &byte in data {
                self.block[(self.length % 64) as usize] = byte;
                self.length += 1;
                if self.length.is_multiple_of(64) {
                    self.compress();
                }
            }
            self
        }

        pub fn finish(mut self) -> [u32; 8] {
            let bits = self.length * 8;
            self.update(&[0x80]);
            while self.length % 64 != 56 {
                self.update(&[0]);
            }
            self.update(&bits.to_be_bytes());
            self.state
        }

        fn compress(&mut self) {
            let mut w = [0u32; 64];
            for (word, bytes) in w.iter_mut().zip(self.block.chunks_exact(4)) {
                *word = u32::from_be_bytes(bytes.try_into().expect("four bytes"));
            }
            for i in 16..64 {
                let s0 = w[i - 15].rotate_right(7) ^ w[i - 15].rotate_right(18) ^ (w[i - 15] >> 3);
                let s1 = w[i - 2].rotate_right(17) ^ w[i - 2].rotate_right(19) ^ (w[i - 2] >> 10);
                w[i] = w[i - 16].wrapping_add(s0).wrapping_add(w[i - 7]).wrapping_add(s1);
            }
            let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = self.state;
            for (k, w) in K.iter().zip(w) {
                let s1 = e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25);
                let t1 = h.wrapping_add(s1).wrapping_add((e & f) ^ (!e & g)).wrapping_add(*k).wrapping_add(w);
                let s0 = a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22);
                let t2 = s0.wrapping_add((a & b) ^ (a & c) ^ (b & c));
                (h, g, f, e, d, c, b, a) = (g, f, e, d.wrapping_add(t1), c, b, a, t1.wrapping_add(t2));
            }
            for (state, value) in self.state.iter_mut().zip([a, b, c, d, e, f, g, h]) {
                *state = state.wrapping_add(value);
            }
        }
    }
}

#[shader]
fn hashed(n: u32) -> u32 {
    let mut hasher = sha256::Sha256::new();
    hasher.update(b"abc").update(&n.to_le_bytes()[..n as usize % 5]);
    hasher.finish()[0]
}

#[test]
fn the_hash_is_sha256() {
    assert_eq!(hashed(0), 0xba78_16bf);
}

#[shader]
mod noise {
    const GRADIENTS: [(f32, f32); 4] = [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)];

    #[inline]
    fn fade(t: f32) -> f32 {
        t * t * t * (t * (t * 6. - 15.) + 10.)
    }

    /// Gradient noise with a period of 2³².
    #[must_use]
    fn perlin(x: f32, y: f32) -> f32 {
        let (cell_x, cell_y) = (x.floor() as i32, y.floor() as i32);
        let (x, y) = (x - x.floor(), y - y.floor());
        let corner = |dx: i32, dy: i32| {
            let hash = (cell_x + dx).wrapping_mul(374_761_393) ^ (cell_y + dy).wrapping_mul(668_265_263);
            let (gx, gy) = GRADIENTS[(hash >> 13).rem_euclid(4) as usize];
            gx * (x - dx as f32) + gy * (y - dy as f32)
        };
        let blend = |dy| -> f32 { corner(0, dy) + (corner(1, dy) - corner(0, dy)) * fade(x) };
        blend(0) + (blend(1) - blend(0)) * fade(y)
    }

    pub fn terrain(n: u32) -> u32 {
        let (x, y) = ((n % 1000) as f32 * 0.037 - 9.0, (n % 777) as f32 * -0.011);
        let (mut sum, mut amplitude, mut frequency) = (0.0, 1.0, 1.0);
        for _ in 0..4 {
            sum += amplitude * perlin(x * frequency, y * frequency);
            amplitude *= 0.5;
            frequency *= 2.0;
        }
        f32::to_bits(sum + 4.0)
    }
}

#[shader]
mod tracer {
    use std::ops::{Add, Mul, Sub};

    #[derive(Debug, Clone, Copy, PartialEq)]
    struct Vec3 {
        x: f64,
        y: f64,
        z: f64,
    }

    const fn vec3(x: f64, y: f64, z: f64) -> Vec3 {
        Vec3 { x, y, z }
    }

    impl Vec3 {
        fn dot(&self, other: &Self) -> f64 {
            self.x * other.x + self.y * other.y + self.z * other.z
        }

        fn normalize(self) -> Self {
            self * self.dot(&self).sqrt().recip()
        }
    }

    impl Add for Vec3 {
        type Output = Vec3;
        fn add(self, rhs: Vec3) -> Vec3 {
            vec3(self.x + rhs.x, self.y + rhs.y, self.z + rhs.z)
        }
    }

    impl Sub for Vec3 {
        type Output = Vec3;
        fn sub(self, rhs: Vec3) -> Vec3 {
            self + rhs * -1.0
        }
    }

    impl Mul<f64> for Vec3 {
        type Output = Vec3;
        fn mul(self, rhs: f64) -> Vec3 {
            vec3(self.x * rhs, self.y * rhs, self.z * rhs)
        }
    }

    enum Material {
        Matte { albedo: f64 },
        Mirror(f64),
    }

    struct Sphere {
        center: Vec3,
        radius: f64,
        material: Material,
    }

    struct Hit<'a> {
        distance: f64,
        sphere: &'a Sphere,
    }

    impl Sphere {
        fn hit(&self, origin: Vec3, direction: Vec3) -> Option<Hit<'_>> {
            let offset = origin - self.center;
            let b = offset.dot(&direction);
            let discriminant = b * b - offset.dot(&offset) + self.radius.powi(2);
            if discriminant < 0.0 {
                return None;
            }
            let roots = [-b - discriminant.sqrt(), -b + discriminant.sqrt()];
            let distance = roots.into_iter().find(|root| (1e-3..f64::INFINITY).contains(root))?;
            Some(Hit { distance, sphere: self })
        }
    }

    const SCENE: &[Sphere] = &[
        Sphere { center: vec3(0.0, -100.5, -1.0), radius: 100.0, material: Material::Matte { albedo: 0.5 } },
        Sphere { center: vec3(0.5, 0.0, -1.2), radius: 0.5, material: Material::Mirror(0.9) },
        Sphere { center: vec3(-0.5, 0.1, -1.0), radius: 0.4, material: Material::Matte { albedo: 0.8 } },
    ];

    pub fn pixel(n: u32) -> u32 {
        let mut origin = vec3(0.0, 0.0, 0.0);
        let mut direction = vec3(f64::from(n % 31) / 15.0 - 1.0, f64::from(n % 17) / 8.0 - 1.0, -1.0).normalize();
        let mut light = 255.0;
        for _ in 0..4 {
            let hits = SCENE.iter().filter_map(|sphere| sphere.hit(origin, direction));
            let Some(Hit { distance, sphere }) = hits.min_by(|a, b| a.distance.total_cmp(&b.distance)) else { break };
            origin = origin + direction * distance;
            let normal = (origin - sphere.center).normalize();
            match &sphere.material {
                Material::Matte { albedo } => return (light * albedo * normal.y.max(0.1)) as u32,
                Material::Mirror(tint) => {
                    direction = direction - normal * (2.0 * direction.dot(&normal));
                    light *= tint;
                }
            }
        }
        (light * (0.6 + 0.37 * direction.y)) as u32
    }
}

/// Writes a `match` with an arm for each number, and another whose arms have guards.
macro_rules! opcodes {
    ($($code:literal)*) => {
        #[shader]
        fn many_arms(n: u32) -> u32 {
            let plain = match n % 211 {
                $($code => n.rotate_left($code) ^ $code,)*
                _ => 1,
            };
            match (n % 223, n & 256 == 0) {
                $(($code, flag) if flag || n > $code << 20 => plain.wrapping_add($code),)*
                _ => !plain,
            }
        }
    };
}
opcodes! {
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24
    25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49
    50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68 69 70 71 72 73 74
    75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95 96 97 98 99
    100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119 120 121 122 123 124
    125 126 127 128 129 130 131 132 133 134 135 136 137 138 139 140 141 142 143 144 145 146 147 148 149
    150 151 152 153 154 155 156 157 158 159 160 161 162 163 164 165 166 167 168 169 170 171 172 173 174
    175 176 177 178 179 180 181 182 183 184 185 186 187 188 189 190 191 192 193 194 195 196 197 198 199
}
