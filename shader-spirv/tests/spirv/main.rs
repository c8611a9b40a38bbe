//! The crate's tests, in one binary. They need spirv-tools and glslc.

mod functions;
mod tools;
