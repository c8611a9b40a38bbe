//! Operations. On vectors, those of scalars work lane by lane. `table` has their types and their effects.

use std::rc::Rc;

use crate::{CallId, FuncId, Matrix, MemoryId, MessageId};

/// An enum whose variants have names in the text form.
macro_rules! named {
    ($(#[$doc:meta])* pub enum $enum:ident { $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
        pub enum $enum { $($(#[$variant_doc])* $variant,)* }

        impl $enum {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use named;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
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
    /// Between scalars or vectors with the same number of bits in all.
    Bitcast,
    Construct,
    Extract(u32),
    /// Lanes of one vector.
    Shuffle(Rc<[u32]>),
    Any,
    All,
    /// Gives zero unless the guard holds.
    Load(Access),
    /// A load that is never merged with another.
    VolatileLoad(Access),
    /// The value follows the indices.
    Store(Access),
    /// The operands follow the indices.
    Atomic(Atomic, Order, Access),
    /// A slice's length.
    Len(MemoryId),
    /// One of the entry point's inputs, which are scalars and vectors.
    Input(u32),
    /// In a mesh shader, the vertex's index follows the value.
    Output(u32),
    Mesh(Mesh),
    /// Panics with a message unless the first argument holds. The others are the message's scalars.
    Check(MessageId),
    Print(MessageId),
    Barrier(Barrier),
    AssumeUniform,
    Subgroup(Subgroup),
    Matrix(Matrix),
    Derivative(Derivative),
    /// The arguments are the index in an array of textures, and then the intrinsic's own. With an array of samplers, the
    /// first is a vector of both indices.
    Image(Image, MemoryId, Option<MemoryId>),
    /// It takes a guard, a ray's origin, its direction, its nearest and its farthest distance, and a mask. It gives
    /// [`HIT_WORDS`] words, which are zeros for a miss: 1, the bits of the distance and of two barycentric coordinates,
    /// the instance, the triangle, and 1 for a front face.
    Trace(Trace, MemoryId),
    /// Gives a struct of the function's results.
    Call(FuncId, CallId),
    /// Whether a fragment invocation runs only to give its neighbours derivatives.
    IsHelper,
    Unwind(Unwind),
}

/// The length of the array that [`Op::Trace`] gives.
pub const HIT_WORDS: u32 = 7;

named! {
    /// Which hit a ray looks for.
    pub enum Trace {
        Closest = "closest",
        Any = "any",
    }
}

named! {
    /// How a task or a mesh shader ends, which `passes::meshes` writes.
    pub enum Mesh {
        /// The number of vertices, and of triangles. It comes before all other outputs.
        Counts = "counts",
        /// A triangle's three vertices, and its index.
        Triangle = "triangle",
        /// The workgroups of the mesh shader that are to start when the task shader ends.
        Launch = "launch",
    }
}

named! {
    /// The twin's dealings with panics, which `passes::unwinding` places and `passes::twin::report` spells out.
    pub enum Unwind {
        /// Whether the invocation has neither panicked nor been stopped.
        IsAlive = "is_alive",
        /// Whether no panic is known to the whole workgroup.
        WorkgroupGoesOn = "workgroup_goes_on",
        /// If the invocation has panicked, takes its place in the order of panics, once.
        Claim = "claim",
        /// Now and then, stops the invocation if any has panicked, or if the host asks. It takes the iteration's number.
        Poll = "poll",
        /// Now and then, a barrier, at which the workgroup learns of panics. It takes the iteration's number.
        Meet = "meet",
        /// Whether a poll has found the invocation still looping after it had panicked or been stopped.
        IsOverdue = "is_overdue",
        /// Stops the invocation unless its argument holds, and reports nothing of its own.
        StopUnless = "stop_unless",
    }
}

/// A place in memory. Its instruction's arguments start with a guard, and go on with one for each index.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Access {
    pub memory: MemoryId,
    pub steps: Rc<[Step]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum Step {
    Field(u32),
    Index,
}

named! {
    pub enum Arith {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        Div = "div",
        Rem = "rem",
        And = "and",
        Or = "or",
        Xor = "xor",
        Shl = "shl",
        Shr = "shr",
    }
}

named! {
    pub enum Math {
        MulHigh = "mul_high",
        /// The sum of the products of the four bytes of two `u32`s.
        UnsignedDot4 = "unsigned_dot4",
        /// The same for signed bytes. The result is the bits of an `i32`.
        SignedDot4 = "signed_dot4",
        CountOnes = "count_ones",
        ReverseBits = "reverse_bits",
        FindMsb = "find_msb",
        FindLsb = "find_lsb",
        Min = "min",
        Max = "max",
        Abs = "abs",
        Floor = "floor",
        Ceil = "ceil",
        Trunc = "trunc",
        RoundEven = "round_even",
        Sqrt = "sqrt",
        InverseSqrt = "inverse_sqrt",
        Fma = "fma",
        Round = "round",
        Clamp = "clamp",
        Mix = "mix",
        Dot = "dot",
        Length = "length",
        Cross = "cross",
        Normalize = "normalize",
        Sin = "sin",
        Cos = "cos",
        Tan = "tan",
        Asin = "asin",
        Acos = "acos",
        Atan = "atan",
        Atan2 = "atan2",
        Sinh = "sinh",
        Cosh = "cosh",
        Tanh = "tanh",
        Exp = "exp",
        Exp2 = "exp2",
        Ln = "ln",
        Log2 = "log2",
        Pow = "pow",
    }
}

named! {
    pub enum Atomic {
        Load = "load",
        Store = "store",
        Swap = "swap",
        CompareSwap = "compare_swap",
        Add = "add",
        Sub = "sub",
        Min = "min",
        Max = "max",
        And = "and",
        Or = "or",
        Xor = "xor",
        /// Adds `f32`s. Before `passes::float_atomics`, its memory, its operand and its result hold their bits.
        FloatAdd = "float_add",
    }
}

named! {
    pub enum Order {
        Relaxed = "relaxed",
        AcquireRelease = "acquire_release",
    }
}

named! {
    pub enum Barrier {
        Workgroup = "workgroup",
        Storage = "storage",
        /// Both of those at once.
        All = "all",
        Subgroup = "subgroup",
        /// It waits for nobody, and orders the invocation's own accesses as an acquire and a release do.
        Fence = "fence",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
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

named! {
    pub enum Combine {
        Add = "add",
        Mul = "mul",
        Min = "min",
        Max = "max",
        And = "and",
        Or = "or",
        Xor = "xor",
    }
}

named! {
    pub enum Scan {
        Whole = "whole",
        Inclusive = "inclusive",
        Exclusive = "exclusive",
    }
}

named! {
    /// Each is taken from the pixel's own row or column.
    pub enum Derivative {
        X = "x",
        Y = "y",
        Width = "width",
    }
}

named! {
    pub enum Image {
        Size = "size",
        Levels = "levels",
        Samples = "samples",
        Load = "load",
        Store = "store",
        Sample = "sample",
        SampleBias = "sample_bias",
        SampleLevel = "sample_level",
        SampleGrad = "sample_grad",
        SampleCompare = "sample_compare",
        Gather = "gather",
        /// These are relaxed, and give what the texel held.
        AtomicSwap = "atomic_swap",
        AtomicCompareSwap = "atomic_compare_swap",
        AtomicAdd = "atomic_add",
        AtomicMin = "atomic_min",
        AtomicMax = "atomic_max",
        AtomicAnd = "atomic_and",
        AtomicOr = "atomic_or",
        AtomicXor = "atomic_xor",
    }
}

impl Op {
    /// What it does atomically, to a number in memory or to a texel.
    pub fn atomic(&self) -> Option<Atomic> {
        match self {
            Self::Atomic(op, ..) => Some(*op),
            Self::Image(op, ..) => op.atomic(),
            _ => None,
        }
    }

    /// The place that it reads or writes.
    pub fn access(&self) -> Option<&Access> {
        match self {
            Self::Load(access) | Self::VolatileLoad(access) | Self::Store(access) | Self::Atomic(.., access) => {
                Some(access)
            }
            Self::Matrix(Matrix::Load(_, access) | Matrix::Store(_, access)) => Some(access),
            _ => None,
        }
    }
}

impl Image {
    pub fn has_sampler(self) -> bool {
        use Image::*;
        matches!(self, Sample | SampleBias | SampleLevel | SampleGrad | SampleCompare | Gather)
    }

    pub fn atomic(self) -> Option<Atomic> {
        Some(match self {
            Self::AtomicSwap => Atomic::Swap,
            Self::AtomicCompareSwap => Atomic::CompareSwap,
            Self::AtomicAdd => Atomic::Add,
            Self::AtomicMin => Atomic::Min,
            Self::AtomicMax => Atomic::Max,
            Self::AtomicAnd => Atomic::And,
            Self::AtomicOr => Atomic::Or,
            Self::AtomicXor => Atomic::Xor,
            _ => return None,
        })
    }
}

impl Access {
    pub fn whole(memory: MemoryId) -> Self {
        Self { memory, steps: Rc::new([]) }
    }

    /// An element of a slice or of an array.
    pub fn element(memory: MemoryId) -> Self {
        Self { memory, steps: Rc::new([Step::Index]) }
    }

    /// The same place, now that its memory has become a field of another.
    pub fn within(&self, memory: MemoryId, field: u32) -> Self {
        Self { memory, steps: [Step::Field(field)].iter().chain(&*self.steps).copied().collect() }
    }

    /// The number of arguments that name the place: the guard and the indices.
    pub fn arity(&self) -> usize {
        1 + self.steps.iter().filter(|step| **step == Step::Index).count()
    }
}
