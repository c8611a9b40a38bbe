//! The copies to, from and within an image.

use ash::vk::{self, FormatFeatureFlags as Features, ImageLayout as Layout, ImageUsageFlags as Usage};

use super::texels::AnyImage;
use crate::dimension::DimensionKind as Kind;
use crate::vulkan::content::Bytes;
use crate::vulkan::driver::MemoryUse;
use crate::vulkan::queue::{Domain, Event, Use, transition, whole};
use crate::vulkan::storage::Storage;
use crate::{Error, NumberKind};

impl AnyImage {
    pub fn level(&self, level: u32) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(self.format.visible_aspect())
            .mip_level(level)
            .layer_count(self.shape.layers())
    }

    /// A level's two corners, for a blit.
    pub fn corners(&self, level: u32) -> [vk::Offset3D; 2] {
        let vk::Extent3D { width, height, depth } = self.shape.extent(level);
        [vk::Offset3D::default(), vk::Offset3D { x: width as i32, y: height as i32, z: depth as i32 }]
    }

    pub fn as_source(&self) -> Use {
        Use::read(self.id, Domain::Transfer).in_layout(Layout::TRANSFER_SRC_OPTIMAL)
    }

    fn as_target(&self) -> Use {
        Use::write(self.id, Domain::Transfer).in_layout(Layout::TRANSFER_DST_OPTIMAL)
    }

    fn transfer(&self, uses: &[Use], record: impl FnOnce(&ash::Device, vk::CommandBuffer)) -> Result<(), Error> {
        self.device.lock()?.queue.transfer(uses, self.shape.texels(0) * self.texel_bytes, record)
    }

    pub fn zero(&self) -> Result<(), Error> {
        // Its memory starts as zeros.
        if self.device.is_simulator() {
            return Ok(());
        }
        let image = *self.handle;
        let layout = Layout::TRANSFER_DST_OPTIMAL;
        let all = [whole(self.format.aspects())];
        // SAFETY: the image is in that layout, and each command is for its kind of format.
        self.transfer(&[self.as_target()], |device, commands| unsafe {
            if self.format.depth {
                device.cmd_clear_depth_stencil_image(commands, image, layout, &Default::default(), &all);
            } else {
                device.cmd_clear_color_image(commands, image, layout, &Default::default(), &all);
            }
        })
    }

    /// Fails if an engine has made its image without the use that a copy needs.
    pub fn check_usage(&self, needed: Usage) -> Result<(), Error> {
        if self.device.is_simulator() || self.usage.contains(needed) {
            return Ok(());
        }
        Err(Error::argument(format_args!("the image can't be copied so; create it with the usage {needed:?}")))
    }

    fn check_host_copies(&self, needed: Usage) -> Result<(), Error> {
        self.check_usage(needed)?;
        if self.shape.kind == Kind::D2Multisampled {
            return Err(Error::argument("the host can't copy a multisampled image; draw to it, and `resolve` it"));
        }
        Ok(())
    }

    /// The copy between a level and a buffer.
    fn region(&self, level: u32) -> [vk::BufferImageCopy; 1] {
        [vk::BufferImageCopy::default().image_subresource(self.level(level)).image_extent(self.shape.extent(level))]
    }

    /// `bytes` fill the level, and any depths among them lie from 0 to 1.
    pub fn upload(&self, level: u32, bytes: &Bytes) -> Result<(), Error> {
        self.check_host_copies(Usage::TRANSFER_DST)?;
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            simulator.write(self.id, self.shape.texels_before(level) * self.texel_bytes, bytes);
            return Ok(());
        }
        let (staging, region) = (Storage::new(&self.device, bytes.len() as u64, MemoryUse::Host)?, self.region(level));
        staging.store(0, bytes);
        // SAFETY: the image is in that layout and has one sample, and the buffer is as large as the region.
        self.transfer(&[Use::read(staging.id, Domain::Transfer), self.as_target()], |device, commands| unsafe {
            device.cmd_copy_buffer_to_image(
                commands,
                *staging.handle,
                *self.handle,
                Layout::TRANSFER_DST_OPTIMAL,
                &region,
            );
        })
    }

    /// Queues a copy of a level to a buffer that has room for it.
    pub fn copy_to(&self, level: u32, staging: &Storage) -> Result<(), Error> {
        self.check_host_copies(Usage::TRANSFER_SRC)?;
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            let [start, size] =
                [self.shape.texels_before(level), self.shape.texels(level)].map(|it| it * self.texel_bytes);
            simulator.copy((self.id, start), (staging.id, 0), size);
            return Ok(());
        }
        let (from, region) = (self.as_source(), self.region(level));
        // SAFETY: as in `upload`.
        self.transfer(&[from, Use::write(staging.id, Domain::Transfer)], |device, commands| unsafe {
            device.cmd_copy_image_to_buffer(commands, *self.handle, from.layout, *staging.handle, &region);
        })
    }

    /// Copies level 0 of another image, with the same device, format, width, height, depth and samples, to as many
    /// layers as it has, from `first_layer` on.
    pub fn copy_from(&self, source: &Self, first_layer: u32) -> Result<(), Error> {
        source.check_usage(Usage::TRANSFER_SRC).and(self.check_usage(Usage::TRANSFER_DST))?;
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            let bytes = source.shape.texels(0) * self.texel_bytes;
            simulator.copy((source.id, 0), (self.id, u64::from(first_layer) * bytes), bytes);
            return Ok(());
        }
        let layers = source.level(0).aspect_mask(self.format.aspects());
        let region = vk::ImageCopy::default()
            .src_subresource(layers)
            .dst_subresource(layers.base_array_layer(first_layer))
            .extent(source.shape.extent(0));
        let from = source.as_source();
        let to = self.as_target();
        // SAFETY: the images are in those layouts, and alike.
        self.transfer(&[from, to], |device, commands| unsafe {
            device.cmd_copy_image(commands, *source.handle, from.layout, *self.handle, to.layout, &[region]);
        })
    }

    pub fn check_mipmaps(&self) -> Result<(), Error> {
        if self.device.is_simulator() {
            return Ok(());
        }
        self.check_usage(Usage::TRANSFER_SRC | Usage::TRANSFER_DST)?;
        let context = self.device.context();
        context.require_graphics("`generate_mipmaps`")?;
        let blits = self.features.contains(Features::BLIT_SRC | Features::BLIT_DST);
        context.require(blits, "`generate_mipmaps`", format_args!("blits of format `{}`", self.format.name))
    }

    /// The best filter for a blit from it.
    pub fn blit_filter(&self) -> vk::Filter {
        let filters = self.features.contains(Features::SAMPLED_IMAGE_FILTER_LINEAR) && !self.format.depth;
        if filters && self.format.kind == NumberKind::Float { vk::Filter::LINEAR } else { vk::Filter::NEAREST }
    }

    /// Fills each level from the one before, once `check_mipmaps` has passed.
    pub fn fill_levels(&self) -> Result<(), Error> {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            simulator.fill_levels(self.id, self.shape, self.codec());
            return Ok(());
        }
        let queue = &mut self.device.lock()?.queue;
        let mut recorder = queue.recorder()?;
        let image = *self.handle;
        let from = Layout::TRANSFER_SRC_OPTIMAL;
        let to = Layout::TRANSFER_DST_OPTIMAL;
        let device = &recorder.context.device;
        let commands = recorder.prepare(&[self.as_target()]);
        for level in 0..self.shape.levels {
            if let Some(larger) = level.checked_sub(1) {
                let blit = vk::ImageBlit {
                    src_subresource: self.level(larger),
                    src_offsets: self.corners(larger),
                    dst_subresource: self.level(level),
                    dst_offsets: self.corners(level),
                };
                // SAFETY: the two levels are in those layouts, and the format can be blitted with this filter.
                unsafe { device.cmd_blit_image(commands, image, from, image, to, &[blit], self.blit_filter()) };
            }
            let one = whole(self.format.aspects()).base_mip_level(level).level_count(1);
            let change = transition(image, one.aspect_mask, to, from).subresource_range(one);
            let stage = vk::PipelineStageFlags::TRANSFER;
            recorder.barrier(
                (stage, vk::AccessFlags::TRANSFER_WRITE),
                (stage, vk::AccessFlags::TRANSFER_READ),
                &mut [change],
            );
        }
        recorder.hazards[self.id].layout = from;
        queue.trace.push(|| Event::Transfer);
        queue.recorded(self.shape.texels(0))
    }
}
