//! Constant folding and algebraic simplification, as each instruction is about to be written.

use std::rc::Rc;

use super::{Builder, fold};
use crate::*;

impl Builder {
    pub(crate) fn constant_op(&mut self, op: &Op, args: &[Value], ty: &Type) -> Option<Value> {
        if args.is_empty() && *op != Op::Construct || !args.iter().all(|arg| self.module.is_constant(*arg)) {
            return None;
        }
        let parts = |index: usize| self.module.constant_parts(args[index]).cloned();
        let lanes = match (op, ty) {
            (Op::Construct, _) => args.to_vec(),
            (Op::Extract(index), _) => return parts(0)?.get(*index as usize).copied(),
            (Op::Shuffle(lanes), _) => {
                lanes.iter().map(|lane| Some(parts(0)?[*lane as usize])).collect::<Option<_>>()?
            }
            (Op::Any, _) => return Some(Value::Const(Scalar::Bool, parts(0)?.contains(&Value::TRUE).into())),
            (Op::All, _) => return Some(Value::Const(Scalar::Bool, (!parts(0)?.contains(&Value::FALSE)).into())),
            (Op::AssumeUniform, _) => return Some(args[0]),
            (_, Type::Scalar(scalar)) => return fold::scalar(op, args, *scalar),
            (_, Type::Vector(scalar, len)) => {
                let lane = |at: usize| {
                    let args: Vec<_> =
                        (0..args.len()).map(|arg| parts(arg).map_or(args[arg], |parts| parts[at])).collect();
                    fold::scalar(op, &args, *scalar)
                };
                (0..*len as usize).map(lane).collect::<Option<_>>()?
            }
            _ => return None,
        };
        Some(self.composite(ty, &lanes))
    }

    /// The bits of a constant whose lanes are all alike.
    pub fn uniform_bits(&self, value: Value) -> Option<u64> {
        match self.module.constant_parts(value) {
            Some(parts) => parts.first()?.bits().filter(|_| parts.iter().all(|part| *part == parts[0])),
            None => value.bits(),
        }
    }

    pub(crate) fn simplified(&mut self, op: &Op, args: &[Value], ty: &Type) -> Option<Value> {
        let first = args.first().and_then(|first| self.definition(*first));
        match (op, args, first.as_deref()) {
            (Op::Arith(op), [a, b], _) => self.simplified_arith(*op, *a, *b, ty),
            (Op::Not, _, Some((Op::Not, inner))) => Some(inner[0]),
            (Op::Not, [a], _) if *ty == Type::BOOL => {
                self.truth(*a).map(|holds| Value::Const(Scalar::Bool, (!holds).into()))
            }
            (Op::Convert | Op::Bitcast, [a], _) if self.module.type_of(*a) == *ty => Some(*a),
            (Op::Bitcast, _, Some((Op::Bitcast, inner))) => Some(self.op(Op::Bitcast, inner, ty)),
            (Op::Convert, [a], Some((Op::Convert, inner)))
                if self.module.type_of(inner[0]) == *ty
                    && ty.lane().is_int()
                    && self.is_int_of(*a, ty.lane().bits()) =>
            {
                Some(inner[0])
            }
            (Op::Select, [_, yes, no], _) if yes == no => Some(*yes),
            (Op::Select, [condition, Value::TRUE, Value::FALSE], _) => Some(*condition),
            (Op::Select, [_, yes, no], Some((Op::Not, inner))) => Some(self.select(inner[0], *no, *yes)),
            (Op::Select, [condition, yes, no], _) => {
                let holds = self.uniform_bits(*condition).map(|bits| bits != 0).or_else(|| self.truth(*condition))?;
                Some(if holds { *yes } else { *no })
            }
            (Op::Extract(index), _, Some((Op::Construct, parts))) => parts.get(*index as usize).copied(),
            (Op::Extract(index), _, Some((Op::Shuffle(lanes), inner))) => {
                Some(self.extract(inner[0], lanes[*index as usize]))
            }
            (Op::Shuffle(lanes), _, Some((Op::Construct, parts))) => {
                Some(self.op(Op::Construct, &lanes.iter().map(|lane| parts[*lane as usize]).collect::<Vec<_>>(), ty))
            }
            (Op::Shuffle(lanes), [a], _)
                if self.module.type_of(*a) == *ty && lanes.iter().copied().eq(0..ty.parts()) =>
            {
                Some(*a)
            }
            (Op::Construct, _, Some((Op::Extract(_), source))) => self.rebuilt(source[0], args, ty),
            (Op::Equal, [a, b], _) if a == b && !self.module.type_of(*a).lane().is_float() => Some(self.uniform(ty, 1)),
            (Op::Less | Op::Equal, [a, b], _) if let Some([a, b]) = self.narrower(*a, *b) => {
                Some(self.test(op.clone(), a, b))
            }
            (Op::LessEqual, [a, b], _) if self.never_reaches(*a, *b) => Some(self.uniform(ty, 0)),
            _ => self.decided(op, args, ty),
        }
    }

