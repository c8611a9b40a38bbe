//! Putting a module's sections in the specification's order, and encoding them.

use std::borrow::Cow;
use std::collections::HashMap;

use rustc_hash::FxHashMap;

use super::{BuildError, SpirVModule};
use crate::header::Header;
use crate::{Op, Operand, SpirVInstruction, text};

/// A map's entries in the order of their keys, which a `HashMap`'s own order is not.
fn sorted<K: Ord + Copy, V>(map: &HashMap<K, V>) -> Vec<(K, &V)> {
    let mut entries: Vec<_> = map.iter().map(|(key, value)| (*key, value)).collect();
    entries.sort_unstable_by_key(|(key, _)| *key);
    entries
}

fn string(text: &str) -> Operand {
    Operand::LiteralString(text.to_owned())
}

impl SpirVModule {
    /// Every instruction, in the order of the binary.
    pub fn instructions(&self) -> Vec<SpirVInstruction> {
        self.layout().into_iter().map(Cow::into_owned).collect()
    }

    /// The exact length of [`to_words`](Self::to_words), header included.
    pub fn estimate_word_count(&self) -> u32 {
        (Header::WORDS + self.layout().iter().map(|instruction| instruction.word_count()).sum::<usize>()) as u32
    }

    /// The binary module.
    ///
    /// # Panics
    ///
    /// Where [`try_to_words`](Self::try_to_words) fails.
    pub fn to_words(&self) -> Vec<u32> {
        self.try_to_words().unwrap_or_else(|error| panic!("the module cannot be encoded: {error}"))
    }

    /// The binary module, as little-endian bytes.
    ///
    /// # Panics
    ///
    /// Where [`try_to_words`](Self::try_to_words) fails.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_words().into_iter().flat_map(u32::to_le_bytes).collect()
    }

    /// The binary module.
    ///
    /// # Errors
    ///
    /// If an instruction is longer than 65,535 words. Types, constants and function bodies are checked as they are
    /// built, so that takes a hand-made instruction, or a name or a list of that size.
    pub fn try_to_words(&self) -> Result<Vec<u32>, BuildError> {
        let layout = self.layout();
        let mut words = Vec::with_capacity(Header::WORDS + 5 * layout.len());
        words.extend(self.header(&layout).to_words());
        for instruction in &layout {
            instruction.encode(&mut words)?;
        }
        Ok(words)
    }

    /// The module as assembly text in spirv-dis's dialect, which spirv-as turns back into the same instructions.
    /// Ids are named after their debug names, types and values.
    pub fn emit_text(&self) -> String {
        let layout = self.layout();
        text::print(self.header(&layout), &layout.iter().map(Cow::as_ref).collect::<Vec<_>>())
    }

    fn header(&self, layout: &[Cow<'_, SpirVInstruction>]) -> Header {
        Header { version: self.version_for(layout), generator: self.generator, bound: self.bound }
    }

    /// The one list behind the binary, the text and the version.
    pub(super) fn layout(&self) -> Vec<Cow<'_, SpirVInstruction>> {
        let mut layout: Vec<_> = self.preamble().into_iter().map(Cow::Owned).collect();
        layout.extend(self.debug.instructions.iter().map(Cow::Borrowed));
        layout.extend(self.names_and_decorations().into_iter().map(Cow::Owned));
        layout.extend(self.globals().into_iter().map(Cow::Borrowed));
        // Declarations precede definitions.
        for has_body in [false, true] {
            for function in self.functions.iter().filter(|function| function.has_body() == has_body) {
                layout.extend(function.instructions().iter().map(Cow::Borrowed));
            }
        }
        layout
    }

    /// From the capabilities to the execution modes.
    fn preamble(&self) -> Vec<SpirVInstruction> {
        let plain = SpirVInstruction::without_result;
        let mut section = Vec::new();
        section.extend(self.capabilities.iter().map(|&capability| plain(Op::Capability, vec![capability.into()])));
        section.extend(self.extensions.iter().map(|name| plain(Op::Extension, vec![string(name)])));
        let mut imports: Vec<_> = self.ext_inst_imports.iter().map(|(name, &id)| (id, name)).collect();
        imports.sort_unstable();
        for (id, name) in imports {
            section.push(SpirVInstruction::new(Op::ExtInstImport, None, Some(id), vec![string(name)]));
        }
        section.push(plain(Op::MemoryModel, vec![self.memory_model.0.into(), self.memory_model.1.into()]));
        for (model, function, name, interface) in &self.entry_points {
            let mut operands = vec![(*model).into(), Operand::IdRef(*function), string(name)];
            operands.extend(interface.iter().copied().map(Operand::IdRef));
            section.push(plain(Op::EntryPoint, operands));
        }
        section.extend(self.execution_modes.iter().map(|(function, mode)| mode.instruction(*function)));
        section
    }

    fn names_and_decorations(&self) -> Vec<SpirVInstruction> {
        let plain = SpirVInstruction::without_result;
        let mut section = Vec::new();
        for (id, name) in sorted(&self.debug_names) {
            section.push(plain(Op::Name, vec![Operand::IdRef(id), string(name)]));
        }
        for ((id, member), name) in sorted(&self.member_names) {
            section.push(plain(Op::MemberName, vec![Operand::IdRef(id), member.into(), string(name)]));
        }
        for (id, decorations) in sorted(&self.decorations) {
            section.extend(decorations.iter().map(|decoration| decoration.instruction(id, None)));
        }
        for ((id, member), decorations) in sorted(&self.member_decorations) {
            section.extend(decorations.iter().map(|decoration| decoration.instruction(id, Some(member))));
        }
        section
    }

    /// Types, constants and variables, in that order except that each comes after whatever it uses.
    fn globals(&self) -> Vec<&SpirVInstruction> {
        let all: Vec<_> = self.types.iter().chain(&self.constants).chain(&self.global_vars).collect();
        let mut definitions = FxHashMap::with_capacity_and_hasher(all.len(), Default::default());
        let mut forward_pointers = FxHashMap::default();
        for (index, instruction) in all.iter().enumerate() {
            match (instruction.result_id, instruction.opcode) {
                (Some(id), _) => _ = definitions.insert(id, index),
                (None, Op::TypeForwardPointer) => forward_pointers.extend(instruction.used_ids().map(|id| (id, index))),
                (None, _) => {}
            }
        }
        let prerequisites = |index: usize| -> Vec<usize> {
            let user = all[index];
            // These types can use a pointer that is only announced, which is what breaks a cycle.
            let takes_announced =
                matches!(user.opcode, Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeForwardPointer);
            let announced = |id: u32| forward_pointers.get(&id);
            let used = user.used_ids().map(|id| announced(id).filter(|_| takes_announced).or(definitions.get(&id)));
            user.result_id.map(announced).into_iter().chain(used).flatten().copied().collect()
        };

        // A depth-first walk on a stack of its own, since hand-made chains can be of any length.
        let mut ordered = Vec::with_capacity(all.len());
        let mut seen = vec![false; all.len()];
        let mut stack = vec![(None, (0..all.len()).collect::<Vec<_>>().into_iter())];
        while let Some((user, remaining)) = stack.last_mut() {
            match remaining.next() {
                Some(next) if seen[next] => {}
                Some(next) => {
                    seen[next] = true;
                    stack.push((Some(next), prerequisites(next).into_iter()));
                }
                None => {
                    ordered.extend(user.map(|index| all[index]));
                    stack.pop();
                }
            }
        }
        ordered
    }
}
