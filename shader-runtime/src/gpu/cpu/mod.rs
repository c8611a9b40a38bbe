//! The CPU's stand-ins for a GPU's texture units and pixel quads.

mod lookup;
#[cfg(feature = "std")]
pub(crate) mod quad;
mod volume;

pub(crate) use lookup::Lookup;
#[cfg(feature = "std")]
pub(super) use quad::derivatives;
pub(crate) use volume::Volume;

/// Without `std` no pixel has neighbours.
#[cfg(not(feature = "std"))]
pub(super) fn derivatives(_: glam::Vec4) -> [glam::Vec4; 2] {
    [glam::Vec4::ZERO; 2]
}
