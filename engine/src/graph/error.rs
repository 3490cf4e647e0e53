//! Why a frame could not be drawn.

use crate::files::Problem;
use crate::gpu::GpuError;

/// A frame that was refused, or a device that failed. Every check runs in release builds too.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GraphError {
    /// A pass is declared wrongly.
    #[error("pass `{pass}`: {cause}. {remedy}")]
    Pass {
        /// Its name.
        pass: &'static str,
        /// What is wrong, naming the resource.
        cause: String,
        /// What to do.
        remedy: String,
    },
    /// A resource cannot be made as it is declared.
    #[error("`{resource}` {cause}. {remedy}")]
    Resource {
        /// Its name.
        resource: &'static str,
        /// What is wrong.
        cause: String,
        /// What to do.
        remedy: String,
    },
    /// A shader or another file is wrong, or does not fit its pass.
    #[error(transparent)]
    File(#[from] Problem),
    /// The device crashed or hung.
    #[error(
        "The GPU stopped responding; the last pass that it began was `{last_pass}`. If a mod \
         changes that pass, remove the mod; otherwise update your graphics driver."
    )]
    DeviceLost {
        /// The last pass begun, or "none".
        last_pass: &'static str,
    },
    /// The device failed in another way.
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

impl GraphError {
    /// Whether the device was lost or ran out of memory, so that one opened anew may well work.
    pub fn is_device_fault(&self) -> bool {
        matches!(
            self,
            Self::DeviceLost { .. } | Self::Gpu(GpuError::DeviceLost | GpuError::OutOfMemory)
        )
    }

    pub(super) fn in_pass(
        pass: &'static str,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self::Pass { pass, cause: cause.into(), remedy: remedy.into() }
    }

    pub(super) fn in_resource(
        resource: &'static str,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self::Resource { resource, cause: cause.into(), remedy: remedy.into() }
    }
}
