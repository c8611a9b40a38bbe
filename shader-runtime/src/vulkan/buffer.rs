//! Typed arrays in the device's memory.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use super::content::{self, Bytes};
use super::loan::{Extent, Loan};
use super::storage::Storage;
use crate::{Device, DeviceCopy, Error, Readback};

/// An array of `T`s in the device's memory, with the bytes that Rust gives them.
///
/// A shader can't read the host's memory, so its data goes through buffers. [`Device::buffer`] and [`Device::zeros`]
/// make one, and [`to_vec`](Self::to_vec) copies one back. You may drop it while work that uses it is still queued.
///
/// For a shader's `&[T]`, pass `&buffer` or [`buffer.slice(a..b)`](Self::slice). For its `&mut [T]`, pass `&mut buffer`
/// or [`buffer.slice_mut(a..b)`](Self::slice_mut).
///
/// ```
/// use shader_runtime::prelude::*;
///
/// #[shader(compute, workgroup_size(64))]
/// fn double(#[each] from: &u32, #[each] to: &mut u32) {
///     *to = from * 2;
/// }
///
/// let gpu = Device::new()?;
/// let from = gpu.buffer(&[1, 2, 3, 4])?;
/// let mut to = gpu.zeros(3)?;
/// double::dispatch(&gpu, 2, from.slice(2..), to.slice_mut(1..))?;
/// assert_eq!(to.to_vec()?, [0, 6, 8]);
/// # Ok::<(), shader_runtime::Error>(())
/// ```
// A loan holds a part as a `Buffer<()>`, and lends it with its own type.
#[repr(C)]
pub struct Buffer<T> {
    /// Its place when it was made or last lent a part. [`Self::place`] gives today's.
    origin: Place,
    pub(super) loan: Option<Box<Loan>>,
    element: PhantomData<fn() -> T>,
}

/// Where a buffer's elements are.
#[derive(Clone)]
pub(super) struct Place {
    pub storage: Arc<Storage>,
    pub first: usize,
    pub len: usize,
    pub stride: usize,
    /// Why the elements are not there, if a loan could not be settled.
    pub fault: Option<Arc<Error>>,
}

impl Place {
    /// New memory, whose contents are undefined.
    pub fn new<T>(
        device: &Device,
        len: usize,
        allocate: fn(&Device, u64) -> Result<Storage, Error>,
    ) -> Result<Self, Error> {
        let bytes = Self::bytes_for(len, size_of::<T>());
        device.allocation_limit().check(bytes, format_args!("a buffer of {len} `{}`s", type_name::<T>()))?;
        Ok(Self { storage: Arc::new(allocate(device, bytes)?), first: 0, len, stride: size_of::<T>(), fault: None })
    }

    /// The bytes to allocate. A twin may read element 0 of an empty slice, so there is room for one more.
    pub fn bytes_for(len: usize, stride: usize) -> u64 {
        let bytes = (len as u64).saturating_add(1).saturating_mul(stride as u64);
        bytes.max(4).checked_next_multiple_of(4).unwrap_or(u64::MAX)
    }

    #[inline]
    pub fn span(&self) -> Span<'_> {
        let Self { storage, first, len, stride, fault } = self;
        Span { storage, first: *first, len: *len, stride: *stride, fault: fault.as_deref() }
    }
}

/// A part of a [`Buffer`], which can only be read. [`Buffer::slice`] borrows one.
///
/// ```
/// # let gpu = shader_runtime::Device::new()?;
/// let numbers = gpu.buffer(&[1u32, 2, 3, 4])?;
/// assert_eq!(numbers.slice(1..3).to_vec()?, [2, 3]);
/// # Ok::<(), shader_runtime::Error>(())
/// ```
pub struct BufferSlice<'a, T> {
    pub(crate) span: Span<'a>,
    element: PhantomData<fn() -> T>,
}

/// A run of elements, without their type.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    pub storage: &'a Storage,
    pub first: usize,
    pub len: usize,
    pub stride: usize,
    fault: Option<&'a Error>,
}

impl Span<'_> {
    /// Fails if its buffer has lost its elements.
    #[inline]
    pub fn intact(self) -> Result<Self, Error> {
        if let Some(fault) = self.fault { Err(fault.clone()) } else { Ok(self) }
    }

    /// Fails unless the device can use it.
    #[inline]
    pub fn check(self, gpu: &Device, subject: impl fmt::Display) -> Result<(), Error> {
        gpu.check_owns(&self.intact()?.storage.device, subject)
    }

    pub fn offset(&self) -> u64 {
        self.storage.base + (self.first * self.stride) as u64
    }

    pub fn bytes(&self) -> u64 {
        (self.len * self.stride) as u64
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let start = self.offset().max(other.offset());
        let end = (self.offset() + self.bytes()).min(other.offset() + other.bytes());
        std::ptr::eq(self.storage, other.storage) && start < end
    }
}

