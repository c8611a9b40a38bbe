//! Items.

use super::attribute::arguments_of;
use super::*;
use crate::scalar::Scalar;

/// Traits that only the CPU calls. Their `impl`s may sit in a shader's module.
const CPU_TRAITS: [&str; 11] =
    ["Display", "Debug", "Error", "Hash", "LowerHex", "UpperHex", "Octal", "Binary", "FromStr", "Pod", "Zeroable"];

/// What an item takes from the one around it.
#[derive(Clone, Copy, PartialEq)]
enum Nesting {
    Free,
    Member,
}

impl Parser<'_> {
    pub(super) fn root_item(&mut self, item: &syn::Item) -> Result<ItemId> {
        let first = Span { unit: self.id, at: Position { line: 1, column: 0 } };
        let message =
            "`#[shader]` goes on a `fn`, `struct`, `enum`, `const`, `static`, `type`, `trait` or an inline `mod`";
        self.item(item, true)?.ok_or_else(|| Error::shader(first, message))
    }

    /// Parses an item in a module or a block. After an error, its neighbours are still checked.
    pub(super) fn inner_item(&mut self, item: &syn::Item) {
        if let Err(error) = self.item(item, false) {
            self.findings.errors.push(*error);
        }
    }

    fn item(&mut self, item: &syn::Item, is_root: bool) -> Result<Option<ItemId>> {
        use syn::Item as I;
        let (id, visibility) = match item {
            I::Fn(it) if self.enabled(&it.attrs) => {
                let attributes = if is_root { Vec::new() } else { self.attributes_named(&it.attrs) };
                // A test is not shader code, and an entry point is a unit of its own.
                if attributes.iter().any(|(name, has_options)| name == "test" || name == "shader" && *has_options) {
                    let extent = [it.sig.fn_token.span, it.block.brace_token.span.close()].map(|end| self.span(end));
                    self.tree.nested.extend(self.scope.map(|scope| (scope, extent)));
                    return Ok(None);
                }
                (self.function((&it.attrs, &it.sig), Some(&it.block), Nesting::Free)?, &it.vis)
            }
            I::Const(it) if self.enabled(&it.attrs) && it.ident != "_" => {
                (self.const_item(&it.ident, &it.ty, Some(&it.expr), Nesting::Free)?, &it.vis)
            }
            I::Struct(it) if self.enabled(&it.attrs) => (self.struct_item(it)?, &it.vis),
            I::Enum(it) if self.enabled(&it.attrs) => (self.enum_item(it)?, &it.vis),
            I::Type(it) if self.enabled(&it.attrs) => {
                (self.alias(&it.ident, &it.generics, Some(&it.ty), &Default::default(), Nesting::Free)?, &it.vis)
            }
            I::Trait(it) if self.enabled(&it.attrs) => (self.trait_item(it)?, &it.vis),
            I::Mod(it) if self.enabled(&it.attrs) => (self.module(it)?, &it.vis),
            I::Impl(it) if self.enabled(&it.attrs) => return self.impl_item(it, is_root),
            I::Use(it) if self.enabled(&it.attrs) => {
                let mut prefix = it.leading_colon.iter().map(|_| "".into()).collect();
                self.import(&it.tree, &mut prefix, is_private(&it.vis));
                return Ok(None);
            }
            // Nothing that a shader can make has interior mutability, so such a `static` is a constant.
            I::Static(it) if self.enabled(&it.attrs) && matches!(it.mutability, syn::StaticMutability::None) => {
                (self.const_item(&it.ident, &it.ty, Some(&it.expr), Nesting::Free)?, &it.vis)
            }
            I::Static(it) if self.enabled(&it.attrs) => {
                return self.refuse(it.static_token.span, "a shader can't have a `static mut`; pass a buffer");
            }
            I::Union(it) if self.enabled(&it.attrs) => {
                return self.refuse(it.union_token.span, "a shader can't have a `union`; use an enum, or `to_bits`");
            }
            I::Macro(it) if self.enabled(&it.attrs) && it.ident.is_none() => return Err(self.unknown_macro(&it.mac)),
            I::ForeignMod(it) if self.enabled(&it.attrs) => {
                return self.refuse(it.abi.extern_token.span, "a shader can't call foreign code; write it in Rust");
            }
            _ => return Ok(None),
        };
        let name = self.tree.item(id).name.clone();
        self.define(name, is_private(visibility), Target::Item(id));
        Ok(Some(self.seen_from(id, visibility)))
    }

    fn reach(&self, visibility: &syn::Visibility) -> Reach {
        let own = self.tree.module_around(self.scope);
        let module = match visibility {
            syn::Visibility::Restricted(restricted) if restricted.path.is_ident("super") => {
                self.tree.module_around(own.and_then(|own| self.tree.scope(own).parent))
            }
            _ if self.unit.is_none() || matches!(visibility, syn::Visibility::Public(_)) => return Reach::Everywhere,
            _ => own.filter(|_| is_private(visibility)),
        };
        module.map_or(Reach::Crate, Reach::Module)
    }

    fn seen_from(&mut self, id: ItemId, visibility: &syn::Visibility) -> ItemId {
        let reach = self.reach(visibility);
        Rc::get_mut(&mut self.tree.items[id.0 as usize]).into_iter().for_each(|item| item.reach = reach);
        id
    }

    /// The last segment of each attribute, and whether it has arguments.
    fn attributes_named(&self, attributes: &[syn::Attribute]) -> Vec<(String, bool)> {
        let has_options = |meta: &syn::Meta| matches!(meta, syn::Meta::List(list) if !list.tokens.is_empty());
        let named = |it: &syn::Attribute| Some((it.path().segments.last()?.ident.to_string(), has_options(&it.meta)));
        attributes.iter().filter_map(named).collect()
    }

    /// Gives an item its id and its own generics and variables, for `parse` to fill.
    fn declare(
        &mut self,
        name: Name,
        span: Span,
        nesting: Nesting,
        parse: impl FnOnce(&mut Self, ItemId) -> Result<ItemKind>,
    ) -> Result<ItemId> {
        let id = ItemId(self.tree.items.len() as u32);
        let (mut inner, mut parent) = (Owner { item: Some(id), ..Owner::default() }, None);
        if nesting == Nesting::Member {
            (inner.generics, inner.self_of, parent) =
                (self.owner.generics.clone(), self.owner.self_of, self.owner.item);
        }
        let ((generics, bounds), scope, reach) = (Default::default(), self.scope, Reach::Everywhere);
        self.tree.items.push(Rc::new(Item {
            name: name.clone(),
            span,
            parent,
            generics,
            bounds,
            scope,
            reach,
            kind: ItemKind::Pending,
        }));
        let outer = (std::mem::replace(&mut self.owner, inner), std::mem::take(&mut self.body));
        let kind = parse(self, id);
        let Owner { generics, bounds, .. } = std::mem::replace(&mut self.owner, outer.0);
        self.body = outer.1;
        self.tree.items[id.0 as usize] =
            Rc::new(Item { name, span, parent, generics, bounds, scope, reach, kind: kind? });
        Ok(id)
    }

    fn named(
        &mut self,
        ident: &syn::Ident,
        nesting: Nesting,
        parse: impl FnOnce(&mut Self, ItemId) -> Result<ItemKind>,
    ) -> Result<ItemId> {
        self.declare(name_of(ident), self.span(ident.span()), nesting, parse)
    }

    fn function(
        &mut self,
        (attributes, sig): (&[syn::Attribute], &syn::Signature),
        block: Option<&syn::Block>,
        nesting: Nesting,
    ) -> Result<ItemId> {
        if let Some(token) = &sig.asyncness {
            return self.refuse(token.span, "a shader can't be `async`; remove it");
        }
        self.named(&sig.ident, nesting, |this, _| {
            this.generics(&sig.generics)?;
            this.owner.impl_trait = ImplTrait::Parameter;
            let mut params = Vec::new();
            for input in &sig.inputs {
                match input {
                    syn::FnArg::Receiver(receiver) => params.push(this.receiver(receiver)?),
                    syn::FnArg::Typed(typed) if this.enabled(&typed.attrs) => {
                        let (ty, attributes) = (this.ty(&typed.ty)?, this.attributes(&typed.attrs)?);
                        params.push(Param { pat: this.irrefutable(&typed.pat)?, ty, attributes });
                    }
                    syn::FnArg::Typed(_) => {}
                }
            }
            this.owner.impl_trait = ImplTrait::Opaque;
            let result = this.return_type(&sig.output, TypeKind::Tuple(Vec::new()), sig.ident.span())?;
            this.owner.impl_trait = ImplTrait::Refused;
            let mut function = this.with_body(result, |this| block.map(|block| this.block(block)).transpose())?;
            function.tracks_caller = attributes.iter().any(|attribute| attribute.path().is_ident("track_caller"));
            function.has_self = matches!(sig.inputs.first(), Some(syn::FnArg::Receiver(_)));
            Ok(ItemKind::Fn(Function { params, is_const: sig.constness.is_some(), ..function }))
        })
    }

    fn with_body(&mut self, result: Type, parse: impl FnOnce(&mut Self) -> Result<Option<Expr>>) -> Result<Function> {
        let (label, body) = self.labelled(None, LabelKind::Body, |this, label| (label, parse(this)));
        let (opaques, locals) = (std::mem::take(&mut self.owner.opaques), std::mem::take(&mut self.body.locals));
        Ok(Function {
            params: Vec::new(),
            has_self: false,
            is_const: true,
            tracks_caller: false,
            result,
            opaques,
            body: body?,
            label,
            locals,
        })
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

    fn const_item(
        &mut self,
        ident: &syn::Ident,
        ty: &syn::Type,
        value: Option<&syn::Expr>,
        nesting: Nesting,
    ) -> Result<ItemId> {
        self.named(ident, nesting, |this, _| {
            let ty = this.ty(ty)?;
            Ok(ItemKind::Const(this.with_body(ty, |this| value.map(|value| this.expr(value)).transpose())?))
        })
    }

    /// A constant without a name, such as an array's length. Without a type, it takes the one that it has.
    pub(super) fn anonymous_const(&mut self, value: &syn::Expr, ty: Option<Scalar>, span: Span) -> Result<ItemId> {
        self.declare("constant".into(), span, Nesting::Member, |this, _| {
            let ty = ty.map_or(TypeKind::Infer, TypeKind::Scalar).at(span);
            Ok(ItemKind::Const(this.with_body(ty, |this| this.expr(value).map(Some))?))
        })
    }

    fn alias(
        &mut self,
        ident: &syn::Ident,
        generics: &syn::Generics,
        ty: Option<&syn::Type>,
        bounds: &syn::punctuated::Punctuated<syn::TypeParamBound, syn::Token![+]>,
        nesting: Nesting,
    ) -> Result<ItemId> {
        if nesting == Nesting::Member && generics.params.iter().any(|it| !matches!(it, syn::GenericParam::Lifetime(_)))
        {
            return self
                .refuse(ident.span(), "an associated type can't be generic in a shader; make the trait generic");
        }
        self.named(ident, nesting, |this, _| {
            this.generics(generics)?;
            Ok(ItemKind::Alias(ty.map(|ty| this.ty(ty)).transpose()?, this.bounds(bounds)?))
        })
    }

    fn struct_item(&mut self, item: &syn::ItemStruct) -> Result<ItemId> {
        self.named(&item.ident, Nesting::Free, |this, id| {
            this.owner.self_of = Some(id);
            this.generics(&item.generics)?;
            let (derives, repr) = this.derives_and_repr(&item.attrs)?;
            let variants = vec![this.variant(&item.ident, &item.fields)?];
            Ok(ItemKind::Adt(Adt {
                is_enum: false,
                lifetimes: item.generics.lifetimes().count(),
                variants,
                derives,
                repr,
            }))
        })
    }

    fn enum_item(&mut self, item: &syn::ItemEnum) -> Result<ItemId> {
        self.named(&item.ident, Nesting::Free, |this, id| {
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
            Ok(ItemKind::Adt(Adt {
                is_enum: true,
                lifetimes: item.generics.lifetimes().count(),
                variants,
                derives,
                repr,
            }))
        })
    }

    fn derives_and_repr(&mut self, attributes: &[syn::Attribute]) -> Result<(Vec<Name>, Repr)> {
        let attributes = self.attributes(attributes)?;
        let mut repr = Repr::default();
        for option in arguments_of(&attributes, "repr") {
            match (&*option.name, option.arguments.first().and_then(|first| first.ty.as_ref())) {
                ("C" | "transparent", _) => repr.c = true,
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
                let (ty, attributes) = (self.ty(&field.ty)?, self.attributes(&field.attrs)?);
                let name = field.ident.as_ref().map_or_else(|| fields.len().to_string().into(), name_of);
                let span = field.ident.as_ref().map_or(ty.span, |ident| self.span(ident.span()));
                fields.push(Field { name, reach: self.reach(&field.vis), span, ty, attributes });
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
        self.named(&item.ident, Nesting::Free, |this, id| {
            this.tree.traits.extend(this.unit.map(|_| id));
            this.owner.generics.push(Rc::new(Generic { name: "Self".into(), constant: None, default: None }));
            this.generics(&item.generics)?;
            let own = TypeKind::Param(0).at(this.span(item.ident.span()));
            this.add_bounds(own, &item.supertraits)?;
            let members = item.items.iter().map(|member| this.trait_member(member)).collect();
            Ok(ItemKind::Trait(this.keep_members(members)))
        })
    }

    pub(super) fn trait_member(&mut self, member: &syn::TraitItem) -> Result<Option<ItemId>> {
        use syn::TraitItem as I;
        let nesting = Nesting::Member;
        match member {
            I::Fn(it) if self.enabled(&it.attrs) => self.function((&it.attrs, &it.sig), it.default.as_ref(), nesting),
            I::Const(it) if self.enabled(&it.attrs) => {
                self.const_item(&it.ident, &it.ty, it.default.as_ref().map(|(_, value)| value), nesting)
            }
            I::Type(it) if self.enabled(&it.attrs) => {
                self.alias(&it.ident, &it.generics, it.default.as_ref().map(|(_, ty)| ty), &it.bounds, nesting)
            }
            I::Macro(it) if self.enabled(&it.attrs) => Err(self.unknown_macro(&it.mac)),
            _ => return Ok(None),
        }
        .map(Some)
    }

    fn impl_item(&mut self, item: &syn::ItemImpl, is_root: bool) -> Result<Option<ItemId>> {
        if is_root && self.unit.is_some() {
            let message = "a shader can't find a separate `impl`; put the type and its `impl`s in one `#[shader] mod`";
            return self.refuse(item.impl_token.span, message);
        }
        if let Some(last) = item.trait_.as_ref().and_then(|(path, _)| path.segments.last()) {
            if last.ident == "Drop" {
                return self
                    .refuse(last.ident.span(), "a shader doesn't run `Drop`; call a method of your own instead");
            }
            if CPU_TRAITS.iter().any(|name| last.ident == name) && !self.defines(&last.ident) {
                return Ok(None);
            }
        }
        let id = self.declare("impl".into(), self.span(item.impl_token.span), Nesting::Free, |this, id| {
            this.owner.self_of = Some(id);
            this.generics(&item.generics)?;
            let trait_ = item.trait_.as_ref().map(|(path, _)| this.path(None, path, Namespace::Type)).transpose()?;
            let self_ty = this.ty(&item.self_ty)?;
            let members = item.items.iter().map(|member| this.impl_member(member)).collect();
            Ok(ItemKind::Impl { trait_, self_ty, members: this.keep_members(members) })
        })?;
        Ok(Some(id))
    }

    /// Whether the unit has a trait of this name.
    fn defines(&self, name: &syn::Ident) -> bool {
        let declaration = format!("trait {name}");
        self.unit.is_some_and(|unit| {
            let mut rests = unit.text.split(&declaration).skip(1);
            rests.any(|rest| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_'))
        })
    }

    fn impl_member(&mut self, member: &syn::ImplItem) -> Result<Option<ItemId>> {
        use syn::ImplItem as I;
        let nesting = Nesting::Member;
        match member {
            I::Fn(it) if self.enabled(&it.attrs) => {
                self.function((&it.attrs, &it.sig), Some(&it.block), nesting).map(|id| self.seen_from(id, &it.vis))
            }
            I::Const(it) if self.enabled(&it.attrs) => {
                self.const_item(&it.ident, &it.ty, Some(&it.expr), nesting).map(|id| self.seen_from(id, &it.vis))
            }
            I::Type(it) if self.enabled(&it.attrs) => {
                self.alias(&it.ident, &it.generics, Some(&it.ty), &Default::default(), nesting)
            }
            I::Macro(it) if self.enabled(&it.attrs) => Err(self.unknown_macro(&it.mac)),
            _ => return Ok(None),
        }
        .map(Some)
    }

    fn keep_members(&mut self, members: Vec<Result<Option<ItemId>>>) -> Vec<ItemId> {
        members
            .into_iter()
            .filter_map(|member| member.map_err(|error| self.findings.errors.push(*error)).ok()?)
            .collect()
    }

    fn module(&mut self, item: &syn::ItemMod) -> Result<ItemId> {
        let Some((_, items)) = &item.content else {
            let message = "a macro can't see a module in another file; mark that file's items `#[shader]` instead";
            return self.refuse(item.ident.span(), message);
        };
        self.named(&item.ident, Nesting::Free, |this, _| {
            let scope = this.tree.add_scope(this.id, ScopeKind::Module, this.scope);
            let outer = this.scope.replace(scope);
            items.iter().for_each(|item| this.inner_item(item));
            this.scope = outer;
            Ok(ItemKind::Mod(scope))
        })
    }

    fn import(&mut self, tree: &syn::UseTree, prefix: &mut Vec<Name>, is_private: bool) {
        let (last, rename) = match tree {
            syn::UseTree::Path(path) => {
                prefix.push(name_of(&path.ident));
                self.import(&path.tree, prefix, is_private);
                prefix.pop();
                return;
            }
            syn::UseTree::Group(group) => return group.items.iter().for_each(|it| self.import(it, prefix, is_private)),
            syn::UseTree::Glob(_) => return self.define("".into(), is_private, Target::Glob(prefix.clone())),
            syn::UseTree::Name(name) => (&name.ident, None),
            syn::UseTree::Rename(rename) => (&rename.ident, Some(name_of(&rename.rename))),
        };
        let mut path = prefix.clone();
        path.extend((last != "self").then(|| name_of(last)));
        let (Some(name), Some(scope)) = (path.last().cloned(), self.scope) else { return };
        if is_capitalized(&name) {
            let span = self.span(last.span());
            let segments = path.iter().map(|name| Segment::plain(name, span)).collect();
            self.findings.imports.push(Rc::new(Path { base: Base::Scope(scope), segments, span }));
        }
        self.define(rename.unwrap_or(name), is_private, Target::Import(path));
    }
}

fn is_private(visibility: &syn::Visibility) -> bool {
    match visibility {
        syn::Visibility::Inherited => true,
        syn::Visibility::Restricted(restricted) => restricted.path.is_ident("self"),
        _ => false,
    }
}
