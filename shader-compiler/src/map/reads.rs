//! What the map has been asked so far. The rest of the crate can't have changed any answer.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::*;
use crate::source::Tokens;

#[derive(Default)]
pub struct Reads {
    /// Also those that could not be read.
    pub files: BTreeMap<FileId, FileRole>,
    /// The names that have been looked for among the items and the members of the crate that is being compiled.
    pub names: FxHashSet<Name>,
    /// The variables that its `env!`s have named.
    pub variables: BTreeSet<String>,
    /// The items that have been parsed, other than plain functions. What is worked out from those may be remembered
    /// anywhere, while a plain function's body is asked for anew by each shader that runs it.
    pub items: FxHashSet<DefId>,
    /// Whether a module carries its source, comments and all.
    pub shows_source: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileRole {
    /// A module of the crate that is being compiled.
    OwnModule,
    /// A module of a dependency, or what an `include!` names.
    Other(CrateId),
}

impl Map {
    /// The error says why the file can't be read.
    pub(super) fn read(&mut self, path: &Path, role: FileRole) -> Result<Tokens, String> {
        let file = self.sources.file(path);
        let known = self.reads.files.entry(file).or_insert(role);
        if *known == FileRole::OwnModule {
            *known = role;
        }
        self.sources.lex(file)
    }

    /// Why one of the files that were asked for can't be read, if one can't.
    #[cfg(feature = "reload")]
    pub fn unreadable(&mut self) -> Option<String> {
        self.reads.files.keys().find_map(|file| self.sources.read(*file).err())
    }

    pub(super) fn note_name(&mut self, scope: ScopeId, name: &str) {
        if self.crate_of(scope) == Self::OWN && !self.reads.names.contains(name) {
            self.reads.names.insert(name.into());
        }
    }
}
