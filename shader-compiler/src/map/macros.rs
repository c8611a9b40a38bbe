//! Finds the macro that a call names, and expands it.
//!
//! A `macro_rules!` is in scope from where it is written, so the macros at any place are a linked list. A call among
//! items may define more. It gets an empty link, into which those are put when it has been expanded.

use super::load::Place;
use super::*;
use crate::build::Edition;
use crate::expand::Macro;
use crate::source::*;

pub(super) const PROCEDURAL: &str = "it is a procedural macro";

const MAX_DEPTH: u32 = 1024;
/// The most tokens that one call may write, with all the calls in its expansion.
const MAX_TOKENS: usize = 2_000_000;

/// The macros in textual scope: the last link of their list.
#[derive(Clone, Copy, Default)]
pub struct MacroScope(Option<u32>);

type GroupKey = (*const Group, ScopeId);

#[derive(Default)]
pub(super) struct Macros {
    all: Vec<Rc<Macro>>,
    links: Vec<(Option<MacroId>, MacroScope)>,
    /// The calls whose macros have not been found yet.
    waiting: Vec<Call>,
    /// By the group of each call's arguments, which is kept so that no other gets the same address.
    expansions: FxHashMap<GroupKey, (Rc<Group>, Tokens)>,
    /// The scope after each `macro_rules!`, by its body.
    after: FxHashMap<GroupKey, MacroScope>,
    /// What the outermost call that is being expanded may still write.
    budget: usize,
    /// The new and the old name of each import that has `as`.
    pub renamed: Vec<(Name, Name)>,
}

/// Something among items that may define macros.
pub(super) struct Call {
    source: Source,
    link: u32,
}

pub(super) enum Source {
    Call(Place, Vec<Token>),
    /// One with `#[macro_use]`.
    Module(ScopeId),
}

/// What a macro call comes to.
pub enum Called {
    Expanded(Tokens),
    Standard(Name),
    /// Says why it can't be expanded.
    Failed(String),
    NotFound,
}

impl Map {
    pub(super) fn define_macro(
        &mut self,
        scope: ScopeId,
        attributes: &[Attribute],
        rest: &[Token],
        macros: &mut MacroScope,
    ) {
        let (Some(name), Some(body)) = (rest[0].name(), rest.get(1).and_then(Token::any_group)) else { return };
        let id = MacroId(self.macros.all.len() as u32);
        let krate = self.crate_of(scope);
        let export = attributes.iter().find(|attribute| attribute.is("macro_export"));
        let has_local_inner_macros = export.is_some_and(|export| !export.arguments().is_empty());
        self.macros.all.push(Rc::new(Macro::new(
            name.clone(),
            (krate, self.config(krate).edition),
            body.clone(),
            has_local_inner_macros,
        )));
        self.link(macros, Some(id));
        self.macros.after.insert((Rc::as_ptr(body), scope), *macros);
        if export.is_some() {
            self.define(self.root(krate), name, Entry::Defined(Namespace::Macro, Res::Macro(id), Reach::Everywhere));
        }
    }

    fn link(&mut self, macros: &mut MacroScope, definition: Option<MacroId>) -> u32 {
        let link = self.macros.links.len() as u32;
        self.macros.links.push((definition, *macros));
        *macros = MacroScope(Some(link));
        link
    }

    pub(super) fn defer_macros(&mut self, macros: &mut MacroScope, source: Source) -> Call {
        Call { source, link: self.link(macros, None) }
    }

    /// The macros in scope after the `macro_rules!` with this body.
    pub fn macros_after(&self, body: &Rc<Group>, scope: ScopeId) -> Option<MacroScope> {
        self.macros.after.get(&(Rc::as_ptr(body), scope)).copied()
    }

    /// The edition of the crate that wrote a token.
    pub fn edition_at(&self, span: Span, scope: ScopeId) -> Edition {
        match self.sources.expansion(span.context) {
            Some(Expansion::Rules { definition, .. }) => self.macros.all[definition.0 as usize].edition,
            _ => self.config(self.crate_of(scope)).edition,
        }
    }

