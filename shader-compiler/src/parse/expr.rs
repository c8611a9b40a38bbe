//! Expressions, other than control flow.

use shader_ir::Scalar;
use syn::Expr as E;

use super::*;

impl Parser<'_> {
    pub(super) fn expr(&mut self, expr: &E) -> Result<Expr> {
        if self.depth == MAX_DEPTH {
            let message = format!("this expression nests more than {MAX_DEPTH} deep; split it with `let`");
            return self.refuse(first_span(expr), message);
        }
        self.depth += 1;
        let parsed = self.unchecked_expr(expr);
        self.depth -= 1;
        parsed
    }

    pub(super) fn boxed(&mut self, expr: &E) -> Result<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    pub(super) fn optional(&mut self, expr: &Option<Box<E>>) -> Result<Option<Box<Expr>>> {
        expr.as_ref().map(|expr| self.boxed(expr)).transpose()
    }

    pub(super) fn list<'e>(&mut self, exprs: impl IntoIterator<Item = &'e E>) -> Result<Vec<Expr>> {
        let mut list = Vec::new();
        for expr in exprs {
            if self.enabled(attributes_of(expr)) {
                list.push(self.expr(expr)?);
            }
        }
        Ok(list)
    }

    fn unchecked_expr(&mut self, expr: &E) -> Result<Expr> {
        let (kind, span) = match expr {
            E::Lit(it) => return self.literal_expr(&it.lit),
            E::Paren(it) => return self.expr(&it.expr),
            E::Group(it) => return self.expr(&it.expr),
            E::Path(it) => return self.path_expr(it),
            E::Binary(it) => return self.binary(it),
            E::Assign(it) => return self.assign(it),
            E::Range(it) => return self.range(it),
            E::Macro(it) => return self.macro_expr(&it.mac),
            E::Unary(it) => match &it.op {
                syn::UnOp::Deref(token) => (ExprKind::Deref(self.boxed(&it.expr)?), token.span),
                syn::UnOp::Not(token) => (ExprKind::Unary(UnaryOp::Not, self.boxed(&it.expr)?), token.span),
                _ => (ExprKind::Unary(UnaryOp::Neg, self.boxed(&it.expr)?), first_span(expr)),
            },
            E::Reference(it) => {
                (ExprKind::Borrow(mutability(&it.mutability), self.boxed(&it.expr)?), it.and_token.span)
            }
            E::Cast(it) => {
                let value = self.boxed(&it.expr)?;
                let span = value.start();
                return Ok(ExprKind::Cast(value, self.ty(&it.ty)?).at(span));
            }
            E::Call(it) => {
                let callee = self.boxed(&it.func)?;
                let span = callee.start();
                return Ok(ExprKind::Call(callee, self.list(&it.args)?).at(span));
            }
            E::MethodCall(it) => {
                let receiver = self.boxed(&it.receiver)?;
                let method = self.segment_with(&it.method, it.turbofish.as_ref())?;
                let span = method.span;
                return Ok(ExprKind::Method(receiver, method, self.list(&it.args)?, self.scope).at(span));
            }
            E::Field(it) => {
                let span = if let syn::Member::Named(name) = &it.member { name.span() } else { it.dot_token.span };
                (ExprKind::Field(self.boxed(&it.base)?, member_name(&it.member)), span)
            }
            E::Index(it) => {
                let base = self.boxed(&it.expr)?;
                let span = base.start();
                return Ok(ExprKind::Index(base, self.boxed(&it.index)?).at(span));
            }
            E::Tuple(it) => (ExprKind::Tuple(self.list(&it.elems)?), it.paren_token.span.open()),
            E::Array(it) => (ExprKind::Array(self.list(&it.elems)?), it.bracket_token.span.open()),
            E::Repeat(it) => {
                let len = self.constant(&it.len, Some(Scalar::Usize))?;
                (ExprKind::Repeat(self.boxed(&it.expr)?, len), it.bracket_token.span.open())
            }
            E::Struct(it) => return self.struct_expr(it),
            E::RawAddr(it) => {
                let span = self.span(it.and_token.span);
                let (mutability, make) = match it.mutability {
                    syn::PointerMutability::Mut(_) => (Mutability::Mutable, "pointer_to_mut"),
                    _ => (Mutability::Shared, "pointer_to"),
                };
                return Ok(library_call(
                    make,
                    vec![ExprKind::Borrow(mutability, self.boxed(&it.expr)?).at(span)],
                    span,
                ));
            }
            E::Async(it) => return self.refuse(it.async_token.span, "a shader can't be `async`; remove it"),
            E::Await(it) => return self.refuse(it.await_token.span, "a shader can't be `async`; remove this"),
            _ => return self.control(expr),
        };
        Ok(kind.at(self.span(span)))
    }

    fn path_expr(&mut self, expr: &syn::ExprPath) -> Result<Expr> {
        if let (None, Some(ident)) = (&expr.qself, expr.path.get_ident()) {
            let span = self.span(ident.span());
            if let Some(local) = self.local(&name_of(ident), span) {
                return Ok(ExprKind::Local(local).at(span));
            }
        }
        let path = self.path(expr.qself.as_ref(), &expr.path)?;
        let span = path.span;
        Ok(ExprKind::Path(path).at(span))
    }

    pub(super) fn literal(&self, literal: &syn::Lit) -> Result<Literal> {
        let suffix = match literal.suffix() {
            "" => None,
            suffix if let Some(scalar) = Scalar::named(suffix) => Some(scalar),
            suffix => return self.refuse(literal.span(), format!("a shader has no `{suffix}`; use a 64-bit type")),
        };
        Ok(match literal {
            syn::Lit::Int(it) if suffix.is_some_and(Scalar::is_float) => {
                Literal::Float(it.base10_digits().into(), suffix)
            }
            syn::Lit::Int(it) => {
                let digits = it.base10_digits().trim_start_matches('-');
                Literal::Int(digits.parse().map_err(|error| Error::rust(self.span(it.span()), error))?, suffix)
            }
            syn::Lit::Float(it) => Literal::Float(it.base10_digits().into(), suffix),
            syn::Lit::Bool(it) => Literal::Bool(it.value),
            syn::Lit::Byte(it) => Literal::Int(it.value().into(), Some(Scalar::U8)),
            syn::Lit::Char(it) => Literal::Char(it.value()),
            syn::Lit::Str(it) => Literal::Str(it.value().into()),
            _ => return self.refuse(literal.span(), "a shader can't have this literal; write an array of numbers"),
        })
    }

    pub(super) fn literal_expr(&self, literal: &syn::Lit) -> Result<Expr> {
        let span = self.span(literal.span());
        if let syn::Lit::ByteStr(bytes) = literal {
            let array = ExprKind::Array(bytes_of(bytes, span)).at(span);
            return Ok(ExprKind::Borrow(Mutability::Shared, Box::new(array)).at(span));
        }
        let value = ExprKind::Literal(self.literal(literal)?).at(span);
        Ok(if is_negative(literal) { ExprKind::Unary(UnaryOp::Neg, Box::new(value)).at(span) } else { value })
    }

    fn binary(&mut self, expr: &syn::ExprBinary) -> Result<Expr> {
        use BinaryOp::*;
        use syn::BinOp as B;
        let (left, right) = (self.boxed(&expr.left)?, self.boxed(&expr.right)?);
        let span = left.start();
        let (op, assigns) = match expr.op {
            B::And(_) => return Ok(ExprKind::And(left, right).at(span)),
            B::Or(_) => return Ok(ExprKind::Or(left, right).at(span)),
            B::Add(_) => (Add, false),
            B::Sub(_) => (Sub, false),
            B::Mul(_) => (Mul, false),
            B::Div(_) => (Div, false),
            B::Rem(_) => (Rem, false),
            B::BitAnd(_) => (BitAnd, false),
            B::BitOr(_) => (BitOr, false),
            B::BitXor(_) => (BitXor, false),
            B::Shl(_) => (Shl, false),
            B::Shr(_) => (Shr, false),
            B::Eq(_) => (Eq, false),
            B::Ne(_) => (Ne, false),
            B::Lt(_) => (Lt, false),
            B::Le(_) => (Le, false),
            B::Gt(_) => (Gt, false),
            B::Ge(_) => (Ge, false),
            B::AddAssign(_) => (Add, true),
            B::SubAssign(_) => (Sub, true),
            B::MulAssign(_) => (Mul, true),
            B::DivAssign(_) => (Div, true),
            B::RemAssign(_) => (Rem, true),
            B::BitAndAssign(_) => (BitAnd, true),
            B::BitOrAssign(_) => (BitOr, true),
            B::BitXorAssign(_) => (BitXor, true),
            B::ShlAssign(_) => (Shl, true),
            B::ShrAssign(_) => (Shr, true),
            _ => return Err(Error::shader(span, "a shader can't have this operator")),
        };
        Ok(if assigns { ExprKind::Assign(Some(op), left, right) } else { ExprKind::Binary(op, left, right) }.at(span))
    }

    fn assign(&mut self, expr: &syn::ExprAssign) -> Result<Expr> {
        let span = self.span(first_span(&expr.left));
        let value = self.expr(&expr.right)?;
        let mut target = &*expr.left;
        while let E::Paren(syn::ExprParen { expr, .. }) | E::Group(syn::ExprGroup { expr, .. }) = target {
            target = expr;
        }
        if !matches!(target, E::Tuple(_) | E::Array(_) | E::Call(_) | E::Struct(_) | E::Infer(_)) {
            return Ok(ExprKind::Assign(None, self.boxed(target)?, Box::new(value)).at(span));
        }
        let mut stmts = Vec::new();
        let pat = self.assignee(target, &mut stmts)?;
        stmts.insert(0, Stmt::Let { pat, ty: None, value: Some(value), otherwise: None });
        Ok(ExprKind::Block(stmts, None).at(span))
    }

    fn range(&mut self, range: &syn::ExprRange) -> Result<Expr> {
        let (closed, span) = match &range.limits {
            syn::RangeLimits::HalfOpen(token) => (false, self.span(token.spans[0])),
            syn::RangeLimits::Closed(token) => (true, self.span(token.spans[0])),
        };
        let (start, end) = (self.optional(&range.start)?, self.optional(&range.end)?);
        let name = match (&start, &end, closed) {
            (Some(_), Some(_), true) => {
                return Ok(library_call(
                    "RangeInclusive::new",
                    start.into_iter().chain(end).map(|it| *it).collect(),
                    span,
                ));
            }
            (Some(_), Some(_), false) => "Range",
            (Some(_), None, _) => "RangeFrom",
            (None, Some(_), false) => "RangeTo",
            (None, Some(_), true) => "RangeToInclusive",
            (None, None, _) => "RangeFull",
        };
        let fields = [("start", start), ("end", end)].into_iter().filter_map(|(name, it)| Some((name.into(), *it?)));
        Ok(ExprKind::Struct(library_path(name, span), fields.collect(), None).at(span))
    }

    fn struct_expr(&mut self, expr: &syn::ExprStruct) -> Result<Expr> {
        let path = self.path(expr.qself.as_ref(), &expr.path)?;
        let mut fields = Vec::new();
        for field in &expr.fields {
            if self.enabled(&field.attrs) {
                fields.push((member_name(&field.member), self.expr(&field.expr)?));
            }
        }
        let span = path.span;
        Ok(ExprKind::Struct(path, fields, self.optional(&expr.rest)?).at(span))
    }
}

