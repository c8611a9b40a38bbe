//! A macro's `$e` stays one operand, for rustc too, in every item that `#[shader]` writes out again.

use shader_runtime::Error;
use shader_runtime::prelude::*;

const ONE: u32 = 1;
const TWO: u32 = 2;

macro_rules! items {
    ($name:ident: $e:expr) => {
        mod $name {
            use super::*;

            #[shader]
            const CONSTANT: u32 = $e * 10;
            #[shader]
            static STATIC: u32 = 33 - $e;
            #[shader]
            const RECEIVER: u32 = $e.pow(3) + 3;

            #[shader]
            mod inner {
                #[allow(unused_imports, reason = "some of the expressions have names")]
                use super::*;
                pub const CONSTANT: u32 = $e * 10;
            }

            #[shader]
            #[repr(u32)]
            enum Tag {
                Only = $e * 10,
            }

            #[shader]
            struct Row([u8; ($e * 10) as usize]);

            impl Row {
                #[shader]
                fn scaled(by: u32) -> u32 {
                    $e * by
                }
            }

            fn all() -> [u32; 7] {
                let len = Row([0; 30]).0.len() as u32;
                [CONSTANT, STATIC, RECEIVER, inner::CONSTANT, Tag::Only as u32, len, Row::scaled(10)]
            }

            #[shader(compute, workgroup_size(1))]
            fn kernel(out: &mut [[u32; 7]]) {
                out[0] = all();
            }

            #[test]
            fn each_item_gives_thirty() -> Result<(), Error> {
                let gpu = crate::support::gpu();
                let mut out = gpu.zeros(1)?;
                kernel::dispatch(&gpu, 1, &mut out)?;
                assert_eq!([all(), out.to_vec()?[0]], [[30; 7]; 2]);
                Ok(())
            }
        }
    };
}

items!(literals: 1u32 + 2u32);
items!(names_that_could_be_bounds: ONE + TWO);
items!(ending_in_a_block: ONE + if ONE < TWO { TWO } else { 0 });

mod lengths {
    pub const N: usize = 3;
}

macro_rules! instance {
    ($value:expr) => {
        #[shader(compute, workgroup_size(1), instances($value))]
        fn generic<const N: i32>(
            named: [i32; lengths::N],
            labelled: [i32; 'len: {
                if ONE < TWO {
                    break 'len 2;
                }
                1
            }],
            out: &mut [i32],
        ) {
            out[0] = N + named[2] + labelled[1];
        }
    };
}

instance!(-1);

#[test]
fn an_instance_changes_only_its_own_parameters() -> Result<(), Error> {
    let gpu = crate::support::gpu();
    let mut out = gpu.zeros(1)?;
    generic::<-1>::dispatch(&gpu, 1, [0, 0, 20], [0, 300], &mut out)?;
    assert_eq!(out.to_vec()?, [319]);
    Ok(())
}
