//! The product of `f16`s on matrix units. Four subgroups each keep 2 by 2 accumulators of a workgroup's square.

use shader_runtime::gpu::{Accumulator, MatrixA, MatrixB};
use shader_runtime::prelude::*;

use super::{Layout, place_in_block};

const SUBGROUPS: u32 = 4;
/// The largest side of a matrix that the memory has room for.
const MAX_TILE: usize = 16;
/// The terms of each sum that one block has.
const DEPTH: u32 = 32;
/// A block holds each line's numbers together. The gap keeps the lines in different banks of memory.
const PITCH: usize = DEPTH as usize + 8;

type Block = [f16; 4 * MAX_TILE * PITCH];

/// A matrix has `TILE` rows and columns, a workgroup's square has four times as many, and a subgroup has `WIDTH` lanes.
///
/// # Safety
///
/// The buffers must have all the numbers of a product for each layer of the grid, and `TILE` must be 8 or 16.
#[shader(
    compute,
    workgroup_size(SUBGROUPS * WIDTH),
    subgroup_size(WIDTH),
    instances(<16, 32>),
    unsafe(bounds = "unchecked", workgroup_memory = "uninitialized")
)]
pub fn multiply_cooperatively<const TILE: usize, const WIDTH: u32>(
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(subgroup_id)] subgroup: u32,
    #[builtin(subgroup_invocation_id)] lane: u32,
    #[workgroup] a_block: &mut Block,
    #[workgroup] b_block: &mut Block,
    #[workgroup] tiles: &mut [f32; SUBGROUPS as usize * MAX_TILE * MAX_TILE],
    #[spec] a_is_deep: bool,
    #[spec] b_is_deep: bool,
    a: (Layout, &[f16]),
    b: (Layout, &[f16]),
    c: &mut [f16],
) {
    let (tile, side, m, n) = (TILE as u32, 4 * TILE as u32, a.0.lines, b.0.lines);
    let load_block = |block: &mut Block, is_deep, (layout, numbers): (Layout, &[f16]), first_line, first_step| {
        for round in 0..side * DEPTH / (SUBGROUPS * WIDTH) {
            let [line, step] = place_in_block((round * SUBGROUPS + subgroup) * WIDTH + lane, is_deep, [side, DEPTH]);
            let place = [group.z, first_line + line, first_step + step];
            block[line as usize * PITCH + step as usize] = layout.get(numbers, is_deep, place, f16::ZERO);
        }
    };
    // The remainders show the compiler that no matrix can leave its array.
    let (own_row, own_column) = (subgroup / 2 % 2 * 2 * tile, subgroup % 2 * 2 * tile);
    let mut sums = [[Accumulator::<f32, TILE, TILE>::splat(0.0); 2]; 2];
    for block in 0..a.0.depth.div_ceil(DEPTH) {
        load_block(a_block, a_is_deep, a, group.y * side, block * DEPTH);
        load_block(b_block, b_is_deep, b, group.x * side, block * DEPTH);
        workgroup_barrier();
        for step in 0..DEPTH / tile {
            let start = |line: u32| line as usize * PITCH + (step * tile) as usize;
            let [left, right] = [own_column, own_column + tile]
                .map(|column| MatrixB::<f16, TILE, TILE>::load_transposed(b_block, start(column), PITCH));
            let [upper, lower] =
                [own_row, own_row + tile].map(|row| MatrixA::<f16, TILE, TILE>::load(a_block, start(row), PITCH));
            let add = |[first, second]: [Accumulator<f32, TILE, TILE>; 2], rows| {
                [first.add_product(rows, left), second.add_product(rows, right)]
            };
            sums = [add(sums[0], upper), add(sums[1], lower)];
        }
        workgroup_barrier();
    }

    let own_tile = (subgroup % SUBGROUPS) as usize * TILE * TILE;
    let mut write = |sum: Accumulator<f32, TILE, TILE>, first_row: u32, first_column: u32| {
        sum.store(tiles, own_tile, TILE);
        workgroup_barrier();
        for round in 0..tile * tile / WIDTH {
            let index = round * WIDTH + lane;
            let (row, column) =
                (group.y * side + first_row + index / tile, group.x * side + first_column + index % tile);
            if row < m && column < n {
                c[((group.z * m + row) * n + column) as usize] = f16::from_f32(tiles[own_tile + index as usize]);
            }
        }
        workgroup_barrier();
    };
    write(sums[0][0], own_row, own_column);
    write(sums[0][1], own_row, own_column + tile);
    write(sums[1][0], own_row + tile, own_column);
    write(sums[1][1], own_row + tile, own_column + tile);
}
