//! Stack code: one function with concrete types, which still has variables, references and calls.
//!
//! A variable is a place on the stack. Every expression pushes one value, `()` included.

use std::rc::Rc;

use shader_ir::printed::Printed;
use shader_ir::{Arith, Atomic, Image, Major, Op, Scalar, SpliceId, Type, Value};

use super::erased::{ErasedId, VirtualCall};
use super::shape::Shape;
use crate::diagnostic::Span;
use crate::parse::ast::{BinaryOp, Format, Item, Name, Unroll};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub u32);

/// A variable of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The end of a scope, numbered within one function.
    End(u32),
    /// The next iteration of a loop.
    Again(u32),
}

pub struct Function {
    /// For a closure, the function around it.
    pub item: Rc<Item>,
    pub is_closure: bool,
    pub tracks_caller: bool,
    /// The parameters are the first slots.
    pub params: Vec<Param>,
    pub result: Type,
    pub slots: u32,
    pub code: Vec<Code>,
    /// The number of expressions in it.
    pub size: u64,
    /// What it calls, once for each call.
    pub callees: Vec<FunctionId>,
}

pub struct Param {
    pub ty: Type,
    /// For a reference to a sized type, that type, and whether the function may write to it.
    pub pointee: Option<(Type, bool)>,
}

/// The comments show the top of the stack before and after.
#[derive(Clone)]
pub enum Code {
    /// Where in the user's source the code that follows is.
    At(Span),
    Const(Value),
    /// A `bool` from the profile of the crate that is being compiled.
    DebugAssertions,
    OverflowChecks,
    /// A `bool` from the entry point's options.
    ChecksBounds,
    /// A vector from those options.
    WorkgroupSize,
    Zero(Type),
    /// A value that is never read.
    Undefined,
    Pop,
    Swap,
    /// Makes the value on top a variable.
    Declare(Slot, Type),
    Get(Slot),
    Set(Slot),
    Address(Slot),
    /// `pointer` → `value`
    Load(Type),
    /// `value, pointer` →
    Store(Type),
    /// `pointer` → `pointer`
    Field(u32),
    /// From a pointer to an array or a vector, to one to its first element.
    Elements,
    /// From a pointer to the first type, to one that sees the same bytes as the second.
    View(Rc<Shape>, Rc<Shape>),
    /// From a pointer, to a `&dyn` or a function pointer that remembers this type.
    Erase(ErasedId),
    /// `pointer, by` → `pointer`, unchecked
    Offset,
    /// `slice, index` → `pointer`. A slice is a pair of a pointer and a length.
    Index,
    /// `constant` → `pointer` that never dangles. The number is the site's own.
    Hold(u32, Type),
    /// `str` → `slice`
    TextBytes,
    /// `aggregate` → `part`
    Extract(u32),
    /// `parts…` → `aggregate`
    Pack(u32),
    /// `value` → `array`
    Repeat(u32),
    /// `value` → `vector`
    Splat(u32),
    /// `array` → `vector`
    Vector(Type),
    /// `vector` → `array`
    Lanes,
    /// `operands…` → `result`
    Op(Op, u32, Type),
    /// `left, right` → `result`, which panics as Rust's operator does
    Arith(Arith),
    Neg,
    Compare(BinaryOp),
    /// `condition, yes, no` → `value`
    Select(Type),
    /// `pointer, ordering, operands…` → `value`
    Atomic(Atomic, u32, Type),
    /// `image, sampler?, operands…` → `value`
    Image(Image, u32, Type),
    /// `scene, guard, operands…` → `words`
    Trace(shader_ir::Trace, u32, Type),
    /// `slice, start, stride` → `matrix`, or `slice, start, stride, matrix` → `()`
    MatrixTransfer(Major, u32, Type),
    /// `values…` → `()`
    Report(Rc<Format>, Rc<[Printed]>),
    Call(FunctionId, u32),
    /// `pointer, arguments…` → `result`, for a pointer that `Erase` made
    Dispatch(Rc<VirtualCall>),
    /// The value of a constant.
    Evaluate(FunctionId),
    /// A pointer to a constant that rustc evaluates.
    Spliced(SpliceId, Type),
    /// Keeps only the value on top when the code ends, or when something jumps to `Target::End`.
    Scope(Option<u32>, Vec<Code>),
    Loop(u32, Unroll, Vec<Code>),
    /// `condition` →
    If(Vec<Code>, Vec<Code>),
    /// Takes the value on top along.
    Jump(Target),
    /// Leaves the stack as it is.
    Size(SizeNote),
    Discard,
    Refuse(Name),
}

/// How the values on top depend on the width of `usize`.
#[derive(Clone, Copy)]
pub enum SizeNote {
    /// What follows has another meaning in 32 bits.
    Differs,
    /// It has, unless the value fits this type.
    MustFit(Scalar),
    MustNotBeZero,
    /// The operands of a checked sum, a product or a shift.
    Grows(Arith),
    /// The value has this taint, unless its range rules that out.
    Has(Taint),
    /// So many operands must not have it.
    Lacks(Taint, u32),
    /// The lower of the two operands must not have it.
    LeftLacks(Taint),
    /// The operands of a sum or a product, whose result may be [`Taint::Widened`].
    Widens(Arith),
    /// The two operands of a comparison.
    Compared,
}

/// How a narrow `usize` or `isize` may part from the host's. That passes on to what is computed from it.
#[derive(Clone, Copy)]
pub enum Taint {
    /// On the host, it may have more bits.
    Cut,
    /// It comes from a `u32` that may need all 32.
    Large,
    /// It was cast from another integer, and is not just a length, a count or an id.
    Data,
    /// It is a sum or a product of `u32`s that were cast for the sake of the bits that it may need.
    Widened,
    /// It comes from a float, so not even its low bits need be the host's.
    Saturated,
}

impl Function {
    /// Its name in a chain of calls.
    pub fn shown_name(&self) -> Name {
        if self.is_closure { format!("{}::{{closure}}", self.item.name).into() } else { self.item.name.clone() }
    }
}

impl Code {
    pub const UNIT: Self = Self::Pack(0);
}
