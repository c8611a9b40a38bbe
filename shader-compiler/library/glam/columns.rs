//! What matrices of every size do alike, on an array of their columns.

fn matrix_index(index: usize, size: usize) -> usize {
    assert!(index < size, "index out of bounds");
    index
}

// `elements` is a reference to an array or to a slice.
fn read_columns<E, T, const N: usize, const A: bool, const C: usize>(elements: E) -> [Vector<T, N, A>; C] {
    from_fn(|column| gpu_vector(from_fn(|row| elements[column * N + row])))
}

fn flatten_columns<T, const N: usize, const A: bool, const C: usize, const L: usize>(
    columns: [Vector<T, N, A>; C],
) -> [T; L] {
    let mut elements: [T; L] = zeroed();
    'unroll: for i in 0..L {
        elements[i] = columns[i / N][i % N];
    }
    elements
}

fn transpose_columns<T, const N: usize, const A: bool>(columns: [Vector<T, N, A>; N]) -> [Vector<T, N, A>; N] {
    from_fn(|row| gpu_vector(columns.map(|column| column[row])))
}

// All but one column and one row. `M` is `N - 1`.
fn minor_columns<T, const N: usize, const A: bool, const M: usize, const B: bool>(
    columns: [Vector<T, N, A>; N],
    column: usize,
    row: usize,
) -> [Vector<T, M, B>; M] {
    let (column, row) = (matrix_index(column, N), matrix_index(row, N));
    from_fn(|i| {
        let kept: Vector<T, N, A> = gpu_select(i < column, columns[i], columns[i + 1]);
        gpu_vector(from_fn(|j| gpu_select(j < row, kept[j], kept[j + 1])))
    })
}

fn all_columns<V, const N: usize, F: Fn(V) -> bool>(columns: [V; N], test: F) -> bool {
    gpu_all::<N>(gpu_vector(columns.map(test)))
}

// The matrix times a vector, summed in glam's order. `OpMatrixTimesVector` promises no order.
fn combine_columns<T, const N: usize, const A: bool, const B: bool>(
    columns: [Vector<T, N, A>; N],
    weights: Vector<T, N, B>,
) -> Vector<T, N, B> {
    let mut sum = columns[0] * weights[0];
    'unroll: for i in 1..N {
        sum += columns[i] * weights[i];
    }
    realign(sum)
}

fn dot_columns<T, const N: usize, const A: bool, const B: bool>(
    columns: [Vector<T, N, A>; N],
    vector: Vector<T, N, B>,
) -> Vector<T, N, B> {
    gpu_vector(columns.map(|column| column.dot(realign(vector))))
}

// A column of `scalar / matrix`, which older versions of glam compute the wrong way round.
fn over_column<T, V>(scalar: T, column: V) -> V { if glam_before::<32, 1, true>() { column / scalar } else { scalar / column } }
