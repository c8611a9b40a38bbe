//! An index of `impl`s. By coherence, one is in the crate of its trait or of one of its types, so a crate is indexed
//! once a shader uses a trait or a type of it.

use super::*;

#[derive(Default)]
pub(super) struct Impls {
    with_modules: FxHashSet<CrateId>,
    indexed: FxHashSet<CrateId>,
    seen: FxHashSet<DefId>,
    /// Inherent ones are under `None`.
    by_trait: FxHashMap<Option<ItemRef>, Vec<(DefId, Subject)>>,
}

/// What the tokens of an `impl` tell of its type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Adt(DefId),
    Scalar(Scalar),
    /// Anything else. Only parsing the `impl` can tell what it is for.
    Other,
}

impl Map {
    /// Reads every module of a crate.
    pub(super) fn load_modules(&mut self, krate: CrateId) {
        // A root that is still being filled may gain modules.
        if !self.impls.with_modules.contains(&krate) {
            self.impls.with_modules.insert(krate);
            self.all_defs(self.root(krate), &|_| false);
            if self.loading.depth > 0 {
                self.impls.with_modules.remove(&krate);
            }
        }
    }

    pub fn index_impls(&mut self, krate: CrateId) {
        if self.impls.indexed.insert(krate) {
            self.load_modules(krate);
            let macros = self.item_macros();
            let has_items = |token: &Token| {
                token
                    .any_group()
                    .map(|group| group.mentions())
                    .is_some_and(|it| it.items || it.macro_calls.may_share(macros))
            };
            for id in self.all_defs(self.root(krate), &has_items) {
                self.index_impl(id);
            }
        }
    }

    /// Adds an item to the index, if it is an `impl` that is not there yet.
    pub fn index_impl(&mut self, id: DefId) {
        let def = self.def(id);
        if def.kind != DefKind::Impl || !self.impls.seen.insert(id) {
            return;
        }
        let Some((_, header)) = skim::keyword(&def.tokens) else { return };
        let (generics, trait_, ty) = skim::impl_header(header);
        let mut named = |tokens: &[Token]| {
            let (path, _) = skim::path(tokens)?;
            let is_parameter = |name: &Name| generics.iter().any(|token| token.is(name));
            let is_plain = path.root != Root::Here || !is_parameter(&path.segments[0]);
            is_plain.then(|| self.resolve_whole(def.scope, &path, Namespace::Type)).flatten()
        };
        let subject = named(ty);
        let traits = match trait_.map(|tokens| self.resolve_whole(def.scope, &skim::path(tokens)?.0, Namespace::Type)) {
            None => vec![None],
            Some(found) => {
                let as_item = |res: &Res| if let Res::Item(item) = res { Some(Some(*item)) } else { None };
                found.iter().flat_map(Res::meanings).filter_map(as_item).collect()
            }
        };
        let subject_of = |res: &Res| match res {
            Res::Item(ItemRef::Source(id)) if self.def(*id).kind != DefKind::Alias => Subject::Adt(*id),
            Res::Scalar(scalar) => Subject::Scalar(*scalar),
            _ => Subject::Other,
        };
        let subjects = subject.map_or(vec![Subject::Other], |res| res.meanings().iter().map(subject_of).collect());
        for trait_ in traits {
            self.impls.by_trait.entry(trait_).or_default().extend(subjects.iter().map(|subject| (id, *subject)));
        }
    }

    /// Grows whenever the index does.
    pub fn impl_count(&self) -> usize {
        self.impls.seen.len()
    }

    /// The `impl`s of a trait, or with `None` the inherent ones, whose types pass the test.
    pub fn impls(&self, trait_: Option<ItemRef>, test: impl Fn(Subject) -> bool) -> Vec<DefId> {
        let all = self.impls.by_trait.get(&trait_).into_iter().flatten();
        all.filter(|(_, subject)| test(*subject)).map(|(id, _)| *id).collect()
    }
}
