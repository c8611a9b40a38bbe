//! Under `float = "exact"`, quotients and roots have the CPU's bits. `shader-ir` tests the same with a loose device.

use shader_runtime::prelude::*;

use crate::dice::Dice;
use crate::{Outcome, count, declared, support};

macro_rules! rounding {
    ($($test:ident: $float:ident in $bits:ident,)*) => {$(
        #[test]
        fn $test() -> Outcome {
            #[shader(compute, workgroup_size(32), float = "exact")]
            fn kernel(#[builtin(global_invocation_id)] id: UVec3, input: &[[$float; 2]], output: &mut [[$float; 4]]) {
                if let Some(&[a, b]) = input.get(id.x as usize) {
                    output[id.x as usize] = [a / b, a.sqrt(), b / 3.0, a / 4.0];
                }
            }
            validate!(kernel);
            assert_eq!(count(kernel::SPIRV, "Sqrt"), 0);
            assert!(!declared(kernel::SPIRV, "OpCapability").contains(&"Int64".into()));

            let least = $float::from_bits(1);
            let edges = [0.0, least, 3.0 * least, $float::MIN_POSITIVE, 1.0, 2.0, 41.0, $float::MAX, $float::INFINITY];
            let edges = || edges.into_iter().flat_map(|it| [it, -it]).chain([$float::NAN]);
            let dice = Dice::new(41);
            let random = || $float::from_bits(dice.bits() as $bits >> dice.pick(&[0, 0, 1, 2, 12]));
            let pairs = edges().flat_map(|a| edges().map(move |b| [a, b]));
            let input: Vec<_> = pairs.chain((0..5000).map(|_| [random(), random()])).collect();
            let mut want = vec![[0.0; 4]; input.len()];
            kernel::run_on_cpu(input.len(), &input, &mut want);

            let gpu = support::gpu();
            let mut output = gpu.zeros(input.len())?;
            let result = kernel::dispatch(&gpu, input.len(), &gpu.buffer(&input)?, &mut output);
            if !support::ran(&gpu, result) {
                return Ok(());
            }
            let bits = |it: $float| if it.is_nan() { None } else { Some(it.to_bits()) };
            for ((got, want), input) in output.to_vec()?.into_iter().zip(want).zip(input) {
                assert_eq!(got.map(bits), want.map(bits), "for {input:?}");
            }
            Ok(())
        }
    )*};
}

rounding! {
    of_f32: f32 in u32,
    of_f64: f64 in u64,
}
