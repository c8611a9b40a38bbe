//! Writes a rule's template, with what its variables matched.

use super::{Binding, Bindings, MacroId, Part, variables};
use crate::diagnostic::{Context, Span};
use crate::map::CrateId;
use crate::source::*;

pub(super) struct Writer<'w> {
    definition: MacroId,
    krate: CrateId,
    call: Span,
    sources: &'w mut Sources,
    budget: &'w mut usize,
    /// For each context in the definition, that of its tokens in this expansion.
    contexts: Vec<(Context, Context)>,
    /// The round of each repetition around the current part.
    rounds: Vec<usize>,
}

impl<'w> Writer<'w> {
    pub fn new(
        definition: MacroId,
        krate: CrateId,
        call: Span,
        sources: &'w mut Sources,
        budget: &'w mut usize,
    ) -> Self {
        Self { definition, krate, call, sources, budget, contexts: Vec::new(), rounds: Vec::new() }
    }

    /// Returns `None` if the template doesn't fit its bindings, or the budget is spent.
    pub fn all(&mut self, parts: &[Part], bindings: &Bindings) -> Option<Vec<Token>> {
        let mut out = Vec::new();
        self.write(parts, bindings, &mut out)?;
        *self.budget = self.budget.saturating_sub(out.len());
        (*self.budget > 0).then_some(out)
    }

    fn write(&mut self, parts: &[Part], bindings: &Bindings, out: &mut Vec<Token>) -> Option<()> {
        for part in parts {
            match part {
                Part::Literal(tokens) => self.copy(tokens, out),
                Part::Group(model, inside) => {
                    let group = model.any_group()?;
                    let inside = self.all(inside, bindings)?;
                    out.push(Token::group(group.delimiter, inside, self.marked(model.span), group.end));
                }
                Part::Variable { written, name, .. } => match self.bound(name, bindings) {
                    Some(Binding::One(tokens)) => out.extend_from_slice(tokens),
                    Some(Binding::Many(_)) => return None,
                    None if &**name == "crate" => {
                        out.push(Token { kind: TokenKind::DollarCrate(self.krate), span: self.marked(written[0].span) })
                    }
                    None => self.copy(written, out),
                },
                Part::Repetition { parts, separator, .. } => {
                    let mut count = None;
                    variables(parts, &mut |name| {
                        if let Some(Binding::Many(all)) = self.bound(name, bindings) {
                            count = Some(all.len());
                        }
                    });
                    for round in 0..count? {
                        self.copy(if round > 0 { separator } else { &[] }, out);
                        self.rounds.push(round);
                        self.write(parts, bindings, out)?;
                        self.rounds.pop();
                    }
                }
            }
        }
        Some(())
    }

    /// What a variable holds in the current round.
    fn bound<'b>(&self, name: &str, bindings: &'b Bindings) -> Option<&'b Binding> {
        let (_, whole) = bindings.iter().find(|(bound, _)| **bound == *name)?;
        self.rounds.iter().try_fold(whole, |binding, round| match binding {
            Binding::Many(all) => all.get(*round),
            Binding::One(_) => Some(binding),
        })
    }

    fn copy(&mut self, tokens: &[Token], out: &mut Vec<Token>) {
        for token in tokens {
            let span = self.marked(token.span);
            // A macro that another wrote may hold what a variable of that one matched. Those tokens are its own too.
            let Some(group) = token.any_group() else {
                out.push(Token { kind: token.kind.clone(), span });
                continue;
            };
            let mut inside = Vec::new();
            self.copy(group.tokens(), &mut inside);
            out.push(Token::group(group.delimiter, inside, span, group.end));
        }
    }

    fn marked(&mut self, span: Span) -> Span {
        let inner = span.context;
        if let Some((_, context)) = self.contexts.iter().find(|(known, _)| *known == inner) {
            return Span { context: *context, ..span };
        }
        let context =
            self.sources.add_context(Expansion::Rules { definition: self.definition, call: self.call, inner });
        self.contexts.push((inner, context));
        Span { context, ..span }
    }
}
