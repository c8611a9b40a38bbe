//! Draws.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use ash::vk::{self, Handle};
use glam::{IVec2, UVec2};

use super::attachments::{Attachments, Target};
use super::state::FixedState;
use super::texels::AnyImage;
use crate::builtin_shaders::full_screen;
use crate::dimension::{D2, D2Multisampled, Dimension};
use crate::format::{Color, ColorFormat, Component, DepthFormat, Format};
use crate::twin::{ParamKind, SliceUsage};
use crate::vulkan::buffer::Span;
use crate::vulkan::device::State;
use crate::vulkan::queue::{Domain, Event, ResourceId, Use};
use crate::vulkan::shader::{ArgKind, Blame, Call, Launch};
use crate::{
    Accepts, Blend, BufferSlice, Compare, Cull, Device, Error, FragmentCall, Image, NoInput, Topology, VertexCall,
};

/// A dimension that can be drawn to: [`D2`] or [`D2Multisampled`].
#[diagnostic::on_unimplemented(
    message = "a `{Self}` image can't be drawn to",
    note = "draw to a 2D image, and put it in a cube or an array with `copy_to_layer`"
)]
pub trait Renderable: Dimension {}

impl Renderable for D2 {}
impl Renderable for D2Multisampled {}

/// An element of an index buffer: `u16` or `u32`.
#[diagnostic::on_unimplemented(message = "an index buffer holds `u16`s or `u32`s, not `{Self}`s")]
pub trait Index: sealed::Index {}

mod sealed {
    pub trait Index {}
}

impl sealed::Index for u16 {}
impl sealed::Index for u32 {}
impl Index for u16 {}
impl Index for u32 {}

/// Draws to some images. [`Device::render`] starts it, and `F` is the format of the target that was added last.
///
/// Each setting holds for the draws after it. Each draw is queued at once, and hands the pass back for more. The pass
/// ends when it is dropped, or at [`end`](Self::end).
///
/// Mistakes in the settings are returned by the next draw. A draw that fails queues nothing, not even a clear.
pub struct Pass<'a, F: Format> {
    inner: Inner<'a>,
    format: PhantomData<F>,
}

struct Inner<'a> {
    gpu: &'a Device,
    attachments: Attachments<'a>,
    /// Set by the first draw since the attachments changed.
    checked: Option<Checked>,
    fixed: FixedState,
    viewport: Option<[UVec2; 2]>,
    scissor: Option<[UVec2; 2]>,
    /// Whether positions span twice the viewport, of which the part outside is cut off.
    doubles_viewport: bool,
    instances: Range<u32>,
    /// Whether the attachments changed and no render pass has begun since.
    pending: bool,
}

struct Checked {
    compatible: vk::RenderPass,
    written: Vec<ResourceId>,
    /// The number of the render pass that it last began.
    begun: Option<u64>,
}

enum Vertices<'a> {
    Range(Range<u32>),
    Indexed(Span<'a>),
}

fn target(image: &AnyImage, clear: Option<[u32; 4]>) -> Target<'_> {
    Target { image, clear, resolve: None }
}

impl Device {
    /// Starts a pass that draws over what `target` holds.
    pub fn render<'a, F: ColorFormat>(&'a self, target: &'a mut Image<F, impl Renderable>) -> Pass<'a, F> {
        Pass::<F>::new(self).target(target)
    }

    /// Starts a pass that has only a depth image, cleared to 1, as for a shadow map.
    pub fn render_depth<'a, F: DepthFormat>(&'a self, depth: &'a mut Image<F, impl Renderable>) -> Pass<'a, F> {
        Pass::new(self).depth(depth)
    }
}

impl<'a, F: ColorFormat> Pass<'a, F> {
    fn change_last_target(mut self, change: impl FnOnce(&mut Target<'a>)) -> Self {
        change(self.inner.change().colors.last_mut().expect("a pass of a colour format has a colour target"));
        self
    }

    /// Clears the target that was added last.
    pub fn clear(self, color: Color<F>) -> Self {
        let channels: [F::Component; 4] = color.into();
        self.change_last_target(|target| target.clear = Some(channels.map(Component::bits)))
    }

    /// Writes the mean of each pixel's samples in the target that was added last to another image.
    pub fn resolve(self, into: &'a mut Image<F>) -> Self {
        self.change_last_target(|target| target.resolve = Some(&into.any))
    }
}

impl<'a, F: Format> Pass<'a, F> {
    fn new(gpu: &'a Device) -> Self {
        let attachments = Attachments::default();
        let fixed = FixedState::default();
        let inner = Inner {
            gpu,
            attachments,
            checked: None,
            fixed,
            viewport: None,
            scissor: None,
            doubles_viewport: false,
            instances: 0..1,
            pending: false,
        };
        Self { inner, format: PhantomData }
    }

