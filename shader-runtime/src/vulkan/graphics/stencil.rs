//! The stencil test.

use ash::vk;

use super::sampler::compare_op;
use crate::Compare;

/// A test of a reference against a pixel's stencil, and what then becomes of that.
///
/// ```
/// use shader_runtime::{Compare, Stencil, StencilOp};
///
/// let mark = Stencil::test(Compare::Always, 1).on_pass(StencilOp::Replace);
/// let outside_the_mark = Stencil::test(Compare::NotEqual, 1);
/// assert_ne!(mark, outside_the_mark);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stencil {
    compare: Compare,
    pub(super) reference: u8,
    /// When the stencil test fails, when only the depth test does, and when both pass.
    changes: [StencilOp; 3],
    read_mask: u8,
    write_mask: u8,
}

/// What becomes of a pixel's stencil.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StencilOp {
    /// It stays.
    Keep,
    /// It becomes 0.
    Zero,
    /// It becomes the reference.
    Replace,
    /// It grows by 1, up to 255.
    Increment,
    /// It shrinks by 1, down to 0.
    Decrement,
    /// Its bits flip.
    Invert,
    /// It grows by 1, and wraps.
    WrappingIncrement,
    /// It shrinks by 1, and wraps.
    WrappingDecrement,
}

impl Stencil {
    /// Every fragment passes, and nothing changes.
    pub const OFF: Self = Self::test(Compare::Always, 0);

    /// A fragment passes if the reference compares so with the stencil, which stays as it is.
    pub const fn test(compare: Compare, reference: u8) -> Self {
        Self { compare, reference, changes: [StencilOp::Keep; 3], read_mask: 0xFF, write_mask: 0xFF }
    }

    /// Sets what a fragment does that fails this test.
    #[must_use]
    pub const fn on_fail(mut self, change: StencilOp) -> Self {
        self.changes[0] = change;
        self
    }

    /// Sets what one does that passes it, and fails the depth test.
    #[must_use]
    pub const fn on_depth_fail(mut self, change: StencilOp) -> Self {
        self.changes[1] = change;
        self
    }

    /// Sets what one does that passes both.
    #[must_use]
    pub const fn on_pass(mut self, change: StencilOp) -> Self {
        self.changes[2] = change;
        self
    }

    /// Sets the bits that are compared, and those that can change. At first they are all.
    #[must_use]
    pub const fn masks(self, read_mask: u8, write_mask: u8) -> Self {
        Self { read_mask, write_mask, ..self }
    }

    pub(super) fn writes(self) -> bool {
        self.changes != [StencilOp::Keep; 3]
    }

    pub(super) fn is_on(self) -> bool {
        self.writes() || self.compare != Compare::Always
    }

    /// All but the reference, which is no part of a pipeline.
    pub(super) fn key(self) -> u64 {
        let [fail, depth_fail, pass] = self.changes.map(|change| change as u8);
        u64::from_le_bytes([self.compare as u8, fail, depth_fail, pass, self.read_mask, self.write_mask, 0, 0])
    }

    pub(super) fn state(self) -> vk::StencilOpState {
        let [fail_op, depth_fail_op, pass_op] = self.changes.map(|change| match change {
            StencilOp::Keep => vk::StencilOp::KEEP,
            StencilOp::Zero => vk::StencilOp::ZERO,
            StencilOp::Replace => vk::StencilOp::REPLACE,
            StencilOp::Increment => vk::StencilOp::INCREMENT_AND_CLAMP,
            StencilOp::Decrement => vk::StencilOp::DECREMENT_AND_CLAMP,
            StencilOp::Invert => vk::StencilOp::INVERT,
            StencilOp::WrappingIncrement => vk::StencilOp::INCREMENT_AND_WRAP,
            StencilOp::WrappingDecrement => vk::StencilOp::DECREMENT_AND_WRAP,
        });
        let (compare_mask, write_mask) = (self.read_mask.into(), self.write_mask.into());
        let compare_op = compare_op(self.compare);
        vk::StencilOpState { fail_op, pass_op, depth_fail_op, compare_op, compare_mask, write_mask, reference: 0 }
    }
}
