//! From words to instructions.
//!
//! rspirv decodes the operands, one instruction at a time, once its length is known to fit: left to itself it panics
//! on a truncated string, stops silently at other truncations, and misreads `OpSpecConstantOp`.

use std::collections::{HashMap, HashSet};

use rspirv::binary::{Consumer, DecodeError, ParseAction, ParseState, parse_bytes};
use rspirv::dr;
use rspirv::grammar::{ExtInstOp, InstructionTable, OperandKind, OperandQuantifier, ext_inst_table};

use super::{Located, SpirvError, SpirvErrorKind as Kind};
use crate::header::Header;
use crate::scalar::ScalarType;
use crate::{Op, Operand, SpirVInstruction, SpirVModule, Version, grammar};

pub(super) fn header(words: &[u32]) -> Result<Header, SpirvError> {
    if let Some(&magic) = words.first().filter(|&&magic| magic != SpirVModule::MAGIC) {
        return Err(Kind::NotSpirv(magic).at(0));
    }
    let &[_, version, generator, bound, schema, ..] = words else { return Err(Kind::Truncated.at(words.len())) };
    let known = Version::from_word(version).filter(|&version| version <= Version::V1_6);
    let version = known.ok_or(Kind::UnsupportedVersion(version).at(1))?;
    if !(1..=Header::MAX_BOUND).contains(&bound) {
        return Err(Kind::BadBound(bound).at(3));
    }
    if schema != 0 {
        return Err(Kind::Malformed("the last word of the header is 0").at(4));
    }
    Ok(Header { version, generator, bound })
}

/// Every instruction after the header.
///
/// A module that declares an unknown capability and an extension is newer than the grammar, and may hold unknown
/// instructions. In any other module they are damage.
pub(super) fn instructions(header: Header, words: &[u32]) -> Result<Vec<Located>, SpirvError> {
    let mut decoder = Decoder::new(header);
    let mut decoded = Vec::new();
    let mut unknown_capability = None;
    let mut has_extension = false;
    let mut offset = Header::WORDS;
    while let Some(&first) = words.get(offset) {
        let length = (first >> 16) as usize;
        if length == 0 {
            return Err(Kind::Malformed("an instruction's word count is at least 1").at(offset));
        }
        let own = words.get(offset..offset + length).ok_or(Kind::Truncated.at(offset))?;
        let instruction = match decoder.decode(own) {
            Ok(instruction) => instruction,
            Err(Failure::Unknown(kind)) if first & 0xFFFF == Op::Capability as u32 => {
                unknown_capability.get_or_insert(kind.at(offset));
                SpirVInstruction::unknown(own)
            }
            Err(Failure::Unknown(_)) if unknown_capability.is_some() && has_extension => SpirVInstruction::unknown(own),
            Err(Failure::Unknown(kind) | Failure::Broken(kind)) => return Err(kind.at(offset)),
        };
        has_extension |= instruction.opcode == Op::Extension;
        decoder.track(&instruction);
        decoded.push(Located { offset, instruction });
        offset += length;
    }
    unknown_capability.filter(|_| !has_extension).map_or(Ok(decoded), Err)
}

enum Failure {
    /// An opcode or an enumerant that a later grammar may have.
    Unknown(Kind),
    Broken(Kind),
}

fn bad_operands(opcode: Op, reason: &str) -> Kind {
    Kind::BadOperands { opcode, reason: reason.to_owned() }
}

fn broken(opcode: Op, reason: &str) -> Failure {
    Failure::Broken(bad_operands(opcode, reason))
}

struct Decoder {
    /// A header, and then the instruction in hand.
    bytes: Vec<u8>,
    numeric_types: HashMap<u32, ScalarType>,
    /// The values whose literals take two words.
    wide_values: HashSet<u32>,
    /// The imported sets whose instructions can take literals.
    sets: HashMap<u32, &'static InstructionTable<ExtInstOp>>,
}

impl Decoder {
    fn new(header: Header) -> Self {
        let bytes = header.to_words().into_iter().flat_map(u32::to_le_bytes).collect();
        Self { bytes, numeric_types: HashMap::new(), wide_values: HashSet::new(), sets: HashMap::new() }
    }

    fn track(&mut self, instruction: &SpirVInstruction) {
        let Some(id) = instruction.result_id else { return };
        match (instruction.opcode, &instruction.operands[..], instruction.result_type) {
            (Op::TypeInt | Op::TypeFloat, operands, _) => {
                self.numeric_types.extend(ScalarType::declared_by(instruction.opcode, operands).map(|ty| (id, ty)));
            }
            (Op::ExtInstImport, [Operand::LiteralString(name)], _) if !name.starts_with("NonSemantic.") => {
                self.sets.extend(ext_inst_table(name).map(|table| (id, table)));
            }
            (_, _, Some(ty)) if self.numeric_types.get(&ty).is_some_and(|ty| ty.width() > 32) => {
                self.wide_values.insert(id);
            }
            _ => {}
        }
    }

