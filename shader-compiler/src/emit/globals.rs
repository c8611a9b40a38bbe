//! Declares the entry point's parameters.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shader_ir::layout::{Kind, Layout};
use shader_ir::{Barrier, MemoryId, Op, Order};
use shader_spirv::{Decoration, SpirVType, StorageClass, StructKind, StructMember, Version};

use super::buffer::{Buffer, Usage, View};
use super::{Emitter, Id};
use crate::entry::interface::{Binding, Image, ImageClass, Param, ParamKind};
use crate::entry::options::Zeroing;

#[derive(Default)]
pub(super) struct Globals {
    pub homes: FxHashMap<MemoryId, Home>,
    /// The by-value parameters, and the runtime's words.
    pub block: Option<Buffer>,
    /// Whether invocations read what others have written to buffers and images.
    is_coherent: bool,
}

/// Where a memory is.
#[derive(Clone)]
pub(super) enum Home {
    /// A variable of the IR's own type.
    Variable(Id, StorageClass),
    /// In the twin, with the block's field that says where the slice starts.
    Slice(Buffer, Option<u32>),
    /// A member of a block, at a byte offset.
    Member(Buffer, u32, u32),
    /// A large table of the twin, at a byte offset.
    Table(Buffer, u32, Rc<Layout>),
    Image(Id, Image, Rc<SpirVType>),
    Sampler(Id),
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

