//! A window's surface and the images presented to it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use ash::prelude::VkResult;
use ash::{khr, vk};
use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::instance::Instance;
use super::{
    FRAMES_IN_FLIGHT, Fault, Gpu, GpuError, GpuOptions, Image, OutputSpace, Recorder, Subresources,
};

/// Anything that Vulkan can present to.
pub trait Window: HasWindowHandle + HasDisplayHandle {}

impl<T: HasWindowHandle + HasDisplayHandle> Window for T {}

pub(super) struct Surface {
    raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    _instance: Arc<Instance>,
    _window: Arc<dyn Window>,
}

impl Surface {
    pub fn accepts(&self, device: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: the device and the surface share an instance, and the family is the device's.
        unsafe {
            self.functions.get_physical_device_surface_support(device, queue_family, self.raw)
        }
        .unwrap_or(false)
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: the swapchain that owns the surface has destroyed its chain.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}

/// A swapchain image that a submission must fill before it is presented.
pub struct AcquiredImage {
    index: u32,
    raw: vk::Image,
    size: UVec2,
    pub(super) acquired: vk::Semaphore,
    pub(super) drawn: vk::Semaphore,
}

/// The images that a window shows.
pub struct Swapchain {
    gpu: Gpu,
    functions: khr::swapchain::Device,
    raw: vk::SwapchainKHR,
    /// Each image, with the semaphore that its presentation waits for.
    images: Vec<(vk::Image, vk::Semaphore)>,
    /// Semaphores for acquiring, each with the submission that last waited for it.
    acquiring: Vec<(vk::Semaphore, u64)>,
    /// What the chain was made for, or `None` if it must be made again.
    made_for: Option<(UVec2, OutputSpace)>,
    size: UVec2,
    space: OutputSpace,
    vsync: bool,
    offered: Vec<OutputSpace>,
    surface: Surface,
}

impl Swapchain {
    /// Opens the best device that can present to `window`.
    pub fn open(window: Arc<dyn Window>, options: &GpuOptions) -> Result<Self, GpuError> {
        let unusable = |error: raw_window_handle::HandleError| GpuError::Surface(error.to_string());
        let display = window.display_handle().map_err(unusable)?.as_raw();
        let handle = window.window_handle().map_err(unusable)?.as_raw();
        let extensions = ash_window::enumerate_required_extensions(display)?;
        let instance = Arc::new(Instance::new(extensions, options.validation.as_ref())?);
        let surface = Surface {
            // SAFETY: the surface keeps the window and the instance alive.
            raw: unsafe {
                ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None)
            }?,
            functions: khr::surface::Instance::new(&instance.entry, &instance.raw),
            _instance: instance.clone(),
            _window: window,
        };
        let gpu = Gpu::open(instance.clone(), Some(&surface), options)?;
        Ok(Self {
            functions: khr::swapchain::Device::new(&instance.raw, &gpu.0.raw),
            gpu,
            raw: vk::SwapchainKHR::null(),
            images: Vec::new(),
            acquiring: Vec::new(),
            made_for: None,
            size: UVec2::ZERO,
            space: OutputSpace::Srgb,
            vsync: true,
            offered: Vec::new(),
            surface,
        })
    }

    /// The device that presents.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The spaces that the surface offered when the chain was last made.
    pub fn offered_spaces(&self) -> &[OutputSpace] {
        &self.offered
    }

    /// Chooses whether frames wait for the display. A surface that must wait does so regardless.
    pub fn set_vsync(&mut self, vsync: bool) {
        if std::mem::replace(&mut self.vsync, vsync) != vsync {
            self.made_for = None;
        }
    }

    /// Fits the chain to the window, and returns the size and space in which to draw the next frame.
    /// A space that the surface lacks gives way to sRGB. `None` means that the window has no area.
    pub fn fit(
        &mut self,
        window_size: UVec2,
        wish: OutputSpace,
    ) -> Result<Option<(UVec2, OutputSpace)>, GpuError> {
        if window_size.min_element() == 0 {
            return Ok(None);
        }
        if self.made_for != Some((window_size, wish)) {
            self.remake(window_size, wish)?;
        }
        Ok(self.made_for.map(|_| (self.size, self.space)))
    }

