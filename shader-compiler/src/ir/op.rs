//! Operations. On vectors, those of scalars work lane by lane.

use std::rc::Rc;

use super::{CallId, MemoryId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Integers wrap. A divisor is neither 0 nor overflows, and a shift is a `u32` less than the width.
    Arith(Arith),
    /// Whether the operation would wrap.
    Overflows(Arith),
    /// A float vector times a scalar.
    Scale,
    Neg,
    Not,
    Equal,
    Less,
    /// Only for floats, where it is not the opposite of `Less`.
    LessEqual,
    Math(Math),
    Select,
    Convert,
    Bitcast,
    Construct,
    Extract(u32),
    /// Lanes of one vector.
    Shuffle(Rc<[u32]>),
    Any,
    All,
    /// Gives zero unless the guard holds.
    Load(Access),
    /// The value follows the indices.
    Store(Access),
    /// The operands follow the indices.
    Atomic(Atomic, Order, Access),
    /// A slice's length.
    Len(MemoryId),
    /// One of the entry point's inputs, which are scalars and vectors.
    Input(u32),
    Output(u32),
    /// Panics with a message unless the first argument holds. The others are the message's scalars.
    Check(u32),
    Print(u32),
    Barrier(Barrier),
    AssumeUniform,
    Subgroup(Subgroup),
    Derivative(Derivative),
    /// The arguments are the index in an array of textures, and then the intrinsic's own.
    Image(Image, MemoryId, Option<MemoryId>),
    /// Gives a struct of the function's results.
    Call(u32, CallId),
    /// Whether a fragment invocation runs only to give its neighbours derivatives.
    IsHelper,
    Unwind(Unwind),
}

/// The twin's dealings with panics, which `passes::unwinding` places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unwind {
    /// Whether the invocation has neither panicked nor been stopped.
    IsAlive,
    /// Whether no panic is known to the whole workgroup.
    WorkgroupGoesOn,
    /// If the invocation has panicked, takes its place in the order of panics, once.
    Claim,
    /// Now and then, stops the invocation if any has panicked, or if the host asks. It takes the iteration's number.
    Poll,
    /// Now and then, a barrier, at which the workgroup learns of panics. It takes the iteration's number.
    Meet,
    /// Whether a poll has found the invocation still looping after it had panicked or been stopped.
    IsOverdue,
}

/// A place in memory. Its instruction's arguments start with a guard, and go on with one for each index.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub memory: MemoryId,
    pub steps: Rc<[Step]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Field(u32),
    Index,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arith {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Math {
    MulHigh,
    CountOnes,
    ReverseBits,
    FindMsb,
    FindLsb,
    Min,
    Max,
    Abs,
    Floor,
    Ceil,
    Trunc,
    RoundEven,
    Sqrt,
    InverseSqrt,
    Fma,
    Round,
    Clamp,
    Mix,
    Dot,
    Length,
    Cross,
    Normalize,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Exp2,
    Ln,
    Log2,
    Pow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    Load,
    Store,
    Swap,
    CompareSwap,
    Add,
    Sub,
    Min,
    Max,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    Relaxed,
    AcquireRelease,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Barrier {
    Workgroup,
    Storage,
    Subgroup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subgroup {
    Elect,
    All,
    Any,
    Ballot,
    Combine(Combine, Scan),
    BroadcastFirst,
    Shuffle,
    ShuffleXor,
    ShuffleUp,
    ShuffleDown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Combine {
    Add,
    Mul,
    Min,
    Max,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scan {
    Whole,
    Inclusive,
    Exclusive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Derivative {
    X,
    Y,
    Width,
    /// From the pixel's own row or column, where a device may take `X` and `Y` from any in the quad.
    FineX,
    FineY,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Image {
    Size,
    Levels,
    Samples,
    Load,
    Store,
    Sample,
    SampleBias,
    SampleLevel,
    SampleGrad,
    SampleCompare,
    Gather,
}

impl Op {
    /// Whether its result depends on its arguments alone.
    pub fn is_pure(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Arith(_)
                | Overflows(_)
                | Scale
                | Neg
                | Not
                | Equal
                | Less
                | LessEqual
                | Math(_)
                | Select
                | Convert
                | Bitcast
                | Construct
                | Extract(_)
                | Shuffle(_)
                | Any
                | All
                | Len(_)
                | Input(_)
                | AssumeUniform
        )
    }

    /// Whether it must run even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Store(_)
                | Atomic(..)
                | Output(_)
                | Check(_)
                | Print(_)
                | Barrier(_)
                | Image(self::Image::Store, ..)
                | Unwind(self::Unwind::Claim | self::Unwind::Poll | self::Unwind::Meet)
        )
    }

    /// Whether each lane of its result depends on that lane of its arguments alone.
    pub fn is_lanewise(&self) -> bool {
        use Op::*;
        match self {
            Math(math) => !matches!(math, self::Math::Cross | self::Math::Normalize),
            _ => matches!(self, Arith(_) | Scale | Neg | Not | Equal | Less | LessEqual | Select | Convert),
        }
    }

    /// Whether the whole workgroup waits at it.
    pub fn is_barrier(&self) -> bool {
        matches!(self, Self::Barrier(Barrier::Workgroup | Barrier::Storage))
    }

    /// Whether it takes values from the other pixels of a quad.
    pub fn needs_quad(&self) -> bool {
        matches!(self, Self::Derivative(_) | Self::Image(Image::Sample | Image::SampleBias, ..))
    }

    /// Whether it matters which other invocations run it at the same time.
    pub fn is_collective(&self) -> bool {
        self.needs_quad() || matches!(self, Self::Barrier(_) | Self::Subgroup(_) | Self::Unwind(Unwind::Meet))
    }
}

impl Access {
    pub fn whole(memory: MemoryId) -> Self {
        Self { memory, steps: Rc::new([]) }
    }

    /// The number of arguments that name the place: the guard and the indices.
    pub fn arity(&self) -> usize {
        1 + self.steps.iter().filter(|step| **step == Step::Index).count()
    }
}