    /// The names of the macros so far that may write items with attributes or `impl`s, by themselves or through others.
    pub fn item_macros(&self) -> MacroNames {
        let mut names = MacroNames::default();
        let mut all: Vec<_> =
            self.macros.all.iter().map(|it| (MacroNames::of(it.name.as_bytes()), it.body.mentions())).collect();
        // A new name for a macro is as one that calls it.
        let is_macro = |name: &Name| self.macros.all.iter().any(|it| it.name == *name);
        for (new, old) in self.macros.renamed.iter().filter(|(_, old)| is_macro(old)) {
            let calls = Mentions { items: false, macro_calls: MacroNames::of(old.as_bytes()) };
            all.push((MacroNames::of(new.as_bytes()), calls));
        }
        loop {
            let writers = all.iter().filter(|(_, body)| body.items || body.macro_calls.may_share(names));
            match writers.fold(names, |names, (name, _)| names.with(*name)) {
                more if more == names => return names,
                more => names = more,
            }
        }
    }

    /// The tokens of the first arm of a `cfg_select!` whose predicate holds.
    fn selected(&self, mut arms: &[Token], krate: CrateId) -> Called {
        while let Some(arrow) = (0..arms.len()).find(|at| strip_operator(&arms[*at..], "=>").is_some()) {
            let (predicate, rest) = (&arms[..arrow], &arms[arrow + 2..]);
            let (tokens, len) = match rest.first().and_then(|first| first.inside(Delimiter::Brace)) {
                Some(inside) => (inside.clone(), 1),
                None => {
                    let len = skim::outside_angles(rest, |token| token.is_punct(',')).unwrap_or(rest.len());
                    (rest[..len].into(), len)
                }
            };
            match if matches!(predicate, [any] if any.is("_")) { Ok(true) } else { self.holds(krate, predicate) } {
                Ok(true) => return Called::Expanded(tokens),
                Ok(false) => arms = &rest[len + usize::from(rest.get(len).is_some_and(|next| next.is_punct(',')))..],
                Err(why) => return Called::Failed(why),
            }
        }
        Called::Failed("no arm of `cfg_select!` holds".into())
    }

    /// The macro that was defined last.
    pub fn last_macro(&self, macros: MacroScope) -> Option<MacroId> {
        self.macros.links[macros.0? as usize].0
    }

    pub(super) fn known_expansion(&self, arguments: &Rc<Group>, scope: ScopeId) -> Option<Tokens> {
        self.macros.expansions.get(&(Rc::as_ptr(arguments), scope)).map(|(_, tokens)| tokens.clone())
    }

    pub(super) fn in_textual_scope(&self, mut macros: MacroScope, name: &str) -> Option<MacroId> {
        while let Some(link) = macros.0 {
            match self.macros.links[link as usize] {
                (Some(id), _) if *self.macros.all[id.0 as usize].name == *name => return Some(id),
                (_, before) => macros = before,
            }
        }
        None
    }

    /// Expands calls in order. One whose macro is not found is tried again once others have been expanded.
    pub(super) fn expand_calls(&mut self, calls: Vec<Call>) {
        let count = self.macros.all.len();
        self.try_calls(calls);
        let mut known = count;
        while self.loading.depth == 1 && known < self.macros.all.len() {
            known = self.macros.all.len();
            let waiting = std::mem::take(&mut self.macros.waiting);
            self.try_calls(waiting);
        }
    }

    fn try_calls(&mut self, calls: Vec<Call>) {
        for call in calls {
            let (_, before) = self.macros.links[call.link as usize];
            let after = match &call.source {
                Source::Module(module) => {
                    self.load(*module);
                    self.scope(*module).macros_at_end
                }
                Source::Call(place, tokens) => self.expand_items(place, tokens, before),
            };
            match after {
                Some(after) => self.macros.links[call.link as usize].1 = after,
                None => self.macros.waiting.push(call),
            }
        }
    }

