//! The images that a pass draws to, and Vulkan's render passes for them.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk::{self, AttachmentLoadOp as Load, ImageLayout as Layout, ImageUsageFlags as Usage};
use glam::UVec2;

use super::image::check_depth;
use super::state::MAX_TARGETS;
use super::texels::{AnyImage, create_view};
use crate::dimension::DimensionKind;
use crate::vulkan::driver::{Context, Owned};
use crate::vulkan::error::Limit;
use crate::vulkan::queue::{Domain, Event, Queue, Use};
use crate::{Device, Error};

#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub image: &'a AnyImage,
    /// `None` stands for level 0.
    pub level: Option<u32>,
    /// `None` stands for all.
    pub layer: Option<u32>,
    /// Whether a render pass has begun with it, and done its clears.
    pub is_begun: bool,
    /// Whether its level or its layer was chosen after that, or twice. It would be unclear what the clears are for.
    pub is_chosen_again: bool,
    /// What it is still to be cleared to: the bits of a colour, or of a depth and zeros.
    pub clear: Option<[u32; 4]>,
    pub clear_stencil: Option<u8>,
    pub resolve: Option<&'a AnyImage>,
}

impl<'a> Target<'a> {
    pub fn new(image: &'a AnyImage) -> Self {
        Self {
            image,
            level: None,
            layer: None,
            is_begun: false,
            is_chosen_again: false,
            clear: None,
            clear_stencil: None,
            resolve: None,
        }
    }

    /// Sets its level or its layer.
    pub fn choose(&mut self, part: impl FnOnce(&mut Self) -> &mut Option<u32>, number: u32) {
        let was_chosen = part(self).replace(number).is_some();
        self.is_chosen_again |= was_chosen || self.is_begun;
    }

    fn level(&self) -> u32 {
        self.level.unwrap_or(0)
    }

    fn size(&self) -> UVec2 {
        let shape = self.image.shape;
        shape.kind.level_volume(shape.volume, self.level().min(shape.levels - 1)).truncate()
    }

    fn layers(&self) -> u32 {
        self.layer.map_or(self.image.shape.layers(), |_| 1)
    }

    /// A view of just what is drawn to, unless the image's own is one. It has been checked.
    fn new_view(&self) -> Result<Option<Owned<vk::ImageView>>, Error> {
        let is_flat = matches!(self.image.shape.kind, DimensionKind::D2 | DimensionKind::D2Multisampled);
        if is_flat && self.level() == 0 && !self.image.format.stencil {
            return Ok(None);
        }
        let range = vk::ImageSubresourceRange {
            aspect_mask: self.image.format.aspects(),
            base_mip_level: self.level(),
            level_count: 1,
            base_array_layer: self.layer.unwrap_or(0),
            layer_count: self.layers(),
        };
        let view_type = if self.layers() == 1 { vk::ImageViewType::TYPE_2D } else { vk::ImageViewType::TYPE_2D_ARRAY };
        // SAFETY: an image that can be drawn to is 2D, and this one has the level and the layers.
        unsafe { create_view(&self.image.handle, (view_type, self.image.format), range) }.map(Some)
    }
}

/// There is at least one.
#[derive(Default)]
pub struct Attachments<'a> {
    pub colors: Vec<Target<'a>>,
    pub depth: Option<Target<'a>>,
    /// Whether the depth image was added after all the others.
    pub ends_with_depth: bool,
    pub is_multiview: bool,
    /// Whether they are all drawn to in the general layout.
    pub is_general: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Color,
    /// Of the colour target before it.
    Resolve,
    Depth,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Description {
    role: Role,
    format: vk::Format,
    samples: vk::SampleCountFlags,
    layout: Layout,
    load: Load,
    stencil_load: Load,
}

/// Render passes, which live as long as the device. None changes a layout or has a dependency: barriers do that.
#[derive(Default)]
pub struct RenderPasses {
    /// By their attachments and their mask of views.
    known: HashMap<(Vec<Description>, u32), Owned<vk::RenderPass>>,
    begun: u64,
}

/// What a render pass needs until it has run.
pub struct Framebuffer {
    _handle: Owned<vk::Framebuffer>,
    _views: Vec<Option<Owned<vk::ImageView>>>,
}

impl<'a> Attachments<'a> {
    fn all(&self) -> impl Iterator<Item = (Role, Target<'a>)> {
        let colors = self.colors.iter().flat_map(|target| {
            let resolve = target.resolve.map(|image| (Role::Resolve, Target::new(image)));
            [(Role::Color, *target)].into_iter().chain(resolve)
        });
        colors.chain(self.depth.map(|target| (Role::Depth, target)))
    }

