//! As much of an item's structure as the expansion needs. rustc has already parsed it, so nothing here can fail.

use proc_macro::{Delimiter, Group, Ident, TokenStream, TokenTree};

use crate::tokens::*;

#[derive(Clone)]
pub struct Attribute {
    /// The last segment of its path.
    pub name: String,
    pub arguments: Vec<TokenTree>,
    pub tokens: TokenStream,
}

/// An item, a field, a variant or a parameter.
#[derive(Clone)]
pub struct Item {
    pub attributes: Vec<Attribute>,
    pub visibility: Vec<TokenTree>,
    pub rest: Vec<TokenTree>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Fn,
    Struct,
    Enum,
    Mod,
    /// A constant, a static, an alias or a trait.
    Named,
    Other,
}

/// The parameters of a generic item.
#[derive(Default)]
pub struct Generics {
    /// Each type or const parameter's name, and its declaration without a default.
    pub params: Vec<(Ident, Vec<TokenTree>)>,
    pub lifetimes: Vec<Vec<TokenTree>>,
    /// What follows `where`.
    pub bounds: Vec<TokenTree>,
    /// The index in `rest` after the `>`, or after the name.
    pub end: usize,
}

impl Generics {
    /// What goes between the brackets after `impl`, and after the type's name.
    pub fn lists(&self) -> (TokenStream, TokenStream) {
        let declared = self.lifetimes.iter().chain(self.params.iter().map(|(_, declaration)| declaration));
        let lifetimes = self.lifetimes.iter().map(|declaration| stream(declaration.iter().take(2)));
        let names = lifetimes.chain(self.params.iter().map(|(name, _)| one(name.clone())));
        (separated(declared.map(stream)), separated(names))
    }
}

impl Attribute {
    pub fn new(hash: &TokenTree, brackets: &Group) -> Self {
        let inside = flattened(brackets.stream());
        let path = inside.iter().take_while(|token| matches!(token, TokenTree::Ident(_)) || is_punct(token, ':'));
        let name = path.last().map_or(String::new(), ToString::to_string);
        let arguments = inside
            .last()
            .and_then(|last| group(last, Delimiter::Parenthesis))
            .map_or(Vec::new(), |it| opened(it.stream()));
        Self { name, arguments, tokens: stream([hash, &brackets.clone().into()]) }
    }
}

/// The tokens of an attribute, in which no parentheses may be added.
pub fn flattened(tokens: TokenStream) -> Vec<TokenTree> {
    tokens
        .into_iter()
        .flat_map(|token| group(&token, Delimiter::None).map(|it| flattened(it.stream())).unwrap_or(vec![token]))
        .collect()
}

impl Item {
    pub fn new(mut tokens: &[TokenTree]) -> Self {
        let mut attributes = Vec::new();
        while let [hash, TokenTree::Group(brackets), rest @ ..] = tokens
            && is_punct(hash, '#')
        {
            attributes.push(Attribute::new(hash, brackets));
            tokens = rest;
        }
        let is_scope = |token| {
            let first = group(token, Delimiter::Parenthesis).and_then(|scope| scope.stream().into_iter().next());
            first.is_some_and(|first| ["crate", "self", "super", "in"].iter().any(|word| is_word(&first, word)))
        };
        let (visibility, rest) = tokens.split_at(match tokens {
            [first, scope, _, ..] if is_word(first, "pub") && is_scope(scope) => 2,
            [first, ..] if is_word(first, "pub") => 1,
            _ => 0,
        });
        Self { attributes, visibility: visibility.to_vec(), rest: rest.to_vec() }
    }

    /// A module's inner attributes, and its items.
    pub fn list(body: &Group) -> (TokenStream, Vec<Self>) {
        let (tokens, mut items, mut start) = (opened(body.stream()), Vec::new(), 0);
        while matches!(&tokens[start..], [hash, bang, _, ..] if is_punct(hash, '#') && is_punct(bang, '!')) {
            start += 3;
        }
        let inner = stream(&tokens[..start]);
        while start < tokens.len() {
            // A brace ends an item, unless it is in a value or among generics.
            let (mut end, mut is_value, mut depth) = (start, false, 0);
            while let Some(token) = tokens.get(end) {
                end += 1;
                depth += i32::from(is_punct(token, '<'))
                    - i32::from(is_punct(token, '>') && depth > 0 && !is_punct(&tokens[end - 2], '-'));
                is_value |= depth == 0
                    && (is_punct(token, '=')
                        || is_word(token, "use") && !tokens.get(end).is_some_and(|it| is_punct(it, '<')));
                if is_punct(token, ';') || !is_value && depth == 0 && group(token, Delimiter::Brace).is_some() {
                    break;
                }
            }
            items.push(Self::new(&tokens[start..end]));
            start = end;
        }
        (inner, items)
    }

