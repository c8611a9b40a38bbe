//! What the host accepts as a value of a `#[shader]` type is what rustc and the GPU take for one.

#![allow(dead_code, nonstandard_style, clippy::enum_clike_unportable_variant, clippy::eq_op)]

#[path = "../support/mod.rs"]
mod support;

use std::fmt::Debug;

use shader_runtime::ash::vk;
use shader_runtime::prelude::*;
use shader_runtime::{DeviceCopy, Error};

/// Reads a `T` whose words all hold `word`, as any Vulkan program could leave it.
fn read_words<T: DeviceCopy>(gpu: &Device, word: u32) -> Result<T, Error> {
    let buffer = gpu.zeros::<T>(4)?;
    gpu.finish()?;
    let (raw, place) = (gpu.raw(), buffer.raw());
    let (device, stage) = (&raw.device, vk::PipelineStageFlags::TRANSFER);
    let barrier = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::TRANSFER_WRITE);
    let (barrier, readers) =
        ([barrier.dst_access_mask(vk::AccessFlags::MEMORY_READ)], stage | vk::PipelineStageFlags::HOST);
    // SAFETY: the runtime is idle, and the range is aligned.
    support::run_commands(&raw, |commands| unsafe {
        device.cmd_fill_buffer(commands, place.buffer, place.offset, place.range, word);
        device.cmd_pipeline_barrier(commands, stage, readers, Default::default(), &barrier, &[], &[]);
    })?;
    Ok(buffer.slice(..1).to_vec()?.remove(0))
}

#[track_caller]
fn assert_refused<T: DeviceCopy>(gpu: &Device, words: &[u32]) {
    for &word in words {
        assert!(matches!(read_words::<T>(gpu, word), Err(Error::InvalidValue { .. })), "{word:#x} was accepted");
    }
}

#[track_caller]
fn assert_come_back<T: DeviceCopy + PartialEq + Debug>(gpu: &Device, values: &[T]) {
    assert_eq!(gpu.buffer(values).unwrap().to_vec().unwrap(), values);
}

/// Declares an enum, and a test that its values cross both ways and that the GPU makes and matches the same ones.
macro_rules! tags {
    ($test:ident { $($items:tt)* } values [$($value:expr),*] refuses $refused:expr) => {
        mod $test {
            use shader_runtime::prelude::*;

            #[shader]
            mod types {
                $($items)*

                pub fn value(index: u32) -> E {
                    use E::*;
                    [$($value),*][index as usize]
                }
            }

            #[shader(compute, workgroup_size(1))]
            fn kernel(#[builtin(global_invocation_id)] id: UVec3, values: &mut [types::E], equal: &mut [bool]) {
                equal[id.x as usize] = values[id.x as usize] == types::value(id.x);
                values[id.x as usize] = types::value(id.x);
            }

            #[test]
            fn agree() -> Result<(), shader_runtime::Error> {
                let (gpu, count) = (crate::support::gpu(), [$(stringify!($value)),*].len());
                let want: Vec<_> = (0..count as u32).map(types::value).collect();
                crate::assert_come_back(&gpu, &want);
                crate::assert_refused::<types::E>(&gpu, &$refused);
                let (mut values, mut equal) = (gpu.buffer(&want)?, gpu.zeros(count)?);
                kernel::dispatch(&gpu, count, &mut values, &mut equal)?;
                assert_eq!((values.to_vec()?, equal.to_vec()?), (want, vec![true; count]));
                Ok(())
            }
        }
    };
}

tags!(typed_by_the_repr {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(u8)]
    pub enum E { A(u16) = !0 >> 1, B, C { on: bool } = !1 % 7, D() = 1 << 3, F {} }
} values [A(9), B, C { on: true }, D(), F {}] refuses [0, 1, 255, 254, 0x0202]);

tags!(negative {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C, i16)]
    pub enum E { A(u8) = -2, B(f32), C, D(bool) = 1 << 15 >> 14 << 2 }
} values [A(1), B(2.0), C, D(false)] refuses [1, 8, 0xFE, 0x0202_FFF8]);

