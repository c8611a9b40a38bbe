//! Gathers what a unit needs, in rounds. Each round is a chain of macros, every one of which adds a reply and calls
//! the next; the last is `resume`. The first round settles `cfg`, and later ones fetch other units.

use proc_macro::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use shader_compiler::{Link, Outcome, OuterPath, Unit};

use crate::define::{self, Definition};
use crate::item::Item;
use crate::text::Text;
use crate::tokens::*;

/// The most carriers in one round that rustc's default `recursion_limit` lets through.
const MAX_LINKS: usize = 120;

pub struct State {
    pub id: String,
    pub options: TokenStream,
    pub item: TokenStream,
    pub is_entry: bool,
    /// Whether each `cfg` predicate holds.
    settled: Vec<bool>,
    /// The paths asked for so far. Each has an answer, once its round is over.
    asked: Vec<(OuterPath, TokenTree)>,
    pub answers: Vec<Answer>,
    /// Each unit's id, and its encoding as a raw string.
    pub units: Vec<(Ident, Literal)>,
}

/// What a carrier says of its item.
#[derive(Clone)]
pub struct Answer {
    pub target: String,
    pub name: String,
    pub kind: AnswerKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AnswerKind {
    PlainFunction,
    Other,
    /// Its unit has an error, which needs no second message.
    Failed,
}

impl AnswerKind {
    const ALL: [Self; 3] = [Self::PlainFunction, Self::Other, Self::Failed];
}

impl Answer {
    pub fn tokens(&self) -> TokenStream {
        string(&format!("{} {} {}", self.target, self.name, self.kind as u8))
    }

    fn parse(token: &TokenTree) -> Option<Self> {
        let text = unquoted(token)?;
        let [target, name, kind] = text.split(' ').collect::<Vec<_>>()[..] else { return None };
        Some(Self {
            target: target.into(),
            name: name.into(),
            kind: *AnswerKind::ALL.get(kind.parse::<usize>().ok()?)?,
        })
    }
}

/// The text of a string literal that has no escapes.
fn unquoted(token: &(impl ToString + ?Sized)) -> Option<String> {
    let text = token.to_string();
    Some(text.get(text.find('"')? + 1..text.rfind('"')?)?.to_owned())
}

/// A literal that can be read back without unescaping.
pub fn raw_string(text: &str) -> Option<Literal> {
    let hashes = "#".repeat((1..255).find(|count| !text.contains(&format!("\"{}", "#".repeat(*count))))?);
    format!("r{hashes}\"{}\"{hashes}", text.replace('\r', " ")).parse().ok()
}

/// Tells the crate being compiled from the others that Cargo builds.
pub fn crate_id() -> u64 {
    hash(["CARGO_CRATE_NAME", "CARGO_PKG_VERSION", "CARGO_BIN_NAME"].map(|name| std::env::var(name).ok()))
}

fn contents(token: Option<TokenTree>) -> Option<TokenStream> {
    if let TokenTree::Group(group) = token? { Some(group.stream()) } else { None }
}

impl State {
    pub fn new(id: String, options: TokenStream, item: TokenStream, is_entry: bool) -> Self {
        Self {
            id,
            options,
            item,
            is_entry,
            settled: Vec::new(),
            asked: Vec::new(),
            answers: Vec::new(),
            units: Vec::new(),
        }
    }

    fn tokens(&self) -> TokenStream {
        let flag = |value: &bool| one(ident(&value.to_string(), Span::call_site()));
        let asked = self.asked.iter().flat_map(|(path, at)| [string(&path.key()), one(at.clone())]).collect();
        let lists: [TokenStream; 6] = [
            self.options.clone(),
            self.item.clone(),
            [&self.is_entry].into_iter().chain(&self.settled).map(flag).collect(),
            asked,
            self.answers.iter().map(Answer::tokens).collect(),
            self.unit_tokens(),
        ];
        [string(&self.id)].into_iter().chain(lists.map(|list| one(Group::new(Delimiter::Bracket, list)))).collect()
    }

