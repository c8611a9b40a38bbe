//! Memory that the host lays out. Where Vulkan's default rules can describe Rust's layout, a buffer has its own types.
//! Elsewhere it is an array of words, and each access works out its bytes.

use shader_ir::layout::{Kind, Layout};
use shader_ir::{Arith, Scalar, Type};
use shader_spirv::{
    Op as S, SpirVCapability as Capability, SpirVType, StorageClass, StructKind, StructMember, Version,
};

use super::types::{scalar_type, spirv_type};
use super::{Emitter, Id, Settings};
use shader_abi::Stage;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    Storage,
    Uniform,
    Push,
}

/// How a buffer is declared.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Typed,
    /// An array of `u32`s.
    Words,
    /// An array of `UVec4`s, since a uniform buffer's arrays have a stride of 16.
    Quads,
    /// A struct of `u32`s, since push constants are only indexed by constants.
    Members,
    /// An array of `u8`s, where `OpArrayLength` must count elements that are not whole words.
    Bytes,
}

#[derive(Clone)]
pub(super) struct Buffer {
    pub variable: Id,
    pub class: StorageClass,
    pub view: View,
    /// Whether the module stores to it.
    pub is_written: bool,
    /// The type of the variable's contents.
    pub ty: std::rc::Rc<SpirVType>,
}

/// A scalar or a vector in a buffer.
pub(super) struct Address {
    /// For a typed view, the indices that lead to it, and its type.
    pub chain: Vec<Id>,
    pub declared: SpirVType,
    /// For any other, its byte offset: a constant, and maybe a value to add.
    pub offset: u32,
    pub moving: Option<Id>,
    /// What the bytes hold in each lane.
    pub stored: Scalar,
}

/// The largest power of two, up to 32, that divides both.
fn grain(known: u32, offset: u32) -> u32 {
    1 << (known | offset | 32).trailing_zeros()
}

