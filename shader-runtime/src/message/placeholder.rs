//! One placeholder of a format string, such as `{0:>8.3}`.
//!
//! std takes a placeholder's flags only from a literal, so there is one here for each combination of them.

use std::fmt::{self, Formatter};

use super::Argument;

/// The fill character of those literals, which the placeholder's own then replaces. Unicode keeps it for such uses.
const STAND_IN: char = '\u{FDD0}';

pub struct Placeholder<'a> {
    value: Styled<'a>,
    fill: char,
    align: Option<Align>,
    has_plus: bool,
    is_alternate: bool,
    has_zeros: bool,
    width: usize,
    precision: Option<usize>,
}

#[derive(Clone, Copy)]
enum Align {
    Left,
    Center,
    Right,
}

/// The trait that a placeholder asks for.
#[derive(Clone, Copy)]
enum Style {
    Display,
    Debug,
    DebugLowerHex,
    DebugUpperHex,
    LowerHex,
    UpperHex,
    Binary,
    Octal,
    LowerExp,
    UpperExp,
}

/// A value whose `Debug` is the trait of its style.
struct Styled<'a>(Argument<'a>, Style);

impl fmt::Debug for Styled<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(value, style) = self;
        match style {
            Style::Display => fmt::Display::fmt(value, f),
            Style::Debug | Style::DebugLowerHex | Style::DebugUpperHex => fmt::Debug::fmt(value, f),
            Style::LowerHex => fmt::LowerHex::fmt(value, f),
            Style::UpperHex => fmt::UpperHex::fmt(value, f),
            Style::Binary => fmt::Binary::fmt(value, f),
            Style::Octal => fmt::Octal::fmt(value, f),
            Style::LowerExp => fmt::LowerExp::fmt(value, f),
            Style::UpperExp => fmt::UpperExp::fmt(value, f),
        }
    }
}

/// What is left of a format string.
struct Cursor<'t>(&'t str);

impl Cursor<'_> {
    fn eat(&mut self, character: char) -> bool {
        self.0.strip_prefix(character).map(|rest| self.0 = rest).is_some()
    }

    fn number(&mut self) -> Option<usize> {
        let rest = self.0.trim_start_matches(|it: char| it.is_ascii_digit());
        let number: u16 = self.0[..self.0.len() - rest.len()].parse().ok()?;
        self.0 = rest;
        Some(number.into())
    }

    /// A width or a precision: a number, or a slot's number and `$`.
    fn count(&mut self, slots: &[Argument<'_>]) -> Option<usize> {
        let number = self.number()?;
        if self.eat('$') { slots.get(number).map(Argument::count) } else { Some(number) }
    }

    fn align(&mut self) -> Option<Align> {
        let all = [('<', Align::Left), ('^', Align::Center), ('>', Align::Right)];
        all.into_iter().find(|(sign, _)| self.eat(*sign)).map(|(_, align)| align)
    }

    fn fill(&mut self) -> Option<char> {
        let mut characters = self.0.chars();
        let fill = characters.next().filter(|_| Cursor(characters.as_str()).align().is_some())?;
        self.0 = characters.as_str();
        Some(fill)
    }
}

/// Formats with the literal whose flags are those of the placeholder. Each step matches one value, and adds its flag.
macro_rules! format_with_flags {
    (($value:ident, $width:ident, $precision:ident) [$($flag:literal)*]) => {
        // The last placeholder shows nothing. It uses the precision where the flags don't.
        format!(concat!("{0:", $($flag,)* "?}{3:.2$}"), $value, $width, $precision, "")
    };
    ($arguments:tt $flags:tt match $chosen:tt { $($case:pat => $flag:literal),* } $($steps:tt)*) => {
        format_with_flags!(@step $arguments $flags $chosen { $($case => $flag),* } [$($steps)*])
    };
    (@step $arguments:tt $flags:tt ($chosen:expr) { $($case:pat => $flag:literal),* } $steps:tt) => {
        match $chosen { $($case => format_with_flags!(@add $arguments $flags $flag $steps)),* }
    };
    (@add $arguments:tt [$($flags:literal)*] $flag:literal [$($steps:tt)*]) => {
        format_with_flags!($arguments [$($flags)* $flag] $($steps)*)
    };
}

impl<'a> Placeholder<'a> {
    /// The one that a format string starts with, and the rest.
    pub fn parse<'t>(format: &'t str, slots: &[Argument<'a>]) -> Option<(Self, &'t str)> {
        let mut cursor = Cursor(format.strip_prefix('{')?);
        let value = *slots.get(cursor.number()?)?;
        let (fill, align) = if cursor.eat(':') { (cursor.fill(), cursor.align()) } else { (None, None) };
        let has_plus = !cursor.eat('-') && cursor.eat('+');
        let is_alternate = cursor.eat('#');
        let has_zeros = !cursor.0.starts_with("0$") && cursor.eat('0');
        let has_width = cursor.0.starts_with(|it: char| it.is_ascii_digit());
        let width = if has_width { cursor.count(slots)? } else { 0 };
        let precision = if cursor.eat('.') { Some(cursor.count(slots)?) } else { None };
        let (style, rest) = cursor.0.split_once('}')?;
        let style = match style.trim_end() {
            "" => Style::Display,
            "?" => Style::Debug,
            "x?" => Style::DebugLowerHex,
            "X?" => Style::DebugUpperHex,
            "x" => Style::LowerHex,
            "X" => Style::UpperHex,
            "b" => Style::Binary,
            "o" => Style::Octal,
            "e" => Style::LowerExp,
            "E" => Style::UpperExp,
            _ => return None,
        };
        let (value, fill) = (Styled(value, style), fill.unwrap_or(' '));
        Some((Self { value, fill, align, has_plus, is_alternate, has_zeros, width, precision }, rest))
    }

    pub fn text(&self) -> String {
        let (value, width, precision) = (&self.value, &self.width, &self.precision.unwrap_or(0));
        let text = format_with_flags! {
            (value, width, precision) []
            match (self.align) {
                None => "", Some(Align::Left) => "\u{FDD0}<", Some(Align::Center) => "\u{FDD0}^",
                Some(Align::Right) => "\u{FDD0}>"
            }
            match (self.has_plus) { true => "+", false => "" }
            match (self.is_alternate) { true => "#", false => "" }
            match (self.has_zeros) { true => "01$", false => "1$" }
            match (self.precision) { Some(_) => ".2$", None => "" }
            match (value.1) { Style::DebugLowerHex => "x", Style::DebugUpperHex => "X", _ => "" }
        };
        if self.align.is_some() { text.replace(STAND_IN, &self.fill.to_string()) } else { text }
    }
}
