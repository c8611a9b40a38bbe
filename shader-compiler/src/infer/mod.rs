//! Type inference, which must reach rustc's answers. rustc checks the same code, so this stage need not refuse all
//! that is wrong. A user's generic function is inferred once, from its bounds; a library function, once for each set of
//! concrete arguments.

mod call;
mod capture;
mod coerce;
mod control;
mod derive;
mod display;
mod erased;
mod expr;
mod hidden;
mod items;
mod lookup;
mod marker;
mod method;
mod operator;
mod pattern;
mod pointer;
mod select;
mod solve;
mod stand_in;
pub mod table;
#[cfg(test)]
mod tests;
pub mod thir;
pub mod ty;
mod types;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use shader_ir::Scalar;

pub use self::hidden::NoMember;
pub use self::select::{Role, Source};
use self::table::{Table, Unknown};
use self::thir::{Body, BodyId, Routine};
use self::ty::{Args, Predicate, Ty};
use crate::diagnostic::{Error, Result, Span};
use crate::lang::LangItem;
use crate::parse::ast::{ItemId, LabelId};
use crate::resolve::Program;

/// A program, and all that has been worked out about its types.
pub struct Session {
    pub program: Program,
    items: items::Cache,
    body_ids: FxHashMap<(ItemId, Args), BodyId>,
    /// `None` while a body is being inferred.
    bodies: Vec<Option<Result<Rc<Body>>>>,
    /// How deep types, constants and bounds have led into one another.
    depth: u32,
    /// The inherent members that types were taken to lack, by the item that takes them so.
    assumed: FxHashMap<ItemId, Vec<NoMember>>,
    /// The items whose bodies have been asked for since this was last cleared.
    pub used_bodies: FxHashSet<ItemId>,
}

/// Inference within one item.
pub struct Infer<'s> {
    pub session: &'s mut Session,
    owner: ItemId,
    /// What the owner's parameters stand for.
    args: Args,
    table: Table,
    /// The bounds that may be assumed.
    environment: Rc<[Predicate]>,
    pending: Vec<(Predicate, Span)>,
    /// The table's mark and the length of `pending` when solving last made no progress.
    stalled: (usize, usize),
    /// The bounds whose `impl`s are being tried, each for the sake of the one before.
    trying: Vec<(ItemId, Args)>,
    /// How many have been tried for the sake of the first.
    tried: u32,
    /// Whether `impl Trait` is seen through, as it is after inference.
    reveals: bool,
    /// Whether a bound that fails rules a candidate out. Otherwise rustc has already checked it.
    is_choosing: bool,
    doubts: marker::Doubts,
    body: BodyState,
}

#[derive(Default)]
struct BodyState {
    id: Option<BodyId>,
    locals: Vec<Ty>,
    labels: Vec<Label>,
    closures: Vec<thir::Closure>,
    mentions: Vec<thir::Mention>,
    /// Whether the code so far can't reach this point.
    diverges: bool,
}

struct Label {
    id: LabelId,
    ty: Ty,
    is_used: bool,
}

const MAX_DEPTH: u32 = 256;

impl Session {
    pub fn new(program: Program) -> Self {
        Self {
            program,
            items: items::Cache::default(),
            body_ids: FxHashMap::default(),
            bodies: Vec::new(),
            depth: 0,
            assumed: FxHashMap::default(),
            used_bodies: FxHashSet::default(),
        }
    }

    /// Which of the library's types this is, if the compiler knows it.
    pub fn lang_of(&self, ty: &Ty) -> Option<LangItem> {
        if let Ty::App(ty::Head::Adt(id), _) = ty { self.program.lang(*id) } else { None }
    }

