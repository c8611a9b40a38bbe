//! An open block, and the instructions that go in its body.

use rspirv::grammar::reflect::is_block_terminator;

use super::{BuildError, SourceFile, SpirVModule};
use crate::{GlslOp, LoopControl, Op, Operand, SelectionControl, SpirVInstruction, grammar};

/// The id of a value: a constant, a variable's pointer, a parameter or the result of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

impl Value {
    /// The value that a hand-made instruction defines as `id`.
    pub fn from_id(id: u32) -> Self {
        Self(id)
    }

    /// The id, for names, decorations and interface lists.
    pub fn id(self) -> u32 {
        self.0
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::IdRef(value.0)
    }
}

/// The name of a block, which can be branched to before the block is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub(super) id: u32,
    /// The label's index among those of its function.
    pub(super) slot: usize,
}

impl Label {
    /// The id of the `OpLabel`.
    pub fn id(self) -> u32 {
        self.id
    }
}

impl From<Label> for Operand {
    fn from(label: Label) -> Self {
        Self::IdRef(label.id)
    }
}

/// The construct that a block is the header of.
#[derive(Debug)]
pub(super) enum Merge {
    Selection { merge: Label, control: SelectionControl },
    Loop { merge: Label, continue_target: Label, control: LoopControl },
}

/// An open block. It joins its function when one of [`FunctionBuilder`](crate::FunctionBuilder)'s terminators
/// consumes it, and borrows nothing until then, so any number can be open at once.
///
/// A method that yields a value takes the module, for a fresh id, and the id of the value's type. An instruction that
/// cannot go in a block's body makes [`finish`](crate::FunctionBuilder::finish) fail.
#[derive(Debug)]
#[must_use = "a block joins its function only when it is terminated"]
pub struct Block {
    pub(super) label: Label,
    pub(super) body: Vec<SpirVInstruction>,
    pub(super) merge: Option<Merge>,
    pub(super) error: Option<BuildError>,
    position: Option<(SourceFile, u32, u32)>,
}

fn ids(values: &[Value]) -> Vec<Operand> {
    ids_after(&[], values)
}

fn ids_after(first: &[Operand], values: &[Value]) -> Vec<Operand> {
    let mut operands = Vec::with_capacity(first.len() + values.len());
    operands.extend_from_slice(first);
    for value in values {
        operands.push(Operand::IdRef(value.0));
    }
    operands
}

/// Why `op` cannot be appended to a block's body, if it cannot.
fn misplacement(op: Op, has_result: bool) -> Option<&'static str> {
    match op {
        Op::Phi => Some("a phi comes from `FunctionBuilder::phi`"),
        Op::Variable => Some("a variable comes from `FunctionBuilder::variable`"),
        Op::SelectionMerge | Op::LoopMerge => Some("a merge comes from `selection_merge` or `loop_merge`"),
        Op::Label | Op::Function | Op::FunctionParameter | Op::FunctionEnd => {
            Some("`FunctionBuilder` writes a function's structure itself")
        }
        _ if is_block_terminator(op) => Some("a block ends through one of `FunctionBuilder`'s terminators"),
        _ if grammar::yields_value(op) == has_result => None,
        _ if has_result => Some("it yields no value: use `effect`"),
        _ => Some("it yields a value: use `op`"),
    }
}

impl Block {
    pub(super) fn new(label: Label) -> Self {
        Self { label, body: Vec::new(), merge: None, error: None, position: None }
    }

    /// The block's label.
    pub fn label(&self) -> Label {
        self.label
    }

    /// Appends `op` over `operands`, and returns its result.
    pub fn op(&mut self, module: &mut SpirVModule, op: Op, ty: u32, operands: &[Value]) -> Value {
        self.op_with(module, op, ty, ids(operands))
    }

    /// Like [`op`](Self::op), for operands that include literals or enumerants. `into()` makes an operand of a
    /// [`Value`], a literal `u32` or an enumerant. A scope or memory semantics is not an enumerant but a constant.
    pub fn op_with(&mut self, module: &mut SpirVModule, op: Op, ty: u32, operands: Vec<Operand>) -> Value {
        let id = module.fresh_id();
        self.push(SpirVInstruction::new(op, Some(ty), Some(id), operands));
        Value(id)
    }