    fn first_target(&self) -> &Target<'a> {
        self.colors.first().or(self.depth.as_ref()).expect("a pass starts with an attachment")
    }

    /// The one that was added last.
    pub fn last_mut(&mut self) -> &mut Target<'a> {
        let last = if self.ends_with_depth { self.depth.as_mut() } else { self.colors.last_mut() };
        last.expect("a pass starts with an attachment")
    }

    pub fn first(&self) -> &'a AnyImage {
        self.first_target().image
    }

    pub fn size(&self) -> UVec2 {
        self.first_target().size()
    }

    pub fn layers(&self) -> u32 {
        self.first_target().layers()
    }

    pub fn has_stencil(&self) -> bool {
        self.depth.is_some_and(|depth| depth.image.format.stencil)
    }

    fn layout(&self, role: Role) -> Layout {
        match role {
            _ if self.is_general => Layout::GENERAL,
            Role::Depth => Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            Role::Color | Role::Resolve => Layout::COLOR_ATTACHMENT_OPTIMAL,
        }
    }

    pub fn uses(&self) -> impl Iterator<Item = Use> {
        self.all().map(|(role, target)| Use::write(target.image.id, Domain::Attachment).in_layout(self.layout(role)))
    }

    fn forget_clears(&mut self) {
        self.colors
            .iter_mut()
            .chain(&mut self.depth)
            .for_each(|target| (target.clear, target.clear_stencil, target.is_begun) = (None, None, true));
    }

    fn check_limits(&self, context: &Context) -> Result<(), Error> {
        let (limits, subject, smaller) = (context.limits(), "a render pass", "draw to a smaller image");
        context.require_graphics(subject)?;
        Limit::new(
            "maxColorAttachments",
            limits.max_color_attachments.min(MAX_TARGETS as u32),
            "draw to fewer targets at once",
        )
        .check(self.colors.len() as u64, subject)?;
        Limit::new("maxFramebufferWidth", limits.max_framebuffer_width, smaller).check(self.size().x, subject)?;
        Limit::new("maxFramebufferHeight", limits.max_framebuffer_height, smaller).check(self.size().y, subject)?;
        let (name, most) = match self.is_multiview {
            true => ("maxMultiviewViewCount", context.adapter.v11.max_multiview_view_count.min(32)),
            false => ("maxFramebufferLayers", limits.max_framebuffer_layers),
        };
        context.require(!self.is_multiview || context.features.v11.multiview == vk::TRUE, subject, "`multiview`")?;
        Limit::new(name, most, "draw to one `layer` at a time").check(self.layers(), subject)
    }

    pub fn check(&self, gpu: &Device) -> Result<(), Error> {
        gpu.require_vulkan("a render pass")?;
        let context = gpu.context();
        self.check_limits(context)?;
        let (size, layers) = (self.size(), self.layers());
        let samples = self.first().shape.samples().as_raw();
        for (role, target @ Target { image, clear, .. }) in self.all() {
            gpu.check_owns(&image.device, "an attachment of the render pass")?;
            let renders = image.usage.intersects(Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT);
            context.require(renders, "a render pass", format_args!("rendering to format `{}`", image.format.name))?;
            image.shape.check_level(target.level())?;
            let own_size = target.size();
            let own_samples = image.shape.samples().as_raw();
            let reason = match role {
                _ if target.is_chosen_again => {
                    "an image's level and layer are chosen once, before it is drawn to; start a pass for each".into()
                }
                _ if own_size != size => {
                    format!("a pass has attachments of sizes {size} and {own_size}; make them equal")
                }
                _ if let Some(layer) = target.layer.filter(|layer| *layer >= image.shape.layers()) => {
                    format!("there is no layer {layer} in an image of {}", image.shape.layers())
                }
                _ if target.layers() != layers => {
                    format!(
                        "a pass has attachments of {layers} and {} layers; make them equal, with `layer` for one",
                        target.layers()
                    )
                }
                Role::Depth if target.clear_stencil.is_some() && !image.format.stencil => {
                    format!("`{}` has no stencil to clear; use `Depth32FloatStencil8`", image.format.name)
                }
                Role::Color if target.clear_stencil.is_some() => {
                    "a colour target has no stencil to clear; add the depth image first".into()
                }
                Role::Resolve if samples == 1 => {
                    "only a multisampled target can be resolved; leave `resolve` out".into()
                }
                Role::Color | Role::Depth if own_samples != samples => {
                    format!("a pass has attachments of {samples} and {own_samples} samples; make them equal")
                }
                Role::Depth => return clear.map_or(Ok(()), |[bits, ..]| check_depth(f32::from_bits(bits))),
                _ => continue,
            };
            return Err(Error::argument(reason));
        }
        Ok(())
    }
}

impl RenderPasses {
    /// The render pass for some checked attachments. Without `clears`, it is the one that pipelines are made for.
    pub fn get(
        &mut self,
        context: &Arc<Context>,
        attachments: &Attachments<'_>,
        clears: bool,
    ) -> Result<vk::RenderPass, Error> {
        let load = |is_cleared: bool| if clears && is_cleared { Load::CLEAR } else { Load::LOAD };
        let describe = |(role, Target { image, clear, clear_stencil, .. })| Description {
            role,
            format: vk::Format::from_raw(image.format.raw),
            samples: image.shape.samples(),
            layout: attachments.layout(role),
            load: if role == Role::Resolve { Load::DONT_CARE } else { load(clear.is_some()) },
            stencil_load: if image.format.stencil { load(clear_stencil.is_some()) } else { Load::DONT_CARE },
        };
        let views = if attachments.is_multiview { u32::MAX >> (32 - attachments.layers()) } else { 0 };
        let key: (Vec<_>, _) = (attachments.all().map(describe).collect(), views);
        if let Some(found) = self.known.get(&key) {
            return Ok(**found);
        }
        let created = create(context, &key.0, views)?;
        Ok(**self.known.entry(key).or_insert(created))
    }

