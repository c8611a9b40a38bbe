//! Declares the memories that the host binds, and workgroup memory.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shader_abi::ParamKind;
use shader_ir::layout::{Kind, Layout};
use shader_ir::{ANY_COUNT, Barrier, Binding, ImageClass, ImageType, MemoryId, MemoryKind, Op, Order};
use shader_spirv::{Decoration, SpirVCapability, SpirVType, StorageClass, StructKind, StructMember, Version};

use super::buffer::{Buffer, Usage, View};
use super::{Emitter, Id};
use crate::diagnostic::Error;

#[derive(Default)]
pub(super) struct Globals {
    pub homes: FxHashMap<MemoryId, Home>,
    /// Whether invocations read what others have written to buffers and images.
    is_coherent: bool,
}

/// Where a memory is.
#[derive(Clone)]
pub(super) enum Home {
    /// A variable of the IR's own type.
    Variable(Id, StorageClass),
    /// The one member of a buffer, as an array.
    Slice(Buffer),
    /// The one member of a buffer.
    Member(Buffer),
    /// A buffer whose members are the memory's fields.
    Block(Buffer),
    Image(Id, ImageType, Rc<SpirVType>),
    /// A sampler, an array of them, or an acceleration structure.
    Handle(Id),
}

impl Home {
    fn variable(&self) -> Id {
        match self {
            Self::Variable(variable, _) | Self::Image(variable, ..) | Self::Handle(variable) => *variable,
            Self::Slice(buffer) | Self::Member(buffer) | Self::Block(buffer) => buffer.variable,
        }
    }
}

