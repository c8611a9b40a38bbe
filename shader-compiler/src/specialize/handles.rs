//! Operations on what the host binds, and a shader can't look into: images, samplers and scenes of triangles.

use shader_ir::{Image, MemoryId, MemoryKind, Op, Scalar, Step, Trace, Type, Value};

use super::Specializer;
use super::location::{Hop, Location};
use super::val::{Root, Val};
use super::values::Values;
use crate::diagnostic::{Error, Result};

/// One descriptor of a memory.
struct Handle {
    memory: MemoryId,
    guard: Value,
    /// It is 0 where the guard fails.
    index: Value,
}

impl Specializer<'_, '_> {
    fn handle(&mut self, pointer: &Val, complaint: &str) -> Result<Handle> {
        let pointer = self.without_views(pointer)?;
        let [only] = pointer.pointees() else { return Err(Error::shader(self.ir.span, complaint)) };
        let Root::Memory(memory) = only.route.root else { return Err(Error::shader(self.ir.span, complaint)) };
        let guard = only.values[0];
        let index = only.values.get(1).map_or(Value::u32(0), |index| self.ir.select(guard, *index, Value::u32(0)));
        Ok(Handle { memory, guard, index })
    }

    /// A sampler holds a pointer to its own descriptor. This is the one that a place in the descriptors has.
    pub(super) fn sampler_at(location: &Location) -> Val {
        Val::pointer(Root::Memory(location.memory)).moved(|pointee| {
            if let Some(Hop::Index(index)) = location.hops.first() {
                pointee.route.steps.push(Step::Index);
                pointee.values = vec![location.guard, *index];
            }
        })
    }

    pub(super) fn image(&mut self, op: Image, operands: &[Val], ty: &Type) -> Result<Val> {
        let complaint =
            "a shader can't choose between textures or samplers; branch around the call, or pass an array of textures";
        let Handle { memory, guard, mut index } = self.handle(&operands[0], complaint)?;
        let mut sampler = None;
        if op.has_sampler() {
            let pointer = self.ir.part(&operands[1], 0);
            let chosen = self.handle(&pointer, complaint)?;
            if let MemoryKind::Sampler(Some(_)) = self.ir.module.memory(chosen.memory).kind {
                index = self.ir.op(Op::Construct, &[index, chosen.index], &Type::Vector(Scalar::U32, 2));
            }
            sampler = Some(chosen.memory);
        }
        let Some(rest) = Val::leaves(&operands[1 + usize::from(op.has_sampler())..]) else { return Ok(Val::Undefined) };
        let args = [index].into_iter().chain(rest).collect();
        let value = Val::Leaf(self.ir.write(Op::Image(op, memory, sampler), args, ty.is_leaf().then_some(ty)));
        let zero = self.ir.zero(ty);
        Ok(if ty.is_leaf() { self.ir.choose(guard, &value, &zero, ty) } else { zero })
    }

    pub(super) fn trace(&mut self, op: Trace, operands: &[Val], ty: &Type) -> Result<Val> {
        let scene = self.handle(&operands[0], "a shader can't choose between scenes; branch around the call")?;
        let Some(args) = Val::leaves(&operands[1..]) else { return Ok(Val::Undefined) };
        Ok(Val::Leaf(self.ir.write(Op::Trace(op, scene.memory), args, Some(ty))))
    }
}
