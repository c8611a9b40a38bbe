//! The exponentials and logarithms of `f64`, which SPIR-V lacks.
//!
//! A pair `(high, low)` stands for the exact sum of its parts, and so has about twice the digits of an `f64`.

// ln 2, cut so that the high part times any exponent is exact.
const LN_2_HIGH: f64 = 0.6931471803691238;
const LN_2_LOW: f64 = 1.9082149292705877e-10;

impl f64 {
    fn exp(self) -> f64 { exp_of_pair(self, 0.0) }
    fn exp2(self) -> f64 {
        let bounded = gpu_min(gpu_max(self, -1100.0), 1100.0);
        let whole = gpu_round_even(bounded);
        gpu_select(self.is_nan(), self, scaled_exp((bounded - whole) * f64::LN_2, whole))
    }
    fn ln(self) -> f64 { logarithm_edges(self, ln_as_pair(self).0, self == 0.0) }
    fn log2(self) -> f64 { scaled_logarithm(self, (f64::LOG2_E, 2.0355273740931033e-17)) }
    fn log10(self) -> f64 { scaled_logarithm(self, (f64::LOG10_E, 1.098319650216765e-17)) }
    fn powf(self, n: f64) -> f64 { float_power(self, n) }
    fn tanh(self) -> f64 {
        let growth = (gpu_abs(self) * 2.0).exp_m1();
        gpu_select(gpu_abs(self) > 20.0, 1.0, growth / (growth + 2.0)).copysign(self)
    }
}

// For a base that is not negative.
fn f64_power(base: f64, exponent: f64) -> f64 {
    let logarithm = ln_as_pair(base);
    let rough = exponent * logarithm_edges(base, logarithm.0, base == 0.0);
    let product = pair_product((exponent, 0.0), logarithm);
    let in_range = gpu_abs(rough) < 800.0;
    exp_of_pair(gpu_select(in_range, product.0, rough), gpu_select(in_range, product.1, 0.0))
}

fn exp_of_pair(high: f64, low: f64) -> f64 {
    let bounded = gpu_min(gpu_max(high, -800.0), 800.0);
    let twos = gpu_round_even(bounded * f64::LOG2_E);
    let rest = (bounded - twos * LN_2_HIGH) + (low - twos * LN_2_LOW);
    gpu_select(high.is_nan(), high, scaled_exp(rest, twos))
}

// e^x · 2^twos, for |x| up to 0.5. Two factors reach the denormals, and infinity.
fn scaled_exp(x: f64, twos: f64) -> f64 {
    let exponent = gpu_convert::<f64, i32>(twos);
    let half = gpu_shr(exponent, 1);
    (exp_m1_series(x) + 1.0) * float_power_of_two::<f64>(half) * float_power_of_two::<f64>(gpu_sub(exponent, half))
}

fn scaled_logarithm(x: f64, factor: (f64, f64)) -> f64 {
    let product = pair_product(ln_as_pair(x), factor);
    logarithm_edges(x, product.0 + product.1, x == 0.0)
}

// For a finite x above 0. With x = m · 2^k, this is k · ln 2 + 2 · atanh((m - 1) / (m + 1)).
fn ln_as_pair(x: f64) -> (f64, f64) {
    let is_denormal = x < f64::MIN_POSITIVE;
    let bits = gpu_select(is_denormal, x * float_power_of_two::<f64>(54), x).to_bits();
    let exponent = gpu_shr(gpu_sub(bits, f64::FRAC_1_SQRT_2.to_bits()) as i64, 52);
    let m = f64::from_bits(gpu_sub(bits, gpu_shl(exponent as u64, 52)));
    let k = (exponent as i32) as f64 - gpu_select(is_denormal, 54.0, 0.0);

    let ratio = pair_quotient(m - 1.0, exact_sum(m, 1.0));
    let square = pair_product(ratio, ratio);
    let cubic = pair_product(pair_product(square, ratio), (0.6666666666666666, 3.700743415417188e-17));
    let head = exact_sum(ratio.0 * 2.0, cubic.0);
    let total = exact_sum(k * LN_2_HIGH, head.0);
    let tail = (ratio.1 + ratio.0 * inverse_tangent_tail(square.0 + square.1)) * 2.0;
    exact_sum(total.0, total.1 + head.1 + cubic.1 + k * LN_2_LOW + tail)
}

// Knuth's two-sum.
fn exact_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let b_part = sum - a;
    (sum, (a - (sum - b_part)) + (b - b_part))
}

// Dekker's product, as a device need not fuse a multiply-add.
fn pair_product(a: (f64, f64), b: (f64, f64)) -> (f64, f64) {
    let product = a.0 * b.0;
    let (a_high, b_high) = (leading_half(a.0), leading_half(b.0));
    let (a_low, b_low) = (a.0 - a_high, b.0 - b_high);
    let error = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
    (product, error + (a.0 * b.1 + a.1 * b.0))
}

fn pair_quotient(a: f64, b: (f64, f64)) -> (f64, f64) {
    let quotient = a / b.0;
    let back = pair_product((quotient, 0.0), b);
    (quotient, (a - back.0 - back.1) / b.0)
}

fn leading_half(x: f64) -> f64 { f64::from_bits(x.to_bits() & 0xFFFF_FFFF_F800_0000) }
