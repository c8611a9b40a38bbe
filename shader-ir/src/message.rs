//! What a report says: the message of a panic or a print, and the calls that lead to it.

use std::rc::Rc;

pub use shader_abi::MessageKind;

use crate::{CallId, Label, Span, printed};

#[derive(Clone)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Message {
    pub format: Rc<Format>,
    #[cfg_attr(feature = "simulation", serde(skip))]
    pub arguments: Rc<[printed::Printed]>,
    pub span: Span,
    pub caller: Caller,
    /// The entry point's parameter that a failed index or range is into.
    pub parameter: Option<u32>,
}

/// A call of one of the user's functions, whether or not it was inlined.
#[derive(Clone, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Call {
    pub callee: Rc<str>,
    pub span: Span,
    pub caller: Caller,
}

/// How the source function around some code was reached.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum Caller {
    /// It is the entry point.
    #[default]
    Host,
    Call(CallId),
    /// By one of the calls of the module's function with this label, which only running it can tell.
    Outlined(Label),
}

/// How the source came to an instruction.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Provenance {
    /// Of the user's function around it.
    pub caller: Caller,
    /// Whether it is a part of a function of the library, which that one calls.
    pub is_in_library: bool,
}

/// A panic or a print.
#[derive(Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Format {
    pub kind: MessageKind,
    /// A format string whose placeholders and counts are all numbered. They index `slots`.
    pub text: String,
    /// The argument in each slot, and what is asked of it.
    pub slots: Vec<(usize, Usage)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum Usage {
    Display,
    Debug,
    /// A width or a precision.
    Count,
}
