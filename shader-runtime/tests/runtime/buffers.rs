use std::mem::offset_of;
use std::sync::atomic::{AtomicU32, Ordering};

use shader_runtime::__private::{Arg, Case, Content, Field, SliceUsage};
use shader_runtime::prelude::*;
use shader_runtime::testing::{self, Options};
use shader_runtime::{DeviceCopy, Error};

use crate::support::*;

#[test]
fn data_of_any_length_comes_back() -> Test {
    for gpu in testing::devices() {
        for len in [0, 1, 3, 1001] {
            let bytes: Vec<u8> = (0..len).map(|i| i as u8 | 1).collect();
            assert_eq!(gpu.buffer(&bytes)?.to_vec()?, bytes);
            assert_eq!(gpu.zeros::<Vec3>(len)?.to_vec()?, vec![Vec3::ZERO; len]);
        }
        assert_eq!(gpu.buffer(&[[0u32; 0]; 5])?.to_vec()?.len(), 5);
    }
    Ok(())
}

#[test]
fn a_large_transfer_takes_turns_with_its_staging_buffers() -> Test {
    let gpu = Options::default().always_stage().memory_budget(64 << 20).open();
    let words: Vec<u32> = (0..(35 << 18) + 3).collect();
    assert!(gpu.buffer(&words)?.to_vec()? == words);
    Ok(())
}

#[test]
fn parts_are_written_copied_and_read() -> Test {
    for gpu in testing::devices() {
        let (mut bytes, source) = (gpu.zeros::<u8>(9)?, gpu.buffer(&[7, 8, 9])?);
        bytes.slice_mut(1..=3).write(&[1, 2, 3])?;
        bytes.slice_mut(4..).slice_mut(1..3).copy_from(source.slice(1..))?;
        bytes.slice_mut(8..).write(&[5])?;
        assert_eq!(bytes.to_vec()?, [0, 1, 2, 3, 0, 8, 9, 0, 5]);
        let mut part = [0; 2];
        bytes.slice(2..).slice(..2).read(&mut part)?;
        assert_eq!(part, [2, 3]);

        assert_fails(bytes.write(&[1]), &["9 elements", "has 1", "slice_mut"]);
        assert_fails(bytes.copy_from(&source), &["9 elements", "has 3"]);
        assert_fails(bytes.read(&mut part), &["9 elements", "has 2"]);
    }
    Ok(())
}

#[test]
#[should_panic = "range 2..5 out of range for a buffer of length 4"]
fn a_slice_out_of_range_panics_like_rusts() {
    testing::device().zeros::<u32>(4).unwrap().slice(2..5);
}

#[test]
fn a_write_comes_after_the_work_that_is_queued() -> Test {
    for gpu in testing::devices() {
        let (mut x, mut y) = (gpu.buffer(&[1, 2])?, gpu.zeros(2)?);
        saxpy(&gpu, 1, &x, &mut y)?;
        x.write(&[10, 20])?;
        saxpy(&gpu, 1, &x, &mut y)?;
        assert_eq!(y.to_vec()?, [11, 22]);
    }
    Ok(())
}

