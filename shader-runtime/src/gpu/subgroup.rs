//! Operations across the active invocations of a subgroup. All of them panic on the CPU.

use glam::*;

use super::needs_other_invocations;

/// A scalar or a vector, which invocations can exchange.
#[diagnostic::on_unimplemented(
    message = "a subgroup can't exchange a `{Self}`",
    note = "pass a number, a `bool` or a vector; exchange a struct one field at a time"
)]
pub trait SubgroupValue: Copy {}

/// A number, or a vector of numbers.
#[diagnostic::on_unimplemented(message = "this subgroup operation takes a number or a vector, not `{Self}`")]
pub trait SubgroupNumber: SubgroupValue {}

/// An integer, a `bool`, or a vector of integers.
#[diagnostic::on_unimplemented(message = "this subgroup operation takes an integer or a `bool`, not `{Self}`")]
pub trait SubgroupBits: SubgroupValue {}

macro_rules! mark {
    ($traits:tt: $($ty:ty),*) => { $(mark!(@one $traits $ty);)* };
    (@one [$($trait:ident),*] $ty:ty) => {
        impl SubgroupValue for $ty {}
        $(impl $trait for $ty {})*
    };
}

mark!([SubgroupBits]: bool);
mark!([SubgroupNumber, SubgroupBits]: u8, i8, u16, i16, u32, i32, u64, i64, usize, isize);
mark!([SubgroupNumber, SubgroupBits]: UVec2, UVec3, UVec4, IVec2, IVec3, IVec4);
mark!([SubgroupNumber]: f32, f64, Vec2, Vec3, Vec3A, Vec4, DVec2, DVec3, DVec4);
#[cfg(feature = "f16")]
mark!([SubgroupNumber]: half::f16);

macro_rules! operations {
    ($($(#[$doc:meta])* fn $name:ident$(<T: $bound:ident>)?($($arg:ident: $ty:ty),*) $(-> $result:ty)?;)*) => {$(
        $(#[$doc])*
        ///
        /// # Panics
        ///
        /// On the CPU.
        #[track_caller]
        pub fn $name$(<T: $bound>)?($($arg: $ty),*) $(-> $result)? {
            $(let _ = $arg;)*
            needs_other_invocations(stringify!($name))
        }
    )*};
}

operations! {
    /// Waits for the subgroup's active invocations, and makes their writes visible to them.
    fn subgroup_barrier();
    /// Is `true` in the active invocation with the lowest index, and in no other.
    fn subgroup_elect() -> bool;
    /// Whether `condition` holds in every active invocation.
    fn subgroup_all(condition: bool) -> bool;
    /// Whether `condition` holds in some active invocation.
    fn subgroup_any(condition: bool) -> bool;
    /// One bit for each invocation, from bit 0 of `x` up, set where it is active and `condition` holds.
    fn subgroup_ballot(condition: bool) -> UVec4;
    /// The sum over the active invocations. Integers wrap.
    fn subgroup_add<T: SubgroupNumber>(value: T) -> T;
    /// The product over the active invocations. Integers wrap.
    fn subgroup_mul<T: SubgroupNumber>(value: T) -> T;
    /// The least value among the active invocations.
    fn subgroup_min<T: SubgroupNumber>(value: T) -> T;
    /// The greatest value among the active invocations.
    fn subgroup_max<T: SubgroupNumber>(value: T) -> T;
    /// `&` over the active invocations.
    fn subgroup_and<T: SubgroupBits>(value: T) -> T;
    /// `|` over the active invocations.
    fn subgroup_or<T: SubgroupBits>(value: T) -> T;
    /// `^` over the active invocations.
    fn subgroup_xor<T: SubgroupBits>(value: T) -> T;
    /// The sum over the active invocations up to and including this one.
    fn subgroup_inclusive_add<T: SubgroupNumber>(value: T) -> T;
    /// The sum over the active invocations before this one.
    fn subgroup_exclusive_add<T: SubgroupNumber>(value: T) -> T;
    /// The product over the active invocations up to and including this one.
    fn subgroup_inclusive_mul<T: SubgroupNumber>(value: T) -> T;
    /// The product over the active invocations before this one.
    fn subgroup_exclusive_mul<T: SubgroupNumber>(value: T) -> T;
    /// The `value` of invocation `lane`, which must be active and the same throughout the subgroup.
    fn subgroup_broadcast<T: SubgroupValue>(value: T, lane: u32) -> T;
    /// The `value` of the active invocation with the lowest index.
    fn subgroup_broadcast_first<T: SubgroupValue>(value: T) -> T;
    /// The `value` of invocation `lane`. It is unspecified if that one is not active.
    fn subgroup_shuffle<T: SubgroupValue>(value: T, lane: u32) -> T;
    /// The `value` of the invocation whose index is this one's `^ mask`.
    fn subgroup_shuffle_xor<T: SubgroupValue>(value: T, mask: u32) -> T;
    /// The `value` of the invocation `delta` below this one. It is unspecified if there is none.
    fn subgroup_shuffle_up<T: SubgroupValue>(value: T, delta: u32) -> T;
    /// The `value` of the invocation `delta` above this one. It is unspecified if there is none.
    fn subgroup_shuffle_down<T: SubgroupValue>(value: T, delta: u32) -> T;
}
