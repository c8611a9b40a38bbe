//! Images, and drawing to them.

mod attachments;
mod binds;
mod checks;
mod compressed;
mod copies;
mod draw;
#[cfg(feature = "image")]
mod file;
mod image;
mod indirect;
mod pass;
mod recording;
mod sampler;
mod shape;
mod state;
mod stencil;
mod texels;
#[cfg(feature = "window")]
pub mod window;

pub(crate) use attachments::{Framebuffer, RenderPasses};
pub use binds::{Binds, Combined};
pub(crate) use binds::{Images, Sampled, StandIns};
pub use compressed::{CompressedImage, Compression};
pub use draw::Index;
pub use image::Image;
pub use pass::{Pass, Renderable};
pub(crate) use sampler::{AnySampler, SamplerList, Samplers};
#[cfg(feature = "simulator")]
pub(crate) use shape::Shape;
pub use state::{Blend, Cull, Topology};
pub use stencil::{Stencil, StencilOp};
