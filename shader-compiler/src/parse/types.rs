//! Types, paths and generics.

use shader_ir::Scalar;
use syn::punctuated::Punctuated;

use super::*;

type Bounds = Punctuated<syn::TypeParamBound, syn::Token![+]>;

fn traits(bounds: &Bounds) -> impl Iterator<Item = &syn::Path> {
    bounds.iter().filter_map(|bound| match bound {
        syn::TypeParamBound::Trait(bound) if bound.maybe.is_none() => Some(&bound.path),
        _ => None,
    })
}

/// The bounds that a trait's arguments put on its associated types.
fn constraints(trait_: &syn::Path) -> impl Iterator<Item = &syn::Constraint> {
    let arguments = match trait_.segments.last().map(|last| &last.arguments) {
        Some(syn::PathArguments::AngleBracketed(arguments)) => Some(&arguments.args),
        _ => None,
    };
    arguments.into_iter().flatten().filter_map(|argument| match argument {
        syn::GenericArgument::Constraint(constraint) => Some(constraint),
        _ => None,
    })
}

fn may_be_unsized(param: &syn::TypeParam, generics: &syn::Generics) -> bool {
    let clauses = generics.where_clause.iter().flat_map(|clause| &clause.predicates).filter_map(|clause| match clause {
        syn::WherePredicate::Type(it) if matches!(&it.bounded_ty, syn::Type::Path(ty) if ty.path.is_ident(&param.ident)) => {
            Some(&it.bounds)
        }
        _ => None,
    });
    clauses.chain([&param.bounds]).flatten().any(is_maybe)
}

fn is_maybe(bound: &syn::TypeParamBound) -> bool {
    matches!(bound, syn::TypeParamBound::Trait(bound) if bound.maybe.is_some())
}