impl Device {
    /// A buffer that holds a copy of `data`.
    pub fn buffer<T: DeviceCopy>(&self, data: &[T]) -> Result<Buffer<T>, Error> {
        let mut buffer = Buffer::at(Place::new::<T>(self, data.len(), Storage::for_data)?);
        buffer.origin.storage.zero_from(size_of_val(data) as u64)?;
        buffer.write(data)?;
        Ok(buffer)
    }

    /// A buffer of `len` elements whose bytes are all zero.
    pub fn zeros<T: DeviceCopy>(&self, len: usize) -> Result<Buffer<T>, Error> {
        let buffer = Buffer::at(Place::new::<T>(self, len, Storage::for_data)?);
        buffer.origin.storage.zero_from(0)?;
        Ok(buffer)
    }

    /// A buffer of `len` elements for work in between, whose bytes are whatever earlier work left there.
    ///
    /// When it is dropped, the next such buffer of about its size takes its memory, even while work on it is queued. So
    /// a function that needs room on each call allocates only on the first.
    pub fn scratch<T: DeviceCopy>(&self, len: usize) -> Result<Buffer<T>, Error> {
        Place::new::<T>(self, len, Storage::for_scratch).map(Buffer::at)
    }
}

impl<T> Buffer<T> {
    pub(super) fn at(origin: Place) -> Self {
        Self { origin, loan: None, element: PhantomData }
    }

    /// This may queue copies, so the device must not be locked unless the buffer has never lent a part.
    #[inline]
    pub(super) fn place(&self) -> &Place {
        self.loan.as_ref().and_then(|loan| loan.settle(&self.origin)).unwrap_or(&self.origin)
    }

    #[inline]
    pub(crate) fn span(&self) -> Span<'_> {
        self.place().span()
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        &self.origin.storage.device
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.origin.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.origin.len == 0
    }

    /// Some of its elements, to read. A shader indexes them from 0.
    ///
    /// # Panics
    ///
    /// If the range is out of bounds, as slicing does.
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> BufferSlice<'_, T> {
        BufferSlice::from(self).slice(range)
    }

    /// Some of its elements, to write: a buffer that shares this one's memory.
    ///
    /// To swap the part with another buffer, or to assign one to it, exchanges or replaces these elements, as it would
    /// an array's. The next use of this buffer then waits for the work on both, and may copy all of it to new memory.
    /// If the other buffer has another length or device, or that memory is lacking, every later use is an error.
    ///
    /// # Panics
    ///
    /// If the range is out of bounds, as slicing does.
    #[track_caller]
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> &mut Self {
        let part = Extent::of(self.slice(range).span);
        self.lend(part, None).first.as_buffer_of()
    }

    /// The elements before `middle` and those from there on, as two parts that one dispatch can take. Each is like one
    /// from [`slice_mut`](Self::slice_mut).
    ///
    /// # Panics
    ///
    /// If `middle` is past the end.
    #[track_caller]
    pub fn split_at_mut(&mut self, middle: usize) -> (&mut Self, &mut Self) {
        let [before, after] = [self.slice(..middle), self.slice(middle..)].map(|part| Extent::of(part.span));
        let Loan { first, second, .. } = self.lend(before, Some(after));
        (first.as_buffer_of(), second.as_mut().expect("two parts were lent").as_buffer_of())
    }

    /// Its bytes as elements of another type, to read: `floats.cast::<Vec4>()`.
    ///
    /// # Panics
    ///
    /// Unless they are a whole number of `U`s. A part must also start a whole number of `U`s into its buffer.
    #[track_caller]
    pub fn cast<U: DeviceCopy>(&self) -> BufferSlice<'_, U> {
        BufferSlice::from(self).cast()
    }

    /// The same, to write. The result is like a part from [`slice_mut`](Self::slice_mut).
    #[track_caller]
    pub fn cast_mut<U: DeviceCopy>(&mut self) -> &mut Buffer<U> {
        let part = Extent::of(self.cast::<U>().span);
        self.lend(part, None).first.as_buffer_of()
    }

    fn lend(&mut self, first: Extent, second: Option<Extent>) -> &mut Loan {
        if let Some(moved) = self.loan.as_ref().and_then(|loan| loan.settle(&self.origin)) {
            self.origin = moved.clone();
        }
        let loan = Loan::new(&self.origin, first, second);
        match &mut self.loan {
            Some(last) => {
                **last = loan;
                last
            }
            empty => empty.insert(Box::new(loan)),
        }
    }

    /// Names it for debuggers such as RenderDoc.
    pub fn set_name(&mut self, name: &str) {
        self.place().storage.name(|buffer| *buffer.handle, name);
    }

    fn check_len(&self, given: usize) -> Result<(), Error> {
        check_len(self.len(), given, "slice_mut")
    }

    /// Queues a copy of as many elements from another buffer.
    pub fn copy_from<'a>(&mut self, source: impl Into<BufferSlice<'a, T>>) -> Result<(), Error> {
        let span = self.span().intact()?;
        let source = source.into().span;
        source.check(self.device(), "the source of the copy")?;
        self.check_len(source.len)?;
        if span.overlaps(&source) {
            return Err(Error::argument("the source and the target of a copy overlap; copy through another buffer"));
        }
        span.storage.copy_from(span.offset(), source.storage, source.offset(), span.bytes())
    }
}

