//! Building a function out of terminated blocks.

use rspirv::grammar::reflect::{is_block_terminator, is_branch};

use super::block::Merge;
use super::{Block, BuildError, Label, SpirVModule, Value};
use crate::scalar::ScalarType;
use crate::{FunctionControl, Op, Operand, SpirVInstruction, StorageClass};

/// A complete function, every block of which is terminated. It comes from a [`FunctionBuilder`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpirVFunction {
    id: u32,
    has_body: bool,
    instructions: Vec<SpirVInstruction>,
}

impl SpirVFunction {
    /// The function's id.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Whether the function is defined here, and not imported.
    pub fn has_body(&self) -> bool {
        self.has_body
    }

    /// Every instruction from `OpFunction` to `OpFunctionEnd`.
    pub fn instructions(&self) -> &[SpirVInstruction] {
        &self.instructions
    }
}

/// An `OpPhi` that can take incoming values until its function is finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Phi {
    value: Value,
    block: Label,
    index: usize,
}

impl Phi {
    /// The phi's result.
    pub fn value(self) -> Value {
        self.value
    }
}

/// All that is known of the block under one label.
#[derive(Debug, Default)]
struct Slot {
    id: u32,
    opened: bool,
    /// Whether a branch, a merge or a phi needs the block to exist.
    needed: bool,
    predecessors: Vec<u32>,
    phis: Vec<SpirVInstruction>,
    /// The body and the terminator, once there is one.
    body: Option<Vec<SpirVInstruction>>,
}

/// Builds one function. It borrows nothing, so the module stays free for types, constants and other functions.
///
/// Blocks come out in the order in which they were opened, and the first is the entry. SPIR-V wants each block after
/// those that dominate it, as happens when a merge block is opened after the blocks of its construct.
///
/// Mistakes are collected, and [`finish`](Self::finish) reports the first.
#[derive(Debug)]
#[must_use = "a function joins the module through `finish` and `add_function`"]
pub struct FunctionBuilder {
    id: u32,
    control: FunctionControl,
    /// The return type, and then each parameter's type.
    signature: Vec<u32>,
    parameters: Vec<SpirVInstruction>,
    variables: Vec<SpirVInstruction>,
    slots: Vec<Slot>,
    /// Indices into `slots`, in the order of opening.
    order: Vec<usize>,
    error: Option<BuildError>,
}

impl FunctionBuilder {
    /// Starts a function that returns the type `return_type`.
    pub fn new(module: &mut SpirVModule, return_type: u32) -> Self {
        Self::with_id(module.fresh_id(), return_type)
    }

    /// Starts a function under an id reserved with [`fresh_id`](SpirVModule::fresh_id), which callers may already use.
    pub fn with_id(id: u32, return_type: u32) -> Self {
        Self {
            id,
            control: FunctionControl::NONE,
            signature: vec![return_type],
            parameters: Vec::new(),
            variables: Vec::new(),
            slots: Vec::new(),
            order: Vec::new(),
            error: None,
        }
    }

    /// The function's id.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Sets the hints about inlining and side effects.
    pub fn set_control(&mut self, control: FunctionControl) {
        self.control = control;
    }

    /// Adds a parameter of type `ty` after the others.
    pub fn parameter(&mut self, module: &mut SpirVModule, ty: u32) -> Value {
        let id = module.fresh_id();
        self.signature.push(ty);
        self.parameters.push(SpirVInstruction::new(Op::FunctionParameter, Some(ty), Some(id), vec![]));
        Value::from_id(id)
    }

    /// Adds a variable that holds the type `pointee` to the top of the entry block, and returns the pointer to it.
    /// The initializer, a constant, applies once for each call.
    pub fn variable(&mut self, module: &mut SpirVModule, pointee: u32, initializer: Option<Value>) -> Value {
        match module.variable(StorageClass::Function, pointee, initializer) {
            Ok((pointer, variable)) => {
                self.variables.push(variable);
                pointer
            }
            Err(error) => {
                self.fail(error);
                Value::from_id(module.fresh_id())
            }
        }
    }

    /// A label for a block to be [opened](Self::open) later. One that is never used costs only its id.
    pub fn label(&mut self, module: &mut SpirVModule) -> Label {
        let id = module.fresh_id();
        self.slots.push(Slot { id, ..Slot::default() });
        Label { id, slot: self.slots.len() - 1 }
    }

    /// Opens the block under `label`, which fixes its place after those opened so far.
    pub fn open(&mut self, label: Label) -> Block {
        match self.slot(label).map(|slot| std::mem::replace(&mut slot.opened, true)) {
            Some(false) => self.order.push(label.slot),
            Some(true) => self.fail(BuildError::ReopenedBlock(label.id)),
            None => {}
        }
        Block::new(label)
    }

