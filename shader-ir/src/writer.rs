//! Rewrites a finished module. Unlike the [builder](crate::build), it writes exactly what it is told to.

use rustc_hash::FxHashMap;
use shader_abi::proof::Fact;
use shader_abi::{MessageKind, Quirk};

use crate::interface::{Builtin, Port, PortKind};
use crate::*;

/// Appends statements to one block.
pub struct Writer<'m> {
    pub module: &'m mut Module,
    stmts: Vec<Stmt>,
    /// The place in the source that they are for.
    span: Span,
    /// The first variable that was made for the instruction that is being replaced.
    first_new: Var,
    /// The results that have turned out to be values which were there already.
    aliases: Vec<(Var, Value)>,
}

impl Module {
    /// Replaces each instruction with what `edit` writes for it. That is not rewritten in its turn.
    pub fn rewrite(&mut self, mut edit: impl FnMut(&mut Writer, Inst)) {
        let mut aliases = FxHashMap::default();
        self.edit_blocks(|module, block| {
            let mut writer = Writer::new(module);
            writer.stmts.reserve(block.stmts.len());
            for stmt in std::mem::take(&mut block.stmts) {
                if let Stmt::Inst(inst) = stmt {
                    writer.span = inst.span;
                    writer.first_new = Var(writer.module.vars.len() as u32);
                    edit(&mut writer, inst);
                } else {
                    writer.stmts.push(stmt);
                }
            }
            block.stmts = writer.stmts;
            aliases.extend(writer.aliases);
        });
        self.substitute(&aliases);
    }

    /// Replaces each use of a variable with what it stands for, which may stand for something in its turn.
    pub fn substitute(&mut self, aliases: &FxHashMap<Var, Value>) {
        if aliases.is_empty() {
            return;
        }
        for function in &mut self.functions {
            function.body.visit_operands_mut(&mut |operand| {
                while let Value::Var(var) = operand
                    && let Some(value) = aliases.get(var)
                {
                    *operand = *value;
                }
            });
        }
    }

    /// Lets `edit` change each block's exit, and write what must come just before it.
    pub fn rewrite_exits(&mut self, mut edit: impl FnMut(&mut Writer, &mut Exit)) {
        self.edit_blocks(|module, block| block.stmts.extend(module.write(|writer| edit(writer, &mut block.exit))));
    }

    /// The statements that `write` makes, for the caller to place.
    pub fn write(&mut self, write: impl FnOnce(&mut Writer)) -> Vec<Stmt> {
        let mut writer = Writer::new(self);
        write(&mut writer);
        writer.stmts
    }

    /// A function without parameters or results, for the caller to place.
    pub fn write_function(&mut self, name: &str, write: impl FnOnce(&mut Writer)) -> Function {
        let label = self.add_label();
        let body = Block { stmts: self.write(write), exit: Exit::Jump(label, Vec::new()) };
        Function { name: name.into(), params: Vec::new(), label, results: Vec::new(), body }
    }

    /// While `edit` runs, the module has no functions.
    pub(crate) fn edit_blocks(&mut self, mut edit: impl FnMut(&mut Self, &mut Block)) {
        let mut functions = std::mem::take(&mut self.functions);
        for function in &mut functions {
            function.body.visit_blocks_mut(&mut |block| edit(self, block));
        }
        self.functions = functions;
    }
}

/// Instructions.
impl<'m> Writer<'m> {
    fn new(module: &'m mut Module) -> Self {
        let first_new = Var(module.vars.len() as u32);
        Self { module, stmts: Vec::new(), span: Span::LIBRARY, first_new, aliases: Vec::new() }
    }

    pub fn keep(&mut self, inst: Inst) {
        self.stmts.push(Stmt::Inst(inst));
    }

    pub fn effect(&mut self, op: Op, args: &[Value]) {
        self.keep(Inst::new(None, op, args.to_vec(), self.span));
    }

    pub fn op(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let result = self.module.add_var(ty);
        self.keep(Inst::new(Some(result), op, args.to_vec(), self.span));
        Value::Var(result)
    }

    /// Writes a copy of an instruction, with a result of its own.
    pub fn copy(&mut self, inst: &Inst) -> Value {
        self.op(inst.op.clone(), &inst.args, self.module.result_type(inst))
    }

