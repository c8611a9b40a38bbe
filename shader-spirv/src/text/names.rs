//! Readable names for ids, in the manner of spirv-dis: `%main`, `%v4float`, `%uint_3`.

use std::collections::{HashMap, HashSet};

use super::numbers;
use crate::scalar::ScalarType;
use crate::{Op, Operand, SpirVInstruction};

/// An id with a longer name keeps its number, so that the text stays in proportion to the module.
const MAX_LENGTH: usize = 80;

#[derive(Default)]
pub(super) struct Names {
    by_id: HashMap<u32, String>,
    taken: HashSet<String>,
}

impl Names {
    pub(super) fn choose(instructions: &[&SpirVInstruction], scalars: &HashMap<u32, ScalarType>) -> Self {
        let mut names = Self::default();
        // An unknown instruction can refer to ids only by number.
        if instructions.iter().any(|instruction| instruction.is_unknown()) {
            return names;
        }
        for instruction in instructions {
            match (instruction.opcode, &instruction.operands[..], instruction.result_id) {
                (Op::Name, [Operand::IdRef(id), Operand::LiteralString(name)], _) => names.offer(*id, name),
                (Op::Decorate, [Operand::IdRef(id), _, Operand::BuiltIn(built_in)], _) => {
                    names.offer(*id, &format!("gl_{built_in:?}"));
                }
                (_, _, Some(id)) => {
                    if let Some(name) = names.describe(instruction, id, scalars) {
                        names.offer(id, &name);
                    }
                }
                _ => {}
            }
        }
        names
    }

    /// The id as an operand, with its `%`.
    pub(super) fn of(&self, id: u32) -> String {
        format!("%{}", self.bare(id))
    }

    fn bare(&self, id: u32) -> String {
        self.by_id.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    /// Gives `id` a name like `wish`, unless it has one.
    fn offer(&mut self, id: u32, wish: &str) {
        if wish.is_empty() || wish.len() > MAX_LENGTH || self.by_id.contains_key(&id) {
            return;
        }
        let mut name: String = wish.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        if name.starts_with(|c: char| c.is_ascii_digit()) {
            name.insert(0, '_');
        }
        if self.taken.contains(&name) {
            name = format!("{name}_{id}");
        }
        if self.taken.insert(name.clone()) {
            self.by_id.insert(id, name);
        }
    }

    /// The name that a type or a constant earns from what it is.
    fn describe(&self, instruction: &SpirVInstruction, id: u32, scalars: &HashMap<u32, ScalarType>) -> Option<String> {
        use Operand::{IdRef, LiteralBit32, LiteralBit64};
        let constant = |bits: u64| {
            let value = numbers::spell(*scalars.get(&id)?, bits).replace('-', "n");
            Some(format!("{}_{value}", self.bare(instruction.result_type?)))
        };
        Some(match (instruction.opcode, &instruction.operands[..]) {
            (Op::TypeVoid, _) => "void".to_owned(),
            (Op::TypeBool | Op::TypeInt | Op::TypeFloat, _) => scalar_name(*scalars.get(&id)?),
            (Op::TypeVector, [IdRef(element), count]) => format!("v{count}{}", self.bare(*element)),
            (Op::TypeMatrix, [IdRef(column), count]) => format!("mat{count}{}", self.bare(*column)),
            (Op::TypeArray, [IdRef(element), IdRef(length)]) => {
                format!("_arr_{}_{}", self.bare(*element), self.bare(*length))
            }
            (Op::TypeRuntimeArray, [IdRef(element)]) => format!("_runtimearr_{}", self.bare(*element)),
            (Op::TypePointer, [class, IdRef(pointee)]) => format!("_ptr_{class}_{}", self.bare(*pointee)),
            (Op::TypeStruct, _) => format!("_struct_{id}"),
            (Op::ConstantTrue, _) => "true".to_owned(),
            (Op::ConstantFalse, _) => "false".to_owned(),
            (Op::Constant, [LiteralBit32(word)]) => constant((*word).into())?,
            (Op::Constant, [LiteralBit64(bits)]) => constant(*bits)?,
            _ => return None,
        })
    }
}

fn scalar_name(ty: ScalarType) -> String {
    match ty {
        ScalarType::Bool => "bool".to_owned(),
        ScalarType::Int { width, signed } => {
            let prefix = if signed { "" } else { "u" };
            match width {
                8 => format!("{prefix}char"),
                16 => format!("{prefix}short"),
                32 => format!("{prefix}int"),
                64 => format!("{prefix}long"),
                _ => format!("{prefix}int{width}"),
            }
        }
        ScalarType::Float { width: 16 } => "half".to_owned(),
        ScalarType::Float { width: 32 } => "float".to_owned(),
        ScalarType::Float { .. } => "double".to_owned(),
        ScalarType::OtherFloat { width } => format!("fp{width}"),
    }
}