impl Parser<'_> {
    pub(super) fn generics(&mut self, generics: &syn::Generics) -> Result<()> {
        // Bounds and defaults may name any parameter, so the names come first.
        let first = self.owner.generics.len();
        for param in &generics.params {
            let generic = match param {
                syn::GenericParam::Type(param) => Generic::new(name_of(&param.ident), may_be_unsized(param, generics)),
                syn::GenericParam::Const(param) => {
                    Generic { constant: Some(self.ty(&param.ty)?), ..Generic::new(name_of(&param.ident), false) }
                }
                _ => continue,
            };
            self.owner.generics.push(Rc::new(generic));
        }
        let params = generics.params.iter().filter(|param| !matches!(param, syn::GenericParam::Lifetime(_)));
        for (index, param) in (first..).zip(params) {
            let default = match param {
                syn::GenericParam::Type(param) => {
                    let own = TypeKind::Param(index as u32).at(self.span(param.ident.span()));
                    self.add_bounds(own, &param.bounds)?;
                    param.default.as_ref().map(|(_, ty)| self.ty(ty))
                }
                syn::GenericParam::Const(param) => param.default.as_ref().map(|(_, value)| self.constant(value, None)),
                _ => None,
            };
            if let (Some(default), Some(generic)) = (default, Rc::get_mut(&mut self.owner.generics[index])) {
                generic.default = Some(default?);
            }
        }
        for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            if let syn::WherePredicate::Type(predicate) = predicate {
                let ty = self.ty(&predicate.bounded_ty)?;
                self.add_bounds(ty, &predicate.bounds)?;
            }
        }
        Ok(())
    }

    pub(super) fn add_bounds(&mut self, ty: Type, bounds: &Bounds) -> Result<()> {
        let ty = Rc::new(ty);
        for written in traits(bounds) {
            let bound = self.path(None, written)?;
            self.owner.bounds.push((ty.clone(), bound.clone()));
            // `I: Iterator<Item: Copy>` also says that `<I as Iterator>::Item: Copy`.
            for constraint in constraints(written) {
                let span = self.span(constraint.ident.span());
                let segments = vec![Segment::plain(&name_of(&constraint.ident), span)];
                let path =
                    Path { base: Base::Type(ty.clone(), Some(bound.clone())), scope: self.scope, segments, span };
                self.add_bounds(TypeKind::Path(Rc::new(path)).at(span), &constraint.bounds)?;
            }
        }
        Ok(())
    }

    /// The bounds of an associated type, or of an `impl Trait` in a result.
    pub(super) fn bounds(&mut self, bounds: &Bounds) -> Result<Vec<Rc<Path>>> {
        if let Some(constraint) = traits(bounds).flat_map(constraints).next() {
            let message = "a shader can't have a bound here; name the type, and bound it in a `where` clause";
            return self.refuse(constraint.ident.span(), message);
        }
        traits(bounds).map(|path| self.path(None, path)).collect()
    }

    pub(super) fn self_type(&self, span: Span) -> Type {
        self.owner.self_of.map_or(TypeKind::Param(0), TypeKind::SelfOf).at(span)
    }

    pub(super) fn return_type(
        &mut self,
        ty: &syn::ReturnType,
        default: TypeKind,
        at: proc_macro2::Span,
    ) -> Result<Type> {
        match ty {
            syn::ReturnType::Default => Ok(default.at(self.span(at))),
            syn::ReturnType::Type(_, ty) => self.ty(ty),
        }
    }

    pub(super) fn ty(&mut self, ty: &syn::Type) -> Result<Type> {
        use syn::Type as T;
        let (kind, span) = match ty {
            T::Path(it) => {
                let path = self.path(it.qself.as_ref(), &it.path)?;
                let span = path.span;
                return Ok(TypeKind::Path(path).at(span));
            }
            T::Paren(it) => return self.ty(&it.elem),
            T::Group(it) => return self.ty(&it.elem),
            T::Tuple(it) => (
                TypeKind::Tuple(it.elems.iter().map(|ty| self.ty(ty)).collect::<Result<_>>()?),
                it.paren_token.span.open(),
            ),
            T::Array(it) => {
                let element = self.ty(&it.elem)?;
                let len = self.constant(&it.len, Some(Scalar::Usize))?;
                (TypeKind::Array(Box::new(element), Box::new(len)), it.bracket_token.span.open())
            }
            T::Slice(it) => (TypeKind::Slice(Box::new(self.ty(&it.elem)?)), it.bracket_token.span.open()),
            T::Reference(it) => {
                (TypeKind::Ref(mutability(&it.mutability), Box::new(self.ty(&it.elem)?)), it.and_token.span)
            }
            T::Never(it) => (TypeKind::Never, it.bang_token.span),
            T::Infer(it) => (TypeKind::Infer, it.underscore_token.span),
            T::ImplTrait(it) => (self.impl_trait(it)?, it.impl_token.span),
            T::FnPtr(it) => {
                let params = it.inputs.iter().map(|input| self.ty(&input.ty)).collect::<Result<_>>()?;
                let params = TypeKind::Tuple(params).at(self.span(it.fn_token.span));
                let result = self.return_type(&it.output, TypeKind::Tuple(Vec::new()), it.fn_token.span)?;
                let qualifiers = qualifiers(it.unsafety.is_some(), &it.abi);
                (TypeKind::FnPointer(qualifiers, Box::new(params), Box::new(result)), it.fn_token.span)
            }
            T::Ptr(it) => {
                let span = self.span(it.star_token.span);
                let is_mutable = TypeKind::Number(matches!(it.mutability, syn::PointerMutability::Mut(_)).into());
                let segment = Segment {
                    arguments: vec![self.ty(&it.elem)?, is_mutable.at(span)],
                    ..Segment::plain("RawPointer", span)
                };
                let path = Path { base: Base::Name(Root::Here), scope: None, segments: vec![segment], span };
                (TypeKind::Path(Rc::new(path)), it.star_token.span)
            }
            T::TraitObject(it) => {
                let span = it.dyn_token.as_ref().map_or(proc_macro2::Span::call_site(), |token| token.span);
                (TypeKind::Dyn(self.bounds(&it.bounds)?), span)
            }
            T::Macro(it) => return self.expand_as(&it.mac, syn::parse::Parse::parse, Self::ty),
            _ => return self.refuse(proc_macro2::Span::call_site(), "a shader can't have this type"),
        };
        Ok(kind.at(self.span(span)))
    }

    fn impl_trait(&mut self, ty: &syn::TypeImplTrait) -> Result<TypeKind> {
        match (self.owner.impl_trait, self.owner.item) {
            (ImplTrait::Parameter, _) => {
                let index = self.owner.generics.len() as u32;
                self.owner.generics.push(Rc::new(Generic::new("impl Trait".into(), ty.bounds.iter().any(is_maybe))));
                self.add_bounds(TypeKind::Param(index).at(self.span(ty.impl_token.span)), &ty.bounds)?;
                Ok(TypeKind::Param(index))
            }
            (ImplTrait::Opaque, Some(function)) => {
                let bounds = self.bounds(&ty.bounds)?;
                self.owner.opaques.push(bounds);
                Ok(TypeKind::Opaque(function, self.owner.opaques.len() as u32 - 1))
            }
            _ => Err(Error::rust(self.span(ty.impl_token.span), "`impl Trait` is not allowed here")),
        }
    }

    /// A constant in the place of a type.
    pub(super) fn constant(&mut self, value: &syn::Expr, ty: Option<Scalar>) -> Result<Type> {
        let span = self.span(expr::first_span(value));
        let kind = match value {
            syn::Expr::Lit(literal) => match self.literal(&literal.lit)? {
                Literal::Int(number, _) if expr::is_negative(&literal.lit) => {
                    TypeKind::Number((number as i128).wrapping_neg())
                }
                Literal::Int(number, _) => TypeKind::Number(number as i128),
                Literal::Bool(value) => TypeKind::Number(value.into()),
                Literal::Char(value) => TypeKind::Number(u32::from(value).into()),
                _ => return Err(Error::shader(span, "expected an integer")),
            },
            syn::Expr::Infer(_) => TypeKind::Infer,
            syn::Expr::Paren(syn::ExprParen { expr, .. }) | syn::Expr::Group(syn::ExprGroup { expr, .. }) => {
                return self.constant(expr, ty);
            }
            syn::Expr::Block(block) if let [syn::Stmt::Expr(inner, None)] = &block.block.stmts[..] => {
                return self.constant(inner, ty);
            }
            syn::Expr::Path(path) if let Some(index) = path.path.get_ident().and_then(|name| self.generic(name)) => {
                TypeKind::Param(index)
            }
            _ => TypeKind::Constant(self.anonymous_const(value, ty, span)?),
        };
        Ok(kind.at(span))
    }

    fn generic(&self, name: &syn::Ident) -> Option<u32> {
        self.owner.generics.iter().rposition(|generic| *name == *generic.name).map(|index| index as u32)
    }

    pub(super) fn path(&mut self, qself: Option<&syn::QSelf>, path: &syn::Path) -> Result<Rc<Path>> {
        let mut segments = path.segments.iter().map(|it| self.segment(it)).collect::<Result<Vec<_>>>()?;
        let root = self.root(path);
        let span = segments.first().map_or(Span::LIBRARY, |first| first.span);
        let leading = path.segments.first().filter(|_| root == Root::Here);
        let base = if let Some(qself) = qself {
            let rest = segments.split_off(qself.position);
            let trait_ = (qself.position > 0).then(|| self.path_from(Base::Name(root), segments, span));
            segments = rest;
            Base::Type(Rc::new(self.ty(&qself.ty)?), trait_)
        } else if let Some(ty) = leading.and_then(|first| self.leading_type(&first.ident, span)) {
            segments.remove(0);
            Base::Type(Rc::new(ty), None)
        } else {
            Base::Name(root)
        };
        Ok(self.path_from(base, segments, span))
    }

    /// The path to the value of one name.
    pub(super) fn name_path(&mut self, name: &syn::Ident, span: Span) -> Rc<Path> {
        match self.leading_type(name, span) {
            Some(ty) => self.path_from(Base::Type(Rc::new(ty), None), Vec::new(), span),
            None => self.path_from(Base::Name(Root::Here), vec![Segment::plain(&name_of(name), span)], span),
        }
    }

    fn leading_type(&self, name: &syn::Ident, span: Span) -> Option<Type> {
        if name == "Self" {
            return Some(self.self_type(span));
        }
        let subject = self.subject.filter(|_| name == "Subject").map(TypeKind::SelfOf);
        subject.or_else(|| self.generic(name).map(TypeKind::Param)).map(|kind| kind.at(span))
    }

    fn path_from(&self, base: Base, mut segments: Vec<Segment>, span: Span) -> Rc<Path> {
        if let Base::Name(Root::Crate(_)) = base {
            segments.remove(0);
        }
        Rc::new(Path { base, scope: self.scope, segments, span })
    }

    pub(super) fn segment(&mut self, segment: &syn::PathSegment) -> Result<Segment> {
        match &segment.arguments {
            syn::PathArguments::None => self.segment_with(&segment.ident, None),
            syn::PathArguments::AngleBracketed(arguments) => self.segment_with(&segment.ident, Some(arguments)),
            syn::PathArguments::Parenthesized(signature) => {
                let mut parsed = self.segment_with(&segment.ident, None)?;
                let inputs = signature.inputs.iter().map(|input| self.ty(&input.ty)).collect::<Result<_>>()?;
                parsed.arguments.push(TypeKind::Tuple(inputs).at(parsed.span));
                let output = self.return_type(&signature.output, TypeKind::Tuple(Vec::new()), segment.ident.span())?;
                parsed.bindings.push(("Output".into(), output));
                Ok(parsed)
            }
        }
    }

    pub(super) fn segment_with(
        &mut self,
        ident: &syn::Ident,
        arguments: Option<&syn::AngleBracketedGenericArguments>,
    ) -> Result<Segment> {
        let span = self.span(ident.span());
        let mut segment = Segment { name: name_of(ident), span, arguments: Vec::new(), bindings: Vec::new() };
        for argument in arguments.iter().flat_map(|arguments| &arguments.args) {
            match argument {
                syn::GenericArgument::Lifetime(_) | syn::GenericArgument::Constraint(_) => {}
                syn::GenericArgument::AssocType(it) => segment.bindings.push((name_of(&it.ident), self.ty(&it.ty)?)),
                // Such a marker only chooses a variance, which is rustc's concern.
                syn::GenericArgument::Type(syn::Type::FnPtr(_)) if ident == "PhantomData" => {
                    segment.arguments.push(TypeKind::Tuple(Vec::new()).at(span));
                }
                _ => segment.arguments.push(self.generic_argument(argument)?),
            }
        }
        Ok(segment)
    }

    pub(super) fn generic_argument(&mut self, argument: &syn::GenericArgument) -> Result<Type> {
        match argument {
            syn::GenericArgument::Type(ty) => self.ty(ty),
            syn::GenericArgument::Const(value) => self.constant(value, None),
            _ => self.refuse(proc_macro2::Span::call_site(), "expected a type or a constant"),
        }
    }
}

pub(super) fn qualifiers(is_unsafe: bool, abi: &Option<syn::Abi>) -> Qualifiers {
    let is_extern = abi.as_ref().is_some_and(|abi| abi.name.as_ref().is_none_or(|name| name.value() != "Rust"));
    Qualifiers { is_unsafe, is_extern }
}
