//! The source that a module with `debug_info` carries.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::Span;
use crate::emit::SourceMap;
use crate::lower::Lowering;

impl SourceMap for Lowering<'_> {
    fn locate(&self, span: Span) -> Option<(&str, u32, u32)> {
        self.session.program.locate(span)
    }

    /// Only the lines of the items that the shader is made of are kept. The rest of each file is left blank.
    fn files(&self) -> Vec<(&str, String)> {
        let program = &self.session.program;
        let mut files = BTreeMap::<_, BTreeSet<u32>>::new();
        for def in self.reached_items().filter_map(|id| program.item(id).def) {
            let tokens = &program.map.def(def).tokens;
            let first = tokens[0].span;
            let last = tokens[tokens.len() - 1].end();
            let lines = files.entry((program.map.sources.name(first.file), first.file)).or_default();
            lines.extend(first.at.line..=last.line);
        }
        let text = |((name, file), kept): (_, BTreeSet<u32>)| {
            let lines =
                (1..).zip(program.map.sources.text(file).lines()).take_while(|(number, _)| Some(number) <= kept.last());
            let lines: Vec<_> = lines.map(|(number, line)| if kept.contains(&number) { line } else { "" }).collect();
            (name, lines.join("\n"))
        };
        files.into_iter().map(text).collect()
    }
}
