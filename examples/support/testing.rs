//! What the examples' tests share.

#[allow(unused_imports, reason = "each example uses a part")]
pub use end_to_end::{gpu, validate as validate_for_vulkan};

#[path = "../../tests/support/mod.rs"]
mod end_to_end;
#[path = "../../tests/support/webgpu.rs"]
mod webgpu;

/// The module is valid for Vulkan, and wgpu can translate it.
#[track_caller]
pub fn validate(words: &[u32]) {
    validate_for_vulkan(words);
    webgpu::translate(words);
}

/// Lengths on both sides of a subgroup, a workgroup and a tile.
pub const LENGTHS: [usize; 13] = [0, 1, 2, 7, 63, 64, 65, 127, 129, 4095, 4096, 4097, 70_001];

/// Whether the device has what a picture needs. If it hasn't, the attempt must say that the device lacks it.
pub fn is_supported<T>(has_feature: bool, attempt: impl FnOnce() -> super::Result<T>) -> bool {
    if !has_feature {
        let complaint = attempt().err().expect("the device lacks a feature").0;
        assert!(complaint.contains("lacks"), "{complaint}");
    }
    has_feature
}
