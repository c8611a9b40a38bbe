//! Built-ins, vertex attributes, varyings and colour outputs.

use shader_abi::{ByStage, ParamKind, SliceUsage, Stage, stage};
use shader_ir::interface::*;
use shader_ir::layout::{Kind, Layout};
use shader_ir::{MemoryKind, Type};

use super::signature::Signature;
use crate::diagnostic::{Error, Result, Span};
use crate::infer::ty::{Head, Ty};
use crate::parse::ast::Attribute;

/// More than any device has.
const MAX_LOCATIONS: usize = 128;

impl Signature<'_, '_> {
    fn next_location(&mut self, direction: Direction, span: Span) -> Result<u32> {
        let is_located = |port: &&Port| !matches!(port.kind, PortKind::Builtin(_) | PortKind::Spec { .. });
        match self.interface.ports_mut(direction).iter().filter(is_located).count() {
            MAX_LOCATIONS => Err(Error::shader(
                span,
                format!("this has more than {MAX_LOCATIONS} scalars and vectors; pass it in a buffer"),
            )),
            count => Ok(count as u32),
        }
    }

    pub(super) fn builtin(
        &mut self,
        attribute: &Attribute,
        ty: &Ty,
        span: Span,
        direction: Direction,
    ) -> Result<Builtin> {
        let stage = self.options.stage;
        let here = Builtin::of(stage, direction);
        let list = here.iter().map(|builtin| format!("`{}`", builtin.name())).collect::<Vec<_>>().join(", ");
        let offer = format!(
            "a {} shader can {} {list}",
            stage::name(stage),
            if direction == Direction::In { "take" } else { "return" }
        );
        let [written] = &attribute.arguments[..] else {
            return Err(Error::shader(attribute.span, format!("write one name, as in `#[builtin(name)]`; {offer}")));
        };
        let name = &written.name;
        let unknown = || Error::shader(written.span, format!("there is no built-in `{name}`; {offer}"));
        let builtin = Builtin::named(name).ok_or_else(unknown)?;
        if !here.contains(&builtin) {
            return Err(Error::shader(written.span, format!("`{name}` doesn't belong here; {offer}")));
        }
        let port_type = builtin.ty();
        let wanted = match port_type {
            Type::Vector(lane, len) => Ty::vector(Ty::Scalar(lane), len as usize, false),
            _ => Ty::Scalar(port_type.lane()),
        };
        if *ty != wanted {
            let type_name = self.cx.session.show(&wanted);
            return Err(Error::shader(span, format!("`{name}` is a `{type_name}`; write that type")));
        }
        if direction == Direction::Out
            && self.interface.outputs.iter().any(|port| port.kind == PortKind::Builtin(builtin))
        {
            return Err(Error::shader(written.span, format!("`{name}` is returned twice; remove one")));
        }
        self.interface.ports_mut(direction).push(Port {
            ty: port_type,
            kind: PortKind::Builtin(builtin),
            span: written.span,
        });
        Ok(builtin)
    }

    pub(super) fn input(&mut self, role: &Attribute, ty: &Ty, param: &mut Param) -> Result<()> {
        let names: Vec<_> = role.arguments.iter().map(|argument| &*argument.name).collect();
        match (self.options.stage, &names[..]) {
            (Stage::Compute, _) => Err(Error::shader(role.span, "a compute shader has no `#[input]`; pass a slice")),
            (Stage::Vertex, [] | ["instance"]) => {
                param.kind =
                    ParamKind::Slice(if names.is_empty() { SliceUsage::Vertices } else { SliceUsage::Instances });
                self.memory(param, MemoryKind::Slice { writable: false }, ty)?;
                self.sized(param)?;
                let (ty, layout) = (self.cx.type_of(ty, param.span)?, self.cx.layout_of(ty, param.span)?);
                self.attributes(&ty, &layout, (&mut Vec::new(), 0), param.span)
            }
            (Stage::Fragment, []) if self.interface.params.iter().all(|param| param.kind != ParamKind::Varyings) => {
                param.kind = ParamKind::Varyings;
                self.passed(ty, Interpolation::default(), param.span, Direction::In)
            }
            (Stage::Fragment, []) => Err(Error::shader(
                role.span,
                "a fragment shader has one `#[input]`: the struct that the vertex shader returns",
            )),
            _ => Err(Error::shader(role.span, "write `#[input]`, or `#[input(instance)]` in a vertex shader")),
        }
    }

    fn attributes(
        &mut self,
        ty: &Type,
        layout: &Layout,
        (path, offset): (&mut Vec<u32>, u32),
        span: Span,
    ) -> Result<()> {
        let refuse = |what| {
            Err(Error::shader(
                span,
                format!("a vertex attribute can't hold {what}; read it from a slice by `vertex_index`"),
            ))
        };
        match layout.kind {
            Kind::Scalar(stored) | Kind::Vector(stored, _) if stored.bits() == 64 => return refuse("a 64-bit number"),
            Kind::Enum(..) if ty.parts() > 1 => return refuse("an enum with fields"),
            Kind::Scalar(stored) | Kind::Vector(stored, _) => {
                let location = self.next_location(Direction::In, span)?;
                let param = self.interface.params.len();
                let kind = PortKind::Attribute { location, param, path: path.clone(), offset, stored };
                self.interface.inputs.push(Port { ty: ty.clone(), kind, span });
            }
            _ => {
                for index in 0..ty.parts() {
                    let (start, part) = layout.part(index);
                    path.push(index);
                    self.attributes(&ty.part(index), &part, (path, offset + start), span)?;
                    path.pop();
                }
            }
        }
        Ok(())
    }

