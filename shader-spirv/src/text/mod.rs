//! Assembly text, in the dialect that spirv-dis writes and spirv-as reads.

mod names;
mod numbers;

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter, Write};

use rspirv::binary::Disassemble;
use rspirv::grammar::ext_inst_table;

use crate::header::Header;
use crate::instruction::before_nul;
use crate::scalar::ScalarType;
use crate::{DecorationKind, Op, Operand, SpirVInstruction};
use names::Names;

/// The width of the column that holds result ids.
const RESULT_COLUMN: usize = 12;

/// The text of a whole module.
pub(crate) fn print(header: Header, instructions: &[&SpirVInstruction]) -> String {
    let mut listing =
        Listing { header, instructions, names: Names::default(), scalars: HashMap::new(), sets: HashMap::new() };
    for instruction in instructions {
        listing.track(instruction);
    }
    listing.names = Names::choose(instructions, &listing.scalars);
    listing.to_string()
}

struct Listing<'a> {
    header: Header,
    instructions: &'a [&'a SpirVInstruction],
    names: Names,
    /// The scalar types, and the values that have one, by id.
    scalars: HashMap<u32, ScalarType>,
    /// The names of the imported instruction sets, by id.
    sets: HashMap<u32, &'a str>,
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Header { version, generator, bound } = self.header;
        writeln!(f, "; SPIR-V\n; Version: {version}\n; Generator: {}; {}", generator >> 16, generator & 0xFFFF)?;
        writeln!(f, "; Bound: {bound}\n; Schema: 0")?;
        self.instructions.iter().try_for_each(|instruction| self.line(f, instruction))
    }
}

impl<'a> Listing<'a> {
    fn track(&mut self, instruction: &'a SpirVInstruction) {
        let Some(id) = instruction.result_id else { return };
        let declared = ScalarType::declared_by(instruction.opcode, &instruction.operands);
        if let Some(scalar) = declared.or_else(|| self.scalars.get(&instruction.result_type?).copied()) {
            self.scalars.insert(id, scalar);
        }
        if let (Op::ExtInstImport, [Operand::LiteralString(name)]) = (instruction.opcode, &instruction.operands[..]) {
            self.sets.insert(id, name);
        }
    }

    fn line(&self, f: &mut Formatter<'_>, instruction: &SpirVInstruction) -> fmt::Result {
        if instruction.is_unknown() {
            write!(f, "{:RESULT_COLUMN$}  ", "")?;
            instruction.unknown_words().try_for_each(|word| write!(f, " !{word:#x}"))?;
            return writeln!(f);
        }
        match instruction.result_id {
            Some(id) => write!(f, "{:>RESULT_COLUMN$} = ", self.names.of(id))?,
            None => write!(f, "{:RESULT_COLUMN$}   ", "")?,
        }
        write!(f, "Op{:?}", instruction.opcode)?;
        if let Some(ty) = instruction.result_type {
            write!(f, " {}", self.names.of(ty))?;
        }
        for operand in &instruction.operands {
            f.write_char(' ')?;
            self.operand(f, instruction, operand)?;
        }
        writeln!(f)
    }

    fn operand(&self, f: &mut Formatter<'_>, instruction: &SpirVInstruction, operand: &Operand) -> fmt::Result {
        let text = match operand {
            Operand::IdRef(id) | Operand::IdScope(id) | Operand::IdMemorySemantics(id) => self.names.of(*id),
            Operand::LiteralBit32(word) => self.number(instruction, (*word).into()),
            Operand::LiteralBit64(bits) => self.number(instruction, *bits),
            Operand::LiteralString(text) => {
                format!("\"{}\"", before_nul(text).replace('\\', "\\\\").replace('"', "\\\""))
            }
            Operand::LiteralExtInstInteger(number) => {
                self.ext_inst_name(instruction, *number).map_or_else(|| number.to_string(), str::to_owned)
            }
            // rspirv spells these masks correctly only when it is asked directly.
            Operand::RayFlags(mask) => mask.disassemble(),
            Operand::FragmentShadingRate(mask) => mask.disassemble(),
            Operand::RawAccessChainOperands(mask) => mask.disassemble(),
            Operand::CooperativeMatrixOperands(mask) => mask.disassemble(),
            Operand::CooperativeMatrixReduce(mask) => mask.disassemble(),
            Operand::TensorAddressingOperands(mask) => mask.disassemble(),
            Operand::MatrixMultiplyAccumulateOperands(mask) => mask.disassemble(),
            Operand::TensorOperands(mask) => mask.disassemble(),
            _ => operand.disassemble(),
        };
        f.write_str(&text)
    }

    /// A literal number, whose spelling depends on the instruction that holds it.
    fn number(&self, instruction: &SpirVInstruction, bits: u64) -> String {
        let scalar = |id: Option<u32>| self.scalars.get(&id?).copied();
        let ty = match (instruction.opcode, &instruction.operands[..]) {
            (Op::Constant | Op::SpecConstant, _) => scalar(instruction.result_type),
            (Op::Switch, [selector, ..]) => scalar(selector.id_ref_any()),
            (Op::Decorate, [_, Operand::Decoration(DecorationKind::FPMaxErrorDecorationINTEL), _]) => {
                Some(ScalarType::Float { width: 32 })
            }
            // It may stand for an enumerant of the set, and `!` passes a word through whatever is expected.
            (Op::ExtInst, _) => return format!("!{bits}"),
            _ => None,
        };
        ty.map_or_else(|| bits.to_string(), |ty| numbers::spell(ty, bits))
    }

    fn ext_inst_name(&self, instruction: &SpirVInstruction, number: u32) -> Option<&'static str> {
        let set = *self.sets.get(&instruction.operands.first()?.id_ref_any()?)?;
        // Every assembler takes a non-semantic instruction by number, and only recent ones by name.
        if set.starts_with("NonSemantic.") && set != "NonSemantic.Shader.DebugInfo.100" {
            return None;
        }
        Some(ext_inst_table(set)?.lookup_opcode(number)?.opname)
    }
}