    /// Returns the macros in scope after the call, or `None` if its own is not found.
    fn expand_items(&mut self, place: &Place, tokens: &[Token], macros: MacroScope) -> Option<MacroScope> {
        let (path, arguments, _) = skim::macro_call(tokens)?;
        // The attribute on a module doesn't see what the macros in it write.
        let inner = Place { depth: place.depth + 1, is_marked: false, ..place.clone() };
        let failure = match self.call_macro(&path, arguments, tokens[0].span, (place.scope, macros), place.depth) {
            Called::Expanded(expansion) => return Some(self.fill(&inner, &expansion, macros)),
            Called::Standard(name) if &*name == "include" => {
                match self.include(arguments, (place.scope, macros), place.depth) {
                    Ok((file, tokens)) => {
                        let inner = inner.in_file(&file);
                        return Some(self.fill(&inner, &tokens, macros));
                    }
                    Err(reason) => reason,
                }
            }
            Called::Standard(_) => return Some(macros),
            Called::Failed(reason) => {
                // A procedural macro may pass its input on. What is marked there is compared with what rustc hands over.
                let input = arguments.any_group().filter(|group| group.mentions().items);
                if let Some(input) = input.filter(|_| reason.contains(PROCEDURAL)) {
                    self.fill(&Place { takes_only_marked: true, ..inner }, input.tokens(), macros);
                }
                reason
            }
            Called::NotFound => return None,
        };
        self.blind(place.scope, failure);
        Some(macros)
    }

    /// `depth` counts the calls that have led to this one.
    pub fn call_macro(
        &mut self,
        path: &SimplePath,
        arguments: &Token,
        call: Span,
        (scope, macros): (ScopeId, MacroScope),
        depth: u32,
    ) -> Called {
        let group = arguments.any_group().expect("a macro's arguments are a group");
        if let Some(known) = self.known_expansion(group, scope) {
            return Called::Expanded(known);
        }
        let name = path.segments.last().cloned().unwrap_or_default();
        let id = match self.find_macro(path, call, scope, macros) {
            Some(Res::Macro(id)) => id,
            Some(Res::StandardMacro(name)) if &*name == "cfg_select" => {
                let selected = self.selected(group.tokens(), self.crate_of(scope));
                if let Called::Expanded(tokens) = &selected {
                    self.macros.expansions.insert((Rc::as_ptr(group), scope), (group.clone(), tokens.clone()));
                }
                return selected;
            }
            Some(Res::StandardMacro(name)) => return Called::Standard(name),
            Some(Res::Unseen(Unseen { reason: Some(reason), .. })) => {
                return Called::Failed(format!("`{name}!` can't be expanded: {reason}"));
            }
            _ => return Called::NotFound,
        };
        if depth > MAX_DEPTH {
            return Called::Failed(format!("`{name}!` leads to more than {MAX_DEPTH} macro calls inside one another"));
        }
        if depth == 0 {
            self.macros.budget = MAX_TOKENS;
        }
        let definition = self.macros.all[id.0 as usize].clone();
        match definition.expand(id, group.tokens(), call, &mut self.sources, &mut self.macros.budget) {
            Some(tokens) => {
                self.macros.expansions.insert((Rc::as_ptr(group), scope), (group.clone(), tokens.clone()));
                Called::Expanded(tokens)
            }
            None if self.macros.budget == 0 => {
                Called::Failed(format!("`{name}!` writes more than {MAX_TOKENS} tokens"))
            }
            None => Called::Failed(format!("no rule of `{name}!` matches its call")),
        }
    }

    fn find_macro(&mut self, path: &SimplePath, call: Span, scope: ScopeId, macros: MacroScope) -> Option<Res> {
        let (Root::Here, [name]) = (path.root, &path.segments[..]) else {
            return self.resolve_whole(scope, path, Namespace::Macro);
        };
        if let Some(Expansion::Rules { definition, .. }) = self.sources.expansion(call.context)
            && let Macro { has_local_inner_macros: true, krate, .. } = *self.macros.all[definition.0 as usize]
        {
            return self.in_module(self.root(krate), name, Namespace::Macro).map(|(res, _)| res);
        }
        let found = self
            .in_textual_scope(macros, name)
            .map(Res::Macro)
            .or_else(|| self.resolve_whole(scope, path, Namespace::Macro));
        found.or_else(|| self.in_macro_modules(self.crate_of(scope), name).map(Res::Macro))
    }

