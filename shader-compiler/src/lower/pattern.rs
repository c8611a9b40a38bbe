//! Patterns, and the constructs that match them.

use shader_ir::{Arith, Op, Type, Value};

use super::Builder;
use super::code::{Code, Slot, Target};
use super::place::{Place, is_place, unsize};
use crate::diagnostic::{Error, Result};
use crate::infer::thir::{Arm, Expr, Kind, Pat};
use crate::infer::ty::{Head, Ty};
use crate::parse::ast::{BinaryOp, LocalId, Mutability};

/// The most ways in which the cases of `|` may combine before a guard.
const MAX_CASES: usize = 256;

fn variables(pat: &Pat) -> Vec<LocalId> {
    let mut locals = Vec::new();
    pat.visit(&mut |part| match part {
        Pat::Bind(local, ..) if !locals.contains(local) => locals.push(*local),
        _ => {}
    });
    locals
}

/// The strongest borrow that any of the patterns takes.
fn borrow<'p>(pats: impl IntoIterator<Item = &'p Pat>) -> Option<Mutability> {
    let mut strongest = None;
    for pat in pats {
        pat.visit(&mut |part| match part {
            Pat::Bind(_, by_ref @ Some(_), _) if strongest != Some(Mutability::Mutable) => strongest = *by_ref,
            _ => {}
        });
    }
    strongest
}

/// Splits each `|` whose cases bind variables, since a guard that fails goes on to the next case.
fn cases(pat: &Pat) -> Vec<Pat> {
    let product = |parts: &mut dyn Iterator<Item = &Pat>| {
        parts.fold(vec![Vec::new()], |rows: Vec<Vec<Pat>>, part| {
            let cases = cases(part);
            let extended =
                rows.iter().flat_map(|row| cases.iter().map(move |case| [row, std::slice::from_ref(case)].concat()));
            extended.take(MAX_CASES + 1).collect()
        })
    };
    match pat {
        _ if variables(pat).is_empty() => vec![pat.clone()],
        Pat::Or(all) => all.iter().flat_map(cases).collect(),
        Pat::Bind(local, by_ref, inner) => {
            cases(inner).into_iter().map(|it| Pat::Bind(*local, *by_ref, Box::new(it))).collect()
        }
        Pat::Deref(inner) => cases(inner).into_iter().map(|it| Pat::Deref(Box::new(it))).collect(),
        Pat::Slice(parts, rest) => product(&mut parts.iter()).into_iter().map(|row| Pat::Slice(row, *rest)).collect(),
        Pat::Parts(variant, fields) => {
            let rows = product(&mut fields.iter().map(|(_, field)| field)).into_iter();
            rows.map(|row| Pat::Parts(*variant, fields.iter().map(|(index, _)| *index).zip(row).collect())).collect()
        }
        Pat::Wild | Pat::Compare(_) => vec![pat.clone()],
    }
}

impl Builder<'_, '_> {
    /// Declares a pattern's variables. `zeroed` is for those that code may read after a panic left them unset.
    fn declare_variables(&mut self, pat: &Pat, zeroed: bool) -> Result<()> {
        for local in variables(pat) {
            let ty = self.type_of(&self.body.locals[local.0 as usize].clone())?;
            self.push(if zeroed { Code::Zero(ty.clone()) } else { Code::Undefined });
            self.push(Code::Declare(Slot(self.first_local + local.0), ty));
        }
        Ok(())
    }

    pub(super) fn bind_irrefutable(&mut self, pat: &Pat, place: &Place, ty: &Ty) -> Result<()> {
        self.declare_variables(pat, false)?;
        self.pat(pat, place, ty, None)
    }

    /// The place of a value to be matched.
    fn scrutinee(&mut self, value: &Expr, borrow: Option<Mutability>) -> Result<(Place, Ty)> {
        let ty = self.ty(&value.ty)?;
        if is_place(value) || borrow.is_some() && ty.pointee().is_none() {
            return Ok((self.place(value, borrow.unwrap_or(Mutability::Shared))?, ty));
        }
        self.value(value)?;
        let lowered = self.type_of(&value.ty)?;
        Ok((Place::Slot(self.declare(lowered)), ty))
    }

