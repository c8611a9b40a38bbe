//! Built-ins, vertex attributes, varyings and colour outputs.

use shader_abi::{ByStage, ParamKind, SliceUsage, Stage, stage};
use shader_ir::interface::*;
use shader_ir::layout::{Kind, Layout};
use shader_ir::{MemoryKind, Type};

use super::options::number;
use super::signature::Signature;
use crate::diagnostic::{Error, Result, Span};
use crate::infer::ty::{Head, Ty};
use crate::lang::LangItem;
use crate::parse::ast::Attribute;

/// More than any device has.
const MAX_LOCATIONS: u32 = 128;

/// Every device that has any takes so many.
const MAX_CLIP_DISTANCES: u32 = 8;

impl Signature<'_, '_> {
    fn next_location(&mut self, direction: Direction, span: Span) -> Result<u32> {
        let location = self.locations[direction as usize];
        self.locations[direction as usize] += 1;
        let is_taken = self.interface.ports_mut(direction).iter().any(|port| port.kind.location() == Some(location));
        let message = match location {
            MAX_LOCATIONS.. => format!("this has more than {MAX_LOCATIONS} scalars and vectors; pass it in a buffer"),
            _ if is_taken => {
                format!("location {location} is taken by an earlier value; give this one another `#[location]`")
            }
            _ => return Ok(location),
        };
        Err(Error::shader(span, message))
    }

    /// Has the next scalar or vector start where a `#[location]` among the attributes says.
    fn go_to_location(&mut self, attributes: &[Attribute], direction: Direction) -> Result<()> {
        let Some(attribute) = find(attributes, "location") else { return Ok(()) };
        if let [written] = &attribute.arguments[..]
            && let Ok(location @ ..MAX_LOCATIONS) =
                number(self.cx.session, (self.root, &self.options.args), written)?.try_into()
        {
            self.locations[direction as usize] = location;
            return Ok(());
        }
        Err(Error::shader(attribute.span, format!("write one number below {MAX_LOCATIONS}, as in `#[location(2)]`")))
    }

