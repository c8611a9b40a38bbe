//! Follows paths through scopes, imports and globs, by rustc's rules: what a scope defines or imports by name hides
//! what its globs bring, and an inner scope hides an outer one.

use super::*;
use crate::resolve::library;

#[derive(Default)]
pub(super) struct Lookups {
    known: FxHashMap<Query, Option<(Res, Reach)>>,
    glob_sources: FxHashMap<*const Import, Res>,
    /// The imports being followed, to stop at a cycle.
    following: Vec<(*const Import, Namespace)>,
    /// The scopes whose globs are being searched, or have been in vain, for the lookup that is under way.
    searched: FxHashSet<Query>,
    superseded: FxHashMap<Query, Vec<(Res, Reach)>>,
    pub traits: FxHashMap<ScopeId, Rc<[traits::InScope]>>,
    variants: FxHashMap<ItemRef, Rc<[Name]>>,
    depth: u32,
}

type Query = (ScopeId, Name, Namespace);

impl Lookups {
    fn note_superseded(&mut self, query: &Query, meanings: impl IntoIterator<Item = (Res, Reach)>) {
        for meaning in meanings {
            let known = self.superseded.entry(query.clone()).or_default();
            if !known.contains(&meaning) {
                known.push(meaning);
            }
        }
    }
}

/// Whether a path is an import's, which in the edition 2015 starts at the crate's root.
#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Import,
    Other,
}

impl Map {
    /// Forgets what was looked up, since a scope has gained a name.
    pub(super) fn forget_lookups(&mut self) {
        self.lookups = Lookups::default();
    }

    /// What the start of a path names, and how many segments are left, for which types are needed.
    pub fn resolve(&mut self, scope: ScopeId, path: &SimplePath, space: Namespace) -> Option<(Res, usize)> {
        self.follow(scope, path, space, Usage::Other)
    }

    pub fn resolve_whole(&mut self, scope: ScopeId, path: &SimplePath, space: Namespace) -> Option<Res> {
        self.resolve(scope, path, space).and_then(|(res, left)| (left == 0).then_some(res))
    }

    /// Whether what a name means makes it a value to compare with, in a pattern.
    pub fn is_constant(&self, res: &Res, name: &str) -> bool {
        match res {
            Res::Item(ItemRef::Source(id)) => self.def(*id).kind != DefKind::Fn,
            Res::Variant(..) | Res::ScalarConstant(..) | Res::Ambiguous(_) => true,
            // std spells its constants and variants with capitals.
            _ => crate::parse::ast::is_capitalized(name),
        }
    }

    /// Why a name may be missing from the scopes around a place.
    pub fn blind_spot(&self, scope: ScopeId) -> Option<Name> {
        self.lexical(scope).into_iter().find_map(|scope| self.scope(scope).blind_spot.clone())
    }

    /// Why a path may lead nowhere: the blind spot of the last module that it reaches.
    pub fn blind_spot_along(&mut self, scope: ScopeId, mut path: SimplePath) -> Option<Name> {
        while path.segments.pop().is_some() && !path.segments.is_empty() {
            if let Some(Res::Module(module)) = self.resolve_whole(scope, &path, Namespace::Type) {
                return self.blind_spot(module).or_else(|| self.blind_spot(scope));
            }
        }
        self.blind_spot(scope)
    }

