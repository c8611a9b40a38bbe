//! The one table of what each operation takes, gives and does. The verifier and the passes ask it, and name no
//! operations of their own for these questions. It has no default row, so a new operation doesn't compile without one.

use crate::Matrix;
use crate::op::{self, Op};

pub struct Row {
    pub signature: Signature,
    pub effect: Effect,
    pub varies: Varies,
    /// The invocations that must run it together.
    pub group: Option<Group>,
    /// Whether each lane of its result depends on that lane of its operands alone.
    pub is_lanewise: bool,
    /// Whether it is worth running on a path that didn't ask for it, to save a branch.
    pub is_cheap: bool,
}

#[derive(Clone, Copy)]
pub enum Signature {
    /// Its operands and its result, in terms of one scalar or vector type `T`, whose lanes are of this class.
    Generic(Class, &'static [Form], Option<Form>),
    /// Its types follow from its own fields, or from the module. The verifier has a rule for each such operation.
    Structural,
}

#[derive(Clone, Copy)]
pub enum Class {
    Any,
    Number,
    Int,
    Float,
    /// An integer or a `bool`.
    Bits,
    Bool,
    U32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    T,
    /// A `bool` for each lane of `T`.
    Mask,
    /// A `u32` for each lane of `T`.
    Counts,
    /// One lane of `T`.
    Lane,
    Bool,
    U32,
    UVec4,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    /// Its result depends on its operands alone.
    Pure,
    /// Its result depends on when it runs. It may be removed if nothing uses that.
    Reads,
    /// It must run.
    Acts,
}

/// Whether its result may differ between invocations.
#[derive(Clone, Copy, PartialEq)]
pub enum Varies {
    /// If its operands do.
    WithOperands,
    /// If its operands do, or if other invocations write its memory.
    WithMemory,
    /// The stage decides.
    WithPort,
    Always,
    Never,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Quad,
    Subgroup,
    Workgroup,
}

impl Row {
    const fn pure(signature: Signature) -> Self {
        let effect = Effect::Pure;
        let varies = Varies::WithOperands;
        Self { signature, effect, varies, group: None, is_lanewise: false, is_cheap: true }
    }

    const fn lanewise(class: Class, operands: &'static [Form], result: Form) -> Self {
        Self { is_lanewise: true, ..Self::pure(Signature::Generic(class, operands, Some(result))) }
    }

    const fn reads(signature: Signature, varies: Varies) -> Self {
        Self { effect: Effect::Reads, varies, is_cheap: false, ..Self::pure(signature) }
    }

    const fn acts(signature: Signature) -> Self {
        Self { effect: Effect::Acts, ..Self::reads(signature, Varies::Always) }
    }

    const fn costly(self) -> Self {
        Self { is_cheap: false, ..self }
    }

