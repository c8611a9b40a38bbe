//! Arguments that reach the device part by part. The compiler takes a parameter's type apart in the same order.

use std::marker::PhantomData;
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::sync::atomic;

use super::{Arg, ArgKind};
use crate::gpu::AtomicF32;
use crate::linking::Id;
use crate::{Buffer, BufferSlice, DeviceCopy};

/// Where a shader's slices are.
pub trait Side {
    /// One argument there.
    type Arg<'a>: From<Arg<'a>>;
}

/// They are buffers.
pub enum OnDevice {}

impl Side for OnDevice {
    type Arg<'a> = Arg<'a>;
}

/// The arguments so far.
pub type Args<'a, S> = Vec<<S as Side>::Arg<'a>>;

/// What the host can pass for a parameter of the type `P`.
///
/// # Safety
///
/// `pass` must add an argument for each part of a `P`, in order, and with that part's layout. It may call a slice
/// exclusive only if `Self` borrows it so.
#[diagnostic::on_unimplemented(
    message = "the host can't pass a `{Self}` for the shader's `{P}`",
    label = "this doesn't suit the parameter",
    note = "pass `&buffer` for a `&[T]`, `&mut buffer` for a `&mut [T]`, and a tuple of its fields for a struct of slices",
    note = "a struct that has slices or a `usize` needs `#[shader]`"
)]
pub unsafe trait Passes<P: ?Sized, S: Side> {
    /// With `None`, the parts are those of an `Option` that has no value, and the shader won't look at them.
    fn pass<'a>(this: Option<&'a Self>, args: &mut Args<'a, S>);
}

/// Says that `A` passes for `P`, in a bound that names one field of a struct.
pub trait PassesField<A: ?Sized, P: ?Sized, S: Side> {
    /// [`Passes::pass`]
    fn pass<'a>(this: Option<&'a A>, args: &mut Args<'a, S>);
}

impl<const FIELD: u64, A: Passes<P, S> + ?Sized, P: ?Sized, S: Side> PassesField<A, P, S> for Id<FIELD> {
    fn pass<'a>(this: Option<&'a A>, args: &mut Args<'a, S>) {
        A::pass(this, args);
    }
}

/// Each rule has the `impl`'s generics, its header, and the body of `pass`.
macro_rules! passes {
    ($([$($generics:tt)*] $given:ty as $param:ty, $side:ty: |$this:pat_param, $args:pat_param| $body:expr;)*) => {$(
        // SAFETY: these are the parts that the compiler gives that type.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> Passes<$param, $side> for $given {
            #[inline]
            fn pass<'a>($this: Option<&'a Self>, $args: &mut Args<'a, $side>) {
                $body
            }
        }
    )*};
}
#[cfg(feature = "simulator")]
pub(crate) use passes;

/// Adds an `Option`'s discriminant, and its value.
pub(crate) fn pass_option<'a, A: Passes<P, S>, P, S: Side>(this: Option<&'a Option<A>>, args: &mut Args<'a, S>) {
    let value = this.and_then(Option::as_ref);
    args.push(Arg::value(if value.is_some() { &1u32 } else { &0u32 }).into());
    A::pass(value, args);
}

/// The lower word of a number that may not have more.
fn word<T: Copy, Narrow: TryFrom<T> + DeviceCopy>(this: Option<&T>, shown: fn(T) -> i128) -> Arg<'_> {
    match this {
        None => Arg::zeros::<Narrow>(),
        Some(&value) if Narrow::try_from(value).is_err() => Arg(ArgKind::TooLarge(shown(value))),
        Some(value) => {
            let first = if cfg!(target_endian = "big") { size_of::<T>() / 4 - 1 } else { 0 };
            // SAFETY: `T` is an integer of whole words, and at least as aligned as one.
            Arg::value(unsafe { &*std::ptr::from_ref(value).cast::<Narrow>().add(first) })
        }
    }
}

/// An exhausted range has one element by its ends, and is empty.
fn is_exhausted<T: PartialOrd>(range: &RangeInclusive<T>) -> &'static bool {
    if range.is_empty() && range.start() <= range.end() { &true } else { &false }
}

