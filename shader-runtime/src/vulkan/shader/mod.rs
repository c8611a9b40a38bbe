//! From a twin and its arguments to a pipeline and its bindings.

mod bindings;
mod call;
mod capabilities;
mod limits;
mod module;
mod pipeline;

pub(crate) use bindings::{Bindings, Blame};
pub use call::{
    Accepts, Arg, ComputeCall, FragmentCall, Input, NoInput, VertexCall, compute_call, fragment_call, vertex_call,
};
pub(crate) use call::{ArgKind, Call};
#[cfg(feature = "load")]
pub(crate) use module::instructions;
pub(crate) use pipeline::{Created, Parts, Pipeline, Pipelines};
