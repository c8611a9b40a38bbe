//! Compute shaders from other compilers.
//!
//! A module is given a twin's description, with its descriptors renumbered into set 0, and then runs like any other.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::MaybeUninit;
use std::path::Path;
use std::sync::Mutex;
use std::{fmt, fs};

use shader_spirv::{DescriptorCount, DescriptorKind, ExecutionModel, Reflection, SpirVType, Spirv, StorageClass};
use spirv::{Decoration, Op};

use super::error::Limit;
use super::shader::{Arg, ArgKind, Bindings, Blame, Call, instructions};
use super::{content, lock};
use crate::twin::{Block, BlockPlace, EarlyTests, GridFit, Param, ParamKind, Portion, SliceUsage, Twin};
use crate::{Buffer, BufferSlice, Device, DeviceCopy, Error, Grid, Layout, Stage};

/// A compute shader from another compiler, such as glslc, DXC or Slang, that takes buffers and push constants.
///
/// Each distinct module stays in memory until the process ends. Specialization constants keep their defaults.
///
/// ```no_run
/// use shader_runtime::{Kernel, KernelArg, prelude::*};
///
/// let (gpu, scale) = (Device::new()?, Kernel::load("scale.spv", "main")?);
/// let mut data = gpu.buffer(&[1.0f32; 64])?;
/// // SAFETY: we compiled the module, and it stays inside its buffer.
/// unsafe { scale.dispatch(&gpu, 64, &[KernelArg::write(&mut data), KernelArg::value(&2.0f32)])? };
/// # Ok::<(), shader_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Kernel {
    twin: &'static Twin,
    /// For each parameter, the least bytes that it takes.
    sizes: Vec<u64>,
}

/// One argument of a [`Kernel`].
pub struct KernelArg<'a>(Given<'a>);

enum Given<'a> {
    Buffer(Arg<'a>),
    Bytes(Vec<MaybeUninit<u8>>),
}

impl<'a> KernelArg<'a> {
    /// For a storage buffer that the module declares read-only.
    pub fn read<T>(buffer: impl Into<BufferSlice<'a, T>>) -> Self {
        Self(Given::Buffer(Arg::slice(buffer.into())))
    }

    /// For any storage buffer.
    pub fn write<T>(buffer: &'a mut Buffer<T>) -> Self {
        Self(Given::Buffer(Arg::slice_mut(buffer)))
    }

    /// For a uniform buffer, or the push constants. The value must have the module's layout.
    pub fn value<T: DeviceCopy>(value: &T) -> Self {
        Self(Given::Bytes(content::with_bytes(std::slice::from_ref(value), <[_]>::to_vec)))
    }
}

impl Kernel {
    /// Reads an entry point from a `.spv` file.
    pub fn load(path: impl AsRef<Path>, entry_point: &str) -> Result<Self, Error> {
        let loaded =
            fs::read(&path).map_err(|error| error.to_string()).and_then(|bytes| Self::read(&bytes, entry_point));
        loaded.map_err(|reason| Error::File { path: path.as_ref().into(), reason })
    }

    /// Reads an entry point from the bytes of a module, in either byte order.
    pub fn from_bytes(bytes: &[u8], entry_point: &str) -> Result<Self, Error> {
        Self::read(bytes, entry_point).map_err(Error::argument)
    }

