//! Builds a pipeline.

use std::borrow::Cow;
use std::ffi::CString;
use std::sync::Arc;

use ash::vk::{self, DescriptorType as Type};
use shader_abi::proof::Facts;
use shader_abi::stage::{LAYERS_SPEC_ID, MOST_IN_A_COMMAND as STAGES};
use shader_abi::{ByStage, Quirk, spec_word_id};

use super::subgroups::Subgroups;
use super::{ArgKind, Call, Launch, limits, link, module, variants};
use crate::twin::{BlockPlace, EarlyTests, Param, ParamKind, Tables};
use crate::vulkan::driver::{Context, MemoryUse, Owned, RawBuffer};
use crate::{Device, Error, Stage};

/// What it takes to bind a pipeline. Its objects live as long as the device.
#[derive(Clone, Copy)]
pub struct Pipeline {
    pub handle: vk::Pipeline,
    pub point: vk::PipelineBindPoint,
    pub layout: vk::PipelineLayout,
    pub set_layout: vk::DescriptorSetLayout,
    pub descriptors: u32,
    /// Whether its descriptors are pushed, and not put in a set.
    pub pushes: bool,
    /// For each stage, whether its module has the report buffer.
    pub reports: [bool; STAGES],
    /// For each stage, what it has been told.
    pub facts: [Facts; STAGES],
    pub has_storage_images: bool,
    /// Whether it depends on specialization constants, or on the length of a slice of textures.
    pub is_specialized: bool,
    /// For each stage that has tables, their buffer.
    pub tables: [vk::Buffer; STAGES],
}

pub struct Built {
    pub pipeline: Pipeline,
    _objects: (Owned<vk::Pipeline>, Owned<vk::PipelineLayout>, Owned<vk::DescriptorSetLayout>),
    _tables: Vec<RawBuffer>,
}

/// What a pipeline's creation starts from.
pub struct Parts<'a> {
    pub device: &'a ash::Device,
    pub cache: vk::PipelineCache,
    pub layout: vk::PipelineLayout,
    pub stages: &'a [vk::PipelineShaderStageCreateInfo<'a>],
}

pub type Created = Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;

/// The id, the bits and the size of each specialization constant.
#[inline]
pub fn specialization(call: Call<'_>) -> impl Iterator<Item = (u32, u64, usize)> {
    call.params().filter_map(|(param, arg, _)| match (param.kind, *arg) {
        (ParamKind::Spec, ArgKind::Value(value)) => {
            Some((param.binding, value.scalar(), if value.is_bool() { 4 } else { value.size }))
        }
        _ => None,
    })
}

pub fn stage_flags(stage: Stage) -> vk::ShaderStageFlags {
    use vk::ShaderStageFlags as Flags;
    ByStage {
        compute: Flags::COMPUTE,
        vertex: Flags::VERTEX,
        fragment: Flags::FRAGMENT,
        task: Flags::TASK_EXT,
        mesh: Flags::MESH_EXT,
    }
    .of(stage)
}

/// One stage's module, which the device is known to take.
struct Checked<'a> {
    call: Call<'a>,
    stage: vk::ShaderStageFlags,
    words: Cow<'static, [u32]>,
    reports: bool,
    subgroups: Subgroups,
    name: CString,
    constants: Vec<vk::SpecializationMapEntry>,
    constant_bytes: Vec<u8>,
}