    /// Begins a render pass behind the barrier for `uses` and the attachments, and returns its number.
    pub fn begin(
        &mut self,
        queue: &mut Queue,
        attachments: &mut Attachments<'_>,
        uses: &mut Vec<Use>,
    ) -> Result<u64, Error> {
        let mut recorder = queue.recorder()?;
        uses.extend(attachments.uses());
        let commands = recorder.prepare(uses);
        // SAFETY: no render pass is open, the attachments are in their layouts, and the batch keeps the framebuffer.
        let framebuffer = unsafe { self.begin_in(recorder.context, commands, attachments) }?;
        self.begun += 1;
        recorder.batch.state.pass = Some(self.begun);
        queue.keep_until(queue.latest(), framebuffer, 0);
        queue.trace.push(|| Event::BeginPass);
        Ok(self.begun)
    }

    /// # Safety
    ///
    /// `commands` must be recording outside a render pass, and find the attachments in their layouts. The result must be
    /// kept until it has run.
    pub unsafe fn begin_in(
        &mut self,
        context: &Arc<Context>,
        commands: vk::CommandBuffer,
        attachments: &mut Attachments<'_>,
    ) -> Result<Framebuffer, Error> {
        let pass = self.get(context, attachments, true)?;
        let size = attachments.size();
        let views = attachments.all().map(|(_, target)| target.new_view()).collect::<Result<Vec<_>, _>>()?;
        let handle = |((_, target), new): ((_, Target<'_>), &Option<Owned<_>>)| {
            new.as_deref().copied().unwrap_or(target.image.first_level())
        };
        let handles: Vec<_> = attachments.all().zip(&views).map(handle).collect();
        let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&handles);
        let info =
            info.width(size.x).height(size.y).layers(if attachments.is_multiview { 1 } else { attachments.layers() });
        // SAFETY: the views have one level, this size, and the render pass's formats and samples.
        let framebuffer = Owned::new(context, unsafe { context.device.create_framebuffer(&info, None) })?;

        // A depth and a stencil value lie over a colour's first two words.
        let value = |(_, Target { clear, clear_stencil, .. })| {
            let mut words = clear.unwrap_or_default();
            words[1] = clear_stencil.map_or(words[1], u32::from);
            vk::ClearValue { color: vk::ClearColorValue { uint32: words } }
        };
        let clears: Vec<_> = attachments.all().map(value).collect();
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(pass)
            .framebuffer(*framebuffer)
            .render_area(vk::Extent2D { width: size.x, height: size.y }.into())
            .clear_values(&clears);
        // SAFETY: the caller vouches for the command buffer, and keeps the framebuffer.
        unsafe { context.device.cmd_begin_render_pass(commands, &info, vk::SubpassContents::INLINE) };
        attachments.forget_clears();
        Ok(Framebuffer { _handle: framebuffer, _views: views })
    }
}

fn create(context: &Arc<Context>, attachments: &[Description], views: u32) -> Result<Owned<vk::RenderPass>, Error> {
    let mut descriptions = Vec::new();
    let mut colors = Vec::new();
    let mut resolves = Vec::new();
    let mut depth = None;
    for (attachment, &Description { role, format, samples, layout, load, stencil_load }) in (0..).zip(attachments) {
        descriptions.push(vk::AttachmentDescription {
            flags: vk::AttachmentDescriptionFlags::empty(),
            format,
            samples,
            load_op: load,
            store_op: vk::AttachmentStoreOp::STORE,
            stencil_load_op: stencil_load,
            stencil_store_op: vk::AttachmentStoreOp::STORE,
            initial_layout: layout,
            final_layout: layout,
        });
        let reference = vk::AttachmentReference { attachment, layout };
        match role {
            Role::Color => {
                colors.push(reference);
                resolves.push(reference.attachment(vk::ATTACHMENT_UNUSED));
            }
            Role::Resolve => resolves[colors.len() - 1] = reference,
            Role::Depth => depth = Some(reference),
        }
    }
    let mut subpass = vk::SubpassDescription::default().color_attachments(&colors);
    if attachments.iter().any(|attachment| attachment.role == Role::Resolve) {
        subpass = subpass.resolve_attachments(&resolves);
    }
    let subpasses = [depth.as_ref().map_or(subpass, |depth| subpass.depth_stencil_attachment(depth))];
    let mut info = vk::RenderPassCreateInfo::default().attachments(&descriptions).subpasses(&subpasses);
    let mut multiview = vk::RenderPassMultiviewCreateInfo::default().view_masks(std::slice::from_ref(&views));
    if views != 0 {
        info = info.push_next(&mut multiview);
    }
    // SAFETY: the formats can be rendered to, the targets agree in their samples, and each resolve has one.
    Owned::new(context, unsafe { context.device.create_render_pass(&info, None) })
}
