//! Working out every constant of a module, in the order of their declaration.

use std::collections::{HashMap, HashSet};

use super::arithmetic;
use super::constants::{Constant, Constants};
use super::value::{Scalar, SpecializationConstant};
use crate::header::Header;
use crate::instruction::MAX_WORDS;
use crate::scalar::ScalarType;
use crate::{DecorationKind, Op, Operand, SpirVInstruction, Spirv};

/// The parts of composites that folding may create or copy, beyond one for each word of the module.
const BUDGET: usize = 1 << 18;
const MAX_PARTS: usize = MAX_WORDS - 3;
/// The component of a shuffle that has no source.
const UNDEFINED_COMPONENT: u32 = u32::MAX;

pub(super) struct Folder<'a> {
    spirv: &'a Spirv,
    given: &'a HashMap<u32, SpecializationConstant>,
    budget: usize,
    /// The new constants that the one in hand is made of.
    created: Vec<SpirVInstruction>,
    pub(super) bound: u32,
    pub(super) constants: Constants,
    /// The instructions that take the place of each specialization constant, the last under its id.
    pub(super) replacements: HashMap<u32, Vec<SpirVInstruction>>,
    /// The specialization constants that remain.
    pub(super) unfolded: HashSet<u32>,
}

impl<'a> Folder<'a> {
    pub(super) fn run(spirv: &'a Spirv, given: &'a HashMap<u32, SpecializationConstant>) -> Self {
        let mut folder = Self {
            spirv,
            given,
            budget: BUDGET + spirv.words.len(),
            created: Vec::new(),
            bound: spirv.header.bound,
            constants: Constants::default(),
            replacements: HashMap::new(),
            unfolded: HashSet::new(),
        };
        for global in &spirv.sections.globals {
            if let (Some(ty), Some(id)) = (global.result_type, global.result_id) {
                folder.visit(global, ty, id);
            }
        }
        folder
    }

    fn visit(&mut self, instruction: &SpirVInstruction, ty: u32, id: u32) {
        let value = self.evaluate(instruction, ty, id);
        if instruction.is_specialization() {
            match &value {
                Some(value) => {
                    self.created.push(declaration(value, ty, id));
                    self.replacements.insert(id, std::mem::take(&mut self.created));
                }
                None => {
                    self.created.clear();
                    self.unfolded.insert(id);
                }
            }
        }
        self.constants.0.extend(value.map(|value| (id, value)));
    }

    fn evaluate(&mut self, instruction: &SpirVInstruction, ty: u32, id: u32) -> Option<Constant> {
        if instruction.used_ids().any(|used| self.unfolded.contains(&used)) {
            return None;
        }
        let bits = match (instruction.opcode, &instruction.operands[..]) {
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => 1,
            (Op::ConstantFalse | Op::SpecConstantFalse, _) => 0,
            (Op::Constant | Op::SpecConstant, [Operand::LiteralBit32(word)]) => (*word).into(),
            (Op::Constant | Op::SpecConstant, [Operand::LiteralBit64(bits)]) => *bits,
            (Op::ConstantNull | Op::Undef, _) => return Some(self.zero(ty)),
            (Op::ConstantComposite | Op::SpecConstantComposite, parts) => {
                return Some(Constant::Composite(parts.iter().filter_map(Operand::id_ref_any).collect()));
            }
            (Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT, [Operand::IdRef(part)]) => {
                return Some(Constant::Replicated(*part));
            }
            (Op::SpecConstantOp, [Operand::LiteralSpecConstantOpInteger(op), operands @ ..]) => {
                let value = self.operation(*op, ty, operands)?;
                return self.charge(&value).map(|()| value);
            }
            _ => return None,
        };
        let scalar = self.spirv.scalar_type(ty)?;
        let spec_id = self.spirv.ids.get(id)?.own.number(DecorationKind::SpecId);
        let given = spec_id.filter(|_| instruction.is_specialization()).and_then(|spec_id| self.given.get(&spec_id));
        let given = given.and_then(|&value| Scalar::from(value).cast(scalar));
        Some(Constant::Scalar(given.unwrap_or(Scalar::new(scalar, bits))))
    }

    fn operation(&mut self, op: Op, ty: u32, operands: &[Operand]) -> Option<Constant> {
        let ids: Vec<u32> = operands.iter().filter_map(Operand::id_ref_any).collect();
        let literal = |operand: &Operand| if let Operand::LiteralBit32(word) = operand { Some(*word) } else { None };
        let indices: Vec<u32> = operands.iter().filter_map(literal).collect();
        match (op, &ids[..]) {
            (Op::CompositeExtract, &[composite]) => self.extract(ty, composite, &indices),
            (Op::CompositeInsert, &[object, composite]) => self.insert(ty, object, composite, &indices),
            (Op::VectorShuffle, &[first, second]) => self.shuffle(ty, [first, second], &indices),
            (Op::Select, &[condition, a, b]) if self.constants.scalar(condition).is_some() => {
                self.value(if self.constants.scalar(condition)?.bits != 0 { a } else { b })
            }
            _ => match self.spirv.scalar_type(ty) {
                Some(scalar) => self.scalar_operation(op, scalar, &ids),
                None => self.componentwise(op, ty, &ids),
            },
        }
    }

    fn scalar_operation(&self, op: Op, ty: ScalarType, ids: &[u32]) -> Option<Constant> {
        let arguments: Vec<Scalar> = ids.iter().map(|&id| self.constants.scalar(id)).collect::<Option<_>>()?;
        arithmetic::apply(op, ty, &arguments).map(Constant::Scalar)
    }

