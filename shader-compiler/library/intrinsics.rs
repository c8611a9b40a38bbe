//! What the compiler itself implements. `T` is a scalar or a vector, unless the comment says less.

// Constants.
fn debug_assertions() -> bool;
fn overflow_checks() -> bool;
fn checks_bounds() -> bool;
fn fast_floats() -> bool;
// Of the glam that the crate uses. Where it has two that disagree, a `VITAL` question is an error, and any other gives
// `false`. One that changes only a rounding, a NaN or the sign of a zero is not vital.
fn glam_before<const MINOR: u32, const PATCH: u32, const VITAL: bool>() -> bool;
fn glam_scalar_math<const VITAL: bool>() -> bool;
fn bits_of<T>() -> u32;
fn is_signed<T>() -> bool;
fn bytes_of<T>() -> usize;
fn alignment_of<T>() -> usize;
fn reinterpret<A, B>(value: A) -> B;
// Has the shader compiled with the host's `usize`.
fn needs_host_size();
fn is_size<T>() -> bool;
// Does so if a `usize` or an `isize` may have been cut to 32 bits.
fn whole<T>(value: T) -> T;

// Integers. A divisor must be neither 0 nor overflow, and a shift must be less than the width.
fn gpu_add<T>(a: T, b: T) -> T;
fn gpu_sub<T>(a: T, b: T) -> T;
fn gpu_mul<T>(a: T, b: T) -> T;
fn gpu_div<T>(a: T, b: T) -> T;
fn gpu_rem<T>(a: T, b: T) -> T;
fn gpu_shl<T>(a: T, by: u32) -> T;
fn gpu_shr<T>(a: T, by: u32) -> T;

// Scalar integers.
fn add_overflows<T>(a: T, b: T) -> bool;
fn sub_overflows<T>(a: T, b: T) -> bool;
fn mul_overflows<T>(a: T, b: T) -> bool;
fn gpu_mul_high(a: u32, b: u32) -> u32;
fn gpu_unsigned_dot4(a: u32, b: u32) -> u32;
fn gpu_signed_dot4(a: u32, b: u32) -> u32;
fn gpu_count_ones(a: u32) -> u32;
fn gpu_reverse_bits(a: u32) -> u32;
// Both give `u32::MAX` for 0.
fn gpu_find_msb(a: u32) -> u32;
fn gpu_find_lsb(a: u32) -> u32;

// Any number. On floats, `gpu_min` and `gpu_max` skip a NaN. `gpu_abs` wraps.
fn gpu_min<T>(a: T, b: T) -> T;
fn gpu_max<T>(a: T, b: T) -> T;
fn gpu_abs<T>(a: T) -> T;

// Any float.
fn gpu_floor<T>(a: T) -> T;
fn gpu_ceil<T>(a: T) -> T;
fn gpu_trunc<T>(a: T) -> T;
fn gpu_round_even<T>(a: T) -> T;
fn gpu_sqrt<T>(a: T) -> T;
fn gpu_inverse_sqrt<T>(a: T) -> T;
fn gpu_fma<T>(a: T, b: T, c: T) -> T;

// Any float, for `fast_floats()`: these fix neither the order of their steps nor what a NaN gives.
fn gpu_round<T>(a: T) -> T;
fn gpu_fast_rem<T>(a: T, b: T) -> T;
fn gpu_fast_clamp<T>(a: T, min: T, max: T) -> T;
fn gpu_mix<T>(a: T, b: T, t: T) -> T;
fn gpu_dot<T, const N: usize, const A: bool>(a: Vector<T, N, A>, b: Vector<T, N, A>) -> T;
fn gpu_length<T, const N: usize, const A: bool>(a: Vector<T, N, A>) -> T;
fn gpu_cross<T>(a: T, b: T) -> T;
fn gpu_normalize<T>(a: T) -> T;