impl<'a> Checked<'a> {
    fn new(context: &Context, call: Call<'a>, facts: Facts, launch: &Launch<'_>) -> Result<Self, Error> {
        let twin = call.twin;
        let shader = call.name();
        let stage = stage_flags(call.twin.layout.stage);
        let subject = format_args!("shader {shader}");

        let (can_store, feature) = ByStage {
            compute: (vk::TRUE, ""),
            vertex: (context.features.core.vertex_pipeline_stores_and_atomics, "`vertexPipelineStoresAndAtomics`"),
            fragment: (context.features.core.fragment_stores_and_atomics, "`fragmentStoresAndAtomics`"),
            task: (vk::TRUE, ""),
            mesh: (vk::TRUE, ""),
        }
        .of(twin.layout.stage);
        let is_silent = twin.silent_words.is_some() && can_store == vk::FALSE;
        let reports = twin.report.is_some() && !is_silent;
        let stores = twin.params.iter().any(|param| param.kind.is_written());
        context.require(can_store == vk::TRUE || !(stores || reports), subject, feature)?;
        if is_silent {
            log::warn!(
                "shader {shader} can't report panics or print, since {} lacks {feature}",
                context.adapter.info.name
            );
        }

        let (variant, mut words) = variants::choose(context, twin, is_silent, &subject)?;
        limits::check_shape(context.limits(), (twin, &variant), &subject)?;
        limits::check_mesh_stage(context, (twin, &variant), &subject)?;
        limits::check_nesting(context, &variant, &subject)?;
        // It would give every invocation the size of one texture, and the twin's way around that needs their number.
        let may_mix_sizes = context.adapter.has(Quirk::SwiftShader)
            && twin.params.iter().any(|param| param.count == 0)
            && module::declares(&words, spirv::Capability::ImageQuery);
        context.require(!may_mix_sizes, subject, "`size` or `load` beside a slice of textures")?;
        let subgroups = Subgroups::of(context, twin, &words, &subject)?;
        let tests_early = match twin.early_tests {
            EarlyTests::Never => false,
            EarlyTests::UnlessDepthIsWritten => !launch.writes_depth,
            EarlyTests::Always => true,
        };
        if reports && tests_early {
            module::add_early_tests(words.to_mut());
        }

        let mut constants = Vec::new();
        let mut constant_bytes = Vec::new();
        let quirks = Quirk::ALL.into_iter().filter(|quirk| twin.proof.is_some() && context.adapter.has(*quirk));
        let flags = quirks.map(Quirk::spec_id).chain(facts.iter().map(|fact| fact.spec_id()));
        let in_words = specialization(call)
            .flat_map(|(id, bits, _)| [0, 1].map(|word| (spec_word_id(id, word), bits >> (32 * word), 4)));
        let offered = specialization(call).chain(in_words).chain(flags.map(|id| (id, 1, 4)));
        let offered = offered.chain(twin.link.has_layer.then_some((LAYERS_SPEC_ID, launch.layers.into(), 4)));
        // SwiftShader hangs on a constant of less than a word, even if the module doesn't have it.
        let declared: Vec<_> = module::spec_ids(&words).collect();
        for (constant_id, bits, size) in offered.filter(|(id, ..)| declared.contains(id)) {
            constants.push(vk::SpecializationMapEntry { constant_id, offset: constant_bytes.len() as u32, size });
            constant_bytes.extend(bits.to_le_bytes());
        }
        let name = CString::new(shader).expect("a function's name has no NUL");
        Ok(Self { call, stage, words, reports, subgroups, name, constants, constant_bytes })
    }

    fn push_range(&self) -> Option<vk::PushConstantRange> {
        let block = self.call.twin.block;
        let BlockPlace::Push { offset } = block.place else { return None };
        (block.size > 0).then_some(vk::PushConstantRange { stage_flags: self.stage, offset, size: block.size })
    }

    fn module(&self, context: &Arc<Context>) -> Result<Owned<vk::ShaderModule>, Error> {
        let info = vk::ShaderModuleCreateInfo::default().code(&self.words);
        // SAFETY: whoever made the call vouched for the module, and the device has all that it declares.
        let module = Owned::new(context, unsafe { context.device.create_shader_module(&info, None) })?;
        // SAFETY: the module is new.
        unsafe { context.name(*module, self.call.name()) };
        Ok(module)
    }
}

