//! The edit loop: what a rebuild may skip, and how a running program takes up edits.

#[path = "../support/dice.rs"]
mod dice;
#[path = "../support/rustc.rs"]
mod rustc;

mod ill_typed;
mod project;
mod rebuilds;
mod reloads;
mod running;
