//! The images that a pass draws to, and Vulkan's render passes for them.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk::{self, AttachmentLoadOp as Load, ImageLayout as Layout, ImageUsageFlags as Usage};
use glam::UVec2;

use super::image::check_depth;
use super::texels::AnyImage;
use crate::vulkan::driver::{Context, Owned};
use crate::vulkan::error::Limit;
use crate::vulkan::queue::{Domain, Event, Queue, Use};
use crate::{Device, Error};

pub struct Target<'a> {
    pub image: &'a AnyImage,
    /// What it is still to be cleared to: the bits of a colour, or of a depth and zeros.
    pub clear: Option<[u32; 4]>,
    pub resolve: Option<&'a AnyImage>,
}

/// There is at least one.
#[derive(Default)]
pub struct Attachments<'a> {
    pub colors: Vec<Target<'a>>,
    pub depth: Option<Target<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Color,
    /// Of the colour target before it.
    Resolve,
    Depth,
}

impl Role {
    fn layout(self) -> Layout {
        if self == Self::Depth { Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL } else { Layout::COLOR_ATTACHMENT_OPTIMAL }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Description {
    role: Role,
    format: vk::Format,
    samples: vk::SampleCountFlags,
    load: Load,
}

/// Render passes, which live as long as the device. None changes a layout or has a dependency: barriers do that.
#[derive(Default)]
pub struct RenderPasses {
    known: HashMap<Vec<Description>, Owned<vk::RenderPass>>,
    begun: u64,
}

impl<'a> Attachments<'a> {
    fn all(&self) -> impl Iterator<Item = (Role, &'a AnyImage, Option<[u32; 4]>)> {
        let colors = self.colors.iter().flat_map(|target| {
            let resolve = target.resolve.map(|image| (Role::Resolve, image, None));
            [(Role::Color, target.image, target.clear)].into_iter().chain(resolve)
        });
        colors.chain(self.depth.iter().map(|target| (Role::Depth, target.image, target.clear)))
    }

    pub fn first(&self) -> &'a AnyImage {
        self.colors.first().or(self.depth.as_ref()).expect("a pass starts with an attachment").image
    }

    pub fn size(&self) -> UVec2 {
        self.first().shape.volume.truncate()
    }

    pub fn uses(&self) -> impl Iterator<Item = Use> {
        self.all().map(|(role, image, _)| Use::write(image.id, Domain::Attachment).in_layout(role.layout()))
    }

    pub fn forget_clears(&mut self) {
        self.colors.iter_mut().chain(&mut self.depth).for_each(|target| target.clear = None);
    }

    pub fn check(&self, gpu: &Device) -> Result<(), Error> {
        gpu.require_vulkan("a render pass")?;
        let context = gpu.context();
        context.require_graphics("a render pass")?;
        Limit::new("maxColorAttachments", context.limits().max_color_attachments, "draw to fewer targets at once")
            .check(self.colors.len() as u64, "a render pass")?;
        let size = self.size();
        let samples = self.first().shape.samples().as_raw();
        for (role, image, clear) in self.all() {
            gpu.check_owns(&image.device, "an attachment of the render pass")?;
            let renders = image.usage.intersects(Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT);
            context.require(renders, "a render pass", format_args!("rendering to format `{}`", image.format.name))?;
            let own_size = image.shape.volume.truncate();
            let own_samples = image.shape.samples().as_raw();
            let reason = match role {
                _ if own_size != size => {
                    format!("a pass has attachments of sizes {size} and {own_size}; make them equal")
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
        let describe = |(role, image, clear): (Role, &AnyImage, Option<_>)| Description {
            role,
            format: vk::Format::from_raw(image.format.raw),
            samples: image.shape.samples(),
            load: match role {
                Role::Resolve => Load::DONT_CARE,
                _ if clears && clear.is_some() => Load::CLEAR,
                _ => Load::LOAD,
            },
        };
        let key: Vec<_> = attachments.all().map(describe).collect();
        if let Some(found) = self.known.get(&key) {
            return Ok(**found);
        }
        let created = create(context, &key)?;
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
        let context = recorder.context;
        let pass = self.get(context, attachments, true)?;
        let size = attachments.size();
        let views: Vec<_> = attachments.all().map(|(_, image, _)| image.first_level()).collect();
        let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views);
        let info = info.width(size.x).height(size.y).layers(1);
        // SAFETY: the views have one level, this size, and the render pass's formats and samples.
        let framebuffer = Owned::new(context, unsafe { context.device.create_framebuffer(&info, None) })?;

        uses.extend(attachments.uses());
        let commands = recorder.prepare(uses);
        // A depth and a stencil value lie over a colour's first two words.
        let value =
            |clear: Option<_>| vk::ClearValue { color: vk::ClearColorValue { uint32: clear.unwrap_or_default() } };
        let clears: Vec<_> = attachments.all().map(|(_, _, clear)| value(clear)).collect();
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(pass)
            .framebuffer(*framebuffer)
            .render_area(vk::Extent2D { width: size.x, height: size.y }.into())
            .clear_values(&clears);
        // SAFETY: no render pass is open, the attachments are in their layouts, and the batch keeps the framebuffer.
        unsafe { context.device.cmd_begin_render_pass(commands, &info, vk::SubpassContents::INLINE) };
        self.begun += 1;
        recorder.batch.state.pass = Some(self.begun);
        queue.keep_until(queue.latest(), framebuffer, 0);
        queue.trace.push(|| Event::BeginPass);
        attachments.forget_clears();
        Ok(self.begun)
    }
}

fn create(context: &Arc<Context>, attachments: &[Description]) -> Result<Owned<vk::RenderPass>, Error> {
    let mut descriptions = Vec::new();
    let mut colors = Vec::new();
    let mut resolves = Vec::new();
    let mut depth = None;
    for (attachment, &Description { role, format, samples, load }) in (0..).zip(attachments) {
        let layout = role.layout();
        descriptions.push(vk::AttachmentDescription {
            flags: vk::AttachmentDescriptionFlags::empty(),
            format,
            samples,
            load_op: load,
            store_op: vk::AttachmentStoreOp::STORE,
            stencil_load_op: Load::DONT_CARE,
            stencil_store_op: vk::AttachmentStoreOp::DONT_CARE,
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
    let info = vk::RenderPassCreateInfo::default().attachments(&descriptions).subpasses(&subpasses);
    // SAFETY: the formats can be rendered to, the targets agree in their samples, and each resolve has one.
    Owned::new(context, unsafe { context.device.create_render_pass(&info, None) })
}