/// The descriptors that a pipeline has for a parameter. Those of a slice of textures are rounded up, so that a growing one
/// needs few pipelines.
#[inline]
pub fn descriptor_count(param: &Param, arg: &ArgKind<'_>, limits: &vk::PhysicalDeviceLimits) -> u32 {
    let (0, ArgKind::Images { list, .. }) = (param.count, arg) else { return param.count };
    let len = u32::try_from(list.len().max(1)).unwrap_or(u32::MAX);
    let roomy = limits.max_per_stage_descriptor_sampled_images.min(limits.max_per_stage_descriptor_samplers) / 4;
    len.checked_next_power_of_two().filter(|rounded| *rounded <= roomy).unwrap_or(len)
}

/// Those of each slice of textures.
#[inline]
pub fn capacities(call: Call<'_>, limits: &vk::PhysicalDeviceLimits) -> impl Iterator<Item = u32> {
    call.params().filter(|(param, ..)| param.count == 0).map(|(param, arg, _)| descriptor_count(param, arg, limits))
}

/// The descriptors of one stage.
pub fn descriptors(
    call: Call<'_>,
    limits: &vk::PhysicalDeviceLimits,
    reports: bool,
) -> impl Iterator<Item = vk::DescriptorSetLayoutBinding<'static>> {
    let twin = call.twin;
    let params = call.params().filter_map(|(param, arg, _)| {
        let descriptor_type = match param.kind {
            ParamKind::Builtin | ParamKind::Varyings | ParamKind::Workgroup => return None,
            ParamKind::Value | ParamKind::Spec => return None,
            ParamKind::Slice(_) => Type::STORAGE_BUFFER,
            ParamKind::Uniform => Type::UNIFORM_BUFFER,
            ParamKind::Texture => Type::SAMPLED_IMAGE,
            ParamKind::StorageImage { .. } => Type::STORAGE_IMAGE,
            ParamKind::Sampler => Type::SAMPLER,
            ParamKind::CombinedTexture => Type::COMBINED_IMAGE_SAMPLER,
            ParamKind::RayScene => Type::ACCELERATION_STRUCTURE_KHR,
        };
        Some((param.binding, descriptor_type, descriptor_count(param, arg, limits)))
    });
    let block = match twin.block.place {
        BlockPlace::Uniform { binding } => Some((binding, Type::UNIFORM_BUFFER, 1)),
        BlockPlace::Push { .. } => None,
    };
    let report = twin.report.as_ref().filter(|_| reports).map(|report| (report.binding, Type::STORAGE_BUFFER, 1));
    let tables = twin.tables.as_ref().map(|tables| (tables.binding, Type::STORAGE_BUFFER, 1));
    params.chain(block).chain(report).chain(tables).map(|(binding, descriptor_type, descriptor_count)| {
        vk::DescriptorSetLayoutBinding {
            binding,
            descriptor_type,
            descriptor_count,
            stage_flags: stage_flags(twin.layout.stage),
            ..Default::default()
        }
    })
}

