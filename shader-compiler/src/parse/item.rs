//! Items.

use shader_ir::Scalar;
use syn::parse::{Parse, Parser as _};

use super::attribute::arguments_of;
use super::*;
use crate::lang::{Dialect, LangItem};
use crate::map::{DefKind, skim};
use crate::source::Delimiter;

impl Parser<'_> {
    pub(super) fn move_to(&mut self, id: DefId) {
        let def = self.map.def(id);
        (self.scope, self.macros, self.fallback) = (Some(def.scope), def.macros, def.span);
    }

    /// Parses an item of the map. Of a trait or an `impl`, that is only the header.
    pub fn def(&mut self, id: DefId, parent: Option<ItemId>, is_marked: bool) -> Result<ItemId> {
        let def = self.map.def(id);
        self.move_to(id);
        self.enter(parent);
        self.is_marked = is_marked;
        let mut tokens = def.tokens[skim::visibility_len(&def.tokens)..].to_vec();
        if let (DefKind::Trait | DefKind::Impl, Some(body)) = (def.kind, tokens.last_mut()) {
            *body = Token::group(Delimiter::Brace, [], body.span, body.span.at);
        }
        let mut attributes = Vec::new();
        self.add_attributes(def.span, &def.attributes, 0, &mut attributes)?;
        let stream = attributes.into_iter().chain(self.stream(&tokens, 0)?).collect();
        let item = match def.kind {
            DefKind::Fn | DefKind::Const | DefKind::Alias => {
                self.member(&syn::TraitItem::parse.parse2(stream).map_err(|error| self.syntax_error(&error))?)?
            }
            _ => self.item(&syn::Item::parse.parse2(stream).map_err(|error| self.syntax_error(&error))?)?,
        };
        Rc::get_mut(&mut self.items[item.0 as usize]).expect("the item is new").def = Some(id);
        Ok(item)
    }

    pub(super) fn item(&mut self, item: &syn::Item) -> Result<ItemId> {
        use syn::Item as I;
        match item {
            I::Fn(it) => self.function((&it.attrs, &it.sig), Some(&it.block)),
            I::Const(it) => self.const_item(&it.ident, &it.ty, Some(&it.expr)),
            I::Struct(it) => self.struct_item(it),
            I::Enum(it) => self.enum_item(it),
            I::Type(it) => self.alias(&it.ident, &it.generics, Some(&it.ty), &Default::default()),
            I::Trait(it) => self.trait_item(it),
            I::Impl(it) => self.impl_item(it),
            // Nothing that a shader can make has interior mutability, so such a `static` is a constant.
            I::Static(it) if matches!(it.mutability, syn::StaticMutability::None) => {
                self.const_item(&it.ident, &it.ty, Some(&it.expr))
            }
            I::Static(it) => self.refuse(it.static_token.span, "a shader can't have a `static mut`; pass a buffer"),
            I::Union(it) => {
                self.refuse(it.union_token.span, "a shader can't have a `union`; use an enum, or `to_bits`")
            }
            _ => Err(Error::shader(self.fallback, "a shader can't have this item")),
        }
    }

    /// A function, a constant or an alias, which is a member of the current item if there is one.
    pub(super) fn member(&mut self, member: &syn::TraitItem) -> Result<ItemId> {
        use syn::TraitItem as I;
        match member {
            I::Fn(it) => self.function((&it.attrs, &it.sig), it.default.as_ref()),
            I::Const(it) => self.const_item(&it.ident, &it.ty, it.default.as_ref().map(|(_, value)| value)),
            I::Type(it) => self.alias(&it.ident, &it.generics, it.default.as_ref().map(|(_, ty)| ty), &it.bounds),
            _ => Err(Error::shader(self.fallback, "a shader can't have this item")),
        }
    }

    fn reach(&mut self, visibility: &syn::Visibility) -> Reach {
        let Some(scope) = self.scope else { return Reach::Everywhere };
        let spans = match visibility {
            syn::Visibility::Restricted(it) => vec![it.pub_token.span, it.paren_token.span.open()],
            syn::Visibility::Inherited => Vec::new(),
            _ => return Reach::Everywhere,
        };
        let tokens: Vec<_> = spans.into_iter().filter_map(|span| self.token(span).cloned()).collect();
        self.map.reach(scope, &tokens)
    }

    /// Gives an item its id and its own generics and variables, for `parse` to fill. It is inside the current item.
    fn declare(
        &mut self,
        name: Name,
        span: Span,
        parse: impl FnOnce(&mut Self, ItemId) -> Result<ItemKind>,
    ) -> Result<ItemId> {
        let id = ItemId(self.items.len() as u32);
        let parent = self.owner.item;
        let scope = self.scope;
        let is_marked = self.is_marked;
        let dialect = if scope.is_some() { Dialect::Rust } else { Dialect::Library };
        let lang = LangItem::named(&name).filter(|_| dialect == Dialect::Library && parent.is_none());
        let item = |generics, bounds, kind| {
            let name = name.clone();
            Rc::new(Item { name, span, parent, generics, bounds, scope, def: None, is_marked, dialect, lang, kind })
        };
        self.items.push(item(Vec::new(), Vec::new(), ItemKind::Pending));
        let generics = self.owner.generics.clone();
        let self_of = self.owner.self_of;
        let inner = Owner { item: Some(id), generics, self_of, ..Owner::default() };
        let outer = (std::mem::replace(&mut self.owner, inner), std::mem::take(&mut self.body));
        let kind = parse(self, id);
        let Owner { generics, bounds, .. } = std::mem::replace(&mut self.owner, outer.0);
        self.body = outer.1;
        self.items[id.0 as usize] = item(generics, bounds, kind?);
        Ok(id)
    }

    fn named(
        &mut self,
        ident: &syn::Ident,
        parse: impl FnOnce(&mut Self, ItemId) -> Result<ItemKind>,
    ) -> Result<ItemId> {
        self.declare(name_of(ident), self.span(ident.span()), parse)
    }

    fn function(
        &mut self,
        (attributes, sig): (&[syn::Attribute], &syn::Signature),
        block: Option<&syn::Block>,
    ) -> Result<ItemId> {
        if let Some(token) = &sig.asyncness {
            return self.refuse(token.span, "a shader can't be `async`; remove it");
        }
        self.named(&sig.ident, |this, _| {
            this.generics(&sig.generics)?;
            this.owner.impl_trait = ImplTrait::Parameter;
            let mut params = Vec::new();
            for input in &sig.inputs {
                match input {
                    syn::FnArg::Receiver(receiver) => params.push(this.receiver(receiver)?),
                    syn::FnArg::Typed(typed) if this.enabled(&typed.attrs) => {
                        let ty = this.ty(&typed.ty)?;
                        let attributes = this.attributes(&typed.attrs)?;
                        params.push(Param { pat: this.pattern(&typed.pat)?, ty, attributes });
                    }
                    syn::FnArg::Typed(_) => {}
                }
            }
            this.owner.impl_trait = ImplTrait::Opaque;
            let result = this.return_type(&sig.output, TypeKind::Tuple(Vec::new()), sig.ident.span())?;
            this.owner.impl_trait = ImplTrait::Refused;
            let mut function = this.with_body(result, |this| block.map(|block| this.block(block)).transpose());
            function.tracks_caller = attributes.iter().any(|attribute| attribute.path().is_ident("track_caller"));
            function.qualifiers = super::types::qualifiers(matches!(sig.safety, syn::Safety::Unsafe(_)), &sig.abi);
            function.has_self = matches!(sig.inputs.first(), Some(syn::FnArg::Receiver(_)));
            Ok(ItemKind::Fn(Function { params, is_const: sig.constness.is_some(), ..function }))
        })
    }

    fn with_body(&mut self, result: Type, parse: impl FnOnce(&mut Self) -> Result<Option<Expr>>) -> Function {
        let (label, body) = self.labelled(None, LabelKind::Body, |this, label| (label, parse(this)));
        let body = body.unwrap_or_else(|error| {
            self.body.refusals.push(*error);
            Some(unit_value(result.span))
        });
        let (opaques, locals) = (std::mem::take(&mut self.owner.opaques), std::mem::take(&mut self.body.locals));
        Function {
            params: Vec::new(),
            has_self: false,
            is_const: true,
            tracks_caller: false,
            qualifiers: Qualifiers::default(),
            result,
            opaques,
            body,
            refusals: std::mem::take(&mut self.body.refusals),
            label,
            locals,
        }
    }

    fn receiver(&mut self, receiver: &syn::Receiver) -> Result<Param> {
        let span = self.span(receiver.self_token.span);
        let ty = match &receiver.kind {
            syn::ReceiverKind::Reference(_, _, is_mut) => {
                TypeKind::Ref(mutability(is_mut), Box::new(self.self_type(span))).at(span)
            }
            syn::ReceiverKind::Typed(_, ty) => self.ty(ty)?,
            _ => self.self_type(span),
        };
        let local = self.declare_local("self".into(), span, mutability(&receiver.mutability));
        Ok(Param { pat: bind(local, span), ty, attributes: Vec::new() })
    }

    fn const_item(&mut self, ident: &syn::Ident, ty: &syn::Type, value: Option<&syn::Expr>) -> Result<ItemId> {
        self.named(ident, |this, _| {
            let ty = this.ty(ty)?;
            Ok(ItemKind::Const(this.with_body(ty, |this| value.map(|value| this.expr(value)).transpose())))
        })
    }

    /// A constant without a name, such as an array's length. Without a type, it takes the one that it has.
    pub(super) fn anonymous_const(&mut self, value: &syn::Expr, ty: Option<Scalar>, span: Span) -> Result<ItemId> {
        self.declare("constant".into(), span, |this, _| {
            let ty = ty.map_or(TypeKind::Infer, TypeKind::Scalar).at(span);
            Ok(ItemKind::Const(this.with_body(ty, |this| this.expr(value).map(Some))))
        })
    }

    fn alias(
        &mut self,
        ident: &syn::Ident,
        generics: &syn::Generics,
        ty: Option<&syn::Type>,
        bounds: &syn::punctuated::Punctuated<syn::TypeParamBound, syn::Token![+]>,
    ) -> Result<ItemId> {
        self.named(ident, |this, _| {
            this.generics(generics)?;
            Ok(ItemKind::Alias(ty.map(|ty| this.ty(ty)).transpose()?, this.bounds(bounds)?))
        })
    }

    fn struct_item(&mut self, item: &syn::ItemStruct) -> Result<ItemId> {
        self.named(&item.ident, |this, id| {
            this.owner.self_of = Some(id);
            this.generics(&item.generics)?;
            let (derives, repr) = this.derives_and_repr(&item.attrs)?;
            // `#[shader]` gives a struct this layout.
            let repr = Repr { c: repr.c || this.is_marked || this.scope.is_none(), ..repr };
            let variants = vec![this.variant(&item.ident, &item.fields)?];
            Ok(ItemKind::Adt(Adt { is_enum: false, variants, derives, repr }))
        })
    }

    fn enum_item(&mut self, item: &syn::ItemEnum) -> Result<ItemId> {
        self.named(&item.ident, |this, id| {
            this.owner.self_of = Some(id);
            this.generics(&item.generics)?;
            let (derives, repr) = this.derives_and_repr(&item.attrs)?;
            let mut variants = Vec::new();
            for source in &item.variants {
                if !this.enabled(&source.attrs) {
                    continue;
                }
                let mut variant = this.variant(&source.ident, &source.fields)?;
                variant.is_default = source.attrs.iter().any(|attribute| attribute.path().is_ident("default"));
                if let Some((_, value)) = &source.discriminant {
                    let span = this.span(source.ident.span());
                    variant.discriminant = Some(this.anonymous_const(value, repr.tag.or(Some(Scalar::Isize)), span)?);
                }
                variants.push(variant);
            }
            Ok(ItemKind::Adt(Adt { is_enum: true, variants, derives, repr }))
        })
    }

    fn derives_and_repr(&mut self, attributes: &[syn::Attribute]) -> Result<(Vec<Name>, Repr)> {
        let attributes = self.attributes(attributes)?;
        let mut repr = Repr::default();
        for option in arguments_of(&attributes, "repr") {
            match (&*option.name, option.arguments.first().and_then(|first| first.ty.as_ref())) {
                ("C" | "transparent", _) => repr.c = true,
                ("Rust", _) => {}
                ("packed", _) if !self.is_marked => repr.is_packed = true,
                ("align", Some(Type { kind: TypeKind::Number(align), .. })) => repr.align = *align as u32,
                (name, _) => {
                    let message = format!("a shader's type can't be `repr({name})`; use `repr(C)` or `repr(u32)`");
                    repr.tag = Some(Scalar::named(name).ok_or_else(|| Error::shader(option.span, message))?);
                }
            }
        }
        Ok((arguments_of(&attributes, "derive").map(|derive| derive.name.clone()).collect(), repr))
    }

    fn variant(&mut self, ident: &syn::Ident, source: &syn::Fields) -> Result<Variant> {
        let mut fields = Vec::new();
        for field in source {
            if self.enabled(&field.attrs) {
                let ty = self.ty(&field.ty)?;
                let attributes = self.attributes(&field.attrs)?;
                let name = field.ident.as_ref().map_or_else(|| fields.len().to_string().into(), name_of);
                fields.push(Field { name, reach: self.reach(&field.vis), ty, attributes });
            }
        }
        let style = match source {
            syn::Fields::Named(_) => Style::Named,
            syn::Fields::Unnamed(_) => Style::Tuple,
            syn::Fields::Unit => Style::Unit,
        };
        Ok(Variant { name: name_of(ident), fields, discriminant: None, style, is_default: false })
    }

    fn trait_item(&mut self, item: &syn::ItemTrait) -> Result<ItemId> {
        self.named(&item.ident, |this, _| {
            this.owner.generics.push(Rc::new(Generic::new("Self".into(), true)));
            this.generics(&item.generics)?;
            let own = TypeKind::Param(0).at(this.span(item.ident.span()));
            this.add_bounds(own, &item.supertraits)?;
            Ok(ItemKind::Trait)
        })
    }

    fn impl_item(&mut self, item: &syn::ItemImpl) -> Result<ItemId> {
        self.declare("impl".into(), self.span(item.impl_token.span), |this, id| {
            this.owner.self_of = Some(id);
            this.generics(&item.generics)?;
            let trait_ = item.trait_.as_ref().map(|(path, _)| this.path(None, path)).transpose()?;
            Ok(ItemKind::Impl { trait_, self_ty: this.ty(&item.self_ty)? })
        })
    }
}
