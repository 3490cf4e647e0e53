//! A command buffer that is recorded and submitted, or submitted again as it is.

use std::sync::atomic::Ordering;

use ash::vk;

use super::{AcquiredImage, Fault, Gpu, GpuError, Recorder};

/// One frame's commands.
pub struct CommandList {
    gpu: Gpu,
    pool: vk::CommandPool,
    raw: vk::CommandBuffer,
    /// The number of its latest submission.
    submission: u64,
    /// The device's count of dropped objects when it was recorded.
    recorded_at: Option<u64>,
}

impl CommandList {
    pub fn new(gpu: &Gpu, name: &str) -> Result<Self, GpuError> {
        let device = &gpu.0;
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family);
        // SAFETY: the family is the device's own.
        let pool = device.adopt(unsafe { device.raw.create_command_pool(&info, None) }?, name);
        let mut list = Self {
            gpu: gpu.clone(),
            pool,
            raw: Default::default(),
            submission: 0,
            recorded_at: None,
        };
        let info =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        // SAFETY: nothing else has the pool.
        list.raw = device.adopt(unsafe { device.raw.allocate_command_buffers(&info) }?[0], name);
        Ok(list)
    }

    /// Waits until its latest submission is done.
    pub fn wait(&self) -> Result<(), GpuError> {
        self.gpu.0.wait_for(self.submission)
    }

    /// Records the list anew and submits it. `target` is the swapchain image that it fills.
    pub fn record_and_submit(
        &mut self,
        target: Option<&AcquiredImage>,
        record: impl FnOnce(&mut Recorder) -> Result<(), GpuError>,
    ) -> Result<(), GpuError> {
        self.wait()?;
        let device = &*self.gpu.0;
        let queue = device.queue.lock().unwrap();
        device.destroy_retired(self.submission);
        self.recorded_at = None;
        let retired = device.objects_retired.load(Ordering::Relaxed);
        // SAFETY: the wait shows that the buffer is not pending, and `&mut self` that the pool is ours.
        unsafe {
            device.raw.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty())?;
            device.raw.begin_command_buffer(self.raw, &vk::CommandBufferBeginInfo::default())?;
        }
        record(&mut Recorder { device, raw: self.raw })?;
        // SAFETY: the buffer is recording.
        unsafe { device.raw.end_command_buffer(self.raw) }?;
        self.submission = self.submit(*queue, target)?;
        self.recorded_at = target.is_none().then_some(retired);
        Ok(())
    }

    /// Submits the last recording again. Returns false, having done nothing, if any object has been
    /// dropped since, because the recording might name it.
    pub fn replay(&mut self) -> Result<bool, GpuError> {
        self.wait()?;
        let device = &*self.gpu.0;
        let queue = device.queue.lock().unwrap();
        if self.recorded_at != Some(device.objects_retired.load(Ordering::Relaxed)) {
            return Ok(false);
        }
        device.destroy_retired(self.submission);
        self.submission = self.submit(*queue, None)?;
        Ok(true)
    }

    fn submit(&self, queue: vk::Queue, target: Option<&AcquiredImage>) -> Result<u64, GpuError> {
        use vk::PipelineStageFlags2 as Stage;
        let device = &*self.gpu.0;
        assert!(!device.faults.strikes(Fault::Panic), "a panic was injected");
        device.feigns_loss.fetch_or(device.faults.strikes(Fault::DeviceLost), Ordering::Relaxed);
        device.check_not_lost()?;
        let number = device.submitted.load(Ordering::Acquire) + 1;
        let at = |stage, semaphore| {
            vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stage)
        };
        // Only the last blit touches the swapchain, so the rest of the frame need not wait for it.
        let wait = target.map(|image| at(Stage::BLIT, image.acquired));
        let signals = [
            at(Stage::ALL_COMMANDS, device.timeline).value(number),
            at(Stage::ALL_COMMANDS, target.map_or_else(Default::default, |image| image.drawn)),
        ];
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.raw)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(wait.as_slice())
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(&signals[..1 + usize::from(target.is_some())]);
        // SAFETY: the caller holds the queue's lock, and the buffer is recorded and not pending.
        unsafe { device.raw.queue_submit2(queue, &[info], vk::Fence::null()) }?;
        device.submitted.store(number, Ordering::Release);
        Ok(number)
    }
}

impl Drop for CommandList {
    fn drop(&mut self) {
        let pool = self.pool;
        // SAFETY: `retire` waits for its last submission.
        self.gpu.0.retire(move |device| unsafe { device.raw.destroy_command_pool(pool, None) });
    }
}
