//! Format strings. The host does the formatting, so here their placeholders are only numbered.

use shader_ir::MessageKind;

use super::macros::Argument;
use super::*;

pub(super) fn escape(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// The arguments of one format string.
struct Arguments {
    values: Vec<Expr>,
    names: Vec<(String, usize)>,
    /// The index in `values` of the user's argument 0.
    first: usize,
    next: usize,
    slots: Vec<(usize, Usage)>,
    span: Span,
}

impl Parser<'_> {
    /// A panic or a print of the user's format string and arguments, between two fixed format strings. The fixed
    /// ones can show `leading` values with `Debug`.
    pub(super) fn report(
        &mut self,
        kind: MessageKind,
        [prefix, suffix]: [&str; 2],
        leading: Vec<Expr>,
        user: &[Argument],
        span: Span,
    ) -> Result<Expr> {
        let first = leading.len();
        let slots = (0..leading.len()).map(|index| (index, Usage::Debug)).collect();
        let mut arguments = Arguments { values: leading, names: Vec::new(), first, next: first, slots, span };
        let mut text = prefix.to_owned();
        if let [template, rest @ ..] = user {
            let at = expr::first_span(&template.value);
            let Some(template) = self.text(template) else {
                return self.refuse(at, "a shader's message must be a string literal");
            };
            arguments.span = self.span(at);
            for argument in rest {
                let value = match &argument.value {
                    syn::Expr::Assign(named) if let syn::Expr::Path(name) = &*named.left => {
                        let name = name.path.get_ident().map(|name| name_of(name).to_string());
                        arguments.names.extend(name.map(|name| (name, arguments.values.len())));
                        &*named.right
                    }
                    value => value,
                };
                arguments.values.push(self.expr(value)?);
            }
            text += &self.number_placeholders(&template, &mut arguments)?;
        }
        let format = Format { kind, text: text + suffix, slots: arguments.slots };
        Ok(ExprKind::Report(Rc::new(format), arguments.values).at(span))
    }

    fn number_placeholders(&mut self, mut template: &str, arguments: &mut Arguments) -> Result<String> {
        let mut out = String::new();
        while let Some((before, after)) = template.split_once('{') {
            out = out + before + "{";
            if let Some(rest) = after.strip_prefix('{') {
                out.push('{');
                template = rest;
                continue;
            }
            let (inside, rest) = split_placeholder(after).ok_or_else(|| malformed(arguments.span))?;
            let (name, spec) = inside.split_once(':').unwrap_or((inside, ""));
            if spec.trim_end().ends_with('p') {
                return Err(Error::shader(arguments.span, "a shader's references have no addresses; print the value"));
            }
            let spec = self.number_counts(spec, arguments)?;
            let usage = if spec.contains('?') { Usage::Debug } else { Usage::Display };
            // In `{0:}>`, the brace would be a fill character.
            let colon = if spec.is_empty() { "" } else { ":" };
            out += &format!("{}{colon}{spec}}}", self.slot(name.trim(), usage, arguments)?);
            template = rest;
        }
        Ok(out + template)
    }

    /// Numbers the `name$` and `.*` in a placeholder's options.
    fn number_counts(&mut self, spec: &str, arguments: &mut Arguments) -> Result<String> {
        let align = spec.char_indices().nth(1).filter(|(_, align)| matches!(align, '<' | '^' | '>'));
        let (fill, mut rest) = spec.split_at(align.map_or(0, |(at, _)| at));
        let mut out = fill.to_owned();
        while let Some(end) = rest.find(['$', '*']) {
            let head = rest[..end].trim_end_matches(|it: char| it.is_alphanumeric() || it == '_');
            let mut name = &rest[head.len()..end];
            out += head;
            if name.len() > 1 && name.starts_with('0') {
                out.push('0');
                name = &name[1..];
            }
            out += &format!("{}$", self.slot(name, Usage::Count, arguments)?);
            rest = &rest[end + 1..];
        }
        Ok(out + rest)
    }

    fn slot(&mut self, name: &str, usage: Usage, arguments: &mut Arguments) -> Result<usize> {
        let span = arguments.span;
        let index = if name.is_empty() {
            arguments.next += 1;
            arguments.next - 1
        } else if let Ok(number) = name.parse::<u16>() {
            arguments.first + usize::from(number)
        } else if let Some((_, index)) = arguments.names.iter().find(|(known, _)| known == name) {
            *index
        } else {
            let value = match (self.local(&name.into(), span), syn::parse_str::<syn::Ident>(name)) {
                (Some(local), _) => ExprKind::Local(local),
                (None, Ok(ident)) => ExprKind::Path(self.name_path(&ident, span)),
                (None, Err(_)) => return Err(malformed(span)),
            };
            arguments.names.push((name.to_owned(), arguments.values.len()));
            arguments.values.push(value.at(span));
            arguments.values.len() - 1
        };
        if index >= arguments.values.len() {
            return Err(malformed(span));
        }
        arguments.slots.push((index, usage));
        Ok(arguments.slots.len() - 1)
    }
}

/// The inside of a placeholder, and what follows it. In `{:}>5}`, the first brace is a fill character.
fn split_placeholder(text: &str) -> Option<(&str, &str)> {
    let (inside, rest) = text.split_once('}')?;
    let is_fill = inside.split_once(':').is_some_and(|(_, spec)| spec.is_empty()) && rest.starts_with(['<', '^', '>']);
    let end = if is_fill { inside.len() + 1 + rest.find('}')? } else { inside.len() };
    Some((&text[..end], &text[end + 1..]))
}

fn malformed(span: Span) -> Box<Error> {
    Error::rust(span, "this format string doesn't fit its arguments")
}
