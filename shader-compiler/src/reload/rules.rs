//! The rules of Rust that inference leaves to rustc, and without which a shader would have no meaning: what may be
//! changed, what a `match` must cover, and which casts, conversions and literals there are.
//!
//! A shader may run on the compiler's word while rustc is still at work. Where a type is generic, or a constant's value
//! would be needed, the code gets the benefit of the doubt.

use rustc_hash::FxHashSet;
use shader_ir::Scalar;

use super::exhaustive::Coverage;
use crate::diagnostic::{Error, Result, Span};
use crate::infer::Session;
use crate::infer::thir::{Body, Expr, Kind, Mention, Pat, Routine, Stmt};
use crate::infer::ty::{Args, Head, Ty};
use crate::lang::LangItem;
use crate::map::CrateId;
use crate::parse::ast::{Literal, Local, LocalId, Mutability, UnaryOp};

/// The first error in each body that the last shader has used, of the crates that may have been edited.
pub fn errors(session: &mut Session, may_be_edited: impl Fn(CrateId) -> bool) -> Vec<Error> {
    let mut used: Vec<_> = session.used_bodies.iter().copied().collect();
    used.sort_by_key(|id| id.0);
    let mut errors = Vec::new();
    for id in used {
        let item = session.program.item(id);
        let is_suspect = item.scope.is_some_and(|scope| may_be_edited(session.program.map.crate_of(scope)));
        let Some(function) = item.function().filter(|_| is_suspect) else { continue };
        let Ok(body) = session.body(id, &Args::default()) else { continue };
        let mut rules = Rules { session, body: &body, locals: &function.locals, unset: FxHashSet::default() };
        let checked = body.mentions.iter().try_for_each(|mention| rules.conversion(mention));
        errors.extend(checked.and_then(|()| rules.routine(&body.main, item.span)).err().map(|error| *error));
    }
    errors
}

struct Rules<'r> {
    session: &'r mut Session,
    body: &'r Body,
    locals: &'r [Local],
    /// The variables that are declared without a value, and so may be given one.
    unset: FxHashSet<LocalId>,
}

impl<'r> Rules<'r> {
    fn type_of(&self, expr: &Expr) -> Ty {
        self.body.table.resolve(&expr.ty)
    }

    fn routine(&mut self, routine: &Routine, span: Span) -> Result<()> {
        routine.params.iter().try_for_each(|(pat, ty)| self.cover(&[pat], ty, span))?;
        self.expr(&routine.value)
    }

