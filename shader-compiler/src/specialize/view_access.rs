//! Reads and writes through a view.
//!
//! The view's distance is followed down through the base's type. Where that ends at the very type which the view
//! sees, the access is a plain one. Otherwise a struct or an array is taken part by part, and a number is put together
//! from the bits of those that it lies on. So byte `i` of a `[Vec2]` is in element `i / 8` and lane `i % 8 / 4`, and is
//! that float's bits shifted by `i % 4` bytes.

use std::rc::Rc;

use shader_ir::{Arith, Op, Scalar, Step, Type, Value};

use super::Specializer;
use super::val::{Pointee, Root, Val};
use super::values::Values;
use crate::diagnostic::{Error, Result};
use crate::lower::shape::{Form, Shape};

/// A distance from the start of a place: `fixed`, plus each stride times its index.
#[derive(Clone, Default)]
struct Distance {
    fixed: u32,
    terms: Vec<(u32, Value)>,
}

/// Somewhere in a place that is no view.
#[derive(Clone)]
struct Spot {
    place: Pointee,
    shape: Rc<Shape>,
    distance: Distance,
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn bits_type(bytes: u32) -> Type {
    Type::Scalar(Scalar::int(8 * bytes, false))
}

impl Distance {
    fn add(&mut self, stride: u32, index: Value) {
        match index.bits() {
            Some(index) => self.fixed = self.fixed.wrapping_add(stride.wrapping_mul(index as u32)),
            None => self.terms.push((stride, index)),
        }
    }

    /// The largest number that divides `size` and every stride.
    fn unit(&self, size: u32) -> u32 {
        self.terms.iter().fold(size, |unit, (stride, _)| gcd(unit, *stride))
    }

    fn is_zero(&self) -> bool {
        self.fixed == 0 && self.terms.is_empty()
    }
}

impl Spot {
    fn after(&self, bytes: u32) -> Self {
        let mut later = self.clone();
        later.distance.fixed = later.distance.fixed.wrapping_add(bytes);
        later
    }

    fn is(&self, shape: &Shape) -> bool {
        *self.shape == *shape && self.distance.is_zero()
    }

    /// Whether so many bytes from here lie within one number.
    fn holds(&self, bytes: u32) -> bool {
        self.distance.unit(self.shape.size).is_multiple_of(bytes) && self.distance.fixed.is_multiple_of(bytes)
    }

    fn pointer(&self) -> Val {
        Val::Pointer(Rc::new(vec![self.place.clone()]))
    }
}

impl Specializer<'_, '_> {
    /// Where a view starts, as a distance from its base, and what it sees there.
    fn start(&self, pointee: &Pointee) -> Result<(Spot, Rc<Shape>)> {
        let mut place = pointee.clone();
        let (view, indices) = place.take_view().ok_or_else(|| Error::bug(self.ir.span, "a pointer is no view"))?;
        if !view.base.is_commensurable(&view.seen_as) {
            return Err(self.cannot_see(&view.base, &view.seen_as));
        }
        if view.is_lost || !place.is_element() && view.seen_as.size > view.base.size {
            let name = &view.base.name;
            let message = format!(
                "a shader can't follow this pointer out of the `{name}` that it was made from; make it from the whole \
                 slice, array or struct"
            );
            return Err(Error::shader(self.ir.span, message));
        }
        let mut distance = Distance::default();
        view.strides.iter().zip(indices).for_each(|(stride, index)| distance.add(*stride, index));
        Ok((Spot { place, shape: view.base, distance }, view.seen_as))
    }

    fn cannot_see(&self, actual: &Shape, seen_as: &Shape) -> Box<Error> {
        let message = format!(
            "a shader can't see `{}` as `{}`; it can for numbers, and for arrays and `repr(C)` structs of them",
            actual.name, seen_as.name
        );
        Error::shader(self.ir.span, message)
    }

