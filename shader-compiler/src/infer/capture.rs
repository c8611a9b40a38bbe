//! What each closure captures, and how. As in Rust, it captures only the fields that it uses.
//!
//! A part that a closure doesn't change gives the same answers by value as by address while Rust has it borrowed. So it
//! is taken by value whenever Rust may have moved it, or borrowed only what it refers to.

use super::Infer;
use super::thir::{Capture, Expr, Kind, Pat, Routine, Stmt};
use super::ty::{Head, Predicate, Ty};
use crate::diagnostic::{Error, Result, Span};
use crate::lang::LangItem;
use crate::parse::ast::{LocalId, Mutability};

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Copy,
    /// By value, of a type that is not known to be `Copy`.
    Move,
    Borrow,
    Change,
    Assign,
}

/// A variable, or a field within one.
#[derive(Clone)]
struct Part {
    local: LocalId,
    fields: Vec<u32>,
}

/// A closure that both changes a part and may move it. Only an assignment from `since` on can tell the two apart.
struct Doubt {
    part: Part,
    since: usize,
    span: Span,
}

/// The uses in one function or closure, in order.
#[derive(Default)]
struct Uses {
    all: Vec<(Part, Usage)>,
    doubts: Vec<Doubt>,
    /// Where the outermost loop starts.
    loop_start: Option<usize>,
}

impl Usage {
    fn of_borrow(mutability: Mutability) -> Self {
        if mutability == Mutability::Shared { Self::Borrow } else { Self::Change }
    }

    fn changes(self) -> bool {
        matches!(self, Self::Change | Self::Assign)
    }

    /// What this use of an element is to its container.
    fn of_container(self) -> Self {
        if self.changes() { Self::Change } else { Self::Borrow }
    }
}

impl Part {
    fn of(expr: &Expr) -> Option<Self> {
        match &expr.kind {
            Kind::Local(local) => Some(Self { local: *local, fields: Vec::new() }),
            Kind::Field(base, index) => Some(Self::of(base)?.field(*index)),
            _ => None,
        }
    }

    fn field(mut self, index: u32) -> Self {
        self.fields.push(index);
        self
    }

    fn contains(&self, other: &Self) -> bool {
        self.local == other.local && other.fields.starts_with(&self.fields)
    }
}

impl Infer<'_> {
    /// Fills in the captures of the body's closures.
    pub(super) fn find_captures(&mut self, main: &Routine) -> Result<()> {
        if self.body.closures.is_empty() {
            return Ok(());
        }
        let mut closures = std::mem::take(&mut self.body.closures);
        let mut walk = Walk { infer: self, closures: &closures, captures: Vec::new(), uses: Uses::default() };
        walk.routine(main)?;
        for (index, captures) in walk.captures {
            closures[index as usize].captures = captures;
        }
        self.body.closures = closures;
        Ok(())
    }

    fn is_known_copy(&mut self, ty: &Ty, span: Span) -> Result<bool> {
        let ty = self.table.resolve(ty);
        let program = &self.session.program;
        match ty.head() {
            None if !matches!(ty, Ty::Param(_)) => return Ok(true),
            Some(Head::Ref(mutability)) => return Ok(mutability == Mutability::Shared),
            Some(Head::Vector | Head::Fn(_) | Head::Constructor(..) | Head::FnPointer(_)) => return Ok(true),
            Some(Head::Adt(id))
                if !program.item(id).adt().is_some_and(|adt| adt.derives.iter().any(|it| &**it == "Copy")) =>
            {
                return Ok(false);
            }
            Some(Head::Array) => return self.is_known_copy(&ty.args()[0], span),
            Some(Head::Adt(_) | Head::Tuple) => {
                return ty.args().iter().try_fold(true, |all, arg| Ok(all && self.is_known_copy(arg, span)?));
            }
            _ => {}
        }
        Ok(self.assumptions(&ty, span)?.iter().any(|bound| {
            matches!(bound, Predicate::Implements(trait_, args)
                if args[0] == ty && self.session.program.lang(*trait_) == Some(LangItem::Copy))
        }))
    }
}

struct Walk<'w, 's> {
    infer: &'w mut Infer<'s>,
    closures: &'w [super::thir::Closure],
    captures: Vec<(u32, Vec<Capture>)>,
    uses: Uses,
}

impl Walk<'_, '_> {
    fn routine(&mut self, routine: &Routine) -> Result<Vec<(Part, Usage)>> {
        let outer = std::mem::take(&mut self.uses);
        self.value(&routine.value)?;
        let Uses { all, doubts, .. } = std::mem::replace(&mut self.uses, outer);
        for Doubt { part, since, span } in doubts {
            let refills = |(other, usage): &(Part, Usage)| {
                *usage == Usage::Assign && (other.contains(&part) || part.contains(other))
            };
            if all[since..].iter().any(refills) {
                let owner = self.infer.session.program.item(self.infer.owner);
                let name = owner.function().map_or("_", |function| &function.locals[part.local.0 as usize].name);
                let message = format!(
                    "a shader can't tell whether this closure moves `{name}` or borrows it; make the closure `move`, or \
                     give the type a `#[derive(Copy)]` below `#[shader]`"
                );
                return Err(Error::shader(span, message));
            }
        }
        Ok(all)
    }

