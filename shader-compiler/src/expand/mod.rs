//! `macro_rules!`: reads a macro's rules, matches a call against them, and writes the expansion.

mod fragment;
mod matcher;
mod transcribe;

use std::cell::OnceCell;
use std::rc::Rc;

use crate::build::Edition;
use crate::diagnostic::Span;
use crate::map::CrateId;
use crate::parse::ast::Name;
use crate::source::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MacroId(pub u32);

pub struct Macro {
    pub name: Name,
    pub krate: CrateId,
    pub edition: Edition,
    /// Whether the macros that it calls by bare names are its crate's exported ones.
    pub has_local_inner_macros: bool,
    pub body: Rc<Group>,
    rules: OnceCell<Option<Vec<Rule>>>,
}

struct Rule {
    pattern: Vec<Part>,
    template: Vec<Part>,
}

/// A part of a pattern or of a template.
enum Part {
    /// One operator, lifetime or other token.
    Literal(Vec<Token>),
    Group(Token, Vec<Part>),
    /// A template's variables have no fragment. One that its rule doesn't bind is written as it is.
    Variable {
        written: [Token; 2],
        name: Name,
        fragment: Option<Fragment>,
    },
    Repetition {
        parts: Vec<Part>,
        separator: Vec<Token>,
        count: Count,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Count {
    Any,
    AtLeastOne,
    AtMostOne,
}

/// What a variable matched.
enum Binding {
    One(Vec<Token>),
    Many(Vec<Binding>),
}

type Bindings = Vec<(Name, Binding)>;

impl Macro {
    pub fn new(
        name: Name,
        (krate, edition): (CrateId, Edition),
        body: Rc<Group>,
        has_local_inner_macros: bool,
    ) -> Self {
        Self { name, krate, edition, has_local_inner_macros, body, rules: OnceCell::new() }
    }

    /// Returns `None` if no rule matches. `budget` is the number of tokens that may still be written.
    pub fn expand(
        &self,
        id: MacroId,
        input: &[Token],
        call: Span,
        sources: &mut Sources,
        budget: &mut usize,
    ) -> Option<Tokens> {
        let rules = self.rules.get_or_init(|| rules(self.body.tokens(), self.edition)).as_ref()?;
        let (rule, bindings) = rules.iter().find_map(|rule| Some((rule, matcher::matched(&rule.pattern, input)?)))?;
        let mut writer = transcribe::Writer::new(id, self.krate, call, sources, budget);
        writer.all(&rule.template, &bindings).map(Tokens::from)
    }
}

fn rules(body: &[Token], edition: Edition) -> Option<Vec<Rule>> {
    let rule = |rule: &[Token]| {
        let [pattern, .., template] = rule else { return None };
        let (pattern, template) = (pattern.any_group()?.tokens(), template.any_group()?.tokens());
        Some(Rule { pattern: parts(pattern, Some(edition))?, template: parts(template, None)? })
    };
    body.split(|token| token.is_punct(';')).filter(|rule| !rule.is_empty()).map(rule).collect()
}

/// A pattern has an edition, for its fragments, and a template has none.
fn parts(mut tokens: &[Token], edition: Option<Edition>) -> Option<Vec<Part>> {
    let mut all = Vec::new();
    while let [first, rest @ ..] = tokens {
        let (part, rest) = match rest {
            [next, rest @ ..]
                if first.is_punct('$')
                    && let Some(inside) = next.inside(Delimiter::Parenthesis) =>
            {
                let (separator, rest) = rest.split_at(separator_len(rest));
                let part = Part::Repetition {
                    parts: parts(inside, edition)?,
                    separator: separator.to_vec(),
                    count: count(rest)?,
                };
                (part, &rest[1..])
            }
            [next, rest @ ..]
                if first.is_punct('$')
                    && let Some(name) = next.name() =>
            {
                let written = [first.clone(), next.clone()];
                match rest {
                    [_, kind, rest @ ..] if edition.is_some() && &*name != "crate" => (
                        Part::Variable { written, name, fragment: Some(fragment::named(kind.word()?, edition?)?) },
                        rest,
                    ),
                    _ => (Part::Variable { written, name, fragment: None }, rest),
                }
            }
            _ if let Some(group) = first.any_group().filter(|_| first.fragment().is_none()) => {
                (Part::Group(first.clone(), parts(group.tokens(), edition)?), rest)
            }
            _ => {
                let (unit, rest) = tokens.split_at(unit_len(tokens));
                (Part::Literal(unit.to_vec()), rest)
            }
        };
        all.push(part);
        tokens = rest;
    }
    Some(all)
}

/// The length of the separator after a repetition's parentheses, which may have none.
fn separator_len(tokens: &[Token]) -> usize {
    if count(tokens).is_some() { 0 } else { unit_len(tokens) }
}

fn count(tokens: &[Token]) -> Option<Count> {
    match tokens.first()?.kind {
        TokenKind::Punct('*', false) => Some(Count::Any),
        TokenKind::Punct('+', false) => Some(Count::AtLeastOne),
        TokenKind::Punct('?', false) => Some(Count::AtMostOne),
        _ => None,
    }
}

/// Calls `visitor` on the name of each variable, at any depth.
fn variables<'p>(parts: &'p [Part], visitor: &mut impl FnMut(&'p Name)) {
    for part in parts {
        match part {
            Part::Literal(_) => {}
            Part::Variable { name, .. } => visitor(name),
            Part::Group(_, parts) | Part::Repetition { parts, .. } => variables(parts, visitor),
        }
    }
}