    /// Makes `value` the result of the instruction that is being replaced.
    pub fn finish(&mut self, replaced: &Inst, value: Value) {
        let defined = match self.stmts.last_mut() {
            Some(Stmt::Inst(inst)) => inst.result.as_mut(),
            Some(Stmt::Scope { results, .. }) => results.first_mut(),
            Some(Stmt::If { .. }) | None => None,
        };
        let result = replaced.result.expect("the instruction has a result");
        match defined.filter(|var| Value::Var(**var) == value && **var >= self.first_new) {
            Some(defined) => *defined = result,
            None => self.aliases.push((result, value)),
        }
    }

    pub fn arith(&mut self, op: Arith, a: Value, b: Value) -> Value {
        match (op, a, b) {
            (Arith::And, Value::TRUE, other) | (Arith::And, other, Value::TRUE) => other,
            _ => self.op(Op::Arith(op), &[a, b], self.module.type_of(a)),
        }
    }

    /// `word + more`
    pub fn offset(&mut self, word: Value, more: u32) -> Value {
        if more == 0 { word } else { self.arith(Arith::Add, word, Value::u32(more)) }
    }

    pub fn math(&mut self, op: Math, args: &[Value]) -> Value {
        self.op(Op::Math(op), args, self.module.type_of(args[0]))
    }

    pub fn test(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.op(op, &[a, b], self.module.type_of(a).with_lane(Scalar::Bool))
    }

    pub fn differs(&mut self, a: Value, b: Value) -> Value {
        let is_equal = self.test(Op::Equal, a, b);
        self.not(is_equal)
    }

    pub fn not(&mut self, value: Value) -> Value {
        self.op(Op::Not, &[value], self.module.type_of(value))
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.op(Op::Select, &[condition, yes, no], self.module.type_of(yes))
    }

    pub fn extract(&mut self, value: Value, index: u32) -> Value {
        self.op(Op::Extract(index), &[value], self.module.type_of(value).part(index))
    }

    pub fn convert(&mut self, value: Value, lane: Scalar) -> Value {
        self.op(Op::Convert, &[value], self.module.type_of(value).with_lane(lane))
    }

    /// A scalar, or a vector with the same bits in every lane.
    pub fn splat(&mut self, ty: &Type, bits: u64) -> Value {
        let lane = Value::Const(ty.lane(), bits & ty.lane().mask());
        match ty {
            Type::Vector(_, len) => self.module.add_constant(ty.clone(), vec![lane; *len as usize].into()),
            _ => lane,
        }
    }

    pub fn get(&mut self, variable: MemoryId) -> Value {
        self.op(Op::Load(Access::whole(variable)), &[Value::TRUE], self.module.memory(variable).ty.clone())
    }

    pub fn set(&mut self, variable: MemoryId, value: Value) {
        self.effect(Op::Store(Access::whole(variable)), &[Value::TRUE, value]);
    }

    /// Panics with this text at a place in the entry point, unless the condition holds.
    pub fn check(&mut self, holds: Value, text: &str, span: Span) {
        let format = Format { kind: MessageKind::Panic, text: text.into(), slots: Vec::new() }.into();
        let message = Message { format, arguments: [].into(), span, caller: Caller::Host, parameter: None };
        self.module.messages.push(message);
        let id = MessageId(self.module.messages.len() as u32 - 1);
        self.keep(Inst::new(None, Op::Check(id), vec![holds], span));
    }

    pub fn builtin(&mut self, builtin: Builtin) -> Value {
        self.input(PortKind::Builtin(builtin), builtin.ty())
    }

    /// Whether the driver has this fault.
    pub fn has(&mut self, quirk: Quirk) -> Value {
        self.input(PortKind::Spec { id: quirk.spec_id() }, Type::BOOL)
    }

    /// Whether the runtime has found this to hold.
    pub fn knows(&mut self, fact: Fact) -> Value {
        self.input(PortKind::Spec { id: fact.spec_id() }, Type::BOOL)
    }

    /// A condition, which is false in a dispatch of which the fact holds.
    pub fn unless(&mut self, fact: Fact, condition: Value) -> Value {
        let holds = self.knows(fact);
        let is_needed = self.not(holds);
        self.arith(Arith::And, is_needed, condition)
    }

