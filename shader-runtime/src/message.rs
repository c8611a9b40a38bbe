//! Turns the words that a shader reports into the text that the CPU would print.

use core::fmt;

/// A panic or a print at one place in a shader.
#[derive(Debug)]
pub struct Message {
    /// What becomes of the text.
    pub kind: MessageKind,
    /// The source file.
    pub file: &'static str,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
    /// The values that follow the header, in order.
    pub arguments: &'static [Shape],
    /// Applies the user's format string. The text of a `println!` ends in its newline.
    pub write: fn(&mut dyn fmt::Write, &[Argument<'_>]) -> fmt::Result,
}

/// What becomes of a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MessageKind {
    /// It becomes an error.
    Panic,
    /// It goes to standard output.
    Print,
    /// It goes to standard error.
    PrintError,
}

/// A type, as far as printing goes. A 64-bit number takes two words, the low one first; any other takes one, with
/// its bits at the low end.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// `bool`
    Bool,
    /// `char`
    Char,
    /// An unsigned integer of so many bits.
    Unsigned(u32),
    /// A signed integer of so many bits.
    Signed(u32),
    /// A float of so many bits.
    Float(u32),
    /// An index into the report's strings.
    Str,
    /// So many elements.
    Array(&'static Shape, u32),
    /// Its elements.
    Tuple(&'static [Shape]),
    /// A glam vector, mask or quaternion: its name, and so many components.
    Vector(&'static str, &'static Shape, u32),
    /// A glam matrix: its name, and so many columns.
    Matrix(&'static str, &'static Shape, u32),
    /// A struct that derives `Debug`.
    Struct(Variant),
    /// An enum that derives `Debug`: a word with the discriminant, and then the fields of every variant.
    Enum(&'static [(u32, Variant)]),
}

/// A struct, or one variant of an enum.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    /// Its name.
    pub name: &'static str,
    /// Its fields. Those of a tuple struct have no names.
    pub fields: &'static [(Option<&'static str>, Shape)],
}

/// One reported value. It formats as its type does on the CPU, under every `core::fmt` trait but `Pointer`.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    shape: &'a Shape,
    words: &'a [u32],
    strings: &'a [&'a str],
}

impl Argument<'_> {
    /// The value as a width or a precision.
    pub fn count(&self) -> usize {
        self.words.first().map_or(0, |&word| word.min(u32::from(u16::MAX)) as usize)
    }
}
