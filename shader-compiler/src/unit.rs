//! What the compiler is given: the text of one `#[shader]` item, and of each that it uses.

use std::fmt::Write;

/// One `#[shader]` item, which may be a whole module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unit {
    /// Tells it from every other unit: a letter, and then a 64-bit number in hexadecimal.
    pub id: String,
    /// Tells its crate from others.
    pub krate: u64,
    /// How its crate is built.
    pub profile: Profile,
    /// The source file, for messages.
    pub file: String,
    /// Where each line of `text` comes from. Columns are the source's own.
    pub lines: Vec<Line>,
    /// What the paths that leave it lead to.
    pub links: Vec<Link>,
    /// The item, with `true` or `false` for each `cfg` predicate. A `#[cfg(test)]` that holds is kept.
    pub text: String,
}

/// The settings of a crate that change what its code does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// Whether `debug_assert!` tests anything.
    pub debug_assertions: bool,
    /// Whether integers panic when they overflow.
    pub overflow_checks: bool,
}

/// The origin of one line of a [`Unit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// The line in the source file.
    pub source: u32,
    /// The hygiene context of its identifiers.
    pub context: u32,
}

/// What an [`OuterPath`] leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// The path's [`OuterPath::key`].
    pub key: String,
    /// The unit's id, and then the item's path inside it if it is a module, all joined by `::`.
    pub target: String,
}

/// A path that only rustc can resolve, as it would be written where the unit stands: beside the item, or just inside
/// the module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OuterPath {
    /// Modules whose glob imports, somewhere inside the unit, may also supply the first segment.
    pub globs: Vec<Vec<String>>,
    /// The segments. An empty first one stands for a leading `::`.
    pub segments: Vec<String>,
}

impl OuterPath {
    /// The text that identifies it.
    pub fn key(&self) -> String {
        let paths: Vec<_> = self.globs.iter().chain([&self.segments]).map(|path| path.join("::")).collect();
        paths.join("|")
    }

    /// The path that has this [`key`](Self::key).
    pub fn from_key(key: &str) -> Self {
        let mut globs: Vec<Vec<_>> = key.split('|').map(|path| path.split("::").map(String::from).collect()).collect();
        Self { segments: globs.pop().unwrap_or_default(), globs }
    }
}

impl Unit {
    /// The unit as one string, for the macros that carry it. It starts with the id and a newline.
    pub fn encode(&self) -> String {
        let mut out = format!("{}\n{}\n{}\n", self.id, self.krate, self.file.replace('\n', " "));
        let _ = writeln!(out, "{} {}", self.profile.debug_assertions, self.profile.overflow_checks);
        for line in &self.lines {
            let _ = write!(out, "{}:{} ", line.source, line.context);
        }
        out.push('\n');
        for link in &self.links {
            let _ = write!(out, "{}={} ", link.key, link.target);
        }
        out + "\n" + &self.text
    }

    pub(crate) fn decode(encoded: &str) -> Option<Self> {
        let mut parts = encoded.splitn(7, '\n');
        let (id, krate, file) = (parts.next()?.to_owned(), parts.next()?.parse().ok()?, parts.next()?.to_owned());
        let (assertions, overflow) = parts.next()?.split_once(' ')?;
        let profile = Profile { debug_assertions: assertions.parse().ok()?, overflow_checks: overflow.parse().ok()? };
        let lines = parts.next()?.split_terminator(' ').map(|line| {
            let (source, context) = line.split_once(':')?;
            Some(Line { source: source.parse().ok()?, context: context.parse().ok()? })
        });
        let links = parts.next()?.split_terminator(' ').map(|link| {
            let (key, target) = link.split_once('=')?;
            Some(Link { key: key.to_owned(), target: target.to_owned() })
        });
        let (lines, links) = (lines.collect::<Option<_>>()?, links.collect::<Option<_>>()?);
        Some(Self { id, krate, profile, file, lines, links, text: parts.next()?.to_owned() })
    }

    /// The origin of a line of `text`, counted from 1.
    pub(crate) fn origin(&self, line: u32) -> Line {
        self.lines.get((line as usize).wrapping_sub(1)).copied().unwrap_or(Line { source: line, context: 0 })
    }
}
