//! Textures and storage images.

use shader_ir::{Dimension, Image, ImageClass, ImageType, MemoryId, Type, Value};
use shader_spirv::{
    Decoration, ImageDim, ImageFormat, ImageOperands, Op as S, Operand, SpirVCapability as Capability, SpirVType,
    StorageClass, Version,
};

use super::globals::Home;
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
            Dimension::D2 | Dimension::D2Array | Dimension::D2Multisampled => ImageDim::Dim2D,
        };
        SpirVType::Image {
            sampled_type: Box::new(scalar_type(image.component)),
            dim,
            depth: (image.class == ImageClass::Depth).into(),
            arrayed: (image.dimension == Dimension::D2Array).into(),
            ms: (image.dimension == Dimension::D2Multisampled).into(),
            sampled: if format.is_some() { 2 } else { 1 },
            format: format.unwrap_or(F::Unknown),
        }
    }

    /// Loads an image, and pairs it with a sampler if there is one.
    fn handle(&mut self, (mut pointer, ty): (Id, &SpirVType), index: Option<Value>, sampler: Option<MemoryId>) -> Id {
        let id = self.type_id(ty);
        let mut made = Vec::new();
        if let Some(index) = index {
            let pointer_type = self.pointer_type(StorageClass::UniformConstant, id);
            let index = self.value(index);
            pointer = self.with(|block, out| block.access_chain(out, pointer_type, pointer, &[index]));
            made.push(pointer);
        }
        let image = self.with(|block, out| block.load(out, id, pointer));
        made.push(image);
        if let Some(sampler) = sampler {
            let Home::Sampler(sampler) = self.home(sampler) else { unreachable!("this memory is no sampler") };
            let sampler_type = self.type_id(&SpirVType::Sampler);
            let pair_type = self.type_id(&SpirVType::SampledImage(Box::new(ty.clone())));
            let sampler = self.with(|block, out| block.load(out, sampler_type, sampler));
            made.push(self.with(|block, out| block.op(out, S::SampledImage, pair_type, &[image, sampler])));
        }
        if index.is_some_and(|index| index.bits().is_none()) {
            for capability in [Capability::ShaderNonUniform, Capability::SampledImageArrayNonUniformIndexing] {
                self.need(capability, "choosing a texture at run time", "use a `Texture2dArray`");
            }
            self.extension("SPV_EXT_descriptor_indexing", Version::V1_5);
            made.iter().for_each(|id| self.out.decorate(id.id(), Decoration::NonUniform));
        }
        made[made.len() - 1]
    }

    pub(super) fn image(
        &mut self,
        op: Image,
        (image, sampler): (MemoryId, Option<MemoryId>),
        args: &[Value],
        ty: &Type,
    ) -> Option<Id> {
        let Home::Image(variable, image, image_type) = self.home(image) else {
            unreachable!("this memory is no image")
        };
        let handle = |this: &mut Self| this.handle((variable, &image_type), image.count.map(|_| args[0]), sampler);
        let rest = self.values(&args[1..]);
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
