//! Errors.

use std::fmt::Display;

pub use shader_ir::Position;
pub(crate) use shader_ir::{Context, FileId, Span};

use crate::parse::ast::Name;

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
    /// The calls that lead to it, from the innermost: each callee, and where it is called.
    pub calls: Vec<(Name, Span)>,
}

pub(crate) type Result<T, E = Box<Error>> = std::result::Result<T, E>;

impl Error {
    pub fn shader(span: Span, message: impl Display) -> Box<Self> {
        Box::new(Self { span, message: message.to_string(), blame: Blame::Shader, related: None, calls: Vec::new() })
    }

    pub fn rust(span: Span, message: impl Display) -> Box<Self> {
        Box::new(Self { span, message: message.to_string(), blame: Blame::Rust, related: None, calls: Vec::new() })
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

    /// Notes that the error is in a function of the user's, which is called at `call`.
    pub fn called_from(mut self: Box<Self>, callee: Name, call: Span) -> Box<Self> {
        self.calls.push((callee, call));
        self
    }
}

/// An error, for the `#[shader]` item that is being compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The token of the item that is guilty, or that leads to the place which the message shows.
    pub at: Option<Position>,
    /// What is wrong, and what to write instead.
    pub message: String,
    /// Who is likely to explain it.
    pub blame: Blame,
}
