//! Runs stack code as far as it can be run at compile time, and writes the rest as IR. That inlines calls, puts
//! variables in SSA form, removes references, folds constants, and evaluates `const` items.
//!
//! It follows several *paths* at once: those that reach one point of the code by different branches. Each has its own
//! stack, and they are merged only when an instruction must be written. So a test of what each path already knows,
//! such as the `Option` that an inlined `next` returns, costs nothing.
//!
//! [`Specializer`] is the interpreter. These jobs need nothing of it, and have types of their own:
//!
//! | Job | Type |
//! |---|---|
//! | Writing instructions, folding them, and tracking ranges | `shader_ir::build::Builder` |
//! | Taking aggregates and pointers apart, and choosing between them | `values::Values` |
//! | Merging paths | `merge::Merge` |
//! | Finding what a loop changes | `loop_header::Header` |
//! | Choosing what to inline | `call_graph::CallGraph` |
//! | Deciding the width of `usize` | `size_width::SizeFindings` |

mod call_graph;
mod checked;
mod dispatch;
mod entry;
mod evaluate;
mod handles;
mod inline;
mod location;
mod loop_header;
mod loops;
mod matrix;
mod memory;
mod merge;
mod missing;
mod outline;
mod portions;
mod size;
pub mod size_width;
mod step;
mod text;
mod trace;
mod val;
mod values;
mod view;
mod view_access;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shader_ir::build::{Builder, End, NodeId};
use shader_ir::{FuncId, MemoryId, Type, Value};

pub use self::entry::{Argument, Grid};
pub use self::evaluate::evaluate_integer;
use self::inline::Frame;
use self::val::Val;
use self::values::Values;
use crate::diagnostic::{Error, Result, Span};
use crate::lower::Lowering;
use crate::lower::code::{Code, FunctionId, Target};

/// What an index out of range does, apart from being reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bounds {
    Skip,
    Clamp,
    Unchecked,
}

/// When paths are merged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Merging {
    /// Only when an instruction must be written.
    Late,
    /// Wherever they meet in the source. The code is worse, but shows everywhere that invocations come together again.
    /// A value that a panic leaves [missing] is then that of the other path.
    AsWritten,
}

/// How many steps a shader, and its constants, may take to compile.
const MAX_STEPS: u64 = 50_000_000;
const MAX_VARS: usize = 1_000_000;

pub struct Specializer<'l, 's> {
    cx: &'l mut Lowering<'s>,
    bounds: Bounds,
    pub merging: Merging,
    /// Whether every function with a loop is inlined.
    pub inlines_loops: bool,
    pub ir: Builder,
    /// The variable at each height of the stack.
    variables: Vec<Option<Variable>>,
    frame: Frame,
    calls: Vec<FunctionId>,
    /// How many of `calls` lie outside the innermost call through a `dyn` or a function pointer.
    calls_before_dispatch: usize,
    steps: u64,
    /// Whether a constant is being evaluated, so that every loop is run out.
    is_evaluating: bool,
    constants: FxHashMap<FunctionId, Val>,
    held: FxHashMap<u32, (Val, Type)>,
    arrays: FxHashMap<memory::ArrayKey, MemoryId>,
    tables: FxHashMap<Value, MemoryId>,
    origins: memory::Origins,
    loops: loops::Memo,
    call_graph: call_graph::CallGraph,
    /// The index of each function in the module, or `None` if it has to be inlined after all.
    outlined: FxHashMap<FunctionId, Option<FuncId>>,
    /// Where the last `discard` was.
    discard: Option<Span>,
    tracing: trace::Tracing,
}

#[derive(Clone)]
struct Variable {
    /// Tells it from others that have had this height.
    key: (FunctionId, u32),
    /// That of its frame.
    context: u64,
    ty: Type,
    /// Whether some path holds a part of it in memory.
    is_spilled: bool,
}

/// One way to have come here.
#[derive(Clone)]
struct Path {
    node: NodeId,
    stack: Vec<Val>,
}

/// Somewhere to jump to, and the paths that have.
struct Landing {
    target: Target,
    height: usize,
    paths: Vec<Path>,
}

impl Path {
    fn pop(&mut self) -> Val {
        self.stack.pop().expect("lowering leaves an operand for each step")
    }

    /// Keeps the top value, at the given height.
    fn collapse(&mut self, height: usize) {
        let top = self.pop();
        self.stack.truncate(height);
        self.stack.push(top);
    }
}

impl<'l, 's> Specializer<'l, 's> {
    pub fn new(cx: &'l mut Lowering<'s>, bounds: Bounds, span: Span) -> Self {
        Self {
            cx,
            bounds,
            merging: Merging::Late,
            inlines_loops: false,
            ir: Builder::new(span),
            variables: Vec::new(),
            frame: Frame::default(),
            calls: Vec::new(),
            calls_before_dispatch: 0,
            steps: 0,
            is_evaluating: false,
            constants: FxHashMap::default(),
            held: FxHashMap::default(),
            arrays: FxHashMap::default(),
            tables: FxHashMap::default(),
            origins: memory::Origins::default(),
            loops: loops::Memo::default(),
            call_graph: call_graph::CallGraph::default(),
            outlined: FxHashMap::default(),
            discard: None,
            tracing: trace::Tracing::default(),
        }
    }

