//! What can go wrong with a device.

use ash::vk;
use gpu_allocator::AllocationError;

/// A failure of Vulkan, in words for the person at the keyboard.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GpuError {
    /// There is no loader, no driver or no device.
    #[error(
        "No Vulkan driver was found; install your graphics card's driver (on Debian or Ubuntu, \
         `sudo apt install libvulkan1 mesa-vulkan-drivers`)."
    )]
    NoDriver,
    /// Validation was asked for and is not installed.
    #[error(
        "The Vulkan validation layer is not installed; install it (on Debian or Ubuntu, \
         `sudo apt install vulkan-validationlayers`) or leave out --validate."
    )]
    NoValidationLayer,
    /// No device's name contains the text asked for.
    #[error("No GPU is named \"{wanted}\"; give --gpu part of one of these names: {found}.")]
    NoSuchDevice {
        /// The text asked for.
        wanted: String,
        /// The devices there are.
        found: String,
    },
    /// Each device lacks something.
    #[error(
        "No GPU can run Starlens ({0}); update your graphics driver or choose another with --gpu."
    )]
    NoSuitableDevice(String),
    /// The window cannot be drawn into.
    #[error("This window cannot be drawn into ({0}); try another GPU with --gpu.")]
    Surface(String),
    /// Host or device memory ran out.
    #[error("The GPU ran out of memory; use a smaller picture or close other programs.")]
    OutOfMemory,
    /// The device crashed, hung or was removed.
    #[error("The GPU stopped responding.")]
    DeviceLost,
    /// Any other failure.
    #[error("Vulkan failed: {0}.")]
    Other(String),
}

impl From<vk::Result> for GpuError {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => Self::NoDriver,
            vk::Result::ERROR_LAYER_NOT_PRESENT => Self::NoValidationLayer,
            vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => {
                Self::OutOfMemory
            }
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost,
            vk::Result::ERROR_SURFACE_LOST_KHR => Self::Surface("its display has gone".into()),
            other => Self::Other(format!("{other:?}")),
        }
    }
}

impl From<AllocationError> for GpuError {
    fn from(error: AllocationError) -> Self {
        match error {
            AllocationError::OutOfMemory => Self::OutOfMemory,
            other => Self::Other(other.to_string()),
        }
    }
}

impl From<egui_ash_renderer::RendererError> for GpuError {
    fn from(error: egui_ash_renderer::RendererError) -> Self {
        match error {
            egui_ash_renderer::RendererError::Vulkan(result) => result.into(),
            other => Self::Other(other.to_string()),
        }
    }
}
