//! Formats reported words as std, half and glam format the values that they stand for.

use core::fmt::{self, Debug, Display, Formatter};

use shader_abi::{Shape, Variant};

/// One reported value. It formats as its type does on the CPU, under every `core::fmt` trait but `Pointer`.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    shape: &'a Shape,
    words: &'a [u32],
    strings: &'a [&'a str],
}

/// Formats an integer as its own type, under the given trait. Any other shape falls through.
macro_rules! integers {
    ($argument:ident, $trait:ident, $f:ident) => {
        let bits = $argument.bits();
        match *$argument.shape {
            Shape::Unsigned(8) => return fmt::$trait::fmt(&(bits as u8), $f),
            Shape::Unsigned(16) => return fmt::$trait::fmt(&(bits as u16), $f),
            Shape::Unsigned(_) => return fmt::$trait::fmt(&bits, $f),
            Shape::Signed(8) => return fmt::$trait::fmt(&(bits as i8), $f),
            Shape::Signed(16) => return fmt::$trait::fmt(&(bits as i16), $f),
            Shape::Signed(32) => return fmt::$trait::fmt(&(bits as i32), $f),
            Shape::Signed(_) => return fmt::$trait::fmt(&(bits as i64), $f),
            _ => {}
        }
    };
}

/// Likewise for any number.
macro_rules! numbers {
    ($argument:ident, $trait:ident, $f:ident) => {
        integers!($argument, $trait, $f);
        match *$argument.shape {
            Shape::Float(64) => return fmt::$trait::fmt(&f64::from_bits($argument.bits()), $f),
            Shape::Float(_) => return fmt::$trait::fmt(&$argument.float(), $f),
            _ => {}
        }
    };
}

impl<'a> Argument<'a> {
    /// The value as a width or a precision.
    pub fn count(&self) -> usize {
        self.word(0).min(u32::from(u16::MAX)) as usize
    }

    /// Deals `words` out to values of the given shapes.
    pub(super) fn split(
        shapes: impl Iterator<Item = &'a Shape>,
        mut words: &'a [u32],
        strings: &'a [&'a str],
    ) -> impl Iterator<Item = Self> {
        shapes.map(move |shape| {
            let (own, rest) = words.split_at(shape.words().min(words.len()));
            words = rest;
            Self { shape, words: own, strings }
        })
    }

    fn repeated(&self, item: &'a Shape, count: u32) -> impl Iterator<Item = Self> {
        Self::split(core::iter::repeat_n(item, count as usize), self.words, self.strings)
    }

    fn word(&self, index: usize) -> u32 {
        self.words.get(index).copied().unwrap_or(0)
    }

    fn bits(&self) -> u64 {
        u64::from(self.word(1)) << 32 | u64::from(self.word(0))
    }

    /// The value of an `f32` or an `f16`.
    fn float(&self) -> f32 {
        let word = self.word(0);
        if !matches!(self.shape, Shape::Float(16)) {
            return f32::from_bits(word);
        }
        let exponent = word >> 10 & 0x1F;
        let fraction = word & 0x3FF;
        let magnitude = match exponent {
            0 => fraction as f32 / (1 << 24) as f32,
            0x1F => f32::from_bits(0xFF << 23 | fraction << 13),
            _ => f32::from_bits((exponent + 127 - 15) << 23 | fraction << 13),
        };
        if word & 0x8000 == 0 { magnitude } else { -magnitude }
    }

    fn character(&self) -> char {
        char::from_u32(self.word(0)).unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    fn string(&self) -> &'a str {
        self.strings.get(self.word(0) as usize).copied().unwrap_or_default()
    }

    /// A variant whose fields start at word `start`, as `#[derive(Debug)]` writes it.
    fn debug_variant(&self, variant: &'a Variant, start: usize, f: &mut Formatter<'_>) -> fmt::Result {
        let words = self.words.get(start..).unwrap_or_default();
        let values = Self::split(variant.fields.iter().map(|(_, shape)| shape), words, self.strings);
        match variant.fields.first() {
            Some((Some(_), _)) => {
                let names = variant.fields.iter().map(|(name, _)| name.unwrap_or_default());
                debug_struct(variant.name, names.zip(values), f)
            }
            _ => debug_tuple(variant.name, values, f),
        }
    }
}

