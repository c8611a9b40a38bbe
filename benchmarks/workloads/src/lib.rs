//! The shaders that the benchmarks measure, and what it takes to run their peers and to compare the results.

/// Compiles each function with all of GLSL's freedoms, with only its floats, and with the default options.
macro_rules! in_three_ways {
    ($(workgroup_size $size:tt $function:item)*) => {
        pub mod unchecked {
            use super::*;
            $(
                #[shader(compute, workgroup_size $size, float = "fast", unsafe(bounds = "unchecked", workgroup_memory = "uninitialized"))]
                $function
            )*
        }
        pub mod fast {
            use super::*;
            $(#[shader(compute, workgroup_size $size, float = "fast")] $function)*
        }
        pub mod ordered {
            use super::*;
            $(#[shader(compute, workgroup_size $size)] $function)*
        }
    };
}

pub mod compare;
pub mod drawing;
pub mod glsl;
pub mod idioms;
pub mod kernels;
pub mod raw;
pub mod raymarch;
pub mod timing;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
