//! Tells from an entry point's tokens whether its types may be other than they look.

use super::*;
use crate::resolve::library;
use crate::source::Delimiter;

impl Map {
    /// Whether its options or its parameters have an alias, a new name for one of the library's types, an associated
    /// type or a macro, or a type of the user's that is not plain data.
    pub fn may_hide_types(&mut self, entry: DefId, options: &[Token]) -> bool {
        let def = self.def(entry);
        let after_name = def.tokens.iter().skip_while(|token| !token.is("fn"));
        let mut lists = after_name.filter_map(|token| token.inside(Delimiter::Parenthesis));
        let seen = &mut Vec::new();
        self.hides(def.scope, options, seen) || lists.any(|params| self.hides(def.scope, params, seen))
    }

    /// `seen` has the structs that have been looked into.
    fn hides(&mut self, scope: ScopeId, tokens: &[Token], seen: &mut Vec<DefId>) -> bool {
        let is_in_path = |colons: usize| colons > 0 && !tokens[colons - 1].is_punct('>');
        (0..tokens.len()).any(|at| match tokens[at].any_group() {
            // The rest of a path is not a path of its own.
            None if at >= 2 && tokens[at - 2..at].iter().all(|token| token.is_punct(':')) && is_in_path(at - 2) => {
                false
            }
            Some(group) => self.hides(scope, group.tokens(), seen),
            None if tokens[at].is("as") || tokens[at].is_punct('!') => true,
            None => skim::path(&tokens[at..]).is_some_and(|(path, _)| self.path_hides(scope, &path, seen)),
        })
    }

    fn path_hides(&mut self, scope: ScopeId, path: &SimplePath, seen: &mut Vec<DefId>) -> bool {
        let Some(last) = path.segments.last() else { return false };
        match self.resolve_whole(scope, path, Namespace::Type) {
            Some(Res::Item(ItemRef::Source(id))) if !seen.contains(&id) => {
                seen.push(id);
                let def = self.def(id);
                let may_be_special = looks_special(&def.name) || has_special_field(&def.tokens);
                match def.kind {
                    DefKind::Alias | DefKind::Enum => true,
                    DefKind::Struct => may_be_special || self.hides(def.scope, &def.tokens, seen),
                    _ => false,
                }
            }
            Some(Res::Item(ItemRef::Library(chunk))) => library::find(last, Namespace::Type, |_| true) != Some(chunk),
            _ => false,
        }
    }
}

/// Whether a type of this name is passed in another way than plain data is, if it is std's or the runtime's.
fn looks_special(name: &str) -> bool {
    matches!(name, "usize" | "isize" | "Option" | "RayScene" | "Sampler" | "ComparisonSampler")
        || ["Range", "Atomic", "Combined", "Texture", "DepthTexture"].iter().any(|start| name.starts_with(start))
}

/// Whether a struct's tokens show a lifetime, a tuple or such a type.
fn has_special_field(tokens: &[Token]) -> bool {
    let is_tuple = |pair: &[Token]| pair[0].is_punct(':') && pair[1].inside(Delimiter::Parenthesis).is_some();
    tokens.windows(2).any(is_tuple)
        || tokens.iter().any(|token| match token.any_group() {
            Some(group) => has_special_field(group.tokens()),
            None => token.is_punct('\'') || token.word().is_some_and(looks_special),
        })
}
