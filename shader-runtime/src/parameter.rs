//! How a companion gets from the type that a parameter is written with to the one that it needs.

use core::marker::PhantomData;
use core::sync::atomic;

use glam::{UVec3, Vec4};

use crate::linking::absent;

/// `fn(&T)` and `fn(&mut T)`, where an alias hides the reference.
pub trait Reference {
    /// `T`
    type Referent;
}

impl<T> Reference for fn(&T) {
    type Referent = T;
}

impl<T> Reference for fn(&mut T) {
    type Referent = T;
}

/// `fn(&[T])` and `fn(&mut [T])`, where an alias hides the slice.
pub trait Slice {
    /// `T`
    type Element;
}

impl<T> Slice for fn(&[T]) {
    type Element = T;
}

impl<T> Slice for fn(&mut [T]) {
    type Element = T;
}

/// A mesh shader's `#[output]`.
#[diagnostic::on_unimplemented(message = "a mesh shader's output is a `Mesh`, and this is a `{Self}`")]
pub trait MeshOutput {
    /// What it passes on for each vertex.
    type Vertex;
}

impl<V, const VERTICES: usize, const TRIANGLES: usize> MeshOutput for crate::gpu::Mesh<V, VERTICES, TRIANGLES> {
    type Vertex = V;
}

/// The length of a slice of textures. One that doesn't fit is past any device's limit, too.
pub fn texture_count<T>(textures: &[T]) -> u32 {
    textures.len().try_into().unwrap_or(u32::MAX)
}

/// An atomic that a buffer holds as a plain number.
pub trait Atomic {
    /// That number.
    type Number;
}

macro_rules! atomics {
    ($($atomic:ty: $number:ty),*) => {$(
        impl Atomic for $atomic {
            type Number = $number;
        }
    )*};
}

atomics!(atomic::AtomicU32: u32, atomic::AtomicI32: i32, crate::gpu::AtomicF32: f32);
#[cfg(target_has_atomic = "64")]
atomics!(atomic::AtomicU64: u64, atomic::AtomicI64: i64);

/// A built-in's value, in a form that every version of glam converts from.
pub trait Lanes {
    /// An array, for a vector.
    type Plain;
    /// The value in that form.
    fn plain(self) -> Self::Plain;
}

macro_rules! lanes {
    ($($ty:ty: $plain:ty),*) => {$(
        impl Lanes for $ty {
            type Plain = $plain;
            #[inline]
            fn plain(self) -> $plain {
                self.into()
            }
        }
    )*};
}

lanes!(UVec3: [u32; 3], Vec4: [f32; 4], u32: u32, bool: bool);

/// A built-in on its way to a parameter of the type `T`.
pub struct Builtin<T, V>(V, PhantomData<T>);

impl<T, V> Builtin<T, V> {
    /// Wraps the value.
    #[inline]
    pub fn new(value: impl Lanes<Plain = V>) -> Self {
        Self(value.plain(), PhantomData)
    }
}

impl<T: From<V>, V> Builtin<T, V> {
    /// The argument.
    #[inline]
    pub fn get(self) -> T {
        self.0.into()
    }
}

/// Stands in for [`Builtin::get`] where a parameter has the wrong type. The compiler refuses that, with a better
/// message than a mismatch here would give.
pub trait Mistyped<T>: Sized {
    /// No program that calls this builds.
    fn get(self) -> T {
        absent()
    }
}

impl<T, V> Mistyped<T> for Builtin<T, V> {}