    /// The distance in whole `unit`s, which divides every stride.
    fn in_units(&mut self, distance: &Distance, unit: u32) -> Value {
        let terms = distance.terms.iter();
        let sum = terms.fold(Value::u32(0), |sum, (stride, index)| self.multiply_add(*index, stride / unit, sum));
        self.ir.arith(Arith::Add, sum, Value::u32(distance.fixed / unit))
    }

    /// Moves a spot in an element on to the element that its distance leads into.
    fn carry(&mut self, spot: &mut Spot) {
        let size = spot.shape.size;
        let (whole, rest) = spot.distance.terms.iter().partition(|(stride, _)| stride.is_multiple_of(size));
        let mut elements = self.in_units(&Distance { fixed: 0, terms: whole }, size);
        let inside = Distance { fixed: spot.distance.fixed, terms: rest };
        let unit = inside.unit(size);
        let units = self.in_units(&inside, unit);
        let per_element = Value::u32(size / unit);
        spot.distance = Distance { fixed: inside.fixed % unit, terms: Vec::new() };
        if unit == size {
            elements = self.ir.arith(Arith::Add, elements, units);
        } else {
            let further = self.ir.arith(Arith::Div, units, per_element);
            elements = self.ir.arith(Arith::Add, elements, further);
            spot.distance.add(unit, self.ir.arith(Arith::Rem, units, per_element));
        }
        if let Some(index) = spot.place.values.last_mut() {
            *index = self.ir.arith(Arith::Add, *index, elements);
        }
    }

    /// Follows a distance to a `wanted`, or else as far down as it goes. At most one result's guard holds.
    fn follow(&mut self, mut spot: Spot, wanted: &Shape) -> Vec<Spot> {
        if spot.shape.size == 0 {
            return Vec::new();
        }
        if spot.place.is_element() {
            self.carry(&mut spot);
        }
        match &spot.shape.clone().form {
            _ if spot.is(wanted) => vec![spot],
            Form::Number(_) | Form::Whole(_) => vec![spot],
            Form::Elements(element) => {
                spot.place.step(Step::Index);
                self.follow(Spot { shape: element.clone(), ..spot }, wanted)
            }
            Form::Fields(fields) => {
                let unit = fields.iter().fold(spot.distance.unit(0), |unit, (at, it)| gcd(gcd(unit, *at), it.size));
                let units = self.in_units(&spot.distance, unit.max(1));
                let mut found = Vec::new();
                for (index, (offset, field)) in (0..).zip(fields).filter(|(_, (_, field))| field.size > 0) {
                    let within = self.ir.arith(Arith::Sub, units, Value::u32(offset / unit));
                    let is_inside = self.ir.test(Op::Less, within, Value::u32(field.size / unit));
                    let mut place = spot.place.clone();
                    place.values[0] = self.ir.arith(Arith::And, place.values[0], is_inside);
                    if place.values[0] != Value::FALSE {
                        place.step(Step::Field(index));
                        let mut distance = Distance { fixed: spot.distance.fixed % unit, terms: Vec::new() };
                        distance.add(unit, if field.size == unit { Value::u32(0) } else { within });
                        found.extend(self.follow(Spot { place, shape: field.clone(), distance }, wanted));
                    }
                }
                found
            }
        }
    }

    /// The plain places that a pointee is, if it sees them as what they are.
    pub(super) fn places_seen(&mut self, pointee: &Pointee) -> Result<Vec<Pointee>> {
        if pointee.route.view.is_none() {
            return Ok(vec![pointee.clone()]);
        }
        let (start, seen_as) = self.start(pointee)?;
        let place = |spot: Spot| if spot.is(&seen_as) { Ok(spot.place) } else { Err(spot.shape) };
        let places: Result<_, _> = self.follow(start, &seen_as).into_iter().map(place).collect();
        places.map_err(|actual| self.cannot_see(&actual, &seen_as))
    }