    const fn among(self, group: Group) -> Self {
        Self { group: Some(group), ..self }
    }
}

impl Op {
    pub fn row(&self) -> Row {
        use Form::{Bool, Counts, Lane, Mask, T, U32};
        use Signature::{Generic, Structural};
        use op::{Arith, Barrier, Image, Unwind};
        let test = Generic(Class::Any, &[], Some(Bool));
        let (nothing, iteration) = (Generic(Class::Any, &[], None), Generic(Class::Any, &[U32], None));
        match self {
            Self::Arith(Arith::Add | Arith::Sub | Arith::Mul) => Row::lanewise(Class::Number, &[T, T], T),
            Self::Arith(Arith::Div | Arith::Rem) => Row::lanewise(Class::Number, &[T, T], T).costly(),
            Self::Arith(Arith::And | Arith::Or | Arith::Xor) => Row::lanewise(Class::Bits, &[T, T], T),
            Self::Arith(Arith::Shl | Arith::Shr) => Row::lanewise(Class::Int, &[T, Counts], T),
            Self::Overflows(_) => Row::pure(Generic(Class::Int, &[T, T], Some(Bool))),
            Self::Scale => Row::lanewise(Class::Float, &[T, Lane], T),
            Self::Neg => Row::lanewise(Class::Number, &[T], T),
            Self::Not => Row::lanewise(Class::Bits, &[T], T),
            Self::Equal => Row::lanewise(Class::Any, &[T, T], Mask),
            Self::Less => Row::lanewise(Class::Number, &[T, T], Mask),
            Self::LessEqual => Row::lanewise(Class::Float, &[T, T], Mask),
            Self::Math(math) => math_row(*math),
            Self::Select | Self::Convert => Row { is_lanewise: true, ..Row::pure(Structural) },
            Self::Bitcast | Self::Construct | Self::Extract(_) | Self::Shuffle(_) | Self::Len(_) => {
                Row::pure(Structural)
            }
            Self::Any | Self::All => Row::pure(Generic(Class::Bool, &[T], Some(Bool))),
            Self::AssumeUniform => Row { varies: Varies::Never, ..Row::pure(Generic(Class::Any, &[T], Some(T))) },
            Self::Input(_) => Row { varies: Varies::WithPort, ..Row::pure(Structural) },
            Self::Load(_) => Row::reads(Structural, Varies::WithMemory),
            Self::VolatileLoad(_) => Row::reads(Structural, Varies::Always),
            Self::Output(_) | Self::Store(_) | Self::Atomic(..) | Self::Print(_) => Row::acts(Structural),
            // A pass that moves one out of its branch weakens its condition.
            Self::Check(_) => Row { is_cheap: true, ..Row::acts(Structural) },
            Self::Barrier(Barrier::Workgroup | Barrier::Storage | Barrier::All) => {
                Row::acts(nothing).among(Group::Workgroup)
            }
            Self::Barrier(Barrier::Subgroup) => Row::acts(nothing).among(Group::Subgroup),
            Self::Barrier(Barrier::Fence) => Row::acts(nothing),
            Self::Matrix(Matrix::Store(..)) => Row::acts(Structural).among(Group::Subgroup),
            Self::Matrix(Matrix::Splat | Matrix::MulAdd | Matrix::Load(..)) => {
                Row::reads(Structural, Varies::Always).among(Group::Subgroup)
            }
            Self::Subgroup(op) => Row::reads(subgroup_signature(*op), Varies::Always).among(Group::Subgroup),
            Self::Derivative(_) => Row::reads(Generic(Class::Float, &[T], Some(T)), Varies::Always).among(Group::Quad),
            Self::Mesh(op::Mesh::Counts) => Row::acts(Generic(Class::Any, &[U32, U32], None)),
            Self::Mesh(op::Mesh::Triangle) => Row::acts(Generic(Class::U32, &[T, U32], None)),
            Self::Mesh(op::Mesh::Launch) => Row::acts(Generic(Class::Any, &[U32], None)),
            Self::Trace(..) => Row::reads(Structural, Varies::Always),
            Self::Image(Image::Store | Image::AtomicSwap | Image::AtomicCompareSwap | Image::AtomicAdd, ..)
            | Self::Image(Image::AtomicMin | Image::AtomicMax, ..)
            | Self::Image(Image::AtomicAnd | Image::AtomicOr | Image::AtomicXor, ..) => Row::acts(Structural),
            Self::Image(Image::Load, ..) => Row::reads(Structural, Varies::Always),
            Self::Image(Image::Sample | Image::SampleBias, ..) => {
                Row::reads(Structural, Varies::Always).among(Group::Quad)
            }
            Self::Image(Image::Size | Image::Levels | Image::Samples, ..)
            | Self::Image(Image::SampleLevel | Image::SampleGrad | Image::SampleCompare | Image::Gather, ..) => {
                Row::reads(Structural, Varies::WithOperands)
            }
            // A callee that can panic or print must run, which `passes::dead_code` finds from its body.
            Self::Call(..) => Row::reads(Structural, Varies::WithOperands),
            Self::IsHelper => Row::reads(test, Varies::Always),
            Self::Unwind(Unwind::IsAlive | Unwind::IsOverdue) => Row::reads(test, Varies::Always),
            Self::Unwind(Unwind::WorkgroupGoesOn) => Row::reads(test, Varies::Never),
            Self::Unwind(Unwind::Claim) => Row::acts(nothing),
            Self::Unwind(Unwind::StopUnless) => Row::acts(Generic(Class::Any, &[Bool], None)),
            Self::Unwind(Unwind::Poll) => Row::acts(iteration),
            Self::Unwind(Unwind::Meet) => Row::acts(iteration).among(Group::Workgroup),
        }
    }

