//! Which types cross between the host and the device, and how their bytes are checked.

use core::ffi::{c_int, c_uint};
use core::sync::atomic::{AtomicI32, AtomicU32};
#[cfg(target_has_atomic = "64")]
use core::sync::atomic::{AtomicI64, AtomicU64};

use crate::gpu::AtomicF32;

/// A type whose bytes can be copied to the device and back.
///
/// Numbers of a fixed width, `bool`, atomics, glam's vectors, matrices and quaternions, and arrays of these have it.
/// `#[shader]` implements it for a struct whose fields all do, and for an enum that has a `repr`. `Copy` is not
/// required, so that a struct may hold atomics.
///
/// Padding is never looked at on the host. Each `bool` and enum that comes back from the device is checked.
///
/// # Safety
///
/// A type that implements this by hand must have a fixed layout and no interior mutability, and any bit pattern must
/// be a valid value of it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be copied to the GPU",
    label = "this type has no layout that the GPU shares",
    note = "numbers of a fixed width, `bool`, atomics, glam's types and arrays of these can; `usize`, tuples and \
            `Option` can't",
    note = "mark a struct `#[shader]`, and give an enum a `#[repr(u32)]` as well",
    note = "for a glam before 0.34, turn on its feature of `shader-runtime`, such as `glam-029`"
)]
pub unsafe trait DeviceCopy: Sized + 'static {
    #[doc(hidden)]
    const CONTENT: Content = Content::leaf(Form::Opaque);
}

/// What the bytes of a [`DeviceCopy`] type hold.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "vulkan"), allow(dead_code))]
pub struct Content {
    pub(crate) form: Form,
    /// Whether some bit patterns are invalid.
    pub(crate) checked: bool,
    /// Whether another thread can change it behind a shared reference.
    pub(crate) atomic: bool,
    /// Whether every byte is known to be initialized.
    pub(crate) dense: bool,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "vulkan"), allow(dead_code))]
