//! From names to items. A name that leaves its unit is either taken for the library's, which the expansion then
//! asserts, or left for rustc to resolve through a carrier macro.

mod ambient;
pub mod gather;
mod library;
mod sight;
mod walk;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use self::ambient::is_in_float_consts;
pub use self::sight::Presence;
pub use self::walk::{Found, Res};
use crate::diagnostic::{Error, Result, Span, UnitId};
use crate::parse::Parser;
use crate::parse::ast::*;
use crate::parse::tree::{Findings, Tree};
use crate::{Guard, Link, Profile, Unit};

/// Everything that a shader can name. Units and library items are parsed when first needed.
pub struct Program<'a> {
    pub tree: Tree,
    encoded: &'a [String],
    by_id: FxHashMap<&'a str, UnitId>,
    units: FxHashMap<UnitId, Loaded>,
    /// The `impl`s of every unit that is loaded.
    pub impls: Vec<ItemId>,
    library: library::Parsed,
    /// Links of the unit being compiled that the compiler found itself.
    pub found_links: Vec<Link>,
    /// What was assumed about the names in the unit being compiled.
    pub guards: Vec<(Guard, Span)>,
    /// The imports being followed, to stop at a cycle.
    following: Vec<(ScopeId, usize)>,
    glob_sources: FxHashMap<(ScopeId, Vec<Name>), Found>,
}

struct Loaded {
    unit: Rc<Unit>,
    root: ItemId,
}

impl<'a> Program<'a> {
    /// `encoded` holds the units that the one being compiled uses.
    pub fn new(encoded: &'a [String]) -> Self {
        let ids = encoded.iter().map(|unit| unit.split('\n').next().unwrap_or_default());
        Self {
            tree: Tree::default(),
            encoded,
            by_id: ids.zip((1..).map(UnitId)).collect(),
            units: FxHashMap::default(),
            impls: Vec::new(),
            library: library::Parsed::default(),
            found_links: Vec::new(),
            guards: Vec::new(),
            following: Vec::new(),
            glob_sources: FxHashMap::default(),
        }
    }

    pub fn item(&self, id: ItemId) -> Rc<Item> {
        self.tree.item(id)
    }

    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.units.get(&id).map(|loaded| &*loaded.unit)
    }

    /// The units that have been parsed, in a fixed order.
    pub fn loaded_units(&self) -> impl Iterator<Item = &Unit> {
        (0..=self.encoded.len() as u32).filter_map(|id| self.unit(UnitId(id)))
    }

    /// Parses the unit being compiled. Returns its item, its options, and what the parser found.
    pub fn load_own(&mut self, unit: Unit) -> Result<(ItemId, Vec<Attribute>, Findings)> {
        let loaded = self.parse(UnitId::OWN, unit)?;
        // An `impl` applies whether or not its module is named.
        for (id, encoded) in (1..).map(UnitId).zip(self.encoded) {
            if encoded.contains("impl") {
                self.load(id)?;
            }
        }
        Ok(loaded)
    }

    fn load(&mut self, id: UnitId) -> Result<ItemId> {
        if let Some(loaded) = self.units.get(&id) {
            return Ok(loaded.root);
        }
        let unit = Unit::decode(&self.encoded[id.0 as usize - 1]);
        let message = "a `#[shader]` item comes from another version of `shader-runtime`; use one version throughout";
        Ok(self.parse(id, unit.ok_or_else(|| Error::shader(Span::LIBRARY, message))?)?.0)
    }

    fn parse(&mut self, id: UnitId, unit: Unit) -> Result<(ItemId, Vec<Attribute>, Findings)> {
        let first = self.tree.items.len();
        let mut parser = Parser::new(&mut self.tree, id, Some(&unit));
        let root = parser.unit(&unit.text)?;
        let options = if id == UnitId::OWN { parser.unit_options(&unit.text, root)? } else { Vec::new() };
        let findings = parser.findings;
        let new = (first..self.tree.items.len()).map(|index| ItemId(index as u32));
        self.impls.extend(new.filter(|id| matches!(self.tree.item(*id).kind, ItemKind::Impl { .. })));
        self.units.insert(id, Loaded { unit: Rc::new(unit), root });
        Ok((root, options, findings))
    }

    /// The member of a trait or an `impl`.
    pub fn member(&mut self, parent: ItemId, name: &str) -> Result<Option<ItemId>> {
        if let ItemKind::Trait(members) | ItemKind::Impl { members, .. } = &self.item(parent).kind
            && let Some(member) = members.iter().find(|member| *self.tree.items[member.0 as usize].name == *name)
        {
            return Ok(Some(*member));
        }
        self.library_member(parent, name)
    }

    /// The traits, or the inherent `impl`s, that have a member of this name. The user's come first.
    pub fn owners_of(&mut self, name: &str, owner: Owner) -> Result<Vec<ItemId>> {
        let has = |members: &[ItemId]| members.iter().any(|member| *self.tree.items[member.0 as usize].name == *name);
        let owns = |id: &ItemId| match &self.tree.items[id.0 as usize].kind {
            ItemKind::Impl { trait_: None, members, .. } => has(members),
            ItemKind::Trait(members) => has(members),
            _ => false,
        };
        let candidates = if owner == Owner::Trait { &self.tree.traits } else { &self.impls };
        let mut owners: Vec<_> = candidates.iter().copied().filter(owns).collect();
        owners.extend(self.library_owners(name, owner)?);
        Ok(owners)
    }

    /// That of the crate which a span is in. The library has the profile of the crate that is being compiled.
    pub fn profile(&self, span: Span) -> Profile {
        self.units[if span.is_library() { &UnitId::OWN } else { &span.unit }].unit.profile
    }

    /// Where a span is, as `file:line:column`.
    pub fn locate(&self, span: Span) -> Option<(&str, u32, u32)> {
        let unit = self.unit(span.unit)?;
        Some((&unit.file, unit.origin(span.at.line).source, span.at.column + 1))
    }
}

/// Something that has members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner<'n> {
    /// Of a type of this name, which is empty unless it is a struct, an enum or a vector.
    InherentImpl(&'n str),
    Trait,
}