impl<T: DeviceCopy> Buffer<T> {
    /// Waits for the work that writes this buffer, and copies the elements to the host. Later work may still be running.
    ///
    /// It returns the panic of any shader that wrote this buffer, or of one of this thread's that has finished. Either is
    /// returned once, and the next call gives the elements.
    pub fn to_vec(&self) -> Result<Vec<T>, Error> {
        self.slice(..).to_vec()
    }

    /// As [`to_vec`](Self::to_vec), into a slice of the same length.
    pub fn read(&self, into: &mut [T]) -> Result<(), Error> {
        self.slice(..).read(into)
    }

    /// Starts a read of the elements as the work that is queued so far leaves them, and returns at once.
    pub fn read_later(&self) -> Result<Readback<T>, Error> {
        self.slice(..).read_later()
    }

    /// Replaces the elements with as many others. Work that is already queued sees the old ones.
    pub fn write(&mut self, data: &[T]) -> Result<(), Error> {
        self.check_len(data.len())?;
        let span = self.span().intact()?;
        content::with_bytes(data, |bytes| span.storage.upload(span.offset(), bytes))
    }

    /// Queues the setting of every element to `value`.
    pub fn fill(&mut self, value: T) -> Result<(), Error> {
        let span = self.span().intact()?;
        let storage = span.storage;
        let offset = span.offset();
        let bytes = span.bytes();
        if bytes == 0 {
            return self.device().check_alive();
        }
        if let Some(word) = content::repeated_word(&value).filter(|_| (offset | bytes) % 4 == 0) {
            return storage.fill(offset, bytes, word);
        }
        // Some elements are sent, and each copy doubles them.
        let seeds = (4096 / size_of::<T>()).clamp(1, span.len);
        let seed = content::with_bytes(&[value], |one| one.repeat(seeds));
        storage.upload(offset, &seed)?;
        let mut done = seed.len() as u64;
        while done < bytes {
            storage.copy_from(offset + done, storage, offset, done.min(bytes - done))?;
            done *= 2;
        }
        Ok(())
    }
}

fn check_len(len: usize, given: usize, slicer: &str) -> Result<(), Error> {
    if len == given {
        return Ok(());
    }
    Err(Error::argument(format_args!(
        "the buffer has {len} elements, and the other side has {given}; make them equal, with `{slicer}(a..b)` for a part"
    )))
}

/// Lets bytes be written over values.
///
/// # Safety
///
/// What is written must leave them valid.
pub(super) unsafe fn bytes_of<T>(values: &mut [T]) -> &mut Bytes {
    // SAFETY: the bytes are the slice's own, and the caller keeps its values valid.
    unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values)) }
}

/// `len` elements whose bytes `download` gives, once they are checked.
///
/// # Safety
///
/// If `download` succeeds, it must have filled its argument from the device's memory.
pub(super) unsafe fn receive<T: DeviceCopy>(
    len: usize,
    download: impl FnOnce(&mut Bytes) -> Result<(), Error>,
) -> Result<Vec<T>, Error> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| Error::OutOfMemory)?;
    let spare: &mut [MaybeUninit<T>] = &mut values.spare_capacity_mut()[..len];
    // SAFETY: any bytes are a valid `MaybeUninit`. Once they are filled, those that pass the check are a valid `T`.
    unsafe {
        download(bytes_of(spare))?;
        if T::CONTENT.checked
            && let Some(index) = spare.iter().position(|value| !content::is_valid(&T::CONTENT, value.as_ptr().cast()))
        {
            return Err(Error::InvalidValue { type_name: type_name::<T>(), index });
        }
        values.set_len(len);
    }
    Ok(values)
}