    /// A plain pointer to what a view sees, if that is what is there.
    fn exactly(&mut self, start: &Spot, seen_as: &Shape) -> Option<Val> {
        let spots = self.follow(start.clone(), seen_as);
        let is_exact = !spots.is_empty() && spots.iter().all(|spot| spot.is(seen_as));
        is_exact.then(|| self.pointer_to(spots.into_iter().map(|spot| spot.place).collect()))
    }

    pub(super) fn load_view(&mut self, stack: &mut [Val], pointee: &Pointee) -> Result<Val> {
        let (start, seen_as) = self.start(pointee)?;
        self.load_as(stack, &start, &seen_as)
    }

    fn load_as(&mut self, stack: &mut [Val], start: &Spot, shape: &Shape) -> Result<Val> {
        if let Some(pointer) = self.exactly(start, shape) {
            return self.load(stack, &pointer, &shape.ty);
        }
        match shape.form {
            Form::Whole(_) => Err(self.cannot_see(&start.shape, shape)),
            Form::Number(scalar) => {
                let bits = self.load_bits(stack, start, shape.size, shape)?;
                Ok(Val::Leaf(self.number_of_bits(bits, scalar)))
            }
            Form::Elements(_) | Form::Fields(_) => {
                let parts = (0..shape.ty.parts()).filter_map(|index| shape.part(index));
                let parts = parts.map(|(offset, part)| self.load_as(stack, &start.after(offset), part));
                let value = Val::parts(parts.collect::<Result<_>>()?);
                Ok(if shape.ty.is_leaf() { Val::Leaf(self.ir.leaf(&value, &shape.ty)) } else { value })
            }
        }
    }

    /// The numbers that a spot may be in, if each holds so many bytes from there.
    fn numbers_at(&mut self, start: &Spot, bytes: u32, wanted: &Shape) -> Result<Option<Vec<Spot>>> {
        let spots = self.follow(start.clone(), wanted);
        if let Some(other) = spots.iter().find(|spot| !matches!(spot.shape.form, Form::Number(_))) {
            return Err(self.cannot_see(&other.shape, wanted));
        }
        Ok(spots.iter().all(|spot| spot.holds(bytes)).then_some(spots))
    }

    /// Reads so many bytes into the low bits of an integer that is as wide as `wanted`.
    fn load_bits(&mut self, stack: &mut [Val], start: &Spot, bytes: u32, wanted: &Shape) -> Result<Value> {
        let ty = bits_type(wanted.size);
        let Some(spots) = self.numbers_at(start, bytes, wanted)? else {
            let low = self.load_bits(stack, start, bytes / 2, wanted)?;
            let high = self.load_bits(stack, &start.after(bytes / 2), bytes / 2, wanted)?;
            let high = self.ir.arith(Arith::Shl, high, Value::u32(4 * bytes));
            return Ok(self.ir.arith(Arith::Or, low, high));
        };
        let mut result = None;
        for spot in spots {
            let number = self.load_number(stack, &spot)?;
            let by = self.bit_offset(&spot);
            let shifted = self.ir.arith(Arith::Shr, number, by);
            let mut bits = self.ir.op(Op::Convert, &[shifted], &ty);
            if bytes < spot.shape.size.min(wanted.size) {
                let mask = self.ir.uniform(&ty, (1 << (8 * bytes)) - 1);
                bits = self.ir.arith(Arith::And, bits, mask);
            }
            result = Some(result.map_or(bits, |otherwise| self.ir.select(spot.place.values[0], bits, otherwise)));
        }
        Ok(result.unwrap_or_else(|| self.ir.uniform(&ty, 0)))
    }

    /// The bits of the whole number that a spot is in.
    fn load_number(&mut self, stack: &mut [Val], spot: &Spot) -> Result<Value> {
        let number = self.load(stack, &spot.pointer(), &spot.shape.ty)?;
        Ok(self.bits_of_number(&number, &spot.shape))
    }

    fn bit_offset(&mut self, spot: &Spot) -> Value {
        let bytes = self.in_units(&spot.distance, 1);
        self.ir.arith(Arith::Mul, bytes, Value::u32(8))
    }

