//! What the compiler and the runtime must agree on: the stages, the kinds of parameter, how a module is bound, and how
//! it reports. The compiler fills these types in, and the macro writes them out as constants.
//!
//! `shader-runtime` offers [`Stage`] and the types of [`layout`] to users. Nothing else here is public API.

#![no_std]

pub mod layout;
mod message;
mod param;
pub mod proof;
mod quirk;
pub mod report;
pub mod stage;
mod twin;

pub use message::*;
pub use param::*;
pub use quirk::*;
pub use stage::{ByStage, Stage};
pub use twin::*;
