//! From a twin and its arguments to a pipeline and its bindings.

mod bindings;
mod call;
mod capabilities;
mod facts;
pub(super) mod limits;
mod link;
mod module;
pub(super) mod parts;
mod pipeline;
mod pipelines;
mod stages;
mod subgroups;
mod variants;

pub(crate) use bindings::{Bindings, Blame, Descriptors, keep_general};
pub use call::Arg;
pub(crate) use call::{ArgKind, Call};
pub(crate) use facts::Launch;
#[cfg(feature = "load")]
pub(crate) use module::instructions;
pub(crate) use pipeline::{Created, Parts, Pipeline};
pub(crate) use pipelines::Pipelines;
pub use stages::*;
#[cfg(feature = "simulator")]
pub(crate) use {call::Value, call::too_large, pipeline::descriptors};
