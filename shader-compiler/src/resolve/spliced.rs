//! The constants that rustc evaluates for us. Their numbers are put into a module after it is compiled, so they can be
//! the work of any `const fn`.

use shader_ir::{Scalar, SpliceId};

use super::Program;
use crate::diagnostic::Context;
use crate::hash;
use crate::map::{DefKind, ItemRef, Res, skim};
use crate::parse::ast::*;
use crate::source::{Token, text_of};

impl Program {
    /// Present for a constant that has `#[shader]` itself, holds only numbers, and calls a function of the user's.
    pub fn splice_id(&mut self, id: ItemId) -> Option<SpliceId> {
        self.find_splice_id(id).inspect(|_| self.used_tables.push(id))
    }

    fn find_splice_id(&mut self, id: ItemId) -> Option<SpliceId> {
        let item = self.item(id);
        let id = item.def?;
        if let Some(known) = self.spliced.get(&id) {
            return *known;
        }
        let def = self.map.def(id);
        // Once the build has ended, there is no rustc to evaluate it.
        let is_published = self.map.rustc.variables.is_none()
            && matches!(def.kind, DefKind::Const | DefKind::Static)
            && def.parent.is_none()
            && def.attribute("shader").is_some_and(|it| it.tokens[0].span.context == Context::ROOT)
            && !self.map.is_in_marked_module(def.scope);
        let value = def.tokens.iter().position(|token| token.is_punct('=')).map_or(&[][..], |at| &def.tokens[at..]);
        let is_spliced =
            is_published && item.function().is_some_and(|it| holds_numbers(&it.result)) && self.calls(value, def.scope);
        let id_of = || SpliceId(hash((self.map.module_path(def.scope), def.span.at, text_of(&def.tokens))));
        let splice = is_spliced.then(id_of);
        *self.spliced.entry(id).or_insert(splice)
    }

    /// Whether the tokens name a function that the library lacks.
    fn calls(&mut self, mut tokens: &[Token], scope: ScopeId) -> bool {
        while let [first, rest @ ..] = tokens {
            tokens = match skim::path(tokens) {
                Some((path, after)) => match self.map.resolve_whole(scope, &path, Namespace::Value) {
                    Some(Res::Item(ItemRef::Source(id))) if self.map.def(id).kind == DefKind::Fn => return true,
                    Some(Res::Unseen(_)) => return true,
                    _ if after.len() < tokens.len() => after,
                    _ => rest,
                },
                None if first.any_group().is_some_and(|group| self.calls(group.tokens(), scope)) => return true,
                // What follows a dot is a member.
                None if first.is_punct('.') && rest.first().is_some_and(|next| next.word().is_some()) => &rest[1..],
                None => rest,
            };
        }
        false
    }
}

/// Whether a type is a table of numbers, or a number that can't be a length.
fn holds_numbers(ty: &Type) -> bool {
    let mut lane = &ty.kind;
    while let TypeKind::Array(element, _) = lane {
        lane = &element.kind;
    }
    let TypeKind::Path(path) = lane else { return false };
    let scalar = path.segments.last().and_then(|last| Scalar::named(&last.name));
    let scalar = scalar.filter(|it| it.machine() == *it && (8..=64).contains(&it.bits()));
    scalar.is_some_and(|it| matches!(ty.kind, TypeKind::Array(..)) || it.is_float() || it.bits() == 64)
}
