//! Runs stack code as far as it can be run at compile time, and writes the rest as IR. That inlines calls, puts
//! variables in SSA form, removes references, folds constants, and evaluates `const` items.
//!
//! It follows several *paths* at once: those that reach one point of the code by different branches. Each has its own
//! stack, and they are merged only when an instruction must be written. So a test of what each path already knows,
//! such as the `Option` that an inlined `next` returns, costs nothing.

mod checked;
mod dispatch;
mod entry;
mod loops;
mod memory;
mod merge;
mod missing;
mod outline;
mod size;
pub mod size_width;
mod step;
mod text;
mod trace;
mod val;
mod view;
mod view_access;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shader_ir::build::{Builder, End, NodeId};
use shader_ir::{MemoryId, Scalar, Type, Value};

pub use self::entry::Argument;
use self::val::Val;
use crate::diagnostic::{Error, Result, Span};
use crate::infer::Session;
use crate::infer::ty::Args;
use crate::lower::Lowering;
use crate::lower::code::{Code, FunctionId, Target};
use crate::parse::ast::ItemId;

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
const MAX_CALL_DEPTH: usize = 1000;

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
    outlining: outline::Outlining,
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

/// One inlined call.
#[derive(Default)]
struct Frame {
    function: Option<FunctionId>,
    /// The height of each slot.
    heights: Vec<u32>,
    landings: Vec<Landing>,
    /// Stands for the chain of calls that led here.
    context: u64,
    trace: trace::Trace,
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
            outlining: outline::Outlining::default(),
            tracing: trace::Tracing::default(),
        }
    }

    fn run(&mut self, code: &[Code], mut paths: Vec<Path>) -> Result<Vec<Path>> {
        for step in code {
            let Some(height) = paths.first().map(|path| path.stack.len()) else { break };
            self.steps += paths.len() as u64;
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
                    self.outlining.discard = Some(self.ir.span);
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
        let function = self.frame.function.unwrap_or(FunctionId(u32::MAX));
        let context = self.frame.context;
        self.variables.push(Some(Variable { key: (function, slot), context, ty: ty.clone(), is_spilled: false }));
    }

    /// Sorts paths by the condition on top: those where it holds, and those where it doesn't.
    fn branch(&mut self, paths: Vec<Path>) -> [Vec<Path>; 2] {
        let (mut sides, mut undecided) = ([Vec::new(), Vec::new()], Vec::new());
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
            let condition = self.leaf(&path.pop(), &Type::BOOL);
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

    fn call(&mut self, id: FunctionId, count: usize, site: &Code, paths: Vec<Path>) -> Result<Vec<Path>> {
        let span = self.ir.span;
        self.enter(id, count, site, paths).map_err(|error| match self.cx.users_item(id) {
            Some(item) if error.span != span => {
                let name = if self.cx.is_closure(id) {
                    format!("{}::{{closure}}", item.name).into()
                } else {
                    item.name.clone()
                };
                error.at_user(span).called_from(name, span)
            }
            _ => error.at_user(span),
        })
    }

    fn enter(&mut self, id: FunctionId, count: usize, site: &Code, mut paths: Vec<Path>) -> Result<Vec<Path>> {
        let span = self.ir.span;
        let function = self.cx.function(id)?;
        self.check_limits()?;
        // Recursion that starts from constants is run out, as a constant's is.
        if !self.is_evaluating
            && self.outlining.recursive.contains(&id)
            && let [only] = &paths[..]
            && only.stack[only.stack.len() - count..].iter().all(|argument| self.is_constant(argument))
        {
            let mut path = only.clone();
            let arguments = path.stack.split_off(path.stack.len() - count);
            if let Some(value) = self.evaluate(id, arguments)? {
                path.stack.push(value);
                return Ok(vec![path]);
            }
        }
        // The message names one of the user's functions, unless the library alone goes on and on.
        let is_too_deep =
            self.calls.len() >= if function.span.is_library() { 2 * MAX_CALL_DEPTH } else { MAX_CALL_DEPTH };
        // A constant's recursion ends by itself, and so does the library's, by its constants. One through a `dyn` ends
        // with the chain of values that it follows.
        let is_recursive = self.calls[self.calls_before_dispatch..].contains(&id);
        if is_too_deep || is_recursive && !self.is_evaluating && !function.span.is_library() {
            let what =
                if is_too_deep { format!("is more than {MAX_CALL_DEPTH} calls deep") } else { "calls itself".into() };
            return Err(Error::shader(
                span,
                format!("`{}` {what}; a shader can't recurse, so write a loop", function.name),
            ));
        }
        if let Some(caller) = self.frame.trace.user.filter(|_| !function.span.is_library()) {
            self.cx.note_call(id, caller, span);
        }
        if self.keep_length(&function, &mut paths) {
            return Ok(paths);
        }
        let mut paths = match self.call_outlined(id, &function, paths)? {
            Ok(path) => return Ok(vec![path]),
            Err(paths) => paths,
        };
        let base = paths[0].stack.len().checked_sub(count).filter(|_| count == function.params.len());
        let base = base.ok_or_else(|| Error::rust(span, "this call has the wrong number of arguments"))?;
        let context =
            (self.frame.context ^ std::ptr::from_ref(site) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
        let (heights, mut trace) = (vec![0; function.slots as usize], self.trace_into(&function, &paths, base));
        if !function.span.is_library() {
            trace.user = Some(id);
        }
        let frame = Frame { function: Some(id), heights, landings: Vec::new(), context, trace };
        let outer = std::mem::replace(&mut self.frame, frame);
        for (slot, param) in function.params.iter().enumerate() {
            self.declare(slot as u32, base + slot, &param.ty);
        }
        self.calls.push(id);
        paths = self.run(&function.code, paths)?;
        self.calls.pop();
        paths.iter_mut().for_each(|path| path.collapse(base));
        self.variables.truncate(base);
        (self.frame, self.ir.span) = (outer, span);
        Ok(paths)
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

    fn constant(&mut self, id: FunctionId) -> Result<Val> {
        if let Some(known) = self.constants.get(&id) {
            return Ok(known.clone());
        }
        if self.calls.contains(&id) {
            return Err(Error::rust(self.ir.span, "this constant depends on itself"));
        }
        let (span, message) =
            (self.ir.span, "a shader can't evaluate this constant; compute it with `let`, or pass it in");
        let value = self.evaluate(id, Vec::new())?.ok_or_else(|| Error::shader(span, message))?;
        self.constants.insert(id, value.clone());
        Ok(value)
    }

    /// Runs a function to its end. Returns `None` if that takes an instruction.
    fn evaluate(&mut self, id: FunctionId, stack: Vec<Val>) -> Result<Option<Val>> {
        let root = self.ir.add_node(None);
        let outer =
            (std::mem::take(&mut self.variables), std::mem::replace(&mut self.is_evaluating, true), self.ir.node);
        let mut paths = self.call(id, stack.len(), &Code::Pop, vec![Path { node: root, stack }])?;
        (self.variables, self.is_evaluating, self.ir.node) = outer;
        Ok(match &mut paths[..] {
            [only] if only.node == root && self.ir.instructions(root).is_empty() => Some(only.pop()),
            _ => None,
        })
    }

    /// The value of an integer constant of the given type.
    fn integer_constant(&mut self, id: FunctionId, is_signed: bool) -> Result<Option<i128>> {
        let value = self.constant(id)?;
        self.cx.sizes.follow(&self.ir.module);
        Ok(match &value {
            Val::Leaf(Value::Const(scalar, bits)) if !scalar.is_float() => Some(scalar.value_of(*bits)),
            Val::Parts(halves)
                if let [Val::Leaf(Value::Const(half, low)), Val::Leaf(Value::Const(_, high))] = &halves[..] =>
            {
                Some(half.with_sign(is_signed).value_of(*high) << half.bits() | i128::from(*low))
            }
            _ => None,
        })
    }
}

/// The value of an integer constant that has no generics.
pub fn evaluate_integer(session: &mut Session, id: ItemId) -> Result<i128> {
    let span = session.program.item(id).span;
    let body = session.body(id, &Args::default())?;
    let is_signed = body.table.resolve(&body.main.result).scalar().is_some_and(Scalar::is_signed);
    size_width::with_fitting_size(session, false, |cx| {
        let function = cx.item(id, Args::default());
        let value = Specializer::new(cx, Bounds::Skip, span).integer_constant(function, is_signed)?;
        value.ok_or_else(|| Error::rust(span, "expected an integer constant"))
    })
}

type Function = Rc<crate::lower::code::Function>;