    fn closure(&mut self, index: u32, span: Span) -> Result<()> {
        let closure = &self.closures[index as usize];
        let mut uses = self.routine(&closure.routine)?;
        uses.retain(|(part, _)| part.local < closure.first_local);
        // Each part is then followed by those inside it.
        uses.sort_by(|(a, _), (b, _)| (a.local, &a.fields).cmp(&(b.local, &b.fields)));
        let mut rest = &uses[..];
        let mut captures = Vec::new();
        while let [(part, _), ..] = rest {
            let inside;
            (inside, rest) = rest.split_at(rest.iter().take_while(|(other, _)| part.contains(other)).count());
            let has = |usage| inside.iter().any(|(_, it)| *it == usage);
            let changes = inside.iter().any(|(_, usage)| usage.changes());
            let moves = has(Usage::Move);
            let by_value = closure.moves || !changes && (moves || !has(Usage::Borrow));
            let usage = match by_value {
                true if moves || has(Usage::Borrow) || changes => Usage::Move,
                true => Usage::Copy,
                false if changes => Usage::Change,
                false => Usage::Borrow,
            };
            if moves && !by_value {
                let since = self.uses.loop_start.unwrap_or(self.uses.all.len());
                self.uses.doubts.push(Doubt { part: part.clone(), since, span });
                self.uses.all.push((part.clone(), Usage::Move));
            }
            let ty = self.type_of(part, span)?;
            let usage = if usage == Usage::Move { self.by_value(&ty, span)? } else { usage };
            self.uses.all.push((part.clone(), usage));
            captures.push(Capture { local: part.local, fields: part.fields.clone(), ty, by_value });
        }
        self.captures.push((index, captures));
        Ok(())
    }

    fn type_of(&mut self, part: &Part, span: Span) -> Result<Ty> {
        let whole = self.infer.body.locals[part.local.0 as usize].clone();
        part.fields.iter().try_fold(whole, |ty, index| {
            let fields = self.infer.fields_of(&self.infer.table.resolve(&ty), 0, span)?;
            fields.get(*index as usize).map(|(_, ty)| ty.clone()).ok_or_else(|| Error::bug(span, "a field is missing"))
        })
    }

    fn by_value(&mut self, ty: &Ty, span: Span) -> Result<Usage> {
        Ok(if self.infer.is_known_copy(ty, span)? { Usage::Copy } else { Usage::Move })
    }

    fn values<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<()> {
        exprs.into_iter().try_for_each(|expr| self.value(expr))
    }

    fn place(&mut self, expr: &Expr, usage: Usage) -> Result<()> {
        if let Some(part) = Part::of(expr) {
            self.uses.all.push((part, usage));
            return Ok(());
        }
        match &expr.kind {
            Kind::Field(base, _) => self.place(base, usage),
            Kind::Deref(pointer) if self.infer.table.shallow(&pointer.ty).pointee().is_some() => {
                self.place(pointer, Usage::Copy)
            }
            Kind::Deref(base) | Kind::Unsize(base) => self.place(base, usage.of_container()),
            Kind::Index(base, index) => self.place(base, usage.of_container()).and_then(|()| self.value(index)),
            _ => self.value(expr),
        }
    }

