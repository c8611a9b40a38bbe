//! What the expansion of `#[shader]` calls. None of this is public API.
//!
//! # Notes on the contract
//!
//! - [`DeviceCopy`](crate::DeviceCopy) has no `Copy` bound, so the macro need not see any derive.
//! - A slice's descriptor may start inside its buffer, with the first index counted from there. The range leaves out
//!   the element past the slice in one case: a slice that is not empty and reaches `maxStorageBufferRange` (128 MiB of
//!   `f32` on lavapipe). The allocation still has that element.
//! - A print log's cursor counts words from the first record, and so does its capacity.
//! - The runtime takes a slice's hazards from its [`SliceUsage`]. So a `&[S]` whose struct holds atomics may be spelled
//!   like any other `&[T]`, if the signature can't tell.
//! - Textures and storage images give zeros and drop stores out of range, on the CPU. The device doesn't: the module
//!   must test.
//! - A twin may declare only the capabilities and extensions that `vulkan/shader/capabilities.rs` lists.
//!
//! # Parameters
//!
//! Below, `rt` stands for `::shader_runtime` and `p` for `rt::__private`. Types are the user's own tokens. The
//! arguments come in the order of [`Twin::params`].
//!
//! | In the shader | In `dispatch`, `draw` and `with` | Argument |
//! |---|---|---|
//! | `x: T`, `#[spec] x: T` | `x: T` | `Arg::value(&x)` |
//! | `x: &T` | `x: &T` | `Arg::value(x)` |
//! | `x: &[T]` | `x: impl rt::SliceArgument<'a, T>` | `Arg::slice(x.into())` |
//! | `#[input] x: T`, in a vertex shader | the same | the same |
//! | `x: &mut [T]` | `x: &'a mut rt::Buffer<T>` | `Arg::slice_mut(x)` |
//! | `x: &[AtomicU32]` | `x: &'a mut rt::Buffer<u32>` | `Arg::slice_mut(x)` |
//! | `x: Sampler`, `x: ComparisonSampler` | the same | `Arg::sampler(x)` |
//! | `x: &I`: a texture, an array of them or a storage image | `x: &'a impl rt::Binds<I>` | `Arg::image::<I>(x)` |
//! | `x: &mut I`: a storage image | `x: &'a mut impl rt::Binds<I>` | `Arg::image_mut::<I>(x)` |
//! | `#[each] x: &T` or `&[T]`, `x: &mut T` | as for a slice of `T` | the same |
//! | `#[spec] x: E`, an enum | `x: E` | `Arg::value(&(x as u32))` |
//! | `x: P`, which is taken apart | `x: P`, or `x: impl p::Passes<P>` if it borrows | those that `Passes::pass` adds |
//!
//! With `#[each]` parameters, the last argument is the grid's [`extent`]. `with` leaves that out, and the device adds it.
//!
//! A generic shader's methods are written once, for every [`Instance`](crate::Instance), unless its instances take
//! different kinds of argument.
//!
//! `run_on_cpu` takes each with the shader's own type, and a slice for an `#[each]`. With the feature `simulator`, it passes them to
//! `p::simulate` as `p::CpuArg`s, unless [`Compiled::runs_on_cpu`].
//!
//! An editor and rustdoc get only an outline of all this: the public members, without bodies or private bounds.
//!
//! # A compute shader
//!
//! ```ignore
//! pub struct saxpy {}
//!
//! impl saxpy {
//!     pub const SPIRV: &'static [u32] = &[..];
//!     pub const WORKGROUP_SIZE: [u32; 3] = [64, 1, 1];
//!     pub const LAYOUT: rt::Layout = rt::Layout::__new(..);
//!
//!     pub fn run_on_cpu(grid: impl rt::Grid, a: f32, x: &[f32], y: &mut [f32]) {
//!         // Each field of `Invocation` has its built-in's name.
//!         for invocation in p::invocations(grid, Self::WORKGROUP_SIZE) {
//!             saxpy(invocation.global_invocation_id, a, x, y);
//!         }
//!     }
//! }
//!
//! p::if_vulkan! {
//!     impl saxpy {
//!         const __TWIN: &'static p::Twin = &p::Twin { layout: Self::LAYOUT, .. };
//!
//!         pub fn dispatch<'a>(
//!             gpu: &rt::Device,
//!             grid: impl rt::Grid,
//!             a: f32,
//!             x: impl rt::SliceArgument<'a, f32>,
//!             y: &'a mut rt::Buffer<f32>,
//!         ) -> Result<(), rt::Error> {
//!             let args = [p::Arg::value(&a), p::Arg::slice(x.into()), p::Arg::slice_mut(y)];
//!             unsafe { p::dispatch(gpu, Self::__TWIN, grid, &args) }
//!         }
//!
//!         pub fn with<'a>(
//!             a: f32,
//!             x: impl rt::SliceArgument<'a, f32>,
//!             y: &'a mut rt::Buffer<f32>,
//!         ) -> rt::ComputeCall<'a> {
//!             let args = [p::Arg::value(&a), p::Arg::slice(x.into()), p::Arg::slice_mut(y)];
//!             unsafe { p::compute_call(Self::__TWIN, &args) }
//!         }
//!     }
//! }
//! ```
//!
//! The `unsafe` vouches that the twin is valid, memory-safe and true to its description. A shader that is not, by an
//! `unsafe` option, makes `dispatch`, `draw` and `with` `unsafe fn`s. Where no argument borrows, leave `'a` out of
//! `dispatch` and `draw`, and write `'static` in what `with` returns.
//!
//! # A vertex shader
//!
//! `SPIRV`, `LAYOUT` and `__TWIN` as above, and in `if_vulkan!`, with the function's return type:
//!
//! ```ignore
//! pub fn with<'a>(vertex: impl rt::SliceArgument<'a, Vertex>, view: Mat4) -> rt::VertexCall<'a, Varyings> {
//!     let args = [p::Arg::slice(vertex.into()), p::Arg::value(&view)];
//!     unsafe { p::vertex_call(Self::__TWIN, &args) }
//! }
//! ```
//!
//! # A fragment shader
//!
//! `SPIRV`, `LAYOUT` and `__TWIN` as above. The call's types are `rt::Input<V>` for `#[input] v: V`, or else
//! `rt::NoInput`, and then the function's return type. Only a shader without `#[input]` has `draw`.
//!
//! ```ignore
//! p::if_vulkan! {
//!     impl magnify {
//!         pub fn with<'a>(
//!             source: &'a impl rt::Binds<Texture2d>,
//!             sampler: Sampler,
//!         ) -> rt::FragmentCall<'a, rt::NoInput, Vec4> {
//!             let args = [p::Arg::image::<Texture2d>(source), p::Arg::sampler(sampler)];
//!             unsafe { p::fragment_call(Self::__TWIN, &args) }
//!         }
//!
//!         pub fn draw<'a>(
//!             gpu: &rt::Device,
//!             target: &mut rt::Image<impl rt::format::ColorFormat, impl rt::Renderable>,
//!             source: &'a impl rt::Binds<Texture2d>,
//!             sampler: Sampler,
//!         ) -> Result<(), rt::Error> {
//!             gpu.render(target).cover(Self::with(source, sampler)).map(|_| ())
//!         }
//!     }
//! }
//!
//! p::if_std! {
//!     impl magnify {
//!         // The pixels row by row, with `None` where one was discarded. An `#[input] v: V` becomes
//!         // `mut v: impl FnMut(Vec4) -> V`, and is passed as `v(fragment.position)`.
//!         pub fn run_on_cpu(size: impl Into<rt::glam::UVec2>, source: &Texture2d, sampler: Sampler) -> Vec<Option<Vec4>> {
//!             // Each field of `Fragment` has its built-in's name.
//!             p::shade(size, |fragment| magnify(fragment.position, source, sampler))
//!         }
//!     }
//! }
//! ```
//!
//! # A struct or an enum
//!
//! The `for<'x>` keeps a bound that fails from being an error until the type is used as `DeviceCopy`, so every struct
//! without a lifetime can get the impl. A generic one adds `T: 'static` for each parameter.
//!
//! ```
//! use shader_runtime::{self as rt, __private as p};
//!
//! #[repr(C)]
//! struct Hit {
//!     distance: f32,
//!     face: Option<u8>,
//! }
//!
//! unsafe impl rt::DeviceCopy for Hit
//! where
//!     for<'x> f32: rt::DeviceCopy,
//!     for<'x> Option<u8>: rt::DeviceCopy,
//! {
//!     const CONTENT: p::Content = p::Content::of_struct(&[
//!         p::Field::of::<f32>(core::mem::offset_of!(Self, distance)),
//!         p::Field::of::<Option<u8>>(core::mem::offset_of!(Self, face)),
//!     ]);
//! }
//!
//! #[repr(u8)]
//! enum Paint {
//!     Bare = 3,
//!     Grey(f32),
//! }
//!
//! unsafe impl rt::DeviceCopy for Paint
//! where
//!     for<'x> f32: rt::DeviceCopy,
//! {
//!     // Where all the variants are units, a tag is a cast, such as `Self::Bare as u8`.
//!     const CONTENT: p::Content = p::Content::of_enum(
//!         size_of::<u8>(),
//!         &[p::Case { tag: 3, fields: &[] }, p::Case { tag: 4, fields: &[p::Field::of::<f32>(4)] }],
//!     );
//! }
//! ```

