//! Vectors of integers.

impl<T: Int, const N: usize, const A: bool> Vector<T, N, A> {
    fn min(self, rhs: Self) -> Self { gpu_min(self, rhs) }
    fn max(self, rhs: Self) -> Self { gpu_max(self, rhs) }
    fn clamp(self, min: Self, max: Self) -> Self { gpu_min(gpu_max(self, min), max) }
    fn min_element(self) -> T { reduce_lanes(self, |a, b| gpu_min(a, b)) }
    fn max_element(self) -> T { reduce_lanes(self, |a, b| gpu_max(a, b)) }
    fn element_sum(self) -> T { reduce_lanes(self, |a, b| a + b) }
    fn element_product(self) -> T { reduce_lanes(self, |a, b| a * b) }
    fn dot(self, rhs: Self) -> T { (self * rhs).element_sum() }

    fn manhattan_distance(self, rhs: Self) -> Unsigned<T> { lane_distances(self, rhs).element_sum() }
    fn chebyshev_distance(self, rhs: Self) -> Unsigned<T> { lane_distances(self, rhs).max_element() }
    fn checked_manhattan_distance(self, rhs: Self) -> Option<Unsigned<T>> {
        let distances = lane_distances(self, rhs);
        let mut total = (distances[0], false);
        'unroll: for i in 1..N {
            total = (gpu_add(total.0, distances[i]), total.1 | add_overflows(total.0, distances[i]));
        }
        unless_overflowed(total)
    }

    fn wrapping_add(self, rhs: Self) -> Self { gpu_add(self, rhs) }
    fn wrapping_sub(self, rhs: Self) -> Self { gpu_sub(self, rhs) }
    fn wrapping_mul(self, rhs: Self) -> Self { gpu_mul(self, rhs) }
    fn wrapping_div(self, rhs: Self) -> Self { zip_lanes(self, rhs, |a, b| a.wrapping_div(b)) }
    fn saturating_add(self, rhs: Self) -> Self { zip_lanes(self, rhs, |a, b| a.saturating_add(b)) }
    fn saturating_sub(self, rhs: Self) -> Self { zip_lanes(self, rhs, |a, b| a.saturating_sub(b)) }
    fn saturating_mul(self, rhs: Self) -> Self { zip_lanes(self, rhs, |a, b| a.saturating_mul(b)) }
    fn saturating_div(self, rhs: Self) -> Self { zip_lanes(self, rhs, |a, b| a.saturating_div(b)) }
    fn checked_add(self, rhs: Self) -> Option<Self> { checked_lanes(|i| self[i].checked_add(rhs[i])) }
    fn checked_sub(self, rhs: Self) -> Option<Self> { checked_lanes(|i| self[i].checked_sub(rhs[i])) }
    fn checked_mul(self, rhs: Self) -> Option<Self> { checked_lanes(|i| self[i].checked_mul(rhs[i])) }
    fn checked_div(self, rhs: Self) -> Option<Self> { checked_lanes(|i| self[i].checked_div(rhs[i])) }
}

impl<T: Int, const A: bool> Vector<T, 3, A> {
    fn cross(self, rhs: Self) -> Self { cross_product(self, rhs) }
}

impl<T: SignedInt, const N: usize, const A: bool> Vector<T, N, A> {
    fn abs(self) -> Self { if overflow_checks() { self.map(|x| x.abs()) } else { gpu_abs(self) } }
    fn signum(self) -> Self { self.map(|x| x.signum()) }
    fn is_negative_mask(self) -> Vector<bool, N, false> { gpu_less(self, Self::ZERO) }
    fn is_negative_bitmask(self) -> u32 { self.is_negative_mask().bitmask() }
    fn distance_squared(self, rhs: Self) -> T { (self - rhs).length_squared() }
    fn div_euclid(self, rhs: Self) -> Self { zip_lanes(self, rhs, |a, b| a.div_euclid(b)) }
    fn rem_euclid(self, rhs: Self) -> Self { zip_lanes(self, rhs, |a, b| a.rem_euclid(b)) }

    fn wrapping_add_unsigned(self, rhs: Vector<Unsigned<T>, N, A>) -> Self { gpu_add(self, gpu_bitcast(rhs)) }
    fn wrapping_sub_unsigned(self, rhs: Vector<Unsigned<T>, N, A>) -> Self { gpu_sub(self, gpu_bitcast(rhs)) }
    fn saturating_add_unsigned(self, rhs: Vector<Unsigned<T>, N, A>) -> Self {
        zip_lanes(self, rhs, |a, b| a.saturating_add_unsigned(b))
    }
    fn saturating_sub_unsigned(self, rhs: Vector<Unsigned<T>, N, A>) -> Self {
        zip_lanes(self, rhs, |a, b| a.saturating_sub_unsigned(b))
    }
    fn checked_add_unsigned(self, rhs: Vector<Unsigned<T>, N, A>) -> Option<Self> {
        checked_lanes(|i| self[i].checked_add_unsigned(rhs[i]))
    }
    fn checked_sub_unsigned(self, rhs: Vector<Unsigned<T>, N, A>) -> Option<Self> {
        checked_lanes(|i| self[i].checked_sub_unsigned(rhs[i]))
    }
}

impl<T: UnsignedInt, const N: usize, const A: bool> Vector<T, N, A> {
    fn wrapping_add_signed(self, rhs: Vector<Signed<T>, N, A>) -> Self { gpu_add(self, gpu_bitcast(rhs)) }
    fn saturating_add_signed(self, rhs: Vector<Signed<T>, N, A>) -> Self {
        zip_lanes(self, rhs, |a, b| a.saturating_add_signed(b))
    }
    fn checked_add_signed(self, rhs: Vector<Signed<T>, N, A>) -> Option<Self> {
        checked_lanes(|i| self[i].checked_add_signed(rhs[i]))
    }
}

fn lane_distances<T, const N: usize, const A: bool>(
    a: Vector<T, N, A>,
    b: Vector<T, N, A>,
) -> Vector<Unsigned<T>, N, A> {
    gpu_vector(from_fn(|i| a[i].abs_diff(b[i])))
}

fn checked_lanes<T, const N: usize, const A: bool, F: Fn(usize) -> Option<T>>(lane: F) -> Option<Vector<T, N, A>> {
    let lanes: [Option<T>; N] = from_fn(lane);
    let present: Vector<bool, N, false> = gpu_vector(lanes.map(|lane| lane.is_some()));
    if gpu_all(present) { Some(gpu_vector(lanes.map(|lane| lane.unwrap_or(0)))) } else { None }
}
