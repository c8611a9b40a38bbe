//! What a module says about each id.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use super::{Located, SpirvError, SpirvErrorKind as Kind};
use crate::{Decoration, DecorationKind, Op, Operand, SpirVInstruction, grammar};

/// An id in a module that was read. `Id::from` makes one of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub(crate) u32);

impl From<u32> for Id {
    fn from(id: u32) -> Self {
        Self(id)
    }
}

impl From<Id> for u32 {
    fn from(id: Id) -> Self {
        id.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

/// The definition, names and decorations of an id.
#[derive(Clone, Debug)]
pub struct IdInfo {
    pub(crate) definition: Arc<Located>,
    pub(crate) own: MemberInfo,
    members: Vec<MemberInfo>,
}

impl IdInfo {
    /// The instruction that defines the id.
    pub fn definition(&self) -> &SpirVInstruction {
        &self.definition
    }

    /// The debug names. There is seldom more than one.
    pub fn names(&self) -> &[String] {
        self.own.names()
    }

    /// The decorations, with those that come through decoration groups.
    pub fn decorations(&self) -> &[Decoration] {
        self.own.decorations()
    }

    /// One entry for each member if the id is a struct type, otherwise none.
    pub fn members(&self) -> &[MemberInfo] {
        &self.members
    }
}

/// The names and decorations of a struct's member.
#[derive(Clone, Debug, Default)]
pub struct MemberInfo {
    names: Vec<String>,
    decorations: Vec<Decoration>,
    /// What a copy of the names and decorations costs: one for each, and more for a long one.
    pub(crate) weight: usize,
}

impl MemberInfo {
    /// The debug names. There is seldom more than one.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The decorations, with those that come through decoration groups.
    pub fn decorations(&self) -> &[Decoration] {
        &self.decorations
    }

    /// The first name that is not empty.
    pub(crate) fn name(&self) -> Option<String> {
        self.names.iter().find(|name| !name.is_empty()).cloned()
    }

    pub(crate) fn has(&self, decoration: &Decoration) -> bool {
        self.decorations.contains(decoration)
    }

    /// The operand of the decoration `kind`, which is one number.
    pub(crate) fn number(&self, kind: DecorationKind) -> Option<u32> {
        match self.decorations.iter().find(|decoration| decoration.kind() == kind)?.operands()[..] {
            [Operand::LiteralBit32(number)] => Some(number),
            _ => None,
        }
    }
}

/// Every defined id. It is a map, so that a large bound costs nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ids(HashMap<u32, IdInfo>);

/// The weight of the decorations that groups may add to a module.
const GROUP_BUDGET: usize = 1 << 18;

impl Ids {
    /// Takes an unknown instruction to define the first of its first two operands that nothing else does.
    pub(super) fn guess_unknown_results(instructions: &mut [Located], bound: u32) {
        if !instructions.iter().any(|located| located.is_unknown()) {
            return;
        }
        let mut defined: HashSet<u32> = instructions.iter().filter_map(|located| located.result_id).collect();
        for Located { instruction, .. } in instructions.iter_mut().filter(|located| located.is_unknown()) {
            let words: Vec<u32> = instruction.unknown_words().take(3).collect();
            if grammar::may_have_result(words[0] & 0xFFFF) {
                instruction.result_id =
                    words[1..].iter().copied().find(|id| (1..bound).contains(id) && defined.insert(*id));
            }
        }
    }

    pub(super) fn define(instructions: &[Arc<Located>], bound: u32) -> Result<Self, SpirvError> {
        let mut ids = HashMap::with_capacity(instructions.len());
        for located in instructions {
            if let Some(id) = located.used_ids().chain(located.result_id).find(|id| !(1..bound).contains(id)) {
                return Err(Kind::IdOutOfBounds(id).at(located.offset));
            }
            let Some(id) = located.result_id else { continue };
            let member_count = if located.opcode == Op::TypeStruct { located.operands.len() } else { 0 };
            let members = vec![MemberInfo::default(); member_count];
            if ids.insert(id, IdInfo { definition: located.clone(), own: MemberInfo::default(), members }).is_some() {
                return Err(Kind::DuplicateId(Id(id)).at(located.offset));
            }
        }
        Ok(Self(ids))
    }

    pub(crate) fn get(&self, id: u32) -> Option<&IdInfo> {
        self.0.get(&id)
    }

    /// Attaches names and decorations to their targets.
    pub(super) fn annotate(&mut self, instructions: &[Arc<Located>]) -> Result<(), SpirvError> {
        let mut budget = GROUP_BUDGET;
        for located in instructions {
            let attached = match located.opcode {
                Op::GroupDecorate | Op::GroupMemberDecorate => self.apply_group(located, &mut budget),
                op if op.is_annotation() || matches!(op, Op::Name | Op::MemberName) => self.attach(located),
                _ => Ok(()),
            };
            attached.map_err(|kind| kind.at(located.offset))?;
        }
        Ok(())
    }

    fn attach(&mut self, instruction: &SpirVInstruction) -> Result<(), Kind> {
        let (target, rest) = self.target(&instruction.operands)?;
        let Some(target) = target else { return Ok(()) };
        match rest {
            [Operand::LiteralString(name)] => target.names.push(name.clone()),
            [Operand::Decoration(kind), operands @ ..] => {
                target.decorations.push(Decoration::new(*kind, operands.to_vec()));
            }
            _ => {}
        }
        target.weight += instruction.word_count().div_ceil(16);
        Ok(())
    }

    fn apply_group(&mut self, instruction: &SpirVInstruction, budget: &mut usize) -> Result<(), Kind> {
        let (Some(group), mut rest) = self.target(&instruction.operands)? else { return Ok(()) };
        let weight = group.weight;
        let too_many = Kind::TooComplex("its decoration groups expand to over 262144 decorations");
        *budget = budget.checked_sub(weight.saturating_mul(rest.len().max(1))).ok_or(too_many)?;
        let decorations = group.decorations.clone();
        while let (Some(target), after) = self.target(rest)? {
            target.decorations.extend_from_slice(&decorations);
            target.weight += weight;
            rest = after;
        }
        Ok(())
    }

    /// The id or member that `operands` start with, and the operands after it.
    fn target<'a>(&mut self, operands: &'a [Operand]) -> Result<(Option<&mut MemberInfo>, &'a [Operand]), Kind> {
        let [Operand::IdRef(id), rest @ ..] = operands else { return Ok((None, operands)) };
        let info = self.0.get_mut(id).ok_or(Kind::UndefinedId(Id(*id)))?;
        match rest {
            [Operand::LiteralBit32(index), rest @ ..] => match info.members.get_mut(*index as usize) {
                Some(member) => Ok((Some(member), rest)),
                None => Err(Kind::WrongKindOfId { id: Id(*id), expected: "a struct with a member at that index" }),
            },
            _ => Ok((Some(&mut info.own), rest)),
        }
    }
}
