//! Finds an invocation's own portion of a buffer.

use shader_abi::{GridFit, Portion};
use shader_ir::interface::Builtin;
use shader_ir::{Arith, Math, MemoryId, Op, Step, Type, Value};

use super::val::{Root, Val};
use super::values::Values;
use super::{Grid, Specializer};
use crate::diagnostic::Result;

/// Where an invocation stands in a grid that is not rounded up.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// It counts row by row.
    number: Value,
    extent: [Value; 3],
    pub is_inside: Value,
}

impl Position {
    /// That of a shader without `#[each]` parameters, for which only [`Portion::Only`] is asked.
    pub fn anywhere() -> Self {
        Self { number: Value::u32(0), extent: [Value::u32(1); 3], is_inside: Value::TRUE }
    }
}

impl Specializer<'_, '_> {
    pub(super) fn position(&mut self, Grid { extent, id_port }: Grid, fit: GridFit) -> Result<Position> {
        let ty = Builtin::GlobalInvocationId.ty();
        let id = self.ir.op(Op::Input(id_port), &[], &ty);
        let extent = self.load(&mut [], &Val::pointer(Root::Memory(extent)), &ty)?;
        let extent = self.ir.leaf(&extent, &ty);
        let [id, extent] = [id, extent].map(|vector| [0, 1, 2].map(|axis| self.ir.extract(vector, axis)));

        let mut number = id[2];
        for axis in [1, 0] {
            let start = self.ir.arith(Arith::Mul, number, extent[axis]);
            number = self.ir.arith(Arith::Add, start, id[axis]);
        }
        let mut is_inside = Value::TRUE;
        for axis in 0..3 {
            // Along any other axis, the last workgroup ends with the grid.
            if fit == GridFit::Exact && self.ir.module.interface.workgroup_size[axis] > 1 {
                let is_before_end = self.ir.test(Op::Less, id[axis], extent[axis]);
                is_inside = self.ir.arith(Arith::And, is_inside, is_before_end);
            }
        }
        Ok(Position { number, extent, is_inside })
    }

    /// A reference or a slice. The host has made sure that it lies inside the buffer.
    pub(super) fn portion(&mut self, memory: MemoryId, portion: Portion, position: Position) -> Val {
        let first = Val::pointer(Root::Memory(memory)).moved(|pointee| pointee.step(Step::Index));
        let stride = match portion {
            Portion::Only => return first,
            Portion::Whole => return Val::parts(vec![first, Val::Leaf(self.ir.op(Op::Len(memory), &[], &Type::U32))]),
            Portion::Element => return self.offset(first, position.number, Value::TRUE),
            Portion::Chunk(len) => Value::u32(len),
            Portion::Share => {
                let [width, height, depth] = position.extent;
                let layer = self.ir.arith(Arith::Mul, width, height);
                let count = self.ir.arith(Arith::Mul, layer, depth);
                let divisor = self.ir.op(Op::Math(Math::Max), &[count, Value::u32(1)], &Type::U32);
                let all = self.ir.op(Op::Len(memory), &[], &Type::U32);
                self.ir.arith(Arith::Div, all, divisor)
            }
        };
        let start = self.ir.arith(Arith::Mul, position.number, stride);
        let mut len = stride;
        if portion != Portion::Share {
            let all = self.ir.op(Op::Len(memory), &[], &Type::U32);
            let left = self.ir.arith(Arith::Sub, all, start);
            len = self.ir.op(Op::Math(Math::Min), &[left, stride], &Type::U32);
        }
        Val::parts(vec![self.offset(first, start, Value::TRUE), Val::Leaf(len)])
    }
}