fn debug_tuple<'a>(name: &str, values: impl Iterator<Item = Argument<'a>>, f: &mut Formatter<'_>) -> fmt::Result {
    values.fold(&mut f.debug_tuple(name), |tuple, value| tuple.field(&value)).finish()
}

fn debug_struct<'a>(
    name: &str,
    fields: impl Iterator<Item = (&'a str, Argument<'a>)>,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    fields.fold(&mut f.debug_struct(name), |record, (name, value)| record.field(name, &value)).finish()
}

fn separated<'a>(
    values: impl Iterator<Item = Argument<'a>>,
    f: &mut Formatter<'_>,
    write: impl Fn(Argument<'a>, &mut Formatter<'_>) -> fmt::Result,
) -> fmt::Result {
    for (index, value) in values.enumerate() {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write(value, f)?;
    }
    Ok(())
}

impl Display for Argument<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        numbers!(self, Display, f);
        match *self.shape {
            Shape::Bool => Display::fmt(&(self.word(0) != 0), f),
            Shape::Char => Display::fmt(&self.character(), f),
            Shape::Str => Display::fmt(self.string(), f),
            // glam passes the precision on to floats, and nothing else.
            Shape::Vector(_, item, count) | Shape::Matrix(_, item, count) => {
                let precision = f.precision().filter(|_| matches!(item, Shape::Float(_) | Shape::Vector(..)));
                f.write_str("[")?;
                separated(self.repeated(item, count), f, |value, f| match precision {
                    Some(precision) => write!(f, "{value:.precision$}"),
                    None => write!(f, "{value}"),
                })?;
                f.write_str("]")
            }
            _ => Debug::fmt(self, f),
        }
    }
}

impl Debug for Argument<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        numbers!(self, Debug, f);
        match self.shape {
            Shape::Unsigned(_) | Shape::Signed(_) | Shape::Float(_) | Shape::Bool => Display::fmt(self, f),
            Shape::Char => Debug::fmt(&self.character(), f),
            Shape::Str => Debug::fmt(self.string(), f),
            Shape::Array(item, count) => f.debug_list().entries(self.repeated(item, *count)).finish(),
            Shape::Tuple([]) => f.pad("()"),
            Shape::Tuple(items) => debug_tuple("", Self::split(items.iter(), self.words, self.strings), f),
            Shape::Vector(name, item @ Shape::Bool, count) => {
                write!(f, "{name}(")?;
                separated(self.repeated(item, *count), f, |value, f| {
                    f.write_str(if value.word(0) == 0 { "0x0" } else { "0xffffffff" })
                })?;
                f.write_str(")")
            }
            Shape::Vector(name, item, count) => debug_tuple(name, self.repeated(item, *count), f),
            Shape::Matrix(name, column, count) => {
                let axes = ["x_axis", "y_axis", "z_axis", "w_axis"];
                debug_struct(name, axes.into_iter().zip(self.repeated(column, *count)), f)
            }
            Shape::Struct(variant) => self.debug_variant(variant, 0, f),
            Shape::Enum(variants) => {
                let mut start = 1;
                for (discriminant, variant) in *variants {
                    if *discriminant == self.word(0) {
                        return self.debug_variant(variant, start, f);
                    }
                    start += variant.words();
                }
                write!(f, "<invalid discriminant {}>", self.word(0))
            }
        }
    }
}

/// half formats an `f16` afresh under these traits, so no flag reaches it.
macro_rules! radix_traits {
    ($($trait:ident $spec:literal),*) => {$(
        impl fmt::$trait for Argument<'_> {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                integers!(self, $trait, f);
                match self.shape {
                    Shape::Float(16) => write!(f, $spec, self.word(0) as u16),
                    _ => Debug::fmt(self, f),
                }
            }
        }
    )*};
}

radix_traits!(LowerHex "{:x}", UpperHex "{:X}", Binary "{:b}", Octal "{:o}");

macro_rules! exponent_traits {
    ($($trait:ident $spec:literal),*) => {$(
        impl fmt::$trait for Argument<'_> {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                if let Shape::Float(16) = self.shape {
                    return write!(f, $spec, self.float());
                }
                numbers!(self, $trait, f);
                Debug::fmt(self, f)
            }
        }
    )*};
}

exponent_traits!(LowerExp "{:e}", UpperExp "{:E}");
