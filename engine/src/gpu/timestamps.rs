//! Timestamp queries, read once their frame is done so that nothing stalls.

use ash::vk;

use super::{Gpu, GpuError, Recorder};

/// A query pool and room for its results.
pub struct Timestamps {
    gpu: Gpu,
    pool: vk::QueryPool,
    ticks: Vec<u64>,
}

impl Timestamps {
    /// `None` if the queue has no clock.
    pub fn new(gpu: &Gpu, capacity: usize) -> Result<Option<Self>, GpuError> {
        if gpu.0.timestamp_bits == 0 {
            return Ok(None);
        }
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(capacity as u32);
        // SAFETY: `info` is complete.
        let pool = gpu.0.adopt(unsafe { gpu.0.raw.create_query_pool(&info, None) }?, "pass times");
        Ok(Some(Self { gpu: gpu.clone(), pool, ticks: vec![0; capacity] }))
    }

    pub fn capacity(&self) -> usize {
        self.ticks.len()
    }

    pub fn reset(&self, recorder: &mut Recorder) {
        // SAFETY: the recorder is recording, and the range is the whole pool.
        unsafe {
            recorder.device.raw.cmd_reset_query_pool(
                recorder.raw,
                self.pool,
                0,
                self.capacity() as u32,
            )
        };
    }

    /// Stamps the moment at which all earlier commands are done.
    pub fn write(&self, recorder: &mut Recorder, index: usize) {
        assert!(index < self.capacity());
        let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
        // SAFETY: the recorder is recording, and the index is in the pool.
        unsafe {
            recorder.device.raw.cmd_write_timestamp2(recorder.raw, stage, self.pool, index as u32)
        };
    }

    /// The milliseconds between each two of the first `count` stamps of a finished submission.
    pub fn intervals_ms(&mut self, count: usize) -> Result<impl Iterator<Item = f64>, GpuError> {
        let (device, ticks) = (&self.gpu.0, &mut self.ticks[..count]);
        // SAFETY: the slice is no longer than the pool, and its elements are 64 bits wide.
        unsafe {
            device.raw.get_query_pool_results(self.pool, 0, ticks, vk::QueryResultFlags::TYPE_64)
        }?;
        let (bits, period_ns) = (device.timestamp_bits, device.properties.limits.timestamp_period);
        Ok(ticks.windows(2).map(move |pair| elapsed_ms(pair[0], pair[1], bits, period_ns)))
    }
}

impl Drop for Timestamps {
    fn drop(&mut self) {
        let pool = self.pool;
        // SAFETY: `retire` waits for every submission that could name it.
        self.gpu.0.retire(move |device| unsafe { device.raw.destroy_query_pool(pool, None) });
    }
}

/// The counter has only `valid_bits`, and may wrap between the two stamps.
fn elapsed_ms(start: u64, end: u64, valid_bits: u32, period_ns: f32) -> f64 {
    let ticks = end.wrapping_sub(start) & (u64::MAX >> (64 - valid_bits));
    ticks as f64 * f64::from(period_ns) * 1e-6
}

#[cfg(test)]
mod tests {
    use super::elapsed_ms;

    #[test]
    fn intervals_respect_the_period_and_survive_a_wrap() {
        for (start, end, bits) in
            [(7, 1007, 64), ((1 << 36) - 400, 600, 36), (u64::MAX - 399, 600, 64)]
        {
            assert!((elapsed_ms(start, end, bits, 52.0) - 0.052).abs() < 1e-12);
        }
    }
}
