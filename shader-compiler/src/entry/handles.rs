//! The parameters that a shader can't look into: images, samplers and scenes of triangles.

use shader_abi::ParamKind;
use shader_ir::interface::Param;
use shader_ir::{ANY_COUNT, Dimension, ImageClass, ImageType, MemoryId, MemoryKind, Scalar};

use super::signature::Signature;
use crate::diagnostic::{Error, Result};
use crate::infer::ty::{Head, Ty};
use crate::lang::LangItem;
use crate::parse::ast::Mutability;
use crate::specialize::Argument;

impl Signature<'_, '_> {
    /// `None` if the parameter is of another kind.
    pub(super) fn handle(&mut self, ty: &Ty, param: &mut Param) -> Result<Option<Argument>> {
        let is_mutable = ty.head() == Some(Head::Ref(Mutability::Mutable));
        let Some(pointee) = ty.pointee() else {
            return match self.kind_of_handles(ty, false) {
                Some(kind @ MemoryKind::Sampler(None)) => {
                    param.kind = ParamKind::Sampler;
                    Ok(Some(Argument::Sampler(self.memory(param, kind, ty)?)))
                }
                Some(MemoryKind::Sampler(_)) => Err(Error::shader(param.span, "take an array of samplers by `&`")),
                _ => Ok(None),
            };
        };
        let Some(kind) = self.kind_of_handles(pointee, is_mutable) else { return Ok(None) };
        let is_slice = pointee.head() == Some(Head::Slice);
        let is_single = !is_slice && pointee.head() != Some(Head::Array);
        let is_readable = !is_mutable && pointee.length() != Some(0);
        param.kind = match kind {
            MemoryKind::Image(ImageType { class: ImageClass::Storage { writable, .. }, .. }) if is_single => {
                ParamKind::StorageImage { writable }
            }
            MemoryKind::Image(ImageType { class: ImageClass::Sampled | ImageClass::Depth, is_combined, .. })
                if is_readable =>
            {
                if is_combined {
                    ParamKind::CombinedTexture
                } else {
                    ParamKind::Texture
                }
            }
            MemoryKind::Sampler(_) if is_readable && !is_slice => ParamKind::Sampler,
            MemoryKind::RayScene if is_readable && is_single => ParamKind::RayScene,
            _ => {
                let message = match kind {
                    _ if pointee.length() == Some(0) => "an array of no descriptors can't be bound; leave it out",
                    MemoryKind::Sampler(_) => "take a sampler, or an array of a fixed number of them, by `&`",
                    MemoryKind::RayScene => "take a scene by `&`, and by itself",
                    _ => "take a texture, or an array of them, by `&`, and a storage image by itself",
                };
                return Err(Error::shader(param.span, message));
            }
        };
        let memory = self.memory(param, kind, pointee)?;
        if !is_slice {
            return Ok(Some(Argument::Reference(memory)));
        }
        let len = self.memory(&mut param.clone(), MemoryKind::Constant, &Ty::Scalar(Scalar::U32))?;
        Ok(Some(Argument::Textures(memory, len)))
    }

    /// Adds the value that has the length of the last parameter, which is a slice of textures.
    pub(super) fn add_length(&mut self, memory: MemoryId) {
        let textures = self.interface.params.last().expect("the slice has been added");
        let layout = self.memories[memory.0 as usize].layout.clone();
        let len = Param::new(format!("{}.len", textures.name).into(), textures.span);
        self.interface.params.push(Param { kind: ParamKind::Value, memory: Some(memory), layout, ..len });
    }

    pub(super) fn is_handle(&self, ty: &Ty) -> bool {
        self.kind_of_handles(ty, false).is_some()
    }

    /// The memory for one of them, or for an array or a slice.
    fn kind_of_handles(&self, ty: &Ty, writable: bool) -> Option<MemoryKind> {
        let (element, count) = match ty.head() {
            Some(Head::Array) => (&ty.args()[0], ty.length()),
            Some(Head::Slice) => (&ty.args()[0], Some(ANY_COUNT)),
            _ => (ty, None),
        };
        let lang = self.cx.session.lang_of(element)?;
        let (class, component) = match (lang, element.args()) {
            (LangItem::Sampler | LangItem::ComparisonSampler, _) => return Some(MemoryKind::Sampler(count)),
            (LangItem::RayScene, _) => return Some(MemoryKind::RayScene),
            (LangItem::Texture | LangItem::CombinedTexture, [_, component]) => {
                (ImageClass::Sampled, component.scalar()?)
            }
            (LangItem::DepthTexture | LangItem::CombinedDepthTexture, _) => (ImageClass::Depth, Scalar::F32),
            (LangItem::StorageImage, [_, format]) if let [component, Ty::Number(format)] = format.args() => {
                (ImageClass::Storage { format: *format as u32, writable }, component.scalar()?)
            }
            _ => return None,
        };
        let dimension = Dimension::named(&self.cx.session.show(&element.args()[0]))?;
        let is_combined = matches!(lang, LangItem::CombinedTexture | LangItem::CombinedDepthTexture);
        Some(MemoryKind::Image(ImageType { dimension, component, class, count, is_combined }))
    }
}
