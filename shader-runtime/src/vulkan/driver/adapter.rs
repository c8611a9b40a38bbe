//! The devices that a machine has, and which one to take.

use std::ffi::CStr;
use std::fmt;

use ash::{ext, khr, vk};
use shader_abi::Quirk;

use super::Instance;
use crate::Error;

/// A device that [`Device::list`](crate::Device::list) found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// Its place in the list.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: DeviceKind,
    /// The driver's name and version.
    pub driver: String,
    /// The bytes of its largest heap of memory.
    pub memory: u64,
    /// The usual number of invocations in a subgroup.
    pub subgroup_size: u32,
}

/// What a device is. The kinds are ordered from the most preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A GPU with memory of its own.
    Discrete,
    /// A GPU that shares the host's memory.
    Integrated,
    /// A GPU seen from a virtual machine.
    Virtual,
    /// None of the others.
    Other,
    /// A driver that runs on the CPU, such as lavapipe.
    Cpu,
}

impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.driver)
    }
}

/// A physical device, and all that is known of it before it is opened.
pub struct Adapter {
    pub physical: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub core: vk::PhysicalDeviceProperties,
    pub v11: vk::PhysicalDeviceVulkan11Properties<'static>,
    pub v12: vk::PhysicalDeviceVulkan12Properties<'static>,
    pub max_push_descriptors: u32,
    /// Each of these three is all zeros without its extension.
    pub subgroup_sizes: vk::PhysicalDeviceSubgroupSizeControlProperties<'static>,
    pub meshes: vk::PhysicalDeviceMeshShaderPropertiesEXT<'static>,
    pub acceleration: vk::PhysicalDeviceAccelerationStructurePropertiesKHR<'static>,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub families: Vec<vk::QueueFamilyProperties>,
    extensions: Vec<vk::ExtensionProperties>,
}