    pub(crate) fn input(&mut self, kind: PortKind, ty: Type) -> Value {
        let inputs = &mut self.module.interface.inputs;
        let index = inputs.iter().position(|port| port.kind == kind).unwrap_or_else(|| {
            inputs.push(Port { ty: ty.clone(), kind, span: Span::LIBRARY });
            inputs.len() - 1
        });
        self.op(Op::Input(index as u32), &[], ty)
    }
}

/// Control flow.
impl Writer<'_> {
    fn block(&mut self, write: impl FnOnce(&mut Self) -> Exit) -> Block {
        let outer = std::mem::take(&mut self.stmts);
        let exit = write(self);
        Block { stmts: std::mem::replace(&mut self.stmts, outer), exit }
    }

    /// If the condition holds, runs `write` and leaves by the exit that it returns.
    pub fn leave_if(&mut self, condition: Value, write: impl FnOnce(&mut Self) -> Exit) {
        let body = self.block(write);
        self.stmts.push(Stmt::If { condition, when: true, body, span: self.span });
    }

    pub fn when(&mut self, condition: Value, write: impl FnOnce(&mut Self)) {
        if condition == Value::TRUE {
            return write(self);
        }
        self.branch(condition, &[], |this| {
            write(this);
            Vec::new()
        });
    }

    /// What `write` gives if the condition holds, and else `otherwise`.
    pub fn value_if(&mut self, condition: Value, otherwise: Value, write: impl FnOnce(&mut Self) -> Value) -> Value {
        Value::Var(self.branch(condition, &[otherwise], |this| vec![write(this)])[0])
    }

    fn branch(
        &mut self,
        condition: Value,
        otherwise: &[Value],
        write: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Var> {
        let label = self.module.add_label();
        let body = self.block(|this| {
            this.leave_if(condition, |this| Exit::Jump(label, write(this)));
            Exit::Jump(label, otherwise.to_vec())
        });
        let results: Vec<_> = otherwise.iter().map(|value| self.module.add_var(self.module.type_of(*value))).collect();
        self.stmts.push(Stmt::Scope { label, results: results.clone(), body });
        results
    }

    /// Runs `write` on `initial`, and again on the values that it gives, until it says to stop. Returns the values that
    /// the last run was given.
    pub fn repeat<const N: usize>(
        &mut self,
        initial: [Value; N],
        write: impl FnOnce(&mut Self, [Value; N]) -> (Value, [Value; N]),
    ) -> [Value; N] {
        let [done, label] = [(); 2].map(|()| self.module.add_label());
        let [params, results] = [(); 2].map(|()| initial.map(|it| self.module.add_var(self.module.type_of(it))));
        let body = self.block(|this| {
            let (stops, next) = write(this, params.map(Value::Var));
            this.leave_if(stops, |_| Exit::Jump(done, params.map(Value::Var).into()));
            Exit::Jump(label, next.into())
        });
        let a_loop = Loop { label, params: params.into(), initial: initial.into(), trips: None, body };
        let body = Block { stmts: Vec::new(), exit: Exit::Loop(Box::new(a_loop)) };
        self.stmts.push(Stmt::Scope { label: done, results: results.into(), body });
        results.map(Value::Var)
    }

    /// Runs `write` for `start`, `start + step` and so on, below `end`.
    pub fn count(&mut self, start: Value, end: Value, step: u32, write: impl FnOnce(&mut Self, Value)) {
        let [done, label] = [(); 2].map(|()| self.module.add_label());
        let counter = self.module.add_var(Type::U32);
        let body = self.block(|this| {
            let condition = this.test(Op::Less, Value::Var(counter), end);
            this.stmts.push(Stmt::If { condition, when: false, body: Block::jump(done, Vec::new()), span: this.span });
            write(this, Value::Var(counter));
            Exit::Jump(label, vec![this.offset(Value::Var(counter), step)])
        });
        let trips = start.bits().zip(end.bits()).map(|(start, end)| (end.saturating_sub(start) as u32).div_ceil(step));
        let a_loop = Loop { label, params: vec![counter], initial: vec![start], trips, body };
        let body = Block { stmts: Vec::new(), exit: Exit::Loop(Box::new(a_loop)) };
        self.stmts.push(Stmt::Scope { label: done, results: Vec::new(), body });
    }
}