    /// Opens a block under a new label.
    pub fn block(&mut self, module: &mut SpirVModule) -> Block {
        let label = self.label(module);
        self.open(label)
    }

    /// Adds a phi of type `ty` to the top of `block`, whether that is yet to be opened, open or terminated.
    pub fn phi(&mut self, module: &mut SpirVModule, block: Label, ty: u32) -> Phi {
        let id = module.fresh_id();
        let index = self.needed_slot(block).map_or(0, |slot| {
            slot.phis.push(SpirVInstruction::new(Op::Phi, Some(ty), Some(id), vec![]));
            slot.phis.len() - 1
        });
        Phi { value: Value::from_id(id), block, index }
    }

    /// Makes `phi` yield `value` when control comes from the block `from`. Each predecessor needs one such call.
    pub fn add_incoming(&mut self, phi: Phi, value: Value, from: Label) {
        match self.slot(phi.block).and_then(|slot| slot.phis.get_mut(phi.index)) {
            Some(instruction) => instruction.operands.extend([value.into(), from.into()]),
            None => self.fail(BuildError::ForeignId(phi.value.id())),
        }
    }

    /// Ends `block` with a jump to `target`.
    pub fn branch(&mut self, block: Block, target: Label) {
        self.close(block, Op::Branch, vec![target.into()], &[target]);
    }

    /// Ends `block` with a jump to one of two targets.
    pub fn branch_conditional(&mut self, block: Block, condition: Value, if_true: Label, if_false: Label) {
        let operands = vec![condition.into(), if_true.into(), if_false.into()];
        self.close(block, Op::BranchConditional, operands, &[if_true, if_false]);
    }

    /// Ends `block` with a switch on `selector`, whose integer type has the id `ty`.
    /// A case's bits are read as by [`SpirVModule::constant`].
    pub fn switch(
        &mut self,
        module: &SpirVModule,
        block: Block,
        ty: u32,
        selector: Value,
        default: Label,
        cases: &[(u64, Label)],
    ) {
        let Ok(scalar @ ScalarType::Int { .. }) = module.scalar_type(ty) else {
            return self.misplaced(Op::Switch, "its selector is an integer");
        };
        let mut operands = vec![selector.into(), default.into()];
        let mut targets = vec![default];
        for &(bits, target) in cases {
            operands.extend([scalar.literal(bits), target.into()]);
            targets.push(target);
        }
        self.close(block, Op::Switch, operands, &targets);
    }

    /// Ends `block` by returning from a function whose type is void.
    pub fn return_void(&mut self, block: Block) {
        self.close(block, Op::Return, vec![], &[]);
    }

    /// Ends `block` by returning `value`.
    pub fn return_value(&mut self, block: Block, value: Value) {
        self.close(block, Op::ReturnValue, vec![value.into()], &[]);
    }

    /// Ends `block` by discarding the fragment, with `OpKill`.
    pub fn kill(&mut self, block: Block) {
        self.close(block, Op::Kill, vec![], &[]);
    }

    /// Ends a block that control never reaches.
    pub fn unreachable(&mut self, block: Block) {
        self.close(block, Op::Unreachable, vec![], &[]);
    }

    /// Ends `block` with any terminator that is not a branch, such as `OpTerminateInvocation` or `OpEmitMeshTasksEXT`.
    pub fn terminate(&mut self, block: Block, op: Op, operands: &[Value]) {
        if !is_block_terminator(op) || is_branch(op) {
            return self.misplaced(op, "`terminate` takes a terminator that is not a branch");
        }
        self.close(block, op, operands.iter().map(|&value| value.into()).collect(), &[]);
    }

    /// Completes the function, ready for [`add_function`](SpirVModule::add_function).
    ///
    /// # Errors
    ///
    /// If there is no block, a block is still open or was branched to and never opened, a phi does not match its
    /// block's predecessors, or an earlier call was a mistake.
    pub fn finish(mut self, module: &mut SpirVModule) -> Result<SpirVFunction, BuildError> {
        let mut instructions = self.header(module)?;
        if self.order.is_empty() {
            return Err(BuildError::EmptyFunction);
        }
        if let Some(slot) = self.slots.iter().find(|slot| slot.opened && slot.body.is_none()) {
            return Err(BuildError::UnterminatedBlock(slot.id));
        }
        if let Some(slot) = self.slots.iter().find(|slot| slot.needed && !slot.opened) {
            return Err(BuildError::UnopenedBlock(slot.id));
        }
        for &index in &self.order {
            let slot = &mut self.slots[index];
            slot.check_phis()?;
            instructions.push(SpirVInstruction::new(Op::Label, None, Some(slot.id), vec![]));
            instructions.append(&mut self.variables);
            instructions.append(&mut slot.phis);
            instructions.append(&mut slot.body.take().unwrap_or_default());
        }
        instructions.push(SpirVInstruction::without_result(Op::FunctionEnd, vec![]));
        Ok(SpirVFunction { id: self.id, has_body: true, instructions })
    }

