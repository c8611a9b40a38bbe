//! Lists the items of a crate, those inside function bodies too.

use super::*;

struct Walk<'w> {
    enters: &'w dyn Fn(&Token) -> bool,
    /// Whether to expand every macro call in a body, and not only those whose arguments it would enter.
    expands_all: bool,
    /// How many calls have led here.
    depth: u32,
    /// The item whose tokens are being walked.
    owner: Option<DefId>,
    found: Vec<DefId>,
}

impl Map {
    /// Every item under a scope. It looks inside the bodies that `enters` chooses.
    pub(super) fn all_defs(&mut self, scope: ScopeId, enters: &dyn Fn(&Token) -> bool) -> Vec<DefId> {
        self.walked(scope, Walk { enters, expands_all: false, depth: 0, owner: None, found: Vec::new() })
    }

    /// As `all_defs`, with the items that macros write in expressions.
    pub(super) fn all_written_defs(&mut self, scope: ScopeId, enters: &dyn Fn(&Token) -> bool) -> Vec<DefId> {
        self.walked(scope, Walk { enters, expands_all: true, depth: 0, owner: None, found: Vec::new() })
    }

    fn walked(&mut self, scope: ScopeId, mut walk: Walk) -> Vec<DefId> {
        self.walk(scope, &mut walk);
        walk.found
    }

    fn walk(&mut self, scope: ScopeId, walk: &mut Walk) {
        for id in self.defs_in(scope) {
            self.walk_def(id, walk);
        }
    }

    fn walk_def(&mut self, id: DefId, walk: &mut Walk) {
        let def = self.def(id);
        walk.found.push(id);
        let outer = walk.owner.replace(id);
        match def.kind {
            DefKind::Module(module) => self.walk(module, walk),
            DefKind::Trait | DefKind::Impl if (walk.enters)(&def.tokens[def.tokens.len() - 1]) => {
                for member in self.members(id).to_vec() {
                    self.walk_def(member, walk);
                }
            }
            // Such a constant is there only for the items in it, which macros may write.
            DefKind::Const if &*def.name == "_" => {
                let outer = std::mem::replace(&mut walk.enters, &|_| true);
                self.walk_code(&def.tokens, def.scope, def.macros, walk);
                walk.enters = outer;
            }
            DefKind::Fn | DefKind::Const | DefKind::Static => self.walk_code(&def.tokens, def.scope, def.macros, walk),
            _ => {}
        }
        walk.owner = outer;
    }

    /// Walks the blocks in a body. Those of its items are walked with those items.
    fn walk_code(&mut self, mut tokens: &[Token], scope: ScopeId, macros: MacroScope, walk: &mut Walk) {
        while let [token, rest @ ..] = tokens {
            if let Some((path, arguments, after)) = skim::macro_call(tokens) {
                let is_wanted = walk.expands_all || (walk.enters)(arguments);
                match is_wanted.then(|| self.call_macro(&path, arguments, token.span, (scope, macros), walk.depth)) {
                    Some(Called::Expanded(expansion)) => {
                        walk.depth += 1;
                        self.walk_code(&expansion, scope, macros, walk);
                        walk.depth -= 1;
                    }
                    _ => self.walk_code(std::slice::from_ref(arguments), scope, macros, walk),
                }
                tokens = after;
                continue;
            }
            tokens = rest;
            let Some(inside) = token.any_group().filter(|_| (walk.enters)(token)).map(|group| group.tokens()) else {
                continue;
            };
            if token.is_braces() && !skim::items(inside).is_empty() {
                let block = self.block(token, scope, macros);
                self.scope_mut(block).owner = walk.owner;
                self.walk(block, walk);
                self.walk_statements(inside, block, macros, walk);
            } else {
                self.walk_code(inside, scope, macros, walk);
            }
        }
    }

    fn walk_statements(
        &mut self,
        tokens: &[Token],
        block: ScopeId,
        mut macros: MacroScope,
        walk: &mut Walk,
    ) -> MacroScope {
        let mut rest = tokens;
        for item in skim::items(tokens) {
            let start = rest.iter().position(|token| std::ptr::eq(token, &item[0])).expect("items are in order");
            self.walk_code(&rest[..start], block, macros, walk);
            rest = &rest[start + item.len()..];
            let Some(last) = item.iter().rev().find_map(Token::any_group) else { continue };
            if let Some(after) = self.macros_after(last, block) {
                macros = after;
            } else if let Some(expansion) = self.known_expansion(last, block) {
                macros = self.walk_statements(&expansion, block, macros, walk);
            } else if skim::macro_call(skim::attributes(item, false).1).is_some() {
                self.walk_code(item, block, macros, walk);
            }
        }
        self.walk_code(rest, block, macros, walk);
        macros
    }
}
