//! `#[spec]` parameters, which are specialization constants.

use shader_abi::ParamKind;
use shader_ir::interface::{Param, Port, PortKind};
use shader_ir::layout::Layout;
use shader_ir::{Scalar, Type};

use super::signature::Signature;
use crate::diagnostic::{Error, Result};
use crate::emit::SpecConstant;
use crate::infer::ty::Ty;
use crate::parse::ast::{Attribute, Literal};
use crate::specialize::Argument;
use crate::{Form, Lends};

/// What its attribute says of the portable module's constant.
#[derive(Clone, Copy, Default)]
pub struct Spec {
    id: Option<u32>,
    default_bits: u64,
}

/// Each constant without an id gets the lowest that is free.
pub fn numbered(specs: &[Spec]) -> Vec<SpecConstant> {
    let mut free = (0..).filter(|id| specs.iter().all(|spec| spec.id != Some(*id)));
    let number = |&Spec { id, default_bits }: &Spec| SpecConstant {
        id: id.or_else(|| free.next()).expect("the ids have no end"),
        default_bits,
    };
    specs.iter().map(number).collect()
}

impl Signature<'_, '_> {
    pub(super) fn spec(&mut self, role: &Attribute, ty: &Ty, param: &mut Param) -> Result<(Argument, Form)> {
        let port = Argument::Inputs(self.interface.inputs.len() as u32, None);
        let has_no_fields = |id| self.cx.session.program.item(id).variants().iter().all(|it| it.fields.is_empty());
        let (scalar, argument, form) = match ty.scalar() {
            Some(size) if size.is_size() => {
                (size.machine(), Argument::Size(size, Box::new(port)), Form::Parts(Lends::Nothing))
            }
            Some(scalar) if scalar.machine() == scalar && scalar.bits() <= 64 => (scalar, port, Form::Whole),
            None if self.cx.as_enum(ty).is_some_and(has_no_fields) => (Scalar::U32, port, Form::Variant),
            _ => {
                let message = "a specialization constant is a `bool`, a number of up to 64 bits, or an enum without \
                               fields; pass anything else without `#[spec]`";
                return Err(Error::shader(param.span, message));
            }
        };
        if self.options.webgpu && scalar.is_int() && scalar.bits() != 32 {
            let message = format!("WebGPU has no constant of the type `{scalar}`; make this a `u32` or an `i32`");
            return Err(Error::shader(param.span, message));
        }
        let spec = self.read_spec(role, ty, scalar)?;
        self.specs.push(spec);
        let id = self.interface.spec_id(self.interface.params.len());
        param.kind = ParamKind::Spec;
        param.layout = Some(Layout::scalar(scalar));
        self.interface.inputs.push(Port { ty: Type::Scalar(scalar), kind: PortKind::Spec { id }, span: param.span });
        Ok((argument, form))
    }

    fn read_spec(&mut self, role: &Attribute, ty: &Ty, scalar: Scalar) -> Result<Spec> {
        let (mut id, mut default_bits) = (None, None);
        for written in &role.arguments {
            match (&*written.name, &written.value) {
                ("id", Some(Literal::Int(number @ ..=0xFFFF_FFFF, _))) if id.is_none() && !written.is_negative => {
                    id = Some(*number as u32);
                    if self.specs.iter().any(|earlier| earlier.id == id) {
                        let message = format!("the id {number} is taken by an earlier parameter; choose another");
                        return Err(Error::shader(written.span, message));
                    }
                }
                ("default", Some(literal)) if default_bits.is_none() => {
                    default_bits = Some(self.default_bits(written, literal, (ty, scalar))?);
                }
                _ => {
                    let message = "write `#[spec(id = 7, default = 3)]`, with literals; either may be left out";
                    return Err(Error::shader(written.span, message));
                }
            }
        }
        Ok(Spec { id, default_bits: default_bits.unwrap_or(0) })
    }

    fn default_bits(&mut self, written: &Attribute, literal: &Literal, (ty, scalar): (&Ty, Scalar)) -> Result<u64> {
        let discriminants = self.cx.as_enum(ty).map(|id| self.cx.session.discriminants(id)).transpose()?;
        let bits = match (literal, scalar) {
            (Literal::Bool(value), Scalar::Bool) => Some(u64::from(*value)),
            (Literal::Float(digits, _), Scalar::F32) => digits.parse::<f32>().ok().map(|it| it.to_bits().into()),
            (Literal::Float(digits, _), Scalar::F64) => digits.parse::<f64>().ok().map(f64::to_bits),
            (Literal::Int(size @ ..=0xFFFF_FFFF_FFFF_FFFF, _), _) if scalar.is_int() => {
                let value = if written.is_negative { -(*size as i128) } else { *size as i128 };
                let bits = value as u64 & scalar.mask();
                discriminants
                    .as_ref()
                    .map_or(scalar.value_of(bits) == value, |all| all.contains(&value))
                    .then_some(bits)
            }
            _ => None,
        };
        bits.ok_or_else(|| {
            let instead = match scalar {
                _ if discriminants.is_some() => "write one of its discriminants",
                Scalar::F16 => "an `f16` has no literal, so take an `f32`",
                _ => "write a literal of that type",
            };
            Error::shader(written.span, format!("this default is no `{}`; {instead}", self.cx.session.show(ty)))
        })
    }
}
