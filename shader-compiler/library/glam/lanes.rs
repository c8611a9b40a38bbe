//! Working on a vector one lane at a time.

fn zip_lanes<T, U, const N: usize, const A: bool, F: Fn(T, U) -> T>(
    a: Vector<T, N, A>,
    b: Vector<U, N, A>,
    f: F,
) -> Vector<T, N, A> {
    gpu_vector(from_fn(|i| f(a[i], b[i])))
}

fn test_lanes<T, const N: usize, const A: bool, F: Fn(T) -> bool>(a: Vector<T, N, A>, f: F) -> Vector<bool, N, false> {
    gpu_vector(from_fn(|i| f(a[i])))
}

// From left to right.
fn reduce_lanes<T, const N: usize, const A: bool, F: Fn(T, T) -> T>(a: Vector<T, N, A>, f: F) -> T {
    let mut result = a[0];
    'unroll: for i in 1..N {
        result = f(result, a[i]);
    }
    result
}

// Four lanes in neighbouring pairs, and fewer from left to right.
fn reduce_in_pairs<T, const N: usize, const A: bool, F: Fn(T, T) -> T>(a: Vector<T, N, A>, f: F) -> T {
    if N == 4 { f(f(a[0], a[1]), f(a[N - 2], a[N - 1])) } else { reduce_lanes(a, f) }
}

// The first lane that no later one beats.
fn best_lane<T, const N: usize, const A: bool, F: Fn(T, T) -> bool>(a: Vector<T, N, A>, beats: F) -> usize {
    let mut best = a[0];
    let mut position: usize = 0;
    'unroll: for i in 1..N {
        let is_better = beats(a[i], best);
        best = gpu_select(is_better, a[i], best);
        position = gpu_select(is_better, i, position);
    }
    position
}

// Between `Vec3` and `Vec3A`.
fn realign<T, const N: usize, const A: bool, const B: bool>(a: Vector<T, N, A>) -> Vector<T, N, B> {
    gpu_vector(gpu_lanes(a))
}

fn unit_vector<T, const N: usize, const A: bool>(lane: usize, length: T) -> Vector<T, N, A> {
    gpu_vector(from_fn(|i| if i == lane { length } else { 0 as T }))
}
