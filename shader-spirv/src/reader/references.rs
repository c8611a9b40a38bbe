//! Checking that ids refer to what they must, so that no later walk meets a gap or a cycle.

use std::collections::HashSet;
use std::sync::Arc;

use super::ids::Ids;
use super::{Id, Located, SpirvError, SpirvErrorKind as Kind};
use crate::{AddressingModel, Op, Operand, SpirVInstruction, StorageClass};

/// Returns the pointer types that are announced ahead of their definition.
pub(super) fn check(
    instructions: &[Arc<Located>],
    ids: &Ids,
    addressing: AddressingModel,
) -> Result<HashSet<u32>, SpirvError> {
    let mut checker = Checker { ids, addressing, announced: HashSet::new() };
    for located in instructions {
        checker.visit(located).map_err(|kind| kind.at(located.offset))?;
    }
    Ok(checker.announced)
}

struct Checker<'a> {
    ids: &'a Ids,
    addressing: AddressingModel,
    announced: HashSet<u32>,
}

impl Checker<'_> {
    fn visit(&mut self, user: &Located) -> Result<(), Kind> {
        if let (Op::TypeForwardPointer, &[Operand::IdRef(id), Operand::StorageClass(class)]) =
            (user.opcode, &user.operands[..])
        {
            return self.announce(id, class);
        }
        let is_declaration = user.opcode.is_type() || user.opcode.is_constant();
        for id in user.used_ids() {
            let definition = self.definition(id)?;
            if is_declaration && definition.offset >= user.offset && !self.announced.contains(&id) {
                return Err(Kind::ForwardReference(Id(id)));
            }
        }
        if let Some(ty) = user.result_type {
            self.expect(ty, "a type", |it| it.opcode.is_type())?;
        }
        let mut used = user.operands.iter().filter_map(Operand::id_ref_any);
        let is_function = |it: &SpirVInstruction| it.opcode == Op::Function;
        match user.opcode {
            Op::FunctionCall => used.take(1).try_for_each(|id| self.expect(id, "a function", is_function)),
            Op::EntryPoint => {
                used.by_ref().take(1).try_for_each(|id| self.expect(id, "a function", is_function))?;
                used.try_for_each(|id| self.expect(id, "a variable", SpirVInstruction::is_variable))
            }
            _ => Ok(()),
        }
    }

    fn announce(&mut self, id: u32, class: StorageClass) -> Result<(), Kind> {
        let physical = matches!(self.addressing, AddressingModel::Physical32 | AddressingModel::Physical64);
        if class != StorageClass::PhysicalStorageBuffer && !physical {
            return Err(Kind::ForwardReference(Id(id)));
        }
        self.expect(id, "a pointer type of the announced storage class", |it| {
            it.opcode == Op::TypePointer && it.operands.first() == Some(&class.into())
        })?;
        self.announced.insert(id);
        Ok(())
    }

    fn definition(&self, id: u32) -> Result<&Located, Kind> {
        self.ids.get(id).map(|info| &*info.definition).ok_or(Kind::UndefinedId(Id(id)))
    }

    fn expect(&self, id: u32, expected: &'static str, test: impl Fn(&SpirVInstruction) -> bool) -> Result<(), Kind> {
        let definition = self.definition(id)?;
        if definition.is_unknown() || test(definition) {
            Ok(())
        } else {
            Err(Kind::WrongKindOfId { id: Id(id), expected })
        }
    }
}