    pub(super) fn buffer(
        &mut self,
        usage: Usage,
        (view, members): (View, Vec<StructMember>),
        binding: Option<Binding>,
    ) -> Buffer {
        let (class, kind) = match usage {
            Usage::Storage if self.version < Version::V1_3 => (StorageClass::Uniform, StructKind::BufferBlock),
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
        for wide in [U64, I64, F64] {
            if layout.any(&|part| matches!(part.kind, Kind::Scalar(lane) | Kind::Vector(lane, _) if lane == wide)) {
                self.ty(&shader_ir::Type::Scalar(wide));
            }
        }
    }

    pub(super) fn declare_globals(&mut self) {
        self.job.module.visit(&mut |inst| {
            self.globals.is_coherent |= matches!(
                inst.op,
                Op::Barrier(Barrier::Storage | Barrier::Subgroup) | Op::Atomic(_, Order::AcquireRelease, _)
            );
        });
        for param in &self.job.interface.params {
            self.span = param.span;
            if let Some(layout) =
                param.layout.as_ref().filter(|layout| !layout.any(&|part| matches!(part.kind, Kind::Enum(..))))
            {
                self.declare_wide(layout);
            }
        }
        self.declare_block();
        self.declare_tables();
        for (index, param) in self.job.interface.params.iter().enumerate() {
            self.span = param.span;
            let place = self.job.twin.map(|twin| twin.params[index]);
            let binding = place.map_or(param.binding, |(binding, _)| Some(Binding { set: 0, binding }));
            if let (Some(memory), Some((variable, home))) =
                (param.memory, self.declare(param, binding, place.map(|(_, field)| field)))
            {
                self.name(variable.id(), &param.name);
                self.globals.homes.insert(memory, home);
            }
        }
    }

    fn declare_block(&mut self) {
        let (interface, (values, _)) = (self.job.interface, self.job.interface.values());
        let (fields, binding): (Vec<_>, _) = match self.job.twin {
            Some(twin) => (twin.fields.iter().collect(), twin.block_binding.map(|binding| Binding { set: 0, binding })),
            None => (values.iter().map(|(_, field)| field).collect(), interface.values_binding),
        };
        let fields: Vec<_> = fields.iter().map(|field| (field.offset, &*field.layout)).collect();
        if fields.iter().all(|(_, layout)| layout.size == 0) {
            return;
        }
        let (usage, start) =
            if binding.is_some() { (Usage::Uniform, 0) } else { (Usage::Push, self.job.options.stage.push_range().0) };
        let block = self.buffer(usage, self.block_members(&fields, start, usage), binding);
        self.name(block.variable.id(), "parameters");
        for (member, (index, field)) in (0..).zip(&values) {
            let param = &interface.params[*index];
            self.globals
                .homes
                .extend(param.memory.map(|memory| (memory, Home::Member(block.clone(), member, field.offset))));
            if self.job.options.debug_info && block.view == View::Typed {
                let id = self.type_id(&block.ty);
                self.out.set_member_name(id, member, &*param.name);
            }
        }
        self.globals.block = Some(block);
    }

    /// One of the twin's own storage buffers.
    pub(super) fn buffer_of_words(&mut self, binding: u32, access: Option<Decoration>) -> Buffer {
        let mut words =
            StructMember::new(SpirVType::StridedRuntimeArray { element: Box::new(SpirVType::U32), stride: 4 }, 0);
        words.decorations.extend(access);
        self.buffer(Usage::Storage, (View::Words, vec![words]), Some(Binding { set: 0, binding }))
    }

    fn declare_tables(&mut self) {
        let Some(tables) = self.job.twin.and_then(|twin| twin.tables.as_ref()) else { return };
        let buffer = self.buffer_of_words(tables.binding, Some(Decoration::NonWritable));
        self.name(buffer.variable.id(), "tables");
        for table in &tables.list {
            self.globals.homes.insert(table.memory, Home::Table(buffer.clone(), table.offset, table.layout.clone()));
        }
    }

    fn declare(&mut self, param: &Param, binding: Option<Binding>, field: Option<u32>) -> Option<(Id, Home)> {
        let access = |this: &Self, writable: bool| {
            if writable {
                this.globals.is_coherent.then_some(Decoration::Coherent)
            } else {
                Some(Decoration::NonWritable)
            }
        };
        match param.kind {
            ParamKind::Slice { .. } | ParamKind::Vertices { .. } if binding.is_some() => {
                let (view, mut member) = self.slice_member(param.layout.as_ref()?);
                let decoration = access(self, param.kind == ParamKind::Slice { writable: true });
                member.decorations.extend(decoration.clone());
                let is_written =
                    self.job.module.any(|inst| matches!(&inst.op, Op::Store(at) if Some(at.memory) == param.memory));
                let buffer = Buffer { is_written, ..self.buffer(Usage::Storage, (view, vec![member]), binding) };
                // Some readers look for it on the variable, and some on the member.
                decoration.into_iter().for_each(|decoration| self.out.decorate(buffer.variable.id(), decoration));
                Some((buffer.variable, Home::Slice(buffer, field)))
            }
            ParamKind::Uniform => {
                let buffer = self.buffer(
                    Usage::Uniform,
                    self.block_members(&[(0, param.layout.as_ref()?)], 0, Usage::Uniform),
                    binding,
                );
                Some((buffer.variable, Home::Member(buffer, 0, 0)))
            }
            ParamKind::Workgroup => {
                let ty = &self.job.module.memory(param.memory?).ty;
                let (id, is_native) =
                    (self.ty(ty), self.job.options.zeroing == Zeroing::Native && self.job.twin.is_none());
                let null = is_native.then(|| self.out.constant_null(id)).map(|null| self.or_nothing(null));
                let variable = self.variable(StorageClass::Workgroup, id, null);
                Some((variable, Home::Variable(variable, StorageClass::Workgroup)))
            }
            ParamKind::Image(image) => {
                let ty = self.image_type(image);
                let id = self.type_id(&image.count.map_or(ty.clone(), |count| SpirVType::array(ty.clone(), count)));
                let variable = self.variable(StorageClass::UniformConstant, id, None);
                self.bind_at(variable, binding);
                if let ImageClass::Storage { writable, .. } = image.class {
                    access(self, writable)
                        .into_iter()
                        .for_each(|decoration| self.out.decorate(variable.id(), decoration));
                }
                Some((variable, Home::Image(variable, image, Rc::new(ty))))
            }
            ParamKind::Sampler => {
                let id = self.type_id(&SpirVType::Sampler);
                let variable = self.variable(StorageClass::UniformConstant, id, None);
                self.bind_at(variable, binding);
                Some((variable, Home::Sampler(variable)))
            }
            _ => None,
        }
    }
}