fn text<E>(name: Result<&CStr, E>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

impl Adapter {
    /// # Safety
    ///
    /// `physical` must be from `instance`.
    pub unsafe fn new(instance: &Instance, physical: vk::PhysicalDevice) -> Result<Self, Error> {
        let raw = &instance.raw;
        // SAFETY: the caller vouches for the handle.
        let (core, memory, families, extensions) = unsafe {
            (
                raw.get_physical_device_properties(physical),
                raw.get_physical_device_memory_properties(physical),
                raw.get_physical_device_queue_family_properties(physical),
                raw.enumerate_device_extension_properties(physical)?,
            )
        };
        let name = text(core.device_name_as_c_str());
        if core.api_version < vk::API_VERSION_1_2 {
            let minor = vk::api_version_minor(core.api_version);
            return Err(Error::NoDevice { reason: format!("{name} has Vulkan 1.{minor}") });
        }

        let mut v11 = vk::PhysicalDeviceVulkan11Properties::default();
        let mut v12 = vk::PhysicalDeviceVulkan12Properties::default();
        let mut push = vk::PhysicalDevicePushDescriptorPropertiesKHR::default();
        let mut subgroup_sizes = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
        let mut meshes = vk::PhysicalDeviceMeshShaderPropertiesEXT::default();
        let mut acceleration = vk::PhysicalDeviceAccelerationStructurePropertiesKHR::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut v11).push_next(&mut v12);
        let has = |name| extensions.iter().any(|found| found.extension_name_as_c_str() == Ok(name));
        if has(khr::push_descriptor::NAME) {
            all = all.push_next(&mut push);
        }
        if has(ext::subgroup_size_control::NAME) {
            all = all.push_next(&mut subgroup_sizes);
        }
        if has(ext::mesh_shader::NAME) {
            all = all.push_next(&mut meshes);
        }
        if has(khr::acceleration_structure::NAME) {
            all = all.push_next(&mut acceleration);
        }
        // SAFETY: the device has Vulkan 1.2, and the extension of each other structure in the chain.
        unsafe { raw.get_physical_device_properties2(physical, &mut all) };
        [v11.p_next, v12.p_next, subgroup_sizes.p_next, meshes.p_next, acceleration.p_next] = [std::ptr::null_mut(); 5];

        let local =
            memory.memory_heaps_as_slice().iter().filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        let info = DeviceInfo {
            index: 0,
            name,
            kind: match core.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
                vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
                vk::PhysicalDeviceType::VIRTUAL_GPU => DeviceKind::Virtual,
                vk::PhysicalDeviceType::CPU => DeviceKind::Cpu,
                _ => DeviceKind::Other,
            },
            driver: format!("{} {}", text(v12.driver_name_as_c_str()), text(v12.driver_info_as_c_str())),
            memory: local.map(|heap| heap.size).max().unwrap_or(0),
            subgroup_size: v11.subgroup_size,
        };
        let max_push_descriptors = push.max_push_descriptors;
        Ok(Self {
            physical,
            info,
            core,
            v11,
            v12,
            max_push_descriptors,
            subgroup_sizes,
            meshes,
            acceleration,
            memory,
            families,
            extensions,
        })
    }

    /// The family of a second queue that can copy, on a GPU with memory of its own. One that can do least else is the
    /// likeliest to be an engine apart.
    pub fn side_family(&self, main: u32) -> Option<u32> {
        use vk::QueueFlags as Flags;
        let can_copy = |(index, family): &(u32, &vk::QueueFamilyProperties)| {
            let is_for_video = family.queue_flags.intersects(Flags::VIDEO_DECODE_KHR | Flags::VIDEO_ENCODE_KHR);
            family.queue_flags.intersects(Flags::TRANSFER | Flags::COMPUTE)
                && !is_for_video
                && family.queue_count > u32::from(*index == main)
        };
        let families = (0..).zip(&self.families).filter(can_copy);
        let best = families.min_by_key(|(_, family)| family.queue_flags.as_raw().count_ones());
        best.map(|(index, _)| index).filter(|_| self.info.kind == DeviceKind::Discrete)
    }

    /// Every usable device, the best first. It is never empty.
    pub fn all(instance: &Instance) -> Result<Vec<Self>, Error> {
        // SAFETY: the instance is alive.
        let physical = match unsafe { instance.raw.enumerate_physical_devices() } {
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
            listed => listed?,
        };
        let mut failure = Error::NoDevice { reason: "no driver found a device".into() };
        let mut adapters = Vec::new();
        for physical in physical {
            // SAFETY: the instance has just listed it.
            match unsafe { Self::new(instance, physical) } {
                Ok(adapter) => adapters.extend(adapter.family().map(|_| adapter)),
                Err(error) => failure = error,
            }
        }
        adapters.sort_by_key(|adapter| (adapter.info.kind, std::cmp::Reverse(adapter.info.memory)));
        adapters.iter_mut().enumerate().for_each(|(index, adapter)| adapter.info.index = index);
        if adapters.is_empty() { Err(failure) } else { Ok(adapters) }
    }

    /// The device with the given index, or else the best one whose name or driver holds the given text.
    pub fn choose(instance: &Instance, wanted: &str) -> Result<Self, Error> {
        let mut adapters = Self::all(instance)?;
        let found: Vec<_> = adapters.iter().map(|adapter| adapter.info.to_string()).collect();
        match position(&found, wanted) {
            Some(index) => Ok(adapters.swap_remove(index)),
            None => Err(Error::UnknownDevice { wanted: wanted.into(), found }),
        }
    }

    /// The queue family to use: one that also draws, if there is one.
    pub fn family(&self) -> Option<u32> {
        let first = |flags| self.families.iter().position(|family| family.queue_flags.contains(flags));
        let index = first(vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS).or(first(vk::QueueFlags::COMPUTE));
        index.map(|index| index as u32)
    }

    pub fn has_extension(&self, name: &CStr) -> bool {
        self.extensions.iter().any(|found| found.extension_name_as_c_str() == Ok(name))
    }

    pub fn is_lavapipe(&self) -> bool {
        self.v12.driver_id == vk::DriverId::MESA_LLVMPIPE
    }

    /// Whether the driver has a fault that twins have a way around.
    pub fn has(&self, quirk: Quirk) -> bool {
        match quirk {
            // Mesa 22 has these and 26 hasn't; those between are suspected.
            Quirk::CutsLoops | Quirk::OldLavapipe => {
                self.is_lavapipe() && vk::api_version_major(self.core.driver_version) < 26
            }
            Quirk::RoundsDoubles => self.is_lavapipe(),
            Quirk::SwiftShader => self.v12.driver_id == vk::DriverId::GOOGLE_SWIFTSHADER,
            // Each of Mesa's drivers gives that name in its description.
            Quirk::NarrowLoopTests => {
                self.v12.driver_info_as_c_str().is_ok_and(|info| info.to_string_lossy().contains("Mesa"))
            }
        }
    }
}

fn position(names: &[String], wanted: &str) -> Option<usize> {
    let wanted = wanted.trim().to_lowercase();
    match wanted.parse::<u8>() {
        Ok(index) if wanted.len() <= 2 => Some(index.into()).filter(|&index| index < names.len()),
        _ => names.iter().position(|name| name.to_lowercase().contains(&wanted)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_small_number_is_an_index_and_anything_else_is_part_of_a_name() {
        let names = ["GeForce RTX 4090".to_owned(), "Iris Xe 2".to_owned()];
        let found = ["", "1", " IRIS ", "4090", "2", "radeon"].map(|wanted| super::position(&names, wanted));
        assert_eq!(found, [Some(0), Some(1), Some(1), Some(0), None, None]);
    }
}
