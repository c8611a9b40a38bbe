//! Multiplies two square matrices, a tile at a time in workgroup memory: `cargo run --example matmul [SIDE]`.

mod support;

use shader_runtime::prelude::*;
use support::Result;

/// A workgroup makes one tile of the product, and each invocation makes a `Mat4` of that.
const BLOCKS: usize = 8;

/// A matrix that is stored column by column.
#[shader]
#[derive(Clone, Copy)]
struct Shape {
    rows: u32,
    columns: u32,
}

/// The 4 by 4 block at a row and a column of blocks, with zeros past the matrix's edges.
fn block(matrix: &[f32], shape: Shape, row: u32, column: u32) -> Mat4 {
    Mat4::from_cols_array(&core::array::from_fn(|cell| {
        index(shape, row, column, cell).map_or(0.0, |index| matrix[index])
    }))
}

/// Where one of a block's 16 cells is stored.
fn index(shape: Shape, row: u32, column: u32, cell: usize) -> Option<usize> {
    let (row, column) = (row * 4 + cell as u32 % 4, column * 4 + cell as u32 / 4);
    (row < shape.rows && column < shape.columns).then(|| (column * shape.rows + row) as usize)
}

#[shader(compute, workgroup_size(BLOCKS, BLOCKS))]
fn multiply(
    #[builtin(global_invocation_id)] id: UVec3,
    #[workgroup] tiles: &mut [[[Mat4; BLOCKS]; BLOCKS]; 2],
    a_shape: Shape,
    a: &[f32],
    b_shape: Shape,
    b: &[f32],
    product: &mut [f32],
) {
    let (row, column) = (id.x as usize % BLOCKS, id.y as usize % BLOCKS);
    let [a_tile, b_tile] = tiles;
    let mut sum = Mat4::ZERO;
    for start in (0..a_shape.columns.div_ceil(4)).step_by(BLOCKS) {
        // Each invocation fetches one block of each tile, and then uses a whole row and a whole column of them.
        a_tile[column][row] = block(a, a_shape, id.x, start + column as u32);
        b_tile[column][row] = block(b, b_shape, start + row as u32, id.y);
        workgroup_barrier();
        for k in 0..BLOCKS {
            sum += a_tile[k][row] * b_tile[column][k];
        }
        workgroup_barrier();
    }
    let shape = Shape { rows: a_shape.rows, columns: b_shape.columns };
    for (cell, value) in sum.to_cols_array().into_iter().enumerate() {
        if let Some(index) = index(shape, id.x, id.y, cell) {
            product[index] = value;
        }
    }
}

/// A matrix of so many rows, times a vector.
fn apply(matrix: &[f32], rows: usize, vector: &[f64]) -> Vec<f64> {
    let entry = |row| vector.iter().enumerate().map(|(column, x)| f64::from(matrix[column * rows + row]) * x).sum();
    (0..rows).map(entry).collect()
}

/// Multiplies an `m` by `k` matrix and a `k` by `n` one.
fn run(gpu: &Device, [m, k, n]: [usize; 3]) -> Result {
    // Small whole numbers keep every sum exact, in any order.
    let mut entries = support::random().map(|bits| (bits % 17) as f32 - 8.0);
    let (a, b): (Vec<_>, Vec<_>) = (entries.by_ref().take(m * k).collect(), entries.take(k * n).collect());
    let shape = |rows, columns| Shape { rows: rows as u32, columns: columns as u32 };
    let (gpu_a, gpu_b, mut product) = (gpu.buffer(&a)?, gpu.buffer(&b)?, gpu.zeros(m * n)?);
    support::measure(gpu, 2.0 * m as f64 * k as f64 * n as f64, "float operations", || {
        let blocks = [m.div_ceil(4), n.div_ceil(4)];
        Ok(multiply::dispatch(gpu, blocks, shape(m, k), &gpu_a, shape(k, n), &gpu_b, &mut product)?)
    })?;

    // Freivalds' check, which takes far less time than multiplying: (AB)x must be A(Bx) for a random x.
    let x: Vec<f64> = support::random().take(n).map(|bits| f64::from((bits >> 20) + 1)).collect();
    support::ensure(apply(&product.to_vec()?, m, &x) == apply(&a, m, &apply(&b, k, &x)), "the product is wrong")?;
    println!("The product passes Freivalds' check");
    Ok(())
}

fn main() -> Result {
    let side = support::argument(1, "the side of the matrices", 1024, 0..=16_384)?;
    run(&support::device()?, [side; 3])
}

#[cfg(test)]
mod tests {
    use super::support::testing::*;
    use super::*;

    #[test]
    fn multiplies_any_shapes() -> Result {
        validate(multiply::SPIRV);
        let gpu = gpu();
        let shapes = [[0; 3], [1; 3], [3, 0, 5], [1, 100, 1], [31, 1, 33], [32; 3], [33, 65, 7], [101, 67, 130]];
        shapes.into_iter().try_for_each(|shape| run(&gpu, shape))
    }
}
