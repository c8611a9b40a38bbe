//! Gives a swap or an assignment through [`Buffer::slice_mut`], and its kin, the meaning that it has for a slice.
//!
//! `slice_mut` lends a `&mut Buffer` that shares its parent's memory, and safe code can move that part out and leave
//! another buffer in its place. Nothing runs when the borrow ends, so the parent settles the loan when it is next
//! used: it takes the elements of whatever it finds there. If the part is still alive elsewhere, the part keeps the
//! memory and the parent moves, since the part may be borrowed or on another thread, and the parent was neither.
//!
//! After `swap(data.slice_mut(..2), &mut spare)`, with `data = [1, 2, 3]` and `spare = [8, 9]`, `spare` is the `[1, 2]`
//! in the old memory of `data`. The next use of `data` copies `[8, 9]` and `[3]` to new memory.

use std::sync::{Arc, OnceLock};

use super::buffer::{Place, Span};
use super::storage::Storage;
use crate::{Buffer, Error};

/// What was last lent: one part, or two that lie one after the other.
pub struct Loan {
    pub first: Part,
    pub second: Option<Part>,
    /// Once it is settled: the parent's new place, if it has one.
    outcome: OnceLock<Option<Place>>,
}

/// Some elements of a storage, which may be of another type than the parent's.
#[derive(Clone, Copy, PartialEq)]
pub struct Extent {
    first: usize,
    len: usize,
    stride: usize,
}

impl Extent {
    pub fn of(Span { first, len, stride, .. }: Span<'_>) -> Self {
        Self { first, len, stride }
    }
}

pub struct Part {
    lent: Extent,
    /// What stands in its place now.
    buffer: Buffer<()>,
}

impl Part {
    /// `T` is the type that it was lent with.
    pub fn as_buffer_of<T>(&mut self) -> &mut Buffer<T> {
        assert_eq!(size_of::<T>(), self.lent.stride, "a part has the size of its elements");
        // SAFETY: a buffer is `repr(C)`, and neither its fields nor its drop depend on the type of its elements.
        unsafe { &mut *(&raw mut self.buffer).cast() }
    }

    fn is_in_place(&self, parent: &Place) -> bool {
        let found = self.buffer.place();
        Arc::ptr_eq(&found.storage, &parent.storage) && Extent::of(found.span()) == self.lent
    }

    /// Fails unless what stands in its place can stay there.
    fn check(&self, parent: &Place) -> Result<(), Error> {
        let (found, lent) = (self.buffer.place(), self.lent.len);
        let replaced = format_args!("the {lent} elements that `slice_mut` lent from this buffer were replaced");
        if found.len != lent {
            let remedy = "swap or assign only a buffer of the same length, or use `copy_from`";
            return Err(Error::argument(format_args!("{replaced} by {}; {remedy}", found.len)));
        }
        parent.storage.device.check_owns(&found.storage.device, format_args!("{replaced}, and what replaced them"))
    }
}

impl Loan {
    pub fn new(parent: &Place, first: Extent, second: Option<Extent>) -> Self {
        let part = |lent @ Extent { first, len, stride }| Part {
            lent,
            buffer: Buffer::at(Place { first, len, stride, ..parent.clone() }),
        };
        Self { first: part(first), second: second.map(part), outcome: OnceLock::new() }
    }

    fn parts(&self) -> impl Iterator<Item = &Part> {
        std::iter::once(&self.first).chain(&self.second)
    }

    /// Ends the loan, unless it has ended, and gives the parent's place if that has changed.
    pub fn settle(&self, parent: &Place) -> Option<&Place> {
        let outcome = self.outcome.get_or_init(|| {
            self.settle_parts();
            self.take_back(parent).unwrap_or_else(|fault| Some(Place { fault: Some(fault), ..parent.clone() }))
        });
        outcome.as_ref()
    }

    /// The parts whose own loans are open.
    fn lenders(&self) -> impl Iterator<Item = (&Buffer<()>, &Self)> {
        let with_loans = self.parts().filter_map(|part| Some((&part.buffer, part.buffer.loan.as_deref()?)));
        with_loans.filter(|(_, loan)| loan.outcome.get().is_none())
    }

    /// Settles the parts of parts from the innermost, since a loop can nest them deeper than the stack allows.
    fn settle_parts(&self) {
        let mut lenders: Vec<_> = self.lenders().collect();
        let mut next = 0;
        while let Some(&(_, loan)) = lenders.get(next) {
            lenders.extend(loan.lenders());
            next += 1;
        }
        for (lender, _) in lenders.into_iter().rev() {
            lender.place();
        }
    }

    fn take_back(&self, parent: &Place) -> Result<Option<Place>, Arc<Error>> {
        let mut places = std::iter::once(parent).chain(self.parts().map(|part| part.buffer.place()));
        if let Some(fault) = places.find_map(|place| place.fault.clone()) {
            return Err(fault);
        }
        let Some(moved) = self.parts().find(|part| !part.is_in_place(parent)) else { return Ok(None) };
        self.parts().try_for_each(|part| part.check(parent))?;
        self.copy_back(parent).map_err(|error| match error {
            Error::DeviceLost => error.into(),
            _ => Error::argument(format_args!(
                "the {} elements that `slice_mut` lent from this buffer were replaced, and the new ones could not be \
                 copied in: {error}",
                moved.lent.len
            ))
            .into(),
        })
    }

    fn copy_back(&self, parent: &Place) -> Result<Option<Place>, Error> {
        let (old, whole) = (&parent.storage, parent.span());
        let start_of = |part: &Part| old.base + (part.lent.first * part.lent.stride) as u64;
        let copy_part = |part: &Part, target: &Storage, at: u64| {
            let found = part.buffer.span();
            copy(target, at, found.storage, found.offset(), found.bytes())
        };
        if Arc::strong_count(old) == 1 {
            return self.parts().try_for_each(|part| copy_part(part, old, start_of(part))).map(|()| None);
        }
        let new = Storage::for_data(&old.device, Place::bytes_for(parent.len, parent.stride))?;
        new.zero_from(whole.bytes())?;
        // This counts from the start of the old storage.
        let mut done = whole.offset();
        for part in self.parts() {
            copy(&new, done - whole.offset(), old, done, start_of(part) - done)?;
            copy_part(part, &new, start_of(part) - whole.offset())?;
            done = start_of(part) + part.buffer.span().bytes();
        }
        copy(&new, done - whole.offset(), old, done, whole.offset() + whole.bytes() - done)?;
        Ok(Some(Place { storage: Arc::new(new), first: 0, ..parent.clone() }))
    }

    fn take_inner(&mut self) -> impl Iterator<Item = Box<Self>> {
        std::iter::once(&mut self.first).chain(&mut self.second).filter_map(|part| part.buffer.loan.take())
    }
}

/// Copies bytes, and with them the panics of the shaders that wrote them.
fn copy(target: &Storage, to: u64, source: &Storage, from: u64, bytes: u64) -> Result<(), Error> {
    if bytes == 0 {
        return Ok(());
    }
    source.pass_failures_to(target)?;
    target.copy_from(to, source, from, bytes)
}

impl Drop for Loan {
    /// Drops the parts of parts in a loop, for the reason that they are settled in one.
    fn drop(&mut self) {
        let mut inner: Vec<_> = self.take_inner().collect();
        while let Some(mut loan) = inner.pop() {
            inner.extend(loan.take_inner());
        }
    }
}