    fn follow(&mut self, scope: ScopeId, path: &SimplePath, space: Namespace, usage: Usage) -> Option<(Res, usize)> {
        let krate = self.crate_of(scope);
        let segments = &path.segments[..];
        let space_at = |index: usize| if index + 1 == segments.len() { space } else { Namespace::Type };
        let from_root = self.config(krate).edition == crate::build::Edition::E2015
            && (usage == Usage::Import || path.root == Root::Global);
        let (start, used) = match (path.root, segments.first().map(|first| &**first)) {
            (Root::Crate(krate), _) => (Res::Module(self.root(krate)), 0),
            (_, None) | (_, Some("crate")) => (Res::Module(self.root(krate)), segments.len().min(1)),
            (_, Some("self")) => (Res::Module(self.module_around(scope)), 1),
            (_, Some("super")) => (Res::Module(self.module_around(scope)), 0),
            _ if from_root && let Some((res, _)) = self.in_module(self.root(krate), &segments[0], space_at(0)) => {
                (res, 1)
            }
            (Root::Global, _) => (self.extern_prelude(krate, &segments[0])?, 1),
            (Root::Here, _) => (self.bare_name(scope, &segments[0], space_at(0))?, 1),
        };
        let mut found = Some((start, used));
        while let Some((outer, used)) = found.take_if(|(outer, used)| *used < segments.len() && self.has_names(outer)) {
            match self.inside(&outer, &segments[used], space_at(used)) {
                Some(inner) => found = Some((inner, used + 1)),
                // An enum has members as well as variants.
                None if matches!(outer, Res::Item(_)) => return Some((outer, segments.len() - used)),
                None => break,
            }
        }
        let is_lacking = matches!(found, None | Some((Res::Module(_) | Res::StandardModule(_), _)));
        // A module named like a primitive type doesn't hide it.
        let primitive = segments.iter().position(|name| standard::primitive(name).is_some());
        if let Some(at) = primitive.filter(|at| is_lacking && usage == Usage::Other && space_at(*at) == Namespace::Type)
        {
            return Some((Res::Scalar(standard::primitive(&segments[at])?), segments.len() - at - 1));
        }
        found.map(|(res, used)| (res, segments.len() - used))
    }

    fn has_names(&self, res: &Res) -> bool {
        match res {
            Res::Module(_) | Res::StandardModule(_) | Res::ProcMacros(_) | Res::Unseen(_) | Res::Ambiguous(_) => true,
            Res::Item(ItemRef::Source(id)) => self.defs[id.0 as usize].kind == DefKind::Enum,
            Res::Item(ItemRef::Library(chunk)) => library::is_enum(*chunk),
            _ => false,
        }
    }

    /// A name in a module or an enum.
    fn inside(&mut self, outer: &Res, name: &Name, space: Namespace) -> Option<Res> {
        match outer {
            Res::Module(module) if &**name == "super" => {
                Some(Res::Module(self.module_around(self.scope(*module).parent?)))
            }
            Res::Module(module) => self.in_module(*module, name, space).map(|(res, _)| res),
            Res::StandardModule(module) if &**module == "shader_runtime" && &**name == "math" => {
                let source = self.runtime_source()?;
                self.inside(&source, name, space)
            }
            Res::StandardModule(module) => {
                self.glams.note_member(module, name);
                standard::member(module, name, space).or_else(|| standard::unseen(module, name, space))
            }
            Res::ProcMacros(krate) if space == Namespace::Macro => Some(Res::Unseen(Unseen {
                path: format!("{krate}::{name}").into(),
                reason: Some(macros::PROCEDURAL.into()),
            })),
            Res::Item(item) => self.variant(*item, name, space),
            Res::Ambiguous(all) => {
                Some(Res::Ambiguous(all.iter().filter_map(|res| self.inside(res, name, space)).collect()))
            }
            Res::Unseen(Unseen { path, reason }) => {
                Some(Res::Unseen(Unseen { path: format!("{path}::{name}").into(), reason: reason.clone() }))
            }
            _ => None,
        }
    }

    fn variant(&mut self, item: ItemRef, name: &str, space: Namespace) -> Option<Res> {
        if !self.lookups.variants.contains_key(&item) {
            let (krate, tokens) = match item {
                ItemRef::Source(id) => (self.crate_of(self.def(id).scope), self.def(id).tokens[..].into()),
                ItemRef::Library(chunk) => (Self::OWN, library::tokens(chunk)),
            };
            let inside = crate::source::opened(tokens.last()?.inside(crate::source::Delimiter::Brace)?, |_| false);
            let is_there = |brackets: &[&Token]| !matches!(self.settled(krate, brackets), Ok(None));
            let names =
                skim::variants(&inside).into_iter().filter(|(it, _)| is_there(it)).map(|(_, name)| name).collect();
            self.lookups.variants.insert(item, names);
        }
        let index = self.lookups.variants[&item].iter().position(|variant| **variant == *name)?;
        (space != Namespace::Macro).then_some(Res::Variant(item, index as u32))
    }