    pub fn tokens(&self) -> TokenStream {
        let attributes = self.attributes.iter().map(|attribute| attribute.tokens.clone());
        attributes.chain([stream(&self.visibility), stream(&self.rest)]).collect()
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// The words of its `#[repr]`s, without their arguments.
    pub fn reprs(&self) -> Vec<String> {
        let arguments = self.attributes.iter().filter(|it| it.name == "repr").flat_map(|repr| &repr.arguments);
        arguments.filter_map(|token| if let TokenTree::Ident(word) = token { Some(bare(word)) } else { None }).collect()
    }

    /// Its kind, and the index in `rest` of its name.
    pub fn kind(&self) -> (Kind, usize) {
        let is_qualifier = |token: &TokenTree| {
            matches!(token, TokenTree::Literal(_))
                || ["const", "unsafe", "async", "extern"].iter().any(|word| is_word(token, word))
        };
        let at = self.rest.iter().take_while(|token| is_qualifier(token)).count();
        match &*self.rest.get(at).map_or(String::new(), ToString::to_string) {
            "fn" => (Kind::Fn, at + 1),
            "struct" => (Kind::Struct, at + 1),
            "enum" => (Kind::Enum, at + 1),
            "mod" => (Kind::Mod, at + 1),
            "static" if self.rest.get(at + 1).is_some_and(|next| is_word(next, "mut")) => (Kind::Named, at + 2),
            "static" | "type" | "trait" => (Kind::Named, at + 1),
            name if at == 1 && is_word(&self.rest[0], "const") && name != "_" => (Kind::Named, at),
            _ => (Kind::Other, at),
        }
    }

    pub fn name(&self) -> Option<Ident> {
        match self.kind() {
            (kind, at)
                if kind != Kind::Other
                    && let Some(TokenTree::Ident(name)) = self.rest.get(at) =>
            {
                Some(name.clone())
            }
            _ => None,
        }
    }

    /// The group in braces that it ends with.
    pub fn body(&self) -> Option<&Group> {
        group(self.rest.last()?, Delimiter::Brace)
    }

    /// The index in `rest` of the group that holds its parameters, its fields or its variants.
    pub fn list_position(&self) -> Option<usize> {
        let end = self.generics().end;
        self.rest
            .get(end)
            .and_then(|next| group(next, Delimiter::Parenthesis))
            .map(|_| end)
            .or(self.body().map(|_| self.rest.len() - 1))
    }

    /// Its parameters, its fields or its variants.
    pub fn members(&self) -> Vec<Self> {
        match self.list_position().map(|at| &self.rest[at]) {
            Some(TokenTree::Group(list)) if self.kind().0 == Kind::Enum => variants_of(list),
            Some(TokenTree::Group(list)) => members_of(list),
            _ => Vec::new(),
        }
    }

    pub fn generics(&self) -> Generics {
        let start = (self.kind().1 + 1).min(self.rest.len());
        let (after, mut generics) = (&self.rest[start..], Generics { end: start, ..Generics::default() });
        if after.first().is_some_and(|first| is_punct(first, '<')) {
            let close =
                angle_depths(after).iter().skip(1).position(|depth| *depth == 0).map_or(after.len() - 1, |at| at + 1);
            generics.end = start + close + 1;
            for param in split_commas(after.get(1..close).unwrap_or_default()) {
                let default =
                    angle_depths(param).iter().zip(param).position(|(depth, it)| *depth == 0 && is_punct(it, '='));
                match param.iter().find(|token| !is_word(token, "const")) {
                    Some(TokenTree::Ident(name)) => {
                        generics.params.push((name.clone(), param[..default.unwrap_or(param.len())].to_vec()))
                    }
                    _ => generics.lifetimes.push(param.to_vec()),
                }
            }
        }
        if let Some(at) = self.rest.iter().position(|token| is_word(token, "where")) {
            generics.bounds = self.rest.get(at + 1..self.rest.len() - 1).unwrap_or_default().to_vec();
        }
        generics
    }

    /// For a field or a parameter: what comes before its `:`, and its type. A tuple's field has only a type.
    pub fn name_and_type(&self) -> (&[TokenTree], &[TokenTree]) {
        let is_colon = |at: usize| self.rest.get(at).is_some_and(|token| is_punct(token, ':'));
        let is_joint =
            |at: usize| matches!(&self.rest[at], TokenTree::Punct(it) if it.spacing() == proc_macro::Spacing::Joint);
        let mut at = 0;
        while at < self.rest.len() {
            match is_colon(at) {
                true if is_joint(at) && is_colon(at + 1) => at += 2,
                true => return (&self.rest[..at], &self.rest[at + 1..]),
                false => at += 1,
            }
        }
        (&[], &self.rest)
    }
}

pub fn members_of(list: &Group) -> Vec<Item> {
    split_commas(&opened(list.stream())).into_iter().map(Item::new).collect()
}

/// A discriminant is an expression, so its `<` opens generic arguments only after punctuation, as in `f::<A, B>()`.
/// After an operand it compares or shifts.
fn variants_of(list: &Group) -> Vec<Item> {
    let tokens = opened(list.stream());
    let (mut variants, mut start, mut depth, mut in_shift) = (Vec::new(), 0, 0, false);
    for (at, token) in tokens.iter().enumerate() {
        let previous = at.checked_sub(1).map(|before| &tokens[before]);
        let follows_operator = matches!(previous, Some(TokenTree::Punct(it)) if it.as_char() != '>') && !in_shift;
        in_shift = false;
        match token {
            TokenTree::Punct(punct) if *punct == '<' && (depth > 0 || follows_operator) => depth += 1,
            TokenTree::Punct(punct) if *punct == '<' => in_shift = punct.spacing() == proc_macro::Spacing::Joint,
            _ if is_punct(token, '>') && depth > 0 && !previous.is_some_and(|it| is_punct(it, '-')) => depth -= 1,
            _ if is_punct(token, ',') && depth == 0 => {
                variants.push(Item::new(&tokens[start..at]));
                start = at + 1;
            }
            _ => {}
        }
    }
    variants.extend((start < tokens.len()).then(|| Item::new(&tokens[start..])));
    variants
}