#[test]
fn any_value_fills_any_range() -> Test {
    fn check<T: DeviceCopy + Copy + Default + PartialEq + std::fmt::Debug>(gpu: &Device, value: T) -> Test {
        for range in [0..0, 1..2, 4..8, 3..5000] {
            let (mut buffer, mut want) = (gpu.zeros::<T>(5001)?, vec![T::default(); 5001]);
            buffer.slice_mut(range.clone()).fill(value)?;
            want[range].fill(value);
            assert_eq!(buffer.to_vec()?, want);
        }
        Ok(())
    }
    for gpu in testing::devices() {
        check(&gpu, 7u8)?;
        check(&gpu, [1u8, 2, 1])?;
        check(&gpu, 0x0102u16)?;
        check(&gpu, Vec3::ONE)?;
        check(&gpu, Vec3A::new(1.0, 2.0, 3.0))?;
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
enum Paint {
    Bare = 3,
    Glossy(bool),
}

// SAFETY: the content is that of the type.
unsafe impl DeviceCopy for Paint {
    const CONTENT: Content =
        Content::of_enum(1, &[Case { tag: 3, fields: &[] }, Case { tag: 4, fields: &[Field::of::<bool>(1)] }]);
}

twins! {
    POKE = Shader::compute("poke", [1; 3]).value("uint word", 4).slice("uint", "data", SliceUsage::Write).main("data(0) = word;");
}

#[test]
fn bools_and_tags_are_checked_when_they_come_back() -> Test {
    let gpu = testing::device();
    assert_fails(gpu.zeros::<Paint>(2)?.to_vec(), &["element 0", "Paint", "zeros"]);
    let mut paints = gpu.buffer(&[Paint::Bare; 2])?;
    run(&gpu, *POKE, 1, &[Arg::value(&0x0104_0903u32), Arg::slice_mut(&mut paints)])?;
    assert_eq!(paints.to_vec()?, [Paint::Bare, Paint::Glossy(true)]);

    run(&gpu, *POKE, 1, &[Arg::value(&0x0204_0104u32), Arg::slice_mut(&mut paints)])?;
    let mut kept = [Paint::Bare; 2];
    assert!(matches!(paints.read(&mut kept), Err(Error::InvalidValue { index: 1, .. })));
    assert_eq!(kept, [Paint::Bare; 2]);
    Ok(())
}

#[test]
fn atomics_cross_in_structs() -> Test {
    #[repr(C)]
    struct Counter(u8, [AtomicU32; 2]);
    // SAFETY: the content is that of the type.
    unsafe impl DeviceCopy for Counter {
        const CONTENT: Content =
            Content::of_struct(&[Field::of::<u8>(0), Field::of::<[AtomicU32; 2]>(offset_of!(Self, 1))]);
    }
    let back = testing::device().buffer(&[1, 4].map(|n| Counter(n, [2, 3].map(AtomicU32::new))))?.to_vec()?;
    assert_eq!((back[1].0, back[1].1[1].load(Ordering::Relaxed)), (4, 3));
    Ok(())
}

#[test]
fn a_failed_allocation_leaves_the_device_and_its_data() -> Test {
    let gpu = Options::default().always_stage().memory_budget(1 << 20).open();
    let mut kept = gpu.zeros::<u32>(150_000)?;
    assert_fails(gpu.zeros::<f32>(1 << 45), &["35184372088832 `f32`s", "past the device's limit", "split"]);
    assert_fails(gpu.zeros::<Mat4>(usize::MAX), &["past the device's limit"]);
    assert!(matches!(gpu.zeros::<u32>(150_000), Err(Error::OutOfMemory)));
    assert!(matches!(kept.write(&vec![1; 150_000]), Err(Error::OutOfMemory)));
    assert_eq!(kept.slice(..4).to_vec()?, [0; 4]);

    kept.fill(1)?;
    drop(kept);
    assert_eq!(gpu.zeros::<u32>(150_000)?.slice(..1).to_vec()?, [0], "what was dropped makes room");
    Ok(())
}

#[test]
fn dropped_buffers_do_not_pile_up() -> Test {
    let gpu = testing::device();
    let (mut sum, mut peak) = (gpu.zeros(1)?, 0);
    for _ in 0..10_000 {
        saxpy(&gpu, 1, &gpu.buffer(&[1; 20_000])?, &mut sum)?;
        peak = peak.max(testing::allocated_bytes(&gpu));
    }
    assert_eq!(sum.to_vec()?, [10_000]);
    assert!(peak < 140 << 20, "{peak} bytes were held, of 800 million");
    assert!(testing::allocated_bytes(&gpu) < 1 << 10);
    Ok(())
}
