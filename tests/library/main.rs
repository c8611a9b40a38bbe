//! Every method of the shader library, on the GPU, against std, half and glam on the CPU.

#[macro_use]
mod compare;
#[path = "../support/mod.rs"]
mod support;

mod affine;
mod capabilities;
mod exact_results;
mod floats;
mod half_floats;
mod inputs;
mod integer_vectors;
mod integers;
mod math;
mod matrices;
mod panics;
mod quaternions;
mod record;
mod text;
mod vectors;
mod vectors_by_width;
