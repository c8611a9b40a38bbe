//! Enters the items of a module or a block in the map.

use std::collections::hash_map;
use std::path::{Path, PathBuf};

use super::skim::{self, Keyword};
use super::*;
use crate::source::*;

#[derive(Default)]
pub(super) struct Loading {
    /// How many scopes are being filled, each for the sake of the one before.
    pub depth: u32,
    /// The blocks that have scopes, by their groups, which are kept so that no other gets the same address.
    blocks: FxHashMap<(*const Group, ScopeId), (Rc<Group>, ScopeId)>,
    members: FxHashMap<DefId, Vec<DefId>>,
    /// The modules that start with `#![macro_use]`, which shows only once they are read.
    pub macro_modules: Vec<ScopeId>,
}

/// Where items go.
#[derive(Clone)]
pub(super) struct Place {
    pub scope: ScopeId,
    /// The trait or the `impl`, if they are its members.
    pub parent: Option<DefId>,
    /// Where the files of modules are, and what a `#[path]` starts from.
    pub folder: Rc<Path>,
    pub path_base: Rc<Path>,
    pub is_marked: bool,
    /// Whether to pass over the items without `#[shader]`, apart from modules and imports.
    pub takes_only_marked: bool,
    /// How many macro calls have led here.
    pub depth: u32,
}

pub(super) struct Unloaded {
    place: Place,
    contents: Contents,
    macros: MacroScope,
}

pub(super) enum Contents {
    File(PathBuf),
    Tokens(Tokens),
}

/// More modules than this inside one another can only be a file that includes itself.
const MAX_NESTING: usize = 128;

/// The common attributes that are no macros. Any other is taken to be one.
const INERT: [&str; 9] = ["doc", "cfg", "allow", "expect", "inline", "must_use", "repr", "path", "macro_use"];

impl Place {
    /// A file that owns its folder, as `mod.rs` does, has its modules beside it. Any other has them under its name.
    pub fn of_file(scope: ScopeId, file: &Path, owns_folder: bool) -> Self {
        let path_base: Rc<Path> = file.parent().unwrap_or(Path::new("")).into();
        let folder = if owns_folder { path_base.clone() } else { file.with_extension("").into() };
        Self { scope, parent: None, folder, path_base, is_marked: false, takes_only_marked: false, depth: 0 }
    }

    /// The same place, for the items of a file that is included there.
    pub fn in_file(self, file: &Path) -> Self {
        let Self { folder, path_base, .. } = Self::of_file(self.scope, file, true);
        Self { folder, path_base, ..self }
    }
}

impl Map {
    pub(super) fn defer(&mut self, place: Place, contents: Contents, macros: MacroScope) {
        let scope = place.scope;
        self.scope_mut(scope).unloaded = Some(Unloaded { place, contents, macros });
    }

    /// Reads a module, unless it has been.
    pub(super) fn load(&mut self, scope: ScopeId) {
        let Some(Unloaded { place, contents, mut macros }) = self.scope_mut(scope).unloaded.take() else { return };
        let krate = self.crate_of(scope);
        let role = if krate == Self::OWN { FileRole::OwnModule } else { FileRole::Other(krate) };
        let tokens = match contents {
            _ if self.outwards(scope).count() > MAX_NESTING => {
                Err(format!("modules nest more than {MAX_NESTING} deep"))
            }
            Contents::Tokens(tokens) => Ok(tokens),
            Contents::File(path) => self.read(&path, role),
        };
        match tokens.and_then(|tokens| Ok((self.settled(krate, &skim::attributes(&tokens, true).0)?, tokens))) {
            Ok((Some(attributes), tokens)) => {
                self.loading.macro_modules.extend(attributes.iter().any(|it| it.is("macro_use")).then_some(scope));
                macros = self.fill_scope(&place, &tokens, macros);
            }
            Ok((None, _)) => {}
            Err(reason) => self.blind(scope, reason),
        }
        self.scope_mut(scope).macros_at_end = Some(macros);
    }

    /// As `fill`, with all the tokens of a scope.
    fn fill_scope(&mut self, place: &Place, tokens: &[Token], macros: MacroScope) -> MacroScope {
        let extent =
            tokens.first().zip(tokens.last()).map(|(first, last)| (first.span.file, first.span.at..last.end()));
        self.scope_mut(place.scope).extent = extent;
        self.fill(place, tokens, macros)
    }

