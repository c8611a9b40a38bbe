//! Calls.

use shader_ir::Type;

use super::code::{Code, FunctionId};
use super::intrinsic::Intrinsic;
use super::place::Place;
use super::{Builder, Instance, Lowering};
use crate::diagnostic::{Error, Result, Span};
use crate::infer::thir::{Expr, Kind};
use crate::infer::ty::{Args, Head, Ty};
use crate::infer::{Role, Source};
use crate::lang::{Helper, Method};
use crate::parse::ast::{ItemId, Mutability};

/// What a call of an item with concrete arguments runs.
#[derive(Clone)]
pub(super) enum Callee {
    Function(FunctionId),
    Intrinsic(Intrinsic),
    /// A method of the type that a `dyn` hides.
    Virtual,
    /// An operator's method, on scalars or vectors.
    Operator(Role),
}

impl Lowering<'_> {
    fn callee(&mut self, id: ItemId, args: &Args, span: Span) -> Result<Callee> {
        if let Some(known) = self.callees.get(&(id, args.clone())) {
            return Ok(known.clone());
        }
        let (item, trait_) = (self.session.program.item(id), self.session.trait_of(id));
        let role = trait_.map(|trait_| (trait_, self.session.role(trait_)));
        let callee = match role {
            Some(_) if self.session.concrete(id).is_virtual(id, args, span)? => Callee::Virtual,
            Some((trait_, role @ (Role::Unary(_) | Role::Binary(_) | Role::Assign(_))))
                if matches!(self.session.concrete(id).source(trait_, args, span)?, Source::Builtin(_)) =>
            {
                Callee::Operator(role)
            }
            None if item.function().is_some_and(|function| function.body.is_none()) => {
                let missing = || Error::bug(span, format!("there is no intrinsic `{}`", item.name));
                Callee::Intrinsic(Intrinsic::named(&item.name).ok_or_else(missing)?)
            }
            _ => {
                let (id, args) = self.session.concrete(id).implementation(id, args, span)?;
                Callee::Function(self.item(id, args))
            }
        };
        self.callees.insert((id, args.clone()), callee.clone());
        Ok(callee)
    }
}

impl Builder<'_, '_> {
    pub(super) fn call(&mut self, callee: &Expr, args: &[Expr], result: &Ty) -> Result<()> {
        let mut ty = self.ty(&callee.ty)?;
        if !matches!(callee.kind, Kind::Function) {
            self.address(callee, Mutability::Mutable)?;
            while let Some(pointee) = ty.pointee().cloned() {
                self.push(Code::Load(Type::Pointer));
                ty = pointee;
            }
            match ty.head() {
                Some(Head::Closure(..) | Head::Dyn(_)) => {}
                Some(Head::FnPointer(_)) => self.push(Code::Load(Type::Pointer)),
                _ => self.push(Code::Pop),
            }
        }
        let arguments =
            |this: &mut Self| args.iter().try_for_each(|arg| this.value(arg)).map(|()| this.at(callee.span));
        match &ty {
            Ty::App(Head::Constructor(id, variant), adt_args) => {
                self.variant(&Ty::App(Head::Adt(*id), adt_args.clone()), *variant, |this| {
                    arguments(this).map(|()| args.len())
                })
            }
            Ty::App(Head::Closure(body, index), closure_args) => {
                arguments(self)?;
                let function = self.cx.instance(Instance::Closure(*body, *index, closure_args[2..].into()));
                self.call_function(function, args.len() + 1);
                Ok(())
            }
            Ty::App(Head::Dyn(_) | Head::FnPointer(_), _) => {
                arguments(self)?;
                let params = args.iter().map(|arg| self.ty(&arg.ty)).collect::<Result<_>>()?;
                let result = self.ty(result)?;
                self.dispatch(None, params, result)
            }
            Ty::App(Head::Fn(id), item_args) => {
                arguments(self)?;
                match self.cx.callee(*id, item_args, callee.span)? {
                    Callee::Intrinsic(intrinsic) => {
                        let result = self.ty(result)?;
                        self.intrinsic(intrinsic, item_args, args.len() as u32, &result)
                    }
                    _ => {
                        let is_cut = self.note_member(&self.cx.session.program.item(*id), item_args, args.len());
                        self.call_item(*id, item_args, args.len())?;
                        item_args.first().filter(|_| is_cut).into_iter().for_each(|ty| self.note_cut(ty));
                        Ok(())
                    }
                }
            }
            _ => self.invalid("call"),
        }
    }

    fn call_function(&mut self, function: FunctionId, count: usize) {
        self.callees.push(function);
        self.push(Code::Call(function, count as u32));
    }

    /// Calls an item on the `count` values on top.
    fn call_item(&mut self, id: ItemId, args: &Args, count: usize) -> Result<()> {
        self.note_wrappers(&self.cx.session.program.item(id), args);
        match self.cx.callee(id, args, self.span)? {
            Callee::Function(function) => {
                self.call_function(function, count);
                Ok(())
            }
            Callee::Virtual => {
                let signature = self.cx.session.signature(id)?;
                let concrete = |ty: &Ty| self.cx.simplified(ty.subst(args), id, self.span);
                let mut params = signature[1..].iter().map(concrete).collect::<Result<Vec<_>>>()?;
                let result = params.pop().ok_or_else(|| Error::bug(self.span, "a method has no result"))?;
                self.dispatch(Some((id, args.clone())), params, result)
            }
            Callee::Operator(Role::Unary(op)) => self.builtin_unary(op, &args[0]),
            Callee::Operator(Role::Binary(op)) => self.builtin_binary(op, &args[0], &args[1]),
            Callee::Operator(Role::Assign(op)) => {
                let ty = self.cx.type_of(&args[1], self.span)?;
                self.push(Code::Pack(2));
                let pair = self.declare(Type::Struct([Type::Pointer, ty.clone()].into()));
                let place = Place::At(vec![Code::Get(pair), Code::Extract(0)]);
                self.update(op, &place, &[Code::Get(pair), Code::Extract(1)], &[args[0].clone(), args[1].clone()])?;
                self.code.extend([Code::Swap, Code::Pop]);
                Ok(())
            }
            _ => self.invalid("call"),
        }
    }

    /// Calls a method of one of the library's traits.
    pub(super) fn call_trait(&mut self, (trait_, method): Method, args: &[Ty], count: usize) -> Result<()> {
        let program = &mut self.cx.session.program;
        let trait_ = program.lang_item(trait_)?;
        let member =
            program.member(trait_, method)?.ok_or_else(|| Error::bug(self.span, format!("no method `{method}`")))?;
        self.call_item(member, &args.into(), count)
    }

    pub(super) fn call_library(&mut self, helper: Helper, args: &[Ty], count: usize) -> Result<()> {
        let function = self.cx.session.program.helper(helper)?;
        self.call_item(function, &args.into(), count)
    }
}
