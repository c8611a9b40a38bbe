//! The functions of `library/intrinsics.rs`.

use shader_ir::*;

use super::Builder;
use super::code::{Code, SizeNote, Taint};
use crate::diagnostic::{Error, Result};
use crate::infer::ty::{Head, Ty};
use crate::parse::ast::BinaryOp;

#[derive(Clone)]
pub(super) enum Intrinsic {
    DebugAssertions,
    OverflowChecks,
    ChecksBounds,
    FastFloats,
    /// Its generic arguments say what it asks.
    AskGlam,
    IsSigned,
    IsSize,
    BitsOf,
    BytesOf,
    AlignmentOf,
    NeedsHostSize,
    Whole,
    Reinterpret,
    Zeroed,
    Select,
    Vector,
    Lanes,
    SliceLen,
    SliceStart,
    SliceFrom,
    ElementAfter,
    TextBytes,
    View,
    SameValue,
    DiscriminantOf,
    Discard,
    Compare(BinaryOp),
    Atomic(Atomic),
    Image(Image),
    Trace(Trace),
    MatrixTransfer(Major),
    WorkgroupSize,
    Op(Op),
}

impl Intrinsic {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "debug_assertions" => Self::DebugAssertions,
            "overflow_checks" => Self::OverflowChecks,
            "checks_bounds" => Self::ChecksBounds,
            "fast_floats" => Self::FastFloats,
            "glam_before" | "glam_scalar_math" => Self::AskGlam,
            "is_signed" => Self::IsSigned,
            "is_size" => Self::IsSize,
            "bits_of" => Self::BitsOf,
            "bytes_of" => Self::BytesOf,
            "alignment_of" => Self::AlignmentOf,
            "needs_host_size" => Self::NeedsHostSize,
            "whole" => Self::Whole,
            "reinterpret" => Self::Reinterpret,
            "zeroed" => Self::Zeroed,
            "gpu_select" => Self::Select,
            "gpu_vector" => Self::Vector,
            "gpu_lanes" => Self::Lanes,
            "slice_len" => Self::SliceLen,
            "slice_start" => Self::SliceStart,
            "slice_from" => Self::SliceFrom,
            "element_after" => Self::ElementAfter,
            "text_bytes" => Self::TextBytes,
            "view" => Self::View,
            "same_value" => Self::SameValue,
            "discriminant_of" => Self::DiscriminantOf,
            "discard" => Self::Discard,
            "workgroup_size" => Self::WorkgroupSize,
            "matrix_load_rows" | "matrix_store_rows" => Self::MatrixTransfer(Major::Row),
            "matrix_load_columns" => Self::MatrixTransfer(Major::Column),
            "gpu_less" => Self::Compare(BinaryOp::Lt),
            "gpu_less_equal" => Self::Compare(BinaryOp::Le),
            "gpu_equal" => Self::Compare(BinaryOp::Eq),
            _ if let Some(op) = name.strip_prefix("atomic_") => Self::Atomic(Atomic::named(op)?),
            _ if let Some(op) = name.strip_prefix("image_") => Self::Image(Image::named(op)?),
            _ if let Some(op) = name.strip_prefix("trace_") => Self::Trace(Trace::named(op)?),
            _ => Self::Op(operation(name)?),
        })
    }
}

/// The intrinsics that are one operation on their arguments.
fn operation(name: &str) -> Option<Op> {
    let combine = |how, scan| Op::Subgroup(Subgroup::Combine(how, scan));
    Some(match name.strip_prefix("gpu_").unwrap_or(name) {
        "add" => Op::Arith(Arith::Add),
        "sub" => Op::Arith(Arith::Sub),
        "mul" => Op::Arith(Arith::Mul),
        "div" => Op::Arith(Arith::Div),
        "rem" | "fast_rem" => Op::Arith(Arith::Rem),
        "add_overflows" => Op::Overflows(Arith::Add),
        "sub_overflows" => Op::Overflows(Arith::Sub),
        "mul_overflows" => Op::Overflows(Arith::Mul),
        "bitcast" => Op::Bitcast,
        "convert" => Op::Convert,
        "any" => Op::Any,
        "all" => Op::All,
        "workgroup_barrier" => Op::Barrier(Barrier::Workgroup),
        "storage_barrier" => Op::Barrier(Barrier::Storage),
        "subgroup_barrier" => Op::Barrier(Barrier::Subgroup),
        "fence" => Op::Barrier(Barrier::Fence),
        "matrix_splat" => Op::Matrix(Matrix::Splat),
        "matrix_mul_add" => Op::Matrix(Matrix::MulAdd),
        "assume_uniform" => Op::AssumeUniform,
        "dpdx" => Op::Derivative(Derivative::X),
        "dpdy" => Op::Derivative(Derivative::Y),
        "fwidth" => Op::Derivative(Derivative::Width),
        "subgroup_elect" => Op::Subgroup(Subgroup::Elect),
        "subgroup_all" => Op::Subgroup(Subgroup::All),
        "subgroup_any" => Op::Subgroup(Subgroup::Any),
        "subgroup_ballot" => Op::Subgroup(Subgroup::Ballot),
        "subgroup_add" => combine(Combine::Add, Scan::Whole),
        "subgroup_mul" => combine(Combine::Mul, Scan::Whole),
        "subgroup_min" => combine(Combine::Min, Scan::Whole),
        "subgroup_max" => combine(Combine::Max, Scan::Whole),
        "subgroup_and" => combine(Combine::And, Scan::Whole),
        "subgroup_or" => combine(Combine::Or, Scan::Whole),
        "subgroup_xor" => combine(Combine::Xor, Scan::Whole),
        "subgroup_inclusive_add" => combine(Combine::Add, Scan::Inclusive),
        "subgroup_exclusive_add" => combine(Combine::Add, Scan::Exclusive),
        "subgroup_inclusive_mul" => combine(Combine::Mul, Scan::Inclusive),
        "subgroup_exclusive_mul" => combine(Combine::Mul, Scan::Exclusive),
        "subgroup_broadcast_first" => Op::Subgroup(Subgroup::BroadcastFirst),
        // Before SPIR-V 1.5 a broadcast takes only a constant lane, and a shuffle takes any.
        "subgroup_broadcast" | "subgroup_shuffle" => Op::Subgroup(Subgroup::Shuffle),
        "subgroup_shuffle_xor" => Op::Subgroup(Subgroup::ShuffleXor),
        "subgroup_shuffle_up" => Op::Subgroup(Subgroup::ShuffleUp),
        "subgroup_shuffle_down" => Op::Subgroup(Subgroup::ShuffleDown),
        "shl" => Op::Arith(Arith::Shl),
        "shr" => Op::Arith(Arith::Shr),
        "fast_clamp" => Op::Math(Math::Clamp),
        name => Op::Math(Math::named(name)?),
    })
}