    fn in_macro_modules(&mut self, krate: CrateId, name: &str) -> Option<MacroId> {
        let find = |this: &Self| {
            let mut modules = this.loading.macro_modules.iter().rev().filter(|module| this.crate_of(**module) == krate);
            modules.find_map(|module| this.in_textual_scope(this.scope(*module).macros_at_end?, name))
        };
        find(self).or_else(|| {
            self.load_modules(krate);
            find(self)
        })
    }

    /// The file that an `include!` names, and its tokens.
    pub fn include(
        &mut self,
        arguments: &Token,
        at: (ScopeId, MacroScope),
        depth: u32,
    ) -> Result<(std::path::PathBuf, Tokens), String> {
        if depth > MAX_DEPTH {
            return Err(format!("`include!` leads to more than {MAX_DEPTH} calls inside one another"));
        }
        let inside = arguments.any_group().map_or(&[][..], |group| group.tokens());
        let name = self.text(split_commas(inside).next().unwrap_or_default(), at, depth);
        let name = name.ok_or_else(|| format!("the path in `include!({})` can't be worked out", text_of(inside)))?;
        let from = self.sources.path(self.sources.outermost(arguments.span).file);
        let file = from.parent().unwrap_or(from).join(name);
        self.read(&file, FileRole::Other(self.crate_of(at.0))).map(|tokens| (file, tokens))
    }

    /// The text of a literal, or of a macro that gives one, such as `concat!` or `env!`.
    pub fn text(&mut self, tokens: &[Token], at: (ScopeId, MacroScope), depth: u32) -> Option<String> {
        let tokens = opened(tokens, |_| false);
        let Some((path, arguments, [])) = skim::macro_call(&tokens) else {
            return literal_text(&tokens);
        };
        match self.call_macro(&path, arguments, tokens[0].span, at, depth + 1) {
            Called::Expanded(expansion) => self.text(&expansion, at, depth + 1),
            Called::Standard(name) => {
                self.standard_text(&name, arguments.any_group()?.tokens(), tokens[0].span, at, depth)
            }
            Called::Failed(_) | Called::NotFound => None,
        }
    }

    /// The text that one of std's macros gives, if it gives any.
    pub fn standard_text(
        &mut self,
        name: &str,
        inside: &[Token],
        call: Span,
        at: (ScopeId, MacroScope),
        depth: u32,
    ) -> Option<String> {
        let call = self.sources.outermost(call);
        match name {
            "concat" => split_commas(inside).map(|part| self.text(part, at, depth + 1)).collect(),
            "stringify" => Some(text_of(inside)),
            "file" => Some(self.sources.name(call.file).into()),
            "line" => Some(call.at.line.to_string()),
            "column" => Some((call.at.column + 1).to_string()),
            "module_path" => Some(self.module_path(at.0)),
            "env" => {
                let variable = self.text(split_commas(inside).next()?, at, depth + 1)?;
                self.reads.variables.extend((self.crate_of(at.0) == Self::OWN).then(|| variable.clone()));
                match &self.config(self.crate_of(at.0)).environment {
                    Some(recorded) => recorded.get(&variable).cloned(),
                    None => std::env::var(variable).ok(),
                }
            }
            _ => None,
        }
    }
}

/// What `concat!` makes of a literal.
fn literal_text(tokens: &[Token]) -> Option<String> {
    match tokens {
        [sign, rest @ ..] if sign.is_punct('-') => Some(format!("-{}", literal_text(rest)?)),
        [Token { kind: TokenKind::Literal(text) | TokenKind::Ident(text), .. }] => match syn::parse_str(text).ok()? {
            syn::Lit::Str(it) => Some(it.value()),
            syn::Lit::Char(it) => Some(it.value().into()),
            syn::Lit::Bool(it) => Some(it.value.to_string()),
            syn::Lit::Int(it) => Some(it.base10_digits().into()),
            syn::Lit::Float(it) => Some(it.base10_digits().into()),
            _ => None,
        },
        _ => None,
    }
}
