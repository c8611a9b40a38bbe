//! Turns the words that a shader reports into the text that the CPU would print.

mod argument;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

pub use argument::Argument;
pub use shader_abi::{MessageKind, Shape, Variant};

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

impl Message {
    /// The words that its values take.
    pub fn words(&self) -> usize {
        self.arguments.iter().map(Shape::words).sum()
    }

    /// Its text, for the values in `words`.
    pub fn text(&self, words: &[u32], strings: &[&str]) -> String {
        let arguments: Vec<_> = Argument::split(self.arguments.iter(), words, strings).collect();
        let mut text = String::new();
        if (self.write)(&mut text, &arguments).is_err() {
            text.push_str("<a value that can't be formatted>");
        }
        text
    }
}
