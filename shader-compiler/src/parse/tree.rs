//! Every item and scope that has been parsed.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::ast::{Item, ItemId, Name, Path, ScopeId};
use crate::diagnostic::{Error, Span, UnitId};

#[derive(Default)]
pub struct Tree {
    pub items: Vec<Rc<Item>>,
    pub scopes: Vec<Scope>,
    /// The traits of the user's units.
    pub traits: Vec<ItemId>,
    /// The entry points and tests in modules, which are or hold units of their own, from first token to last.
    pub nested: Vec<(ScopeId, [Span; 2])>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Type,
    Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    /// Where a unit that is not a module stands. Names that it lacks are outside the unit.
    Site,
    Module,
    Block,
}

pub struct Scope {
    pub unit: UnitId,
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub entries: Vec<Rc<Entry>>,
}

/// A name that a scope defines or imports.
pub struct Entry {
    /// Empty for a glob.
    pub name: Name,
    pub is_private: bool,
    pub target: Target,
}

pub enum Target {
    Item(ItemId),
    /// An empty first segment stands for a leading `::`.
    Import(Vec<Name>),
    Glob(Vec<Name>),
}

/// What parsing a user's unit found, besides its items.
#[derive(Default)]
pub struct Findings {
    pub errors: Vec<Error>,
    /// Every path that starts in a scope.
    pub paths: Vec<(Rc<Path>, Namespace)>,
    /// Where those of them are that must be types.
    pub types: FxHashSet<Span>,
    /// Imports that may be traits, whose methods are used without their names.
    pub imports: Vec<Rc<Path>>,
    /// Names that were taken for new variables where a constant could stand.
    pub bindings: Vec<(Name, Span)>,
    /// The paths that were taken for std's macros.
    pub macros: Vec<(Vec<Name>, Span)>,
}

impl Tree {
    pub fn item(&self, id: ItemId) -> Rc<Item> {
        self.items[id.0 as usize].clone()
    }

    pub fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }

    pub fn module_around(&self, mut scope: Option<ScopeId>) -> Option<ScopeId> {
        while self.scope(scope?).kind != ScopeKind::Module {
            scope = self.scope(scope?).parent;
        }
        scope
    }

    pub fn is_inside(&self, mut scope: Option<ScopeId>, module: ScopeId) -> bool {
        while let Some(inner) = scope.filter(|scope| *scope != module) {
            scope = self.scope(inner).parent;
        }
        scope.is_some()
    }

    pub fn add_scope(&mut self, unit: UnitId, kind: ScopeKind, parent: Option<ScopeId>) -> ScopeId {
        self.scopes.push(Scope { unit, kind, parent, entries: Vec::new() });
        ScopeId(self.scopes.len() as u32 - 1)
    }
}