pub(crate) enum Form {
    Numbers,
    /// Any bit pattern is valid, but there may be padding.
    Opaque,
    Bool,
    Atomic,
    Array(&'static Field, usize),
    Struct(&'static [Field]),
    Enum(usize, &'static [Case]),
}

/// A field of a struct or of an enum's variant.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "vulkan"), allow(dead_code))]
pub struct Field {
    pub(crate) offset: usize,
    pub(crate) size: usize,
    pub(crate) content: Content,
}

/// A variant of an enum.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// Its discriminant. Bits above the tag's width are ignored, so a negative one may be sign-extended.
    pub tag: u64,
    /// Its fields, at offsets from the start of the enum.
    pub fields: &'static [Field],
}

impl Field {
    /// A `T` at a byte offset.
    pub const fn of<T: DeviceCopy>(offset: usize) -> Self {
        Self { offset, size: size_of::<T>(), content: T::CONTENT }
    }

    /// A `T` where `repr(C)` puts it after the bytes up to `end`, which then moves past it.
    pub const fn after<T: DeviceCopy>(end: &mut usize) -> Self {
        let offset = end.next_multiple_of(align_of::<T>());
        *end = offset + size_of::<T>();
        Self::of::<T>(offset)
    }
}

impl Content {
    const fn leaf(form: Form) -> Self {
        Self {
            form,
            checked: matches!(form, Form::Bool | Form::Enum(..)),
            atomic: matches!(form, Form::Atomic),
            dense: matches!(form, Form::Numbers | Form::Bool),
        }
    }

    const fn holding(mut self, mut fields: &[Field]) -> Self {
        while let [field, rest @ ..] = fields {
            self.checked |= field.content.checked;
            self.atomic |= field.content.atomic;
            fields = rest;
        }
        self
    }

    /// A struct.
    pub const fn of_struct(fields: &'static [Field]) -> Self {
        Self::leaf(Form::Struct(fields)).holding(fields)
    }

    /// An enum that starts with a tag of `tag_size` bytes.
    pub const fn of_enum(tag_size: usize, mut cases: &'static [Case]) -> Self {
        assert!(matches!(tag_size, 1 | 2 | 4 | 8), "an enum's tag must have 8 to 64 bits");
        let mut content = Self::leaf(Form::Enum(tag_size, cases));
        while let [case, rest @ ..] = cases {
            content = content.holding(case.fields);
            cases = rest;
        }
        content
    }

    /// An enum that is only `repr(C)`. Its tag is C's `int`, unless that is too narrow.
    pub const fn of_c_enum(cases: &'static [Case]) -> Self {
        let mut fit_signed = true;
        let mut fit_unsigned = true;
        let mut left = cases;
        while let [Case { tag, .. }, rest @ ..] = left {
            fit_signed &= *tag as c_int as u64 == *tag;
            fit_unsigned &= *tag as c_uint as u64 == *tag;
            left = rest;
        }
        assert!(fit_signed || fit_unsigned, "this enum's discriminants don't fit in C's `int`; use `#[repr(i64)]`");
        Self::of_enum(size_of::<c_int>(), cases)
    }
}

// SAFETY: an array is its elements, one after another, and `CONTENT` says so.
unsafe impl<T: DeviceCopy, const N: usize> DeviceCopy for [T; N] {
    const CONTENT: Content = Content { form: Form::Array(&Field::of::<T>(0), N), ..T::CONTENT };
}

macro_rules! device_copy {
    ($form:expr => $($ty:ty),*) => {$(
        // SAFETY: the type is a primitive, an atomic, or `repr(C)` or `repr(transparent)` over primitives, and the
        // form that it is listed under describes it.
        unsafe impl DeviceCopy for $ty {
            const CONTENT: Content = Content::leaf($form);
        }
    )*};
}

device_copy!(Form::Bool => bool);
device_copy!(Form::Numbers => u8, i8, u16, i16, u32, i32, u64, i64, u128, i128, f32, f64);
device_copy!(Form::Atomic => AtomicU32, AtomicI32, AtomicF32);
#[cfg(target_has_atomic = "64")]
device_copy!(Form::Atomic => AtomicU64, AtomicI64);
#[cfg(feature = "f16")]
device_copy!(Form::Numbers => half::f16, half::bf16);

macro_rules! masks {
    ($($ty:ty: $len:literal),*) => {$(
        // SAFETY: the type is `repr(C)` over this many `bool`s.
        unsafe impl DeviceCopy for $ty {
            const CONTENT: Content = <[bool; $len]>::CONTENT;
        }
    )*};
}

/// The types of one version of glam. `$later` are those that the first versions lack.
macro_rules! glam_types {
    ($glam:ident $(, $later:ty)*) => {
        const _: () = {
            use $glam::*;
            device_copy!(Form::Numbers => Vec2, Vec3, Vec4, Quat, Mat2, Mat3, Mat4);
            device_copy!(Form::Numbers => UVec2, UVec3, UVec4, IVec2, IVec3, IVec4);
            device_copy!(Form::Numbers => DVec2, DVec3, DVec4, DQuat, DMat2, DMat3, DMat4);
            device_copy!(Form::Opaque => Vec3A, Mat3A, Affine2, Affine3A, DAffine2, DAffine3 $(, $later)*);
            masks!(BVec2: 2, BVec3: 3, BVec4: 4);
            #[cfg(feature = "sized-vectors")]
            device_copy!(Form::Numbers =>
                U8Vec2, U8Vec3, U8Vec4, I8Vec2, I8Vec3, I8Vec4, U16Vec2, U16Vec3, U16Vec4, I16Vec2, I16Vec3, I16Vec4,
                U64Vec2, U64Vec3, U64Vec4, I64Vec2, I64Vec3, I64Vec4
            );
        };
    };
}

glam_types!(glam, Affine3);
#[cfg(feature = "glam-029")]
glam_types!(glam_029);
#[cfg(feature = "glam-030")]
glam_types!(glam_030);
#[cfg(feature = "glam-031")]
glam_types!(glam_031, Affine3);
#[cfg(feature = "glam-032")]
glam_types!(glam_032, Affine3);
#[cfg(feature = "glam-033")]
glam_types!(glam_033, Affine3);
