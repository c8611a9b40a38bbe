//! The crate's tests, in one binary. They need spirv-tools and glslc.

mod corpus;
mod damage;
mod functions;
mod modules;
mod reading;
mod reflection;
mod specialization;
mod text;
mod tools;
mod types;
