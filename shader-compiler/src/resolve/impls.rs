//! Where a member may come from: the `impl`s of a type, and the traits in scope.

use super::Program;
use super::library::Owner;
use crate::diagnostic::{Error, Result, Span};
use crate::lang::LangItem;
use crate::map::{self, ItemRef, Map, Subject};
use crate::parse::ast::*;

impl Program {
    /// The `impl`s of a trait that may be for a type: the user's that pass the test, and then the library's.
    pub fn trait_impls(
        &mut self,
        trait_: ItemId,
        test: impl Fn(Subject) -> bool,
        type_name: &str,
    ) -> Result<Vec<ItemId>> {
        self.map.index_impls(Map::OWN);
        let Some(named) = self.on_map(trait_) else { return Ok(Vec::new()) };
        let mut impls =
            self.map.impls(Some(named), test).into_iter().map(|id| self.parsed_def(id)).collect::<Result<Vec<_>>>()?;
        if let ItemRef::Library(_) = named {
            impls.extend(self.library_impls(&self.item(trait_).name, type_name)?);
        }
        Ok(impls)
    }

    /// The inherent `impl`s that may be for a type or a `dyn` of the user's, and have a member of this name.
    pub fn inherent_impls(&mut self, adt: DefId, name: &str) -> Result<Vec<ItemId>> {
        let mut impls = self.map.impls(None, |subject| subject == Subject::Adt(adt) || subject == Subject::Other);
        impls.retain(|id| self.map.member(*id, name).is_some());
        impls.into_iter().map(|id| self.parsed_def(id)).collect()
    }

    /// The user's traits in a scope that have a member of this name, and then all of the library's that have.
    pub fn traits_with(&mut self, name: &str, scope: Option<ScopeId>) -> Result<Vec<ItemId>> {
        let mut traits = Vec::new();
        for item in scope.map(|scope| self.map.traits_in_scope(scope)).unwrap_or_default().iter() {
            if let ItemRef::Source(id) = &item.item
                && self.map.member(*id, name).is_some()
            {
                traits.push(self.parsed_def(*id)?);
            }
        }
        traits.extend(self.library_owners(name, Owner::Trait)?);
        Ok(traits)
    }

    pub fn is_in_scope(&mut self, trait_: ItemId, scope: ScopeId) -> bool {
        let item = self.item(trait_);
        item.is_library() && map::is_in_prelude(&item.name)
            || self
                .on_map(trait_)
                .is_some_and(|named| self.map.traits_in_scope(scope).iter().any(|it| it.item == named))
    }

    /// Refuses a call of a trait's member where it is not known whether the trait is in scope.
    pub fn refuse_ambiguous(&mut self, trait_: ItemId, scope: Option<ScopeId>, span: Span) -> Result<()> {
        let named = self.on_map(trait_);
        let name = &self.item(trait_).name;
        let traits = scope.map(|scope| self.map.traits_in_scope(scope)).unwrap_or_default();
        if traits.iter().any(|it| Some(it.item) == named && it.is_ambiguous) {
            return Err(Error::shader(
                span,
                format!("globs import several items named `{name}`; `use` this trait by its path"),
            ));
        }
        Ok(())
    }

    /// Refuses a struct or an enum that has an `impl Drop`.
    pub fn refuse_drop(&mut self, adt: ItemId) -> Result<()> {
        let Some(def) = self.item(adt).def else { return Ok(()) };
        let trait_ = self.lang_item(LangItem::Drop)?;
        match self.trait_impls(trait_, |subject| subject == Subject::Adt(def), "")?.pop() {
            Some(id) => {
                Err(Error::shader(self.item(id).span, "a shader doesn't run `Drop`; call a method of your own instead"))
            }
            None => Ok(()),
        }
    }
}