    fn value(&mut self, expr: &Expr) -> Result<()> {
        match &expr.kind {
            Kind::Local(_) | Kind::Field(..) | Kind::Deref(_) | Kind::Index(..) | Kind::Unsize(_) => {
                let usage = self.by_value(&expr.ty, expr.span)?;
                self.place(expr, usage)
            }
            Kind::Closure(index) => self.closure(*index, expr.span),
            Kind::Borrow(mutability, place) => self.place(place, Usage::of_borrow(*mutability)),
            Kind::Call(callee, args) => self.callee(callee).and_then(|()| self.values(args)),
            Kind::Binary(op, left, right) if op.is_comparison() && !self.infer.table.is_scalar(&left.ty) => {
                self.place(left, Usage::Borrow).and_then(|()| self.place(right, Usage::Borrow))
            }
            Kind::Report(_, args) => args.iter().try_for_each(|arg| self.place(arg, Usage::Borrow)),
            Kind::Assign(op, place, value) => {
                self.value(value)?;
                self.place(place, if op.is_some() { Usage::Change } else { Usage::Assign })
            }
            Kind::Let(pat, value) => self.matched(value, [pat]),
            Kind::Match(value, arms) => {
                self.matched(value, arms.iter().map(|arm| &arm.pat))?;
                self.values(arms.iter().flat_map(|arm| arm.guard.iter().chain([&arm.body])))
            }
            Kind::Block(stmts, tail) => {
                for stmt in stmts {
                    match stmt {
                        Stmt::Let { pat, value: Some(value), otherwise } => {
                            self.matched(value, [pat]).and_then(|()| self.values(otherwise.as_deref()))?
                        }
                        Stmt::Let { .. } => {}
                        Stmt::Expr(expr) => self.value(expr)?,
                    }
                }
                self.values(tail.as_deref())
            }
            Kind::Loop(_, _, body) => {
                let outer = self.uses.loop_start;
                self.uses.loop_start = outer.or(Some(self.uses.all.len()));
                self.value(body).map(|()| self.uses.loop_start = outer)
            }
            Kind::Diverged(inner)
            | Kind::Erase(inner)
            | Kind::Swizzle(inner, _)
            | Kind::Unary(_, inner)
            | Kind::Cast(inner)
            | Kind::Repeat(inner)
            | Kind::Labelled(_, inner) => self.value(inner),
            Kind::Binary(_, left, right) | Kind::And(left, right) | Kind::Or(left, right) => {
                self.values([&**left, right])
            }
            Kind::Sequence(parts) => self.values(parts),
            Kind::Construct(_, fields, base) => self.values(fields.iter().map(|(_, it)| it).chain(base.as_deref())),
            Kind::If(condition, then, otherwise) => {
                self.values([&**condition, then].into_iter().chain(otherwise.as_deref()))
            }
            Kind::Break(_, value) => self.values(value.as_deref()),
            Kind::Literal(_)
            | Kind::Const(..)
            | Kind::ConstParam(_)
            | Kind::Function
            | Kind::Continue(_)
            | Kind::Refuse(_) => Ok(()),
        }
    }

    /// A call may read its callee, change it or use it up.
    fn callee(&mut self, callee: &Expr) -> Result<()> {
        let owner = self.infer.session.program.item(self.infer.owner);
        let is_fixed = Part::of(callee)
            .zip(owner.function())
            .is_some_and(|(part, function)| function.locals[part.local.0 as usize].mutability == Mutability::Shared);
        match self.infer.table.shallow(&callee.ty).head() {
            Some(Head::Ref(_) | Head::Fn(_) | Head::Constructor(..) | Head::FnPointer(_)) => {
                self.place(callee, Usage::Copy)
            }
            Some(Head::Closure(..)) => self.place(callee, if is_fixed { Usage::Borrow } else { Usage::Change }),
            _ if is_fixed => self.value(callee),
            _ => {
                self.uses.all.extend(Part::of(callee).map(|part| (part, Usage::Move)));
                self.place(callee, Usage::Change)
            }
        }
    }

    fn matched<'p>(&mut self, value: &Expr, pats: impl IntoIterator<Item = &'p Pat>) -> Result<()> {
        let Some(part) = Part::of(value) else {
            let mut usages = Vec::new();
            pats.into_iter().try_for_each(|pat| self.usages(pat, value.span, &mut usages))?;
            return self.place(value, if usages.contains(&Usage::Change) { Usage::Change } else { Usage::Borrow });
        };
        pats.into_iter().try_for_each(|pat| self.pat(pat, &part, value.span))
    }

    fn pat(&mut self, pat: &Pat, part: &Part, span: Span) -> Result<()> {
        let ty = self.type_of(part, span)?;
        let is_enum = matches!(self.infer.table.shallow(&ty).head(), Some(Head::Adt(id))
            if self.infer.session.program.item(id).adt().is_some_and(|adt| adt.is_enum));
        match pat {
            Pat::Parts(_, fields) if !is_enum => {
                fields.iter().try_for_each(|(index, field)| self.pat(field, &part.clone().field(*index), span))
            }
            Pat::Or(cases) => cases.iter().try_for_each(|case| self.pat(case, part, span)),
            _ => {
                let mut usages = Vec::new();
                self.usages(pat, span, &mut usages)?;
                self.uses.all.extend(usages.into_iter().map(|usage| (part.clone(), usage)));
                Ok(())
            }
        }
    }

    /// How a pattern uses what it matches, taken as a whole.
    fn usages(&mut self, pat: &Pat, span: Span, usages: &mut Vec<Usage>) -> Result<()> {
        let (usage, inner): (_, Vec<&Pat>) = match pat {
            Pat::Wild => return Ok(()),
            Pat::Deref(_) => (Usage::Copy, Vec::new()),
            Pat::Compare(_) => (Usage::Borrow, Vec::new()),
            Pat::Bind(_, Some(mutability), inner) => (Usage::of_borrow(*mutability), vec![inner]),
            Pat::Bind(local, None, inner) => {
                (self.by_value(&self.infer.body.locals[local.0 as usize].clone(), span)?, vec![inner])
            }
            Pat::Parts(_, fields) => (Usage::Borrow, fields.iter().map(|(_, field)| field).collect()),
            Pat::Slice(parts, _) | Pat::Or(parts) => (Usage::Borrow, parts.iter().collect()),
        };
        usages.push(usage);
        inner.into_iter().try_for_each(|pat| self.usages(pat, span, usages))
    }
}
