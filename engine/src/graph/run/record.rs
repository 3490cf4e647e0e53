//! Turns a compiled plan and a frame's arguments into commands.

use std::ops::Range;

use ash::vk::{self, ImageLayout};

use super::bindings::Source;
use super::compiled::Compiled;
use super::physical::{KeptMemory, Physical};
use crate::gpu::{
    self, AcquiredImage, Attachment, Descriptor, GpuError, Pipeline, Recorder, Timestamps, UiFrame,
    UiPainter,
};
use crate::graph::Graph;
use crate::graph::access::{Access, Scope};
use crate::graph::plan::{Barrier, Batch, RESTING_LAYOUT};
use crate::graph::structure::{Op, Pass, PassKind, Work};

/// A frame that is ready to record.
pub struct Recording<'a> {
    pub graph: &'a Graph,
    pub compiled: &'a Compiled,
    pub kept: &'a KeptMemory,
}

/// The slot's own objects, which the commands read and fill.
pub struct Outlets<'a> {
    pub data: &'a gpu::Buffer,
    pub readback: &'a gpu::Buffer,
    pub marks: Option<&'a gpu::Buffer>,
    pub timestamps: Option<&'a Timestamps>,
}

/// The window's part in a frame.
pub struct Presentation<'a> {
    /// `None` if the swapchain no longer fits, in which case the frame goes unseen.
    pub image: Option<&'a AcquiredImage>,
    pub painter: &'a mut UiPainter,
    pub interface: &'a UiFrame,
}

/// Where each readback lies in the slot's buffer, on a boundary that suits any texel.
pub fn readback_offsets(readbacks: &[(&str, u64)]) -> impl Iterator<Item = Range<u64>> {
    readbacks.iter().scan(0, |next: &mut u64, &(_, bytes)| {
        let start = std::mem::replace(next, (*next + bytes).next_multiple_of(16));
        Some(start..start + bytes)
    })
}

