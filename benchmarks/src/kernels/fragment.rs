//! The ray-marched fragment shader. Its plain modules are drawn through ash, and its twin by `draw`.

use shader_runtime::ash::{self, vk};
use shader_runtime::prelude::*;
use shader_workloads::compare::agree;
use shader_workloads::drawing::{AREA, pipeline, render_pass};
use shader_workloads::raw::Raw;
use shader_workloads::raymarch::{SIZE, fast, ordered};

use super::Modules;
use crate::Result;
use crate::timing::{ROUNDS, best_of, seconds};

pub const MODULES: [&[u32]; 2] = [fast::raymarch::SPIRV, ordered::raymarch::SPIRV];

/// The seconds that each module takes, and then the twin.
pub fn measure(gpu: &Device, modules: &Modules) -> Result<[f64; 5]> {
    let mut images = (0..5).map(|_| Ok(gpu.image::<R32Float>([SIZE; 2])?)).collect::<Result<Vec<_>>>()?;
    // A read leaves each image in a layout that later reads keep.
    images.iter().try_for_each(|image| image.to_vec().map(drop))?;
    let raw = Raw::new(gpu)?;
    let pass = render_pass(&raw, images[0].raw().2)?;
    let mut draws = Vec::new();
    for ((words, entry), image) in modules.iter().zip(&images) {
        let views = [image.raw().1];
        let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views).layers(1);
        // SAFETY: the view has the pass's format, and this size.
        let frame = unsafe { raw.device.create_framebuffer(&info.width(SIZE).height(SIZE), None) }?;
        draws.push((pipeline(&raw, pass, words, entry)?, raw.keep(frame, ash::Device::destroy_framebuffer)));
    }
    let draw = |version: usize, image: &mut Image<R32Float>| -> Result {
        let Some(&(pipeline, frame)) = draws.get(version) else {
            return Ok(ordered::raymarch::draw(gpu, image).and_then(|()| gpu.finish())?);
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