tags!(wide_and_past_the_sign_of_a_word {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(i64)]
    pub enum E { A(u32) = 0x7FFF_FFFF, B, C = 0xFFFF_FFFF }
} values [A(3), B, C] refuses [0, !0, 1 << 31]);

tags!(without_fields_and_not_castable {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(u32, align(8))]
    pub enum E { A() = !0 / 3, B {}, C = 4 }
} values [A(), B {}, C] refuses [0, 1]);

tags!(as_in_c {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    pub enum E { A = -1, B, C = 300 }
} values [A, B, C] refuses [1, 255, 44]);

tags!(from_constants {
    pub const fn sum<const A: u16, const B: u16>() -> u16 { A + B }
    impl E { const BASE: u16 = 600; }
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(u16)]
    pub enum E { A(u8) = Self::BASE, B = sum::<1, 2>(), C(bool) = (1 < 2) as u16 }
} values [A(1), B, C(true)] refuses [0, 2, 88]);

tags!(under_cfg {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[cfg_attr(test, repr(u16))]
    #[repr(C)]
    pub enum E {
        #[cfg(not(test))]
        Gone(u64),
        #[cfg_attr(test, cfg(not(test)))]
        AlsoGone,
        A(#[cfg(not(test))] u32, bool),
        B { #[cfg(test)] x: u8 },
    }
} values [A(true), B { x: 7 }] refuses [2, 3, 0x0002_0000]);

#[test]
fn a_users_own_integer_names_do_not_change_a_tag() {
    mod shadowed {
        type u16 = core::primitive::u8;
        type u64 = core::primitive::u8;

        #[shader_runtime::shader]
        #[derive(Debug, PartialEq)]
        #[repr(r#u16)]
        pub enum E {
            A(bool) = 0x0101,
            B = 5,
        }
    }
    let gpu = support::gpu();
    assert_come_back(&gpu, &[shadowed::E::A(true), shadowed::E::B]);
    assert_refused::<shadowed::E>(&gpu, &[1, 0x0105, 0x0002_0101]);
}

#[test]
fn bools_are_found_behind_parameters_arrays_and_cfg() -> Result<(), Error> {
    #[shader]
    #[derive(Debug, PartialEq)]
    #[repr(transparent)]
    struct Wrapper<T>(#[cfg(not(test))] u64, T);

    #[shader]
    #[derive(Debug, PartialEq)]
    #[repr(u8)]
    enum Maybe<T, const N: usize> {
        No = 7,
        Yes([T; N]) = 1,
    }

    let gpu = support::gpu();
    assert_eq!(
        read_words::<Maybe<Wrapper<bool>, 3>>(&gpu, 0x0100_0001)?,
        Maybe::Yes([false, false, true].map(Wrapper))
    );
    assert_eq!(read_words::<Maybe<Wrapper<bool>, 3>>(&gpu, 0x0909_0907)?, Maybe::No, "padding holds anything");
    assert_refused::<Maybe<Wrapper<bool>, 3>>(&gpu, &[0, 0x0200_0001]);
    assert_refused::<Wrapper<BVec3>>(&gpu, &[0x0002_0000]);
    Ok(())
}

/// Whether a type has `DeviceCopy`: an inherent constant hides a trait's where its bound holds.
macro_rules! crosses {
    ($ty:ty) => {{
        struct Probe<T>(T);
        trait Otherwise {
            const CROSSES: bool = false;
        }
        impl<T> Otherwise for Probe<T> {}
        impl<T: DeviceCopy> Probe<T> {
            const CROSSES: bool = true;
        }
        Probe::<$ty>::CROSSES
    }};
}

#[test]
fn types_whose_bytes_are_not_known_do_not_cross() {
    #[shader]
    #[repr(C, usize)]
    enum HostSized {
        A(u8),
    }
    #[shader]
    #[repr(transparent)]
    enum Untagged {
        A(bool),
    }
    #[shader]
    enum Empty {}
    #[shader]
    struct Holds<T>(T);

    assert!(crosses!(Holds<bool>));
    let others = [
        crosses!(HostSized),
        crosses!(Untagged),
        crosses!(Holds<Empty>),
        crosses!(Holds<char>),
        crosses!(shader_runtime::glam::BVec4A),
    ];
    assert_eq!(others, [false; 5]);
}