impl Recording<'_> {
    pub fn record(
        &self,
        recorder: &mut Recorder,
        outlets: &Outlets,
        mut window: Option<Presentation>,
    ) -> Result<(), GpuError> {
        let Compiled { structure, plan, labels, readbacks, .. } = self.compiled;
        self.zero_new_memory(recorder);
        if let Some(timestamps) = outlets.timestamps {
            timestamps.reset(recorder);
            timestamps.write(recorder, 0);
        }
        let mut batches = plan.batches.iter().peekable();
        let mut readbacks = readback_offsets(readbacks);
        let mut bound = std::ptr::null();
        for (step, pass) in
            plan.schedule.steps.iter().map(|&index| &structure.passes[index]).enumerate()
        {
            if let Some(batch) = batches.next_if(|batch| batch.step == step) {
                self.barriers(recorder, batch);
            }
            if let Some(marks) = outlets.marks {
                recorder.begin_label(&labels[step]);
                recorder.fill_buffer(marks, 4 * step as u64, 4, u32::MAX);
            }
            match pass.kind {
                PassKind::Compute => self.dispatch(recorder, outlets, pass, &mut bound)?,
                PassKind::Raster => {
                    self.raster(recorder, outlets, pass, &mut bound, window.as_mut())?
                }
                PassKind::Copy => {
                    self.transfer(recorder, outlets, pass, &mut readbacks, window.as_ref())
                }
            }
            if outlets.marks.is_some() {
                recorder.end_label();
            }
            if let Some(timestamps) = outlets.timestamps {
                timestamps.write(recorder, step + 1);
            }
        }
        batches.for_each(|batch| self.barriers(recorder, batch));
        Ok(())
    }

    fn physical(&self, resource: usize) -> &Physical {
        self.compiled.transients[resource]
            .as_ref()
            .unwrap_or_else(|| self.kept.get(self.graph.arguments.kept_ids[resource]))
    }

    /// Leaves new kept resources as a finished frame would: resting, with their writes visible.
    fn zero_new_memory(&self, recorder: &mut Recorder) {
        let (clearing, filled) = (Access::CopyOver.scope(), Access::CopyOver.layout());
        for (_, kept) in self.graph.kept.declared(self.graph.frame).filter(|(_, kept)| kept.is_new)
        {
            match self.kept.get(kept.id) {
                Physical::Buffer(buffer) => {
                    recorder.fill_buffer(buffer, 0, buffer.bytes, 0);
                    recorder.barrier(Some(clearing.memory_barrier(Scope::everything())), &[]);
                }
                Physical::Image(image) => {
                    let whole = image.desc.whole();
                    let change = |before, after, layouts| {
                        [image_barrier(image.barrier(whole), before, after, layouts)]
                    };
                    recorder.barrier(
                        None,
                        &change(clearing.order_only(), clearing, [ImageLayout::UNDEFINED, filled]),
                    );
                    recorder.zero_image(image, whole);
                    recorder.barrier(
                        None,
                        &change(clearing, Scope::everything(), [filled, RESTING_LAYOUT]),
                    );
                }
            }
        }
    }

    fn barriers(&self, recorder: &mut Recorder, batch: &Batch) {
        let mut memory = batch.on_all_memory.map(|[before, after]| before.memory_barrier(after));
        // A fixed array, so that recording allocates nothing. A larger batch takes several calls.
        let (mut images, mut count) = ([vk::ImageMemoryBarrier2::default(); 16], 0);
        for &Barrier { resource, part, before, after, layouts, .. } in &batch.barriers {
            let Some(layouts) = layouts else { continue };
            if count == images.len() {
                recorder.barrier(memory.take(), &images);
                count = 0;
            }
            images[count] = image_barrier(
                self.physical(resource).image().barrier(part),
                before,
                after,
                layouts,
            );
            count += 1;
        }
        recorder.barrier(memory, &images[..count]);
    }

    /// Binds a command's descriptors, and its pipeline unless that is `bound` already.
    fn bind(
        &self,
        recorder: &mut Recorder,
        outlets: &Outlets,
        command: usize,
        bound: &mut *const Pipeline,
    ) -> Result<(), GpuError> {
        let Some(program) = &self.compiled.programs[command] else { return Ok(()) };
        let pipeline = &program.program.pipeline;
        if !std::ptr::eq(std::mem::replace(bound, pipeline), pipeline) {
            recorder.bind_pipeline(pipeline);
        }
        let descriptor = |source: &Source| match *source {
            Source::Params(input, bytes, kind) => Descriptor::Params {
                kind,
                buffer: outlets.data,
                offset: self.graph.arguments.input_offsets[input] as u64,
                bytes,
            },
            Source::Use(index, view) => {
                let used = &self.compiled.structure.uses[index];
                match self.physical(used.resource) {
                    Physical::Buffer(buffer) => Descriptor::Storage(buffer),
                    Physical::Image(image) if used.access.writes() => {
                        Descriptor::Stored(image, used.part, view)
                    }
                    Physical::Image(image) => {
                        Descriptor::Sampled(image, used.part, view, used.sampler)
                    }
                }
            }
        };
        recorder.bind(pipeline, program.sources.iter().map(descriptor))
    }

    fn dispatch(
        &self,
        recorder: &mut Recorder,
        outlets: &Outlets,
        pass: &Pass,
        bound: &mut *const Pipeline,
    ) -> Result<(), GpuError> {
        let command = pass.commands.start;
        self.bind(recorder, outlets, command, bound)?;
        let work = &self.graph.arguments.work[command];
        if let Some(groups) = self.compiled.workgroups(command, work) {
            recorder.dispatch(groups);
        } else if let (Work::Indirect { offset }, Some(arguments)) =
            (work, self.compiled.structure.uses_of(pass).last())
        {
            recorder.dispatch_indirect(self.physical(arguments.resource).buffer(), *offset);
        }
        Ok(())
    }

    fn raster(
        &self,
        recorder: &mut Recorder,
        outlets: &Outlets,
        pass: &Pass,
        bound: &mut *const Pipeline,
        mut window: Option<&mut Presentation>,
    ) -> Result<(), GpuError> {
        let Compiled { structure, plan, .. } = self.compiled;
        let attachments =
            pass.uses.clone().filter(|&index| structure.uses[index].access.is_attachment());
        recorder.begin_rendering(attachments.map(|index| {
            let used = &structure.uses[index];
            let resolve =
                structure.uses.get(index + 1).filter(|next| next.access == Access::Resolve);
            Attachment {
                image: self.physical(used.resource).image(),
                part: used.part,
                clears: !used.access.keeps_contents(),
                is_stored: plan.schedule.is_read_later[index],
                resolve_into: resolve
                    .map(|resolve| (self.physical(resolve.resource).image(), resolve.part)),
            }
        }))?;
        for command in pass.commands.clone() {
            if let Work::Vertices { count, instances } = self.graph.arguments.work[command] {
                self.bind(recorder, outlets, command, bound)?;
                recorder.draw(count, instances);
            } else if let Some(Presentation { painter, interface, .. }) = &mut window {
                let layer = self.physical(structure.uses_of(pass)[0].resource).image();
                painter.paint(recorder, interface, layer.desc.size.truncate())?;
                *bound = std::ptr::null();
            }
        }
        recorder.end_rendering();
        Ok(())
    }

    fn transfer(
        &self,
        recorder: &mut Recorder,
        outlets: &Outlets,
        pass: &Pass,
        readbacks: &mut impl Iterator<Item = Range<u64>>,
        window: Option<&Presentation>,
    ) {
        use Physical::{Buffer, Image};
        let structure = &self.compiled.structure;
        let uses = structure.uses_of(pass);
        let (part, last) = (uses[0].part, &uses[uses.len() - 1]);
        let op = structure.commands[pass.commands.start].op;
        let mut next_readback = || readbacks.next().map_or(0, |range| range.start);
        match (op, &self.graph.arguments.work[pass.commands.start], self.physical(uses[0].resource))
        {
            (Op::Upload, Work::Bytes { data, .. }, _) if data.is_empty() => {}
            (Op::Upload, Work::Bytes { data, offset }, Buffer(to)) => {
                recorder.copy_buffer(
                    outlets.data,
                    data.start as u64,
                    to,
                    *offset,
                    data.len() as u64,
                );
            }
            (Op::Upload, Work::Bytes { data, .. }, Image(to)) => {
                recorder.copy_buffer_to_image(outlets.data, data.start as u64, to, part)
            }
            (Op::Clear, _, Buffer(buffer)) => recorder.fill_buffer(buffer, 0, buffer.bytes, 0),
            (Op::Clear, _, Image(image)) => recorder.zero_image(image, part),
            (Op::Copy, _, Buffer(from)) => {
                recorder.copy_buffer(from, 0, self.physical(last.resource).buffer(), 0, from.bytes)
            }
            (Op::Copy, _, Image(from)) => {
                recorder.copy_image(from, part, self.physical(last.resource).image(), last.part)
            }
            (Op::ReadBack, _, Buffer(from)) => {
                recorder.copy_buffer(from, 0, outlets.readback, next_readback(), from.bytes)
            }
            (Op::ReadBack, _, Image(from)) => {
                recorder.copy_image_to_buffer(from, part, outlets.readback, next_readback())
            }
            (Op::Present, _, Image(picture)) => {
                if let Some(image) = window.and_then(|window| window.image) {
                    image.fill(recorder, picture);
                }
            }
            _ => unreachable!("a copy pass is declared with one of these"),
        }
    }
}

fn image_barrier(
    blank: vk::ImageMemoryBarrier2<'static>,
    before: Scope,
    after: Scope,
    [from, to]: [ImageLayout; 2],
) -> vk::ImageMemoryBarrier2<'static> {
    blank
        .src_stage_mask(before.stages)
        .src_access_mask(before.access)
        .dst_stage_mask(after.stages)
        .dst_access_mask(after.access)
        .old_layout(from)
        .new_layout(to)
}
