//! A pass, and its settings.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use glam::UVec2;

use super::attachments::{Attachments, Target};
use super::checks::Checked;
use super::recording::Recording;
use super::state::{FixedState, MAX_TARGETS};
use crate::dimension::{Cube, CubeArray, D2, D2Array, D2Multisampled, Dimension};
use crate::format::{Color, ColorFormat, Component, DepthFormat, Format};
use crate::{Blend, Compare, Cull, Device, Error, Image, Stencil, Topology};

/// A dimension that can be drawn to, which is any but `D1` and `D3`.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` image can't be drawn to",
    note = "draw to a 2D image, or to an array of them"
)]
pub trait Renderable: Dimension {}

impl Renderable for D2 {}
impl Renderable for D2Multisampled {}
impl Renderable for D2Array {}
impl Renderable for Cube {}
impl Renderable for CubeArray {}

/// A series of draws to the same images, which are called its *targets*. [`Device::render`] starts one, and `F` is the
/// format of the target that was added last.
///
/// A draw takes two shaders. The vertex shader places each corner of each triangle, and the fragment shader gives the
/// colour of each pixel that a triangle covers.
///
/// Each setting holds for the draws after it. Each draw is queued at once, and hands the pass back for more. The pass
/// ends when it is dropped, or at [`end`](Self::end). A mistake in the settings is returned by the next draw, and a
/// draw that fails queues nothing, not even a clear.
///
/// ```
/// use shader_runtime::prelude::*;
///
/// #[shader(vertex)]
/// fn place(#[input] corner: Vec2) -> Vec4 {
///     vec4(corner.x, corner.y, 0.0, 1.0) // the target reaches from -1 to 1, and y points down
/// }
///
/// #[shader(fragment)]
/// fn paint(color: Vec4) -> Vec4 {
///     color
/// }
///
/// let gpu = Device::new()?;
/// let corners = gpu.buffer(&[vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0)])?;
/// let mut target = gpu.image::<R8Unorm>([4, 4])?;
/// gpu.render(&mut target).clear(Vec4::ZERO).draw(0..3, place::with(&corners), paint::with(Vec4::ONE))?;
///
/// let pixels = target.to_vec()?;
/// assert_eq!((pixels[0], pixels[15]), (255, 0)); // the triangle covers the top left, and not the bottom right
/// # Ok::<(), shader_runtime::Error>(())
/// ```
pub struct Pass<'a, F: Format> {
    /// Each call moves the pass, so that is kept small.
    pub(super) inner: Box<Inner<'a>>,
    format: PhantomData<F>,
}

pub(super) struct Inner<'a> {
    pub gpu: &'a Device,
    pub attachments: Attachments<'a>,
    /// Set by the first draw since the attachments changed.
    pub checked: Option<Checked>,
    pub settings: Settings,
    /// Whether those have changed since the last draw.
    pub has_new_settings: bool,
    pub instances: Range<u32>,
    pub base_vertex: i32,
    /// Whether the attachments changed and no render pass has begun since.
    pub pending: bool,
    /// Present if it goes into an engine's command buffer.
    pub recording: Option<Recording>,
}

