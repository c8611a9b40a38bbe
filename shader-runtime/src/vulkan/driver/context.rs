//! An open device.

use std::ffi::CString;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use ash::{ext, khr, vk};

use super::instance::LIFETIMES;
use super::memory::Heaps;
use super::{Adapter, Features, Instance, MatrixProduct};
use crate::Error;
use crate::vulkan::lock;

/// How a device is opened. All but the first are for tests.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub cache_folder: Option<PathBuf>,
    pub always_stage: bool,
    /// Where there is no side queue, the main one stands in.
    pub always_aside: bool,
    pub memory_budget: Option<u64>,
    pub trace: bool,
    pub omit_barriers: bool,
    /// The driver compiles and records, and executes nothing.
    pub is_shim: bool,
}

/// A logical device, and what is fixed about it. Every object that is made from it holds it.
pub struct Context {
    pub(super) heaps: Mutex<Heaps>,
    pub device: ash::Device,
    /// Only the holder of the device's lock may use it.
    pub queue: vk::Queue,
    pub family: u32,
    /// The family and the handle of a queue for reads, where those must be copied first. The same lock guards it.
    pub side_queue: Option<(u32, vk::Queue)>,
    pub adapter: Adapter,
    pub features: Features,
    /// The products of cooperative matrices that a subgroup of a compute shader can take.
    pub matrix_products: Vec<MatrixProduct>,
    pub settings: Settings,
    pub push_descriptors: Option<khr::push_descriptor::Device>,
    pub meshes: Option<ext::mesh_shader::Device>,
    pub acceleration: Option<khr::acceleration_structure::Device>,
    pub debug_utils: Option<ext::debug_utils::Device>,
    // These are dropped in order, after the heaps.
    _owner: Option<Owner>,
    pub instance: Instance,
}

struct Owner(ash::Device);

impl Drop for Owner {
    fn drop(&mut self) {
        let _alone = lock(&LIFETIMES);
        // SAFETY: every object of the device holds its context, and so is gone, as is the queue's work.
        unsafe { self.0.destroy_device(None) };
    }
}

impl Context {
    pub fn open(
        instance: Instance,
        adapter: Adapter,
        mut features: Features,
        settings: Settings,
    ) -> Result<Self, Error> {
        let family = adapter.family().expect("only adapters that compute are listed");
        let side_family = adapter.side_family(family);
        let of_family = |family, count| {
            vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[0.5; 2][..count])
        };
        let queues = match side_family {
            Some(side) if side == family => vec![of_family(family, 2)],
            Some(side) => vec![of_family(family, 1), of_family(side, 1)],
            None => vec![of_family(family, 1)],
        };
        let extensions: Vec<_> = features.extensions.iter().map(|name| name.as_ptr()).collect();
        let device = features.chained(|all| {
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
            let _alone = lock(&LIFETIMES);
            // SAFETY: the adapter is the instance's, and has the family, the extensions and the features.
            unsafe { instance.raw.create_device(adapter.physical, &info.push_next(all), None) }
        })?;
        let owner = Owner(device.clone());
        // SAFETY: the device was made with these queues.
        let (queue, side_queue) = unsafe {
            let side = |side| (side, device.get_device_queue(side, u32::from(side == family)));
            (device.get_device_queue(family, 0), side_family.map(side))
        };
        let side_queue = side_queue.or(settings.always_aside.then_some((family, queue)));
        let context = Self::adopt(instance, adapter, device, (family, queue), features, settings)?;
        Ok(Self { side_queue, _owner: Some(owner), ..context })
    }

    /// A device that someone else destroys.
    pub fn adopt(
        instance: Instance,
        adapter: Adapter,
        device: ash::Device,
        (family, queue): (u32, vk::Queue),
        features: Features,
        settings: Settings,
    ) -> Result<Self, Error> {
        let pushes = features.has(khr::push_descriptor::NAME);
        let labels = instance.extensions.contains(&ext::debug_utils::NAME);
        Ok(Self {
            heaps: Mutex::new(Heaps::new(&instance, &adapter, &device, features.has_ray_queries())?),
            matrix_products: MatrixProduct::all(&instance, &adapter, &features)?,
            push_descriptors: pushes.then(|| khr::push_descriptor::Device::new(&instance.raw, &device)),
            meshes: features.has(ext::mesh_shader::NAME).then(|| ext::mesh_shader::Device::new(&instance.raw, &device)),
            acceleration: features
                .has_ray_queries()
                .then(|| khr::acceleration_structure::Device::new(&instance.raw, &device)),
            debug_utils: labels.then(|| ext::debug_utils::Device::new(&instance.raw, &device)),
            device,
            queue,
            family,
            side_queue: None,
            adapter,
            features,
            settings,
            _owner: None,
            instance,
        })
    }

    pub fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.adapter.core.limits
    }

    pub fn queue_family(&self) -> &vk::QueueFamilyProperties {
        &self.adapter.families[self.family as usize]
    }

    /// The time from one reading of the queue's clock to another, or zero if that one is earlier.
    pub fn time_between(&self, start: u64, end: u64) -> Duration {
        // The clock wraps round, so the difference is a signed number of its width.
        let unused_bits = 64 - self.queue_family().timestamp_valid_bits;
        let ticks = (end.wrapping_sub(start) << unused_bits).cast_signed() >> unused_bits;
        Duration::from_nanos((ticks as f64 * f64::from(self.limits().timestamp_period)) as u64)
    }

    /// Fails unless the device has a feature.
    pub fn require(&self, present: bool, subject: impl Display, feature: impl Display) -> Result<(), Error> {
        if present { Ok(()) } else { Err(self.lacks(subject, feature)) }
    }

    #[cold]
    pub fn lacks(&self, subject: impl Display, feature: impl Display) -> Error {
        let device = self.adapter.info.name.clone();
        Error::Unsupported { subject: subject.to_string(), feature: feature.to_string(), device }
    }

    pub fn require_graphics(&self, subject: impl Display) -> Result<(), Error> {
        self.require(self.queue_family().queue_flags.contains(vk::QueueFlags::GRAPHICS), subject, "a graphics queue")
    }

    /// Names an object for debuggers.
    ///
    /// # Safety
    ///
    /// The object must be of this device, and no other thread may be using it.
    pub unsafe fn name(&self, object: impl vk::Handle, name: &str) {
        let Some(debug_utils) = &self.debug_utils else { return };
        let name = CString::new(name.replace('\0', " ")).unwrap_or_default();
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
        // SAFETY: the caller vouches for the object. It is only left unnamed if this fails.
        _ = unsafe { debug_utils.set_debug_utils_object_name(&info) };
    }
}
