//! Text to syntax tree. Only this stage sees syn. What a shader can't have is refused here, and never dropped.

pub mod ast;
mod attribute;
mod control;
mod expr;
mod format;
mod item;
mod macros;
mod pattern;
mod test_code;
pub mod tree;
mod types;

use std::rc::Rc;

use ast::*;
use tree::*;

use crate::Unit;
use crate::diagnostic::{Error, Position, Result, Span, UnitId};

/// How deep expressions may nest. A chain of operators or method calls nests by one for each.
const MAX_DEPTH: u32 = 2000;

pub struct Parser<'a> {
    tree: &'a mut Tree,
    id: UnitId,
    /// `None` for the library.
    unit: Option<&'a Unit>,
    scope: Option<ScopeId>,
    owner: Owner,
    body: Body,
    depth: u32,
    pub findings: Findings,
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
    /// The variables in scope, each with its hygiene context.
    visible: Vec<(Name, u32, LocalId)>,
    labels: Vec<Label>,
    label_count: u32,
}

struct Label {
    id: LabelId,
    name: Option<Name>,
    kind: LabelKind,
}

#[derive(Clone, Copy, PartialEq)]
enum LabelKind {
    Loop,
    Block,
    Body,
}

impl<'a> Parser<'a> {
    pub fn new(tree: &'a mut Tree, id: UnitId, unit: Option<&'a Unit>) -> Self {
        let (owner, body, findings) = Default::default();
        Self { tree, id, unit, scope: None, owner, body, depth: 0, findings }
    }

    /// Parses a user's unit, and returns its item.
    pub fn unit(&mut self, text: &str) -> Result<ItemId> {
        let parse = |text: &str| syn::parse_str::<syn::Item>(text).map_err(|error| self.syntax_error(&error));
        let mut item = parse(text)?;
        let is_mod = matches!(item, syn::Item::Mod(_));
        if is_mod && text.contains("#[cfg(test)]") {
            item = parse(&test_code::blanked(&item, text))?;
        }
        self.scope = (!is_mod).then(|| self.tree.add_scope(self.id, ScopeKind::Site, None));
        self.root_item(&item)
    }

    /// Parses an item that the library or the compiler wrote.
    pub fn library_item(&mut self, text: &str) -> Result<ItemId> {
        // A function without a body is an intrinsic.
        if text.starts_with("fn ") {
            return self.library_member(text, None);
        }
        let item = syn::parse_str(text).map_err(|error| self.syntax_error(&error))?;
        self.root_item(&item)
    }

    /// As `library_item`, where the name `Subject` stands for the given item.
    pub fn library_item_about(&mut self, text: &str, subject: ItemId) -> Result<ItemId> {
        self.scope = Some(self.tree.add_scope(self.id, ScopeKind::Site, None));
        self.define("Subject".into(), false, Target::Item(subject));
        self.library_item(text)
    }

    /// Parses a member of one of the library's traits or `impl`s.
    pub fn library_member(&mut self, text: &str, parent: Option<ItemId>) -> Result<ItemId> {
        let member = syn::parse_str(text).map_err(|error| self.syntax_error(&error))?;
        if let Some(id) = parent {
            let parent = self.tree.item(id);
            let self_of = matches!(parent.kind, ItemKind::Impl { .. }).then_some(id);
            self.owner = Owner { item: Some(id), self_of, generics: parent.generics.clone(), ..Owner::default() };
        }
        self.trait_member(&member)?.ok_or_else(|| Error::bug(Span::LIBRARY, "a library member is empty"))
    }

    fn syntax_error(&self, error: &syn::Error) -> Box<Error> {
        match self.unit {
            Some(_) => Error::rust(self.span(error.span()), error),
            None => Error::bug(Span::LIBRARY, format!("{error} in the library")),
        }
    }

    fn span(&self, span: proc_macro2::Span) -> Span {
        if self.unit.is_none() {
            return Span::LIBRARY;
        }
        let start = span.start();
        Span { unit: self.id, at: Position { line: start.line as u32, column: start.column as u32 } }
    }

    fn refuse<T>(&self, span: proc_macro2::Span, message: impl std::fmt::Display) -> Result<T> {
        Err(Error::shader(self.span(span), message))
    }

    fn context(&self, span: Span) -> u32 {
        self.unit.map_or(0, |unit| unit.origin(span.at.line).context)
    }

    fn define(&mut self, name: Name, is_private: bool, target: Target) {
        if let Some(scope) = self.scope {
            self.tree.scopes[scope.0 as usize].entries.push(Rc::new(Entry { name, is_private, target }));
        }
    }

    /// A variable that no name leads to.
    fn hidden_local(&mut self) -> LocalId {
        self.body.locals.push(Local { name: "_".into(), mutability: Mutability::Mutable });
        LocalId(self.body.locals.len() as u32 - 1)
    }

    /// The variable that a name means.
    fn local(&self, name: &str, span: Span) -> Option<LocalId> {
        let context = self.context(span);
        let mut named = self.body.visible.iter().rev().filter(|(known, ..)| **known == *name);
        Some(named.find(|(_, known, _)| *known == context)?.2)
    }

    /// Runs `parse`, after which the variables that it declared are out of scope.
    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let visible = self.body.visible.len();
        let parsed = parse(self);
        self.body.visible.truncate(visible);
        parsed
    }

    fn labelled<T>(
        &mut self,
        name: Option<&syn::Label>,
        kind: LabelKind,
        parse: impl FnOnce(&mut Self, LabelId) -> T,
    ) -> T {
        let id = LabelId(self.body.label_count);
        self.body.label_count += 1;
        self.body.labels.push(Label { id, name: name.map(|label| name_of(&label.name.ident)), kind });
        let parsed = parse(self, id);
        self.body.labels.pop();
        parsed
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
    Rc::new(Path { base: Base::Library, segments, span })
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
