//! The state that is fixed in a graphics pipeline.

use ash::vk::{self, BlendFactor as Factor, BlendOp as Op};

use super::attachments::Attachments;
use super::sampler::compare_op;
use super::texels::AnyImage;
use crate::vulkan::driver::Context;
use crate::vulkan::shader::{Call, Created, Parts};
use crate::{Compare, Components, Error, NumberKind};

/// How a fragment's colour is combined with what its target holds. Integer targets are always replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// `new`
    #[default]
    Replace,
    /// `new * new.w + old * (1 - new.w)`, and for alpha itself `new.w + old.w * (1 - new.w)`.
    Alpha,
    /// `new + old * (1 - new.w)`
    Premultiplied,
    /// `new + old`
    Add,
    /// `new * old`
    Multiply,
    /// `new.min(old)`
    Min,
    /// `new.max(old)`
    Max,
}

/// Which triangles are left out. A triangle faces the front if its vertices run counter-clockwise in the image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cull {
    /// All are drawn.
    #[default]
    None,
    /// Those that face the front.
    Front,
    /// Those that face away.
    Back,
}

/// What the vertices make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// Each three make a triangle.
    #[default]
    Triangles,
    /// Each makes a triangle with the two before it.
    TriangleStrip,
    /// Each two make a line, one pixel wide.
    Lines,
    /// Each makes a line with the one before it.
    LineStrip,
}

#[derive(Clone, Copy)]
pub struct FixedState {
    pub blend: Blend,
    pub cull: Cull,
    pub topology: Topology,
    pub depth_test: Compare,
    pub depth_write: bool,
}

impl Default for FixedState {
    fn default() -> Self {
        Self {
            blend: Blend::default(),
            cull: Cull::default(),
            topology: Topology::default(),
            depth_test: Compare::Less,
            depth_write: true,
        }
    }
}

impl FixedState {
    /// A number that tells states apart.
    pub fn key(self) -> u64 {
        let Self { blend, cull, topology, depth_test, depth_write } = self;
        u64::from_le_bytes([blend as u8, cull as u8, topology as u8, depth_test as u8, depth_write.into(), 0, 0, 0])
    }

    /// How a target takes a fragment shader's output. Channels that the output lacks are left as they are.
    fn target(self, image: &AnyImage, output: Option<&Components>) -> vk::PipelineColorBlendAttachmentState {
        let (color, alpha, old, op) = match self.blend {
            Blend::Replace => (Factor::ONE, Factor::ONE, Factor::ZERO, Op::ADD),
            Blend::Alpha => (Factor::SRC_ALPHA, Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA, Op::ADD),
            Blend::Premultiplied => (Factor::ONE, Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA, Op::ADD),
            Blend::Add => (Factor::ONE, Factor::ONE, Factor::ONE, Op::ADD),
            Blend::Multiply => (Factor::DST_COLOR, Factor::DST_ALPHA, Factor::ZERO, Op::ADD),
            Blend::Min => (Factor::ONE, Factor::ONE, Factor::ONE, Op::MIN),
            Blend::Max => (Factor::ONE, Factor::ONE, Factor::ONE, Op::MAX),
        };
        let count = output.map_or(0, |output| if output.count >= image.format.channels { 4 } else { output.count });
        vk::PipelineColorBlendAttachmentState {
            blend_enable: (self.blend != Blend::Replace && count > 0 && image.format.kind == NumberKind::Float).into(),
            src_color_blend_factor: color,
            dst_color_blend_factor: old,
            color_blend_op: op,
            src_alpha_blend_factor: alpha,
            dst_alpha_blend_factor: old,
            alpha_blend_op: op,
            color_write_mask: vk::ColorComponentFlags::from_raw((1 << count) - 1),
        }
    }

    /// Checks that a fragment shader's outputs suit the targets and this state. One without outputs suits any.
    pub fn check(
        self,
        context: &Context,
        attachments: &Attachments<'_>,
        fragment: Option<Call<'_>>,
    ) -> Result<(), Error> {
        let Some(fragment) = fragment.filter(|call| !call.twin.layout.targets.is_empty()) else { return Ok(()) };
        let shader = fragment.name();
        let outputs = fragment.twin.layout.targets;
        let targets = &attachments.colors;
        let subject = format_args!("shader {shader}");
        if outputs.len() != targets.len() {
            let outputs = outputs.len();
            let targets = targets.len();
            return Err(Error::argument(format_args!(
                "{subject} writes {outputs} colours, but the pass has {targets} targets; give it one for each, with `target`"
            )));
        }
        let settings = |index: usize| {
            let state = self.target(targets[index].image, outputs.get(index));
            (state.blend_enable == vk::TRUE, state.color_write_mask)
        };
        for (index, (output, target)) in outputs.iter().zip(targets).enumerate() {
            let format = target.image.format;
            if output.kind != format.kind {
                let [written, held] = [output.kind, format.kind].map(|kind| match kind {
                    NumberKind::Float => "floats",
                    NumberKind::Unsigned => "unsigned integers",
                    NumberKind::Signed => "signed integers",
                    other => unreachable!("no format holds {other:?}"),
                });
                return Err(Error::argument(format_args!(
                    "{subject} writes {written} to target {index}, but `{}` holds {held}; change the format or the output",
                    format.name
                )));
            }
            let (blends, _) = settings(index);
            if blends && output.count < 4 && matches!(self.blend, Blend::Alpha | Blend::Premultiplied) {
                return Err(Error::argument(format_args!("{subject} writes no alpha to blend with; return a `Vec4`")));
            }
            let can_blend = target.image.features.contains(vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND);
            context.require(!blends || can_blend, subject, format_args!("blending into format `{}`", format.name))?;
            let independent = context.features.core.independent_blend == vk::TRUE;
            context.require(independent || settings(index) == settings(0), subject, "`independentBlend`")?;
        }
        Ok(())
    }

    /// Creates the pipeline, once `check` has passed.
    pub fn create(
        self,
        parts: Parts<'_>,
        pass: vk::RenderPass,
        attachments: &Attachments<'_>,
        outputs: &[Components],
    ) -> Created {
        let no_vertex_input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(match self.topology {
            Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
            Topology::TriangleStrip => vk::PrimitiveTopology::TRIANGLE_STRIP,
            Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
            Topology::LineStrip => vk::PrimitiveTopology::LINE_STRIP,
        });
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .line_width(1.0)
            .cull_mode(match self.cull {
                Cull::None => vk::CullModeFlags::NONE,
                Cull::Front => vk::CullModeFlags::FRONT,
                Cull::Back => vk::CullModeFlags::BACK,
            });
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(attachments.first().shape.samples());
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(attachments.depth.is_some())
            .depth_write_enable(attachments.depth.is_some() && self.depth_write)
            .depth_compare_op(compare_op(self.depth_test));
        let targets = attachments.colors.iter().enumerate();
        let targets: Vec<_> = targets.map(|(index, target)| self.target(target.image, outputs.get(index))).collect();
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);
        let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(parts.stages)
            .vertex_input_state(&no_vertex_input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(parts.layout)
            .render_pass(pass);
        // SAFETY: the stages match by their types, and `check` has matched the outputs to the render pass.
        unsafe { parts.device.create_graphics_pipelines(parts.cache, &[info], None) }
    }
}
