//! Builds a module. It folds constants, numbers values so that none is computed twice, and tracks the ranges of integers.
//!
//! The code is a tree of *nodes* while it is being written, and an instruction goes to the current one. A node ends in
//! a branch to two children, in a loop or in a jump. What a node defines or knows is visible in those below it.

mod float_ranges;
pub mod fold;
mod graph;
mod ranges;
mod simplify;
mod trips;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use self::graph::{End, Node, NodeId, Scope};
pub use self::ranges::Range;
use crate::*;

pub struct Builder {
    pub module: Module,
    /// Where instructions go.
    pub node: NodeId,
    /// The place in the source that they are for.
    pub span: Span,
    pub provenance: Provenance,
    pub mode: Mode,
    nodes: Vec<Node>,
    values: Values,
    facts: ranges::Facts,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Writing,
    /// Finding out whether something can be computed without an instruction.
    Trying,
    /// It can't.
    Blocked,
}

/// How many of the latest instructions of one kind are tried for reuse. The others lie in branches that have ended.
const MAX_CANDIDATES: usize = 32;

pub type Definition = Rc<(Op, Vec<Value>)>;

#[derive(Default)]
struct Values {
    /// One for each variable.
    info: Vec<Info>,
    written: FxHashMap<Definition, Vec<Var>>,
    composites: FxHashMap<(Type, Rc<[Value]>), Var>,
}

struct Info {
    node: NodeId,
    definition: Option<Definition>,
    range: Range,
}

impl Builder {
    /// It starts in the node [`NodeId::ROOT`].
    pub fn new(span: Span) -> Self {
        let mut builder = Self {
            module: Module::default(),
            node: NodeId::ROOT,
            span,
            provenance: Provenance::default(),
            mode: Mode::Writing,
            nodes: Vec::new(),
            values: Values::default(),
            facts: ranges::Facts::default(),
        };
        builder.add_node(None);
        builder
    }

    /// The range that holds wherever a value is visible.
    pub fn declared_range(&self, value: Value) -> Range {
        match value {
            Value::Var(var) if !self.module.is_constant(value) => self.values.info[var.0 as usize].range,
            _ => self.range(value),
        }
    }

    /// Promises a range, for a variable that has just been defined.
    pub fn declare_range(&mut self, var: Var, range: Range) {
        self.values.info[var.0 as usize].range = range;
    }

    pub fn new_var(&mut self, ty: Type, range: Option<Range>) -> Var {
        // Only an integer's range is ever read.
        let range = range.unwrap_or(Range::of(ty.as_lane().unwrap_or(Scalar::U32)));
        self.values.info.push(Info { node: self.node, definition: None, range });
        self.module.add_var(ty)
    }

    pub fn definition(&self, value: Value) -> Option<Definition> {
        if let Value::Var(var) = value { self.values.info[var.0 as usize].definition.clone() } else { None }
    }

    /// Whether a variable can be used where instructions now go.
    pub fn is_defined(&self, value: Value) -> bool {
        matches!(value, Value::Var(var) if self.sees(self.values.info[var.0 as usize].node))
    }

    pub fn composite(&mut self, ty: &Type, parts: &[Value]) -> Value {
        let key = (ty.clone(), Rc::from(parts));
        if let Some(known) = self.values.composites.get(&key) {
            return Value::Var(*known);
        }
        let var = self.new_var(ty.clone(), None);
        self.module.vars[var.0 as usize].constant = Some(key.1.clone());
        self.values.composites.insert(key, var);
        Value::Var(var)
    }

    /// A scalar, or a vector with the same bits in every lane.
    pub fn uniform(&mut self, ty: &Type, bits: u64) -> Value {
        let lane = Value::Const(ty.lane(), bits & ty.lane().mask());
        if let Type::Vector(_, len) = ty { self.composite(ty, &vec![lane; *len as usize]) } else { lane }
    }

    pub fn zero_value(&mut self, ty: &Type) -> Value {
        match ty {
            Type::Array(element, len) => {
                let zero = self.zero_value(element);
                self.composite(ty, &vec![zero; *len as usize])
            }
            Type::Struct(fields) => {
                let parts: Vec<_> = fields.iter().map(|field| self.zero_value(field)).collect();
                self.composite(ty, &parts)
            }
            _ => self.uniform(ty, 0),
        }
    }

    /// Writes an instruction as it is.
    pub fn write(&mut self, op: Op, args: Vec<Value>, ty: Option<&Type>) -> Value {
        if self.mode != Mode::Writing {
            self.mode = Mode::Blocked;
            return ty.map_or(Value::FALSE, |ty| self.zero_value(ty));
        }
        let range = ty.and_then(|ty| self.range_of_op(&op, &args, ty));
        let result = ty.map(|ty| self.new_var(ty.clone(), range));
        self.nodes[self.node.index()].insts.push(Inst {
            result,
            op,
            args,
            span: self.span,
            provenance: self.provenance,
        });
        result.map_or(Value::FALSE, Value::Var)
    }

    /// The result of an operation that depends on its arguments alone.
    pub fn op(&mut self, op: Op, args: &[Value], ty: &Type) -> Value {
        if let Some(value) = self.constant_op(&op, args, ty).or_else(|| self.simplified(&op, args, ty)) {
            return value;
        }
        let mut args = args.to_vec();
        let commutes =
            matches!(op, Op::Equal | Op::Arith(Arith::Add | Arith::Mul | Arith::And | Arith::Or | Arith::Xor));
        if commutes && args[0] > args[1] {
            args.swap(0, 1);
        }
        if let Some(range) = self.range_of_op(&op, &args, ty).filter(|range| range.low == range.high) {
            return self.uniform(ty, range.low as u64);
        }
        let definition = Rc::new((op, args));
        let mut known = self.values.written.get(&definition).into_iter().flatten().rev().take(MAX_CANDIDATES);
        if let Some(var) = known
            .find(|var| self.module.vars[var.0 as usize].ty == *ty && self.sees(self.values.info[var.0 as usize].node))
        {
            return self.narrowed(Value::Var(*var));
        }
        let value = self.write(definition.0.clone(), definition.1.clone(), Some(ty));
        if let (Value::Var(var), Mode::Writing) = (value, self.mode) {
            self.values.info[var.0 as usize].definition = Some(definition.clone());
            self.values.written.entry(definition).or_default().push(var);
        }
        value
    }

    /// A condition as a constant, if it is known here.
    pub(crate) fn narrowed(&self, value: Value) -> Value {
        let known = (self.module.type_of(value) == Type::BOOL).then(|| self.truth(value)).flatten();
        known.map_or(value, |holds| Value::Const(Scalar::Bool, holds.into()))
    }

    pub fn arith(&mut self, op: Arith, a: Value, b: Value) -> Value {
        self.op(Op::Arith(op), &[a, b], &self.module.type_of(a))
    }

    pub fn test(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.op(op, &[a, b], &self.module.type_of(a).with_lane(Scalar::Bool))
    }

    pub fn not(&mut self, value: Value) -> Value {
        self.op(Op::Not, &[value], &self.module.type_of(value))
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.op(Op::Select, &[condition, yes, no], &self.module.type_of(yes))
    }

    pub fn extract(&mut self, value: Value, index: u32) -> Value {
        self.op(Op::Extract(index), &[value], &self.module.type_of(value).part(index))
    }

    pub fn lanes(&mut self, value: Value) -> Vec<Value> {
        (0..self.module.type_of(value).parts()).map(|index| self.extract(value, index)).collect()
    }
}
