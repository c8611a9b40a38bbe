//! The output while it is being written: a tree of nodes, whose open leaves are the paths.

use super::Builder;
use crate::{Block, Exit, Inst, Label, Loop, Op, Span, Stmt, Value, Var};

/// A parent's is less than its children's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(crate) u32);

pub struct Node {
    pub parent: Option<NodeId>,
    depth: u32,
    /// An ancestor, at such a distance that any other is a logarithmic number of hops away. A root has itself.
    far_ancestor: NodeId,
    pub insts: Vec<Inst>,
    pub end: End,
    /// The scopes around `end`, from the inside out.
    pub scopes: Vec<Scope>,
}

pub struct Scope {
    pub label: Label,
    pub results: Vec<Var>,
    pub next: NodeId,
}

pub enum End {
    Open,
    Then(NodeId),
    If(Value, [NodeId; 2], Span),
    Loop { label: Label, params: Vec<Var>, initial: Vec<Value>, trips: Option<u32>, body: NodeId },
    Jump(Label, Vec<Value>),
    Discard,
}

impl NodeId {
    pub const ROOT: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Builder {
    pub fn add_node(&mut self, parent: Option<NodeId>) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        let (depth, far_ancestor) = parent.map_or((0, id), |parent| {
            let near = &self.nodes[parent.index()];
            let far = &self.nodes[near.far_ancestor.index()];
            // Two hops of one length make one of the next.
            let are_alike = near.depth - far.depth == far.depth - self.nodes[far.far_ancestor.index()].depth;
            (near.depth + 1, if are_alike { far.far_ancestor } else { parent })
        });
        self.nodes.push(Node { parent, depth, far_ancestor, insts: Vec::new(), end: End::Open, scopes: Vec::new() });
        id
    }

    pub fn instructions(&self, node: NodeId) -> &[Inst] {
        &self.nodes[node.index()].insts
    }

    /// A node, and all that have been added since.
    pub fn nodes_from(&self, first: NodeId) -> &[Node] {
        &self.nodes[first.index()..]
    }

    pub fn end(&mut self, node: NodeId, end: End) {
        self.nodes[node.index()].end = end;
    }

    /// Puts a scope around the end of a node, and around the scopes that are there already.
    pub fn enclose(&mut self, node: NodeId, scope: Scope) {
        self.nodes[node.index()].scopes.push(scope);
    }

    /// The nearest of a node and its ancestors that is no younger than `limit`, or else its root.
    fn ancestor_from(&self, mut node: NodeId, limit: NodeId) -> NodeId {
        while node.0 > limit.0 {
            let Node { parent: Some(parent), far_ancestor, .. } = self.nodes[node.0 as usize] else { break };
            node = if far_ancestor.0 >= limit.0 { far_ancestor } else { parent };
        }
        node
    }

    /// Whether what a node defines or knows is visible where instructions now go.
    pub fn sees(&self, ancestor: NodeId) -> bool {
        self.ancestor_from(self.node, ancestor).0 == ancestor.0
    }

    pub fn common_ancestor(&self, mut a: NodeId, mut b: NodeId) -> NodeId {
        while a != b {
            let (older, younger) = (a.min(b), a.max(b));
            (a, b) = (older, self.ancestor_from(younger, older));
            assert!(b != younger, "paths that meet start at one root");
        }
        a
    }

    /// Takes the tree under `root` out as a block.
    pub fn take_block(&mut self, root: NodeId) -> Block {
        let mut sizes: Vec<_> = self.nodes[root.index()..].iter().map(|node| node.insts.len() + 1).collect();
        for index in (1..sizes.len()).rev() {
            if let Some(parent) = self.nodes[root.index() + index].parent.filter(|parent| *parent >= root) {
                sizes[parent.index() - root.index()] += sizes[index];
            }
        }
        self.block(root, &|node| sizes[node.index() - root.index()])
    }

    fn block(&mut self, node: NodeId, size: &impl Fn(NodeId) -> usize) -> Block {
        let mut stmts = Vec::new();
        let exit = self.append(node, &mut stmts, size);
        Block { stmts, exit }
    }

    fn append(&mut self, node: NodeId, stmts: &mut Vec<Stmt>, size: &impl Fn(NodeId) -> usize) -> Exit {
        let data = &mut self.nodes[node.index()];
        stmts.extend(data.insts.drain(..).map(Stmt::Inst));
        if let Some(Scope { label, results, next }) = data.scopes.pop() {
            stmts.push(Stmt::Scope { label, results, body: self.block(node, size) });
            return self.append(next, stmts, size);
        }
        match std::mem::replace(&mut data.end, End::Open) {
            End::Then(next) => self.append(next, stmts, size),
            End::If(mut condition, [yes, no], span) => {
                // The smaller side goes inside, which keeps the nesting shallow.
                let mut when = size(yes) <= size(no);
                let (inside, after) = if when { (yes, no) } else { (no, yes) };
                if let Some((Op::Not, args)) = self.definition(condition).as_deref() {
                    (condition, when) = (args[0], !when);
                }
                stmts.push(Stmt::If { condition, when, body: self.block(inside, size), span });
                self.append(after, stmts, size)
            }
            End::Loop { label, params, initial, trips, body } => {
                Exit::Loop(Box::new(Loop { label, params, initial, trips, body: self.block(body, size) }))
            }
            End::Jump(label, args) => Exit::Jump(label, args),
            End::Open => unreachable!("every path is ended before its block is taken"),
            End::Discard => Exit::Discard,
        }
    }
}
