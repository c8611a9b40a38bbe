//! Tells from an entry point's tokens whether its types may be other than they look.

use super::*;
use crate::resolve::library;
use crate::source::Delimiter;

impl Map {
    /// Whether its options or its parameters have an alias, a new name for one of the library's types, an associated
    /// type or a macro.
    pub fn may_hide_types(&mut self, entry: DefId, options: &[Token]) -> bool {
        let def = self.def(entry);
        let after_name = def.tokens.iter().skip_while(|token| !token.is("fn"));
        let mut lists = after_name.filter_map(|token| token.inside(Delimiter::Parenthesis));
        self.has_alias(def.scope, options) || lists.any(|params| self.has_alias(def.scope, params))
    }

    fn has_alias(&mut self, scope: ScopeId, tokens: &[Token]) -> bool {
        let is_in_path = |colons: usize| colons > 0 && !tokens[colons - 1].is_punct('>');
        (0..tokens.len()).any(|at| match tokens[at].any_group() {
            // The rest of a path is not a path of its own.
            None if at >= 2 && tokens[at - 2..at].iter().all(|token| token.is_punct(':')) && is_in_path(at - 2) => {
                false
            }
            Some(group) => self.has_alias(scope, group.tokens()),
            None if tokens[at].is("as") || tokens[at].is_punct('!') => true,
            None => skim::path(&tokens[at..]).is_some_and(|(path, _)| self.is_alias(scope, &path)),
        })
    }

    fn is_alias(&mut self, scope: ScopeId, path: &SimplePath) -> bool {
        let Some(last) = path.segments.last() else { return false };
        match self.resolve_whole(scope, path, Namespace::Type) {
            Some(Res::Item(ItemRef::Source(id))) => self.def(id).kind == DefKind::Alias,
            Some(Res::Item(ItemRef::Library(chunk))) => library::find(last, Namespace::Type, |_| true) != Some(chunk),
            _ => false,
        }
    }
}