    fn remake(&mut self, window_size: UVec2, wish: OutputSpace) -> Result<(), GpuError> {
        self.made_for = None;
        let (Surface { functions, raw: surface, .. }, physical) =
            (&self.surface, self.gpu.0.physical);
        // SAFETY: the device was chosen because it can present to this surface.
        let (bounds, formats, modes) = unsafe {
            (
                functions.get_physical_device_surface_capabilities(physical, *surface)?,
                functions.get_physical_device_surface_formats(physical, *surface)?,
                functions.get_physical_device_surface_present_modes(physical, *surface)?,
            )
        };
        let undefined = bounds.current_extent(vk::Extent2D { width: u32::MAX, height: u32::MAX });
        let is_undefined = self.gpu.0.faults.strikes(Fault::UndefinedExtent);
        let size = fitted_size(if is_undefined { &undefined } else { &bounds }, window_size);
        if size.min_element() == 0 {
            return Ok(());
        }
        let (space, format) = negotiate(&formats, wish)
            .filter(|_| bounds.supported_usage_flags.contains(vk::ImageUsageFlags::TRANSFER_DST))
            .ok_or_else(|| {
                GpuError::Surface("it offers no 8-bit sRGB image to copy into".into())
            })?;
        self.offered =
            SPACES.into_iter().filter(|&space| format_for(&formats, space).is_some()).collect();
        let most_images =
            if bounds.max_image_count == 0 { u32::MAX } else { bounds.max_image_count };
        let alphas = bounds.supported_composite_alpha.as_raw();
        let unsynced = [vk::PresentModeKHR::IMMEDIATE, vk::PresentModeKHR::MAILBOX];
        let mode = unsynced.into_iter().find(|mode| !self.vsync && modes.contains(mode));
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(*surface)
            .min_image_count(
                (FRAMES_IN_FLIGHT as u32 + 1).clamp(bounds.min_image_count, most_images),
            )
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(vk::Extent2D { width: size.x, height: size.y })
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::TRANSFER_DST)
            .pre_transform(bounds.current_transform)
            // The lowest bit offered: opaque where there is one. The picture's alpha is 1 anyway.
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(1 << alphas.trailing_zeros()))
            .present_mode(mode.unwrap_or(vk::PresentModeKHR::FIFO))
            .clipped(true)
            .old_swapchain(self.raw);
        // SAFETY: every field is within what the surface has just reported.
        let made = unsafe { self.functions.create_swapchain(&info, None) };
        self.destroy_chain();
        self.raw = match made {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => return Ok(()),
            made => self.gpu.0.adopt(made?, "swapchain"),
        };
        // SAFETY: the chain has just been made.
        for image in unsafe { self.functions.get_swapchain_images(self.raw) }? {
            self.images
                .push((self.gpu.0.adopt(image, "swapchain image"), self.semaphore("drawn")?));
        }
        for _ in 0..=FRAMES_IN_FLIGHT {
            self.acquiring.push((self.semaphore("acquired")?, 0));
        }
        (self.size, self.space, self.made_for) = (size, space, Some((window_size, wish)));
        Ok(())
    }

    /// Whether the window may not show the last frame, so that even a still view needs another.
    pub fn is_stale(&self) -> bool {
        self.made_for.is_none()
    }

    fn semaphore(&self, name: &str) -> Result<vk::Semaphore, GpuError> {
        // SAFETY: the default info is complete.
        Ok(self
            .gpu
            .0
            .adopt(unsafe { self.gpu.0.raw.create_semaphore(&Default::default(), None) }?, name))
    }

    fn destroy_chain(&mut self) {
        // A lost device fails the wait, but then nothing is running either.
        let _ = self.gpu.wait_idle();
        let drawn = self.images.drain(..).map(|(_, semaphore)| semaphore);
        // SAFETY: the queue is idle, so nothing uses the chain or its semaphores.
        unsafe {
            self.functions.destroy_swapchain(std::mem::take(&mut self.raw), None);
            for semaphore in drawn.chain(self.acquiring.drain(..).map(|(semaphore, _)| semaphore)) {
                self.gpu.0.raw.destroy_semaphore(semaphore, None);
            }
        }
    }

    /// The next image, or `None` if the chain no longer fits the window.
    pub(crate) fn acquire(&mut self) -> Result<Option<AcquiredImage>, GpuError> {
        if self.made_for.is_none() {
            return Ok(None);
        }
        self.acquiring.rotate_left(1);
        let (acquired, last_user) = self.acquiring[0];
        self.gpu.0.wait_for(last_user)?;
        let result = match self.gpu.0.faults.strikes(Fault::AcquireOutOfDate) {
            true => Err(vk::Result::ERROR_OUT_OF_DATE_KHR),
            // SAFETY: the submission that last waited for the semaphore is done.
            false => unsafe {
                self.functions.acquire_next_image(self.raw, u64::MAX, acquired, vk::Fence::null())
            },
        };
        self.note_fit(result.map(|(_, is_suboptimal)| is_suboptimal), Fault::AcquireSuboptimal)?;
        Ok(result.ok().map(|(index, _)| {
            let (raw, drawn) = self.images[index as usize];
            AcquiredImage { index, raw, size: self.size, acquired, drawn }
        }))
    }

    /// Shows an image that the latest submission filled.
    pub(crate) fn present(&mut self, image: AcquiredImage) -> Result<(), GpuError> {
        self.acquiring[0].1 = self.gpu.0.submitted.load(Ordering::Acquire);
        let (waits, chains, indices) = ([image.drawn], [self.raw], [image.index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&chains)
            .image_indices(&indices);
        // SAFETY: the lock gives sole use of the queue, and the image is this chain's and acquired.
        let result =
            unsafe { self.functions.queue_present(*self.gpu.0.queue.lock().unwrap(), &info) };
        let is_stale = self.gpu.0.faults.strikes(Fault::PresentOutOfDate);
        let result = if is_stale { Err(vk::Result::ERROR_OUT_OF_DATE_KHR) } else { result };
        self.note_fit(result, Fault::PresentSuboptimal)
    }

    fn note_fit(&mut self, is_suboptimal: VkResult<bool>, feigned: Fault) -> Result<(), GpuError> {
        match is_suboptimal.map(|real| self.gpu.0.faults.strikes(feigned) || real) {
            Ok(false) => {}
            Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.made_for = None,
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.destroy_chain();
    }
}

impl AcquiredImage {
    /// Copies a picture that is ready to be copied from, swapping channels as the surface needs.
    pub fn fill(&self, recorder: &mut Recorder, picture: &Image) {
        use vk::{AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};
        let barrier =
            picture.barrier(Subresources::FIRST).image(self.raw).src_stage_mask(Stage::BLIT);
        let before = barrier.dst_stage_mask(Stage::BLIT).dst_access_mask(Access::TRANSFER_WRITE);
        let after =
            barrier.src_access_mask(Access::TRANSFER_WRITE).dst_stage_mask(Stage::ALL_COMMANDS);
        let corners = |size: UVec2| {
            [vk::Offset3D::default(), vk::Offset3D { x: size.x as i32, y: size.y as i32, z: 1 }]
        };
        let layers = picture.layers(Subresources::FIRST, 0);
        let region = vk::ImageBlit::default()
            .src_subresource(layers)
            .src_offsets(corners(picture.desc.size.truncate()))
            .dst_subresource(layers)
            .dst_offsets(corners(self.size));
        let (from, to) = (Layout::TRANSFER_SRC_OPTIMAL, Layout::TRANSFER_DST_OPTIMAL);

        recorder.barrier(None, &[before.new_layout(to)]);
        // SAFETY: the recorder is recording, both images are in these layouts, and the region is whole.
        unsafe {
            recorder.device.raw.cmd_blit_image(
                recorder.raw,
                picture.raw,
                from,
                self.raw,
                to,
                &[region],
                vk::Filter::NEAREST,
            );
        }
        recorder.barrier(None, &[after.old_layout(to).new_layout(Layout::PRESENT_SRC_KHR)]);
    }
}

const SPACES: [OutputSpace; 4] =
    [OutputSpace::Srgb, OutputSpace::DisplayP3, OutputSpace::Hdr10, OutputSpace::ScRgb];

/// The wished space if the surface offers it, or else sRGB.
fn negotiate(
    offered: &[vk::SurfaceFormatKHR],
    wish: OutputSpace,
) -> Option<(OutputSpace, vk::SurfaceFormatKHR)> {
    [wish, OutputSpace::Srgb]
        .into_iter()
        .find_map(|space| Some((space, format_for(offered, space)?)))
}

/// Pictures arrive already encoded, so `_SRGB` formats, which would encode them again, are out.
fn format_for(
    offered: &[vk::SurfaceFormatKHR],
    space: OutputSpace,
) -> Option<vk::SurfaceFormatKHR> {
    use vk::{ColorSpaceKHR as Space, Format};
    const EIGHT_BITS: &[Format] = &[Format::B8G8R8A8_UNORM, Format::R8G8B8A8_UNORM];
    const TEN_BITS: &[Format] =
        &[Format::A2B10G10R10_UNORM_PACK32, Format::A2R10G10B10_UNORM_PACK32];
    let (colour_space, formats) = match space {
        OutputSpace::Srgb => (Space::SRGB_NONLINEAR, EIGHT_BITS),
        OutputSpace::DisplayP3 => (Space::DISPLAY_P3_NONLINEAR_EXT, EIGHT_BITS),
        OutputSpace::Hdr10 => (Space::HDR10_ST2084_EXT, TEN_BITS),
        OutputSpace::ScRgb => (Space::EXTENDED_SRGB_LINEAR_EXT, &[Format::R16G16B16A16_SFLOAT][..]),
    };
    offered
        .iter()
        .copied()
        .find(|offer| offer.color_space == colour_space && formats.contains(&offer.format))
}

/// Wayland leaves the extent undefined and takes it from the chain.
fn fitted_size(bounds: &vk::SurfaceCapabilitiesKHR, window_size: UVec2) -> UVec2 {
    let size = |extent: vk::Extent2D| UVec2::new(extent.width, extent.height);
    match size(bounds.current_extent) {
        UVec2::MAX => {
            window_size.min(size(bounds.max_image_extent)).max(size(bounds.min_image_extent))
        }
        current => current,
    }
}

#[cfg(test)]
mod tests {
    use vk::{ColorSpaceKHR as Space, Format};

    use super::*;

    #[test]
    fn the_reported_space_is_always_the_chain_s() {
        let offered = [
            (Format::B8G8R8A8_SRGB, Space::SRGB_NONLINEAR),
            (Format::B8G8R8A8_UNORM, Space::SRGB_NONLINEAR),
            (Format::A2R10G10B10_UNORM_PACK32, Space::HDR10_ST2084_EXT),
        ]
        .map(|(format, color_space)| vk::SurfaceFormatKHR { format, color_space });
        assert_eq!(negotiate(&offered, OutputSpace::Hdr10), Some((OutputSpace::Hdr10, offered[2])));
        assert_eq!(negotiate(&offered, OutputSpace::ScRgb), Some((OutputSpace::Srgb, offered[1])));
        assert_eq!(negotiate(&offered[..1], OutputSpace::Srgb), None);
    }

    #[test]
    fn an_undefined_extent_follows_the_window() {
        let square = |side| vk::Extent2D { width: side, height: side };
        let bounds = vk::SurfaceCapabilitiesKHR::default()
            .min_image_extent(square(1))
            .max_image_extent(square(4096));
        let window = UVec2::new(5000, 700);
        assert_eq!(
            fitted_size(&bounds.current_extent(square(u32::MAX)), window),
            UVec2::new(4096, 700)
        );
        assert_eq!(fitted_size(&bounds.current_extent(square(640)), window), UVec2::splat(640));
    }
}
