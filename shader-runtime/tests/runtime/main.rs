//! The runtime alone, on twins whose words come from glslc.

#![cfg(feature = "vulkan")]

mod allocations;
mod buffers;
mod compute;
mod devices;
mod drawing;
#[cfg(feature = "image")]
mod files;
mod images;
mod interop;
#[cfg(feature = "load")]
mod kernels;
mod loss;
mod parts;
mod reports;
mod support;
mod unclaimed;
#[cfg(all(feature = "window", target_os = "linux"))]
mod windows;
