//! What stands in for a value that a panic has left missing. That is zero, or an empty slice. But a zero in only some
//! invocations would part them, so where a barrier is at stake, they take the value that the others have.

use shader_ir::{Arith, Op, Type, Value};

use super::val::Val;
use super::values::Values;
use super::{Function, Merging, Path, Specializer};
use crate::lang::LangItem;
use crate::lower::SizeWidth;

impl Specializer<'_, '_> {
    /// The value of `Code::Zero`, which follows each panic.
    pub(super) fn zero_or_missing(&mut self, ty: &Type, path: &Path) -> Val {
        let last = self.ir.instructions(path.node).last();
        let has_panicked = last.is_some_and(|it| matches!(it.op, Op::Check(_)) && it.args[0] == Value::FALSE);
        if has_panicked && self.merging == Merging::AsWritten { self.missing(ty) } else { self.ir.zero(ty) }
    }

    /// A merge may give it any numbers, but its pointers lead nowhere.
    fn missing(&mut self, ty: &Type) -> Val {
        match ty {
            Type::Struct(fields) => Val::parts(fields.iter().map(|field| self.missing(field)).collect()),
            Type::Scalar(_) | Type::Vector(..) => Val::Undefined,
            Type::Array(..) | Type::Pointer => self.ir.zero(ty),
        }
    }

    /// Stands in for a call of [`LangItem::CheckedPart`], so that a range which doesn't fit keeps its length and leads nowhere.
    /// Returns whether it did.
    pub(super) fn keep_length(&mut self, function: &Function, paths: &mut [Path]) -> bool {
        let is_it = self.merging == Merging::AsWritten && function.item.lang == Some(LangItem::CheckedPart);
        let ([path], true) = (paths, is_it) else { return false };
        let [.., ref slice, ref start, ref len, Val::Leaf(fits)] = path.stack[..] else { return false };
        self.ir.node = path.node;
        let (Some(start), Some(len)) = (self.low_half(start), self.low_half(len)) else { return false };
        // The ends of a range may be the wrong way round, and then their difference is huge.
        if self.ir.truth(fits).is_some() || self.ir.definition(len).is_some_and(|it| it.0 == Op::Arith(Arith::Sub)) {
            return false;
        }
        let first = self.ir.part(slice, 0);
        let part = Val::parts(vec![self.offset(first, start, fits), Val::Leaf(len)]);
        path.stack.truncate(path.stack.len() - function.params.len());
        path.stack.push(part);
        true
    }

    /// That is all of a `usize`, unless it has the host's width.
    fn low_half(&mut self, size: &Val) -> Option<Value> {
        let low = if self.cx.size_width == SizeWidth::Host { self.ir.part(size, 0) } else { size.clone() };
        if let Val::Leaf(value) = low { Some(value) } else { None }
    }
}
