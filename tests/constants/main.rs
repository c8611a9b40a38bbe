//! Constants that rustc evaluates, and the expansion splices into the modules. `large` has the tables that the twin
//! keeps in a buffer.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod large;

use shader_runtime::prelude::*;

const fn crc_table() -> [u32; 256] {
    let (mut table, mut step) = ([0; 256], 0);
    while step < 256 * 8 {
        let before = if step % 8 == 0 { step as u32 / 8 } else { table[step / 8] };
        table[step / 8] = before >> 1 ^ if before & 1 == 1 { 0xEDB8_8320 } else { 0 };
        step += 1;
    }
    table
}

const fn signs() -> [[i8; 2]; 3] {
    [[-1, 2], [i8::MIN, 0], [0, i8::MAX]]
}

const fn doubled(x: u64) -> u64 {
    x * 2
}

mod private {
    use super::*;

    #[shader]
    const ROWS: usize = 3;
    #[shader]
    const CRC: [u32; 256] = crc_table();
    #[shader]
    static SIGNS: [[i8; 2]; ROWS] = signs();
    #[shader]
    const WIDE: u64 = doubled(0x1_8000_0003);

    #[shader]
    pub fn look_up(n: u32) -> u32 {
        let mut copy = SIGNS;
        copy[n as usize % 3][0] = if n > 9 { 0 } else { 5 };
        let signs = copy.iter().flatten().fold(0, |all: i32, sign| all.wrapping_mul(7).wrapping_add((*sign).into()));
        CRC[n as usize % 256] ^ CRC[1] ^ signs as u32 ^ (WIDE >> (n % 40)) as u32
    }
}

same_as_cpu!(an_unmarked_const_fn_can_make_a_private_table, private::look_up);
