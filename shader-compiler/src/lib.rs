//! Compiles Rust source to SPIR-V.
