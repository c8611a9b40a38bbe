//! Errors, and the places that they point at.

use std::fmt::Display;

/// A unit's index among those that the compiler was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UnitId(pub u32);

impl UnitId {
    /// The unit being compiled.
    pub const OWN: Self = Self(0);
    /// The shader library, and code that the compiler writes.
    pub const LIBRARY: Self = Self(u32::MAX);
}

/// A token in a unit's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 0.
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub unit: UnitId,
    pub at: Position,
}

impl Span {
    pub const LIBRARY: Self = Self { unit: UnitId::LIBRARY, at: Position { line: 0, column: 0 } };

    pub fn is_library(self) -> bool {
        self.unit == UnitId::LIBRARY
    }

    /// This span, unless it is in the library, where a user can't look.
    pub fn or(self, user: Self) -> Self {
        if self.is_library() { user } else { self }
    }
}

/// Who is likely to explain a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The code is Rust, but a shader can't have it.
    Shader,
    /// rustc probably refuses it too, and better. The message is for when it doesn't.
    Rust,
}

/// An error, as the stages pass it on.
#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub span: Span,
    pub message: String,
    pub blame: Blame,
    /// A second place that shares in the mistake.
    pub related: Option<(Span, String)>,
}

pub(crate) type Result<T, E = Box<Error>> = std::result::Result<T, E>;

impl Error {
    pub fn shader(span: Span, message: impl Display) -> Box<Self> {
        Box::new(Self { span, message: message.to_string(), blame: Blame::Shader, related: None })
    }

    pub fn rust(span: Span, message: impl Display) -> Box<Self> {
        Box::new(Self { span, message: message.to_string(), blame: Blame::Rust, related: None })
    }

    /// A broken invariant. Code that rustc refuses can break one too, so rustc goes first.
    pub fn bug(span: Span, what: impl Display) -> Box<Self> {
        Self::rust(span, format!("internal error in the shader compiler: {what}; please report it"))
    }

    /// Moves an error out of the library, to the user's code that led there.
    pub fn at_user(mut self: Box<Self>, user: Span) -> Box<Self> {
        self.span = self.span.or(user);
        self
    }
}

/// An error in the unit being compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The guilty token. An error in another unit has none, and names its file and line in the message.
    pub at: Option<Position>,
    /// What is wrong, and what to write instead.
    pub message: String,
    /// Who is likely to explain it.
    pub blame: Blame,
}