    pub fn is_pure(&self) -> bool {
        self.row().effect == Effect::Pure
    }

    /// Whether it must run even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        self.row().effect == Effect::Acts
    }

    /// Whether it is a barrier of the source's, at which the whole workgroup waits.
    pub fn is_barrier(&self) -> bool {
        matches!(self, Self::Barrier(_)) && self.row().group == Some(Group::Workgroup)
    }

    /// Whether it takes values from the other pixels of a quad.
    pub fn needs_quad(&self) -> bool {
        self.row().group == Some(Group::Quad)
    }

    /// Whether it matters which other invocations run it at the same time.
    pub fn is_collective(&self) -> bool {
        self.row().group.is_some()
    }
}

fn math_row(math: op::Math) -> Row {
    use Form::{Lane, T};
    use op::Math::*;
    let whole = |operands, result| Row::pure(Signature::Generic(Class::Float, operands, Some(result))).costly();
    match math {
        MulHigh => Row::lanewise(Class::U32, &[T, T], T),
        UnsignedDot4 | SignedDot4 => Row::pure(Signature::Generic(Class::Any, &[Form::U32; 2], Some(Form::U32))),
        CountOnes | ReverseBits | FindMsb | FindLsb => Row::lanewise(Class::U32, &[T], T),
        Min | Max => Row::lanewise(Class::Number, &[T, T], T),
        Abs => Row::lanewise(Class::Number, &[T], T),
        Floor | Ceil | Trunc | RoundEven => Row::lanewise(Class::Float, &[T], T),
        Sqrt | InverseSqrt | Round | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Exp | Exp2 | Ln
        | Log2 => Row::lanewise(Class::Float, &[T], T).costly(),
        Atan2 | Pow => Row::lanewise(Class::Float, &[T, T], T).costly(),
        Fma | Clamp | Mix => Row::lanewise(Class::Float, &[T, T, T], T).costly(),
        Dot => whole(&[T, T], Lane),
        Length => whole(&[T], Lane),
        Cross => whole(&[T, T], T),
        Normalize => whole(&[T], T),
    }
}

fn subgroup_signature(op: op::Subgroup) -> Signature {
    use Form::{Bool, T, U32, UVec4};
    use op::{Combine, Subgroup};
    let (class, operands, result): (_, &[_], _) = match op {
        Subgroup::Elect => (Class::Any, &[], Bool),
        Subgroup::All | Subgroup::Any => (Class::Any, &[Bool], Bool),
        Subgroup::Ballot => (Class::Any, &[Bool], UVec4),
        Subgroup::Combine(Combine::Add | Combine::Mul | Combine::Min | Combine::Max, _) => (Class::Number, &[T], T),
        Subgroup::Combine(Combine::And | Combine::Or | Combine::Xor, _) => (Class::Bits, &[T], T),
        Subgroup::BroadcastFirst => (Class::Any, &[T], T),
        Subgroup::Shuffle | Subgroup::ShuffleXor | Subgroup::ShuffleUp | Subgroup::ShuffleDown => {
            (Class::Any, &[T, U32], T)
        }
    };
    Signature::Generic(class, operands, Some(result))
}
