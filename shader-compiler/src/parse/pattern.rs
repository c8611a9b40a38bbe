//! Patterns.

use syn::punctuated::Punctuated;

use super::*;
use crate::map::SimplePath;

/// One pattern being parsed.
struct Bindings {
    /// Where its variables start among the visible ones. The cases of `|` share them.
    first: usize,
}

impl Parser<'_> {
    pub(super) fn pattern(&mut self, pat: &syn::Pat) -> Result<Pat> {
        self.pat(pat, &Bindings { first: self.body.visible.len() })
    }

    fn pat(&mut self, pat: &syn::Pat, bindings: &Bindings) -> Result<Pat> {
        use syn::Pat as P;
        let (kind, span) = match pat {
            P::Wild(it) => (PatKind::Wild, it.underscore_token.span),
            P::Rest(it) => (PatKind::Wild, it.dot2_token.spans[0]),
            P::Paren(it) => return self.pat(&it.pat, bindings),
            P::Ident(it) => (self.ident_pat(it, bindings)?, it.ident.span()),
            // As a slice pattern, it matches arrays and slices alike.
            P::Lit(syn::ExprLit { lit: syn::Lit::ByteStr(bytes), .. }) => {
                let span = self.span(bytes.span());
                let parts = expr::bytes_of(bytes, span).into_iter().map(|byte| PatKind::Value(Box::new(byte)).at(span));
                return Ok(PatKind::Slice(parts.collect(), None).at(span));
            }
            P::Lit(it) => (PatKind::Value(Box::new(self.literal_expr(&it.lit)?)), it.lit.span()),
            P::Path(it) => {
                let path = self.path(it.qself.as_ref(), &it.path)?;
                let span = path.span;
                return Ok(PatKind::Value(Box::new(ExprKind::Path(path).at(span))).at(span));
            }
            P::Range(it) => {
                let (op, span) = match &it.limits {
                    syn::RangeLimits::HalfOpen(token) => (BinaryOp::Lt, token.spans[0]),
                    syn::RangeLimits::Closed(token) => (BinaryOp::Le, token.spans[0]),
                };
                (PatKind::Range(self.optional(&it.start)?, self.optional(&it.end)?, op), span)
            }
            P::Reference(it) => (PatKind::Ref(Box::new(self.pat(&it.pat, bindings)?)), it.and_token.span),
            P::Or(it) => {
                let cases = it.cases.iter().map(|case| self.pat(case, bindings)).collect::<Result<Vec<_>>>()?;
                let span = cases.first().map_or(Span::LIBRARY, |first| first.span);
                return Ok(PatKind::Or(cases).at(span));
            }
            P::Tuple(it) => (self.tuple_pat(None, &it.elems, bindings)?, it.paren_token.span.open()),
            P::TupleStruct(it) => {
                let path = self.path(it.qself.as_ref(), &it.path)?;
                let span = path.span;
                return Ok(self.tuple_pat(Some(path), &it.elems, bindings)?.at(span));
            }
            P::Struct(it) => {
                let path = self.path(it.qself.as_ref(), &it.path)?;
                let mut fields = Vec::new();
                for field in &it.fields {
                    if self.enabled(&field.attrs) {
                        fields.push((expr::member_name(&field.member), self.pat(&field.pat, bindings)?));
                    }
                }
                let span = path.span;
                return Ok(PatKind::Struct(path, fields).at(span));
            }
            P::Slice(it) => {
                let elements = it.elems.iter().map(|element| self.pat(element, bindings)).collect::<Result<_>>()?;
                (PatKind::Slice(elements, it.elems.iter().position(is_rest)), it.bracket_token.span.open())
            }
            P::Macro(it) => {
                return self.expand_as(&it.mac, P::parse_multi_with_leading_vert, |this, pat| this.pat(pat, bindings));
            }
            _ => return self.refuse(proc_macro2::Span::call_site(), "a shader can't have this pattern"),
        };
        Ok(kind.at(self.span(span)))
    }

    fn ident_pat(&mut self, pat: &syn::PatIdent, bindings: &Bindings) -> Result<PatKind> {
        let name = name_of(&pat.ident);
        let span = self.span(pat.ident.span());
        if pat.by_ref.is_none() && pat.mutability.is_none() && pat.subpat.is_none() && self.is_constant(&name) {
            return Ok(PatKind::Value(Box::new(ExprKind::Path(self.name_path(&pat.ident, span)).at(span))));
        }
        let local = match self.local_since(bindings.first, &name, span) {
            Some(local) => local,
            None if pat.by_ref.is_some() => self.declare_local(name, span, Mutability::Shared),
            None => self.declare_local(name, span, mutability(&pat.mutability)),
        };
        let inner = pat.subpat.as_ref().map(|(_, inner)| self.pat(inner, bindings).map(Box::new)).transpose()?;
        Ok(PatKind::Bind(local, pat.by_ref.as_ref().map(|_| mutability(&pat.mutability)), inner))
    }

    /// Whether a bare name in a pattern is a constant or a variant, and not a new variable.
    fn is_constant(&mut self, name: &Name) -> bool {
        let Some(scope) = self.scope else { return is_capitalized(name) };
        let path = SimplePath { root: Root::Here, segments: vec![name.clone()] };
        match self.map.resolve_whole(scope, &path, Namespace::Value) {
            Some(res) => self.map.is_constant(&res, name),
            None => is_capitalized(name) && self.map.blind_spot(scope).is_some(),
        }
    }

    fn tuple_pat(
        &mut self,
        path: Option<Rc<Path>>,
        elements: &Punctuated<syn::Pat, syn::Token![,]>,
        bindings: &Bindings,
    ) -> Result<PatKind> {
        let parts = elements.iter().filter(|element| !is_rest(element)).map(|element| self.pat(element, bindings));
        Ok(PatKind::Tuple(path, parts.collect::<Result<_>>()?, elements.iter().position(is_rest)))
    }

    /// The left side of a destructuring assignment as a pattern, and the assignments that follow from it.
    pub(super) fn assignee(&mut self, target: &syn::Expr, assignments: &mut Vec<Stmt>) -> Result<Pat> {
        use syn::Expr as E;
        let span = self.span(expr::first_span(target));
        let is_rest = |it: &E| matches!(it, E::Range(range) if range.start.is_none() && range.end.is_none());
        let mut parts = |this: &mut Self, elements: &Punctuated<E, syn::Token![,]>, keep_rest: bool| {
            let kept = elements.iter().filter(|element| keep_rest || !is_rest(element));
            let parts = kept.map(|element| this.assignee(element, assignments)).collect::<Result<Vec<_>>>();
            parts.map(|parts| (parts, elements.iter().position(is_rest)))
        };
        let kind = match target {
            E::Paren(it) => return self.assignee(&it.expr, assignments),
            E::Group(it) => return self.assignee(&it.expr, assignments),
            E::Infer(_) | E::Range(_) => PatKind::Wild,
            E::Tuple(it) => parts(self, &it.elems, false).map(|(parts, rest)| PatKind::Tuple(None, parts, rest))?,
            E::Array(it) => parts(self, &it.elems, true).map(|(parts, rest)| PatKind::Slice(parts, rest))?,
            E::Call(it) if let E::Path(callee) = &*it.func => {
                let path = self.path(callee.qself.as_ref(), &callee.path)?;
                parts(self, &it.args, false).map(|(parts, rest)| PatKind::Tuple(Some(path), parts, rest))?
            }
            E::Struct(it) => {
                let path = self.path(it.qself.as_ref(), &it.path)?;
                let field =
                    |it: &syn::FieldValue| Ok((expr::member_name(&it.member), self.assignee(&it.expr, assignments)?));
                PatKind::Struct(path, it.fields.iter().map(field).collect::<Result<_>>()?)
            }
            place => {
                let local = self.hidden_local();
                let place = self.boxed(place)?;
                let value = Box::new(ExprKind::Local(local).at(span));
                assignments.push(Stmt::Expr(ExprKind::Assign(None, place, value).at(span)));
                PatKind::Bind(local, None, None)
            }
        };
        Ok(kind.at(span))
    }
}

/// Whether a pattern is `..` or `name @ ..`.
fn is_rest(pat: &syn::Pat) -> bool {
    match pat {
        syn::Pat::Rest(_) => true,
        syn::Pat::Ident(ident) => ident.subpat.as_ref().is_some_and(|(_, inner)| is_rest(inner)),
        _ => false,
    }
}