    /// Two 64-bit integers in the narrower type that both come from, or fit in.
    fn narrower(&self, a: Value, b: Value) -> Option<[Value; 2]> {
        let Type::Scalar(wide @ (Scalar::I64 | Scalar::U64)) = self.module.type_of(a) else { return None };
        let source = |value| match self.definition(value).as_deref() {
            Some((Op::Convert, from)) => Some((from[0], self.module.type_of(from[0]).lane())),
            _ => None,
        };
        let (_, narrow) = source(a).or(source(b))?;
        let narrowed = |value: Value| match value.bits() {
            Some(bits) => Some(wide.value_of(bits))
                .filter(|it| (narrow.range().0..=narrow.range().1).contains(it))
                .map(|it| Value::int(narrow, it)),
            None => source(value).filter(|(_, lane)| *lane == narrow).map(|(from, _)| from),
        };
        let keeps_value = narrow.is_int() && narrow.bits() < 64 && (wide.is_signed() || narrow.is_unsigned());
        keeps_value.then_some([narrowed(a)?, narrowed(b)?])
    }

    fn is_int_of(&self, value: Value, least_bits: u32) -> bool {
        let lane = self.module.type_of(value).lane();
        lane.is_int() && lane.bits() >= least_bits
    }

    /// A composite whose parts all come from one other.
    fn rebuilt(&mut self, source: Value, parts: &[Value], ty: &Type) -> Option<Value> {
        let index = |part: &Value| match self.definition(*part).as_deref() {
            Some((Op::Extract(index), from)) if from[0] == source => Some(*index),
            _ => None,
        };
        let indices = parts.iter().map(index).collect::<Option<Rc<[u32]>>>()?;
        let source_type = self.module.type_of(source);
        if ty.is_leaf() && source_type.is_leaf() {
            return Some(self.op(Op::Shuffle(indices), &[source], ty));
        }
        (source_type == *ty && indices.iter().copied().eq(0..ty.parts())).then_some(source)
    }

    fn simplified_arith(&mut self, op: Arith, a: Value, b: Value, ty: &Type) -> Option<Value> {
        let lane = ty.lane();
        if lane.is_float() {
            let splat = |value| match self.definition(value).as_deref() {
                Some((Op::Construct, parts)) if parts.iter().all(|part| *part == parts[0]) => Some(parts[0]),
                _ => None,
            };
            let one = fold::float(lane, 1.0).and_then(Value::bits);
            return match (op, splat(a), splat(b)) {
                (Arith::Mul | Arith::Div, ..) if one.is_some() && self.uniform_bits(b) == one => Some(a),
                (Arith::Mul, ..) if one.is_some() && self.uniform_bits(a) == one => Some(b),
                (Arith::Mul, _, Some(factor)) => Some(self.op(Op::Scale, &[a, factor], ty)),
                (Arith::Mul, Some(factor), _) => Some(self.op(Op::Scale, &[b, factor], ty)),
                _ => None,
            };
        }
        let (a, b) = if *ty == Type::BOOL { (self.narrowed(a), self.narrowed(b)) } else { (a, b) };
        let commutes = matches!(op, Arith::Add | Arith::Mul | Arith::And | Arith::Or | Arith::Xor);
        let (a, b) = if commutes && self.module.is_constant(a) { (b, a) } else { (a, b) };
        let range = self.range(a);
        match (op, self.uniform_bits(b)) {
            (Arith::Add | Arith::Sub | Arith::Or | Arith::Xor | Arith::Shl | Arith::Shr, Some(0)) => Some(a),
            (Arith::Mul | Arith::Div, Some(1)) => Some(a),
            (Arith::Mul | Arith::And, Some(0)) => Some(b),
            (Arith::Or, Some(bits)) if bits == lane.mask() => Some(b),
            (Arith::And, Some(bits)) if bits == lane.mask() => Some(a),
            (Arith::And, Some(bits)) if (bits + 1).is_power_of_two() && range.is_within(0, bits.into()) => Some(a),
            (Arith::Rem, Some(bits)) if range.is_within(0, lane.value_of(bits) - 1) => Some(a),
            (Arith::And | Arith::Or, _) if a == b => Some(a),
            (Arith::Sub | Arith::Xor, _) if a == b => Some(self.uniform(ty, 0)),
            (Arith::Add, Some(_))
                if let Some((Op::Arith(Arith::Add), inner)) = self.definition(a).as_deref()
                    && inner[1].bits().is_some() =>
            {
                let sum = self.arith(Arith::Add, inner[1], b);
                Some(self.arith(Arith::Add, inner[0], sum))
            }
            (Arith::Sub, _)
                if let Some((Op::Arith(Arith::Add), inner)) = self.definition(a).as_deref()
                    && inner.contains(&b) =>
            {
                Some(if inner[0] == b { inner[1] } else { inner[0] })
            }
            _ => None,
        }
    }
}