    pub fn unit_tokens(&self) -> TokenStream {
        self.units.iter().flat_map(|(id, text)| [TokenTree::from(id.clone()), text.clone().into()]).collect()
    }

    fn parse(tokens: &mut impl Iterator<Item = TokenTree>) -> Option<Self> {
        let id = unquoted(&tokens.next()?)?;
        let mut list = || contents(tokens.next());
        let (options, item, mut flags) = (list()?, list()?, list()?.into_iter().map(|flag| is_word(&flag, "true")));
        let mut state = Self::new(id, options, item, flags.next()?);
        state.settled = flags.collect();
        for pair in list()?.into_iter().collect::<Vec<_>>().chunks_exact(2) {
            state.asked.push((OuterPath::from_key(&unquoted(&pair[0])?), pair[1].clone()));
        }
        state.answers = list()?.into_iter().map(|token| Answer::parse(&token)).collect::<Option<_>>()?;
        state.add_units(list()?.into_iter(), &mut Default::default());
        Some(state)
    }

    fn add_units(
        &mut self,
        mut tokens: impl Iterator<Item = TokenTree>,
        known: &mut std::collections::HashSet<String>,
    ) {
        while let (Some(TokenTree::Ident(id)), Some(TokenTree::Literal(text))) = (tokens.next(), tokens.next()) {
            if known.insert(id.to_string()) {
                self.units.push((id, text));
            }
        }
    }

    fn name(&self) -> String {
        Item::new(&opened(self.item.clone())).name().map_or(self.id.clone(), |name| bare(&name))
    }

    pub fn text(&self) -> Text {
        Text::new(code_at("#[shader(#0)] #1", &[&self.options, &self.item], Span::call_site()), &self.settled)
    }

    /// A round that calls the given aliases, after the items that define them.
    fn round(&self, items: TokenStream, aliases: Vec<TokenStream>) -> TokenStream {
        let resume = one(ident(&format!("__shader_{}_{}", self.name(), self.asked.len()), Span::call_site()));
        let mut aliases = aliases.into_iter().chain([resume.clone()]);
        let first = aliases.next().unwrap_or_default();
        let call = code_at(
            "#0! { [#1] #2 }",
            &[&first, &aliases.collect(), &self.tokens()],
            first.clone().into_iter().next().map_or(Span::call_site(), |it| it.span()),
        );
        let round = code("#0 use p::resume as #1; #2", &[&items, &resume, &call]);
        if self.is_entry { code("{ #0 }", &[&round]) } else { round }
    }

    pub fn start(self) -> Option<TokenStream> {
        let text = self.text();
        let predicates = text.predicates.clone();
        if predicates.is_empty() {
            return self.advance(text);
        }
        let aliases: Vec<_> =
            (0..predicates.len()).map(|at| one(ident(&format!("__cfg_{}_{at}", self.id), Span::call_site()))).collect();
        let template = "#[cfg(#0)] use p::cfg_holds as #1; #[cfg(not(#0))] use p::cfg_fails as #1;";
        Some(self.round(
            predicates.iter().zip(&aliases).map(|(predicate, alias)| code(template, &[predicate, alias])).collect(),
            aliases,
        ))
    }

