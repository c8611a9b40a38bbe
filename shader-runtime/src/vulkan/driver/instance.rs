//! The loader, the instance and the validation layers.

use std::ffi::{CStr, c_void};
use std::sync::{Mutex, OnceLock};

use ash::{ext, khr, vk};

use crate::Error;
use crate::vulkan::lock;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// Extensions that are turned on wherever they exist.
const WANTED: &[&CStr] = &[ext::debug_utils::NAME, khr::portability_enumeration::NAME];

const WANTED_FOR_WINDOWS: &[&CStr] = &[
    khr::surface::NAME,
    khr::android_surface::NAME,
    khr::wayland_surface::NAME,
    khr::win32_surface::NAME,
    khr::xcb_surface::NAME,
    khr::xlib_surface::NAME,
    ext::metal_surface::NAME,
];

/// Held while an instance or a device starts or ends. Loaders and layers have had races between two of those.
pub(super) static LIFETIMES: Mutex<()> = Mutex::new(());

type Messages = Mutex<Vec<String>>;

pub struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    pub extensions: Vec<&'static CStr>,
    validation: Option<(vk::DebugUtilsMessengerEXT, Box<Messages>)>,
    owned: bool,
}

/// The loader stays open for the rest of the process, since drivers leave threads and exit handlers behind.
fn loader() -> Result<ash::Entry, Error> {
    static LOADER: OnceLock<Result<ash::Entry, String>> = OnceLock::new();
    // SAFETY: this opens the system's Vulkan loader, which is never closed.
    let loaded = LOADER.get_or_init(|| unsafe { ash::Entry::load() }.map_err(|error| error.to_string()));
    loaded.clone().map_err(|reason| Error::NoLoader { reason })
}

unsafe extern "system" fn keep_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layers pass valid data, and `messages` is the box that outlives the messenger.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    let text = text.unwrap_or_default().to_string_lossy();
    // A fragment shader is free to ignore the varyings.
    if !text.contains("OutputNotConsumed") {
        lock(messages).push(text.into_owned());
    }
    vk::FALSE
}

impl Instance {
    pub fn new(validate: bool) -> Result<Self, Error> {
        let entry = loader()?;
        let alone = lock(&LIFETIMES);
        // SAFETY: neither query has a precondition.
        let (version, available) =
            unsafe { (entry.try_enumerate_instance_version()?, entry.enumerate_instance_extension_properties(None)?) };
        if version.is_none_or(|version| version < vk::API_VERSION_1_2) {
            return Err(Error::NoDevice { reason: "the loader is older".into() });
        }
        let for_windows = if cfg!(feature = "window") { WANTED_FOR_WINDOWS } else { &[] };
        let mut extensions = [WANTED, for_windows].concat();
        extensions.retain(|&name| available.iter().any(|found| found.extension_name_as_c_str() == Ok(name)));
        // With no Wayland to find, Mesa's device-selection layer would print errors.
        if ["WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
            .into_iter()
            .all(|name| std::env::var_os(name).is_none_or(|value| value.is_empty()))
        {
            extensions.retain(|&name| name != khr::wayland_surface::NAME);
        }
        if validate {
            extensions.push(ext::validation_features::NAME);
        }

        let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let application =
            vk::ApplicationInfo::default().engine_name(c"shader-runtime").api_version(vk::API_VERSION_1_2);
        let layers = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&names);
        if extensions.contains(&khr::portability_enumeration::NAME) {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        if validate {
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        // SAFETY: `info` points at locals, and asks only for extensions that the loader or the layer has.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|result| match result {
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => Error::NoDevice { reason: "no driver is installed".into() },
            vk::Result::ERROR_LAYER_NOT_PRESENT if validate => {
                Error::argument("the validation layers are missing; install `vulkan-validationlayers`")
            }
            other => other.into(),
        })?;
        drop(alone);

        let mut instance = Self { entry, raw, extensions, validation: None, owned: true };
        if validate {
            instance.listen()?;
        }
        Ok(instance)
    }

    /// An instance that someone else destroys.
    pub fn borrowed(entry: ash::Entry, raw: ash::Instance) -> Self {
        Self { entry, raw, extensions: Vec::new(), validation: None, owned: false }
    }

    fn listen(&mut self) -> Result<(), Error> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
        let messages = Box::<Messages>::default();
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(keep_message))
            .user_data((&raw const *messages).cast_mut().cast());
        // SAFETY: the layer brings the extension, and `messages` is kept until the messenger is destroyed.
        let messenger = unsafe { self.debug_utils().create_debug_utils_messenger(&info, None) }?;
        self.validation = Some((messenger, messages));
        Ok(())
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }

    /// What the validation layers have said since the last call.
    pub fn take_messages(&self) -> Vec<String> {
        self.validation.as_ref().map(|(_, messages)| std::mem::take(&mut *lock(messages))).unwrap_or_default()
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if self.owned {
            let _alone = lock(&LIFETIMES);
            // SAFETY: whatever was made from the instance holds it, and so is gone.
            unsafe {
                if let Some((messenger, _)) = self.validation {
                    self.debug_utils().destroy_debug_utils_messenger(messenger, None);
                }
                self.raw.destroy_instance(None);
            }
        }
        let messages = self.take_messages();
        if !messages.is_empty() {
            eprintln!("The validation layers said:\n{}", messages.join("\n\n"));
            assert!(std::thread::panicking(), "the validation layers complained {} times", messages.len());
        }
    }
}
