//! Places in the source.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct FileId(pub u32);

impl FileId {
    /// The shader library, and code that the compiler writes.
    pub const LIBRARY: Self = Self(u32::MAX);
}

/// Which macro call wrote a token. Variables and labels of different contexts don't see each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Context(pub u32);

impl Context {
    /// That of what is written in a file.
    pub const ROOT: Self = Self(0);
}

/// Where a token starts in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Position {
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 0.
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Span {
    pub file: FileId,
    pub at: Position,
    pub context: Context,
}

impl Span {
    pub const LIBRARY: Self =
        Self { file: FileId::LIBRARY, at: Position { line: 0, column: 0 }, context: Context::ROOT };

    pub fn is_library(self) -> bool {
        self.file == FileId::LIBRARY
    }

    /// This span, unless it is in the library, where a user can't look.
    pub fn or(self, user: Self) -> Self {
        if self.is_library() { user } else { self }
    }
}