    /// Completes a function without a body, to be imported through a `LinkageAttributes` decoration.
    ///
    /// # Errors
    ///
    /// If the function has a block or a variable, or a type in its signature is not one.
    pub fn finish_declaration(mut self, module: &mut SpirVModule) -> Result<SpirVFunction, BuildError> {
        if !self.order.is_empty() || !self.variables.is_empty() {
            self.misplaced(Op::Label, "a function declaration has no body");
        }
        let mut instructions = self.header(module)?;
        instructions.push(SpirVInstruction::without_result(Op::FunctionEnd, vec![]));
        Ok(SpirVFunction { id: self.id, has_body: false, instructions })
    }

    /// `OpFunction` and the parameters, or the first mistake so far.
    fn header(&mut self, module: &mut SpirVModule) -> Result<Vec<SpirVInstruction>, BuildError> {
        self.error.take().map_or(Ok(()), Err)?;
        let operands = vec![self.control.into(), Operand::IdRef(module.function_type_id(&self.signature)?)];
        let mut header = vec![SpirVInstruction::new(Op::Function, Some(self.signature[0]), Some(self.id), operands)];
        header.append(&mut self.parameters);
        Ok(header)
    }

    fn close(&mut self, block: Block, op: Op, operands: Vec<Operand>, successors: &[Label]) {
        let Block { label, mut body, merge, error, .. } = block;
        let terminator = SpirVInstruction::without_result(op, operands);
        if let Some(error) = error.or_else(|| terminator.check_length().err()) {
            self.fail(error);
        }
        body.extend(merge.map(|merge| self.merge_instruction(merge, op)));
        body.push(terminator);
        for &successor in successors {
            if let Some(slot) = self.needed_slot(successor) {
                slot.predecessors.push(label.id);
            }
        }
        if let Some(slot) = self.slot(label) {
            slot.body = Some(body);
        }
    }

    fn merge_instruction(&mut self, merge: Merge, terminator: Op) -> SpirVInstruction {
        match merge {
            Merge::Selection { merge, control } => {
                if !matches!(terminator, Op::BranchConditional | Op::Switch) {
                    self.misplaced(Op::SelectionMerge, "its block ends in a conditional branch or a switch");
                }
                self.needed_slot(merge);
                SpirVInstruction::without_result(Op::SelectionMerge, vec![merge.into(), control.into()])
            }
            Merge::Loop { merge, continue_target, control } => {
                if !matches!(terminator, Op::Branch | Op::BranchConditional) {
                    self.misplaced(Op::LoopMerge, "its block ends in a branch");
                }
                if !control.is_empty() && !Operand::LoopControl(control).additional_operands().is_empty() {
                    self.misplaced(Op::LoopMerge, "`loop_merge` takes only loop controls without operands");
                }
                self.needed_slot(merge);
                self.needed_slot(continue_target);
                let operands = vec![merge.into(), continue_target.into(), control.into()];
                SpirVInstruction::without_result(Op::LoopMerge, operands)
            }
        }
    }

    fn slot(&mut self, label: Label) -> Option<&mut Slot> {
        if self.slots.get(label.slot).is_none_or(|slot| slot.id != label.id) {
            self.fail(BuildError::ForeignId(label.id));
            return None;
        }
        self.slots.get_mut(label.slot)
    }

    fn needed_slot(&mut self, label: Label) -> Option<&mut Slot> {
        let slot = self.slot(label)?;
        slot.needed = true;
        Some(slot)
    }

    fn misplaced(&mut self, opcode: Op, rule: &'static str) {
        self.fail(BuildError::MisplacedInstruction { opcode, rule });
    }

    fn fail(&mut self, error: BuildError) {
        self.error.get_or_insert(error);
    }
}

impl Slot {
    fn check_phis(&mut self) -> Result<(), BuildError> {
        self.predecessors.sort_unstable();
        self.predecessors.dedup();
        for phi in &self.phis {
            let mut sources: Vec<u32> =
                phi.operands.iter().skip(1).step_by(2).filter_map(Operand::id_ref_any).collect();
            sources.sort_unstable();
            if sources != self.predecessors {
                return Err(BuildError::PhiMismatch(phi.result_id.unwrap_or_default()));
            }
            phi.check_length()?;
        }
        Ok(())
    }
}