    fn decode(&mut self, words: &[u32]) -> Result<SpirVInstruction, Failure> {
        let number = words[0] & 0xFFFF;
        let opcode = grammar::syntax(number).ok_or(Failure::Unknown(Kind::UnknownOpcode(number)))?.opcode;
        match (opcode, &words[1..]) {
            (Op::Constant | Op::SpecConstant, &[ty, id, ref value @ ..]) => {
                let no_number = || Failure::Unknown(bad_operands(opcode, "a type that is no number of up to 64 bits"));
                let wide = self.numeric_types.get(&ty).ok_or_else(no_number)?.width() > 32;
                let value = literal(value, wide).ok_or_else(|| broken(opcode, "a value of the wrong size"))?;
                Ok(SpirVInstruction::new(opcode, Some(ty), Some(id), vec![value]))
            }
            (Op::Switch, &[selector, default, ref cases @ ..]) => {
                let wide = self.wide_values.contains(&selector);
                let mut operands = vec![Operand::IdRef(selector), Operand::IdRef(default)];
                for case in cases.chunks(if wide { 3 } else { 2 }) {
                    let (value, target) = case.split_at(case.len() - 1);
                    operands.push(literal(value, wide).ok_or_else(|| broken(opcode, "an incomplete case"))?);
                    operands.push(Operand::IdRef(target[0]));
                }
                Ok(SpirVInstruction::without_result(opcode, operands))
            }
            (Op::SpecConstantOp, &[ty, id, inner, ref arguments @ ..]) => {
                let inner = grammar::syntax(inner).map(|syntax| syntax.opcode);
                let inner = inner.filter(|&op| grammar::yields_value(op) && !op.is_constant());
                let inner = inner.ok_or_else(|| broken(opcode, "an opcode that computes no value"))?;
                let mut instruction = self.parse(inner, &[&[ty, id], arguments].concat())?;
                instruction.operands.insert(0, Operand::LiteralSpecConstantOpInteger(inner));
                Ok(SpirVInstruction { opcode, ..instruction })
            }
            (Op::ExtInst, operands @ &[_, _, set, number, ..]) => {
                let mut instruction = self.parse(opcode, operands)?;
                if let Some(syntax) = self.sets.get(&set).and_then(|table| table.lookup_opcode(number)) {
                    restore_literals(&mut instruction.operands[2..], syntax.operands);
                }
                Ok(instruction)
            }
            (_, operands) => self.parse(opcode, operands),
        }
    }

    fn parse(&mut self, opcode: Op, operands: &[u32]) -> Result<SpirVInstruction, Failure> {
        self.bytes.truncate(Header::WORDS * 4);
        self.bytes.extend(((operands.len() as u32 + 1) << 16 | opcode as u32).to_le_bytes());
        for word in operands {
            self.bytes.extend_from_slice(&word.to_le_bytes());
        }
        let mut parsed = Parsed(SpirVInstruction::without_result(opcode, Vec::new()));
        let mut outcome = parse_bytes(&self.bytes, &mut parsed);
        // Compilers embed source text in whatever encoding it had, and split it in the middle of a character.
        if let Err(ParseState::OperandError(DecodeError::DecodeStringFailed(start, _))) = outcome
            && opcode.is_debug()
        {
            mask_invalid_utf8(&mut self.bytes[start..]);
            outcome = parse_bytes(&self.bytes, &mut parsed);
        }
        outcome.map(|()| parsed.0).map_err(|state| failure(opcode, state))
    }
}

fn literal(words: &[u32], wide: bool) -> Option<Operand> {
    match (words, wide) {
        (&[word], false) => Some(Operand::LiteralBit32(word)),
        (&[low, high], true) => Some(Operand::LiteralBit64(u64::from(high) << 32 | u64::from(low))),
        _ => None,
    }
}

/// rspirv takes every argument of an extended instruction for an id.
fn restore_literals(arguments: &mut [Operand], expected: &[rspirv::grammar::LogicalOperand]) {
    for (index, argument) in arguments.iter_mut().enumerate() {
        let repeated = expected.last().filter(|last| last.quantifier == OperandQuantifier::ZeroOrMore);
        let is_id = match expected.get(index).or(repeated).map(|operand| operand.kind) {
            Some(OperandKind::IdRef | OperandKind::PairIdRefIdRef) | None => true,
            Some(OperandKind::PairIdRefLiteralInteger) => (index + 1 - expected.len()).is_multiple_of(2),
            Some(_) => false,
        };
        if let (false, Operand::IdRef(word)) = (is_id, &*argument) {
            *argument = Operand::LiteralBit32(*word);
        }
    }
}

fn mask_invalid_utf8(mut bytes: &mut [u8]) {
    while let Err(error) = str::from_utf8(bytes) {
        bytes = &mut bytes[error.valid_up_to()..];
        bytes[0] = b'?';
    }
}

fn failure(opcode: Op, state: ParseState) -> Failure {
    match state {
        ParseState::OperandExceeded(..) => broken(opcode, "too many operands"),
        ParseState::OperandError(DecodeError::LimitReached(_) | DecodeError::StreamExpected(_)) => {
            broken(opcode, "an unterminated string or too few operands")
        }
        ParseState::OperandError(DecodeError::DecodeStringFailed(..)) => broken(opcode, "a string that is not UTF-8"),
        ParseState::OperandError(unknown) => {
            // rspirv's message ends with a position in our scratch buffer.
            let message = unknown.to_string();
            let cause = message.split(" at index").next().unwrap_or_default();
            Failure::Unknown(bad_operands(opcode, &format!("the {cause}")))
        }
        _ => broken(opcode, "too few operands"),
    }
}

/// Receives the one instruction that rspirv is given.
struct Parsed(SpirVInstruction);

impl Consumer for Parsed {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: dr::ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, parsed: dr::Instruction) -> ParseAction {
        self.0 = SpirVInstruction::new(parsed.class.opcode, parsed.result_type, parsed.result_id, parsed.operands);
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }
}