    pub(super) fn result(&mut self, ty: &Ty, span: Span) -> Result<()> {
        let read = ByStage::<fn(&mut Self, &Ty, Span) -> Result<()>> {
            compute: Self::no_result,
            vertex: Self::vertex_result,
            fragment: |this, ty, span| this.passed(ty, Interpolation::default(), span, Direction::Out),
        };
        read.of(self.options.stage)(self, ty, span)
    }

    fn no_result(&mut self, ty: &Ty, span: Span) -> Result<()> {
        if *ty != Ty::unit() {
            return Err(Error::shader(span, "a compute shader returns nothing; write its results to a `&mut [T]`"));
        }
        Ok(())
    }

    fn vertex_result(&mut self, ty: &Ty, span: Span) -> Result<()> {
        let position = PortKind::Builtin(Builtin::Position);
        if *ty == Ty::vector(Ty::Scalar(shader_ir::Scalar::F32), 4, false) {
            self.interface.outputs.push(Port { ty: Builtin::Position.ty(), kind: position, span });
            return Ok(());
        }
        self.passed(ty, Interpolation::default(), span, Direction::Out)?;
        if !self.interface.outputs.iter().any(|port| port.kind == position) {
            let message =
                "a vertex shader returns a position: a `Vec4`, or a struct with a `#[builtin(position)]` field";
            return Err(Error::shader(span, message));
        }
        Ok(())
    }

    /// Adds the ports of what goes from a vertex shader to a fragment shader, or from that to its targets.
    fn passed(&mut self, ty: &Ty, interpolation: Interpolation, span: Span, direction: Direction) -> Result<()> {
        let lowered = self.cx.type_of(ty, span)?;
        match ty {
            Ty::App(Head::Adt(id), _)
                if let Some(adt) = self.cx.session.program.item(*id).adt().filter(|adt| !adt.is_enum) =>
            {
                for (field, ty) in adt.variants[0].fields.iter().zip(self.cx.fields(ty, 0, span)?) {
                    match field.attributes.iter().find(|attribute| &*attribute.name == "builtin") {
                        Some(attribute) => drop(self.builtin(attribute, &ty, field.ty.span, direction)?),
                        None => self.passed(&ty, interpolated(interpolation, &field.attributes)?, span, direction)?,
                    }
                }
                Ok(())
            }
            Ty::App(Head::Tuple, parts) => {
                parts.iter().try_for_each(|part| self.passed(part, interpolation, span, direction))
            }
            Ty::App(Head::Array, parts) => {
                (0..lowered.parts()).try_for_each(|_| self.passed(&parts[0], interpolation, span, direction))
            }
            // An enum's fields mean nothing between two variants.
            _ => self.leaves(
                &lowered,
                Interpolation { flat: interpolation.flat || !lowered.is_leaf(), ..interpolation },
                span,
                direction,
            ),
        }
    }

    fn leaves(&mut self, ty: &Type, interpolation: Interpolation, span: Span, direction: Direction) -> Result<()> {
        let is_color = self.options.stage == Stage::Fragment && direction == Direction::Out;
        if is_color && (!ty.is_leaf() || ty.lane().bits() != 32) {
            return Err(Error::shader(
                span,
                "a colour is an `f32`, a `u32` or an `i32`, or a vector of them; return a `Vec4`",
            ));
        }
        if ty.has_pointer() || ty.is_leaf() && ty.lane().bits() == 64 {
            return Err(Error::shader(
                span,
                "a varying can't be a reference or a 64-bit number; pass an index, or two halves",
            ));
        }
        if !ty.is_leaf() {
            return (0..ty.parts()).try_for_each(|index| self.leaves(&ty.part(index), interpolation, span, direction));
        }
        let location = self.next_location(direction, span)?;
        let is_flat = interpolation.flat || !ty.lane().is_float();
        let interpolation =
            if is_flat { Interpolation { flat: true, ..Interpolation::default() } } else { interpolation };
        let kind = if is_color { PortKind::Color { location } } else { PortKind::Varying { location, interpolation } };
        self.interface.ports_mut(direction).push(Port { ty: ty.clone(), kind, span });
        Ok(())
    }
}

fn interpolated(mut interpolation: Interpolation, attributes: &[Attribute]) -> Result<Interpolation> {
    for attribute in attributes {
        match &*attribute.name {
            "flat" => interpolation.flat = true,
            "linear" => interpolation.linear = true,
            "centroid" => interpolation.centroid = true,
            "sample" => interpolation.sample = true,
            _ => {}
        }
        let Interpolation { flat, linear, centroid, sample } = interpolation;
        if flat && (linear || centroid || sample) || centroid && sample {
            return Err(Error::shader(
                attribute.span,
                "a varying is `#[flat]`, or else at most `#[linear]` and one of `#[centroid]` and `#[sample]`",
            ));
        }
    }
    Ok(interpolation)
}