// `f32` and its vectors, with the domains and the precision of GLSL.std.450.
fn gpu_sin<T>(a: T) -> T;
fn gpu_cos<T>(a: T) -> T;
fn gpu_tan<T>(a: T) -> T;
fn gpu_asin<T>(a: T) -> T;
fn gpu_acos<T>(a: T) -> T;
fn gpu_atan<T>(a: T) -> T;
fn gpu_atan2<T>(y: T, x: T) -> T;
fn gpu_sinh<T>(a: T) -> T;
fn gpu_cosh<T>(a: T) -> T;
fn gpu_tanh<T>(a: T) -> T;
fn gpu_exp<T>(a: T) -> T;
fn gpu_exp2<T>(a: T) -> T;
fn gpu_ln<T>(a: T) -> T;
fn gpu_log2<T>(a: T) -> T;
fn gpu_pow<T>(a: T, b: T) -> T;

// Between types of one width and one number of lanes.
fn gpu_bitcast<A, B>(a: A) -> B;
// As `as` does, lane by lane, `f16` included, except that a float must fit in the integer that it becomes.
fn gpu_convert<A, B>(a: A) -> B;
// Without a branch. The condition is a `bool`, for any `T`, or a mask, for a vector.
fn gpu_select<C, T>(condition: C, yes: T, no: T) -> T;

// Vectors.
fn gpu_vector<T, const N: usize, const A: bool>(lanes: [T; N]) -> Vector<T, N, A>;
fn gpu_lanes<T, const N: usize, const A: bool>(a: Vector<T, N, A>) -> [T; N];
fn gpu_less<T, const N: usize, const A: bool>(a: Vector<T, N, A>, b: Vector<T, N, A>) -> Vector<bool, N, false>;
fn gpu_less_equal<T, const N: usize, const A: bool>(a: Vector<T, N, A>, b: Vector<T, N, A>) -> Vector<bool, N, false>;
fn gpu_equal<T, const N: usize, const A: bool>(a: Vector<T, N, A>, b: Vector<T, N, A>) -> Vector<bool, N, false>;
fn gpu_any<const N: usize>(a: Vector<bool, N, false>) -> bool;
fn gpu_all<const N: usize>(a: Vector<bool, N, false>) -> bool;

// References. `R` and `S` are references to an element and to a slice. Nothing is checked.
fn slice_len<S>(slice: S) -> usize;
fn slice_start<S, R>(slice: S) -> R;
fn slice_from<R, S>(start: R, len: usize) -> S;
fn element_after<R>(start: R, by: usize) -> R;
// Sees the bytes from `start` on as the type that `B` refers to.
fn view<R, B>(start: R) -> B;
fn same_value<A, B>(a: A) -> B;
fn text_bytes(text: str) -> &[u8];
fn discriminant_of<T>(value: &T) -> i32;

// Atomics, on integers. `order` is an `Ordering`.
fn atomic_load<T>(at: &T, order: Ordering) -> T;
fn atomic_store<T>(at: &T, order: Ordering, value: T);
fn atomic_swap<T>(at: &T, order: Ordering, value: T) -> T;
fn atomic_compare_swap<T>(at: &T, order: Ordering, new: T, current: T) -> T;
fn atomic_add<T>(at: &T, order: Ordering, value: T) -> T;
fn atomic_sub<T>(at: &T, order: Ordering, value: T) -> T;
fn atomic_min<T>(at: &T, order: Ordering, value: T) -> T;
fn atomic_max<T>(at: &T, order: Ordering, value: T) -> T;
fn atomic_and<T>(at: &T, order: Ordering, value: T) -> T;
fn atomic_or<T>(at: &T, order: Ordering, value: T) -> T;
fn atomic_xor<T>(at: &T, order: Ordering, value: T) -> T;
// Each `u32` is the bits of an `f32`.
fn atomic_float_add(at: &u32, order: Ordering, value: u32) -> u32;
fn gpu_fence();

// Cooperative matrices, of the type `M`. `array` is workgroup memory, and all the numbers must lie inside it.
fn matrix_splat<T, M>(value: T) -> M;
fn matrix_mul_add<A, B, M>(a: A, b: B, sum: M) -> M;
fn matrix_load_rows<T, M>(array: &[T], start: u32, stride: u32) -> M;
fn matrix_load_columns<T, M>(array: &[T], start: u32, stride: u32) -> M;
fn matrix_store_rows<T, M>(array: &mut [T], start: u32, stride: u32, matrix: M);

