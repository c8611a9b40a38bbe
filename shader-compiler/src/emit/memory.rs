//! Loads and stores. A load whose guard fails reads element 0 instead, so it needs no branch, unless another
//! invocation may be writing that element.

use shader_ir::layout::{Kind, Layout};
use shader_ir::{Access, Arith, MemoryId, MemoryKind, Scalar, Step, Type, Value};
use shader_spirv::{Op as S, Operand, SpirVType, StorageClass};

use super::buffer::{Buffer, Spot, View};
use super::globals::Home;
use super::{Emitter, Id};

/// A step with its index worked out.
#[derive(Clone, Copy)]
pub(super) enum Hop {
    Fixed(u32),
    Moving(Id),
}

/// What a path leads to.
pub(super) enum Target {
    Pointer(Id),
    Spot(Buffer, Spot),
    /// A lane of a vector that a buffer declares as a struct, which can't be indexed at run time.
    Lane(Buffer, Spot, Id, u32),
}

impl Emitter<'_> {
    pub(super) fn home(&mut self, id: MemoryId) -> Home {
        if let Some(home) = self.globals.homes.get(&id) {
            return home.clone();
        }
        let memory = self.job.module.memory(id);
        let ty = self.ty(&memory.ty);
        let home = match memory.kind {
            MemoryKind::Table(contents) => {
                let contents = self.defined(contents);
                Home::Variable(self.variable(StorageClass::Private, ty, Some(contents)), StorageClass::Private)
            }
            MemoryKind::Spliced(constant) => {
                let contents = self.blank_constant(constant, &memory.ty);
                Home::Variable(self.variable(StorageClass::Private, ty, Some(contents)), StorageClass::Private)
            }
            _ => Home::Variable(self.function.variable(&mut self.out, ty, None), StorageClass::Function),
        };
        self.globals.homes.insert(id, home.clone());
        home
    }

    /// One of the runtime's words in the twin's block.
    pub(super) fn block_word(&mut self, field: u32) -> Id {
        let (Some(block), Some(twin)) = (self.globals.block.clone(), self.job.twin) else { return self.word(0) };
        let chain = vec![self.word(field)];
        let spot =
            Spot { chain, declared: SpirVType::U32, offset: twin.offset(field), moving: None, stored: Scalar::U32 };
        self.read_spot(&block, &spot, &Type::U32)
    }

    pub(super) fn len(&mut self, memory: MemoryId) -> Id {
        match self.home(memory) {
            Home::Slice(_, Some(field)) => self.block_word(field + 1),
            Home::Slice(buffer, None) => {
                let (ty, operands) = (self.ty(&Type::U32), vec![buffer.variable.into(), Operand::LiteralBit32(0)]);
                let count = self.with(|block, out| block.op_with(out, S::ArrayLength, ty, operands));
                let stride = self.job.module.memory(memory).layout.as_ref().map_or(1, |layout| layout.size);
                let per_element = match buffer.view {
                    View::Words => stride / 4,
                    View::Bytes => stride,
                    _ => 1,
                };
                self.word_op(Arith::Div, count, per_element)
            }
            _ => self.word(0),
        }
    }

    /// The hops of an access. Given a guard, each index is 0 unless that holds.
    pub(super) fn hops(&mut self, access: &Access, args: &[Value], guard: Option<Id>) -> Vec<Hop> {
        let is_slice = matches!(self.job.module.memory(access.memory).kind, MemoryKind::Slice { .. });
        let mut indices = args[1..].iter();
        let hop = |(at, step): (usize, &Step)| match (step, guard) {
            (Step::Field(index), _) => Hop::Fixed(*index),
            _ => match (indices.next().copied().unwrap_or(Value::u32(0)), guard) {
                // A constant is within an array, but may be past a slice.
                (Value::Const(_, index), _) if index == 0 || guard.is_none() || at > 0 || !is_slice => {
                    Hop::Fixed(index as u32)
                }
                (index, None) => Hop::Moving(self.value(index)),
                (index, Some(guard)) => {
                    let (index, zero) = (self.value(index), self.word(0));
                    Hop::Moving(self.op(S::Select, &Type::U32, &[guard, index, zero]))
                }
            },
        };
        access.steps.iter().enumerate().map(hop).collect()
    }

    fn hop_id(&mut self, hop: Hop) -> Id {
        match hop {
            Hop::Fixed(index) => self.word(index),
            Hop::Moving(index) => index,
        }
    }

    pub(super) fn target(&mut self, memory: MemoryId, hops: &[Hop], ty: &Type) -> Target {
        let mut layout = self.job.module.memory(memory).layout.clone().unwrap_or_else(|| Layout::scalar(Scalar::U32));
        let (buffer, member, offset, first, hops) = match self.home(memory) {
            Home::Variable(variable, _) if hops.is_empty() => return Target::Pointer(variable),
            Home::Variable(variable, class) => {
                let (indices, pointee): (Vec<_>, _) = (hops.iter().map(|hop| self.hop_id(*hop)).collect(), self.ty(ty));
                let pointer = self.pointer_type(class, pointee);
                return Target::Pointer(self.with(|block, out| block.access_chain(out, pointer, variable, &indices)));
            }
            Home::Image(variable, ..) | Home::Sampler(variable) => return Target::Pointer(variable),
            Home::Member(buffer, member, offset) => (buffer, member, offset, None, hops),
            Home::Table(buffer, offset, own) => {
                layout = own;
                (buffer, 0, offset, None, hops)
            }
            Home::Slice(buffer, start) => {
                let (mut index, start) = (self.hop_id(hops[0]), start.map(|field| self.block_word(field)));
                if let Some(start) = start {
                    index = self.arith(Arith::Add, &Type::U32, start, index);
                }
                (buffer, 0, 0, Some(index), &hops[1..])
            }
        };
        let mut spot = Spot { chain: Vec::new(), declared: SpirVType::Void, offset, moving: None, stored: Scalar::U32 };
        let (is_typed, root) = (buffer.view == View::Typed, buffer.ty.clone());
        let mut declared = &*root;
        if is_typed {
            spot.chain = [self.word(member)].into_iter().chain(first).collect();
            declared =
                (0..spot.chain.len()).fold(declared, |outer, at| inside(outer, if at == 0 { member } else { 0 }));
        } else {
            spot.moving = first.map(|index| self.word_op(Arith::Mul, index, layout.size));
        }
        for hop in hops {
            let (offset, part) = layout.part(if let Hop::Fixed(index) = hop { *index } else { 0 });
            match (*hop, &layout.kind) {
                (Hop::Moving(index), Kind::Vector(lane, len))
                    if is_typed && matches!(declared, SpirVType::LaidOutStruct { .. }) =>
                {
                    return Target::Lane(
                        buffer,
                        Spot { declared: declared.clone(), stored: *lane, ..spot },
                        index,
                        *len,
                    );
                }
                (hop, _) if is_typed => {
                    spot.chain.push(self.hop_id(hop));
                    declared = inside(declared, if let Hop::Fixed(index) = hop { index } else { 0 });
                }
                (Hop::Fixed(_), _) => spot.offset += offset,
                (Hop::Moving(index), _) => {
                    let bytes = self.word_op(Arith::Mul, index, part.size);
                    spot.moving =
                        Some(spot.moving.map_or(bytes, |before| self.arith(Arith::Add, &Type::U32, before, bytes)));
                }
            }
            layout = part;
        }
        if let Kind::Scalar(stored) | Kind::Vector(stored, _) = layout.kind {
            spot.stored = stored;
        }
        Target::Spot(buffer, Spot { declared: declared.clone(), ..spot })
    }

    pub(super) fn read(&mut self, memory: MemoryId, hops: &[Hop], ty: &Type) -> Id {
        if !ty.is_leaf() && matches!(self.home(memory), Home::Table(..)) {
            let part = |index| self.read(memory, &[hops, &[Hop::Fixed(index)]].concat(), &ty.part(index));
            let parts: Vec<_> = (0..ty.parts()).map(part).collect();
            return if parts.is_empty() { self.zero(ty) } else { self.op(S::CompositeConstruct, ty, &parts) };
        }
        match self.target(memory, hops, ty) {
            Target::Pointer(pointer) => self.load_from(pointer, ty),
            Target::Spot(buffer, spot) => self.read_spot(&buffer, &spot, ty),
            // Another invocation may be writing the other lanes.
            Target::Lane(buffer, spot, index, len) if buffer.is_written => {
                let mut value = self.zero(ty);
                for lane in 0..len {
                    let (is_it, spot) = self.lane_of(&spot, index, lane, ty);
                    let read = self.value_if(is_it, ty, |this| this.read_spot(&buffer, &spot, ty));
                    value = self.select((is_it, 0), ty, read, value);
                }
                value
            }
            Target::Lane(buffer, spot, index, len) => {
                let vector = self.read_spot(&buffer, &spot, &Type::Vector(ty.lane(), len));
                self.op(S::VectorExtractDynamic, ty, &[vector, index])
            }
        }
    }

    /// One lane of a `Target::Lane`, and whether the index chooses it.
    fn lane_of(&mut self, vector: &Spot, index: Id, lane: u32, ty: &Type) -> (Id, Spot) {
        let lane = self.word(lane);
        let chain = [&vector.chain[..], &[lane]].concat();
        (self.logic(S::IEqual, &[index, lane]), Spot { chain, declared: super::types::spirv_type(ty), ..*vector })
    }

    pub(super) fn guard(&mut self, guard: Value) -> Option<Id> {
        (guard != Value::TRUE).then(|| self.value(guard))
    }

    pub(super) fn load(&mut self, access: &Access, args: &[Value], ty: &Type) -> Id {
        let guard = self.guard(args[0]);
        if let Some(guard) = guard
            && self.job.module.memory(access.memory).is_written_by_others()
        {
            return self.value_if(guard, ty, |this| {
                let hops = this.hops(access, args, None);
                this.read(access.memory, &hops, ty)
            });
        }
        let hops = self.hops(access, args, guard);
        let mut value = self.read(access.memory, &hops, ty);
        if let Home::Variable(_, StorageClass::Function | StorageClass::Private) = self.home(access.memory) {
            value = self.opaque(value, ty);
        }
        match guard {
            // Where a failed guard is a panic, nothing depends on the value.
            Some(guard) if !self.job.reports => {
                let zero = self.zero(ty);
                self.select((guard, 0), ty, value, zero)
            }
            _ => value,
        }
    }

    pub(super) fn store(&mut self, access: &Access, args: &[Value]) {
        let (ty, value) = (self.job.module.type_of(args[access.arity()]), self.value(args[access.arity()]));
        let is_own = self.job.module.memory(access.memory).kind == MemoryKind::Local;
        let guard = if is_own { self.guard(args[0]) } else { self.may_write(args[0]) };
        self.only_if(guard, |this| {
            let hops = this.hops(access, args, None);
            match this.target(access.memory, &hops, &ty) {
                Target::Pointer(pointer) => this.with(|block, _| block.store(pointer, value)),
                Target::Spot(buffer, spot) => this.write_spot(&buffer, &spot, value, &ty),
                Target::Lane(buffer, spot, index, len) => {
                    for lane in 0..len {
                        let (is_it, spot) = this.lane_of(&spot, index, lane, &ty);
                        this.when(Some(is_it), |this| this.write_spot(&buffer, &spot, value, &ty));
                    }
                }
            }
            None
        });
    }
}

fn inside(ty: &SpirVType, index: u32) -> &SpirVType {
    match ty {
        SpirVType::LaidOutStruct { members, .. } => &members[index as usize].ty,
        SpirVType::Vector { element, .. } => element,
        other => other.array_element().unwrap_or(other),
    }
}
