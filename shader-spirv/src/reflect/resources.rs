//! Descriptors and push constants.

use std::ops::Range;

use super::Global;
use super::types::TypeReader;
use crate::{
    Decoration, DecorationKind, EntryPoint, ExecutionModel, Id, ImageDim, Op, SpirVType, SpirvError,
    SpirvErrorKind as Kind, StorageClass, StructKind,
};

/// A descriptor binding that an entry point uses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The variable. Several can share one binding.
    pub variable: Id,
    /// The debug name of the variable, or else of its block.
    pub name: Option<String>,
    /// The descriptor set.
    pub set: u32,
    /// The binding number within the set.
    pub binding: u32,
    /// The kind of descriptor.
    pub kind: DescriptorKind,
    /// The number of descriptors.
    pub count: DescriptorCount,
    /// The type of one descriptor's contents. A buffer is at least [`SpirVType::byte_size`] long.
    pub ty: SpirVType,
    /// False if the variable, or each of its members, is `NonReadable`.
    pub readable: bool,
    /// False if the kind of descriptor is read-only, or the variable or each of its members is `NonWritable`.
    pub writable: bool,
}

/// A kind of descriptor, named after Vulkan's descriptor types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DescriptorKind {
    /// A sampler alone.
    Sampler,
    /// An image with its sampler.
    CombinedImageSampler,
    /// An image that is sampled or fetched from.
    SampledImage,
    /// An image that is read and written by texel.
    StorageImage,
    /// A read-only buffer of texels.
    UniformTexelBuffer,
    /// A buffer of texels that is read and written.
    StorageTexelBuffer,
    /// A uniform buffer.
    UniformBuffer,
    /// A storage buffer, also one in the older form of a `BufferBlock`.
    StorageBuffer,
    /// An input attachment.
    InputAttachment {
        /// Its index in the subpass.
        index: Option<u32>,
    },
    /// A ray-tracing acceleration structure.
    AccelerationStructure,
    /// Any other, such as a tensor.
    Other,
}

/// The number of descriptors in a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DescriptorCount {
    /// This many: 1 unless the variable is an array.
    Fixed(u32),
    /// As many as the host binds.
    Runtime,
}

/// The push-constant block that an entry point uses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PushConstants {
    /// The variable.
    pub variable: Id,
    /// The debug name of the variable, or else of its block.
    pub name: Option<String>,
    /// The block's type.
    pub ty: SpirVType,
    /// The bytes from the start of the first member to the end of the last.
    pub range: Range<u32>,
}

/// `UniformConstant` storage also holds an OpenCL kernel's constant data, OpenGL's loose uniforms, which have a
/// location, and descriptor heaps, which are built in.
pub(super) fn is_descriptor(entry_point: &EntryPoint, global: Global<'_>) -> bool {
    let has = |kind| global.info.decorations().iter().any(|decoration| decoration.kind() == kind);
    let is_data =
        entry_point.model == ExecutionModel::Kernel || has(DecorationKind::Location) || has(DecorationKind::BuiltIn);
    has(DecorationKind::Binding) || !is_data
}

pub(super) fn binding(reader: &mut TypeReader<'_>, global: Global<'_>) -> Result<Binding, SpirvError> {
    let own = &global.info.own;
    let malformed = |rule| Kind::Malformed(rule).at(global.info.definition.offset);
    let binding = own.number(DecorationKind::Binding).ok_or(malformed("a resource has a Binding decoration"))?;
    let whole = reader.read(global.pointee)?;
    let count = count(&whole).ok_or(malformed("a binding has fewer than 2^32 descriptors"))?;
    let ty = whole.innermost_element().clone();
    let kind = kind(global, &ty);
    let everywhere = |decoration: Decoration| {
        let members = if let SpirVType::LaidOutStruct { members, .. } = &ty { &members[..] } else { &[] };
        own.has(&decoration) || !members.is_empty() && members.iter().all(|it| it.decorations.contains(&decoration))
    };
    use DescriptorKind as K;
    let is_storage = matches!(kind, K::StorageBuffer | K::StorageImage | K::StorageTexelBuffer | K::Other);
    Ok(Binding {
        variable: global.id,
        name: name(reader, global)?,
        // A module for OpenGL has no sets.
        set: own.number(DecorationKind::DescriptorSet).unwrap_or(0),
        binding,
        kind,
        count,
        readable: !everywhere(Decoration::NonReadable),
        writable: is_storage && !everywhere(Decoration::NonWritable),
        ty,
    })
}

pub(super) fn push_constants(reader: &mut TypeReader<'_>, global: Global<'_>) -> Result<PushConstants, SpirvError> {
    let ty = reader.read(global.pointee)?;
    let range = match (&ty, ty.byte_size().map(u32::try_from)) {
        (SpirVType::LaidOutStruct { members, .. }, Some(Ok(end))) => {
            members.iter().map(|member| member.offset).min().unwrap_or(0)..end
        }
        _ => {
            let rule = "push constants are a struct of under 4 GiB, with offsets and strides throughout";
            return Err(Kind::Malformed(rule).at(global.info.definition.offset));
        }
    };
    Ok(PushConstants { variable: global.id, name: name(reader, global)?, ty, range })
}

/// glslang leaves the variable of an anonymous block unnamed.
pub(super) fn name(reader: &TypeReader<'_>, global: Global<'_>) -> Result<Option<String>, SpirvError> {
    let ty = reader.info(global.pointee)?;
    Ok(global.info.own.name().or_else(|| ty.own.name().filter(|_| ty.definition.opcode == Op::TypeStruct)))
}

fn count(mut ty: &SpirVType) -> Option<DescriptorCount> {
    let mut count = 1u32;
    while let Some(element) = ty.array_element() {
        let Some(length) = ty.array_length() else { return Some(DescriptorCount::Runtime) };
        count = count.checked_mul(length)?;
        ty = element;
    }
    Some(DescriptorCount::Fixed(count))
}

fn kind(global: Global<'_>, ty: &SpirVType) -> DescriptorKind {
    use DescriptorKind as K;
    use SpirVType as T;
    match (global.storage_class, ty) {
        (StorageClass::StorageBuffer, _) | (_, T::LaidOutStruct { kind: StructKind::BufferBlock, .. }) => {
            K::StorageBuffer
        }
        (StorageClass::Uniform, _) => K::UniformBuffer,
        (_, T::Sampler) => K::Sampler,
        (_, T::AccelerationStructure) => K::AccelerationStructure,
        // glslang declares a `samplerBuffer` as a sampled image, though it has no sampler.
        (_, T::SampledImage(image)) if matches!(**image, T::Image { dim: ImageDim::Buffer, .. }) => {
            K::UniformTexelBuffer
        }
        (_, T::SampledImage(_)) => K::CombinedImageSampler,
        (_, T::Image { dim, sampled, .. }) => match (dim, sampled) {
            (ImageDim::SubpassData, _) => {
                K::InputAttachment { index: global.info.own.number(DecorationKind::InputAttachmentIndex) }
            }
            (ImageDim::Buffer, 2) => K::StorageTexelBuffer,
            (ImageDim::Buffer, _) => K::UniformTexelBuffer,
            (_, 2) => K::StorageImage,
            _ => K::SampledImage,
        },
        _ => K::Other,
    }
}