pub use alloc::vec::Vec;

pub use shader_macro::{CompareShape, MaybeDeviceCopy, NoteShape, finish, in_editor};

#[cfg(not(feature = "std"))]
pub use crate::__drop_items as if_std;
#[cfg(not(feature = "vulkan"))]
pub use crate::__drop_items as if_vulkan;
#[cfg(feature = "std")]
pub use crate::__keep_items as if_std;
#[cfg(feature = "vulkan")]
pub use crate::__keep_items as if_vulkan;
pub use crate::__name_finish as name_finish;
pub use crate::device_copy::{Case, Content, Field};
pub use crate::each::{Portions, each_invocation, each_invocation_in_parallel, extent, extent_on_cpu};
#[cfg(feature = "std")]
pub use crate::gpu::quad::{Fragment, shade};
pub use crate::grid::{Invocation, Invocations, invocations};
pub use crate::linking::*;
pub use crate::parameter::*;
pub use crate::splice::*;
pub use crate::twin::*;
#[cfg(feature = "vulkan")]
pub use crate::vulkan::expansion::*;

/// What the option `unsafe(...)` calls, so that it counts as unsafe code.
///
/// # Safety
///
/// It does nothing, so any call is sound.
pub const unsafe fn unsafe_option() {}

#[doc(hidden)]
#[macro_export]
macro_rules! __keep_items {
    ($($item:tt)*) => { $($item)* };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __drop_items {
    ($($item:tt)*) => {};
}