impl<'a, T> BufferSlice<'a, T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.span.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.span.len == 0
    }

    /// Some of its elements.
    ///
    /// # Panics
    ///
    /// If the range is out of bounds, as slicing does.
    #[track_caller]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Self {
        let len = self.span.len;
        let start = match range.start_bound() {
            Bound::Included(&start) => start as u128,
            Bound::Excluded(&before) => before as u128 + 1,
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last as u128 + 1,
            Bound::Excluded(&end) => end as u128,
            Bound::Unbounded => len as u128,
        };
        assert!(start <= end && end <= len as u128, "range {start}..{end} out of range for a buffer of length {len}");
        Self {
            span: Span { first: self.span.first + start as usize, len: (end - start) as usize, ..self.span },
            ..self
        }
    }

    /// As [`Buffer::cast`].
    #[track_caller]
    pub fn cast<U: DeviceCopy>(self) -> BufferSlice<'a, U> {
        let (start, bytes, stride) = (self.span.first * self.span.stride, self.span.bytes() as usize, size_of::<U>());
        let (end, name) = (start + bytes, type_name::<U>());
        assert!(
            stride > 0 && bytes.is_multiple_of(stride),
            "bytes {start}..{end} of a buffer are not whole `{name}`s, of {stride} bytes each"
        );
        assert!(
            start.is_multiple_of(stride),
            "a part that starts at byte {start} can't be cast to `{name}`; start at a multiple of its {stride} bytes"
        );
        BufferSlice {
            span: Span { first: start / stride, len: bytes / stride, stride, ..self.span },
            element: PhantomData,
        }
    }
}

impl<T: DeviceCopy> BufferSlice<'_, T> {
    /// As [`Buffer::to_vec`].
    pub fn to_vec(&self) -> Result<Vec<T>, Error> {
        let span = self.span.intact()?;
        // SAFETY: a download that succeeds fills its argument.
        unsafe { receive(span.len, |bytes| span.storage.download(span.offset(), bytes)) }
    }

    /// As [`Buffer::read_later`].
    pub fn read_later(&self) -> Result<Readback<T>, Error> {
        let span = self.span.intact()?;
        let copy = |staging: &Storage| staging.copy_from(0, span.storage, span.offset(), span.bytes());
        Readback::start(span.storage, span.len, copy)
    }

    /// As [`Buffer::read`].
    pub fn read(&self, into: &mut [T]) -> Result<(), Error> {
        check_len(self.len(), into.len(), "slice")?;
        if T::CONTENT.checked {
            into.swap_with_slice(&mut self.to_vec()?);
            return Ok(());
        }
        // SAFETY: any bit pattern is valid for a type that is not checked.
        self.span.intact()?.storage.download(self.span.offset(), unsafe { bytes_of(into) })
    }
}

macro_rules! slices_from {
    ($($reference:ty),*) => {$(
        impl<'a, T> From<$reference> for BufferSlice<'a, T> {
            #[inline]
            fn from(buffer: $reference) -> Self {
                Self { span: buffer.span(), element: PhantomData }
            }
        }
    )*};
}

slices_from!(&'a Buffer<T>, &'a mut Buffer<T>, &'a &Buffer<T>, &'a &mut Buffer<T>);

/// What the host passes for a shader's `&[T]`: a `&Buffer<T>`, or a [`BufferSlice`].
#[diagnostic::on_unimplemented(
    message = "the shader takes a buffer of `{T}`, and this is `{Self}`",
    label = "expected `&Buffer<{T}>`",
    note = "`gpu.buffer(&values)?` makes a buffer, and `buffer.slice(a..b)` passes a part of one"
)]
pub trait SliceArgument<'a, T>: Into<BufferSlice<'a, T>> {}

#[diagnostic::do_not_recommend]
impl<'a, T, A: Into<BufferSlice<'a, T>>> SliceArgument<'a, T> for A {}

impl<T> Clone for BufferSlice<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for BufferSlice<'_, T> {}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer<[{}; {}]>", type_name::<T>(), self.len())
    }
}

impl<T> fmt::Debug for BufferSlice<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BufferSlice<[{}; {}]>", type_name::<T>(), self.len())
    }
}
