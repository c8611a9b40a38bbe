//! The syntax tree. Locals, labels and generic parameters are already resolved, and loops, `?`, ranges and std's macros
//! are rewritten in simpler terms.

use std::rc::Rc;

use shader_ir::Scalar;
pub use shader_ir::{Format, Usage};

use crate::diagnostic::{Error, Span};
use crate::lang::{Dialect, LangItem};
pub use crate::map::{DefId, Namespace, Reach, Root, ScopeId};

pub type Name = Rc<str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemId(pub u32);

/// A variable of one function, or of a closure in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub u32);

/// A loop, a labelled block, or the body that `return` leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LabelId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mutability {
    Shared,
    Mutable,
}

pub struct Item {
    pub name: Name,
    pub span: Span,
    /// The `impl` or the trait of a member, or the item around an anonymous constant.
    pub parent: Option<ItemId>,
    /// The parent's parameters, and then its own. A trait's start with `Self`.
    pub generics: Vec<Rc<Generic>>,
    /// Its own bounds and `where` clauses.
    pub bounds: Vec<(Rc<Type>, Rc<Path>)>,
    /// Where it is written, unless that is the library.
    pub scope: Option<ScopeId>,
    /// It on the map, unless it is the library's or has no name.
    pub def: Option<DefId>,
    /// Whether `#[shader]` asks for all of it to be checked.
    pub is_marked: bool,
    pub dialect: Dialect,
    pub lang: Option<LangItem>,
    pub kind: ItemKind,
}

pub struct Generic {
    pub name: Name,
    /// Whether it has `?Sized`.
    pub may_be_unsized: bool,
    /// The type of a const parameter.
    pub constant: Option<Type>,
    pub default: Option<Type>,
}

pub enum ItemKind {
    Fn(Function),
    /// A constant is a function without parameters.
    Const(Function),
    Adt(Adt),
    /// A type alias, or an associated type with its bounds.
    Alias(Option<Type>, Vec<Rc<Path>>),
    Trait,
    Impl {
        trait_: Option<Rc<Path>>,
        self_ty: Type,
    },
    /// Stands in while the item is being parsed.
    Pending,
}

pub struct Function {
    pub params: Vec<Param>,
    pub has_self: bool,
    pub is_const: bool,
    pub tracks_caller: bool,
    pub qualifiers: Qualifiers,
    pub result: Type,
    /// The bounds of each `impl Trait` in the result.
    pub opaques: Vec<Vec<Rc<Path>>>,
    pub body: Option<Expr>,
    /// What the body has that a shader can't. That matters only once it is called.
    pub refusals: Vec<Error>,
    pub label: LabelId,
    pub locals: Vec<Local>,
}

/// What sets a function's type apart from a plain `fn`. Only a plain one implements `Fn`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    pub is_unsafe: bool,
    pub is_extern: bool,
}

pub struct Param {
    pub pat: Pat,
    pub ty: Type,
    pub attributes: Vec<Attribute>,
}

pub struct Local {
    pub name: Name,
    pub mutability: Mutability,
}

/// An attribute or an option, such as `binding(set = 1)` or `workgroup_size(64)`.
pub struct Attribute {
    pub name: Name,
    pub span: Span,
    pub arguments: Vec<Attribute>,
    /// The literal after `=`.
    pub value: Option<Literal>,
    /// Whether that has a minus sign.
    pub is_negative: bool,
    /// An argument that is a constant expression or a type.
    pub ty: Option<Type>,
}

pub struct Adt {
    pub is_enum: bool,
    /// A struct has one.
    pub variants: Vec<Variant>,
    pub derives: Vec<Name>,
    pub repr: Repr,
}

#[derive(Clone, Copy, Default)]
pub struct Repr {
    pub c: bool,
    pub is_packed: bool,
    pub tag: Option<Scalar>,
    pub align: u32,
}

pub struct Variant {
    pub name: Name,
    pub fields: Vec<Field>,
    pub discriminant: Option<ItemId>,
    pub style: Style,
    pub is_default: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Unit,
    Tuple,
    Named,
}

pub struct Field {
    /// A tuple's fields have their numbers for names.
    pub name: Name,
    pub reach: Reach,
    pub ty: Type,
    pub attributes: Vec<Attribute>,
}

pub struct Path {
    pub base: Base,
    /// Where it is written, unless that is the library.
    pub scope: Option<ScopeId>,
    pub segments: Vec<Segment>,
    pub span: Span,
}

/// Where a path starts.
pub enum Base {
    /// A name. Without a scope, it is the library's.
    Name(Root),
    /// A type, as in `T::Item`, `Self::new` or `<T as Trait>::f`. There may be no segments.
    Type(Rc<Type>, Option<Rc<Path>>),
}

pub struct Segment {
    pub name: Name,
    pub span: Span,
    pub arguments: Vec<Type>,
    pub bindings: Vec<(Name, Type)>,
}

pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

