//! Turns errors into diagnostics. rustc lets a macro underline only its own tokens, so an error elsewhere underlines the
//! token that leads there, and shows its own place in the message.

use crate::diagnostic::{Diagnostic, Error, Position, Span};
use crate::parse::ast::Name;
use crate::source::Sources;

/// The most characters of a line that a message shows on each side of its place.
const MAX_CONTEXT: usize = 100;
/// The most calls that a message lists.
const MAX_CALLS: usize = 12;

/// `own` gives the place of a token that belongs to the marked item.
pub fn diagnostics(error: &Error, sources: &Sources, own: impl Fn(Span) -> Option<Position>) -> Vec<Diagnostic> {
    let related = error.related.iter().map(|(span, message)| (*span, message, &[][..]));
    let places = [(error.span, &error.message, &error.calls[..])].into_iter().chain(related);
    let diagnostic = |(span, message, calls): (Span, &String, &[(Name, Span)])| {
        let mut message = message.clone();
        let mut at = own(span);
        if at.is_none() && !span.is_library() {
            message += &snippet(span, sources);
            let leading = |span: Span| sources.outwards(span).find_map(&own);
            at = leading(span);
            let mut listed = Vec::new();
            for call @ (callee, place) in calls {
                // A function that calls itself is listed once.
                let is_new = at.is_none() && !listed.contains(&call);
                let Some((file, line, column)) = sources.locate(*place).filter(|_| is_new) else { continue };
                at = leading(*place);
                match listed.len() {
                    ..MAX_CALLS => message += &format!("\nin `{callee}`, called at {file}:{line}:{column}"),
                    MAX_CALLS => message += "\nand so on",
                    _ => {}
                }
                listed.push(call);
            }
        }
        Diagnostic { at, message, blame: error.blame }
    };
    places.map(diagnostic).collect()
}

fn snippet(span: Span, sources: &Sources) -> String {
    let Position { line, column } = span.at;
    let place = format!("\nat {}:{line}:{}", sources.name(span.file), column + 1);
    let Some(text) = sources.text(span.file).lines().nth(line.saturating_sub(1) as usize) else { return place };
    let start = (column as usize).saturating_sub(MAX_CONTEXT);
    let shown: String =
        text.chars().skip(start).take(2 * MAX_CONTEXT).map(|it| if it.is_control() { ' ' } else { it }).collect();
    let number = line.to_string();
    let indent = " ".repeat(column as usize - start);
    format!("{place}\n{number} | {shown}\n{} | {indent}^", " ".repeat(number.len()))
}
