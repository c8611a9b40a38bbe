//! Declaring and interning constants.

use rustc_hash::FxHashMap;

use super::{BuildError, SpirVModule, Value};
use crate::scalar::ScalarType;
use crate::{Decoration, Op, Operand, SpirVInstruction, SpirVType};

#[derive(Clone, Debug, Default)]
pub(super) struct KnownConstants {
    /// The id of each constant, by its instruction without a result id.
    declared: FxHashMap<SpirVInstruction, u32>,
    /// The id and the instruction of each specialization constant, by `SpecId`.
    specialized: FxHashMap<u32, (u32, SpirVInstruction)>,
    /// Where each constant is in `SpirVModule::constants`.
    positions: FxHashMap<u32, usize>,
}

fn unnumbered(opcode: Op, ty: u32, operands: Vec<Operand>) -> SpirVInstruction {
    SpirVInstruction::new(opcode, Some(ty), None, operands)
}

impl SpirVModule {
    /// The constant of the scalar type `ty` whose representation is the low bits of `bits`.
    ///
    /// Bits past the type's width are ignored, so `-1i8` may be given as `0xFF` or as `u64::MAX`. A float is given by
    /// its `to_bits`, which keeps `-0.0` and each NaN apart. A bool is true unless `bits` is 0.
    ///
    /// # Errors
    ///
    /// If `ty` is not a scalar type.
    pub fn constant(&mut self, ty: u32, bits: u64) -> Result<Value, BuildError> {
        let (opcode, operands) = self.scalar_type(ty)?.constant(bits);
        Ok(self.intern_constant(unnumbered(opcode, ty, operands)))
    }

    /// A `bool` constant.
    pub fn constant_bool(&mut self, value: bool) -> Value {
        let ty = self.scalar_type_id(&SpirVType::Bool);
        self.intern_constant(unnumbered(if value { Op::ConstantTrue } else { Op::ConstantFalse }, ty, vec![]))
    }

    /// A `u32` constant. Scopes and memory semantics are passed as these.
    pub fn constant_u32(&mut self, value: u32) -> Value {
        self.constant_word(&SpirVType::U32, value)
    }

    /// An `i32` constant.
    pub fn constant_i32(&mut self, value: i32) -> Value {
        self.constant_word(&SpirVType::I32, value.cast_unsigned())
    }

    /// An `f32` constant.
    pub fn constant_f32(&mut self, value: f32) -> Value {
        self.constant_word(&SpirVType::F32, value.to_bits())
    }

    /// The vector, matrix, array or struct of type `ty` made of `parts`. If any part is a specialization constant,
    /// so is the result.
    ///
    /// # Errors
    ///
    /// If `parts` are not constants of the number and types that `ty` has, or are too many for one instruction.
    pub fn constant_composite(&mut self, ty: u32, parts: &[Value]) -> Result<Value, BuildError> {
        let refuse = |rule| BuildError::ImpossibleConstant { ty, rule };
        let definition = self.type_definition(ty)?;
        let count = match (definition.opcode, definition.operands.as_slice()) {
            (Op::TypeVector | Op::TypeMatrix, [_, Operand::LiteralBit32(count)]) => Some(*count as usize),
            (Op::TypeArray, [_, Operand::IdRef(length)]) => self.plain_word(*length).map(|length| length as usize),
            (Op::TypeStruct, members) => Some(members.len()),
            _ => {
                return Err(refuse("a composite constant is a vector, a matrix, a struct or an array of fixed length"));
            }
        };
        if count.is_some_and(|count| count != parts.len()) {
            return Err(refuse("a composite constant has one part for each component, column, element or member"));
        }
        let mut opcode = Op::ConstantComposite;
        for (index, part) in parts.iter().enumerate() {
            let part = self.constant_definition(part.id()).ok_or(refuse("the parts of a constant are constants"))?;
            let expected = &definition.operands[if definition.opcode == Op::TypeStruct { index } else { 0 }];
            if part.result_type != expected.id_ref_any() {
                return Err(refuse("each part of a composite constant has the type declared for it"));
            }
            if part.is_specialization() {
                opcode = Op::SpecConstantComposite;
            }
        }
        let instruction = unnumbered(opcode, ty, parts.iter().map(|&part| part.into()).collect());
        SpirVInstruction { result_id: Some(0), ..instruction.clone() }.check_length()?;
        Ok(self.intern_constant(instruction))
    }

    /// The constant of type `ty` that is zero throughout.
    ///
    /// # Errors
    ///
    /// If `ty` has no zero, as void, images and runtime arrays have none.
    pub fn constant_null(&mut self, ty: u32) -> Result<Value, BuildError> {
        match self.type_definition(ty)?.opcode {
            Op::TypeVoid
            | Op::TypeFunction
            | Op::TypeRuntimeArray
            | Op::TypeImage
            | Op::TypeSampler
            | Op::TypeSampledImage
            | Op::TypeAccelerationStructureKHR
            | Op::TypeRayQueryKHR => {
                let rule = "void, functions, runtime arrays and opaque types have no null value";
                Err(BuildError::ImpossibleConstant { ty, rule })
            }
            _ => Ok(self.intern_constant(unnumbered(Op::ConstantNull, ty, vec![]))),
        }
    }