    fn bare_name(&mut self, scope: ScopeId, name: &Name, space: Namespace) -> Option<Res> {
        let krate = self.crate_of(scope);
        if let Some((res, _)) = self.lexical(scope).into_iter().find_map(|scope| self.in_module(scope, name, space)) {
            return Some(res);
        }
        let from_crates = match space {
            Namespace::Type => self.extern_prelude(krate, name),
            Namespace::Value => None,
            Namespace::Macro => self.krate(krate).macro_imports.clone().iter().find_map(|source| {
                let root = self.extern_crate(krate, source).filter(|root| matches!(root, Res::Module(_)))?;
                self.inside(&root, name, space)
            }),
        };
        from_crates.or_else(|| standard::prelude(name, space)).or_else(|| self.off_disk_name(scope, name, space))
    }

    /// A name that a module or a block defines or imports, with where that can be seen from.
    pub fn in_module(&mut self, scope: ScopeId, name: &Name, space: Namespace) -> Option<(Res, Reach)> {
        let query = (scope, name.clone(), space);
        if let Some(known) = self.lookups.known.get(&query) {
            return known.clone();
        }
        self.load(scope);
        self.lookups.depth += 1;
        let mut found = self.by_name(scope, name, space).or_else(|| self.by_glob(&query));
        if found.is_none() && space == Namespace::Macro && self.scope(scope).parent.is_none() {
            // An exported macro is in its crate's root, wherever it is written.
            self.load_modules(self.crate_of(scope));
            found = self.by_name(scope, name, space);
        }
        self.lookups.depth -= 1;
        // An answer from the middle of a search may have been cut short at a cycle, or by a scope that is half filled.
        if self.lookups.depth == 0 {
            self.lookups.searched.clear();
            self.lookups.known.extend((self.loading.depth == 0).then(|| (query, found.clone())));
        }
        found
    }

    pub(super) fn by_name(&mut self, scope: ScopeId, name: &Name, space: Namespace) -> Option<(Res, Reach)> {
        self.note_name(scope, name);
        let entries = self.scope(scope).names.get(name)?.clone();
        let found = entries.iter().rev().filter_map(|entry| self.entry(scope, entry, space));
        // What the library lacks is taken to be in every namespace, so it gives way to what surely is in this one.
        found.min_by_key(|(res, _)| matches!(res, Res::Unseen(_)))
    }

    pub(super) fn entry(&mut self, scope: ScopeId, entry: &Entry, space: Namespace) -> Option<(Res, Reach)> {
        match entry {
            Entry::Defined(own, res, reach) => (*own == space).then(|| (res.clone(), *reach)),
            Entry::Extern(name, reach) if space == Namespace::Type => {
                Some((self.extern_crate(self.crate_of(scope), name)?, *reach))
            }
            Entry::Imported(import) if !import.is_self || space == Namespace::Type => {
                Some((self.imported(scope, import, space)?, import.reach))
            }
            Entry::Extern(..) | Entry::Imported(_) => None,
        }
    }

    fn imported(&mut self, scope: ScopeId, import: &Rc<Import>, space: Namespace) -> Option<Res> {
        if let (Namespace::Macro, [name]) = (space, &import.path.segments[..])
            && let Some(id) = self.in_textual_scope(import.macros, name).filter(|_| import.path.root == Root::Here)
        {
            return Some(Res::Macro(id));
        }
        let key = (Rc::as_ptr(import), space);
        if self.lookups.following.contains(&key) {
            return None;
        }
        self.lookups.following.push(key);
        // This is a new question, for which the scopes that the old one has searched may still have an answer.
        let searched = std::mem::take(&mut self.lookups.searched);
        let found = self.follow(scope, &import.path, space, Usage::Import);
        self.lookups.searched = searched;
        self.lookups.following.pop();
        let is_a_namespace = |res: &Res| matches!(res, Res::Module(_) | Res::StandardModule(_));
        found.filter(|(res, left)| *left == 0 && (space == Namespace::Type || !is_a_namespace(res))).map(|(res, _)| res)
    }

    pub(super) fn glob_source(&mut self, scope: ScopeId, glob: &Rc<Import>) -> Option<Res> {
        if let Some(known) = self.lookups.glob_sources.get(&Rc::as_ptr(glob)) {
            return Some(known.clone());
        }
        // The source of one glob is looked for in the others, so a crate's own name is tried first. A glob can't hide
        // that from an import: rustc refuses it as ambiguous.
        glob.path.segments.first().inspect(|first| self.note_name(scope, first));
        let hides = |first: &Name| self.lexical(scope).iter().any(|it| self.scope(*it).names.contains_key(first));
        let first = glob.path.segments.first().filter(|first| glob.path.root == Root::Here && !hides(first));
        let is_extern =
            first.is_some_and(|it| &**it != "self" && self.extern_prelude(self.crate_of(scope), it).is_some());
        let source = match is_extern {
            true => {
                self.follow(
                    scope,
                    &SimplePath { root: Root::Global, ..glob.path.clone() },
                    Namespace::Type,
                    Usage::Import,
                )?
                .0
            }
            false => self.imported(scope, glob, Namespace::Type)?,
        };
        self.lookups.glob_sources.insert(Rc::as_ptr(glob), source.clone());
        Some(source)
    }

