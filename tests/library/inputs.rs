//! The values that the kernels run on.

/// Repeatable bits with no pattern, from SplitMix64.
pub fn noise(seed: usize) -> u64 {
    let mut bits = (seed as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// A number between -4 and 4 that uses all its digits.
pub fn ordinary(seed: usize) -> f64 {
    noise(seed) as i64 as f64 / 2f64.powi(61)
}

/// Every pair of the values, each with a third.
pub fn pairs<T: Copy>(values: impl IntoIterator<Item = T>) -> Vec<[T; 3]> {
    let values: Vec<T> = values.into_iter().collect();
    let count = values.len();
    (0..count * count).map(|i| [values[i / count], values[i % count], values[noise(i) as usize % count]]).collect()
}

/// Each value, with its two successors.
pub fn singles<T: Copy>(values: impl IntoIterator<Item = T>) -> Vec<[T; 3]> {
    let values: Vec<T> = values.into_iter().collect();
    (0..values.len()).map(|i| [0, 1, 2].map(|ahead| values[(i + ahead) % values.len()])).collect()
}

/// The bits of the awkward integers of one width, signed or not.
pub fn integers(bits: u32) -> impl Iterator<Item = u64> {
    let (top, root) = (1u64 << (bits - 1), (1u64 << (bits / 2)) - 1);
    let width = u64::from(bits);
    let small = [0, 1, 2, 3, 7, 9, 10, 16, 99, 100, width - 1, width, width + 1];
    let large = [root, root + 1, root * root - 1, root * root, top - 1, top, top + 1, 10u64.pow(top.ilog10())];
    let negative = [1, 2, 3, 7].map(u64::wrapping_neg);
    small.into_iter().chain(large).chain(negative).chain((0..4).map(|i| noise(i) >> (i * 13)))
}

/// The values, their negations, both zeros, both infinities and NaN.
pub fn signed(values: &[f64]) -> Vec<f64> {
    values.iter().chain(&[0.0, f64::INFINITY]).flat_map(|&x| [x, -x]).chain([f64::NAN]).collect()
}

/// Triples of `N` ordinary numbers.
pub fn ordinary_lanes<const N: usize>(rows: usize) -> Vec<[[f64; N]; 3]> {
    (0..rows).map(|row| [0, 1, 2].map(|part| std::array::from_fn(|i| ordinary((row * 3 + part) * N + i)))).collect()
}

/// Triples of `N` numbers: first ordinary ones, then some with edge values mixed in, then all alike.
pub fn awkward_lanes<const N: usize>(rows: usize) -> Vec<[[f64; N]; 3]> {
    let edges = signed(&[0.25, 0.5, 1.0, 2.5]);
    let mut lanes = ordinary_lanes(rows);
    for (i, lane) in lanes[rows / 3..].as_flattened_mut().as_flattened_mut().iter_mut().enumerate() {
        if noise(i) >> 63 == 0 {
            *lane = edges[noise(i) as usize % edges.len()];
        }
    }
    lanes.extend(edges.iter().map(|&edge| [[edge; N]; 3]));
    lanes
}

/// Makes a vector, or anything else, of each set of lanes.
pub fn build<L, T>(rows: Vec<[L; 3]>, make: impl Fn(L) -> T) -> Vec<[T; 3]> {
    rows.into_iter().map(|row| row.map(&make)).collect()
}
