//! The `#[shader]` attribute. Use it through `shader-runtime`, whose names its expansion needs.
//!
//! The attribute registers its item with the compiler, which reads the rest of the crate from disk, and writes all that
//! follows from the item's tokens alone. A second macro, which runs after the crate's others, then has it compiled.

// The examples need the runtime, which depends on this crate, so `tests/editor` in the repository runs them.
#![cfg(not(doctest))]

mod alteration;
mod companion;
mod compiler;
mod describe;
mod device_copy;
mod editor;
mod finish;
mod item;
mod options;
mod param;
mod parts;
mod rewrite;
mod rustdoc;
mod signature;
mod tokens;

use proc_macro::TokenStream;
use proc_macro2::{Span, TokenStream as Tokens};

// `editor/vocabulary.rs` reads these tables. They stand here because rust-analyzer shows no documentation from a file.
/// Compiles a Rust function for the GPU, or checks an item that such a function may use.
///
/// An attribute that names a stage makes its function an *entry point*. The function stays an ordinary Rust function,
/// and what it calls needs no attribute. Beside it stands a struct of the same name, its *companion*, which holds the
/// compiled module as `SPIRV` and has a typed `dispatch`, `draw` or `with` that runs it.
///
/// ```
/// use shader_runtime::prelude::*;
///
/// #[shader(compute, workgroup_size(64))]
/// fn saxpy(#[builtin(global_invocation_id)] id: UVec3, a: f32, x: &[f32], y: &mut [f32]) {
///     let i = id.x as usize;
///     if i < y.len() {
///         y[i] += a * x[i];
///     }
/// }
///
/// fn main() -> Result<(), shader_runtime::Error> {
///     let gpu = Device::new()?;
///     let x = gpu.buffer(&[1.0, 2.0, 3.0])?;
///     let mut y = gpu.buffer(&[10.0, 20.0, 30.0])?;
///     // The GPU calls the function once for each point of the grid. Each of those calls is an invocation.
///     saxpy::dispatch(&gpu, 3, 2.0, &x, &mut y)?;
///     assert_eq!(y.to_vec()?, [12.0, 24.0, 36.0]);
///     Ok(())
/// }
/// ```
///
/// A bare `#[shader]` lets a struct or an enum cross to the GPU. On any item, or on an inline `mod`, it also has the item
/// checked where it stands.
///
/// # Stages
///
/// The first option says what the item is.
///
/// | Stage | Meaning |
/// |---|---|
/// | `compute` | Makes a kernel, which `dispatch` runs once for each point of a grid. It needs `workgroup_size`. |
/// | `vertex` | Makes a vertex shader, which runs once for each vertex of a draw. It returns the vertex's position, or a struct of that and the values that it passes on to the fragment shader. |
/// | `fragment` | Makes a fragment shader, which runs once for each pixel that a draw covers, and returns its colour. |
/// | `task` | Makes a task shader, which returns how many workgroups of a mesh shader to start. It needs `workgroup_size`. |
/// | `mesh` | Makes a mesh shader, each workgroup of which fills a `Mesh` with vertices and triangles. It needs `workgroup_size`. |
/// | `instance` | Compiles a generic entry point, of any crate, for the arguments of a type alias, as in `#[shader(instance)] type Name = kernel<f32>;`. It takes no other options. |
///
/// # Options
///
/// | Option | Meaning |
/// |---|---|
/// | `workgroup_size(X, Y, Z)` | Sets how many invocations run together as a workgroup, along one to three axes. Each is a constant, which may use the function's generic parameters. 64 in all suits most work. |
/// | `subgroup_size(N)` | Requires a compute shader's subgroups to have this size, a power of two from 4 to 128. Without it the device chooses. |
/// | `instances(T, U)` | Compiles a generic entry point for each of these arguments, as `name::<T>`. Several arguments of one instance go in angle brackets, as in `instances(<f32, 4>)`. |
/// | `bounds = "skip"` | Says what an index out of range does. With `"skip"`, the default, a read gives zero and a write is dropped. With `"clamp"`, the index is clamped. |
/// | `float = "ordered"` | Says how strict floats are. `"ordered"`, the default, never fuses or reassociates operations. `"exact"` also keeps NaNs, infinities and signed zeros in `SPIRV`, and gives `/` and `sqrt` the CPU's bits. `"fast"` lets the driver do as it likes. |
/// | `workgroup_memory = "polyfill"` | Says who zeroes workgroup memory in `SPIRV`. With `"polyfill"`, the default, the shader does. `"native"` leaves it to `VK_KHR_zero_initialize_workgroup_memory`. |
/// | `report = false` | Keeps the shader from reporting its panics and prints to the host. |
/// | `debug_info` | Adds names, source lines and the source to the modules, for a graphics debugger. |
/// | `spirv = "1.3"` | Sets the version of `SPIRV`, from `"1.0"` to `"1.6"`. The default is the earliest from 1.3 on that has all that the shader uses. |
/// | `capabilities(Int64, Float64)` | Lists the SPIR-V capabilities that the shader may need, and makes the need for another a compile error. |
/// | `push_constants(A..B)` | Sets the bytes of the push constants that `SPIRV`'s by-value parameters may take, and makes the need for more a compile error. |
/// | `webgpu` | Keeps `SPIRV` to the types of number that WebGPU has. |
/// | `flip_y` | Negates the y of the position that a vertex or a mesh shader gives. |
/// | `clamp_depth` | Clamps a fragment shader's `frag_depth` to the range from 0 to 1. |
/// | `unsafe(…)` | Holds the options that give up a guarantee. They make `dispatch`, `draw` and `with` unsafe to call, and the lint `unsafe_code` reports them. |
/// | `unsafe(bounds = "unchecked")` | Checks no index and no range. The caller must make sure that none is out of range. |
/// | `unsafe(workgroup_memory = "uninitialized")` | Writes no zeros to workgroup memory. The shader must write each part before it reads it. |
///
/// # Attributes of parameters and fields
///
/// A parameter without an attribute is passed by the host: a `T` or a `&T` as it is, a `&[T]` as a `&Buffer<T>`, a
/// `&mut [T]` as a `&mut Buffer<T>`, and a texture as an `&Image`.
///
/// | Attribute | Meaning |
/// |---|---|
/// | `#[builtin(NAME)]` | Marks a parameter that the GPU fills in, so the host passes nothing for it. On a field of a struct that is returned, it marks a value that the GPU takes. |
/// | `#[each]` | Gives each invocation of a compute shader its own part of a buffer, so that none can race. A `&T` or a `&mut T` is one element, and a slice is one of as many equal parts as there are invocations. |
/// | `#[each(chunks(N))]` | Gives each invocation a slice of `N` elements. The last may be shorter. |
/// | `#[workgroup]` | Marks memory that the invocations of a workgroup share, such as a `&mut [f32; 64]`. It starts as zeros, and the host passes nothing for it. |
/// | `#[spec]` | Makes a `bool`, a number or an enum without fields a specialization constant: the driver compiles the shader for each value that the host passes. |
/// | `#[spec(id = 7)]` | Sets the constant's id in `SPIRV`. The default is the lowest that is free. |
/// | `#[spec(default = 1.0)]` | Sets the value that the constant has in `SPIRV` unless an engine gives it another. Without this it is zero. |
/// | `#[binding(…)]` | Says where a buffer, an image or a sampler is bound in `SPIRV`, as in `#[binding(set = 1, binding = 3)]`. Without it, each takes the lowest free binding. |
/// | `#[binding(set = 1)]` | Names the descriptor set. The default is 1 in a fragment shader, 2 in a task shader, and otherwise 0. |
/// | `#[binding(binding = 3)]` | Names the binding within the descriptor set. |
/// | `#[input]` | In a vertex shader, marks this vertex's element of a buffer. In a fragment shader, marks what the vertex or the mesh shader passed on, interpolated for this pixel. |
/// | `#[input(instance)]` | Takes a buffer's element for each instance of a draw, and not for each vertex. |
/// | `#[location(N)]` | Sets the location of an `#[input]`, or of a field of a vertex, of varyings or of colours. What follows counts on from it. |
/// | `#[flat]` | Passes a value to the fragment shader without interpolating it. Integers are always flat. |
/// | `#[linear]` | Interpolates a value across the screen, without correcting for perspective. |
/// | `#[centroid]` | Interpolates a value at a point of the pixel that the triangle covers. It matters with multisampling. |
/// | `#[sample]` | Interpolates a value at each sample, so that the fragment shader runs once for each. |
/// | `#[invariant]` | Makes a field that is returned come out the same in every shader that computes it the same way. |
/// | `#[payload]` | Marks what a task shader hands to its mesh shaders: a `&mut T` in the first, and a `&T` in the second. It starts as zeros. |
/// | `#[output]` | Marks the `&mut Mesh<Varyings, VERTICES, TRIANGLES>` that a mesh shader fills. |
///
/// # Built-ins
///
/// | Built-in | Type | Meaning |
/// |---|---|---|
/// | `#[builtin(global_invocation_id)]` | `UVec3` | The invocation's place in the whole grid. Compute, task and mesh shaders can take it. |
/// | `#[builtin(local_invocation_id)]` | `UVec3` | The invocation's place in its workgroup. Compute, task and mesh shaders can take it. |
/// | `#[builtin(local_invocation_index)]` | `u32` | The invocation's number in its workgroup, counted row by row. Compute, task and mesh shaders can take it. |
/// | `#[builtin(workgroup_id)]` | `UVec3` | The workgroup's place among all workgroups. Compute, task and mesh shaders can take it. |
/// | `#[builtin(num_workgroups)]` | `UVec3` | How many workgroups there are along each axis. Compute, task and mesh shaders can take it. |
/// | `#[builtin(subgroup_id)]` | `u32` | The subgroup's number in its workgroup. Compute, task and mesh shaders can take it. |
/// | `#[builtin(num_subgroups)]` | `u32` | How many subgroups the workgroup has. Compute, task and mesh shaders can take it. |
/// | `#[builtin(subgroup_size)]` | `u32` | How many invocations a subgroup can hold. Every stage but the vertex shader can take it. |
/// | `#[builtin(subgroup_invocation_id)]` | `u32` | The invocation's number in its subgroup. Every stage but the vertex shader can take it. |
/// | `#[builtin(vertex_index)]` | `u32` | The vertex's number in the draw. A vertex shader can take it. |
/// | `#[builtin(instance_index)]` | `u32` | The instance's number in the draw. A vertex shader can take it. |
/// | `#[builtin(view_index)]` | `u32` | The view's number, in a pass that draws several views at once. Vertex, mesh and fragment shaders can take it. |
/// | `#[builtin(position)]` | `Vec4` | A vertex or a mesh shader gives it as the vertex's position in clip space. A fragment shader can take it as the pixel's centre in `x` and `y`, with the depth in `z`. |
/// | `#[builtin(point_size)]` | `f32` | The width in pixels of a point that is drawn. A vertex shader can return it. |
/// | `#[builtin(clip_distances)]` | `[f32; N]` | The vertex's distance from each clipping plane. Nothing is drawn where one is negative. Vertex and mesh shaders can give it, and a fragment shader can take it. |
/// | `#[builtin(layer)]` | `u32` | The layer of the target that is drawn to. A vertex shader can return it, and a fragment shader can take it. |
/// | `#[builtin(front_facing)]` | `bool` | Whether the triangle is seen from its front. A fragment shader can take it. |
/// | `#[builtin(point_coord)]` | `Vec2` | The pixel's place in a point that is drawn, from 0 to 1. A fragment shader can take it. |
/// | `#[builtin(primitive_index)]` | `u32` | The number of the triangle, the line or the point in the draw. A fragment shader can take it. |
/// | `#[builtin(sample_index)]` | `u32` | The sample's number in its pixel. A fragment shader that takes it runs once for each sample. |
/// | `#[builtin(sample_mask)]` | `u32` | One bit for each sample of the pixel. A fragment shader can take those that are covered, and return those to keep. |
/// | `#[builtin(frag_depth)]` | `f32` | The depth to test and to store in place of the triangle's own. A fragment shader can return it. |
#[proc_macro_attribute]
pub fn shader(options: TokenStream, item: TokenStream) -> TokenStream {
    let original = item.clone();
    let expand = || match compiler::is_in_editor() {
        true => editor::attribute(options, item),
        false => rewrite::attribute(options.into(), item.into()),
    };
    or_error(expand, original)
}