    /// Appends an `op` that has no result.
    pub fn effect(&mut self, op: Op, operands: &[Value]) {
        self.effect_with(op, ids(operands));
    }

    /// Like [`effect`](Self::effect), for operands that include literals or enumerants.
    pub fn effect_with(&mut self, op: Op, operands: Vec<Operand>) {
        self.push(SpirVInstruction::without_result(op, operands));
    }

    /// Reads the value of type `ty` behind `pointer`.
    pub fn load(&mut self, module: &mut SpirVModule, ty: u32, pointer: Value) -> Value {
        self.op(module, Op::Load, ty, &[pointer])
    }

    /// Writes `value` behind `pointer`.
    pub fn store(&mut self, pointer: Value, value: Value) {
        self.effect(Op::Store, &[pointer, value]);
    }

    /// A pointer, of the pointer type `ty`, to the part of `base` that `indices` lead to.
    pub fn access_chain(&mut self, module: &mut SpirVModule, ty: u32, base: Value, indices: &[Value]) -> Value {
        self.op_with(module, Op::AccessChain, ty, ids_after(&[base.into()], indices))
    }

    /// The part of `composite` that `indices` lead to.
    pub fn extract(&mut self, module: &mut SpirVModule, ty: u32, composite: Value, indices: &[u32]) -> Value {
        let mut operands = vec![composite.into()];
        operands.extend(indices.iter().copied().map(Operand::LiteralBit32));
        self.op_with(module, Op::CompositeExtract, ty, operands)
    }

    /// Calls the function with the id `function`, whose return type is `ty`.
    pub fn call(&mut self, module: &mut SpirVModule, ty: u32, function: u32, arguments: &[Value]) -> Value {
        self.op_with(module, Op::FunctionCall, ty, ids_after(&[Operand::IdRef(function)], arguments))
    }

    /// Calls instruction `number` of the [imported](SpirVModule::import_ext_inst) set with the id `set`.
    pub fn ext_inst(&mut self, module: &mut SpirVModule, ty: u32, set: u32, number: u32, arguments: &[Value]) -> Value {
        let operands = ids_after(&[Operand::IdRef(set), Operand::LiteralExtInstInteger(number)], arguments);
        self.op_with(module, Op::ExtInst, ty, operands)
    }

    /// Calls an instruction of GLSL.std.450, which is imported on first use.
    pub fn glsl(&mut self, module: &mut SpirVModule, op: GlslOp, ty: u32, arguments: &[Value]) -> Value {
        let set = module.import_ext_inst("GLSL.std.450");
        self.ext_inst(module, ty, set, op as u32, arguments)
    }

    /// Attributes the rest of the block to a place in the source. Repeating the current place adds nothing.
    pub fn line(&mut self, file: SourceFile, line: u32, column: u32) {
        if self.position.replace((file, line, column)) != Some((file, line, column)) {
            self.effect_with(Op::Line, vec![Operand::IdRef(file.id()), line.into(), column.into()]);
        }
    }

    /// Attributes the rest of the block to no place in the source.
    pub fn no_line(&mut self) {
        if self.position.take().is_some() {
            self.effect(Op::NoLine, &[]);
        }
    }

    /// Makes this block the header of a selection that ends at `merge`. It may be called at any time: the instruction
    /// goes just before the terminator, which must be a conditional branch or a switch.
    pub fn selection_merge(&mut self, merge: Label, control: SelectionControl) {
        self.merge = Some(Merge::Selection { merge, control });
    }

    /// Makes this block the header of a loop that ends at `merge`. It may be called at any time: the instruction goes
    /// just before the terminator, which must be a branch. `control` may hold only flags that take no operand.
    pub fn loop_merge(&mut self, merge: Label, continue_target: Label, control: LoopControl) {
        self.merge = Some(Merge::Loop { merge, continue_target, control });
    }

    fn push(&mut self, instruction: SpirVInstruction) {
        let opcode = instruction.opcode;
        let verdict = match misplacement(opcode, instruction.result_id.is_some()) {
            Some(rule) => Err(BuildError::MisplacedInstruction { opcode, rule }),
            None => instruction.check_length(),
        };
        match verdict {
            Ok(()) => self.body.push(instruction),
            Err(error) => _ = self.error.get_or_insert(error),
        }
    }
}
