//! Images, and drawing to them.

mod attachments;
mod binds;
#[cfg(feature = "image")]
mod file;
mod image;
mod pass;
mod sampler;
mod state;
mod texels;
#[cfg(feature = "window")]
pub mod window;

pub(crate) use attachments::RenderPasses;
pub use binds::Binds;
pub(crate) use binds::ImageList;
pub use image::Image;
pub use pass::{Index, Pass, Renderable};
pub(crate) use sampler::{AnySampler, Samplers};
pub use state::{Blend, Cull, Topology};
#[cfg(feature = "simulator")]
pub(crate) use texels::Shape;
