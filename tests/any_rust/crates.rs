//! Published crates, as they are.

use std::hash::Hasher;

use rand_core::{RngCore, SeedableRng};

use crate::digest;

fn from_libm(n: u32) -> u32 {
    let x = (n % 200) as f32 / 64.0;
    let rough = libm::erff(x) + libm::sinf(x) + libm::powf(x, 1.5) + libm::cbrtf(x);
    (rough * 64.0 + 0.31) as u32 ^ libm::fmodf(n as f32, 7.0).to_bits() ^ libm::sqrtf(x).to_bits()
}

fn from_the_num_crates(n: u32) -> u32 {
    fn orbit<T: num_traits::Num + Copy>(c: num_complex::Complex<T>) -> T {
        (c * c + c).norm_sqr()
    }
    let (re, im) = ((n % 9) as i32 - 4, (n / 9 % 9) as i32 - 4);
    let float = orbit(num_complex::Complex::new(re as f32, im as f32) * 0.5);
    orbit(num_complex::Complex::new(re, im)) as u32 + num_traits::cast::<f32, u32>(float * 16.0).unwrap()
}

fn from_the_generators(n: u32) -> u32 {
    let seed = u64::from(n);
    digest([
        rand_pcg::Pcg32::new(seed, 7).next_u64(),
        rand_pcg::Pcg64::seed_from_u64(seed).next_u64(),
        rand_xoshiro::Xoshiro128PlusPlus::seed_from_u64(seed).next_u64(),
    ])
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq)]
    struct Access: u32 {
        const READ = 1;
        const WRITE = 4;
        const BOTH = Self::READ.bits() | Self::WRITE.bits();
        const RUN = 32;
    }
}

fn from_bitflags(n: u32) -> u32 {
    let access = Access::from_bits_truncate(n) - Access::RUN;
    (!access).bits()
        + access.iter().count() as u32 * 10_000
        + access.contains(Access::BOTH) as u32 * 100
        + Access::from_bits(n).is_some() as u32 * 1000
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Texel(u8, u8, u16);

fn from_bytemuck(n: u32) -> u32 {
    let (Texel(a, b, c), blank): (_, Texel) = (bytemuck::cast(n), bytemuck::Zeroable::zeroed());
    bytemuck::cast(Texel(b, blank.0 + a / 2, !c))
}

fn from_the_hashers(n: u32) -> u32 {
    let mut hasher = siphasher::sip::SipHasher13::new_with_keys(1, 2);
    hasher.write_u32(n);
    hasher.write(&[n as u8; 11]);
    digest([hasher.finish(), wyhash::wyhash(&n.to_le_bytes(), 3)])
}

fn from_fastnoise(n: u32) -> u32 {
    let mut noise = fastnoise_lite::FastNoiseLite::new();
    noise.set_noise_type(Some(fastnoise_lite::NoiseType::Value));
    (noise.get_noise_2d((n % 1000) as f32 * 7.0, 3.0) * 64.0 + 100.31) as u32
}

cases!(
    from_libm,
    from_the_num_crates,
    from_the_generators,
    from_bitflags,
    from_bytemuck,
    from_the_hashers,
    from_fastnoise
);
