//! Reads a [`DeviceCopy`] type's bytes by its [`Content`], without looking at padding.

use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::DeviceCopy;
use crate::device_copy::{Case, Content, Field, Form};

/// Bytes that may be padding.
pub type Bytes = [MaybeUninit<u8>];

/// The bytes of some values. Those that hold atomics are copied first, since another thread may be changing them.
pub fn with_bytes<T: DeviceCopy, R>(values: &[T], with: impl FnOnce(&Bytes) -> R) -> R {
    let start = values.as_ptr().cast::<u8>();
    let size = size_of::<T>();
    if !T::CONTENT.atomic {
        // SAFETY: any byte may be seen as `MaybeUninit`, and nothing changes these behind a shared reference.
        return with(unsafe { std::slice::from_raw_parts(start.cast(), size_of_val(values)) });
    }
    let mut snapshot = vec![MaybeUninit::<u8>::uninit(); size_of_val(values)];
    for offset in (0..values.len()).map(|index| index * size) {
        // SAFETY: both places are an element's, and the first holds a `T`.
        unsafe { copy(&T::CONTENT, size, start.add(offset), snapshot.as_mut_ptr().add(offset).cast()) };
    }
    with(&snapshot)
}

/// Copies one value, and loads its atomics as atomics.
///
/// # Safety
///
/// `from` must point at a value of `size` bytes with this content, and `to` at as many other bytes.
#[inline]
pub unsafe fn copy(content: &Content, size: usize, from: *const u8, to: *mut u8) {
    // SAFETY: the caller vouches for both places.
    unsafe {
        if content.atomic { copy_atomics(content, size, from, to) } else { to.copy_from_nonoverlapping(from, size) }
    }
}

/// # Safety
///
/// As for [`copy`].
unsafe fn copy_atomics(content: &Content, size: usize, from: *const u8, to: *mut u8) {
    // SAFETY: the content tells where the fields are, and that an atomic of this size lies at a `Form::Atomic`.
    unsafe {
        match content.form {
            Form::Atomic if size == 4 => {
                to.cast::<u32>().write_unaligned((*from.cast::<AtomicU32>()).load(Ordering::Relaxed));
            }
            #[cfg(target_has_atomic = "64")]
            Form::Atomic => {
                let atomic = &*from.cast::<std::sync::atomic::AtomicU64>();
                to.cast::<u64>().write_unaligned(atomic.load(Ordering::Relaxed));
            }
            form => {
                if let Form::Enum(tag_size, _) = form {
                    to.copy_from_nonoverlapping(from, tag_size);
                }
                all_fields(form, from, |at, field| {
                    copy(&field.content, field.size, from.add(at), to.add(at));
                    true
                });
            }
        }
    }
}

/// Calls `visit` with the offset and the size of each atomic in a value that lies at `offset` from `start`.
///
/// # Safety
///
/// A value of `size` bytes with this content must lie there.
#[cfg(feature = "simulator")]
pub unsafe fn visit_atomics(
    content: &Content,
    start: *const u8,
    (offset, size): (usize, usize),
    visit: &mut dyn FnMut(usize, usize),
) {
    match content.form {
        _ if !content.atomic => {}
        Form::Atomic => visit(offset, size),
        // SAFETY: the content tells where the fields are.
        form => unsafe {
            all_fields(form, start.add(offset), |at, field| {
                visit_atomics(&field.content, start, (offset + at, field.size), visit);
                true
            });
        },
    }
}

/// Whether each `bool` and tag in a value is one of its type's.
///
/// # Safety
///
/// `value` must point at the bytes of a type with this content, as the device left them.
pub unsafe fn is_valid(content: &Content, value: *const u8) -> bool {
    // SAFETY: the content tells where the fields are, and the device leaves no byte uninitialized.
    unsafe {
        match content.form {
            _ if !content.checked => true,
            Form::Bool => *value <= 1,
            form => all_fields(form, value, |at, field| is_valid(&field.content, value.add(at))),
        }
    }
}

/// Visits the fields that a value has, with their offsets. A tag that is no variant's gives `false`.
///
/// # Safety
///
/// `value` must point at the bytes of a type of this form.
unsafe fn all_fields(form: Form, value: *const u8, mut visit: impl FnMut(usize, &Field) -> bool) -> bool {
    let fields = match form {
        Form::Array(item, count) => return (0..count).all(|index| visit(index * item.size, item)),
        Form::Struct(fields) => fields,
        // SAFETY: an enum starts with its tag.
        Form::Enum(tag_size, cases) => match unsafe { case(cases, tag_size, value) } {
            Some(case) => case.fields,
            None => return false,
        },
        Form::Numbers | Form::Opaque | Form::Bool | Form::Atomic => &[],
    };
    fields.iter().all(|field| visit(field.offset, field))
}

/// # Safety
///
/// `tag` must point at `size` initialized bytes.
unsafe fn case(cases: &[Case], size: usize, tag: *const u8) -> Option<&Case> {
    // SAFETY: the caller vouches for the bytes.
    let tag = unsafe {
        match size {
            1 => u64::from(*tag),
            2 => tag.cast::<u16>().read_unaligned().into(),
            4 => tag.cast::<u32>().read_unaligned().into(),
            _ => tag.cast::<u64>().read_unaligned(),
        }
    };
    cases.iter().find(|case| case.tag & u64::MAX >> (64 - size * 8) == tag)
}

/// The word that a value repeats, if it is one and has no padding.
pub fn repeated_word<T: DeviceCopy>(value: &T) -> Option<u32> {
    // SAFETY: a dense type has no padding and no atomics.
    let bytes =
        T::CONTENT.dense.then(|| unsafe { std::slice::from_raw_parts((&raw const *value).cast(), size_of::<T>()) })?;
    let mut endless = bytes.iter().copied().cycle();
    let word: [u8; 4] = [endless.next()?, endless.next()?, endless.next()?, endless.next()?];
    let repeats = bytes.iter().cycle().zip(word.iter().cycle()).take(bytes.len() * 4).all(|(a, b)| a == b);
    repeats.then(|| u32::from_ne_bytes(word))
}
