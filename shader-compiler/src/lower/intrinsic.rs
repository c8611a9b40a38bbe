//! The functions of `library/intrinsics.rs`.

use shader_ir::*;

use super::Builder;
use super::code::{Code, SizeNote, Taint};
use crate::diagnostic::{Error, Result};
use crate::infer::ty::{Head, Ty};
use crate::parse::ast::BinaryOp;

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
        name => Op::Math(math(name)?),
    })
}

fn math(name: &str) -> Option<Math> {
    use Math::*;
    #[rustfmt::skip]
    const NAMES: [(&str, Math); 37] = [
        ("mul_high", MulHigh), ("count_ones", CountOnes), ("reverse_bits", ReverseBits), ("find_msb", FindMsb),
        ("find_lsb", FindLsb), ("min", Min), ("max", Max), ("abs", Abs), ("floor", Floor), ("ceil", Ceil),
        ("trunc", Trunc), ("round_even", RoundEven), ("sqrt", Sqrt), ("inverse_sqrt", InverseSqrt), ("fma", Fma),
        ("round", Round), ("fast_clamp", Clamp), ("mix", Mix), ("dot", Dot), ("length", Length), ("cross", Cross),
        ("normalize", Normalize), ("sin", Sin), ("cos", Cos), ("tan", Tan), ("asin", Asin), ("acos", Acos),
        ("atan", Atan), ("atan2", Atan2), ("sinh", Sinh), ("cosh", Cosh), ("tanh", Tanh), ("exp", Exp), ("exp2", Exp2),
        ("ln", Ln), ("log2", Log2), ("pow", Pow),
    ];
    NAMES.iter().find(|(known, _)| *known == name).map(|(_, op)| *op)
}

fn atomic(name: &str) -> Option<Atomic> {
    use Atomic::*;
    #[rustfmt::skip]
    const NAMES: [(&str, Atomic); 11] = [
        ("load", Load), ("store", Store), ("swap", Swap), ("compare_swap", CompareSwap), ("add", Add), ("sub", Sub),
        ("min", Min), ("max", Max), ("and", And), ("or", Or), ("xor", Xor),
    ];
    NAMES.iter().find(|(known, _)| name.strip_prefix("atomic_") == Some(known)).map(|(_, op)| *op)
}

fn image(name: &str) -> Option<Image> {
    use Image::*;
    #[rustfmt::skip]
    const NAMES: [(&str, Image); 11] = [
        ("size", Size), ("levels", Levels), ("samples", Samples), ("load", Load), ("store", Store), ("sample", Sample),
        ("sample_bias", SampleBias), ("sample_level", SampleLevel), ("sample_grad", SampleGrad),
        ("sample_compare", SampleCompare), ("gather", Gather),
    ];
    NAMES.iter().find(|(known, _)| name.strip_prefix("image_") == Some(known)).map(|(_, op)| *op)
}

impl Builder<'_, '_> {
    /// Applies an intrinsic to the `count` values on top.
    pub(super) fn intrinsic(&mut self, name: &str, generics: &[Ty], count: u32, result: &Ty) -> Result<()> {
        if self.wide_intrinsic(name, generics, count as usize)? {
            return Ok(());
        }
        let ty = self.cx.type_of(result, self.span)?;
        let flag = |value: bool| Code::Const(Value::bool(value));
        let lane = |ty: &Ty| ty.scalar().or(ty.args().first().and_then(Ty::scalar)).unwrap_or(Scalar::U32);
        let code = match name {
            "debug_assertions" => Code::DebugAssertions,
            "overflow_checks" => Code::OverflowChecks,
            "fast_floats" => flag(self.cx.fast_floats),
            "glam_before" | "glam_scalar_math" => return self.ask_glam(generics),
            "is_signed" => flag(lane(&generics[0]).is_signed()),
            "bits_of" => Code::Const(Value::u32(self.cx.bits(lane(&generics[0])))),
            "bytes_of" | "alignment_of" => {
                let (size, alignment) = self.cx.size_and_alignment(&generics[0], self.span)?;
                self.integer(Scalar::Usize, if name == "bytes_of" { size } else { alignment }.into());
                return Ok(());
            }
            "needs_host_size" => {
                self.push(Code::Size(SizeNote::Differs));
                Code::UNIT
            }
            "is_size" => flag(lane(&generics[0]).is_size()),
            "whole" => Code::Size(SizeNote::Lacks(Taint::Cut, 1)),
            "reinterpret" => return self.reinterpret(&generics[0], &generics[1]),
            "zeroed" => Code::Zero(ty),
            "gpu_shl" | "gpu_shr" => {
                self.code.extend((ty.parts() > 0).then(|| Code::Splat(ty.parts())));
                Code::Op(Op::Arith(if name == "gpu_shl" { Arith::Shl } else { Arith::Shr }), 2, ty)
            }
            "gpu_select" => Code::Select(ty),
            "gpu_vector" => Code::Vector(ty),
            "gpu_lanes" => Code::Lanes,
            "gpu_less" => Code::Compare(BinaryOp::Lt),
            "gpu_less_equal" => Code::Compare(BinaryOp::Le),
            "gpu_equal" => Code::Compare(BinaryOp::Eq),
            "slice_len" => {
                self.push(Code::Extract(1));
                self.as_size();
                return Ok(());
            }
            "slice_start" => Code::Extract(0),
            "slice_from" => self.as_index().map(|()| Code::Pack(2))?,
            "element_after" => self.as_index().map(|()| Code::Offset)?,
            "text_bytes" => Code::TextBytes,
            "view" => return self.view(&generics[0], &generics[1]),
            "same_value" => return Ok(()),
            "discriminant_of" => return self.discriminant(&generics[0]),
            "discard" => Code::Discard,
            _ if let Some(op) = atomic(name) => Code::Atomic(op, count - 2, ty),
            _ if let Some(op) = image(name) => Code::Image(op, count, ty),
            _ if let Some(op) = operation(name) => {
                self.cx.has_barrier |= matches!(op, Op::Barrier(_));
                Code::Op(op, count, ty)
            }
            _ => return Err(Error::bug(self.span, format!("there is no intrinsic `{name}`"))),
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