    pub(super) fn blind(&mut self, scope: ScopeId, reason: String) {
        self.scope_mut(scope).blind_spot.get_or_insert(reason.into());
    }

    /// Enters items, and then expands the macro calls among them. Returns the macros in scope after them.
    pub(super) fn fill(&mut self, place: &Place, tokens: &[Token], mut macros: MacroScope) -> MacroScope {
        let tokens =
            opened(tokens, |it| matches!(it, Fragment::Expr | Fragment::Ty | Fragment::Pat | Fragment::PatParam));
        let mut calls = Vec::new();
        self.loading.depth += 1;
        for item in skim::items(&tokens) {
            let (mut brackets, tokens) = skim::attributes(item, false);
            let body = tokens.last().filter(|last| last.is_braces() && skim::macro_call(tokens).is_none());
            if let Some(body) = body.and_then(Token::any_group).filter(|body| body.mentions().items) {
                brackets.extend(skim::attributes(body.tokens(), true).0);
            }
            match self.settled(self.crate_of(place.scope), &brackets) {
                Ok(Some(attributes)) => self.enter(place, attributes, tokens, &mut macros, &mut calls),
                Ok(None) => {}
                Err(reason) => self.enter_unknown(place, tokens, reason),
            }
        }
        self.expand_calls(calls);
        self.loading.depth -= 1;
        macros
    }

    /// An item that `cfg` may or may not leave in.
    fn enter_unknown(&mut self, place: &Place, tokens: &[Token], reason: String) {
        let after_keyword = skim::keyword(&tokens[skim::visibility_len(tokens)..]).map(|(_, rest)| rest);
        if let Some(name) = after_keyword.and_then(|rest| rest.first()?.name()).filter(|_| place.parent.is_none()) {
            let unseen = Res::Unseen(Unseen { path: name.clone(), reason: Some(reason.as_str().into()) });
            for space in [Namespace::Type, Namespace::Value] {
                self.define(place.scope, name.clone(), Entry::Defined(space, unseen.clone(), Reach::Everywhere));
            }
        }
        self.blind(place.scope, reason);
    }

    pub(super) fn define(&mut self, scope: ScopeId, name: Name, entry: Entry) {
        self.scope_mut(scope).names.entry(name).or_default().push(entry);
    }

    fn enter(
        &mut self,
        place: &Place,
        attributes: Vec<Attribute>,
        tokens: &[Token],
        macros: &mut MacroScope,
        calls: &mut Vec<macros::Call>,
    ) {
        let (visibility, after) = tokens.split_at(skim::visibility_len(tokens));
        let Some((keyword, rest @ [first, ..])) = skim::keyword(after) else { return };
        let scope = place.scope;
        let reach = self.reach(place.scope, visibility);
        let has = |name| attributes.iter().any(|attribute| attribute.is(name));
        let is_marked = place.is_marked || has("shader");
        let is_expanded = place.depth > 0 || attributes.iter().any(|it| !INERT.iter().any(|name| it.is(name)));
        let kind = match keyword {
            Keyword::Def(_) if place.takes_only_marked && !is_marked => return,
            Keyword::Def(kind) => kind,
            Keyword::Mod => {
                let module = self.declare_module(&Place { is_marked, ..place.clone() }, &attributes, rest, *macros);
                calls.extend(has("macro_use").then(|| self.defer_macros(macros, macros::Source::Module(module))));
                DefKind::Module(module)
            }
            Keyword::Use => {
                let root = Import {
                    path: SimplePath { root: Root::Here, segments: Vec::new() },
                    reach,
                    macros: *macros,
                    is_self: false,
                    is_expanded,
                };
                return self.import(scope, root, &opened(&rest[..rest.len() - 1], |_| false));
            }
            Keyword::ExternCrate => return self.extern_item(scope, rest, reach, has("macro_use")),
            Keyword::ExternBlock => return self.foreign_items(scope, first),
            Keyword::MacroRules => return self.define_macro(scope, &attributes, rest, macros),
            Keyword::MacroCall => {
                let source = macros::Source::Call(place.clone(), after.to_vec());
                return calls.push(self.defer_macros(macros, source));
            }
        };
        let (name, span) = match first.name() {
            Some(name) if kind != DefKind::Impl => (name, first.span),
            _ => ("impl".into(), after[0].span),
        };
        let Place { parent, .. } = *place;
        if is_expanded && parent.is_none() {
            self.scope_mut(scope).expanded_names.insert(name.clone());
        }
        let tokens = tokens.to_vec();
        self.add_def(Def { kind, name, span, scope, macros: *macros, parent, reach, attributes, tokens, is_marked });
    }