    fn cover(&mut self, pats: &[&Pat], ty: &Ty, span: Span) -> Result<()> {
        let ty = self.body.table.resolve(ty);
        if (Coverage { session: self.session }).is_complete(pats, &ty) {
            return Ok(());
        }
        Err(Error::rust(span, format!("the patterns here don't cover every `{}`", self.session.show(&ty))))
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<()> {
        exprs.into_iter().try_for_each(|expr| self.expr(expr))
    }

    fn expr(&mut self, expr: &Expr) -> Result<()> {
        match &expr.kind {
            Kind::Literal(Literal::Int(number, _)) => self.literal(expr, *number, false),
            Kind::Unary(UnaryOp::Neg, operand) => self.negation(expr, operand),
            Kind::Cast(value) => self.cast(value, expr).and_then(|()| self.expr(value)),
            Kind::Assign(None, place, value) if matches!(place.kind, Kind::Local(id) if self.unset.contains(&id)) => {
                self.expr(value)
            }
            Kind::Assign(_, place, _) if matches!(place.kind, Kind::Const(..) | Kind::Literal(_)) => {
                Err(Error::rust(place.span, "a constant can't be assigned to"))
            }
            Kind::Assign(_, place, value) => self.change(place).and_then(|()| self.all([&**place, value])),
            Kind::Borrow(Mutability::Mutable, place) => self.change(place).and_then(|()| self.expr(place)),
            Kind::Match(value, arms) => {
                let unguarded: Vec<_> = arms.iter().filter(|arm| arm.guard.is_none()).map(|arm| &arm.pat).collect();
                self.cover(&unguarded, &value.ty, expr.span)?;
                self.all([&**value].into_iter().chain(arms.iter().flat_map(|arm| arm.guard.iter().chain([&arm.body]))))
            }
            Kind::Block(stmts, tail) => {
                stmts.iter().try_for_each(|stmt| self.stmt(stmt))?;
                self.all(tail.as_deref())
            }
            Kind::Closure(index) => self.routine(&self.body.closures[*index as usize].routine, expr.span),
            Kind::Deref(inner)
            | Kind::Borrow(Mutability::Shared, inner)
            | Kind::Field(inner, _)
            | Kind::Unsize(inner)
            | Kind::Erase(inner)
            | Kind::Diverged(inner)
            | Kind::Swizzle(inner, _)
            | Kind::Unary(UnaryOp::Not, inner)
            | Kind::Repeat(inner)
            | Kind::Labelled(_, inner)
            | Kind::Let(_, inner)
            | Kind::Loop(_, _, inner) => self.expr(inner),
            Kind::Index(left, right)
            | Kind::Binary(_, left, right)
            | Kind::And(left, right)
            | Kind::Or(left, right) => self.all([&**left, right]),
            Kind::Call(callee, arguments) => self.all([&**callee].into_iter().chain(arguments)),
            Kind::Sequence(parts) | Kind::Report(_, parts) => self.all(parts),
            Kind::Construct(_, fields, base) => self.all(fields.iter().map(|(_, value)| value).chain(base.as_deref())),
            Kind::If(condition, then, otherwise) => {
                self.all([&**condition, then].into_iter().chain(otherwise.as_deref()))
            }
            Kind::Break(_, value) => self.all(value.as_deref()),
            Kind::Literal(_)
            | Kind::Local(_)
            | Kind::Const(..)
            | Kind::ConstParam(_)
            | Kind::Function
            | Kind::Continue(_)
            | Kind::Refuse(_) => Ok(()),
        }
    }

    fn stmt(&mut self, stmt: &Stmt) -> Result<()> {
        match stmt {
            Stmt::Expr(expr) => self.expr(expr),
            Stmt::Let { pat, value: None, .. } => {
                pat.visit(&mut |pat| {
                    self.unset.extend(if let Pat::Bind(local, ..) = pat { Some(*local) } else { None })
                });
                Ok(())
            }
            Stmt::Let { pat, value: Some(value), otherwise: None } => {
                self.cover(&[pat], &value.ty, value.span).and_then(|()| self.expr(value))
            }
            Stmt::Let { value: Some(value), otherwise: Some(otherwise), .. } => match self.type_of(otherwise) {
                Ty::Never => self.all([value, otherwise]),
                _ => Err(Error::rust(otherwise.span, "this `else` must leave, as by `return` or `break`")),
            },
        }
    }

    fn negation(&mut self, expr: &Expr, operand: &Expr) -> Result<()> {
        match (self.type_of(expr).scalar(), &operand.kind) {
            (Some(scalar), _) if scalar.is_unsigned() => {
                Err(Error::rust(expr.span, format!("a `{scalar}` can't be negated")))
            }
            (_, Kind::Literal(Literal::Int(number, _))) => self.literal(operand, *number, true),
            _ => self.expr(operand),
        }
    }

    /// A signed literal may have all its type's bits, as `allow(overflowing_literals)` is mostly used for.
    fn literal(&self, expr: &Expr, number: u128, is_negated: bool) -> Result<()> {
        let Some(scalar) = self.type_of(expr).scalar().filter(|it| it.is_int() && !it.is_size()) else { return Ok(()) };
        let most = if is_negated { 1 << (scalar.bits() - 1) } else { u128::MAX >> (128 - scalar.bits()) };
        if number > most {
            Err(Error::rust(expr.span, format!("this number doesn't fit in a `{scalar}`")))
        } else {
            Ok(())
        }
    }

    fn cast(&self, value: &Expr, cast: &Expr) -> Result<()> {
        let (from, to) = (self.type_of(value), self.type_of(cast));
        let Some(target) = to.scalar().filter(|_| from != to) else { return Ok(()) };
        let is_valid = match (&from, from.head()) {
            (Ty::Scalar(source), _) if target == Scalar::Char => *source == Scalar::U8,
            (Ty::Scalar(source), _) => target.is_int() || target.is_float() && (source.is_int() || source.is_float()),
            (_, Some(Head::Adt(id))) => {
                target.is_int() && self.session.program.item(id).variants().iter().all(|it| it.fields.is_empty())
            }
            _ => true,
        };
        let [from, to] = [&from, &to].map(|ty| self.session.show(ty));
        if is_valid { Ok(()) } else { Err(Error::rust(cast.span, format!("`as` can't turn `{from}` into `{to}`"))) }
    }

    /// Our library has `From` between all numbers, and Rust only where nothing is lost.
    fn conversion(&self, Mention { item, args, span }: &Mention) -> Result<()> {
        let scalars: Vec<_> = args.iter().map(|ty| self.body.table.resolve(ty).scalar()).collect();
        let (from, to) = match (self.session.trait_of(*item).and_then(|it| self.session.program.lang(it)), &scalars[..])
        {
            (Some(LangItem::From), &[Some(to), Some(from)]) | (Some(LangItem::Into), &[Some(from), Some(to)]) => {
                (from, to)
            }
            _ => return Ok(()),
        };
        let is_wider =
            to.bits() > from.bits() && (to.is_float() || from.is_int() && (to.is_signed() || !from.is_signed()));
        if from == to || is_wider || [from, to].iter().any(|it| !it.is_int() && !it.is_float()) {
            return Ok(());
        }
        Err(Error::rust(*span, format!("`{to}` doesn't implement `From<{from}>`; write `as`")))
    }

    /// Fails unless a place may be changed.
    fn change(&self, mut place: &Expr) -> Result<()> {
        // What lies behind a `&mut` may be changed, whether or not the variable that holds the reference is `mut`.
        let (span, mut is_behind_reference) = (place.span, false);
        loop {
            place = match &place.kind {
                Kind::Deref(pointer) => match self.type_of(pointer).head() {
                    Some(Head::Ref(Mutability::Shared)) => {
                        return Err(Error::rust(
                            span,
                            "this is behind a `&`, so it can't be changed; take it by `&mut`",
                        ));
                    }
                    Some(Head::Adt(id)) if self.session.program.item(id).is_library() => return Ok(()),
                    head => {
                        is_behind_reference |= matches!(head, Some(Head::Ref(_)));
                        pointer
                    }
                },
                Kind::Field(base, _) | Kind::Index(base, _) | Kind::Unsize(base) => base,
                Kind::Local(id) if !is_behind_reference => {
                    let Local { name, mutability } = &self.locals[id.0 as usize];
                    let message = format!("`{name}` is changed, and is not declared `mut`");
                    return if *mutability == Mutability::Mutable { Ok(()) } else { Err(Error::rust(span, message)) };
                }
                _ => return Ok(()),
            };
        }
    }
}