/// In a pattern or among generic arguments, an integer's sign is part of its literal.
pub(super) fn is_negative(literal: &syn::Lit) -> bool {
    matches!(literal, syn::Lit::Int(it) if it.base10_digits().starts_with('-'))
}

pub(super) fn member_name(member: &syn::Member) -> Name {
    match member {
        syn::Member::Named(name) => name_of(name),
        syn::Member::Unnamed(index) => index.index.to_string().into(),
    }
}

/// The first token of an expression, or one near it.
pub(super) fn first_span(expr: &E) -> proc_macro2::Span {
    match expr {
        E::Lit(it) => it.lit.span(),
        E::Path(it) if let Some(first) = it.path.segments.first() => first.ident.span(),
        E::Macro(it) => it.mac.bang_token.span,
        E::Unary(syn::ExprUnary { op: syn::UnOp::Neg(token), .. }) => token.span,
        E::Unary(syn::ExprUnary { op: syn::UnOp::Deref(token), .. }) => token.span,
        E::Unary(it) => first_span(&it.expr),
        E::Group(it) => first_span(&it.expr),
        E::Binary(it) => first_span(&it.left),
        E::Cast(it) => first_span(&it.expr),
        E::Call(it) => first_span(&it.func),
        E::MethodCall(it) => first_span(&it.receiver),
        E::Field(it) => first_span(&it.base),
        E::Index(it) => first_span(&it.expr),
        E::Paren(it) => it.paren_token.span.open(),
        E::Tuple(it) => it.paren_token.span.open(),
        E::Array(it) => it.bracket_token.span.open(),
        E::Struct(it) => it.brace_token.span.open(),
        E::Block(it) => it.block.brace_token.span.open(),
        E::If(it) => it.if_token.span,
        E::Match(it) => it.match_token.span,
        _ => proc_macro2::Span::call_site(),
    }
}

/// The attributes written before an expression. syn hangs those of an operator on its left operand.
pub(super) fn attributes_of(expr: &E) -> &[syn::Attribute] {
    macro_rules! own {
        ($($variant:ident)*) => {
            match expr {
                E::Binary(it) if it.attrs.is_empty() => attributes_of(&it.left),
                E::Assign(it) if it.attrs.is_empty() => attributes_of(&it.left),
                E::Cast(it) if it.attrs.is_empty() => attributes_of(&it.expr),
                E::Range(syn::ExprRange { attrs, start: Some(start), .. }) if attrs.is_empty() => attributes_of(start),
                $(E::$variant(it) => &it.attrs,)*
                _ => &[],
            }
        };
    }
    own!(
        Array Assign Binary Block Break Call Cast Closure Const Continue Field ForLoop Group If Index Let Lit Loop Macro
        Match MethodCall Paren Path Range Reference Repeat Return Struct Try Tuple Unary Unsafe While
    )
}

pub(super) fn bytes_of(string: &syn::LitByteStr, span: Span) -> Vec<Expr> {
    let byte = |byte: u8| ExprKind::Literal(Literal::Int(byte.into(), Some(Scalar::U8))).at(span);
    string.value().into_iter().map(byte).collect()
}
