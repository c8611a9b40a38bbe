//! Tokens to syntax tree, one item at a time. What a shader can't have is refused here, and never dropped.

pub mod ast;
mod attribute;
mod bridge;
mod control;
mod expansion;
mod expr;
mod format;
mod hygiene;
mod item;
mod macros;
mod pattern;
mod types;

use std::rc::Rc;

use ast::*;

use self::hygiene::{Label, LabelKind, Visible};
use crate::diagnostic::{Error, Result, Span};
use crate::map::{MacroScope, Map};
use crate::source::Token;

/// How deep expressions may nest. A chain of operators or method calls nests by one for each.
const MAX_DEPTH: u32 = 2000;

pub struct Parser<'a> {
    items: &'a mut Vec<Rc<Item>>,
    map: &'a mut Map,
    /// `None` in the library.
    scope: Option<ScopeId>,
    macros: MacroScope,
    /// The tokens that syn was given. Each one's span leads back here.
    tokens: Vec<Token>,
    /// The span for whatever has none of its own.
    fallback: Span,
    /// What `Subject` names, in an `impl` that the compiler wrote.
    subject: Option<ItemId>,
    is_marked: bool,
    owner: Owner,
    body: Body,
    depth: u32,
    /// How many macro calls have led here.
    calls: u32,
}

/// The item being parsed.
#[derive(Clone, Default)]
struct Owner {
    item: Option<ItemId>,
    /// What `Self` is the type of. In a trait it is parameter 0.
    self_of: Option<ItemId>,
    generics: Vec<Rc<Generic>>,
    bounds: Vec<(Rc<Type>, Rc<Path>)>,
    opaques: Vec<Vec<Rc<Path>>>,
    impl_trait: ImplTrait,
}

/// What `impl Trait` means where the parser is.
#[derive(Clone, Copy, Default, PartialEq)]
enum ImplTrait {
    #[default]
    Refused,
    Parameter,
    Opaque,
}

/// The function being parsed.
#[derive(Default)]
struct Body {
    locals: Vec<Local>,
    visible: Vec<Visible>,
    labels: Vec<Label>,
    label_count: u32,
    refusals: Vec<Error>,
}

impl<'a> Parser<'a> {
    /// A parser for the library, until it is given an item of the map.
    pub fn new(items: &'a mut Vec<Rc<Item>>, map: &'a mut Map) -> Self {
        let (macros, tokens, owner, body) = Default::default();
        let scope = None;
        let fallback = Span::LIBRARY;
        let subject = None;
        Self { items, map, scope, macros, tokens, fallback, subject, is_marked: false, owner, body, depth: 0, calls: 0 }
    }

    /// Parses an item that the library or the compiler wrote, in which `Subject` names the given item.
    pub fn library_item(&mut self, text: &str, subject: Option<ItemId>) -> Result<ItemId> {
        self.subject = subject;
        // A function without a body is an intrinsic.
        if text.starts_with("fn ") {
            return self.library_member(text, None);
        }
        let item = syn::parse2(bridge::library_stream(text)).map_err(|error| self.syntax_error(&error))?;
        self.item(&item)
    }

    /// Parses a member of one of the library's traits or `impl`s.
    pub fn library_member(&mut self, text: &str, parent: Option<ItemId>) -> Result<ItemId> {
        let member = syn::parse2(bridge::library_stream(text)).map_err(|error| self.syntax_error(&error))?;
        self.enter(parent);
        self.member(&member)
    }

    /// Goes on as a member of a trait or an `impl`.
    fn enter(&mut self, parent: Option<ItemId>) {
        let Some(id) = parent else { return };
        let parent = &self.items[id.0 as usize];
        let self_of = matches!(parent.kind, ItemKind::Impl { .. }).then_some(id);
        self.owner = Owner { item: Some(id), self_of, generics: parent.generics.clone(), ..Owner::default() };
    }

    fn syntax_error(&self, error: &syn::Error) -> Box<Error> {
        match self.scope {
            Some(_) => Error::rust(self.span(error.span()), error),
            None => Error::bug(Span::LIBRARY, format!("{error} in the library")),
        }
    }

    fn refuse<T>(&self, span: proc_macro2::Span, message: impl std::fmt::Display) -> Result<T> {
        Err(Error::shader(self.span(span), message))
    }
}

fn name_of(ident: &syn::Ident) -> Name {
    let text = ident.to_string();
    text.strip_prefix("r#").unwrap_or(&text).into()
}

fn mutability<T>(token: &Option<T>) -> Mutability {
    if token.is_some() { Mutability::Mutable } else { Mutability::Shared }
}

/// A path to an item of the library, such as `Iterator::next`.
fn library_path(path: &str, span: Span) -> Rc<Path> {
    let segments = path.split("::").map(|name| Segment::plain(name, span)).collect();
    Rc::new(Path { base: Base::Name(Root::Here), scope: None, segments, span })
}

fn library_call(path: &str, arguments: Vec<Expr>, span: Span) -> Expr {
    ExprKind::Call(Box::new(ExprKind::Path(library_path(path, span)).at(span)), arguments).at(span)
}

fn unit_value(span: Span) -> Expr {
    ExprKind::Tuple(Vec::new()).at(span)
}

fn bind(local: LocalId, span: Span) -> Pat {
    PatKind::Bind(local, None, None).at(span)
}

fn arm(pat: Pat, body: Expr) -> Arm {
    Arm { pat, guard: None, body }
}
