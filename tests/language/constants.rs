//! Constants, tables and `const fn`.

use shader_runtime::prelude::*;

use crate::{digest, note};

cases!(expressions, crc_table, nested_tables, lengths, borrowed_tables, inline_constants);

#[shader]
const WIDTH: usize = 1 << 2;
#[shader]
const MASK: u32 = !0 >> (32 - WIDTH as u32 * 2);
#[shader]
const SCALE: f32 = 1.0 / 3.0 + core::f32::consts::FRAC_PI_2;
#[shader]
const UP: Vec3 = Vec3::new(0.0, SCALE, -1.0);

#[shader]
fn expressions(n: u32) -> u32 {
    const LOWEST: i8 = -128;
    const SIGN: i64 = if MASK > 9 { i64::MIN / 3 } else { 1 };
    (n & MASK) ^ (UP.y * n as f32).to_bits() ^ LOWEST as u32 ^ (SIGN >> (n % 64)) as u32
}

#[shader]
const fn crc_entries() -> [u32; 256] {
    let mut table = [0; 256];
    let mut i = 0;
    while i < 256 {
        let mut crc = i as u32;
        let mut bit = 0;
        while bit < 8 {
            crc = if crc & 1 == 1 { 0xEDB8_8320 ^ (crc >> 1) } else { crc >> 1 };
            bit += 1;
        }
        table[i] = crc;
        i += 1;
    }
    table
}

#[shader]
const CRC: [u32; 256] = crc_entries();

#[shader]
fn crc_table(n: u32) -> u32 {
    !n.to_le_bytes().iter().fold(!0, |crc, &byte| CRC[((crc ^ byte as u32) & 255) as usize] ^ (crc >> 8))
}

#[shader]
mod scenery {
    #[derive(Clone, Copy)]
    pub struct Tile {
        pub cost: Option<u8>,
        pub step: (i32, i32),
    }

    impl Tile {
        const WALL: Self = Self { cost: None, step: (0, 0) };

        const fn floor(cost: u8) -> Self {
            Self { cost: Some(cost), step: (-(cost as i32), 1) }
        }
    }

    pub const MAP: [[Tile; 3]; 2] =
        [[Tile::WALL, Tile::floor(2), Tile { step: (7, 7), ..Tile::floor(9) }], [Tile::floor(4); 3]];
    pub static PRIMES: [u16; 5] = [2, 3, 5, 7, 11];
}

#[shader]
fn nested_tables(n: u32) -> u32 {
    let tile = &scenery::MAP[n as usize % 2][n as usize % 3];
    let mut copy = scenery::MAP;
    copy[1][n as usize % 3].step.0 = 50;
    let prime = scenery::PRIMES[n as usize % scenery::PRIMES.len()];
    (tile.cost.map_or(-1, i32::from) * 100 + tile.step.0 + copy[1][1].step.0 + prime as i32) as u32
}

#[shader]
const fn triangle(n: usize) -> usize {
    n * (n + 1) / 2
}

#[shader]
fn lengths(n: u32) -> u32 {
    let mut packed = [1u32; triangle(WIDTH) + 1];
    let spare = [n; size_of::<u64>() / WIDTH];
    packed[triangle(n as usize % WIDTH)] = spare.len() as u32;
    digest(packed)
}

#[shader]
fn borrowed_tables(n: u32) -> u32 {
    const SHORT: &[u32] = &[4, 5];
    const LONG: &[u32] = &[9, 8, 7, 6];
    const HEX: &[u8; 16] = b"0123456789abcdef";
    let mut hash = HEX[n as usize % 16] as u32;
    for &item in if n & 1 == 0 { SHORT } else { LONG } {
        note(&mut hash, item);
    }
    hash + char::from(b'a' + (n % 26) as u8) as u32
}

#[shader]
fn inline_constants(n: u32) -> u32 {
    let mut slots = [const { None::<u32> }; 3];
    slots[n as usize % 3] = Some(n % const { 3 * 7 });
    digest(slots.map(|slot| slot.unwrap_or(99)))
}

#[test]
fn a_constant_is_a_workgroup_size() {
    #[shader(compute, workgroup_size(WIDTH as u32 * 2))]
    fn kernel(#[builtin(local_invocation_index)] i: u32, output: &mut [u32]) {
        output[i as usize] = i;
    }
    crate::support::validate(kernel::SPIRV);
    let gpu = crate::support::gpu();
    let mut output = gpu.zeros(8).unwrap();
    kernel::dispatch(&gpu, Workgroups([1, 1, 1]), &mut output).unwrap();
    assert_eq!(output.to_vec().unwrap(), [0, 1, 2, 3, 4, 5, 6, 7]);
}
