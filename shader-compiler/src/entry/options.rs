//! The options of `#[shader(...)]`.

use std::ops::Range;
use std::str::FromStr;

use shader_abi::{Stage, stage};
use shader_spirv::{SpirVCapability, Version};

use crate::diagnostic::{Error, Result, Span};
use crate::emit::Floats;
use crate::infer::Session;
use crate::infer::ty::{Args, Ty};
use crate::parse::ast::{Attribute, ItemId, Literal, Type, TypeKind};
use crate::specialize::{Bounds, evaluate_integer};

/// The options of one instance.
pub struct Options {
    pub stage: Stage,
    pub workgroup_size: [u32; 3],
    pub subgroup_size: Option<u32>,
    /// `None` stands for the earliest from 1.3 on that has all that the shader uses.
    pub version: Option<Version>,
    /// The bytes that the portable module must keep to, if any are given.
    pub push_constants: Option<Range<u32>>,
    pub webgpu: bool,
    /// `None` allows any.
    pub capabilities: Option<Vec<SpirVCapability>>,
    pub bounds: Bounds,
    pub floats: Floats,
    pub zeroing: Zeroing,
    pub report: bool,
    pub debug_info: bool,
    pub flip_y: bool,
    pub clamp_depth: bool,
    /// The generic arguments of the instance that they are for.
    pub args: Args,
}

/// How workgroup memory gets its zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Zeroing {
    Polyfill,
    Native,
    None,
}

const NAMES: &str = "`workgroup_size`, `subgroup_size`, `spirv`, `capabilities`, `bounds`, `float`, `workgroup_memory`, \
                     `report`, `debug_info`, `flip_y`, `clamp_depth`, `push_constants`, `webgpu`, `instances` and `unsafe`";

fn one_of<T: Copy>(option: &Attribute, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|(name, _)| matches!(&option.value, Some(Literal::Str(text)) if **text == **name));
    chosen.map(|(_, value)| *value).ok_or_else(|| {
        let forms: Vec<_> = choices.iter().map(|(name, _)| format!("`\"{name}\"`")).collect();
        let unchecked = match &*option.name {
            "bounds" if choices.len() > 1 => "; for no checks, write `unsafe(bounds = \"unchecked\")`",
            "workgroup_memory" if choices.len() > 1 => {
                "; for no zeros, write `unsafe(workgroup_memory = \"uninitialized\")`"
            }
            _ => "",
        };
        Error::shader(option.span, format!("`{}` takes a string: {}{unchecked}", option.name, forms.join(", ")))
    })
}

fn flag(option: &Attribute) -> Result<bool> {
    match option.value {
        None if option.arguments.is_empty() => Ok(true),
        Some(Literal::Bool(value)) => Ok(value),
        _ => Err(Error::shader(option.span, format!("`{}` takes `true` or `false`", option.name))),
    }
}

impl Options {
    /// Those of each instance that the entry point itself lists.
    pub fn listed(session: &mut Session, root: ItemId, written: &[Attribute]) -> Result<Vec<Self>> {
        let item = session.program.item(root);
        let all = match written.iter().skip(1).find(|option| &*option.name == "instances") {
            Some(list) => list.arguments.iter().map(|it| instance(session, root, it)).collect::<Result<_>>()?,
            None if item.generics.is_empty() => vec![Args::default()],
            None => {
                Self::parse(session, root, written, None)?;
                let message = "a generic entry point must list its arguments; add `instances(f32, u32)` or \
                               `instances(<f32, 4>)`, or `instances()` to leave that to `#[shader(instance)]`";
                return Err(Error::shader(item.span, message));
            }
        };
        if all.is_empty() {
            Self::parse(session, root, written, None)?;
        }
        all.into_iter().map(|args| Self::parse(session, root, written, Some(args))).collect()
    }

