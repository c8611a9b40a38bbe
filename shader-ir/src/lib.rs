//! The shader compiler's intermediate representation: its operations, a builder, a verifier, a text form and the
//! passes. `docs/ir.md` in the repository says what it means. It knows neither Rust's syntax nor SPIR-V.
#![allow(missing_docs, reason = "this crate serves `shader-compiler`, and its API is not stable")]

pub mod build;
pub mod interface;
pub mod layout;
mod matrix;
mod memory;
mod message;
mod module;
mod op;
pub mod passes;
pub mod printed;
mod scalar;
#[cfg(feature = "simulation")]
pub mod simulation;
mod span;
pub mod table;
pub mod text;
mod types;
mod verify;
mod visit;
mod writer;

pub use interface::Interface;
pub use matrix::*;
pub use memory::*;
pub use message::*;
pub use module::*;
pub use op::*;
pub use scalar::Scalar;
pub use span::*;
pub use types::Type;
pub use verify::verify;
pub use writer::Writer;
