//! Reads and writes through pointers. A variable stays a set of values until an array in it is indexed at run time.

use std::rc::Rc;

use shader_ir::build::Mode;
use shader_ir::layout::Layout;
use shader_ir::*;

use super::location::{Hop, Location, hops};
use super::val::{Pointee, Root, Val};
use super::values::Values;
use super::{Merging, Specializer};
use crate::diagnostic::{Error, Result};
use crate::lower::code::FunctionId;

/// An array of at most so many scalars and vectors is indexed by selections, and stays in registers.
const MAX_SELECTED: u64 = 4;

/// A parameter of at most so many bytes may be in push constants, which only a constant can index.
const MAX_PUSHED: u32 = 128;

/// The arrays that were read from memory which never changes, by the address of their parts.
pub(super) type Origins = rustc_hash::FxHashMap<*const Vec<Val>, (Rc<Vec<Val>>, Location)>;

/// The arrays that share one local memory. No two of them are alive at once.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct ArrayKey {
    height: usize,
    fields: Vec<u32>,
    ty: Type,
    /// Keeps the arrays of different variables and calls apart, so that one that varies doesn't make another seem to.
    owner: Option<((FunctionId, u32), u64)>,
}

impl Specializer<'_, '_> {
    pub(super) fn offset(&mut self, pointer: Val, by: Value, guard: Value) -> Val {
        let moved = pointer.moved(|pointee| {
            pointee.values[0] = self.ir.arith(Arith::And, pointee.values[0], guard);
            if pointee.route.view.is_some() {
                self.offset_view(pointee, by);
            } else if let [_, .., index] = &mut pointee.values[..] {
                *index = self.ir.arith(Arith::Add, *index, by);
            }
        });
        if moved.has_view() { self.pointer_to(moved.pointees().to_vec()) } else { moved }
    }

    /// The height and the type of the variable that a pointer refers to.
    fn variable(&self, height: u32, key: (FunctionId, u32), stack: &[Val]) -> Result<(usize, Type)> {
        match self.variables.get(height as usize) {
            Some(Some(variable)) if variable.key == key && (height as usize) < stack.len() => {
                Ok((height as usize, variable.ty.clone()))
            }
            _ => {
                let message = "this reads a variable that a shader no longer has; make the closure `move`, or the value a `const`";
                Err(Error::rust(self.ir.span, message))
            }
        }
    }

    pub(super) fn load(&mut self, stack: &mut [Val], pointer: &Val, ty: &Type) -> Result<Val> {
        let mut result = None;
        for pointee in pointer.pointees() {
            let guard = pointee.values[0];
            let value = match pointee.route.root {
                _ if pointee.route.view.is_some() => self.load_view(stack, pointee)?,
                Root::Memory(memory) => self.load_at(&Location { memory, guard, hops: hops(pointee) }, ty),
                Root::Held(key) => {
                    let (held, held_type) = self.held[&key].clone();
                    self.read(&held, &held_type, &hops(pointee), guard, ty)
                }
                Root::Variable(height, key) => {
                    let ((height, variable_type), hops) = (self.variable(height, key, stack)?, hops(pointee));
                    self.spill_if_needed(&mut stack[height], height, &variable_type, &hops, false);
                    let value = self.read(&stack[height], &variable_type, &hops, guard, ty);
                    if self.is_spilled(height) { self.ir.copied(&value) } else { value }
                }
            };
            result = Some(match result {
                None if guard == Value::TRUE || matches!(pointee.route.root, Root::Memory(_)) => value,
                _ => {
                    let otherwise = result.unwrap_or_else(|| self.ir.zero(ty));
                    self.ir.choose(guard, &value, &otherwise, ty)
                }
            });
        }
        Ok(result.unwrap_or_else(|| self.ir.zero(ty)))
    }

    pub(super) fn is_spilled(&self, height: usize) -> bool {
        matches!(self.variables.get(height), Some(Some(variable)) if variable.is_spilled)
    }

    /// Follows hops into a value, to a part of the type `target`.
    fn read(&mut self, val: &Val, ty: &Type, hops: &[Hop], guard: Value, target: &Type) -> Val {
        let [hop, rest @ ..] = hops else { return val.clone() };
        match (val, *hop, hop.constant()) {
            (Val::Undefined, ..) => Val::Undefined,
            (Val::Spilled(memory), ..) => {
                self.load_at(&Location { memory: *memory, guard, hops: hops.to_vec() }, target)
            }
            (_, _, Some(index)) if index >= ty.parts() => self.ir.zero(target),
            (_, _, None) if let Some(origin) = self.origin(val).cloned() => {
                let guard = self.ir.arith(Arith::And, origin.guard, guard);
                self.load_at(&Location { guard, hops: [&origin.hops[..], hops].concat(), ..origin }, target)
            }
            _ if let Some(memory) = self.table(val, ty, hops) => {
                self.load_at(&Location { memory, guard, hops: hops.to_vec() }, target)
            }
            (_, Hop::Index(index), None) => {
                let mut result = Val::Undefined;
                for at in (0..ty.parts()).rev() {
                    let element = self.ir.part(val, at);
                    let element = self.read(&element, &ty.part(at), rest, guard, target);
                    let is_it = self.ir.test(Op::Equal, index, Value::u32(at));
                    result = self.ir.choose(is_it, &element, &result, target);
                }
                if result == Val::Undefined { self.ir.zero(target) } else { result }
            }
            (_, _, Some(index)) => {
                let part = self.ir.part(val, index);
                self.read(&part, &ty.part(index), rest, guard, target)
            }
            (_, Hop::Field(_), None) => unreachable!("a field is a constant"),
        }
    }

