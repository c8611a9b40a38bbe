//! Marks where a `usize` of 32 bits may give another answer than the host's. `specialize::size_width` has the whole scheme.

use shader_ir::{Arith, Scalar};

use super::code::{Code, SizeNote, Taint};
use super::{Builder, SizeWidth};
use crate::infer::ty::{Head, Ty};
use crate::parse::ast::{BinaryOp, Item, ItemKind, TypeKind};

/// The members whose results are the host's, but for the bits that are cut off.
const CUT: &str = "MAX MIN max_value min_value wrapping_add wrapping_sub wrapping_neg wrapping_add_signed \
    wrapping_sub_signed overflowing_sub saturating_add cast_signed cast_unsigned";

/// The members that give the host's answer whenever their operands are the host's.
const EXACT: &str = "abs abs_diff checked_div checked_ilog2 checked_ilog10 checked_ilog checked_rem checked_div_euclid \
    checked_rem_euclid count_ones div_ceil div_euclid ilog ilog10 ilog2 is_multiple_of is_power_of_two isqrt midpoint \
    next_multiple_of next_power_of_two pow rem_euclid trailing_ones unsigned_abs wrapping_div wrapping_rem";

/// The members for which a cut operand does no harm, unless it meets a large one.
const HARMLESS: &str = "checked_sub saturating_sub strict_add strict_sub unchecked_add unchecked_sub signum \
    is_negative is_positive";

/// The members that add or subtract an `isize`, and tell whether the result fits.
const SIGNED_STEPS: &str = "checked_add_signed checked_sub_signed saturating_add_signed saturating_sub_signed";

/// The members of `isize` whose names start so show where its range ends.
const AT_THE_ENDS: [&str; 8] =
    ["MAX", "MIN", "max_value", "min_value", "checked_", "saturating_", "wrapping_", "overflowing_"];

impl Builder<'_, '_> {
    fn note(&mut self, ty: &Ty, note: SizeNote) {
        // The library takes care of its own arithmetic, but its results can be large.
        let counts =
            matches!(note, SizeNote::Has(Taint::Large)) || !self.cx.session.program.item(self.body.item).is_library();
        if counts && self.cx.size_width == SizeWidth::Narrow && ty.scalar().is_some_and(Scalar::is_size) {
            self.push(Code::Size(note));
        }
    }

    fn notes(&mut self, ty: &Ty, notes: &[SizeNote]) {
        notes.iter().for_each(|note| self.note(ty, *note));
    }

    /// Before an operator, whose operands are on top.
    pub(super) fn note_operator(&mut self, op: BinaryOp, left: &Ty) {
        use SizeNote::*;
        let notes: &[_] = match op {
            BinaryOp::Add => &[Widens(Arith::Add)],
            BinaryOp::Mul => &[Grows(Arith::Mul), Widens(Arith::Mul)],
            BinaryOp::Shl => &[Grows(Arith::Shl)],
            BinaryOp::Shr => &[Grows(Arith::Shr), Lacks(Taint::Cut, 2), LeftLacks(Taint::Widened)],
            BinaryOp::Div | BinaryOp::Rem => &[Lacks(Taint::Cut, 2), LeftLacks(Taint::Widened)],
            BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => &[Lacks(Taint::Saturated, 2)],
            _ if op.is_comparison() => &[Compared],
            _ => &[],
        };
        self.notes(left, notes);
    }

    /// Before a cast, whose operand is on top.
    pub(super) fn note_cast(&mut self, from: Scalar, to: Scalar) {
        if from.is_int() && from.bits() > 32 {
            self.note(&Ty::Scalar(to), SizeNote::MustFit(to.machine()));
        }
        if to.bits() > 32 || to.is_float() {
            self.notes(&Ty::Scalar(from), &[SizeNote::Lacks(Taint::Cut, 1), SizeNote::Lacks(Taint::Widened, 1)]);
        } else if !to.is_size() {
            self.note(&Ty::Scalar(from), SizeNote::Lacks(Taint::Saturated, 1));
        }
        if from == Scalar::U32 {
            self.note(&Ty::Scalar(to), SizeNote::Has(Taint::Large));
        }
        if to == Scalar::Isize && matches!(from, Scalar::U32 | Scalar::Usize) {
            self.note(&Ty::Scalar(to), SizeNote::Lacks(Taint::Large, 1));
        }
    }

