//! What the compiler embeds for the simulator. The two always come from one version, so the bytes are no stored format.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use shader_abi::Stage;

use crate::{FileId, MemoryId, Module, Span, Stmt};

/// A compute shader, and what it takes to speak of it in the source's terms.
#[derive(Serialize, Deserialize)]
pub struct Simulation {
    pub module: Module,
    pub files: Vec<(FileId, String)>,
    /// Of the parameters' memories.
    pub field_names: Vec<(MemoryId, FieldNames)>,
    /// For each of the module's messages, the number by which the runtime knows it.
    pub message_numbers: Vec<u32>,
    pub zeroes_workgroup_memory: bool,
    pub has_exact_floats: bool,
}

/// For each part of a type, its name if the source has one, and the names inside it. An array has one part.
#[derive(Default, Serialize, Deserialize)]
pub struct FieldNames(pub Vec<(Option<String>, FieldNames)>);

impl Simulation {
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("each list has a length")
    }

    pub fn decode(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).expect("the compiler wrote these bytes")
    }
}

/// Replaces the span of each instruction, branch and call, and returns the files that they are then in.
pub fn relocate(module: &mut Module, place: impl Fn(Span) -> Span) -> BTreeSet<FileId> {
    let mut files = BTreeSet::new();
    let mut replace = |span: &mut Span| {
        *span = place(*span);
        files.extend((!span.is_library()).then_some(span.file));
    };
    module.calls.iter_mut().for_each(|call| replace(&mut call.span));
    for function in &mut module.functions {
        function.body.visit_blocks_mut(&mut |block| {
            for stmt in &mut block.stmts {
                match stmt {
                    Stmt::Inst(inst) => replace(&mut inst.span),
                    Stmt::If { span, .. } => replace(span),
                    Stmt::Scope { .. } => {}
                }
            }
        });
    }
    files
}

/// The only one that is simulated.
pub(crate) fn stage() -> Stage {
    Stage::Compute
}