    fn read(bytes: &[u8], name: &str) -> Result<Self, String> {
        let damaged = |error| format!("this is not a sound SPIR-V module ({error}); compile it again");
        let module = Spirv::from_bytes(bytes).map_err(damaged)?;
        let computes = || module.iter_entry_point().filter(|entry| entry.model == ExecutionModel::GLCompute);
        let entry = computes().find(|entry| entry.name == name).ok_or_else(|| {
            let names: Vec<_> = computes().map(|entry| &entry.name).collect();
            format!("the module has no compute shader named `{name}`; its compute shaders are {names:?}")
        })?;
        let reflection = module.reflect(entry).map_err(damaged)?;
        let workgroup_size = reflection.workgroup_size.filter(|size| !size.contains(&0));
        let workgroup_size = workgroup_size.ok_or("the shader has no workgroup size; give it one")?;
        let mut words = module.to_words();
        let params = parameters(&reflection, &mut words)?;
        let shared = reflection.other_variables.iter().filter(|found| found.storage_class == StorageClass::Workgroup);
        let workgroup_bytes = shared.map(|found| unpadded_size(&found.ty)).fold(0, u64::saturating_add);
        let push_bytes = reflection.push_constants.map_or(0, |push| push.range.end.min(1 << 30).next_multiple_of(4));

        static LOADED: Mutex<BTreeMap<u128, &Twin>> = Mutex::new(BTreeMap::new());
        let half = |salt: u8| {
            let mut hasher = DefaultHasher::new();
            (salt, name, bytes).hash(&mut hasher);
            u128::from(hasher.finish())
        };
        let id = half(0) << 64 | half(1);
        let sizes = params.iter().map(|found| found.size).collect();
        let twin = *lock(&LOADED).entry(id).or_insert_with(|| {
            let params = (0..).zip(params).map(|(binding, Parameter { name, kind, .. })| {
                let offset = if kind == ParamKind::Value { 0 } else { Bindings::EXACT };
                Param { name: name.leak(), kind, portion: Portion::Whole, size: None, binding, count: 1, offset }
            });
            Box::leak(Box::new(Twin {
                layout: Layout::__new(name.to_owned().leak(), Stage::Compute, None, &[], &[], &[], &[], &[]),
                id,
                words: words.leak(),
                silent_words: None,
                variants: &[],
                workgroup_size,
                grid_fit: GridFit::RoundedUp,
                workgroup_bytes: workgroup_bytes.try_into().unwrap_or(u32::MAX),
                link: crate::twin::Link::NONE,
                nesting: 0,
                params: params.collect::<Vec<_>>().leak(),
                block: Block {
                    size: push_bytes,
                    place: BlockPlace::Push { offset: 0 },
                    base_workgroup: None,
                    total_workgroups: None,
                },
                report: None,
                tables: None,
                proof: None,
                early_tests: EarlyTests::Never,
                simulation: None,
                recipe: None,
            }))
        });
        Ok(Self { twin, sizes })
    }

    /// The invocations in a workgroup.
    pub fn workgroup_size(&self) -> [u32; 3] {
        self.twin.workgroup_size
    }