    /// Without `args`, it checks only the options that can't depend on them.
    pub fn parse(session: &mut Session, root: ItemId, written: &[Attribute], args: Option<Args>) -> Result<Self> {
        let first = written.first().ok_or_else(|| Error::bug(Span::LIBRARY, "an entry point has no options"))?;
        let message = "the first option is the stage: `compute`, `vertex`, `fragment`, `task` or `mesh`";
        let stage = stage::named(&first.name).ok_or_else(|| Error::shader(first.span, message))?;
        if first.value.is_some() || !first.arguments.is_empty() {
            return Err(Error::shader(
                first.span,
                format!("`{}` takes no arguments; put other options after a comma", first.name),
            ));
        }
        let has_args = args.is_some();
        let mut options = Self {
            stage,
            workgroup_size: [1; 3],
            subgroup_size: None,
            version: None,
            push_constants: None,
            webgpu: false,
            capabilities: None,
            bounds: Bounds::Skip,
            floats: Floats::Ordered,
            zeroing: Zeroing::Polyfill,
            report: true,
            debug_info: false,
            flip_y: false,
            clamp_depth: false,
            args: args.unwrap_or_default(),
        };
        let mut seen = Vec::new();
        for outer in &written[1..] {
            let is_unsafe = &*outer.name == "unsafe";
            for option in if is_unsafe { &outer.arguments[..] } else { std::slice::from_ref(outer) } {
                if seen.contains(&&option.name) {
                    return Err(Error::shader(option.span, format!("`{}` is given twice; remove one", option.name)));
                }
                seen.push(&option.name);
                if is_unsafe {
                    options.set_unsafe(option)?;
                } else if has_args || !matches!(&*option.name, "workgroup_size" | "subgroup_size") {
                    options.set(session, root, option)?;
                }
            }
        }
        if stage::has_workgroups(stage) && !seen.iter().any(|name| &***name == "workgroup_size") {
            let message = format!("a {} shader needs a size; add `workgroup_size(64)`", stage::name(stage));
            return Err(Error::shader(first.span, message));
        }
        Ok(options)
    }

    /// The portable module's bytes of the push constants.
    pub fn push_range(&self) -> Range<u32> {
        self.push_constants.clone().unwrap_or(stage::push_constants(self.stage))
    }

    fn set_unsafe(&mut self, option: &Attribute) -> Result<()> {
        match &*option.name {
            "bounds" => self.bounds = one_of(option, &[("unchecked", Bounds::Unchecked)])?,
            "workgroup_memory" => self.zeroing = one_of(option, &[("uninitialized", Zeroing::None)])?,
            _ => {
                return Err(Error::shader(option.span, "only `bounds` and `workgroup_memory` go inside `unsafe(...)`"));
            }
        }
        Ok(())
    }

    fn set(&mut self, session: &mut Session, root: ItemId, option: &Attribute) -> Result<()> {
        let is_like = |only| match only {
            Stage::Compute => stage::has_workgroups(self.stage) && &*option.name != "subgroup_size",
            Stage::Vertex => self.stage == Stage::Mesh,
            _ => false,
        };
        let only_in = |only| match self.stage == only || is_like(only) {
            true => Ok(()),
            false => Err(Error::shader(
                option.span,
                format!("`{}` is for {} shaders; remove it", option.name, stage::name(only)),
            )),
        };
        match &*option.name {
            "workgroup_size" => {
                only_in(Stage::Compute)?;
                self.workgroup_size = workgroup_size(session, (root, &self.args), option)?;
            }
            "subgroup_size" => {
                only_in(Stage::Compute)?;
                self.subgroup_size = Some(subgroup_size(session, (root, &self.args), option)?);
            }
            "spirv" => {
                let names = ["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"];
                let versions: Vec<_> = names.into_iter().zip((0..).map(|minor| Version::new(1, minor))).collect();
                self.version = Some(one_of(option, &versions)?);
            }
            "capabilities" if option.value.is_none() => {
                let unknown = |it: &Attribute| {
                    Error::shader(it.span, format!("SPIR-V has no capability `{}`; write one such as `Int64`", it.name))
                };
                let parse = |it: &Attribute| SpirVCapability::from_str(&it.name).map_err(|_| unknown(it));
                self.capabilities = Some(option.arguments.iter().map(parse).collect::<Result<_>>()?);
            }
            "capabilities" => {
                return Err(Error::shader(option.span, "write a list, as in `capabilities(Int64, Float64)`"));
            }
            "bounds" => self.bounds = one_of(option, &[("skip", Bounds::Skip), ("clamp", Bounds::Clamp)])?,
            "float" => {
                self.floats =
                    one_of(option, &[("ordered", Floats::Ordered), ("exact", Floats::Exact), ("fast", Floats::Fast)])?
            }
            "workgroup_memory" => {
                only_in(Stage::Compute)?;
                self.zeroing = one_of(option, &[("polyfill", Zeroing::Polyfill), ("native", Zeroing::Native)])?;
            }
            "push_constants" => self.push_constants = Some(push_constants(session, (root, &self.args), option)?),
            "webgpu" => self.webgpu = flag(option)?,
            "report" => self.report = flag(option)?,
            "debug_info" => self.debug_info = flag(option)?,
            "flip_y" => self.flip_y = only_in(Stage::Vertex).and_then(|()| flag(option))?,
            "clamp_depth" => self.clamp_depth = only_in(Stage::Fragment).and_then(|()| flag(option))?,
            "instances" => {}
            name => {
                return Err(Error::shader(
                    option.span,
                    format!("there is no option `{name}`; the options are {NAMES}"),
                ));
            }
        }
        Ok(())
    }
}

