//! Reads an entry point's signature.

use shader_abi::{ParamKind, SliceUsage, stage};
use shader_ir::interface::*;
use shader_ir::{Binding, Dimension, ImageClass, ImageType, Memory, MemoryKind, Scalar, Type};

use super::options::Options;
use crate::ParamKinds;
use crate::diagnostic::{Error, Result, Span};
use crate::infer::ty::{Args, Head, Ty};
use crate::lang::LangItem;
use crate::lower::Lowering;
use crate::parse::ast::{self, Attribute, Function, ItemId, Literal, Mutability, PatKind};
use crate::specialize::Argument;

pub struct Signature<'r, 's> {
    pub cx: &'r mut Lowering<'s>,
    pub options: &'r Options,
    pub interface: Interface,
    pub memories: Vec<Memory>,
    pub arguments: Vec<Argument>,
    pub kinds: ParamKinds,
    /// Where the by-value parameters go in the portable module, if not in push constants.
    pub parameters_binding: Option<Binding>,
}

impl<'r, 's> Signature<'r, 's> {
    pub fn new(cx: &'r mut Lowering<'s>, options: &'r Options) -> Self {
        Self {
            cx,
            options,
            interface: Interface::new(options.stage, options.workgroup_size),
            memories: Vec::new(),
            arguments: Vec::new(),
            kinds: Vec::new(),
            parameters_binding: None,
        }
    }

