//! Textures and storage images.

use shader_ir::{Atomic, Dimension, Image, ImageClass, ImageType, MemoryId, Type, Value};
use shader_spirv::{
    Decoration, ImageDim, ImageFormat, ImageOperands, Op as S, Operand, Scope, SpirVCapability as Capability,
    SpirVType, StorageClass, Version,
};

use super::globals::Home;
use super::parallel::atomic_opcode;
use super::types::scalar_type;
use super::{Emitter, Id};

impl Emitter<'_> {
    pub(super) fn image_type(&mut self, image: ImageType) -> SpirVType {
        use ImageFormat as F;
        let format = match image.class {
            ImageClass::Storage { format, .. } => Some(F::from_u32(format).expect("the library has SPIR-V's numbers")),
            ImageClass::Sampled | ImageClass::Depth => None,
        };
        let basic = [
            F::Rgba32f,
            F::Rgba16f,
            F::R32f,
            F::Rgba8,
            F::Rgba8Snorm,
            F::Rgba32i,
            F::Rgba16i,
            F::Rgba8i,
            F::R32i,
            F::Rgba32ui,
            F::Rgba16ui,
            F::Rgba8ui,
            F::R32ui,
        ];
        if format.is_some_and(|format| !basic.contains(&format)) {
            self.need(
                Capability::StorageImageExtendedFormats,
                "a storage image of this format",
                "use `Rgba8Unorm`, `Rgba32Float` or `R32Float`",
            );
        }
        let dim = match image.dimension {
            Dimension::D1 => {
                self.need(
                    if format.is_some() { Capability::Image1D } else { Capability::Sampled1D },
                    "a 1D image",
                    "use a 2D image of height 1",
                );
                ImageDim::Dim1D
            }
            Dimension::D3 => ImageDim::Dim3D,
            Dimension::Cube => ImageDim::Cube,
            Dimension::CubeArray => {
                let capability =
                    if format.is_some() { Capability::ImageCubeArray } else { Capability::SampledCubeArray };
                self.need(capability, "an array of cubes", "pass an array of `TextureCube`s");
                ImageDim::Cube
            }
            Dimension::D2 | Dimension::D2Array | Dimension::D2Multisampled => ImageDim::Dim2D,
        };
        SpirVType::Image {
            sampled_type: Box::new(scalar_type(image.component)),
            dim,
            depth: (image.class == ImageClass::Depth).into(),
            arrayed: matches!(image.dimension, Dimension::D2Array | Dimension::CubeArray).into(),
            ms: (image.dimension == Dimension::D2Multisampled).into(),
            sampled: if format.is_some() { 2 } else { 1 },
            format: format.unwrap_or(F::Unknown),
        }
    }

    /// Loads a descriptor, or the one of an array that the index chooses. `made` gets each id on the way.
    fn descriptor(&mut self, (mut pointer, ty): (Id, &SpirVType), index: Option<Id>, made: &mut Vec<Id>) -> Id {
        let ty = self.type_id(ty);
        if let Some(index) = index {
            let pointer_type = self.pointer_type(StorageClass::UniformConstant, ty);
            pointer = self.with(|block, out| block.access_chain(out, pointer_type, pointer, &[index]));
            made.push(pointer);
        }
        *made.push_mut(self.with(|block, out| block.load(out, ty, pointer)))
    }

    /// Loads an image, and pairs it with a sampler if there is one. `index` is the operation's first argument.
    fn handle(&mut self, memory: MemoryId, index: Value, sampler: Option<MemoryId>) -> Id {
        let Home::Image(variable, image, ty) = self.home(memory) else { unreachable!("this memory is no image") };
        let pair = SpirVType::SampledImage(Box::new((*ty).clone()));
        let has_two_indices = self.module.type_of(index) != Type::U32;
        let [image_index, sampler_index] =
            [(0, image.count.is_some()), (1, has_two_indices)].map(|(lane, is_needed)| {
                is_needed.then(|| match self.module.constant_parts(index) {
                    Some(parts) => self.value(parts[lane as usize]),
                    None if has_two_indices => {
                        let both = self.value(index);
                        self.extract(&Type::U32, both, lane)
                    }
                    None => self.value(index),
                })
            });
        let mut made = Vec::new();
        let mut handle =
            self.descriptor((variable, if image.is_combined { &pair } else { &ty }), image_index, &mut made);
        if image.is_combined && sampler != Some(memory) {
            let ty = self.type_id(&ty);
            handle = *made.push_mut(self.with(|block, out| block.op(out, S::Image, ty, &[handle])));
        }
        if let Some(sampler) = sampler.filter(|sampler| *sampler != memory) {
            let Home::Handle(samplers) = self.home(sampler) else { unreachable!("this memory is no sampler") };
            // Only what comes from an array can differ between invocations.
            let made_for_sampler = if has_two_indices { &mut made } else { &mut Vec::new() };
            let sampler = self.descriptor((samplers, &SpirVType::Sampler), sampler_index, made_for_sampler);
            let pair = self.type_id(&pair);
            handle = *made.push_mut(self.with(|block, out| block.op(out, S::SampledImage, pair, &[handle, sampler])));
        }
        if image_index.or(sampler_index).is_some() && !self.module.is_constant(index) {
            for capability in [Capability::ShaderNonUniform, Capability::SampledImageArrayNonUniformIndexing] {
                self.need(capability, "choosing a texture at run time", "use a `Texture2dArray`");
            }
            self.extension("SPV_EXT_descriptor_indexing", Version::V1_5);
            made.iter().for_each(|id| self.out.decorate(id.id(), Decoration::NonUniform));
        }
        handle
    }

    /// `operands` are the texel's place, and then the atomic's own.
    fn texel_atomic(&mut self, op: Atomic, image: Id, operands: &[Id], ty: &Type) -> Id {
        let (texel, zero) = (self.ty(ty), self.word(0));
        let pointer = self.pointer_type(StorageClass::Image, texel);
        let pointer = self.with(|block, out| block.op(out, S::ImageTexelPointer, pointer, &[image, operands[0], zero]));
        let mut args = vec![pointer, self.word(Scope::Device as u32), zero];
        args.extend((op == Atomic::CompareSwap).then_some(zero));
        args.extend(&operands[1..]);
        self.op(atomic_opcode(op, ty.lane()), ty, &args)
    }

    pub(super) fn image(
        &mut self,
        op: Image,
        (memory, sampler): (MemoryId, Option<MemoryId>),
        args: &[Value],
        ty: &Type,
    ) -> Option<Id> {
        let Home::Image(variable, image, _) = self.home(memory) else { unreachable!("this memory is no image") };
        let handle = |this: &mut Self| this.handle(memory, args[0], sampler);
        let rest = self.values(&args[1..]);
        if let Some(op) = op.atomic() {
            return Some(self.texel_atomic(op, variable, &rest, ty));
        }
        if op == Image::Store {
            let image = handle(self);
            self.with(|block, _| block.effect(S::ImageWrite, &[image, rest[0], rest[1]]));
            return None;
        }
        let is_storage = matches!(image.class, ImageClass::Storage { .. });
        let is_multisampled = image.dimension == Dimension::D2Multisampled;
        let level_zero = [self.zero(&Type::Scalar(shader_ir::Scalar::F32))];
        let (opcode, plain, mask, extra): (_, _, _, &[Id]) = match op {
            Image::Size if is_storage || is_multisampled => (S::ImageQuerySize, 0, ImageOperands::NONE, &[]),
            Image::Size => (S::ImageQuerySizeLod, 1, ImageOperands::NONE, &[]),
            Image::Levels => (S::ImageQueryLevels, 0, ImageOperands::NONE, &[]),
            Image::Samples => (S::ImageQuerySamples, 0, ImageOperands::NONE, &[]),
            Image::Load | Image::Store if is_storage => (S::ImageRead, 1, ImageOperands::NONE, &[]),
            Image::Load | Image::Store => {
                (S::ImageFetch, 1, if is_multisampled { ImageOperands::SAMPLE } else { ImageOperands::LOD }, &rest[1..])
            }
            Image::Sample => (S::ImageSampleImplicitLod, 1, ImageOperands::NONE, &[]),
            Image::SampleBias => (S::ImageSampleImplicitLod, 1, ImageOperands::BIAS, &rest[1..]),
            Image::SampleLevel => (S::ImageSampleExplicitLod, 1, ImageOperands::LOD, &rest[1..]),
            Image::SampleGrad => (S::ImageSampleExplicitLod, 1, ImageOperands::GRAD, &rest[1..]),
            Image::SampleCompare => (S::ImageSampleDrefExplicitLod, 2, ImageOperands::LOD, &level_zero),
            Image::Gather => (S::ImageGather, 2, ImageOperands::NONE, &[]),
            _ => unreachable!("all others are atomics"),
        };
        if matches!(op, Image::Size | Image::Levels | Image::Samples) {
            self.need(Capability::ImageQuery, "an image's size, which `load` and `store` also test,", "sample it");
        }
        let mut operands: Vec<Operand> = [handle(self)].iter().chain(&rest[..plain]).map(|id| (*id).into()).collect();
        operands.extend((!extra.is_empty()).then_some(Operand::ImageOperands(mask)));
        operands.extend(extra.iter().map(|id| Operand::from(*id)));
        let ty = self.ty(ty);
        Some(self.with(|block, out| block.op_with(out, opcode, ty, operands)))
    }
}