impl Emitter<'_> {
    pub(super) fn variable(&mut self, class: StorageClass, pointee: u32, initializer: Option<Id>) -> Id {
        let variable = self.out.global_variable(class, pointee, initializer);
        self.or_nothing(variable)
    }

    fn bind_at(&mut self, variable: Id, binding: Option<Binding>) {
        for decoration in
            binding.iter().flat_map(|at| [Decoration::DescriptorSet(at.set), Decoration::Binding(at.binding)])
        {
            self.out.decorate(variable.id(), decoration);
        }
    }

    fn buffer(&mut self, usage: Usage, (view, members): (View, Vec<StructMember>), binding: Option<Binding>) -> Buffer {
        let (class, kind) = match usage {
            Usage::Storage if self.settings.version < Version::V1_3 => (StorageClass::Uniform, StructKind::BufferBlock),
            Usage::Storage => (StorageClass::StorageBuffer, StructKind::Block),
            Usage::Uniform => (StorageClass::Uniform, StructKind::Block),
            Usage::Push => (StorageClass::PushConstant, StructKind::Block),
        };
        let ty = SpirVType::LaidOutStruct { members, kind };
        let id = self.type_id(&ty);
        let variable = self.variable(class, id, None);
        self.bind_at(variable, binding);
        Buffer { variable, class, view, is_written: false, ty: Rc::new(ty) }
    }

    /// Declares the capabilities of the 64-bit numbers in a layout, whether or not the shader reads them.
    fn declare_wide(&mut self, layout: &Layout) {
        use shader_ir::Scalar::{F64, I64, U64};
        for wide in [U64, I64, F64].into_iter().filter(|wide| *wide == F64 || self.settings.has_long_integers) {
            if layout.any(&|part| matches!(part.kind, Kind::Scalar(lane) | Kind::Vector(lane, _) if lane == wide)) {
                self.ty(&shader_ir::Type::Scalar(wide));
            }
        }
    }

    pub(super) fn declare_globals(&mut self) {
        self.module.visit(&mut |inst| {
            self.globals.is_coherent |= matches!(
                inst.op,
                Op::Barrier(Barrier::Storage | Barrier::All | Barrier::Subgroup | Barrier::Fence)
                    | Op::Atomic(_, Order::AcquireRelease, _)
            );
        });
        for param in &self.module.interface.params {
            self.span = param.span;
            if self.has_vulkan_model
                && self.globals.is_coherent
                && param.kind == (ParamKind::StorageImage { writable: true })
            {
                let message = "beside cooperative matrices, only `workgroup_barrier` and `Relaxed` atomics go with an image that \
                               is written; write a buffer";
                self.fail(Error::shader(param.span, message));
            }
            if let Some(layout) =
                param.layout.as_ref().filter(|layout| !layout.any(&|part| matches!(part.kind, Kind::Enum(..))))
            {
                self.declare_wide(layout);
            }
        }
        for id in self.module.memory_ids() {
            let param = self.module.interface.params.iter().find(|param| param.memory == Some(id));
            self.span = param.map_or(self.span, |param| param.span);
            if let Some(home) = self.declare(id) {
                param.iter().for_each(|param| self.name(home.variable().id(), &param.name));
                self.globals.homes.insert(id, home);
            }
        }
    }

    /// `None` for a memory that is declared where it is first used, or that no code uses any longer.
    fn declare(&mut self, id: MemoryId) -> Option<Home> {
        let memory = self.module.memory(id);
        let binding = memory.binding;
        Some(match memory.kind {
            MemoryKind::Local | MemoryKind::Private(_) | MemoryKind::Table(_) | MemoryKind::Spliced(_) => return None,
            MemoryKind::Slice { .. } | MemoryKind::Constant if binding.is_none() => return None,
            MemoryKind::Parameters if memory.layout().size == 0 => return None,
            MemoryKind::Parameters => Home::Block(self.declare_parameters(memory.layout(), binding)),
            MemoryKind::Constant => {
                let members = self.block_members(&[(0, memory.layout())], 0, Usage::Uniform);
                Home::Member(self.buffer(Usage::Uniform, members, binding))
            }
            MemoryKind::Slice { writable } => {
                let (view, member) = self.slice_member(memory.layout());
                let is_written = self.module.any(|inst| matches!(&inst.op, Op::Store(at) if at.memory == id));
                Home::Slice(Buffer { is_written, ..self.storage_buffer(view, member, writable, binding) })
            }
            MemoryKind::Packed => {
                let words = SpirVType::StridedRuntimeArray { element: Box::new(SpirVType::U32), stride: 4 };
                Home::Block(self.storage_buffer(View::Words, StructMember::new(words, 0), false, binding))
            }
            MemoryKind::Workgroup | MemoryKind::Payload if self.module.interface.payload == Some(id) => {
                let (ty, class) = (self.ty(&memory.ty), StorageClass::TaskPayloadWorkgroupEXT);
                Home::Variable(self.variable(class, ty, None), class)
            }
            MemoryKind::Payload => unreachable!("the interface names its payload"),
            MemoryKind::Workgroup => {
                let ty = self.ty(&memory.ty);
                let null = self.settings.initializes_workgroup_memory.then(|| self.out.constant_null(ty));
                let null = null.map(|null| self.or_nothing(null));
                Home::Variable(self.variable(StorageClass::Workgroup, ty, null), StorageClass::Workgroup)
            }
            MemoryKind::Image(image) => {
                let ty = self.image_type(image);
                let one = if image.is_combined { SpirVType::SampledImage(Box::new(ty.clone())) } else { ty.clone() };
                let all = self.descriptors(one, image.count);
                let variable = self.handle_variable(&all, binding);
                if let ImageClass::Storage { writable, .. } = image.class
                    && let Some(decoration) = self.access(writable)
                {
                    self.out.decorate(variable.id(), decoration);
                }
                Home::Image(variable, image, Rc::new(ty))
            }
            MemoryKind::Sampler(count) => {
                let all = self.descriptors(SpirVType::Sampler, count);
                Home::Handle(self.handle_variable(&all, binding))
            }
            MemoryKind::RayScene => {
                self.need_ray_queries();
                Home::Handle(self.handle_variable(&SpirVType::AccelerationStructure, binding))
            }
        })
    }

    /// The type of one descriptor, or of so many.
    fn descriptors(&mut self, one: SpirVType, count: Option<u32>) -> SpirVType {
        match count {
            None => one,
            Some(ANY_COUNT) => {
                self.need(SpirVCapability::RuntimeDescriptorArray, "a slice of textures", "take an array of them");
                self.extension("SPV_EXT_descriptor_indexing", Version::V1_5);
                SpirVType::RuntimeArray(Box::new(one))
            }
            Some(count) => SpirVType::array(one, count),
        }
    }

    fn declare_parameters(&mut self, layout: &Layout, binding: Option<Binding>) -> Buffer {
        let Kind::Struct(fields) = &layout.kind else { unreachable!("the parameters are a struct") };
        let fields: Vec<_> = fields.iter().map(|field| (field.offset, &*field.layout)).collect();
        let (usage, start) = match binding {
            Some(_) => (Usage::Uniform, 0),
            None => (Usage::Push, self.settings.push_offset),
        };
        let block = self.buffer(usage, self.block_members(&fields, start, usage), binding);
        self.name(block.variable.id(), "parameters");
        if self.settings.sources.is_some() && block.view == View::Typed {
            let ty = self.type_id(&block.ty);
            for (member, param) in (0..).zip(self.module.interface.values()) {
                self.out.set_member_name(ty, member, &*param.name);
            }
        }
        block
    }

    fn access(&self, writable: bool) -> Option<Decoration> {
        let is_coherent = self.globals.is_coherent && !self.has_vulkan_model;
        if writable { is_coherent.then_some(Decoration::Coherent) } else { Some(Decoration::NonWritable) }
    }

    fn storage_buffer(
        &mut self,
        view: View,
        mut member: StructMember,
        writable: bool,
        binding: Option<Binding>,
    ) -> Buffer {
        // Some readers look for the decoration on the variable, and some on the member.
        member.decorations.extend(self.access(writable));
        let buffer = self.buffer(Usage::Storage, (view, vec![member]), binding);
        if let Some(decoration) = self.access(writable) {
            self.out.decorate(buffer.variable.id(), decoration);
        }
        buffer
    }

    fn handle_variable(&mut self, ty: &SpirVType, binding: Option<Binding>) -> Id {
        let ty = self.type_id(ty);
        let variable = self.variable(StorageClass::UniformConstant, ty, None);
        self.bind_at(variable, binding);
        variable
    }
}
