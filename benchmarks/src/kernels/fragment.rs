//! The ray-marched fragment shader. Its plain modules are drawn through ash, and its twin by `draw`.

use std::ffi::CString;

use shader_runtime::ash::{self, vk};
use shader_runtime::prelude::*;

use super::Modules;
use crate::Result;
use crate::compare::agree;
use crate::raw::Raw;
use crate::timing::{ROUNDS, best_of, seconds};

const SIZE: u32 = 384;

pub const MODULES: [&[u32]; 2] = [fast::raymarch::SPIRV, raymarch::SPIRV];

fn scene(p: Vec3) -> f32 {
    let ball = (p - vec3(0.0, 0.0, 3.0)).length() - 1.0;
    let cube = ((p - vec3(1.5, -0.5, 3.5)).abs() - 0.5).max(Vec3::ZERO).length();
    ball.min(cube).min(p.y + 1.0 + 0.1 * (p.x * 3.0).sin())
}

fn shade(at: Vec2) -> f32 {
    let (ray, mut depth) = ((at / SIZE as f32 - 0.5).extend(0.6).normalize(), 0.0);
    for _ in 0..64 {
        let gap = scene(ray * depth);
        if gap < 0.001 || depth > 20.0 {
            break;
        }
        depth += gap;
    }
    let hit = ray * depth;
    ((scene(hit + vec3(0.0, 0.1, 0.0)) - scene(hit)) * 10.0).clamp(0.0, 1.0)
}

#[shader(fragment)]
fn raymarch(#[builtin(position)] at: Vec4) -> f32 {
    shade(at.xy())
}

mod fast {
    use shader_runtime::prelude::*;

    #[shader(fragment, float = "fast")]
    pub fn raymarch(#[builtin(position)] at: Vec4) -> f32 {
        super::shade(at.xy())
    }
}

/// One triangle that covers the target.
#[shader(vertex)]
fn cover(#[builtin(vertex_index)] corner: u32) -> Vec4 {
    vec4((corner & 1) as f32 * 4.0 - 1.0, (corner & 2) as f32 * 2.0 - 1.0, 0.0, 1.0)
}

const AREA: vk::Rect2D =
    vk::Rect2D { offset: vk::Offset2D { x: 0, y: 0 }, extent: vk::Extent2D { width: SIZE, height: SIZE } };

/// A render pass that ignores what its target holds, and leaves it in the given layout.
fn render_pass(raw: &Raw, layout: vk::ImageLayout) -> Result<vk::RenderPass> {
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

fn pipeline(raw: &Raw, pass: vk::RenderPass, (words, entry): &(Vec<u32>, &str)) -> Result<vk::Pipeline> {
    let entry = CString::new(*entry)?;
    let stages = [
        raw.stage(vk::ShaderStageFlags::VERTEX, cover::SPIRV, c"cover")?,
        raw.stage(vk::ShaderStageFlags::FRAGMENT, words, &entry)?,
    ];
    let viewports = [vk::Viewport { width: SIZE as f32, height: SIZE as f32, max_depth: 1.0, ..Default::default() }];
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&[AREA]);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let targets = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let (blend, input) = (vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets), Default::default());
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .color_blend_state(&blend)
        .layout(raw.layout(&Default::default())?)
        .render_pass(pass);
    // SAFETY: the shaders take no resources, and the fragment shader writes the pass's one target.
    let made = unsafe { raw.device.create_graphics_pipelines(Default::default(), &[info], None) };
    Ok(raw.keep(made.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline))
}

/// The seconds that each module takes, and then the twin.
pub fn measure(gpu: &Device, modules: &Modules) -> Result<[f64; 5]> {
    let mut images = (0..5).map(|_| Ok(gpu.image::<R32Float>([SIZE; 2])?)).collect::<Result<Vec<_>>>()?;
    // A read leaves each image in a layout that later reads keep.
    images.iter().try_for_each(|image| image.to_vec().map(drop))?;
    let raw = Raw::new(gpu)?;
    let pass = render_pass(&raw, images[0].raw().2)?;
    let mut draws = Vec::new();
    for (module, image) in modules.iter().zip(&images) {
        let views = [image.raw().1];
        let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views).layers(1);
        // SAFETY: the view has the pass's format, and this size.
        let frame = unsafe { raw.device.create_framebuffer(&info.width(SIZE).height(SIZE), None) }?;
        draws.push((pipeline(&raw, pass, module)?, raw.keep(frame, ash::Device::destroy_framebuffer)));
    }
    let draw = |version: usize, image: &mut Image<R32Float>| -> Result {
        let Some(&(pipeline, frame)) = draws.get(version) else {
            return Ok(raymarch::draw(gpu, image).and_then(|()| gpu.finish())?);
        };
        let begin = vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(frame).render_area(AREA);
        // SAFETY: the pipeline and the framebuffer were made for the pass, and no other work uses the image.
        unsafe {
            raw.run(|device, commands| {
                device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
                device.cmd_draw(commands, 3, 1, 0, 0);
                device.cmd_end_render_pass(commands);
            })
        }
    };
    let best = best_of(ROUNDS, |version| seconds(|| draw(version, &mut images[version])))?;
    agree("raymarch", &images.iter().map(|image| Ok(image.to_vec()?)).collect::<Result<Vec<_>>>()?)?;
    Ok(best)
}
