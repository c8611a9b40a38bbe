//! Finds where in the crate the item is that rustc handed to `#[shader]`. A macro is told only its tokens and their
//! places, so the item is the one on the map that has the same tokens. One that is not on the map, because a procedural
//! macro wrote or changed it, is added to the scope around its place.

use super::*;
use crate::diagnostic::Context;
use crate::source::*;

#[derive(Default)]
pub(super) struct Sites {
    /// The items that have an attribute, by name.
    by_name: FxHashMap<Name, Vec<Candidate>>,
    depth: Option<Depth>,
    /// The scopes that have an item which is not on disk. The imports that came with it can't be seen.
    off_disk: Vec<ScopeId>,
    added: FxHashMap<(ScopeId, Name), DefId>,
    /// Those items, and the items in those of them that are modules.
    off_disk_items: Vec<DefId>,
}

/// An item, and its leaves once they are needed.
type Candidate = (DefId, OnceCell<Vec<Leaf>>);

/// Which bodies have been searched.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Depth {
    WithItems,
    WithMacroCalls,
}

/// A token's text and place. A group has one for each of its ends.
pub type Leaf = (Name, Span);

/// The tokens in a row, without the doc comments, which only rustc has as tokens.
fn leaves(tokens: &[Token], all: &mut Vec<Leaf>) {
    let tokens = opened(tokens, |_| false);
    let mut rest = &tokens[..];
    while let [token, after @ ..] = rest {
        let is_doc = |token: &Token| {
            token
                .inside(Delimiter::Bracket)
                .is_some_and(|it| opened(it, |_| false).first().is_some_and(|it| it.is("doc")))
        };
        let bang = usize::from(after.first().is_some_and(|next| next.is_punct('!')));
        if token.is_punct('#') && after.get(bang).is_some_and(is_doc) {
            rest = &after[bang + 1..];
            continue;
        }
        let text: Name = match &token.kind {
            TokenKind::Ident(text) | TokenKind::Literal(text) => text.clone(),
            TokenKind::DollarCrate(_) => "$crate".into(),
            TokenKind::Punct(character, _) => character.to_string().into(),
            TokenKind::Group(_) => "(".into(),
        };
        all.push((text, token.span));
        if let Some(group) = token.any_group() {
            leaves(group.tokens(), all);
            all.push((")".into(), Span { at: group.end, ..token.span }));
        }
        rest = after;
    }
}

/// The leaves of an item's options, and of the item from its visibility on.
pub fn leaves_of(options: &[Token], item: &[Token]) -> Vec<Leaf> {
    let mut all = Vec::new();
    leaves(options, &mut all);
    leaves(skim::attributes(&opened(item, |_| false), false).1, &mut all);
    all
}

impl Map {
    /// The items that these tokens may be. There are several if a macro writes the same tokens in several places.
    /// `attribute` is where the `#[shader]` is.
    pub fn sites_of(&mut self, options: &[Token], item: &[Token], attribute: Span) -> Vec<DefId> {
        let item = opened(item, |it| matches!(it, Fragment::Expr));
        let tokens = skim::attributes(&item, false).1;
        let name = match skim::keyword(&tokens[skim::visibility_len(tokens)..]) {
            Some((skim::Keyword::Def(DefKind::Impl), _)) => Some("impl".into()),
            Some((skim::Keyword::Def(_) | skim::Keyword::Mod, [name, ..])) => name.name(),
            _ => None,
        };
        let Some(name) = name else { return Vec::new() };
        let wanted = leaves_of(options, tokens);
        let least = if attribute.context == Context::ROOT { Depth::WithItems } else { Depth::WithMacroCalls };
        for depth in [least, Depth::WithMacroCalls] {
            self.index_sites(depth);
            let agreement = |(id, known): &Candidate| {
                let def = self.def(*id);
                let own_options = def.attribute("shader").map_or(options, Attribute::arguments);
                let found = known.get_or_init(|| leaves_of(own_options, &def.tokens));
                let is_in_place = |(a, b): &(&Leaf, &Leaf)| (a.1.file, a.1.at) == (b.1.file, b.1.at);
                let is_same = found.len() == wanted.len() && found.iter().zip(&wanted).all(|(a, b)| a.0 == b.0);
                is_same.then(|| (found.iter().zip(&wanted).filter(is_in_place).count(), *id))
            };
            let alike: Vec<_> = self.sites.by_name.get(&name).into_iter().flatten().filter_map(agreement).collect();
            if let Some(best) =
                alike.iter().map(|(places, _)| *places).max().filter(|best| *best > 0 || self.is_doctest())
            {
                return alike.into_iter().filter(|(places, _)| *places == best).map(|(_, id)| id).collect();
            }
        }
        self.add_off_disk(&item, attribute)
    }

    /// The modules, the functions and the `impl`s around a scope.
    #[cfg(feature = "reload")]
    pub fn full_path(&self, scope: ScopeId) -> String {
        let mut path = Vec::new();
        for scope in self.outwards(scope).map(|id| self.scope(id)) {
            // Blocks inside one another have one owner.
            let is_outermost = scope.parent.is_none_or(|parent| self.scope(parent).owner != scope.owner);
            let owner = scope.owner.filter(|_| is_outermost).map(|id| self.def(id));
            path.extend(
                scope.module_name.iter().chain(owner.as_ref().map(|def| &def.name)).map(|name| name.to_string()),
            );
            let parent = owner.and_then(|def| def.parent).map(|id| self.def(id));
            path.extend(parent.map(|def| format!("<{}>", text_of(&def.tokens[..def.tokens.len() - 1]))));
        }
        path.reverse();
        path.join("::")
    }

