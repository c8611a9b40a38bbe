//! Drawing to a window.
//!
//! [`run`] opens one and calls you for each frame. With an event loop of your own, use a [`Surface`].

mod surface;
mod swapchain;

use std::sync::Arc;
use std::time::Instant;

use glam::{UVec2, Vec2};
pub use surface::Surface;
pub use winit;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::NamedKey;
use winit::window::{Window, WindowId};

use crate::format::Rgba8Srgb;
use crate::{Device, Error, Image};

/// What [`run`] gives for each frame.
#[derive(Debug)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// What to draw to, in linear colours. It holds the last frame, or zeros when the size has changed.
    pub target: &'a mut Image<Rgba8Srgb>,
    /// The target's size in pixels.
    pub size: Vec2,
    /// The seconds since the first frame.
    pub time: f32,
    /// The number of frames before this one.
    pub index: u64,
    /// Where the pointer last was, in pixels from the top left.
    pub mouse: Vec2,
    /// Whether its left button is down.
    pub pressed: bool,
    closing: bool,
}

impl Frame<'_> {
    /// Closes the window after this frame.
    pub fn close(&mut self) {
        self.closing = true;
    }
}

/// Opens a window, and calls `draw` for each frame until the window is closed, Escape is pressed, or anything fails.
///
/// A process can call this once, and on macOS only from its main thread. With no display it returns
/// [`Error::Window`].
///
/// ```no_run
/// use shader_runtime::{prelude::*, window};
///
/// let gpu = Device::new()?;
/// window::run(&gpu, "Pulse", [800, 600], |frame| {
///     gpu.render(frame.target).clear(Vec4::splat(frame.time.sin().abs())).end()
/// })?;
/// # Ok::<(), shader_runtime::Error>(())
/// ```
pub fn run(
    gpu: &Device,
    title: &str,
    size: impl Into<UVec2>,
    mut draw: impl FnMut(&mut Frame<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    gpu.require_vulkan("a window")?;
    let size = size.into();
    if size.min_element() == 0 || size.max_element() > gpu.limits().max_image_dimension2_d {
        let most = gpu.limits().max_image_dimension2_d;
        return Err(Error::argument(format_args!("a window can't have size {size}; give each axis from 1 to {most}")));
    }
    let mut builder = EventLoop::builder();
    #[cfg(target_os = "linux")]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    let mut app = App {
        gpu,
        title,
        size,
        draw: &mut draw,
        shown: None,
        target: None,
        start: None,
        frames: 0,
        mouse: Vec2::ZERO,
        pressed: false,
        result: Ok(()),
    };
    builder.build().and_then(|events| events.run_app(&mut app)).map_err(window_error)?;
    app.result
}

fn window_error(reason: impl ToString) -> Error {
    // winit starts its errors with a place in its own source.
    let reason = reason.to_string();
    let own = reason.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    Error::Window { reason: own.map_or(&*reason, |(_, own)| own).into() }
}

struct App<'a> {
    gpu: &'a Device,
    title: &'a str,
    size: UVec2,
    draw: &'a mut dyn FnMut(&mut Frame<'_>) -> Result<(), Error>,
    shown: Option<(Surface, Arc<Window>)>,
    target: Option<Image<Rgba8Srgb>>,
    start: Option<Instant>,
    frames: u64,
    mouse: Vec2,
    pressed: bool,
    result: Result<(), Error>,
}

impl App<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        let attributes = Window::default_attributes().with_title(self.title);
        let attributes = attributes.with_inner_size(LogicalSize::new(self.size.x, self.size.y));
        let window = Arc::new(events.create_window(attributes).map_err(window_error)?);
        window.request_redraw();
        self.shown = Some((Surface::new(self.gpu, window.clone())?, window));
        Ok(())
    }

    fn redraw(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        let Some((surface, window)) = self.shown.as_mut().filter(|_| !events.exiting()) else { return Ok(()) };
        let size = surface.size();
        // A minimized window sleeps until it is resized.
        if size.min_element() == 0 {
            return Ok(());
        }
        let kept = self.target.take().filter(|target| target.size() == size);
        let target = self.target.insert(kept.map_or_else(|| self.gpu.image(size), Ok)?);
        let time = self.start.get_or_insert_with(Instant::now).elapsed().as_secs_f32();
        let index = self.frames;
        let mouse = self.mouse;
        let pressed = self.pressed;
        let mut frame = Frame { target, size: size.as_vec2(), time, index, mouse, pressed, closing: false };
        (self.draw)(&mut frame)?;
        if frame.closing {
            events.exit();
        }
        self.frames += 1;
        window.request_redraw();
        surface.present(frame.target)
    }

    fn stop_unless(&mut self, events: &ActiveEventLoop, result: Result<(), Error>) {
        if result.is_err() && self.result.is_ok() {
            self.result = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.shown.is_none() {
            let opened = self.open(events);
            self.stop_unless(events, opened);
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.shown = None;
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        self.shown = None;
        self.stop_unless(events, self.gpu.finish());
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.logical_key == NamedKey::Escape => {
                events.exit()
            }
            WindowEvent::CursorMoved { position, .. } => self.mouse = Vec2::new(position.x as f32, position.y as f32),
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => self.pressed = state.is_pressed(),
            WindowEvent::Resized(_) => self.shown.iter().for_each(|(_, window)| window.request_redraw()),
            WindowEvent::RedrawRequested => {
                let drawn = self.redraw(events);
                self.stop_unless(events, drawn);
            }
            _ => {}
        }
    }
}
