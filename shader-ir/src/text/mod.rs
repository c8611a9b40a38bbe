//! The IR as text, which `docs/ir.md` describes. A module prints through `Display`, and [`parse`] reads that back. The
//! text leaves out places in the source, the host's layouts, and how a message shows its values.

mod ops;
mod parse;
mod print;

pub use parse::parse;
