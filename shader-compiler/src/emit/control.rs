//! Structured control flow. SPIR-V can leave only the innermost construct, so a jump that goes further falls out
//! through the merges on its way, with a selector that says where it is bound. No loop is added for this.

use shader_ir::{Block, Exit, Function, Label, Loop, Stmt, Type, Var};
use shader_spirv::{self as spv, LoopControl, Op as S, SelectionControl};

use super::{Emitter, Id, balance};

#[derive(Default)]
pub(super) struct Flow {
    /// From the function's own label inwards.
    labels: Vec<Landing>,
    loops: Vec<OpenLoop>,
    result: Option<u32>,
    depth: u32,
    pub deepest: u32,
    split_labels: u32,
}

struct Landing {
    label: Label,
    types: Vec<Type>,
    /// The number of loops around it.
    loops: usize,
}

struct OpenLoop {
    label: Label,
    next: spv::Label,
    end: spv::Label,
    /// Set if invocations must meet before the next iteration, to the depth of the body. Vulkan promises that only
    /// where they leave each branch through its merge block.
    meets_at: Option<u32>,
    continues: Vec<Edge>,
    breaks: Vec<Edge>,
}

/// The jumps that control may be in the middle of.
#[derive(Clone)]
pub(super) struct Pending {
    jumps: Vec<(Label, Vec<Id>)>,
    /// The number of the label, if there are several.
    selector: Option<Id>,
}

struct Edge {
    from: spv::Label,
    pending: Pending,
}

impl Flow {
    /// Notes that something nests this much deeper than here.
    pub fn reach(&mut self, more: u32) {
        self.deepest = self.deepest.max(self.depth + more);
    }

    /// Whether it is the label of a scope, with no loop between.
    fn is_near_scope(&self, label: Label) -> bool {
        let is_of_loop = self.loops.last().is_some_and(|innermost| innermost.label == label);
        label != self.labels[0].label && !is_of_loop && self.landing(label).loops == self.loops.len()
    }

    fn landing(&self, label: Label) -> &Landing {
        self.labels.iter().rfind(|landing| landing.label == label).expect("a jump goes to a label around it")
    }
}

impl Pending {
    fn to(label: Label, args: Vec<Id>) -> Self {
        Self { jumps: vec![(label, args)], selector: None }
    }

    /// Takes the jump to one label out.
    fn take(&mut self, label: Label) -> Option<Vec<Id>> {
        Some(self.jumps.remove(self.jumps.iter().position(|(target, _)| *target == label)?).1)
    }
}