/// A type or a constant that stands in the item `owner`, and names none of its parameters.
pub fn concrete(session: &mut Session, owner: ItemId, written: &Type) -> Result<Ty> {
    let mut infer = session.concrete(owner);
    let ty = infer.written_type(written)?;
    infer.simplified(&ty, written.span)
}

/// A number in an attribute of an entry point, which may depend on its generic arguments.
pub fn number(session: &mut Session, (root, args): (ItemId, &Args), written: &Attribute) -> Result<i128> {
    let missing = || Error::shader(written.span, "expected a number, or a constant");
    let ty = written.ty.as_ref().ok_or_else(missing)?;
    let value = match ty.kind {
        TypeKind::Constant(id) => return evaluate_integer(session, id, args),
        TypeKind::Param(index) => args[index as usize].clone(),
        _ => concrete(session, root, ty)?,
    };
    if let Ty::Number(number) = value { Ok(number) } else { Err(missing()) }
}

fn push_constants(session: &mut Session, instance: (ItemId, &Args), option: &Attribute) -> Result<Range<u32>> {
    if let [range] = &option.arguments[..]
        && let [start, end] = &range.arguments[..]
        && let (start @ 0.., end @ ..=0xFFFF) = (number(session, instance, start)?, number(session, instance, end)?)
        && start <= end
        && (start | end) % 4 == 0
    {
        return Ok(start as u32..end as u32);
    }
    let message = "`push_constants` takes a range of bytes whose ends are multiples of 4 below 65536, as in `push_constants(0..128)`";
    Err(Error::shader(option.span, message))
}

fn subgroup_size(session: &mut Session, instance: (ItemId, &Args), option: &Attribute) -> Result<u32> {
    if let [written] = &option.arguments[..]
        && let size @ (4 | 8 | 16 | 32 | 64 | 128) = number(session, instance, written)?
    {
        return Ok(size as u32);
    }
    Err(Error::shader(option.span, "`subgroup_size` takes a power of two from 4 to 128, as in `subgroup_size(32)`"))
}

fn workgroup_size(session: &mut Session, instance: (ItemId, &Args), option: &Attribute) -> Result<[u32; 3]> {
    if !(1..=3).contains(&option.arguments.len()) {
        return Err(Error::shader(
            option.span,
            "`workgroup_size` takes one to three numbers, as in `workgroup_size(8, 8)`",
        ));
    }
    let mut size = [1; 3];
    for (axis, written) in size.iter_mut().zip(&option.arguments) {
        *axis = match number(session, instance, written)? {
            number @ 1..=0xFFFF => number as u32,
            _ => {
                return Err(Error::shader(
                    written.span,
                    "a workgroup's size must be from 1 to 65535; 64 suits most work",
                ));
            }
        };
    }
    match size.into_iter().try_fold(1, u32::checked_mul) {
        Some(..=0xFFFF) => Ok(size),
        _ => Err(Error::shader(option.span, "no device has workgroups this large; keep the product to 1024 or less")),
    }
}

fn instance(session: &mut Session, root: ItemId, written: &Attribute) -> Result<Args> {
    let parts = if written.ty.is_some() { std::slice::from_ref(written) } else { &written.arguments };
    let count = session.program.item(root).generics.len();
    if parts.len() != count {
        return Err(Error::shader(
            written.span,
            format!("the function has {count} generic parameters; give one argument for each, as in `<f32, 4>`"),
        ));
    }
    let argument = |part: &Attribute| {
        let ty = part.ty.as_ref().ok_or_else(|| Error::shader(part.span, "expected a type or a constant"))?;
        concrete(session, root, ty)
    };
    parts.iter().map(argument).collect()
}
