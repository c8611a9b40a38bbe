//! The traits that are in scope.

use super::*;
use crate::resolve::library;

#[derive(Clone, Copy)]
pub struct InScope {
    pub item: ItemRef,
    /// Whether globs bring another item of its name too. rustc then keeps whichever it happens to resolve first.
    pub is_ambiguous: bool,
}

impl Map {
    /// The traits whose methods can be called in a scope, apart from the prelude's.
    pub fn traits_in_scope(&mut self, scope: ScopeId) -> Rc<[InScope]> {
        if let Some(known) = self.lookups.traits.get(&scope) {
            return known.clone();
        }
        let mut traits: Vec<InScope> = Vec::new();
        for scope in self.lexical(scope) {
            let mut names = Vec::new();
            let mut unnamed = Vec::new();
            self.list_names(scope, scope, &mut Vec::new(), &mut names, &mut unnamed);
            let with_doubt = |res: &Res| Vec::from_iter(res.meanings().iter().map(|one| (one.clone(), one != res)));
            let mut found: Vec<_> = unnamed.iter().flat_map(with_doubt).collect();
            names.sort();
            for same in names.chunk_by(|a, b| a == b) {
                let meaning = self.in_module(scope, &same[0], Namespace::Type);
                let mut meanings = meaning.map_or_else(Vec::new, |(res, _)| res.meanings().to_vec());
                if same.len() > 1 {
                    self.all_meanings(scope, &same[0], (&mut Vec::new(), &mut FxHashSet::default()), &mut meanings);
                }
                found.extend(meanings.iter().map(|res| (res.clone(), meanings.len() > 1)));
            }
            for (res, is_ambiguous) in found {
                let Res::Item(item) = res else { continue };
                match traits.iter_mut().find(|known| known.item == item) {
                    Some(known) => known.is_ambiguous &= is_ambiguous,
                    None => traits.extend(self.is_trait(item).then_some(InScope { item, is_ambiguous })),
                }
            }
        }
        self.lookups.traits.entry(scope).or_insert(traits.into()).clone()
    }

    /// Adds what each glob of a scope has for a name, unless the scope hides them. `path` has the scopes that led here.
    fn all_meanings(
        &mut self,
        scope: ScopeId,
        name: &Name,
        (path, seen): (&mut Vec<ScopeId>, &mut FxHashSet<ScopeId>),
        all: &mut Vec<Res>,
    ) {
        let own = self.by_name(scope, name, Namespace::Type);
        if let Some((res, reach)) = own {
            let is_new = path.iter().all(|user| self.can_see(*user, reach)) && !all.contains(&res);
            return all.extend(is_new.then_some(res));
        }
        if !seen.insert(scope) {
            return;
        }
        path.push(scope);
        for glob in self.scope(scope).globs.clone() {
            match path
                .iter()
                .all(|user| self.can_see(*user, glob.reach))
                .then(|| self.glob_source(scope, &glob))
                .flatten()
            {
                Some(Res::Module(source)) => self.all_meanings(source, name, (path, seen), all),
                Some(Res::StandardModule(source)) => {
                    all.extend(standard::member(&source, name, Namespace::Type).filter(|res| !all.contains(res)))
                }
                _ => {}
            }
        }
        path.pop();
    }

    fn is_trait(&self, item: ItemRef) -> bool {
        match item {
            ItemRef::Source(id) => self.defs[id.0 as usize].kind == DefKind::Trait,
            ItemRef::Library(chunk) => library::is_trait(chunk),
        }
    }

    /// Lists the names under which `from` may get a trait through a scope, and the traits that it gets as `_`.
    fn list_names(
        &mut self,
        scope: ScopeId,
        from: ScopeId,
        seen: &mut Vec<ScopeId>,
        names: &mut Vec<Name>,
        unnamed: &mut Vec<Res>,
    ) {
        if seen.contains(&scope) {
            return;
        }
        seen.push(scope);
        self.load(scope);
        let may_be_trait = |entry: &Entry| match entry {
            Entry::Defined(_, res, _) => matches!(res, Res::Item(item) if self.is_trait(*item)),
            Entry::Imported(import) => self.can_see(from, import.reach),
            Entry::Extern(..) => false,
        };
        let mut own: Vec<_> = self
            .scope(scope)
            .names
            .iter()
            .filter(|(_, all)| all.iter().any(may_be_trait))
            .map(|(name, _)| name.clone())
            .collect();
        own.sort();
        names.extend(own.into_iter().filter(|name| &**name != "_"));
        for entry in self.scope(scope).names.get("_").cloned().unwrap_or_default() {
            unnamed.extend(
                self.entry(scope, &entry, Namespace::Type)
                    .filter(|(_, reach)| self.can_see(from, *reach))
                    .map(|(res, _)| res),
            );
        }
        for glob in self.scope(scope).globs.clone() {
            match self.can_see(from, glob.reach).then(|| self.glob_source(scope, &glob)).flatten() {
                Some(Res::Module(source)) => self.list_names(source, from, seen, names, unnamed),
                Some(Res::StandardModule(source)) => names.extend(standard::traits(&source)),
                _ => {}
            }
        }
    }
}
