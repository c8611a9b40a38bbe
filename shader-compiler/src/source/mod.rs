//! Source files, their tokens, and where each token comes from.

mod lex;
mod token;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use self::lex::{MacroNames, Mentions, lex};
pub use self::token::*;
use crate::diagnostic::{Context, FileId, Span};
use crate::expand::MacroId;

const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct Sources {
    files: Vec<File>,
    /// By each spelling of the path.
    by_path: FxHashMap<std::ffi::OsString, FileId>,
    /// Pairs of prefixes from `--remap-path-prefix`. The last that matches wins.
    pub remapped: Vec<(PathBuf, PathBuf)>,
    /// Where relative paths start, if not in this process's folder.
    pub folder: PathBuf,
    expansions: Vec<Expansion>,
}

struct File {
    path: PathBuf,
    /// As `file!()` gives it.
    name: String,
    /// A file is read once, so that all who ask see the same text.
    text: Option<Result<Rc<str>, String>>,
    /// Those that it was last lexed to.
    tokens: Option<Tokens>,
}

/// What a hygiene context stands for.
#[derive(Clone, Copy)]
pub enum Expansion {
    /// The tokens of a macro's body, in one of its calls. `inner` is the context that they had in its definition.
    Rules { definition: MacroId, call: Span, inner: Context },
    /// One of rustc's own contexts, of which only its identity is known.
    Opaque,
}

impl Sources {
    /// The file at a path, which need not have been read.
    pub fn file(&mut self, path: &Path) -> FileId {
        if let Some(known) = self.by_path.get(path.as_os_str()) {
            return *known;
        }
        let real = self.folder.join(path).canonicalize().unwrap_or_else(|_| path.to_owned());
        let id = *self.by_path.entry(real.into()).or_insert_with(|| {
            let remap = |(from, to): &(PathBuf, PathBuf)| Some(to.join(path.strip_prefix(from).ok()?));
            let name = self.remapped.iter().rev().find_map(remap).unwrap_or_else(|| path.to_owned());
            self.files.push(File { path: path.into(), name: name.display().to_string(), text: None, tokens: None });
            FileId(self.files.len() as u32 - 1)
        });
        *self.by_path.entry(path.into()).or_insert(id)
    }

    /// The error says why the file can't be read.
    pub fn read(&mut self, file: FileId) -> Result<Rc<str>, String> {
        let File { path, text, .. } = &mut self.files[file.0 as usize];
        let failure = |why| format!("{} can't be read: {why}", path.display());
        text.get_or_insert_with(|| read_source(&self.folder.join(&*path)).map_err(failure)).clone()
    }

    /// Each call gives new tokens, since the map tells a macro's calls apart by the addresses of their groups.
    pub fn lex(&mut self, file: FileId) -> Result<Tokens, String> {
        let tokens = lex(&self.read(file)?, file);
        Ok(self.files[file.0 as usize].tokens.insert(tokens).clone())
    }

    /// As `lex`, for a reader that can share the map's tokens.
    pub fn tokens(&mut self, file: FileId) -> Result<Tokens, String> {
        self.files[file.0 as usize].tokens.clone().map_or_else(|| self.lex(file), Ok)
    }

    /// Gives a file this text, whatever the disk has.
    pub fn set_text(&mut self, file: FileId, text: &str) {
        self.files[file.0 as usize].text = Some(Ok(normalized(text)));
    }

    pub fn path(&self, file: FileId) -> &Path {
        &self.files[file.0 as usize].path
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].name
    }

    pub fn text(&self, file: FileId) -> &str {
        if let Some(Ok(text)) = &self.files[file.0 as usize].text { text } else { "" }
    }

    pub fn add_context(&mut self, expansion: Expansion) -> Context {
        self.expansions.push(expansion);
        Context(self.expansions.len() as u32)
    }

    /// `None` for the context of what is written in a file.
    pub fn expansion(&self, context: Context) -> Option<Expansion> {
        context.0.checked_sub(1).map(|index| self.expansions[index as usize])
    }

    /// A span, the call of the macro that wrote it, the call that wrote that one, and so on.
    pub fn outwards(&self, span: Span) -> impl Iterator<Item = Span> {
        std::iter::successors(Some(span), |span| match self.expansion(span.context)? {
            Expansion::Rules { call, .. } => Some(call),
            Expansion::Opaque => None,
        })
    }

    /// Where `line!()` and a panic say that a span is.
    pub fn outermost(&self, span: Span) -> Span {
        self.outwards(span).last().unwrap_or(span)
    }

    /// The file, the line and the column that a panic there has. The library has none.
    pub fn locate(&self, span: Span) -> Option<(&str, u32, u32)> {
        let span = Some(self.outermost(span)).filter(|span| !span.is_library())?;
        Some((self.name(span.file), span.at.line, span.at.column + 1))
    }
}

fn read_source(path: &Path) -> std::io::Result<Rc<str>> {
    if path.metadata()?.len() > MAX_FILE_BYTES {
        return Err(std::io::Error::other("it is larger than 64 MiB"));
    }
    Ok(normalized(&std::fs::read_to_string(path)?))
}

/// The text as rustc takes it: without a byte-order mark or a shebang, and with `\n` for each `\r\n`.
fn normalized(text: &str) -> Rc<str> {
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    let text = match text.strip_prefix("#!") {
        Some(rest) if !rest.trim_start().starts_with('[') => &text[text.find('\n').unwrap_or(text.len())..],
        _ => text,
    };
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}
