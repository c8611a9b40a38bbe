//! Reads an entry point's signature.

use shader_abi::{ParamKind, Portion, SliceUsage, Stage, stage};
use shader_ir::interface::*;
use shader_ir::{Binding, Memory, MemoryId, MemoryKind, Scalar, Type};

use super::options::Options;
use super::spec::Spec;
use crate::diagnostic::{Error, Result, Span};
use crate::infer::ty::{Head, Ty};
use crate::lang::LangItem;
use crate::lower::Lowering;
use crate::parse::ast::{self, Attribute, Function, ItemId, Literal, Mutability, PatKind};
use crate::specialize::{Argument, Grid};
use crate::{Form, ParamKinds};

/// The interface has a parameter for each argument that reaches the device. `arguments`, `kinds` and `layouts` have
/// one for each that is written.
pub struct Signature<'r, 's> {
    pub cx: &'r mut Lowering<'s>,
    pub root: ItemId,
    pub options: &'r Options,
    pub interface: Interface,
    pub memories: Vec<Memory>,
    /// What each memory holds, if that is data.
    pub held_types: Vec<(MemoryId, Ty)>,
    pub arguments: Vec<Argument>,
    pub kinds: ParamKinds,
    pub layouts: Vec<Option<(usize, usize)>>,
    /// Where the by-value parameters go in the portable module, if not in push constants.
    pub parameters_binding: Option<Binding>,
    /// Present if it has `#[each]` parameters.
    pub grid: Option<Grid>,
    /// One for each `#[spec]` parameter.
    pub specs: Vec<Spec>,
    /// The location of the next input, and of the next output.
    pub(super) locations: [u32; 2],
    /// A mesh shader's `Mesh`, and where its parameter stands.
    pub mesh: Option<(MemoryId, Span)>,
}

impl<'r, 's> Signature<'r, 's> {
    pub fn new(cx: &'r mut Lowering<'s>, root: ItemId, options: &'r Options) -> Self {
        Self {
            cx,
            root,
            options,
            interface: Interface::new(options.stage, options.workgroup_size),
            memories: Vec::new(),
            held_types: Vec::new(),
            arguments: Vec::new(),
            kinds: Vec::new(),
            layouts: Vec::new(),
            parameters_binding: None,
            grid: None,
            specs: Vec::new(),
            locations: [0; 2],
            mesh: None,
        }
    }

