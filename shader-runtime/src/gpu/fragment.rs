//! What only a fragment shader can do.

use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::cpu;

/// An `f32` or a vector of them.
#[diagnostic::on_unimplemented(message = "a derivative takes an `f32` or a vector of `f32`s, not `{Self}`")]
pub trait Differentiable: Copy {
    #[doc(hidden)]
    fn widen(self) -> Vec4;
    #[doc(hidden)]
    fn narrow(wide: Vec4) -> Self;
}

macro_rules! differentiable {
    ($($ty:ty: $widen:expr, $narrow:expr;)*) => {$(
        impl Differentiable for $ty {
            fn widen(self) -> Vec4 {
                ($widen)(self)
            }

            fn narrow(wide: Vec4) -> Self {
                ($narrow)(wide)
            }
        }
    )*};
}

differentiable! {
    f32: |x| Vec4::new(x, 0.0, 0.0, 0.0), |wide: Vec4| wide.x;
    Vec2: |v| Vec4::from((v, 0.0, 0.0)), |wide: Vec4| wide.truncate().truncate();
    Vec3: |v| Vec4::from((v, 0.0)), Vec4::truncate;
    Vec3A: |v| Vec4::from((v, 0.0)), Vec3A::from_vec4;
    Vec4: core::convert::identity, core::convert::identity;
}

/// How much `value` grows from one pixel to the next on the right.
///
/// Pixels are compared within 2×2 blocks, all four of which must reach the call. On the CPU it is zero outside
/// `run_on_cpu`.
pub fn dpdx<T: Differentiable>(value: T) -> T {
    T::narrow(cpu::derivatives(value.widen())[0])
}

/// How much `value` grows from one pixel to the next below. See [`dpdx`].
pub fn dpdy<T: Differentiable>(value: T) -> T {
    T::narrow(cpu::derivatives(value.widen())[1])
}

/// `dpdx(value).abs() + dpdy(value).abs()`
pub fn fwidth<T: Differentiable>(value: T) -> T {
    let [across, down] = cpu::derivatives(value.widen());
    T::narrow(across.abs() + down.abs())
}

/// Ends the invocation, and leaves its pixel as it was.
///
/// # Panics
///
/// On the CPU, outside `run_on_cpu`.
#[track_caller]
pub fn discard() -> ! {
    #[cfg(feature = "std")]
    cpu::quad::discard_if_running();
    panic!("the fragment was discarded; the companion's `run_on_cpu` gives `None` for such a pixel")
}