    fn componentwise(&mut self, op: Op, ty: u32, ids: &[u32]) -> Option<Constant> {
        let types = self.part_types(ty)?;
        let arguments: Vec<Vec<u32>> = ids.iter().map(|&id| self.parts(id)).collect::<Option<_>>()?;
        let mut parts = Vec::new();
        for (index, &part_type) in types.iter().enumerate() {
            let lane: Vec<u32> = arguments.iter().map(|parts| parts.get(index).copied()).collect::<Option<_>>()?;
            let value = self.scalar_operation(op, self.spirv.scalar_type(part_type)?, &lane)?;
            parts.push(self.create(part_type, value)?);
        }
        Some(Constant::Composite(parts.into()))
    }

    fn extract(&self, ty: u32, mut id: u32, indices: &[u32]) -> Option<Constant> {
        for &index in indices {
            id = match self.constants.0.get(&id)? {
                Constant::Composite(parts) => *parts.get(index as usize)?,
                Constant::Replicated(part) => *part,
                Constant::Null => return Some(self.zero(ty)),
                Constant::Scalar(_) => return None,
            };
        }
        self.value(id)
    }

    fn insert(&mut self, mut ty: u32, object: u32, mut id: u32, indices: &[u32]) -> Option<Constant> {
        // Down to the place, keeping each level's parts; then back up, making each level anew.
        let mut levels = Vec::new();
        for &index in indices {
            let index = index as usize;
            let parts = self.parts_of_type(id, ty)?;
            id = *parts.get(index)?;
            let part_type = *self.part_types(ty)?.get(index)?;
            levels.push((std::mem::replace(&mut ty, part_type), parts, index));
        }
        let mut inner = object;
        while let Some((ty, mut parts, index)) = levels.pop() {
            parts[index] = inner;
            let value = Constant::Composite(parts.into());
            if levels.is_empty() {
                return Some(value);
            }
            inner = self.create(ty, value)?;
        }
        self.value(object)
    }

    fn shuffle(&mut self, ty: u32, [first, second]: [u32; 2], indices: &[u32]) -> Option<Constant> {
        let element = *self.part_types(ty)?.first()?;
        let sources = [self.parts(first)?, self.parts(second)?].concat();
        let pick = |&index: &u32| match index {
            UNDEFINED_COMPONENT => self.create(element, self.zero(element)),
            _ => sources.get(index as usize).copied(),
        };
        indices.iter().map(pick).collect::<Option<_>>().map(Constant::Composite)
    }

    fn value(&self, id: u32) -> Option<Constant> {
        self.constants.0.get(&id).cloned()
    }

    fn zero(&self, ty: u32) -> Constant {
        self.spirv.scalar_type(ty).map_or(Constant::Null, |scalar| Constant::Scalar(Scalar::new(scalar, 0)))
    }

    /// The ids of the parts of `id`, which the module itself declares.
    fn parts(&mut self, id: u32) -> Option<Vec<u32>> {
        self.parts_of_type(id, self.spirv.ids.get(id)?.definition.result_type?)
    }

    /// The ids of the parts of `id`. Those of a null are created.
    fn parts_of_type(&mut self, id: u32, ty: u32) -> Option<Vec<u32>> {
        let types = self.part_types(ty)?;
        match self.value(id)? {
            Constant::Composite(parts) => (parts.len() == types.len()).then(|| parts.to_vec()),
            Constant::Replicated(part) => Some(vec![part; types.len()]),
            Constant::Scalar(_) => None,
            Constant::Null => {
                let mut parts = Vec::new();
                for run in types.chunk_by(|a, b| a == b) {
                    parts.extend(std::iter::repeat_n(self.create(run[0], self.zero(run[0]))?, run.len()));
                }
                Some(parts)
            }
        }
    }

    /// The type of each part of the composite type `ty`.
    fn part_types(&mut self, ty: u32) -> Option<Vec<u32>> {
        let definition = self.spirv.ids.get(ty)?.definition();
        let count = match (definition.opcode, &definition.operands[..]) {
            (Op::TypeVector | Op::TypeMatrix, [_, Operand::LiteralBit32(count)]) => *count as usize,
            (Op::TypeArray, [_, Operand::IdRef(length)]) => self.constants.count(*length)? as usize,
            (Op::TypeStruct, members) => members.len(),
            _ => return None,
        };
        self.budget = self.budget.checked_sub(count).filter(|_| count <= MAX_PARTS)?;
        let mut listed = definition.used_ids();
        Some(if definition.opcode == Op::TypeStruct { listed.collect() } else { vec![listed.next()?; count] })
    }

    fn charge(&mut self, value: &Constant) -> Option<()> {
        let cost = if let Constant::Composite(parts) = value { parts.len() } else { 1 };
        self.budget = self.budget.checked_sub(cost)?;
        Some(())
    }

    /// Declares a new constant, ahead of the one in hand.
    fn create(&mut self, ty: u32, value: Constant) -> Option<u32> {
        self.charge(&value)?;
        let id = Some(self.bound).filter(|&id| id < Header::MAX_BOUND)?;
        self.bound += 1;
        self.created.push(declaration(&value, ty, id));
        self.constants.0.insert(id, value);
        Some(id)
    }
}

fn declaration(value: &Constant, ty: u32, id: u32) -> SpirVInstruction {
    let (opcode, operands) = match value {
        Constant::Scalar(scalar) => scalar.ty.constant(scalar.bits),
        Constant::Composite(parts) => (Op::ConstantComposite, parts.iter().copied().map(Operand::IdRef).collect()),
        Constant::Replicated(part) => (Op::ConstantCompositeReplicateEXT, vec![Operand::IdRef(*part)]),
        Constant::Null => (Op::ConstantNull, vec![]),
    };
    SpirVInstruction::new(opcode, Some(ty), Some(id), operands)
}
