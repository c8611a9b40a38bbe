//! Conversions between numbers that can fail or saturate.

// `I::MAX as F` is exact, or the power of two above it, so whatever is below it fits. A NaN passes no test, and `gpu_max` skips it.
fn float_to_int<F, I>(x: F) -> I {
    let limit = I::MAX as F;
    let is_over = x >= limit;
    let inside = if is_signed::<I>() {
        gpu_select(x < limit, gpu_max(x, I::MIN as F), 0.0)
    } else {
        gpu_select(is_over, 0.0, gpu_max(x, 0.0))
    };
    gpu_select(is_over, I::MAX, gpu_convert::<F, I>(inside))
}

// module: core::num
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct TryFromIntError(());

impl<T: Int, U: Int> TryFrom<U> for T {
    type Error = TryFromIntError;
    fn try_from(value: U) -> Result<T, TryFromIntError> {
        if is_size::<U>() { whole(value); }
        let may_need_more = bits_of::<U>() > 32 || is_signed::<T>() && !is_signed::<U>() && bits_of::<U>() == 32;
        if is_size::<T>() && may_need_more { needs_host_size(); }
        let converted = value as T;
        let fits = converted as U == value && is_below_zero(converted) == is_below_zero(value);
        if fits { Ok(converted) } else { Err(TryFromIntError(())) }
    }
}
impl<T> TryFrom<T> for NonZero<T> {
    type Error = TryFromIntError;
    fn try_from(value: T) -> Result<Self, TryFromIntError> { NonZero::new(value).ok_or(TryFromIntError(())) }
}

// module: core::char
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct CharTryFromError(());
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct TryFromCharError(());
impl TryFrom<u32> for char {
    type Error = CharTryFromError;
    fn try_from(value: u32) -> Result<char, CharTryFromError> { char::from_u32(value).ok_or(CharTryFromError(())) }
}
impl<T: Int> TryFrom<char> for T {
    type Error = TryFromCharError;
    fn try_from(value: char) -> Result<T, TryFromCharError> { T::try_from(value as u32).or(Err(TryFromCharError(()))) }
}
