//! A method that panics on the CPU gives an error with the same message on the GPU.

use shader_runtime::prelude::*;

use crate::record::slots::{Slot, record};

macro_rules! panicking {
    ($zero:ident; $($expression:expr,)*) => {
        const EXPRESSIONS: &[&str] = &[$(stringify!($expression)),*];

        #[shader(compute, workgroup_size(1))]
        fn kernel(chosen: u32, $zero: i32, output: &mut [Slot]) {
            let mut case = 0;
            $(
                case += 1;
                if case == chosen {
                    record($expression, output, 0, 4);
                }
            )*
        }
    };
}

panicking! {
    zero;
    (i32::MAX + zero).strict_add(1),
    (i32::MIN + zero).strict_sub(1),
    (i32::MAX + zero).strict_mul(2),
    (i32::MIN + zero).strict_neg(),
    (i32::MIN + zero).strict_abs(),
    (i32::MIN + zero).strict_div(-1),
    (i32::MIN + zero).strict_rem(-1),
    (i32::MIN + zero).div_euclid(-1),
    (i32::MIN + zero).rem_euclid(-1),
    (i32::MIN + zero).abs(),
    zero.strict_shl(32),
    zero.strict_shr(32),
    zero.strict_add_unsigned(u32::MAX),
    zero.strict_sub_unsigned(u32::MAX),
    (zero as u32).strict_add_signed(-1),
    (zero as u32).strict_sub_signed(1),
    (zero + 3).pow(40),
    (zero + 3).strict_pow(40),
    7i32.wrapping_div(zero),
    7i32.wrapping_rem(zero),
    7i32.saturating_div(zero),
    7u32.div_ceil(zero as u32),
    7u32.next_multiple_of(zero as u32),
    (!zero as u32).next_multiple_of(2),
    (!zero as u32).next_power_of_two(),
    (zero - 1).isqrt(),
    zero.ilog2(),
    zero.ilog10(),
    7i32.ilog(zero + 1),
    1f32.clamp(2.0, zero as f32),
    f16::ONE.clamp(f16::ONE, f16::from_f32(zero as f32)),
    'a'.to_digit(zero as u32),
    char::from_digit(1, zero as u32 + 37),
    IVec2::splat(i32::MIN + zero).abs(),
    IVec2::splat(i32::MAX + zero).element_sum(),
    IVec2::splat(i32::MAX + zero).length_squared(),
    BVec2::TRUE.test(zero as usize + 2),
    Mat2::IDENTITY.col(zero as usize + 2),
    Mat2::IDENTITY.row(zero as usize + 2),
    Mat2::from_mat3_minor(Mat3::IDENTITY, 0, zero as usize + 3),
}

/// The message with which a case panics. Some do so only with overflow checks.
fn message_on_cpu(chosen: u32) -> Option<String> {
    let payload = std::panic::catch_unwind(|| kernel(chosen, 0, &mut [Slot::default(); 4])).err()?;
    payload.downcast_ref::<&str>().map(|text| text.to_string()).or_else(|| payload.downcast_ref().cloned())
}

#[test]
fn messages_are_the_cpus() -> Result<(), shader_runtime::Error> {
    crate::support::validate(kernel::SPIRV);
    // An error goes to whoever next waits on the device, so no other test may share this one.
    let gpu = Device::new()?;
    for (chosen, text) in (1..).zip(EXPRESSIONS) {
        let want = message_on_cpu(chosen);
        assert!(want.is_some() || !cfg!(debug_assertions), "`{text}` does not panic on the CPU");

        let mut output = gpu.zeros::<Slot>(4)?;
        if !crate::support::ran(&gpu, kernel::dispatch(&gpu, 1, chosen, 0, &mut output)) {
            return Ok(());
        }
        match (want, gpu.finish().err().map(|error| error.to_string())) {
            (Some(want), Some(got)) => assert!(got.contains(&want), "`{text}`: CPU {want:?}, GPU {got:?}"),
            (want, got) => assert_eq!(got, want, "`{text}`"),
        }
    }
    Ok(())
}