    /// After an error, `kinds` still has those of the other parameters.
    pub fn read(&mut self, root: ItemId, args: &Args) -> Result<(), Vec<Error>> {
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
        self.number_bindings(&mut errors);
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    fn param(&mut self, source: &ast::Param, function: &Function, ty: &Ty) -> Result<()> {
        let name = match source.pat.kind {
            PatKind::Bind(local, ..) => function.locals[local.0 as usize].name.clone(),
            _ => format!("argument{}", self.interface.params.len()).into(),
        };
        let span = source.ty.span;
        let mut param = Param { name, span, kind: ParamKind::Builtin, memory: None, layout: None };
        let (bindings, roles): (Vec<_>, Vec<_>) = source.attributes.iter().partition(|it| &*it.name == "binding");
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
                let most = match self.builtin(role, ty, span, Direction::In)? {
                    Builtin::LocalInvocationIndex => Some(size.iter().product::<u32>() - 1),
                    Builtin::LocalInvocationId => size.iter().max().map(|most| most - 1),
                    _ => None,
                };
                argument = Argument::Inputs(first, most);
            }
            (Some(("input", role)), _) => self.input(role, ty, &mut param)?,
            (Some(("spec", _)), _) => self.spec(ty, &mut param)?,
            (Some(("workgroup", role)), _) => argument = self.workgroup(role, ty, &mut param)?,
            (Some((name, role)), _) => {
                return Err(Error::shader(
                    role.span,
                    format!("`#[{name}]` goes on a field of the varyings' struct, not on a parameter"),
                ));
            }
            (None, _) => argument = self.resource(ty, &mut param)?,
        }
        if let Some(role) =
            roles.first().filter(|role| matches!(&*role.name, "spec" | "workgroup") && !role.arguments.is_empty())
        {
            return Err(Error::shader(
                role.span,
                format!("`#[{}]` takes no arguments; `LAYOUT` says where each parameter goes", role.name),
            ));
        }
        self.kinds.push(Some(param.kind));
        if let Some(written) = bindings.first() {
            if !has_binding(param.kind) || bindings.len() > 1 {
                return Err(Error::shader(
                    written.span,
                    "only a buffer, an image or a sampler has a binding, and only one; remove this",
                ));
            }
            self.memories[param.memory().0 as usize].binding = Some(self.binding(written)?);
        }
        self.interface.params.push(param);
        self.arguments.push(argument);
        Ok(())
    }

    pub(super) fn memory(&mut self, param: &mut Param, kind: MemoryKind, ty: &Ty) -> Result<shader_ir::MemoryId> {
        let is_laid_out = matches!(kind, MemoryKind::Slice { .. } | MemoryKind::Constant);
        param.layout = is_laid_out.then(|| self.cx.layout_of(ty, param.span)).transpose()?;
        let ty = match kind {
            MemoryKind::Image(_) | MemoryKind::Sampler => Type::unit(),
            _ => self.cx.type_in_memory(ty, param.span)?,
        };
        self.memories.push(Memory { kind, ty, layout: param.layout.clone(), binding: None });
        Ok(*param.memory.insert(shader_ir::MemoryId(self.memories.len() as u32 - 1)))
    }

    fn resource(&mut self, ty: &Ty, param: &mut Param) -> Result<Argument> {
        let span = param.span;
        let Some(pointee) = ty.pointee() else {
            if matches!(self.cx.session.lang_of(ty), Some(LangItem::Sampler | LangItem::ComparisonSampler)) {
                param.kind = ParamKind::Sampler;
                return self.memory(param, MemoryKind::Sampler, ty).map(Argument::Sampler);
            }
            if self.image(ty, false).is_some() || self.cx.holds_atomic(ty, span)? {
                return Err(Error::shader(
                    span,
                    "this can't be passed by value; take a texture as `&T`, and atomics as `&[T]`",
                ));
            }
            param.kind = ParamKind::Value;
            return self.memory(param, MemoryKind::Constant, ty).map(Argument::Value);
        };
        let is_mutable = ty.head() == Some(Head::Ref(Mutability::Mutable));
        if let Some(image) = self.image(pointee, is_mutable) {
            let is_storage = matches!(image.class, ImageClass::Storage { .. });
            if is_mutable && !is_storage || image.count.is_some_and(|count| is_storage || count == 0) {
                return Err(Error::shader(
                    span,
                    "take a texture, or an array of them, by `&`, and a storage image by itself",
                ));
            }
            param.kind = if is_storage { ParamKind::StorageImage { writable: is_mutable } } else { ParamKind::Texture };
            return self.memory(param, MemoryKind::Image(image), pointee).map(Argument::Reference);
        }
        if let (Some(Head::Slice), [element]) = (pointee.head(), pointee.args()) {
            param.kind = ParamKind::Slice(match self.cx.session.lang_of(element) {
                Some(LangItem::Atomic | LangItem::AtomicF32) => SliceUsage::Atomics,
                _ if is_mutable => SliceUsage::Write,
                _ if self.cx.holds_atomic(element, span)? => SliceUsage::HoldsAtomics,
                _ => SliceUsage::Read,
            });
            let memory = self.memory(param, MemoryKind::Slice { writable: param.kind.is_written() }, element)?;
            return self.sized(param).map(|()| Argument::Slice(memory));
        }
        if is_mutable || self.cx.holds_atomic(pointee, span)? {
            let name = self.cx.session.show(pointee);
            let access = if is_mutable { "&mut " } else { "&" };
            return Err(Error::shader(
                span,
                format!("a shader writes only to slices; take `{access}[{name}]`, or mark this `#[workgroup]`"),
            ));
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

    fn image(&self, ty: &Ty, writable: bool) -> Option<ImageType> {
        if ty.head() == Some(Head::Array) {
            return Some(ImageType {
                count: ty.length(),
                ..self.image(&ty.args()[0], writable).filter(|inner| inner.count.is_none())?
            });
        }
        let (class, component) = match (self.cx.session.lang_of(ty)?, ty.args()) {
            (LangItem::Texture, [_, component]) => (ImageClass::Sampled, component.scalar()?),
            (LangItem::DepthTexture, _) => (ImageClass::Depth, Scalar::F32),
            (LangItem::StorageImage, [_, format]) if let [component, Ty::Number(format)] = format.args() => {
                (ImageClass::Storage { format: *format as u32, writable }, component.scalar()?)
            }
            _ => return None,
        };
        let dimension = Dimension::named(&self.cx.session.show(&ty.args()[0]))?;
        Some(ImageType { dimension, component, class, count: None })
    }

    fn spec(&mut self, ty: &Ty, param: &mut Param) -> Result<()> {
        let message =
            "a specialization constant is a `bool` or a number of fixed width; pass anything else without `#[spec]`";
        let scalar = ty
            .scalar()
            .filter(|scalar| scalar.machine() == *scalar && scalar.bits() <= 64)
            .ok_or_else(|| Error::shader(param.span, message))?;
        let id = self.interface.spec_id(self.interface.params.len());
        param.kind = ParamKind::Spec;
        param.layout = Some(self.cx.layout_of(ty, param.span)?);
        self.interface.inputs.push(Port { ty: Type::Scalar(scalar), kind: PortKind::Spec { id }, span: param.span });
        Ok(())
    }

    fn workgroup(&mut self, role: &Attribute, ty: &Ty, param: &mut Param) -> Result<Argument> {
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
        if self.cx.type_in_memory(pointee, param.span)?.has_pointer() {
            return Err(Error::shader(param.span, "workgroup memory can't hold references; hold indices"));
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
        if self.interface.value_fields().1 as usize > stage::push_constants(self.options.stage).len() {
            self.parameters_binding = free.next();
        }
    }
}

/// Whether it is a descriptor in the portable module.
fn has_binding(kind: ParamKind) -> bool {
    kind.is_descriptor() && !kind.is_vertex_buffer()
}