    /// Starts inference in an item, with no bounds assumed.
    pub fn within<'s>(&'s mut self, owner: ItemId) -> Infer<'s> {
        Infer {
            args: ty::identity(self.program.item(owner).generics.len()),
            session: self,
            owner,
            table: Table::default(),
            environment: Rc::default(),
            pending: Vec::new(),
            stalled: (0, 0),
            trying: Vec::new(),
            tried: 0,
            reveals: false,
            is_choosing: false,
            doubts: marker::Doubts::default(),
            body: BodyState::default(),
        }
    }

    /// Starts inference on concrete types.
    pub fn concrete<'s>(&'s mut self, owner: ItemId) -> Infer<'s> {
        Infer { reveals: true, ..self.within(owner) }
    }

    /// The body of a function or a constant. `args` are concrete, and matter only in the library.
    pub fn body(&mut self, item: ItemId, args: &Args) -> Result<Rc<Body>> {
        let (span, is_template) = (self.program.item(item).span, self.program.item(item).is_library());
        self.used_bodies.insert(item);
        let key = (item, if is_template { args.clone() } else { Args::default() });
        if let Some(id) = self.body_ids.get(&key) {
            return self.body_by_id(*id, span);
        }
        let id = BodyId(self.bodies.len() as u32);
        self.bodies.push(None);
        self.body_ids.insert(key, id);
        let mut infer = self.within(item);
        if is_template {
            infer.args = args.clone();
            infer.reveals = true;
        }
        let body = infer.infer_body(id).map(Rc::new);
        self.bodies[id.0 as usize] = Some(body.clone());
        body
    }

    /// The bodies that have been inferred without an error, from the one of this number on.
    #[cfg(feature = "verify")]
    pub fn bodies_since(&self, next: &mut usize) -> Vec<Rc<Body>> {
        let first = std::mem::replace(next, self.bodies.len());
        self.bodies.iter().skip(first).flatten().flatten().cloned().collect()
    }

    pub fn body_by_id(&self, id: BodyId, span: Span) -> Result<Rc<Body>> {
        self.bodies[id.0 as usize].clone().unwrap_or_else(|| Err(Error::rust(span, "this item depends on itself")))
    }
}

impl Infer<'_> {
    /// Whether the code at hand follows the library's rules.
    fn is_in_library(&self) -> bool {
        self.session.program.item(self.owner).is_library()
    }

    fn fresh(&mut self) -> Ty {
        self.table.fresh(Unknown::Any)
    }

    fn fresh_args(&mut self, item: ItemId) -> Args {
        (0..self.session.program.item(item).generics.len()).map(|_| self.fresh()).collect()
    }

    /// Runs `work` one level deeper, which stops what would never end.
    fn deeper<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.session.depth == MAX_DEPTH {
            return Err(Error::rust(
                span,
                format!("types or bounds nest more than {MAX_DEPTH} deep here; simplify them"),
            ));
        }
        self.session.depth += 1;
        let result = work(self);
        self.session.depth -= 1;
        result
    }

    /// Runs `work`, and then forgets all that it learned.
    fn probe<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.table.mark();
        let pending = std::mem::take(&mut self.pending);
        let stalled = self.stalled;
        self.stalled = (0, 0);
        let result = work(self);
        self.table.undo(mark);
        (self.pending, self.stalled) = (pending, stalled);
        result
    }

    /// Runs `work` to find out whether a candidate applies.
    fn choosing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_choosing, true);
        let result = work(self);
        self.is_choosing = outer;
        result
    }

    fn infer_body(mut self, id: BodyId) -> Result<Body> {
        let item = self.session.program.item(self.owner);
        let no_body = || Error::rust(item.span, format!("`{}` has no body for this type", item.name));
        let (function, source) = item.function().and_then(|it| Some((it, it.body.as_ref()?))).ok_or_else(no_body)?;
        if let Some(refusal) = function.refusals.first() {
            return Err(Box::new(refusal.clone()));
        }
        if !item.is_library() {
            self.assume_bounds(item.span)?;
        }
        self.body.id = Some(id);
        self.body.locals = function.locals.iter().map(|_| self.fresh()).collect();
        let mut params = Vec::new();
        for param in &function.params {
            let ty = self.written_type(&param.ty)?;
            params.push((self.pat(&param.pat, &ty, None)?, ty));
        }
        let opaques: Vec<_> = function.opaques.iter().map(|_| self.fresh()).collect();
        let result = self.defined_result(function, &opaques)?;
        self.body.labels.push(Label { id: function.label, ty: result.clone(), is_used: false });
        let value = self.coerced(source, &result)?;

        self.solve()?;
        self.table.default_to(Unknown::Int, &Ty::Scalar(Scalar::I32));
        self.table.default_to(Unknown::Float, &Ty::Scalar(Scalar::F64));
        self.solve()?;
        self.table.default_to(Unknown::Any, &Ty::unit());
        self.solve()?;
        if let Some(error) = self.doubts.unreadable.take() {
            return Err(error);
        }
        let main = Routine { params, result, label: function.label, value };
        self.find_captures(&main)?;
        let BodyState { locals, closures, mentions, .. } = self.body;
        Ok(Body { item: self.owner, main, closures, locals, opaques, mentions, table: self.table })
    }
}