    /// Leaves the pattern's variables on the stack.
    pub(super) fn let_stmt(&mut self, pat: &Pat, value: Option<&Expr>, otherwise: Option<&Expr>) -> Result<()> {
        let Some(value) = value else { return self.declare_variables(pat, true) };
        if let (Pat::Bind(local, None, inner), None) = (pat, otherwise)
            && matches!(**inner, Pat::Wild)
        {
            self.value(value)?;
            let ty = self.type_of(&value.ty)?;
            self.push(Code::Declare(Slot(self.first_local + local.0), ty));
            return Ok(());
        }
        let (place, ty) = self.scrutinee(value, borrow([pat]))?;
        let Some(otherwise) = otherwise else { return self.bind_irrefutable(pat, &place, &ty) };
        self.declare_variables(pat, true)?;
        let matched = |this: &mut Self, fail| this.pat(pat, &place, &ty, Some(fail)).map(|()| this.push(Code::UNIT));
        self.either(matched, |this| this.value(otherwise))?;
        self.push(Code::Pop);
        Ok(())
    }

    /// The value of `first`, or if that jumps to the label that it is given, the value of `second`.
    pub(super) fn either(
        &mut self,
        first: impl FnOnce(&mut Self, u32) -> Result<()>,
        second: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let done = self.new_label();
        self.scope(Some(done), |this| {
            this.attempt(done, first)?;
            second(this)
        })
    }

    fn attempt(&mut self, done: u32, build: impl FnOnce(&mut Self, u32) -> Result<()>) -> Result<()> {
        let fail = self.new_label();
        self.scope(Some(fail), |this| build(this, fail).map(|()| this.push(Code::Jump(Target::End(done)))))?;
        self.push(Code::Pop);
        Ok(())
    }

    /// Jumps to `fail` unless a condition holds. Its `let`s leave their variables on the stack.
    pub(super) fn condition(&mut self, condition: &Expr, fail: u32) -> Result<()> {
        match &condition.kind {
            Kind::And(left, right) => self.condition(left, fail).and_then(|()| self.condition(right, fail)),
            Kind::Let(pat, value) => {
                let (place, ty) = self.scrutinee(value, borrow([pat]))?;
                self.declare_variables(pat, false)?;
                self.at(condition.span);
                self.pat(pat, &place, &ty, Some(fail))
            }
            _ => {
                self.value(condition)?;
                self.at(condition.span);
                self.leave_if(false, fail);
                Ok(())
            }
        }
    }

    pub(super) fn match_expr(&mut self, value: &Expr, arms: &[Arm], result: Type) -> Result<()> {
        let done = self.new_label();
        self.scope(Some(done), |this| {
            let (place, ty) = this.scrutinee(value, borrow(arms.iter().map(|arm| &arm.pat)))?;
            for (index, arm) in arms.iter().enumerate() {
                this.attempt(done, |this, fail| {
                    this.declare_variables(&arm.pat, false)?;
                    this.at(value.span);
                    match &arm.guard {
                        Some(guard) => this.guarded(&arm.pat, guard, (&place, &ty), fail)?,
                        // rustc has checked that the last arm takes all that is left.
                        None => this.pat(&arm.pat, &place, &ty, (index + 1 < arms.len()).then_some(fail))?,
                    }
                    this.value(&arm.body)
                })?;
            }
            this.push(Code::Zero(result));
            Ok(())
        })
    }

    fn guarded(&mut self, pat: &Pat, guard: &Expr, (place, ty): (&Place, &Ty), fail: u32) -> Result<()> {
        let cases = cases(pat);
        if let [only] = &cases[..] {
            self.pat(only, place, ty, Some(fail))?;
            return self.condition(guard, fail);
        }
        if cases.len() > MAX_CASES || super::expr::binds(guard) {
            return Err(Error::shader(
                guard.span,
                "this guard follows too complex a pattern for a shader; split the arm",
            ));
        }
        self.any_case(&cases, Some(fail), |this, case, next| {
            this.pat(case, place, ty, next)?;
            this.condition(guard, next.unwrap_or(fail))
        })
    }

    fn any_case(
        &mut self,
        cases: &[Pat],
        fail: Option<u32>,
        mut test: impl FnMut(&mut Self, &Pat, Option<u32>) -> Result<()>,
    ) -> Result<()> {
        let (Some((last, others)), done) = (cases.split_last(), self.new_label()) else { return Ok(()) };
        self.scope(Some(done), |this| {
            for case in others {
                this.attempt(done, |this, next| test(this, case, Some(next)).map(|()| this.push(Code::UNIT)))?;
            }
            test(this, last, fail).map(|()| this.push(Code::UNIT))
        })?;
        self.push(Code::Pop);
        Ok(())
    }