    fn by_glob(&mut self, query: &Query) -> Option<(Res, Reach)> {
        let (scope, name, space) = (query.0, &query.1, query.2);
        if self.scope(scope).globs.is_empty() || !self.lookups.searched.insert(query.clone()) {
            return None;
        }
        let mut brought = Vec::new();
        let mut superseded = Vec::new();
        let mut routes = 0;
        for glob in self.scope(scope).globs.clone() {
            let (found, earlier) = match self.glob_source(scope, &glob) {
                Some(Res::Module(source)) if !self.is_being_imported(source, name, space) => {
                    (self.in_module(source, name, space), self.superseded((source, name.clone(), space)))
                }
                Some(Res::StandardModule(source)) if let Some(res) = standard::member(&source, name, space) => {
                    self.glams.note_member(&source, name);
                    (Some((res, Reach::Everywhere)), Vec::new())
                }
                Some(Res::Item(item)) if let Some(res) = self.variant(item, name, space) => {
                    (Some((res, Reach::Everywhere)), Vec::new())
                }
                _ => continue,
            };
            // A glob brings what its own scope can see, and passes it on no further than it was meant to go.
            let pass = |(res, reach)| {
                let passed = if self.is_as_wide(reach, glob.reach) { glob.reach } else { reach };
                self.can_see(scope, reach).then_some((res, passed))
            };
            let before = brought.len() + superseded.len();
            brought.extend(found.and_then(pass));
            superseded.extend(earlier.into_iter().filter_map(pass));
            routes += usize::from(brought.len() + superseded.len() > before);
        }
        if routes == 1 && !brought.is_empty() {
            self.lookups.note_superseded(query, superseded);
        } else {
            let is_other = |(res, _): &(Res, Reach)| brought.iter().all(|(known, _)| known != res);
            let others: Vec<_> = superseded.into_iter().filter(is_other).collect();
            brought.extend(others.into_iter().map(|(res, reach)| (Res::Ambiguous(res.meanings().into()), reach)));
        }
        let best = brought.into_iter().reduce(|(known, wide), (res, reach)| match known {
            Res::Unseen(_) => (res, reach),
            _ => (known.or_else_by_glob(res), if self.is_as_wide(wide, reach) { wide } else { reach }),
        });
        if best.is_some() {
            self.lookups.searched.remove(query);
        }
        best
    }

    /// What a name meant in a module before rustc had expanded the macros.
    ///
    /// In `mod b { pub use crate::a::*; #[derive(Clone)] pub struct S; }`, `b::S` is `a::S` until the `derive` is
    /// expanded, and a `use b::*` may have taken that by then. The glob replaces it, but only if it can see the new
    /// `S`, and if no other glob has brought the name too. Otherwise the order of rustc's work decides.
    fn superseded(&mut self, query: Query) -> Vec<(Res, Reach)> {
        if self.scope(query.0).expanded_names.contains(&query.1) {
            let hidden = self.by_glob(&query);
            self.lookups.note_superseded(&query, hidden);
        }
        self.lookups.superseded.get(&query).cloned().unwrap_or_default()
    }

    /// Whether the lookup under way came through a scope's import of this name. That import hides the scope's globs,
    /// so a glob that leads back there brings nothing.
    fn is_being_imported(&self, scope: ScopeId, name: &Name, space: Namespace) -> bool {
        self.scope(scope).names.get(name).into_iter().flatten().any(
            |entry| matches!(entry, Entry::Imported(import) if self.lookups.following.contains(&(Rc::as_ptr(import), space))),
        )
    }

    fn is_as_wide(&self, reach: Reach, other: Reach) -> bool {
        match other {
            Reach::Everywhere => reach == other,
            Reach::Module(module) => self.can_see(module, reach),
        }
    }
}
