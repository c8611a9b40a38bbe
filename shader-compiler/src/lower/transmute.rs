//! Plain data seen as other plain data. Each scalar of the result is put together from the bytes that it lies on.

use shader_ir::layout::{Kind, Layout};
use shader_ir::{Arith, Op, Scalar, Type, Value};

use super::Builder;
use super::code::{Code, Slot};
use crate::diagnostic::Result;
use crate::infer::ty::Ty;
use crate::lang::Helper;

/// The largest value that is taken apart.
const MAX_BYTES: u32 = 4096;

/// A scalar of the source: its offset, its type in memory and in the IR, and the parts that lead to it.
struct Piece {
    offset: u32,
    scalar: Scalar,
    held_as: Scalar,
    path: Vec<u32>,
}

/// Whether each byte belongs to one scalar at most. An enum's variants share theirs.
fn is_plain(layout: &Layout) -> bool {
    !layout.any(&|part| matches!(&part.kind, Kind::Enum(fields, _) if fields.len() > 1))
}

fn pieces(layout: &Layout, ty: &Type, offset: u32, path: Vec<u32>, all: &mut Vec<Piece>) {
    if let Kind::Scalar(scalar) = layout.kind {
        return all.push(Piece { offset, scalar, held_as: ty.lane(), path });
    }
    for index in 0..ty.parts() {
        let (start, part) = layout.part(index);
        pieces(&part, &ty.part(index), offset + start, [&path[..], &[index]].concat(), all);
    }
}

impl Builder<'_, '_> {
    /// Turns the value on top into one of another type, which takes its first bytes.
    pub(super) fn reinterpret(&mut self, from: &Ty, to: &Ty) -> Result<()> {
        if from == to {
            return Ok(());
        }
        if from.pointee().is_some() && to.pointee().is_some() {
            return self.view(from, to);
        }
        if self.cx.is_raw_pointer(from) && self.cx.is_raw_pointer(to) {
            return self.call_library(Helper::CastPointer, &[from.clone(), to.clone()], 1);
        }
        let types = [self.cx.type_of(from, self.span)?, self.cx.type_of(to, self.span)?];
        let layouts = [from, to].map(|ty| match ty.scalar() {
            Some(Scalar::Char) => Some(Layout::scalar(Scalar::U32)),
            _ => self.cx.layout_of(ty, self.span).ok().filter(|it| is_plain(it) && it.size <= MAX_BYTES),
        });
        let ([Some(source), Some(target)], true) =
            (&layouts, layouts.iter().flatten().is_sorted_by(|a, b| a.size >= b.size))
        else {
            // Generic code often has such a call in a branch that it never takes.
            let (from, to) = (self.cx.session.show(from), self.cx.session.show(to));
            let message = format!(
                "a shader can't see `{from}` as `{to}`; it can for numbers, and for arrays and `repr(C)` structs of \
                 them, of up to {MAX_BYTES} bytes"
            );
            self.push(Code::Refuse(message.into()));
            return Ok(());
        };
        let mut all = Vec::new();
        pieces(source, &types[0], 0, Vec::new(), &mut all);
        let slot = self.declare(types[0].clone());
        self.assemble(target, &types[1], 0, (slot, &all));
        self.code.extend([Code::Swap, Code::Pop]);
        Ok(())
    }

    fn assemble(&mut self, layout: &Layout, ty: &Type, offset: u32, source: (Slot, &[Piece])) {
        if let Kind::Scalar(scalar) = layout.kind {
            return self.scalar_at(scalar, ty, offset, source);
        }
        for index in 0..ty.parts() {
            let (start, part) = layout.part(index);
            self.assemble(&part, &ty.part(index), offset + start, source);
        }
        self.push(Code::Pack(ty.parts()));
        self.code.extend(ty.is_leaf().then(|| Code::Vector(ty.clone())));
    }

    fn scalar_at(&mut self, scalar: Scalar, ty: &Type, offset: u32, (slot, all): (Slot, &[Piece])) {
        let bits_of = |scalar: Scalar| Scalar::int(8 * scalar.bytes(), false);
        let convert = |op, to| Code::Op(op, 1, Type::Scalar(to));
        let arith = |op, scalar| Code::Op(Op::Arith(op), 2, Type::Scalar(scalar));
        let bits = bits_of(scalar);
        self.push(Code::Const(Value::Const(bits, 0)));
        let overlaps = |it: &&Piece| it.offset < offset + scalar.bytes() && offset < it.offset + it.scalar.bytes();
        for piece in all.iter().filter(overlaps) {
            let own = bits_of(piece.scalar);
            let by = Code::Const(Value::u32(8 * piece.offset.abs_diff(offset)));
            self.push(Code::Get(slot));
            self.code.extend(piece.path.iter().map(|index| Code::Extract(*index)));
            // A negative discriminant is held in 32 bits, whatever its size is.
            self.code.extend(
                (piece.scalar == Scalar::I64 && piece.held_as == Scalar::U32)
                    .then(|| convert(Op::Convert, Scalar::I32)),
            );
            self.push(convert(if piece.scalar.is_float() { Op::Bitcast } else { Op::Convert }, own));
            match piece.offset <= offset {
                true => self.code.extend([by, arith(Arith::Shr, own), convert(Op::Convert, bits)]),
                false => self.code.extend([convert(Op::Convert, bits), by, arith(Arith::Shl, bits)]),
            }
            self.push(arith(Arith::Or, bits));
        }
        match scalar {
            Scalar::Bool => self.code.extend([Code::Const(Value::Const(bits, 1)), Code::Op(Op::Equal, 2, Type::BOOL)]),
            _ if scalar.is_float() => self.push(convert(Op::Bitcast, scalar)),
            _ => self.code.extend([convert(Op::Convert, scalar), convert(Op::Convert, ty.lane())]),
        }
    }
}
