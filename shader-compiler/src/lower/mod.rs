//! From the typed tree to stack code, one function at a time for one set of concrete types.

mod call;
mod callers;
pub mod code;
pub mod erased;
mod expr;
mod glam;
mod intrinsic;
mod layout;
mod operator;
mod pattern;
mod place;
pub mod shape;
mod size;
mod transmute;
mod types;
mod wide;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shader_ir::Type;

use self::code::*;
use crate::diagnostic::{Error, Result, Span};
use crate::infer::Session;
use crate::infer::thir::{self, Body, BodyId, Pat};
use crate::infer::ty::{Args, Head, Ty};
use crate::lang::LangItem;
use crate::parse::ast::{Item, ItemId, ItemKind, LocalId, Mutability, Name};
use crate::specialize::size_width::SizeFindings;

pub struct Lowering<'s> {
    pub session: &'s mut Session,
    fast_floats: bool,
    pub size_width: SizeWidth,
    pub sizes: SizeFindings,
    ids: FxHashMap<Instance, FunctionId>,
    functions: Vec<(Instance, Option<Rc<Function>>)>,
    types: FxHashMap<Ty, Type>,
    callees: FxHashMap<(ItemId, Args), call::Callee>,
    /// The first two calls of each of the user's functions.
    callers: FxHashMap<FunctionId, Vec<(FunctionId, Span)>>,
    /// The types that a `dyn` or a function pointer may hide, by `ErasedId`.
    erased: Vec<Ty>,
    shapes: FxHashMap<Ty, Rc<shape::Shape>>,
    /// The types whose fields are being worked out.
    open_types: Vec<Ty>,
    /// The string literals, which values of type `str` index.
    pub strings: Vec<Name>,
    holds: u32,
    /// Whether any function lowered so far has a barrier.
    pub has_barrier: bool,
    /// Where the shader first asks for the size of its workgroup.
    pub asks_workgroup_size: Option<Span>,
}

/// How many bits `usize` and `isize` have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SizeWidth {
    /// 32
    Narrow,
    /// 64, in two halves
    Host,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Instance {
    Item(ItemId, Args),
    Closure(BodyId, u32, Args),
}

/// Lowers one function.
struct Builder<'l, 's> {
    cx: &'l mut Lowering<'s>,
    body: Rc<Body>,
    args: Args,
    code: Vec<Code>,
    /// Where each variable is that has no slot of its own number.
    places: FxHashMap<LocalId, place::Place>,
    first_local: u32,
    slots: u32,
    labels: u32,
    /// The temporaries of the statement being lowered.
    temporaries: Vec<(Slot, Type)>,
    /// Whether this is a constant, whose borrows last for ever.
    is_const: bool,
    tracks_caller: bool,
    span: Span,
    size: u64,
    callees: Vec<FunctionId>,
}

/// The user's labels keep their numbers, and ours start above them.
const FIRST_OWN_LABEL: u32 = 1 << 24;

impl<'s> Lowering<'s> {
    pub fn new(session: &'s mut Session, fast_floats: bool, size_width: SizeWidth) -> Self {
        Self {
            session,
            fast_floats,
            size_width,
            sizes: SizeFindings::default(),
            ids: FxHashMap::default(),
            functions: Vec::new(),
            types: FxHashMap::default(),
            callees: FxHashMap::default(),
            callers: FxHashMap::default(),
            erased: Vec::new(),
            shapes: FxHashMap::default(),
            open_types: Vec::new(),
            strings: Vec::new(),
            holds: 0,
            has_barrier: false,
            asks_workgroup_size: None,
        }
    }

    fn instance(&mut self, instance: Instance) -> FunctionId {
        let next = FunctionId(self.functions.len() as u32);
        let id = *self.ids.entry(instance.clone()).or_insert(next);
        if id == next {
            self.functions.push((instance, None));
        }
        id
    }

    pub fn item(&mut self, item: ItemId, args: Args) -> FunctionId {
        self.instance(Instance::Item(item, args))
    }

    /// The item that holds a function, if that is the user's.
    pub fn users_item(&self, id: FunctionId) -> Option<Rc<Item>> {
        let item = match &self.functions[id.0 as usize].0 {
            Instance::Item(item, _) => Some(*item),
            Instance::Closure(body, ..) => self.session.body_by_id(*body, Span::LIBRARY).ok().map(|body| body.item),
        };
        item.map(|item| self.session.program.item(item)).filter(|item| !item.is_library())
    }

    pub fn is_closure(&self, id: FunctionId) -> bool {
        matches!(self.functions[id.0 as usize].0, Instance::Closure(..))
    }

    /// The items whose code has been lowered.
    pub fn reached_items(&self) -> impl Iterator<Item = ItemId> {
        self.functions.iter().filter_map(|lowered| match lowered {
            (Instance::Item(item, _), Some(_)) => Some(*item),
            _ => None,
        })
    }