    fn set(mut self, change: impl FnOnce(&mut Inner<'a>)) -> Self {
        change(&mut self.inner);
        self
    }

    /// Adds a target, for the fragment shader's next output.
    pub fn target<G: ColorFormat>(mut self, image: &'a mut Image<G, impl Renderable>) -> Pass<'a, G> {
        self.inner.change().colors.push(target(&image.any, None));
        Pass { inner: self.inner, format: PhantomData }
    }

    /// Tests and writes depths in this image, which is cleared to 1. The nearer fragment wins.
    pub fn depth(self, image: &'a mut Image<impl DepthFormat, impl Renderable>) -> Self {
        self.depth_from(image, Some(1.0))
    }

    /// As [`depth`](Self::depth), but clears the image to the given depth, or with `None` keeps what it holds.
    pub fn depth_from(self, image: &'a mut Image<impl DepthFormat, impl Renderable>, clear: Option<f32>) -> Self {
        self.set(|pass| pass.change().depth = Some(target(&image.any, clear.map(|depth| [depth.to_bits(), 0, 0, 0]))))
    }

    /// Sets the test that a fragment's depth must pass. At first it is [`Compare::Less`].
    pub fn depth_test(self, test: Compare) -> Self {
        self.set(|pass| pass.fixed.depth_test = test)
    }

    /// Sets whether a fragment that passes writes its depth. At first it does.
    pub fn depth_write(self, write: bool) -> Self {
        self.set(|pass| pass.fixed.depth_write = write)
    }

    /// Sets how colours are combined. At first they replace.
    pub fn blend(self, blend: Blend) -> Self {
        self.set(|pass| pass.fixed.blend = blend)
    }

    /// Sets which triangles are left out. At first none is.
    pub fn cull(self, cull: Cull) -> Self {
        self.set(|pass| pass.fixed.cull = cull)
    }

    /// Sets what the vertices make. At first they make triangles.
    pub fn topology(self, topology: Topology) -> Self {
        self.set(|pass| pass.fixed.topology = topology)
    }

    /// Sets the pixels that positions from -1 to 1 span. At first they span the target.
    pub fn viewport(self, corner: impl Into<UVec2>, size: impl Into<UVec2>) -> Self {
        self.set(|pass| pass.viewport = Some([corner.into(), size.into()]))
    }

    /// Draws only inside a rectangle of pixels.
    pub fn scissor(self, corner: impl Into<UVec2>, size: impl Into<UVec2>) -> Self {
        self.set(|pass| pass.scissor = Some([corner.into(), size.into()]))
    }

    /// Sets the instances that each draw makes. At first they are `0..1`.
    pub fn instances(self, instances: Range<u32>) -> Self {
        self.set(|pass| pass.instances = instances)
    }

    /// Draws a range of vertices, which must lie inside the vertex shader's buffers.
    pub fn draw<V, I: Accepts<V>, O>(
        self,
        vertices: Range<u32>,
        vertex: VertexCall<'_, V>,
        fragment: FragmentCall<'_, I, O>,
    ) -> Result<Self, Error> {
        self.queue(Vertices::Range(vertices), &[vertex.0.call(), fragment.0.call()])
    }

    /// Draws the vertices that `indices` names. A vertex past the end of its buffer is all zeros.
    pub fn draw_indexed<'i, N: Index, V, I: Accepts<V>, O>(
        self,
        indices: impl Into<BufferSlice<'i, N>>,
        vertex: VertexCall<'_, V>,
        fragment: FragmentCall<'_, I, O>,
    ) -> Result<Self, Error> {
        self.queue(Vertices::Indexed(indices.into().span), &[vertex.0.call(), fragment.0.call()])
    }

    /// As [`draw`](Self::draw) with no fragment shader, so that only depths are written.
    pub fn draw_depth<V>(self, vertices: Range<u32>, vertex: VertexCall<'_, V>) -> Result<Self, Error> {
        self.queue(Vertices::Range(vertices), &[vertex.0.call()])
    }

    /// As [`draw_indexed`](Self::draw_indexed) with no fragment shader, so that only depths are written.
    pub fn draw_depth_indexed<'i, N: Index, V>(
        self,
        indices: impl Into<BufferSlice<'i, N>>,
        vertex: VertexCall<'_, V>,
    ) -> Result<Self, Error> {
        self.queue(Vertices::Indexed(indices.into().span), &[vertex.0.call()])
    }

