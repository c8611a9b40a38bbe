//! Turns the arguments of one command into descriptors and push constants.
//!
//! This is the hot path. Its vectors are kept from one command to the next, so it doesn't allocate.

use std::mem::MaybeUninit;
use std::sync::Arc;

use ash::vk::{self, DescriptorType as Type};
use shader_abi::proof::Fact;
use shader_abi::stage::MOST_IN_A_COMMAND;
use shader_abi::{ByStage, Quirk};

use super::call::{Subject, Value};
use super::pipeline::{descriptor_count, stage_flags};
use super::{ArgKind, Call, Pipeline, limits};
use crate::Error;
use crate::twin::{BlockPlace, Param, ParamKind};
use crate::vulkan::buffer::Span;
use crate::vulkan::driver::Context;
use crate::vulkan::error::Limit;
use crate::vulkan::graphics::{AnySampler, Images, Samplers, StandIns};
use crate::vulkan::queue::{Domain, Hazards, ResourceId, Scratch, Use};

/// What a command's panic is put down to, besides its own shaders and what they write.
#[derive(Clone, Copy, Default)]
pub struct Blame<'a> {
    pub shader: Option<&'static str>,
    pub written: &'a [ResourceId],
}

#[derive(Default)]
pub struct Bindings {
    /// What the command does with its buffers and images.
    pub uses: Vec<Use>,
    /// These point into the next four, which have room for every descriptor and so never move.
    writes: Vec<vk::WriteDescriptorSet<'static>>,
    buffers: Vec<vk::DescriptorBufferInfo>,
    images: Vec<vk::DescriptorImageInfo>,
    scene_writes: Vec<vk::WriteDescriptorSetAccelerationStructureKHR<'static>>,
    scenes: Vec<vk::AccelerationStructureKHR>,
    blocks: [Block; MOST_IN_A_COMMAND],
    samplers: Samplers,
    stand_ins: StandIns,
}

/// What a command buffer has been given, so that the next draw need not give it the same.
#[derive(Default)]
pub struct Descriptors {
    buffers: Vec<(vk::Buffer, u64, u64)>,
    images: Vec<(vk::Sampler, vk::ImageView, vk::ImageLayout)>,
    scenes: Vec<vk::AccelerationStructureKHR>,
}

/// One stage's block.
#[derive(Default)]
struct Block {
    bytes: Vec<MaybeUninit<u8>>,
    /// Its place in `buffers`, if it goes in a uniform buffer.
    descriptor: usize,
}

impl Block {
    #[inline]
    fn put<const N: usize>(&mut self, offset: u32, words: [u32; N]) {
        self.bytes[offset as usize..][..N * 4].write_copy_of_slice(words.map(u32::to_ne_bytes).as_flattened());
    }
}

