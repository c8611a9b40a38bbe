//! Hand-made pipelines that draw to one `R32Float` target.

use std::ffi::CString;

use shader_runtime::ash::{self, vk};

use crate::Result;
use crate::raw::Raw;
use crate::raymarch::{SIZE, cover};

pub const AREA: vk::Rect2D =
    vk::Rect2D { offset: vk::Offset2D { x: 0, y: 0 }, extent: vk::Extent2D { width: SIZE, height: SIZE } };

/// A render pass that ignores what its target holds, and leaves it in the given layout.
pub fn render_pass(raw: &Raw, layout: vk::ImageLayout) -> Result<vk::RenderPass> {
    let attachments = [vk::AttachmentDescription::default()
        .format(vk::Format::R32_SFLOAT)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(vk::AttachmentLoadOp::DONT_CARE)
        .final_layout(layout)];
    let colors = [vk::AttachmentReference { attachment: 0, layout: vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL }];
    let subpasses = [vk::SubpassDescription::default().color_attachments(&colors)];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    // SAFETY: the subpass uses the one attachment.
    Ok(raw.keep(unsafe { raw.device.create_render_pass(&info, None) }?, ash::Device::destroy_render_pass))
}

/// For a plain fragment module that covers the target.
pub fn pipeline(raw: &Raw, pass: vk::RenderPass, words: &[u32], entry: &str) -> Result<vk::Pipeline> {
    let entry = CString::new(entry)?;
    let stages = [
        raw.stage(vk::ShaderStageFlags::VERTEX, cover::SPIRV, c"cover")?,
        raw.stage(vk::ShaderStageFlags::FRAGMENT, words, &entry)?,
    ];
    with_stages(raw, pass, (&stages, raw.layout(&Default::default())?), &Default::default())
}

/// The layout and the vertex input must be what the stages take.
pub fn with_stages(
    raw: &Raw,
    pass: vk::RenderPass,
    (stages, layout): (&[vk::PipelineShaderStageCreateInfo<'_>], vk::PipelineLayout),
    input: &vk::PipelineVertexInputStateCreateInfo<'_>,
) -> Result<vk::Pipeline> {
    let viewports = [vk::Viewport { width: SIZE as f32, height: SIZE as f32, max_depth: 1.0, ..Default::default() }];
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&[AREA]);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let targets = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .vertex_input_state(input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .color_blend_state(&blend)
        .layout(layout)
        .render_pass(pass);
    // SAFETY: the layout suits the stages, and the fragment shader writes the pass's one target.
    let made = unsafe { raw.device.create_graphics_pipelines(Default::default(), &[info], None) };
    Ok(raw.keep(made.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline))
}
