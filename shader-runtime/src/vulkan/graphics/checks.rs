//! The checks of a draw, and what a pass remembers of them.

use std::ops::Range;

use ash::vk::{self, Handle};
use glam::{IVec2, UVec2};
use shader_abi::stage::MOST_IN_A_COMMAND;

use super::draw::Work;
use super::pass::Inner;
use crate::twin::{ParamKind, SliceUsage};
use crate::vulkan::driver::Context;
use crate::vulkan::error::Limit;
use crate::vulkan::queue::ResourceId;
use crate::vulkan::shader::{ArgKind, Call, Descriptors, Pipeline};
use crate::{Error, Stage};

/// What is known of a pass's attachments, and of its last draw.
pub struct Checked {
    pub compatible: vk::RenderPass,
    pub written: Vec<ResourceId>,
    /// The number of the render pass that it last began.
    pub begun: Option<u64>,
    /// The ids of the twins that the settings have been checked with.
    twins: [u128; MOST_IN_A_COMMAND],
    /// All that tells pipelines apart, besides their stages.
    pub key: [u64; 7],
    pub viewport: vk::Viewport,
    pub scissor: vk::Rect2D,
    /// Whether the command buffer has the settings' dynamic state.
    pub has_dynamic_state: bool,
    pub bound: Bound,
}

/// What the last draw with these twins and settings has bound. It stays so for as long as its render pass is open.
#[derive(Default)]
pub struct Bound {
    pub pipeline: Option<Pipeline>,
    pub descriptors: Descriptors,
    pub indices: Option<(vk::Buffer, u64, vk::IndexType)>,
}

/// How many elements each of a vertex shader's buffers of one kind has, and its name in an error.
pub(super) fn vertex_buffers(
    vertex: Call<'_>,
    usage: SliceUsage,
) -> impl Iterator<Item = (usize, impl std::fmt::Display)> {
    vertex.params().filter_map(move |(param, arg, subject)| match *arg {
        ArgKind::Slice { span, .. } if param.kind == ParamKind::Slice(usage) => Some((span.len, subject)),
        _ => None,
    })
}

fn check_range(vertex: Call<'_>, usage: SliceUsage, range: &Range<u32>) -> Result<(), Error> {
    let noun = if usage == SliceUsage::Vertices { "vertices" } else { "instances" };
    if range.start > range.end {
        return Err(Error::argument(format_args!("the {noun} {range:?} run backwards; put the first one first")));
    }
    match vertex_buffers(vertex, usage).find(|(len, _)| range.end as usize > *len) {
        Some((len, subject)) => Err(Error::argument(format_args!(
            "the {noun} {range:?} reach past {subject}, which has {len}; draw fewer, or pass more"
        ))),
        None => Ok(()),
    }
}

fn check_grid(context: &Context, first: Call<'_>, groups: [u32; 3]) -> Result<(), Error> {
    let (most, subject) = (&context.adapter.meshes, format_args!("the grid of shader {}", first.name()));
    context.require(context.meshes.is_some(), format_args!("shader {}", first.name()), "mesh shaders")?;
    let (names, each, total) = match first.twin.layout.stage {
        Stage::Task => (
            ["maxTaskWorkGroupCount", "maxTaskWorkGroupTotalCount"],
            most.max_task_work_group_count,
            most.max_task_work_group_total_count,
        ),
        _ => (
            ["maxMeshWorkGroupCount", "maxMeshWorkGroupTotalCount"],
            most.max_mesh_work_group_count,
            most.max_mesh_work_group_total_count,
        ),
    };
    let remedy = "spread the grid over more axes, or over several draws";
    each.into_iter()
        .zip(groups)
        .try_for_each(|(most, count)| Limit::new(names[0], most, remedy).check(count, subject))?;
    Limit::new(names[1], total, remedy).check(groups.into_iter().map(u64::from).fold(1, u64::saturating_mul), subject)
}

