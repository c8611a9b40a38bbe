//! The items of the library that the compiler itself knows. Each is recognized once, when it is parsed.

use shader_ir::{Arith, Math};

use crate::parse::ast::{BinaryOp, UnaryOp};

/// By which rules an item is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Rust,
    /// Those of `library/README.md`, where every function is a template.
    Library,
}

macro_rules! lang_items {
    ($($item:ident)*; $($other:ident = $name:literal)*) => {
        /// A trait or a type, which has its variant's name unless it is given another.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum LangItem { $($item,)* $($other,)* }

        impl LangItem {
            /// Those that the library has as types or traits.
            #[cfg(test)]
            pub const DECLARED: &[Self] = &[$(Self::$item),*];

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($item) => Some(Self::$item),)*
                    $($name => Some(Self::$other),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$item => stringify!($item),)*
                    $(Self::$other => $name,)*
                }
            }
        }
    };
}

lang_items! {
    // Traits with nothing to call.
    Copy Sized Send Sync Unpin Eq FusedIterator DeviceCopy Debug Display Binary LowerHex UpperHex Error
    SubgroupValue SubgroupNumber SubgroupBits Differentiable
    // Families of scalars.
    Int SignedInt UnsignedInt Float Number Primitive
    // Operators.
    Neg Not Add Sub Mul Div Rem BitAnd BitOr BitXor Shl Shr
    AddAssign SubAssign MulAssign DivAssign RemAssign BitAndAssign BitOrAssign BitXorAssign ShlAssign ShrAssign
    Deref DerefMut Index IndexMut Fn FnMut FnOnce
    // Other traits.
    Clone Default PartialEq PartialOrd Ord Ordering Hash From Into Drop
    // Types.
    Option Result Cell RawPointer Elements Pieces Matrix2 Matrix3 Matrix4 AffineMap2 AffineMap3 Quaternion
    Atomic AtomicF32 Sampler ComparisonSampler Texture DepthTexture StorageImage MatrixA MatrixB Accumulator
    CombinedTexture CombinedDepthTexture RayScene Mesh Normalized;
    // Traits that a shader knows only by their paths.
    UnwindSafe = "core::panic::UnwindSafe"
    RefUnwindSafe = "core::panic::RefUnwindSafe"
    // The function that gives a range of a slice, after its check.
    CheckedPart = "part_or_nothing"
}

/// A trait, and the name of one of its methods.
pub type Method = (LangItem, &'static str);

/// Each arithmetic operator, with what it calls, and what its assignment calls.
const OPERATORS: [(BinaryOp, Method, Method); 10] = [
    (BinaryOp::Add, (LangItem::Add, "add"), (LangItem::AddAssign, "add_assign")),
    (BinaryOp::Sub, (LangItem::Sub, "sub"), (LangItem::SubAssign, "sub_assign")),
    (BinaryOp::Mul, (LangItem::Mul, "mul"), (LangItem::MulAssign, "mul_assign")),
    (BinaryOp::Div, (LangItem::Div, "div"), (LangItem::DivAssign, "div_assign")),
    (BinaryOp::Rem, (LangItem::Rem, "rem"), (LangItem::RemAssign, "rem_assign")),
    (BinaryOp::BitAnd, (LangItem::BitAnd, "bitand"), (LangItem::BitAndAssign, "bitand_assign")),
    (BinaryOp::BitOr, (LangItem::BitOr, "bitor"), (LangItem::BitOrAssign, "bitor_assign")),
    (BinaryOp::BitXor, (LangItem::BitXor, "bitxor"), (LangItem::BitXorAssign, "bitxor_assign")),
    (BinaryOp::Shl, (LangItem::Shl, "shl"), (LangItem::ShlAssign, "shl_assign")),
    (BinaryOp::Shr, (LangItem::Shr, "shr"), (LangItem::ShrAssign, "shr_assign")),
];

impl LangItem {
    /// The operator whose trait it is.
    pub fn binary_op(self) -> Option<BinaryOp> {
        OPERATORS.iter().find(|(_, (trait_, _), _)| *trait_ == self).map(|(op, ..)| *op)
    }

    /// The operator whose assignment's trait it is.
    pub fn assign_op(self) -> Option<BinaryOp> {
        OPERATORS.iter().find(|(.., (trait_, _))| *trait_ == self).map(|(op, ..)| *op)
    }
}

impl BinaryOp {
    /// What `a op b` calls.
    pub fn method(self) -> Method {
        match self {
            Self::Eq => (LangItem::PartialEq, "eq"),
            Self::Ne => (LangItem::PartialEq, "ne"),
            Self::Lt => (LangItem::PartialOrd, "lt"),
            Self::Le => (LangItem::PartialOrd, "le"),
            Self::Gt => (LangItem::PartialOrd, "gt"),
            Self::Ge => (LangItem::PartialOrd, "ge"),
            _ => self.row().1,
        }
    }

    /// What `a op= b` calls.
    pub fn assign_method(self) -> Method {
        self.row().2
    }

    fn row(self) -> (Self, Method, Method) {
        OPERATORS.into_iter().find(|(op, ..)| *op == self).expect("a comparison has no assignment")
    }
}

impl UnaryOp {
    /// What it calls.
    pub fn method(self) -> Method {
        match self {
            Self::Neg => (LangItem::Neg, "neg"),
            Self::Not => (LangItem::Not, "not"),
        }
    }
}

/// A function of the library that the compiler writes calls of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Helper {
    PointerFrom,
    CastPointer,
    AddressOf,
    SameValue,
    FloatRemainder,
    VectorRemainder,
    FloatToInt,
    ShiftCount,
    Wide(Wide),
}

/// An operation on an integer that is held as two halves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wide {
    Index,
    Resized,
    Cut,
    Extended,
    ToFloat,
    FromFloat,
    Equal,
    Less,
    /// These two panic as Rust's operators do.
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// These three are as in the IR.
    Arith(Arith),
    Math(Math),
    Overflows(Arith),
}

impl Helper {
    pub fn name(self) -> String {
        match self {
            Self::PointerFrom => "pointer_from".into(),
            Self::CastPointer => "cast_pointer".into(),
            Self::AddressOf => "address_of".into(),
            Self::SameValue => "same_value".into(),
            Self::FloatRemainder => "float_remainder".into(),
            Self::VectorRemainder => "vector_remainder".into(),
            Self::FloatToInt => "float_to_int".into(),
            Self::ShiftCount => "shift_count".into(),
            Self::Wide(Wide::Index) => "wide_index".into(),
            Self::Wide(Wide::Resized) => "wide_resized".into(),
            Self::Wide(Wide::Cut) => "wide_cut".into(),
            Self::Wide(Wide::Extended) => "wide_extended".into(),
            Self::Wide(Wide::ToFloat) => "wide_to_float".into(),
            Self::Wide(Wide::FromFloat) => "wide_from_float".into(),
            Self::Wide(Wide::Equal) => "wide_equal".into(),
            Self::Wide(Wide::Less) => "wide_less".into(),
            Self::Wide(Wide::Unary(op)) => format!("wide_operator_{}", op.method().1),
            Self::Wide(Wide::Binary(op)) => format!("wide_operator_{}", op.method().1),
            Self::Wide(Wide::Arith(op)) => format!("wide_{}", op.name()),
            Self::Wide(Wide::Math(op)) => format!("wide_{}", op.name()),
            Self::Wide(Wide::Overflows(op)) => format!("wide_{}_overflows", op.name()),
        }
    }
}