/// The expansion of `#[shader]` in an editor. It takes the options in brackets, and then the item.
#[doc(hidden)]
#[proc_macro]
pub fn in_editor(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let Some(proc_macro::TokenTree::Group(options)) = tokens.next() else { return TokenStream::new() };
    let item: TokenStream = tokens.collect();
    or_error(|| editor::expand(options.stream(), item.clone()), item.clone())
}

/// Writes a documented module for each word that `#[shader]` knows, but only in an editor.
#[doc(hidden)]
#[proc_macro]
pub fn vocabulary(_: TokenStream) -> TokenStream {
    compiler::is_in_editor().then(editor::vocabulary).unwrap_or_default().into()
}

/// Compiles an item that `#[shader]` has registered.
#[doc(hidden)]
#[proc_macro]
pub fn finish(input: TokenStream) -> TokenStream {
    or_error(|| finish::finish(input.into()), TokenStream::new())
}

/// Lets a struct or an enum cross to the GPU. It needs a `repr`, and every field must be `DeviceCopy` too.
///
/// A bare `#[shader]` on the type does the same, and also gives a struct its `repr(C)` and has the type checked.
///
/// ```
/// use shader_runtime::{DeviceCopy, prelude::*};
///
/// #[derive(Clone, Copy, DeviceCopy)]
/// #[repr(C)]
/// struct Particle {
///     position: Vec3,
///     velocity: Vec3,
/// }
///
/// #[shader(compute, workgroup_size(64))]
/// fn advance(#[each] particle: &mut Particle, seconds: f32) {
///     particle.position += particle.velocity * seconds;
/// }
///
/// fn main() -> Result<(), shader_runtime::Error> {
///     let gpu = Device::new()?;
///     let mut particles = gpu.buffer(&[Particle { position: Vec3::ZERO, velocity: Vec3::X }])?;
///     advance::dispatch(&gpu, 1, &mut particles, 2.0)?;
///     assert_eq!(particles.to_vec()?[0].position, vec3(2.0, 0.0, 0.0));
///     Ok(())
/// }
/// ```
#[proc_macro_derive(DeviceCopy)]
pub fn derive_device_copy(item: TokenStream) -> TokenStream {
    derive(item, device_copy::derive_or_refuse)
}

