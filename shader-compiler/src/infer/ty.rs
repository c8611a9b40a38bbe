//! Types.

use std::rc::Rc;

use shader_ir::Scalar;

use super::thir::BodyId;
use crate::parse::ast::{ItemId, Mutability, Qualifiers};

pub type Args = Rc<[Ty]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// Not known yet.
    Var(u32),
    /// A generic parameter of the item at hand.
    Param(u32),
    Scalar(Scalar),
    /// The argument of a const parameter.
    Number(i128),
    Never,
    App(Head, Args),
}

/// A type constructor. The comments list its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Tuple,
    /// The element and the length.
    Array,
    Slice,
    Ref(Mutability),
    /// The element, the length, and whether it is `Vec3A`.
    Vector,
    Adt(ItemId),
    /// A function's own type.
    Fn(ItemId),
    /// A tuple struct's or a variant's, as a function.
    Constructor(ItemId, u32),
    /// The tuple of parameters, the result, and the generics of the function that holds it.
    Closure(BodyId, u32),
    /// The tuple of parameters, and the result.
    FnPointer(Qualifiers),
    /// The trait's arguments after `Self`, a `Binding` for each associated type, and a number for the auto traits.
    Dyn(ItemId),
    /// What an associated type is in a `dyn`.
    Binding(ItemId),
    /// An associated type, with its trait's arguments.
    Projection(ItemId),
    /// An `impl Trait` in a function's result.
    Opaque(ItemId, u32),
    /// The integer as wide as the argument, signed or not.
    WithSign(bool),
    /// The array of as many `u8`s as the argument has bytes.
    Bytes,
    /// A type that a shader can't have, by its number. Nothing can make a value of it.
    Foreign(u32),
}

/// Something that must hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Predicate {
    /// The first argument is `Self`.
    Implements(ItemId, Args),
    /// A projection, and the type that it stands for.
    Equals(Ty, Ty),
}

impl Ty {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const USIZE: Self = Self::Scalar(Scalar::Usize);

    pub fn app(head: Head, args: impl Into<Args>) -> Self {
        Self::App(head, args.into())
    }

    pub fn unit() -> Self {
        Self::app(Head::Tuple, [])
    }

    pub fn reference(self, mutability: Mutability) -> Self {
        Self::app(Head::Ref(mutability), [self])
    }

    pub fn vector(element: Self, len: usize, aligned: bool) -> Self {
        Self::app(Head::Vector, [element, Self::Number(len as i128), Self::Number(aligned.into())])
    }

    pub fn head(&self) -> Option<Head> {
        if let Self::App(head, _) = self { Some(*head) } else { None }
    }

    pub fn args(&self) -> &[Self] {
        if let Self::App(_, args) = self { args } else { &[] }
    }

    /// Which of glam's two masks a comparison gives depends on glam's features, so either passes for the other.
    pub fn is_mask(&self) -> bool {
        matches!(self, Self::App(Head::Vector, args) if args[0] == Self::BOOL && matches!(args[2], Self::Number(_)))
    }

    /// What a reference refers to.
    pub fn pointee(&self) -> Option<&Self> {
        if let Self::App(Head::Ref(_), args) = self { args.first() } else { None }
    }

    pub fn is_dyn(&self) -> bool {
        matches!(self, Self::App(Head::Dyn(_), _))
    }

    pub fn is_fn_pointer(&self) -> bool {
        matches!(self, Self::App(Head::FnPointer(_), _))
    }

    /// Whether it is the type of one function, constructor or closure.
    pub fn is_function(&self) -> bool {
        matches!(self, Self::App(Head::Fn(_) | Head::Constructor(..) | Head::Closure(..), _))
    }

    /// Whether it has no size of its own, so that only a reference can hold it.
    pub fn is_unsized(&self) -> bool {
        matches!(self, Self::App(Head::Slice | Head::Dyn(_), _))
    }

    pub fn scalar(&self) -> Option<Scalar> {
        if let Self::Scalar(scalar) = self { Some(*scalar) } else { None }
    }

    /// The length of an array or a vector.
    pub fn length(&self) -> Option<u32> {
        match self {
            Self::App(Head::Array | Head::Vector, args) if let Self::Number(len) = args[1] => u32::try_from(len).ok(),
            _ => None,
        }
    }

    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.args().iter().any(|arg| arg.any(test))
    }

    pub fn has_unknowns(&self) -> bool {
        self.any(&|part| matches!(part, Self::Var(_)))
    }

    /// Whether it has neither unknowns nor parameters.
    pub fn is_concrete(&self) -> bool {
        match self {
            Self::Var(_) | Self::Param(_) => false,
            Self::App(_, args) => args.iter().all(Self::is_concrete),
            _ => true,
        }
    }

    /// Puts `args` in the place of the parameters.
    pub fn subst(&self, args: &[Self]) -> Self {
        match self {
            Self::Param(index) if let Some(arg) = args.get(*index as usize) => arg.clone(),
            Self::App(head, inner) if !inner.is_empty() => Self::App(*head, subst_all(inner, args)),
            _ => self.clone(),
        }
    }
}

pub fn subst_all(types: &[Ty], args: &[Ty]) -> Args {
    types.iter().map(|ty| ty.subst(args)).collect()
}

/// An item's own parameters, as arguments.
pub fn identity(count: usize) -> Args {
    (0..count as u32).map(Ty::Param).collect()
}

impl Predicate {
    pub fn subst(&self, args: &[Ty]) -> Self {
        match self {
            Self::Implements(trait_, inner) => Self::Implements(*trait_, subst_all(inner, args)),
            Self::Equals(projection, ty) => Self::Equals(projection.subst(args), ty.subst(args)),
        }
    }
}
