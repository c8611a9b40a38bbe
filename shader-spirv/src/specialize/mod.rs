//! Turning specialization constants into plain ones.

mod arithmetic;
mod constants;
mod fold;
mod value;

use std::collections::HashMap;

pub(crate) use constants::Constants;
pub use value::SpecializationConstant;

use crate::header::Header;
use crate::reader::Located;
use crate::scalar::ScalarType;
use crate::{DecorationKind, Id, Op, Operand, Spirv, SpirvError, SpirvErrorKind as Kind};
use fold::Folder;
use value::Scalar;

/// A constant that the host can set.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpecConstantInfo {
    /// The constant.
    pub id: Id,
    /// The number by which the host sets it.
    pub spec_id: u32,
    /// Its debug name.
    pub name: Option<String>,
    /// The value that it has unless it is set, which also gives its type.
    pub default: SpecializationConstant,
}

impl Spirv {
    /// The constants that the host can set, in the order of their `SpecId`s.
    pub fn specialization_constants(&self) -> Vec<SpecConstantInfo> {
        let describe = |id: u32| {
            let spec_id = self.spec_id(id)?;
            let name = self.ids.get(id)?.own.name();
            Some(SpecConstantInfo { id: Id(id), spec_id, name, default: self.defaults.scalar(id)?.into() })
        };
        let mut constants: Vec<_> = self.iter_global().filter_map(|global| describe(global.result_id?)).collect();
        constants.sort_by_key(|constant| constant.spec_id);
        constants
    }

    /// Turns every specialization constant into a plain one: the value in `values` under its `SpecId`, or else its
    /// default. Composites and `OpSpecConstantOp` are folded, and every id keeps its meaning.
    ///
    /// It never fails. An id that the module lacks is ignored, as in Vulkan; a value of another type is converted as
    /// by `as`; an operation that has no plain result, such as one on pointers, stays.
    /// [`try_apply_specialization`](Self::try_apply_specialization) reports each of those.
    pub fn apply_specialization(&mut self, values: &HashMap<u32, SpecializationConstant>) {
        // Only a module whose constants contradict their types can fail to be read back.
        if let Ok(specialized) = self.rewritten(&Folder::run(self, values)) {
            *self = specialized;
        }
    }

    /// Like [`apply_specialization`](Self::apply_specialization), but strict.
    ///
    /// # Errors
    ///
    /// If no constant has one of the ids, a value differs from its constant's type in more than signedness, an
    /// operation cannot be folded, or an array's length comes out below 1. The module is then unchanged.
    pub fn try_apply_specialization(
        &mut self,
        values: &HashMap<u32, SpecializationConstant>,
    ) -> Result<(), SpirvError> {
        self.check_values(values)?;
        let folder = Folder::run(self, values);
        for global in &self.sections.globals {
            if let Some(id) = global.result_id.filter(|id| folder.unfolded.contains(id)) {
                return Err(Kind::Unfoldable(Id(id)).at(global.offset));
            }
            if let (Op::TypeArray, &[_, Operand::IdRef(length)]) = (global.opcode, &global.operands[..])
                && folder.replacements.contains_key(&length)
                && folder.constants.count(length).is_none()
            {
                return Err(Kind::WrongKindOfId { id: Id(length), expected: ARRAY_LENGTH }.at(global.offset));
            }
        }
        *self = self.rewritten(&folder)?;
        Ok(())
    }

    /// The `SpecId` of `id`, if the host can set it.
    pub(crate) fn spec_id(&self, id: u32) -> Option<u32> {
        let info = self.ids.get(id).filter(|info| info.definition.is_specialization())?;
        info.own.number(DecorationKind::SpecId)
    }

    fn scalar_type(&self, ty: u32) -> Option<ScalarType> {
        let definition = self.ids.get(ty)?.definition();
        ScalarType::declared_by(definition.opcode, &definition.operands)
    }

    fn check_values(&self, values: &HashMap<u32, SpecializationConstant>) -> Result<(), SpirvError> {
        let constants = self.specialization_constants();
        let is_unknown = |id: &&u32| constants.binary_search_by_key(*id, |constant| constant.spec_id).is_err();
        if let Some(&spec_id) = values.keys().filter(is_unknown).min() {
            return Err(Kind::UnknownSpecId(spec_id).at(self.words.len()));
        }
        for SpecConstantInfo { id, spec_id, default, .. } in constants {
            if let Some(&given) = values.get(&spec_id)
                && !Scalar::from(given).fits(Scalar::from(default).ty)
            {
                let mismatch = Kind::SpecTypeMismatch { spec_id, expected: self.type_of(id)?, given };
                return Err(mismatch.at(self.id(id).definition.offset));
            }
        }
        Ok(())
    }

    /// The module with the folder's replacements. Every other instruction keeps its words.
    fn rewritten(&self, folder: &Folder<'_>) -> Result<Self, SpirvError> {
        let mut words = Header { bound: folder.bound, ..self.header }.to_words().to_vec();
        for located in self.instructions.iter().filter(|located| !is_obsolete(located, folder)) {
            match located.result_id.and_then(|id| folder.replacements.get(&id)) {
                Some(replacements) => {
                    let encoded = replacements.iter().try_for_each(|instruction| instruction.encode(&mut words));
                    encoded.map_err(|_| Kind::TooComplex("a folded constant is too long").at(located.offset))?;
                }
                None => {
                    let length = (self.words[located.offset] >> 16) as usize;
                    words.extend_from_slice(&self.words[located.offset..][..length]);
                }
            }
        }
        Self::read(words)
    }
}

/// What the constant that sizes an array must be.
pub(crate) const ARRAY_LENGTH: &str = "an array's length: an integer constant from 1 to 4294967295";

/// Whether an instruction is a decoration that a plain constant cannot have.
fn is_obsolete(instruction: &Located, folder: &Folder<'_>) -> bool {
    use DecorationKind as D;
    match (instruction.opcode, &instruction.operands[..]) {
        (Op::Decorate, [_, Operand::Decoration(D::SpecId), _]) => true,
        (Op::Decorate, [Operand::IdRef(target), Operand::Decoration(kind), ..]) => {
            matches!(kind, D::NoSignedWrap | D::NoUnsignedWrap | D::NoContraction | D::FPFastMathMode)
                && folder.replacements.contains_key(target)
        }
        _ => false,
    }
}