/// A type, or a constant in the place of one.
pub enum TypeKind {
    Path(Rc<Path>),
    Scalar(Scalar),
    Param(u32),
    /// `Self`, outside a trait.
    SelfOf(ItemId),
    Tuple(Vec<Type>),
    Array(Box<Type>, Box<Type>),
    Slice(Box<Type>),
    Ref(Mutability, Box<Type>),
    /// The tuple of parameters, and the result.
    FnPointer(Qualifiers, Box<Type>, Box<Type>),
    /// `dyn`, with its traits.
    Dyn(Vec<Rc<Path>>),
    Opaque(ItemId, u32),
    Number(i128),
    Constant(ItemId),
    Never,
    Infer,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Int(u128, Option<Scalar>),
    Float(Name, Option<Scalar>),
    Bool(bool),
    Char(char),
    Str(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }
}

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

pub enum ExprKind {
    Literal(Literal),
    Local(LocalId),
    Path(Rc<Path>),
    Unary(UnaryOp, Box<Expr>),
    Deref(Box<Expr>),
    Borrow(Mutability, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Assign(Option<BinaryOp>, Box<Expr>, Box<Expr>),
    Cast(Box<Expr>, Type),
    Call(Box<Expr>, Vec<Expr>),
    Method(Box<Expr>, Segment, Vec<Expr>, Option<ScopeId>),
    Field(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    Repeat(Box<Expr>, Type),
    Struct(Rc<Path>, Vec<(Name, Expr)>, Option<Box<Expr>>),
    Block(Vec<Stmt>, Option<Box<Expr>>),
    Labelled(LabelId, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    Let(Pat, Box<Expr>),
    Match(Box<Expr>, Vec<Arm>),
    Loop(LabelId, Unroll, Box<Expr>),
    /// `break` and `return`.
    Break(LabelId, Option<Box<Expr>>),
    Continue(LabelId),
    Closure(Box<Closure>),
    Report(Rc<Format>, Vec<Expr>),
    /// The library's `compile_error!`.
    Refuse(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unroll {
    No,
    Fully,
}

pub enum Stmt {
    Let { pat: Pat, ty: Option<Type>, value: Option<Expr>, otherwise: Option<Box<Expr>> },
    Expr(Expr),
}

pub struct Arm {
    pub pat: Pat,
    pub guard: Option<Expr>,
    pub body: Expr,
}

pub struct Closure {
    pub params: Vec<(Pat, Type)>,
    pub result: Type,
    pub body: Expr,
    pub label: LabelId,
    pub moves: bool,
    /// The variables before this one are outside it.
    pub first_local: LocalId,
}

pub struct Pat {
    pub kind: PatKind,
    pub span: Span,
}

pub enum PatKind {
    Wild,
    Bind(LocalId, Option<Mutability>, Option<Box<Pat>>),
    /// A literal, a constant or a unit variant.
    Value(Box<Expr>),
    Range(Option<Box<Expr>>, Option<Box<Expr>>, BinaryOp),
    /// A tuple or a tuple struct, and where its `..` is.
    Tuple(Option<Rc<Path>>, Vec<Pat>, Option<usize>),
    Struct(Rc<Path>, Vec<(Name, Pat)>),
    /// The elements, one of which may stand for the rest.
    Slice(Vec<Pat>, Option<usize>),
    Ref(Box<Pat>),
    Or(Vec<Pat>),
}

impl Item {
    /// Whether it is a function whose body matters only to the code that runs it: no constant calls it, and no type
    /// hides behind its result.
    pub fn is_plain_function(&self) -> bool {
        matches!(&self.kind, ItemKind::Fn(function) if !function.is_const && function.opaques.is_empty())
    }

    pub fn is_library(&self) -> bool {
        self.dialect == Dialect::Library
    }

    pub fn function(&self) -> Option<&Function> {
        match &self.kind {
            ItemKind::Fn(function) | ItemKind::Const(function) => Some(function),
            _ => None,
        }
    }

    pub fn adt(&self) -> Option<&Adt> {
        match &self.kind {
            ItemKind::Adt(adt) => Some(adt),
            _ => None,
        }
    }

    /// The variants of a struct or an enum, and none of anything else.
    pub fn variants(&self) -> &[Variant] {
        self.adt().map_or(&[], |adt| &adt.variants)
    }
}

impl Generic {
    pub fn new(name: Name, may_be_unsized: bool) -> Self {
        Self { name, may_be_unsized, constant: None, default: None }
    }
}

impl Segment {
    pub fn plain(name: &str, span: Span) -> Self {
        Self { name: name.into(), span, arguments: Vec::new(), bindings: Vec::new() }
    }
}

impl Expr {
    /// Where rustc says that the expression starts.
    pub fn start(&self) -> Span {
        match &self.kind {
            ExprKind::Method(first, ..) | ExprKind::Field(first, _) => first.start(),
            _ => self.span,
        }
    }
}

impl ExprKind {
    pub fn at(self, span: Span) -> Expr {
        Expr { kind: self, span }
    }
}

impl PatKind {
    pub fn at(self, span: Span) -> Pat {
        Pat { kind: self, span }
    }
}

impl Type {
    /// Whether it is a bare generic parameter.
    pub fn is_parameter(&self) -> bool {
        match &self.kind {
            TypeKind::Path(path) => {
                matches!(&path.base, Base::Type(ty, None) if path.segments.is_empty() && ty.is_parameter())
            }
            kind => matches!(kind, TypeKind::Param(_)),
        }
    }
}

impl TypeKind {
    pub fn at(self, span: Span) -> Type {
        Type { kind: self, span }
    }
}

/// Whether a name is spelled like a type, a variant or a constant.
pub fn is_capitalized(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}
