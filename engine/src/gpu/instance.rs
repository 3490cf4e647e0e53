//! The Vulkan instance and its validation messages.

use std::ffi::{CStr, c_char, c_void};
use std::sync::{Arc, Mutex};

use ash::{ext, vk};

use super::GpuError;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
/// With NVIDIA's driver, something below us looks up functions in a way that the layer warns of.
const NOT_OUR_CALL: &[u8] = b"WARNING-vkGetDeviceProcAddr";
/// One mistake repeats every frame, so only the first messages are kept.
const MOST_MESSAGES: usize = 32;

/// What the validation layer has said. It outlives the device, so teardown is checked too.
#[derive(Clone, Debug, Default)]
pub struct ValidationLog(Arc<Mutex<Vec<String>>>);

impl ValidationLog {
    /// The first warnings and errors.
    pub fn messages(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

pub(super) struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    pub has_debug_utils: bool,
    messenger: Option<(vk::DebugUtilsMessengerEXT, ValidationLog)>,
}

impl Instance {
    pub fn new(
        window_extensions: &[*const c_char],
        validation: Option<&ValidationLog>,
    ) -> Result<Self, GpuError> {
        // SAFETY: this loads the system's Vulkan loader, which `entry` keeps loaded.
        let entry = unsafe { ash::Entry::load() }.map_err(|_| GpuError::NoDriver)?;
        // SAFETY: the call has no preconditions.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }?;
        let offers =
            |name| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));

        let mut extensions = window_extensions.to_vec();
        if !extensions.is_empty() && offers(ext::swapchain_colorspace::NAME) {
            extensions.push(ext::swapchain_colorspace::NAME.as_ptr());
        }
        let has_debug_utils = offers(ext::debug_utils::NAME) || validation.is_some();
        if has_debug_utils {
            extensions.push(ext::debug_utils::NAME.as_ptr());
        }
        let application = vk::ApplicationInfo::default()
            .application_name(c"Starlens")
            .engine_name(c"Starlens")
            .api_version(vk::API_VERSION_1_3);
        let layers = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        if validation.is_some() {
            extensions.push(ext::validation_features::NAME.as_ptr());
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        // SAFETY: every pointer in `info` outlives the call.
        let raw = match unsafe {
            entry.create_instance(&info.enabled_extension_names(&extensions), None)
        } {
            // Surface extensions come from drivers, so with no driver they are missing.
            Err(vk::Result::ERROR_EXTENSION_NOT_PRESENT) => Err(GpuError::NoDriver),
            created => created.map_err(GpuError::from),
        }?;

        let mut instance = Self { entry, raw, has_debug_utils, messenger: None };
        if let Some(log) = validation {
            instance.listen(log)?;
        }
        Ok(instance)
    }

    fn listen(&mut self, log: &ValidationLog) -> Result<(), GpuError> {
        use vk::{
            DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type,
        };
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(on_message))
            .user_data(Arc::as_ptr(&log.0).cast_mut().cast());
        // SAFETY: the extension is enabled, and the log is stored beside the messenger that points to it.
        let messenger = unsafe { self.debug_utils().create_debug_utils_messenger(&info, None) }?;
        self.messenger = Some((messenger, log.clone()));
        Ok(())
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: devices and surfaces hold the instance in an `Arc`, so they are gone.
        unsafe {
            if let Some((messenger, _)) = &self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

extern "system" fn on_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid callback data, and `log` is the pointer that `listen` gave it.
    let (id, message, log) = unsafe {
        (
            (*data).message_id_name_as_c_str(),
            (*data).message_as_c_str(),
            &*log.cast::<Mutex<Vec<String>>>(),
        )
    };
    if id.is_some_and(|id| id.to_bytes().starts_with(NOT_OUR_CALL)) {
        return vk::FALSE;
    }
    let mut messages = log.lock().unwrap();
    if messages.len() < MOST_MESSAGES {
        messages.push(message.unwrap_or_default().to_string_lossy().into_owned());
    }
    vk::FALSE
}