impl Bindings {
    /// Collects the arguments, which have been checked. Nothing is recorded yet.
    #[inline]
    pub fn gather(
        &mut self,
        (context, scratch, hazards): (&Arc<Context>, &mut Scratch, &mut Hazards),
        pipeline: &Pipeline,
        calls: &[Call<'_>],
        blame: Blame<'_>,
    ) -> Result<(), Error> {
        self.uses.clear();
        self.writes.clear();
        self.buffers.clear();
        self.images.clear();
        self.scenes.clear();
        self.scene_writes.clear();
        self.buffers.reserve(pipeline.descriptors as usize);
        self.images.reserve(pipeline.descriptors as usize);
        if pipeline.has_storage_images {
            keep_general(hazards, calls, |kind| matches!(kind, ParamKind::StorageImage { .. }));
        }
        let mut may_fail = false;
        for (index, call) in calls.iter().enumerate() {
            let twin = call.twin;
            let (graphics, mesh) = (Domain::Graphics, Domain::Mesh);
            let domain = ByStage { compute: Domain::Compute, vertex: graphics, fragment: graphics, task: mesh, mesh }
                .of(twin.layout.stage);
            self.blocks[index].bytes.clear();
            self.blocks[index].bytes.resize(twin.block.size as usize, MaybeUninit::new(0));
            for (param @ &Param { kind, binding, offset, size, .. }, arg, subject) in call.params() {
                match (kind, *arg) {
                    (ParamKind::Value, ArgKind::Value(value)) => {
                        value.copy_to(&mut self.blocks[index].bytes[offset as usize..]);
                    }
                    (ParamKind::Spec, ArgKind::Value(_)) => {}
                    (ParamKind::Uniform, ArgKind::Value(value)) => {
                        self.add_buffer(binding, Type::UNIFORM_BUFFER, uniform(context, scratch, value, &subject)?);
                    }
                    (ParamKind::Slice(_), ArgKind::NoSlice) => self.add_no_elements(context, scratch, binding, size)?,
                    // Only a cast leaves a buffer without room for one element.
                    (ParamKind::Slice(_), ArgKind::Slice { span, .. })
                        if span.stride as u64 > span.storage.size - span.storage.base =>
                    {
                        self.add_no_elements(context, scratch, binding, size)?;
                    }
                    (ParamKind::Slice(_), ArgKind::Slice { span, .. }) => {
                        let descriptor = if offset == Self::EXACT {
                            vk::DescriptorBufferInfo {
                                buffer: *span.storage.handle,
                                offset: span.offset(),
                                range: span.bytes(),
                            }
                        } else {
                            let (descriptor, first) = window(context, span, &subject)?;
                            self.blocks[index].put(offset, [first, span.len as u32]);
                            descriptor
                        };
                        self.add_buffer(binding, Type::STORAGE_BUFFER, descriptor);
                        self.uses.push(Use { write: kind.is_written(), ..Use::read(span.storage.id, domain) });
                    }
                    (_, ArgKind::Images { list, exclusive, sampler }) => {
                        let start = self.images.len();
                        self.add_images((context, hazards), kind, (list, sampler), (domain, exclusive))?;
                        // A slice's descriptors past its length must be valid too.
                        let count = descriptor_count(param, arg, context.limits()) as usize;
                        assert!(start + count <= self.images.capacity());
                        self.images.resize(start + count, self.images[start]);
                        let kind = match kind {
                            ParamKind::Texture => Type::SAMPLED_IMAGE,
                            ParamKind::CombinedTexture => Type::COMBINED_IMAGE_SAMPLER,
                            _ => Type::STORAGE_IMAGE,
                        };
                        self.add_last_images(binding, kind, count);
                    }
                    (ParamKind::Sampler, ArgKind::Sampler(sampler)) => {
                        self.add_samplers(context, binding, &[sampler])?
                    }
                    (ParamKind::Sampler, ArgKind::Samplers(list)) => {
                        self.add_samplers(context, binding, &list.all())?
                    }
                    (ParamKind::RayScene, ArgKind::Scene(scene)) => {
                        self.add_scene(binding, scene.handle(), pipeline.descriptors as usize);
                        self.uses.push(Use::read(scene.id(), Domain::Rays));
                    }
                    _ => panic!("{subject} is not of its parameter's kind"),
                }
            }
            if let BlockPlace::Uniform { binding } = twin.block.place {
                self.blocks[index].descriptor = self.buffers.len();
                self.add_buffer(binding, Type::UNIFORM_BUFFER, vk::DescriptorBufferInfo::default());
            }
            if let Some(tables) = &twin.tables {
                let whole =
                    vk::DescriptorBufferInfo { buffer: pipeline.tables[index], offset: 0, range: vk::WHOLE_SIZE };
                self.add_buffer(tables.binding, Type::STORAGE_BUFFER, whole);
            }
            if let Some(report) = twin.report.as_ref().filter(|_| pipeline.reports[index]) {
                let may_be_cut = report.loops && context.adapter.has(Quirk::CutsLoops);
                let is_fallible = may_be_cut || !pipeline.facts[index].has(Fact::Quiet);
                may_fail |= is_fallible;
                let watched = is_fallible || report.log.is_some();
                let name = watched.then(|| blame.shader.unwrap_or(call.name()));
                let place = scratch.reports.place(context, report, twin.layout.stage, name)?;
                self.add_buffer(report.binding, Type::STORAGE_BUFFER, place.buffer);
                self.blocks[index].put(report.slot, [place.slot]);
                if let Some(offset) = report.log {
                    self.blocks[index].put(offset, [place.log]);
                }
            }
        }
        scratch.reports.lineage.push(&self.uses, blame.written);
        hazards.spread_doubt(&self.uses, blame.written, may_fail);
        Ok(())
    }

    /// As a slice's `offset`, asks for a descriptor of just the slice, whose place and size have been checked.
    pub const EXACT: u32 = u32::MAX;

    #[inline]
    fn add_buffer(&mut self, binding: u32, kind: Type, descriptor: vk::DescriptorBufferInfo) {
        assert!(self.buffers.len() < self.buffers.capacity());
        self.buffers.push(descriptor);
        let p_buffer_info = self.buffers.as_ptr().wrapping_add(self.buffers.len() - 1);
        self.writes.push(vk::WriteDescriptorSet { p_buffer_info, ..write(binding, kind, 1) });
    }

    /// Binds an empty slice that has no buffer. A load that fails reads element 0 all the same.
    #[cold]
    fn add_no_elements(
        &mut self,
        context: &Arc<Context>,
        scratch: &mut Scratch,
        binding: u32,
        stride: Option<u32>,
    ) -> Result<(), Error> {
        let size = u64::from(stride.unwrap_or(4)).next_multiple_of(4);
        let (descriptor, _) = scratch.uniforms.take_as_storage(context, size)?;
        self.add_buffer(binding, Type::STORAGE_BUFFER, descriptor);
        Ok(())
    }

    /// It adds at least one.
    #[inline]
    fn add_images(
        &mut self,
        (context, hazards): (&Arc<Context>, &mut Hazards),
        kind: ParamKind,
        (list, sampler): (Images<'_>, Option<AnySampler>),
        (domain, write): (Domain, bool),
    ) -> Result<(), Error> {
        let sampler =
            if let Some(sampler) = sampler { self.samplers.get(context, sampler)? } else { vk::Sampler::null() };
        let stand_in =
            if let Some(kind) = list.stand_in() { Some(self.stand_ins.get(context, hazards, kind)?) } else { None };
        let is_storage = matches!(kind, ParamKind::StorageImage { .. });
        let images = list.iter().map(|image| (image.id, if is_storage { image.first_level() } else { *image.view }));
        for (id, image_view) in images.chain(stand_in) {
            let layout =
                if hazards[id].general { vk::ImageLayout::GENERAL } else { vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL };
            assert!(self.images.len() < self.images.capacity());
            self.images.push(vk::DescriptorImageInfo { sampler, image_view, image_layout: layout });
            self.uses.push(Use { id, domain, write, layout });
        }
        Ok(())
    }

    fn add_samplers(&mut self, context: &Arc<Context>, binding: u32, samplers: &[AnySampler]) -> Result<(), Error> {
        assert!(self.images.len() + samplers.len() <= self.images.capacity());
        for sampler in samplers {
            self.images.push(vk::DescriptorImageInfo::default().sampler(self.samplers.get(context, *sampler)?));
        }
        self.add_last_images(binding, Type::SAMPLER, samplers.len());
        Ok(())
    }

    /// The command has at most `most` of them.
    fn add_scene(&mut self, binding: u32, scene: vk::AccelerationStructureKHR, most: usize) {
        if self.scenes.is_empty() {
            self.scenes.reserve(most);
            self.scene_writes.reserve(most);
        }
        let index = self.scenes.len();
        assert!(index < most);
        self.scenes.push(scene);
        self.scene_writes.push(vk::WriteDescriptorSetAccelerationStructureKHR {
            acceleration_structure_count: 1,
            p_acceleration_structures: self.scenes.as_ptr().wrapping_add(index),
            ..Default::default()
        });
        let p_next = self.scene_writes.as_ptr().wrapping_add(index).cast();
        self.writes.push(vk::WriteDescriptorSet { p_next, ..write(binding, Type::ACCELERATION_STRUCTURE_KHR, 1) });
    }

    fn add_last_images(&mut self, binding: u32, kind: Type, count: usize) {
        if count > 0 {
            let p_image_info = self.images.as_ptr().wrapping_add(self.images.len() - count);
            self.writes.push(vk::WriteDescriptorSet { p_image_info, ..write(binding, kind, count as u32) });
        }
    }

    /// Writes three words into a compute shader's block, if it has a place for them.
    #[inline]
    pub fn put(&mut self, offset: Option<u32>, words: [u32; 3]) {
        if let Some(offset) = offset {
            self.blocks[0].put(offset, words);
        }
    }

    /// Records the descriptors and the push constants that were last gathered.
    ///
    /// # Safety
    ///
    /// `commands` must be recording, and `scratch` and the arguments must stay alive until it has run.
    #[inline]
    pub unsafe fn bind(
        &mut self,
        (context, scratch): (&Arc<Context>, &mut Scratch),
        commands: vk::CommandBuffer,
        pipeline: &Pipeline,
        calls: &[Call<'_>],
    ) -> Result<(), Error> {
        // SAFETY: the caller vouches for the same.
        unsafe {
            self.bind_values((context, scratch), commands, pipeline, calls)?;
            self.bind_descriptors((context, scratch), commands, pipeline)
        }
    }

    /// The first half of [`bind`](Self::bind).
    ///
    /// # Safety
    ///
    /// As for that.
    #[inline]
    pub unsafe fn bind_values(
        &mut self,
        (context, scratch): (&Arc<Context>, &mut Scratch),
        commands: vk::CommandBuffer,
        pipeline: &Pipeline,
        calls: &[Call<'_>],
    ) -> Result<(), Error> {
        let device = &context.device;
        for (call, Block { bytes, descriptor }) in calls.iter().zip(&self.blocks) {
            let start = bytes.as_ptr().cast::<u8>();
            let size = bytes.len();
            match call.twin.block.place {
                BlockPlace::Push { .. } if size == 0 => {}
                // SAFETY: the layout has this range for this stage. The driver only copies the bytes.
                BlockPlace::Push { offset } => unsafe {
                    let stage = stage_flags(call.twin.layout.stage);
                    (device.fp_v1_0().cmd_push_constants)(
                        commands,
                        pipeline.layout,
                        stage,
                        offset,
                        size as u32,
                        start.cast(),
                    );
                },
                BlockPlace::Uniform { .. } => {
                    let (place, mapped) = scratch.uniforms.take(context, size.max(16) as u64)?;
                    // SAFETY: the memory is ours and long enough, and `gather` left this descriptor to be filled.
                    unsafe {
                        mapped.copy_from_nonoverlapping(start, size);
                        self.buffers.as_mut_ptr().add(*descriptor).write(place);
                    }
                }
            }
        }
        Ok(())
    }

    /// Makes `bound` hold the descriptors that `bind_values` has completed, and returns whether that changed it.
    #[inline]
    pub fn update(&self, bound: &mut Descriptors) -> bool {
        fn update<T: Copy + PartialEq>(old: &mut Vec<T>, new: impl Iterator<Item = T> + Clone) -> bool {
            let differs = !new.clone().eq(old.iter().copied());
            if differs {
                old.clear();
                old.extend(new);
            }
            differs
        }
        update(&mut bound.buffers, self.buffers.iter().map(|it| (it.buffer, it.offset, it.range)))
            | update(&mut bound.images, self.images.iter().map(|it| (it.sampler, it.image_view, it.image_layout)))
            | update(&mut bound.scenes, self.scenes.iter().copied())
    }

    /// The second half of [`bind`](Self::bind).
    ///
    /// # Safety
    ///
    /// As for that, and the first half must have been done.
    #[inline]
    pub unsafe fn bind_descriptors(
        &mut self,
        (context, scratch): (&Arc<Context>, &mut Scratch),
        commands: vk::CommandBuffer,
        pipeline: &Pipeline,
    ) -> Result<(), Error> {
        let device = &context.device;
        match &context.push_descriptors {
            _ if self.writes.is_empty() => {}
            // SAFETY: the writes are those of the layout's set, and point at descriptors of live objects.
            Some(pusher) if pipeline.pushes => unsafe {
                pusher.cmd_push_descriptor_set(commands, pipeline.point, pipeline.layout, 0, &self.writes);
            },
            _ => {
                let set = scratch.sets.take(context, pipeline.set_layout, pipeline.descriptors)?;
                self.writes.iter_mut().for_each(|write| write.dst_set = set);
                // SAFETY: as above, and the set is new.
                unsafe {
                    device.update_descriptor_sets(&self.writes, &[]);
                    device.cmd_bind_descriptor_sets(commands, pipeline.point, pipeline.layout, 0, &[set], &[]);
                }
            }
        }
        Ok(())
    }
}

#[inline]
fn write(dst_binding: u32, descriptor_type: Type, descriptor_count: u32) -> vk::WriteDescriptorSet<'static> {
    vk::WriteDescriptorSet { dst_binding, descriptor_type, descriptor_count, ..Default::default() }
}

/// Keeps the images of some kinds of parameter in the general layout, from now on.
pub fn keep_general(hazards: &mut Hazards, calls: &[Call<'_>], is_kept: impl Fn(ParamKind) -> bool) {
    for (param, arg, _) in calls.iter().flat_map(|call| call.params()) {
        if let (true, ArgKind::Images { list, .. }) = (is_kept(param.kind), arg) {
            list.iter().for_each(|image| hazards[image.id].general = true);
        }
    }
}

fn uniform(
    context: &Arc<Context>,
    scratch: &mut Scratch,
    value: Value<'_>,
    subject: &Subject,
) -> Result<vk::DescriptorBufferInfo, Error> {
    let size = value.size.max(1).next_multiple_of(16);
    limits::uniform_range(context.limits()).check(size as u64, subject)?;
    let (descriptor, mapped) = scratch.uniforms.take(context, size as u64)?;
    // SAFETY: the block is ours, mapped and this long.
    let bytes = unsafe { std::slice::from_raw_parts_mut(mapped.cast::<MaybeUninit<u8>>(), size) };
    value.copy_to(bytes);
    bytes[value.size..].fill(MaybeUninit::new(0));
    Ok(descriptor)
}

/// The index of a slice's first element in the part of its buffer that is bound. That part starts at the last element
/// up to there that is aligned.
#[inline]
pub fn first_in_window(context: &Context, span: Span<'_>) -> u64 {
    let alignment = context.limits().min_storage_buffer_offset_alignment.max(4);
    let elements = alignment >> span.stride.trailing_zeros().min(alignment.trailing_zeros());
    if span.len == 0 { 0 } else { span.first as u64 & (elements - 1) }
}

/// The part of its buffer to bind for a slice, and the index of the slice's first element in that part.
#[inline]
fn window(context: &Context, span: Span<'_>, subject: &Subject) -> Result<(vk::DescriptorBufferInfo, u32), Error> {
    let buffer = *span.storage.handle;
    let stride = span.stride as u64;
    let first = first_in_window(context, span);
    // An empty slice may lie at the very end.
    let offset = if span.len == 0 { span.storage.base } else { span.offset() - first * stride };
    let rest = span.storage.size - offset;
    let range = limits::storage_range(context.limits());
    let most = range.allowed;
    if rest > most || stride == 0 {
        Limit::new("the length of a slice in a shader", u32::MAX, range.remedy).check(span.len as u64, subject)?;
        range.check((first + span.len.max(1) as u64) * stride, subject)?;
    }
    Ok((vk::DescriptorBufferInfo { buffer, offset, range: most.min(rest) }, first as u32))
}
