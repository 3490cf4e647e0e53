//! Draws egui's meshes with egui-ash-renderer, inside a pass of our own.

use ash::vk;
use egui_ash_renderer::allocator::GpuAllocator;
use egui_ash_renderer::{DynamicRendering, Options, RenderMode, Renderer};
use glam::UVec2;

use super::{FRAMES_IN_FLIGHT, Format, Gpu, GpuError, Recorder};

/// One frame of tessellated interface.
#[derive(Default)]
pub struct UiFrame {
    /// Its meshes.
    pub primitives: Vec<egui::ClippedPrimitive>,
    /// Texture changes since the last frame that was drawn. Drawing takes them.
    pub textures: egui::TexturesDelta,
    /// The display's scale.
    pub pixels_per_point: f32,
}

impl UiFrame {
    /// The interface is drawn in this format, premultiplied and sRGB-encoded.
    pub const FORMAT: Format = Format::Rgba8Unorm;
}

impl Drop for UiFrame {
    fn drop(&mut self) {
        // egui asserts that changes are applied, but a window may close before it draws them.
        self.textures.clear();
    }
}

pub struct UiPainter {
    /// Before `gpu`, so that it is dropped while the device lives.
    renderer: Renderer<GpuAllocator>,
    upload_pool: vk::CommandPool,
    /// Textures that egui gave up during the last frame, which may still have drawn them.
    freed: Vec<egui::TextureId>,
    gpu: Gpu,
}

impl UiPainter {
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        let mode = RenderMode::DynamicRendering(DynamicRendering {
            color_attachment_format: UiFrame::FORMAT.vulkan(),
            depth_attachment_format: None,
            stencil_attachment_format: None,
        });
        let options = Options { in_flight_frames: FRAMES_IN_FLIGHT, ..Options::default() };
        let renderer = Renderer::with_gpu_allocator(
            (*gpu.0.allocator).clone(),
            gpu.0.raw.clone(),
            mode,
            options,
        )?;
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.0.queue_family);
        // SAFETY: the family is the device's own.
        let upload_pool =
            gpu.0.adopt(unsafe { gpu.0.raw.create_command_pool(&info, None) }?, "ui uploads");
        Ok(Self { renderer, upload_pool, freed: Vec::new(), gpu: gpu.clone() })
    }

    /// Applies texture changes. The renderer rewrites textures in place, so this waits for the
    /// device, but only on the rare frame that shows a new glyph.
    pub fn update_textures(&mut self, frame: &mut UiFrame) -> Result<(), GpuError> {
        if frame.textures.is_empty() && self.freed.is_empty() {
            return Ok(());
        }
        self.gpu.wait_idle()?;
        let queue = self.gpu.0.queue.lock().unwrap();
        for id in self.freed.drain(..) {
            self.renderer.free_texture(id)?;
        }
        for (id, deltas) in frame.textures.set.drain() {
            for delta in deltas {
                self.renderer.set_texture(*queue, self.upload_pool, id, &delta)?;
            }
        }
        self.freed.extend(frame.textures.free.drain());
        Ok(())
    }

    pub fn paint(
        &mut self,
        recorder: &mut Recorder,
        frame: &UiFrame,
        size: UVec2,
    ) -> Result<(), GpuError> {
        let extent = vk::Extent2D { width: size.x, height: size.y };
        Ok(self.renderer.cmd_draw(
            recorder.raw,
            extent,
            frame.pixels_per_point,
            &frame.primitives,
        )?)
    }
}

impl Drop for UiPainter {
    fn drop(&mut self) {
        // The renderer destroys its objects at once. A lost device fails the wait, but runs nothing.
        let _ = self.gpu.wait_idle();
        // SAFETY: the queue is idle.
        unsafe { self.gpu.0.raw.destroy_command_pool(self.upload_pool, None) };
    }
}
