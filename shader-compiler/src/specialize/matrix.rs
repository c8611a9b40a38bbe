//! Loads and stores cooperative matrices.

use shader_ir::{Access, Major, Matrix, MemoryKind, Op, Step, Type, Value};

use super::Specializer;
use super::val::{Pointee, Root, Route, Val};
use super::values::Values;
use crate::diagnostic::{Error, Result};

impl Specializer<'_, '_> {
    /// Vulkan wants the first number aligned, which only the start of a whole array of workgroup memory is known to be.
    pub(super) fn transfer_matrix(&mut self, major: Major, operands: &[Val], ty: &Type) -> Result<Val> {
        let Some(rest) = Val::leaves(&operands[1..]) else { return Ok(Val::Undefined) };
        let (memory, guard) = match self.ir.part(&operands[0], 0).pointees() {
            [Pointee { route: Route { root: Root::Memory(memory), steps, view: None, .. }, values }]
                if self.ir.module.memory(*memory).kind == MemoryKind::Workgroup
                    && *steps == [Step::Index]
                    && values[1] == Value::u32(0) =>
            {
                (*memory, values[0])
            }
            _ => {
                let message = "a cooperative matrix is loaded from, or stored to, a whole `#[workgroup]` array of numbers; \
                               copy them there, and give their place as `start`";
                return Err(Error::shader(self.ir.span, message));
            }
        };
        let (access, args) = (Access::element(memory), [&[guard], &rest[..]].concat());
        if ty.is_leaf() {
            return Ok(Val::Leaf(self.ir.write(Op::Matrix(Matrix::Load(major, access)), args, Some(ty))));
        }
        self.ir.write(Op::Matrix(Matrix::Store(major, access)), args, None);
        Ok(Val::parts(Vec::new()))
    }
}
