//! The product on any device. A workgroup computes a square of it, from blocks of the factors in its own memory, and each
//! invocation keeps 8 by 8 sums in registers.

use shader_runtime::prelude::*;

use super::{Layout, place_in_block};

/// That of a workgroup's square.
pub const SIDE: u32 = 64;
/// The terms of each sum that one block has.
const DEPTH: u32 = 16;
/// A block holds each step's numbers together, in fours. The gap keeps a line's numbers in different banks of memory.
const PITCH: u32 = SIDE / 4 + 1;
const ROWS: usize = 8;
/// The invocations that share a row. Each has four columns in each half of it, so that neighbours read neighbours.
const ACROSS: u32 = SIDE / 8;
const LANES: usize = (ACROSS * SIDE) as usize / ROWS;

type Block = [Vec4; (DEPTH * PITCH) as usize];

pub trait Number: Copy {
    const ZERO: Self;
    fn widened(self) -> f32;
    fn rounded(sum: f32) -> Self;
}

impl Number for f32 {
    const ZERO: Self = 0.0;

    fn widened(self) -> f32 {
        self
    }

    fn rounded(sum: f32) -> Self {
        sum
    }
}

impl Number for f16 {
    const ZERO: Self = f16::ZERO;

    fn widened(self) -> f32 {
        self.to_f32()
    }

    fn rounded(sum: f32) -> Self {
        Self::from_f32(sum)
    }
}

/// `corner` has the matrix, the first line and the first step.
fn load_block<T: Number>(
    block: &mut Block,
    lane: u32,
    is_deep: bool,
    (layout, numbers): (Layout, &[T]),
    corner: [u32; 3],
) {
    for round in 0..SIDE / 4 * DEPTH / LANES as u32 {
        let [four, step] = place_in_block(round * LANES as u32 + lane, is_deep, [SIDE / 4, DEPTH]);
        let number = |line| layout.get(numbers, is_deep, [corner[0], corner[1] + line, corner[2] + step], T::ZERO);
        block[(step * PITCH + four) as usize] = Vec4::from([0, 1, 2, 3].map(|at| number(4 * four + at).widened()));
    }
}

/// # Safety
///
/// The buffers must have all the numbers of a product for each layer of the grid.
#[shader(
    compute,
    workgroup_size(LANES),
    instances(f32, f16),
    float = "fast",
    unsafe(bounds = "unchecked", workgroup_memory = "uninitialized")
)]
pub fn multiply<T: Number>(
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] a_block: &mut Block,
    #[workgroup] b_block: &mut Block,
    #[spec] a_is_deep: bool,
    #[spec] b_is_deep: bool,
    a: (Layout, &[T]),
    b: (Layout, &[T]),
    c: &mut [T],
) {
    let (m, n) = (a.0.lines, b.0.lines);
    let (own_row, own_column) = (lane / ACROSS * ROWS as u32, lane % ACROSS * 4);
    let mut sums = [[Vec4::ZERO; 2]; ROWS];
    for block in 0..a.0.depth.div_ceil(DEPTH) {
        load_block(a_block, lane, a_is_deep, a, [group.z, group.y * SIDE, block * DEPTH]);
        load_block(b_block, lane, b_is_deep, b, [group.z, group.x * SIDE, block * DEPTH]);
        workgroup_barrier();
        for step in 0..DEPTH {
            let right = [0, ACROSS].map(|four| b_block[(step * PITCH + own_column / 4 + four) as usize]);
            let left = [0, 1].map(|four| a_block[(step * PITCH + own_row / 4 + four) as usize]);
            for (row, sum) in sums.iter_mut().enumerate() {
                *sum = [0, 1].map(|half| sum[half] + left[row / 4][row % 4] * right[half]);
            }
        }
        workgroup_barrier();
    }
    for (row, sums) in (group.y * SIDE + own_row..).zip(sums) {
        for (start, four) in [0, SIDE / 2].into_iter().zip(sums) {
            for (column, sum) in (group.x * SIDE + start + own_column..).zip(four.to_array()) {
                if row < m && column < n {
                    c[((group.z * m + row) * n + column) as usize] = T::rounded(sum);
                }
            }
        }
    }
}