    /// An undefined value of type `ty`.
    ///
    /// # Errors
    ///
    /// If `ty` is void or not a type.
    pub fn undef(&mut self, ty: u32) -> Result<Value, BuildError> {
        match self.type_definition(ty)?.opcode {
            Op::TypeVoid => Err(BuildError::ImpossibleConstant { ty, rule: "void has no values" }),
            _ => Ok(self.intern_constant(unnumbered(Op::Undef, ty, vec![]))),
        }
    }

    /// The specialization constant that the host sets as `spec_id`. `default_bits` are read as by
    /// [`constant`](Self::constant).
    ///
    /// # Errors
    ///
    /// If `ty` is not a scalar type, or `spec_id` already has another type or default.
    pub fn spec_constant(&mut self, ty: u32, spec_id: u32, default_bits: u64) -> Result<Value, BuildError> {
        let instruction = match self.scalar_type(ty)?.constant(default_bits) {
            (Op::ConstantTrue, operands) => unnumbered(Op::SpecConstantTrue, ty, operands),
            (Op::ConstantFalse, operands) => unnumbered(Op::SpecConstantFalse, ty, operands),
            (_, operands) => unnumbered(Op::SpecConstant, ty, operands),
        };
        match self.known_constants.specialized.get(&spec_id) {
            Some((id, earlier)) if *earlier == instruction => Ok(Value::from_id(*id)),
            Some(_) => Err(BuildError::SpecIdTaken(spec_id)),
            None => {
                let id = self.declare_constant(instruction.clone());
                self.decorate(id, Decoration::SpecId(spec_id));
                self.known_constants.specialized.insert(spec_id, (id, instruction));
                Ok(Value::from_id(id))
            }
        }
    }

    /// The constant of type `ty` that `op` computes from `operands` once the module is specialized.
    ///
    /// # Errors
    ///
    /// If `ty` is not a type.
    pub fn spec_constant_op(&mut self, ty: u32, op: Op, mut operands: Vec<Operand>) -> Result<Value, BuildError> {
        self.type_definition(ty)?;
        operands.insert(0, Operand::LiteralSpecConstantOpInteger(op));
        Ok(self.intern_constant(unnumbered(Op::SpecConstantOp, ty, operands)))
    }

    /// Adds a constant as it is. Later requests for an equal one reuse it, unless it is a specialization constant.
    pub fn add_constant(&mut self, instruction: SpirVInstruction) {
        self.claim_id(&instruction);
        if let Some(id) = instruction.result_id {
            if !instruction.is_specialization() {
                let key = SpirVInstruction { result_id: None, ..instruction.clone() };
                self.known_constants.declared.entry(key).or_insert(id);
            }
            self.known_constants.positions.insert(id, self.constants.len());
        }
        self.constants.push(instruction);
    }

    /// The length of an array that the host sets as `spec_id`: a `u32`, unless that id is an `i32` already.
    pub(super) fn spec_length(&mut self, spec_id: u32, default: u32) -> Result<Value, BuildError> {
        let earlier = self.known_constants.specialized.get(&spec_id).and_then(|(_, constant)| constant.result_type);
        let ty = earlier.filter(|&ty| matches!(self.scalar_type(ty), Ok(ScalarType::Int { .. })));
        let ty = ty.unwrap_or_else(|| self.scalar_type_id(&SpirVType::U32));
        self.spec_constant(ty, spec_id, default.into())
    }

    pub(super) fn scalar_type(&self, ty: u32) -> Result<ScalarType, BuildError> {
        let definition = self.type_definition(ty)?;
        ScalarType::declared_by(definition.opcode, &definition.operands)
            .ok_or(BuildError::ImpossibleConstant { ty, rule: "only a bool, an integer or a float is made from bits" })
    }

    pub(super) fn constant_definition(&self, id: u32) -> Option<&SpirVInstruction> {
        let defines = |instruction: &&SpirVInstruction| instruction.result_id == Some(id);
        let indexed = self.known_constants.positions.get(&id).and_then(|&at| self.constants.get(at)).filter(defines);
        indexed.or_else(|| self.constants.iter().find(defines))
    }

    /// The value of `id`, if it is a plain constant of one word.
    fn plain_word(&self, id: u32) -> Option<u32> {
        let constant = self.constant_definition(id)?;
        match (constant.opcode, constant.operands.as_slice()) {
            (Op::Constant, [Operand::LiteralBit32(word)]) => Some(*word),
            _ => None,
        }
    }

    fn constant_word(&mut self, ty: &SpirVType, word: u32) -> Value {
        let ty = self.scalar_type_id(ty);
        self.intern_constant(unnumbered(Op::Constant, ty, vec![Operand::LiteralBit32(word)]))
    }

    fn intern_constant(&mut self, instruction: SpirVInstruction) -> Value {
        if let Some(&id) = self.known_constants.declared.get(&instruction) {
            return Value::from_id(id);
        }
        let id = self.declare_constant(instruction.clone());
        self.known_constants.declared.insert(instruction, id);
        Value::from_id(id)
    }

    fn declare_constant(&mut self, instruction: SpirVInstruction) -> u32 {
        let id = self.fresh_id();
        self.known_constants.positions.insert(id, self.constants.len());
        self.constants.push(SpirVInstruction { result_id: Some(id), ..instruction });
        id
    }
}
