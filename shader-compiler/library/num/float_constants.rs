//! The constants of `f32` and `f64`, and those of their `consts` modules.

impl f32 {
    const MANTISSA_DIGITS: u32 = 24;
    const DIGITS: u32 = 6;
    const EPSILON: f32 = 1.1920929e-7;
    const MIN: f32 = -3.4028235e38;
    const MAX: f32 = 3.4028235e38;
    const MIN_POSITIVE: f32 = 1.17549435e-38;
    const MIN_EXP: i32 = -125;
    const MAX_EXP: i32 = 128;
    const MIN_10_EXP: i32 = -37;
    const MAX_10_EXP: i32 = 38;
    const NAN: f32 = gpu_bitcast(0x7FC0_0000u32);
    const INFINITY: f32 = gpu_bitcast(0x7F80_0000u32);
    const NEG_INFINITY: f32 = gpu_bitcast(0xFF80_0000u32);
}

impl f64 {
    const MANTISSA_DIGITS: u32 = 53;
    const DIGITS: u32 = 15;
    const EPSILON: f64 = 2.220446049250313e-16;
    const MIN: f64 = -1.7976931348623157e308;
    const MAX: f64 = 1.7976931348623157e308;
    const MIN_POSITIVE: f64 = 2.2250738585072014e-308;
    const MIN_EXP: i32 = -1021;
    const MAX_EXP: i32 = 1024;
    const MIN_10_EXP: i32 = -307;
    const MAX_10_EXP: i32 = 308;
    const NAN: f64 = f32::NAN as f64;
    const INFINITY: f64 = f32::INFINITY as f64;
    const NEG_INFINITY: f64 = f32::NEG_INFINITY as f64;
}

impl<T: Float> T {
    const RADIX: u32 = 2;

    const PI: T = 3.141592653589793;
    const TAU: T = 6.283185307179586;
    const FRAC_PI_2: T = 1.5707963267948966;
    const FRAC_PI_3: T = 1.0471975511965979;
    const FRAC_PI_4: T = 0.7853981633974483;
    const FRAC_PI_6: T = 0.5235987755982989;
    const FRAC_PI_8: T = 0.39269908169872414;
    const FRAC_1_PI: T = 0.3183098861837907;
    const FRAC_2_PI: T = 0.6366197723675814;
    const FRAC_2_SQRT_PI: T = 1.1283791670955126;
    const SQRT_2: T = 1.4142135623730951;
    const FRAC_1_SQRT_2: T = 0.7071067811865476;
    const E: T = 2.718281828459045;
    const LN_2: T = 0.6931471805599453;
    const LN_10: T = 2.302585092994046;
    const LOG2_E: T = 1.4426950408889634;
    const LOG2_10: T = 3.321928094887362;
    const LOG10_E: T = 0.4342944819032518;
    const LOG10_2: T = 0.3010299956639812;
    const EULER_GAMMA: T = 0.5772156649015329;
    const GOLDEN_RATIO: T = 1.618033988749895;
}
