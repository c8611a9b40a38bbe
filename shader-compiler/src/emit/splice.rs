//! Constants that rustc evaluates. Each of their numbers gets an `OpConstant` of its own, which the expansion fills in.

use shader_ir::layout::Kind;
use shader_ir::{Memory, Scalar, SpliceId, Type};
use shader_spirv::{Op as S, Operand, SpirVInstruction};

use super::{Emitter, Id};
use crate::diagnostic::Error;

/// Where one constant's numbers go, one instruction after another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Splice {
    /// The constant.
    pub constant: SpliceId,
    /// The type of its numbers.
    pub scalar: Scalar,
    /// How many it has.
    pub count: u32,
    /// The id of the first instruction, and then the index of the word that holds its value.
    pub first: u32,
}

impl Emitter<'_> {
    /// A memory whose numbers are wider than the host's has the host's layout.
    pub(super) fn blank_constant(&mut self, constant: SpliceId, memory: &Memory) -> Id {
        let ty = &memory.ty;
        let mut leaf = ty;
        let mut layout = memory.layout.clone();
        while let Type::Array(element, _) = leaf {
            leaf = element;
            layout = layout.map(|layout| layout.part(0).1);
        }
        let scalar = leaf.lane();
        let on_host =
            if let Some(Kind::Scalar(stored)) = layout.as_ref().map(|it| &it.kind) { *stored } else { scalar };
        let count = ty.leaves() as u32;
        let lane = self.ty(&Type::Scalar(scalar));
        if !(1..=65_536).contains(&count) {
            self.fail(Error::shader(self.span, "a constant table must have 1 to 65,536 numbers; pass it in a buffer"));
            return self.zero(ty);
        }
        let count = count * leaf.parts().max(1);
        // Requests for zero get the first constant that has it, which must not be a blank.
        self.zero(&Type::Scalar(scalar));
        let blank = if scalar.bits() == 64 { Operand::LiteralBit64(0) } else { Operand::LiteralBit32(0) };
        let ids: Vec<_> = (0..count).map(|_| self.out.fresh_id()).collect();
        for id in &ids {
            self.out.add_constant(SpirVInstruction::new(S::Constant, Some(lane), Some(*id), vec![blank.clone()]));
        }
        self.splices.push(Splice { constant, scalar: on_host, count, first: ids[0] });
        self.assembled(ty, &mut ids.into_iter())
    }

    fn assembled(&mut self, ty: &Type, numbers: &mut impl Iterator<Item = u32>) -> Id {
        let (Type::Array(_, len) | Type::Vector(_, len)) = ty else {
            return Id::from_id(numbers.next().expect("there is an id for each number"));
        };
        let (parts, ty): (Vec<_>, _) = ((0..*len).map(|_| self.assembled(&ty.part(0), numbers)).collect(), self.ty(ty));
        let array = self.out.constant_composite(ty, &parts);
        self.or_nothing(array)
    }
}

/// Turns each splice's id into its place among the words.
pub(super) fn locate(mut splices: Vec<Splice>, words: &[u32]) -> Vec<Splice> {
    let is_of_constants = |at: &usize| words.get(*at).is_some_and(|word| word & 0xFFFF != S::Function as u32);
    let starts =
        || std::iter::successors(Some(5), |at| Some(at + (words.get(*at)? >> 16) as usize)).take_while(is_of_constants);
    for splice in &mut splices {
        let at = starts().find(|at| words[*at] & 0xFFFF == S::Constant as u32 && words[at + 2] == splice.first);
        splice.first = at.expect("each blank is among the constants") as u32 + 3;
    }
    splices
}