    /// After an error, `kinds` still has those of the other parameters.
    pub fn read(&mut self) -> Result<(), Vec<Error>> {
        let (root, args) = (self.root, &self.options.args);
        let item = self.cx.session.program.item(root);
        let function = item.function().ok_or_else(|| vec![*Error::bug(item.span, "an entry point is no function")])?;
        let types = self.cx.session.signature(root).map_err(|error| vec![*error])?;
        let mut errors = Vec::new();
        for (index, ty) in types.iter().enumerate() {
            let span = function.params.get(index).map_or(function.result.span, |param| param.ty.span);
            let read = self.cx.simplified(ty.subst(args), root, span).and_then(|ty| match function.params.get(index) {
                Some(param) => self.param(param, function, &ty),
                None => self.result(&ty, span),
            });
            errors.extend(read.err().map(|error| *error));
            self.kinds.resize(function.params.len().min(index + 1), None);
        }
        if self.interface.has_each() {
            errors.extend(self.add_grid(item.span).err().map(|error| *error));
        }
        if self.options.stage == Stage::Mesh && self.mesh.is_none() && errors.is_empty() {
            let message =
                "a mesh shader needs its output; add a parameter `#[output] mesh: &mut Mesh<Varyings, 64, 126>`";
            errors.push(*Error::shader(item.span, message));
        }
        errors.extend(self.check_push_constants().err().map(|error| *error));
        self.number_bindings(&mut errors);
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    fn param(&mut self, source: &ast::Param, function: &Function, ty: &Ty) -> Result<()> {
        let name = match source.pat.kind {
            PatKind::Bind(local, ..) => function.locals[local.0 as usize].name.clone(),
            _ => format!("argument{}", self.kinds.len()).into(),
        };
        let span = source.ty.span;
        let mut param = Param::new(name, span);
        let earlier = self.interface.params.len();
        let mut form = Form::Whole;
        let (bindings, roles): (Vec<_>, Vec<_>) = source.attributes.iter().partition(|it| &*it.name == "binding");
        // These say more of an `#[input]`.
        let is_input = roles.iter().any(|it| &*it.name == "input");
        let is_detail = |it: &Attribute| matches!(&*it.name, "location" | "flat" | "linear" | "centroid" | "sample");
        let roles: Vec<_> = roles.into_iter().filter(|it| !is_input || !is_detail(it)).collect();
        let first = self.interface.inputs.len() as u32;
        let mut argument = Argument::Inputs(first, None);
        match (roles.first().map(|role| (&*role.name, *role)), roles.get(1)) {
            (Some((first, _)), Some(second)) => {
                return Err(Error::shader(
                    second.span,
                    format!("a parameter can't be both `#[{first}]` and `#[{}]`; remove one", second.name),
                ));
            }
            (Some(("builtin", role)), _) => {
                let size = self.options.workgroup_size;
                let most = match self.builtin(role, ty, span, (Direction::In, false))? {
                    Builtin::LocalInvocationIndex => Some(size.iter().product::<u32>() - 1),
                    Builtin::LocalInvocationId => size.iter().max().map(|most| most - 1),
                    _ => None,
                };
                argument = Argument::Inputs(first, most);
            }
            (Some(("input", role)), _) => self.input((role, &source.attributes), ty, &mut param)?,
            (Some(("spec", role)), _) => (argument, form) = self.spec(role, ty, &mut param)?,
            (Some(("each", role)), _) => argument = self.each(role, ty, &mut param)?,
            (Some(("workgroup", role)), _) => argument = self.workgroup(role, ty, &mut param)?,
            (Some(("payload", role)), _) => argument = self.payload(role, ty, &mut param)?,
            (Some(("output", role)), _) => argument = self.mesh_output(role, ty, &mut param)?,
            (Some((name, role)), _) => {
                let or = if is_detail(role) { ", or beside `#[input]`" } else { ", not on a parameter" };
                return Err(Error::shader(
                    role.span,
                    format!("`#[{name}]` goes on a field of the varyings' struct{or}"),
                ));
            }
            (None, _) if let Some(lends) = self.lends(ty, span)? => {
                (param.kind, form) = (ParamKind::Value, Form::Parts(lends));
                argument = self.parts(&param.name, ty, span)?;
            }
            (None, _) => argument = self.resource(ty, &mut param)?,
        }
        if let Some(role) = roles
            .first()
            .filter(|role| matches!(&*role.name, "workgroup" | "payload" | "output") && !role.arguments.is_empty())
        {
            return Err(Error::shader(
                role.span,
                format!("`#[{}]` takes no arguments; `LAYOUT` says where each parameter goes", role.name),
            ));
        }
        let form = match param.portion {
            Portion::Whole if matches!(argument, Argument::Textures(..)) => Form::Textures,
            Portion::Whole if param.kind == ParamKind::Sampler && ty.pointee().is_some() => Form::Only,
            Portion::Whole => form,
            Portion::Only => Form::Only,
            Portion::Element => Form::Element,
            Portion::Share | Portion::Chunk(_) => Form::Chunk,
        };
        self.kinds.push(Some((param.kind, form)));
        let layout = param.layout.as_ref().filter(|_| !matches!(form, Form::Parts(_) | Form::Variant));
        self.layouts.push(layout.map(|it| (it.size as usize, it.align as usize)));
        // The parts of a value have been added in its place.
        if param.kind != ParamKind::Value || form == Form::Whole {
            self.interface.params.push(param);
        }
        if let Argument::Textures(_, len) = argument {
            self.add_length(len);
        }
        self.arguments.push(argument);

        let Some(written) = bindings.first() else { return Ok(()) };
        let mut descriptors = self.interface.params[earlier..].iter().filter(|param| has_binding(param.kind));
        let (Some(only), None, 1) = (descriptors.next(), descriptors.next(), bindings.len()) else {
            let message = "only a buffer, an image or a sampler has a binding, and only one; remove this";
            return Err(Error::shader(written.span, message));
        };
        self.memories[only.memory().0 as usize].binding = Some(self.binding(written)?);
        Ok(())
    }

    pub(super) fn memory(&mut self, param: &mut Param, kind: MemoryKind, ty: &Ty) -> Result<MemoryId> {
        let id = MemoryId(self.memories.len() as u32);
        let is_laid_out = matches!(kind, MemoryKind::Slice { .. } | MemoryKind::Constant);
        param.layout = is_laid_out.then(|| self.cx.layout_of(ty, param.span)).transpose()?;
        let is_data = !matches!(kind, MemoryKind::Image(_) | MemoryKind::Sampler(_) | MemoryKind::RayScene);
        let lowered = if is_data { self.cx.type_in_memory(ty, param.span)? } else { Type::unit() };
        self.held_types.extend(is_data.then(|| (id, ty.clone())));
        self.memories.push(Memory { kind, ty: lowered, layout: param.layout.clone(), binding: None });
        Ok(*param.memory.insert(id))
    }

    /// Makes the parameter a storage buffer of these elements.
    pub(super) fn slice(&mut self, param: &mut Param, element: &Ty, is_mutable: bool) -> Result<MemoryId> {
        param.kind = ParamKind::Slice(match self.cx.session.lang_of(element) {
            Some(LangItem::Atomic | LangItem::AtomicF32) => SliceUsage::Atomics,
            _ if is_mutable => SliceUsage::Write,
            _ if self.cx.holds_atomic(element, param.span)? => SliceUsage::HoldsAtomics,
            _ => SliceUsage::Read,
        });
        let memory = self.memory(param, MemoryKind::Slice { writable: param.kind.is_written() }, element)?;
        self.sized(param).map(|()| memory)
    }

    pub(super) fn resource(&mut self, ty: &Ty, param: &mut Param) -> Result<Argument> {
        let span = param.span;
        if let Some(argument) = self.handle(ty, param)? {
            return Ok(argument);
        }
        let Some(pointee) = ty.pointee() else {
            if self.is_handle(ty) || self.cx.holds_atomic(ty, span)? {
                return Err(Error::shader(
                    span,
                    "this can't be passed by value; take a texture as `&T`, and atomics as `&T` or `&[T]`",
                ));
            }
            param.kind = ParamKind::Value;
            return self.memory(param, MemoryKind::Constant, ty).map(Argument::Value);
        };
        let is_mutable = ty.head() == Some(Head::Ref(Mutability::Mutable));
        if let (Some(Head::Slice), [element]) = (pointee.head(), pointee.args()) {
            return self.slice(param, element, is_mutable).map(Argument::Slice);
        }
        if is_mutable || self.cx.holds_atomic(pointee, span)? {
            param.portion = Portion::Only;
            return self.slice(param, pointee, is_mutable).map(|memory| Argument::Portion(memory, Portion::Only));
        }
        param.kind = ParamKind::Uniform;
        let memory = self.memory(param, MemoryKind::Constant, pointee)?;
        self.sized(param).map(|()| Argument::Reference(memory))
    }

    pub(super) fn sized(&self, param: &Param) -> Result<()> {
        match param.layout.as_ref().map(|layout| layout.size) {
            Some(0) => Err(Error::shader(param.span, "a buffer can't hold a type of no size; remove this parameter")),
            _ => Ok(()),
        }
    }

    pub(super) fn workgroup(&mut self, role: &Attribute, ty: &Ty, param: &mut Param) -> Result<Argument> {
        if self.interface.workgroup().is_none() {
            return Err(Error::shader(
                role.span,
                "only a compute shader has workgroup memory; use a variable or a buffer",
            ));
        }
        let pointee = ty.pointee().filter(|pointee| pointee.head() != Some(Head::Slice));
        let message =
            "workgroup memory is a reference to a value of fixed size; write `&mut [T; N]` or `&[AtomicU32; N]`";
        let pointee = pointee.ok_or_else(|| Error::shader(param.span, message))?;
        let held = self.cx.type_in_memory(pointee, param.span)?;
        if held.has_pointer() {
            return Err(Error::shader(param.span, "workgroup memory can't hold references; hold indices"));
        } else if held.any_lane(&Scalar::is_matrix) {
            return Err(Error::shader(
                param.span,
                "workgroup memory can't hold a cooperative matrix; `store` its numbers",
            ));
        }
        param.kind = ParamKind::Workgroup;
        self.memory(param, MemoryKind::Workgroup, pointee).map(Argument::Reference)
    }

    fn binding(&self, written: &Attribute) -> Result<Binding> {
        let malformed = |span: Span| {
            Error::shader(span, "write `#[binding(set = 1, binding = 3)]`, with numbers; `set` may be left out")
        };
        let (mut set, mut binding) = (None, None);
        for argument in &written.arguments {
            let (slot, number) = match (&*argument.name, &argument.value) {
                ("set", Some(Literal::Int(number @ ..=0xFFFF_FFFF, _))) => (&mut set, number),
                ("binding", Some(Literal::Int(number @ ..=0xFFFF_FFFF, _))) => (&mut binding, number),
                _ => return Err(malformed(argument.span)),
            };
            if slot.replace(*number as u32).is_some() {
                return Err(malformed(argument.span));
            }
        }
        Ok(Binding {
            set: set.unwrap_or(stage::default_set(self.options.stage)),
            binding: binding.ok_or_else(|| malformed(written.span))?,
        })
    }

    /// A range that the shader names is its engine's, so the values must suit it as they are.
    fn check_push_constants(&self) -> Result<()> {
        let Some(range) = &self.options.push_constants else { return Ok(()) };
        for (param, field) in self.interface.values().zip(self.interface.value_fields().0) {
            let (start, name) = (range.start + field.offset, &param.name);
            let end = start + field.layout.size;
            let message = if end > range.end {
                format!(
                    "`{name}` takes the bytes {start}..{end}, past `push_constants({range:?})`; widen that, or take it by `&`"
                )
            } else if start % field.layout.align.min(8) != 0 {
                format!(
                    "`{name}` would start at byte {start}, where it is not aligned; start the range at a multiple of 8"
                )
            } else {
                continue;
            };
            return Err(Error::shader(param.span, message));
        }
        Ok(())
    }

    /// Gives each resource without a binding the lowest one that is free.
    fn number_bindings(&mut self, errors: &mut Vec<Error>) {
        let mut taken = Vec::new();
        let descriptors = || self.interface.params.iter().filter(|param| has_binding(param.kind));
        for param in descriptors() {
            let Some(binding) = self.memories[param.memory().0 as usize].binding else { continue };
            if taken.contains(&binding) {
                let message = format!(
                    "set {}, binding {} is taken by an earlier parameter; choose another",
                    binding.set, binding.binding
                );
                errors.push(*Error::shader(param.span, message));
            }
            taken.push(binding);
        }
        let set = stage::default_set(self.options.stage);
        let mut free = (0..).map(|binding| Binding { set, binding }).filter(|binding| !taken.contains(binding));
        for param in descriptors() {
            let binding = &mut self.memories[param.memory().0 as usize].binding;
            *binding = binding.or_else(|| free.next());
        }
        if self.interface.value_fields().1 as usize > self.options.push_range().len() {
            self.parameters_binding = free.next();
        }
    }
}

/// Whether it is a descriptor in the portable module.
fn has_binding(kind: ParamKind) -> bool {
    kind.is_descriptor() && !kind.is_vertex_buffer()
}
