//! Keeps a fragment shader's helper invocations out of loops that wait on an atomic.
//!
//! A helper runs only to give its neighbours derivatives. Its atomics do nothing, and give undefined values, so a
//! compare-and-swap would never succeed in it, and a flag would never be seen.

use super::loop_exits::{self, Destination, Leave};
use super::uniformity::{Lanes, Uniformity};
use crate::{Module, Op};

pub fn skip_atomic_loops(module: &mut Module) {
    let atomics = Uniformity::of(module, &|inst| inst.op.atomic().map(|_| Lanes::ALL));
    loop_exits::insert(module, |a_loop| {
        if atomics.is_uniform_loop(a_loop.label) {
            return Vec::new();
        }
        vec![Leave { first: Vec::new(), test: Op::IsHelper, when: true, repeats: false, to: Destination::Nearest }]
    });
}
