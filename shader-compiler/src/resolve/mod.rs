//! From names to items. The map says what a path means, and an item is parsed when a shader first reaches it.

mod attributes;
mod impls;
pub mod library;
mod paths;
mod spliced;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use shader_ir::SpliceId;

pub use self::paths::{BuiltinType, Res};
use crate::diagnostic::{Error, Result, Span};
use crate::lang::LangItem;
use crate::map::{DefKind, ItemRef, Map};
use crate::parse::Parser;
use crate::parse::ast::*;

/// Everything that a shader can name.
pub struct Program {
    pub map: Map,
    items: Vec<Rc<Item>>,
    parsed: FxHashMap<DefId, Result<ItemId>>,
    library: library::Parsed,
    /// The items that rustc has handed to `#[shader]`, under whatever name that was imported.
    pub marked: FxHashSet<DefId>,
    /// What stands in for each trait that a shader can't see.
    unseen_traits: FxHashMap<Name, ItemId>,
    /// What to say about each type that a shader can't have.
    foreign_types: Vec<Name>,
    spliced: FxHashMap<DefId, Option<SpliceId>>,
    /// The constants that have been left to rustc since this was last cleared.
    pub used_tables: Vec<ItemId>,
}

impl Program {
    pub fn new(map: Map) -> Self {
        Self {
            map,
            items: Vec::new(),
            parsed: FxHashMap::default(),
            library: library::Parsed::default(),
            marked: FxHashSet::default(),
            unseen_traits: FxHashMap::default(),
            foreign_types: Vec::new(),
            spliced: FxHashMap::default(),
            used_tables: Vec::new(),
        }
    }

    pub fn lang(&self, id: ItemId) -> Option<LangItem> {
        self.items[id.0 as usize].lang
    }

    pub fn item(&self, id: ItemId) -> Rc<Item> {
        self.items[id.0 as usize].clone()
    }

    pub fn parser(&mut self) -> Parser<'_> {
        Parser::new(&mut self.items, &mut self.map)
    }

    pub fn parsed(&mut self, item: ItemRef) -> Result<ItemId> {
        match item {
            ItemRef::Source(id) => self.parsed_def(id),
            ItemRef::Library(chunk) => self.library_chunk(chunk),
        }
    }

    pub fn parsed_def(&mut self, id: DefId) -> Result<ItemId> {
        if let Some(known) = self.parsed.get(&id) {
            return known.clone();
        }
        let item = self.parse(id);
        if !item.as_ref().is_ok_and(|item| self.item(*item).is_plain_function()) {
            self.map.reads.items.insert(id);
        }
        self.parsed.insert(id, item.clone());
        item
    }

    fn parse(&mut self, id: DefId) -> Result<ItemId> {
        let def = self.map.def(id);
        let parent = def.parent.map(|parent| self.parsed_def(parent)).transpose()?;
        let is_marked = def.is_marked || self.marked.contains(&id);
        if !is_marked {
            self.refuse_attribute_macros(&def)?;
            self.map.modules_around(def.scope).iter().try_for_each(|module| self.refuse_attribute_macros(module))?;
        }
        if matches!(def.kind, DefKind::Struct | DefKind::Enum | DefKind::Trait) {
            self.map.index_impls(self.map.crate_of(def.scope));
        }
        self.parser().def(id, parent, is_marked)
    }

    /// An item as the map names it, unless it has no name.
    fn on_map(&self, id: ItemId) -> Option<ItemRef> {
        self.item(id).def.map(ItemRef::Source).or_else(|| self.chunk_of(id).map(ItemRef::Library))
    }

    /// The member of a trait or an `impl`.
    pub fn member(&mut self, parent: ItemId, name: &str) -> Result<Option<ItemId>> {
        match self.item(parent).def {
            Some(def) => self.map.member(def, name).map(|member| self.parsed_def(member)).transpose(),
            None => self.library_member(parent, name),
        }
    }

    /// Whether the item `user` can see what has this reach.
    pub fn can_see(&self, user: ItemId, reach: Reach) -> bool {
        self.item(user).scope.is_none_or(|scope| self.map.can_see(scope, reach))
    }

    /// The number of a type that a shader can't have.
    pub fn foreign_type(&mut self, message: &str) -> u32 {
        let known = self.foreign_types.iter().position(|known| **known == *message);
        known.unwrap_or_else(|| {
            self.foreign_types.push(message.into());
            self.foreign_types.len() - 1
        }) as u32
    }

    pub fn foreign_error(&self, number: u32, span: Span) -> Box<Error> {
        Error::shader(span, &self.foreign_types[number as usize])
    }

    /// Where a span is, as `file:line:column`.
    pub fn locate(&self, span: Span) -> Option<(&str, u32, u32)> {
        self.map.sources.locate(span)
    }
}