// Images. `at` includes the layer, and a texel must lie inside the image.
fn image_size<I, S>(image: &I, level: u32) -> S;
fn image_levels<I>(image: &I) -> u32;
fn image_samples<I>(image: &I) -> u32;
fn image_load<I, C, V>(image: &I, at: C, level_or_sample: u32) -> V;
fn image_store<I, C, V>(image: &I, at: C, color: V);
fn image_sample<I, S, C>(image: &I, sampler: S, at: C) -> Vec4;
fn image_sample_bias<I, S, C>(image: &I, sampler: S, at: C, bias: f32) -> Vec4;
fn image_sample_level<I, S, C>(image: &I, sampler: S, at: C, level: f32) -> Vec4;
fn image_sample_grad<I, S, C, D>(image: &I, sampler: S, at: C, dpdx: D, dpdy: D) -> Vec4;
fn image_sample_compare<I, S, C>(image: &I, sampler: S, at: C, depth: f32) -> f32;
fn image_gather<I, S, C>(image: &I, sampler: S, at: C, constant_channel: u32) -> Vec4;
fn image_atomic_swap<I, C, T>(image: &I, at: C, value: T) -> T;
fn image_atomic_add<I, C, T>(image: &I, at: C, value: T) -> T;
fn image_atomic_min<I, C, T>(image: &I, at: C, value: T) -> T;
fn image_atomic_max<I, C, T>(image: &I, at: C, value: T) -> T;
fn image_atomic_and<I, C, T>(image: &I, at: C, value: T) -> T;
fn image_atomic_or<I, C, T>(image: &I, at: C, value: T) -> T;
fn image_atomic_xor<I, C, T>(image: &I, at: C, value: T) -> T;
fn image_atomic_compare_swap<I, C, T>(image: &I, at: C, new: T, current: T) -> T;

// Rays. Unless `is_valid`, nothing is traced. The words are those of the IR's `trace`.
fn trace_closest(scene: &RayScene, is_valid: bool, origin: Vec3, direction: Vec3, near: f32, far: f32, mask: u32) -> [u32; 7];
fn trace_any(scene: &RayScene, is_valid: bool, origin: Vec3, direction: Vec3, near: f32, far: f32, mask: u32) -> [u32; 7];

// module: core::mem
pub fn zeroed<T>() -> T;

// module: shader_runtime::gpu
pub fn workgroup_size() -> UVec3;
pub fn workgroup_barrier();
pub fn storage_barrier();
pub fn subgroup_barrier();
pub fn assume_uniform<T>(value: T) -> T;
pub fn discard() -> !;
pub fn dpdx<T>(value: T) -> T;
pub fn dpdy<T>(value: T) -> T;
pub fn fwidth<T>(value: T) -> T;
pub fn subgroup_elect() -> bool;
pub fn subgroup_all(condition: bool) -> bool;
pub fn subgroup_any(condition: bool) -> bool;
pub fn subgroup_ballot(condition: bool) -> UVec4;
pub fn subgroup_add<T>(value: T) -> T;
pub fn subgroup_mul<T>(value: T) -> T;
pub fn subgroup_min<T>(value: T) -> T;
pub fn subgroup_max<T>(value: T) -> T;
pub fn subgroup_and<T>(value: T) -> T;
pub fn subgroup_or<T>(value: T) -> T;
pub fn subgroup_xor<T>(value: T) -> T;
pub fn subgroup_inclusive_add<T>(value: T) -> T;
pub fn subgroup_exclusive_add<T>(value: T) -> T;
pub fn subgroup_inclusive_mul<T>(value: T) -> T;
pub fn subgroup_exclusive_mul<T>(value: T) -> T;
pub fn subgroup_broadcast<T>(value: T, lane: u32) -> T;
pub fn subgroup_broadcast_first<T>(value: T) -> T;
pub fn subgroup_shuffle<T>(value: T, lane: u32) -> T;
pub fn subgroup_shuffle_xor<T>(value: T, mask: u32) -> T;
pub fn subgroup_shuffle_up<T>(value: T, delta: u32) -> T;
pub fn subgroup_shuffle_down<T>(value: T, delta: u32) -> T;
