//! The draws by hand, in one command buffer. It binds a model only when that changes.

use std::time::Instant;

use shader_runtime::ash::{self, khr, vk};
use shader_runtime::prelude::*;
use shader_workloads::drawing::{AREA, render_pass, with_stages};
use shader_workloads::raw::Raw;

use super::{Lap, Thing, paint, place};
use crate::Result;

const VERTEX: vk::ShaderStageFlags = vk::ShaderStageFlags::VERTEX;
const FRAGMENT: vk::ShaderStageFlags = vk::ShaderStageFlags::FRAGMENT;
const COMBINED: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

pub struct Peer {
    raw: Raw,
    pusher: khr::push_descriptor::Device,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    sampler: vk::Sampler,
    begin: vk::RenderPassBeginInfo<'static>,
}

impl Peer {
    pub fn new(gpu: &Device, target: &Image<R32Float>) -> Result<Self> {
        let (raw, (_, view, final_layout)) = (Raw::new(gpu)?, target.raw());
        let (pusher, pass) = (raw.pusher()?, render_pass(&raw, final_layout)?);
        let slots = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(COMBINED)
            .descriptor_count(1)
            .stage_flags(FRAGMENT)];
        let pushed = vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR;
        let set = vk::DescriptorSetLayoutCreateInfo::default().flags(pushed).bindings(&slots);
        let frame = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(std::slice::from_ref(&view));
        let frame = frame.width(AREA.extent.width).height(AREA.extent.height).layers(1);
        // SAFETY: the device pushes descriptors, and the view has the pass's format and size.
        let (set, frame, sampler) = unsafe {
            (
                raw.keep(
                    raw.device.create_descriptor_set_layout(&set, None)?,
                    ash::Device::destroy_descriptor_set_layout,
                ),
                raw.keep(raw.device.create_framebuffer(&frame, None)?, ash::Device::destroy_framebuffer),
                raw.keep(raw.device.create_sampler(&Default::default(), None)?, ash::Device::destroy_sampler),
            )
        };
        let ranges = [(VERTEX, 0, 64), (FRAGMENT, 64, 4)].map(|(stage_flags, offset, size)| vk::PushConstantRange {
            stage_flags,
            offset,
            size,
        });
        let layout =
            raw.layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&[set]).push_constant_ranges(&ranges))?;
        let stages = [raw.stage(VERTEX, place::SPIRV, c"place")?, raw.stage(FRAGMENT, paint::SPIRV, c"paint")?];
        let buffers = [vk::VertexInputBindingDescription::default().stride(12)];
        let attributes = [vk::VertexInputAttributeDescription::default().format(vk::Format::R32G32B32_SFLOAT)];
        let input = vk::PipelineVertexInputStateCreateInfo::default().vertex_binding_descriptions(&buffers);
        let pipeline = with_stages(&raw, pass, (&stages, layout), &input.vertex_attribute_descriptions(&attributes))?;
        let begin = vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(frame).render_area(AREA);
        Ok(Self { raw, pusher, layout, pipeline, sampler, begin })
    }

    pub fn lap(&self, things: &[Thing<'_>]) -> Result<Lap> {
        let point = vk::PipelineBindPoint::GRAPHICS;
        let handles =
            |thing: &Thing<'_>| (thing.model.corners.raw(), thing.model.indices.raw(), thing.model.skin.raw().1);
        let handles = Vec::from_iter(things.iter().map(handles));
        let (start, mut recorded) = (Instant::now(), Default::default());
        // SAFETY: each draw has its buffers, its texture and its constants, which no other work uses.
        unsafe {
            self.raw.run(|device, commands| {
                device.cmd_begin_render_pass(commands, &self.begin, vk::SubpassContents::INLINE);
                device.cmd_bind_pipeline(commands, point, self.pipeline);
                let mut bound = vk::ImageView::null();
                for (thing, &(corners, indices, image_view)) in things.iter().zip(&handles) {
                    if std::mem::replace(&mut bound, image_view) != image_view {
                        let image_layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
                        let skin = [vk::DescriptorImageInfo { sampler: self.sampler, image_view, image_layout }];
                        let write = vk::WriteDescriptorSet::default().descriptor_type(COMBINED).image_info(&skin);
                        self.pusher.cmd_push_descriptor_set(commands, point, self.layout, 0, &[write]);
                        device.cmd_bind_vertex_buffers(commands, 0, &[corners.buffer], &[corners.offset]);
                        device.cmd_bind_index_buffer(commands, indices.buffer, indices.offset, vk::IndexType::UINT16);
                    }
                    let transform = thing.transform.to_cols_array().map(f32::to_ne_bytes);
                    device.cmd_push_constants(commands, self.layout, VERTEX, 0, transform.as_flattened());
                    device.cmd_push_constants(commands, self.layout, FRAGMENT, 64, &thing.shade.to_ne_bytes());
                    device.cmd_draw_indexed(commands, 6, 1, 0, 0, 0);
                }
                device.cmd_end_render_pass(commands);
                recorded = start.elapsed();
            })
        }?;
        Ok([recorded, start.elapsed()].map(|it| it.as_secs_f64()))
    }
}
