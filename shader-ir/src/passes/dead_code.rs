//! Dead-code elimination. It removes what nothing needs: instructions, the results of scopes, the parameters of loops, and stores to arrays that
//! are never read.

use rustc_hash::FxHashMap;

use crate::*;

/// What keeps each variable and each local array alive. Arrays are numbered after the variables.
struct Needs<'m> {
    module: &'m Module,
    inputs: Vec<Vec<u32>>,
    roots: Vec<u32>,
    labels: FxHashMap<Label, Vec<Var>>,
}

pub fn eliminate(module: &mut Module) {
    let count = module.vars.len() + module.memories.len();
    let mut needs = Needs { module, inputs: vec![Vec::new(); count], roots: Vec::new(), labels: FxHashMap::default() };
    let mut has_effect = Vec::new();
    for function in &module.functions {
        let mut effect = false;
        function.body.visit(&mut |inst| match inst.op {
            Op::Call(callee, _) => effect |= has_effect[callee.index()],
            Op::Check(_) | Op::Print(_) => effect = true,
            _ => {}
        });
        needs.block(&function.body, &has_effect);
        has_effect.push(effect);
    }
    let Needs { inputs, mut roots, labels, .. } = needs;
    let mut live = vec![false; count];
    while let Some(node) = roots.pop() {
        if !std::mem::replace(&mut live[node as usize], true) {
            roots.extend(&inputs[node as usize]);
        }
    }
    let vars = module.vars.len();
    let memories = &module.memories;
    let keep = |inst: &Inst| match &inst.op {
        Op::Store(access) if memories[access.memory.0 as usize].kind == MemoryKind::Local => {
            live[vars + access.memory.0 as usize]
        }
        Op::Call(callee, _) if has_effect[callee.index()] => true,
        op => op.has_effect() || inst.result.is_some_and(|var| live[var.0 as usize]),
    };
    for function in &mut module.functions {
        sweep(&mut function.body, &live, &labels, &keep);
    }
}

fn nodes(values: &[Value]) -> impl Iterator<Item = u32> {
    values.iter().filter_map(|value| if let Value::Var(var) = value { Some(var.0) } else { None })
}

impl Needs<'_> {
    fn jump(&mut self, label: Label, args: &[Value]) {
        match self.labels.get(&label) {
            Some(vars) => {
                vars.iter().zip(args).for_each(|(var, arg)| self.inputs[var.0 as usize].extend(nodes(&[*arg])))
            }
            None => self.roots.extend(nodes(args)),
        }
    }

    fn block(&mut self, block: &Block, has_effect: &[bool]) {
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(inst) => self.inst(inst, has_effect),
                Stmt::If { condition, body, .. } => {
                    self.roots.extend(nodes(&[*condition]));
                    self.block(body, has_effect);
                }
                Stmt::Scope { label, results, body } => {
                    self.labels.insert(*label, results.clone());
                    self.block(body, has_effect);
                }
            }
        }
        match &block.exit {
            Exit::Jump(label, args) => self.jump(*label, args),
            Exit::Loop(inner) => {
                self.labels.insert(inner.label, inner.params.clone());
                self.jump(inner.label, &inner.initial);
                self.block(&inner.body, has_effect);
            }
            Exit::Discard => {}
        }
    }

    fn inst(&mut self, inst: &Inst, has_effect: &[bool]) {
        let array = match &inst.op {
            Op::Load(access) | Op::Store(access) if self.module.memory(access.memory).kind == MemoryKind::Local => {
                Some(self.module.vars.len() as u32 + access.memory.0)
            }
            _ => None,
        };
        let is_needed = matches!(inst.op, Op::Call(callee, _) if has_effect[callee.index()]) || inst.op.has_effect();
        match (inst.result, array) {
            (None, Some(array)) => self.inputs[array as usize].extend(nodes(&inst.args)),
            (Some(var), _) if !is_needed => self.inputs[var.0 as usize].extend(nodes(&inst.args).chain(array)),
            _ => self.roots.extend(nodes(&inst.args)),
        }
    }
}

fn sweep(block: &mut Block, live: &[bool], labels: &FxHashMap<Label, Vec<Var>>, keep: &impl Fn(&Inst) -> bool) {
    let sweep_args = |label: Label, args: &mut Vec<Value>| {
        if let Some(vars) = labels.get(&label) {
            let mut vars = vars.iter();
            args.retain(|_| vars.next().is_some_and(|var| live[var.0 as usize]));
        }
    };
    block.stmts.retain_mut(|stmt| {
        match stmt {
            Stmt::Inst(inst) => return keep(inst),
            Stmt::If { body, .. } => sweep(body, live, labels, keep),
            Stmt::Scope { results, body, .. } => {
                results.retain(|var| live[var.0 as usize]);
                sweep(body, live, labels, keep);
            }
        }
        true
    });
    match &mut block.exit {
        Exit::Jump(label, args) => sweep_args(*label, args),
        Exit::Loop(inner) => {
            sweep_args(inner.label, &mut inner.initial);
            inner.params.retain(|var| live[var.0 as usize]);
            sweep(&mut inner.body, live, labels, keep);
        }
        Exit::Discard => {}
    }
}
