//! What one frame in flight owns: its commands, its data, and what it sends back.

use super::compiled::Compiled;
use super::record::{Outlets, Presentation, Recording, readback_offsets};
use crate::gpu::{CommandList, Gpu, GpuError, HostBuffer, Timestamps};
use crate::graph::declare::IDLE_DATA_BYTES;
use crate::graph::feedback::Feedback;
use crate::graph::structure::Arguments;
use crate::graph::{Graph, PassKind, PassTime};

const MARK_BYTES: usize = size_of::<u32>();

pub struct Slot {
    commands: CommandList,
    data: HostBuffer,
    readback: HostBuffer,
    /// A word for each step, which the device sets as it begins that step.
    marks: HostBuffer,
    timestamps: Option<Timestamps>,
    is_instrumented: bool,
    /// The plan that the lists below describe.
    plan_id: u64,
    steps: Vec<(&'static str, PassKind)>,
    readbacks: Vec<(&'static str, u64)>,
    /// What the commands were recorded from, if they may be submitted again.
    recorded_plan: Option<u64>,
    recorded_arguments: Arguments,
    frame: u64,
    is_pending: bool,
}

impl Slot {
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        const FIRST_BYTES: u64 = 64 << 10;
        Ok(Self {
            commands: CommandList::new(gpu, "frame commands")?,
            data: HostBuffer::for_writing(gpu, "frame data", FIRST_BYTES)?,
            readback: HostBuffer::for_reading(gpu, "readback", FIRST_BYTES)?,
            marks: HostBuffer::for_reading(gpu, "pass marks", FIRST_BYTES)?,
            timestamps: None,
            is_instrumented: false,
            plan_id: 0,
            steps: Vec::new(),
            readbacks: Vec::new(),
            recorded_plan: None,
            recorded_arguments: Arguments::default(),
            frame: 0,
            is_pending: false,
        })
    }

    fn wait(&self) -> Result<(), GpuError> {
        self.commands.wait()
    }

    /// Makes room for a frame and copies its data in.
    pub fn load(
        &mut self,
        gpu: &Gpu,
        graph: &Graph,
        compiled: &Compiled,
        is_instrumented: bool,
    ) -> Result<(), GpuError> {
        self.wait()?;
        if (self.plan_id, self.is_instrumented) != (compiled.id, is_instrumented) {
            let passes =
                compiled.plan.schedule.steps.iter().map(|&index| &compiled.structure.passes[index]);
            self.steps.clear();
            self.steps.extend(passes.map(|pass| (pass.name, pass.kind)));
            self.readbacks.clone_from(&compiled.readbacks);
            (self.plan_id, self.is_instrumented, self.recorded_plan) =
                (compiled.id, is_instrumented, None);
        }
        let readback_bytes = readback_offsets(&self.readbacks).last().map_or(0, |range| range.end);
        fit(&mut self.readback, readback_bytes, |bytes| {
            HostBuffer::for_reading(gpu, "readback", bytes)
        })?;
        fit(&mut self.data, graph.data.len() as u64, |bytes| {
            HostBuffer::for_writing(gpu, "frame data", bytes)
        })?;
        self.data.bytes_mut()[..graph.data.len()].copy_from_slice(&graph.data);
        if is_instrumented {
            let mark_bytes = self.steps.len() * MARK_BYTES;
            fit(&mut self.marks, mark_bytes as u64, |bytes| {
                HostBuffer::for_reading(gpu, "pass marks", bytes)
            })?;
            self.erase_marks(0..self.steps.len());
            if self.timestamps.as_ref().is_none_or(|pool| pool.capacity() <= self.steps.len()) {
                self.timestamps =
                    Timestamps::new(gpu, (self.steps.len() + 1).next_power_of_two().max(128))?;
            }
        }
        self.frame = graph.frame;
        Ok(())
    }

    pub fn erase_marks(&mut self, steps: std::ops::Range<usize>) {
        self.marks.bytes_mut()[steps.start * MARK_BYTES..steps.end * MARK_BYTES].fill(0);
    }

    /// Submits the last recording again if this frame would record the same.
    pub fn replay(&mut self, graph: &Graph, compiled: &Compiled) -> Result<bool, GpuError> {
        let is_same =
            self.recorded_plan == Some(compiled.id) && self.recorded_arguments == graph.arguments;
        self.is_pending = is_same && self.commands.replay()?;
        Ok(self.is_pending)
    }

    pub fn record(
        &mut self,
        recording: &Recording,
        window: Option<Presentation>,
        is_repeatable: bool,
    ) -> Result<(), GpuError> {
        self.recorded_plan = None;
        let outlets = Outlets {
            data: &self.data.buffer,
            readback: &self.readback.buffer,
            marks: self.is_instrumented.then_some(&self.marks.buffer),
            timestamps: self.timestamps.as_ref().filter(|_| self.is_instrumented),
        };
        let target = window.as_ref().and_then(|window| window.image);
        self.commands
            .record_and_submit(target, |recorder| recording.record(recorder, &outlets, window))?;
        self.recorded_plan = is_repeatable.then_some(recording.compiled.id);
        self.recorded_arguments.copy_from(&recording.graph.arguments);
        self.is_pending = true;
        Ok(())
    }

    /// Waits for the frame, if there is one, and hands over its readbacks and times.
    pub fn collect(&mut self, feedback: &mut Feedback) -> Result<(), GpuError> {
        if !self.is_pending {
            return Ok(());
        }
        self.wait()?;
        self.is_pending = false;
        for (&(name, _), range) in self.readbacks.iter().zip(readback_offsets(&self.readbacks)) {
            feedback.store_readback(
                name,
                self.frame,
                &self.readback.bytes()[range.start as usize..range.end as usize],
            );
        }
        if let Some(timestamps) = self.timestamps.as_mut().filter(|_| self.is_instrumented) {
            let times = self.steps.iter().zip(timestamps.intervals_ms(self.steps.len() + 1)?);
            feedback.store_times(times.map(|(&(name, kind), ms)| PassTime {
                name,
                kind,
                frame: self.frame,
                ms,
            }));
        }
        Ok(())
    }

    /// The frame, and the last of its passes that the device has marked.
    pub fn last_pass_begun(&self) -> Option<(u64, &'static str)> {
        let marks =
            self.marks.bytes().chunks(MARK_BYTES).zip(&self.steps).filter(|_| self.is_instrumented);
        marks.filter(|(mark, _)| mark[0] != 0).map(|(_, &(name, _))| (self.frame, name)).next_back()
    }
}

/// Replaces a buffer that is too small, or far too large.
fn fit(
    buffer: &mut HostBuffer,
    bytes: u64,
    make: impl FnOnce(u64) -> Result<HostBuffer, GpuError>,
) -> Result<(), GpuError> {
    const IDLE_BYTES: u64 = IDLE_DATA_BYTES as u64;
    let capacity = buffer.buffer.bytes;
    if capacity < bytes || capacity > IDLE_BYTES.max(4 * bytes) {
        let spare = bytes.min(IDLE_BYTES);
        *buffer = make((bytes + spare).max(capacity.min(IDLE_BYTES)))?;
    }
    Ok(())
}
