//! Ways around the faults of drivers, and of other readers of a module.
//!
//! In the twin, each is behind a specialization constant that the runtime sets only for the driver that needs it. The
//! portable module can't know its driver, so it always takes those that cost little and that its answers depend on.

pub mod floats;
pub mod lavapipe;
pub mod mesa;
pub mod swiftshader;
pub mod wgpu;

use shader_abi::Quirk;

use crate::{Inst, Value, Writer};

/// Where a workaround applies.
#[derive(Clone, Copy, PartialEq)]
pub enum Drivers {
    All,
    /// Those for which the runtime says so.
    Faulty,
}

impl Drivers {
    /// Replaces an instruction with `workaround`, which has just been written, on these drivers.
    fn replace(self, writer: &mut Writer, inst: &Inst, quirk: Quirk, mut workaround: Value) {
        if self == Self::Faulty {
            let is_faulty = writer.has(quirk);
            let plain = writer.copy(inst);
            workaround = writer.select(is_faulty, workaround, plain);
        }
        writer.finish(inst, workaround);
    }
}