impl Builder<'_, '_> {
    /// Applies an intrinsic to the `count` values on top.
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, generics: &[Ty], count: u32, result: &Ty) -> Result<()> {
        if let Intrinsic::Op(op) = &intrinsic
            && self.wide_intrinsic(op, generics, count as usize)?
        {
            return Ok(());
        }
        let ty = self.cx.type_of(result, self.span)?;
        let flag = |value: bool| Code::Const(Value::bool(value));
        let lane = || {
            let lane = generics[0].scalar().or(generics[0].args().first().and_then(Ty::scalar));
            lane.ok_or_else(|| Error::bug(self.span, "an intrinsic needs a scalar or a vector"))
        };
        let code = match intrinsic {
            Intrinsic::DebugAssertions => Code::DebugAssertions,
            Intrinsic::OverflowChecks => Code::OverflowChecks,
            Intrinsic::ChecksBounds => Code::ChecksBounds,
            Intrinsic::FastFloats => flag(self.cx.fast_floats),
            Intrinsic::AskGlam => return self.ask_glam(generics),
            Intrinsic::IsSigned => flag(lane()?.is_signed()),
            Intrinsic::IsSize => flag(lane()?.is_size()),
            Intrinsic::BitsOf => Code::Const(Value::u32(self.cx.bits(lane()?))),
            Intrinsic::BytesOf | Intrinsic::AlignmentOf => {
                let (size, alignment) = self.cx.size_and_alignment(&generics[0], self.span)?;
                self.integer(
                    Scalar::Usize,
                    if matches!(intrinsic, Intrinsic::BytesOf) { size } else { alignment }.into(),
                );
                return Ok(());
            }
            Intrinsic::NeedsHostSize => {
                self.push(Code::Size(SizeNote::Differs));
                Code::UNIT
            }
            Intrinsic::Whole => {
                self.push(Code::Size(SizeNote::Lacks(Taint::Widened, 1)));
                Code::Size(SizeNote::Lacks(Taint::Cut, 1))
            }
            Intrinsic::Reinterpret => return self.reinterpret(&generics[0], &generics[1]),
            Intrinsic::Zeroed => Code::Zero(ty),
            Intrinsic::Select => Code::Select(ty),
            Intrinsic::Vector => Code::Vector(ty),
            Intrinsic::Lanes => Code::Lanes,
            Intrinsic::SliceLen => {
                self.push(Code::Extract(1));
                self.as_size();
                return Ok(());
            }
            Intrinsic::SliceStart => Code::Extract(0),
            Intrinsic::SliceFrom => self.as_index().map(|()| Code::Pack(2))?,
            Intrinsic::ElementAfter => self.as_index().map(|()| Code::Offset)?,
            Intrinsic::TextBytes => Code::TextBytes,
            Intrinsic::View => return self.view(&generics[0], &generics[1]),
            Intrinsic::SameValue => return Ok(()),
            Intrinsic::DiscriminantOf => return self.discriminant(&generics[0]),
            Intrinsic::Discard => Code::Discard,
            Intrinsic::Compare(op) => Code::Compare(op),
            Intrinsic::Atomic(op) => Code::Atomic(op, count - 2, ty),
            Intrinsic::Image(op) => Code::Image(op, count, ty),
            Intrinsic::Trace(op) => Code::Trace(op, count, ty),
            Intrinsic::MatrixTransfer(major) => Code::MatrixTransfer(major, count, ty),
            Intrinsic::WorkgroupSize => Code::WorkgroupSize,
            Intrinsic::Op(op) => {
                if matches!(op, Op::Arith(Arith::Shl | Arith::Shr)) && ty.parts() > 0 {
                    self.push(Code::Splat(ty.parts()));
                }
                self.cx.has_barrier |= matches!(op, Op::Barrier(_));
                Code::Op(op, count, ty)
            }
        };
        self.push(code);
        Ok(())
    }

    /// From a reference, an `i32` that orders variants as their discriminants do.
    fn discriminant(&mut self, ty: &Ty) -> Result<()> {
        let (Some(Head::Adt(id)), Some(_)) = (ty.head(), self.cx.as_enum(ty)) else {
            self.code.extend([Code::Pop, Code::Const(Value::Const(Scalar::I32, 0))]);
            return Ok(());
        };
        self.code.extend([Code::Field(0), Code::Load(Type::U32)]);
        if self.cx.session.discriminants(id)?.iter().any(|tag| *tag > i32::MAX.into()) {
            self.code.extend([Code::Const(Value::u32(1 << 31)), Code::Arith(Arith::Xor)]);
        }
        self.push(Code::Op(Op::Convert, 1, Type::Scalar(Scalar::I32)));
        Ok(())
    }
}
