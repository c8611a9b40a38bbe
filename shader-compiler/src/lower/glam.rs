//! What depends on glam's version and features.

use shader_ir::{Scalar, Value};

use super::code::Code;
use super::{Builder, Lowering};
use crate::diagnostic::{Error, Result, Span};
use crate::infer::ty::Ty;
use crate::map::{GlamQuestion, TWO_GLAMS};

impl Lowering<'_> {
    fn glam_has(&mut self, feature: GlamQuestion, span: Span) -> Result<bool> {
        self.session.program.map.ask_glam(feature).ok_or_else(|| Error::shader(span, TWO_GLAMS))
    }

    /// Whether glam keeps four `f32`s in a SIMD register.
    pub(super) fn glam_has_simd(&mut self, span: Span) -> Result<bool> {
        Ok(!self.glam_has(GlamQuestion::ScalarMath, span)?)
    }

    /// That of a vector other than `Vec3A`.
    pub(super) fn vector_alignment(&mut self, lane: Scalar, len: u32, span: Span) -> Result<u32> {
        let is_whole = len != 3
            && lane != Scalar::Bool
            && (lane == Scalar::F32 && len == 4 && self.glam_has_simd(span)?
                || self.glam_has(GlamQuestion::Cuda, span)?);
        Ok(if is_whole { (len * lane.bytes()).min(16) } else { lane.bytes() })
    }
}

impl Builder<'_, '_> {
    /// Pushes the value of a `glam_` intrinsic, whose last parameter says whether the answer changes more than a
    /// rounding or a NaN. If not, the runtime's glam settles a disagreement.
    pub(super) fn ask_glam(&mut self, parameters: &[Ty]) -> Result<()> {
        let (question, is_vital) = match *parameters {
            [Ty::Number(is_vital)] => (GlamQuestion::ScalarMath, is_vital),
            [Ty::Number(minor), Ty::Number(patch), Ty::Number(is_vital)] => {
                (GlamQuestion::Before(minor as u32, patch as u32), is_vital)
            }
            _ => return Err(Error::bug(self.span, "a question about glam is malformed")),
        };
        let answer = match self.cx.session.program.map.ask_glam(question) {
            None if is_vital == 1 => Code::Refuse(TWO_GLAMS.into()),
            answer => Code::Const(Value::bool(answer == Some(true))),
        };
        self.push(answer);
        Ok(())
    }
}