    fn advance(mut self, text: Text) -> Option<TokenStream> {
        let links = self
            .asked
            .iter()
            .zip(&self.answers)
            .map(|((path, _), answer)| Link { key: path.key(), target: answer.target.clone() });
        let file = Item::new(&opened(self.item.clone())).name().map_or(Span::call_site(), |name| name.span()).file();
        let unit = Unit {
            id: self.id.clone(),
            krate: crate_id(),
            profile: crate::rustc::profile(),
            file,
            lines: text.lines.clone(),
            links: links.collect(),
            text: text.text.clone(),
        };
        let is_hopeless =
            text.too_deep.is_some() || self.answers.iter().any(|answer| answer.kind == AnswerKind::Failed);
        let used: Vec<_> = self.units.iter().map(|(_, text)| unquoted(text)).collect::<Option<_>>()?;
        let compiled = match (!is_hopeless).then(|| shader_compiler::compile(&unit, &used)) {
            Some(Outcome::Needs(needs)) => {
                let needs = needs.into_iter().map(|(path, at)| (path, text.span(at))).take(MAX_LINKS).collect();
                return self.ask(needs, &text);
            }
            Some(Outcome::Done(compiled)) => Some(compiled),
            None => None,
        };
        let asked = std::mem::take(&mut self.asked).into_iter().map(|(path, at)| (path, at.span())).collect();
        define::define(Definition { state: self, text, unit, asked, compiled })
    }

    fn ask(&mut self, needs: Vec<(OuterPath, Span)>, text: &Text) -> Option<TokenStream> {
        let (mut items, mut aliases) = (TokenStream::new(), Vec::new());
        let user = self.name();
        for (path, span) in needs {
            let (number, mut import) = (self.asked.len() + 1, path_tokens(&path.segments, span, text));
            if !path.globs.is_empty() {
                // An import can't see into a block, so a module gathers the block's globs.
                let module = one(ident(&format!("__globs_{}_{number}", self.id), Span::call_site()));
                let glob = |glob: &Vec<String>| {
                    let is_relative = matches!(&*glob[0], "self" | "super");
                    let outside: Vec<_> = is_relative
                        .then(|| "super".to_owned())
                        .into_iter()
                        .chain(glob.iter().filter(|it| *it != "self").cloned())
                        .collect();
                    code("pub(super) use #0::*;", &[&path_tokens(&outside, span, text)])
                };
                let template = "#[allow(unused_imports)] mod #0 { pub(super) use super::*; #1 }";
                items.extend(code(template, &[&module, &path.globs.iter().map(glob).collect()]));
                import = code_at("#0::#1", &[&module, &import], span);
            }
            let alias = one(ident(
                &format!("{}_needs_the_shader_attribute_or_is_in_a_cycle_with_{user}_{number}", path.segments.last()?),
                span,
            ));
            items.extend(code_at("#[allow(unused_imports, deprecated)] use #0 as #1;", &[&import, &alias], span));
            aliases.push(alias);
            self.asked.push((path, ident("at", span).into()));
        }
        Some(self.round(items, aliases))
    }
}

/// A path of the unit's text, as tokens at a span.
pub fn path_tokens(segments: &[String], span: Span, text: &Text) -> TokenStream {
    let own_crate =
        segments.get(1).and_then(|second| text.crates.get(second.strip_prefix("__crate")?.parse::<usize>().ok()?));
    let segment = |(at, name): (usize, &String)| match (own_crate, &**name) {
        (Some(krate), _) if at == 0 => one(krate.clone()),
        (_, "") => TokenStream::new(),
        (_, "self" | "super" | "crate") => one(ident(name, span)),
        _ => one(Ident::new_raw(name, span)),
    };
    let kept = segments.iter().enumerate().filter(|(at, _)| own_crate.is_none() || *at != 1);
    kept.map(segment).reduce(|path, next| code_at("#0::#1", &[&path, &next], span)).unwrap_or_default()
}

pub fn resume(input: TokenStream) -> Option<TokenStream> {
    let mut tokens = input.into_iter().skip(1);
    let mut state = State::parse(&mut tokens)?;
    let mut known = state.units.iter().map(|(id, _)| id.to_string()).collect();
    for reply in tokens {
        let mut reply = contents(Some(reply))?.into_iter();
        match reply.next()? {
            TokenTree::Ident(flag) => state.settled.push(flag.to_string() == "true"),
            answer => {
                state.answers.push(Answer::parse(&answer)?);
                state.add_units(reply, &mut known);
            }
        }
    }
    let text = state.text();
    state.advance(text)
}