    /// Where an array was read from, if it can still be read there.
    fn origin(&self, val: &Val) -> Option<&Location> {
        let Val::Parts(parts) = val else { return None };
        self.origins.get(&Rc::as_ptr(parts)).map(|(_, location)| location)
    }

    fn belongs_in_memory(ty: &Type) -> bool {
        matches!(ty, Type::Array(..))
            && ty.leaves() > MAX_SELECTED
            && !ty.has_pointer()
            && !ty.any_lane(&shader_ir::Scalar::is_matrix)
    }

    pub(super) fn is_constant(&self, val: &Val) -> bool {
        match val {
            Val::Leaf(value) => self.ir.module.is_constant(*value),
            Val::Parts(parts) => parts.iter().all(|part| self.is_constant(part)),
            other => *other == Val::Undefined,
        }
    }

    /// The memory of a constant array that is indexed at run time.
    fn table(&mut self, val: &Val, ty: &Type, hops: &[Hop]) -> Option<MemoryId> {
        if hops[0].constant().is_some() || !Self::belongs_in_memory(ty) || !self.is_constant(val) {
            return None;
        }
        let contents = self.ir.leaf(val, ty);
        let memory = Memory::new(MemoryKind::Table(contents), ty.clone());
        Some(*self.tables.entry(contents).or_insert_with(|| self.ir.module.add_memory(memory)))
    }

    /// Moves the outermost array that the hops enter to memory, if one of them is not a constant.
    fn spill_if_needed(&mut self, mut val: &mut Val, height: usize, ty: &Type, hops: &[Hop], is_write: bool) {
        let Some(dynamic) = hops.iter().position(|hop| hop.constant().is_none()) else { return };
        let mut ty = ty.clone();
        let mut fields = Vec::new();
        let indexed = hops.iter().map_while(|hop| hop.constant()).fold(ty.clone(), |ty, index| ty.part(index));
        if !Self::belongs_in_memory(&indexed) && hops[dynamic + 1..].iter().all(|hop| hop.constant().is_some()) {
            return;
        }
        for hop in hops {
            let Hop::Field(index) = *hop else { break };
            if matches!(val, Val::Leaf(_)) && self.ir.mode != Mode::Writing {
                return self.ir.mode = Mode::Blocked;
            }
            self.split(val, &ty);
            let Val::Parts(parts) = val else { return };
            (val, ty) = (&mut Rc::make_mut(parts)[index as usize], ty.part(index));
            fields.push(index);
        }
        if matches!(val, Val::Spilled(_))
            || !Self::belongs_in_memory(&ty)
            || !is_write && (self.origin(val).is_some() || self.is_constant(val))
        {
            return;
        }
        if self.ir.mode != Mode::Writing {
            return self.ir.mode = Mode::Blocked;
        }
        let variable = self.variables[height].as_ref().filter(|_| self.merging == Merging::AsWritten);
        let key = ArrayKey { height, fields, ty: ty.clone(), owner: variable.map(|it| (it.key, it.context)) };
        let memory = *self.arrays.entry(key).or_insert_with(|| self.ir.module.add_memory(Memory::local(ty)));
        self.ir.spill(val, memory);
        *val = Val::Spilled(memory);
        self.mark_spilled(height);
    }

    pub(super) fn mark_spilled(&mut self, height: usize) {
        if let Some(Some(variable)) = self.variables.get_mut(height) {
            variable.is_spilled = true;
        }
    }

    /// Turns an aggregate into its parts.
    fn split(&mut self, val: &mut Val, ty: &Type) {
        if matches!(val, Val::Leaf(_) | Val::Undefined) {
            *val = Val::parts((0..ty.parts()).map(|index| self.ir.part(val, index)).collect());
        }
    }

    /// Memory is read a scalar or a vector at a time, so that only what is used gets loaded.
    fn load_at(&mut self, location: &Location, ty: &Type) -> Val {
        if *ty == Type::Pointer {
            return Self::sampler_at(location);
        }
        if !ty.is_leaf() {
            let parts: Rc<Vec<_>> = Rc::new(
                (0..ty.parts()).map(|index| self.load_at(&location.part(ty, index), &ty.part(index))).collect(),
            );
            let memory = self.ir.module.memory(location.memory);
            let stays = match memory.kind {
                MemoryKind::Constant => memory.layout.as_ref().is_some_and(|layout| layout.size > MAX_PUSHED),
                kind => matches!(
                    kind,
                    MemoryKind::Table(_) | MemoryKind::Spliced(_) | MemoryKind::Slice { writable: false }
                ),
            };
            if stays && Self::belongs_in_memory(ty) {
                // Holding on to the parts keeps their address their own.
                self.origins.insert(Rc::as_ptr(&parts), (parts.clone(), location.clone()));
            }
            return Val::Parts(parts);
        }
        let (access, args) = location.access();
        Val::Leaf(match self.ir.module.memory(location.memory).kind {
            MemoryKind::Table(_)
            | MemoryKind::Spliced(_)
            | MemoryKind::Constant
            | MemoryKind::Payload
            | MemoryKind::Slice { writable: false } => self.ir.op(Op::Load(access), &args, ty),
            _ => self.ir.write(Op::Load(access), args, Some(ty)),
        })
    }

