//! `ControlFlow`.

// module: core::ops
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum ControlFlow<B, C = ()> { Continue(C), Break(B) }
impl<B, C> ControlFlow<B, C> {
    fn is_break(&self) -> bool { matches!(self, Self::Break(_)) }
    fn is_continue(&self) -> bool { matches!(self, Self::Continue(_)) }
    fn break_value(self) -> Option<B> { if let Self::Break(value) = self { Some(value) } else { None } }
    fn continue_value(self) -> Option<C> { if let Self::Continue(value) = self { Some(value) } else { None } }
    fn map_break<T, F: Fn(B) -> T>(self, f: F) -> ControlFlow<T, C> {
        match self { Self::Continue(value) => ControlFlow::Continue(value), Self::Break(value) => ControlFlow::Break(f(value)) }
    }
    fn map_continue<T, F: Fn(C) -> T>(self, f: F) -> ControlFlow<B, T> { ControlFlow::Continue(f(self?)) }
}
struct Broken<B>(B);
impl<B, C> Try for ControlFlow<B, C> {
    type Value = C;
    type Residual = Broken<B>;
    fn branch(self) -> Result<C, Broken<B>> {
        match self { Self::Continue(value) => Ok(value), Self::Break(value) => Err(Broken(value)) }
    }
    fn from_value(value: C) -> Self { Self::Continue(value) }
}
impl<B, C> FromResidual<Broken<B>> for ControlFlow<B, C> {
    fn from_residual(residual: Broken<B>) -> Self { Self::Break(residual.0) }
}
