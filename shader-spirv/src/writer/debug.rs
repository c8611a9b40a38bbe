//! Debug information: names, strings and source text.

use rustc_hash::FxHashMap;

use super::SpirVModule;
use crate::instruction::MAX_WORDS;
use crate::{Op, Operand, SourceLanguage, SpirVInstruction};

/// The longest string that fits in any debug instruction beside its other operands.
const MAX_STRING_BYTES: usize = (MAX_WORDS - 5) * 4;

/// The name of a source file, which [`Block::line`](crate::Block::line) refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceFile(u32);

impl SourceFile {
    /// The id of the `OpString` that holds the name.
    pub fn id(self) -> u32 {
        self.0
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct DebugInfo {
    strings: FxHashMap<String, u32>,
    /// `OpString`, `OpSource` and `OpSourceContinued`, each string ahead of its uses.
    pub(super) instructions: Vec<SpirVInstruction>,
}

/// As much of `text` as one instruction holds, and the rest.
fn split_to_fit(text: &str) -> (&str, &str) {
    text.split_at(text.floor_char_boundary(MAX_STRING_BYTES))
}

fn fitted(mut text: String) -> String {
    text.truncate(split_to_fit(&text).0.len());
    text
}

impl SpirVModule {
    /// Names `id` for debuggers and disassemblers, in place of any earlier name.
    /// Like every string in SPIR-V, a name ends at a NUL or after about 256 KiB.
    pub fn set_name(&mut self, id: u32, name: impl Into<String>) {
        self.debug_names.insert(id, fitted(name.into()));
    }

    /// Names a member of the struct type `id`.
    pub fn set_member_name(&mut self, id: u32, member: u32, name: impl Into<String>) {
        self.member_names.insert((id, member), fitted(name.into()));
    }

    /// The id of an interned `OpString`.
    pub fn string_id(&mut self, text: &str) -> u32 {
        let (text, _) = split_to_fit(text);
        if let Some(&id) = self.debug.strings.get(text) {
            return id;
        }
        let id = self.fresh_id();
        self.debug.strings.insert(text.to_owned(), id);
        let operands = vec![Operand::LiteralString(text.to_owned())];
        self.debug.instructions.push(SpirVInstruction::new(Op::String, None, Some(id), operands));
        id
    }

    /// The source file called `path`.
    pub fn source_file(&mut self, path: &str) -> SourceFile {
        SourceFile(self.string_id(path))
    }

    /// Records the source language and its version, and optionally a file with its text, which may be of any length.
    /// Text without a file goes under an empty file name.
    pub fn add_source(&mut self, language: SourceLanguage, version: u32, file: Option<SourceFile>, text: Option<&str>) {
        let file = file.or_else(|| text.map(|_| self.source_file("")));
        let mut operands = vec![language.into(), version.into()];
        operands.extend(file.map(|file| Operand::IdRef(file.id())));
        let (first, mut rest) = split_to_fit(text.unwrap_or_default());
        operands.extend(text.map(|_| Operand::LiteralString(first.to_owned())));
        self.debug.instructions.push(SpirVInstruction::without_result(Op::Source, operands));
        while !rest.is_empty() {
            let (piece, after) = split_to_fit(rest);
            let operands = vec![Operand::LiteralString(piece.to_owned())];
            self.debug.instructions.push(SpirVInstruction::without_result(Op::SourceContinued, operands));
            rest = after;
        }
    }
}
