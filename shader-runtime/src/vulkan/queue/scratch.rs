//! What a command buffer needs until it has run: uniforms, descriptor sets and room for reports.

use std::sync::Arc;

use ash::vk;

use super::Reports;
use crate::Error;
use crate::vulkan::driver::{Context, MemoryUse, Owned, RawBuffer};

const UNIFORM_CHUNK_BYTES: u64 = 128 << 10;
const SETS_PER_POOL: u32 = 256;
const DESCRIPTORS_PER_POOL: u32 = 2048;

#[derive(Default)]
pub struct Scratch {
    pub uniforms: Uniforms,
    pub sets: DescriptorSets,
    pub reports: Reports,
}

impl Scratch {
    /// Whether it is time to submit, so that this stops growing.
    pub fn is_full(&self) -> bool {
        self.uniforms.chunks.len() > 4 || self.reports.is_full()
    }
}

/// Hands out uniform memory from the last of its chunks.
#[derive(Default)]
pub struct Uniforms {
    chunks: Vec<RawBuffer>,
    used: u64,
}

impl Uniforms {
    /// Makes sure that `count` blocks of `size` bytes can be taken.
    pub fn reserve(&mut self, context: &Arc<Context>, size: u64, count: u64) -> Result<(), Error> {
        let alignment = context.limits().min_uniform_buffer_offset_alignment.max(16);
        self.used = self.used.next_multiple_of(alignment);
        let bytes = size.next_multiple_of(alignment) * count;
        if self.chunks.last().is_none_or(|chunk| self.used + bytes > chunk.size) {
            context.allocation_limit().check(bytes, "the memory for a call's parameters")?;
            self.chunks.push(RawBuffer::new(context, bytes.max(UNIFORM_CHUNK_BYTES), MemoryUse::Uniforms)?);
            self.used = 0;
        }
        Ok(())
    }

    /// A block of `size` bytes, aligned to 16, which nothing else uses until the reset.
    pub fn take(&mut self, context: &Arc<Context>, size: u64) -> Result<(vk::DescriptorBufferInfo, *mut u8), Error> {
        self.reserve(context, size, 1)?;
        let chunk = &self.chunks[self.chunks.len() - 1];
        let offset = self.used;
        self.used += size;
        let descriptor = vk::DescriptorBufferInfo { buffer: *chunk.handle, offset, range: size };
        Ok((descriptor, chunk.host().wrapping_add(offset as usize)))
    }

    /// The same for a storage buffer, which may have to be more aligned.
    pub fn take_as_storage(
        &mut self,
        context: &Arc<Context>,
        size: u64,
    ) -> Result<(vk::DescriptorBufferInfo, *mut u8), Error> {
        self.used = self.used.next_multiple_of(context.limits().min_storage_buffer_offset_alignment);
        self.take(context, size)
    }

    /// Starts afresh, once the work is done.
    pub fn reset(&mut self) {
        self.chunks.retain(|chunk| chunk.size == UNIFORM_CHUNK_BYTES);
        self.chunks.truncate(1);
        self.used = 0;
    }
}

struct Pool {
    handle: Owned<vk::DescriptorPool>,
    /// Of each type. Every descriptor is counted against every type.
    descriptors: u32,
}

/// Hands out descriptor sets, where descriptors can't be pushed.
#[derive(Default)]
pub struct DescriptorSets {
    /// Sets come from the last.
    used: Vec<Pool>,
    spare: Vec<Pool>,
    sets_left: u32,
    descriptors_left: u32,
}

impl DescriptorSets {
    pub fn take(
        &mut self,
        context: &Arc<Context>,
        layout: vk::DescriptorSetLayout,
        descriptors: u32,
    ) -> Result<vk::DescriptorSet, Error> {
        if self.sets_left == 0 || self.descriptors_left < descriptors {
            let pool = match self.spare.iter().position(|pool| pool.descriptors >= descriptors) {
                Some(index) => self.spare.swap_remove(index),
                None => Pool::new(context, descriptors.max(DESCRIPTORS_PER_POOL))?,
            };
            (self.sets_left, self.descriptors_left) = (SETS_PER_POOL, pool.descriptors);
            self.used.push(pool);
        }
        self.sets_left -= 1;
        self.descriptors_left -= descriptors;
        let pool = &self.used[self.used.len() - 1];
        let layouts = [layout];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(*pool.handle).set_layouts(&layouts);
        let mut set = vk::DescriptorSet::null();
        let device = &context.device;
        // SAFETY: the pool has room, `&mut self` keeps other threads from it, and one set is written.
        unsafe { (device.fp_v1_0().allocate_descriptor_sets)(device.handle(), &info, &mut set) }.result()?;
        Ok(set)
    }

    /// Starts afresh, once the work is done.
    pub fn reset(&mut self) {
        for pool in self.used.drain(..) {
            // SAFETY: the work that used its sets is done. This call has no way to fail.
            _ = unsafe { pool.handle.context().device.reset_descriptor_pool(*pool.handle, Default::default()) };
            self.spare.push(pool);
        }
        self.sets_left = 0;
    }
}

impl Pool {
    fn new(context: &Arc<Context>, descriptors: u32) -> Result<Self, Error> {
        use vk::DescriptorType as Type;
        let types = [
            Type::STORAGE_BUFFER,
            Type::UNIFORM_BUFFER,
            Type::SAMPLED_IMAGE,
            Type::STORAGE_IMAGE,
            Type::SAMPLER,
            Type::COMBINED_IMAGE_SAMPLER,
        ];
        let types = types.into_iter().chain(context.acceleration.as_ref().map(|_| Type::ACCELERATION_STRUCTURE_KHR));
        let sizes: Vec<_> = types.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: descriptors }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
        // SAFETY: every count is above zero.
        let handle = Owned::new(context, unsafe { context.device.create_descriptor_pool(&info, None) })?;
        Ok(Self { handle, descriptors })
    }
}
