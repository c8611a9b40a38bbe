//! The state that is fixed in a graphics pipeline.

use ash::vk::{self, BlendFactor as Factor, BlendOp as Op};

use super::attachments::Attachments;
use super::sampler::compare_op;
use super::texels::AnyImage;
use crate::vulkan::driver::Context;
use crate::vulkan::error::Limit;
use crate::vulkan::shader::{Call, Created, Parts};
use crate::{Compare, Components, Error, NumberKind, Stage, Stencil};

/// No device has more.
pub const MAX_TARGETS: usize = 8;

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
    /// Each is a square, whose side the vertex shader gives as `point_size`.
    Points,
}

#[derive(Clone, Copy)]
pub struct FixedState {
    pub blends: [Blend; MAX_TARGETS],
    /// For each target, a bit for each channel that is written.
    pub masks: [u8; MAX_TARGETS],
    /// The last target that a setting has named, plus 1.
    pub named_targets: usize,
    pub cull: Cull,
    pub topology: Topology,
    pub is_wireframe: bool,
    pub depth_test: Compare,
    pub depth_write: bool,
    /// The constant and the slope. Only whether they are zeros is fixed.
    pub depth_bias: [f32; 2],
    /// For the front and for the back.
    pub stencils: [Stencil; 2],
}

impl Default for FixedState {
    fn default() -> Self {
        Self {
            blends: Default::default(),
            masks: [0xF; MAX_TARGETS],
            named_targets: 0,
            cull: Cull::default(),
            topology: Topology::default(),
            is_wireframe: false,
            depth_test: Compare::Less,
            depth_write: true,
            depth_bias: [0.0; 2],
            stencils: [Stencil::OFF; 2],
        }
    }
}

impl FixedState {
    /// Numbers that tell pipelines apart.
    pub fn key(&self) -> [u64; 5] {
        let Self {
            blends,
            masks,
            named_targets: _,
            cull,
            topology,
            is_wireframe,
            depth_test,
            depth_write,
            depth_bias: _,
            stencils,
        } = *self;
        let flags = [
            cull as u8,
            topology as u8,
            is_wireframe.into(),
            depth_test as u8,
            depth_write.into(),
            self.has_bias().into(),
            0,
            0,
        ];
        let [flags, blends, masks] = [flags, blends.map(|blend| blend as u8), masks].map(u64::from_le_bytes);
        [flags, blends, masks, stencils[0].key(), stencils[1].key()]
    }

    pub fn has_bias(&self) -> bool {
        self.depth_bias != [0.0; 2]
    }

    pub fn has_stencil(&self) -> bool {
        self.stencils.into_iter().any(Stencil::is_on)
    }

    pub fn writes_depth_or_stencil(&self) -> bool {
        self.depth_write || self.stencils.into_iter().any(Stencil::writes)
    }

    /// How a target takes a fragment shader's output. Channels that the output lacks are left as they are.
    fn target(
        &self,
        index: usize,
        image: &AnyImage,
        output: Option<&Components>,
    ) -> vk::PipelineColorBlendAttachmentState {
        let blend = self.blends[index];
        let (color, alpha, old, op) = match blend {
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
            blend_enable: (blend != Blend::Replace && count > 0 && image.format.kind == NumberKind::Float).into(),
            src_color_blend_factor: color,
            dst_color_blend_factor: old,
            color_blend_op: op,
            src_alpha_blend_factor: alpha,
            dst_alpha_blend_factor: old,
            alpha_blend_op: op,
            color_write_mask: vk::ColorComponentFlags::from_raw(((1 << count) - 1) & u32::from(self.masks[index])),
        }
    }

    /// Checks that it suits the device, the attachments and the stages of a draw.
    pub fn check(&self, context: &Context, attachments: &Attachments<'_>, calls: &[Call<'_>]) -> Result<(), Error> {
        let fragment = calls.last().copied().filter(|call| call.twin.layout.stage == Stage::Fragment);
        let geometry = calls[calls.len() - 1 - usize::from(fragment.is_some())];
        let is_mesh = geometry.twin.layout.stage == Stage::Mesh;
        let (has_points, targets) = (self.topology == Topology::Points && !is_mesh, attachments.colors.len());
        let mistake = if self.named_targets > targets {
            format!("a setting is for target {}, but the pass has {targets}; count them from 0", self.named_targets - 1)
        } else if self.has_stencil() && !attachments.has_stencil() {
            "the pass has a stencil test, and no stencil; give it a depth image of the format `Depth32FloatStencil8`"
                .into()
        } else if !self.depth_bias.into_iter().all(f32::is_finite) {
            format!("the depth bias {:?} is not finite", self.depth_bias)
        } else if has_points && !geometry.twin.link.has_points {
            format!("shader {} gives its points no size; return a field with `#[builtin(point_size)]`", geometry.name())
        } else if let Some(fragment) = fragment.filter(|call| call.twin.link.has_points && !has_points) {
            format!(
                "shader {} takes `point_coord`, which only points have; draw with `Topology::Points`",
                fragment.name()
            )
        } else if geometry.twin.link.has_layer && attachments.is_multiview {
            format!("shader {} chooses a layer, and `multiview` draws to all of them; leave one out", geometry.name())
        } else {
            let (features, subject) = (&context.features, "a draw");
            let has_lines = features.core.fill_mode_non_solid == vk::TRUE;
            context.require(!self.is_wireframe || has_lines, subject, "`fillModeNonSolid`")?;
            if is_mesh && attachments.is_multiview {
                context.require(features.meshes.multiview_mesh_shader == vk::TRUE, subject, "`multiviewMeshShader`")?;
                let most = context.adapter.meshes.max_mesh_multiview_view_count;
                Limit::new("maxMeshMultiviewViewCount", most, "draw fewer views")
                    .check(attachments.layers(), subject)?;
            }
            return self.check_outputs(context, attachments, fragment);
        };
        Err(Error::argument(mistake))
    }

    /// A fragment shader without outputs suits any targets.
    fn check_outputs(
        &self,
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
            let state = self.target(index, targets[index].image, outputs.get(index));
            (state.blend_enable == vk::TRUE, (state.color_write_mask, self.blends[index]))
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
            if blends && output.count < 4 && matches!(self.blends[index], Blend::Alpha | Blend::Premultiplied) {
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
        &self,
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
            Topology::Points => vk::PrimitiveTopology::POINT_LIST,
        });
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .line_width(1.0)
            .polygon_mode(if self.is_wireframe { vk::PolygonMode::LINE } else { vk::PolygonMode::FILL })
            .depth_bias_enable(self.has_bias())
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
            .depth_compare_op(compare_op(self.depth_test))
            .stencil_test_enable(self.has_stencil())
            .front(self.stencils[0].state())
            .back(self.stencils[1].state());
        let targets = attachments.colors.iter().enumerate();
        let targets: Vec<_> =
            targets.map(|(index, target)| self.target(index, target.image, outputs.get(index))).collect();
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);
        let dynamic = [
            vk::DynamicState::VIEWPORT,
            vk::DynamicState::SCISSOR,
            vk::DynamicState::DEPTH_BIAS,
            vk::DynamicState::STENCIL_REFERENCE,
        ];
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
        // SAFETY: the stages have been matched, and `check` has matched the outputs to the render pass.
        unsafe { parts.device.create_graphics_pipelines(parts.cache, &[info], None) }
    }
}
