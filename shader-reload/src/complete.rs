//! Does for a new version what rustc does for a twin that is built: makes its words and its tables constants.

use shader_abi::{Simulation, Tables, TwinVariant};
use shader_compiler::{Emitted, TableContents};

use crate::Twin;

const NO_SPLICES: &str = "the compiler evaluates all the constants of a shader that it compiles again";

/// Work in flight may still use the version before, so none is ever freed.
pub fn twin(compiled: shader_compiler::Twin) -> &'static Twin {
    Box::leak(Box::new(Twin {
        layout: compiled.layout,
        id: compiled.id,
        words: words(compiled.words),
        silent_words: compiled.silent_words.map(words),
        variants: Vec::from_iter(compiled.variants.iter().cloned().map(variant)).leak(),
        workgroup_size: compiled.workgroup_size,
        grid_fit: compiled.grid_fit,
        workgroup_bytes: compiled.workgroup_bytes,
        link: compiled.link,
        nesting: compiled.nesting,
        params: compiled.params,
        block: compiled.block,
        report: compiled.report,
        tables: compiled.tables.map(|Tables { binding, contents }| Tables { binding, contents: all_bytes(contents) }),
        proof: compiled.proof,
        early_tests: compiled.early_tests,
        simulation: compiled.simulation.map(simulation),
        recipe: None,
    }))
}

fn words(emitted: Emitted) -> &'static [u32] {
    assert!(emitted.splices.is_empty(), "{NO_SPLICES}");
    emitted.words.leak()
}

fn variant(compiled: TwinVariant<Emitted>) -> TwinVariant<&'static [u32]> {
    let TwinVariant { kind, workgroup_bytes, nesting, .. } = compiled;
    let silent_words = compiled.silent_words.map(words);
    TwinVariant { kind, words: words(compiled.words), silent_words, workgroup_bytes, nesting }
}

fn bytes(contents: &'static TableContents) -> &'static [u8] {
    match contents {
        TableContents::Bytes(bytes) => bytes,
        TableContents::Spliced(..) => unreachable!("{NO_SPLICES}"),
    }
}

fn all_bytes(contents: &'static [TableContents]) -> &'static [&'static [u8]] {
    Vec::from_iter(contents.iter().map(bytes)).leak()
}

fn simulation(compiled: &'static shader_compiler::Simulation) -> &'static Simulation<&'static [u8]> {
    let &Simulation { ref program, splices, messages, strings, reports } = compiled;
    Box::leak(Box::new(Simulation { program: bytes(program), splices: all_bytes(splices), messages, strings, reports }))
}