    /// After a cast.
    pub(super) fn note_converted(&mut self, from: Scalar, to: Scalar) {
        if to == Scalar::Usize && from.is_signed() || from.is_float() {
            self.note(&Ty::Scalar(to), SizeNote::Has(Taint::Cut));
        }
        if from.is_float() {
            self.note(&Ty::Scalar(to), SizeNote::Has(Taint::Saturated));
        }
        if !from.is_size() {
            self.note(&Ty::Scalar(to), SizeNote::Has(Taint::Data));
        }
    }

    pub(super) fn note_cut(&mut self, ty: &Ty) {
        self.note(ty, SizeNote::Has(Taint::Cut));
    }

    /// Before any call of the library. A number that wraps a `usize` is there for the sake of its width.
    pub(super) fn note_wrappers(&mut self, callee: &Item, args: &[Ty]) {
        let program = &self.cx.session.program;
        let is_wrapper = |ty: &Ty| {
            matches!(ty, Ty::App(Head::Adt(id), inner) if program.real_module(*id) == Some("core::num")
                && inner.first().and_then(Ty::scalar).is_some_and(Scalar::is_size))
        };
        let parent = callee.parent.map(|id| program.item(id));
        let is_of_non_zero = parent.is_some_and(|it| matches!(&it.kind, ItemKind::Impl { self_ty, .. }
            if matches!(&self_ty.kind, TypeKind::Path(path) if path.segments.first().is_some_and(|it| &*it.name == "NonZero"))));
        let only_holds = matches!(&*callee.name, "new" | "new_unchecked" | "get" | "unwrap" | "expect" | "clone");
        if callee.is_library() && &*callee.name == "size_hint" {
            // A range of `u32`s can have 2³² items.
            self.note(&Ty::USIZE, SizeNote::Differs);
        } else if callee.is_library() && !only_holds {
            let subject = args.first().filter(|ty| is_wrapper(ty.pointee().unwrap_or(ty))).map(|_| Ty::USIZE);
            subject
                .or(args.first().filter(|_| is_of_non_zero).cloned())
                .into_iter()
                .for_each(|ty| self.note(&ty, SizeNote::Differs));
        }
    }

    /// Before a use of an integer's inherent member, whose `count` arguments are on top. Returns whether its result
    /// is cut.
    pub(super) fn note_member(&mut self, member: &Item, args: &[Ty], count: usize) -> bool {
        let parent = member.parent.map(|id| self.cx.session.program.item(id));
        let is_of_integers = parent.is_some_and(|it| {
            matches!(&it.kind, ItemKind::Impl { trait_: None, self_ty } if it.is_library() && self_ty.is_parameter())
        });
        let (true, [ty, ..]) = (is_of_integers, args) else { return false };
        let is_among = |names: &str| names.split(' ').any(|name| *name == *member.name);
        if *ty == Ty::Scalar(Scalar::Isize) && AT_THE_ENDS.iter().any(|start| member.name.starts_with(start)) {
            self.note(ty, SizeNote::Differs);
        } else if is_among("checked_add") {
            self.note(ty, SizeNote::Grows(Arith::Add));
        } else if is_among(SIGNED_STEPS) || is_among("wrapping_add_signed wrapping_sub_signed") {
            self.notes(ty, &[SizeNote::LeftLacks(Taint::Large), SizeNote::LeftLacks(Taint::Cut)]);
        } else if is_among("wrapping_add saturating_add") {
            self.notes(ty, &[SizeNote::Lacks(Taint::Large, 2), SizeNote::LeftLacks(Taint::Cut)]);
        } else if is_among("wrapping_sub overflowing_sub wrapping_neg") {
            self.notes(ty, &[SizeNote::Lacks(Taint::Large, 1), SizeNote::Lacks(Taint::Cut, count as u32)]);
        } else if is_among("pow") {
            self.notes(ty, &[SizeNote::LeftLacks(Taint::Large), SizeNote::LeftLacks(Taint::Cut)]);
        } else if is_among(EXACT) {
            self.note(ty, SizeNote::Lacks(Taint::Cut, count as u32));
        } else if &*member.name == "trailing_zeros" {
            self.note(ty, SizeNote::MustNotBeZero);
        } else if !is_among(CUT) && !is_among(HARMLESS) {
            self.note(ty, SizeNote::Differs);
        }
        is_among(CUT)
    }
}