passes! {
    [T: DeviceCopy, S: Side] T as T, S: |this, args| args.push(this.map_or(Arg::zeros::<T>(), Arg::value).into());
    [S: Side] usize as usize, S: |this, args| args.push(word::<_, u32>(this, |value| value as i128).into());
    [S: Side] isize as isize, S: |this, args| args.push(word::<_, i32>(this, |value| value as i128).into());
    [const N: usize, S: Side] [usize; N] as [usize; N], S:
        |this, args| (0..N).for_each(|index| <usize as Passes<_, S>>::pass(this.map(|all| &all[index]), args));
    [const N: usize, S: Side] [isize; N] as [isize; N], S:
        |this, args| (0..N).for_each(|index| <isize as Passes<_, S>>::pass(this.map(|all| &all[index]), args));
    [T: ?Sized, S: Side] PhantomData<T> as PhantomData<T>, S: |_, args| args.push(Arg::zeros::<[u8; 0]>().into());

    [T: Passes<T, S>, S: Side] Option<T> as Option<T>, S: |this, args| pass_option::<T, T, S>(this, args);
    [T: Passes<T, S>, S: Side] Range<T> as Range<T>, S: |this, args| {
        T::pass(this.map(|range| &range.start), args);
        T::pass(this.map(|range| &range.end), args);
    };
    [T: Passes<T, S> + PartialOrd, S: Side] RangeInclusive<T> as RangeInclusive<T>, S: |this, args| {
        T::pass(this.map(Self::start), args);
        T::pass(this.map(Self::end), args);
        <bool as Passes<_, S>>::pass(this.map(is_exhausted), args);
    };
    [T: Passes<T, S>, S: Side] RangeFrom<T> as RangeFrom<T>, S: |this, args| T::pass(this.map(|it| &it.start), args);
    [T: Passes<T, S>, S: Side] RangeTo<T> as RangeTo<T>, S: |this, args| T::pass(this.map(|it| &it.end), args);
    [T: Passes<T, S>, S: Side] RangeToInclusive<T> as RangeToInclusive<T>, S:
        |this, args| T::pass(this.map(|it| &it.end), args);
    [S: Side] RangeFull as RangeFull, S: |_, _| ();
    [S: Side] () as (), S: |_, _| ();
}

/// In brackets are the elements of the last tuple, and the next has one more.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($index:tt $given:ident $param:ident)*] $last:tt $last_given:ident $last_param:ident $($rest:tt)*) => {
        passes! {
            [$($given: Passes<$param, S>, $param,)* $last_given: Passes<$last_param, S>, $last_param, S: Side]
            ($($given,)* $last_given,) as ($($param,)* $last_param,), S: |this, args| {
                $($given::pass(this.map(|tuple| &tuple.$index), args);)*
                $last_given::pass(this.map(|tuple| &tuple.$last), args);
            };
        }
        tuples!([$($index $given $param)* $last $last_given $last_param] $($rest)*);
    };
}

tuples!([] 0 A0 P0 1 A1 P1 2 A2 P2 3 A3 P3 4 A4 P4 5 A5 P5 6 A6 P6 7 A7 P7 8 A8 P8 9 A9 P9 10 A10 P10 11 A11 P11);

#[inline]
fn buffer<T>(buffer: Option<BufferSlice<'_, T>>, exclusive: bool) -> Arg<'_> {
    let Some(BufferSlice { span, .. }) = buffer else { return Arg(ArgKind::NoSlice) };
    Arg(ArgKind::Slice { span, exclusive })
}

passes! {
    [T: DeviceCopy] BufferSlice<'_, T> as &[T], OnDevice: |this, args| args.push(buffer(this.copied(), false));
    [T: DeviceCopy] &Buffer<T> as &[T], OnDevice: |this, args| args.push(buffer(this.map(Into::into), false));
    [T: DeviceCopy] &mut Buffer<T> as &[T], OnDevice: |this, args| args.push(buffer(this.map(Into::into), false));
    [T: DeviceCopy] &mut Buffer<T> as &mut [T], OnDevice: |this, args| args.push(buffer(this.map(Into::into), true));
    // There is one for each `Option`, so that a bare `None` has a type.
    [T: DeviceCopy] Option<&Buffer<T>> as Option<&[T]>, OnDevice:
        |this, args| pass_option::<_, &[T], OnDevice>(this, args);
    [T: DeviceCopy] Option<&mut Buffer<T>> as Option<&mut [T]>, OnDevice:
        |this, args| pass_option::<_, &mut [T], OnDevice>(this, args);
}

macro_rules! atomics {
    ($($atomic:ty: $number:ty),*) => {
        passes! {$(
            [] &mut Buffer<$number> as &[$atomic], OnDevice: |this, args| args.push(buffer(this.map(Into::into), true));
        )*}
    };
}

atomics!(atomic::AtomicU32: u32, atomic::AtomicI32: i32, AtomicF32: f32);
#[cfg(target_has_atomic = "64")]
atomics!(atomic::AtomicU64: u64, atomic::AtomicI64: i64);
