//! The options that the window, the commands and the benchmarks share.

use std::path::PathBuf;

use glam::UVec2;
use starlens_engine::files::{Assets, Problem};
use starlens_engine::gpu::{Faults, Gpu, GpuOptions, ValidationLog};

/// The longest side of any picture.
pub const MOST_PIXELS_A_SIDE: u32 = 16_384;

/// Options that every command takes.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct GlobalOptions {
    /// A folder that overrides data/ and shaders-glsl/ file by file [default: in your data folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub mods: Option<PathBuf>,
    /// Use the GPU whose name contains this text
    #[arg(long, global = true, value_name = "NAME")]
    pub gpu: Option<String>,
    /// Run under the Vulkan validation layer; any message fails the run
    #[arg(long, global = true)]
    pub validate: bool,
    /// Feign failures of the GPU or the display, such as device-lost@30
    #[arg(long, global = true, value_name = "FAULTS", hide_short_help = true)]
    inject: Option<Faults>,
    #[arg(skip)]
    validation_log: ValidationLog,
}

impl GlobalOptions {
    /// How to open a device.
    pub fn gpu_options(&self) -> GpuOptions {
        GpuOptions {
            name: self.gpu.clone(),
            validation: self.validate.then(|| self.validation_log.clone()),
            faults: self.inject.clone().unwrap_or_default(),
        }
    }

    /// Runs `work` on the chosen device, without a display.
    pub fn on_gpu<T>(&self, work: impl FnOnce(&Gpu) -> anyhow::Result<T>) -> anyhow::Result<T> {
        work(&Gpu::headless(&self.gpu_options())?)
    }

    /// Fails if validation has said anything of a device opened with these options.
    pub fn check_validation(&self) -> anyhow::Result<()> {
        let messages = self.validation_log.messages();
        anyhow::ensure!(
            messages.is_empty(),
            "Vulkan validation failed:\n{}",
            messages.join("\n\n")
        );
        Ok(())
    }

    /// The chosen mods folder, or else the user's own.
    pub fn mods_folder(&self) -> Option<PathBuf> {
        self.mods.clone().or_else(Assets::default_mods_folder)
    }

    /// Refuses a chosen mods folder that does not exist.
    pub fn check_mods_folder(&self) -> Result<(), Problem> {
        self.mods.as_ref().filter(|folder| !folder.is_dir()).map_or(Ok(()), |folder| {
            let remedy = "Create it, or correct the path after --mods.";
            Err(Problem::new(folder.display(), "there is no such folder", remedy))
        })
    }

    /// The shipped files with the mods folder on top.
    pub fn assets(&self) -> Result<Assets, Problem> {
        self.check_mods_folder()?;
        self.mods_folder().map_or(Ok(Assets::shipped()), |folder| Assets::with_mods(&folder))
    }
}

/// Reads a size such as `1920x1080`, for clap.
pub fn parse_size(text: &str) -> Result<UVec2, String> {
    let side =
        |text: &str| text.trim().parse().ok().filter(|n| (1..=MOST_PIXELS_A_SIDE).contains(n));
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)))
        .ok_or_else(|| {
            format!("write WIDTHxHEIGHT, each from 1 to {MOST_PIXELS_A_SIDE}, such as 1920x1080")
        })
}
