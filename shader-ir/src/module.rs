//! A module: typed, structured, and in SSA form. It has no references; a load or a store names its memory.

use std::rc::Rc;

use crate::{Call, Interface, Memory, MemoryKind, Message, Op, Provenance, Scalar, Span, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Var(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum Value {
    Var(Var),
    /// The bits are zero-extended.
    Const(Scalar, u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Label(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct MemoryId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct CallId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct FuncId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct MessageId(pub u32);

/// The number under which the expansion of a constant publishes its value. Every crate works out the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct SpliceId(pub u64);

/// So many iterations are soon over, even after a panic, and are far from what any driver cuts short.
pub const FEW_ITERATIONS: u32 = 4096;

#[derive(Clone, Default)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Module {
    pub interface: Interface,
    pub vars: Vec<VarInfo>,
    pub memories: Vec<Memory>,
    pub messages: Vec<Message>,
    pub(crate) calls: Vec<Call>,
    /// Each comes after those that it calls, so the entry point is last.
    pub functions: Vec<Function>,
    /// The last label that was given out. None is 0.
    pub(crate) labels: u32,
}

#[derive(Clone)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct VarInfo {
    pub ty: Type,
    /// The parts of a constant vector, array or struct, which no instruction defines.
    pub constant: Option<Rc<[Value]>>,
}

#[derive(Clone)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Function {
    pub name: Rc<str>,
    pub params: Vec<Var>,
    /// A jump to this label returns.
    pub label: Label,
    pub results: Vec<Type>,
    pub body: Block,
}

#[derive(Clone)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Block {
    pub stmts: Vec<Stmt>,
    pub exit: Exit,
}

#[derive(Clone)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum Stmt {
    Inst(Inst),
    /// Runs the block if the condition has the given value.
    If {
        condition: Value,
        when: bool,
        body: Block,
        span: Span,
    },
    /// A jump to the label goes on after the scope, and gives the results.
    Scope {
        label: Label,
        results: Vec<Var>,
        body: Block,
    },
}

#[derive(Clone)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum Exit {
    Jump(Label, Vec<Value>),
    Loop(Box<Loop>),
    Discard,
}

/// A jump to the label starts the next iteration.
#[derive(Clone)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Loop {
    pub label: Label,
    pub params: Vec<Var>,
    pub initial: Vec<Value>,
    /// The most jumps back, if a counter limits them. That holds after a panic too. `u32::MAX` stands for more as well.
    pub trips: Option<u32>,
    pub body: Block,
}

#[derive(Clone)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Inst {
    pub result: Option<Var>,
    pub op: Op,
    pub args: Vec<Value>,
    pub span: Span,
    /// Only the builder's instructions have one.
    pub provenance: Provenance,
}

impl Inst {
    pub fn new(result: Option<Var>, op: Op, args: Vec<Value>, span: Span) -> Self {
        Self { result, op, args, span, provenance: Provenance::default() }
    }
}

impl FuncId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Value {
    pub const TRUE: Self = Self::Const(Scalar::Bool, 1);
    pub const FALSE: Self = Self::Const(Scalar::Bool, 0);

    pub fn bool(value: bool) -> Self {
        Self::Const(Scalar::Bool, value.into())
    }

    pub fn u32(value: u32) -> Self {
        Self::Const(Scalar::U32, value.into())
    }

    pub fn int(scalar: Scalar, value: i128) -> Self {
        Self::Const(scalar, value as u64 & scalar.mask())
    }

    pub fn bits(self) -> Option<u64> {
        if let Self::Const(_, bits) = self { Some(bits) } else { None }
    }
}

