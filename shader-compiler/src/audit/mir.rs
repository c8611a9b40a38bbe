//! Reads from rustc's MIR which function each call names. The format is unstable, so only our own tests rely on it.

use rustc_hash::FxHashMap;

use crate::build::rustc::Invocation;

/// A function as rustc prints it.
#[derive(Debug, PartialEq)]
pub struct Callee {
    pub owner: Owner,
    pub name: String,
}

/// What stands before a function's name. A path has no generic arguments.
#[derive(Debug, PartialEq)]
pub enum Owner {
    /// A module, a type, or a function around it.
    Path(Vec<String>),
    /// `module::<impl Type>`
    Impl { module: Vec<String>, ty: String },
    /// `<Type as Trait>`
    Trait { ty: String, path: Vec<String> },
}

/// The first and the last column of each function's name or path, by file and line.
pub type Callees = FxHashMap<(String, u32), Vec<(u32, u32, Callee)>>;

/// `None` if rustc refuses the crate.
pub fn callees() -> Option<Callees> {
    let options = ["--emit=mir=-", "-Zmir-include-spans=on", "-Zmir-opt-level=0", "-Ztrim-diagnostic-paths=no"];
    let output = Invocation::current().again()?.args(options).env("RUSTC_BOOTSTRAP", "1").output().ok()?;
    output.status.success().then(|| parse(&String::from_utf8_lossy(&output.stdout)))
}

fn parse(mir: &str) -> Callees {
    let mut all = Callees::default();
    let mut span = None;
    for note in mir.lines().filter_map(|line| line.trim_start().strip_prefix("// + ")) {
        if let Some(text) = note.strip_prefix("span: ") {
            span = parse_span(text);
        } else if let Some((ty, value)) = note.rsplit_once("}, val: Value(")
            && ty.contains("fn(")
            && let Some((file, line, first, last)) = span.take()
            && let Some(callee) = value.strip_suffix(") }").and_then(Callee::parse)
        {
            all.entry((file, line)).or_default().push((first, last, callee));
        }
    }
    all
}

/// Reads `file:1:5: 1:9`, if that is on one line.
fn parse_span(text: &str) -> Option<(String, u32, u32, u32)> {
    let (start, end) = text.split(" (#").next()?.rsplit_once(": ")?;
    let ((start, first), (last_line, after)) = (start.rsplit_once(':')?, end.split_once(':')?);
    let (file, line) = start.rsplit_once(':').filter(|(_, line)| *line == last_line)?;
    Some((file.into(), line.parse().ok()?, first.parse().ok()?, after.parse::<u32>().ok()? - 1))
}

/// Splits at a separator that is outside angle brackets.
fn split<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (at, character) in text.char_indices() {
        if depth == 0 && at >= start && text[at..].starts_with(separator) {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
        depth += i32::from(character == '<') - i32::from(character == '>' && !text[..at].ends_with('-'));
    }
    parts.push(&text[start..]);
    parts
}

/// The names in a path.
pub fn names(path: &str) -> Vec<String> {
    let name = |segment: &str| segment.split(['<', '(']).next().unwrap_or(segment).trim_start_matches("r#").to_owned();
    split(path, "::").into_iter().map(name).filter(|name| !name.is_empty()).collect()
}

impl Callee {
    fn parse(text: &str) -> Option<Self> {
        let mut segments = split(text, "::");
        segments.pop_if(|last| last.starts_with('<'));
        let name = segments.pop()?.trim_start_matches("r#").to_owned();
        let bracketed = segments.last().and_then(|last| last.strip_prefix('<')?.strip_suffix('>'));
        let owner = match bracketed.map(|inside| (inside, split(inside, " as "))) {
            Some((_, parts)) if let [ty, path] = parts[..] => Owner::Trait { ty: ty.into(), path: names(path) },
            Some((inside, _)) if inside.starts_with("impl ") || segments.len() == 1 => {
                Owner::Impl { module: names(&segments.join("::")), ty: inside.trim_start_matches("impl ").into() }
            }
            _ => Owner::Path(names(&segments.join("::"))),
        };
        Some(Self { owner, name })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_callee_is_read() {
        let path = |text: &str| text.split(' ').map(String::from).collect();
        let forms = [
            ("a::b::f::<3, fn() -> u8>", Owner::Path(path("a b"))),
            ("a::S::<b::T>::f", Owner::Path(path("a S"))),
            ("core::num::<impl u32>::f", Owner::Impl { module: path("core num"), ty: "u32".into() }),
            (
                "<&S<<X as Y>::Z> as a::T<u8>>::f::<u8>",
                Owner::Trait { ty: "&S<<X as Y>::Z>".into(), path: path("a T") },
            ),
        ];
        for (text, owner) in forms {
            let mir =
                format!("// + span: x.rs:4:5: 4:9\n// + const_: Const {{ ty: fn() {{{text}}}, val: Value({text}) }}");
            assert_eq!(parse(&mir)[&("x.rs".into(), 4)], [(5, 8, Callee { owner, name: "f".into() })], "{text}");
        }
    }
}
