//! Loads and stores. One with a guard is in a branch.

use shader_ir::layout::Kind;
use shader_ir::{Access, Arith, MemoryId, MemoryKind, Scalar, Step, Type, Value};
use shader_spirv::{MemoryAccess, Op as S, Operand, SpirVType, StorageClass};

use super::buffer::{Address, Buffer, View};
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
    Address(Buffer, Address),
    /// A lane of a vector that a buffer declares as a struct, which can't be indexed at run time.
    Lane(Buffer, Address, Id, u32),
}

impl Emitter<'_> {
    pub(super) fn home(&mut self, id: MemoryId) -> Home {
        if let Some(home) = self.globals.homes.get(&id) {
            return home.clone();
        }
        let memory = self.module.memory(id);
        let ty = self.ty(&memory.ty);
        let initial = match memory.kind {
            MemoryKind::Local => None,
            MemoryKind::Private(initial) | MemoryKind::Table(initial) => Some(self.value(initial)),
            MemoryKind::Spliced(constant) => Some(self.blank_constant(constant, memory)),
            other => unreachable!("a memory of the kind {other:?} is used, and has no binding"),
        };
        let home = match initial {
            Some(_) => Home::Variable(self.variable(StorageClass::Private, ty, initial), StorageClass::Private),
            None => Home::Variable(self.function.variable(&mut self.out, ty, None), StorageClass::Function),
        };
        self.globals.homes.insert(id, home.clone());
        home
    }

    pub(super) fn len(&mut self, memory: MemoryId) -> Id {
        let Home::Slice(buffer) = self.home(memory) else { unreachable!("only a slice has a length") };
        let ty = self.ty(&Type::U32);
        let operands = vec![buffer.variable.into(), Operand::LiteralBit32(0)];
        let count = self.with(|block, out| block.op_with(out, S::ArrayLength, ty, operands));
        let stride = self.module.memory(memory).layout().size;
        let per_element = match buffer.view {
            View::Typed => 1,
            View::Words if stride.is_multiple_of(4) => stride / 4,
            View::Words => {
                let bytes = self.word_op(Arith::Mul, count, 4);
                return self.word_op(Arith::Div, bytes, stride);
            }
            View::Bytes => stride,
            View::Quads | View::Members => unreachable!("a slice is a storage buffer"),
        };
        self.word_op(Arith::Div, count, per_element)
    }

    pub(super) fn hops(&mut self, access: &Access, args: &[Value]) -> Vec<Hop> {
        let mut indices = args[1..].iter();
        let hop = |step: &Step| match step {
            Step::Field(index) => Hop::Fixed(*index),
            Step::Index => match *indices.next().expect("each step has an index") {
                Value::Const(_, index) => Hop::Fixed(index as u32),
                index => Hop::Moving(self.value(index)),
            },
        };
        access.steps.iter().map(hop).collect()
    }

    fn hop_id(&mut self, hop: Hop) -> Id {
        match hop {
            Hop::Fixed(index) => self.word(index),
            Hop::Moving(index) => index,
        }
    }

    pub(super) fn target(&mut self, memory: MemoryId, hops: &[Hop], ty: &Type) -> Target {
        match self.home(memory) {
            Home::Variable(variable, _) if hops.is_empty() => Target::Pointer(variable),
            Home::Variable(variable, class) => {
                let indices: Vec<_> = hops.iter().map(|hop| self.hop_id(*hop)).collect();
                let pointee = self.ty(ty);
                let pointer = self.pointer_type(class, pointee);
                Target::Pointer(self.with(|block, out| block.access_chain(out, pointer, variable, &indices)))
            }
            Home::Block(buffer) => self.in_buffer(buffer, memory, Vec::new(), hops),
            Home::Member(buffer) => {
                let start = vec![self.word(0)];
                self.in_buffer(buffer, memory, start, hops)
            }
            Home::Slice(buffer) => {
                let start = vec![self.word(0), self.hop_id(hops[0])];
                self.in_buffer(buffer, memory, start, &hops[1..])
            }
            Home::Image(..) | Home::Handle(_) => unreachable!("only image operations name a handle"),
        }
    }

    /// `start` has the indices that lead to a value of the memory's type: the buffer's member, and a slice's element.
    fn in_buffer(&mut self, buffer: Buffer, memory: MemoryId, start: Vec<Id>, hops: &[Hop]) -> Target {
        let mut layout = self.module.memory(memory).layout().clone();
        let mut address =
            Address { chain: Vec::new(), declared: SpirVType::Void, offset: 0, moving: None, stored: Scalar::U32 };
        let is_typed = buffer.view == View::Typed;
        let root = buffer.ty.clone();
        let mut declared = &*root;
        if is_typed {
            declared = start.iter().fold(declared, |outer, _| inside(outer, 0));
            address.chain = start;
        } else {
            address.moving = start.get(1).map(|element| self.word_op(Arith::Mul, *element, layout.size));
        }
        for hop in hops {
            let (offset, part) = layout.part(if let Hop::Fixed(index) = hop { *index } else { 0 });
            match (*hop, &layout.kind) {
                (Hop::Moving(index), Kind::Vector(lane, len))
                    if is_typed && matches!(declared, SpirVType::LaidOutStruct { .. }) =>
                {
                    return Target::Lane(
                        buffer,
                        Address { declared: declared.clone(), stored: *lane, ..address },
                        index,
                        *len,
                    );
                }
                (hop, _) if is_typed => {
                    address.chain.push(self.hop_id(hop));
                    declared = inside(declared, if let Hop::Fixed(index) = hop { index } else { 0 });
                }
                (Hop::Fixed(_), _) => address.offset += offset,
                (Hop::Moving(index), _) => {
                    let bytes = self.word_op(Arith::Mul, index, part.size);
                    address.moving =
                        Some(address.moving.map_or(bytes, |before| self.arith(Arith::Add, &Type::U32, before, bytes)));
                }
            }
            layout = part;
        }
        if let Kind::Scalar(stored) | Kind::Vector(stored, _) = layout.kind {
            address.stored = stored;
        }
        Target::Address(buffer, Address { declared: declared.clone(), ..address })
    }

    fn read(&mut self, memory: MemoryId, hops: &[Hop], ty: &Type) -> Id {
        if !ty.is_leaf() && !matches!(self.home(memory), Home::Variable(..)) {
            let part = |index| self.read(memory, &[hops, &[Hop::Fixed(index)]].concat(), &ty.part(index));
            let parts: Vec<_> = (0..ty.parts()).map(part).collect();
            return if parts.is_empty() { self.zero(ty) } else { self.op(S::CompositeConstruct, ty, &parts) };
        }
        match self.target(memory, hops, ty) {
            Target::Pointer(pointer) => self.load_from(pointer, ty),
            Target::Address(buffer, address) => self.read_at(&buffer, &address, ty),
            // Another invocation may be writing the other lanes.
            Target::Lane(buffer, address, index, len) if buffer.is_written => {
                let mut value = self.zero(ty);
                for lane in 0..len {
                    let (is_it, address) = self.lane_of(&address, index, lane, ty);
                    let read = self.value_if(is_it, ty, |this| this.read_at(&buffer, &address, ty));
                    value = self.select((is_it, 0), ty, read, value);
                }
                value
            }
            Target::Lane(buffer, address, index, len) => {
                let vector = self.read_at(&buffer, &address, &Type::Vector(ty.lane(), len));
                self.op(S::VectorExtractDynamic, ty, &[vector, index])
            }
        }
    }

    /// One lane of a `Target::Lane`, and whether the index chooses it.
    fn lane_of(&mut self, vector: &Address, index: Id, lane: u32, ty: &Type) -> (Id, Address) {
        let lane = self.word(lane);
        let chain = [&vector.chain[..], &[lane]].concat();
        (self.logic(S::IEqual, &[index, lane]), Address { chain, declared: super::types::spirv_type(ty), ..*vector })
    }

    pub(super) fn guard(&mut self, guard: Value) -> Option<Id> {
        (guard != Value::TRUE).then(|| self.value(guard))
    }

    pub(super) fn load(&mut self, access: &Access, args: &[Value], ty: &Type) -> Id {
        self.guarded(args[0], ty, |this| {
            let hops = this.hops(access, args);
            this.read(access.memory, &hops, ty)
        })
    }

    pub(super) fn volatile_load(&mut self, access: &Access, args: &[Value], ty: &Type) -> Id {
        self.guarded(args[0], ty, |this| {
            let hops = this.hops(access, args);
            let (pointer, held) = this.whole_pointer(access.memory, &hops, ty);
            let held_id = this.ty(&held);
            let operands = vec![pointer.into(), MemoryAccess::VOLATILE.into()];
            let value = this.with(|block, out| block.op_with(out, S::Load, held_id, operands));
            this.convert(value, &held, ty)
        })
    }

    fn guarded(&mut self, guard: Value, ty: &Type, load: impl FnOnce(&mut Self) -> Id) -> Id {
        match self.guard(guard) {
            Some(guard) => self.value_if(guard, ty, load),
            None => load(self),
        }
    }

    pub(super) fn store(&mut self, access: &Access, args: &[Value]) {
        let (ty, value) = (self.module.type_of(args[access.arity()]), self.value(args[access.arity()]));
        let guard = self.guard(args[0]);
        self.when(guard, |this| {
            let hops = this.hops(access, args);
            match this.target(access.memory, &hops, &ty) {
                Target::Pointer(pointer) => this.store_to(pointer, value),
                Target::Address(buffer, address) => this.write_at(&buffer, &address, value, &ty),
                Target::Lane(buffer, address, index, len) => {
                    for lane in 0..len {
                        let (is_it, address) = this.lane_of(&address, index, lane, &ty);
                        this.when(Some(is_it), |this| this.write_at(&buffer, &address, value, &ty));
                    }
                }
            }
        });
    }
}

fn inside(ty: &SpirVType, index: u32) -> &SpirVType {
    match ty {
        SpirVType::LaidOutStruct { members, .. } => &members[index as usize].ty,
        SpirVType::Vector { element, .. } => element,
        other => other.array_element().expect("an index leads into a struct, a vector or an array"),
    }
}
