//! Each `If` that jumps forward nests the rest of its block one deeper in SPIR-V, and drivers limit that depth. So a
//! long run of them, such as a large `match`, is split into a balanced tree.

use rustc_hash::FxHashSet;
use shader_ir::*;

/// The longest run that is left as it is.
const MAX_RUN: usize = 12;

fn forks(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Inst(_) => false,
        Stmt::If { .. } => true,
        Stmt::Scope { label, body, .. } => body.targets().iter().any(|target| target != label),
    }
}

/// A block in two parts. The first goes in a scope, whose results are the very variables that the second needs.
pub(super) struct Halves {
    pub first: Block,
    pub results: Vec<Var>,
    pub second: Block,
}

/// Returns `None` if the block is short. The first half ends in a jump to `label`.
pub(super) fn split(block: &Block, label: Label) -> Option<Halves> {
    if block.stmts.iter().filter(|stmt| !matches!(stmt, Stmt::Inst(_))).count() <= MAX_RUN {
        return None;
    }
    let positions: Vec<_> = (0..block.stmts.len()).filter(|at| forks(&block.stmts[*at])).collect();
    let (first, second) =
        block.stmts.split_at(*positions.get(positions.len() / 2).filter(|_| positions.len() > MAX_RUN)?);
    let second = Block { stmts: second.to_vec(), exit: block.exit.clone() };
    let mut used = FxHashSet::<Value>::default();
    second.visit_operands(&mut |value| _ = used.insert(value));
    let defined = first.iter().flat_map(Stmt::defined);
    let results: Vec<_> = defined.copied().filter(|var| used.contains(&Value::Var(*var))).collect();
    let exit = Exit::Jump(label, results.iter().copied().map(Value::Var).collect());
    Some(Halves { first: Block { stmts: first.to_vec(), exit }, results, second })
}
