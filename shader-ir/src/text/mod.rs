//! The IR as text, which `docs/ir.md` describes. A module prints through `Display`, and [`parse`] reads that back. The
//! text leaves out places in the source, how a message shows its values, and the host's layouts, for which it
//! reads packed ones.

mod interface;
mod ops;
mod parse;
mod print;

pub use parse::parse;