fn upload(context: &Arc<Context>, tables: &Tables) -> Result<RawBuffer, Error> {
    let mut bytes = Vec::new();
    for table in tables.contents {
        bytes.extend_from_slice(table);
        bytes.resize(bytes.len().next_multiple_of(4), 0);
    }
    let buffer = RawBuffer::new(context, bytes.len().max(4) as u64, MemoryUse::Tables)?;
    // SAFETY: the buffer is new, mapped and this long.
    unsafe { buffer.host().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    Ok(buffer)
}

#[cold]
pub fn build(
    gpu: &Device,
    calls: &[Call<'_>],
    facts: [Facts; STAGES],
    launch: &Launch<'_>,
    create: &dyn Fn(Parts<'_>) -> Created,
) -> Result<Built, Error> {
    let (context, device) = (gpu.context(), &gpu.context().device);
    link::check(calls)?;
    let stages = calls.iter().zip(facts).map(|(&call, facts)| Checked::new(context, call, facts, launch));
    let stages = stages.collect::<Result<Vec<_>, _>>()?;
    let set: Vec<_> =
        stages.iter().flat_map(|stage| descriptors(stage.call, context.limits(), stage.reports)).collect();
    let allowed = (context.limits(), context.adapter.v11.max_per_set_descriptors);
    for Checked { call, stage, .. } in &stages {
        limits::check_descriptors(allowed, &set, (call.twin, *stage), &format_args!("shader {}", call.name()))?;
    }
    limits::check_scenes(context, &set)?;
    let descriptors = set.iter().map(|binding| binding.descriptor_count).sum();
    let pushes =
        context.push_descriptors.is_some() && (1..=context.adapter.max_push_descriptors).contains(&descriptors);

    let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&set);
    if pushes {
        info = info.flags(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR);
    }
    // SAFETY: no two stages share a binding, and the counts are within the limits.
    let set_layout = Owned::new(context, unsafe { device.create_descriptor_set_layout(&info, None) })?;
    let sets = [*set_layout];
    let ranges = stages.iter().filter_map(Checked::push_range).collect::<Vec<_>>();
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&ranges);
    // SAFETY: each stage has one range at most, within the limit.
    let layout = Owned::new(context, unsafe { device.create_pipeline_layout(&info, None) })?;

    let modules = stages.iter().map(|stage| stage.module(context)).collect::<Result<Vec<_>, _>>()?;
    let constants: Vec<_> = stages
        .iter()
        .map(|stage| vk::SpecializationInfo::default().map_entries(&stage.constants).data(&stage.constant_bytes))
        .collect();
    let size_of_stage = |stage: &Checked<'_>| {
        let info = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
        stage.subgroups.required_size.map(|size| info.required_subgroup_size(size))
    };
    let mut sizes: Vec<_> = stages.iter().map(size_of_stage).collect();
    let infos: Vec<_> = (stages.iter().zip(&modules).zip(&constants).zip(&mut sizes))
        .map(|(((stage, module), constants), size)| {
            let info = vk::PipelineShaderStageCreateInfo::default().flags(stage.subgroups.flags);
            let mut info = info.stage(stage.stage).module(**module).name(&stage.name);
            if let Some(size) = size {
                info = info.push_next(size);
            }
            if stage.constants.is_empty() { info } else { info.specialization_info(constants) }
        })
        .collect();
    let created = create(Parts { device, cache: *gpu.pipeline_cache().handle, layout: *layout, stages: &infos });
    let handle = Owned::new(context, created.map(|pipelines| pipelines[0]).map_err(|(_, result)| result))?;
    // SAFETY: the pipeline is new.
    unsafe { context.name(*handle, &calls.iter().map(|call| call.name()).collect::<Vec<_>>().join(" + ")) };

    let mut tables = [vk::Buffer::null(); STAGES];
    let mut buffers = Vec::new();
    for (handle, call) in tables.iter_mut().zip(calls) {
        if let Some(contents) = &call.twin.tables {
            let buffer = upload(context, contents)?;
            *handle = *buffer.handle;
            buffers.push(buffer);
        }
    }

    let computes = calls[0].twin.layout.stage == Stage::Compute;
    let pipeline = Pipeline {
        handle: *handle,
        point: if computes { vk::PipelineBindPoint::COMPUTE } else { vk::PipelineBindPoint::GRAPHICS },
        layout: *layout,
        set_layout: *set_layout,
        descriptors,
        pushes,
        reports: std::array::from_fn(|index| stages.get(index).is_some_and(|stage| stage.reports)),
        facts,
        is_specialized: calls
            .iter()
            .flat_map(|call| call.twin.params)
            .any(|param| param.kind == ParamKind::Spec || param.count == 0),
        has_storage_images: set.iter().any(|binding| binding.descriptor_type == Type::STORAGE_IMAGE),
        tables,
    };
    Ok(Built { pipeline, _objects: (handle, layout, set_layout), _tables: buffers })
}