impl Inner<'_> {
    fn rectangle(&self, name: &str, given: Option<[UVec2; 2]>) -> Result<vk::Rect2D, Error> {
        let whole = self.attachments.size();
        let [corner, size] = given.unwrap_or([UVec2::ZERO, whole]);
        if corner.saturating_add(size).cmpgt(whole).any() {
            return Err(Error::argument(format_args!(
                "the {name} at {corner} of size {size} reaches past the target, of size {whole}; keep it inside"
            )));
        }
        let offset = vk::Offset2D { x: corner.x as i32, y: corner.y as i32 };
        Ok(vk::Rect2D { offset, extent: vk::Extent2D { width: size.x, height: size.y } })
    }

    /// The instances that a draw may number.
    pub fn instance_limit(&self) -> u32 {
        let with_views = || self.gpu.context().adapter.v11.max_multiview_instance_index.saturating_add(1);
        if self.attachments.is_multiview { with_views() } else { u32::MAX }
    }

    /// Checks the attachments, and the settings with these stages, unless the last draw has.
    #[inline]
    pub fn check_settings(&mut self, calls: &[Call<'_>]) -> Result<(), Error> {
        let twins = std::array::from_fn(|index| calls.get(index).map_or(0, |call| call.twin.id));
        if !self.has_new_settings && self.checked.as_ref().is_some_and(|checked| checked.twins == twins) {
            return Ok(());
        }
        let (gpu, settings) = (self.gpu, self.settings);
        let (compatible, written, begun) = match self.checked.take() {
            Some(Checked { compatible, written, begun, .. }) => (compatible, written, begun),
            None => {
                self.attachments.check(gpu)?;
                let compatible = gpu.lock()?.passes.get(gpu.context(), &self.attachments, false)?;
                (compatible, self.attachments.uses().map(|used| used.id).collect(), None)
            }
        };
        settings.fixed.check(gpu.context(), &self.attachments, calls)?;
        let (view, scissor) =
            (self.rectangle("viewport", settings.viewport)?, self.rectangle("scissor", settings.scissor)?);
        let (scale, scissor) = if settings.doubles_viewport { (2.0, overlap(view, scissor)) } else { (1.0, scissor) };
        let viewport = vk::Viewport {
            x: view.offset.x as f32,
            y: view.offset.y as f32,
            width: view.extent.width as f32 * scale,
            height: view.extent.height as f32 * scale,
            min_depth: 0.0,
            max_depth: 1.0,
        };
        let mut key = [0; 7];
        key[..5].copy_from_slice(&settings.fixed.key());
        key[5] = compatible.as_raw();
        key[6] = if calls[0].twin.link.has_layer { self.attachments.layers().into() } else { 0 };
        self.checked = Some(Checked {
            compatible,
            written,
            begun,
            twins,
            key,
            viewport,
            scissor,
            has_dynamic_state: false,
            bound: Bound::default(),
        });
        self.has_new_settings = false;
        Ok(())
    }

    /// Checks the work against the first stage's buffers and the device's limits. Unless it is empty, this gives the least
    /// and the most along each axis of `shader_abi::proof`, which for a vertex shader are the vertices and the instances.
    #[inline]
    pub(super) fn check_work(&self, work: Work<'_>, first: Call<'_>) -> Result<Option<[[u32; 3]; 2]>, Error> {
        let vertices = match work {
            Work::Workgroups(groups) => {
                check_grid(self.gpu.context(), first, groups)?;
                return Ok((!groups.contains(&0)).then_some([groups; 2]));
            }
            Work::Indirect(commands) => return self.check_buffers(commands, first),
            Work::Vertices(start, end) => {
                check_range(first, SliceUsage::Vertices, &(start..end))?;
                (start < end).then(|| [start, end - 1])
            }
            Work::Indexed(indices) => {
                indices.check(self.gpu, "the index buffer")?;
                if u32::try_from(indices.len).is_err() {
                    return Err(Error::argument("a draw has more than 2^32 indices; draw a slice at a time"));
                }
                let is_short = indices.stride == 2 && self.base_vertex == 0;
                (indices.len > 0).then_some([0, if is_short { u16::MAX.into() } else { u32::MAX }])
            }
        };
        let instances = &self.instances;
        check_range(first, SliceUsage::Instances, instances)?;
        Limit::new("maxMultiviewInstanceIndex", self.instance_limit() - 1, "draw fewer instances")
            .check(instances.end.saturating_sub(1), "a draw's last instance")?;
        let vertices = vertices.filter(|_| !instances.is_empty());
        Ok(vertices.map(|[least, most]| [[least, instances.start, 0], [most, instances.end - 1, 0]]))
    }
}

/// The pixels that two rectangles inside the target share.
fn overlap(a: vk::Rect2D, b: vk::Rect2D) -> vk::Rect2D {
    let start = |it: vk::Rect2D| IVec2::new(it.offset.x, it.offset.y);
    let end = |it: vk::Rect2D| start(it) + UVec2::new(it.extent.width, it.extent.height).as_ivec2();
    let corner = start(a).max(start(b));
    let size = (end(a).min(end(b)) - corner).max(IVec2::ZERO).as_uvec2();
    vk::Rect2D {
        offset: vk::Offset2D { x: corner.x, y: corner.y },
        extent: vk::Extent2D { width: size.x, height: size.y },
    }
}
