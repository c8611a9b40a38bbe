//! A device that keeps the driver's statistics of each pipeline. The runtime adopts it, and is none the wiser: the two
//! functions that create pipelines are wrapped.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::CStr;

use shader_runtime::ash::{self, ext, khr, vk};
use shader_runtime::half::f16;
use shader_runtime::{Device, RawDevice};
use shader_workloads::Result;

const CAPTURE: vk::PipelineCreateFlags = vk::PipelineCreateFlags::from_raw(
    vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR.as_raw()
        | vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR.as_raw(),
);

thread_local! {
    static DRIVER: Cell<Option<(vk::PFN_vkCreateComputePipelines, vk::PFN_vkCreateGraphicsPipelines)>> = const { Cell::new(None) };
    static EXECUTABLES: Cell<Option<khr::pipeline_executable_properties::Device>> = const { Cell::new(None) };
    /// What the driver said of each pipeline, which may be gone by now.
    static REPORTS: RefCell<Vec<Result<Report>>> = const { RefCell::new(Vec::new()) };
}

pub struct Report {
    pub statistics: HashMap<String, f64>,
    pub assembly: String,
}

macro_rules! wrappers {
    ($($name:ident($info:ident) = $real:tt;)*) => {$(
        /// Creates one pipeline, as the runtime and the benchmarks always do.
        unsafe extern "system" fn $name(
            device: vk::Device,
            _: vk::PipelineCache,
            _: u32,
            info: *const vk::$info<'_>,
            allocator: *const vk::AllocationCallbacks<'_>,
            pipeline: *mut vk::Pipeline,
        ) -> vk::Result {
            let create = DRIVER.get().expect("the device is open on this thread").$real;
            // SAFETY: the caller vouches for the arguments, and the device has the extension of the flags.
            unsafe {
                let info = (*info).flags((*info).flags | CAPTURE);
                let result = create(device, vk::PipelineCache::null(), 1, &info, allocator, pipeline);
                let said = result.result().map_err(Into::into).and_then(|()| report(*pipeline));
                REPORTS.with_borrow_mut(|reports| reports.push(said));
                result
            }
        }
    )*};
}

wrappers! {
    create_compute(ComputePipelineCreateInfo) = 0;
    create_graphics(GraphicsPipelineCreateInfo) = 1;
}

/// Runs `work` on a new device, and returns what the driver said of each pipeline that it built.
pub fn pipelines(work: impl FnOnce(&Device) -> Result) -> Result<Vec<Report>> {
    let host = Device::new()?;
    let raw = host.raw();
    let (mut v11, mut v12) =
        (vk::PhysicalDeviceVulkan11Features::default(), vk::PhysicalDeviceVulkan12Features::default());
    let mut executables = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default();
    let mut features =
        vk::PhysicalDeviceFeatures2::default().push_next(&mut v11).push_next(&mut v12).push_next(&mut executables);
    let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(raw.queue_family).queue_priorities(&[0.5])];
    let mut extensions = vec![khr::pipeline_executable_properties::NAME.as_ptr(), khr::push_descriptor::NAME.as_ptr()];
    let mut matrices = vk::PhysicalDeviceCooperativeMatrixFeaturesKHR::default();
    let mut subgroups = vk::PhysicalDeviceSubgroupSizeControlFeatures::default();
    if host.has_cooperative_matrices::<f16, f32>([16; 3]) {
        extensions.extend([khr::cooperative_matrix::NAME, ext::subgroup_size_control::NAME].map(CStr::as_ptr));
        features = features.push_next(&mut matrices).push_next(&mut subgroups);
    }
    // SAFETY: the device is made with what the driver offers, and is destroyed after all that was made from it.
    unsafe {
        raw.instance.get_physical_device_features2(raw.physical_device, &mut features);
        features.features.robust_buffer_access = vk::FALSE;
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        let info = info.push_next(&mut features);
        let real = raw.instance.create_device(raw.physical_device, &info, None)?;
        DRIVER.set(Some((real.fp_v1_0().create_compute_pipelines, real.fp_v1_0().create_graphics_pipelines)));
        EXECUTABLES.set(Some(khr::pipeline_executable_properties::Device::new(&raw.instance, &real)));
        let functions = ash::DeviceFnV1_0 {
            create_compute_pipelines: create_compute,
            create_graphics_pipelines: create_graphics,
            ..real.fp_v1_0().clone()
        };
        let (v1_1, v1_2, v1_3) = (real.fp_v1_1().clone(), real.fp_v1_2().clone(), real.fp_v1_3().clone());
        let device = ash::Device::from_parts_1_3(real.handle(), functions, v1_1, v1_2, v1_3);
        let queue = real.get_device_queue(raw.queue_family, 0);
        let raw = RawDevice::new(raw.entry, raw.instance, raw.physical_device, device, raw.queue_family, queue);
        work(&Device::adopt(raw, &info)?)?;
        real.destroy_device(None);
    }
    REPORTS.take().into_iter().collect()
}

/// # Safety
///
/// The pipeline must be one of the open device's, made with `CAPTURE`.
unsafe fn report(pipeline: vk::Pipeline) -> Result<Report> {
    let driver = EXECUTABLES.take().ok_or("no device is open")?;
    EXECUTABLES.set(Some(driver.clone()));
    let mut report = Report { statistics: HashMap::new(), assembly: String::new() };
    // SAFETY: the caller vouches for the pipeline. Each value is read as its format says, and each text has its room.
    unsafe {
        let all = driver.get_pipeline_executable_properties(&vk::PipelineInfoKHR::default().pipeline(pipeline))?;
        let stages = vk::ShaderStageFlags::COMPUTE | vk::ShaderStageFlags::FRAGMENT;
        // Intel's has one for each width of vector.
        let first = all.iter().position(|it| it.stages.intersects(stages)).ok_or("the pipeline has no shader")?;
        let executable = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline).executable_index(first as u32);
        for statistic in driver.get_pipeline_executable_statistics(&executable)? {
            let value = match statistic.format {
                vk::PipelineExecutableStatisticFormatKHR::BOOL32 => statistic.value.b32.into(),
                vk::PipelineExecutableStatisticFormatKHR::INT64 => statistic.value.i64 as f64,
                vk::PipelineExecutableStatisticFormatKHR::UINT64 => statistic.value.u64 as f64,
                _ => statistic.value.f64,
            };
            let name = statistic.name_as_c_str()?.to_string_lossy();
            report.assembly += &format!("{name}: {value}\n");
            report.statistics.insert(name.into(), value);
        }
        let mut parts = driver.get_pipeline_executable_internal_representations(&executable)?;
        let mut texts: Vec<_> = parts.iter().map(|part| vec![0u8; part.data_size + 1]).collect();
        parts.iter_mut().zip(&mut texts).for_each(|(part, text)| part.p_data = text.as_mut_ptr().cast());
        let fill = driver.fp().get_pipeline_executable_internal_representations_khr;
        fill(driver.device(), &executable, &mut (parts.len() as u32), parts.as_mut_ptr()).result()?;
        for (part, text) in parts.iter().zip(&texts).filter(|(part, _)| part.is_text == vk::TRUE) {
            let [name, text] = [part.name_as_c_str()?, CStr::from_bytes_until_nul(text)?].map(CStr::to_string_lossy);
            report.assembly += &format!("\n=== {name}\n{text}");
        }
    }
    Ok(report)
}