/// Implements `DeviceCopy` where the type allows it, and otherwise lets a struct be passed field by field.
#[doc(hidden)]
#[proc_macro_derive(MaybeDeviceCopy)]
pub fn derive_maybe_device_copy(item: TokenStream) -> TokenStream {
    derive(item, |ty| parts::derive(ty).or_else(|| device_copy::derive(ty)))
}

/// Notes a type's shape, before other attribute macros see it.
#[doc(hidden)]
#[proc_macro_derive(NoteShape)]
pub fn derive_note_shape(item: TokenStream) -> TokenStream {
    derive(item, alteration::note)
}

/// Fails unless a type still has the shape that was noted.
#[doc(hidden)]
#[proc_macro_derive(CompareShape)]
pub fn derive_compare_shape(item: TokenStream) -> TokenStream {
    derive(item, alteration::compare)
}

/// A type that doesn't parse gets nothing.
fn derive(item: TokenStream, expand: fn(&syn::DeriveInput) -> Option<Tokens>) -> TokenStream {
    let expand = || {
        let item = if compiler::is_in_editor() { editor::repaired(item) } else { item };
        syn::parse2(tokens::with_visible_groups(item.into())).ok().and_then(|ty| expand(&ty))
    };
    or_error(|| expand().unwrap_or_default(), TokenStream::new())
}

fn or_error(expand: impl FnOnce() -> Tokens, fallback: TokenStream) -> TokenStream {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(expand)).map(Into::into).unwrap_or_else(|_| {
        let error = tokens::error("internal error in `#[shader]`; please report it", Span::call_site());
        [fallback, error.into()].into_iter().collect()
    })
}
