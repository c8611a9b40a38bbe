//! An instruction, and its encoding.

use rspirv::binary::Assemble;

use crate::{BuildError, Op, Operand};

/// The most words in one instruction, whose length field has 16 bits.
pub(crate) const MAX_WORDS: usize = 0xFFFF;

/// One instruction of a [`SpirVModule`](crate::SpirVModule) or a [`Spirv`](crate::Spirv).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SpirVInstruction {
    /// What the instruction does.
    pub opcode: Op,
    /// The id of the result's type, if the result has one.
    pub result_type: Option<u32>,
    /// The id that the instruction defines, if any.
    pub result_id: Option<u32>,
    /// The other operands. An id is an [`Operand::IdRef`]; `Operand::from(u32)` makes a literal.
    pub operands: Vec<Operand>,
}

impl SpirVInstruction {
    /// An instruction with all its parts, in the order of their encoding.
    pub fn new(opcode: Op, result_type: Option<u32>, result_id: Option<u32>, operands: Vec<Operand>) -> Self {
        Self { opcode, result_type, result_id, operands }
    }

    /// An instruction that defines nothing.
    pub fn without_result(opcode: Op, operands: Vec<Operand>) -> Self {
        Self::new(opcode, None, None, operands)
    }

    /// The length of the encoded instruction, in words.
    pub fn word_count(&self) -> usize {
        let mut count = 1 + self.result_type.is_some() as usize + self.result_id.is_some() as usize;
        for operand in &self.operands {
            count += match operand {
                Operand::LiteralBit64(_) => 2,
                Operand::LiteralString(text) => before_nul(text).len() / 4 + 1,
                _ => 1,
            };
        }
        count
    }

    /// The ids that the instruction uses, its result's type first.
    pub(crate) fn used_ids(&self) -> impl Iterator<Item = u32> {
        self.result_type.into_iter().chain(self.operands.iter().filter_map(Operand::id_ref_any))
    }

    pub(crate) fn is_variable(&self) -> bool {
        matches!(self.opcode, Op::Variable | Op::UntypedVariableKHR)
    }

    /// Whether this declares a constant whose value can depend on specialization.
    pub(crate) fn is_specialization(&self) -> bool {
        matches!(
            self.opcode,
            Op::SpecConstant
                | Op::SpecConstantTrue
                | Op::SpecConstantFalse
                | Op::SpecConstantComposite
                | Op::SpecConstantCompositeReplicateEXT
                | Op::SpecConstantOp
        )
    }

    /// The reader's stand-in for an instruction that the grammar lacks. A true `OpNop` has no operands.
    pub(crate) fn unknown(words: &[u32]) -> Self {
        Self::without_result(Op::Nop, words.iter().copied().map(Operand::LiteralBit32).collect())
    }

    pub(crate) fn is_unknown(&self) -> bool {
        self.opcode == Op::Nop && !self.operands.is_empty()
    }

    /// Every word of an [unknown](Self::unknown) instruction, and none of any other.
    pub(crate) fn unknown_words(&self) -> impl Iterator<Item = u32> {
        self.operands.iter().take_while(|_| self.is_unknown()).flat_map(Assemble::assemble)
    }

    pub(crate) fn check_length(&self) -> Result<(), BuildError> {
        match self.word_count() {
            ..=MAX_WORDS => Ok(()),
            words => Err(BuildError::InstructionTooLong { opcode: self.opcode, words }),
        }
    }

    /// Appends the instruction's words to `words`.
    pub(crate) fn encode(&self, words: &mut Vec<u32>) -> Result<(), BuildError> {
        let start = words.len();
        words.push(self.opcode as u32);
        if let Some(id) = self.result_type {
            words.push(id);
        }
        if let Some(id) = self.result_id {
            words.push(id);
        }
        for operand in &self.operands {
            match operand {
                Operand::LiteralString(text) if text.contains('\0') => {
                    Operand::LiteralString(before_nul(text).to_owned()).assemble_into(words);
                }
                _ => operand.assemble_into(words),
            }
        }
        let count = words.len() - start;
        if count > MAX_WORDS {
            return Err(BuildError::InstructionTooLong { opcode: self.opcode, words: count });
        }
        words[start] |= (count as u32) << 16;
        Ok(())
    }
}

/// A SPIR-V string ends at its first NUL; encoding more would turn the rest into stray operands.
pub(crate) fn before_nul(text: &str) -> &str {
    text.split_once('\0').map_or(text, |(head, _)| head)
}
