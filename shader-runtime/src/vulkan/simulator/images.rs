//! The texels of simulated images. They are sampled as the CPU's textures are.

use std::cell::OnceCell;
use std::collections::HashMap;

use glam::{UVec3, Vec3, Vec4};
use shader_simulator::{ImageId, Images, MemoryId, Sampling};

use crate::NumberKind;
use crate::dimension::DimensionKind;
use crate::format::{Component, Format};
use crate::gpu::{Hit, Lookup, Ray, RayScene, Volume};
use crate::vulkan::graphics::{AnySampler, Shape};

/// How a format turns a texel's bytes into the bits of four channels, and back.
#[derive(Clone, Copy)]
pub struct Codec {
    texel_bytes: usize,
    is_filtered: bool,
    decode: fn(&[u8]) -> [u32; 4],
    encode: fn([u32; 4], &mut [u8]),
}

impl Codec {
    pub fn of<F: Format>() -> Self {
        Self {
            texel_bytes: size_of::<F::Texel>(),
            is_filtered: F::INFO.kind == NumberKind::Float && !F::INFO.depth,
            decode: |bytes| {
                // SAFETY: the bytes are as many as a texel's, and each format's texel is plain numbers.
                let texel = unsafe { bytes[..size_of::<F::Texel>()].as_ptr().cast::<F::Texel>().read_unaligned() };
                Into::<[F::Component; 4]>::into(F::decode(texel)).map(Component::bits)
            },
            encode: |color, bytes| {
                let texel = F::encode(color.map(F::Component::with_bits).into());
                // SAFETY: as above, and a texel has no padding.
                unsafe { bytes[..size_of::<F::Texel>()].as_mut_ptr().cast::<F::Texel>().write_unaligned(texel) };
            },
        }
    }
}

/// An image, during one dispatch.
pub struct Picture {
    shape: Shape,
    codec: Codec,
    /// One level after another.
    pub bytes: Vec<u8>,
    /// Once it has been sampled. No dispatch both samples an image and stores to it.
    decoded: OnceCell<Vec<Volume<Vec4>>>,
}

impl Picture {
    pub fn new(shape: Shape, codec: Codec, bytes: Vec<u8>) -> Self {
        Self { shape, codec, bytes, decoded: OnceCell::new() }
    }

    fn size(&self, level: u32) -> UVec3 {
        self.shape.kind.level_volume(self.shape.volume, level)
    }

    fn offset(&self, at: UVec3, level: u32) -> usize {
        let sides = |size: UVec3| size.to_array().map(|side| side as usize);
        let before: usize = (0..level).map(|larger| sides(self.size(larger)).iter().product::<usize>()).sum();
        let ([width, height, _], [x, y, z]) = (sides(self.size(level)), sides(at));
        (before + (z * height + y) * width + x) * self.codec.texel_bytes
    }

    fn load(&self, at: UVec3, level: u32) -> [u32; 4] {
        (self.codec.decode)(&self.bytes[self.offset(at, level)..])
    }

    fn decode(&self, level: u32) -> Volume<Vec4> {
        Volume::from_fn(self.size(level), |at| self.load(at, level).map(f32::from_bits).into())
    }

    /// Makes each level of the one before, as a blit does.
    pub fn fill_levels(&mut self) {
        for level in 1..self.shape.levels {
            let larger = self.decode(level - 1);
            let size = self.size(level);
            let nearest = |at: UVec3| larger.get((at * 2 + 1) * larger.size / (size * 2)).expect("it is inside");
            let smaller =
                if self.codec.is_filtered { larger.halved(self.shape.kind) } else { Volume::from_fn(size, nearest) };
            let (start, texel_bytes) = (self.offset(UVec3::ZERO, level), self.codec.texel_bytes);
            self.bytes.resize(self.bytes.len().max(start + smaller.items.len() * texel_bytes), 0);
            for (color, texel) in smaller.items.iter().zip(self.bytes[start..].chunks_mut(texel_bytes)) {
                (self.codec.encode)(color.to_array().map(f32::to_bits), texel);
            }
        }
    }
}

/// The images, the samplers and the scenes of a dispatch, by their parameters.
pub struct BoundImages<'a> {
    pub pictures: &'a mut [Picture],
    /// Indices of pictures, and samplers.
    pub handles: HashMap<MemoryId, (&'a [usize], &'a [AnySampler])>,
    pub scenes: HashMap<MemoryId, &'a RayScene>,
}

impl BoundImages<'_> {
    fn index(&self, image: ImageId) -> usize {
        self.handles[&image.memory].0[image.index as usize]
    }

    fn picture(&self, image: ImageId) -> &Picture {
        &self.pictures[self.index(image)]
    }
}

impl Images for BoundImages<'_> {
    fn count(&self, textures: MemoryId) -> u32 {
        self.handles[&textures].0.len() as u32
    }

    fn trace(&self, scene: MemoryId, [floats @ .., mask]: [u32; 9]) -> [u32; 7] {
        let floats = floats.map(f32::from_bits);
        let (origin, direction) = (Vec3::from_slice(&floats), Vec3::from_slice(&floats[3..]));
        let hit = self.scenes[&scene].closest_hit(Ray { origin, direction, near: floats[6], far: floats[7], mask });
        hit.map_or([0; 7], |Hit { barycentrics, distance, placement, triangle, is_front }| {
            [
                1,
                distance.to_bits(),
                barycentrics.x.to_bits(),
                barycentrics.y.to_bits(),
                placement,
                triangle,
                is_front.into(),
            ]
        })
    }

    fn extent(&self, image: ImageId, level: u32) -> [u32; 3] {
        self.picture(image).size(level).into()
    }

    fn levels(&self, image: ImageId) -> u32 {
        self.picture(image).shape.levels
    }

    fn load(&mut self, image: ImageId, at: [u32; 3], level: u32) -> [u32; 4] {
        self.picture(image).load(at.into(), level)
    }

    fn store(&mut self, image: ImageId, at: [u32; 3], color: [u32; 4]) {
        let picture = &mut self.pictures[self.index(image)];
        let offset = picture.offset(at.into(), 0);
        (picture.codec.encode)(color, &mut picture.bytes[offset..]);
    }

    fn sample(&mut self, image: ImageId, sampler: ImageId, at: [f32; 4], how: Sampling) -> [f32; 4] {
        let picture = self.picture(image);
        let Shape { kind, levels, .. } = picture.shape;
        let levels = picture.decoded.get_or_init(|| (0..levels).map(|level| picture.decode(level)).collect());
        let AnySampler { sampler, compare } = self.handles[&sampler.memory].1[sampler.index as usize];
        let (at, fourth) = (Vec3::from_slice(&at), at[3]);
        let (at, layer) = match kind {
            DimensionKind::D2Array => (at.with_z(0.0), at.z as u32),
            _ => (at, fourth as u32),
        };
        let lookup = Lookup { levels, kind, sampler, at, layer, test: None };
        match how {
            Sampling::Level(level) => lookup.at_level(level),
            Sampling::Gradients(both) => lookup.with_gradients(both.map(|it| Vec3::from(it).extend(0.0)), 0.0),
            Sampling::Compare(depth) => Lookup { test: compare.map(|test| (test, depth)), ..lookup }.at_level(0.0),
            Sampling::Gather(channel) => lookup.gather(channel as usize),
        }
        .into()
    }
}