    /// Sets the pattern's variables, or jumps to `fail`. Without that label, the value is known to match.
    fn pat(&mut self, pat: &Pat, place: &Place, ty: &Ty, fail: Option<u32>) -> Result<()> {
        let span = self.span;
        match pat {
            Pat::Wild => {}
            Pat::Bind(local, by_ref, inner) => {
                self.pat(inner, place, ty, fail)?;
                self.code.extend(if by_ref.is_some() {
                    place.address()
                } else {
                    place.read(self.cx.type_of(ty, span)?)
                });
                self.push(Code::Set(Slot(self.first_local + local.0)));
            }
            Pat::Deref(inner) => {
                let pointee = Place::At(place.read(self.cx.type_of(ty, span)?));
                self.pat(inner, &pointee, &ty.args()[0], fail)?;
            }
            Pat::Parts(variant, fields) => {
                if let (Some(id), Some(fail)) = (self.cx.as_enum(ty), fail) {
                    let tag = self.cx.session.discriminants(id)?[*variant as usize];
                    self.code.extend(place.then([Code::Field(0)]).read(Type::U32));
                    self.code.extend([Code::Const(Value::u32(tag as u32)), Code::Compare(BinaryOp::Eq)]);
                    self.leave_if(false, fail);
                }
                let (first, types) = (self.cx.first_field(ty, *variant), self.cx.fields(ty, *variant, span)?);
                for (index, field) in fields {
                    self.pat(field, &place.field(first + index), &types[*index as usize], fail)?;
                }
            }
            Pat::Compare(tests) => {
                for ((op, constant), fail) in tests.iter().filter_map(|test| Some((test, fail?))) {
                    if ty.scalar().is_some() {
                        self.code.extend(place.read(self.cx.type_of(ty, span)?));
                        self.value(constant)?;
                        self.compare(*op, ty)?;
                    } else {
                        self.code.extend(place.address());
                        self.address(constant, Mutability::Shared)?;
                        self.call_trait(op.method(), &[ty.clone(), ty.clone()], 2)?;
                    }
                    self.leave_if(false, fail);
                }
            }
            Pat::Or(cases) => self.any_case(cases, fail, |this, case, next| this.pat(case, place, ty, next))?,
            Pat::Slice(parts, rest) => self.slice_pat(parts, *rest, (place, ty), fail)?,
        }
        Ok(())
    }

    fn slice_pat(
        &mut self,
        parts: &[Pat],
        rest: Option<usize>,
        (place, ty): (&Place, &Ty),
        fail: Option<u32>,
    ) -> Result<()> {
        let count = (parts.len() - usize::from(rest.is_some())) as u32;
        let slice = place.then(ty.length().into_iter().flat_map(unsize));
        let len_less = |by: u32| {
            let subtract =
                [Code::Extract(1), Code::Const(Value::u32(by)), Code::Op(Op::Arith(Arith::Sub), 2, Type::U32)];
            slice.then(subtract).address()
        };
        if let Some(fail) = fail {
            self.code.extend(len_less(0));
            self.code.extend([
                Code::Const(Value::u32(count)),
                Code::Compare(if rest.is_some() { BinaryOp::Ge } else { BinaryOp::Eq }),
            ]);
            self.leave_if(false, fail);
        }
        for (at, part) in parts.iter().enumerate() {
            let from_end = rest.is_some_and(|rest| at > rest);
            let offset =
                if from_end { len_less((parts.len() - at) as u32) } else { vec![Code::Const(Value::u32(at as u32))] };
            let element = slice.then([Code::Extract(0)]).then(offset).then([Code::Offset]);
            match ty.length() {
                _ if rest != Some(at) => self.pat(part, &element, &ty.args()[0], fail)?,
                Some(len) => {
                    let array =
                        Ty::app(Head::Array, [ty.args()[0].clone(), Ty::Number(len.saturating_sub(count).into())]);
                    let window = element.then([self.as_array(&array)?]);
                    self.pat(part, &window, &array, fail)?;
                }
                None => self.pat(part, &element.then(len_less(count)).then([Code::Pack(2)]), ty, fail)?,
            }
        }
        Ok(())
    }
}
