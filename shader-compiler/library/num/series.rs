//! Power series, on the short intervals where they converge quickly.

// Horner's rule over the first `terms` coefficients, which start with the constant one.
fn power_series<T, const N: usize>(x: T, coefficients: [T; N], terms: usize) -> T {
    let mut sum = coefficients[terms - 1];
    'unroll: for i in 1..terms {
        sum = sum * x + coefficients[terms - 1 - i];
    }
    sum
}

fn terms_for<T>(single: usize, double: usize) -> usize { if bits_of::<T>() == 32 { single } else { double } }

// e^x - 1, for |x| up to 0.5.
fn exp_m1_series<T>(x: T) -> T {
    let inverse_factorials: [T; 14] = [
        0.5, 0.16666666666666666, 0.041666666666666664, 0.008333333333333333, 0.001388888888888889,
        0.0001984126984126984, 2.48015873015873e-5, 2.7557319223985893e-6, 2.755731922398589e-7, 2.505210838544172e-8,
        2.08767569878681e-9, 1.6059043836821613e-10, 1.1470745597729725e-11, 7.647163731819816e-13,
    ];
    x + x * x * power_series(x, inverse_factorials, terms_for::<T>(7, 14))
}

// sinh(x) / x - 1 from x², or sin(x) / x - 1 from -x², for |x| up to 1.
fn sine_series<T>(square: T) -> T {
    let inverse_factorials: [T; 8] = [
        0.16666666666666666, 0.008333333333333333, 0.0001984126984126984, 2.7557319223985893e-6, 2.505210838544172e-8,
        1.6059043836821613e-10, 7.647163731819816e-13, 2.8114572543455206e-15,
    ];
    square * power_series(square, inverse_factorials, terms_for::<T>(4, 8))
}

// cos(x) - 1 from -x², for |x| up to π/4.
fn cosine_series(square: f64) -> f64 {
    let inverse_factorials: [f64; 8] = [
        0.5, 0.041666666666666664, 0.001388888888888889, 2.48015873015873e-5, 2.755731922398589e-7, 2.08767569878681e-9,
        1.1470745597729725e-11, 4.779477332387385e-14,
    ];
    square * power_series(square, inverse_factorials, 8)
}

// What atanh(x) / x has after 1 + x²/3, from x², or the same of atan(x) / x from -x², for |x| up to 0.18.
fn inverse_tangent_tail<T>(square: T) -> T {
    let inverse_odds: [T; 11] = [
        0.2, 0.14285714285714285, 0.1111111111111111, 0.09090909090909091, 0.07692307692307693, 0.06666666666666667,
        0.058823529411764705, 0.05263157894736842, 0.047619047619047616, 0.043478260869565216, 0.04,
    ];
    square * square * power_series(square, inverse_odds, terms_for::<T>(3, 11))
}

fn inverse_tangent_series<T>(x: T, square: T) -> T {
    x + x * (square * 0.3333333333333333 + inverse_tangent_tail(square))
}
