//! `#[each]` parameters, which are an invocation's own portion of a buffer.

use shader_abi::{ParamKind, Portion, Stage};
use shader_ir::interface::{Builtin, Param, Port, PortKind};
use shader_ir::{MemoryKind, Scalar};

use super::options::number;
use super::signature::Signature;
use crate::diagnostic::{Error, Result, Span};
use crate::infer::ty::{Head, Ty};
use crate::parse::ast::{Attribute, Mutability};
use crate::specialize::{Argument, Grid};

impl Signature<'_, '_> {
    pub(super) fn each(&mut self, role: &Attribute, ty: &Ty, param: &mut Param) -> Result<Argument> {
        if self.options.stage != Stage::Compute {
            return Err(Error::shader(role.span, "only a compute shader has `#[each]`; take a slice, and index it"));
        }
        let Some(pointee) = ty.pointee() else {
            let name = self.cx.session.show(ty);
            let message =
                format!("an `#[each]` parameter refers to a part of a buffer; write `&{name}`, or `&mut {name}`");
            return Err(Error::shader(param.span, message));
        };
        let is_slice = pointee.head() == Some(Head::Slice);
        param.portion = match &role.arguments[..] {
            [] if is_slice => Portion::Share,
            [] => Portion::Element,
            [chunks] if let ("chunks", [len], true) = (&*chunks.name, &chunks.arguments[..], is_slice) => {
                match number(self.cx.session, (self.root, &self.options.args), len)? {
                    len @ 1..=0xFFFF_FFFF => Portion::Chunk(len as u32),
                    _ => return Err(Error::shader(len.span, "a chunk's length must be above 0, and fit in a `u32`")),
                }
            }
            _ => return Err(Error::shader(role.span, "write `#[each]`, or `#[each(chunks(4))]` on a slice")),
        };
        let element = if is_slice { &pointee.args()[0] } else { pointee };
        let memory = self.slice(param, element, ty.head() == Some(Head::Ref(Mutability::Mutable)))?;
        Ok(Argument::Portion(memory, param.portion))
    }

    /// Adds the last parameter, which has the invocations along each axis.
    pub(super) fn add_grid(&mut self, span: Span) -> Result<()> {
        let mut param = Param { kind: ParamKind::Value, ..Param::new("grid".into(), span) };
        let extent = self.memory(&mut param, MemoryKind::Constant, &Ty::vector(Ty::Scalar(Scalar::U32), 3, false))?;
        self.interface.params.push(param);
        let (inputs, id) = (&mut self.interface.inputs, Builtin::GlobalInvocationId);
        let id_port = inputs.iter().position(|port| port.kind == PortKind::Builtin(id)).unwrap_or_else(|| {
            inputs.push(Port { ty: id.ty(), kind: PortKind::Builtin(id), span });
            inputs.len() - 1
        });
        self.grid = Some(Grid { extent, id_port: id_port as u32 });
        Ok(())
    }
}
