//! How the words of a report are read as values.

/// What becomes of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum MessageKind {
    /// It becomes an error.
    Panic,
    /// It goes to standard output.
    Print,
    /// It goes to standard error.
    PrintError,
}

/// A panic or a print at one place in a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    /// What becomes of the text.
    pub kind: MessageKind,
    /// The source file.
    pub file: &'static str,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
    /// A format string whose placeholders and counts are all numbered. That of a `println!` ends in its newline.
    pub format: &'static str,
    /// The argument that each of those numbers stands for.
    pub slots: &'static [u32],
    /// The values that are reported, in order.
    pub arguments: &'static [Shape],
}

impl Message {
    /// The words that its values take.
    pub fn words(&self) -> usize {
        self.arguments.iter().map(Shape::words).sum()
    }
}

/// A type, as far as printing goes. A 64-bit number takes two words, the low one first; any other takes one, with
/// its bits at the low end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// Its name.
    pub name: &'static str,
    /// Its fields. Those of a tuple struct have no names.
    pub fields: &'static [(Option<&'static str>, Shape)],
}

impl Shape {
    /// The words that a value takes.
    pub fn words(&self) -> usize {
        match *self {
            Self::Unsigned(64) | Self::Signed(64) | Self::Float(64) => 2,
            Self::Bool | Self::Char | Self::Str | Self::Unsigned(_) | Self::Signed(_) | Self::Float(_) => 1,
            Self::Array(item, count) | Self::Vector(_, item, count) | Self::Matrix(_, item, count) => {
                item.words() * count as usize
            }
            Self::Tuple(items) => items.iter().map(Self::words).sum(),
            Self::Struct(variant) => variant.words(),
            Self::Enum(variants) => 1 + variants.iter().map(|(_, variant)| variant.words()).sum::<usize>(),
        }
    }
}

impl Variant {
    /// The words that its fields take.
    pub fn words(&self) -> usize {
        self.fields.iter().map(|(_, shape)| shape.words()).sum()
    }
}
