//! Source lines, for debuggers.

use std::collections::{BTreeMap, BTreeSet};

use shader_spirv::SourceLanguage;

use super::Emitter;

impl Emitter<'_> {
    pub(super) fn announce_line(&mut self) {
        let Some((file, line, column)) = self.job.program.locate(self.span) else { return };
        let here =
            Some((self.with(|block, _| block.label()), self.job.program.map.sources.outermost(self.span).file, line));
        if std::mem::replace(&mut self.line, here) != here {
            let file = self.out.source_file(file);
            self.with(|block, _| block.line(file, line, column));
        }
    }

    /// Embeds the lines of the items that the shader is made of. The rest of each file is left blank.
    pub(super) fn embed_sources(&mut self) {
        let (program, mut files) = (self.job.program, BTreeMap::<_, BTreeSet<u32>>::new());
        for def in self.job.reached.iter().filter_map(|id| program.item(*id).def) {
            let tokens = &program.map.def(def).tokens;
            let (first, last) = (tokens[0].span, tokens[tokens.len() - 1].end());
            let lines = files.entry((program.map.sources.name(first.file), first.file)).or_default();
            lines.extend(first.at.line..=last.line);
        }
        for ((name, file), kept) in files {
            let lines = (1..=kept.last().copied().unwrap_or(0)).zip(program.map.sources.text(file).lines());
            let lines: Vec<_> = lines.map(|(number, line)| if kept.contains(&number) { line } else { "" }).collect();
            let file = self.out.source_file(name);
            // Older tools don't know `SourceLanguage::Rust`.
            self.out.add_source(SourceLanguage::Unknown, 0, Some(file), Some(&lines.join("\n")));
        }
    }
}
