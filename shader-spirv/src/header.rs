//! The five words that open a module.

use crate::{SpirVModule, Version};

/// What varies in a module's header.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub(crate) version: Version,
    pub(crate) generator: u32,
    pub(crate) bound: u32,
}

impl Header {
    pub(crate) const WORDS: usize = 5;

    /// The specification's universal limit on the id bound.
    pub(crate) const MAX_BOUND: u32 = 4_194_303;

    pub(crate) fn to_words(self) -> [u32; Self::WORDS] {
        [SpirVModule::MAGIC, self.version.to_word(), self.generator, self.bound, 0]
    }
}