impl Emitter<'_> {
    fn new_label(&mut self) -> spv::Label {
        self.function.label(&mut self.out)
    }

    fn open(&mut self, label: spv::Label) {
        self.block = Some(self.function.open(label));
    }

    fn take_block(&mut self) -> spv::Block {
        self.block.take().unwrap_or_else(|| self.function.block(&mut self.out))
    }

    fn branch(&mut self, target: spv::Label) -> spv::Label {
        let block = self.take_block();
        let from = block.label();
        self.function.branch(block, target);
        from
    }

    fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.flow.depth += 1;
        self.flow.reach(0);
        let result = body(self);
        self.flow.depth -= 1;
        result
    }

    /// Runs `body` only if the condition holds. Its value, if it has one, is otherwise zero.
    pub(super) fn only_if(
        &mut self,
        condition: Option<Id>,
        body: impl FnOnce(&mut Self) -> Option<(Id, Type)>,
    ) -> Option<Id> {
        match condition {
            Some(condition) => self.only_if_else(condition, None, body),
            None => body(self).map(|(value, _)| value),
        }
    }

    /// The same, with a value for where the condition fails. `None` stands for zero.
    pub(super) fn only_if_else(
        &mut self,
        condition: Id,
        otherwise: Option<Id>,
        body: impl FnOnce(&mut Self) -> Option<(Id, Type)>,
    ) -> Option<Id> {
        let mut header = self.take_block();
        let inside = self.new_label();
        let after = self.new_label();
        let skipped = header.label();
        header.selection_merge(after, SelectionControl::NONE);
        self.function.branch_conditional(header, condition, inside, after);
        self.open(inside);
        let result = self.nested(body);
        let taken = self.block.is_some().then(|| self.branch(after));
        self.open(after);
        let ((value, ty), taken) = result.zip(taken)?;
        let otherwise = otherwise.unwrap_or_else(|| self.zero(&ty));
        Some(self.phi(after, &ty, &[(value, taken), (otherwise, skipped)]))
    }

    /// As `only_if`, for a body that has a value.
    pub(super) fn value_if(&mut self, condition: Id, ty: &Type, body: impl FnOnce(&mut Self) -> Id) -> Id {
        self.only_if(Some(condition), |this| Some((body(this), ty.clone()))).expect("the body gives a value")
    }

    pub(super) fn when(&mut self, condition: Option<Id>, body: impl FnOnce(&mut Self)) {
        self.only_if(condition, |this| {
            body(this);
            None
        });
    }

    fn phi(&mut self, block: spv::Label, ty: &Type, incoming: &[(Id, spv::Label)]) -> Id {
        if incoming.iter().all(|(value, _)| *value == incoming[0].0) {
            return incoming[0].0;
        }
        let ty = self.ty(ty);
        let phi = self.function.phi(&mut self.out, block, ty);
        incoming.iter().for_each(|(value, from)| self.function.add_incoming(phi, *value, *from));
        phi.value()
    }

    /// Opens the block that the edges lead to.
    fn join(&mut self, block: spv::Label, edges: &[Edge]) -> Option<Pending> {
        self.open(block);
        let mut labels: Vec<_> = edges.iter().flat_map(|edge| &edge.pending.jumps).map(|(label, _)| *label).collect();
        labels.sort_unstable();
        labels.dedup();
        let mut joined = Pending { jumps: Vec::new(), selector: None };
        for label in &labels {
            let types = self.flow.landing(*label).types.clone();
            let arg = |(index, ty): (usize, &Type)| {
                let given = |edge: &Edge| {
                    edge.pending.jumps.iter().find(|(target, _)| target == label).map(|(_, args)| args[index])
                };
                let incoming: Vec<_> =
                    edges.iter().map(|edge| (given(edge).unwrap_or_else(|| self.undefined(ty)), edge.from)).collect();
                self.phi(block, ty, &incoming)
            };
            joined.jumps.push((*label, types.iter().enumerate().map(arg).collect()));
        }
        if labels.len() > 1 {
            let selector = |Edge { from, pending }: &Edge| {
                (
                    pending
                        .selector
                        .filter(|_| pending.jumps.len() > 1)
                        .unwrap_or_else(|| self.word(pending.jumps[0].0.0)),
                    *from,
                )
            };
            let incoming: Vec<_> = edges.iter().map(selector).collect();
            joined.selector = Some(self.phi(block, &Type::U32, &incoming));
        }
        (!labels.is_empty()).then_some(joined)
    }

    fn undefined(&mut self, ty: &Type) -> Id {
        let ty = self.ty(ty);
        let undefined = self.out.undef(ty);
        self.or_nothing(undefined)
    }

    /// As `join`, for a merge block, which must exist even if nothing leads to it.
    fn merge(&mut self, block: spv::Label, edges: &[Edge]) -> Option<Pending> {
        let pending = self.join(block, edges);
        if pending.is_none() {
            let block = self.take_block();
            self.function.unreachable(block);
        }
        pending
    }

    /// Completes the jumps at once if SPIR-V can. Otherwise they stay pending.
    fn jump(&mut self, pending: Pending) -> Option<Pending> {
        let loops = self.flow.loops.len();
        let leaves_loop = |(label, _): &(Label, _)| self.flow.landing(*label).loops < loops;
        let may_continue = self.flow.loops.last().and_then(|it| it.meets_at).is_none_or(|it| it == self.flow.depth);
        match (&pending.jumps[..], self.flow.loops.last().map(|it| (it.label, it.next, it.end))) {
            ([(label, args)], _) if *label == self.flow.labels[0].label => {
                let value =
                    self.flow.result.map(|ty| self.with(|block, out| block.op(out, S::CompositeConstruct, ty, args)));
                let block = self.take_block();
                match value {
                    Some(value) => self.function.return_value(block, value),
                    None => self.function.return_void(block),
                }
            }
            ([(label, _)], Some((innermost, next, _))) if *label == innermost && may_continue => {
                let from = self.branch(next);
                self.flow.loops[loops - 1].continues.push(Edge { from, pending });
            }
            (jumps, Some((_, _, end))) if jumps.iter().all(leaves_loop) => {
                let from = self.branch(end);
                self.flow.loops[loops - 1].breaks.push(Edge { from, pending });
            }
            _ => return Some(pending),
        }
        None
    }

    /// Runs `side` if the condition has the given value, and otherwise `rest`.
    fn fork(
        &mut self,
        (condition, when): (Id, bool),
        side: impl FnOnce(&mut Self) -> Option<Pending>,
        rest: impl FnOnce(&mut Self) -> Option<Pending>,
    ) -> Option<Pending> {
        let mut header = self.take_block();
        let inside = self.new_label();
        let after = self.new_label();
        header.selection_merge(after, SelectionControl::NONE);
        self.open(inside);
        let first = self.nested(side).map(|pending| Edge { from: self.branch(after), pending });
        let other = if first.is_some() { self.new_label() } else { after };
        let (yes, no) = if when { (inside, other) } else { (other, inside) };
        self.function.branch_conditional(header, condition, yes, no);
        self.open(other);
        let Some(first) = first else { return rest(self) };
        let second = self.nested(rest).map(|pending| Edge { from: self.branch(after), pending });
        self.merge(after, &[first].into_iter().chain(second).collect::<Vec<_>>())
    }

    /// The jump that is all of some code, if it would stay pending.
    fn only_a_jump(&mut self, stmts: &[Stmt], exit: &Exit) -> Option<Pending> {
        let ([], Exit::Jump(label, args)) = (stmts, exit) else { return None };
        self.flow.is_near_scope(*label).then(|| Pending::to(*label, self.values(args)))
    }

    /// As `fork`, where the rest is only a jump that stays pending. That takes no block of its own. SwiftShader's time
    /// to compile a loop doubles with each branch in it whose sides are equally long.
    fn fork_or_pass(
        &mut self,
        (condition, when): (Id, bool),
        side: impl FnOnce(&mut Self) -> Option<Pending>,
        passed: Pending,
    ) -> Option<Pending> {
        let mut header = self.take_block();
        let inside = self.new_label();
        let after = self.new_label();
        let skipped = Edge { from: header.label(), pending: passed };
        header.selection_merge(after, SelectionControl::NONE);
        let (yes, no) = if when { (inside, after) } else { (after, inside) };
        self.function.branch_conditional(header, condition, yes, no);
        self.open(inside);
        let taken = self.nested(side).map(|pending| Edge { from: self.branch(after), pending });
        self.join(after, &taken.into_iter().chain([skipped]).collect::<Vec<_>>())
    }

    /// Goes on with `rest` where the pending jump is the one to `label`, and passes the others on.
    fn land(
        &mut self,
        mut pending: Pending,
        label: Label,
        rest: impl FnOnce(&mut Self, Vec<Id>) -> Option<Pending>,
    ) -> Option<Pending> {
        let Some(args) = pending.take(label) else { return self.jump(pending) };
        let Some(selector) = pending.selector.filter(|_| !pending.jumps.is_empty()) else { return rest(self, args) };
        let number = self.word(label.0);
        let is_it = self.logic(S::IEqual, &[selector, number]);
        self.fork((is_it, false), |this| this.jump(pending), |this| rest(this, args))
    }

    fn bind(&mut self, vars: &[Var], ids: Vec<Id>) {
        vars.iter().zip(ids).for_each(|(var, id)| self.ids[var.0 as usize] = Some(id));
    }

    fn push_label(&mut self, label: Label, vars: &[Var]) {
        let types = self.module.types_of(vars);
        self.flow.labels.push(Landing { label, types, loops: self.flow.loops.len() });
    }

    pub(super) fn function_body(&mut self, function: &Function, result: Option<u32>) {
        self.flow.result = result;
        self.flow.labels.push(Landing { label: function.label, types: function.results.clone(), loops: 0 });
        if let Some(pending) = self.block_of(&function.body) {
            self.jump(pending);
        }
    }

    fn block_of(&mut self, block: &Block) -> Option<Pending> {
        self.flow.split_labels += 1;
        let label = Label(u32::MAX - self.flow.split_labels);
        match balance::split(block, label) {
            Some(halves) => self.scope(label, &halves.results, &halves.first, |this| this.block_of(&halves.second)),
            None => self.stmts(&block.stmts, &block.exit),
        }
    }

    fn scope(
        &mut self,
        label: Label,
        results: &[Var],
        body: &Block,
        rest: impl FnOnce(&mut Self) -> Option<Pending>,
    ) -> Option<Pending> {
        self.push_label(label, results);
        let pending = self.block_of(body);
        self.flow.labels.pop();
        self.land(pending?, label, |this, args| {
            this.bind(results, args);
            rest(this)
        })
    }

    fn stmts(&mut self, stmts: &[Stmt], exit: &Exit) -> Option<Pending> {
        for (at, stmt) in stmts.iter().enumerate() {
            let rest = |this: &mut Self| this.stmts(&stmts[at + 1..], exit);
            match stmt {
                Stmt::Inst(inst) => self.inst(inst),
                Stmt::If { condition, when, body, .. } => {
                    let condition = self.value(*condition);
                    let side = |this: &mut Self| this.block_of(body);
                    return if let Some(passed) = self.only_a_jump(&body.stmts, &body.exit) {
                        self.fork_or_pass((condition, !*when), rest, passed)
                    } else if let Some(passed) = self.only_a_jump(&stmts[at + 1..], exit) {
                        self.fork_or_pass((condition, *when), side, passed)
                    } else {
                        self.fork((condition, *when), side, rest)
                    };
                }
                Stmt::Scope { label, results, body } => return self.scope(*label, results, body, rest),
            }
        }
        match exit {
            Exit::Jump(label, args) => {
                let args = self.values(args);
                self.jump(Pending::to(*label, args))
            }
            Exit::Loop(a_loop) => self.a_loop(a_loop),
            Exit::Discard => {
                let block = self.take_block();
                self.function.kill(block);
                None
            }
        }
    }

    fn a_loop(&mut self, a_loop: &Loop) -> Option<Pending> {
        let label = a_loop.label;
        let types = self.module.types_of(&a_loop.params);
        let initial = &self.values(&a_loop.initial);
        let [header, first, next, end] = [(); 4].map(|()| self.new_label());
        let before = self.branch(header);
        self.open(header);
        let mut phis = Vec::new();
        for (ty, value) in types.iter().zip(initial) {
            let ty = self.ty(ty);
            phis.push(self.function.phi(&mut self.out, header, ty));
            self.function.add_incoming(phis[phis.len() - 1], *value, before);
        }
        self.with(|block, _| block.loop_merge(end, next, LoopControl::NONE));
        self.branch(first);
        self.open(first);
        let meets_at = a_loop.body.any(|inst| inst.op.is_collective()).then_some(self.flow.depth + 1);
        self.flow.loops.push(OpenLoop { label, next, end, meets_at, continues: Vec::new(), breaks: Vec::new() });
        self.flow.labels.push(Landing { label, types, loops: self.flow.loops.len() });
        self.bind(&a_loop.params, phis.iter().map(|phi| phi.value()).collect());
        self.nested(|this| {
            let pending = this.block_of(&a_loop.body)?;
            this.land(pending, label, |this, args| this.jump(Pending::to(label, args)))
        });
        let OpenLoop { continues, breaks, .. } = self.flow.loops.pop().expect("the loop is still open");
        let again =
            self.join(next, &continues).and_then(|mut pending| pending.take(label)).unwrap_or_else(|| initial.to_vec());
        phis.iter().zip(again).for_each(|(phi, value)| self.function.add_incoming(*phi, value, next));
        self.branch(header);
        self.flow.labels.pop();
        let pending = self.merge(end, &breaks)?;
        self.jump(pending)
    }
}
