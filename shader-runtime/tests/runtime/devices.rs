use std::fs;
use std::time::Duration;

use shader_runtime::Error;
use shader_runtime::prelude::*;
use shader_runtime::testing::{self, Options};

use crate::support::*;

#[test]
fn devices_are_listed_best_first_and_chosen_by_index_or_name() -> Test {
    let found = Device::list()?;
    assert!(found.is_sorted_by_key(|info| info.kind));
    let last = &found[found.len() - 1];
    assert_eq!(Device::choose(&last.index.to_string())?.info(), last);
    assert_eq!(Device::choose(&found[0].name.to_uppercase())?.info(), &found[0]);
    assert_fails(Device::choose("abacus"), &["`abacus`", &format!("0: {}", found[0].name)]);
    Ok(())
}

#[test]
#[ignore = "run by the_environment_chooses_the_device_and_may_have_none"]
fn says_why_there_is_no_device() {
    println!("{}", Device::new().expect_err("there should be no device"));
}

#[test]
fn the_environment_chooses_the_device_and_may_have_none() {
    let says = |environment| run_alone("devices::says_why_there_is_no_device", &["--nocapture"], environment).0;
    assert!(says(&[("SHADER_DEVICE", "abacus")]).contains("no device matches `abacus`"));
    let without = says(&[("VK_ICD_FILENAMES", "none.json"), ("VK_DRIVER_FILES", "none.json")]);
    assert!(without.contains("no Vulkan 1.2 device") && without.contains("mesa-vulkan-drivers"), "{without}");
}

#[test]
fn a_lost_device_fails_every_call() -> Test {
    let gpu = testing::device();
    let (x, mut y, mut image) = (gpu.buffer(&[1])?, gpu.zeros(1)?, gpu.image::<R8Unorm>([1, 1])?);
    saxpy(&gpu, 1, &x, &mut y)?;
    gpu.flush()?;
    saxpy(&gpu, 1, &x, &mut y)?;
    testing::lose(&gpu);
    let results = [
        saxpy(&gpu, 1, &x, &mut y),
        saxpy(&gpu, 1, &x, y.slice_mut(..0)),
        gpu.finish(),
        gpu.flush(),
        gpu.zeros::<u32>(0).map(drop),
        gpu.timestamp().map(drop),
        y.to_vec().map(drop),
        y.write(&[1]),
        y.fill(1),
        y.copy_from(&x),
        image.to_vec().map(drop),
        image.generate_mipmaps(),
        gpu.render(&mut image).end(),
    ];
    for (index, result) in results.into_iter().enumerate() {
        assert!(matches!(result, Err(Error::DeviceLost)), "call {index} gave {result:?}");
    }
    Ok(())
}

#[test]
fn buffers_outlive_the_handle_to_their_device() -> Test {
    fn shareable<T: Send + Sync>(value: T) -> T {
        value
    }
    let buffer = shareable(shareable(testing::device()).buffer(&[5u32])?);
    assert_eq!(buffer.to_vec()?, [5]);
    Ok(())
}

#[test]
fn the_pipeline_cache_is_kept_on_disk_unless_it_is_damaged() -> Test {
    let folder = folder("pipeline-cache").join("new");
    let loads = || -> Result<bool, Error> {
        let gpu = Options::default().cache_folder(&folder).open();
        let mut y = gpu.zeros(1)?;
        saxpy(&gpu, 3, &gpu.buffer(&[2])?, &mut y)?;
        assert_eq!(y.to_vec()?, [6]);
        Ok(testing::loaded_pipeline_cache(&gpu))
    };
    assert_eq!([loads()?, loads()?], [false, true]);
    let files: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 1);
    let good = fs::read(&files[0]).unwrap();
    let mut flipped = good.clone();
    flipped[20] ^= 1;
    for bad in [&flipped, &good[..good.len() - 1], &good[8..], &[]] {
        fs::write(&files[0], bad).unwrap();
        assert_eq!([loads()?, loads()?], [false, true]);
    }
    fs::remove_dir_all(&folder).unwrap();
    fs::write(&folder, "a file where the folder should be").unwrap();
    assert_eq!([loads()?, loads()?], [false, false]);
    Ok(())
}

#[test]
fn timestamps_are_ordered_and_labels_span_batches() -> Test {
    let [gpu, other] = testing::devices();
    let (mut x, mut y) = (gpu.zeros(100_000)?, gpu.zeros(100_000)?);
    x.set_name("x\0 with a NUL");
    let (outer, start) = (gpu.label("outer"), gpu.timestamp()?);
    for _ in 0..2 {
        let _inner = gpu.label("inner");
        saxpy(&gpu, 1, &x, &mut y)?;
        gpu.flush()?;
    }
    let end = gpu.timestamp()?;
    drop((outer, gpu.timestamp()?));
    assert!(end.since(&start)? > Duration::ZERO);
    assert_eq!(start.since(&end)?, Duration::ZERO);
    assert_fails(end.since(&other.timestamp()?), &["another `Device`"]);
    Ok(())
}
