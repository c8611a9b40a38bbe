//! Gives a swap or an assignment through [`Buffer::slice_mut`] the meaning that it has for a slice.
//!
//! `slice_mut` lends a `&mut Buffer` that shares its parent's memory, and safe code can move that part out and leave
//! another buffer in its place. Nothing runs when the borrow ends, so the parent settles the loan when it is next
//! used: it takes the elements of whatever it finds there. If the part is still alive elsewhere, the part keeps the
//! memory and the parent moves, since the part may be borrowed or on another thread, and the parent was neither.
//!
//! After `swap(data.slice_mut(..2), &mut spare)`, with `data = [1, 2, 3]` and `spare = [8, 9]`, `spare` is the `[1, 2]`
//! in the old memory of `data`. The next use of `data` copies `[8, 9]` and `[3]` to new memory.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::buffer::Place;
use crate::{Buffer, Error};

/// What `slice_mut` last lent.
pub struct Loan<T> {
    /// The elements, counted from the parent's first.
    range: Range<usize>,
    pub part: Buffer<T>,
    /// Once it is settled: the parent's new place, if it has one.
    outcome: OnceLock<Option<Place>>,
}

impl<T> Loan<T> {
    pub fn new(parent: &Place, range: Range<usize>) -> Self {
        let part = Buffer::at(Place { first: parent.first + range.start, len: range.len(), ..parent.clone() });
        Self { range, part, outcome: OnceLock::new() }
    }

    /// Ends the loan, unless it has ended, and gives the parent's place if that has changed.
    pub fn settle(&self, parent: &Place) -> Option<&Place> {
        let outcome = self.outcome.get_or_init(|| {
            self.settle_parts();
            self.take_back(parent).unwrap_or_else(|fault| Some(Place { fault: Some(fault), ..parent.clone() }))
        });
        outcome.as_ref()
    }

    /// Settles the parts of parts from the innermost, since a loop can nest them deeper than the stack allows.
    fn settle_parts(&self) {
        let mut lenders = Vec::new();
        let mut part = &self.part;
        while let Some(loan) = part.loan.as_deref().filter(|loan| loan.outcome.get().is_none()) {
            if loan.part.loan.is_some() {
                lenders.push(&loan.part);
            }
            part = &loan.part;
        }
        for lender in lenders.into_iter().rev() {
            lender.place();
        }
    }

    fn take_back(&self, parent: &Place) -> Result<Option<Place>, Arc<Error>> {
        let found = self.part.place();
        let lent = self.range.len();
        if let Some(fault) = parent.fault.as_ref().or(found.fault.as_ref()) {
            return Err(fault.clone());
        }
        let is_in_place =
            Arc::ptr_eq(&found.storage, &parent.storage) && found.first == parent.first + self.range.start;
        if is_in_place && found.len == lent {
            return Ok(None);
        }
        let replaced = format_args!("the {lent} elements that `slice_mut` lent from this buffer were replaced");
        if found.len != lent {
            let remedy = "swap or assign only a buffer of the same length, or use `copy_from`";
            return Err(Error::argument(format_args!("{replaced} by {}; {remedy}", found.len)).into());
        }
        parent.storage.device.check_owns(&found.storage.device, format_args!("{replaced}, and what replaced them"))?;
        self.copy_back(parent, found).map_err(|error| match error {
            Error::DeviceLost => error.into(),
            _ => Error::argument(format_args!("{replaced}, and the new ones could not be copied in: {error}")).into(),
        })
    }

    fn copy_back(&self, parent: &Place, found: &Place) -> Result<Option<Place>, Error> {
        let Range { start, end } = self.range;
        if Arc::strong_count(&parent.storage) == 1 {
            copy::<T>(parent, start, found, 0..found.len)?;
            return Ok(None);
        }
        let moved = Place::new::<T>(&parent.storage.device, parent.len)?;
        moved.storage.zero_from((parent.len * size_of::<T>()) as u64)?;
        copy::<T>(&moved, 0, parent, 0..start)?;
        copy::<T>(&moved, start, found, 0..found.len)?;
        copy::<T>(&moved, end, parent, end..parent.len)?;
        Ok(Some(moved))
    }
}

/// Copies elements, and with them the panics of the shaders that wrote them.
fn copy<T>(target: &Place, at: usize, source: &Place, elements: Range<usize>) -> Result<(), Error> {
    if elements.is_empty() {
        return Ok(());
    }
    let (from, to) = (&source.storage, &target.storage);
    from.pass_failures_to(to)?;
    let bytes = |count: usize| (count * size_of::<T>()) as u64;
    to.copy_from(bytes(target.first + at), from, bytes(source.first + elements.start), bytes(elements.len()))
}

impl<T> Drop for Loan<T> {
    /// Drops the parts of parts in a loop, for the reason that they are settled in one.
    fn drop(&mut self) {
        let mut inner = self.part.loan.take();
        while let Some(mut loan) = inner {
            inner = loan.part.loan.take();
        }
    }
}
