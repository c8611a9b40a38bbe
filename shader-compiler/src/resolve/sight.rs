//! What can be seen from where: privacy, the traits in scope, and how the expansion can name an item.

use super::walk::Miss;
use super::{Program, Res, ambient};
use crate::OuterPath;
use crate::diagnostic::{Span, UnitId};
use crate::parse::ast::{ItemId, ItemKind, Reach, ScopeId};
use crate::parse::tree::{ScopeKind, Target};

/// Whether a trait's methods can be called in a scope.
pub enum Presence {
    Yes,
    No,
    /// Only if this path, which leaves the unit, names it.
    Outside(OuterPath),
}

impl Program<'_> {
    /// Whether the item `user` can see something of `unit` that has this reach.
    pub fn can_see(&self, user: ItemId, unit: UnitId, reach: Reach) -> bool {
        let user = &self.tree.items[user.0 as usize];
        let is_in_nested = |module, (scope, extent): &(ScopeId, [Span; 2])| {
            let [first, last] = extent.map(|end| self.locate(end));
            self.tree.is_inside(Some(*scope), module) && (first..=last).contains(&self.locate(user.span))
        };
        match reach {
            Reach::Everywhere => true,
            Reach::Crate => self.unit(unit).map(|it| it.krate) == self.unit(user.span.unit).map(|it| it.krate),
            Reach::Module(module) => {
                self.tree.is_inside(user.scope, module) || self.tree.nested.iter().any(|it| is_in_nested(module, it))
            }
        }
    }

    pub fn presence(&mut self, trait_: ItemId, scope: ScopeId) -> Presence {
        let item = self.item(trait_);
        if item.span.is_library() && ambient::is_std_prelude(&item.name) {
            return Presence::Yes;
        }
        let (mut imports, mut next) = (Vec::new(), Some(scope));
        while let Some((id, scope)) = next.map(|id| (id, self.tree.scope(id))) {
            for entry in &scope.entries {
                if let Target::Import(path) = &entry.target {
                    imports.push((id, path.clone()));
                }
            }
            next = scope.parent.filter(|_| scope.kind == ScopeKind::Block);
        }
        let is_written = item.span.is_library()
            && self.unit(self.tree.scope(scope).unit).is_some_and(|unit| starts_a_path(&unit.text, &item.name));
        let is_it = |res: &Res| *res == Res::Item(trait_);
        match self.peek(scope, std::slice::from_ref(&item.name), is_written) {
            Ok(found) if is_it(&found.res) => Presence::Yes,
            _ if imports.iter().any(|(scope, path)| self.peek(*scope, path, true).is_ok_and(|it| is_it(&it.res))) => {
                Presence::Yes
            }
            Err(Miss::Outer(path)) => Presence::Outside(path),
            _ => Presence::No,
        }
    }

    /// A path to a user's item from where the unit being compiled stands, if one is known.
    pub fn path_to(&self, id: ItemId) -> Option<OuterPath> {
        let item = self.item(id);
        let (mut inner, mut segments) = (item.clone(), Vec::new());
        while let Some(scope) = inner.scope.filter(|scope| self.tree.scope(*scope).kind != ScopeKind::Site) {
            segments.insert(0, inner.name.to_string());
            inner = self.tree.items.iter().find(|it| matches!(it.kind, ItemKind::Mod(own) if own == scope))?.clone();
        }
        if item.span.unit == UnitId::OWN {
            let is_reachable = matches!(segments.len(), 1 | 2) && !matches!(item.reach, Reach::Module(_));
            segments.insert(0, "self".into());
            return is_reachable.then(|| OuterPath { globs: Vec::new(), segments });
        }
        segments.insert(0, self.unit(item.span.unit)?.id.clone());
        let target = segments.join("::");
        Some(OuterPath::from_key(&self.unit(UnitId::OWN)?.links.iter().find(|link| link.target == target)?.key))
    }
}

/// Whether the text has this word somewhere other than after `::`.
fn starts_a_path(text: &str, word: &str) -> bool {
    let is_letter = |it: char| it.is_alphanumeric() || it == '_';
    text.match_indices(word).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        !before.ends_with(is_letter) && !before.trim_end().ends_with("::") && !after.starts_with(is_letter)
    })
}
