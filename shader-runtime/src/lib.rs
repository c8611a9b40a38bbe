//! Write GPU shaders as ordinary Rust functions, and run them on Vulkan.
