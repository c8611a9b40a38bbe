//! What task and mesh shaders pass on: a payload, and a mesh.

use shader_abi::{ParamKind, Stage};
use shader_ir::interface::{Param, Port, PortKind};
use shader_ir::layout::Kind;
use shader_ir::{MemoryKind, Scalar, Type};

use super::signature::Signature;
use crate::diagnostic::{Error, Result, Span};
use crate::infer::ty::{Head, Ty};
use crate::lang::LangItem;
use crate::parse::ast::{Attribute, Mutability};
use crate::specialize::Argument;

/// Every device with mesh shaders takes so many vertices, and so many triangles. A few take more.
const USUAL_MESH_SIZE: u32 = 256;
const MAX_MESH_SIZE: i128 = 1024;

impl Signature<'_, '_> {
    pub(super) fn payload(&mut self, role: &Attribute, ty: &Ty, param: &mut Param) -> Result<Argument> {
        let is_mutable = ty.head() == Some(Head::Ref(Mutability::Mutable));
        let pointee = ty.pointee().filter(|pointee| pointee.head() != Some(Head::Slice));
        let (kind, pointee) = match (self.options.stage, pointee) {
            _ if self.interface.payload.is_some() => {
                return Err(Error::shader(role.span, "a shader has one `#[payload]`; gather the two in a struct"));
            }
            (Stage::Task, Some(pointee)) if is_mutable => (MemoryKind::Workgroup, pointee),
            (Stage::Mesh, Some(pointee)) if !is_mutable => (MemoryKind::Payload, pointee),
            _ => {
                let message = "a task shader writes a payload as `&mut T`, and its mesh shader reads that as `&T`";
                return Err(Error::shader(param.span, message));
            }
        };
        // The two stages are compiled apart, and may hold other numbers in different ways.
        let layout = self.cx.layout_of(pointee, param.span)?;
        let is_odd =
            layout.any(&|part| matches!(part.kind, Kind::Scalar(lane) | Kind::Vector(lane, _) if lane.bytes() != 4));
        if layout.size == 0 {
            return Err(Error::shader(param.span, "this payload holds nothing; leave it out"));
        }
        if is_odd || self.cx.holds_atomic(pointee, param.span)? {
            let message =
                "a payload holds `u32`s, `i32`s and `f32`s; keep atomics and all else in `#[workgroup]` memory";
            return Err(Error::shader(param.span, message));
        }
        param.kind = ParamKind::Workgroup;
        let memory = self.memory(param, kind, pointee)?;
        self.interface.payload = Some(memory);
        Ok(Argument::Reference(memory))
    }

    pub(super) fn mesh_output(&mut self, role: &Attribute, ty: &Ty, param: &mut Param) -> Result<Argument> {
        if self.options.stage != Stage::Mesh || self.mesh.is_some() {
            return Err(Error::shader(
                role.span,
                "only a mesh shader has an `#[output]`, and only one; return the others",
            ));
        }
        let is_mutable = ty.head() == Some(Head::Ref(Mutability::Mutable));
        let mesh = ty.pointee().filter(|mesh| is_mutable && self.cx.session.lang_of(mesh) == Some(LangItem::Mesh));
        let Some([vertex, Ty::Number(vertices), Ty::Number(triangles)]) = mesh.map(Ty::args) else {
            return Err(Error::shader(param.span, "a mesh shader's output is a `&mut Mesh<Varyings, 64, 126>`"));
        };
        if ![vertices, triangles].into_iter().all(|count| (1..=MAX_MESH_SIZE).contains(count)) {
            let message = format!(
                "a mesh has 1 to {MAX_MESH_SIZE} vertices and triangles, and most devices take {USUAL_MESH_SIZE} of each; choose sizes up to that"
            );
            return Err(Error::shader(param.span, message));
        }
        self.interface.mesh_size = Some([*vertices as u32, *triangles as u32]);
        self.vertex_result(vertex, param.span)?;
        let argument = self.workgroup(role, ty, param)?;
        self.mesh = Some((param.memory(), param.span));
        Ok(argument)
    }

    /// `passes::meshes` takes this port away again.
    pub(super) fn task_result(&mut self, ty: &Ty, span: Span) -> Result<()> {
        if *ty != Ty::Scalar(Scalar::U32) {
            return Err(Error::shader(
                span,
                "a task shader returns a `u32`: the workgroups of the mesh shader to start",
            ));
        }
        self.interface.outputs.push(Port { ty: Type::U32, kind: PortKind::Color { location: 0 }, span });
        Ok(())
    }
}