impl Emitter<'_> {
    /// The type that describes a layout, if there is one. Every offset at which it can be is a multiple of `known`.
    pub(super) fn described(&self, layout: &Layout, known: u32, usage: Usage) -> Option<SpirVType> {
        let allows = |lane: Scalar| {
            let Settings { version, has_narrow_floats, has_narrow_integers, .. } = *self.settings;
            let has_narrow = if lane.is_float() { has_narrow_floats } else { has_narrow_integers };
            lane != Scalar::Bool
                && (lane.bits() >= 32 || usage == Usage::Storage && version >= Version::V1_3 && has_narrow)
        };
        let known_inside = grain(known, layout.size);
        let fits_uniform = usage != Usage::Uniform || known_inside >= 16;
        match &layout.kind {
            _ if layout.size == 0 => None,
            Kind::Scalar(lane) => allows(*lane).then(|| scalar_type(*lane)),
            Kind::Vector(lane, len) if allows(*lane) && known >= lane.bytes() * len.next_power_of_two() => {
                Some(spirv_type(&Type::Vector(*lane, *len)))
            }
            Kind::Vector(lane, len) if allows(*lane) && fits_uniform => {
                let members =
                    (0..*len).map(|index| StructMember::new(scalar_type(*lane), index * lane.bytes())).collect();
                Some(SpirVType::LaidOutStruct { members, kind: StructKind::Plain })
            }
            // WebGPU has no arrays there, and they are indexed only by constants.
            Kind::Array(element, length) if usage == Usage::Push => {
                let described = self.described(element, grain(known, element.size), usage)?;
                let members = (0..*length).map(|index| StructMember::new(described.clone(), index * element.size));
                Some(SpirVType::LaidOutStruct { members: members.collect(), kind: StructKind::Plain })
            }
            Kind::Array(element, length) if usage != Usage::Uniform || grain(known, element.size) >= 16 => {
                let described = self.described(element, grain(known, element.size), usage)?;
                Some(SpirVType::StridedArray { element: Box::new(described), length: *length, stride: element.size })
            }
            Kind::Struct(fields) if fits_uniform => {
                let member = |it: &shader_ir::layout::Field| {
                    Some(StructMember::new(
                        self.described(&it.layout, grain(known_inside, it.offset), usage)?,
                        it.offset,
                    ))
                };
                Some(SpirVType::LaidOutStruct {
                    members: fields.iter().map(member).collect::<Option<_>>()?,
                    kind: StructKind::Plain,
                })
            }
            _ => None,
        }
    }

    /// The members of a block that holds the given fields, from the byte `start` on.
    pub(super) fn block_members(
        &self,
        fields: &[(u32, &Layout)],
        start: u32,
        usage: Usage,
    ) -> (View, Vec<StructMember>) {
        let member = |(offset, layout): &(u32, &Layout)| {
            Some(StructMember::new(self.described(layout, grain(32, start + offset), usage)?, start + offset))
        };
        let size = fields.iter().map(|(offset, layout)| offset + layout.size).max().unwrap_or(0);
        match (fields.iter().map(member).collect(), usage) {
            (Some(members), _) => (View::Typed, members),
            (None, Usage::Push) => (
                View::Members,
                (0..size.div_ceil(4).max(1)).map(|at| StructMember::new(SpirVType::U32, start + 4 * at)).collect(),
            ),
            (None, _) => {
                let element = Box::new(SpirVType::vector(SpirVType::U32, 4));
                (
                    View::Quads,
                    vec![StructMember::new(
                        SpirVType::StridedArray { element, length: size.div_ceil(16), stride: 16 },
                        0,
                    )],
                )
            }
        }
    }

    /// The one member of a slice's block.
    pub(super) fn slice_member(&mut self, element: &Layout) -> (View, StructMember) {
        let (view, ty, stride) = match self.described(element, grain(32, element.size), Usage::Storage) {
            Some(ty) => (View::Typed, ty, element.size),
            None if element.size.is_multiple_of(4) || self.settings.slices_fill_words => {
                (View::Words, SpirVType::U32, 4)
            }
            None => (View::Bytes, scalar_type(Scalar::U8), 1),
        };
        let has = |bits| {
            view == View::Typed
                && element
                    .any(&|it| matches!(it.kind, Kind::Scalar(lane) | Kind::Vector(lane, _) if lane.bits() == bits))
        };
        if has(8) || view == View::Bytes {
            self.need_version(Version::V1_3, "a slice whose elements are not whole words");
            self.need(Capability::StorageBuffer8BitAccess, "a buffer of 8-bit values", "pack them in `u32`s");
            self.extension("SPV_KHR_8bit_storage", Version::V1_5);
        }
        if has(16) {
            self.need(Capability::StorageBuffer16BitAccess, "a buffer of 16-bit values", "pack them in `u32`s");
        }
        (view, StructMember::new(SpirVType::StridedRuntimeArray { element: Box::new(ty), stride }, 0))
    }

    pub(super) fn chain(&mut self, buffer: &Buffer, pointee: &SpirVType, indices: &[Id]) -> Id {
        let pointee = self.type_id(pointee);
        let ty = self.pointer_type(buffer.class, pointee);
        self.with(|block, out| block.access_chain(out, ty, buffer.variable, indices))
    }

    pub(super) fn load_from(&mut self, pointer: Id, ty: &Type) -> Id {
        let ty = self.ty(ty);
        self.load_as(pointer, ty)
    }

    fn load_as(&mut self, pointer: Id, ty: u32) -> Id {
        let operands = [pointer.into()].into_iter().chain(self.memory_access.map(Into::into)).collect();
        self.with(|block, out| block.op_with(out, S::Load, ty, operands))
    }

    pub(super) fn store_to(&mut self, pointer: Id, value: Id) {
        let operands = [pointer.into(), value.into()].into_iter().chain(self.memory_access.map(Into::into)).collect();
        self.with(|block, _| block.effect_with(S::Store, operands));
    }

    /// The word that holds the byte `more` after an address's first, and that byte's first bit in it unless it is 0.
    pub(super) fn word_at(&mut self, buffer: &Buffer, address: &Address, more: u32) -> (Id, Option<Id>) {
        let offset = address.offset + more;
        let is_narrow = address.stored.bytes() < 4;
        let byte = address.moving.map(|moving| self.word_op(Arith::Add, moving, offset));
        let part = |this: &mut Self, shift: u32, mask: u32| match byte {
            Some(byte) => {
                let shifted = this.word_op(Arith::Shr, byte, shift);
                if mask == u32::MAX { shifted } else { this.word_op(Arith::And, shifted, mask) }
            }
            None => this.word(offset >> shift & mask),
        };
        let indices = match buffer.view {
            View::Members => vec![part(self, 2, u32::MAX)],
            View::Quads => vec![self.word(0), part(self, 4, u32::MAX), part(self, 2, 3)],
            View::Words => vec![self.word(0), part(self, 2, u32::MAX)],
            View::Typed | View::Bytes => unreachable!("this buffer has no words"),
        };
        let bit = is_narrow.then(|| part(self, 0, 3)).map(|byte| self.word_op(Arith::Shl, byte, 3));
        (self.chain(buffer, &SpirVType::U32, &indices), bit)
    }

    fn byte_at(&mut self, buffer: &Buffer, address: &Address, more: u32) -> (Id, u32) {
        let moving = address.moving.unwrap_or_else(|| self.word(0));
        let indices = [self.word(0), self.word_op(Arith::Add, moving, address.offset + more)];
        let byte = scalar_type(Scalar::U8);
        (self.chain(buffer, &byte, &indices), self.type_id(&byte))
    }

    /// Up to four bytes, in the low bits of a word whose other bits may be anything.
    fn read_bits(&mut self, buffer: &Buffer, address: &Address, more: u32) -> Id {
        if buffer.view != View::Bytes {
            let (pointer, bit) = self.word_at(buffer, address, more);
            let is_shared = bit.is_some() && buffer.is_written;
            let word = if is_shared { self.load_shared_word(pointer) } else { self.load_from(pointer, &Type::U32) };
            return bit.map_or(word, |bit| self.arith(Arith::Shr, &Type::U32, word, bit));
        }
        let mut bits = None;
        for at in 0..address.stored.bytes() {
            let (pointer, byte) = self.byte_at(buffer, address, more + at);
            let byte = self.load_as(pointer, byte);
            let wide = self.op(S::UConvert, &Type::U32, &[byte]);
            let placed = self.word_op(Arith::Shl, wide, 8 * at);
            bits = Some(bits.map_or(placed, |low| self.arith(Arith::Or, &Type::U32, low, placed)));
        }
        bits.expect("a number has a byte")
    }

    /// Reads a word whose other bytes another invocation may be writing, which it does atomically.
    fn load_shared_word(&mut self, pointer: Id) -> Id {
        if self.module.interface.stage != Stage::Fragment {
            return self.relaxed(S::AtomicLoad, pointer, &[]);
        }
        // A helper's atomics give undefined values.
        let is_helper = self.is_helper();
        let is_real = self.logic(S::LogicalNot, &[is_helper]);
        let plain = self.value_if(is_helper, &Type::U32, |this| this.load_from(pointer, &Type::U32));
        let atomic = self.value_if(is_real, &Type::U32, |this| this.relaxed(S::AtomicLoad, pointer, &[]));
        self.arith(Arith::Or, &Type::U32, plain, atomic)
    }

    fn write_bits(&mut self, buffer: &Buffer, address: &Address, more: u32, bits: Id) {
        if buffer.view == View::Bytes {
            for at in 0..address.stored.bytes() {
                let ((pointer, byte), shifted) =
                    (self.byte_at(buffer, address, more + at), self.word_op(Arith::Shr, bits, 8 * at));
                let narrow = self.with(|block, out| block.op(out, S::UConvert, byte, &[shifted]));
                self.store_to(pointer, narrow);
            }
            return;
        }
        let (pointer, bit) = self.word_at(buffer, address, more);
        let Some(bit) = bit else { return self.store_to(pointer, bits) };
        // Another invocation may be writing the word's other bytes.
        let mask = self.word(u32::MAX >> (32 - 8 * address.stored.bytes()));
        let low = self.arith(Arith::And, &Type::U32, bits, mask);
        let [mask, bits] = [mask, low].map(|value| self.arith(Arith::Shl, &Type::U32, value, bit));
        let others = self.op(S::Not, &Type::U32, &[mask]);
        self.relaxed(S::AtomicAnd, pointer, &[others]);
        self.relaxed(S::AtomicOr, pointer, &[bits]);
    }

    fn read_lane(&mut self, buffer: &Buffer, address: &Address, more: u32, lane: Scalar) -> Id {
        let ty = Type::Scalar(lane);
        let stored = address.stored;
        let bits = self.read_bits(buffer, address, more);
        match stored.bytes() {
            8 if lane.bits() == 64 => {
                let high = self.read_bits(buffer, address, more + 4);
                let pair = self.op(S::CompositeConstruct, &Type::Vector(Scalar::U32, 2), &[bits, high]);
                self.op(S::Bitcast, &ty, &[pair])
            }
            4 | 8 if lane == Scalar::U32 => bits,
            4 => self.op(S::Bitcast, &ty, &[bits]),
            _ if lane == Scalar::F16 => {
                let pair = self.op(S::Bitcast, &Type::Vector(lane, 2), &[bits]);
                self.extract(&ty, pair, 0)
            }
            bytes => {
                let offset = self.word(0);
                let count = self.word(8 * bytes);
                let extend = if stored.is_signed() { S::BitFieldSExtract } else { S::BitFieldUExtract };
                let extended = self.op(extend, &Type::U32, &[bits, offset, count]);
                self.convert(extended, &Type::U32, &ty)
            }
        }
    }

    fn write_lane(&mut self, buffer: &Buffer, address: &Address, more: u32, (value, lane): (Id, Scalar)) {
        let mut words = self.words_of(value, lane);
        // A discriminant of 64 bits has 32 in the shader.
        if address.stored.bytes() == 8 && words.len() == 1 {
            let signed = self.op(S::Bitcast, &Type::Scalar(Scalar::I32), &words);
            let sign = self.word(31);
            words.push(if address.stored.is_signed() {
                self.op(S::ShiftRightArithmetic, &Type::U32, &[signed, sign])
            } else {
                self.word(0)
            });
        }
        (0..).zip(words).for_each(|(index, word)| self.write_bits(buffer, address, more + 4 * index, word));
    }

    /// A scalar's bits in one word or two, the low one first.
    fn words_of(&mut self, value: Id, lane: Scalar) -> Vec<Id> {
        let ty = Type::Scalar(lane);
        match lane {
            Scalar::F32 => vec![self.op(S::Bitcast, &Type::U32, &[value])],
            Scalar::F16 => {
                let zero = self.zero(&ty);
                let pair = self.op(S::CompositeConstruct, &Type::Vector(lane, 2), &[value, zero]);
                vec![self.op(S::Bitcast, &Type::U32, &[pair])]
            }
            _ if lane.bits() == 64 => {
                let pair = self.op(S::Bitcast, &Type::Vector(Scalar::U32, 2), &[value]);
                (0..2).map(|index| self.extract(&Type::U32, pair, index)).collect()
            }
            _ => vec![self.convert(value, &ty, &Type::U32)],
        }
    }

    /// The pointer to a whole address, or to one of its lanes, in a typed view.
    fn typed_pointer(&mut self, buffer: &Buffer, address: &Address, lane: Option<u32>) -> Id {
        let indices: Vec<_> = address.chain.iter().copied().chain(lane.map(|lane| self.word(lane))).collect();
        self.chain(buffer, &lane.map_or(address.declared.clone(), |_| scalar_type(address.stored)), &indices)
    }

    pub(super) fn read_at(&mut self, buffer: &Buffer, address: &Address, ty: &Type) -> Id {
        if buffer.view == View::Typed && !matches!(address.declared, SpirVType::LaidOutStruct { .. }) {
            let pointer = self.typed_pointer(buffer, address, None);
            return self.load_from(pointer, ty);
        }
        let lane = |index: u32| match buffer.view {
            View::Typed => {
                let pointer = self.typed_pointer(buffer, address, Some(index));
                self.load_from(pointer, &ty.part(0))
            }
            _ => self.read_lane(buffer, address, index * address.stored.bytes(), ty.lane()),
        };
        let lanes: Vec<_> = (0..ty.parts().max(1)).map(lane).collect();
        if ty.parts() == 0 { lanes[0] } else { self.op(S::CompositeConstruct, ty, &lanes) }
    }

    pub(super) fn write_at(&mut self, buffer: &Buffer, address: &Address, value: Id, ty: &Type) {
        if buffer.view == View::Typed && !matches!(address.declared, SpirVType::LaidOutStruct { .. }) {
            let pointer = self.typed_pointer(buffer, address, None);
            return self.store_to(pointer, value);
        }
        for index in 0..ty.parts().max(1) {
            let lane = if ty.parts() == 0 { value } else { self.extract(&ty.part(0), value, index) };
            if buffer.view == View::Typed {
                let pointer = self.typed_pointer(buffer, address, Some(index));
                self.store_to(pointer, lane);
            } else {
                self.write_lane(buffer, address, index * address.stored.bytes(), (lane, ty.lane()));
            }
        }
    }
}
