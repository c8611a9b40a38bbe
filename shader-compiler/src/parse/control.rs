//! Blocks, branches, loops and closures.

use syn::Expr as E;

use super::expansion::Expanded;
use super::*;
use crate::map::skim;
use crate::source::Delimiter;

/// The statements of a block so far.
#[derive(Default)]
struct Statements {
    all: Vec<Stmt>,
    /// Whether the last is the block's value.
    has_tail: bool,
}

impl Parser<'_> {
    pub(super) fn control(&mut self, expr: &E) -> Result<Expr> {
        let (kind, span) = match expr {
            E::Block(it) if it.label.is_some() => {
                let parse =
                    |this: &mut Self, label| this.block(&it.block).map(|it| ExprKind::Labelled(label, Box::new(it)));
                (self.labelled(it.label.as_ref(), LabelKind::Block, parse)?, it.block.brace_token.span.open())
            }
            E::Block(it) => return self.block(&it.block),
            E::Unsafe(it) => return self.block(&it.block),
            E::Const(it) => return self.block(&it.block),
            E::If(it) => {
                let (condition, then) = self.scoped(|this| (this.boxed(&it.cond), this.block(&it.then_branch)));
                let otherwise = it.else_branch.as_ref().map(|(_, otherwise)| self.boxed(otherwise)).transpose()?;
                (ExprKind::If(condition?, Box::new(then?), otherwise), it.if_token.span)
            }
            E::Let(it) => {
                let value = self.boxed(&it.expr)?;
                (ExprKind::Let(self.pattern(&it.pat)?, value), it.let_token.span)
            }
            E::Match(it) => {
                let value = self.boxed(&it.expr)?;
                let mut arms = Vec::new();
                for arm in &it.arms {
                    if self.enabled(&arm.attrs) {
                        arms.push(self.scoped(|this| this.arm(arm))?);
                    }
                }
                (ExprKind::Match(value, arms), it.match_token.span)
            }
            E::Loop(it) => (self.a_loop(&it.label, |this, _| this.block(&it.body))?, it.loop_token.span),
            E::While(it) => (self.while_loop(it)?, it.while_token.span),
            E::ForLoop(it) => (self.for_loop(it)?, it.for_token.span),
            E::Break(it) => {
                let label = self.label(it.label.as_ref(), LabelKind::Loop, it.break_token.span)?;
                (ExprKind::Break(label, self.optional(&it.expr)?), it.break_token.span)
            }
            E::Continue(it) => {
                let label = self.label(it.label.as_ref(), LabelKind::Loop, it.continue_token.span)?;
                (ExprKind::Continue(label), it.continue_token.span)
            }
            E::Return(it) => {
                let label = self.label(None, LabelKind::Body, it.return_token.span)?;
                (ExprKind::Break(label, self.optional(&it.expr)?), it.return_token.span)
            }
            E::Try(it) => (self.question_mark(it)?, it.question_token.span),
            E::Closure(it) => (self.closure(it)?, it.inputs_begin.span),
            _ => return self.refuse(expr::first_span(expr), "a shader can't have this expression"),
        };
        Ok(kind.at(self.span(span)))
    }

    pub(super) fn block(&mut self, block: &syn::Block) -> Result<Expr> {
        let outer = (self.scope, self.macros);
        let open = block.brace_token.span.open();
        let mut stmts = Statements::default();
        self.scoped(|this| {
            this.enter_block(open);
            this.statements(&block.stmts, &mut stmts);
        });
        (self.scope, self.macros) = outer;
        let tail = match stmts.all.pop_if(|_| stmts.has_tail) {
            Some(Stmt::Expr(tail)) => Some(Box::new(tail)),
            _ => None,
        };
        Ok(ExprKind::Block(stmts.all, tail).at(self.span(open)))
    }

    /// A block has a scope of its own if it may have items.
    fn enter_block(&mut self, open: proc_macro2::Span) {
        let Some((outer, braces)) = self.scope.zip(self.token(open).cloned()) else { return };
        if braces.inside(Delimiter::Brace).is_some_and(|inside| !skim::items(inside).is_empty()) {
            let block = self.map.block(&braces, outer, self.macros);
            self.map.defs_in(block).into_iter().for_each(|def| self.map.index_impl(def));
            self.scope = Some(block);
            self.body.visible.push(Visible::Items(block));
        }
    }

    /// After an error in one statement, the others are still checked.
    fn statements(&mut self, source: &[syn::Stmt], stmts: &mut Statements) {
        for stmt in source {
            if let Err(error) = self.statement(stmt, stmts) {
                self.body.refusals.push(*error);
            }
        }
    }

    fn statement(&mut self, source: &syn::Stmt, stmts: &mut Statements) -> Result<()> {
        let (stmt, is_open) = match source {
            syn::Stmt::Local(it) if self.enabled(&it.attrs) => (self.let_stmt(it)?, false),
            syn::Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token: semi })
            | syn::Stmt::Expr(E::Macro(syn::ExprMacro { attrs, mac }), semi)
                if self.enabled(attrs) =>
            {
                return self.macro_statement(mac, semi.is_none(), stmts);
            }
            syn::Stmt::Expr(it, semi) if self.enabled(expr::attributes_of(it)) => {
                (Stmt::Expr(self.expr(it)?), semi.is_none())
            }
            syn::Stmt::Item(syn::Item::Macro(it)) => {
                self.define_macro(&it.mac);
                return Ok(());
            }
            // Any other item is on the map.
            _ => return Ok(()),
        };
        stmts.all.push(stmt);
        stmts.has_tail = is_open;
        Ok(())
    }

    fn macro_statement(&mut self, mac: &syn::Macro, is_open: bool, stmts: &mut Statements) -> Result<()> {
        match self.expand(mac)? {
            Expanded::Tokens(tokens) => self.in_expansion(&tokens, syn::Block::parse_within, |this, source| {
                this.statements(source, stmts);
                Ok(())
            })?,
            Expanded::Standard(name) => {
                stmts.all.push(Stmt::Expr(self.standard_macro(&name, mac)?));
                stmts.has_tail = true;
            }
        }
        stmts.has_tail &= is_open;
        Ok(())
    }

    fn let_stmt(&mut self, local: &syn::Local) -> Result<Stmt> {
        let (pat, ty) = match &local.pat {
            syn::Pat::Type(typed) => (&*typed.pat, Some(self.ty(&typed.ty))),
            pat => (pat, None),
        };
        let value = local.init.as_ref().map(|init| self.expr(&init.expr));
        let otherwise = local.init.as_ref().and_then(|init| init.diverge.as_ref()).map(|(_, it)| self.boxed(it));
        // The variables are declared even after an error, so that their uses raise no more.
        let pat = self.pattern(pat)?;
        Ok(Stmt::Let { pat, ty: ty.transpose()?, value: value.transpose()?, otherwise: otherwise.transpose()? })
    }

    fn arm(&mut self, arm: &syn::Arm) -> Result<Arm> {
        let (pat, guard) = match &arm.pat {
            syn::Pat::Guard(guarded) => (self.pattern(&guarded.pat)?, Some(self.expr(&guarded.guard)?)),
            pat => (self.pattern(pat)?, None),
        };
        Ok(Arm { pat, guard, body: self.expr(&arm.body)? })
    }

    fn a_loop(
        &mut self,
        name: &Option<syn::Label>,
        body: impl FnOnce(&mut Self, LabelId) -> Result<Expr>,
    ) -> Result<ExprKind> {
        let unrolled = self.scope.is_none() && name.as_ref().is_some_and(|label| label.name.ident == "unroll");
        let unroll = if unrolled { Unroll::Fully } else { Unroll::No };
        self.labelled(name.as_ref(), LabelKind::Loop, |this, label| {
            Ok(ExprKind::Loop(label, unroll, Box::new(this.scoped(|this| body(this, label))?)))
        })
    }

    fn while_loop(&mut self, source: &syn::ExprWhile) -> Result<ExprKind> {
        let span = self.span(source.while_token.span);
        self.a_loop(&source.label, |this, label| {
            let condition = this.boxed(&source.cond)?;
            let body = Box::new(this.block(&source.body)?);
            Ok(ExprKind::If(condition, body, Some(Box::new(ExprKind::Break(label, None).at(span)))).at(span))
        })
    }

    fn for_loop(&mut self, source: &syn::ExprForLoop) -> Result<ExprKind> {
        let span = self.span(source.for_token.span);
        let values = library_call("IntoIterator::into_iter", vec![self.expr(&source.expr)?], span);
        let iterator = self.hidden_local();
        let a_loop = self.a_loop(&source.label, |this, label| {
            let borrow = ExprKind::Borrow(Mutability::Mutable, Box::new(ExprKind::Local(iterator).at(span))).at(span);
            let some = PatKind::Tuple(Some(library_path("Option::Some", span)), vec![this.pattern(&source.pat)?], None);
            let arms = vec![
                arm(some.at(span), this.block(&source.body)?),
                arm(PatKind::Wild.at(span), ExprKind::Break(label, None).at(span)),
            ];
            Ok(ExprKind::Match(Box::new(library_call("Iterator::next", vec![borrow], span)), arms).at(span))
        })?;
        let start = Stmt::Let { pat: bind(iterator, span), ty: None, value: Some(values), otherwise: None };
        Ok(ExprKind::Block(vec![start], Some(Box::new(a_loop.at(span)))))
    }

    fn question_mark(&mut self, source: &syn::ExprTry) -> Result<ExprKind> {
        let span = self.span(source.question_token.span);
        let label = self.label(None, LabelKind::Body, source.question_token.span)?;
        let branch = library_call("Try::branch", vec![self.expr(&source.expr)?], span);
        let (value, residual) = (self.hidden_local(), self.hidden_local());
        let case = |name, local| PatKind::Tuple(Some(library_path(name, span)), vec![bind(local, span)], None).at(span);
        let failure = library_call("FromResidual::from_residual", vec![ExprKind::Local(residual).at(span)], span);
        let arms = vec![
            arm(case("Result::Ok", value), ExprKind::Local(value).at(span)),
            arm(case("Result::Err", residual), ExprKind::Break(label, Some(Box::new(failure))).at(span)),
        ];
        Ok(ExprKind::Match(Box::new(branch), arms))
    }

    fn closure(&mut self, source: &syn::ExprClosure) -> Result<ExprKind> {
        if let Some(token) = &source.asyncness {
            return self.refuse(token.span, "a shader can't be `async`; remove it");
        }
        let span = self.span(source.inputs_begin.span);
        let first_local = LocalId(self.body.locals.len() as u32);
        let parse = |this: &mut Self, label| -> Result<Closure> {
            let param = |input: &syn::Pat| match input {
                syn::Pat::Type(typed) => Ok((this.pattern(&typed.pat)?, this.ty(&typed.ty)?)),
                pat => Ok((this.pattern(pat)?, TypeKind::Infer.at(span))),
            };
            let params = source.inputs.iter().map(param).collect::<Result<_>>()?;
            let result = this.return_type(&source.output, TypeKind::Infer, source.inputs_begin.span)?;
            let body = this.expr(&source.body)?;
            Ok(Closure { params, result, body, label, moves: source.capture.is_some(), first_local })
        };
        Ok(ExprKind::Closure(Box::new(self.scoped(|this| this.labelled(None, LabelKind::Body, parse))?)))
    }
}