    /// Runs a fragment shader once on every pixel of the viewport, at depth 0, whatever the topology, the culling and
    /// the instances.
    pub fn cover<O>(self, fragment: FragmentCall<'_, NoInput, O>) -> Result<Self, Error> {
        self.inner.gpu.require_vulkan("a draw")?;
        let (FixedState { cull, topology, .. }, instances) = (self.inner.fixed, self.inner.instances.clone());
        let plain = self.cull(Cull::None).topology(Topology::Triangles).instances(0..1);
        let doubles = plain.inner.must_avoid_clipping();
        let triangle = full_screen::with(if doubles { 2.0 } else { 4.0 });
        let drawn = plain.set(|pass| pass.doubles_viewport = doubles).draw(0..3, triangle, fragment)?;
        Ok(drawn.set(|pass| pass.doubles_viewport = false).cull(cull).topology(topology).instances(instances))
    }

    /// Ends the pass. If no draw has done its clears, this does, and returns what dropping it would only log.
    pub fn end(mut self) -> Result<(), Error> {
        self.inner.end()
    }

    fn queue(mut self, vertices: Vertices<'_>, calls: &[Call<'_>]) -> Result<Self, Error> {
        let drawn = self.inner.draw(vertices, calls);
        self.inner.pending &= drawn.is_ok();
        drawn.map(|()| self)
    }
}