/// What a pipeline and its dynamic state follow from.
#[derive(Clone, Copy, Default)]
pub(super) struct Settings {
    pub fixed: FixedState,
    pub viewport: Option<[UVec2; 2]>,
    pub scissor: Option<[UVec2; 2]>,
    /// Whether positions span twice the viewport, of which the part outside is cut off.
    pub doubles_viewport: bool,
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
        let inner = Inner {
            gpu,
            attachments: Attachments::default(),
            checked: None,
            settings: Settings::default(),
            has_new_settings: true,
            instances: 0..1,
            base_vertex: 0,
            pending: false,
            recording: None,
        };
        Self { inner: Box::new(inner), format: PhantomData }
    }

    pub(super) fn set(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.inner.settings);
        self.inner.has_new_settings = true;
        self
    }

    fn attach(mut self, change: impl FnOnce(&mut Attachments<'a>)) -> Self {
        change(self.inner.change());
        self
    }

    /// Adds a target, for the fragment shader's next output.
    pub fn target<G: ColorFormat>(self, image: &'a mut Image<G, impl Renderable>) -> Pass<'a, G> {
        let Self { inner, .. } = self.attach(|all| {
            all.colors.push(Target::new(&image.any));
            all.ends_with_depth = false;
        });
        Pass { inner, format: PhantomData }
    }

    /// Draws to one mipmap level of the image that was added last, in place of level 0. Another level takes another pass.
    pub fn level(self, level: u32) -> Self {
        self.attach(|all| all.last_mut().choose(|target| &mut target.level, level))
    }

    /// Draws to one layer of the image that was added last. Each cube has six. Another layer takes another pass.
    ///
    /// Without this the pass has all the layers. It clears them all, and draws to the one that the vertex shader gives as
    /// its built-in `layer`, or else to the first.
    pub fn layer(self, layer: u32) -> Self {
        self.attach(|all| all.last_mut().choose(|target| &mut target.layer, layer))
    }

    /// Makes each draw once for every layer, whose number the shaders get as the built-in `view_index`.
    pub fn multiview(self) -> Self {
        self.attach(|all| all.is_multiview = true)
    }

    /// Tests and writes depths in this image, which is cleared to 1, and its stencil to 0. The nearer fragment wins.
    pub fn depth(self, image: &'a mut Image<impl DepthFormat, impl Renderable>) -> Self {
        self.depth_from(image, Some(1.0))
    }

    /// As [`depth`](Self::depth), but clears the image to the given depth, or with `None` keeps what it holds.
    pub fn depth_from(self, image: &'a mut Image<impl DepthFormat, impl Renderable>, clear: Option<f32>) -> Self {
        let clear_stencil = clear.filter(|_| image.any.format.stencil).map(|_| 0);
        let target =
            Target { clear: clear.map(|depth| [depth.to_bits(), 0, 0, 0]), clear_stencil, ..Target::new(&image.any) };
        self.attach(|all| (all.depth, all.ends_with_depth) = (Some(target), true))
    }

    /// Clears the depth image's stencil to a value.
    pub fn clear_stencil(self, value: u8) -> Self {
        self.attach(|all| match &mut all.depth {
            Some(depth) => depth.clear_stencil = Some(value),
            None => all.last_mut().clear_stencil = Some(value),
        })
    }

    /// Sets the stencil test, which needs a depth image with a stencil. At first it is [`Stencil::OFF`].
    pub fn stencil(self, stencil: Stencil) -> Self {
        self.stencil_per_face(stencil, stencil)
    }

    /// The same with one test for triangles that face the front, and another for the rest.
    pub fn stencil_per_face(self, front: Stencil, back: Stencil) -> Self {
        self.set(|pass| pass.fixed.stencils = [front, back])
    }

    /// Adds to each triangle's depths so many of the depth image's least steps, and so many times the triangle's change
    /// of depth from one pixel to the next. At first both are 0.
    pub fn depth_bias(self, constant: f32, slope: f32) -> Self {
        self.set(|pass| pass.fixed.depth_bias = [constant, slope])
    }

    /// Sets the test that a fragment's depth must pass. At first it is [`Compare::Less`].
    pub fn depth_test(self, test: Compare) -> Self {
        self.set(|pass| pass.fixed.depth_test = test)
    }

    /// Sets whether a fragment that passes writes its depth. At first it does.
    pub fn depth_write(self, write: bool) -> Self {
        self.set(|pass| pass.fixed.depth_write = write)
    }

    /// Sets how colours are combined, in every target. At first they replace.
    pub fn blend(self, blend: Blend) -> Self {
        self.set(|pass| pass.fixed.blends = [blend; MAX_TARGETS])
    }

    /// The same for one target. They are numbered from 0, in the order in which they were added.
    pub fn blend_target(self, target: usize, blend: Blend) -> Self {
        self.set_target(target, |fixed, index| fixed.blends[index] = blend)
    }

    /// Sets whether red, green, blue and alpha are written to one target. At first they all are.
    pub fn color_mask(self, target: usize, channels: [bool; 4]) -> Self {
        let mask = channels.into_iter().rev().fold(0, |later, is_written| later << 1 | u8::from(is_written));
        self.set_target(target, |fixed, index| fixed.masks[index] = mask)
    }

    /// A target that the pass lacks is the next draw's error.
    fn set_target(self, target: usize, change: impl FnOnce(&mut FixedState, usize)) -> Self {
        self.set(|Settings { fixed, .. }| {
            fixed.named_targets = fixed.named_targets.max(target.saturating_add(1));
            change(fixed, target.min(MAX_TARGETS - 1));
        })
    }

    /// Sets whether only the edges of triangles are drawn. At first they are filled.
    pub fn wireframe(self, is_wireframe: bool) -> Self {
        self.set(|pass| pass.fixed.is_wireframe = is_wireframe)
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
    pub fn instances(mut self, instances: Range<u32>) -> Self {
        self.inner.instances = instances;
        self
    }

    /// Sets what [`draw_indexed`](Self::draw_indexed) adds to each index. At first it is 0.
    pub fn base_vertex(mut self, base: i32) -> Self {
        self.inner.base_vertex = base;
        self
    }

    /// Ends the pass. If no draw has done its clears, this does, and returns what dropping it would only log.
    pub fn end(mut self) -> Result<(), Error> {
        self.inner.end()
    }
}

impl<'a> Inner<'a> {
    fn change(&mut self) -> &mut Attachments<'a> {
        (self.checked, self.pending) = (None, true);
        &mut self.attachments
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