    pub fn function(&mut self, id: FunctionId) -> Result<Rc<Function>> {
        let (body, closure, args) = match &self.functions[id.0 as usize] {
            (_, Some(function)) => return Ok(function.clone()),
            (Instance::Item(item, args), None) => (self.session.body(*item, args)?, None, args.clone()),
            (Instance::Closure(body, index, args), None) => {
                (self.session.body_by_id(*body, Span::LIBRARY)?, Some(*index), args.clone())
            }
        };
        let item = self.session.program.item(body.item);
        let routine = closure.map_or(&body.main, |index| &body.closures[index as usize].routine);
        let first_local = routine.params.len() as u32 + u32::from(closure.is_some());
        let mut builder = Builder {
            cx: self,
            body: body.clone(),
            args,
            code: Vec::new(),
            places: FxHashMap::default(),
            first_local,
            slots: first_local + body.locals.len() as u32,
            labels: FIRST_OWN_LABEL,
            temporaries: Vec::new(),
            is_const: matches!(item.kind, ItemKind::Const(_)),
            tracks_caller: closure.is_none() && item.function().is_some_and(|function| function.tracks_caller),
            span: item.span,
            size: 0,
            callees: Vec::new(),
        };
        let mut params = Vec::new();
        if let Some(index) = closure {
            params.push(Param { ty: Type::Pointer, pointee: None });
            builder.enter_closure(&body.closures[index as usize]);
        }
        builder.routine(routine, &mut params)?;
        let result = builder.type_of(&routine.result)?;
        let Builder { code, slots, size, callees, tracks_caller, .. } = builder;
        let is_closure = closure.is_some();
        let function =
            Rc::new(Function { item, is_closure, tracks_caller, params, result, slots, code, size, callees });
        self.functions[id.0 as usize].1 = Some(function.clone());
        Ok(function)
    }
}

impl Builder<'_, '_> {
    fn routine(&mut self, routine: &thir::Routine, params: &mut Vec<Param>) -> Result<()> {
        for (pat, ty) in &routine.params {
            let slot = Slot(params.len() as u32);
            let ty = self.ty(ty)?;
            let pointee = match &ty {
                Ty::App(Head::Ref(mutability), args)
                    if !args[0].is_unsized() && !self.cx.holds(&args[0], LangItem::Cell, self.span)? =>
                {
                    Some((self.cx.type_of(&args[0], self.span)?, *mutability == Mutability::Mutable))
                }
                _ => None,
            };
            params.push(Param { ty: self.cx.type_of(&ty, self.span)?, pointee });
            match pat {
                Pat::Bind(local, None, inner) if matches!(**inner, Pat::Wild) => {
                    self.places.insert(*local, place::Place::Slot(slot));
                }
                _ => self.bind_irrefutable(pat, &place::Place::Slot(slot), &ty)?,
            }
        }
        self.scope(Some(routine.label.0), |this| this.with_temporaries(|this| this.value(&routine.value)))
    }

    fn push(&mut self, code: Code) {
        self.code.push(code);
    }

    fn at(&mut self, span: Span) {
        self.span = span;
        if !span.is_library() && !self.tracks_caller {
            self.push(Code::At(span));
        }
    }

    /// A type of the body, made concrete.
    fn ty(&mut self, ty: &Ty) -> Result<Ty> {
        let ty = self.body.table.resolve(ty).subst(&self.args);
        self.cx.simplified(ty, self.body.item, self.span)
    }

    fn type_of(&mut self, ty: &Ty) -> Result<Type> {
        let ty = self.ty(ty)?;
        self.cx.type_of(&ty, self.span)
    }

    fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        Slot(self.slots - 1)
    }

    fn new_label(&mut self) -> u32 {
        self.labels += 1;
        self.labels
    }

    /// Makes the value on top a new variable.
    fn declare(&mut self, ty: Type) -> Slot {
        let slot = self.new_slot();
        self.push(Code::Declare(slot, ty));
        slot
    }

    /// The code that `build` writes, kept apart.
    fn nested(&mut self, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<Code>> {
        let outer = std::mem::take(&mut self.code);
        build(self)?;
        Ok(std::mem::replace(&mut self.code, outer))
    }

    fn scope(&mut self, label: Option<u32>, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let code = self.nested(build)?;
        self.push(Code::Scope(label, code));
        Ok(())
    }

    /// Declares the temporaries that `build` needs before its code. They last to the end of the scope.
    fn with_temporaries(&mut self, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let outer = std::mem::take(&mut self.temporaries);
        let start = self.code.len();
        build(self)?;
        let temporaries = std::mem::replace(&mut self.temporaries, outer);
        self.code.splice(
            start..start,
            temporaries.into_iter().flat_map(|(slot, ty)| [Code::Undefined, Code::Declare(slot, ty)]),
        );
        Ok(())
    }

    /// Jumps to the end of a scope if the condition on top has the given value.
    fn leave_if(&mut self, when: bool, label: u32) {
        let leave = vec![Code::UNIT, Code::Jump(Target::End(label))];
        self.push(if when { Code::If(leave, Vec::new()) } else { Code::If(Vec::new(), leave) });
    }

    fn invalid<T>(&self, what: &str) -> Result<T> {
        Err(Error::rust(self.span, format!("a shader can't compile this {what}")))
    }
}