    /// A field may be of a struct that the stage before returns.
    pub(super) fn builtin(
        &mut self,
        attribute: &Attribute,
        ty: &Ty,
        span: Span,
        (direction, is_field): (Direction, bool),
    ) -> Result<Builtin> {
        let stage = self.options.stage;
        let here = Builtin::of(stage, direction);
        let list = here.iter().map(|builtin| format!("`{}`", builtin.name())).collect::<Vec<_>>().join(", ");
        let list = if list.is_empty() { "none".into() } else { list };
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
        // The emitter refuses a fragment shader that goes on to read it.
        let is_only_passed =
            is_field && stage == Stage::Fragment && direction == Direction::In && builtin == Builtin::PointSize;
        if !here.contains(&builtin) && !is_only_passed {
            return Err(Error::shader(written.span, format!("`{name}` doesn't belong here; {offer}")));
        }
        if builtin == Builtin::ClipDistances {
            return self.clip_distances(ty, span, direction).map(|()| builtin);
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

    fn clip_distances(&mut self, ty: &Ty, span: Span, direction: Direction) -> Result<()> {
        let has_floats = ty.head() == Some(Head::Array) && ty.args()[0] == Ty::Scalar(shader_ir::Scalar::F32);
        let ports = self.interface.ports_mut(direction);
        let is_first = !ports.iter().any(|port| matches!(port.kind, PortKind::ClipDistance { .. }));
        let Some(count @ 1..=MAX_CLIP_DISTANCES) = ty.length().filter(|_| has_floats && is_first) else {
            return Err(Error::shader(span, "`clip_distances` is one array of 1 to 8 `f32`s; write `[f32; 1]`"));
        };
        let port =
            |index| Port { ty: Builtin::ClipDistances.ty(), kind: PortKind::ClipDistance { index, count }, span };
        ports.extend((0..count).map(port));
        Ok(())
    }

    /// `attributes` are all those of the parameter.
    pub(super) fn input(
        &mut self,
        (role, attributes): (&Attribute, &[Attribute]),
        ty: &Ty,
        param: &mut Param,
    ) -> Result<()> {
        let names: Vec<_> = role.arguments.iter().map(|argument| &*argument.name).collect();
        let interpolation = interpolated(Interpolation::default(), attributes)?;
        self.go_to_location(attributes, Direction::In)?;
        match (self.options.stage, &names[..]) {
            (Stage::Vertex, _) if interpolation != Interpolation::default() => Err(Error::shader(
                role.span,
                "a vertex's attributes aren't interpolated; mark a field of what it returns",
            )),
            (Stage::Vertex, [] | ["instance"]) => {
                param.kind =
                    ParamKind::Slice(if names.is_empty() { SliceUsage::Vertices } else { SliceUsage::Instances });
                self.memory(param, MemoryKind::Slice { writable: false }, ty)?;
                self.sized(param)?;
                self.vertex_fields(ty, (&mut Vec::new(), 0), param.span)
            }
            (Stage::Fragment, []) => {
                param.kind = ParamKind::Varyings;
                self.passed(ty, interpolation, param.span, Direction::In)
            }
            (Stage::Vertex | Stage::Fragment, _) => {
                Err(Error::shader(role.span, "write `#[input]`, or `#[input(instance)]` in a vertex shader"))
            }
            (other, _) => Err(Error::shader(
                role.span,
                format!("a {} shader has no `#[input]`; pass a slice", stage::name(other)),
            )),
        }
    }

    /// Adds the attributes of a part of a vertex, which lies at this path and offset in it.
    fn vertex_fields(&mut self, ty: &Ty, (path, offset): (&mut Vec<u32>, u32), span: Span) -> Result<()> {
        let layout = self.cx.layout_of(ty, span)?;
        let item;
        let parts: Vec<(Ty, &[Attribute])> = match (ty.head(), ty.args()) {
            (_, [Ty::Scalar(stored), Ty::Number(count), _])
                if self.cx.session.lang_of(ty) == Some(LangItem::Normalized) =>
            {
                let (location, param) = (self.next_location(Direction::In, span)?, self.interface.params.len());
                for word in 0..layout.size / 4 {
                    let (path, stored, fractions) = ([&path[..], &[0, word]].concat(), *stored, Some(*count as u32));
                    let kind = PortKind::Attribute { location, param, path, offset, stored, fractions };
                    self.interface.inputs.push(Port { ty: Type::U32, kind, span });
                }
                return Ok(());
            }
            (Some(Head::Array), [element, _]) => {
                let len = ty.length().expect("an array has a length").min(MAX_LOCATIONS + 1);
                (0..len).map(|_| (element.clone(), &[][..])).collect()
            }
            (Some(Head::Adt(id)), _) if self.cx.as_enum(ty).is_none() => {
                item = self.cx.session.program.item(id);
                let attributes = item.variants()[0].fields.iter().map(|field| &field.attributes[..]);
                self.cx.fields(ty, 0, span)?.into_iter().zip(attributes).collect()
            }
            _ => {
                let lowered = self.cx.type_of(ty, span)?;
                return self.attributes(&lowered, &layout, (path, offset), span);
            }
        };
        for (index, (part, attributes)) in (0..).zip(parts) {
            self.go_to_location(attributes, Direction::In)?;
            path.push(index);
            self.vertex_fields(&part, (path, offset + layout.part(index).0), span)?;
            path.pop();
        }
        Ok(())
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
                let kind = PortKind::Attribute { location, param, path: path.clone(), offset, stored, fractions: None };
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
            fragment: Self::fragment_result,
            task: Self::task_result,
            mesh: Self::no_result,
        };
        read.of(self.options.stage)(self, ty, span)
    }

    fn no_result(&mut self, ty: &Ty, span: Span) -> Result<()> {
        if *ty != Ty::unit() {
            let instead = if self.options.stage == Stage::Mesh { "its `#[output]`" } else { "a `&mut [T]`" };
            let stage = stage::name(self.options.stage);
            return Err(Error::shader(
                span,
                format!("a {stage} shader returns nothing; write its results to {instead}"),
            ));
        }
        Ok(())
    }

    fn fragment_result(&mut self, ty: &Ty, span: Span) -> Result<()> {
        self.passed(ty, Interpolation::default(), span, Direction::Out)?;
        let locations: Vec<_> = self.interface.outputs.iter().filter_map(|port| port.kind.location()).collect();
        match (0..locations.len() as u32).find(|location| !locations.contains(location)) {
            Some(gap) => Err(Error::shader(
                span,
                format!("no colour has location {gap}; number the colours from 0, without a gap"),
            )),
            None => Ok(()),
        }
    }

    pub(super) fn vertex_result(&mut self, ty: &Ty, span: Span) -> Result<()> {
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
                    let first = self.interface.outputs.len() as u32;
                    self.go_to_location(&field.attributes, direction)?;
                    match (find(&field.attributes, "builtin"), find(&field.attributes, "location")) {
                        (Some(_), Some(location)) => {
                            return Err(Error::shader(location.span, "a built-in has no location; remove this"));
                        }
                        (Some(builtin), None) => drop(self.builtin(builtin, &ty, field.ty.span, (direction, true))?),
                        (None, _) => {
                            self.passed(&ty, interpolated(interpolation, &field.attributes)?, span, direction)?
                        }
                    }
                    if find(&field.attributes, "invariant").is_some() {
                        self.interface.invariants.extend(first..self.interface.outputs.len() as u32);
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

fn find<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|attribute| &*attribute.name == name)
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
