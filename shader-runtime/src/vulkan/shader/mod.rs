//! From a twin and its arguments to a pipeline and its bindings.

mod bindings;
mod call;
mod capabilities;
mod facts;
pub(super) mod limits;
mod module;
pub(super) mod parts;
mod pipeline;
mod pipelines;
mod subgroups;
mod variants;

pub(crate) use bindings::{Bindings, Blame};
pub use call::{
    Accepts, Arg, ComputeCall, FragmentCall, Input, NoInput, VertexCall, compute_call, fragment_call, vertex_call,
};
pub(crate) use call::{ArgKind, Call};
pub(crate) use facts::Launch;
#[cfg(feature = "load")]
pub(crate) use module::instructions;
pub(crate) use pipeline::{Created, Parts, Pipeline};
pub(crate) use pipelines::Pipelines;
#[cfg(feature = "simulator")]
pub(crate) use {call::Value, call::too_large, pipeline::descriptors};