    fn run(&mut self, code: &[Code], mut paths: Vec<Path>) -> Result<Vec<Path>> {
        for step in code {
            let Some(height) = paths.first().map(|path| path.stack.len()) else { break };
            self.steps += paths.len() as u64;
            let trace::Trace { caller, is_in_library, .. } = self.frame.trace;
            self.ir.provenance = shader_ir::Provenance { caller, is_in_library };
            match step {
                Code::At(span) => self.ir.span = *span,
                Code::Scope(label, body) => {
                    paths = match label {
                        Some(label) => self.landing(Target::End(*label), body, paths)?,
                        None => self.run(body, paths)?,
                    };
                    paths.iter_mut().for_each(|path| path.collapse(height));
                    self.variables.truncate(height);
                }
                Code::If(then, otherwise) => {
                    let [yes, no] = self.branch(paths);
                    paths = self.run(then, yes)?;
                    paths.extend(self.run(otherwise, no)?);
                }
                Code::Jump(target) => {
                    let landing = self.frame.landings.iter_mut().rfind(|landing| landing.target == *target);
                    let landing = landing.ok_or_else(|| Error::bug(self.ir.span, "a jump has no target"))?;
                    paths.iter_mut().for_each(|path| path.collapse(landing.height));
                    landing.paths.append(&mut paths);
                }
                Code::Loop(label, unroll, body) => self.a_loop(*label, *unroll, body, std::mem::take(&mut paths))?,
                Code::Call(function, count) => paths = self.call(*function, *count as usize, step, paths)?,
                Code::Dispatch(call) => paths = self.dispatch(call, step, paths)?,
                Code::Evaluate(constant) => {
                    let value = self.constant(*constant)?;
                    paths.iter_mut().for_each(|path| path.stack.push(value.clone()));
                }
                Code::Size(note) => paths.iter().try_for_each(|path| self.size_note(*note, path))?,
                Code::Declare(slot, ty) => self.declare(slot.0, height - 1, ty),
                Code::Discard => {
                    let path = self.merge(std::mem::take(&mut paths));
                    self.discard = Some(self.ir.span);
                    self.ir.end(path.node, End::Discard);
                }
                Code::Refuse(message) => return Err(Error::shader(self.ir.span, message)),
                _ => paths = self.step(step, paths)?,
            }
            if self.merging == Merging::AsWritten && paths.len() > 1 {
                paths = vec![self.merge(paths)];
            }
        }
        Ok(paths)
    }

    /// Runs code, and returns the paths that reach its end or jump to `target`.
    fn landing(&mut self, target: Target, code: &[Code], paths: Vec<Path>) -> Result<Vec<Path>> {
        let height = paths.first().map_or(0, |path| path.stack.len());
        self.frame.landings.push(Landing { target, height, paths: Vec::new() });
        let ended = self.run(code, paths)?;
        let mut paths = self.frame.landings.pop().expect("the landing is still there").paths;
        paths.extend(ended);
        Ok(paths)
    }

    fn declare(&mut self, slot: u32, height: usize, ty: &Type) {
        self.frame.heights[slot as usize] = height as u32;
        self.variables.resize(height, None);
        let function = self.frame.function();
        let context = self.frame.context;
        self.variables.push(Some(Variable { key: (function, slot), context, ty: ty.clone(), is_spilled: false }));
    }

    /// Sorts paths by the condition on top: those where it holds, and those where it doesn't.
    fn branch(&mut self, paths: Vec<Path>) -> [Vec<Path>; 2] {
        let mut sides = [Vec::new(), Vec::new()];
        let mut undecided = Vec::new();
        for mut path in paths {
            self.ir.node = path.node;
            match path.stack.last() {
                Some(Val::Leaf(condition)) if self.ir.truth(*condition).is_none() => undecided.push(path),
                _ => {
                    let holds = matches!(path.pop(), Val::Leaf(condition) if self.ir.truth(condition) == Some(true));
                    sides[usize::from(!holds)].push(path);
                }
            }
        }
        if !undecided.is_empty() {
            let mut path = self.merge(undecided);
            let condition = self.ir.leaf(&path.pop(), &Type::BOOL);
            let children = [true, false].map(|holds| {
                self.ir.node = self.ir.add_node(Some(path.node));
                self.ir.assume(condition, holds);
                self.ir.node
            });
            self.ir.end(path.node, End::If(condition, children, self.ir.span));
            sides[0].push(Path { node: children[0], stack: path.stack.clone() });
            sides[1].push(Path { node: children[1], stack: path.stack });
        }
        sides
    }

    fn check_limits(&self) -> Result<()> {
        if self.steps > MAX_STEPS || self.ir.module.vars.len() > MAX_VARS {
            let message = format!(
                "this shader takes more than {MAX_STEPS} steps or {MAX_VARS} instructions to compile; pass large tables \
                 in a buffer, and turn repeated calls into loops"
            );
            return Err(Error::shader(self.ir.span, message));
        }
        Ok(())
    }

    fn merge(&mut self, paths: Vec<Path>) -> Path {
        self.merging.merge(&mut self.ir, paths)
    }
}

type Function = Rc<crate::lower::code::Function>;