    pub(super) fn add_def(&mut self, def: Def) -> DefId {
        let id = DefId(self.defs.len() as u32);
        let def = Rc::new(def);
        self.defs.push(def.clone());
        if let Some(parent) = def.parent {
            self.loading.members.entry(parent).or_default().push(id);
            return id;
        }
        self.scope_mut(def.scope).defs.push(id);
        if let DefKind::Module(module) = def.kind {
            self.scope_mut(module).declaration = Some(id);
        }
        let (spaces, res): (&[_], _) = match def.kind {
            DefKind::Impl => (&[], Res::Item(ItemRef::Source(id))),
            DefKind::Module(module) => (&[Namespace::Type], Res::Module(module)),
            DefKind::Fn | DefKind::Const | DefKind::Static => (&[Namespace::Value], Res::Item(ItemRef::Source(id))),
            DefKind::Struct if !def.tokens[def.tokens.len() - 1].is_braces() => {
                (&[Namespace::Type, Namespace::Value], Res::Item(ItemRef::Source(id)))
            }
            _ => (&[Namespace::Type], Res::Item(ItemRef::Source(id))),
        };
        for space in spaces {
            self.define(def.scope, def.name.clone(), Entry::Defined(*space, res.clone(), def.reach));
        }
        id
    }

    /// What a visibility means in a scope.
    pub fn reach(&mut self, scope: ScopeId, visibility: &[Token]) -> Reach {
        let own = self.module_around(scope);
        let Some(restriction) = visibility.get(1).and_then(|it| it.inside(Delimiter::Parenthesis)) else {
            return if visibility.is_empty() { Reach::Module(own) } else { Reach::Everywhere };
        };
        let names = opened(restriction, |_| false).iter().filter_map(Token::name).collect::<Vec<_>>();
        let step = |module: ScopeId, name: &Name| match &**name {
            "in" | "self" => module,
            "crate" => self.root(self.crate_of(own)),
            "super" => self.scope(module).parent.map_or(module, |parent| self.module_around(parent)),
            // The module that it names is one of those around the item.
            _ => self.outwards(own).find(|it| self.scope(*it).parent == Some(module)).unwrap_or(module),
        };
        Reach::Module(names.iter().fold(own, step))
    }

    fn declare_module(
        &mut self,
        outer: &Place,
        attributes: &[Attribute],
        rest: &[Token],
        macros: MacroScope,
    ) -> ScopeId {
        let name = rest[0].name().unwrap_or_default();
        let scope = self.add_scope(self.crate_of(outer.scope), Some(outer.scope), Some(name.clone()));
        let given = attributes.iter().find(|it| it.is("path")).and_then(|it| it.tokens.last()?.string());
        let given = given.map(|path| outer.path_base.join(path));
        let (place, contents) = match (rest[rest.len() - 1].inside(Delimiter::Brace), given) {
            (Some(inside), given) => {
                let folder: Rc<Path> = given.unwrap_or_else(|| outer.folder.join(&*name)).into();
                (Place { scope, path_base: folder.clone(), folder, ..outer.clone() }, Contents::Tokens(inside.clone()))
            }
            (None, Some(file)) => (Place::of_file(scope, &file, true), Contents::File(file)),
            (None, None) => {
                let beside = outer.folder.join(format!("{name}.rs"));
                let owns_folder = !self.sources.folder.join(&beside).exists();
                let file = if owns_folder { outer.folder.join(&*name).join("mod.rs") } else { beside.clone() };
                if owns_folder && !self.sources.folder.join(&file).exists() {
                    // The missing file may yet come in either place.
                    _ = self.read(&beside, FileRole::Other(self.crate_of(scope)));
                }
                (Place::of_file(scope, &file, owns_folder), Contents::File(file))
            }
        };
        self.defer(place, contents, macros);
        scope
    }

