//! Matches a call's tokens against a rule's pattern.
//!
//! rustc follows every reading of a pattern at once, and refuses a call that has two. So of a call that it accepts,
//! any reading that reaches the end is the right one. This matcher takes repetitions as far as they go, and gives
//! rounds back until the rest matches.

use super::{Binding, Bindings, Count, Part, fragment, variables};
use crate::source::*;

pub(super) fn matched(pattern: &[Part], input: &[Token]) -> Option<Bindings> {
    let mut bindings = Vec::new();
    sequence(pattern, input, true, &mut bindings).map(|_| bindings)
}

/// Returns the tokens that are left, of which there must be none if the pattern is to match `whole`.
fn sequence<'t>(parts: &[Part], mut input: &'t [Token], whole: bool, bindings: &mut Bindings) -> Option<&'t [Token]> {
    for (index, part) in parts.iter().enumerate() {
        input = match part {
            Part::Literal(expected) => literal(expected, input)?,
            Part::Group(expected, inside) => {
                let found = input.first()?.inside(expected.any_group()?.delimiter)?;
                sequence(inside, found, true, bindings)?;
                &input[1..]
            }
            Part::Variable { name, fragment, .. } => {
                let (taken, rest) = input.split_at(fragment::len((*fragment)?, input)?);
                bindings.push((name.clone(), Binding::One(fragment::captured((*fragment)?, taken))));
                rest
            }
            Part::Repetition { parts: inside, separator, count } => {
                let mut rounds = rounds(inside, separator, *count, input);
                let before = bindings.len();
                loop {
                    if rounds.is_empty() && *count == Count::AtLeastOne {
                        return None;
                    }
                    let after = rounds.last().map_or(input, |(_, after)| after);
                    if let Some(rest) = sequence(&parts[index + 1..], after, whole, bindings) {
                        collect(inside, rounds, bindings);
                        return Some(rest);
                    }
                    bindings.truncate(before);
                    rounds.pop()?;
                }
            }
        };
    }
    (!whole || input.is_empty()).then_some(input)
}

fn literal<'t>(expected: &[Token], input: &'t [Token]) -> Option<&'t [Token]> {
    let (found, rest) = input.split_at(unit_len(input));
    let is_same = |(a, b): (&Token, &Token)| match (&a.kind, &b.kind) {
        (TokenKind::Ident(a), TokenKind::Ident(b)) | (TokenKind::Literal(a), TokenKind::Literal(b)) => a == b,
        (TokenKind::Punct(a, _), TokenKind::Punct(b, _)) => a == b,
        _ => false,
    };
    (found.len() == expected.len() && found.iter().zip(expected).all(is_same)).then_some(rest)
}

/// What each round of a repetition binds, and the tokens after it.
fn rounds<'t>(
    parts: &[Part],
    separator: &[Token],
    count: Count,
    mut input: &'t [Token],
) -> Vec<(Bindings, &'t [Token])> {
    let mut rounds = Vec::new();
    while !input.is_empty() && (count != Count::AtMostOne || rounds.is_empty()) {
        let start = if rounds.is_empty() || separator.is_empty() { Some(input) } else { literal(separator, input) };
        let mut bindings = Vec::new();
        match start.and_then(|start| sequence(parts, start, false, &mut bindings)) {
            Some(after) if after.len() < input.len() => input = after,
            _ => break,
        }
        rounds.push((bindings, input));
    }
    rounds
}

/// Binds each variable of a repetition to the list of what it matched.
fn collect(parts: &[Part], mut rounds: Vec<(Bindings, &[Token])>, bindings: &mut Bindings) {
    variables(parts, &mut |name| {
        let take = |(round, _): &mut (Bindings, _)| {
            let at = round.iter().position(|(bound, _)| bound == name).expect("a round binds each of its variables");
            round.swap_remove(at).1
        };
        bindings.push((name.clone(), Binding::Many(rounds.iter_mut().map(take).collect())));
    });
}