impl<'a> Inner<'a> {
    fn change(&mut self) -> &mut Attachments<'a> {
        (self.checked, self.pending) = (None, true);
        &mut self.attachments
    }

    fn end(&mut self) -> Result<(), Error> {
        if !std::mem::take(&mut self.pending) {
            return Ok(());
        }
        self.attachments.check(self.gpu)?;
        let State { queue, passes, .. } = &mut *self.gpu.lock()?;
        passes.begin(queue, &mut self.attachments, &mut Vec::new())?;
        queue.recorded(0)
    }

    /// Lavapipe 22 clips a triangle that reaches past the viewport into two, and in the helper invocations along their
    /// seam it reads zeros from buffers, which spoils derivatives. Inside a doubled viewport the triangle stays whole.
    fn must_avoid_clipping(&self) -> bool {
        let context = self.gpu.context();
        let most = UVec2::from(context.limits().max_viewport_dimensions) / 2;
        context.adapter.has(shader_abi::Quirk::CutsLoops) && self.attachments.size().cmple(most).all()
    }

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

    /// Checks the vertices and the instances against the vertex shader's buffers, and counts the vertices.
    fn check_ranges(&self, vertices: &Vertices<'_>, vertex: Call<'_>) -> Result<u32, Error> {
        let (range, count) = match vertices {
            Vertices::Range(range) => (Some(range), range.len()),
            Vertices::Indexed(indices) => {
                indices.check(self.gpu, "the index buffer")?;
                (None, indices.len)
            }
        };
        for (usage, noun, range) in
            [(SliceUsage::Vertices, "vertices", range), (SliceUsage::Instances, "instances", Some(&self.instances))]
        {
            let Some(range) = range else { continue };
            if range.start > range.end {
                return Err(Error::argument(format_args!(
                    "the {noun} {range:?} run backwards; put the first one first"
                )));
            }
            for (param, arg, subject) in vertex.params() {
                if let ArgKind::Slice { span: Span { len, .. }, .. } = *arg
                    && param.kind == ParamKind::Slice(usage)
                    && range.end as usize > len
                {
                    return Err(Error::argument(format_args!(
                        "the {noun} {range:?} reach past {subject}, which has {len}; draw fewer, or pass more"
                    )));
                }
            }
        }
        u32::try_from(count).map_err(|_| Error::argument("a draw has more than 2^32 indices; draw a slice at a time"))
    }

    fn draw(&mut self, vertices: Vertices<'_>, calls: &[Call<'_>]) -> Result<(), Error> {
        let gpu = self.gpu;
        gpu.require_vulkan("a draw")?;
        let context = self.gpu.context();
        let fixed = self.fixed;
        if self.checked.is_none() {
            self.attachments.check(gpu)?;
            let compatible = gpu.lock()?.passes.get(context, &self.attachments, false)?;
            self.checked = Some(Checked {
                compatible,
                written: self.attachments.uses().map(|used| used.id).collect(),
                begun: None,
            });
        }
        calls.iter().try_for_each(|call| call.check(gpu))?;
        fixed.check(context, &self.attachments, calls.get(1).copied())?;
        let count = self.check_ranges(&vertices, calls[0])?;
        let (view, scissor) = (self.rectangle("viewport", self.viewport)?, self.rectangle("scissor", self.scissor)?);
        let instances = self.instances.len() as u32;
        let Some(checked) =
            self.checked.as_mut().filter(|_| ![count, instances, view.extent.width, view.extent.height].contains(&0))
        else {
            return gpu.lock().map(drop);
        };

        let outputs = calls.get(1).map_or(&[][..], |fragment| fragment.twin.layout.targets);
        // The axes are those of `shader_abi::proof`: the vertices, and then the instances.
        let indices = match &vertices {
            Vertices::Range(range) => range.start..=range.end - 1,
            Vertices::Indexed(indices) => 0..=u32::MAX >> (32 - 8 * indices.stride),
        };
        let launch = Launch {
            least: [*indices.start(), self.instances.start, 0],
            most: [*indices.end(), self.instances.end - 1, 0],
            is_split: false,
            attachments: &checked.written,
            writes_depth: self.attachments.depth.is_some() && fixed.depth_write,
        };
        let (mut state, pipeline) =
            gpu.pipeline(calls, &launch, &[checked.compatible.as_raw(), fixed.key()], &|parts| {
                fixed.create(parts, checked.compatible, &self.attachments, outputs)
            })?;
        let State { queue, bindings, passes, .. } = &mut *state;
        let mut recorder = queue.recorder()?;
        let blame = Blame { shader: None, written: &checked.written };
        bindings.gather((context, &mut recorder.batch.scratch, recorder.hazards), &pipeline, calls, blame)?;
        if let Vertices::Indexed(indices) = vertices {
            bindings.uses.push(Use::read(indices.storage.id, Domain::Graphics));
        }
        if !checked.begun.is_some_and(|pass| recorder.continue_pass(pass, &bindings.uses)) {
            checked.begun = Some(passes.begin(queue, &mut self.attachments, &mut bindings.uses)?);
            self.pending = false;
        }

        let mut recorder = queue.recorder()?;
        recorder.bind(pipeline.point, pipeline.handle);
        let device = &context.device;
        let commands = recorder.batch.commands;
        let (scale, scissor) = if self.doubles_viewport { (2.0, overlap(view, scissor)) } else { (1.0, scissor) };
        let viewport = vk::Viewport {
            x: view.offset.x as f32,
            y: view.offset.y as f32,
            width: view.extent.width as f32 * scale,
            height: view.extent.height as f32 * scale,
            min_depth: 0.0,
            max_depth: 1.0,
        };
        // SAFETY: the render pass is open and suits the pipeline, the batch keeps what is used, the rectangles lie in
        // the target, and the indices in their buffer. The twin reads its own vertices, so no index can do harm.
        recorder.batch.timed(calls, |scratch| unsafe {
            bindings.bind((context, scratch), commands, &pipeline, calls)?;
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[scissor]);
            match vertices {
                Vertices::Range(range) => {
                    device.cmd_draw(commands, count, instances, range.start, self.instances.start)
                }
                Vertices::Indexed(indices) => {
                    let kind = if indices.stride == 2 { vk::IndexType::UINT16 } else { vk::IndexType::UINT32 };
                    device.cmd_bind_index_buffer(commands, *indices.storage.handle, indices.offset(), kind);
                    device.cmd_draw_indexed(commands, count, instances, 0, 0, self.instances.start);
                }
            }
            Ok::<_, Error>(())
        })?;
        queue.trace.push(|| Event::Draw);
        queue.recorded(u64::from(view.extent.width) * u64::from(view.extent.height))
    }
}

impl Drop for Inner<'_> {
    fn drop(&mut self) {
        if let Err(error) = self.end() {
            log::error!("a render pass could not clear its attachments: {error}");
        }
    }
}

impl<F: Format> fmt::Debug for Pass<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pass").field("size", &self.inner.attachments.size()).finish_non_exhaustive()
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