    /// The item with `#[shader(...)]` that has this name and this full path, unless there are several.
    #[cfg(feature = "reload")]
    pub fn entry_point_at(&mut self, path: &str, name: &str, in_macro_calls: bool) -> Option<DefId> {
        self.index_sites(if in_macro_calls { Depth::WithMacroCalls } else { Depth::WithItems });
        let named = self.sites.by_name.get(name)?.iter().map(|(id, _)| *id);
        let mut found =
            named.filter(|id| self.def(*id).is_entry_point() && self.full_path(self.def(*id).scope) == path);
        found.next().filter(|_| found.next().is_none())
    }

    /// Whether the search for marked items has gone into the macro calls in bodies.
    #[cfg(feature = "reload")]
    pub fn has_searched_macro_calls(&self) -> bool {
        self.sites.depth == Some(Depth::WithMacroCalls)
    }

    /// Whether rustc can resolve an attribute's name before it has expanded the crate's other macros. A path through
    /// one of the crate's own modules has to wait for the macros there.
    pub fn is_named_at_once(&self, attribute: &Attribute) -> bool {
        let is_extern = |path: &[Name]| {
            self.config(Self::OWN).dependencies.iter().any(|(name, _)| path.first().is_some_and(|it| **it == **name))
        };
        let [name] = &attribute.path[..] else { return is_extern(&attribute.path) };
        let mut entries = self
            .scopes
            .iter()
            .filter(|scope| scope.krate == Self::OWN)
            .filter_map(|scope| scope.names.get(name))
            .flatten();
        entries.all(|entry| !matches!(entry, Entry::Imported(import) if !is_extern(&import.path.segments)))
    }

    pub fn is_doctest(&self) -> bool {
        self.rustc.input.as_ref().is_some_and(|input| input.as_os_str() == "-")
    }

    fn index_sites(&mut self, depth: Depth) {
        if self.sites.depth >= Some(depth) {
            return;
        }
        self.sites.depth = Some(depth);
        let enters = |token: &Token| {
            let mentions = token.any_group().map(|group| group.mentions()).unwrap_or_default();
            mentions.items || mentions.macro_calls != MacroNames::default() && depth == Depth::WithMacroCalls
        };
        self.sites.by_name.clear();
        let root = self.root(Self::OWN);
        let all =
            if depth == Depth::WithItems { self.all_defs(root, &enters) } else { self.all_written_defs(root, &enters) };
        for id in all {
            let def = self.def(id);
            if !def.attributes.is_empty() {
                self.sites.by_name.entry(def.name.clone()).or_default().push((id, OnceCell::new()));
            }
        }
    }

    fn add_off_disk(&mut self, item: &[Token], attribute: Span) -> Vec<DefId> {
        let (scope, macros) = self.scope_around(attribute);
        let first = self.scope(scope).defs.len();
        self.fill(&load::Place { is_marked: true, ..self.place_at(scope, attribute) }, item, macros);
        self.sites.off_disk.push(scope);
        self.forget_lookups();
        let added = self.scope(scope).defs[first..].to_vec();
        for id in &added {
            self.doubt_namesakes(*id);
            let inside = match self.def(*id).kind {
                DefKind::Module(module) => self.all_defs(module, &|_| true),
                _ => vec![*id],
            };
            self.sites.off_disk_items.push(*id);
            self.sites.off_disk_items.extend(inside.iter().filter(|inner| *inner != id));
            inside.into_iter().for_each(|id| self.index_impl(id));
        }
        added
    }

    /// Two items of one name that are not on disk stand in modules or blocks that can't be seen, so the name may be
    /// either's.
    fn doubt_namesakes(&mut self, id: DefId) {
        let def = self.def(id);
        let Some(earlier) = self.sites.added.insert((def.scope, def.name.clone()), id) else { return };
        if def.kind != DefKind::Impl && text_of(&self.def(earlier).tokens) != text_of(&def.tokens) {
            let reason = "a procedural macro writes several items of that name; give each its own".into();
            let unseen = Res::Unseen(Unseen { path: def.name.clone(), reason: Some(reason) });
            let entries = [Namespace::Type, Namespace::Value]
                .map(|space| Entry::Defined(space, unseen.clone(), Reach::Everywhere));
            self.scope_mut(def.scope).names.insert(def.name.clone(), entries.into());
        }
    }

    /// The innermost scope whose text has this place, and the macros that are in scope at about there.
    fn scope_around(&mut self, place: Span) -> (ScopeId, MacroScope) {
        let holds = |token: &Token| token.span.file == place.file && (token.span.at..token.end()).contains(&place.at);
        self.all_defs(self.root(Self::OWN), &holds);
        let own = (0..self.scopes.len() as u32).map(ScopeId).filter(|id| self.crate_of(*id) == Self::OWN);
        let start = |id: ScopeId| {
            let (file, text) = self.scope(id).extent.clone()?;
            (file == place.file && text.contains(&place.at)).then_some((text.start, id))
        };
        let scope = own.filter_map(start).max_by_key(|(start, _)| *start).map_or(self.root(Self::OWN), |(_, id)| id);
        (scope, self.scope(scope).macros_at_end.unwrap_or_default())
    }

    /// The items that only rustc's tokens show.
    pub fn off_disk_items(&self) -> &[DefId] {
        &self.sites.off_disk_items
    }

    fn is_off_disk(&self, scope: ScopeId) -> bool {
        self.outwards(scope).any(|scope| self.sites.off_disk.contains(&scope))
    }

    /// Beside an item that is not on disk, a name that nothing else has can only come from the runtime's prelude.
    pub(super) fn off_disk_name(&self, scope: ScopeId, name: &Name, space: Namespace) -> Option<Res> {
        standard::member("shader_runtime::prelude", name, space).filter(|_| self.is_off_disk(scope))
    }
}
