//! A shader of each stage with its arguments, in types that say which stages go together.

use std::marker::PhantomData;

use super::call::{Arg, Saved};
use crate::twin::Twin;

/// A compute shader with its arguments, from its companion's `with`.
#[derive(Debug)]
#[must_use = "this does nothing until it is given to a `Device`"]
pub struct ComputeCall<'a>(pub(crate) Saved<'a>);

/// A vertex shader that returns `V`, with its arguments, from its companion's `with`.
#[derive(Debug)]
#[must_use = "this does nothing until it is given to a `Pass`"]
pub struct VertexCall<'a, V>(pub(crate) Saved<'a>, PhantomData<fn() -> V>);

/// A fragment shader that returns `O`, with its arguments, from its companion's `with`. `I` is [`Input`],
/// [`ByLocation`] or [`NoInput`].
#[derive(Debug)]
#[must_use = "this does nothing until it is given to a `Pass`"]
pub struct FragmentCall<'a, I, O>(pub(crate) Saved<'a>, PhantomData<fn(I) -> O>);

/// A task shader whose payload is a `P`, with its arguments, from its companion's `with`. Without a payload, `P` is `()`.
#[derive(Debug)]
#[must_use = "this does nothing until it is given to a `Pass`"]
pub struct TaskCall<'a, P>(pub(crate) Saved<'a>, PhantomData<fn() -> P>);

/// A mesh shader that takes the payload `P` and makes vertices of the type `V`, likewise.
#[derive(Debug)]
#[must_use = "this does nothing until it is given to a `Pass`"]
pub struct MeshCall<'a, P, V>(pub(crate) Saved<'a>, PhantomData<fn(P) -> V>);

/// Marks a fragment shader with several `#[input]`s, or one that has a `#[location]`. A draw checks that the stage before
/// gives a value of the same type at each location.
#[derive(Debug)]
pub enum ByLocation {}

/// Marks a fragment shader whose `#[input]` is a `V`.
#[derive(Debug)]
pub struct Input<V>(PhantomData<fn(V)>);

/// Marks a fragment shader without an `#[input]`, which can follow any vertex shader.
#[derive(Debug)]
pub enum NoInput {}

/// The input of a fragment shader that can follow a vertex shader that returns `V`.
#[diagnostic::on_unimplemented(
    message = "the stages don't match: the vertex shader returns `{V}`, but the fragment shader takes `{Self}`",
    label = "this fragment shader needs other varyings",
    note = "give the fragment shader's `#[input]` the type that the vertex shader returns"
)]
pub trait Accepts<V>: sealed::Accepts<V> {}

mod sealed {
    pub trait Accepts<V> {}
}

impl<V> sealed::Accepts<V> for Input<V> {}
impl<V> sealed::Accepts<V> for NoInput {}
impl<V> Accepts<V> for Input<V> {}
impl<V> Accepts<V> for NoInput {}
impl<V> sealed::Accepts<V> for ByLocation {}
impl<V> Accepts<V> for ByLocation {}

macro_rules! constructors {
    ($($name:ident<$($param:ident),*> -> $call:ident($($marker:ident)?);)*) => {$(
        #[doc = concat!("Makes a [`", stringify!($call), "`].")]
        ///
        /// # Safety
        ///
        /// The twin must be valid, memory-safe and true to its description and to the call's types. The arguments
        /// must suit its parameters, and their buffers and images must be borrowed for `'a`.
        pub unsafe fn $name<'a, $($param),*>(twin: &'static Twin, args: &[Arg<'_>]) -> $call<'a, $($param),*> {
            // SAFETY: the caller vouches for the borrows.
            $call(unsafe { Saved::new(twin, args) }, $($marker)?)
        }
    )*};
}

constructors! {
    compute_call<> -> ComputeCall();
    vertex_call<V> -> VertexCall(PhantomData);
    fragment_call<I, O> -> FragmentCall(PhantomData);
    task_call<P> -> TaskCall(PhantomData);
    mesh_call<P, V> -> MeshCall(PhantomData);
}
