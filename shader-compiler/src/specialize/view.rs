//! Pointers that see a place as another type, as `as_chunks`, `as_flattened` and a pointer's cast do.
//!
//! A view keeps the place that it was made from, its *base*, and a distance from there. The distance is a sum of
//! indices, each times a stride, so that what it is a multiple of stays known. For `words: &[u32]`,
//! `words.as_chunks::<4>().0[i][j]` is `words[0]` and the distance `16 * i + 4 * j`. Both strides are multiples of the
//! base's 4 bytes, so that is `words[4 * i + j]`. `view_access` deals with strides that are not.

use std::rc::Rc;

use shader_ir::{Arith, Step, Value};

use super::Specializer;
use super::val::{Pointee, Val};
use crate::diagnostic::Result;
use crate::lower::shape::{Form, Shape};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct View {
    /// The type that the route's steps lead to. If that is an element, the view may run on into the next ones.
    pub base: Rc<Shape>,
    pub seen_as: Rc<Shape>,
    /// No two are the same. Their indices are the pointee's last values.
    pub strides: Vec<u32>,
    /// Whether it has been moved to where we can't follow.
    pub is_lost: bool,
}

impl Pointee {
    pub fn is_element(&self) -> bool {
        self.route.steps.last() == Some(&Step::Index)
    }

    /// Leaves the base, and returns the view with its indices.
    pub fn take_view(&mut self) -> Option<(View, Vec<Value>)> {
        let view = self.route.view.take()?;
        let indices = self.values.split_off(self.values.len() - view.strides.len());
        Some((view, indices))
    }
}

impl Specializer<'_, '_> {
    pub(super) fn view(&mut self, pointer: &Val, from: &Rc<Shape>, to: &Rc<Shape>) -> Val {
        let mut pointees = pointer.pointees().to_vec();
        for pointee in &mut pointees {
            let plain = || View { base: from.clone(), seen_as: from.clone(), strides: Vec::new(), is_lost: false };
            pointee.route.view.get_or_insert_with(plain).seen_as = to.clone();
            self.drop_needless_view(pointee);
        }
        self.pointer_to(pointees)
    }

    /// Makes a view a plain pointer, if it sees a whole element as what that is.
    fn drop_needless_view(&mut self, pointee: &mut Pointee) {
        let is_needless = |view: &View| {
            let size = view.base.size;
            view.base == view.seen_as && !view.is_lost && view.strides.iter().all(|stride| stride.is_multiple_of(size))
        };
        if pointee.is_element()
            && pointee.route.view.as_ref().is_some_and(is_needless)
            && let Some((view, indices)) = pointee.take_view()
            && let Some(element) = pointee.values.last_mut()
        {
            for (stride, index) in view.strides.into_iter().zip(indices) {
                *element = self.multiply_add(index, stride / view.base.size, *element);
            }
        }
    }

    pub(super) fn multiply_add(&mut self, value: Value, factor: u32, addend: Value) -> Value {
        let product = self.ir.arith(Arith::Mul, value, Value::u32(factor));
        self.ir.arith(Arith::Add, addend, product)
    }

    /// Moves a view by so many of what it sees.
    pub(super) fn offset_view(&mut self, pointee: &mut Pointee, by: Value) {
        let is_element = pointee.is_element();
        let moves = self.ir.range(by).high > 0;
        let Some(view) = pointee.route.view.as_mut().filter(|_| moves) else { return };
        let stride = view.seen_as.size;
        view.is_lost |= !is_element && stride >= view.base.size && stride > 0;
        self.advance(pointee, stride, by);
    }

    fn advance(&mut self, pointee: &mut Pointee, stride: u32, by: Value) {
        let Some(view) = pointee.route.view.as_mut().filter(|_| stride > 0 && by != Value::u32(0)) else { return };
        view.is_lost |= !view.base.is_commensurable(&view.seen_as);
        match view.strides.iter().rev().position(|known| *known == stride) {
            Some(from_end) => {
                let at = pointee.values.len() - 1 - from_end;
                pointee.values[at] = self.ir.arith(Arith::Add, pointee.values[at], by);
            }
            None => {
                view.strides.push(stride);
                pointee.values.push(by);
            }
        }
    }

    /// Goes to a field, or to the first element.
    pub(super) fn step_into(&mut self, pointer: &Val, step: Step) -> Result<Val> {
        let index = if let Step::Field(index) = step { index } else { 0 };
        let mut inside = Vec::new();
        for pointee in pointer.pointees() {
            match &pointee.route.view {
                Some(view) if !matches!(view.seen_as.form, Form::Whole(_)) => {
                    inside.extend(self.part_of_view(pointee, index));
                }
                _ => {
                    let mut places = self.places_seen(pointee)?;
                    places.iter_mut().for_each(|place| place.step(step));
                    inside.extend(places);
                }
            }
        }
        Ok(self.pointer_to(inside))
    }

    /// A field or an element of what a view sees.
    pub(super) fn part_of_view(&mut self, pointee: &Pointee, index: u32) -> Option<Pointee> {
        let view = pointee.route.view.as_ref()?;
        let ((offset, shape), mut part) = (view.seen_as.part(index)?, pointee.clone());
        match &view.seen_as.form {
            Form::Elements(element) => self.advance(&mut part, element.size, Value::u32(index)),
            _ => self.advance(&mut part, 1, Value::u32(offset)),
        }
        let is_too_large = !pointee.is_element() && view.seen_as.size > view.base.size;
        let inner = part.route.view.as_mut()?;
        inner.is_lost |= is_too_large;
        inner.seen_as = shape.clone();
        self.drop_needless_view(&mut part);
        Some(part)
    }

    /// The same pointer, for a type that can be seen only as itself.
    pub(super) fn without_views(&mut self, pointer: &Val) -> Result<Val> {
        let places = pointer.pointees().iter().map(|pointee| self.places_seen(pointee)).collect::<Result<Vec<_>>>()?;
        Ok(self.pointer_to(places.concat()))
    }

    /// A pointer has each route once, so places that share one are made into one.
    pub(super) fn pointer_to(&mut self, places: Vec<Pointee>) -> Val {
        let mut pointees: Vec<Pointee> = Vec::new();
        for place in places {
            match pointees.iter_mut().find(|known| known.route == place.route) {
                None => pointees.push(place),
                Some(known) => {
                    for (old, new) in known.values.iter_mut().zip(&place.values) {
                        *old = self.ir.select(place.values[0], *new, *old);
                    }
                }
            }
        }
        Val::Pointer(Rc::new(pointees))
    }
}
