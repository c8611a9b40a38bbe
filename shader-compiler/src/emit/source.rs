//! Source lines, for debuggers.

use shader_spirv::SourceLanguage;

use super::Emitter;
use crate::diagnostic::Span;

/// The source of one shader.
pub trait SourceMap {
    /// A span's file, line and column, unless it is in the library.
    fn locate(&self, span: Span) -> Option<(&str, u32, u32)>;

    /// The name and the text of each file.
    fn files(&self) -> Vec<(&str, String)>;
}

impl Emitter<'_> {
    pub(super) fn announce_line(&mut self) {
        let Some((file, line, column)) = self.settings.sources.and_then(|it| it.locate(self.span)) else { return };
        let here = Some((self.with(|block, _| block.label()), file, line));
        if std::mem::replace(&mut self.line, here) != here {
            let file = self.out.source_file(file);
            self.with(|block, _| block.line(file, line, column));
        }
    }

    pub(super) fn embed_sources(&mut self) {
        for (name, text) in self.settings.sources.iter().flat_map(|sources| sources.files()) {
            let file = self.out.source_file(name);
            // Older tools don't know `SourceLanguage::Rust`.
            self.out.add_source(SourceLanguage::Unknown, 0, Some(file), Some(&text));
        }
    }
}
