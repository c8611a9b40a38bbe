//! Calls and closures.

use super::coerce::dereferenced;
use super::lookup::Named;
use super::thir::{self, Expr, Kind, Routine};
use super::ty::*;
use super::{Infer, Label, Role};
use crate::diagnostic::{Error, Result, Span};
use crate::parse::ast::{self, ScopeId, Segment};

impl Infer<'_> {
    /// The parameters and the result of a function or a constructor.
    pub(super) fn callee_signature(&mut self, callee: &Ty, span: Span) -> Result<Option<(Vec<Ty>, Ty)>> {
        let mut types = match callee {
            Ty::App(Head::Fn(id), args) => subst_all(&self.session.signature(*id)?, args).to_vec(),
            Ty::App(Head::Constructor(id, variant), args) => {
                let fields = subst_all(&self.session.fields(*id, *variant)?, args);
                fields.iter().cloned().chain([Ty::App(Head::Adt(*id), args.clone())]).collect()
            }
            _ => return Ok(None),
        };
        for ty in &mut types {
            *ty = self.normalize(ty, span)?;
        }
        Ok(types.pop().map(|result| (types, result)))
    }

    pub(super) fn call(
        &mut self,
        callee: &ast::Expr,
        arguments: &[ast::Expr],
        hint: Option<&Ty>,
        span: Span,
    ) -> Result<Expr> {
        let callee = self.expr(callee, None)?;
        let ty = self.known(&callee.ty, span)?;
        let (params, result) = match self.callee_signature(&ty, span)? {
            Some(signature) => signature,
            None if let Ty::App(Head::FnPointer(_), signature) = &ty => {
                (self.table.shallow(&signature[0]).args().to_vec(), signature[1].clone())
            }
            None => {
                let (params, result): (Vec<_>, _) = (arguments.iter().map(|_| self.fresh()).collect(), self.fresh());
                self.require_callable(&ty, &Ty::app(Head::Tuple, params.clone()), &result, span)?;
                self.solve()?;
                (params, result)
            }
        };
        let arguments = self.call_arguments(arguments, &params, (&result, hint), span)?;
        Ok(Kind::Call(Box::new(callee), arguments).of(result, span))
    }

    fn call_arguments(
        &mut self,
        arguments: &[ast::Expr],
        params: &[Ty],
        (result, hint): (&Ty, Option<&Ty>),
        span: Span,
    ) -> Result<Vec<Expr>> {
        if arguments.len() != params.len() {
            return Err(Error::rust(span, format!("expected {} arguments, found {}", params.len(), arguments.len())));
        }
        // The expected result hints at the arguments, so that `Some(&array)` can be an `Option<&[T]>`.
        let mark = self.table.mark();
        let hints: Vec<_> = match hint {
            Some(hint) if self.table.unify(result, hint) => {
                params.iter().map(|param| self.table.resolve(param)).collect()
            }
            _ => params.to_vec(),
        };
        self.table.undo(mark);
        let mut checked: Vec<Option<Expr>> = arguments.iter().map(|_| None).collect();
        // Closures come last, when the other arguments have fixed their types.
        for closures in [false, true] {
            for (index, argument) in arguments.iter().enumerate() {
                if matches!(argument.kind, ast::ExprKind::Closure(_)) == closures {
                    if closures || index == 0 {
                        self.solve()?;
                    }
                    let mut value = self.expr(argument, Some(&hints[index]))?;
                    if self.invites_coercion(&hints[index]) && self.table.unknown(&params[index]).is_some() {
                        value = self.coerce(value, &hints[index])?;
                    }
                    checked[index] = Some(self.coerce(value, &params[index])?);
                }
            }
        }
        Ok(checked.into_iter().flatten().collect())
    }

    pub(super) fn method_call(
        &mut self,
        receiver: &ast::Expr,
        (segment, scope): (&Segment, Option<ScopeId>),
        arguments: &[ast::Expr],
        hint: Option<&Ty>,
    ) -> Result<Expr> {
        let receiver = self.expr(receiver, None)?;
        let span = segment.span;
        let ty = self.known(&receiver.ty, span)?;
        let steps = self.deref_steps(&ty, span)?;
        let Some(pick) = self.pick_method(&steps, segment, scope)? else {
            let vector = steps.last().filter(|last| last.head() == Some(Head::Vector) && arguments.is_empty());
            let lanes =
                segment.name.chars().map(|lane| "xyzw".find(lane).map(|at| at as u32)).collect::<Option<Vec<_>>>();
            let (vector, lanes) = vector.zip(lanes).ok_or_else(|| self.no_member(&ty, segment))?;
            let vector = self.table.resolve(vector);
            if !(2..=4).contains(&lanes.len()) || lanes.iter().any(|lane| Some(*lane) >= vector.length()) {
                return Err(self.no_member(&ty, segment));
            }
            let aligned = lanes.len() == 3 && vector.args()[2] == Ty::Number(1);
            let ty = Ty::vector(vector.args()[0].clone(), lanes.len(), aligned);
            return Ok(Kind::Swizzle(Box::new(dereferenced(receiver, &steps)), lanes).of(ty, span));
        };
        let mut receiver = dereferenced(receiver, &steps[..=pick.step]);
        if let Some(mutability) = pick.borrow {
            let ty = receiver.ty.clone().reference(mutability);
            receiver = Kind::Borrow(mutability, Box::new(receiver)).of(ty, span);
        }
        let Named::Item(id, args) = self.with_own_arguments(pick.member, &pick.parent_args, segment)? else {
            return Err(Error::bug(span, "a method is not an item"));
        };
        let callee = Ty::App(Head::Fn(id), args);
        let (params, result) =
            self.callee_signature(&callee, span)?.ok_or_else(|| Error::bug(span, "a method has no type"))?;
        let rest = self.call_arguments(arguments, &params[1..], (&result, hint), span)?;
        let arguments = [receiver].into_iter().chain(rest).collect();
        Ok(Kind::Call(Box::new(Kind::Function.of(callee, span)), arguments).of(result, span))
    }

    /// The parameters and the result that `hint`, or a pending bound on it, asks of a closure.
    fn expected_signature(&mut self, hint: &Ty) -> Option<(Ty, Ty)> {
        let hint = self.table.shallow(hint).clone();
        if let Ty::App(Head::FnPointer(_), args) = &hint {
            return Some((args[0].clone(), args[1].clone()));
        }
        let pending = self.pending.clone().into_iter().map(|(predicate, _)| predicate);
        self.dyn_bounds(&hint, &hint).ok()?.into_iter().chain(pending).find_map(|predicate| match predicate {
            Predicate::Equals(Ty::App(Head::Projection(member), args), result)
                if *self.table.shallow(&args[0]) == hint =>
            {
                let trait_ = self.session.trait_of(member)?;
                matches!(self.session.role(trait_), Role::Call).then(|| (args[1].clone(), result))
            }
            _ => None,
        })
    }

    pub(super) fn closure(&mut self, closure: &ast::Closure, hint: Option<&Ty>, span: Span) -> Result<Expr> {
        let types = closure.params.iter().map(|(_, ty)| self.written_type(ty)).collect::<Result<Args>>()?;
        let inputs = Ty::App(Head::Tuple, types.clone());
        let result = self.written_type(&closure.result)?;
        if let Some((expected_inputs, expected_result)) = hint.and_then(|hint| self.expected_signature(hint)) {
            self.equate(&expected_inputs, &inputs, span)?;
            self.equate(&expected_result, &result, span)?;
        }
        let mut params = Vec::new();
        for ((pat, _), ty) in closure.params.iter().zip(types.iter()) {
            params.push((self.pat(pat, ty, None)?, ty.clone()));
        }
        let diverges = std::mem::take(&mut self.body.diverges);
        self.body.labels.push(Label { id: closure.label, ty: result.clone(), is_used: false });
        let value = self.coerced(&closure.body, &result)?;
        self.body.labels.pop();
        self.body.diverges = diverges;

        let index = self.body.closures.len() as u32;
        let routine = Routine { params, result: result.clone(), label: closure.label, value };
        let moves = closure.moves;
        let first_local = closure.first_local;
        self.body.closures.push(thir::Closure { routine, moves, first_local, captures: Vec::new() });
        let body = self.body.id.ok_or_else(|| Error::bug(span, "a closure is outside any body"))?;
        let args: Args = [inputs, result].into_iter().chain(self.args.iter().cloned()).collect();
        Ok(Kind::Closure(index).of(Ty::App(Head::Closure(body, index), args), span))
    }
}
