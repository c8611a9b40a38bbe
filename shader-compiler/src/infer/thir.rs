//! The typed tree. Every method, coercion and automatic dereference is spelled out.

use std::rc::Rc;

use super::table::Table;
use super::ty::{Args, Ty};
use crate::diagnostic::Span;
use crate::parse::ast::{BinaryOp, Format, ItemId, LabelId, Literal, LocalId, Mutability, Name, UnaryOp, Unroll};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyId(pub u32);

/// A function or a constant. Its types may hold unknowns, which `table` resolves.
pub struct Body {
    pub item: ItemId,
    pub main: Routine,
    pub closures: Vec<Closure>,
    pub locals: Vec<Ty>,
    /// What each `impl Trait` in the result is.
    pub opaques: Vec<Ty>,
    pub mentions: Vec<Mention>,
    pub table: Table,
}

/// A function or a constant that a body names.
pub struct Mention {
    pub item: ItemId,
    #[allow(dead_code, reason = "only the audit and the rules of `reload` read them")]
    pub args: Args,
    pub span: Span,
}

pub struct Routine {
    pub params: Vec<(Pat, Ty)>,
    pub result: Ty,
    pub label: LabelId,
    pub value: Expr,
}

pub struct Closure {
    pub routine: Routine,
    pub moves: bool,
    /// The variables before this one are outside it.
    pub first_local: LocalId,
    pub captures: Vec<Capture>,
}

/// A variable, or a field within one. None of a closure's lies within another.
pub struct Capture {
    pub local: LocalId,
    pub fields: Vec<u32>,
    pub ty: Ty,
    /// Whether the closure holds its value and not its address.
    pub by_value: bool,
}

pub struct Expr {
    pub kind: Kind,
    pub ty: Ty,
    pub span: Span,
}

pub enum Kind {
    Literal(Literal),
    Local(LocalId),
    Const(ItemId, Args),
    ConstParam(Ty),
    /// A function or a constructor, which its type identifies.
    Function,
    Closure(u32),
    /// Of a reference, or through `Deref`.
    Deref(Box<Expr>),
    Borrow(Mutability, Box<Expr>),
    Field(Box<Expr>, u32),
    /// Of an array, a slice or a vector by a `usize`, or through `Index`.
    Index(Box<Expr>, Box<Expr>),
    /// An array as a place of slice type.
    Unsize(Box<Expr>),
    /// A function as a function pointer, or a reference as one to a `dyn`.
    Erase(Box<Expr>),
    /// From `!`.
    Diverged(Box<Expr>),
    Swizzle(Box<Expr>, Vec<u32>),
    Call(Box<Expr>, Vec<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Assign(Option<BinaryOp>, Box<Expr>, Box<Expr>),
    Cast(Box<Expr>),
    /// A tuple or an array.
    Sequence(Vec<Expr>),
    Repeat(Box<Expr>),
    /// A variant, its fields in the order written, and where the rest come from.
    Construct(u32, Vec<(u32, Expr)>, Option<Box<Expr>>),
    Block(Vec<Stmt>, Option<Box<Expr>>),
    Labelled(LabelId, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    Let(Pat, Box<Expr>),
    Match(Box<Expr>, Vec<Arm>),
    Loop(LabelId, Unroll, Box<Expr>),
    Break(LabelId, Option<Box<Expr>>),
    Continue(LabelId),
    Report(Rc<Format>, Vec<Expr>),
    Refuse(Name),
}

pub enum Stmt {
    Let { pat: Pat, value: Option<Expr>, otherwise: Option<Box<Expr>> },
    Expr(Expr),
}

pub struct Arm {
    pub pat: Pat,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone)]
pub enum Pat {
    Wild,
    /// By reference or by value, and the pattern after `@`.
    Bind(LocalId, Option<Mutability>, Box<Pat>),
    Deref(Box<Pat>),
    /// A variant, which is 0 for a struct or a tuple, and some of its fields.
    Parts(u32, Vec<(u32, Pat)>),
    /// The elements, one of which may stand for the rest.
    Slice(Vec<Pat>, Option<usize>),
    /// Each comparison of the value with a constant must hold.
    Compare(Vec<(BinaryOp, Rc<Expr>)>),
    Or(Vec<Pat>),
}

impl Pat {
    pub fn visit(&self, visitor: &mut impl FnMut(&Self)) {
        visitor(self);
        match self {
            Self::Bind(_, _, inner) | Self::Deref(inner) => inner.visit(visitor),
            Self::Parts(_, fields) => fields.iter().for_each(|(_, field)| field.visit(visitor)),
            Self::Slice(parts, _) | Self::Or(parts) => parts.iter().for_each(|part| part.visit(visitor)),
            Self::Wild | Self::Compare(_) => {}
        }
    }
}

impl Kind {
    pub fn of(self, ty: Ty, span: Span) -> Expr {
        Expr { kind: self, ty, span }
    }
}
