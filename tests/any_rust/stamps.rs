//! A macro writes the same entry point in several places, where its names mean different things.

use shader_runtime::{Error, shader};

use crate::support;

macro_rules! answer {
    () => {{
        #[shader(compute, workgroup_size(1))]
        fn kernel(out: &mut [u32]) {
            out[0] = value();
        }
        let gpu = support::gpu();
        let mut out = gpu.zeros(1)?;
        kernel::dispatch(&gpu, 1, &mut out)?;
        out.to_vec()?[0]
    }};
}

macro_rules! modules {
    ($($name:ident = $value:literal),*) => {$(
        mod $name {
            fn value() -> u32 {
                $value
            }

            #[shader_runtime::shader(compute, workgroup_size(1))]
            pub fn kernel(out: &mut [u32]) {
                out[0] = value();
            }
        }
    )*};
}

modules!(first = 1, second = 2);

#[test]
fn each_module_has_its_own() -> Result<(), Error> {
    let gpu = support::gpu();
    let (mut a, mut b) = (gpu.zeros(1)?, gpu.zeros(1)?);
    first::kernel::dispatch(&gpu, 1, &mut a)?;
    second::kernel::dispatch(&gpu, 1, &mut b)?;
    assert_eq!([a.to_vec()?, b.to_vec()?], [[1], [2]]);
    Ok(())
}

#[test]
fn each_block_has_its_own() -> Result<(), Error> {
    fn value() -> u32 {
        3
    }
    let outer = answer!();
    let inner = {
        fn value() -> u32 {
            4
        }
        answer!()
    };
    assert_eq!([outer, inner], [3, 4]);
    Ok(())
}

macro_rules! tests {
    ($($name:ident: $value:literal),*) => {$(
        #[test]
        fn $name() -> Result<(), Error> {
            fn value() -> u32 {
                $value
            }
            assert_eq!(answer!(), $value);
            Ok(())
        }
    )*};
}

tests!(each_round: 5, of_one_call: 6, has_its_own: 7);
tests!(and_so_has: 8, each_of_another: 9);