    /// Whether a store needs no instruction.
    pub(super) fn is_plain_store(stack: &[Val], pointer: &Val) -> bool {
        let [Pointee { route, values }] = pointer.pointees() else { return false };
        let Root::Variable(height, _) = route.root else { return false };
        let inside = hops(&pointer.pointees()[0]).into_iter().try_fold(stack.get(height as usize), |val, hop| {
            match (val, hop.constant()) {
                (Some(Val::Parts(parts)), Some(index)) => Some(parts.get(index as usize)),
                _ => None,
            }
        });
        values[0] == Value::TRUE && route.view.is_none() && inside.is_some()
    }

    pub(super) fn store(&mut self, stack: &mut [Val], pointer: &Val, value: &Val, ty: &Type) -> Result<()> {
        for pointee in pointer.pointees() {
            let guard = pointee.values[0];
            let hops = hops(pointee);
            match pointee.route.root {
                _ if pointee.route.view.is_some() => self.store_view(stack, pointee, value)?,
                Root::Memory(memory) => {
                    let is_slice = matches!(self.ir.module.memory(memory).kind, MemoryKind::Slice { .. });
                    let inside = |layout: Rc<Layout>| {
                        hops.iter().skip(is_slice.into()).fold(layout, |layout, hop| {
                            layout.part(if let Hop::Field(index) = hop { *index } else { 0 }).1
                        })
                    };
                    let layout = self.ir.module.memory(memory).layout.clone().map(inside);
                    self.ir.store_at(&Location { memory, guard, hops }, value, ty, layout.as_deref());
                }
                // Only a constant of no size can be written to.
                Root::Held(_) => {}
                Root::Variable(height, key) => {
                    let (height, variable_type) = self.variable(height, key, stack)?;
                    self.spill_if_needed(&mut stack[height], height, &variable_type, &hops, true);
                    self.update(&mut stack[height], &variable_type, &hops, guard, (value, ty));
                }
            }
        }
        Ok(())
    }

    fn update(&mut self, val: &mut Val, ty: &Type, hops: &[Hop], guard: Value, new: (&Val, &Type)) {
        match (&*val, hops) {
            _ if guard == Value::FALSE => {}
            (_, []) if guard == Value::TRUE => *val = new.0.clone(),
            (Val::Spilled(memory), _) => {
                self.ir.store_at(&Location { memory: *memory, guard, hops: hops.to_vec() }, new.0, new.1, None)
            }
            (_, []) => *val = self.ir.choose(guard, new.0, val, ty),
            (_, [hop, rest @ ..]) => {
                self.split(val, ty);
                let Val::Parts(parts) = val else { return };
                let parts = Rc::make_mut(parts);
                match (*hop, hop.constant()) {
                    (Hop::Index(index), None) => {
                        for (at, part) in (0..).zip(parts) {
                            let is_it = self.ir.test(Op::Equal, index, Value::u32(at));
                            let guard = self.ir.arith(Arith::And, guard, is_it);
                            self.update(part, &ty.part(at), rest, guard, new);
                        }
                    }
                    (_, Some(at)) if let Some(part) = parts.get_mut(at as usize) => {
                        self.update(part, &ty.part(at), rest, guard, new)
                    }
                    _ => {}
                }
                if ty.is_leaf() {
                    *val = Val::Leaf(self.ir.leaf(val, ty));
                }
            }
        }
    }

    pub(super) fn atomic(
        &mut self,
        op: Atomic,
        order: Order,
        pointer: &Val,
        operands: &[Value],
        ty: &Type,
    ) -> Result<Val> {
        let mut result = self.ir.zero(ty);
        for (count, pointee) in pointer.pointees().iter().enumerate() {
            let Root::Memory(memory) = pointee.route.root else {
                let message = "an atomic must be in a buffer or in workgroup memory; use a plain variable here";
                return Err(Error::shader(self.ir.span, message));
            };
            let (access, mut args) = Location { memory, guard: pointee.values[0], hops: hops(pointee) }.access();
            args.extend(operands);
            let value = Val::Leaf(self.ir.write(Op::Atomic(op, order, access), args, ty.is_leaf().then_some(ty)));
            if ty.is_leaf() {
                result = if count == 0 { value } else { self.ir.choose(pointee.values[0], &value, &result, ty) };
            }
        }
        Ok(result)
    }
}