    /// Queues it, with an argument for each descriptor that it uses, by set and then by binding, and last one for its
    /// push constants if it has any.
    ///
    /// Their number, kinds and sizes are checked, as are the features and limits that the module needs. A grid is not
    /// split, and a slice must start at a multiple of `minStorageBufferOffsetAlignment` bytes.
    ///
    /// # Safety
    ///
    /// The module must be valid for Vulkan 1.2, as `spirv-val` can tell, and free of undefined behaviour on these
    /// arguments: nothing checks its indices.
    pub unsafe fn dispatch(&self, gpu: &Device, grid: impl Grid, args: &[KernelArg<'_>]) -> Result<(), Error> {
        let twin = self.twin;
        let shader = self.twin.layout.entry_point;
        gpu.require_vulkan(format_args!("shader {shader}, which is from another compiler,"))?;
        if args.len() != twin.params.len() {
            let given = args.len();
            let names = twin.params.iter().map(|param| param.name).collect::<Vec<_>>();
            return Err(Error::argument(format_args!(
                "shader {shader} was given {given} arguments, but takes {names:?}"
            )));
        }
        let groups = grid.workgroups(twin.workgroup_size)?;
        for (count, allowed) in groups.into_iter().zip(gpu.limits().max_compute_work_group_count) {
            Limit::new("maxComputeWorkGroupCount", allowed, "spread it over more axes")
                .check(count, format_args!("the grid of shader {shader}"))?;
        }
        let args =
            (0..args.len()).map(|index| self.check(gpu, index, &args[index].0)).collect::<Result<Vec<_>, _>>()?;
        gpu.run(Call { twin, args: &args }, groups, Blame::default())
    }

    fn check<'a>(&self, gpu: &Device, index: usize, given: &'a Given<'_>) -> Result<Arg<'a>, Error> {
        let param = &self.twin.params[index];
        let least = self.sizes[index];
        let limits = gpu.limits();
        let subject = format_args!("the argument `{}` of shader {}", param.name, self.twin.layout.entry_point);
        let refuse = |reason: fmt::Arguments<'_>| Err(Error::argument(format_args!("{subject} {reason}")));
        let (arg, bytes) = match (param.kind, given) {
            (ParamKind::Slice(usage), &Given::Buffer(arg @ Arg(ArgKind::Slice { span, exclusive }))) => {
                let offset = span.offset();
                let alignment = limits.min_storage_buffer_offset_alignment;
                if usage == SliceUsage::Write && !exclusive {
                    return refuse(format_args!("is not declared read-only; pass it with `KernelArg::write`"));
                } else if offset % alignment != 0 {
                    return refuse(format_args!("starts at byte {offset}; start it at a multiple of {alignment}"));
                }
                Limit::new(
                    "maxStorageBufferRange",
                    limits.max_storage_buffer_range,
                    "pass a part of the buffer at a time",
                )
                .check(span.bytes(), subject)?;
                (arg, span.bytes())
            }
            (ParamKind::Slice(_), _) => {
                return refuse(format_args!(
                    "is a storage buffer; pass it with `KernelArg::read` or `KernelArg::write`"
                ));
            }
            // What lies past the module's last member is the type's padding.
            (_, Given::Bytes(bytes)) if bytes.len() as u64 <= least.next_multiple_of(16) => {
                (Arg::bytes(&bytes[..bytes.len().min(least as usize)]), bytes.len() as u64)
            }
            (_, Given::Bytes(bytes)) => return refuse(format_args!("has {} bytes; pass {least}", bytes.len())),
            (_, Given::Buffer(_)) => return refuse(format_args!("is a value; pass it with `KernelArg::value`")),
        };
        if bytes < least { refuse(format_args!("has {bytes} bytes; pass at least {least}")) } else { Ok(arg) }
    }
}

/// The least that a type takes in workgroup memory, where it need have no layout.
fn unpadded_size(ty: &SpirVType) -> u64 {
    let times = |item, count: u32| unpadded_size(item).saturating_mul(count.into());
    match ty {
        SpirVType::Vector { element, count } => times(element, *count),
        SpirVType::Matrix { column_type, column_count } => times(column_type, *column_count),
        SpirVType::Struct(members) => members.iter().map(unpadded_size).fold(0, u64::saturating_add),
        _ => match ty.array_element().zip(ty.array_length()) {
            Some((item, count)) => times(item, count),
            None => ty.byte_size().unwrap_or(4),
        },
    }
}

struct Parameter {
    name: String,
    kind: ParamKind,
    size: u64,
}

/// Lists what the entry point takes, and gives each descriptor in `words` its place in that list as its binding.
fn parameters(reflection: &Reflection, words: &mut [u32]) -> Result<Vec<Parameter>, String> {
    let mut params = Vec::new();
    let mut numbers = BTreeMap::new();
    for (binding, aliases) in (0..).zip(reflection.bindings.chunk_by(|a, b| (a.set, a.binding) == (b.set, b.binding))) {
        let first = &aliases[0];
        let name = first.name.clone().filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("set {}, binding {}", first.set, first.binding));
        let usage = if aliases.iter().any(|alias| alias.writable) { SliceUsage::Write } else { SliceUsage::Read };
        let plain = aliases.iter().all(|alias| alias.kind == first.kind && alias.count == DescriptorCount::Fixed(1));
        let kind = match first.kind {
            DescriptorKind::StorageBuffer if plain => ParamKind::Slice(usage),
            DescriptorKind::UniformBuffer if plain => ParamKind::Uniform,
            kind => return Err(format!("`{name}` is a `{kind:?}` or an array; a kernel takes only single buffers")),
        };
        let size = aliases.iter().filter_map(|alias| alias.ty.byte_size()).fold(1, u64::max).min(1 << 60);
        params.push(Parameter { name, kind, size });
        numbers.extend(aliases.iter().map(|alias| (u32::from(alias.variable), binding)));
    }

    let changes: Vec<_> = instructions(words)
        .filter_map(|instruction| match (instruction.op?, instruction.operands) {
            (Op::Decorate, [id, decoration, number]) => match (Decoration::from_u32(*decoration)?, numbers.get(id)?) {
                (Decoration::DescriptorSet, _) => Some((words.element_offset(number)?, 0)),
                (Decoration::Binding, &binding) => Some((words.element_offset(number)?, binding)),
                _ => None,
            },
            _ => None,
        })
        .collect();
    if changes.len() != numbers.len() * 2 {
        return Err("the module sets its bindings through decoration groups; flatten them with `spirv-opt`".into());
    }
    changes.into_iter().for_each(|(at, number)| words[at] = number);

    params.extend(reflection.push_constants.as_ref().map(|push| Parameter {
        name: "push constants".into(),
        kind: ParamKind::Value,
        size: push.range.end.into(),
    }));
    Ok(params)
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kernel").field(&self.twin.layout.entry_point).finish()
    }
}

impl fmt::Debug for KernelArg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KernelArg").finish_non_exhaustive()
    }
}
