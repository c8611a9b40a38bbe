//! Decides whether a shader can have a `usize` of 32 bits.
//!
//! Index arithmetic gives the host's answer in 32 bits, or else overflows. So a shader is first compiled that way,
//! with notes at the operations that depend on the width. Some settle the question at once, as `leading_zeros` does,
//! or a cast from a `u64` that may not fit. Others give a *cut* value, which lacks its upper bits: a negative number
//! cast to `usize`, or a wrapping difference. That is harmless as an index, and through `+` or `&`, but not where it
//! is divided, shifted right or widened, or compared with a *large* one, which comes from a `u32` that may need all its
//! bits. [`Taint`] lists the other kinds of value that some operations must not get. If one does, the shader is
//! compiled again with the host's width.

use rustc_hash::{FxHashMap, FxHashSet};
use shader_ir::*;

use crate::diagnostic::Result;
use crate::infer::Session;
use crate::lower::code::Taint;
use crate::lower::{Lowering, SizeWidth};

/// What the notes have shown.
#[derive(Default)]
pub struct SizeFindings {
    pub differs: bool,
    taints: [Tainted; 5],
    /// For each comparison, the operands that may be 2³¹ or more.
    pub compared: Vec<Vec<Value>>,
}

/// Where a taint starts, and where it must not come.
#[derive(Default)]
pub struct Tainted {
    pub sources: FxHashSet<Value>,
    pub sinks: Vec<Value>,
}

/// Runs `compile` with a narrow `usize`, and again if that may have given another answer than the host's.
pub fn with_fitting_size<T, E>(
    session: &mut Session,
    fast_floats: bool,
    compile: impl Fn(&mut Lowering) -> Result<T, E>,
) -> Result<T, E> {
    let mut cx = Lowering::new(session, fast_floats, SizeWidth::Narrow);
    let narrow = compile(&mut cx);
    if cx.sizes.differs && cx.session.program.map.pointer_bytes() == 8 {
        return compile(&mut Lowering::new(session, fast_floats, SizeWidth::Host));
    }
    narrow
}

impl SizeFindings {
    pub fn of(&mut self, taint: Taint) -> &mut Tainted {
        &mut self.taints[taint as usize]
    }

    /// Follows the taints through a module, to see whether any comes where it must not.
    pub fn follow(&mut self, module: &Module) {
        let [cut, large, data, widened, saturated] = std::mem::take(&mut self.taints);
        let compared = std::mem::take(&mut self.compared);
        // Arithmetic on a cut constant is folded, and leaves no trace but a large result.
        let is_large = |value: &Value| value.bits().is_some_and(|bits| bits >= i32::MAX as u64);
        self.differs |= cut.sources.iter().any(is_large) && cut.sinks.iter().any(is_large);
        // So is a comparison of `n as usize` with `n as i32 as usize`.
        self.differs |= cut.sources.iter().any(|value| value.bits().is_none() && large.sources.contains(value));
        let may_meet = !cut.sources.is_empty() && !large.sources.is_empty();
        let [cut, large, ..] = [cut, large, data, widened, saturated].map(|Tainted { sources, sinks }| {
            let reached = if may_meet || !sinks.is_empty() { spread(module, sources) } else { sources };
            self.differs |= sinks.iter().any(|value| reached.contains(value));
            reached
        });
        let has = |operands: &[Value], taint: &FxHashSet<Value>| operands.iter().any(|value| taint.contains(value));
        self.differs |= compared.iter().any(|operands| has(operands, &cut) && has(operands, &large));
        // The library and patterns compare too, and leave no notes.
        self.differs |= module.any(|inst| match (&inst.op, &inst.args[..]) {
            (Op::Equal | Op::Less | Op::LessEqual | Op::Math(Math::Min | Math::Max), [a, b]) => {
                cut.contains(a) && large.contains(b) || cut.contains(b) && large.contains(a)
            }
            _ => false,
        });
    }
}

/// These values, and all that are computed from them.
fn spread(module: &Module, tainted: FxHashSet<Value>) -> FxHashSet<Value> {
    let (memories, labels, returns) = Default::default();
    let mut flow = Flow { module, tainted, memories, labels, returns };
    let mut known = 0;
    while known < flow.count() {
        known = flow.count();
        module.functions.iter().for_each(|function| flow.block(&function.body));
    }
    flow.tainted
}

struct Flow<'m> {
    module: &'m Module,
    tainted: FxHashSet<Value>,
    memories: FxHashSet<MemoryId>,
    labels: FxHashMap<Label, &'m [Var]>,
    /// The labels of the functions that return a tainted value.
    returns: FxHashSet<Label>,
}

impl<'m> Flow<'m> {
    fn count(&self) -> usize {
        self.tainted.len() + self.memories.len() + self.returns.len()
    }

    fn pass(&mut self, args: &[Value], vars: &[Var]) {
        for (arg, var) in args.iter().zip(vars) {
            self.tainted.extend(self.tainted.contains(arg).then_some(Value::Var(*var)));
        }
    }

    fn block(&mut self, block: &'m Block) {
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(inst) => self.inst(inst),
                Stmt::If { body, .. } => self.block(body),
                Stmt::Scope { label, results, body } => {
                    self.labels.insert(*label, results);
                    self.block(body);
                }
            }
        }
        match &block.exit {
            Exit::Jump(label, args) if let Some(vars) = self.labels.get(label) => self.pass(args, vars),
            Exit::Jump(label, args) => {
                self.returns.extend(args.iter().any(|it| self.tainted.contains(it)).then_some(*label))
            }
            Exit::Loop(a_loop) => {
                self.labels.insert(a_loop.label, &a_loop.params);
                self.pass(&a_loop.initial, &a_loop.params);
                self.block(&a_loop.body);
            }
            Exit::Discard => {}
        }
    }

    fn inst(&mut self, inst: &Inst) {
        let is_tainted = |value: &Value| self.tainted.contains(value);
        let result_is_tainted = match &inst.op {
            Op::Store(access) => {
                return self.memories.extend(inst.args.last().is_some_and(is_tainted).then_some(access.memory));
            }
            Op::Load(access) => self.memories.contains(&access.memory),
            Op::Call(index, _) => {
                let callee = self.module.function(*index);
                self.pass(&inst.args, &callee.params);
                self.returns.contains(&callee.label)
            }
            // One clean operand keeps the result within 32 bits.
            Op::Arith(Arith::And) | Op::Math(Math::Min) => inst.args.iter().all(is_tainted),
            _ => inst.args.iter().any(is_tainted),
        };
        let may_be_size = |var: &Var| self.module.type_of(Value::Var(*var)).as_lane().is_none_or(|it| it.bits() == 32);
        self.tainted.extend(inst.result.filter(|var| result_is_tainted && may_be_size(var)).map(Value::Var));
    }
}
