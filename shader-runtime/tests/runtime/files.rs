use std::fs;

use image::{GrayAlphaImage, GrayImage, ImageBuffer, Luma};
use shader_runtime::prelude::*;
use shader_runtime::testing;

use crate::allocations::held_by;
use crate::support::*;

#[test]
fn a_saved_image_loads_as_it_was() -> Test {
    let (gpu, folder) = (testing::device(), folder("saved"));
    let (path, bytes): (_, Vec<_>) = (folder.join("ramp.PNG"), (0..=255).map(|n| [n, 255 - n, 7, n]).collect());
    gpu.image_from::<Rgba8Srgb>([16, 16], &bytes)?.save(&path)?;
    assert_eq!(gpu.load_image::<Rgba8Srgb>(&path)?.to_vec()?, bytes);
    assert_eq!(gpu.load_image::<Rgba8Unorm>(&path)?.to_vec()?, bytes);
    assert_eq!(gpu.load_image::<Bgra8Unorm>(&path)?.to_vec()?[1], [7, 254, 1, 1]);

    gpu.image_from::<R32Float>([3, 1], &[-1.0, 0.25, 9.0])?.save(&path)?;
    assert_eq!(
        gpu.load_image::<Rgba16Unorm>(&path)?.to_vec()?,
        [0, 16_384, 65_535].map(|grey| [grey, grey, grey, 65_535])
    );

    gpu.image_from::<Rgba8Unorm>([1, 1], &[[200, 100, 50, 0]])?.save(folder.join("dot.jpg"))?;
    fs::rename(folder.join("dot.jpg"), &path).unwrap();
    let color = Rgba8Unorm::decode(gpu.load_image::<Rgba8Unorm>(&path)?.to_vec()?[0]);
    assert!(color.abs_diff_eq(Rgba8Unorm::decode([200, 100, 50, 255]), 0.02), "the contents tell the format");
    Ok(())
}

#[test]
fn grey_and_deep_files_load() -> Test {
    let (gpu, path) = (testing::device(), folder("grey").join("grey.png"));
    GrayAlphaImage::from_raw(1, 1, vec![9, 70]).unwrap().save(&path).unwrap();
    assert_eq!(gpu.load_image::<Rgba8Unorm>(&path)?.to_vec()?, [[9, 9, 9, 70]]);
    ImageBuffer::from_pixel(1, 1, Luma([1234u16])).save(&path).unwrap();
    assert_eq!(gpu.load_image::<R16Unorm>(&path)?.to_vec()?, [1234]);
    Ok(())
}

#[test]
fn bad_files_are_named() -> Test {
    let (gpu, folder) = (testing::device(), folder("bad-files"));
    let (image, path) = (gpu.image::<Rgba8Unorm>([64, 64])?, folder.join("picture.png"));
    assert_fails(gpu.load_image::<R8Unorm>(&path), &["picture.png"]);
    assert_fails(image.save(folder.join("picture.gif")), &["picture.gif", "`.png`"]);
    assert_fails(image.save(folder.join("missing/picture.png")), &["missing"]);
    image.save(&path)?;
    let good = fs::read(&path).unwrap();
    for bad in [&good[..good.len() / 2], b"words", b""] {
        fs::write(&path, bad).unwrap();
        assert_fails(gpu.load_image::<R8Unorm>(&path), &["picture.png", "not a sound PNG or JPEG"]);
    }
    Ok(())
}

/// A grey PNG whose header claims a square of the given side, and whose data is one pixel.
fn claim_side(path: &std::path::Path, side: u32) {
    GrayImage::new(1, 1).save(path).unwrap();
    let mut bytes = fs::read(path).unwrap();
    bytes[16..24].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
    let shift = |crc: u32, _| if crc & 1 == 1 { crc >> 1 ^ 0xEDB8_8320 } else { crc >> 1 };
    let crc = !bytes[12..29].iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
    bytes[29..33].copy_from_slice(&crc.to_be_bytes());
    fs::write(path, bytes).unwrap();
}

#[test]
fn a_huge_picture_is_refused_from_its_header() {
    let gpu = testing::Options::default().limits(|limits| limits.max_image_dimension2_d = 8192).open();
    let path = folder("huge").join("huge.png");
    let (_, peak) = held_by(|| {
        claim_side(&path, 23_000);
        assert_fails(gpu.load_image::<R8Unorm>(&path), &["huge.png", "23000×23000", "maxImageDimension2D"]);
        claim_side(&path, 8192);
        assert_fails(gpu.load_image::<Rgba32Float>(&path), &["huge.png", "512 MiB"]);
    });
    assert!(peak < 2 << 20, "{peak} bytes were allocated");
}

#[test]
fn a_picture_is_not_widened_on_its_way_to_a_narrow_format() -> Test {
    let (gpu, path) = (testing::device(), folder("narrow").join("narrow.png"));
    let picture = GrayImage::from_fn(1024, 512, |x, y| Luma([(x ^ y) as u8]));
    picture.save(&path).unwrap();
    let mut loaded = None;
    let (_, peak) = held_by(|| loaded = Some(gpu.load_image::<R8Unorm>(&path)));
    assert!(peak < 4 * picture.len() as isize, "{peak} bytes were allocated");
    assert!(loaded.unwrap()?.to_vec()? == picture.into_raw());
    Ok(())
}
