//! Makes one path of several. A scope is put around the branches at which they parted, and each value on which they
//! disagree becomes one of its results:
//!
//! ```text
//! path 1: [x, 1]       scope L1(v9) { if c { jump L1(1) } jump L1(y) }
//! path 2: [x, y]       after it: [x, v9]
//! ```

use std::rc::Rc;

use shader_ir::build::{Builder, End, NodeId, Range, Scope};
use shader_ir::{Value, Var};

use super::val::{Pointee, Val, routes};
use super::values::Values;
use super::{Merging, Path};

/// One merge that is being made.
struct Merge<'b> {
    ir: &'b mut Builder,
    merging: Merging,
    ancestor: NodeId,
    nodes: Vec<NodeId>,
    /// The first variable that is not visible after the merge, even if every path has it.
    first_hidden: Option<Var>,
    results: Vec<Var>,
    /// What each path gives for each result.
    columns: Vec<Vec<Value>>,
}

impl Merging {
    /// Afterwards, instructions go to the path returned.
    pub(super) fn merge(self, ir: &mut Builder, mut paths: Vec<Path>) -> Path {
        if let [only] = &paths[..] {
            ir.node = only.node;
            return paths.remove(0);
        }
        let ancestor = paths.iter().map(|path| path.node).reduce(|a, b| ir.common_ancestor(a, b));
        self.merge_after(ir, ancestor.expect("there is a path to merge"), None, paths)
    }

    /// Merges paths in a scope around the end of `ancestor`.
    pub(super) fn merge_after(
        self,
        ir: &mut Builder,
        ancestor: NodeId,
        first_hidden: Option<Var>,
        paths: Vec<Path>,
    ) -> Path {
        let nodes = paths.iter().map(|path| path.node).collect();
        let mut merge =
            Merge { ir, merging: self, ancestor, nodes, first_hidden, results: Vec::new(), columns: Vec::new() };
        let mut stack = Vec::with_capacity(paths[0].stack.len());
        for (height, first) in paths[0].stack.iter().enumerate() {
            if first_hidden.is_none() && paths.iter().all(|path| path.stack[height].is_same(first)) {
                stack.push(first.clone());
            } else {
                stack.push(merge.join(&paths.iter().map(|path| &path.stack[height]).collect::<Vec<_>>()));
            }
        }
        let Merge { nodes, results, columns, .. } = merge;
        let label = ir.module.add_label();
        let next = ir.add_node(Some(ancestor));
        for (index, node) in nodes.iter().enumerate() {
            ir.end(*node, End::Jump(label, columns.iter().map(|column| column[index]).collect()));
        }
        ir.enclose(ancestor, Scope { label, results, next });
        ir.node = next;
        Path { node: next, stack }
    }
}

impl Merge<'_> {
    fn join(&mut self, vals: &[&Val]) -> Val {
        if self.first_hidden.is_none() && vals.iter().all(|val| val.is_same(vals[0])) {
            return vals[0].clone();
        }
        let rank = |val: &&&Val| match val {
            Val::Undefined => 0,
            Val::Parts(_) | Val::Pointer(_) => 1,
            Val::Leaf(_) => 2,
            Val::Spilled(_) => 3,
        };
        match vals.iter().max_by_key(rank).expect("there is a path to merge") {
            Val::Undefined => Val::Undefined,
            Val::Spilled(memory) => {
                for (val, node) in vals.iter().zip(&self.nodes) {
                    self.ir.node = *node;
                    self.ir.spill(val, *memory);
                }
                Val::Spilled(*memory)
            }
            Val::Leaf(value) => {
                let ty = self.ir.module.type_of(*value);
                let given = |(val, node): (&&Val, &NodeId)| {
                    self.ir.node = *node;
                    (**val != Val::Undefined).then(|| self.ir.leaf(val, &ty))
                };
                let column: Vec<_> = vals.iter().zip(&self.nodes).map(given).collect();
                Val::Leaf(self.result(&column))
            }
            Val::Parts(model) => {
                let part = |index| {
                    let parts =
                        vals.iter().map(|val| if let Val::Parts(parts) = val { parts.get(index) } else { None });
                    self.join(&parts.map(|part| part.unwrap_or(&Val::Undefined)).collect::<Vec<_>>())
                };
                let parts: Vec<_> = (0..model.len()).map(part).collect();
                if parts.iter().zip(model.iter()).all(|(a, b)| a.is_same(b)) {
                    Val::Parts(model.clone())
                } else {
                    Val::parts(parts)
                }
            }
            Val::Pointer(_) => {
                let pointee = |route| {
                    let found: Vec<_> =
                        vals.iter().map(|val| val.pointees().iter().find(|it| it.route == route)).collect();
                    let value = |index| {
                        let absent = |val: &Val| (index == 0 && *val != Val::Undefined).then_some(Value::FALSE);
                        let column =
                            found.iter().zip(vals).map(|(it, val)| it.map(|it| it.values[index]).or(absent(val)));
                        self.result(&column.collect::<Vec<_>>())
                    };
                    let count = found.iter().flatten().next().expect("some path has the route").values.len();
                    Pointee { values: (0..count).map(value).collect(), route }
                };
                Val::Pointer(Rc::new(routes(vals.iter().copied()).into_iter().map(pointee).collect()))
            }
        }
    }

    /// The value after the merge, given that of each path that has one.
    fn result(&mut self, column: &[Option<Value>]) -> Value {
        let first = column.iter().flatten().next().copied().expect("some path has the value");
        let is_visible = matches!(first, Value::Var(var) if self.first_hidden.is_none_or(|hidden| var < hidden));
        self.ir.node = self.ancestor;
        let all_have_it =
            column.iter().all(Option::is_some) || self.merging == Merging::AsWritten && self.ir.is_defined(first);
        if column.iter().flatten().all(|value| *value == first)
            && (self.ir.module.is_constant(first) || is_visible && all_have_it)
        {
            return first;
        }
        let ty = self.ir.module.type_of(first);
        let zero = self.ir.zero_value(&ty);
        let column: Vec<_> = column.iter().map(|value| value.unwrap_or(zero)).collect();
        if let Some(index) = self.columns.iter().position(|known| *known == column) {
            return Value::Var(self.results[index]);
        }
        // An invocation that leaves a loop after a panic gives zeros.
        let mut range = Range { low: 0, high: 0 };
        for (value, node) in column.iter().zip(&self.nodes) {
            self.ir.node = *node;
            range = range.hull(self.ir.range(*value));
        }
        let is_ranged = ty.is_leaf() && ty.lane().is_int();
        let var = self.ir.new_var(ty, is_ranged.then_some(range));
        self.results.push(var);
        self.columns.push(column);
        Value::Var(var)
    }
}
