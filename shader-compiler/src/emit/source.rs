//! Source lines, for debuggers.

use std::collections::BTreeMap;

use shader_spirv::SourceLanguage;

use super::Emitter;

impl Emitter<'_> {
    pub(super) fn announce_line(&mut self) {
        let Some((file, line, column)) = self.job.program.locate(self.span) else { return };
        let here = Some((self.with(|block, _| block.label()), self.span.unit, line));
        if std::mem::replace(&mut self.line, here) != here {
            let file = self.out.source_file(file);
            self.with(|block, _| block.line(file, line, column));
        }
    }

    /// Embeds each file's shader code at its own lines. The macro reads no files, so this is rebuilt from the tokens,
    /// and has no comments.
    pub(super) fn embed_sources(&mut self) {
        let mut files = BTreeMap::<&str, Vec<String>>::new();
        for unit in self.job.program.loaded_units() {
            let lines = files.entry(&unit.file).or_default();
            for (text, origin) in unit.text.lines().zip(&unit.lines).filter(|(_, origin)| origin.source > 0) {
                lines.resize(lines.len().max(origin.source as usize), String::new());
                let line = &mut lines[origin.source as usize - 1];
                let indent = text.len() - text.trim_start_matches(' ').len();
                *line += &text[indent.min(line.chars().count())..];
            }
        }
        for (file, lines) in files {
            let file = self.out.source_file(file);
            // Older tools don't know `SourceLanguage::Rust`.
            self.out.add_source(SourceLanguage::Unknown, 0, Some(file), Some(&lines.join("\n")));
        }
    }
}