    /// Enters a tree of imports, whose paths go on from that of `outer`.
    fn import(&mut self, scope: ScopeId, mut outer: Import, mut tokens: &[Token]) {
        loop {
            let is_first = outer.path.segments.is_empty() && outer.path.root == Root::Here;
            let [first, rest @ ..] = tokens else { break };
            match (&first.kind, first.name()) {
                (TokenKind::Punct(':', _), _) if is_first => outer.path.root = Root::Global,
                (TokenKind::Punct('*', _), _) => return self.scope_mut(scope).globs.push(Rc::new(outer)),
                (TokenKind::DollarCrate(krate), _) => outer.path.root = Root::Crate(*krate),
                (TokenKind::Group(group), _) => {
                    for part in split_commas(&opened(group.tokens(), |_| false)) {
                        self.import(scope, Import { path: outer.path.clone(), ..outer }, part);
                    }
                    return;
                }
                _ if first.is("as") => break,
                _ if first.is("self") && !is_first => outer.is_self = true,
                (_, name) => outer.path.segments.extend(name),
            }
            tokens = rest;
        }
        if let Some(name) = tokens.last().and_then(Token::name).or(outer.path.segments.last().cloned()) {
            let old = outer.path.segments.last().filter(|old| **old != name);
            self.macros.renamed.extend(old.map(|old| (name.clone(), old.clone())));
            self.scope_mut(scope).expanded_names.extend(outer.is_expanded.then(|| name.clone()));
            self.define(scope, name, Entry::Imported(Rc::new(outer)));
        }
    }

    /// `rest` is what follows `extern crate`.
    fn extern_item(&mut self, scope: ScopeId, rest: &[Token], reach: Reach, imports_macros: bool) {
        let (Some(name), Some(new_name)) = (rest[0].name(), rest.iter().rev().find_map(Token::name)) else { return };
        let krate = self.crate_of(scope);
        if scope == self.root(krate) {
            self.krate(krate).renamed.push((name.clone(), new_name.clone()));
            self.krate(krate).macro_imports.extend(imports_macros.then(|| name.clone()));
        }
        self.define(scope, new_name, Entry::Extern(name, reach));
    }

    fn foreign_items(&mut self, scope: ScopeId, braces: &Token) {
        let tokens = braces.inside(Delimiter::Brace).map_or(&[][..], |inside| inside);
        let names = tokens.windows(2).filter(|pair| matches!(pair[0].word(), Some("fn" | "static" | "mut")));
        for name in names.filter_map(|pair| pair[1].name()) {
            let unseen = Unseen { path: name.clone(), reason: Some("it is foreign code; write it in Rust".into()) };
            self.define(scope, name, Entry::Defined(Namespace::Value, Res::Unseen(unseen), Reach::Everywhere));
        }
    }

    /// The scope of a block in a body.
    pub fn block(&mut self, braces: &Token, outer: ScopeId, macros: MacroScope) -> ScopeId {
        let group = braces.any_group().expect("a block has braces");
        if let Some((_, known)) = self.loading.blocks.get(&(Rc::as_ptr(group), outer)) {
            return *known;
        }
        let scope = self.add_scope(self.crate_of(outer), Some(outer), None);
        self.loading.blocks.insert((Rc::as_ptr(group), outer), (group.clone(), scope));
        let macros = self.fill_scope(&self.place_at(scope, braces.span), group.tokens(), macros);
        self.scope_mut(scope).macros_at_end = Some(macros);
        scope
    }

    pub(super) fn place_at(&self, scope: ScopeId, span: Span) -> Place {
        Place::of_file(scope, self.sources.path(self.sources.outermost(span).file), true)
    }

    /// The members of a trait or an `impl`.
    pub fn members(&mut self, id: DefId) -> &[DefId] {
        if let hash_map::Entry::Vacant(members) = self.loading.members.entry(id) {
            members.insert(Vec::new());
            let def = self.def(id);
            if let Some(inside) = def.tokens.last().and_then(|last| last.inside(Delimiter::Brace)) {
                let place = Place { parent: Some(id), is_marked: def.is_marked, ..self.place_at(def.scope, def.span) };
                self.fill(&place, inside, def.macros);
            }
        }
        &self.loading.members[&id]
    }

    pub fn member(&mut self, parent: DefId, name: &str) -> Option<DefId> {
        self.members(parent);
        self.note_name(self.def(parent).scope, name);
        self.loading.members[&parent].iter().copied().find(|member| *self.defs[member.0 as usize].name == *name)
    }

    /// The items of a module or a block.
    pub fn defs_in(&mut self, scope: ScopeId) -> Vec<DefId> {
        self.load(scope);
        self.scope(scope).defs.clone()
    }
}
