//! As much of an item as the expansion needs. syn parses its header, and a body stays the tokens that it is.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, DeriveInput, FnArg, PatType, Token, Visibility};

use crate::tokens::{group, is_punct, needs_grouping, regrouped, with_visible_groups, with_visible_outer_groups};

pub struct Item {
    pub attributes: Vec<Attribute>,
    /// All that follows the attributes, as it was written.
    pub tokens: TokenStream,
    pub kind: Kind,
}

pub enum Kind {
    Function(Box<Function>),
    /// A struct or an enum.
    Type(Box<DeriveInput>),
    /// What comes before a module's body, and that body.
    Module(TokenStream, Group),
    /// A constant, a static, an alias or a trait.
    Named(Ident),
    /// Also what doesn't parse, as in an editor.
    Other,
}

pub struct Function {
    pub visibility: Visibility,
    pub signature: syn::Signature,
    /// A block, or a `;`.
    pub body: TokenTree,
}

impl Function {
    /// Those other than `self`.
    pub fn params(&self) -> impl Iterator<Item = &PatType> {
        self.signature
            .inputs
            .iter()
            .filter_map(|input| if let FnArg::Typed(param) = input { Some(param) } else { None })
    }

    /// Puts an item or a statement first in the body, if there is one.
    pub fn start_with(&mut self, first: TokenStream) {
        let TokenTree::Group(body) = &self.body else { return };
        // An invisible group keeps its meaning only in a block that stays whole.
        let contents = if body.stream().into_iter().any(|token| group(&token, Delimiter::None).is_some()) {
            quote!(#first #body)
        } else {
            let (attributes, statements) = split_inner_attributes(body);
            quote!(#attributes #first #statements)
        };
        self.body = regrouped(body, contents);
    }
}

/// The last segment of an attribute's path.
pub fn name_of(attribute: &Attribute) -> String {
    attribute.path().segments.last().expect("a path has a segment").ident.to_string()
}

pub fn find<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|attribute| name_of(attribute) == name)
}

/// The words in the parentheses of all attributes of one name, such as the `C` and the `align` of `#[repr(C, align(8))]`.
pub fn words_in(attributes: &[Attribute], name: &str) -> Vec<String> {
    let lists = attributes.iter().filter(|it| name_of(it) == name).filter_map(|it| it.meta.require_list().ok());
    let word = |token| if let TokenTree::Ident(word) = token { Some(syn::ext::IdentExt::unraw(&word)) } else { None };
    lists
        .flat_map(|list| with_visible_groups(list.tokens.clone()))
        .filter_map(word)
        .map(|word| word.to_string())
        .collect()
}

/// The tokens of an item, without the invisible groups that hide its start or its end.
fn opened(tokens: TokenStream) -> Vec<TokenTree> {
    let open = |token: TokenTree| {
        let invisible = group(&token, Delimiter::None).filter(|it| !needs_grouping(&it.stream()));
        match invisible.map(|it| opened(it.stream())) {
            Some(inside) if inside.first().is_some_and(|it| is_punct(it, '#')) => inside,
            Some(inside) if inside.last().is_some_and(is_an_end) => inside,
            _ => vec![token],
        }
    };
    tokens.into_iter().flat_map(open).collect()
}

fn is_an_end(token: &TokenTree) -> bool {
    is_punct(token, ';') || group(token, Delimiter::Brace).is_some()
}

/// A block's inner attributes, and the rest of it.
pub fn split_inner_attributes(body: &Group) -> (TokenStream, TokenStream) {
    let tokens: Vec<_> = body.stream().into_iter().collect();
    let count = tokens.chunks_exact(3).take_while(|three| is_punct(&three[0], '#') && is_punct(&three[1], '!')).count();
    let (attributes, rest) = tokens.split_at(3 * count);
    (quote!(#(#attributes)*), quote!(#(#rest)*))
}

impl Item {
    pub fn parse(tokens: TokenStream) -> Self {
        let tokens = opened(tokens);
        let count = tokens.chunks_exact(2).take_while(|pair| is_punct(&pair[0], '#')).count();
        let (attributes, rest) = tokens.split_at(2 * count);
        let (attributes, rest, kind) = match Attribute::parse_outer.parse2(quote!(#(#attributes)*)) {
            Ok(attributes) => (attributes, rest, Kind::parse(rest).unwrap_or(Kind::Other)),
            Err(_) => (Vec::new(), &tokens[..], Kind::Other),
        };
        Self { attributes, tokens: with_visible_outer_groups(quote!(#(#rest)*)), kind }
    }

    /// The items of a module. One that goes on after a block, as a constant may, becomes two, which are passed on as
    /// they are.
    pub fn list(tokens: TokenStream) -> Vec<Self> {
        let is_same_item =
            |token: &TokenTree, next: &TokenTree| !is_an_end(token) || is_punct(next, '>') || is_punct(next, ',');
        opened(tokens).chunk_by(is_same_item).map(|item| Self::parse(quote!(#(#item)*))).collect()
    }

    pub fn name(&self) -> Option<&Ident> {
        match &self.kind {
            Kind::Function(function) => Some(&function.signature.ident),
            Kind::Type(ty) => Some(&ty.ident),
            Kind::Named(name) => Some(name),
            Kind::Module(..) | Kind::Other => None,
        }
    }
}

impl ToTokens for Item {
    fn to_tokens(&self, out: &mut TokenStream) {
        let Self { attributes, tokens, .. } = self;
        out.extend(quote!(#(#attributes)* #tokens));
    }
}

impl Kind {
    fn parse(tokens: &[TokenTree]) -> Option<Self> {
        let (last, header) = tokens.split_last()?;
        // A constant's value may be long, and says nothing of its kind.
        let start = header.iter().take_while(|token| !is_punct(token, '='));
        let kind = |input: ParseStream| {
            input.parse::<Visibility>()?;
            let kind = if input.peek(Token![struct]) || input.peek(Token![enum]) {
                Self::Type(syn::parse2(with_visible_groups(quote!(#(#tokens)*)))?)
            } else if let (true, TokenTree::Group(body)) = (input.peek(Token![mod]), last) {
                Self::Module(quote!(#(#header)*), body.clone())
            } else if let Ok(name) = input.fork().call(name_of_item) {
                Self::Named(name)
            } else {
                let function = |input: ParseStream| {
                    Ok(Function { visibility: input.parse()?, signature: input.parse()?, body: last.clone() })
                };
                Self::Function(Box::new(function.parse2(with_visible_groups(quote!(#(#header)*)))?))
            };
            input.parse::<TokenStream>().map(|_| kind)
        };
        kind.parse2(quote!(#(#start)*)).ok()
    }
}

/// Reads `const NAME`, `static mut NAME`, `type Name` or `trait Name`.
fn name_of_item(input: ParseStream) -> syn::Result<Ident> {
    if !(input.peek(Token![const])
        || input.peek(Token![static])
        || input.peek(Token![type])
        || input.peek(Token![trait]))
    {
        return Err(input.error("this item has no such name"));
    }
    input.parse::<TokenTree>()?;
    input.parse::<Option<Token![mut]>>()?;
    input.parse()
}