impl Module {
    pub fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Var(var) => self.vars[var.0 as usize].ty.clone(),
            Value::Const(scalar, _) => Type::Scalar(scalar),
        }
    }

    pub fn result_type(&self, inst: &Inst) -> Type {
        self.type_of(Value::Var(inst.result.expect("the instruction has a result")))
    }

    pub fn add_var(&mut self, ty: Type) -> Var {
        self.vars.push(VarInfo { ty, constant: None });
        Var(self.vars.len() as u32 - 1)
    }

    pub fn types_of(&self, vars: &[Var]) -> Vec<Type> {
        vars.iter().map(|var| self.type_of(Value::Var(*var))).collect()
    }

    pub fn zero(&mut self, ty: &Type) -> Value {
        let parts = match ty {
            Type::Scalar(scalar) => return Value::Const(*scalar, 0),
            Type::Vector(_, len) | Type::Array(_, len) => vec![self.zero(&ty.part(0)); *len as usize],
            Type::Struct(fields) => fields.iter().map(|field| self.zero(field)).collect(),
            Type::Pointer => unreachable!("a module has no pointers"),
        };
        self.add_constant(ty.clone(), parts.into())
    }

    /// A vector, an array or a struct of constants.
    pub fn add_constant(&mut self, ty: Type, parts: Rc<[Value]>) -> Value {
        self.vars.push(VarInfo { ty, constant: Some(parts) });
        Value::Var(Var(self.vars.len() as u32 - 1))
    }

    pub fn add_label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    pub fn add_call(&mut self, call: Call) -> CallId {
        self.calls.push(call);
        CallId(self.calls.len() as u32 - 1)
    }

    pub fn call(&self, id: CallId) -> &Call {
        &self.calls[id.0 as usize]
    }

    pub fn calls(&self) -> impl Iterator<Item = (CallId, &Call)> {
        (0..).map(CallId).zip(&self.calls)
    }

    /// The memories of the constants that rustc evaluates, with their types.
    pub fn splices(&self) -> impl Iterator<Item = (MemoryId, SpliceId, &Type)> {
        self.memory_ids().zip(&self.memories).filter_map(|(id, memory)| match memory.kind {
            MemoryKind::Spliced(constant) => Some((id, constant, &memory.ty)),
            _ => None,
        })
    }

    pub fn function(&self, id: FuncId) -> &Function {
        &self.functions[id.index()]
    }

    pub fn entry_mut(&mut self) -> &mut Function {
        self.functions.last_mut().expect("a module has an entry point")
    }

    pub fn message(&self, id: MessageId) -> &Message {
        &self.messages[id.0 as usize]
    }

    pub fn entry(&self) -> &Function {
        self.functions.last().expect("a module has an entry point")
    }

    /// Whether its invocations wait for each other.
    pub fn has_barriers(&self) -> bool {
        self.interface.workgroup_size != [1; 3] && self.any(|inst| inst.op.is_barrier())
    }

    pub fn has_matrices(&self) -> bool {
        self.any(|inst| matches!(inst.op, Op::Matrix(_)))
    }

    pub fn add_memory(&mut self, memory: Memory) -> MemoryId {
        self.memories.push(memory);
        MemoryId(self.memories.len() as u32 - 1)
    }

    pub fn memory(&self, id: MemoryId) -> &Memory {
        &self.memories[id.0 as usize]
    }

    pub fn memory_mut(&mut self, id: MemoryId) -> &mut Memory {
        &mut self.memories[id.0 as usize]
    }

    pub fn memory_ids(&self) -> impl Iterator<Item = MemoryId> + use<> {
        (0..self.memories.len() as u32).map(MemoryId)
    }

    pub fn constant_parts(&self, value: Value) -> Option<&Rc<[Value]>> {
        if let Value::Var(var) = value { self.vars[var.0 as usize].constant.as_ref() } else { None }
    }

    pub fn is_constant(&self, value: Value) -> bool {
        value.bits().is_some() || self.constant_parts(value).is_some()
    }
}

impl Block {
    pub fn jump(label: Label, args: Vec<Value>) -> Self {
        Self { stmts: Vec::new(), exit: Exit::Jump(label, args) }
    }
}

impl Stmt {
    /// The variables that the statements after it can use.
    pub fn defined(&self) -> &[Var] {
        match self {
            Self::Inst(inst) => inst.result.as_slice(),
            Self::Scope { results, .. } => results,
            Self::If { .. } => &[],
        }
    }
}

impl Loop {
    pub fn may_run_long(&self) -> bool {
        self.trips.is_none_or(|trips| trips >= FEW_ITERATIONS)
    }
}
