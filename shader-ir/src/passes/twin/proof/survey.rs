//! One walk over a module, which notes where each value comes from and under which conditions each check runs.

use rustc_hash::FxHashMap;

use crate::passes::twin::Reporting;
use crate::*;

/// The conditions that hold at a point: an index in [`Survey::branches`] for the latest, unless there is none.
pub type Context = Option<u32>;

/// One side of a branch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Branch {
    pub before: Context,
    pub condition: Lane,
    pub holds: bool,
}

/// A scalar, or one lane of a vector.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lane(pub Value, pub u32);

/// A jump, a call or the start of a loop, with the values that it brings.
#[derive(Clone, Copy)]
pub struct Edge<'m> {
    pub context: Context,
    pub values: &'m [Value],
}

#[derive(Clone, Copy)]
pub enum Source<'m> {
    Inst(&'m Inst),
    /// The value with this index on each edge to a scope's end or to a function.
    Merge(Target, usize),
    /// The parameter with this index of a loop, which starts in this context.
    Loop(&'m Loop, usize, Context),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Label(Label),
    Function(FuncId),
}

/// A check. Statements are numbered in the order of the text, leaving out the scopes.
pub struct Site {
    pub statement: u32,
    pub condition: Value,
    pub context: Context,
}

pub struct Survey<'m> {
    pub module: &'m Module,
    pub sites: Vec<Site>,
    pub branches: Vec<Branch>,
    /// For each of those, its statement and the condition as it is written there.
    pub branch_statements: Vec<(u32, Value)>,
    sources: Vec<Option<Source<'m>>>,
    edges: FxHashMap<Target, Vec<Edge<'m>>>,
    reporting: Reporting,
    statements: u32,
}

/// What must hold for an instruction to do all that it is meant to.
fn condition(inst: &Inst, reporting: Reporting) -> Option<Value> {
    let is_site = match reporting {
        Reporting::Reports => matches!(inst.op, Op::Check(_)),
        Reporting::Silent => inst.op.access().is_some(),
    };
    is_site.then(|| inst.args[0]).filter(|condition| *condition != Value::TRUE)
}

impl<'m> Survey<'m> {
    pub fn of(module: &'m Module, reporting: Reporting) -> Self {
        let mut survey = Self {
            module,
            sites: Vec::new(),
            branches: Vec::new(),
            branch_statements: Vec::new(),
            sources: vec![None; module.vars.len()],
            edges: FxHashMap::default(),
            reporting,
            statements: 0,
        };
        for (id, function) in (0..).map(FuncId).zip(&module.functions) {
            survey.define(&function.params, |index| Source::Merge(Target::Function(id), index));
            survey.block(&function.body, None);
        }
        survey
    }

    fn define(&mut self, vars: &[Var], source: impl Fn(usize) -> Source<'m>) {
        vars.iter().enumerate().for_each(|(index, var)| self.sources[var.0 as usize] = Some(source(index)));
    }

    fn block(&mut self, block: &'m Block, mut context: Context) {
        for stmt in &block.stmts {
            let statement = self.statements;
            match stmt {
                Stmt::Inst(inst) => {
                    self.statements += 1;
                    self.define(inst.result.as_slice(), |_| Source::Inst(inst));
                    let site = |condition| Site { statement, condition, context };
                    self.sites.extend(condition(inst, self.reporting).map(site));
                    if let Op::Call(callee, _) = inst.op {
                        self.add_edge(Target::Function(callee), context, &inst.args);
                    }
                }
                Stmt::If { condition, when, body, .. } => {
                    self.statements += 1;
                    let [inside, after] = [*when, !when].map(|holds| {
                        self.branches.push(Branch { before: context, condition: self.lane(*condition, 0), holds });
                        self.branch_statements.push((statement, *condition));
                        Some(self.branches.len() as u32 - 1)
                    });
                    self.block(body, inside);
                    context = after;
                }
                Stmt::Scope { label, results, body } => {
                    self.define(results, |index| Source::Merge(Target::Label(*label), index));
                    self.block(body, context);
                }
            }
        }
        match &block.exit {
            Exit::Jump(label, values) => self.add_edge(Target::Label(*label), context, values),
            Exit::Loop(a_loop) => {
                self.define(&a_loop.params, |index| Source::Loop(a_loop, index, context));
                self.block(&a_loop.body, context);
            }
            Exit::Discard => {}
        }
    }

    fn add_edge(&mut self, target: Target, context: Context, values: &'m [Value]) {
        self.edges.entry(target).or_default().push(Edge { context, values });
    }

    pub fn edges(&self, target: Target) -> &[Edge<'m>] {
        self.edges.get(&target).map_or(&[], Vec::as_slice)
    }

    /// `None` for a constant.
    pub fn source(&self, value: Value) -> Option<Source<'m>> {
        if let Value::Var(var) = value { self.sources[var.0 as usize] } else { None }
    }

    pub fn inst(&self, value: Value) -> Option<&'m Inst> {
        if let Some(Source::Inst(inst)) = self.source(value) { Some(inst) } else { None }
    }

    pub fn scalar(&self, lane: Lane) -> Scalar {
        self.module.type_of(lane.0).lane()
    }

    /// One lane of a value, followed back through what only moves lanes. A scalar is the same in every lane.
    pub fn lane(&self, value: Value, index: u32) -> Lane {
        let is_vector = |value| matches!(self.module.type_of(value), Type::Vector(..));
        let index = if is_vector(value) { index } else { 0 };
        if let Some(parts) = self.module.constant_parts(value) {
            return Lane(parts[index as usize], 0);
        }
        match self.inst(value).map(|inst| (&inst.op, &inst.args)) {
            Some((Op::Extract(from), args)) if is_vector(args[0]) => self.lane(args[0], *from),
            Some((Op::Shuffle(lanes), args)) => self.lane(args[0], lanes[index as usize]),
            Some((Op::Construct, args)) => self.lane(args[index as usize], 0),
            _ => Lane(value, index),
        }
    }

    /// The operation that gives a lane, with that lane of each operand, if it works lane by lane or on scalars.
    pub fn operation(&self, lane: Lane) -> Option<(&'m Op, Vec<Lane>)> {
        let inst = self.inst(lane.0)?;
        let keeps_lanes = match inst.op {
            Op::Overflows(_) => true,
            Op::Bitcast => self.module.type_of(inst.args[0]).parts() == self.module.type_of(lane.0).parts(),
            _ => inst.op.row().is_lanewise,
        };
        keeps_lanes.then(|| (&inst.op, inst.args.iter().map(|arg| self.lane(*arg, lane.1)).collect()))
    }

    /// The lanes that `Any` or `All` combines, and the value that all of them have if the result has it.
    pub fn reduction(&self, lane: Lane) -> Option<(Vec<Lane>, bool)> {
        let inst = self.inst(lane.0).filter(|inst| matches!(inst.op, Op::Any | Op::All))?;
        let lanes = (0..self.module.type_of(inst.args[0]).parts().max(1)).map(|index| self.lane(inst.args[0], index));
        Some((lanes.collect(), inst.op == Op::All))
    }
}

impl Lane {
    pub fn constant(self) -> Option<i128> {
        if let Value::Const(scalar, bits) = self.0 { Some(scalar.value_of(bits)) } else { None }
    }
}