    fn bits_of_number(&mut self, number: &Val, shape: &Shape) -> Value {
        let number = self.ir.leaf(number, &shape.ty);
        self.ir.op(
            if shape.ty.lane().is_float() { Op::Bitcast } else { Op::Convert },
            &[number],
            &bits_type(shape.size),
        )
    }

    fn number_of_bits(&mut self, bits: Value, scalar: Scalar) -> Value {
        match scalar {
            Scalar::Bool => self.ir.test(Op::Equal, bits, Value::Const(Scalar::U8, 1)),
            _ => self.ir.op(if scalar.is_float() { Op::Bitcast } else { Op::Convert }, &[bits], &Type::Scalar(scalar)),
        }
    }

    pub(super) fn store_view(&mut self, stack: &mut [Val], pointee: &Pointee, value: &Val) -> Result<()> {
        let (start, seen_as) = self.start(pointee)?;
        self.store_as(stack, &start, &seen_as, value)
    }

    fn store_as(&mut self, stack: &mut [Val], start: &Spot, shape: &Shape, value: &Val) -> Result<()> {
        if let Some(pointer) = self.exactly(start, shape) {
            return self.store(stack, &pointer, value, &shape.ty);
        }
        match shape.form {
            Form::Whole(_) => Err(self.cannot_see(&start.shape, shape)),
            Form::Number(_) => {
                let bits = self.bits_of_number(value, shape);
                self.store_bits(stack, start, (bits, shape.size), shape)
            }
            Form::Elements(_) | Form::Fields(_) => (0..shape.ty.parts()).try_for_each(|index| {
                let (offset, part) =
                    shape.part(index).ok_or_else(|| Error::bug(self.ir.span, "a part has no shape"))?;
                let value = self.ir.part(value, index);
                self.store_as(stack, &start.after(offset), part, &value)
            }),
        }
    }

    /// Writes so many of an integer's low bytes.
    fn store_bits(&mut self, stack: &mut [Val], start: &Spot, (bits, bytes): (Value, u32), of: &Shape) -> Result<()> {
        let Some(spots) = self.numbers_at(start, bytes, of)? else {
            let high = self.ir.arith(Arith::Shr, bits, Value::u32(4 * bytes));
            self.store_bits(stack, start, (bits, bytes / 2), of)?;
            return self.store_bits(stack, &start.after(bytes / 2), (high, bytes / 2), of);
        };
        for spot in spots {
            let ty = bits_type(spot.shape.size);
            let mut new = self.ir.op(Op::Convert, &[bits], &ty);
            if bytes < spot.shape.size {
                self.refuse_if_shared(&spot, of)?;
                let old = self.load_number(stack, &spot)?;
                let by = self.bit_offset(&spot);
                let mask = self.ir.uniform(&ty, (1 << (8 * bytes)) - 1);
                let [mask, placed] = [mask, new].map(|bits| self.ir.arith(Arith::Shl, bits, by));
                let differing = self.ir.arith(Arith::Xor, old, placed);
                let changed = self.ir.arith(Arith::And, differing, mask);
                new = self.ir.arith(Arith::Xor, old, changed);
            }
            let number = Val::Leaf(self.number_of_bits(new, spot.shape.ty.lane()));
            self.store(stack, &spot.pointer(), &number, &spot.shape.ty)?;
        }
        Ok(())
    }

    /// A write to a part of a number rewrites the rest, where another invocation may be writing.
    fn refuse_if_shared(&self, spot: &Spot, written: &Shape) -> Result<()> {
        let Root::Memory(_) = spot.place.route.root else { return Ok(()) };
        let whole = &spot.shape.name;
        let part = &written.name;
        let message = format!(
            "a shader can't write a `{part}` into part of a `{whole}` that other invocations share; declare that \
             memory as `{part}`s, or write a whole `{whole}`"
        );
        Err(Error::shader(self.ir.span, message))
    }
}
